//! What the players may know, and the War as one of them knows it.

use veilkeep_engine::{Group, Quiet, Who, dice};

use crate::War;
use crate::cycle::FULL_SEGMENT;
use crate::effect::Targets;
use crate::sheet::{Attribute, Sheet};
use crate::state::{Activation, Combatant, Phase, Sight, Use};

impl War {
    pub(crate) fn is_seen(&self, who: Who) -> bool {
        self.combatant(who).sight == Sight::Seen || self.sheet(who).player
    }

    pub(crate) fn sees_both(&self, a: Who, b: Who) -> bool {
        self.is_seen(a) && self.is_seen(b)
    }

    /// Whether the players know that `target` is under a use: they see them, or their own side chose them.
    pub(crate) fn shows_target(&self, usage: &Use, target: Who) -> bool {
        self.is_seen(target) || (self.effect(usage.effect).targets == Targets::Chosen && self.is_open(usage.caster))
    }

    /// Whether the players may see the numbers of `who`: their own side's, and those that the Host has revealed.
    pub(crate) fn is_open(&self, who: Who) -> bool {
        let with_players = || self.setup.sheets.iter().any(|sheet| sheet.player && sheet.side == self.sheet(who).side);
        self.is_seen(who) && (self.combatant(who).revealed || with_players())
    }

    /// Stand-in attributes for the `secret` characters: the viewer's side's own, made into a fair fight by numbers
    /// alone.
    fn even_match(&self, viewer: Who, secret: Group) -> [i32; 6] {
        let friends: Vec<&Sheet> = self
            .present()
            .filter(|&who| !secret.has(who) && self.are_allies(who, viewer))
            .map(|who| self.sheet(who))
            .collect();
        let foes = secret
            .iter()
            .filter(|&who| self.combatant(who).sight != Sight::Never && !self.combatant(who).absent)
            .count();
        std::array::from_fn(|place| {
            let total: i32 = friends.iter().map(|sheet| sheet.natural[place]).sum();
            // Players have Inspiration and their own effects, so it takes about twice their Endurance to match them.
            let share = if place == Attribute::Endurance as usize {
                2 * total / foes.max(1) as i32
            } else {
                total / friends.len().max(1) as i32
            };
            share.max(1)
        })
    }

    pub(crate) fn with_stand_ins(&self, viewer: Who) -> Self {
        let (mut known, cx) = (self.clone(), &mut Quiet(dice(0, 0)));
        let secret: Group = self.everyone().filter(|&who| who != viewer && !self.is_open(who)).collect();
        let typical = self.even_match(viewer, secret);
        let unseen = |who: Who| secret.has(who) && !self.is_seen(who);
        known.state.uses.retain(|usage| {
            !secret.has(usage.caster)
                || (!unseen(usage.caster) && (usage.live || self.holds_of(usage.serial).next().is_some()))
        });
        let serials: Vec<u32> = known.state.uses.iter().map(|usage| usage.serial).collect();
        known.state.holds.retain(|hold| serials.contains(&hold.serial) && !unseen(hold.target));
        known.state.traces.retain(|trace| !secret.has(trace.0));
        known.state.marks.retain(|mark| !unseen(mark.who));
        for place in 0..serials.len() {
            let usage = known.state.uses[place];
            if secret.has(usage.caster) {
                let least = self.version(&usage).allotment.span().0;
                (known.state.uses[place].allot, known.state.uses[place].peak) = (least, least);
            }
        }
        for who in secret.iter() {
            let (real, was) = (self.sheet(who), self.combatant(who));
            let knows: Vec<u16> = known.window(who).map(|usage| usage.effect).collect();
            let tier = known.window(who).map(|usage| self.version(usage).tier).max().unwrap_or(1);
            let sheet = Sheet {
                name: real.name.clone(),
                side: real.side,
                natural: typical,
                ministering: !knows.is_empty(),
                knows,
                tier,
                ..Sheet::new(&real.id)
            };
            known.setup_mut().sheets[who] = sheet;
            known.state.combatants[who] = match was.sight {
                Sight::Never => Combatant { absent: true, ..Combatant::default() },
                Sight::Earlier(at) => Combatant { at, sight: was.sight, ..Combatant::default() },
                Sight::Seen => {
                    let wear = [0, 0, 0, if was.defeated { typical[3] } else { 0 }, 0, 0];
                    Combatant {
                        at: was.at,
                        absent: was.absent,
                        indistinct: was.indistinct,
                        weakened_by_host: was.weakened,
                        wear,
                        ..Combatant::default()
                    }
                }
            };
        }
        for who in self.everyone() {
            known.refigure(who, cx);
            known.reassess(who, cx);
        }
        // The order of play gives Speed away, so each stand-in gets one Activation, after the players' first ones.
        let open =
            self.state.schedule.iter().skip(self.state.turn).filter(|activation| !secret.has(activation.who)).copied();
        let to_come = secret
            .iter()
            .filter(|&who| known.combatant(who).is_standing() && (unseen(who) || !self.combatant(who).has_activated));
        let mut schedule: Vec<Activation> =
            open.chain(to_come.map(|who| Activation { segment: 0, who, points: FULL_SEGMENT })).collect();
        if let Some(who) = self.active().filter(|&who| secret.has(who)) {
            schedule.insert(0, Activation { segment: 0, who, points: 0 });
            known.state.phase = Phase::Acting;
        }
        let later = schedule.len().min(1);
        schedule[later..].sort_by_key(|activation| activation.segment);
        (known.state.schedule, known.state.turn) = (schedule, 0);
        known
    }
}

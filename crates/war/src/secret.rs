//! What the players may know, and the War as one of them knows it.

use veilkeep_engine::{Group, Quiet, Who, dice};

use crate::War;
use crate::cycle::FULL_SEGMENT;
use crate::effect::Targets;
use crate::sheet::{Attribute, Sheet};
use crate::state::{Activation, Combatant, Phase, Sight, Trace, Use};

impl War {
    /// Someone who has yet to join is not seen, so that the Host can make them ready.
    pub(crate) fn is_seen(&self, who: Who) -> bool {
        let combatant = self.combatant(who);
        combatant.sight == Sight::Seen && !combatant.absent || self.sheet(who).player
    }

    /// Whether the players have `who` on their map. One who leaves unseen stays where they were last seen.
    pub(crate) fn is_known(&self, who: Who) -> bool {
        let combatant = self.combatant(who);
        if self.is_seen(who) { !combatant.absent } else { matches!(combatant.sight, Sight::Earlier(_)) }
    }

    pub(crate) fn sees_both(&self, a: Who, b: Who) -> bool {
        self.is_seen(a) && self.is_seen(b)
    }

    /// Whether the players know that `target` is under a use: they see them, or their own side chose
    /// someone whom they have seen.
    pub(crate) fn shows_target(&self, usage: &Use, target: Who) -> bool {
        let is_theirs = self.effect(usage.effect).targets == Targets::Chosen && self.is_open(usage.caster);
        self.is_seen(target) || (is_theirs && self.is_known(target))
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
        let foes = secret.iter().filter(|&who| self.is_known(who)).count();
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
        known.state.nets.retain(|net| !secret.has(net.1));
        known.state.traces.retain(|trace| !secret.has(trace.0) && !matches!(trace.2, Trace::Left(who) if unseen(who)));
        known.state.marks.retain(|mark| !unseen(mark.who));
        for place in 0..serials.len() {
            let usage = known.state.uses[place];
            if secret.has(usage.caster) {
                let least = self.version(&usage).allotment.span().0;
                known.state.uses[place] = Use { allot: least, peak: least, increases: [0; 6], slow: 0, ..usage };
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
                Sight::Earlier(at) => Combatant { at, sight: was.sight, ..Combatant::default() },
                _ if unseen(who) => Combatant { absent: true, ..Combatant::default() },
                _ => {
                    let wear = [0, 0, 0, if was.defeated { typical[3] } else { 0 }, 0, 0];
                    Combatant {
                        at: was.at,
                        indistinct: was.indistinct,
                        weakened_by_host: was.weakened,
                        wear,
                        ..Combatant::default()
                    }
                }
            };
        }
        // An amount such as a fifth of the caster's Resolve must come from the stand-in's.
        let theirs = |serial: &u32| self.usage(*serial).live && secret.has(self.usage(*serial).caster);
        serials.into_iter().filter(theirs).for_each(|serial| known.work_out(serial, cx));
        for who in self.everyone() {
            known.refigure(who, cx);
            known.reassess(who, cx);
        }
        // Players see their own numbers as they are, whatever unknown effects have made them so.
        for who in self.everyone().filter(|&who| !secret.has(who)) {
            let (real, increases) = (*self.combatant(who), known.combatant(who).increases);
            let modifiers = std::array::from_fn(|at| real.modifiers[at] + real.increases[at] - increases[at]);
            known.state.combatants[who] = Combatant { increases, modifiers, ..real };
        }
        // The order of play gives Speed away, so each stand-in has one Activation, after the players' first ones, and
        // which of them is acting now is not told.
        let open =
            self.state.schedule.iter().skip(self.state.turn).filter(|activation| !secret.has(activation.who)).copied();
        let standing = secret.iter().filter(|&who| known.combatant(who).is_standing());
        let is_early = open.clone().next().is_some_and(|next| next.segment == 0);
        let to_come = standing.filter(|_| is_early).map(|who| Activation { segment: 0, who, points: FULL_SEGMENT });
        let mut schedule: Vec<Activation> = open.chain(to_come).collect();
        if let Some(active) = self.active().filter(|&who| secret.has(who)) {
            let who = secret.iter().find(|&who| !known.combatant(who).absent).unwrap_or(active);
            schedule.insert(0, Activation { segment: 0, who, points: 0 });
            known.state.phase = Phase::Acting;
            known.state.holds.iter_mut().for_each(|hold| hold.began_far = false);
        }
        let later = schedule.len().min(1);
        schedule[later..].sort_by_key(|activation| activation.segment);
        (known.state.schedule, known.state.turn) = (schedule, 0);
        known
    }
}

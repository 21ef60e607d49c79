//! The program as a player: for `auto`, forecasts, advice and balancing. It gives the same commands as anyone else.

mod aim;
mod memory;
mod outcomes;
mod playable;
mod skilled;
mod suggest;

pub use aim::Aim;
use veilkeep_engine::{Context, Play, Ruling, Who, refuse};

use self::memory::Memory;
use crate::command::{Action, Answer, Attempt, Few, Roll};
use crate::objective::Kind;
use crate::sheet::{Ring, Skill};
use crate::state::Phase;
use crate::{Intrigue, rule};

impl Intrigue {
    /// Whoever the scene waits on in particular.
    pub(crate) fn owing(&self) -> Option<Who> {
        match (&self.state.rolling, self.state.phase) {
            (Some(rolling), _) => Some(rolling.check.who),
            (_, Phase::Resist { spirit, .. }) => Some(spirit),
            (_, Phase::Question(id)) => {
                self.lead(id).filter(|&lead| self.asked(id).has(lead)).or_else(|| self.asked(id).iter().next())
            }
            (_, Phase::Commune) => self.ritualist(),
            _ => None,
        }
    }

    pub(crate) fn ritualist(&self) -> Option<Who> {
        self.present()
            .filter(|&who| !self.sheet(who).is_spirit())
            .min_by_key(|&who| (!self.sheet(who).player, !self.ranks(who, Skill::Theology)))
    }

    pub(crate) fn auto(&mut self, named: Option<Who>, cx: &mut impl Context) -> Ruling {
        let next_npc = || {
            self.order()
                .into_iter()
                .find(|&who| !self.sheet(who).player && self.state.characters[who].turn.actions == 0)
        };
        let Some(who) = named.or_else(|| self.owing()).or_else(next_npc) else {
            self.ensure_play_is_open()?;
            refuse!(rule::ROUND_ONE_ACTION, "Every NPC has acted. `auto WHO` plays a player's character.");
        };
        if self.owing() == Some(who) {
            return self.pay_what_is_owed(who, cx);
        }
        self.ensure_play_is_open()?;
        self.ensure_present(who)?;
        if self.can_check(who) && self.take_turn(who, &mut Memory::default(), cx)? {
            Ok(())
        } else {
            self.pass(who, cx)
        }
    }

    /// Whether `who` still has an action with a check in this round.
    #[inline(always)]
    fn can_check(&self, who: Who) -> bool {
        let character = &self.state.characters[who];
        let turn = character.turn;
        turn.actions == 0
            || (turn.actions == 1
                && character.stance == Ring::Water
                && !turn.checked
                && !turn.types.has(crate::state::ActionType::Scheme))
    }

    #[inline(never)]
    fn pay_what_is_owed(&mut self, who: Who, cx: &mut impl Context) -> Ruling {
        let skilled = self.sheet(who).play == Play::Skilled;
        if let Some(rolling) = self.state.rolling.take() {
            self.play_through(rolling, &[], cx, Self::suggest)?;
            return if skilled { self.spend_well(cx) } else { Ok(()) };
        }
        let id = match self.state.phase {
            Phase::Question(id) => id,
            Phase::Commune => {
                let spirit = self.main_spirit().map_or(Few::NONE, Few::one);
                return self.check(&Attempt::new(who, Action::Commune, spirit), &Roll::Best, &[], cx);
            }
            _ if skilled => return self.check_well(&Attempt::new(who, Action::ResistCompel, Few::NONE), 0, cx),
            _ => {
                return self.check(
                    &Attempt::new(who, Action::ResistCompel, Few::NONE),
                    &Roll::Aimed(Aim::PLAIN),
                    &[],
                    cx,
                );
            }
        };
        let (who, answer) = match self.brief(id).kind {
            Kind::Seal => self.choose_seal(id, who),
            Kind::Offering => (who, Answer::Request),
            Kind::Dispel if self.state.barrier => (who, Answer::Manifest),
            Kind::Dispel => (who, Answer::Flee),
            _ => (who, Answer::Accede(String::new())),
        };
        self.answer(who, &answer, cx)
    }

    fn choose_seal(&self, id: u8, who: Who) -> (Who, Answer) {
        let brief = self.brief(id);
        let spare = self.pursuing(id).flat_map(|pursuer| self.held_by(pursuer));
        let Some(object) = brief.object.into_iter().chain(spare).find(|&item| self.can_hold_spirit(item)) else {
            return (who, Answer::Wait);
        };
        let makes_talismans = |&maker: &Who| {
            let named = brief.target.is_some_and(|spirit| self.state.characters[maker].knows_names.has(spirit));
            named && self.sheet(maker).way_of_names && self.sheet(maker).play == Play::Skilled
        };
        let maker = self.pursuing(id).find(makes_talismans);
        (maker.unwrap_or(who), Answer::Seal { talisman: maker.is_some(), object: Some(object) })
    }

    /// Whom `who` would work on for their objective.
    #[inline(always)]
    pub(crate) fn listener(&self, who: Who) -> Option<Who> {
        let id = self.state.characters[who].objective?;
        let brief = self.brief(id);
        match brief.target {
            Some(target) if target != who && brief.kind != Kind::Rumor => {
                self.state.characters[target].present.then_some(target)
            }
            _ => self.easiest_listener(id),
        }
    }

    #[cold]
    fn easiest_listener(&self, id: u8) -> Option<Who> {
        let objective = self.objective(id);
        let fresh = self.present().filter(|&other| !objective.pursuers.has(other) && !objective.listeners.has(other));
        fresh.min_by_key(|&other| self.vigilance(other))
    }

    /// Plays one character's turn, and tells whether they found anything to do.
    #[inline(never)]
    fn take_turn(&mut self, who: Who, memory: &mut Memory, cx: &mut impl Context) -> Ruling<bool> {
        let Some(target) = self.listener(who) else { return Ok(false) };
        if self.sheet(who).play == Play::Skilled {
            self.take_skilled_turn(who, target, memory, cx)?;
            return Ok(true);
        }

        self.persuade_plainly(who, target, memory, cx)?;
        Ok(true)
    }
}

//! Sends each command to its rule, once the scene's phase allows it.

use veilkeep_engine::{Context, Ruling, Who, refuse, require};

use crate::command::{Action, Answer, Deed, Order};
use crate::state::Phase;
use crate::{Intrigue, rule};

impl Intrigue {
    pub(crate) fn run(&mut self, order: &Order, cx: &mut impl Context) -> Ruling {
        match order {
            Order::Check(attempt, roll, spends) => self.check(attempt, roll, spends, cx),
            Order::Dice(who, choice, extras, spends) => self.choose(*who, choice, extras, spends, cx),
            Order::Spend(who, spends) => self.spend_left(*who, spends, cx),
            Order::Act(who, deed) => self.act(*who, deed, cx),
            Order::Answer(who, Answer::Leave) if !self.must_yield(*who) => self.walk_out(*who, cx),
            Order::Answer(who, answer) => self.answer(*who, answer, cx),
            Order::RollInitiative => self.roll_initiative(cx),
            Order::EndRound => self.end_round(cx),
            Order::EndScene => self.end_scene(cx),
            Order::Auto(who) => self.auto(*who, cx),
            Order::Gm(fiat) => self.decree(fiat, cx),
        }
    }

    #[inline]
    pub(crate) fn act(&mut self, who: Who, deed: &Deed, cx: &mut impl Context) -> Ruling {
        // These are no part of the race, so they need not wait for it.
        match deed {
            Deed::Goal(goal) => return self.name_goal(who, goal, cx),
            Deed::Obey => return self.obey(who, cx),
            Deed::Release if self.state.phase == Phase::Over => return self.release(who, cx),
            Deed::Stance(_) if self.state.phase == Phase::Commune => self.ensure_no_dice()?,
            _ => self.ensure_play_is_open()?,
        }
        self.ensure_present(who)?;
        match *deed {
            Deed::Stance(ring) => self.take_stance(who, ring, cx),
            Deed::Assist(other) => self.assist(who, other, cx),
            Deed::Calm => self.calm(who, cx),
            Deed::Pass => self.pass(who, cx),
            Deed::Unmask => self.unmask(who, cx),
            Deed::Offer(item) => self.offer(who, item, cx),
            Deed::Pursue(objective) => self.pursue(who, objective, cx),
            Deed::Possess(host) => self.possess_willing(who, host, cx),
            Deed::Release => self.release(who, cx),
            Deed::Goal(_) | Deed::Obey => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn ensure_no_dice(&self) -> Ruling {
        if let Some(rolling) = &self.state.rolling {
            refuse!(
                rule::CHECK_KEEP,
                "{}'s dice are still on the table. `keep` some, or `keep best` to follow the suggestions.",
                self.name(rolling.check.who)
            );
        }
        Ok(())
    }

    /// Refuses while the scene waits for anything in particular.
    #[inline(always)]
    pub(crate) fn ensure_play_is_open(&self) -> Ruling {
        if self.state.phase == Phase::Acting && self.state.rolling.is_none() { Ok(()) } else { self.held_up() }
    }

    #[cold]
    fn held_up(&self) -> Ruling {
        self.ensure_no_dice()?;
        let waiting = self.waiting();
        let hint = waiting.hint.lines().last().unwrap_or_default();
        match self.state.phase {
            Phase::Acting => Ok(()),
            Phase::Commune => refuse!(rule::SCENE_COMMUNE, "The intrigue opens only when the ritual succeeds. {hint}"),
            Phase::Resist { spirit, .. } => {
                refuse!(rule::COMPEL_EFFECT, "{} must resist first. {hint}", self.name(spirit))
            }
            Phase::Question(_) => refuse!(rule::ROUND_END, "The round's question comes first. {hint}"),
            Phase::Over => refuse!(rule::SCENE_END, "The scene has ended. `undo` takes that back."),
        }
    }

    #[inline(always)]
    pub(crate) fn ensure_phase_allows(&self, who: Who, action: Action) -> Ruling {
        match (action, self.state.phase) {
            (Action::ResistCompel, Phase::Resist { spirit, .. }) if spirit == who => self.ensure_no_dice(),
            (Action::ResistCompel, _) => refuse!(
                rule::COMPEL_EFFECT,
                "{} has no Compel to resist. For any other resist, add a skill and a TN: `resists fitness tn 2`.",
                self.name(who)
            ),
            (Action::Commune | Action::Free { .. }, Phase::Commune) => self.ensure_no_dice(),
            (Action::Commune, _) => refuse!(rule::SCENE_COMMUNE, "This scene is not waiting for the ritual."),
            _ => self.ensure_play_is_open(),
        }
    }

    #[inline(always)]
    pub(crate) fn ensure_present(&self, who: Who) -> Ruling {
        if !self.state.characters[who].present {
            let (name, id) = (self.name(who), &self.sheet(who).id);
            refuse!(rule::OBJECTIVE_CORE, "{name} is not in the scene. `join {id}` brings them in.");
        }
        Ok(())
    }

    /// Refuses a mortal what only works on a known spirit. It asks nothing about the target, so it gives nothing away.
    #[inline]
    pub(crate) fn ensure_unveiled(&self, who: Who, what: &str, cx: &mut impl Context) -> Ruling {
        let aware = !self.state.veiled || self.sheet(who).is_spirit();
        require!(
            cx,
            aware,
            rule::SCENE_VEILED,
            "{what} is closed until {} knows who they are dealing with.",
            self.name(who)
        );
        Ok(())
    }
}

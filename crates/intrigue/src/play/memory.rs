//! What a thread remembers between playouts, so that the same sums are not done again in every round.
//!
//! Each entry is the answer that the rules gave under some [circumstances](Intrigue::circumstances), so remembering
//! never changes a result. Debug builds work every answer out again and compare, which catches a rule that has come to
//! read something new.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use veilkeep_engine::{Context, Quiet, Ruling, Who};

use super::Aim;
use super::outcomes::Outcomes;
use super::skilled::{Plan, Position};
use crate::Intrigue;
use crate::check::Check;
use crate::command::{Action, Attempt, Deed, Extras, Few, Roll};
use crate::objective::Kind;

/// Forgetting past this keeps memory flat however long the run.
const MAX_PLANS: usize = 50_000;

#[derive(Default)]
pub struct Memory {
    /// By character.
    habits: Vec<Option<Habit>>,
    plans: FxHashMap<(Who, u64, u64, u64), Plan>,
}

/// A plain player's Persuade, found legal and worked out.
struct Habit {
    circumstances: u64,
    target: Who,
    check: Check,
    outcomes: &'static Outcomes,
}

impl Intrigue {
    /// All that a playout can change about a check by `who` on `target`, apart from modifiers. The pacts and curses
    /// that a playout makes have no boon or ring yet, so they touch no check.
    #[inline(always)]
    fn circumstances(&self, who: Who, target: Who) -> u64 {
        let (own, theirs) = (&self.state.characters[who], &self.state.characters[target]);
        let mut flags = u8::from(theirs.present);
        if own.strife | theirs.strife != 0 {
            flags |= u8::from(self.is_compromised(who)) << 1 | u8::from(self.is_compromised(target)) << 2;
        }
        if !self.state.items.is_empty() {
            flags |= u8::from(self.is_warded(who, target)) << 3;
        }
        let (spirit, objective) = (own.possession.map_or(u8::MAX, |hold| hold.by.0), own.objective.unwrap_or(u8::MAX));
        u64::from_le_bytes([
            objective,
            target.0,
            own.stance as u8,
            theirs.stance as u8,
            own.conditions.bits(),
            theirs.conditions.bits(),
            spirit,
            flags,
        ])
    }

    /// Takes a plain turn just like an earlier one, if nothing that it depends on has changed.
    #[inline(always)]
    pub(super) fn follow_habit(&mut self, who: Who, memory: &Memory, cx: &mut Quiet) -> Option<Ruling> {
        let Habit { circumstances, target, check, outcomes } = memory.habits.get(usize::from(who.0))?.as_ref()?;
        if *circumstances != self.circumstances(who, *target) || !self.state.modifiers.is_empty() {
            return None;
        }
        debug_assert_eq!(
            Some(*check),
            self.listener(who).map(|target| self.figure(&Attempt::new(who, Action::Persuade, Few::one(target))))
        );
        let symbols = Aim::PLAIN.draw_from(outcomes, check.pool, cx)?;
        // Restating what a habit always is lets the compiler leave out the other actions' rules.
        let check = Check { who, action: Action::Persuade, extras: Extras::default(), ..*check };
        Some(
            self.use_action(who, self.types(check.action), true, cx)
                .and_then(|()| self.resolve(&check, symbols, false, (&[], &[]), cx)),
        )
    }

    pub(super) fn persuade_plainly(
        &mut self,
        who: Who,
        target: Who,
        memory: &mut Memory,
        cx: &mut impl Context,
    ) -> Ruling {
        let circumstances = self.circumstances(who, target);
        let character = &self.state.characters[who];
        let same_target = character
            .objective
            .is_some_and(|id| self.brief(id).target == Some(target) && self.brief(id).kind != Kind::Rumor);
        let must_unmask = character.possession.is_some() && self.is_compromised(who);
        let repeatable = same_target && !must_unmask && self.state.modifiers.is_empty() && cx.unwatched().is_some();
        if must_unmask {
            self.act(who, &Deed::Unmask, cx)?;
        }
        let attempt = Attempt::new(who, Action::Persuade, Few::one(target));
        let habit = repeatable.then(|| self.figure(&attempt)).filter(|check| !check.pool.has_rerolls());
        self.check(&attempt, &Roll::Aimed(Aim::PLAIN), &[], cx)?;
        if let Some(check) = habit {
            memory.habits.resize_with(self.state.characters.len(), || None);
            memory.habits[who] =
                Some(Habit { circumstances, target, check, outcomes: Outcomes::of(check.pool, Aim::PLAIN) });
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn recall_plan(&self, who: Who, target: Who, position: Position, memory: &mut Memory) -> Plan {
        let mut modifiers = FxHasher::default();
        for modifier in self.state.modifiers.iter().filter(|modifier| modifier.who == who || modifier.who == target) {
            (modifier.who, modifier.change, modifier.scope).hash(&mut modifiers);
            // A helper's die depends on whose ranks they can borrow.
            if let crate::modifier::Change::Help(helper) = modifier.change {
                self.state.characters[helper].possession.map(|hold| hold.by).hash(&mut modifiers);
            }
        }
        if position.can_compel {
            let spirit = &self.state.characters[target];
            (spirit.resisted, spirit.possession.map(|hold| hold.by)).hash(&mut modifiers);
        }
        if memory.plans.len() >= MAX_PLANS {
            memory.plans.clear();
        }
        let key = (who, self.circumstances(who, target), modifiers.finish(), position.key());
        let plan = *memory.plans.entry(key).or_insert_with(|| self.plan(who, target, position));
        debug_assert_eq!(plan, self.plan(who, target, position));
        plan
    }
}

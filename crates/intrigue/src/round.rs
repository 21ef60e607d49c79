//! Rounds: stances, the one action each, initiative, and the test at a round's end.

use std::cmp::Reverse;

use veilkeep_engine::{Context, Keyword, Ruling, Terms, Who, list, require, tell};

use crate::command::{Action, Attempt, Few, Roll};
use crate::modifier::Until;
use crate::sheet::{Attribute, Ring};
use crate::state::{ActionType, Flags, Phase, Turn};
use crate::{Intrigue, rule};

impl Intrigue {
    pub(crate) fn take_stance(&mut self, who: Who, ring: Ring, cx: &mut impl Context) -> Ruling {
        let (name, character) = (self.name(who), &self.state.characters[who]);
        let (held, free) = (character.stance, character.turn.actions == 0);
        require!(
            cx,
            free || held == ring,
            rule::ROUND_STANCE,
            "{name} has acted, so {held} stance holds until their next turn."
        );
        tell!(cx, rule::ROUND_STANCE, self.is_seen(who), "{name} takes {ring} stance.");
        self.state.characters[who].stance = ring;
        Ok(())
    }

    /// Uses up an action, or Water stance's second one.
    #[inline(always)]
    pub(crate) fn use_action(
        &mut self,
        who: Who,
        types: Flags<ActionType>,
        checked: bool,
        cx: &mut impl Context,
    ) -> Ruling {
        let character = &self.state.characters[who];
        let turn = character.turn;
        if turn.actions > 0 || character.possession.is_some() {
            self.ensure_may_act(who, types, checked, cx)?;
        }
        self.state.characters[who].turn =
            Turn { actions: turn.actions.saturating_add(1), checked: checked || turn.checked, types };
        Ok(())
    }

    #[cold]
    fn ensure_may_act(&self, who: Who, types: Flags<ActionType>, checked: bool, cx: &mut impl Context) -> Ruling {
        let character = &self.state.characters[who];
        let turn = character.turn;
        if character.possession.is_some() {
            let rule = rule::POSSESSED_CONDITION;
            require!(
                cx,
                !self.is_compromised(who),
                rule,
                "{} is a Compromised host, and must unmask first.",
                self.name(who)
            );
        }
        if turn.actions > 0 {
            let name = self.name(who);
            if character.stance != Ring::Water || turn.actions > 1 || (checked && turn.checked) {
                require!(
                    cx,
                    false,
                    rule::ROUND_ONE_ACTION,
                    "{name} has already acted in round {}{}. `end round` starts the next.",
                    self.state.round,
                    if character.stance == Ring::Water && turn.actions == 1 {
                        ", and Water's second action cannot have a check"
                    } else {
                        ""
                    }
                );
            } else {
                let shared = || list(types.iter().filter(|&kind| turn.types.has(kind)).map(Keyword::title));
                require!(
                    cx,
                    !types.overlaps(turn.types),
                    rule::STANCE_WATER,
                    "Water's second action must be of another type, and {name} has taken a {} action.",
                    shared()
                );
            }
        }
        Ok(())
    }

    pub(crate) fn pass(&mut self, who: Who, cx: &mut impl Context) -> Ruling {
        let acted = self.state.characters[who].turn.actions > 0;
        require!(
            cx,
            !acted,
            rule::ROUND_ONE_ACTION,
            "{} has already acted in round {}.",
            self.name(who),
            self.state.round
        );
        self.state.characters[who].turn.actions = 2;
        tell!(cx, rule::ROUND_ONE_ACTION, self.is_seen(who), "{} passes.", self.name(who));
        Ok(())
    }

    /// Initiative before any roll.
    pub(crate) fn bare_initiative<T: Terms>(&self, who: Who) -> T {
        let attribute = if self.sheet(who).prepared { Attribute::Focus } else { Attribute::Vigilance };
        let mut terms = T::default();
        terms.term(self.attribute(who, attribute), || attribute.word().into());
        terms
    }

    pub(crate) fn initiative(&self, who: Who) -> i32 {
        self.state.characters[who].initiative.map_or_else(|| self.bare_initiative(who), i32::from)
    }

    /// Sorts whoever goes first to the front.
    fn precedence(&self, who: Who) -> impl Ord + use<> {
        let sheet = self.sheet(who);
        (Reverse(self.initiative(who)), sheet.honor.unwrap_or(0), !sheet.player, who)
    }

    /// Everyone present, by initiative.
    pub(crate) fn order(&self) -> Vec<Who> {
        let mut order: Vec<Who> = self.present().collect();
        order.sort_by_cached_key(|&who| self.precedence(who));
        order
    }

    /// Whom initiative suggests next.
    pub(crate) fn next_up(&self) -> Option<Who> {
        self.present()
            .filter(|&who| self.state.characters[who].turn.actions == 0)
            .min_by_key(|&who| self.precedence(who))
    }

    pub(crate) fn roll_initiative(&mut self, cx: &mut impl Context) -> Ruling {
        let unrolled: Vec<Who> =
            self.present().filter(|&who| self.state.characters[who].initiative.is_none()).collect();
        require!(cx, !unrolled.is_empty(), rule::ROUND_INITIATIVE, "Everyone has rolled initiative already.");
        for who in unrolled {
            self.check(&Attempt::new(who, Action::Initiative, Few::NONE), &Roll::Best, &[], cx)?;
        }
        self.lapse();
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn end_round(&mut self, cx: &mut impl Context) -> Ruling {
        self.ensure_play_is_open()?;
        self.lapse();
        tell!(cx, Detail(rule::ROUND_END), true, "Round {} ends.", self.state.round);
        for objective in self.objectives() {
            if let Some(difficulty) = self.passes_test(objective) {
                self.state.due.push((objective, difficulty));
            }
        }
        if self.state.due.len() > 1 {
            self.order_outcomes();
        }
        self.resolve_outcomes(cx);
        Ok(())
    }

    /// Rival Appeals are settled by status when they come up, so they need no order of their own.
    fn order_outcomes(&mut self) {
        let mut due = std::mem::take(&mut self.state.due);
        due.sort_by_key(|&(id, _)| {
            let objective = self.objective(id);
            let best = self.pursuing(id).map(|who| self.precedence(who)).min();
            Reverse((Reverse(objective.momentum), best, id))
        });
        self.state.due = due;
    }

    /// Works through the outcomes that are due, until one asks a question or the next round starts.
    #[inline(always)]
    pub(crate) fn resolve_outcomes(&mut self, cx: &mut impl Context) {
        while let Some(&(objective, _)) = self.state.due.last() {
            if self.objective(objective).is_open() && self.reach_outcome(objective, cx) {
                self.state.phase = Phase::Question(objective);
                return;
            }
            self.state.due.pop();
        }
        let ended = self.state.round;
        self.expire(|modifier| matches!(modifier.until, Until::Round(last) if last <= ended));
        self.state.round += 1;
        self.state.phase = Phase::Acting;
        for character in &mut self.state.characters {
            character.turn = Turn::default();
        }
        tell!(cx, Heading(rule::ROUND_ONE_ACTION), true, "Round {}", self.state.round);
    }
}

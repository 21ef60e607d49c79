//! Playing a scene out, and saying how it went.

use veilkeep_engine::{Error, Length, Lever, Measure, Panel, Play, Playable, Quiet, Suggestion, Who, Words};

use super::memory::Memory;
use crate::Intrigue;
use crate::command::{Command, Order, Roll, Spend};
use crate::objective::Kind;
use crate::state::{Phase, State, Status};

impl Intrigue {
    /// The objective that `who` is here for, even if a veil is still in its way.
    pub(crate) fn ambition(&self, who: Who) -> Option<u8> {
        let listed = self.objectives().filter(|&id| self.objective(id).pursuers.has(who));
        listed.min_by_key(|&id| (!self.objective(id).is_open(), self.brief(id).kind == Kind::Unveil, !id))
    }

    /// Whether `other` completing first would be a loss for those who pursue `own`.
    #[inline(always)]
    pub(crate) fn opposes(&self, own: u8, other: u8) -> bool {
        let players = |id| self.objective(id).lead.is_some_and(|lead| self.sheet(lead).player);
        own != other
            && !matches!(self.brief(other).kind, Kind::Offering | Kind::Unveil)
            && !(players(own) && players(other))
    }

    #[inline]
    fn completed_in(&self, id: u8) -> Option<u32> {
        let objective = self.objective(id);
        objective.ended.filter(|_| objective.status == Status::Completed).map(|ended| ended.0)
    }

    /// The round in which a rival of `own` first completed since `start`.
    fn first_loss(&self, start: &Self, own: u8) -> Option<u32> {
        let rivals = self.objectives().filter(|&id| start.objective(id).is_open() && self.opposes(own, id));
        rivals.filter_map(|id| self.completed_in(id)).min()
    }

    /// Answers whatever play is held up for.
    #[inline(always)]
    fn clear_the_way(&mut self, cx: &mut Quiet) {
        while self.state.phase != Phase::Acting || self.state.rolling.is_some() {
            if self.owing().is_none_or(|who| self.pay_what_is_owed(who, cx).is_err()) {
                self.state.phase = Phase::Over;
                return;
            }
        }
    }
}

/// Most of a state's lists start empty, and clearing is quicker than copying nothing.
#[inline(always)]
fn refill<T: Clone>(list: &mut Vec<T>, start: &[T]) {
    list.clear();
    if !start.is_empty() {
        list.extend_from_slice(start);
    }
}

impl Playable for Intrigue {
    const ROUND: &'static str = "round";
    const EFFORT: u64 = 36_000;

    type Memory = Memory;

    #[inline]
    fn rewind(&mut self, start: &Self) {
        // Named one by one, so that each list keeps its memory and a new field cannot be forgotten.
        let State {
            round,
            phase,
            veiled,
            barrier,
            ground,
            characters,
            objectives,
            items,
            due,
            rolling,
            last_check,
            modifiers,
            shares,
            requests,
            pacts,
            curses,
            goals,
            last_tn: _,
            omens_drawn: _,
        } = &start.state;
        let state = &mut self.state;
        (state.round, state.phase, state.veiled, state.barrier, state.ground) =
            (*round, *phase, *veiled, *barrier, *ground);
        state.characters.copy_from_slice(characters);
        state.objectives.copy_from_slice(objectives);
        state.items.copy_from_slice(items);
        refill(&mut state.due, due);
        state.rolling.clone_from(rolling);
        state.last_check = *last_check;
        refill(&mut state.modifiers, modifiers);
        refill(&mut state.shares, shares);
        refill(&mut state.requests, requests);
        refill(&mut state.pacts, pacts);
        refill(&mut state.curses, curses);
        refill(&mut state.goals, goals);
    }

    fn try_move(&mut self, command: &Command, cx: &mut Quiet) -> bool {
        match &command.0 {
            Order::Check(attempt, Roll::Program, wishes) => self.check_well(attempt, Spend::total(wishes), cx).is_ok(),
            order => self.run(order, cx).is_ok(),
        }
    }

    fn play_out(
        &mut self,
        start: &Self,
        limit: u32,
        watching: Option<Who>,
        memory: &mut Memory,
        cx: &mut Quiet,
    ) -> Length {
        // The odds of the ritual are a check's, so a forecast is of the intrigue that it opens.
        if self.state.phase == Phase::Commune {
            self.state.rolling = None;
            self.begin(cx);
        }
        let watched = watching.and_then(|who| start.ambition(who));
        let mut finished = true;
        loop {
            self.clear_the_way(cx);
            let settled =
                watched.is_some_and(|own| !self.objective(own).is_open() || self.first_loss(start, own).is_some());
            let pursued =
                self.state.characters.iter().any(|character| character.present && character.objective.is_some());
            if settled || !pursued || self.state.phase == Phase::Over {
                break;
            }
            if self.state.round > limit {
                finished = false;
                break;
            }
            for who in self.everyone() {
                let character = &self.state.characters[who];
                if character.objective.is_some() && character.present && self.can_check(who) {
                    // A refusal, such as for a pool past the limit, costs the turn.
                    if self.follow_habit(who, memory, cx).is_none() {
                        _ = self.take_turn(who, memory, cx);
                        self.clear_the_way(cx);
                    }
                }
            }
            _ = self.end_round(cx);
        }
        let decisive = self.objectives().filter(|&id| {
            start.objective(id).is_open() && !matches!(self.brief(id).kind, Kind::Offering | Kind::Unveil)
        });
        let first = decisive.filter_map(|id| self.completed_in(id)).min();
        Length { decided: first.or(finished.then(|| (self.state.round - 1).max(start.state.round))), finished }
    }

    fn round(&self) -> u32 {
        self.state.round
    }

    fn measures(&self) -> Vec<Measure> {
        let objectives = self.objectives().flat_map(|id| {
            ["completed", "first"].map(|field| Measure::new("objectives", &self.brief(id).id, field, &self.label(id)))
        });
        let fates = |who| {
            ["compromised", "cursed", "possessed"]
                .map(|field| Measure::new("characters", &self.sheet(who).id, field, self.name(who)))
        };
        objectives.chain(self.everyone().filter(|&who| !self.state.characters[who].offstage).flat_map(fates)).collect()
    }

    #[inline]
    fn measure(&self, _: &Self, mut holds: impl FnMut(bool)) {
        // Lifting the veil is a step toward an objective, not a finish in the race.
        let first = self
            .objectives()
            .filter(|&id| self.brief(id).kind != Kind::Unveil)
            .filter_map(|id| self.completed_in(id))
            .min();
        for round in self.objectives().map(|id| self.completed_in(id)) {
            holds(round.is_some());
            holds(round.is_some_and(|round| first.is_none_or(|first| round <= first)));
        }
        for (who, character) in self.everyone().zip(&self.state.characters).filter(|(_, character)| !character.offstage)
        {
            holds(self.is_compromised(who));
            holds(self.state.curses.iter().any(|curse| curse.on == who));
            holds(character.possession.is_some());
        }
    }

    fn set_play(&mut self, who: Who, play: Play) {
        self.setup_mut().sheets[who].play = play;
    }

    fn party(&self) -> Option<Who> {
        let striving = self.present().filter(|&who| self.ambition(who).is_some_and(|id| self.objective(id).is_open()));
        let any_player = self.present().any(|who| self.sheet(who).player);
        let candidates =
            striving.filter(|&who| if any_player { self.sheet(who).player } else { !self.sheet(who).is_spirit() });
        candidates.min_by_key(|&who| {
            self.ambition(who).map(|id| {
                (self.brief(id).kind == Kind::Unveil, std::cmp::Reverse(self.objective(id).pursuers.len()), id)
            })
        })
    }

    fn has_won(&self, start: &Self, who: Who) -> bool {
        let Some(own) = start.ambition(who) else { return false };
        self.completed_in(own).is_some_and(|won| self.first_loss(start, own).is_none_or(|lost| won <= lost))
    }

    fn wish(&self, who: Who) -> String {
        self.ambition(who).map_or("nothing, with no objective".into(), |id| {
            format!("“{}” completes no later than any rival objective", self.label(id))
        })
    }

    fn next_to_act(&self) -> Option<Who> {
        self.owing().or_else(|| self.next_up())
    }

    fn known_to(&self, who: Who) -> Self {
        self.with_stand_ins(who)
    }

    fn suggestions(&self, who: Who) -> Vec<Suggestion> {
        self.moves_for(who)
    }

    fn levers(&self) -> Vec<Lever> {
        self.small_changes()
    }

    fn odds(&self, words: &mut Words<'_>) -> Result<Vec<Panel>, Error> {
        self.report_odds(words)
    }
}

//! Playing a War out, and saying how it went.

use veilkeep_engine::{Error, Keyword, Length, Lever, Measure, Panel, Play, Playable, Quiet, Suggestion, Who, Words};

use crate::War;
use crate::command::Command;
use crate::sheet::Side;
use crate::state::{Phase, State};

impl Playable for War {
    const ROUND: &'static str = "Cycle";
    const EFFORT: u64 = 7_000;

    type Memory = ();

    fn rewind(&mut self, start: &Self) {
        // Named one by one, so that each list keeps its memory and a new field cannot be forgotten.
        let State { cycle, phase, schedule, turn, combatants, uses, next_serial, holds, traces, marks, nets } =
            &start.state;
        let state = &mut self.state;
        (state.cycle, state.phase, state.turn, state.next_serial) = (*cycle, *phase, *turn, *next_serial);
        state.schedule.clone_from(schedule);
        state.combatants.clone_from(combatants);
        state.uses.clone_from(uses);
        state.holds.clone_from(holds);
        state.traces.clone_from(traces);
        state.marks.clone_from(marks);
        state.nets.clone_from(nets);
    }

    fn try_move(&mut self, command: &Command, cx: &mut Quiet) -> bool {
        self.run(&command.0, cx).is_ok()
    }

    fn play_out(&mut self, _: &Self, limit: u32, _: Option<Who>, (): &mut (), cx: &mut Quiet) -> Length {
        // Only what happens from now on is counted.
        for who in self.everyone() {
            self.state.combatants[who].was_overdrawn = self.is_in_upkeep(who) && self.spare_resolve(who) < 0;
        }
        while self.state.phase != Phase::Over && self.stands(Side::Holy) && self.stands(Side::Unholy) {
            if self.state.cycle > limit {
                return Length { decided: None, finished: false };
            }
            // A Check can end the War, so that is looked at again before anyone acts.
            let owed = self.resisting().next().is_some();
            let played = self
                .answer_effects(|_, _| true, cx)
                .and_then(|_| if owed { Ok(()) } else { self.step(|_, _| true, cx) });
            debug_assert!(played.is_ok(), "the program gave an illegal command: {played:?}");
            if played.is_err() {
                return Length { decided: None, finished: false };
            }
        }
        Length { decided: Some(self.state.cycle), finished: true }
    }

    fn round(&self) -> u32 {
        self.state.cycle
    }

    fn measures(&self) -> Vec<Measure> {
        let sides = Side::ALL.iter().map(|side| Measure::new("sides", side.word(), "wins", &side.title()));
        let fates = |who| {
            ["defeated", "overdrawn"]
                .map(|field| Measure::new("characters", &self.sheet(who).id, field, self.name(who)))
        };
        sides.chain(self.everyone().flat_map(fates)).collect()
    }

    fn measure(&self, _: &Self, mut holds: impl FnMut(bool)) {
        let victor = self.victor();
        Side::ALL.iter().for_each(|&side| holds(victor == Some(side)));
        for combatant in &self.state.combatants {
            holds(combatant.defeated);
            holds(combatant.was_overdrawn);
        }
    }

    fn set_play(&mut self, who: Who, play: Play) {
        self.setup_mut().sheets[who].play = play;
    }

    fn party(&self) -> Option<Who> {
        self.present().min_by_key(|&who| (!self.sheet(who).player, self.sheet(who).side))
    }

    fn has_won(&self, _: &Self, who: Who) -> bool {
        self.victor() == Some(self.sheet(who).side)
    }

    fn wish(&self, who: Who) -> String {
        format!("the {} side wins", self.sheet(who).side.word())
    }

    fn next_to_act(&self) -> Option<Who> {
        self.resisting().next().or(self.active())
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

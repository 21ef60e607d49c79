//! The program as a player: for `auto`, forecasts, advice and balancing. It gives the same commands as anyone else.

mod playable;
mod prospect;
mod report;
mod skilled;
mod suggest;
mod worth;

use veilkeep_engine::{Context, Play, Ruling, Who, refuse};

use crate::command::{Deed, Roll};
use crate::resist::{STRIKE_MOVE, STRIKE_POINTS, STRIKE_REACH};
use crate::sheet::Attribute;
use crate::state::{Phase, Point, whole_inches};
use crate::{War, rule};

/// How far inside a reach to aim, since moves are rounded to tenths.
const MARGIN: f64 = 0.2;

impl War {
    /// Plays what is owed, or else the active character's Activation until it ends or a player must answer.
    pub(crate) fn auto(&mut self, named: Option<Who>, cx: &mut impl Context) -> Ruling {
        let is_played = |war: &Self, who: Who| named == Some(who) || !war.sheet(who).player;
        let is_meant = |war: &Self, who| named.map_or(is_played(war, who), |named| named == who);
        let owed = self.resisting().any(|who| is_meant(self, who));
        let own_turn = self.active().filter(|&who| is_meant(self, who));
        if !owed {
            self.clear_the_air(cx)?;
            if let (None, Some((who, deed))) = (own_turn, self.interruption(is_meant, |_| named.is_some())) {
                self.act(who, &deed, cx)?;
            } else if own_turn.is_none() {
                let whose = self.active().map_or("nobody".into(), |who| {
                    format!("{}. `auto {}` plays it", self.name(who), self.sheet(who).id)
                });
                refuse!(rule::CYCLE_ORDER, "This Activation belongs to {whose}.");
            }
        }
        let turn = (self.state.cycle, self.state.turn);
        while self.answer_effects(is_played, cx)? && own_turn.is_some() && turn == (self.state.cycle, self.state.turn) {
            // A player who could respond gets the chance to.
            if self.is_anything_in_the_air()
                && self.present().any(|who| !is_played(self, who) && self.combatant(who).readied > 0)
            {
                break;
            }
            self.step(is_played, cx)?;
        }
        Ok(())
    }

    /// Makes the responses and Resist Checks of those who are `played`, and tells whether none is left owed.
    fn answer_effects(&mut self, played: impl Fn(&Self, Who) -> bool, cx: &mut impl Context) -> Ruling<bool> {
        if !self.is_anything_in_the_air() {
            return Ok(true);
        }
        for who in self.everyone() {
            if self.sheet(who).play == Play::Skilled && played(self, who) {
                self.respond(who, cx)?;
            }
        }
        while let Some(who) = self.resisting().find(|&who| played(self, who)) {
            self.resist(who, None, &Roll::default(), cx)?;
        }
        Ok(self.resisting().next().is_none())
    }

    /// Gives the next command of the active character, or of one of those `played` who Stands Ready. No Check may be
    /// owed.
    #[inline]
    fn step(&mut self, played: impl Fn(&Self, Who) -> bool, cx: &mut impl Context) -> Ruling {
        self.clear_the_air(cx)?;
        if let Some((who, deed)) = self.interruption(&played, |_| false) {
            return self.act(who, &deed, cx);
        }
        let Some(who) = self.active().filter(|&who| self.combatant(who).is_standing()) else { return self.next(cx) };
        let skilled = self.sheet(who).play == Play::Skilled;
        let deed = match self.state.phase {
            Phase::Upkeep if skilled => self.skilled_upkeep(who),
            Phase::Upkeep => self
                .live_uses(who)
                .last()
                .filter(|_| self.spare_resolve(who) < 0)
                .map(|usage| Deed::End(usage.effect, Default::default())),
            _ if skilled => self.skilled_deed(who),
            _ => self.nearest_enemy(who).and_then(|enemy| self.close_and_strike(who, enemy)),
        };
        if deed.is_none() && self.state.phase == Phase::Upkeep {
            return self.leave_upkeep(cx);
        }
        // Who opens the next Cycle is not fixed yet, so its end is everyone's last call.
        let to_come =
            self.state.schedule[self.state.turn + 1..].iter().find(|next| self.combatant(next.who).is_standing());
        let is_up_next = |other| to_come.is_none_or(|next| next.who == other);
        match deed.map(|deed| (who, deed)).or_else(|| self.interruption(&played, is_up_next)) {
            Some((who, deed)) => self.act(who, &deed, cx),
            None => self.next(cx),
        }
    }

    /// What someone who Stands Ready would do right now.
    #[inline]
    fn interruption(
        &self,
        played: impl Fn(&Self, Who) -> bool,
        last_call: impl Fn(Who) -> bool,
    ) -> Option<(Who, Deed)> {
        let ready = self.everyone().filter(|&who| self.combatant(who).readied > 0 && self.combatant(who).is_standing());
        let mut able = ready
            .filter(|&who| self.active() != Some(who) && self.sheet(who).play == Play::Skilled && played(self, who));
        able.find_map(|who| Some((who, self.readied_deed(who, last_call(who))?)))
    }

    #[inline]
    pub(crate) fn spare_resolve(&self, who: Who) -> i32 {
        self.current(who, Attribute::Resolve) - self.allotted(who)
    }

    #[inline]
    fn enemies(&self, who: Who) -> impl Iterator<Item = Who> + Clone {
        self.everyone().filter(move |&other| self.combatant(other).is_standing() && !self.are_allies(who, other))
    }

    /// One who is known of comes before one who must be searched for.
    #[inline]
    fn nearest_enemy(&self, who: Who) -> Option<Who> {
        let key = |enemy: Who| (!self.can_pick_out(who, enemy), self.at(who).distance(self.at(enemy)).to_bits());
        self.enemies(who).filter(|&enemy| !self.combatant(enemy).indistinct).min_by_key(|&enemy| key(enemy))
    }

    /// The place that brings `goal` within `reach` of `who`, if they must move at all.
    #[inline]
    fn approach(&self, who: Who, goal: Point, reach: f64, most: i32) -> Option<Point> {
        let from = self.at(who);
        (!from.within(reach, goal)).then(|| from.toward(goal, (from.distance(goal) - reach + MARGIN).min(most.into())))
    }

    /// The points that `who` must spend on moving before an action with `free` inches of its own can reach `goal`.
    #[inline]
    fn steps_needed(&self, who: Who, goal: Point, reach: f64, free: i32) -> i32 {
        if self.approach(who, goal, reach, free).is_none_or(|to| to.within(reach, goal)) {
            return 0;
        }
        whole_inches(self.at(who).distance(goal) - reach - f64::from(free) + MARGIN).max(1)
    }

    /// A move of up to `steps` toward `goal`, unless it would go nowhere.
    fn walk_toward(&self, who: Who, goal: Point, steps: i32) -> Option<Deed> {
        let to = self.at(who).toward(goal, steps.min(self.ap(who)).into());
        (to != self.at(who)).then_some(Deed::Move(to))
    }

    #[inline]
    fn close_and_strike(&self, who: Who, enemy: Who) -> Option<Deed> {
        let (goal, points) = (self.at(enemy), self.ap(who));
        match self.steps_needed(who, goal, STRIKE_REACH, STRIKE_MOVE) {
            0 if points >= STRIKE_POINTS => {
                Some(Deed::Strike(enemy, self.approach(who, goal, STRIKE_REACH, STRIKE_MOVE), Roll::default()))
            }
            0 => None,
            steps => self.walk_toward(who, goal, steps),
        }
    }
}

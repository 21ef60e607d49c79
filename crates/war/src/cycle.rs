//! Cycles, Segments, Activations and upkeep.

use std::cmp::Reverse;

use veilkeep_engine::{Context, Ruling, Who, count, refuse, require, tell};

use crate::sheet::Attribute;
use crate::state::{Activation, Phase, SEGMENTS, Trace};
use crate::stats::Derived;
use crate::{War, rule};

/// The most points that are dealt to one Segment.
pub const FULL_SEGMENT: i32 = 7;
/// The Segments in the order that points are dealt to them, as places in [`SEGMENTS`].
const DEALING_ORDER: [u8; 7] = [0, 4, 1, 5, 2, 6, 3];

impl War {
    #[inline]
    pub(crate) fn activation(&self) -> Option<&Activation> {
        self.state.schedule.get(self.state.turn).filter(|_| self.state.phase != Phase::Over)
    }

    #[inline]
    pub(crate) fn active(&self) -> Option<Who> {
        self.activation().map(|activation| activation.who)
    }

    #[inline]
    pub(crate) fn is_in_upkeep(&self, who: Who) -> bool {
        self.state.phase == Phase::Upkeep && self.active() == Some(who)
    }

    pub(crate) fn start_cycle(&mut self, cx: &mut impl Context) {
        let mut schedule = std::mem::take(&mut self.state.schedule);
        schedule.clear();
        for who in self.present() {
            let speed: i32 = self.derived(who, Derived::Speed);
            // A Speed past all seven Segments goes round them again.
            let (rounds, rest) = (speed / (7 * FULL_SEGMENT), speed % (7 * FULL_SEGMENT));
            let dealt = DEALING_ORDER.iter().zip(0..).map(|(&segment, place)| Activation {
                segment,
                who,
                points: rounds * FULL_SEGMENT + (rest - place * FULL_SEGMENT).clamp(0, FULL_SEGMENT),
            });
            schedule.extend(dealt.take_while(|activation| activation.points > 0));
        }
        schedule.sort_unstable_by_key(|&Activation { segment, who, .. }| {
            (segment, Reverse(self.current(who, Attribute::Swiftness)), self.sheet(who).side, who)
        });
        let state = &mut self.state;
        (state.schedule, state.turn, state.cycle) = (schedule, 0, state.cycle + 1);
        state.traces.clear();
        for combatant in &mut state.combatants {
            (combatant.extra_range, combatant.inspired_by_boost, combatant.has_activated) = (0, false, false);
        }
        tell!(cx, Heading(rule::CYCLE_SEGMENTS), true, "Cycle {}", self.state.cycle);
        let (cycle, marks) = (self.state.cycle, self.state.marks.len());
        self.state.marks.retain(|mark| mark.blocked_through.is_none_or(|last| last >= cycle));
        if self.state.marks.len() < marks {
            self.everyone().for_each(|who| self.refigure(who, cx));
        }
    }

    /// Opens the Activation at `turn`, or the first after it whose character is standing.
    pub(crate) fn open_activation(&mut self, cx: &mut impl Context) {
        self.state.phase = Phase::Acting;
        loop {
            let Some(&Activation { who, .. }) = self.activation() else {
                if !self.state.combatants.iter().any(|combatant| combatant.is_standing()) {
                    return;
                }
                self.start_cycle(cx);
                continue;
            };
            self.start_window(who);
            let combatant = &mut self.state.combatants[who];
            (combatant.readied, combatant.has_bought_points, combatant.exerted) = (0, false, 0);
            if combatant.is_standing() {
                return if self.live_uses(who).next().is_some() {
                    self.open_upkeep(who, cx)
                } else {
                    self.begin(who, cx)
                };
            }
            self.state.turn += 1;
        }
    }

    fn open_upkeep(&mut self, caster: Who, cx: &mut impl Context) {
        self.state.phase = Phase::Upkeep;
        let (total, resolve) = (self.allotted(caster), self.current(caster, Attribute::Resolve));
        self.state.combatants[caster].was_overdrawn |= total > resolve;
        tell!(
            cx,
            Turn(rule::ALLOTMENT_UPKEEP),
            self.is_open(caster),
            "Upkeep for {}: {total} of {resolve} Resolve allotted",
            self.name(caster)
        );
    }

    pub(crate) fn leave_upkeep(&mut self, cx: &mut impl Context) -> Ruling {
        let (Phase::Upkeep, Some(caster)) = (self.state.phase, self.active()) else {
            self.land_waiting(cx);
            return Ok(());
        };
        self.clear_the_air(cx)?;
        if self.combatant(caster).defeated {
            self.state.phase = Phase::Acting;
            return Ok(());
        }
        let (total, resolve) = (self.allotted(caster), self.current(caster, Attribute::Resolve));
        let name = self.name(caster);
        require!(
            cx,
            total <= resolve,
            rule::ALLOTMENT_OVERDRAWN,
            "{name} has {total} allotted and {resolve} Resolve. End, shift down or flex down by {} first.",
            total - resolve
        );
        self.begin(caster, cx);
        Ok(())
    }

    fn begin(&mut self, who: Who, cx: &mut impl Context) {
        let Some(&Activation { segment, points, .. }) = self.activation() else { return };
        self.state.phase = Phase::Acting;
        let combatant = &mut self.state.combatants[who];
        combatant.points = points.max((points + std::mem::take(&mut combatant.carried)).min(FULL_SEGMENT));
        let (points, first) = (combatant.points, !std::mem::replace(&mut combatant.has_activated, true));
        tell!(
            cx,
            Turn(rule::CYCLE_ORDER),
            self.is_open(who),
            "{}, Segment {}: {}",
            self.name(who),
            SEGMENTS[usize::from(segment)],
            count(points, "point")
        );
        self.waste_points(who, cx);
        if self.state.uses.is_empty() {
            return;
        }
        self.exert_to_maintain(who, cx);
        for place in 0..self.state.uses.len() {
            let usage = self.state.uses[place];
            if usage.caster == who && usage.live {
                self.trace(&usage, Trace::Version(usage.version));
                if first {
                    self.recheck(usage.serial, cx);
                }
            }
        }
        self.note_who_begins_far(who);
    }

    pub(crate) fn next(&mut self, cx: &mut impl Context) -> Ruling {
        if self.state.phase == Phase::Upkeep {
            self.leave_upkeep(cx)?;
            if self.resisting().next().is_some() {
                refuse!(
                    rule::ALLOTMENT_UPKEEP,
                    "This Activation has not begun, and Resist Checks come with it: `begin` first."
                );
            }
        }
        self.clear_the_air(cx)?;
        if self.active().is_none() && !self.state.combatants.iter().any(|combatant| combatant.is_standing()) {
            refuse!(rule::STATUS_DEFEATED, "Nobody is left standing. `end scene` ends the War.");
        }
        self.end_activation(cx);
        Ok(())
    }

    pub(crate) fn end_activation(&mut self, cx: &mut impl Context) {
        if let Some(who) = self.active().filter(|_| !self.state.uses.is_empty()) {
            self.drop_slack_leashes(cx);
            self.end_effects_of_the_fallen(cx);
            self.sweep(|usage| usage.caster == who, cx);
            // What has just taken hold may have Defeated a caster.
            self.end_effects_of_the_fallen(cx);
        }
        for combatant in &mut self.state.combatants {
            (combatant.points, combatant.bought) = (0, 0);
        }
        self.state.turn += 1;
        self.open_activation(cx);
    }

    /// Losing a boost can Defeat another caster, whose effects then end too.
    fn end_effects_of_the_fallen(&mut self, cx: &mut impl Context) {
        while let Some(&usage) =
            self.state.uses.iter().find(|usage| usage.live && self.combatant(usage.caster).defeated)
        {
            self.end_use(usage.serial, rule::ALLOTMENT_DEFEAT, cx);
        }
    }
}

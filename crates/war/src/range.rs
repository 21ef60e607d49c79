//! Range and awareness: whom an effect reaches, and when it lets go.

use veilkeep_engine::{Context, Group, Ruling, Who, refuse, require, tell};

use crate::effect::{Kind, Targets};
use crate::state::{Hold, Occasion, Point, Sight, Stage, Trace, Use};
use crate::{War, rule};

pub const DEFAULT_RANGE: f64 = 12.0;
/// A hidden spirit this close is sensed.
const SENSED: f64 = 3.0;

impl War {
    #[inline]
    pub(crate) fn at(&self, who: Who) -> Point {
        self.combatant(who).at
    }

    /// Where a use's Range is measured from.
    #[inline]
    pub(crate) fn source(&self, usage: &Use) -> Point {
        usage.spot.unwrap_or(self.at(usage.caster))
    }

    #[inline]
    pub(crate) fn range(&self, usage: &Use) -> f64 {
        self.range_of(usage.caster, usage.effect)
    }

    #[inline]
    pub(crate) fn range_of(&self, caster: Who, effect: u16) -> f64 {
        self.effect(effect).range + f64::from(self.combatant(caster).extra_range)
    }

    #[inline]
    pub(crate) fn reaches(&self, usage: &Use, target: Who) -> bool {
        self.source(usage).within(self.range(usage), self.at(target))
    }

    #[inline]
    pub(crate) fn are_allies(&self, a: Who, b: Who) -> bool {
        self.sheet(a).side == self.sheet(b).side
    }

    /// Whether `who` is on the side that an area effect is for, and within its Range of `centre`.
    #[inline]
    pub(crate) fn would_cover(&self, caster: Who, effect: u16, centre: Point, who: Who) -> bool {
        let for_allies = self.effect(effect).targets == Targets::Allies;
        self.are_allies(caster, who) == for_allies && centre.within(self.range_of(caster, effect), self.at(who))
    }

    pub(crate) fn covers(&self, usage: &Use, who: Who) -> bool {
        self.would_cover(usage.caster, usage.effect, self.source(usage), who)
    }

    #[inline]
    pub(crate) fn senses(&self, who: Who, other: Who) -> bool {
        self.at(who).within(SENSED, self.at(other))
    }

    #[inline]
    pub(crate) fn can_pick_out(&self, who: Who, target: Who) -> bool {
        let combatant = self.combatant(target);
        who == target || (!combatant.indistinct && (combatant.sight != Sight::Never || self.senses(who, target)))
    }

    #[inline]
    pub(crate) fn ensure_aware(&self, who: Who, target: Who, cx: &mut impl Context) -> Ruling {
        let (name, combatant) = (self.name(target), self.combatant(target));
        if combatant.absent {
            refuse!(rule::TARGET_AWARE, "{name} is not in the War.");
        }
        let why =
            if combatant.indistinct { "cannot tell them from others" } else { "have neither seen nor sensed them" };
        require!(
            cx,
            self.can_pick_out(who, target),
            rule::TARGET_AWARE,
            "{} cannot Target {name}, as they {why}.",
            self.name(who)
        );
        Ok(())
    }

    /// Lets each Ongoing area effect take hold of those of its `newcomers` that it covers.
    pub(crate) fn catch_latecomers(&mut self, newcomers: impl Fn(&Self, &Use) -> Group, cx: &mut impl Context) {
        for place in 0..self.state.uses.len() {
            let usage = self.state.uses[place];
            if !(usage.live && self.effect(usage.effect).is_area()) {
                continue;
            }
            let covered: Group = newcomers(self, &usage).iter().filter(|&who| self.covers(&usage, who)).collect();
            let held = if covered.is_empty() { continue } else { self.targets_of(usage.serial) };
            for newcomer in covered.iter().filter(|&who| !held.has(who)) {
                if !self.has_trace(usage.caster, usage.effect, Trace::Left(newcomer)) {
                    tell!(
                        cx,
                        rule::RANGE_LATECOMER,
                        self.sees_both(usage.caster, newcomer),
                        "{}'s {} reaches {}.",
                        self.name(usage.caster),
                        self.version(&usage).name,
                        self.name(newcomer)
                    );
                    self.take_hold(usage.serial, newcomer, false, cx);
                }
            }
        }
    }

    /// Lets the area effects that `which` picks take hold of all who have come within their Range.
    pub(crate) fn sweep(&mut self, which: impl Fn(&Use) -> bool, cx: &mut impl Context) {
        self.catch_latecomers(|war, usage| if which(usage) { war.present().collect() } else { Group::default() }, cx);
    }

    /// Two characters have had to do with each other, which lets an area effect of either's side reach the other.
    #[inline]
    pub(crate) fn interact(&mut self, a: Who, b: Who, cx: &mut impl Context) {
        let met = |war: &Self, usage: &Use| {
            let pairs = [(a, b), (b, a)]
                .into_iter()
                .filter(|&(one, other)| war.are_allies(other, usage.caster) && !war.combatant(one).absent);
            pairs.map(|(one, _)| one).collect()
        };
        if a != b {
            self.catch_latecomers(met, cx);
        }
    }

    /// Warns if going `to` would put one of their own side's effects out of Range of its Target.
    pub(crate) fn warn_of_parting(&self, who: Who, to: Point, cx: &mut impl Context) {
        let mut after = self.clone();
        after.state.combatants[who].at = to;
        for &Hold { serial, target, .. } in &self.state.holds {
            let usage = self.usage(serial);
            if self.are_allies(who, usage.caster) && self.reaches(usage, target) && !after.reaches(usage, target) {
                let (caster, name, target) = (self.name(usage.caster), &self.version(usage).name, self.name(target));
                cx.warn(|| format!("That leaves {target} out of Range of {caster}'s {name}, which may then drop."));
            }
        }
    }

    fn is_leashed(&self, usage: &Use) -> bool {
        self.effect(usage.effect).kind == Kind::Boosting
    }

    pub(crate) fn note_who_begins_far(&mut self, who: Who) {
        for place in 0..self.state.holds.len() {
            let Hold { serial, target, .. } = self.state.holds[place];
            let usage = self.usage(serial);
            self.state.holds[place].began_far =
                (who == target || who == usage.caster) && self.is_leashed(usage) && !self.reaches(usage, target);
        }
    }

    pub(crate) fn drop_slack_leashes(&mut self, cx: &mut impl Context) {
        while let Some(hold) = self.state.holds.iter_mut().find(|hold| hold.began_far) {
            hold.began_far = false;
            let Hold { serial, target, .. } = *hold;
            if !self.reaches(self.usage(serial), target) {
                self.let_go(
                    serial,
                    target,
                    "has been out of Range for a whole Activation, and drops from",
                    rule::RANGE_LEASH,
                    cx,
                );
            }
        }
    }

    /// Frees whoever has got out of Range of an effect that had yet to land or be checked again.
    pub(crate) fn release_those_who_escaped(&mut self, cx: &mut impl Context) {
        let escaped = |war: &Self, hold: &Hold| {
            !matches!(hold.stage, Stage::Held | Stage::Owed(Occasion::Lowered))
                && !war.reaches(war.usage(hold.serial), hold.target)
        };
        while let Some(&Hold { serial, target, .. }) = self.state.holds.iter().find(|hold| escaped(self, hold)) {
            self.let_go(serial, target, "is now out of Range of", rule::TIMING_RESPONSE, cx);
        }
    }
}

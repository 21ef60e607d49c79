//! Every Strike and effect that a character could get to, with what each is worth and costs.

use veilkeep_engine::{Group, Who};

use super::worth::Casting;
use crate::War;
use crate::allotment::whole;
use crate::command::{Cast, Deed};
use crate::effect::Targets;
use crate::initiate::INITIATE_POINTS;
use crate::resist::{STRIKE_MOVE, STRIKE_POINTS, STRIKE_REACH};
use crate::state::{Point, Trace, Use};

/// Something that could be done, after `steps` points of moving toward `goal`.
#[derive(Clone)]
pub struct Prospect {
    pub deed: Deed,
    pub worth: f64,
    pub points: i32,
    pub steps: i32,
    pub goal: Point,
}

impl Prospect {
    /// A step costs less than its point, since it also serves whatever comes next.
    #[inline]
    pub fn rate(&self) -> f64 {
        self.worth / (f64::from(self.points) + 0.6 * f64::from(self.steps))
    }
}

/// About one Activation's walk, in inches.
pub const HORIZON: f64 = 8.0;

/// In a throng, only so many of the nearest are weighed as Targets for one deed.
pub const MOST_WEIGHED: usize = 12;

impl War {
    /// As many of `group` as are worth weighing, from where `who` stands.
    #[inline]
    fn nearest_few(&self, who: Who, group: Group) -> Group {
        if group.len() <= MOST_WEIGHED {
            return group;
        }
        let mut all: Vec<_> =
            group.iter().map(|other| (self.at(who).distance(self.at(other)).to_bits(), other)).collect();
        all.select_nth_unstable(MOST_WEIGHED).0.iter().map(|&(_, other)| other).collect()
    }

    /// Visits every Strike and effect that `who` could get to with some walking.
    #[inline]
    pub(super) fn each_prospect(&self, who: Who, counters_only: bool, mut visit: impl FnMut(Prospect)) {
        // Enemies much further off than the nearest are not worth weighing.
        let nearest = (!counters_only).then(|| self.nearest_enemy(who)).flatten();
        let horizon = nearest.map_or(-1.0, |enemy| self.at(who).distance(self.at(enemy)) + HORIZON);
        let in_view = |&enemy: &Who| self.at(who).within(horizon, self.at(enemy)) && self.can_pick_out(who, enemy);
        let in_view = nearest.map_or(Group::default(), |_| self.enemies(who).filter(in_view).collect());
        for enemy in self.nearest_few(who, in_view).iter() {
            let (goal, worth) = (self.at(enemy), self.strike_worth(who, enemy));
            let deed = Deed::Strike(enemy, self.approach(who, goal, STRIKE_REACH, STRIKE_MOVE), Default::default());
            visit(Prospect {
                deed,
                worth,
                points: STRIKE_POINTS,
                steps: self.steps_needed(who, goal, STRIKE_REACH, STRIKE_MOVE),
                goal,
            });
        }
        let sheet = self.sheet(who);
        let spare = if sheet.ministering { self.spare_resolve(who) } else { return };
        for &effect in &sheet.knows {
            let versions = &self.effect(effect).versions;
            if counters_only && !versions[0].counters() {
                continue;
            }
            if let Some(usage) = self.live_use(who, effect) {
                if !counters_only {
                    self.each_way_to_grow(usage, spare, &mut visit);
                }
                continue;
            }
            let usable = |&(version, place): &(&crate::effect::Version, u8)| {
                version.tier <= sheet.tier
                    && version.allotment.span().0 <= spare
                    && self.other_version_used(who, effect, place).is_none()
            };
            if let Some((version, _)) = versions.iter().zip(0..versions.len() as u8).rfind(usable)
                && !self.has_trace(who, effect, Trace::Ended)
                && self.has_room_for(who, effect)
            {
                // Resist Checks go by tens, so anything between two tens is wasted.
                let (least, most) = version.allotment.span();
                let allot = (most.min(spare * 2 / 3) / 10 * 10).max(least);
                self.each_way_to_initiate(Casting { caster: who, effect, version, allot }, &mut visit);
            }
        }
    }

    /// Those whom an Ongoing effect has left in this Cycle, or on whom it would not be figured.
    fn spoken_for(&self, casting: Casting<'_>) -> Group {
        if !self.effect(casting.effect).is_ongoing() {
            return Group::default();
        }
        let left = self.state.traces.iter().filter_map(|&(caster, effect, trace)| match trace {
            Trace::Left(target) if (caster, effect) == (casting.caster, casting.effect) => Some(target),
            _ => None,
        });
        left.chain(self.under_one_as_strong(casting)).collect()
    }

    /// Visits each single Target that an effect would be worth putting on, with the action's own `points` of movement.
    #[inline]
    fn each_target(&self, casting: Casting<'_>, points: i32, deed: fn(Cast) -> Deed, visit: &mut impl FnMut(Prospect)) {
        let Casting { caster, effect, version, allot } = casting;
        let (range, hostile) = (self.range_of(caster, effect), self.effect(effect).is_hostile());
        let spoken_for = self.spoken_for(casting);
        let held = version.counters().then(|| self.state.holds.iter().map(|hold| hold.target).collect::<Group>());
        let suits = |&target: &Who| {
            held.map_or_else(|| self.are_allies(caster, target) != hostile, |held| held.has(target))
                && !spoken_for.has(target)
                && self.combatant(target).is_standing()
                && self.at(caster).within(range + 2.0 * HORIZON, self.at(target))
                && self.can_pick_out(caster, target)
        };
        let suited: Group = self.everyone().filter(suits).collect();
        // Few have anything on them that is worth countering, and those may be anywhere.
        for target in if held.is_some() { suited } else { self.nearest_few(caster, suited) }.iter() {
            let (goal, worth) = (self.at(target), self.effect_worth(casting, target));
            if worth > 0.0 {
                let moving = self.approach(caster, goal, range, points);
                let cast = Cast {
                    effect,
                    targets: Group::of(target),
                    tier: Some(version.tier),
                    allot: Some(allot),
                    moving,
                    spot: None,
                };
                visit(Prospect {
                    deed: deed(cast),
                    worth,
                    points,
                    steps: self.steps_needed(caster, goal, range, points),
                    goal,
                });
            }
        }
    }

    fn each_way_to_initiate(&self, casting: Casting<'_>, visit: &mut impl FnMut(Prospect)) {
        let Casting { caster, effect, version, allot } = casting;
        let (kind, here) = (self.effect(effect), self.at(caster));
        let mut cast = Cast { effect, tier: Some(version.tier), allot: Some(allot), ..Cast::default() };
        let worth = match kind.targets {
            Targets::Chosen => return self.each_target(casting, INITIATE_POINTS, Deed::Initiate, visit),
            Targets::Nobody => return,
            Targets::Own => self.effect_worth(casting, caster),
            Targets::Allies | Targets::Enemies => {
                let aim = kind.thrown.zip(self.nearest_enemy(caster).map(|enemy| self.at(enemy)));
                cast.spot = aim.map(|(most, goal)| here.toward(goal, most.min(here.distance(goal))));
                let covered = |&other: &Who| self.would_cover(caster, effect, cast.spot.unwrap_or(here), other);
                let spoken_for = self.spoken_for(casting);
                self.everyone()
                    .filter(|&other| self.combatant(other).is_standing() && !spoken_for.has(other))
                    .filter(covered)
                    .map(|other| self.effect_worth(casting, other))
                    .sum()
            }
        };
        visit(Prospect {
            deed: Deed::Initiate(cast),
            worth,
            points: INITIATE_POINTS + i32::from(cast.spot.is_some()),
            steps: 0,
            goal: here,
        });
    }

    fn each_way_to_grow(&self, usage: &Use, spare: i32, visit: &mut impl FnMut(Prospect)) {
        let (effect, casting) = (self.effect(usage.effect), self.casting(usage));
        let held = self.targets_of(usage.serial);
        let fits = |version, allot, targets| whole(effect, version, allot, targets) - usage.peak <= spare && spare >= 0;
        if effect.targets == Targets::Chosen
            && casting.version.allotment.further().is_some()
            && fits(casting.version, usage.allot, held.len() + 1)
        {
            self.each_target(casting, 1, Deed::Extend, &mut |prospect| {
                if matches!(&prospect.deed, Deed::Extend(cast) if cast.targets.iter().all(|target| !held.has(target))) {
                    visit(prospect);
                }
            });
        }
        let higher = effect
            .versions
            .get(usize::from(usage.version) + 1)
            .filter(|version| version.tier <= self.sheet(usage.caster).tier);
        if let Some(version) = higher.filter(|version| effect.can_hold(version, held.len())) {
            let allot = usage.allot.clamp(version.allotment.span().0, version.allotment.span().1);
            if fits(version, allot, held.len()) {
                let gain = |target| {
                    self.effect_worth(Casting { version, allot, ..casting }, target)
                        - self.effect_worth(casting, target)
                };
                let points = i32::from(version.tier - casting.version.tier);
                visit(Prospect {
                    deed: Deed::Shift(usage.effect, version.tier, None),
                    worth: held.iter().map(gain).sum(),
                    points,
                    steps: 0,
                    goal: Point::default(),
                });
            }
        }
    }
}

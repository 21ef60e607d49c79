//! Skilled play: whatever is worth most for its Action Points, a step at a time.

use veilkeep_engine::{Context, Group, Ruling, Who};

use super::worth::{Casting, POINT};
use crate::War;
use crate::allotment::whole;
use crate::command::{Cast, Deed, Purchase};
use crate::effect::Targets;
use crate::initiate::INITIATE_POINTS;
use crate::resist::{STRIKE_MOVE, STRIKE_POINTS, STRIKE_REACH};
use crate::state::{Point, Stage, Trace, Use};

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
const HORIZON: f64 = 8.0;

/// Below this for each point, a deed is not worth the Resolve that it ties up.
const LEAST_RATE: f64 = 0.15 * POINT;

impl War {
    /// Visits every Strike and effect that `who` could get to with `points` and some walking.
    #[inline]
    pub(super) fn each_prospect(&self, who: Who, counters_only: bool, mut visit: impl FnMut(Prospect)) {
        // Enemies much further off than the nearest are not worth weighing.
        let nearest = (!counters_only).then(|| self.nearest_enemy(who)).flatten();
        let horizon = nearest.map_or(-1.0, |enemy| self.at(who).distance(self.at(enemy)) + HORIZON);
        let in_view = |&enemy: &Who| self.at(who).within(horizon, self.at(enemy)) && self.can_pick_out(who, enemy);
        for enemy in nearest.iter().flat_map(|_| self.enemies(who)).filter(in_view) {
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

    fn is_fair_game(&self, casting: Casting<'_>, target: Who) -> bool {
        let fresh = || {
            !self.has_trace(casting.caster, casting.effect, Trace::Left(target))
                && !self.would_not_stack(casting, target)
        };
        self.combatant(target).is_standing() && (!self.effect(casting.effect).is_ongoing() || fresh())
    }

    /// Visits each single Target that an effect would be worth putting on, with the action's own `points` of movement.
    #[inline]
    fn each_target(&self, casting: Casting<'_>, points: i32, deed: fn(Cast) -> Deed, visit: &mut impl FnMut(Prospect)) {
        let Casting { caster, effect, version, allot } = casting;
        let (range, hostile) = (self.range_of(caster, effect), self.effect(effect).is_hostile());
        for target in self.everyone() {
            if !self.at(caster).within(range + 2.0 * HORIZON, self.at(target)) {
                continue;
            }
            let suits = if version.counters() {
                self.holds_on(target).next().is_some()
            } else {
                self.are_allies(caster, target) != hostile
            };
            if !(suits && self.is_fair_game(casting, target) && self.can_pick_out(caster, target)) {
                continue;
            }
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
                let (centre, range) = (cast.spot.unwrap_or(here), self.range_of(caster, effect));
                let covered = |&other: &Who| {
                    self.are_allies(caster, other) == (kind.targets == Targets::Allies)
                        && centre.within(range, self.at(other))
                };
                self.everyone()
                    .filter(covered)
                    .filter(|&other| self.is_fair_game(casting, other))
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
        if let Some(version) =
            higher.filter(|version| held.len() <= 1 || effect.is_area() || version.allotment.further().is_some())
        {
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

    fn can_buy_points(&self, who: Who) -> bool {
        let combatant = self.combatant(who);
        combatant.inspiration > 0 && !combatant.has_bought_points && combatant.falter == 0
    }

    pub(super) fn skilled_deed(&self, who: Who) -> Option<Deed> {
        let (points, can_buy) = (self.ap(who), self.can_buy_points(who));
        if (points == 0 && !can_buy) || self.combatant(who).readied > 0 {
            return None;
        }
        let budget = points + 2 * i32::from(can_buy);
        let (mut now, mut later): (Option<Prospect>, Option<Prospect>) = (None, None);
        self.each_prospect(who, false, |prospect| {
            let best = if prospect.points + prospect.steps <= budget { &mut now } else { &mut later };
            if prospect.rate() > best.as_ref().map_or(LEAST_RATE, Prospect::rate) {
                *best = Some(prospect);
            }
        });
        match now {
            Some(best) if best.points + best.steps > points => Some(Deed::Inspire(Purchase::Points)),
            Some(best) if best.steps > 0 => self.walk_toward(who, best.goal, best.steps),
            Some(best) => Some(best.deed),
            None if points == 0 => None,
            None => self.use_spare_points(who, later.as_ref()),
        }
    }

    /// With nothing to do in this Activation: stay near those boosted, watch for enemy effects, or close in.
    fn use_spare_points(&self, who: Who, wanted: Option<&Prospect>) -> Option<Deed> {
        let straying = |usage: &Use| {
            self.targets_of(usage.serial).iter().find(|&target| {
                usage.spot.is_none() && self.combatant(target).is_standing() && !self.reaches(usage, target)
            })
        };
        if let Some((usage, target)) = self.live_uses(who).find_map(|usage| Some((usage, straying(usage)?)))
            && wanted.is_none_or(|wanted| wanted.steps == 0)
        {
            let steps = self.steps_needed(who, self.at(target), self.range(usage), 0);
            // Only all the way, so that two who stray cannot pull the caster back and forth for nothing.
            if steps <= self.ap(who) {
                return self.walk_toward(who, self.at(target), steps);
            }
        }
        let counters = self.sheet(who).knows.iter().any(|&effect| self.effect(effect).versions[0].counters());
        let threatened = || self.enemies(who).any(|enemy| self.sheet(enemy).ministering);
        match wanted {
            Some(wanted) if wanted.steps > 0 => self.walk_toward(who, wanted.goal, wanted.steps),
            _ if counters && self.ap(who) >= INITIATE_POINTS && threatened() => Some(Deed::Ready),
            _ if self.room_to_carry(who) > 0 => Some(Deed::Carry(None)),
            Some(_) => None,
            None => self.close_and_strike(who, self.nearest_enemy(who)?),
        }
    }

    pub(super) fn upkeep_worth(&self, usage: &Use) -> f64 {
        let counts = |&target: &Who| self.reaches(usage, target) || !self.effect(usage.effect).is_hostile();
        self.targets_of(usage.serial)
            .iter()
            .filter(counts)
            .map(|target| self.effect_worth(self.casting(usage), target))
            .sum()
    }

    /// The next change at upkeep: drop what is spent, make the total fit, then make the rest hard to Resist.
    pub(super) fn skilled_upkeep(&self, who: Who) -> Option<Deed> {
        let (spare, uses) = (self.spare_resolve(who), self.live_uses(who));
        for usage in uses.clone().filter(|usage| self.effect(usage.effect).targets == Targets::Chosen) {
            let fallen: Group =
                self.targets_of(usage.serial).iter().filter(|&target| self.combatant(target).defeated).collect();
            if !fallen.is_empty() {
                return Some(Deed::End(usage.effect, fallen));
            }
        }
        if spare < 0 {
            let thrift = |usage: &Use| self.upkeep_worth(usage) / f64::from(usage.peak.max(1));
            let usage = uses.min_by(|a, b| thrift(a).total_cmp(&thrift(b)))?;
            let (effect, version, targets) =
                (self.effect(usage.effect), self.version(usage), self.targets_of(usage.serial));
            let lower = usage.version.checked_sub(1).map(|place| &effect.versions[usize::from(place)]);
            let cheaper = |lower: &&crate::effect::Version| {
                let spreads = targets.len() <= 1 || effect.is_area() || lower.allotment.further().is_some();
                spreads && whole(effect, lower, lower.allotment.span().1, targets.len()) < usage.peak
            };
            return Some(match lower.filter(cheaper) {
                _ if version.allotment.is_variable() && usage.allot + spare >= version.allotment.span().0 => {
                    Deed::Flex(usage.effect, usage.allot + spare)
                }
                Some(lower) => Deed::Shift(usage.effect, lower.tier, None),
                None if effect.targets == Targets::Chosen => Deed::End(usage.effect, targets.iter().take(1).collect()),
                None => Deed::End(usage.effect, Group::default()),
            });
        }
        // Half is left free for the Activation itself.
        let raised = |usage: &Use| {
            self.version(usage)
                .allotment
                .span()
                .1
                .min(usage.allot + (spare - self.current(who, crate::sheet::Attribute::Resolve) / 2))
                / 10
                * 10
        };
        let worth_raising = |usage: &&Use| {
            self.effect(usage.effect).resist.is_some()
                && raised(usage) > usage.allot
                && !self.combatant(who).has_activated
        };
        uses.clone().find(worth_raising).map(|usage| Deed::Flex(usage.effect, raised(usage)))
    }

    /// Counters an effect that is in the air, or steps out of its Range, if held points or a token allow.
    pub(super) fn respond(&mut self, who: Who, cx: &mut impl Context) -> Ruling {
        let combatant = self.combatant(who);
        let held = combatant.held_points();
        let can_buy = self.can_buy_points(who)
            && !(self.state.phase == crate::state::Phase::Upkeep && self.active() == Some(who));
        if !combatant.is_standing() || (held == 0 && !can_buy) {
            return Ok(());
        }
        let in_the_air = |target: Who| {
            self.holds_on(target)
                .filter(|hold| hold.stage != Stage::Held && !self.are_allies(who, self.usage(hold.serial).caster))
        };
        let answered = |target: Who| {
            self.holds_on(target)
                .any(|hold| hold.stage == Stage::Waiting && self.are_allies(who, self.usage(hold.serial).caster))
        };
        // A token is as good as two points at any other time, so a response must beat that.
        let mut best: Option<Prospect> = None;
        let mut consider = |prospect: Prospect| {
            let price = if prospect.points <= held { 0.0 } else { 2.5 * POINT };
            if prospect.steps == 0
                && prospect.points <= held + 2 * i32::from(can_buy)
                && prospect.worth > best.as_ref().map_or(0.0, |best| best.worth).max(price)
            {
                best = Some(prospect);
            }
        };
        self.each_prospect(who, true, |prospect| {
            if matches!(&prospect.deed, Deed::Initiate(cast) if cast.targets.iter().any(|target| in_the_air(target).next().is_some() && !answered(target))) {
                consider(prospect);
            }
        });
        for hold in in_the_air(who).filter(|hold| hold.stage != Stage::Owed(crate::state::Occasion::Lowered)) {
            let (usage, here) = (self.usage(hold.serial), self.at(who));
            let to =
                here.toward(self.source(usage), here.distance(self.source(usage)) - self.range(usage) - super::MARGIN);
            if !self.source(usage).within(self.range(usage), to) {
                consider(Prospect {
                    deed: Deed::Move(to),
                    worth: self.effect_worth(self.casting(usage), who),
                    points: here.steps_to(to),
                    steps: 0,
                    goal: to,
                });
            }
        }
        let Some(best) = best else { return Ok(()) };
        if best.points > held {
            self.act(who, &Deed::Inspire(Purchase::Points), cx)?;
        }
        self.act(who, &best.deed, cx)
    }
}

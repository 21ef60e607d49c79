//! Skilled play: whatever is worth most for its Action Points, a step at a time.

use veilkeep_engine::{Context, Group, Ruling, Who};

use super::prospect::{HORIZON, MOST_WEIGHED, Prospect};
use super::worth::POINT;
use crate::War;
use crate::allotment::whole;
use crate::command::{Deed, Purchase};
use crate::effect::Targets;
use crate::initiate::INITIATE_POINTS;
use crate::resist::{STRIKE_MOVE, STRIKE_POINTS, STRIKE_REACH};
use crate::sheet::Attribute;
use crate::state::{Hold, Point, Stage, Use};

/// Below this for each point, a deed is not worth the Resolve that it ties up.
const LEAST_RATE: f64 = 0.15 * POINT;

impl War {
    fn can_buy_points(&self, who: Who) -> bool {
        let combatant = self.combatant(who);
        combatant.inspiration > 0 && !combatant.has_bought_points && combatant.falter == 0
    }

    /// The best thing to do with the points at hand, and the best that is beyond them. Whatever points a deed leaves
    /// are taken to go on Strikes, so that a small effect is not bought at the price of one.
    fn best_prospects(&self, who: Who) -> (Option<Prospect>, Option<Prospect>) {
        let points = self.ap(who);
        let budget = points + 2 * i32::from(self.can_buy_points(who));
        let (mut now, mut later): (Option<(f64, Prospect)>, Option<Prospect>) = (None, None);
        // Strikes are visited first, so this is known by the time that effects are.
        let mut strike_at_hand: f64 = 0.0;
        self.each_prospect(who, false, |prospect| {
            let cost = prospect.points + prospect.steps;
            if cost > budget {
                if prospect.rate() > later.as_ref().map_or(LEAST_RATE, Prospect::rate) {
                    later = Some(prospect);
                }
                return;
            }
            let is_strike = matches!(prospect.deed, Deed::Strike(..));
            if is_strike && prospect.steps <= budget % STRIKE_POINTS {
                strike_at_hand = strike_at_hand.max(prospect.worth);
            }
            let (left, follow_up) = (budget - cost, if is_strike { prospect.worth } else { strike_at_hand });
            let odd_points =
                f64::from(left % STRIKE_POINTS) * if is_strike { 0.05 * POINT } else { 0.3 * prospect.rate() };
            let total = prospect.worth + f64::from(left / STRIKE_POINTS) * follow_up + odd_points;
            if prospect.rate() > LEAST_RATE && now.as_ref().is_none_or(|best| total > best.0) {
                now = Some((total, prospect));
            }
        });
        (now.map(|best| best.1), later)
    }

    fn pursue(&self, who: Who, prospect: Prospect) -> Option<Deed> {
        match prospect {
            Prospect { points, steps, .. } if points + steps > self.ap(who) => Some(Deed::Inspire(Purchase::Points)),
            Prospect { steps: steps @ 1.., goal, .. } => self.walk_toward(who, goal, steps),
            Prospect { deed: Deed::Strike(enemy, moving, roll), .. } => {
                Some(Deed::Strike(enemy, self.footing(who, enemy).or(moving), roll))
            }
            Prospect { deed, .. } => Some(deed),
        }
    }

    /// Where to Strike from, on the Strike's own movement. The hale press in and the hurt hang back, so that blows at
    /// whoever is nearest are spread over the side.
    fn footing(&self, who: Who, enemy: Who) -> Option<Point> {
        let (here, goal) = (self.at(who), self.at(enemy));
        let beside = |&ally: &Who| {
            ally != who
                && self.combatant(ally).is_standing()
                && self.are_allies(who, ally)
                && self.at(ally).within(HORIZON, goal)
        };
        let halest = self.everyone().filter(beside).map(|ally| self.current(ally, Attribute::Endurance)).max()?;
        let wanted = if self.current(who, Attribute::Endurance) >= halest { 1.0 } else { STRIKE_REACH - super::MARGIN };
        let step = (here.distance(goal) - wanted).clamp(-f64::from(STRIKE_MOVE), STRIKE_MOVE.into());
        Some(here.toward(goal, step)).filter(|to| step.abs() >= 0.5 && to.within(STRIKE_REACH, goal))
    }

    /// Whether `who` does better to Stand Ready and let the enemy spend its points on the walk. Only one side can wait.
    fn should_wait(&self, who: Who) -> bool {
        let will_come = |enemy: Who| {
            !self.sheet(enemy).ministering && !self.ally_is_within(who, enemy, STRIKE_REACH + f64::from(STRIKE_MOVE))
        };
        self.ap(who) >= STRIKE_POINTS
            && self.nearest_enemy(who).is_some_and(will_come)
            && self.enemies(who).all(|enemy| self.combatant(enemy).readied == 0)
    }

    fn ally_is_within(&self, who: Who, enemy: Who, inches: f64) -> bool {
        self.everyone().any(|ally| {
            self.combatant(ally).is_standing()
                && self.are_allies(who, ally)
                && self.at(ally).within(inches, self.at(enemy))
        })
    }

    pub(super) fn skilled_deed(&self, who: Who) -> Option<Deed> {
        let points = self.ap(who);
        if (points == 0 && !self.can_buy_points(who)) || self.combatant(who).readied > 0 {
            return None;
        }
        match self.best_prospects(who) {
            (Some(best), _) if best.steps > points % STRIKE_POINTS && self.should_wait(who) => Some(Deed::Ready),
            (Some(best), _) => self.pursue(who, best),
            _ if points == 0 => None,
            _ if self.should_wait(who) => Some(Deed::Ready),
            (_, later) => self.use_spare_points(who, later.as_ref()),
        }
    }

    /// A use for readied points in someone else's Activation: a Strike at whoever has come near, or, at the `last_call`
    /// before they would lapse, anything.
    pub(super) fn readied_deed(&self, who: Who, last_call: bool) -> Option<Deed> {
        let points = self.ap(who);
        let is_near = |enemy: Who| self.at(who).within(STRIKE_REACH + f64::from(STRIKE_MOVE), self.at(enemy));
        // This is asked of everyone at every step, so in a throng they watch only whoever is on the move.
        let has_company = || match self.active().filter(|_| self.state.combatants.len() > 2 * MOST_WEIGHED) {
            Some(mover) => !self.are_allies(who, mover) && is_near(mover),
            None => self.enemies(who).any(is_near),
        };
        if !(last_call || (points >= STRIKE_POINTS && has_company())) {
            return None;
        }
        match self.best_prospects(who) {
            (Some(best), _) if last_call || best.steps == 0 => self.pursue(who, best),
            (_, Some(later)) if last_call && later.steps > 0 && !self.should_wait(who) => {
                self.walk_toward(who, later.goal, later.steps)
            }
            _ => None,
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
    pub(crate) fn skilled_upkeep(&self, who: Who) -> Option<Deed> {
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
                effect.can_hold(lower, targets.len())
                    && whole(effect, lower, lower.allotment.span().1, targets.len()) < usage.peak
            };
            return Some(match lower.filter(cheaper) {
                _ if version.allotment.is_variable() && usage.allot + spare >= version.allotment.span().0 => {
                    Deed::Flex(usage.effect, (usage.allot + spare).min(version.allotment.span().1))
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
                .min(usage.allot + (spare - self.current(who, Attribute::Resolve) / 2))
                / 10
                * 10
        };
        let worth_raising = |usage: &&Use| {
            self.effect(usage.effect).resist.is_some()
                && self.version(usage).allotment.is_variable()
                && raised(usage) > usage.allot.max(self.version(usage).allotment.span().0)
                && !self.combatant(who).has_activated
        };
        uses.clone().find(worth_raising).map(|usage| Deed::Flex(usage.effect, raised(usage)))
    }

    /// Counters an effect that is in the air, or steps out of its Range, if held points or a token allow.
    pub(super) fn respond(&mut self, who: Who, cx: &mut impl Context) -> Ruling {
        let combatant = self.combatant(who);
        let held = combatant.held_points();
        let can_buy = self.can_buy_points(who);
        if !combatant.is_standing() || self.is_in_upkeep(who) || (held == 0 && !can_buy) {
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
        let is_needed = |hold: &Hold| {
            hold.stage != Stage::Held && in_the_air(hold.target).next().is_some() && !answered(hold.target)
        };
        let in_need: Group = self.state.holds.iter().filter(|hold| is_needed(hold)).map(|hold| hold.target).collect();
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
        if !in_need.is_empty() {
            self.each_prospect(who, true, |prospect| {
            if matches!(&prospect.deed, Deed::Initiate(cast) if cast.targets.iter().any(|target| in_need.has(target))) {
                consider(prospect);
            }
        });
        }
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

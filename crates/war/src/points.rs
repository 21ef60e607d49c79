//! Action Points, and what else they buy and cost: moving, readying, Inspiration, Exertion and Falter.

use veilkeep_engine::{Context, Ruling, Who, count, refuse, require, tell};

use crate::command::Purchase;
use crate::cycle::FULL_SEGMENT;
use crate::effect::FALTER;
use crate::sheet::Attribute;
use crate::state::{Point, inches};
use crate::stats::Derived;
use crate::{War, rule};

const FREE_EXERTION: i32 = 3;
pub const MAX_FALTER: i32 = 7;

impl Purchase {
    pub fn gain(self) -> &'static str {
        match self {
            Self::Points => "2 Action Points",
            Self::Adjustment => "an Adjustment on their next roll",
            Self::Range => "2\" more Range this Cycle",
            Self::Exertion => "3 less Exertion",
            Self::Falter => "3 less Falter",
        }
    }
}

impl War {
    /// The points that `who` can spend now.
    #[inline]
    pub(crate) fn ap(&self, who: Who) -> i32 {
        let combatant = self.combatant(who);
        if combatant.is_standing() { combatant.points + combatant.held_points() } else { 0 }
    }

    #[inline]
    pub(crate) fn ensure_past_upkeep(&self, who: Who, cx: &mut impl Context) -> Ruling {
        require!(
            cx,
            !self.is_in_upkeep(who),
            rule::ALLOTMENT_UPKEEP,
            "{} is in upkeep, where effects can only be ended, flexed or shifted down. `begin` starts the Activation.",
            self.name(who)
        );
        Ok(())
    }

    /// Pays for `what`. A response can use only readied and bought points.
    #[inline]
    pub(crate) fn pay(&mut self, who: Who, cost: i32, what: &str, response: bool, cx: &mut impl Context) -> Ruling {
        self.ensure_past_upkeep(who, cx)?;
        let combatant = self.combatant(who);
        let has = combatant.held_points() + if response { 0 } else { combatant.points };
        let why = if has == 0 && self.active() != Some(who) {
            ": it is not their Activation, and none are readied"
        } else {
            ""
        };
        require!(
            cx,
            cost <= has,
            rule::ACTION_POINTS,
            "{what} costs {}, and {} has {has}{why}.",
            count(cost, "point"),
            self.name(who)
        );
        self.take_points(who, cost, response);
        Ok(())
    }

    /// Takes the points that would lapse soonest, and gives how many were still lacking.
    #[inline]
    fn take_points(&mut self, who: Who, mut cost: i32, held_only: bool) -> i32 {
        let combatant = &mut self.state.combatants[who];
        for (purse, open) in
            [(&mut combatant.bought, true), (&mut combatant.points, !held_only), (&mut combatant.readied, true)]
        {
            let taken = if open { cost.min(*purse) } else { 0 };
            *purse -= taken;
            cost -= taken;
        }
        cost
    }

    #[inline]
    pub(crate) fn go<C: Context>(&mut self, who: Who, to: Point, cx: &mut C) {
        if C::LIVE {
            self.warn_of_parting(who, to, cx);
        }
        tell!(
            cx,
            rule::ACTION_MOVE,
            self.is_seen(who),
            "{} moves {} to {to}.",
            self.name(who),
            inches(self.at(who).distance(to))
        );
        self.state.combatants[who].at = to;
    }

    pub(crate) fn walk(&mut self, who: Who, to: Point, response: bool, cx: &mut impl Context) -> Ruling {
        self.pay(who, self.at(who).steps_to(to), "That move", response, cx)?;
        self.go(who, to, cx);
        Ok(())
    }

    /// Makes a move that comes free with another action.
    #[inline]
    pub(crate) fn move_along(
        &mut self,
        who: Who,
        to: Option<Point>,
        most: i32,
        rule: &'static str,
        cx: &mut impl Context,
    ) -> Ruling {
        let Some(to) = to else { return Ok(()) };
        let from = self.at(who);
        require!(
            cx,
            from.within(most.into(), to),
            rule,
            "{} can move {most}\" on those points, and {to} is {} away.",
            self.name(who),
            inches(from.distance(to))
        );
        self.go(who, to, cx);
        Ok(())
    }

    fn own_points(&self, who: Who, what: &str, cx: &mut impl Context) -> Ruling<i32> {
        self.ensure_past_upkeep(who, cx)?;
        if self.active() != Some(who) {
            refuse!(rule::ACTION_POINTS, "{} can {what} only in their own Activation.", self.name(who));
        }
        Ok(self.ap(who))
    }

    pub(crate) fn stand_ready(&mut self, who: Who, cx: &mut impl Context) -> Ruling {
        let points = self.own_points(who, "Stand Ready", cx)?;
        let combatant = &mut self.state.combatants[who];
        (combatant.readied, combatant.points, combatant.bought) = (points, 0, 0);
        tell!(
            cx,
            rule::ACTION_READY,
            self.is_open(who),
            "{} Stands Ready with {}.",
            self.name(who),
            count(points, "point")
        );
        Ok(())
    }

    /// How many more points the next Activation of `who` can hold.
    pub(crate) fn room_to_carry(&self, who: Who) -> i32 {
        let later = self.state.schedule.iter().skip(self.state.turn + 1).find(|activation| activation.who == who);
        let dealt = later.map_or_else(|| self.derived(who, Derived::Speed), |activation| activation.points);
        (FULL_SEGMENT - dealt - self.combatant(who).carried).max(0)
    }

    pub(crate) fn carry_over(&mut self, who: Who, points: Option<i32>, cx: &mut impl Context) -> Ruling {
        let (has, room) = (self.own_points(who, "Carry Over", cx)?, self.room_to_carry(who));
        let points = points.unwrap_or(has.min(room).max(1));
        if points > room {
            refuse!(
                rule::ACTION_READY,
                "An Activation holds at most {FULL_SEGMENT} points, so {}'s next has room for {room} more.",
                self.name(who)
            );
        }
        self.pay(who, points, "Carrying that over", false, cx)?;
        self.state.combatants[who].carried += points;
        tell!(cx, rule::ACTION_READY, self.is_open(who), "{} Carries Over {}.", self.name(who), count(points, "point"));
        Ok(())
    }

    pub(crate) fn rest(&mut self, who: Who, points: Option<i32>, cx: &mut impl Context) -> Ruling {
        let points = points.unwrap_or(self.ap(who).min(self.combatant(who).exertion).max(1));
        self.pay(who, points, "That Rest", false, cx)?;
        let exertion = &mut self.state.combatants[who].exertion;
        *exertion = (*exertion - points).max(0);
        tell!(
            cx,
            rule::ACTION_EXERTION,
            self.is_open(who),
            "{} Rests for {}: Exertion {}.",
            self.name(who),
            count(points, "point"),
            self.combatant(who).exertion
        );
        Ok(())
    }

    pub(crate) fn inspire(&mut self, who: Who, purchase: Purchase, cx: &mut impl Context) -> Ruling {
        let (rule, name, combatant) = (rule::ACTION_INSPIRATION, self.name(who), self.combatant(who));
        require!(cx, combatant.inspiration > 0, rule, "{name} has no Inspiration token.");
        if purchase == Purchase::Points {
            self.ensure_past_upkeep(who, cx)?;
            require!(cx, !combatant.has_bought_points, rule, "{name} can buy points only once between Activations.");
        }
        let combatant = &mut self.state.combatants[who];
        combatant.inspiration = (combatant.inspiration - 1).max(0);
        match purchase {
            Purchase::Points => (combatant.bought, combatant.has_bought_points) = (combatant.bought + 2, true),
            Purchase::Adjustment => combatant.adjustments += 1,
            Purchase::Range => combatant.extra_range += 2,
            Purchase::Exertion => combatant.exertion = (combatant.exertion - 3).max(0),
            Purchase::Falter => combatant.falter = (combatant.falter - 3).max(0),
        }
        tell!(
            cx,
            rule,
            self.is_open(who),
            "{} spends Inspiration for {}; {} left.",
            self.name(who),
            purchase.gain(),
            self.combatant(who).inspiration
        );
        self.waste_points(who, cx);
        Ok(())
    }

    pub(crate) fn inspire_by_boost(&mut self, who: Who, cx: &mut impl Context) {
        if self.sheet(who).player && !std::mem::replace(&mut self.state.combatants[who].inspired_by_boost, true) {
            self.state.combatants[who].inspiration += 1;
            tell!(
                cx,
                rule::ACTION_INSPIRATION,
                self.is_open(who),
                "{} gains Inspiration, now {}.",
                self.name(who),
                self.combatant(who).inspiration
            );
        }
    }

    pub(crate) fn is_weary(&self, who: Who) -> bool {
        self.combatant(who).exertion > self.derived(who, Derived::Stamina)
    }

    #[inline]
    pub(crate) fn exert<C: Context>(&mut self, who: Who, amount: i32, cx: &mut C) {
        let was_weary = C::LIVE && self.is_weary(who);
        let combatant = &mut self.state.combatants[who];
        combatant.exertion += (amount - (FREE_EXERTION - combatant.exerted).max(0)).max(0);
        combatant.exerted += amount;
        if C::LIVE && !was_weary && self.is_weary(who) {
            let (exertion, stamina) = (self.combatant(who).exertion, self.derived::<i32>(who, Derived::Stamina));
            tell!(
                cx,
                rule::ACTION_EXERTION,
                self.is_open(who),
                "{} is Weary: Exertion {exertion} against Stamina {stamina}.",
                self.name(who)
            );
        }
    }

    pub(crate) fn exert_to_maintain(&mut self, who: Who, cx: &mut impl Context) {
        let for_number = match self.live_uses(who).count() {
            0 => return,
            1..=4 => 1,
            5..=7 => 2,
            8..=9 => 3,
            10..=11 => 4,
            _ => 5,
        };
        let for_tier = self.live_uses(who).any(|usage| self.version(usage).tier >= 3);
        self.exert(who, for_number + i32::from(for_tier), cx);
    }

    /// Applies Falter from a source of `tier`.
    pub(crate) fn falter(&mut self, who: Who, amount: i32, tier: u8, cx: &mut impl Context) {
        let rule = rule::FALTER_POINTS;
        if self.is_blocked(who, FALTER, tier) {
            tell!(cx, rule, self.is_open(who), "Falter is blocked on {}.", self.name(who));
            return;
        }
        let amount = (amount - i32::from(self.sheet(who).ministering)).max(0);
        let combatant = &mut self.state.combatants[who];
        let beyond = combatant.falter + amount - MAX_FALTER;
        combatant.falter_tier = if combatant.falter > 0 { combatant.falter_tier.max(tier) } else { tier };
        combatant.falter = (combatant.falter + amount).min(MAX_FALTER);
        tell!(
            cx,
            rule,
            self.is_open(who),
            "{} takes {amount} Falter, now {}.",
            self.name(who),
            self.combatant(who).falter
        );
        if beyond > 0 {
            [Attribute::Resolve, Attribute::Passion]
                .into_iter()
                .for_each(|attribute| self.wear(who, attribute, 3 * beyond, rule, cx));
        }
        self.waste_points(who, cx);
    }

    /// Lets Falter eat whatever points `who` has.
    #[inline]
    pub(crate) fn waste_points(&mut self, who: Who, cx: &mut impl Context) {
        let falter = self.combatant(who).falter;
        if falter > 0 {
            let left = self.take_points(who, falter, false);
            self.state.combatants[who].falter = left;
            if left < falter {
                tell!(
                    cx,
                    rule::FALTER_POINTS,
                    self.is_open(who),
                    "{} wastes {} to Falter.",
                    self.name(who),
                    count(falter - left, "point")
                );
            }
        }
    }
}

//! What a Strike or an effect is worth, as a share of Defeating one enemy. These weights are our own judgement.

use veilkeep_engine::Who;

use crate::War;
use crate::effect::{Amount, Version};
use crate::odds::Nets;
use crate::sheet::Attribute;
use crate::state::{Hold, Use};

/// About what one Action Point achieves.
pub const POINT: f64 = 0.025;
/// About how many Cycles an Ongoing effect goes on mattering.
const CYCLES: f64 = 2.5;

/// An effect at a given size.
#[derive(Clone, Copy)]
pub struct Casting<'a> {
    pub caster: Who,
    pub effect: u16,
    pub version: &'a Version,
    pub allot: i32,
}

impl War {
    pub(super) fn casting(&self, usage: &Use) -> Casting<'_> {
        Casting { caster: usage.caster, effect: usage.effect, version: self.version(usage), allot: usage.allot }
    }

    /// What `amount` of one attribute means to `who`. Endurance always counts, since every Strike falls on it.
    #[inline]
    fn share_of_life(&self, who: Who, attribute: Attribute, amount: f64) -> f64 {
        if !attribute.wears() {
            return 0.006 * amount;
        }
        let left = f64::from(self.current(who, attribute).max(1));
        let share = (amount / left).min(1.0);
        // Wear to the other two is wasted unless it goes most of the way, so it counts for more the further it has
        // gone.
        let gone = 1.0 - left / f64::from(self.sheet(who).natural[attribute as usize].max(1));
        if attribute == Attribute::Endurance { share } else { share * (0.15 + share + gone.max(0.0)).min(1.0) }
    }

    /// The Wear that a Strike should deal, and take back.
    pub(super) fn expected_blows(&self, striker: Who, target: Who, nets: &Nets) -> (f64, f64) {
        (
            nets.mean(|net| self.strike_wear(striker, target, net)),
            nets.mean(|net| self.strike_wear(target, striker, -net / 2)),
        )
    }

    #[inline]
    pub(super) fn strike_worth(&self, striker: Who, target: Who) -> f64 {
        let nets = Nets::shared(self.strike_check(striker, target));
        // Wear grows almost evenly with Hits, so five Hits give the rate.
        let rate = |from, to| f64::from(self.strike_wear(from, to, 5)) / 5.0;
        let (dealt, taken) = (nets.hits * rate(striker, target), nets.defensive_hits * rate(target, striker));
        // Holding back would not save one who is nearly down, so blows taken are weighed as those dealt are.
        self.share_of_life(target, Attribute::Endurance, (dealt - 0.3 * taken).max(0.1 * dealt))
    }

    /// The mean of an amount over the Checks that do not Resist it.
    #[inline]
    pub(super) fn expected(&self, caster: Who, amount: Amount, nets: Option<&Nets>) -> f64 {
        nets.map_or_else(
            || self.amount(caster, amount, 0).into(),
            |nets| nets.mean_unresisted(amount, |attribute| self.current(caster, attribute)),
        )
    }

    /// What putting an effect on `target` is worth to the caster's side.
    pub(super) fn effect_worth(&self, casting: Casting<'_>, target: Who) -> f64 {
        let good = self.good_done(casting, target);
        let countered = if casting.version.counters() { self.counter_worth(casting, target) } else { 0.0 };
        countered + if self.are_allies(casting.caster, target) { good } else { -good }
    }

    /// How much better off `target` would be.
    fn good_done(&self, Casting { caster, effect, version, allot }: Casting<'_>, target: Who) -> f64 {
        let (kind, combatant) = (self.effect(effect), self.combatant(target));
        if combatant.defeated {
            return 0.0;
        }
        let nets = kind.resist.map(|_| Nets::shared(self.resist_check(caster, effect, allot, target)));
        let mean = |amount| self.expected(caster, amount, nets);
        let stays = nets.map_or(1.0, |nets| 1.0 - nets.resisted);
        let worn: f64 =
            version.wear.iter().map(|&(attribute, amount)| self.share_of_life(target, attribute, mean(amount))).sum();
        let healed = |&(attribute, amount): &(Attribute, Amount)| {
            self.share_of_life(target, attribute, mean(amount).min(combatant.wear[attribute as usize].into()))
        };
        let lost_points = version.falter.map_or(0.0, mean) + version.slow.map_or(0.0, mean);
        let each_time = 0.8 * version.restore.iter().map(healed).sum::<f64>() - worn - POINT * lost_points;
        if !kind.is_ongoing() {
            return each_time;
        }
        // More of an attribute helps only as far as something is wearing it down.
        let shifted = |&(attribute, amount): &(Attribute, Amount)| {
            let at_risk =
                !attribute.wears() || attribute == Attribute::Endurance || combatant.wear[attribute as usize] > 0;
            self.share_of_life(target, attribute, mean(amount)) * if at_risk { 0.7 } else { 0.2 }
        };
        let lasting =
            version.increase.iter().map(shifted).sum::<f64>() - version.decrease.iter().map(shifted).sum::<f64>();
        let token = if self.sheet(target).player && !kind.is_hostile() && !combatant.inspired_by_boost {
            2.0 * POINT
        } else {
            0.0
        };
        lasting + token + each_time * (1.0 + (CYCLES - 1.0) * stays)
    }

    fn counter_worth(&self, counter: Casting<'_>, target: Who) -> f64 {
        let removed = self.holds_on(target).filter(|hold| self.would_remove(counter.caster, counter.version, hold));
        let harm = |hold: &Hold| {
            let good = self.good_done(self.casting(self.usage(hold.serial)), target);
            // One that has landed has done part of its work, and may be put back next Cycle.
            (if self.are_allies(counter.caster, target) { -good } else { good })
                * if hold.has_landed() { 0.5 } else { 1.0 }
        };
        removed.map(harm).sum()
    }

    /// Those who are already under an Affecting effect like this one, at least as strong.
    pub(super) fn under_one_as_strong(&self, casting: Casting<'_>) -> impl Iterator<Item = Who> {
        let (effect, tier) = (casting.effect, casting.version.tier);
        let affecting = self.effect(effect).form == crate::effect::Form::Affecting;
        let as_strong = move |usage: &Use| usage.effect == effect && self.version(usage).tier >= tier;
        let holds = self.state.holds.iter().filter(move |hold| affecting && as_strong(self.usage(hold.serial)));
        holds.map(|hold| hold.target)
    }
}

//! What the Ongoing effects on a character add up to.

use std::cmp::Reverse;

use veilkeep_engine::{Context, Who, list, tell};

use crate::effect::{Amount, Form, SLOW, Version};
use crate::sheet::Attribute;
use crate::state::Use;
use crate::{War, rule};

/// A version's Increases by attribute and its Speed loss, given the size of each amount.
fn lasting_sums(version: &Version, size: impl Fn(Amount) -> i32) -> ([i32; 6], i32) {
    let mut increases = [0; 6];
    for (amounts, sign) in [(&version.increase, 1), (&version.decrease, -1)] {
        amounts.iter().for_each(|&(attribute, amount)| increases[attribute as usize] += sign * size(amount));
    }
    (increases, version.slow.map_or(0, size))
}

impl War {
    /// Keeps a Check's net until the next, if a lasting amount of any version goes by it.
    pub(crate) fn keep_net(&mut self, usage: &Use, target: Who, net: i32) {
        self.state.nets.retain(|kept| (kept.0, kept.1) != (usage.serial, target));
        let scales = |version: &Version| version.lasting().any(|amount| matches!(amount, Amount::Scaled { .. }));
        if net != 0 && self.effect(usage.effect).versions.iter().any(scales) {
            self.state.nets.push((usage.serial, target, net));
        }
    }

    /// A use's Increases and Speed loss on one Target, after that Target's Check.
    fn sums_on(&self, usage: &Use, target: Who) -> ([i32; 6], i32) {
        let Some(&(.., net)) = self.state.nets.iter().find(|kept| (kept.0, kept.1) == (usage.serial, target)) else {
            return (usage.increases, usage.slow);
        };
        let by_the_check = |amount| self.amount(usage.caster, amount, net) - self.amount(usage.caster, amount, 0);
        let (more, slower) = lasting_sums(self.version(usage), by_the_check);
        (std::array::from_fn(|place| usage.increases[place] + more[place]), usage.slow + slower)
    }

    /// Works out a use's Increases from its caster's present values.
    pub(crate) fn work_out(&mut self, serial: u32, cx: &mut impl Context) {
        let usage = self.usage(serial);
        let sums = lasting_sums(self.version(usage), |amount| self.amount(usage.caster, amount, 0));
        let usage = self.use_mut(serial);
        (usage.increases, usage.slow) = sums;
        self.targets_of(serial).iter().for_each(|target| self.refigure(target, cx));
    }

    /// Of several of one Affecting effect on a Target, only the strongest counts. Of equals, the earliest does.
    pub(crate) fn is_figured(&self, usage: &Use, target: Who) -> bool {
        let strength = |usage: &Use| {
            let version = self.version(usage);
            let dealt = version.wear.iter().chain(&version.restore).map(|entry| entry.1).chain(version.falter);
            let amount = usage
                .increases
                .iter()
                .map(|amount| amount.abs())
                .chain(dealt.map(|amount| self.amount(usage.caster, amount, 0)))
                .sum::<i32>();
            (version.tier, amount + usage.slow, Reverse(usage.serial))
        };
        let rivals = self
            .holds_on(target)
            .filter(|hold| hold.has_landed() && hold.serial != usage.serial)
            .map(|hold| self.usage(hold.serial));
        self.effect(usage.effect).form == Form::Manifesting
            || rivals.filter(|rival| rival.effect == usage.effect).all(|rival| strength(rival) < strength(usage))
    }

    /// The uses that count on `who` now.
    pub(crate) fn figured_on(&self, who: Who) -> impl Iterator<Item = &Use> {
        self.holds_on(who)
            .filter(|hold| hold.has_landed())
            .map(|hold| self.usage(hold.serial))
            .filter(move |usage| self.is_figured(usage, who))
    }

    pub(crate) fn sources_of(&self, who: Who, attribute: Attribute) -> String {
        let amounts = self.figured_on(who).map(|usage| (usage, self.sums_on(usage, who).0[attribute as usize]));
        list(
            amounts.filter(|&(_, amount)| amount != 0).map(|(usage, amount)| {
                format!("{}'s {} ({amount:+})", self.name(usage.caster), self.version(usage).name)
            }),
        )
    }

    /// Adds up the effects on `who` again.
    pub(crate) fn refigure<C: Context>(&mut self, who: Who, cx: &mut C) {
        let (mut increases, mut slowed) = ([0; 6], 0);
        for usage in self.figured_on(who) {
            let (own, slow) = self.sums_on(usage, who);
            increases.iter_mut().zip(own).for_each(|(sum, amount)| *sum += amount);
            slowed += if self.is_blocked(who, SLOW, self.version(usage).tier) { 0 } else { slow };
        }
        let combatant = &mut self.state.combatants[who];
        combatant.slowed = slowed;
        let before = std::mem::replace(&mut combatant.increases, increases);
        if before == increases {
            return;
        }
        self.reassess(who, cx);
        for &attribute in <Attribute as veilkeep_engine::Keyword>::ALL.iter().filter(|_| C::LIVE) {
            let change = increases[attribute as usize] - before[attribute as usize];
            if change != 0 {
                tell!(
                    cx,
                    rule::STATS_CURRENT,
                    self.is_open(who),
                    "{}'s {attribute} {change:+}, now {}.",
                    self.name(who),
                    self.current(who, attribute)
                );
            }
        }
    }
}

//! Checking that a stored War's indexes all point at something, and that its numbers are ones that the rules can use.

use veilkeep_engine::{MAX_CHARACTERS, Who, is_reachable};

use crate::War;
use crate::effect::{Amount, MAX_AMOUNT, Version};
use crate::points::MAX_FALTER;
use crate::sheet::{NATURAL, TIER};
use crate::state::{Combatant, MAX_INCHES, Point, SEGMENTS, Sight, Use};

fn is_amount(number: i32) -> bool {
    (0..=MAX_AMOUNT).contains(&number)
}

fn is_on_the_map(point: Point) -> bool {
    point.0.iter().all(|axis| axis.abs() <= MAX_INCHES)
}

fn version_holds(version: &Version) -> bool {
    let dealt = version.wear.iter().chain(&version.restore).map(|entry| entry.1).chain(version.falter);
    let amounts_hold = version.lasting().chain(dealt).all(|amount| match amount {
        Amount::Fixed(amount) => is_amount(amount),
        Amount::Scaled { base, step } => is_amount(base) && is_amount(step),
        Amount::Share { divisor, .. } => divisor > 0,
    });
    let (least, most) = version.allotment.span();
    let further = version.allotment.further().unwrap_or(0);
    amounts_hold
        && least <= most
        && [least, most, further].into_iter().all(is_amount)
        && TIER.contains(&version.tier.into())
}

fn combatant_holds(one: &Combatant) -> bool {
    let points = [one.points, one.readied, one.bought, one.carried, one.exertion, one.exerted, one.inspiration];
    let others = [one.slowed, one.adjustments, one.extra_range];
    [one.wear, one.increases, one.modifiers].into_iter().flatten().chain(points).chain(others).all(is_reachable)
        && (0..=MAX_FALTER).contains(&one.falter)
        && is_on_the_map(one.at)
        && !matches!(one.sight, Sight::Earlier(at) if !is_on_the_map(at))
}

impl War {
    pub(crate) fn numbers_hold(&self) -> bool {
        let (setup, state) = (&*self.setup, &self.state);
        // A stand-in's Endurance can be twice that of a whole side.
        let naturals = 0..=2 * MAX_CHARACTERS as i32 * NATURAL.end();
        let use_holds = |usage: &Use| {
            usage.increases.into_iter().chain([usage.allot, usage.peak, usage.slow]).all(is_reachable)
                && usage.spot.is_none_or(is_on_the_map)
        };
        setup.sheets.iter().chain(&setup.ready).flat_map(|sheet| &sheet.natural).all(|value| naturals.contains(value))
            && setup.effects.iter().flat_map(|effect| &effect.versions).all(version_holds)
            && setup.effects.iter().all(|effect| effect.versions.is_sorted_by(|a, b| a.tier < b.tier))
            && state.combatants.iter().all(combatant_holds)
            && state.uses.iter().all(use_holds)
            && state.schedule.iter().all(|activation| is_reachable(activation.points))
            && [state.cycle, state.next_serial].into_iter().all(|count| count.try_into().is_ok_and(is_reachable))
    }

    pub(crate) fn indexes_hold(&self) -> bool {
        let (setup, state) = (&*self.setup, &self.state);
        let is_cast = |who: Who| usize::from(who.0) < setup.sheets.len();
        let versions = |effect: u16| setup.effects.get(usize::from(effect)).map_or(0, |effect| effect.versions.len());
        let is_whole = |usage: &Use| {
            is_cast(usage.caster)
                && usize::from(usage.version) < versions(usage.effect)
                && usage.serial < state.next_serial
        };
        state.combatants.len() == setup.sheets.len()
            && setup.sheets.len() <= MAX_CHARACTERS
            && setup.effects.iter().all(|effect| !effect.versions.is_empty())
            && setup.sheets.iter().chain(&setup.ready).all(|sheet| {
                TIER.contains(&sheet.tier.into()) && sheet.knows.iter().all(|&effect| versions(effect) > 0)
            })
            && state.combatants.iter().all(|combatant| combatant.trained_eye.is_none_or(is_cast))
            && state
                .schedule
                .iter()
                .all(|activation| is_cast(activation.who) && usize::from(activation.segment) < SEGMENTS.len())
            && state.uses.iter().all(is_whole)
            && state.uses.is_sorted_by(|a, b| a.serial < b.serial)
            && state
                .holds
                .iter()
                .all(|hold| is_cast(hold.target) && state.uses.iter().any(|usage| usage.serial == hold.serial))
    }
}

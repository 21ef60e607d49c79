//! A caster's total of Allotments, and changing an effect that is in use.

use veilkeep_engine::{Context, Group, Ruling, Terms, Who, refuse, require, tell};

use crate::effect::{Effect, Targets, Version};
use crate::sheet::Attribute;
use crate::state::{Occasion, Stage, Trace, Use};
use crate::{War, rule};

const MAX_DIFFERENT: usize = 12;

/// The whole Allotment for so many chosen Targets.
#[inline]
pub fn whole(effect: &Effect, version: &Version, allot: i32, targets: usize) -> i32 {
    let further = version.allotment.further().filter(|_| effect.targets == Targets::Chosen).unwrap_or(0);
    allot + further * targets.saturating_sub(1) as i32
}

impl War {
    /// What a use takes now, as opposed to the highest that it has reached.
    pub(crate) fn cost(&self, usage: &Use) -> i32 {
        whole(self.effect(usage.effect), self.version(usage), usage.allot, self.holds_of(usage.serial).count())
    }

    #[inline]
    pub(crate) fn window(&self, caster: Who) -> impl Iterator<Item = &Use> + Clone {
        self.state.uses.iter().filter(move |usage| usage.caster == caster)
    }

    #[inline]
    pub(crate) fn allotments<T: Terms>(&self, caster: Who) -> T {
        let mut terms = T::default();
        for usage in self.window(caster) {
            terms.term(usage.peak, || {
                let state = match (self.effect(usage.effect).is_ongoing(), usage.live, self.cost(usage)) {
                    (false, ..) => "Immediate, counted until upkeep".into(),
                    (_, false, _) => "ended, counted until upkeep".into(),
                    (.., now) if now < usage.peak => format!("Ongoing, now {now} but counted at its highest"),
                    _ => "Ongoing".into(),
                };
                format!("{} ({state})", self.version(usage).name)
            });
        }
        terms
    }

    #[inline]
    pub(crate) fn allotted(&self, caster: Who) -> i32 {
        self.allotments(caster)
    }

    /// Starts the total anew: only what is maintained counts, at its present size.
    pub(crate) fn start_window(&mut self, caster: Who) {
        // One initiated during upkeep, by a waiver, may still be in the air.
        let holds = &self.state.holds;
        self.state.uses.retain(|usage| {
            usage.caster != caster || usage.live || holds.iter().any(|hold| hold.serial == usage.serial)
        });
        for place in 0..self.state.uses.len() {
            if self.state.uses[place].caster == caster {
                self.state.uses[place].peak = self.cost(&self.state.uses[place]);
            }
        }
    }

    pub(crate) fn ensure_fits(&self, caster: Who, name: &str, more: i32, cx: &mut impl Context) -> Ruling {
        let (total, resolve) = (self.allotted(caster) + more.max(0), self.current(caster, Attribute::Resolve));
        require!(
            cx,
            total <= resolve,
            rule::ALLOTMENT_CAP,
            "{name} would take {} to {total} of {resolve} Resolve.",
            self.name(caster)
        );
        Ok(())
    }

    pub(crate) fn has_room_for(&self, caster: Who, effect: u16) -> bool {
        if self.window(caster).count() < MAX_DIFFERENT {
            return true;
        }
        let others: std::collections::BTreeSet<u16> =
            self.window(caster).map(|usage| usage.effect).filter(|&other| other != effect).collect();
        others.len() < MAX_DIFFERENT
    }

    pub(crate) fn ensure_allot(&self, version: &Version, allot: i32, cx: &mut impl Context) -> Ruling {
        let (least, most) = version.allotment.span();
        let kind = if version.allotment.is_variable() { "" } else { ", which is not Variable" };
        require!(
            cx,
            (least..=most).contains(&allot),
            rule::ALLOTMENT_VARIABLE,
            "{} has an Allotment of {}{kind}, so it cannot be {allot}.",
            version.name,
            version.allotment
        );
        Ok(())
    }

    pub(crate) fn in_use(&self, caster: Who, effect: u16, rule: &'static str) -> Ruling<Use> {
        let Some(&usage) = self.live_use(caster, effect) else {
            refuse!(rule, "{} is not maintaining {}.", self.name(caster), self.effect(effect).versions[0].name);
        };
        Ok(usage)
    }

    pub(crate) fn flex(&mut self, caster: Who, effect: u16, allot: i32, cx: &mut impl Context) -> Ruling {
        let usage = self.in_use(caster, effect, rule::ALLOTMENT_VARIABLE)?;
        let version = self.version(&usage);
        if !version.allotment.is_variable() {
            refuse!(
                rule::ALLOTMENT_VARIABLE,
                "{} has an Allotment of {}, which is not Variable.",
                version.name,
                version.allotment
            );
        }
        self.ensure_allot(version, allot, cx)?;
        if allot > usage.allot {
            self.ensure_fits(caster, &version.name, allot - usage.peak, cx)?;
        }
        tell!(
            cx,
            rule::ALLOTMENT_VARIABLE,
            self.is_open(caster),
            "{} flexes {} from {} to {allot}.",
            self.name(caster),
            version.name,
            usage.allot
        );
        self.resize(&usage, usage.version, allot, cx);
        Ok(())
    }

    pub(crate) fn shift(
        &mut self,
        caster: Who,
        effect: u16,
        tier: u8,
        allot: Option<i32>,
        cx: &mut impl Context,
    ) -> Ruling {
        let usage = self.in_use(caster, effect, rule::SHIFT_VERSION)?;
        let place = self.version_of_tier(caster, effect, tier, rule::SHIFT_VERSION, cx)?;
        let steps = i32::from(tier) - i32::from(self.version(&usage).tier);
        if steps == 0 {
            refuse!(rule::SHIFT_VERSION, "{} is at Tier {tier} already.", self.version(&usage).name);
        }
        if steps > 0 {
            self.pay(caster, steps, "Shifting up", false, cx)?;
        }
        let (effect, targets) = (self.effect(effect), self.holds_of(usage.serial).count());
        let (old, new) = (self.version(&usage), &effect.versions[usize::from(place)]);
        let (least, most) = new.allotment.span();
        let allot = allot.unwrap_or(usage.allot.clamp(least, most));
        self.ensure_allot(new, allot, cx)?;
        let spreads = effect.can_hold(new, targets);
        require!(
            cx,
            spreads,
            rule::ALLOTMENT_COMPOUNDING,
            "{} takes one Target, and {} is on {targets}.",
            new.name,
            old.name
        );
        let cost = whole(effect, new, allot, targets);
        if steps > 0 || cost > self.cost(&usage) {
            self.ensure_fits(caster, &new.name, cost - usage.peak, cx)?;
        }
        tell!(
            cx,
            rule::SHIFT_VERSION,
            self.is_open(caster),
            "{} shifts {} to Tier {tier}{}, at an Allotment of {cost}.",
            self.name(caster),
            old.name,
            if old.name == new.name { String::new() } else { format!(" ({})", new.name) }
        );
        self.resize(&usage, place, allot, cx);
        self.trace(&usage, Trace::Version(place));
        self.work_out(usage.serial, cx);
        Ok(())
    }

    /// Gives a use a new version or size. Lowering a Variable Allotment lets its Targets try again.
    fn resize(&mut self, old: &Use, version: u8, allot: i32, cx: &mut impl Context) {
        let new = Use { version, allot, ..*old };
        *self.use_mut(old.serial) = Use { peak: old.peak.max(self.cost(&new)), ..new };
        if allot < old.allot && self.version(old).allotment.is_variable() && self.effect(old.effect).resist.is_some() {
            for target in self.targets_of(old.serial).iter() {
                self.ask_check(old.serial, target, Occasion::Lowered, cx);
            }
        }
    }

    pub(crate) fn end(&mut self, caster: Who, effect: u16, targets: Group, cx: &mut impl Context) -> Ruling {
        let usage = self.in_use(caster, effect, rule::TIMING_AT_ONCE)?;
        if targets.is_empty() {
            self.end_use(usage.serial, rule::TIMING_AT_ONCE, cx);
        }
        let (name, held) = (&self.version(&usage).name, self.targets_of(usage.serial));
        if let Some(free) = targets.iter().find(|&target| !held.has(target)) {
            refuse!(rule::TIMING_AT_ONCE, "{}'s {name} is not on {}.", self.name(caster), self.name(free));
        }
        targets.iter().for_each(|target| self.let_go(usage.serial, target, "is ended on", rule::TIMING_AT_ONCE, cx));
        Ok(())
    }

    pub(crate) fn ask_check(&mut self, serial: u32, target: Who, occasion: Occasion, cx: &mut impl Context) {
        self.set_stage(serial, target, Stage::Owed(occasion));
        let usage = self.usage(serial);
        let (rule, new) = match occasion {
            Occasion::Landing => (rule::RESIST_CHECK, "a"),
            Occasion::Recheck => (rule::TIMING_RECHECK, "a new"),
            Occasion::Lowered => (rule::ALLOTMENT_LOWERED, "a new"),
        };
        let (name, effect) = (self.name(target), &self.version(usage).name);
        tell!(
            cx,
            Detail(rule),
            self.sees_both(usage.caster, target),
            "{name} owes {new} Resist Check against {effect}."
        );
        if !self.is_seen(usage.caster) {
            tell!(cx, rule, self.is_open(target), "Something unseen is working on {name}, who must resist.");
        }
    }
}

//! An effect on its Target: landing, being checked again, and leaving.

use std::cmp::Reverse;

use veilkeep_engine::{Context, Group, Rule, Who, list, tell};

use crate::effect::{Amount, Effect, FALTER, Kind, SLOW, Targets, Version};
use crate::state::{Hold, Mark, Occasion, Stage, Trace, Use};
use crate::{War, rule};

impl War {
    #[inline]
    pub(crate) fn effect(&self, id: u16) -> &Effect {
        &self.setup.effects[usize::from(id)]
    }

    #[inline]
    pub(crate) fn version(&self, usage: &Use) -> &Version {
        &self.effect(usage.effect).versions[usize::from(usage.version)]
    }

    #[inline]
    fn place_of(&self, serial: u32) -> usize {
        self.state.uses.partition_point(|usage| usage.serial < serial)
    }

    #[inline]
    pub(crate) fn usage(&self, serial: u32) -> &Use {
        &self.state.uses[self.place_of(serial)]
    }

    pub(crate) fn use_mut(&mut self, serial: u32) -> &mut Use {
        let place = self.place_of(serial);
        &mut self.state.uses[place]
    }

    #[inline]
    pub(crate) fn live_uses(&self, caster: Who) -> impl Iterator<Item = &Use> + Clone {
        self.window(caster).filter(|usage| usage.live)
    }

    #[inline]
    pub(crate) fn live_use(&self, caster: Who, effect: u16) -> Option<&Use> {
        self.live_uses(caster).find(|usage| usage.effect == effect)
    }

    pub(crate) fn holds_of(&self, serial: u32) -> impl Iterator<Item = &Hold> {
        self.state.holds.iter().filter(move |hold| hold.serial == serial)
    }

    pub(crate) fn holds_on(&self, target: Who) -> impl Iterator<Item = &Hold> {
        self.state.holds.iter().filter(move |hold| hold.target == target)
    }

    pub(crate) fn targets_of(&self, serial: u32) -> Group {
        self.holds_of(serial).map(|hold| hold.target).collect()
    }

    pub(crate) fn set_stage(&mut self, serial: u32, target: Who, stage: Stage) {
        match self.state.holds.iter_mut().find(|hold| (hold.serial, hold.target) == (serial, target)) {
            Some(hold) => hold.stage = stage,
            None => self.state.holds.push(Hold { serial, target, stage, began_far: false }),
        }
    }

    #[inline]
    pub(crate) fn amount(&self, caster: Who, amount: Amount, net: i32) -> i32 {
        amount.of(net, |attribute| self.current(caster, attribute))
    }

    /// Sends a use at its new Targets.
    pub(crate) fn launch(&mut self, serial: u32, targets: Group, cx: &mut impl Context) {
        let Use { caster, effect, .. } = *self.usage(serial);
        let watched = self.present().any(|other| {
            !self.are_allies(caster, other) && self.combatant(other).readied > 0 && !self.combatant(other).defeated
        });
        // All are Targets before any is reached, so that one being freed cannot end the effect on the rest.
        targets.iter().for_each(|target| self.set_stage(serial, target, Stage::Waiting));
        targets.iter().for_each(|target| self.take_hold(serial, target, watched, cx));
        if self.effect(effect).targets == Targets::Chosen {
            targets.iter().for_each(|target| self.interact(caster, target, cx));
        }
    }

    pub(crate) fn take_hold(&mut self, serial: u32, target: Who, waits: bool, cx: &mut impl Context) {
        let usage = self.usage(serial);
        if self.effect(usage.effect).resist.is_some() {
            self.ask_check(serial, target, Occasion::Landing, cx);
        } else if waits {
            tell!(
                cx,
                Detail(rule::TIMING_RESPONSE),
                false,
                "It has not landed on {} yet, as an opponent is Standing Ready.",
                self.name(target)
            );
        } else {
            self.land(serial, target, 0, cx);
        }
    }

    #[inline]
    pub(crate) fn land_waiting(&mut self, cx: &mut impl Context) {
        // The latest first, since it may be the answer to an earlier one.
        while let Some(&hold) =
            self.state.holds.iter().filter(|hold| hold.stage == Stage::Waiting).min_by_key(|hold| Reverse(hold.serial))
        {
            self.land(hold.serial, hold.target, 0, cx);
        }
    }

    /// Does what an effect does, after a Check of `net` that did not Resist it.
    pub(crate) fn land(&mut self, serial: u32, target: Who, net: i32, cx: &mut impl Context) {
        let usage = *self.usage(serial);
        let (caster, version) = (usage.caster, self.version(&usage));
        let (tier, counters) = (version.tier, version.counters());
        if usage.live {
            self.set_stage(serial, target, Stage::Held);
            self.keep_net(&usage, target, net);
            self.refigure(target, cx);
        } else {
            self.state.holds.retain(|hold| (hold.serial, hold.target) != (serial, target));
            if let Some(what) =
                self.version(&usage).condition.clone().filter(|what| !self.is_blocked(target, what, tier))
            {
                self.mark(target, what, tier, cx);
            }
        }
        if self.effect(usage.effect).kind == Kind::Boosting {
            self.inspire_by_boost(target, cx);
        }
        if usage.live && !self.is_figured(&usage, target) {
            tell!(
                cx,
                rule::STACK_STRONGEST,
                false,
                "{}'s {} is on {}, but a stronger or earlier one is figured.",
                self.name(caster),
                self.version(&usage).name,
                self.name(target)
            );
            return;
        }
        if let Some(what) =
            self.version(&usage).condition.as_ref().filter(|what| usage.live && !self.is_blocked(target, what, tier))
        {
            tell!(cx, rule::TIMING_AT_ONCE, self.is_seen(target), "{} is {what}.", self.name(target));
        }
        if counters {
            self.counter(&usage, target, cx);
        }
        for place in 0..self.version(&usage).wear.len() {
            let (attribute, amount) = self.version(&usage).wear[place];
            self.wear(target, attribute, self.amount(caster, amount, net), rule::AMOUNT_SCALED, cx);
        }
        for place in 0..self.version(&usage).restore.len() {
            let (attribute, amount) = self.version(&usage).restore[place];
            self.restore(target, attribute, self.amount(caster, amount, net), cx);
        }
        if let Some(amount) = self.version(&usage).falter {
            self.falter(target, self.amount(caster, amount, net), tier, cx);
        }
    }

    pub(crate) fn mark(&mut self, who: Who, what: String, tier: u8, cx: &mut impl Context) {
        tell!(cx, rule::TIMING_AT_ONCE, self.is_seen(who), "{} is {what}.", self.name(who));
        let mark = Mark { who, what, tier, blocked_through: None };
        if !self.state.marks.contains(&mark) {
            self.state.marks.push(mark);
        }
    }

    #[inline]
    pub(crate) fn is_blocked(&self, who: Who, what: &str, tier: u8) -> bool {
        self.state
            .marks
            .iter()
            .any(|mark| mark.who == who && mark.blocked_through.is_some() && mark.tier >= tier && mark.what == what)
    }

    /// Whether `counter`, used by `caster`, would remove this hold.
    pub(crate) fn would_remove(&self, caster: Who, counter: &Version, hold: &Hold) -> bool {
        let usage = self.usage(hold.serial);
        !self.are_allies(caster, usage.caster) && counter.removes(self.version(usage))
    }

    fn counter(&mut self, usage: &Use, target: Who, cx: &mut impl Context) {
        loop {
            let Some(&Hold { serial, .. }) =
                self.holds_on(target).find(|hold| self.would_remove(usage.caster, self.version(usage), hold))
            else {
                break;
            };
            self.let_go(serial, target, "is countered on", rule::TIMING_RESPONSE, cx);
        }
        let Version { lifts, tier, blocks, .. } =
            &self.setup.effects[usize::from(usage.effect)].versions[usize::from(usage.version)];
        if lifts.is_empty() {
            return;
        }
        let state = &mut self.state;
        state.marks.retain(|mark| !(mark.who == target && mark.tier <= *tier && lifts.contains(&mark.what)));
        if lifts.iter().any(|what| what == FALTER) && state.combatants[target].falter_tier <= *tier {
            state.combatants[target].falter = 0;
        }
        if *blocks > 0 {
            let blocked_through = Some(state.cycle + blocks - 1);
            state.marks.extend(lifts.iter().map(|what| Mark {
                who: target,
                what: what.clone(),
                tier: *tier,
                blocked_through,
            }));
        }
        let name = |what: &String| match what.as_str() {
            SLOW => "Speed loss".into(),
            what => veilkeep_engine::capital(what),
        };
        let until = || {
            if *blocks > 0 { format!(", until Cycle {} ends", self.state.cycle + blocks - 1) } else { String::new() }
        };
        tell!(
            cx,
            rule::TIMING_RESPONSE,
            self.is_seen(target),
            "{} is free of {} from sources up to Tier {tier}{}.",
            self.name(target),
            list(lifts.iter().map(name)),
            until()
        );
        self.refigure(target, cx);
    }

    /// Takes a use off one Target. One that has lost its last chosen Target ends.
    pub(crate) fn let_go(&mut self, serial: u32, target: Who, how: &str, rule: Rule, cx: &mut impl Context) {
        let usage = *self.usage(serial);
        tell!(
            cx,
            rule,
            self.sees_both(usage.caster, target),
            "{}'s {} {how} {}.",
            self.name(usage.caster),
            self.version(&usage).name,
            self.name(target)
        );
        self.drop_hold(&usage, target, cx);
        if usage.live && !self.effect(usage.effect).is_area() && self.holds_of(serial).next().is_none() {
            self.stop(&usage);
        }
    }

    fn drop_hold(&mut self, usage: &Use, target: Who, cx: &mut impl Context) {
        self.state.holds.retain(|hold| (hold.serial, hold.target) != (usage.serial, target));
        if usage.live {
            self.trace(usage, Trace::Left(target));
            self.keep_net(usage, target, 0);
            self.refigure(target, cx);
        }
    }

    fn stop(&mut self, usage: &Use) {
        self.use_mut(usage.serial).live = false;
        if self.effect(usage.effect).targets != Targets::Chosen {
            self.trace(usage, Trace::Ended);
        }
    }

    pub(crate) fn end_use(&mut self, serial: u32, rule: Rule, cx: &mut impl Context) {
        let usage = *self.usage(serial);
        tell!(
            cx,
            rule,
            self.is_seen(usage.caster),
            "{}'s {} ends.",
            self.name(usage.caster),
            self.version(&usage).name
        );
        self.targets_of(serial).iter().for_each(|target| self.drop_hold(&usage, target, cx));
        if usage.live {
            self.stop(&usage);
        }
    }

    /// What happens to a maintained effect as its caster's first Activation of a Cycle begins.
    pub(crate) fn recheck(&mut self, serial: u32, cx: &mut impl Context) {
        let usage = *self.usage(serial);
        let (hostile, has_check) = (self.effect(usage.effect).is_hostile(), self.effect(usage.effect).resist.is_some());
        if !hostile {
            self.work_out(serial, cx);
        }
        for target in self.targets_of(serial).iter() {
            if !self.targets_of(serial).has(target) {
                continue;
            }
            if hostile && !self.reaches(&usage, target) {
                self.let_go(serial, target, "is out of Range, and lets go of", rule::RANGE_RECHECK, cx);
            } else if hostile && has_check {
                self.ask_check(serial, target, Occasion::Recheck, cx);
            } else {
                self.land(serial, target, 0, cx);
            }
        }
    }

    pub(crate) fn conditions(&self, who: Who) -> Vec<&str> {
        let held = self
            .figured_on(who)
            .map(|usage| self.version(usage))
            .filter_map(|version| Some((version.condition.as_deref()?, version.tier)));
        let held = held.filter(|&(what, tier)| !self.is_blocked(who, what, tier)).map(|(what, _)| what);
        let marked = self
            .state
            .marks
            .iter()
            .filter(|mark| mark.who == who && mark.blocked_through.is_none())
            .map(|mark| mark.what.as_str());
        let mut conditions: Vec<&str> = held.chain(marked).chain(self.is_weary(who).then_some("weary")).collect();
        conditions.sort_unstable();
        conditions.dedup();
        conditions
    }
}

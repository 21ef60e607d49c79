//! Initiating an effect and adding Targets, under the rules of reuse.

use veilkeep_engine::{Context, Group, Rule, Ruling, Who, list, refuse, require, tell};

use crate::allotment::whole;
use crate::command::Cast;
use crate::effect::{Targets, Version};
use crate::state::{Point, Sight, Trace, Use, inches};
use crate::{War, rule};

pub const INITIATE_POINTS: i32 = 2;

impl War {
    pub(crate) fn trace(&mut self, usage: &Use, trace: Trace) {
        if !self.has_trace(usage.caster, usage.effect, trace) {
            self.state.traces.push((usage.caster, usage.effect, trace));
        }
    }

    #[inline]
    pub(crate) fn has_trace(&self, caster: Who, effect: u16, trace: Trace) -> bool {
        self.state.traces.contains(&(caster, effect, trace))
    }

    /// The version used earlier in this Cycle, if that rules `version` out.
    pub(crate) fn other_version_used(&self, caster: Who, effect: u16, version: u8) -> Option<u8> {
        let used = |&(who, what, trace): &(Who, u16, Trace)| match trace {
            Trace::Version(used) if (who, what) == (caster, effect) => Some(used),
            _ => None,
        };
        self.state.traces.iter().find_map(used).filter(|_| !self.has_trace(caster, effect, Trace::Version(version)))
    }

    pub(crate) fn version_for(&self, cast: &Cast) -> Option<&Version> {
        self.effect(cast.effect).versions.iter().find(|version| cast.tier.is_none_or(|tier| tier == version.tier))
    }

    /// The place of an effect's version, which must be within the caster's Tier.
    pub(crate) fn version_of_tier(
        &self,
        caster: Who,
        effect: u16,
        tier: u8,
        rule: Rule,
        cx: &mut impl Context,
    ) -> Ruling<u8> {
        let (sheet, versions) = (self.sheet(caster), &self.effect(effect).versions);
        require!(
            cx,
            tier <= sheet.tier,
            rule::EFFECT_WHO,
            "{} is Tier {}, and cannot use a Tier {tier} version.",
            sheet.name,
            sheet.tier
        );
        let Some(place) = versions.iter().position(|version| version.tier == tier) else {
            refuse!(
                rule,
                "{} has no Tier {tier} version, only Tier {}.",
                versions[0].name,
                list(versions.iter().map(|version| version.tier.to_string()))
            );
        };
        Ok(place as u8)
    }

    pub(crate) fn initiate(&mut self, caster: Who, cast: &Cast, response: bool, cx: &mut impl Context) -> Ruling {
        let (sheet, effect) = (self.sheet(caster), self.effect(cast.effect));
        require!(
            cx,
            sheet.ministering,
            rule::EFFECT_WHO,
            "Only a Ministering Spirit uses effects, and {} is not one.",
            sheet.name
        );
        require!(
            cx,
            sheet.knows.contains(&cast.effect),
            rule::EFFECT_WHO,
            "{} does not know {}.",
            sheet.name,
            effect.versions[0].name
        );
        let place = self.version_of_tier(
            caster,
            cast.effect,
            cast.tier.unwrap_or(effect.versions[0].tier),
            rule::EFFECT_WHO,
            cx,
        )?;
        let version = &effect.versions[usize::from(place)];
        let allot = cast.allot.unwrap_or(version.allotment.span().0);
        self.ensure_allot(version, allot, cx)?;
        let chosen = self.ensure_targets_suit(caster, cast, version, cx)?;
        let cost = whole(effect, version, allot, chosen.len());

        let points = INITIATE_POINTS + chosen.len().saturating_sub(1) as i32 + i32::from(cast.spot.is_some());
        self.pay(caster, points, "Initiating that", response, cx)?;
        let mut usage = Use::new(self.state.next_serial, caster, cast.effect, place, allot);
        self.ensure_reusable(&usage, cx)?;
        self.ensure_targetable(&usage, chosen, cx)?;
        let name = &self.version(&usage).name;
        require!(
            cx,
            self.has_room_for(caster, cast.effect),
            rule::ALLOTMENT_TWELVE,
            "{name} would be {}'s thirteenth different effect since their Activation began.",
            self.name(caster)
        );
        self.ensure_fits(caster, name, cost, cx)?;
        self.move_along(caster, cast.moving, points - i32::from(cast.spot.is_some()), rule::ACTION_MOVING, cx)?;
        if self.effect(cast.effect).thrown.is_some() {
            usage.spot = Some(self.aim_throw(caster, cast.effect, cast.spot.unwrap_or(self.at(caster)), cx)?);
        }

        let effect = self.effect(cast.effect);
        let targets = match effect.targets {
            Targets::Chosen => self.those_hit(&usage, chosen, cx),
            Targets::Own => Group::of(caster),
            Targets::Nobody => Group::default(),
            Targets::Allies | Targets::Enemies => self.present().filter(|&other| self.covers(&usage, other)).collect(),
        };
        if effect.targets == Targets::Chosen && targets.is_empty() {
            return Ok(());
        }
        let (version, further) =
            (self.version(&usage), if effect.targets == Targets::Chosen { targets.len() as i32 - 1 } else { 0 });
        (usage.live, usage.peak) = (effect.is_ongoing(), whole(effect, version, allot, targets.len()));
        let exertion = further + if version.tier >= 3 { 3 } else { 2 };
        self.state.next_serial += 1;
        self.state.uses.push(usage);
        if usage.live {
            self.trace(&usage, Trace::Version(place));
        }
        self.announce(&usage, "initiates", targets, cx);
        self.exert(caster, exertion, cx);
        self.work_out(usage.serial, cx);
        self.launch(usage.serial, targets, cx);
        Ok(())
    }

    /// Gives the chosen Targets, of which only an effect on chosen Targets has any.
    fn ensure_targets_suit(&self, caster: Who, cast: &Cast, version: &Version, cx: &mut impl Context) -> Ruling<Group> {
        let (effect, name) = (self.effect(cast.effect), &version.name);
        if cast.spot.is_some() && effect.thrown.is_none() {
            refuse!(rule::EFFECT_CLASSES, "{name} cannot be thrown.");
        }
        match effect.targets {
            Targets::Chosen if cast.targets.is_empty() => {
                refuse!(rule::TARGET_AWARE, "{name} needs a Target: add `on WHO`.")
            }
            Targets::Chosen => {
                let spreads = effect.can_hold(version, cast.targets.len());
                require!(
                    cx,
                    spreads,
                    rule::ALLOTMENT_COMPOUNDING,
                    "{name} takes one Target, as its Allotment of {} does not Compound.",
                    version.allotment
                );
                Ok(cast.targets)
            }
            _ if cast.targets.is_empty() => Ok(Group::default()),
            Targets::Own if cast.targets == Group::of(caster) => Ok(Group::default()),
            Targets::Own | Targets::Nobody => refuse!(rule::EFFECT_CLASSES, "{name} takes no chosen Target."),
            _ => refuse!(rule::RANGE_AREA, "{name} covers a whole side within Range, so it takes no chosen Target."),
        }
    }

    fn ensure_reusable(&self, usage: &Use, cx: &mut impl Context) -> Ruling {
        let (caster, effect) = (usage.caster, usage.effect);
        let (who, name) = (self.name(caster), &self.version(usage).name);
        if self.live_use(caster, effect).is_some() {
            refuse!(
                rule::REUSE_ONE_INSTANCE,
                "{who} is using {name} already. `extend` adds a Target, and `shift` changes its Tier."
            );
        }
        require!(
            cx,
            !self.has_trace(caster, effect, Trace::Ended),
            rule::REUSE_WAIT,
            "{who}'s {name} ended in this Cycle, so it must wait for the next."
        );
        if let Some(used) = self.other_version_used(caster, effect, usage.version) {
            let tier = self.effect(effect).versions[usize::from(used)].tier;
            require!(
                cx,
                false,
                rule::REUSE_SAME_VERSION,
                "{who} has used the Tier {tier} version in this Cycle, so no other can be initiated until the next."
            );
        }
        Ok(())
    }

    fn ensure_targetable(&self, usage: &Use, targets: Group, cx: &mut impl Context) -> Ruling {
        let (caster, name) = (usage.caster, &self.version(usage).name);
        for target in targets.iter() {
            self.ensure_aware(caster, target, cx)?;
            let free = !self.has_trace(caster, usage.effect, Trace::Left(target));
            require!(
                cx,
                free,
                rule::REUSE_WAIT,
                "{name} left {} in this Cycle, so {} cannot put it on them again until the next.",
                self.name(target),
                self.name(caster)
            );
        }
        Ok(())
    }

    fn those_hit(&self, usage: &Use, chosen: Group, cx: &mut impl Context) -> Group {
        let (hit, name) =
            (chosen.iter().filter(|&target| self.reaches(usage, target)).collect::<Group>(), &self.version(usage).name);
        for target in chosen.iter().filter(|&target| !hit.has(target)) {
            let gap = || {
                format!(
                    "{} is {} away, and the Range of {name} is {}",
                    self.name(target),
                    inches(self.source(usage).distance(self.at(target))),
                    inches(self.range(usage))
                )
            };
            if self.is_seen(target) {
                cx.warn(|| format!("That will miss: {}.", gap()));
                tell!(
                    cx,
                    rule::RANGE_CHECK,
                    self.is_seen(usage.caster),
                    "{} misses: {}. The points are spent.",
                    self.name(usage.caster),
                    gap()
                );
            } else {
                let public = self.is_seen(usage.caster) && self.combatant(target).sight != Sight::Never;
                tell!(
                    cx,
                    rule::TARGET_AWARE,
                    public,
                    "{}'s {name} does not find {}. The points are spent.",
                    self.name(usage.caster),
                    self.name(target)
                );
            }
        }
        hit
    }

    fn announce(&self, usage: &Use, verb: &str, targets: Group, cx: &mut impl Context) {
        let (caster, effect, version) = (usage.caster, self.effect(usage.effect), self.version(usage));
        let named = || {
            targets
                .iter()
                .filter(|&target| self.shows_target(usage, target) && effect.targets != Targets::Own)
                .map(|target| self.name(target))
        };
        let on = || {
            named().next().map_or(String::new(), |_| {
                format!(" {} {}", if verb == "extends" { "to" } else { "on" }, list(named()))
            })
        };
        let stand_in = if effect.stand_in { " (stand-in numbers)" } else { "" };
        tell!(
            cx,
            rule::TIMING_AT_ONCE,
            self.is_seen(caster),
            "{} {verb} {}{}{stand_in}.",
            self.name(caster),
            version.name,
            on()
        );
        for unseen in targets.iter().filter(|&target| !self.shows_target(usage, target)) {
            tell!(cx, rule::TIMING_AT_ONCE, false, "It reaches {}, who is hidden.", self.name(unseen));
        }
        tell!(
            cx,
            Detail(rule::ALLOTMENT_CAP),
            self.is_open(caster),
            "{} of {} Resolve allotted.",
            self.allotted(caster),
            self.current(caster, crate::sheet::Attribute::Resolve)
        );
    }

    pub(crate) fn extend(&mut self, caster: Who, cast: &Cast, response: bool, cx: &mut impl Context) -> Ruling {
        let usage = self.in_use(caster, cast.effect, rule::ALLOTMENT_COMPOUNDING)?;
        let (effect, version, held) = (self.effect(cast.effect), self.version(&usage), self.targets_of(usage.serial));
        let name = &version.name;
        if effect.targets != Targets::Chosen {
            refuse!(rule::ALLOTMENT_COMPOUNDING, "{name} takes no chosen Target.");
        }
        require!(
            cx,
            version.allotment.further().is_some(),
            rule::ALLOTMENT_COMPOUNDING,
            "{name} takes one Target, as its Allotment of {} does not Compound.",
            version.allotment
        );
        if let Some(target) = cast.targets.iter().find(|&target| held.has(target)) {
            refuse!(rule::REUSE_ONE_INSTANCE, "{name} is on {} already.", self.name(target));
        }
        let points = cast.targets.len() as i32;
        self.pay(caster, points, "Adding those Targets", response, cx)?;
        self.ensure_targetable(&usage, cast.targets, cx)?;
        let cost_with = |war: &Self, more: Group| {
            whole(war.effect(cast.effect), war.version(&usage), usage.allot, held.len() + more.len())
        };
        self.ensure_fits(caster, &self.version(&usage).name, cost_with(self, cast.targets) - usage.peak, cx)?;
        self.move_along(caster, cast.moving, points, rule::ACTION_MOVING, cx)?;
        let hit = self.those_hit(&usage, cast.targets, cx);
        if !hit.is_empty() {
            self.use_mut(usage.serial).peak = usage.peak.max(cost_with(self, hit));
            self.announce(&usage, "extends", hit, cx);
            self.exert(caster, hit.len() as i32, cx);
            self.launch(usage.serial, hit, cx);
        }
        Ok(())
    }

    fn aim_throw(&self, caster: Who, effect: u16, spot: Point, cx: &mut impl Context) -> Ruling<Point> {
        let (effect, from) = (self.effect(effect), self.at(caster));
        let name = &effect.versions[0].name;
        let Some(most) = effect.thrown else { refuse!(rule::EFFECT_CLASSES, "{name} cannot be thrown.") };
        require!(
            cx,
            from.within(most, spot),
            rule::RANGE_CHECK,
            "{name} can be thrown {}, and {spot} is {} away.",
            inches(most),
            inches(from.distance(spot))
        );
        Ok(spot)
    }

    pub(crate) fn throw(&mut self, caster: Who, effect: u16, spot: Point, cx: &mut impl Context) -> Ruling {
        let serial = self.in_use(caster, effect, rule::EFFECT_CLASSES)?.serial;
        self.use_mut(serial).spot = Some(self.aim_throw(caster, effect, spot, cx)?);
        self.pay(caster, 1, "A throw", false, cx)?;
        tell!(
            cx,
            rule::RANGE_AREA,
            self.is_seen(caster),
            "{} throws {} to {spot}.",
            self.name(caster),
            self.version(self.usage(serial)).name
        );
        self.sweep(|usage| usage.serial == serial, cx);
        Ok(())
    }
}

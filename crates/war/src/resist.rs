//! Resist Checks and Strikes: the two things that roll dice.

use veilkeep_engine::{Context, Group, Ruling, Terms, Who, count, refuse, require, tell};

use crate::command::{Roll, Source};
use crate::effect::Form;
use crate::odds::Nets;
use crate::roll::{Check, FULL_RESIST, ladder, resist_gap};
use crate::sheet::{Attribute, HouseRule};
use crate::state::{Hold, Occasion, Point, Stage, inches};
use crate::stats::Derived;
use crate::{War, rule};

pub const STRIKE_POINTS: i32 = 3;
pub const STRIKE_REACH: f64 = 3.0;
pub const STRIKE_MOVE: i32 = 2;

impl Roll {
    /// The Check with what the Host has added to it.
    #[inline]
    pub fn on(&self, check: Check) -> Check {
        Check { adjustments: check.adjustments + self.adjustments, boon: self.boon, ..check }
    }
}

impl War {
    /// Those who owe a Resist Check.
    #[inline]
    pub(crate) fn resisting(&self) -> impl Iterator<Item = Who> + use<> {
        self.state.holds.iter().filter(|hold| hold.is_owed()).map(|hold| hold.target).collect::<Group>().iter()
    }

    #[inline]
    fn adjustments<T: Terms>(&self, roller: Who, gap: i32, label: impl FnOnce() -> String) -> T {
        let mut terms = T::default();
        terms.term(ladder(gap, self.setup.plays(HouseRule::AdjustOneForOne)), label);
        terms.modify(self.combatant(roller).adjustments, || "Inspiration".into());
        terms
    }

    /// The Adjustments that `target` holds against an effect. Negative ones are the caster's.
    #[inline]
    pub(crate) fn resist_adjustments<T: Terms>(&self, caster: Who, effect: u16, allot: i32, target: Who) -> T {
        let effect = self.effect(effect);
        let attribute = effect.resist.unwrap_or(Attribute::Resolve);
        let value = self.current(target, attribute);
        let mut terms: T = self
            .adjustments(target, resist_gap(value, allot), || format!("{attribute} {value} against Allotment {allot}"));
        let watched = effect.form == Form::Manifesting && self.combatant(target).trained_eye == Some(caster);
        terms.modify(watched.into(), || format!("a Trained Eye on {}", self.name(caster)));
        terms
    }

    #[inline]
    pub(crate) fn strike_adjustments<T: Terms>(&self, striker: Who, target: Who) -> T {
        let (precision, guard): (i32, i32) =
            (self.derived(striker, Derived::Precision), self.derived(target, Derived::Guard));
        self.adjustments(striker, precision - guard, || format!("Precision {precision} against Guard {guard}"))
    }

    #[inline]
    pub(crate) fn strike_check(&self, striker: Who, target: Who) -> Check {
        self.check(self.strike_adjustments(striker, target), false)
    }

    #[inline]
    fn check(&self, adjustments: i32, no_passes: bool) -> Check {
        Check { adjustments, boon: 0, no_passes, by_pips: self.setup.plays(HouseRule::AdjustByPips) }
    }

    #[inline]
    pub(crate) fn resist_check(&self, caster: Who, effect: u16, allot: i32, target: Who) -> Check {
        self.check(self.resist_adjustments(caster, effect, allot, target), self.combatant(target).defeated)
    }

    /// Gets a Check's net from wherever its dice come from.
    #[inline]
    fn roll(&mut self, roller: Who, check: Check, roll: &Roll, cx: &mut impl Context) -> Ruling<i32> {
        let check = roll.on(check);
        self.state.combatants[roller].adjustments = 0;
        let dice = match (&roll.source, cx.unwatched()) {
            (&Source::Net(net), _) if check.no_passes && net > 0 => {
                tell!(
                    cx,
                    rule::RESIST_CHECK,
                    self.is_open(roller),
                    "A Defeated Target's Passes do not count, so the net is at most 0."
                );
                return Ok(0);
            }
            (&Source::Net(net), _) => return Ok(net),
            (Source::Program, Some(dice)) if check.boon == 0 => return Ok(Nets::shared(check).draw(dice)),
            (Source::Program, _) => check.roll(cx),
            (Source::Faces(faces), _) if faces.len() == check.dice() => faces.clone(),
            (Source::Faces(faces), _) => refuse!(
                rule::ROLL_DICE,
                "This Check rolls {} dice, not {}. One number alone is the net.",
                check.dice(),
                faces.len()
            ),
        };
        let adjusted = match check.adjustments {
            0 => String::new(),
            held => {
                format!(", with {} {} them", count(held.abs(), "Adjustment"), if held > 0 { "for" } else { "against" })
            }
        };
        let mut shown = dice.clone();
        shown.sort_unstable_by(|a, b| b.cmp(a));
        tell!(
            cx,
            Detail(rule::ROLL_DICE),
            self.is_open(roller),
            "{} rolls {}{adjusted}.",
            self.name(roller),
            shown.iter().map(u8::to_string).collect::<Vec<_>>().join(" ")
        );
        Ok(check.net(&dice))
    }

    pub(crate) fn owed_by(&self, who: Who, effect: Option<u16>) -> Option<Hold> {
        self.holds_on(who)
            .find(|hold| hold.is_owed() && effect.is_none_or(|effect| self.usage(hold.serial).effect == effect))
            .copied()
    }

    pub(crate) fn resist(&mut self, who: Who, effect: Option<u16>, roll: &Roll, cx: &mut impl Context) -> Ruling {
        if self.owed_by(who, effect).is_none() {
            refuse!(
                rule::RESIST_CHECK,
                "{} owes no Resist Check{}.",
                self.name(who),
                if effect.is_some() { " against that" } else { "" }
            );
        }
        // A counter that was waiting may make the Check needless.
        self.land_waiting(cx);
        let Some(Hold { serial, stage, .. }) = self.owed_by(who, effect) else { return Ok(()) };
        let usage = *self.usage(serial);
        let net = self.roll(who, self.resist_check(usage.caster, usage.effect, usage.allot, who), roll, cx)?;
        tell!(
            cx,
            rule::RESIST_CHECK,
            self.is_open(who),
            "{} resists with a net of {}.",
            self.name(who),
            if net == 0 { "0".into() } else { format!("{net:+}") }
        );
        if net >= FULL_RESIST {
            self.let_go(serial, who, "is wholly Resisted by", rule::RESIST_FULL, cx);
        } else if stage == Stage::Owed(Occasion::Lowered) {
            self.set_stage(serial, who, Stage::Held);
        } else {
            self.land(serial, who, net, cx);
        }
        self.settle(cx);
        Ok(())
    }

    /// The Wear that so many Hits by `striker` deal to `target`.
    #[inline]
    pub(crate) fn strike_wear(&self, striker: Who, target: Who, hits: i32) -> i32 {
        let wear = hits.max(0) * self.derived::<i32>(striker, Derived::Force);
        if self.sheet(target).ministering { (wear - (wear / 5).max(1)).max(0) } else { wear }
    }

    pub(crate) fn strike<C: Context>(
        &mut self,
        striker: Who,
        target: Who,
        moving: Option<Point>,
        roll: &Roll,
        cx: &mut C,
    ) -> Ruling {
        let rule = rule::ACTION_STRIKE;
        if striker == target {
            refuse!(rule, "{} cannot Strike themselves.", self.name(striker));
        }
        self.pay(striker, STRIKE_POINTS, "A Strike", false, cx)?;
        self.move_along(striker, moving, STRIKE_MOVE, rule, cx)?;
        self.ensure_aware(striker, target, cx)?;
        let (from, to) = (self.at(striker), self.at(target));
        require!(
            cx,
            from.within(STRIKE_REACH, to),
            rule,
            "A Strike reaches 3\", and {} is {} away.",
            self.name(target),
            inches(from.distance(to))
        );
        let public = self.sees_both(striker, target);
        tell!(cx, rule, public, "{} Strikes at {}.", self.name(striker), self.name(target));
        for (one, unseen) in [(striker, target), (target, striker)]
            .into_iter()
            .filter(|&(one, other)| C::LIVE && self.is_seen(one) && !self.is_seen(other))
        {
            tell!(cx, rule, true, "{} trades blows with something unseen.", self.name(one));
            tell!(cx, Detail(rule), false, "If that gives it away: `reveal {}`.", self.sheet(unseen).id);
        }
        let net = self.roll(striker, self.strike_check(striker, target), roll, cx)?;
        match net {
            1.. => {
                tell!(cx, rule, public, "{}.", count(net, "Hit"));
                self.wear(target, Attribute::Endurance, self.strike_wear(striker, target, net), rule, cx);
            }
            ..=-2 => {
                tell!(
                    cx,
                    rule,
                    public,
                    "{}: {} lands {}.",
                    count(-net, "Stop"),
                    self.name(target),
                    count(-net / 2, "Defensive Hit")
                );
                self.wear(striker, Attribute::Endurance, self.strike_wear(target, striker, -net / 2), rule, cx);
            }
            _ => tell!(cx, rule, public, "No Hit gets through."),
        }
        self.exert(striker, 3, cx);
        self.interact(striker, target, cx);
        Ok(())
    }
}

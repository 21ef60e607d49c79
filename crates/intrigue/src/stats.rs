//! Derived attributes, strife and Void points.

use veilkeep_engine::{Context, Keyword, Ruling, Terms, Who, require, tell};

use crate::modifier::Change;
use crate::sheet::{Attribute, Ring, Skill, range};
use crate::state::Condition;
use crate::{Intrigue, rule};

impl Attribute {
    /// What the formula gives for these rings, which are in the order of [`Ring`].
    #[inline(always)]
    pub fn formula<T: Terms>(self, rings: &[u8; 5]) -> T {
        let (a, b) = match self {
            Self::Composure => (Ring::Earth, Ring::Water),
            Self::Endurance => (Ring::Earth, Ring::Fire),
            Self::Focus => (Ring::Air, Ring::Fire),
            Self::Vigilance => (Ring::Air, Ring::Water),
        };
        let (first, second) = (rings[a as usize], rings[b as usize]);
        let sum = i32::from(first) + i32::from(second);
        let rings = || format!("{a} {first} + {b} {second}");
        let mut terms = T::default();
        match self {
            Self::Focus => terms.term(sum, rings),
            Self::Vigilance => terms.term((sum + 1) / 2, || format!("half of {}, rounded up", rings())),
            _ => terms.term(2 * sum, || format!("twice ({})", rings())),
        }
        terms
    }
}

impl Intrigue {
    /// An attribute as the sheet alone gives it.
    #[inline(always)]
    pub(crate) fn on_sheet<T: Terms>(&self, who: Who, attribute: Attribute) -> T {
        let sheet = self.sheet(who);
        let Some(given) = sheet.given[attribute as usize] else { return attribute.formula(&sheet.rings) };
        let mut terms = T::default();
        terms.term(given, || "given in the profile".into());
        terms
    }

    #[inline(always)]
    fn modified<T: Terms>(&self, who: Who, attribute: Attribute) -> T {
        let mut terms: T = self.on_sheet(who, attribute);
        for modifier in &self.state.modifiers {
            if let Change::Attribute(changed, amount) = modifier.change
                && (modifier.who, changed) == (who, attribute)
            {
                terms.term(amount.into(), || self.describe(modifier));
            }
        }
        terms.make(terms.total().max(0), || "never below 0".into());
        terms
    }

    #[inline(always)]
    pub(crate) fn attribute<T: Terms>(&self, who: Who, attribute: Attribute) -> T {
        let mut terms: T = self.modified(who, attribute);
        let character = &self.state.characters[who];
        let counts_as_one = match attribute {
            Attribute::Focus if character.placated => Some("placated"),
            Attribute::Vigilance if self.is_compromised(who) => Some("Compromised"),
            Attribute::Vigilance if character.conditions.has(Condition::Afflicted) => Some("Afflicted"),
            _ => None,
        };
        if let Some(reason) = counts_as_one {
            terms.make(1, || format!("counts as 1 while {reason}"));
        }
        terms
    }

    #[inline(always)]
    pub(crate) fn composure(&self, who: Who) -> i32 {
        self.modified(who, Attribute::Composure)
    }

    #[inline]
    pub(crate) fn vigilance(&self, who: Who) -> i32 {
        self.attribute(who, Attribute::Vigilance)
    }

    #[inline(always)]
    pub(crate) fn is_compromised(&self, who: Who) -> bool {
        let strife = self.state.characters[who].strife;
        strife > 0 && strife > self.composure(who)
    }

    /// The ranks that someone rolls: a host may use their spirit's.
    #[inline(always)]
    pub(crate) fn ranks(&self, who: Who, skill: Skill) -> u8 {
        let own = self.sheet(who).skill(skill);
        self.state.characters[who].possession.map_or(own, |hold| own.max(self.lent_ranks(hold.by, skill)))
    }

    #[cold]
    fn lent_ranks(&self, spirit: Who, skill: Skill) -> u8 {
        self.sheet(spirit).skill(skill)
    }

    /// Adds strife, or removes it if `amount` is negative.
    #[inline(always)]
    pub(crate) fn add_strife<C: Context>(&mut self, who: Who, amount: i32, rule: &'static str, cx: &mut C) {
        let before = self.state.characters[who].strife;
        let strife = (before + amount).clamp(0, *range::AMOUNT.end());
        self.state.characters[who].strife = strife;
        if strife != before {
            let verb = if amount > 0 { "takes" } else { "sheds" };
            tell!(
                cx,
                rule,
                self.is_open(who),
                "{} {verb} {} strife, now {strife}.",
                self.name(who),
                (strife - before).abs()
            );
        }
        if C::LIVE && before <= self.composure(who) && self.is_compromised(who) {
            tell!(cx, Outcome(rule::STRIFE_COMPROMISED), self.is_open(who), "{} is Compromised.", self.name(who));
        }
    }

    pub(crate) fn gain_void_point(&mut self, who: Who, reason: &str, cx: &mut impl Context) {
        let (sheet, points) = (self.sheet(who), self.state.characters[who].void_points);
        if points < sheet.ring(Ring::Void) && !sheet.minion {
            self.state.characters[who].void_points += 1;
            tell!(
                cx,
                rule::STATS_VOID,
                self.is_open(who),
                "{} gains a Void point {reason}, now {}.",
                self.name(who),
                points + 1
            );
        }
    }

    pub(crate) fn unmask(&mut self, who: Who, cx: &mut impl Context) -> Ruling {
        let (name, character) = (self.name(who), self.state.characters[who]);
        require!(
            cx,
            self.is_compromised(who),
            rule::STRIFE_UNMASK,
            "Only a Compromised character can unmask, and {name} has {} strife against composure {}.",
            character.strife,
            self.composure(who)
        );
        // A host has no choice in it, so the limit cannot hold them.
        let free = !character.unmasked || character.possession.is_some();
        require!(cx, free, rule::STRIFE_UNMASK, "{name} has already unmasked in this scene.");
        tell!(cx, Outcome(rule::STRIFE_UNMASK), self.is_seen(who), "{name} unmasks, and clears all strife.");
        let character = &mut self.state.characters[who];
        (character.strife, character.unmasked) = (0, true);
        if character.possession.is_some() {
            self.obey(who, cx)?;
        }
        Ok(())
    }

    pub(crate) fn set_condition(&mut self, who: Who, condition: Condition, on: bool, cx: &mut impl Context) {
        self.state.characters[who].conditions.set(condition, on);
        self.state.modifiers.retain(|modifier| (modifier.who, modifier.change) != (who, Change::Condition(condition)));
        let now = if on { "now" } else { "no longer" };
        tell!(cx, rule::CHECK_CONDITIONS, self.is_open(who), "{} is {now} {}.", self.name(who), condition.title());
    }
}

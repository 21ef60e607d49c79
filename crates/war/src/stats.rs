//! Current attributes, what derives from them, and Wear.

use veilkeep_engine::{Context, Keyword, Rule, Terms, Who, keywords, tell};

use crate::sheet::{Attribute, Side};
use crate::{War, rule};

/// Wear takes an attribute no lower than this.
const FLOOR: i32 = -40;
/// Each Swiftness here is one more Speed. After the last, every 18 is.
const SPEED_STEPS: [i32; 22] =
    [7, 14, 22, 30, 39, 48, 58, 68, 79, 90, 102, 114, 127, 140, 154, 168, 183, 198, 214, 230, 247, 264];

keywords! {
    pub enum Derived { Force = "force", Guard = "guard", Precision = "precision", Stamina = "stamina", Speed = "speed" }
}

impl War {
    /// An attribute before Weakened halves it.
    #[inline]
    fn unhalved<T: Terms>(&self, who: Who, attribute: Attribute) -> T {
        let (combatant, place, mut terms) = (self.combatant(who), attribute as usize, T::default());
        terms.term(self.sheet(who).natural[place], || "Natural".into());
        terms.modify(-combatant.wear[place], || "Wear".into());
        terms.modify(combatant.increases[place], || format!("from {}", self.sources_of(who, attribute)));
        terms.modify(combatant.modifiers[place], || "the Host's modifier".into());
        terms.make(terms.total().max(FLOOR), || format!("never below {FLOOR}"));
        terms
    }

    #[inline]
    pub(crate) fn attribute<T: Terms>(&self, who: Who, attribute: Attribute) -> T {
        let (combatant, place) = (self.combatant(who), attribute as usize);
        let mut terms: T = self.unhalved(who, attribute);
        if combatant.weakened {
            let cap = self.sheet(who).natural[place] / 2 + combatant.increases[place] + combatant.modifiers[place];
            terms.make(terms.total().min(cap.max(FLOOR)), || "Weakened: at most half Natural, plus Increases".into());
        }
        terms
    }

    #[inline]
    pub(crate) fn current(&self, who: Who, attribute: Attribute) -> i32 {
        self.attribute(who, attribute)
    }

    #[inline(always)]
    pub(crate) fn derived<T: Terms>(&self, who: Who, derived: Derived) -> T {
        let of = |attribute| self.current(who, attribute).max(0);
        let mut terms = T::default();
        let mut part = |base: i32, attribute: Attribute, divisor: i32| {
            terms.modify(base, || "base".into());
            terms.term(of(attribute) / divisor, || format!("{attribute} {} / {divisor}", of(attribute)));
        };
        match derived {
            Derived::Force => part(3, Attribute::Might, 14),
            Derived::Precision => part(0, Attribute::Control, 14),
            Derived::Stamina => part(3, Attribute::Endurance, 10),
            Derived::Guard => {
                let (might, control) = (of(Attribute::Might), of(Attribute::Control));
                terms.term((2 * might + control) / 40, || format!("(2 × Might {might} + Control {control}) / 40"));
            }
            Derived::Speed => {
                let swiftness = of(Attribute::Swiftness);
                let steps =
                    SPEED_STEPS.partition_point(|&step| step <= swiftness) as i32 + (swiftness - 264).max(0) / 18;
                terms.term(7, || "base".into());
                terms.modify(steps, || format!("Swiftness {swiftness}"));
                terms.modify(-self.combatant(who).slowed, || "lost to effects".into());
                terms.make(terms.total().max(1), || "at least 1".into());
            }
        }
        terms
    }

    /// Works out Weakened and Defeated again, after anything that they depend on has changed.
    pub(crate) fn reassess(&mut self, who: Who, cx: &mut impl Context) {
        let pools = Attribute::WORN
            .map(|attribute| (self.unhalved::<i32>(who, attribute), self.sheet(who).natural[attribute as usize]));
        let at_most = |part: i32| pools.iter().filter(|&&(value, natural)| value <= natural / part).count();
        let before = self.combatant(who).status();
        let combatant = &mut self.state.combatants[who];
        // Whatever is at a third is at half too, so it takes two at half.
        combatant.weakened = combatant.weakened_by_host || (at_most(3) >= 1 && at_most(2) >= 2);
        combatant.defeated = pools.iter().any(|pool| pool.0 <= 0);
        let (status, defeated) = (combatant.status(), combatant.defeated);
        if status == before {
            return;
        }
        let rule = if defeated { rule::STATUS_DEFEATED } else { rule::STATUS_WEAKENED };
        let now =
            || if status == crate::state::Status::Normal { format!("no longer {before}") } else { status.title() };
        tell!(cx, Outcome(rule), self.is_seen(who), "{} is {}.", self.name(who), now());
        if defeated {
            self.announce_victor(false, cx);
        }
    }

    pub(crate) fn announce_victor<C: Context>(&self, to_all: bool, cx: &mut C) {
        if let Some(side) = C::LIVE.then(|| self.victor()).flatten() {
            tell!(cx, Outcome(rule::STATUS_DEFEATED), to_all, "The {} side holds the field.", side.word());
        }
    }

    #[inline]
    pub(crate) fn stands(&self, side: Side) -> bool {
        self.state
            .combatants
            .iter()
            .zip(&self.setup.sheets)
            .any(|(combatant, sheet)| sheet.side == side && combatant.is_standing())
    }

    /// The only side with anyone standing.
    pub(crate) fn victor(&self) -> Option<Side> {
        match (self.stands(Side::Holy), self.stands(Side::Unholy)) {
            (true, false) => Some(Side::Holy),
            (false, true) => Some(Side::Unholy),
            _ => None,
        }
    }

    pub(crate) fn wear(&mut self, who: Who, attribute: Attribute, amount: i32, rule: Rule, cx: &mut impl Context) {
        let amount = amount.min(self.unhalved::<i32>(who, attribute) - FLOOR);
        self.state.combatants[who].wear[attribute as usize] += amount;
        tell!(
            cx,
            rule,
            self.is_open(who),
            "{} takes {amount} Wear to {attribute}, now {}.",
            self.name(who),
            self.unhalved::<i32>(who, attribute)
        );
        self.reassess(who, cx);
    }

    pub(crate) fn restore(&mut self, who: Who, attribute: Attribute, amount: i32, cx: &mut impl Context) {
        let wear = &mut self.state.combatants[who].wear[attribute as usize];
        let amount = amount.min(*wear);
        *wear -= amount;
        tell!(
            cx,
            rule::STATS_CURRENT,
            self.is_open(who),
            "{} regains {amount} {attribute}, now {}.",
            self.name(who),
            self.unhalved::<i32>(who, attribute)
        );
        self.reassess(who, cx);
    }
}

//! Turning an attempt into a check: its ring, skill, TN and pool.

use std::cmp::Ordering;

use veilkeep_engine::{Keyword, Terms, Who};

use crate::Intrigue;
use crate::check::Check;
use crate::command::{Action, Attempt, Edge};
use crate::dice::{DieKind, Pool, Symbols};
use crate::modifier::Change;
use crate::sheet::{Attribute, Ring, Skill, SkillGroup};
use crate::state::{ActionType, Condition, Flags};
use crate::technique::Difficulty;

impl Intrigue {
    /// Works out what would be rolled, without asking whether it may be.
    #[inline(always)]
    pub(crate) fn figure(&self, attempt: &Attempt) -> Check {
        let Attempt { who, action, targets, extras, .. } = *attempt;
        let (skill, fixed_ring) = match action {
            Action::Persuade => (self.persuading_skill(attempt), None),
            Action::Entice { .. } => (Skill::Theology, None),
            Action::Compel => (Skill::Theology, Some(Ring::Void)),
            Action::ResistCompel => (Skill::Meditation, None),
            Action::Expel => (Skill::Meditation, Some(Ring::Void)),
            Action::Initiative => (Skill::Sentiment, None),
            Action::Commune => (Skill::Theology, targets.first().map(|&spirit| self.sheet(spirit).element())),
            Action::Talisman { item, .. } => (Skill::Theology, self.invocation_in(item.into()).map(|(ring, _)| ring)),
            Action::Technique(id) => (self.technique(id).skill, self.technique(id).ring),
            Action::Unique { .. } | Action::Resist { .. } | Action::Free { .. } => {
                (attempt.skill.unwrap_or(Skill::Theology), None)
            }
        };
        let ring = fixed_ring.or(attempt.ring).unwrap_or(self.state.characters[who].stance);
        let mut check = Check { who, action, targets, skill, ring, tn: 0, pool: Pool::default(), extras };
        check.tn = self.tn(&check);
        check.pool = self.pool(&check);
        check
    }

    /// The skill named, or else the best Social one, with ties going to the one that status favours.
    #[inline(always)]
    fn persuading_skill(&self, attempt: &Attempt) -> Skill {
        if let Some(named) = attempt.skill {
            return named;
        }
        let standing = attempt.targets.first().and_then(|&target| self.standing(attempt.who, target));
        let (mut best, mut most) = (Skill::Command, 0);
        for skill in Skill::SOCIAL {
            let merit = self.ranks(attempt.who, skill) * 2 + u8::from(standing == Some(skill.suits()));
            (best, most) = (if merit > most { skill } else { best }, merit.max(most));
        }
        best
    }

    /// The target's status rank beside the roller's, if both have one.
    #[inline(always)]
    fn standing(&self, who: Who, target: Who) -> Option<Ordering> {
        Some((self.sheet(target).status? / 10).cmp(&(self.sheet(who).status? / 10)))
    }

    #[inline(always)]
    pub(crate) fn types(&self, action: Action) -> Flags<ActionType> {
        match action {
            Action::Persuade | Action::Entice { .. } | Action::Compel | Action::Unique { .. } => {
                Flags::from_iter([ActionType::Scheme])
            }
            Action::Technique(id) => self.technique(id).types,
            Action::Talisman { .. } | Action::Expel => Flags::from_iter([ActionType::Support]),
            _ => Flags::default(),
        }
    }

    #[inline(always)]
    pub(crate) fn tn<T: Terms>(&self, check: &Check) -> T {
        let mut terms: T = self.tn_against(check, check.targets.first().copied());
        if check.targets.len() > 1 {
            terms = self.highest_tn(check, terms);
        }
        let conditions = self.state.characters[check.who].conditions;
        if !conditions.is_empty() && self.types(check.action).has(ActionType::Scheme) {
            terms.modify(2 * i32::from(conditions.has(Condition::Dazed)), || "Dazed".into());
            terms.modify(3 * i32::from(conditions.has(Condition::Silenced)), || "Silenced".into());
        }
        if matches!(check.skill, Skill::Meditation | Skill::Theology) {
            let ground = self.state.ground[check.ring as usize];
            let state = if ground < 0 { "Hallowed" } else { "Imbalanced" };
            terms.modify(ground.into(), || format!("{state} ground of {}", check.ring));
        }
        for modifier in self.changes_to(check) {
            if let Change::Tn(amount) = modifier.change {
                terms.term(amount.into(), || format!("from earlier ({})", self.describe(modifier)));
            }
        }
        terms.modify(check.extras.tn.into(), || "the GM's modifier".into());
        terms.make(terms.total().max(1), || "a TN is at least 1".into());
        terms
    }

    #[cold]
    fn highest_tn<T: Terms>(&self, check: &Check, first: T) -> T {
        let others = check.targets[1..].iter().map(|&target| self.tn_against::<T>(check, Some(target)));
        others.fold(first, |highest, next| if next.total() > highest.total() { next } else { highest })
    }

    /// The part of a TN that can differ from one target to the next.
    #[inline(always)]
    fn tn_against<T: Terms>(&self, check: &Check, target: Option<Who>) -> T {
        let mut terms = T::default();
        let other = target.unwrap_or(check.who);
        let mut attribute = |attribute: Attribute| {
            terms.term(self.attribute(other, attribute), || format!("{}'s {}", self.name(other), attribute.word()));
        };
        match check.action {
            Action::Persuade => {
                attribute(Attribute::Vigilance);
                let suits = self.standing(check.who, other) == Some(check.skill.suits());
                terms.modify(-i32::from(suits), || format!("{} suits their status", check.skill));
            }
            Action::Expel => attribute(Attribute::Focus),
            Action::Technique(id) => match self.technique(id).tn {
                Difficulty::Of(theirs) => attribute(theirs),
                Difficulty::Fixed(tn) => terms.term(tn, || self.technique(id).name.clone()),
            },
            Action::Entice { item } => {
                terms.term(self.sheet(other).intrigue, || format!("{}'s intrigue rank", self.name(other)));
                let rarity = self.state.items[usize::from(item)].rarity.unwrap_or(0);
                terms.term(-i32::from(rarity), || format!("rarity of {}", self.item_name(item.into())));
            }
            Action::ResistCompel => {
                terms.term(if check.ring == Ring::Void { 1 } else { 3 }, || {
                    format!("to resist Compel in {} stance", check.ring)
                });
                terms.modify(self.state.characters[check.who].resisted.into(), || "earlier resists".into());
            }
            Action::Compel | Action::Initiative | Action::Commune => terms.term(1, || "set by the rules".into()),
            Action::Unique { tn } | Action::Talisman { tn, .. } | Action::Resist { tn } | Action::Free { tn } => {
                terms.term(tn.into(), || "set by the GM".into());
            }
        }
        if target.is_none() || check.action.resists() {
            return terms;
        }
        let sheet = self.sheet(other);
        if check.skill.group() == SkillGroup::Social && !sheet.player && other != check.who {
            terms.modify(sheet.demeanor[check.ring as usize].into(), || {
                format!("their demeanor against {}", check.ring)
            });
        }
        if self.types(check.action).has(ActionType::Scheme) {
            if self.state.characters[other].stance == Ring::Air {
                terms.term(if sheet.player && sheet.school_rank >= 4 { 2 } else { 1 }, || "their Air stance".into());
            }
            terms.modify(self.is_warded(check.who, other).into(), || "they carry a Sacred item".into());
        }
        terms
    }

    /// Whether `who` is a spirit, and `target` carries something Sacred.
    #[inline(always)]
    pub(crate) fn is_warded(&self, who: Who, target: Who) -> bool {
        self.sheet(who).is_spirit()
            && self.state.items.iter().any(|item| item.sacred && item.holder == target && item.quantity > 0)
    }

    #[inline(always)]
    pub(crate) fn pool(&self, check: &Check) -> Pool {
        let mut pool = Pool::new(self.sheet(check.who).ring(check.ring), self.ranks(check.who, check.skill));
        pool.compromised = self.is_compromised(check.who);
        if check.extras.edges.has(Edge::VoidPoint) {
            pool.boost(DieKind::Ring);
        }
        for modifier in self.changes_to(check) {
            match modifier.change {
                Change::Help(helper) if self.ranks(helper, check.skill) > 0 => pool.boost(DieKind::Skill),
                Change::Help(_) => pool.boost(DieKind::Ring),
                Change::Rerolls(dice) => pool.may_reroll = pool.may_reroll.saturating_add(dice),
                _ => {}
            }
        }
        let adversity = check.extras.edges.has(Edge::Adversity) || self.curse_on(check).is_some();
        pool.apply_traits(check.extras.edges.has(Edge::Distinction), adversity);
        if !self.state.pacts.is_empty() {
            pool.may_reroll =
                self.boon_rerolls(check).fold(pool.may_reroll, |rerolls, (_, dice)| rerolls.saturating_add(dice));
        }
        pool.keep = pool.keep.saturating_add(check.extras.emboldened.into());
        pool
    }

    /// The spirit whose curse is an adversity on this check.
    #[inline(always)]
    pub(crate) fn curse_on(&self, check: &Check) -> Option<Who> {
        let curse = self.state.curses.iter().find(|curse| (curse.on, curse.ring) == (check.who, Some(check.ring)))?;
        (!check.extras.edges.has(Edge::Uncursed)).then_some(curse.by)
    }

    /// Kept dice that come from earlier opportunities and techniques.
    #[inline]
    pub(crate) fn added_dice(&self, check: &Check) -> Symbols {
        let mut added = Symbols::default();
        for modifier in self.changes_to(check) {
            if let Change::Die(face) = modifier.change
                && check.pool.allows(face)
            {
                added += face.symbols();
            }
        }
        added
    }
}

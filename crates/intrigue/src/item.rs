//! Items, and the spirits sealed in them.

use veilkeep_engine::{Context, Group, Rule, Ruling, Who, capital, refuse, require, same, tell};

use crate::check::Check;
use crate::setup::{Label, MAX_ITEMS};
use crate::sheet::{Ring, Skill, SkillGroup};
use crate::state::Item;
use crate::{Intrigue, rule};

/// A sealing that the rules allow.
pub struct Sealing {
    spirit: Who,
    object: usize,
    stability: Option<i32>,
}

impl Intrigue {
    #[inline]
    pub(crate) fn held_by(&self, who: Who) -> impl Iterator<Item = usize> + Clone {
        self.state
            .items
            .iter()
            .enumerate()
            .filter(move |(_, item)| item.holder == who && item.quantity > 0)
            .map(|(place, _)| place)
    }

    pub(crate) fn item_name(&self, item: usize) -> &str {
        &self.setup.labels[item].name
    }

    /// The item with this id that `who` has or once had.
    pub(crate) fn item_of(&self, who: Who, id: &str) -> Option<usize> {
        (0..self.state.items.len())
            .find(|&item| self.state.items[item].holder == who && same(&self.setup.labels[item].id, id))
    }

    pub(crate) fn add_item(&mut self, label: Label, item: Item) -> usize {
        self.setup_mut().labels.push(label);
        self.state.items.push(item);
        self.state.items.len() - 1
    }

    pub(crate) fn ensure_room_for_items(&self, more: usize) -> Ruling {
        if self.state.items.len() + more > MAX_ITEMS {
            refuse!(rule::ENTICE_CHECK, "A scene can hold at most {MAX_ITEMS} items.");
        }
        Ok(())
    }

    pub(crate) fn give(&mut self, who: Who, id: &str, rarity: Option<u8>, cx: &mut impl Context) -> Ruling {
        self.ensure_room_for_items(1)?;
        let item = self.item_of(who, id).unwrap_or_else(|| {
            let (label, item) = self.setup.new_item(id, who);
            self.add_item(label, Item { quantity: 0, ..item })
        });
        let held = &mut self.state.items[item];
        (held.quantity, held.rarity) = (held.quantity.saturating_add(1), rarity.or(held.rarity));
        tell!(cx, Override(""), self.is_open(who), "{} now has {}.", self.name(who), self.item_name(item));
        Ok(())
    }

    /// Makes sure that `who` can give an item away, and gives its rarity.
    pub(crate) fn offerable(&self, who: Who, place: usize, rule: Rule, cx: &mut impl Context) -> Ruling<i32> {
        let Some(item) = self.state.items.get(place).filter(|item| item.holder == who && item.quantity > 0) else {
            let held: Vec<&str> = self.held_by(who).map(|item| self.setup.labels[item].id.as_str()).collect();
            let held = if held.is_empty() { "nothing".into() } else { veilkeep_engine::list(held) };
            refuse!(rule, "{} does not hold that. They have {held}.", self.name(who));
        };
        let label = &self.setup.labels[place];
        require!(cx, item.holds.is_none(), rule, "A spirit is sealed in {}.", label.name);
        let Some(rarity) = item.rarity else {
            refuse!(
                rule,
                "{} has no rarity yet. Give it one: `set {} rarity {} N`.",
                label.name,
                self.sheet(who).id,
                label.id
            );
        };
        Ok(rarity.into())
    }

    pub(crate) fn can_hold_spirit(&self, item: usize) -> bool {
        self.state
            .items
            .get(item)
            .is_some_and(|item| item.quantity > 0 && item.holds.is_none() && self.state.characters[item.holder].present)
    }

    pub(crate) fn prepare_seal(
        &self,
        id: u8,
        who: Who,
        talisman: bool,
        object: Option<usize>,
        cx: &mut impl Context,
    ) -> Ruling<Sealing> {
        let (brief, maker) = (self.brief(id), self.sheet(who));
        let (Some(spirit), Some(object)) =
            (brief.target, object.or(brief.object).filter(|&item| self.can_hold_spirit(item)))
        else {
            refuse!(
                rule::SEAL_OUTCOME,
                "{} is not at hand and empty. Name another: `{} seal in ITEM`.",
                object.or(brief.object).map_or("The object".into(), |item| capital(self.item_name(item))),
                maker.id
            );
        };
        let mut stability = None;
        if talisman {
            require!(
                cx,
                maker.way_of_names,
                rule::SEAL_TALISMAN,
                "Only the Way of Names makes talismans, and {} is not trained in it.",
                maker.name
            );
            let named = self.state.characters[who].knows_names.has(spirit);
            require!(
                cx,
                named,
                rule::SEAL_TALISMAN,
                "{} does not know the true name of {}.",
                maker.name,
                self.name(spirit)
            );
            let spare = self.objective(id).momentum - self.state.due.last().map_or(0, |due| due.1);
            let (design, scholar) = (maker.skill(Skill::Design), self.sheet(spirit).group(SkillGroup::Scholar));
            stability = Some((spare + i32::from(design) - i32::from(scholar)).max(1));
            tell!(
                cx,
                rule::SEAL_TALISMAN,
                false,
                "The talisman's Stability will be {spare} spare momentum + Design {design} - the spirit's Scholar \
                 {scholar}, and at least 1."
            );
        }
        Ok(Sealing { spirit, object, stability })
    }

    pub(crate) fn seal(&mut self, Sealing { spirit, object, stability }: Sealing, cx: &mut impl Context) {
        let tainted = self.sheet(spirit).tainted;
        let item = &mut self.state.items[object];
        (item.holds, item.stability, item.sacred, item.unholy) = (Some(spirit), stability, !tainted, tainted);
        self.state.characters[spirit].sealed = true;
        let (name, quality) = (self.item_name(object), if tainted { "Unholy" } else { "Sacred" });
        tell!(
            cx,
            Outcome(rule::SEAL_OUTCOME),
            self.is_seen(spirit),
            "{} is sealed in {name}, which is now {quality}.",
            self.name(spirit)
        );
        if let (Some(stability), Some((ring, rank))) = (stability, self.invocation_in(object)) {
            tell!(
                cx,
                rule::SEAL_TALISMAN,
                self.is_seen(spirit),
                "It is a talisman of Stability {stability}, holding one {ring} invocation of up to rank {rank}."
            );
        }
        let hosts: Group = self.hosts(spirit).collect();
        hosts.iter().for_each(|host| self.end_possession(host, rule::SEAL_OUTCOME, cx));
        self.depart(spirit, "is gone from the scene", rule::SEAL_OUTCOME, cx);
    }

    /// The ring and highest rank of the invocation that a talisman holds.
    pub(crate) fn invocation_in(&self, item: usize) -> Option<(Ring, u8)> {
        let item = self.state.items.get(item).filter(|item| item.stability.is_some())?;
        let spirit = self.sheet(item.holds?);
        Some((spirit.highest_ring(), spirit.ring(spirit.highest_ring())))
    }

    pub(crate) fn ensure_talisman_is_usable(&self, who: Who, item: usize, cx: &mut impl Context) -> Ruling {
        let (name, stance) = (self.name(who), self.state.characters[who].stance);
        let Some((ring, _)) = self.invocation_in(item).filter(|_| self.held_by(who).any(|held| held == item)) else {
            refuse!(rule::SEAL_TALISMAN, "{name} holds no such talisman.");
        };
        require!(
            cx,
            self.sheet(who).way_of_names,
            rule::SEAL_TALISMAN,
            "Only the Way of Names can call on a talisman."
        );
        require!(
            cx,
            ring == stance,
            rule::ROUND_STANCE,
            "This talisman needs {ring} stance, and {name} is in {stance}."
        );
        Ok(())
    }

    pub(crate) fn work_talisman(&mut self, item: usize, check: &Check, cx: &mut impl Context) {
        let named = &self.setup.labels[item].invocation;
        let invocation = if named.is_empty() { "its invocation" } else { named };
        tell!(cx, rule::SEAL_TALISMAN, self.is_open(check.who), "The talisman works {invocation}.");
    }

    pub(crate) fn damage(&mut self, item: usize, cx: &mut impl Context) -> Ruling {
        let Some(stability) = self.state.items[item].stability else {
            refuse!(
                rule::SEAL_TALISMAN,
                "{} is no talisman, so it has no Stability to lose. `destroy` breaks it.",
                self.item_name(item)
            );
        };
        self.state.items[item].stability = Some(stability - 1);
        let public = self.is_open(self.state.items[item].holder);
        tell!(cx, rule::SEAL_TALISMAN, public, "{} is damaged: Stability {}.", self.item_name(item), stability - 1);
        if stability <= 1 {
            self.destroy(item, cx);
        }
        Ok(())
    }

    pub(crate) fn destroy(&mut self, place: usize, cx: &mut impl Context) {
        let Item { holder, quantity, holds, .. } = self.state.items[place];
        let item = &mut self.state.items[place];
        (item.quantity, item.holds, item.stability) = (quantity.saturating_sub(1), None, None);
        tell!(cx, rule::SEAL_OUTCOME, self.is_open(holder), "{} is destroyed.", self.item_name(place));
        if let Some(spirit) = holds {
            let item = &mut self.state.items[place];
            (item.sacred, item.unholy) = (false, false);
            self.state.characters[spirit].sealed = false;
            self.arrive(spirit);
            tell!(cx, Outcome(rule::SEAL_OUTCOME), self.is_seen(spirit), "{} is loose.", self.name(spirit));
        }
    }
}

//! Reading typed commands.

mod check;
mod fiat;

use veilkeep_engine::{Error, Game, Who, Words, keywords};

use crate::Intrigue;
use crate::command::{Answer, Deed, Order};

keywords! {
    /// What follows a character's id, apart from checks and dice.
    enum Verb {
        Stance = "stance", Assist = "assist", Calm = "calm", Pass = "pass", Unmask = "unmask", Offer = "offer",
        Pursue = "pursue", Possess = "possess", Release = "release", Goal = "goal", Obey = "obey", Seal = "seal",
        Wait = "wait", Request = "request", Leave = "leave", Accede = "accede", Flee = "flee", Manifest = "manifest",
    }
}

/// Stands for an item that the character does not have, which is for a rule to refuse.
const NO_ITEM: u16 = u16::MAX;

impl Intrigue {
    pub(crate) fn read_order(&self, words: &mut Words<'_>) -> Result<Order, Error> {
        words.by_someone_or(self.cast(), |who, words| self.read_deed(who, words), |words| self.read_table_order(words))
    }

    fn read_table_order(&self, words: &mut Words<'_>) -> Result<Order, Error> {
        if words.take("end") {
            return words
                .need("`round` or `scene`", |words| words.choose([("round", true), ("scene", false)]))
                .map(|round| if round { Order::EndRound } else { Order::EndScene });
        }
        if words.take("initiative") {
            return Ok(Order::RollInitiative);
        }
        if words.take("auto") {
            return Ok(Order::Auto(words.choose(self.cast())));
        }
        if let Some(order) = self.read_dice_order(None, words)? {
            return Ok(order);
        }
        self.read_fiat(words).map(|fiat| Order::Gm(Box::new(fiat)))
    }

    fn read_deed(&self, who: Who, words: &mut Words<'_>) -> Result<Order, Error> {
        if let Some(order) = self.read_check(who, words)? {
            return Ok(order);
        }
        if let Some(order) = self.read_dice_order(Some(who), words)? {
            return Ok(order);
        }
        let (act, answer) = (|deed| Ok(Order::Act(who, deed)), |answer| Ok(Order::Answer(who, answer)));
        match words.need("an action, such as `persuade`", Words::keyword)? {
            Verb::Stance => act(Deed::Stance(words.need("a ring", Words::keyword)?)),
            Verb::Assist => act(Deed::Assist(self.who(words)?)),
            Verb::Calm => act(Deed::Calm),
            Verb::Pass => act(Deed::Pass),
            Verb::Unmask => act(Deed::Unmask),
            Verb::Offer => act(Deed::Offer(self.read_own_item(who, words)?.into())),
            Verb::Pursue => act(Deed::Pursue(words.need("an objective", |words| self.read_objective_id(words))?)),
            Verb::Possess => act(Deed::Possess(self.who(words)?)),
            Verb::Release => act(Deed::Release),
            Verb::Goal => act(Deed::Goal(words.text("the goal")?)),
            Verb::Obey => act(Deed::Obey),
            Verb::Seal => {
                let talisman = words.take("talisman");
                let object = words.take("in").then(|| self.read_item(Some(who), words)).transpose()?;
                answer(Answer::Seal { talisman, object })
            }
            Verb::Wait => answer(Answer::Wait),
            Verb::Request => answer(Answer::Request),
            Verb::Leave => answer(Answer::Leave),
            Verb::Accede => answer(Answer::Accede(words.text("").unwrap_or_default())),
            Verb::Flee => answer(Answer::Flee),
            Verb::Manifest => answer(Answer::Manifest),
        }
    }

    pub(crate) fn read_objective_id(&self, words: &mut Words<'_>) -> Option<u8> {
        words.choose(self.objectives().map(|id| (&self.brief(id).id, id)))
    }

    fn read_own_item(&self, who: Who, words: &mut Words<'_>) -> Result<u16, Error> {
        let held = words.choose(self.held_by(who).map(|item| (&self.setup.labels[item].id, item as u16)));
        held.or_else(|| words.read(|word| (word != "=").then_some(NO_ITEM))).ok_or_else(|| words.expected("an item"))
    }

    /// Reads `[WHO] ITEM`. Without a holder, the id must be `likely`'s or the only one of its kind.
    fn read_item(&self, likely: Option<Who>, words: &mut Words<'_>) -> Result<usize, Error> {
        let holder = words.choose(self.cast());
        let items =
            self.everyone().filter(|&who| holder.is_none_or(|holder| holder == who)).flat_map(|who| self.held_by(who));
        let items: Vec<usize> = items.collect();
        let id = words.need("an item", |words| {
            words.choose(items.iter().map(|&item| &self.setup.labels[item].id).map(|id| (id, id)))
        })?;
        let matching: Vec<usize> = items.iter().copied().filter(|&item| self.setup.labels[item].id == *id).collect();
        match (matching.iter().find(|&&item| Some(self.state.items[item].holder) == likely), matching.as_slice()) {
            (Some(&item), _) | (_, &[item]) => Ok(item),
            _ => Err(Error::Input(format!("Several characters have `{id}`. Put the holder's id before it."))),
        }
    }
}

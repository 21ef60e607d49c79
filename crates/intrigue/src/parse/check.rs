//! Reading checks, dice and spends.

use veilkeep_engine::{Error, Game, Keyword, Refusal, Who, Words, count, keywords, same};

use crate::command::{Action, Attempt, Choice, Edge, Extras, Few, Order, Picks, Roll, Spend};
use crate::dice::{Face, MAX_DICE, Symbols};
use crate::opportunity::OFFERS;
use crate::sheet::{Skill, SkillGroup, TraitKind, range};
use crate::{Intrigue, rule};

keywords! {
    enum Verb {
        Persuade = "persuade", Entice = "entice", Compel = "compel", Resists = "resists", Use = "use",
        Attempt = "attempt", Check = "check", Invoke = "invoke", Initiative = "initiative", Commune = "commune",
        Expel = "expel",
    }
}

keywords! {
    enum DiceVerb { Keep = "keep", Reroll = "reroll", Drop = "drop", Bonus = "bonus", Spend = "spend" }
}

/// A face, with its letters in either order.
fn face_named(word: &str) -> Option<Face> {
    let blank = ["-", "b", "_"].iter().any(|short| same(short, word)).then_some(Face::Blank);
    blank.or_else(|| Face::named(word)).or_else(|| Face::named(&word.chars().rev().collect::<String>()))
}

fn read_faces(words: &mut Words<'_>) -> Vec<Face> {
    let next = |words: &mut Words<'_>| {
        words.read(|word| (word == "/").then_some(()));
        words.read(face_named).or_else(|| words.keyword())
    };
    std::iter::from_fn(|| next(words)).collect()
}

/// Reads counts of symbols, however they are spaced: `4s 1t`, `4s1t`, `4 s 1 t`. A number alone is successes.
fn read_symbols(words: &mut Words<'_>) -> Result<Symbols, Error> {
    let is_part = |word: &&str| word.chars().all(|c| c.is_ascii_digit() || "seotSEOT".contains(c));
    let parts: Vec<&str> = std::iter::from_fn(|| words.read(|word| Some(word).filter(is_part))).collect();
    let bad = || {
        Error::Input(format!(
            "Expected kept symbols such as `3s 1o 2t`, each count up to 99, but found `{}`.",
            if parts.is_empty() { words.rest().into() } else { parts.join(" ") }
        ))
    };
    let text = parts.join(" ").to_ascii_lowercase();
    let mut counts = [0u8; 3];
    for part in text.split_inclusive(['s', 'e', 'o', 't']) {
        let place = match part.chars().last() {
            Some('o') => 1,
            Some('t') => 2,
            Some('s' | 'e') => 0,
            _ if part == text => 0,
            _ => return Err(bad()),
        };
        let number: u8 = part.trim_end_matches(char::is_alphabetic).trim().parse().map_err(|_| bad())?;
        counts[place] = counts[place].checked_add(number).filter(|&sum| sum < 100).ok_or_else(bad)?;
    }
    if parts.is_empty() {
        Err(bad())
    } else {
        Ok(Symbols { successes: counts[0], opportunities: counts[1], strife: counts[2] })
    }
}

fn read_picks(words: &mut Words<'_>) -> Result<Picks, Error> {
    let mut numbers = Vec::new();
    while let Some(number) = words.maybe_number(1..=MAX_DICE.into())? {
        numbers.push(number as usize - 1);
    }
    Ok(match if numbers.is_empty() { read_faces(words) } else { Vec::new() } {
        faces if faces.is_empty() => Picks::Numbers(numbers),
        faces => Picks::Faces(faces),
    })
}

fn read_tn(words: &mut Words<'_>) -> Result<u8, Error> {
    words.need("`tn` and a number", |words| words.take("tn").then_some(()))?;
    Ok(words.number("a TN", range::TN)? as u8)
}

impl Intrigue {
    fn read_targets(&self, words: &mut Words<'_>) -> Result<Few, Error> {
        let mut targets = Few::one(self.who(words)?);
        while let Some(target) = words.choose(self.cast()) {
            if !targets.add(target) {
                return Err(Error::Input("A check can have at most 7 targets.".into()));
            }
        }
        Ok(targets)
    }

    fn read_targets_after(&self, word: &str, words: &mut Words<'_>) -> Result<Few, Error> {
        if words.take(word) { self.read_targets(words) } else { Ok(Few::NONE) }
    }

    pub(super) fn read_check(&self, who: Who, words: &mut Words<'_>) -> Result<Option<Order>, Error> {
        let Some(verb) = words.keyword().or_else(|| words.read(|word| same(word, "resist").then_some(Verb::Resists)))
        else {
            return Ok(None);
        };
        let mut attempt = Attempt::new(who, Action::Persuade, Few::NONE);
        match verb {
            Verb::Persuade => {
                attempt.targets = self.read_targets(words)?;
                attempt.skill =
                    words.choose(Skill::SOCIAL.map(|skill| (skill.word(), skill))).or_else(|| words.read(Skill::named));
                words.read(|word| same(word, SkillGroup::Social.word()).then_some(()));
            }
            Verb::Entice => {
                attempt.targets = Few::one(self.who(words)?);
                attempt.action = Action::Entice { item: self.read_own_item(who, words)? };
            }
            Verb::Compel => (attempt.action, attempt.targets) = (Action::Compel, Few::one(self.who(words)?)),
            Verb::Resists => {
                attempt.action = Action::ResistCompel;
                if let Some(skill) = words.keyword() {
                    attempt.skill = Some(skill);
                    attempt.action = Action::Resist { tn: self.read_resist_tn(who, words)? };
                    attempt.targets = self.read_targets_after("against", words)?;
                }
            }
            Verb::Use => {
                attempt.action = Action::Technique(self.read_technique(who, words)?);
                attempt.targets = self.read_targets_after("on", words)?;
            }
            Verb::Attempt | Verb::Check => {
                attempt.skill = Some(words.need("a skill", Words::keyword)?);
                let tn = read_tn(words)?;
                attempt.action = if verb == Verb::Check { Action::Free { tn } } else { Action::Unique { tn } };
                attempt.ring = if verb == Verb::Check { words.keyword() } else { None };
                attempt.targets = self.read_targets_after("on", words)?;
            }
            Verb::Invoke => {
                attempt.action = Action::Talisman { item: self.read_own_item(who, words)?, tn: read_tn(words)? };
                attempt.targets = self.read_targets_after("on", words)?;
            }
            Verb::Initiative => (attempt.action, attempt.ring) = (Action::Initiative, words.keyword()),
            Verb::Commune => {
                attempt.action = Action::Commune;
                attempt.targets = words.choose(self.cast()).or_else(|| self.main_spirit()).map_or(Few::NONE, Few::one);
            }
            Verb::Expel => {
                attempt.action = Action::Expel;
                attempt.targets = self.state.characters[who].possession.map_or(Few::NONE, |hold| Few::one(hold.by));
            }
        }
        let (mut roll, mut spends) = (Roll::Program, Vec::new());
        loop {
            if words.take("=") {
                let is_count = words.peek().is_none_or(|word| face_named(word).is_none());
                roll = if is_count { Roll::Result(read_symbols(words)?) } else { Roll::Faces(read_faces(words)) };
            } else if matches!(roll, Roll::Program) && words.take("best") {
                roll = Roll::Best;
            } else if words.take("spend") {
                self.read_spends(Some(attempt.action), &mut spends, words)?;
            } else if !self.read_edge(who, &mut attempt.extras, words)?
                && !self.read_late_extra(&mut attempt.extras, words)?
            {
                return Ok(Some(Order::Check(attempt, roll, spends)));
            }
        }
    }

    /// Reads `tn 3 [void 1]`, where a ring's own TN holds in that stance.
    fn read_resist_tn(&self, who: Who, words: &mut Words<'_>) -> Result<u8, Error> {
        let mut tn = read_tn(words)?;
        while let Some(ring) = words.keyword() {
            let in_ring = words.number("that ring's TN", range::TN)? as u8;
            if self.state.characters[who].stance == ring {
                tn = in_ring;
            }
        }
        Ok(tn)
    }

    fn read_edge(&self, who: Who, extras: &mut Extras, words: &mut Words<'_>) -> Result<bool, Error> {
        if words.take("tn") {
            let veilkeep_engine::Change::By(step @ -20..=20) = words.change()? else {
                return Err(Error::Input("Give a change to the TN with its sign, from `tn -20` to `tn +20`.".into()));
            };
            extras.tn = step as i8;
            return Ok(true);
        }
        let own_traits = self.sheet(who).traits.iter().map(|(id, kind)| {
            let edge = match kind {
                TraitKind::Distinction => Edge::Distinction,
                TraitKind::Adversity => Edge::Adversity,
                TraitKind::Passion => Edge::Passion,
                TraitKind::Anxiety => Edge::Anxiety,
            };
            (id, edge)
        });
        let edge = words.keyword().or_else(|| words.choose(own_traits));
        Ok(edge.map(|edge| extras.edges.set(edge, true)).is_some())
    }

    fn read_technique(&self, who: Who, words: &mut Words<'_>) -> Result<u16, Error> {
        if let Some(id) = words.choose(self.setup.techniques.iter().zip(0..).map(|(known, id)| (&known.id, id))) {
            return Ok(id);
        }
        let learned = self.sheet(who).learned.iter().map(|learned| (&learned.id, learned));
        let learned = words.need("a technique", |words| words.choose(learned))?;
        Err(Error::Input(format!(
            "Nothing says what {} does. Define `techniques.{}` in the scene or a pack, or roll it with `attempt`.",
            learned.name, learned.id
        )))
    }

    fn read_late_extra(&self, extras: &mut Extras, words: &mut Words<'_>) -> Result<bool, Error> {
        if words.take("centered") {
            extras.centered = true;
        } else if words.take("emboldened") {
            extras.emboldened = true;
        } else if words.take("absorb") {
            self.read_targets(words)?.iter().for_each(|&helper| _ = extras.absorbers.add(helper));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub(super) fn read_dice_order(&self, who: Option<Who>, words: &mut Words<'_>) -> Result<Option<Order>, Error> {
        let Some(verb) = words.keyword() else { return Ok(None) };
        let in_hand = self.state.rolling.as_ref().map(|rolling| &rolling.check).or(self
            .state
            .last_check
            .as_ref()
            .map(|last| &last.check));
        let (action, mut extras, mut spends) = (in_hand.map(|check| check.action), Extras::default(), Vec::new());
        let faces = |words: &mut Words<'_>| {
            if words.take("=") {
                words.need("a face", |words| Some(read_faces(words)).filter(|faces| !faces.is_empty()))
            } else {
                Ok(Vec::new())
            }
        };
        let choice = match verb {
            DiceVerb::Spend => {
                return self.read_spends(action, &mut spends, words).map(|()| Some(Order::Spend(who, spends)));
            }
            DiceVerb::Keep if words.take("best") => Choice::Best,
            DiceVerb::Keep if words.take("none") => Choice::Drop,
            DiceVerb::Keep => Choice::Keep(read_picks(words)?),
            DiceVerb::Drop => Choice::Drop,
            DiceVerb::Reroll => match read_picks(words)? {
                Picks::Numbers(none) if none.is_empty() => {
                    return Err(words.expected("the numbers or faces of the dice"));
                }
                picks => Choice::Reroll(picks, faces(words)?),
            },
            DiceVerb::Bonus => match (words.keyword(), faces(words)?.as_slice()) {
                (_, [_, _, ..]) => return Err(Error::Input("Bonus dice come one at a time: give one face.".into())),
                (kind, face) => Choice::Bonus(kind, face.first().copied()),
            },
        };
        loop {
            if words.take("spend") {
                self.read_spends(action, &mut spends, words)?;
            } else if !self.read_late_extra(&mut extras, words)? {
                return Ok(Some(Order::Dice(who, choice, extras, spends)));
            }
        }
    }

    fn read_spends(&self, action: Option<Action>, spends: &mut Vec<Spend>, words: &mut Words<'_>) -> Result<(), Error> {
        spends.push(
            self.read_spend(action, words)?.ok_or_else(|| words.expected("something to spend opportunities on"))?,
        );
        loop {
            let joined = words.read(|word| (same(word, "and") || same(word, "spend")).then_some(())).is_some();
            match self.read_spend(action, words)? {
                Some(spend) => spends.push(spend),
                None if joined => return Err(words.expected("something to spend opportunities on")),
                None => return Ok(()),
            }
        }
    }

    fn read_spend(&self, action: Option<Action>, words: &mut Words<'_>) -> Result<Option<Spend>, Error> {
        if let Some(Action::Technique(id)) = action {
            let effects = self.technique(id).effects.iter().zip(0..);
            let options = effects.filter_map(|(effect, place)| {
                effect.option.as_ref().map(|(word, cost)| (word, Spend::Option(id, place, *cost)))
            });
            if let Some(spend) = words.choose(options) {
                return Ok(Some(spend));
            }
        }
        let Some(word) = words.choose(OFFERS.iter().map(|offer| (offer.word, offer.word))) else { return Ok(None) };
        let cost = |words: &mut Words<'_>| words.maybe_number(1..=99).map(|cost| cost.unwrap_or(1) as u8);
        let spend = match word {
            "insight" => Spend::Insight(words.keyword()),
            "erode" => Spend::Erode(cost(words)?),
            "focus" => Spend::Focus,
            "ease" => Spend::Ease,
            "center" => Spend::Center,
            "strife" => Spend::Strife(cost(words)?),
            "assist" => Spend::Assist(self.who(words)?),
            "read" => Spend::Read(self.who(words)?),
            "soothe" => Spend::Soothe(self.who(words)?),
            "provoke" => Spend::Provoke(self.who(words)?),
            "relax" => Spend::Relax,
            "attune" => Spend::Attune(words.need("a ring", Words::keyword)?),
            "hinder" => Spend::Hinder(self.who(words)?),
            "spur" => Spend::Spur(self.who(words)?),
            "flow" => Spend::Flow,
            "probe" => Spend::Probe(self.who(words)?),
            "inflict" => Spend::Inflict(self.who(words)?, words.need("a condition", Words::keyword)?, cost(words)?),
            _ => Spend::Note(cost(words)?, words.text("what the opportunities do")?),
        };
        match words.maybe_number(0..=99)? {
            Some(stated) if stated != i32::from(spend.cost()) => {
                let rule = if stated < i32::from(spend.cost()) { spend.rule() } else { rule::CHECK_RESOLVE };
                let message = format!(
                    "`{word}` costs {} and is used once a check, so {stated} cannot be spent on it.",
                    count(spend.cost(), "opportunity")
                );
                Err(Error::Refused(Refusal::boxed(rule, false, || message)))
            }
            _ => Ok(Some(spend)),
        }
    }
}

//! Reading the GM's own moves.

use veilkeep_engine::{Error, Game, Keyword, Words, inline, keywords};

use crate::Intrigue;
use crate::command::{CurseEdit, Fiat, Number, PactEdit};
use crate::pact::NarrativeBoon;
use crate::sheet::{Sheet, range};

keywords! {
    enum Verb {
        Set = "set", Condition = "condition", Taint = "taint", Teach = "teach", Give = "give", Join = "join",
        Objective = "objective", Abandon = "abandon", Complication = "complication", Omen = "omen",
        Unveil = "unveil", Barrier = "barrier", Ground = "ground", Reveal = "reveal", Hide = "hide", Pact = "pact",
        Curse = "curse", Talisman = "talisman", Damage = "damage", Destroy = "destroy", Note = "note", Say = "say",
    }
}

keywords! {
    enum Clause {
        Terms = "terms", Domain = "domain", Boon = "boon", Narrative = "narrative", Inside = "inside",
        Outside = "outside", Break = "break",
    }
}

impl Intrigue {
    pub(super) fn read_fiat(&self, words: &mut Words<'_>) -> Result<Fiat, Error> {
        Ok(match words.need("a character or a command", Words::keyword)? {
            Verb::Set => {
                Fiat::Set(self.read_number(words)?, if words.take("formula") { None } else { Some(words.change()?) })
            }
            Verb::Condition => {
                Fiat::Condition(self.who(words)?, words.need("a condition", Words::keyword)?, words.switch())
            }
            Verb::Taint => Fiat::Taint(self.who(words)?, words.need("a ring", Words::keyword)?, words.switch()),
            Verb::Teach => Fiat::Teach(self.who(words)?, self.who(words)?),
            Verb::Give => {
                let who = self.who(words)?;
                words.offer(self.setup.offerings.iter().map(|offering| &offering.id));
                let id = words.id("an item's id")?;
                words.take("rarity");
                Fiat::Give(who, id, words.maybe_number(range::RARITY)?.map(|rarity| rarity as u8))
            }
            Verb::Join => self.read_join(words)?,
            Verb::Objective => {
                let id = words.new_id(|id| self.has_id(id))?;
                let (brief, objective, waived) = inline(&id, words, |field| self.read_objective(field))?;
                if waived {
                    return Err(Error::Input("`waive = true` is for files. Put `waive` before the command.".into()));
                }
                Fiat::Objective(brief, objective)
            }
            Verb::Abandon => Fiat::Abandon(words.need("an objective", |words| self.read_objective_id(words))?),
            Verb::Complication => {
                let kinds = self
                    .setup
                    .complications
                    .iter()
                    .enumerate()
                    .map(|(kind, complication)| (&complication.sheet.id, kind));
                Fiat::Complication(words.need("a complication", |words| words.choose(kinds))?)
            }
            Verb::Omen => {
                let (element, place) = (words.keyword(), words.keyword());
                Fiat::Omen(element.or_else(|| words.keyword()), place)
            }
            Verb::Unveil => Fiat::Unveil,
            Verb::Barrier => Fiat::Barrier(words.switch()),
            Verb::Ground => {
                Fiat::Ground(words.need("a ring", Words::keyword)?, words.need("the ground's state", Words::keyword)?)
            }
            Verb::Reveal => match words.choose(self.cast()) {
                Some(who) => Fiat::Reveal(who, words.keyword()),
                None => Fiat::RevealObjective(
                    words.need("a character or an objective", |words| self.read_objective_id(words))?,
                    words.take("difficulty"),
                ),
            },
            Verb::Hide => Fiat::Hide(self.who(words)?),
            Verb::Pact => Fiat::Pact(self.who(words)?, read_pact_edit(words)?),
            Verb::Curse => {
                let (on, by) = (self.who(words)?, words.take("by").then(|| self.who(words)).transpose()?);
                Fiat::Curse(on, by, read_curse_edit(words)?)
            }
            Verb::Talisman => Fiat::NameInvocation(self.read_item(None, words)?, words.text("the invocation's name")?),
            Verb::Damage => Fiat::Damage(self.read_item(None, words)?),
            Verb::Destroy => Fiat::Destroy(self.read_item(None, words)?),
            Verb::Note => Fiat::Note(words.text("the note")?, false),
            Verb::Say => Fiat::Note(words.text("what the players are told")?, true),
        })
    }

    fn read_join(&self, words: &mut Words<'_>) -> Result<Fiat, Error> {
        if words.is_at_last_word() {
            return Ok(Fiat::Join(self.who(words)?));
        }
        let id = words.new_id(|id| self.has_id(id))?;
        let mut base = Sheet::new(&id);
        if words.take("like") {
            let ready = self.setup.ready.iter().filter(|ready| !self.is_cast(&ready.sheet.id));
            if let Some(ready) = words.choose(ready.map(|ready| (&ready.sheet.id, ready))) {
                let newcomer = inline(&id, words, |field| Some(self.read_over(ready, &id, &mut field.table())))?;
                return Ok(Fiat::Add(Box::new(newcomer)));
            }
            base = Sheet {
                id: id.clone(),
                name: id.clone(),
                identity: base.identity,
                player: false,
                ..self.sheet(self.who(words)?).clone()
            };
        }
        inline(&id, words, |field| Some(self.read_newcomer(&mut field.table(), base))).map(Box::new).map(Fiat::Add)
    }

    fn read_number(&self, words: &mut Words<'_>) -> Result<Number, Error> {
        // A character and an objective may share an id, and the word after it tells them apart.
        let mut ahead = words.clone();
        if let Some(id) = self.read_objective_id(&mut ahead) {
            let number = ahead.choose([("momentum", Number::Momentum(id)), ("difficulty", Number::Difficulty(id))]);
            if number.is_some() || words.clone().choose(self.cast()).is_none() {
                *words = ahead;
                return number.ok_or_else(|| words.expected("`momentum` or `difficulty`"));
            }
        }
        words.offer(self.setup.briefs.iter().map(|brief| &brief.id));
        let Some(who) = words.choose(self.cast()) else {
            return words.need("a character, an objective, `round` or `tn`", |words| {
                words.choose([("round", Number::Round), ("tn", Number::Tn)])
            });
        };
        if words.take("demeanor") {
            return Ok(Number::Demeanor(who, words.need("a ring", Words::keyword)?));
        }
        if let Some(stat) = words.keyword() {
            let items = (0..self.state.items.len()).filter(|&item| self.state.items[item].holder == who);
            return Ok(Number::Item(
                words.need("one of their items", |words| {
                    words.choose(items.map(|item| (&self.setup.labels[item].id, item)))
                })?,
                stat,
            ));
        }
        words.need("what to set, such as `strife`", |words| {
            (words.keyword().map(|stat| Number::Of(who, stat)))
                .or_else(|| words.keyword().map(|attribute| Number::Attribute(who, attribute)))
                .or_else(|| words.keyword().map(|ring| Number::Ring(who, ring)))
                .or_else(|| words.keyword().map(|skill| Number::Skill(who, skill)))
                .or_else(|| words.keyword().map(|group| Number::Group(who, group)))
        })
    }
}

fn read_pact_edit(words: &mut Words<'_>) -> Result<PactEdit, Error> {
    Ok(match words.need("what to do with the pact", Words::keyword)? {
        Clause::Terms => PactEdit::Terms(words.text("the terms")?),
        Clause::Domain => PactEdit::Domain(words.text("the domain")?),
        Clause::Boon => {
            let boon = words.keyword().or_else(|| Keyword::named(words.rest()).inspect(|_| _ = words.text("")));
            PactEdit::Boon(boon.ok_or_else(|| words.expected("a boon"))?)
        }
        Clause::Narrative => {
            words.offer(NarrativeBoon::ALL.iter().map(|boon| boon.word()));
            PactEdit::Narrative(words.text("a narrative boon, or the table's own,")?)
        }
        Clause::Inside => PactEdit::Inside(true),
        Clause::Outside => PactEdit::Inside(false),
        Clause::Break => PactEdit::Break,
    })
}

fn read_curse_edit(words: &mut Words<'_>) -> Result<CurseEdit, Error> {
    if words.take("lift") {
        return Ok(CurseEdit::Lift);
    }
    let ring = words.keyword();
    let scenes = words.take("scenes").then(|| words.number("how many more scenes", 0..=99)).transpose()?;
    Ok(CurseEdit::Lay { ring, scenes: scenes.map(|scenes| scenes as u8) })
}

//! Reading typed commands.

use veilkeep_engine::{Error, Game, Group, Who, Words, fold, inline, keywords, same};

use crate::War;
use crate::command::{Cast, Deed, Fiat, Number, Order, Purchase, Roll, Source};
use crate::effect::MAX_AMOUNT;
use crate::roll::MAX_BOON;
use crate::sheet::{Attribute, Sheet, TOKENS};
use crate::state::{MAX_INCHES, Point};

keywords! {
    enum Verb {
        Initiate = "initiate", Extend = "extend", Flex = "flex", Shift = "shift", End = "end", Throw = "throw",
        Move = "move", Strike = "strike", Ready = "ready", Carry = "carry", Rest = "rest", Inspire = "inspire",
        Resists = "resists", Leave = "leave",
    }
}

keywords! {
    enum HostVerb {
        Wear = "wear", Restore = "restore", Recover = "recover", Falter = "falter", Place = "place", Hide = "hide",
        Reveal = "reveal", Indistinct = "indistinct", Interact = "interact", Eye = "eye", Weaken = "weaken",
        Condition = "condition", Teach = "teach", Set = "set", Join = "join", Note = "note", Say = "say",
    }
}

fn read_point(words: &mut Words<'_>) -> Result<Point, Error> {
    let mut axis = || words.decimal(-MAX_INCHES..=MAX_INCHES);
    match (axis()?, axis()?, axis()?) {
        (Some(x), Some(y), height) => Ok(Point([x, y, height.unwrap_or(0.0)])),
        _ => Err(words.expected("a place in inches, such as `3 4`, or `3 4 2` with a height")),
    }
}

fn read_amount(what: &str, words: &mut Words<'_>) -> Result<i32, Error> {
    words.number(what, 0..=MAX_AMOUNT)
}

/// Any Tier is read, so that one too high is refused under its rule.
fn read_tier(words: &mut Words<'_>) -> Result<u8, Error> {
    Ok(words.number("a Tier", 1..=9)? as u8)
}

/// Reads one part of a roll, and tells whether there was one.
fn read_roll_part(roll: &mut Roll, words: &mut Words<'_>) -> Result<bool, Error> {
    if let Some(sign) = words.choose([("boon", 1), ("bane", -1)]) {
        roll.boon += sign * words.number("how much", 0..=MAX_BOON)?;
        if roll.boon.abs() > MAX_BOON {
            return Err(Error::Input(format!("A Check can have at most {MAX_BOON} Boon or Bane.")));
        }
    } else if words.take("adjust") {
        roll.adjustments += words.number("Adjustments for the roller, or against them if negative", -99..=99)?;
    } else if words.take("=") {
        let mut numbers = vec![words.number("the net, such as `+1`, or the dice", -14..=14)?];
        while let Some(face) = words.maybe_number(1..=12)? {
            numbers.push(face);
        }
        roll.source = match numbers[..] {
            [net] => Source::Net(net),
            [1..=12, ..] => Source::Faces(numbers.iter().map(|&face| face as u8).collect()),
            _ => return Err(Error::Input(format!("{} is not a face of a d12.", numbers[0]))),
        };
    } else {
        return Ok(false);
    }
    Ok(true)
}

impl War {
    pub(crate) fn read_order(&self, words: &mut Words<'_>) -> Result<Order, Error> {
        words.by_someone_or(self.cast(), |who, words| self.read_deed(who, words), |words| self.read_table_order(words))
    }

    fn read_table_order(&self, words: &mut Words<'_>) -> Result<Order, Error> {
        if let Some(order) = words.choose([("next", Order::Next), ("begin", Order::Begin), ("land", Order::Land)]) {
            return Ok(order);
        }
        if words.take("end") {
            return words.need("`scene`", |words| words.choose([("scene", Order::EndScene)]));
        }
        if words.take("auto") {
            return Ok(Order::Auto(words.choose(self.cast())));
        }
        self.read_fiat(words).map(|fiat| Order::Host(Box::new(fiat)))
    }

    /// Completion offers what `who` knows, but any effect is read, so that the rules can say why not.
    fn read_effect(&self, who: Who, words: &mut Words<'_>) -> Option<u16> {
        let known = self.sheet(who).knows.iter().map(|&effect| (&self.effect(effect).id, effect));
        words.choose(known).or_else(|| words.read(|word| self.effect_named(word)))
    }

    pub(crate) fn effect_named(&self, id: &str) -> Option<u16> {
        self.setup.effects.iter().position(|effect| !id.is_empty() && same(&effect.id, id)).map(|place| place as u16)
    }

    fn read_targets(&self, words: &mut Words<'_>) -> Result<Group, Error> {
        let mut targets = Group::of(self.who(words)?);
        loop {
            let joined = words.read(|word| same(word, "and").then_some(())).is_some();
            match if joined { Some(self.who(words)?) } else { words.choose(self.cast()) } {
                Some(target) if targets.has(target) => {
                    return Err(Error::Input(format!("{} is named twice.", self.name(target))));
                }
                Some(target) => targets.add(target),
                None => return Ok(targets),
            }
        }
    }

    fn read_deed(&self, who: Who, words: &mut Words<'_>) -> Result<Order, Error> {
        let resist = |words: &mut Words<'_>| words.read(|word| same(word, "resist").then_some(Verb::Resists));
        let verb = words.need("an action, such as `initiate`", |words| words.keyword().or_else(|| resist(words)))?;
        let effect = |words: &mut Words<'_>| words.need("an effect", |words| self.read_effect(who, words));
        let deed = match verb {
            Verb::Initiate => Deed::Initiate(self.read_cast(effect(words)?, words)?),
            Verb::Extend => {
                let effect = effect(words)?;
                words.choose([("to", ())]).or_else(|| words.read(|word| same(word, "on").then_some(())));
                let targets = self.read_targets(words)?;
                Deed::Extend(Cast {
                    effect,
                    targets,
                    moving: words.take("moving").then(|| read_point(words)).transpose()?,
                    ..Cast::default()
                })
            }
            Verb::Flex => Deed::Flex(effect(words)?, read_amount("the new Allotment", words)?),
            Verb::Shift => {
                let effect = effect(words)?;
                words.read(|word| same(word, "tier").then_some(()));
                Deed::Shift(
                    effect,
                    read_tier(words)?,
                    words.take("allot").then(|| read_amount("an Allotment", words)).transpose()?,
                )
            }
            Verb::End => {
                Deed::End(effect(words)?, if words.take("on") { self.read_targets(words)? } else { Group::default() })
            }
            Verb::Throw => Deed::Throw(effect(words)?, read_point(words)?),
            Verb::Move => Deed::Move(read_point(words)?),
            Verb::Strike => {
                let (target, mut moving, mut roll) = (self.who(words)?, None, Roll::default());
                loop {
                    if words.take("moving") {
                        moving = Some(read_point(words)?);
                    } else if !read_roll_part(&mut roll, words)? {
                        break Deed::Strike(target, moving, roll);
                    }
                }
            }
            Verb::Ready => Deed::Ready,
            Verb::Carry => Deed::Carry(words.maybe_number(1..=*TOKENS.end())?),
            Verb::Rest => Deed::Rest(words.maybe_number(1..=*TOKENS.end())?),
            Verb::Inspire => Deed::Inspire(words.keyword().unwrap_or(Purchase::Points)),
            Verb::Resists => {
                let (effect, mut roll) = (words.read(|word| self.effect_named(word)), Roll::default());
                while read_roll_part(&mut roll, words)? {}
                return Ok(Order::Resists(who, effect, roll));
            }
            Verb::Leave => return Ok(Order::Host(Box::new(Fiat::Leave(who)))),
        };
        Ok(Order::Act(who, deed))
    }

    fn read_cast(&self, effect: u16, words: &mut Words<'_>) -> Result<Cast, Error> {
        let mut cast = Cast { effect, ..Cast::default() };
        loop {
            if cast.targets.is_empty() && words.take("on") {
                cast.targets = self.read_targets(words)?;
            } else if cast.tier.is_none() && words.take("tier") {
                cast.tier = Some(read_tier(words)?);
            } else if cast.allot.is_none() && words.take("allot") {
                cast.allot = Some(read_amount("an Allotment", words)?);
            } else if cast.moving.is_none() && words.take("moving") {
                cast.moving = Some(read_point(words)?);
            } else if cast.spot.is_none() && words.take("at") {
                cast.spot = Some(read_point(words)?);
            } else {
                return Ok(cast);
            }
        }
    }

    fn read_fiat(&self, words: &mut Words<'_>) -> Result<Fiat, Error> {
        let worn = |words: &mut Words<'_>| {
            words.need("an attribute that Wear lowers", |words| {
                words.choose(Attribute::WORN.map(|attribute| (veilkeep_engine::Keyword::word(attribute), attribute)))
            })
        };
        Ok(match words.need("a character or a command", Words::keyword)? {
            HostVerb::Wear => Fiat::Wear(self.who(words)?, worn(words)?, read_amount("how much", words)?),
            HostVerb::Restore => Fiat::Restore(self.who(words)?, worn(words)?, read_amount("how much", words)?),
            HostVerb::Recover => Fiat::Recover(
                if words.take("all") { None } else { Some(self.who(words)?) },
                words.maybe_number(0..=MAX_AMOUNT)?,
            ),
            HostVerb::Falter => Fiat::Falter(self.who(words)?, read_amount("how much", words)?),
            HostVerb::Place => Fiat::Place(self.who(words)?, read_point(words)?),
            HostVerb::Hide => Fiat::Hide(self.who(words)?),
            HostVerb::Reveal => match (self.who(words)?, words.take("stats")) {
                (who, true) => Fiat::RevealStats(who),
                (who, false) => Fiat::Reveal(who),
            },
            HostVerb::Indistinct => Fiat::Indistinct(self.who(words)?, words.switch()),
            HostVerb::Interact => Fiat::Interact(self.who(words)?, self.who(words)?),
            HostVerb::Eye => Fiat::Eye(self.who(words)?, if words.take("off") { None } else { Some(self.who(words)?) }),
            HostVerb::Weaken => Fiat::Weaken(self.who(words)?, words.switch()),
            HostVerb::Condition => Fiat::Condition(self.who(words)?, fold(&words.id("a condition")?), words.switch()),
            HostVerb::Teach => {
                let (who, effects) = (self.who(words)?, self.setup.effects.iter().map(|effect| &effect.id).zip(0..));
                Fiat::Teach(who, words.need("an effect", |words| words.choose(effects))?)
            }
            HostVerb::Set => match words.choose(self.cast()) {
                Some(who) => Fiat::Set(who, read_number(words)?, words.change()?),
                None => words
                    .need("a character or `cycle`", |words| words.take("cycle").then_some(()))
                    .and_then(|()| words.change().map(Fiat::SetCycle))?,
            },
            HostVerb::Join => self.read_join(words)?,
            HostVerb::Note => Fiat::Note(words.text("the note")?, false),
            HostVerb::Say => Fiat::Note(words.text("what the players are told")?, true),
        })
    }

    /// The packs' characters whose ids nobody in the cast has.
    pub(crate) fn ready(&self) -> impl Iterator<Item = &Sheet> + Clone {
        self.setup.ready.iter().filter(|sheet| !self.cast().any(|(id, _)| same(id, &sheet.id)))
    }

    fn read_join(&self, words: &mut Words<'_>) -> Result<Fiat, Error> {
        if words.is_at_last_word() {
            return Ok(Fiat::Join(self.who(words)?));
        }
        let id = words.new_id(|id| self.cast().any(|(taken, _)| same(taken, id)))?;
        let is_like = words.take("like");
        let ready = is_like.then(|| words.choose(self.ready().map(|sheet| (&sheet.id, sheet)))).flatten();
        let like = (is_like && ready.is_none()).then(|| self.who(words)).transpose()?;
        // A copy that was a player's would show the players all of whichever side it joins.
        let copy = like.map(|like| Sheet { name: id.clone(), player: false, ..self.sheet(like).clone() });
        let base = copy.or(ready.cloned()).map(|sheet| Sheet { id: id.clone(), ..sheet });
        let (sheet, combatant) = inline(&id, words, |field| {
            Some(self.read_character(&mut field.table(), &id, base, like.map(|like| self.at(like))))
        })?;
        Ok(Fiat::Add(Box::new((sheet, combatant))))
    }
}

fn read_number(words: &mut Words<'_>) -> Result<Number, Error> {
    if words.take("modifier") {
        return words.need("an attribute", Words::keyword).map(Number::Modifier);
    }
    words.need("what to set, such as `might`", |words| {
        words.keyword().map(Number::Natural).or_else(|| words.keyword().map(Number::Stat))
    })
}

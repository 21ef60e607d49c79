//! The game at one moment as one seat has it, and the questions that can be asked of that alone.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};
use veilkeep_engine::{Dossier, Error, Form, Rehearsal, Screen, Weight, Who, Words, rehearse, same};
use veilkeep_forecast::Options;

use super::failure::{Answer, Failure, without_commands};
use super::seats::Role;

const MOST_LINES: usize = 64;

/// Commands to play as one move.
#[derive(Clone)]
pub struct Order {
    pub lines: Vec<String>,
    /// One more, which is left out if the rules refuse it.
    pub if_able: Option<String>,
}

impl Order {
    pub fn new(mut lines: Vec<String>, mut if_able: Option<String>) -> Result<Self, Error> {
        if lines.is_empty() {
            lines.extend(if_able.take());
        }
        match lines.len() {
            1..=MOST_LINES => Ok(Self { lines, if_able }),
            _ => Err(Error::Input(format!("A move is 1 to {MOST_LINES} `lines`."))),
        }
    }

    /// Tries it on a copy of `game`, and gives the lines that would be played. Why `if_able` is not one is a warning.
    fn rehearse<G: Screen>(&self, game: &G, player: Option<Who>) -> Answer<(Vec<String>, Rehearsal)> {
        let (mut game, mut lines, mut all) = (game.clone(), Vec::new(), Rehearsal::default());
        for (line, is_needed) in
            self.lines.iter().map(|line| (line, true)).chain(self.if_able.iter().map(|line| (line, false)))
        {
            if let Some(who) = player {
                // An earlier line may have passed the turn on.
                read_for(&game, who, line)?;
                // Else a line that only good dice allow would take a bad roll back.
                if all.rolls {
                    return Err(Failure::forbidden("A player's move ends with its roll. Send the rest as another."));
                }
            }
            match rehearse(&mut game, line) {
                Ok(tried) => {
                    lines.push(line.clone());
                    all.warnings.extend(tried.warnings);
                    all.events.extend(tried.events);
                    all.rolls |= tried.rolls;
                }
                Err(Error::Refused(why)) if !is_needed => all.warnings.push(without_commands(&why.message)),
                Err(other) => return Err(other.into()),
            }
        }
        Ok((lines, all))
    }
}

/// Makes sure that the player of `who` may give `line`, and tells how many bytes at its end are free text.
fn read_for<G: Screen>(game: &G, who: Who, line: &str) -> Answer<usize> {
    let words = &mut Words::new(line);
    let command = game.parse(words).and_then(|command| words.finish().map(|()| command))?;
    if !game.permits(who, &command) {
        return Err(Failure::forbidden("A player's seat acts only for its own character, and rulings are the GM's."));
    }
    Ok(words.free_text())
}

#[derive(Serialize)]
struct Offered {
    #[serde(flatten)]
    form: Form,
    /// Why the rules would refuse it as it starts out.
    #[serde(skip_serializing_if = "Option::is_none")]
    closed: Option<String>,
}

/// One character's sheet and moves.
#[derive(Serialize)]
pub struct Desk {
    who: String,
    name: String,
    dossier: Dossier,
    forms: Vec<Offered>,
}

pub struct Moment<G> {
    real: G,
    /// For a player: their character, and the game without its secrets.
    player: Option<(Who, G)>,
}

/// The part of a [`Moment`] that does not depend on which game it is.
pub trait Questions: Send {
    fn preview(&self, order: &Order) -> Answer<Value>;
    fn desk_of(&self, who: &str) -> Answer<Desk>;
    fn advice(&self, who: &str, all_seeing: bool) -> Answer<Value>;
    fn balance(&self, wanted: f64) -> Answer<Value>;
}

impl<G: Screen> Moment<G> {
    /// None for a seat that only watches: the TV, or a player whose character is not in this scene.
    pub fn of(game: &G, role: &Role) -> Option<Self> {
        let player = match role {
            Role::Gm => None,
            Role::Tv => return None,
            Role::Player(id) => Some(game.cast().find(|&(other, who)| game.is_player(who) && same(other, id))?.1),
        };
        Some(Self { real: game.clone(), player: player.map(|who| (who, game.masked(who))) })
    }

    /// The only game that this seat's questions may be put to.
    pub fn known(&self) -> &G {
        self.player.as_ref().map_or(&self.real, |(_, masked)| masked)
    }

    pub fn player(&self) -> Option<Who> {
        self.player.as_ref().map(|(who, _)| *who)
    }

    fn subject(&self, id: &str) -> Answer<Who> {
        self.player().map_or_else(|| Ok(self.real.who(&mut Words::new(id))?), Ok)
    }

    pub fn desk(&self, who: Who) -> Desk {
        let (game, gm) = (self.known(), self.player.is_none());
        let offer = |form: Form| {
            // Trying the program's own play would take as long as playing it.
            let line = form.as_it_starts().filter(|_| form.group != "Auto");
            let closed = match line.map(|line| rehearse(&mut game.clone(), &line)) {
                Some(Err(Error::Refused(why))) => Some(without_commands(&why.message)),
                _ => None,
            };
            Offered { form, closed }
        };
        let id = game.cast().find(|entry| entry.1 == who).map_or("", |entry| entry.0);
        let forms = game.forms(who, gm).into_iter().map(offer).collect();
        Desk {
            who: id.into(),
            name: game.name(who).into(),
            dossier: self.real.dossier(who, (!gm).then_some(game)),
            forms,
        }
    }

    /// Makes sure that a player may give `line`, and gives it with ids in place of handles.
    fn translate(&self, line: &str) -> Answer<String> {
        let Some((who, masked)) = &self.player else { return Ok(line.into()) };
        let free_text = read_for(masked, *who, line)?;
        let ids: HashMap<String, &str> =
            masked.cast().zip(self.real.cast()).map(|(handle, id)| (veilkeep_engine::fold(handle.0), id.0)).collect();
        // What a player writes in their own words comes back in the log, so it must stay as it is.
        let (command, text) = line.split_at(line.len() - free_text);
        let words = &mut Words::new(command);
        let word = |word: &str| match ids.get(&veilkeep_engine::fold(word)).filter(|_| word.starts_with('@')) {
            Some(id) => format!("{id} "),
            None if word.contains(|c: char| c.is_whitespace()) => format!("\"{word}\" "),
            None => format!("{word} "),
        };
        Ok(std::iter::from_fn(|| words.word()).map(word).collect::<String>() + text)
    }

    fn translate_all(&self, order: &Order) -> Answer<Order> {
        let lines = order.lines.iter().map(|line| self.translate(line)).collect::<Answer<_>>()?;
        Ok(Order { lines, if_able: order.if_able.as_deref().map(|line| self.translate(line)).transpose()? })
    }

    /// The lines to play at the real table.
    pub fn lines_for(&self, order: &Order) -> Answer<Vec<String>> {
        let Some((who, masked)) = &self.player else {
            return Ok(if order.if_able.is_some() { order.rehearse(&self.real, None)?.0 } else { order.lines.clone() });
        };
        // Were a move played that looks illegal to the player, trying moves would be a way to find secrets.
        order.rehearse(masked, Some(*who))?;
        let tried = self.translate_all(order)?.rehearse(&self.real, Some(*who));
        tried.map(|(lines, _)| lines).map_err(|_| Failure::held_up())
    }
}

impl<G: Screen> Questions for Moment<G> {
    fn preview(&self, order: &Order) -> Answer<Value> {
        self.translate_all(order)?;
        let (game, gm) = (self.known(), self.player.is_none());
        let outlook = game.outlook(&mut Words::new(&order.lines[0]), gm).filter(|_| order.lines.len() == 1);
        Ok(match order.rehearse(game, self.player()) {
            Ok((_, Rehearsal { warnings, events, .. })) => {
                let told = events
                    .iter()
                    .filter(|event| (gm || event.public) && !matches!(event.weight, Weight::Detail | Weight::Lesson));
                let outcome: Vec<&str> = told.map(|event| event.text.as_str()).collect();
                json!({ "outlook": outlook, "warnings": warnings, "outcome": outcome, "refusal": null })
            }
            Err(failure) => {
                json!({ "outlook": outlook, "warnings": [], "outcome": [], "refusal": failure.json() })
            }
        })
    }

    fn desk_of(&self, who: &str) -> Answer<Desk> {
        Ok(self.desk(self.subject(who)?))
    }

    fn advice(&self, who: &str, all_seeing: bool) -> Answer<Value> {
        // A masked game has its stand-ins already.
        let is_masked = self.player.is_some();
        let advice =
            veilkeep_forecast::advise(self.known(), self.subject(who)?, all_seeing || is_masked, Options::default())?;
        let mut json = advice.json();
        json["stand_ins"] = (is_masked || json["stand_ins"] == true).into();
        for (entry, ranked) in json["moves"].as_array_mut().into_iter().flatten().zip(&advice.moves) {
            entry["says"] = in_words(self.known(), &ranked.suggestion.lines).into();
        }
        Ok(json)
    }

    fn balance(&self, wanted: f64) -> Answer<Value> {
        Ok(veilkeep_forecast::balance(self.known(), wanted, Options::default(), || ())?.json())
    }
}

/// Commands as the log would begin to tell of them.
fn in_words<G: Screen>(game: &G, lines: &[String]) -> String {
    let (buttons, mut game) = (game.scene_forms(), game.clone());
    let opening = |line: &String| {
        let said = rehearse(&mut game, line).ok().and_then(|tried| tried.events.into_iter().next());
        // The log tells of ending a turn only by what begins next.
        let label = buttons.iter().find(|form| form.line == *line).map(|form| format!("{}.", form.label));
        label.or(said.map(|event| event.text)).unwrap_or_else(|| line.clone())
    };
    lines.iter().map(opening).collect::<Vec<_>>().join(" ")
}

//! A game in play: commands, waivers, undo and redo.

use crate::{Error, Event, Game, Journal, Live, MAX_LINE_BYTES, Memory, Move, Receipt, Sources, Words, dice};

/// A scene in play, and the journal that it is kept in.
pub struct Table<G> {
    game: G,
    seed: u64,
    journal: Box<dyn Journal<G>>,
}

/// Reads a whole line: a command, and whether `waive` stands before it.
fn parse<G: Game>(game: &G, words: &mut Words<'_>) -> Result<(G::Command, bool), Error> {
    if words.rest().len() > MAX_LINE_BYTES {
        return Err(Error::Input(format!("A command can be at most {MAX_LINE_BYTES} bytes long.")));
    }
    if words.rest().contains(|c: char| c.is_control() && c != '\t') {
        return Err(Error::Input(
            "A command cannot hold control characters, such as a colour code or a lone carriage return.".into(),
        ));
    }
    let waived = words.take("waive");
    let command = game.parse(words)?;
    words.finish().map(|()| (command, waived))
}

/// Plays `line` as move `number`. The dice depend only on the seed and that number, so undo cannot fish for a reroll.
pub(crate) fn play<G: Game>(game: &mut G, line: &str, seed: u64, number: usize) -> Result<Live, Error> {
    let (command, waived) = parse(game, &mut Words::new(line))?;
    let mut cx = Live::new(dice(seed, number as u64));
    cx.waiving(waived, |cx| game.apply(&command, cx)).map_err(|mut refusal| {
        refusal.message += if waived { " No waiver can make sense of that." } else { "" };
        refusal
    })?;
    game.lessons().teach(&mut cx.events);
    Ok(cx)
}

/// What came of a command that was only tried.
#[derive(Debug, Default)]
pub struct Rehearsal {
    /// What it would waste.
    pub warnings: Vec<String>,
    /// What would happen, up to the first die.
    pub events: Vec<Event>,
    /// Whether it rolls dice.
    pub rolls: bool,
}

/// Plays `line` on a copy that the caller holds. The dice are not the table's, so nobody can peek at a roll.
pub fn rehearse<G: Game>(game: &mut G, line: &str) -> Result<Rehearsal, Error> {
    let Live { warnings, mut events, certain, .. } = play(game, line, 0, 0)?;
    events.truncate(certain.unwrap_or(usize::MAX));
    Ok(Rehearsal { warnings, events, rolls: certain.is_some() })
}

impl<G: Game> Table<G> {
    /// Opens a scene that will not be saved.
    pub fn open(sources: &Sources, earlier: &[G], seed: u64) -> Result<Self, Error> {
        let mut cx = Live::new(dice(seed, 0));
        let mut game = G::open(sources, earlier, &mut cx)?;
        game.lessons().teach(&mut cx.events);
        let opening = Move { line: String::new(), joined: false, dice: cx.rolled, events: cx.events };
        Ok(Self { journal: Box::new(Memory::new(game.clone(), opening, seed)), game, seed })
    }

    /// Carries on from `game` without saving, and with no earlier moves to undo.
    pub fn rehearsal(game: G, seed: u64) -> Self {
        let opening = Move { line: String::new(), joined: false, dice: Vec::new(), events: Vec::new() };
        Self::resume(game.clone(), Memory::new(game, opening, seed), seed)
    }

    /// Carries on from `game`, which is where `journal` stands.
    pub fn resume(game: G, journal: impl Journal<G> + 'static, seed: u64) -> Self {
        Self { game, seed, journal: Box::new(journal) }
    }

    /// The game as it stands.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The seed of the program's dice.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many moves have been made and not undone.
    pub fn moves_made(&self) -> usize {
        self.journal.extent().0
    }

    /// Reads a line without playing it.
    pub fn parse(&self, words: &mut Words<'_>) -> Result<G::Command, Error> {
        parse(&self.game, words).map(|(command, _)| command)
    }

    /// What `line` would waste, if anything.
    pub fn warnings(&self, line: &str) -> Vec<String> {
        rehearse(&mut self.game.clone(), line).map(|tried| tried.warnings).unwrap_or_default()
    }

    /// Plays several commands as one move to undo. If any is refused or cannot be saved, none is played.
    pub fn play_all(&mut self, lines: &[String]) -> Result<(), Error> {
        let mut steps: Vec<(Move, G)> = Vec::new();
        for (line, number) in lines.iter().zip(self.moves_made() + 1..) {
            let before = steps.last().map_or(&self.game, |(_, after)| after);
            steps.push(self.step(before, line, number, !steps.is_empty())?);
        }
        self.keep(steps).map(drop)
    }

    /// Makes a `change`, which the journal keeps together with its `receipt`.
    pub fn signed<T>(&mut self, receipt: Receipt, change: impl FnOnce(&mut Self) -> T) -> T {
        self.journal.sign(Some(receipt));
        let result = change(self);
        self.journal.sign(None);
        result
    }

    /// The move that `redo` would start with.
    pub fn undone(&self) -> Result<Option<Move>, Error> {
        let (present, last) = self.journal.extent();
        (present < last).then(|| self.journal.get(present + 1)).transpose()
    }

    /// Plays one command. Nothing changes unless the rules accept it and the journal has kept it.
    pub fn play(&mut self, line: &str) -> Result<Move, Error> {
        self.make(line, false)
    }

    /// Makes the choice, if any, that a script walks past on its way to `next`.
    pub fn settle(&mut self, next: Option<&G::Command>) -> Result<Option<Move>, Error> {
        self.game.unchosen(next).map(|line| self.make(line, true)).transpose()
    }

    fn make(&mut self, line: &str, joined: bool) -> Result<Move, Error> {
        let step = self.step(&self.game, line, self.moves_made() + 1, joined)?;
        self.keep(vec![step])
    }

    fn step(&self, before: &G, line: &str, number: usize, joined: bool) -> Result<(Move, G), Error> {
        let mut game = before.clone();
        let cx = play(&mut game, line, self.seed, number)?;
        Ok((Move { line: line.trim().into(), joined, dice: cx.rolled, events: cx.events }, game))
    }

    /// Goes on from the last of `steps` once the journal has them, and gives its move.
    fn keep(&mut self, mut steps: Vec<(Move, G)>) -> Result<Move, Error> {
        if steps.is_empty() {
            return Err(Error::Input("A move needs a command.".into()));
        }
        self.journal.record(&steps)?;
        let (made, game) = steps.swap_remove(steps.len() - 1);
        self.game = game;
        Ok(made)
    }

    /// Takes back the last move, and gives it.
    pub fn undo(&mut self) -> Result<Move, Error> {
        for number in (1..=self.moves_made()).rev() {
            let undone = self.journal.get(number)?;
            if !undone.joined {
                self.game = self.journal.seek(number - 1)?;
                return Ok(undone);
            }
        }
        Err(Error::Input("There is nothing to undo.".into()))
    }

    /// Makes the last undone move again, with the same dice, and gives it.
    pub fn redo(&mut self) -> Result<Move, Error> {
        let (present, last) = self.journal.extent();
        if present == last {
            return Err(Error::Input("There is nothing to redo.".into()));
        }
        let mut number = present + 1;
        let mut redone = self.journal.get(number)?;
        while number < last {
            let next = self.journal.get(number + 1)?;
            if !next.joined {
                break;
            }
            redone.events.extend(next.events);
            number += 1;
        }
        self.game = self.journal.seek(number)?;
        Ok(redone)
    }

    /// The last `most` moves up to the present one, oldest first. The opening counts as one.
    pub fn log(&self, most: usize) -> Result<Vec<Move>, Error> {
        let end = self.moves_made() + 1;
        (end.saturating_sub(most)..end).map(|number| self.journal.get(number)).collect()
    }
}

//! What a game offers so that it can be forecast, advised on and balanced.

use std::ops::RangeInclusive;

use crate::{Error, Game, Panel, Play, Quiet, Who, Words};

/// Something that is true or not when a playout stops.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Measure {
    /// Where it goes in JSON: a section, an id and a field, such as `objectives`, `peace`, `completed`.
    pub path: [String; 3],
    /// What to call the thing measured.
    pub label: String,
}

impl Measure {
    /// A measure of `field` for the thing with `id`.
    pub fn new(section: &str, id: &str, field: &str, label: &str) -> Self {
        Self { path: [section.into(), id.into(), field.into()], label: label.into() }
    }
}

/// How long a playout ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Length {
    /// The round in which someone first got what they wanted, or everything failed.
    pub decided: Option<u32>,
    /// Whether it ended by itself, before the round limit.
    pub finished: bool,
}

/// A move worth weighing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    /// The commands that make it, as they would be typed.
    pub lines: Vec<String>,
    /// Why someone might.
    pub reason: String,
}

/// A number that the GM could change to make a scene easier or harder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lever {
    /// What it is.
    pub label: String,
    /// Its value now.
    pub now: String,
    /// The values in each direction, nearest first, each with the commands that set it.
    pub directions: Vec<Vec<(String, Vec<String>)>>,
}

/// A game that can play itself, through the same rules as the table.
pub trait Playable: Game {
    /// What a scene's length is counted in.
    const ROUND: &'static str;

    /// About how many skilled playouts of six characters fit in a moment. It is fixed, so that results are too.
    const EFFORT: u64;

    /// What a thread remembers from one playout to the next of the same scene. It saves time and changes no result.
    type Memory: Default + Send;

    /// Becomes `start` again without allocating. Both must be the same scene.
    fn rewind(&mut self, start: &Self);

    /// Plays a command without a log, and tells whether it was legal.
    fn try_move(&mut self, command: &Self::Command, cx: &mut Quiet) -> bool;

    /// Plays everyone until nothing is left to play for, or round `limit` has ended. With `watching`, it may stop as
    /// soon as that character has won or lost.
    fn play_out(
        &mut self,
        start: &Self,
        limit: u32,
        watching: Option<Who>,
        memory: &mut Self::Memory,
        cx: &mut Quiet,
    ) -> Length;

    /// The present round.
    fn round(&self) -> u32;

    /// What a forecast counts.
    fn measures(&self) -> Vec<Measure>;

    /// Tells, in the order of [`Self::measures`], whether each holds after a playout from `start`.
    fn measure(&self, start: &Self, holds: impl FnMut(bool));

    /// Sets how well the program plays `who`.
    fn set_play(&mut self, who: Who, play: Play);

    /// The character whose success stands for the players'.
    fn party(&self) -> Option<Who>;

    /// Whether `who` has got what they wanted at `start`.
    fn has_won(&self, start: &Self, who: Who) -> bool;

    /// What `who` wants, to follow "the chance that".
    fn wish(&self, who: Who) -> String;

    /// Whoever the scene is waiting on.
    fn next_to_act(&self) -> Option<Who>;

    /// The scene as `who` knows it, with stand-ins for every secret.
    fn known_to(&self, who: Who) -> Self;

    /// The moves that `who` might make now. Illegal ones are dropped later.
    fn suggestions(&self, who: Who) -> Vec<Suggestion>;

    /// What the GM could change.
    fn levers(&self) -> Vec<Lever>;

    /// Exact odds for the action that `words` name, or for the roll at hand.
    fn odds(&self, words: &mut Words<'_>) -> Result<Vec<Panel>, Error>;
}

impl Lever {
    /// A whole number that can move from `now` to either end of `range`, `step` at a time. `set` gives the command.
    pub fn number(label: String, now: i32, range: RangeInclusive<i32>, step: i32, set: impl Fn(i32) -> String) -> Self {
        let toward = |step: i32| {
            let values = (1..).map(|steps| now + steps * step).take_while(|value| range.contains(value));
            values.map(|value| (value.to_string(), vec![set(value)])).collect()
        };
        Self { label, now: now.to_string(), directions: vec![toward(-step), toward(step)] }
    }
}

//! What Veilkeep's two games share: the [`Game`] trait, typed commands, scene files, refusals, the log and undo.
//!
//! A game is a value. A [`Table`] parses a line into one of its commands, applies that to a copy, and keeps the copy
//! only once the [`Journal`] has it, so a refused or unsaved command changes nothing.

mod board;
mod context;
mod document;
pub mod edit;
mod error;
mod form;
mod game;
mod journal;
mod lesson;
mod names;
mod pack;
mod playout;
mod rule;
mod scene;
pub mod schema;
mod screen;
mod table;
mod terms;
mod who;
mod words;

pub use board::{Board, Cell, Panel, Tone};
pub use context::{Context, Dice, Event, Live, Quiet, Weight, dice};
pub use document::{Document, MAX_FILE_BYTES, Text};
pub use error::{Error, Fault, Refusal, Ruling};
pub use form::{Ask, Choice, Form, Input};
pub use game::{Game, Help, Waiting, is_reachable};
pub use journal::{Journal, Memory, Move, Receipt};
pub use lesson::Lessons;
pub use names::{Keyword, Play, capital, count, did_you_mean, fold, list, numbered, percent, same};
pub use pack::{Finder, Packs, Sources};
pub use playout::{Length, Lever, Measure, Playable, Suggestion};
pub use rule::{Rule, RuleText, Source};
pub use scene::{Field, Fields, inline};
pub use screen::{Chance, Dossier, Edit, Figure, Handful, Outlook, Prompt, Screen, handles};
pub use table::{Rehearsal, Table, rehearse};
pub use terms::{Explanation, Terms};
pub use who::{Group, MAX_CHARACTERS, Seat, Who, is_same_character};
pub use words::{Change, MAX_LINE_BYTES, Words, strip_comment};

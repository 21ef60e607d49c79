//! The campaign file: one SQLite database of scenes and their moves.
//!
//! A move is stored with its dice, its events and the change that it made to the game, as a JSON patch. Opening a scene
//! and undoing apply those patches to the nearest snapshot. They never run the rules, so neither an edited scene file
//! nor a corrected rule can change a game that has been played.

mod archive;
mod file;
mod moves;
mod scenes;
mod seats;

pub use archive::Archive;
pub use file::{Access, Campaign, FORMAT};
pub use scenes::{NewScene, Scene};
pub use seats::{Pass, RECEIPTS_KEPT};

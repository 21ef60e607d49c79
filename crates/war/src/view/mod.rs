//! The War as it is shown: the board, the prompt, JSON and explanations.

mod board;
mod json;
mod prompt;

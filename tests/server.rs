//! The server over HTTP. `docs/api.md` states what these hold it to.

#[path = "server/access.rs"]
mod access;
mod common;
#[path = "server/limits.rs"]
mod limits;
#[path = "server/moves.rs"]
mod moves;
#[path = "server/network.rs"]
mod network;
#[path = "server/pages.rs"]
mod pages;

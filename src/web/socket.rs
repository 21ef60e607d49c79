//! Pushing a seat's state to its screens.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, Utf8Bytes, WebSocket, WebSocketUpgrade};
use axum::extract::{ConnectInfo, State};
use axum::http::StatusCode;
use axum::response::Response;
use tokio::sync::watch;

use super::Shared;
use super::failure::{Answer, Failure};
use super::guard::Seated;
use super::seats::Sitter;

const MOST_SCREENS: usize = 64;
/// A page cannot see pings, so it is sent `null` this often, and takes silence for a dropped connection.
const HEARTBEAT: Duration = Duration::from_secs(5);
/// A screen that reads nothing for this long has gone.
const PATIENCE: Duration = Duration::from_secs(20);

pub async fn open(
    State(server): State<Shared>,
    Seated(sitter): Seated,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    upgrade: WebSocketUpgrade,
) -> Answer<Response> {
    let revoked = sitter.revoked.subscribe();
    if sitter.revoked.receiver_count() > MOST_SCREENS {
        let message = format!("A seat can have at most {MOST_SCREENS} screens open.");
        return Err(Failure::new(StatusCode::TOO_MANY_REQUESTS, message));
    }
    let (role, mut sharing) = (sitter.role.clone(), server.sharing.subscribe());
    let states = server.with_hall(move |hall| Ok(hall.watch(&role))).await?;
    let upgrade = upgrade.read_buffer_size(1024).write_buffer_size(0).max_message_size(1024).max_frame_size(1024);
    Ok(upgrade.on_upgrade(move |socket| async move {
        let mut revoked = revoked;
        tokio::select! {
            biased;
            _ = revoked.wait_for(|&revoked| revoked) => {}
            _ = sharing.wait_for(|&shared| !shared && !peer.ip().is_loopback()) => {}
            () = push(socket, states, sitter) => {}
        }
    }))
}

async fn push(mut socket: WebSocket, mut states: watch::Receiver<Utf8Bytes>, sitter: Arc<Sitter>) {
    states.mark_changed();
    // At fixed times, so that its beat tells nothing of the moves that a seat is not shown.
    let mut heartbeat = tokio::time::interval_at(tokio::time::Instant::now() + HEARTBEAT, HEARTBEAT);
    loop {
        let text = tokio::select! {
            Ok(()) = states.changed() => states.borrow_and_update().clone(),
            _ = heartbeat.tick() => Utf8Bytes::from_static("null"),
            heard = socket.recv() => match heard {
                Some(Ok(_)) if sitter.allowance.check().is_ok() => continue,
                _ => return,
            },
        };
        if !matches!(tokio::time::timeout(PATIENCE, socket.send(Message::Text(text))).await, Ok(Ok(()))) {
            return;
        }
    }
}

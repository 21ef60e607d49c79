//! Listening, and keeping room for newcomers among the connections.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use axum::Router;
use axum::extract::ConnectInfo;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::AbortHandle;
use veilkeep_engine::Error;

/// Open sockets are counted apart, by seat.
const MOST_CONNECTIONS: usize = 128;
const MAX_HEADER_BYTES: usize = 64 << 10;

/// Whether to share the table, and where to say how that went.
pub type Wish = (bool, oneshot::Sender<Result<(), Error>>);

pub async fn listen(shared: bool, port: u16) -> Result<TcpListener, Error> {
    let address = if shared { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
    let refused = |why| Error::Input(format!("Cannot listen on port {port}: {why}. Choose another with --port."));
    TcpListener::bind((address, port)).await.map_err(refused)
}

fn converse(stream: TcpStream, peer: SocketAddr, app: Router) -> AbortHandle {
    // A push should not wait for the one before it to be acknowledged.
    _ = stream.set_nodelay(true);
    let app = TowerToHyperService::new(app);
    let answer = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        app.call(request)
    });
    let connection =
        http1::Builder::new().max_buf_size(MAX_HEADER_BYTES).serve_connection(TokioIo::new(stream), answer);
    tokio::spawn(connection.with_upgrades()).abort_handle()
}

/// The place of the oldest connection from the address that has the most.
fn most_expendable(peers: impl Iterator<Item = IpAddr>) -> Option<usize> {
    let mut held: HashMap<IpAddr, (usize, usize)> = HashMap::new();
    peers.enumerate().for_each(|(place, peer)| held.entry(peer).or_insert((0, place)).0 += 1);
    held.into_values().max().map(|(_, oldest)| oldest)
}

/// Serves `app`. Whoever holds connections open without using them loses their own, and keeps nobody out.
pub async fn keep(
    mut listener: TcpListener,
    port: u16,
    app: Router,
    sharing: watch::Sender<bool>,
    mut wishes: mpsc::UnboundedReceiver<Wish>,
) -> Result<(), Error> {
    let mut connections: Vec<(IpAddr, AbortHandle)> = Vec::new();
    loop {
        tokio::select! {
            (stream, peer) = Listener::accept(&mut listener) => {
                connections.retain(|(_, task)| !task.is_finished());
                if connections.len() >= MOST_CONNECTIONS
                    && let Some(place) = most_expendable(connections.iter().map(|(peer, _)| *peer))
                {
                    connections.remove(place).1.abort();
                }
                connections.push((peer.ip(), converse(stream, peer, app.clone())));
            }
            Some((wanted, answer)) = wishes.recv() => {
                let (shared, mut outcome) = (*sharing.borrow(), Ok(()));
                if wanted != shared {
                    drop(listener);
                    (listener, outcome) = match listen(wanted, port).await {
                        Ok(listener) => (listener, Ok(())),
                        Err(why) => (listen(shared, port).await?, Err(why)),
                    };
                }
                // Even if the old listener had to stay, the guard now turns other computers away.
                sharing.send_replace(wanted && outcome.is_ok());
                _ = answer.send(outcome);
            }
        }
    }
}

#[test]
fn the_greediest_address_gives_way() {
    let peers = [1, 2, 3, 2, 1, 2].map(|last| IpAddr::from([127, 0, 0, last]));
    assert_eq!(most_expendable(peers.into_iter()), Some(1));
}

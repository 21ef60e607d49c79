//! `veilkeep serve`: the table in a browser.
//!
//! The [`Hall`] holds the campaign and the scene in play behind one lock. A change renders each watching seat's state and
//! pushes it, and slow questions are answered from a copy of the game, outside the lock.

mod door;
mod failure;
mod foresight;
mod guard;
mod hall;
mod home;
mod log;
mod moment;
mod routes;
mod seats;
mod sitting;
mod socket;
mod workshop;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::json;
use tokio::sync::{Semaphore, mpsc, oneshot, watch};
use veilkeep_engine::{Error, Tone};

use self::door::listen;
use self::failure::Answer;
use self::hall::Hall;
use self::seats::{Role, Seats};
use crate::output::{Output, paragraph};
use crate::play;
use crate::scene::Source;

/// A port that stays the same lets phones find the table again after a restart.
const USUAL_PORT: u16 = 4747;

#[derive(clap::Args, Default)]
pub struct Args {
    /// A scene to open at once: a file, a bundled example, or the name of one in the campaign.
    scene: Option<String>,
    /// The campaign to save in [default: your own].
    #[arg(long, value_name = "FILE")]
    campaign: Option<PathBuf>,
    /// The port to listen on. 0 takes any that is free [default: 4747, or any if that is taken].
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Share the table on the home network from the start.
    #[arg(long)]
    lan: bool,
    /// Another name that this computer goes by, such as `study.local`. Players' links use it.
    #[arg(long, value_name = "NAME")]
    host: Vec<String>,
    /// Do not open a browser.
    #[arg(long)]
    no_open: bool,
    /// The seed of new scenes' dice [default: random].
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

/// What every request shares.
struct Server {
    hall: Mutex<Hall>,
    seats: Seats,
    /// Whether other computers may connect.
    sharing: watch::Sender<bool>,
    door: mpsc::UnboundedSender<door::Wish>,
    /// Turns at the work that takes a while.
    thinking: Arc<Semaphore>,
    port: u16,
    hosts: Vec<String>,
}

type Shared = Arc<Server>;

async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Answer<T> + Send + 'static) -> Answer<T> {
    // A panic's own words may hold a secret, so they go only to the terminal.
    let failed = |_| Error::Storage("Veilkeep met a fault of its own. The GM's terminal has the details.".into());
    tokio::task::spawn_blocking(work).await.map_err(failed)?
}

impl Server {
    /// Works with the hall, on a thread that may wait for the lock or the disk.
    async fn with_hall<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&mut Hall) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let server = self.clone();
        off_thread(move || work(&mut server.hall.lock().unwrap_or_else(PoisonError::into_inner))).await
    }

    /// Does slow work when its turn comes. A request that is given up before then costs nothing.
    async fn think<T: Send + 'static>(&self, work: impl FnOnce() -> Answer<T> + Send + 'static) -> Answer<T> {
        let turn = self.thinking.clone().acquire_owned().await;
        off_thread(move || (work(), turn).0).await
    }

    /// Opens the table to other computers, or closes it, and waits until that is so.
    async fn share(&self, wanted: bool) -> Result<(), Error> {
        let (answer, outcome) = oneshot::channel();
        _ = self.door.send((wanted, answer));
        outcome.await.unwrap_or_else(|_| Err(Error::Storage("The table is closing.".into())))
    }
}

pub fn run(args: &Args, out: Output) -> Result<(), Error> {
    let source = args.scene.as_deref().map(Source::new);
    let campaign = play::open_for(source.as_ref(), args.campaign.as_deref())?;
    let mut hall = Hall::new(campaign, args.seed);
    match &source {
        Some(source) => hall.open(source, false)?,
        // Home lists a scene that cannot be opened, and trying it there says why.
        None => _ = hall.resume_latest(),
    }
    // One core is left free, so that a forecast does not hold a move up.
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    veilkeep_forecast::use_threads(Some((cores - 1).max(1)))?;
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).max_blocking_threads(32).enable_all().build();
    runtime.map_err(|why| Error::Input(format!("Cannot start the server: {why}.")))?.block_on(serve(hall, args, out))
}

async fn serve(hall: Hall, args: &Args, out: Output) -> Result<(), Error> {
    let listener = match listen(args.lan, args.port.unwrap_or(USUAL_PORT)).await {
        Err(_) if args.port.is_none() => listen(args.lan, 0).await,
        listener => listener,
    }?;
    let port = listener.local_addr().map_err(|why| Error::Input(format!("Cannot listen: {why}.")))?.port();
    let (seats, path) = (Seats::load(hall.campaign.clone())?, hall.campaign.path().display().to_string());
    let token = seats.pass(&Role::Gm)?.token;
    let link = format!("http://127.0.0.1:{port}/join/{token}{}", if args.scene.is_some() { "#table" } else { "" });
    out.show(|| json!({ "link": link, "port": port, "token": token, "campaign": path }), || format!("{link}\n"));
    let greeting =
        format!("That link is the GM's: keep it to yourself. Every move is saved in {path}. Ctrl-C closes the table.");
    anstream::eprint!("{}", paragraph(&greeting, 0, Tone::Faint));
    if !args.no_open {
        // The link has been printed, so a computer with no browser needs no error.
        _ = open::that_detached(&link);
    }
    let (sharing, (door, wishes)) = (watch::Sender::new(args.lan), mpsc::unbounded_channel());
    let hosts = args.host.iter().map(|host| host.to_ascii_lowercase()).collect();
    let thinking = Arc::new(Semaphore::new(2));
    let server = Server { hall: Mutex::new(hall), seats, sharing: sharing.clone(), door, thinking, port, hosts };
    door::keep(listener, port, routes::router(Arc::new(server)), sharing, wishes).await
}

#[cfg(panic = "abort")]
compile_error!("A panic in one request must not close the table, so build with `panic = \"unwind\"`.");

#[tokio::test]
async fn a_panic_fails_one_request_and_keeps_its_words() {
    let failure = off_thread::<()>(|| panic!("a true name")).await.unwrap_err().json().to_string();
    assert!(failure.contains("a fault of its own") && !failure.contains("true name"));
}

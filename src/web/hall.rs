//! The campaign, the scene in play, and the seats that are watching it.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use axum::extract::ws::Utf8Bytes;
use axum::http::StatusCode;
use serde_json::json;
use tokio::sync::watch;
use veilkeep_campaign::{Campaign, RECEIPTS_KEPT, Scene};
use veilkeep_engine::{Error, Receipt};

use super::failure::{Answer, Failure};
use super::moment::Order;
use super::seats::Role;
use super::sitting::{self, Sitting};
use crate::campaign::Chore;
use crate::play;
use crate::scene::Source;

fn digest(what: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoveRequest {
    pub id: String,
    pub revision: String,
    pub lines: Vec<String>,
    pub if_able: Option<String>,
}

/// What a seat is sent, and the hash that names it.
#[derive(Clone)]
pub struct Rendered {
    pub revision: String,
    pub json: Utf8Bytes,
}

pub struct Hall {
    pub campaign: Campaign,
    seed: Option<u64>,
    sitting: Option<Box<dyn Sitting>>,
    /// The states rendered since the last change.
    rendered: HashMap<Role, Rendered>,
    watchers: HashMap<Role, watch::Sender<Utf8Bytes>>,
    /// The last requests that came too late. An undo can bring their revision back, and a copy must not act then.
    stale: HashMap<Role, VecDeque<String>>,
}

impl Hall {
    pub fn new(campaign: Campaign, seed: Option<u64>) -> Self {
        let (rendered, watchers, stale) = Default::default();
        Self { campaign, seed, sitting: None, rendered, watchers, stale }
    }

    pub fn sitting(&mut self) -> Answer<&mut dyn Sitting> {
        match &mut self.sitting {
            Some(sitting) => Ok(sitting.as_mut()),
            None => Err(Failure::new(StatusCode::CONFLICT, "No scene is open.")),
        }
    }

    pub fn sit(&mut self, scene: Option<Scene>) -> Result<(), Error> {
        self.sitting = scene.map(|scene| sitting::sit(&self.campaign, scene)).transpose()?;
        self.publish();
        Ok(())
    }

    pub fn open(&mut self, source: &Source, restart: bool) -> Result<(), Error> {
        let seed = self.seed.unwrap_or_else(play::random_seed);
        let (scene, _) = play::resume_or_start(&mut self.campaign, source, restart, seed)?;
        self.sit(Some(scene))
    }

    pub fn resume_latest(&mut self) -> Result<(), Error> {
        self.sit(self.campaign.latest()?)
    }

    pub fn do_chore(&mut self, chore: &Chore) -> Result<String, Error> {
        let done = chore.carry_out(&mut self.campaign)?;
        // The scene in play may have been renamed or deleted.
        let is_in_play = |scene: &Scene| self.sitting.as_ref().is_some_and(|sitting| sitting.scene().is(scene));
        let scene = self.campaign.scenes()?.into_iter().find(|scene| !scene.deleted && is_in_play(scene));
        self.sit(scene).map(|()| done)
    }

    /// A revision is a hash of what the seat sees. A counter would tell players of the moves that they are not shown.
    pub fn state(&mut self, role: &Role) -> Rendered {
        let sitting = &mut self.sitting;
        let render = || {
            let scene = sitting.as_mut().map_or("null".into(), |sitting| sitting.render(role));
            let (revision, seat) = (digest(&scene), json!(role.key()));
            Rendered { json: format!(r#"{{"revision":"{revision}","seat":{seat},"scene":{scene}}}"#).into(), revision }
        };
        self.rendered.entry(role.clone()).or_insert_with(render).clone()
    }

    pub fn watch(&mut self, role: &Role) -> watch::Receiver<Utf8Bytes> {
        let state = self.state(role).json;
        self.watchers.entry(role.clone()).or_insert_with(|| watch::Sender::new(state)).subscribe()
    }

    /// Sends each watching seat its state, unless that is as it was.
    fn publish(&mut self) {
        self.rendered.clear();
        self.watchers.retain(|_, screens| !screens.is_closed());
        for (role, screens) in self.watchers.clone() {
            let state = self.state(&role).json;
            screens.send_if_modified(|sent| std::mem::replace(sent, state.clone()) != state);
        }
    }

    fn ensure_fresh(&mut self, role: &Role, id: &str, revision: &str) -> Answer<()> {
        let (is_current, request) = (revision == self.state(role).revision, digest((id, revision)));
        let stale = self.stale.entry(role.clone()).or_default();
        if !stale.contains(&request) {
            if is_current {
                return Ok(());
            }
            stale.truncate(RECEIPTS_KEPT - 1);
            stale.push_front(request);
        }
        Err(Failure::new(StatusCode::CONFLICT, "The table changed just then. Look, and try again."))
    }

    /// Makes a move, and gives the seat's revision after it.
    pub fn play(&mut self, role: &Role, request: MoveRequest) -> Answer<String> {
        let MoveRequest { id, revision, lines, if_able } = request;
        if !(1..=100).contains(&id.len()) {
            return Err(Error::Input("A request's `id` is 1 to 100 bytes, and new for each move.".into()).into());
        }
        let receipt = Receipt { seat: role.key(), id, digest: digest((&lines, &if_able)) };
        match self.campaign.receipt(&receipt.seat, &receipt.id).map_err(|error| Failure::for_seat(role, error))? {
            Some(done) if done == receipt.digest => {}
            Some(_) => {
                return Err(Error::Input("That `id` has been used for another move. Give a new one.".into()).into());
            }
            None => {
                self.ensure_fresh(role, &receipt.id, &revision)?;
                self.sitting()?.play(role, &Order::new(lines, if_able)?, receipt)?;
                self.publish();
            }
        }
        Ok(self.state(role).revision)
    }
}

//! Preparing scenes and packs in the browser. They are ordinary files, and each change is written at once.

mod folder;
mod sheet;
mod tuning;
mod upload;

use std::sync::{Mutex, PoisonError};

use axum::extract::{DefaultBodyLimit, FromRequestParts, Query};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use veilkeep_campaign::Campaign;
use veilkeep_engine::edit::{self, Change};
use veilkeep_engine::{Error, MAX_FILE_BYTES, Text, same};

use self::folder::{Folder, Prepared, UNTITLED};
use super::failure::{Answer, Failure};
use super::guard::Gm;
use super::routes::{Body, Params, Reply};
use super::seats::Role;
use super::{Shared, off_thread};
use crate::content::{self, EXAMPLES, Shelf};
use crate::games::{Rules, with_game};
use crate::generate::{self, Party};
use crate::{files, play};

/// Held from reading a file to writing it, so that two requests cannot both change one revision.
static WRITING: Mutex<()> = Mutex::new(());

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/api/workshop", get(list).post(create))
        .route("/api/workshop/file", get(read).post(change))
        .route("/api/workshop/download", get(download))
        .route("/api/workshop/delete", post(delete))
        .route("/api/workshop/forecast", get(forecast))
        .route("/api/workshop/balance", get(balance))
        .route("/api/workshop/generate", post(propose))
        .route("/api/workshop/play", post(start))
        .route("/api/workshop/upload", post(upload::file))
        .route("/api/workshop/import", post(upload::characters))
        // JSON can double the length of a file's text.
        .layer(DefaultBodyLimit::max(2 * MAX_FILE_BYTES as usize))
}

/// The GM's campaign and its folder.
struct Workshop {
    server: Shared,
    campaign: Campaign,
    folder: Folder,
}

impl FromRequestParts<Shared> for Workshop {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, server: &Shared) -> Answer<Self> {
        Gm::from_request_parts(parts, server).await?;
        let campaign = server.with_hall(|hall| Ok(hall.campaign.clone())).await?;
        Ok(Self { server: server.clone(), folder: Folder::beside(campaign.path()), campaign })
    }
}

impl Workshop {
    async fn quickly(self, work: impl FnOnce(&Self) -> Answer<Value> + Send + 'static) -> Reply {
        off_thread(move || work(&self)).await.map(Json)
    }

    async fn slowly(self, work: impl FnOnce(&Self) -> Answer<Value> + Send + 'static) -> Reply {
        self.server.clone().think(move || work(&self)).await.map(Json)
    }

    fn sheet(&self, file: &Prepared) -> Answer<Value> {
        Ok(sheet::of(&self.campaign, &self.folder, file)?)
    }

    /// Names that would be taken for something else's, here or on the command line.
    fn reserved(&self) -> Result<impl Fn(&str) -> bool, Error> {
        let scenes = self.campaign.scenes()?;
        let is_bundled = |name: &str| content::pack(name).is_some() || EXAMPLES.iter().any(|one| same(one.0, name));
        Ok(move |name: &str| is_bundled(name) || scenes.iter().any(|scene| same(&scene.name, name)))
    }

    fn add(&self, title: &str, is_pack: bool, text: &str) -> Result<Prepared, Error> {
        self.folder.add(title, is_pack, text, self.reserved()?)
    }

    /// Gives a file the text that `new` makes of it, unless it is no longer at `revision`.
    fn rewrite(
        &self,
        name: &str,
        revision: Option<&str>,
        new: impl FnOnce(&Text) -> Result<String, Error>,
    ) -> Answer<Value> {
        let file = self.folder.find(name)?;
        let writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
        let old = file.read()?;
        if revision.is_some_and(|revision| revision != sheet::revision(&old.text)) {
            return Err(Failure::new(
                StatusCode::CONFLICT,
                "The file was changed somewhere else. Look, and try again.",
            ));
        }
        let text = new(&old)?;
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(files::too_large("The text", MAX_FILE_BYTES).into());
        }
        files::replace(&file.path, &text)?;
        drop(writing);
        self.sheet(&file)
    }

    fn scene(&self, name: &str) -> Result<(Prepared, Rules), Error> {
        let file = self.folder.find(name)?;
        if file.is_pack() {
            return Err(Error::Input(format!("`{name}` is a pack. Name it in a scene, and play that.")));
        }
        sheet::source(&file).read(&[]).map(|(rules, _)| (file, rules))
    }
}

async fn list(workshop: Workshop) -> Reply {
    let entry = |file: &Prepared| {
        let (rules, title) = file.read().map_or((None, None), |text| sheet::heading(&text));
        json!({ "file": file.name, "pack": file.is_pack(), "rules": rules, "title": title.unwrap_or(file.name.clone()) })
    };
    let list = move |Workshop { folder, .. }: &Workshop| {
        Ok(
            json!({ "folder": folder.0.display().to_string(), "files": folder.list().iter().map(entry).collect::<Value>() }),
        )
    };
    workshop.quickly(list).await
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum New {
    Scene(Rules),
    Pack(Rules),
    Example(String),
    Copy(String),
}

async fn create(workshop: Workshop, new: Body<New>) -> Reply {
    let Json(new) = new?;
    let create = move |workshop: &Workshop| {
        let file = match new {
            New::Scene(rules) | New::Pack(rules) => {
                let is_pack = matches!(new, New::Pack(_));
                let file = workshop.add(if is_pack { "my-book" } else { UNTITLED }, is_pack, "")?;
                files::replace(&file.path, &sheet::blank(&workshop.folder, &file, rules)).map(|()| file)
            }
            New::Example(name) => workshop.add(&format!("my-{name}"), false, content::example(&name)?),
            New::Copy(name) => {
                let old = workshop.folder.find(&name)?;
                let name = if old.is_pack() { old.named_from(&old) } else { UNTITLED };
                workshop.add(name, old.is_pack(), &old.read()?.text)
            }
        };
        workshop.sheet(&file?)
    };
    workshop.quickly(create).await
}

#[derive(Deserialize)]
struct Named {
    file: String,
}

async fn read(workshop: Workshop, named: Params<Named>) -> Reply {
    let Query(Named { file }) = named?;
    workshop.quickly(move |workshop| workshop.sheet(&workshop.folder.find(&file)?)).await
}

async fn download(workshop: Workshop, named: Params<Named>) -> Answer<Response> {
    let Query(Named { file }) = named?;
    let text = off_thread(move || Ok(workshop.folder.find(&file)?.read()?.text)).await?;
    Ok(([(header::CONTENT_TYPE, "application/toml"), (header::CONTENT_DISPOSITION, "attachment")], text)
        .into_response())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    file: String,
    revision: String,
    text: Option<String>,
    #[serde(default)]
    changes: Vec<Change>,
}

async fn change(workshop: Workshop, edit: Body<Edit>) -> Reply {
    let Json(Edit { file, revision, text, changes }) = edit?;
    let new = move |old: &Text| match (text, changes.is_empty()) {
        (Some(text), true) => Ok(text),
        (None, _) => edit::apply(old, &changes),
        _ => Err(Error::Input("Give `text` or `changes`, not both.".into())),
    };
    workshop.quickly(move |workshop| workshop.rewrite(&file, Some(&revision), new)).await
}

async fn delete(workshop: Workshop, named: Body<Named>) -> Reply {
    let Json(Named { file }) = named?;
    let delete = move |Workshop { folder, .. }: &Workshop| {
        Ok(json!({ "path": folder.set_aside(&folder.find(&file)?)?.path.display().to_string() }))
    };
    workshop.quickly(delete).await
}

#[derive(Deserialize)]
struct Foreseen {
    file: String,
    revision: Option<String>,
}

async fn forecast(workshop: Workshop, foreseen: Params<Foreseen>) -> Reply {
    let Query(Foreseen { file, revision }) = foreseen?;
    let forecast = move |workshop: &Workshop| {
        let forecast = workshop.scene(&file).and_then(
            |(file, rules)| with_game!(rules, G => tuning::forecast(&sheet::rehearse::<G>(&workshop.campaign, &file)?)),
        );
        // The GM may have typed on while this waited its turn.
        let now = workshop.folder.find(&file).and_then(|file| file.read()).map(|file| sheet::revision(&file.text));
        Ok(if revision.is_none() || revision == now.ok() { forecast? } else { Value::Null })
    };
    workshop.slowly(forecast).await
}

#[derive(Deserialize)]
struct Wanted {
    file: String,
    chance: f64,
}

async fn balance(workshop: Workshop, wanted: Params<Wanted>) -> Reply {
    let Query(Wanted { file, chance }) = wanted?;
    let balance = move |workshop: &Workshop| {
        let (file, rules) = workshop.scene(&file)?;
        let sheet = workshop.sheet(&file)?;
        Ok(with_game!(rules, G => tuning::balance(&sheet::rehearse::<G>(&workshop.campaign, &file)?, chance, &sheet))?)
    };
    workshop.slowly(balance).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wish {
    file: String,
    revision: String,
    place: String,
    chance: f64,
    spirit: Option<String>,
    seed: Option<u64>,
}

async fn propose(workshop: Workshop, wish: Body<Wish>) -> Reply {
    let Json(Wish { file, revision, place, chance, spirit, seed }) = wish?;
    let propose = move |workshop: &Workshop| {
        let (scene, _) = workshop.scene(&file)?;
        let earlier = sheet::source(&scene).story(&workshop.campaign)?;
        let party = Party {
            file: scene.read()?,
            shelf: Shelf::Beside,
            earlier: &earlier,
            spirit: spirit.as_deref(),
            in_place: true,
        };
        let proposal = generate::generate(&party, &place, chance, seed.unwrap_or_else(play::random_seed))?;
        let mut sheet = workshop.rewrite(&file, Some(&revision), |_| Ok(proposal.text))?;
        sheet["summary"] = proposal.summary.into();
        Ok(sheet)
    };
    workshop.slowly(propose).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Start {
    file: String,
    #[serde(default)]
    restart: bool,
}

async fn start(workshop: Workshop, start: Body<Start>) -> Reply {
    let Json(Start { file, restart }) = start?;
    let server = workshop.server.clone();
    let start = move |hall: &mut super::Hall| {
        let (mut file, rules) = workshop.scene(&file)?;
        if file.name.starts_with(UNTITLED) && sheet::source(&file).held_in(&workshop.campaign)?.is_none() {
            // A campaign calls a scene by its file's name, and by now there is a title to take that from.
            let title = with_game!(rules, G => veilkeep_engine::Game::title(&sheet::rehearse::<G>(&workshop.campaign, &file)?).to_owned());
            file = workshop.folder.rename(&file, &title, workshop.reserved()?)?;
        }
        hall.open(&sheet::source(&file), restart)?;
        Ok(Json(json!({ "file": file.name, "revision": hall.state(&Role::Gm).revision })))
    };
    server.with_hall(start).await
}

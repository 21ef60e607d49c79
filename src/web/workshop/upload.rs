//! Files that are dropped on the page: scenes and packs, and characters from other programs.

use std::path::Path;

use axum::body::{Body, HttpBody};
use axum::extract::Query;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};
use veilkeep_engine::{Error, MAX_FILE_BYTES, Text};
use veilkeep_import::{Character, Import, MAX_BYTES, Merged};

use super::Workshop;
use crate::web::failure::{Answer, Failure};
use crate::web::routes::{Params, Reply};
use crate::{content, files};

/// The body as the text of a file called `name`. One that says it is too long is refused unread.
async fn receive(body: Body, name: &str, limit: u64) -> Answer<impl FnOnce() -> Result<Text, Error> + use<>> {
    let too_large = || Failure::new(StatusCode::PAYLOAD_TOO_LARGE, files::too_large(name, limit).to_string());
    if body.size_hint().lower() > limit {
        return Err(too_large());
    }
    let (bytes, name) = (axum::body::to_bytes(body, limit as usize).await.map_err(|_| too_large())?, name.to_owned());
    Ok(move || files::text_of(Path::new(&name), &*bytes, limit))
}

#[derive(Deserialize)]
pub struct Dropped {
    name: String,
}

pub async fn file(workshop: Workshop, dropped: Params<Dropped>, body: Body) -> Reply {
    let Query(Dropped { name }) = dropped?;
    let decode = receive(body, &name, MAX_FILE_BYTES).await?;
    let add = move |workshop: &Workshop| {
        let (file, stem) = (decode()?, Path::new(&name).file_stem().unwrap_or_default().to_string_lossy());
        let is_pack = content::is_pack(&file).unwrap_or(false);
        workshop.sheet(&workshop.add(&stem, is_pack, &file.text)?)
    };
    workshop.quickly(add).await
}

#[derive(Deserialize)]
pub struct Taking {
    name: String,
    /// The prepared file to put them in. Without one they are only listed.
    file: Option<String>,
    /// Ids, with commas between. Without any, everyone.
    only: Option<String>,
    #[serde(default)]
    spirits: String,
}

pub async fn characters(workshop: Workshop, taking: Params<Taking>, body: Body) -> Reply {
    let Query(Taking { name, file, only, spirits }) = taking?;
    veilkeep_import::check_name(&name)?;
    let decode = receive(body, &name, MAX_BYTES).await?;
    let import = move |workshop: &Workshop| {
        let Import { mut characters, skipped } = veilkeep_import::read(&name, &decode()?.text)?;
        let is_among = |ids: &str, character: &Character| ids.split(',').any(|id| id == character.id);
        characters.retain(|character| only.as_deref().is_none_or(|only| is_among(only, character)));
        characters.iter_mut().filter(|character| is_among(&spirits, character)).for_each(Character::make_spirit);
        let entry = |one: &Character| json!({ "id": one.id, "name": one.name, "player": one.player, "taken": one.taken(), "remarks": one.remarks() });
        let mut answer = json!({ "characters": characters.iter().map(entry).collect::<Value>(), "skipped": skipped });
        if let Some(file) = file {
            let merge = |old: &Text| {
                let Merged { text, added, updated } = veilkeep_import::merge(old, &characters)?;
                (answer["added"], answer["updated"]) = (json!(added), json!(updated));
                Ok(text)
            };
            answer["sheet"] = workshop.rewrite(&file, None, merge)?;
        }
        Ok(answer)
    };
    workshop.quickly(import).await
}

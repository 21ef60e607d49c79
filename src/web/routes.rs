//! The routes. `docs/api.md` describes each.

use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde_json::{Value, json};
use veilkeep_engine::same;

use super::failure::{self, Answer, Failure};
use super::guard::{self, Gm, Seated};
use super::hall::MoveRequest;
use super::moment::{Order, Questions};
use super::seats::{self, Role, Sitter};
use super::{Shared, home, off_thread, socket};
use crate::campaign::Chore;
use crate::export::{self, Format};
use crate::scene::{EXAMPLES, Source};

const MAX_BODY_BYTES: usize = 64 << 10;

#[derive(rust_embed::Embed)]
#[folder = "web/static"]
struct Assets;

// A body or query that cannot be read is answered in the same JSON as any other failure.
pub type Body<T> = Result<Json<T>, JsonRejection>;
pub type Params<T> = Result<Query<T>, QueryRejection>;
pub type Reply = Answer<Json<Value>>;

pub fn router(server: Shared) -> Router {
    Router::new()
        .route("/join/{token}", get(join))
        .route("/api/state", get(state))
        .route("/api/socket", get(socket::open))
        .route("/api/moves", post(moves))
        .route("/api/preview", post(preview))
        .route("/api/desk", get(desk))
        .route("/api/advice", get(advice))
        .route("/api/log", get(log))
        .route("/api/game", get(game))
        .route("/api/ask", post(ask))
        .route("/api/complete", get(complete))
        .route("/api/forecast", get(forecast))
        .route("/api/balance", get(balance))
        .route("/api/home", get(home))
        .route("/api/open", post(open))
        .route("/api/scenes", post(chore))
        .route("/api/export", get(export))
        .route("/api/seats", get(list_seats).post(change_seats))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .merge(super::workshop::routes())
        .fallback_service(get(asset))
        .layer(middleware::map_response(failure::as_json))
        .layer(middleware::from_fn_with_state(server.clone(), guard::check))
        .with_state(server)
}

async fn asset(uri: Uri) -> Answer<Response> {
    let path = Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or("index.html");
    let file =
        Assets::get(path).ok_or_else(|| Failure::new(StatusCode::NOT_FOUND, "There is no such page or route."))?;
    Ok(([(header::CONTENT_TYPE, file.metadata.mimetype().to_owned())], file.data).into_response())
}

/// Trades a token for a cookie, and takes it out of the address bar.
async fn join(State(server): State<Shared>, Path(token): Path<String>) -> Response {
    // No seat has number 0, so the page says that the link is no good.
    let Some(sitter) = server.seats.holder(&token) else { return Redirect::to("/?seat=0").into_response() };
    let page = Redirect::to(&format!("/?seat={}", sitter.pass.number));
    ([(header::SET_COOKIE, server.cookie(&sitter.pass))], page).into_response()
}

async fn state(State(server): State<Shared>, Seated(sitter): Seated) -> Answer<Response> {
    let state = server.with_hall(move |hall| Ok(hall.state(&sitter.role))).await?;
    Ok(([(header::CONTENT_TYPE, "application/json")], axum::body::Bytes::from(state.json)).into_response())
}

async fn moves(State(server): State<Shared>, Seated(sitter): Seated, request: Body<MoveRequest>) -> Reply {
    let Json(request) = request?;
    Ok(Json(json!({ "revision": server.with_hall(move |hall| hall.play(&sitter.role, request)).await? })))
}

/// The work of putting a `question` to the game as this seat has it, once the seat's turn has come.
async fn asking<T, Q: FnOnce(&dyn Questions) -> Answer<T>>(
    server: &Shared,
    sitter: &Sitter,
    question: Q,
) -> Answer<impl FnOnce() -> Answer<T> + use<T, Q>> {
    let role = sitter.role.clone();
    let moment = server.with_hall(move |hall| Ok(hall.sitting()?.moment(role))).await?;
    Ok(sitter.in_turn(move || question(&*moment()?)).await)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tried {
    lines: Vec<String>,
    if_able: Option<String>,
}

async fn preview(State(server): State<Shared>, Seated(sitter): Seated, tried: Body<Tried>) -> Reply {
    let Json(Tried { lines, if_able }) = tried?;
    let order = Order::new(lines, if_able)?;
    off_thread(asking(&server, &sitter, move |moment| moment.preview(&order)).await?).await.map(Json)
}

#[derive(Deserialize)]
struct About {
    #[serde(default)]
    who: String,
    #[serde(default)]
    gm: bool,
}

async fn desk(State(server): State<Shared>, Seated(sitter): Seated, about: Params<About>) -> Answer<Response> {
    let Query(About { who, .. }) = about?;
    Ok(Json(off_thread(asking(&server, &sitter, move |moment| moment.desk_of(&who)).await?).await?).into_response())
}

async fn advice(State(server): State<Shared>, Seated(sitter): Seated, about: Params<About>) -> Reply {
    let Query(About { who, gm }) = about?;
    server.think(asking(&server, &sitter, move |moment| moment.advice(&who, gm)).await?).await.map(Json)
}

#[derive(Deserialize)]
struct Last {
    last: usize,
}

async fn log(State(server): State<Shared>, Seated(sitter): Seated, last: Params<Last>) -> Answer<Response> {
    let (last, role) = (last?.last, sitter.role.clone());
    let tail = server.with_hall(move |hall| Ok(hall.sitting()?.log(&role, last))).await?;
    off_thread(sitter.in_turn(move || Ok(Json(tail).into_response())).await).await
}

async fn game(State(server): State<Shared>, _: Gm) -> Reply {
    server.with_hall(|hall| Ok(Json(hall.sitting()?.json()))).await
}

#[derive(Deserialize)]
struct Typed {
    line: String,
}

async fn ask(State(server): State<Shared>, _: Gm, Seated(sitter): Seated, typed: Body<Typed>) -> Reply {
    let Json(Typed { line }) = typed?;
    let job = server.with_hall(move |hall| hall.sitting()?.ask(&line)).await?;
    off_thread(sitter.in_turn(job).await).await.map(Json)
}

async fn complete(State(server): State<Shared>, _: Gm, typed: Params<Typed>) -> Reply {
    let Query(Typed { line }) = typed?;
    server.with_hall(move |hall| Ok(Json(hall.sitting()?.complete(&line).into()))).await
}

async fn forecast(State(server): State<Shared>, _: Gm) -> Reply {
    server.think(server.with_hall(|hall| Ok(hall.sitting()?.forecast())).await?).await.map(Json)
}

#[derive(Deserialize)]
struct Wanted {
    chance: f64,
}

async fn balance(State(server): State<Shared>, _: Gm, wanted: Params<Wanted>) -> Reply {
    let (wanted, moment) = (wanted?.chance, server.with_hall(|hall| Ok(hall.sitting()?.moment(Role::Gm))).await?);
    server.think(move || moment()?.balance(wanted)).await.map(Json)
}

async fn home(State(server): State<Shared>, _: Gm) -> Reply {
    let campaign = server.with_hall(|hall| Ok(hall.campaign.clone())).await?;
    off_thread(move || Ok(Json(home::overview(&campaign)?))).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Opening {
    scene: String,
    #[serde(default)]
    restart: bool,
}

async fn open(State(server): State<Shared>, _: Gm, opening: Body<Opening>) -> Reply {
    let Json(Opening { scene, restart }) = opening?;
    let open = move |hall: &mut super::Hall| {
        // Anything else would be taken for the path of a file.
        let is_example = EXAMPLES.iter().any(|example| same(example.0, &scene));
        match hall.campaign.find(&scene, false) {
            Ok(held) if !restart => hall.sit(Some(held)),
            Err(unknown) if !is_example => Err(unknown),
            _ => hall.open(&Source::new(&scene), restart),
        }?;
        Ok(Json(json!({ "revision": hall.state(&Role::Gm).revision })))
    };
    server.with_hall(open).await
}

async fn chore(State(server): State<Shared>, _: Gm, chore: Body<Chore>) -> Reply {
    let Json(chore) = chore?;
    server.with_hall(move |hall| Ok(Json(json!({ "done": hall.do_chore(&chore)? })))).await
}

#[derive(Deserialize)]
struct Export {
    format: Format,
    #[serde(default)]
    players: bool,
}

async fn export(State(server): State<Shared>, _: Gm, export: Params<Export>) -> Answer<Response> {
    let Query(Export { format, players }) = export?;
    let campaign = server.with_hall(|hall| Ok(hall.campaign.clone())).await?;
    let text = off_thread(move || Ok(export::render(&campaign, format, &[], players)?)).await?;
    let name = match format {
        Format::Markdown => "recap.md",
        Format::Html => "recap.html",
        Format::Json => "campaign.json",
    };
    Ok(([(header::CONTENT_DISPOSITION, format!("attachment; filename={name}"))], text).into_response())
}

#[derive(Deserialize)]
struct Address {
    address: Option<String>,
}

async fn list_seats(State(server): State<Shared>, _: Gm, address: Params<Address>) -> Reply {
    let players =
        server.with_hall(|hall| Ok(hall.sitting().map(|sitting| sitting.players()).unwrap_or_default())).await?;
    let Query(Address { address }) = address?;
    let list = move || {
        let shared = *server.sharing.borrow();
        let mut addresses = if shared { [server.hosts.clone(), seats::addresses()].concat() } else { Vec::new() };
        addresses.sort_by_key(|other| Some(other) != address.as_ref());
        let host = addresses.first().map_or("127.0.0.1", String::as_str);
        let seat = |(role, name): (Role, String)| {
            let path = format!("/join/{}", server.seats.pass(&role)?.token);
            let link = format!("http://{host}:{}{path}", server.port);
            let (qr, screens) = (seats::qr_code(&link), server.seats.screens(&role));
            Ok(json!({ "seat": role.key(), "name": name, "path": path, "link": link, "qr": qr, "screens": screens }))
        };
        let seats = players.into_iter().map(|(id, name)| (Role::player(&id), name));
        let seats = seats.chain([(Role::Tv, "Shared screen".into()), (Role::Gm, "GM".into())]).map(seat);
        Ok(Json(json!({ "sharing": shared, "addresses": addresses, "seats": seats.collect::<Answer<Value>>()? })))
    };
    off_thread(list).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SeatChange {
    sharing: Option<bool>,
    revoke: Option<String>,
}

async fn change_seats(State(server): State<Shared>, _: Gm, change: Body<SeatChange>) -> Reply {
    let Json(SeatChange { sharing, revoke }) = change?;
    let role = revoke
        .map(|key| Role::of_key(&key).ok_or_else(|| Failure::new(StatusCode::BAD_REQUEST, "There is no such seat.")));
    let (role, shared) = (role.transpose()?, server.clone());
    let pass = off_thread(move || Ok(role.map(|role| shared.seats.reissue(&role)).transpose()?)).await?;
    if let Some(wanted) = sharing {
        server.share(wanted).await?;
    }
    Ok(Json(json!({ "path": pass.map(|pass| format!("/join/{}", pass.token)) })))
}

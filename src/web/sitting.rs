//! The scene in play, and what each seat is sent of it.

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use veilkeep_campaign::{Campaign, Scene};
use veilkeep_engine::{
    Ask, Cell, Error, Event, Form, Move, Panel, Prompt, Receipt, Screen, Seat, Table, Tone, Weight, Words, same,
    strip_comment,
};
use veilkeep_forecast::Options;

use super::failure::{Answer, Failure};
use super::foresight::{self, History};
use super::log::{Log, Tail};
use super::moment::{Desk, Moment, Order, Questions};
use super::seats::Role;
use crate::games::{Rules, with_game};
use crate::table::request::{self, Request};

/// How many sentences of the log come with a state.
const LOG_TAIL: usize = 60;
/// The most playouts that the command bar can ask for, since nothing there can stop them.
const MOST_RUNS: u64 = 200_000;

/// Work that needs no lock.
pub type Job<T = Value> = Box<dyn FnOnce() -> Answer<T> + Send>;

/// A scene in play, whichever game it is.
pub trait Sitting: Send {
    fn scene(&self) -> &Scene;
    /// The id and name of each player's character.
    fn players(&self) -> Vec<(String, String)>;
    fn render(&mut self, role: &Role) -> String;
    fn log(&self, role: &Role, most: usize) -> Tail;
    fn play(&mut self, role: &Role, order: &Order, receipt: Receipt) -> Answer<()>;
    fn moment(&self, role: Role) -> Job<Box<dyn Questions>>;
    /// Reads a line from the GM's command bar.
    fn ask(&self, line: &str) -> Answer<Job>;
    fn complete(&self, line: &str) -> Vec<String>;
    fn forecast(&self) -> Job;
    /// The state as `play --json` prints it.
    fn json(&self) -> Value;
}

struct AtTable<G> {
    campaign: Campaign,
    scene: Scene,
    table: Table<G>,
    log: Log,
    history: History,
    /// The view and log that all players share, once rendered.
    public: Option<[Box<RawValue>; 2]>,
}

pub fn sit(campaign: &Campaign, scene: Scene) -> Result<Box<dyn Sitting>, Error> {
    let (log, campaign, history) = (Log::from_iter(campaign.moves(&scene)?), campaign.clone(), History::default());
    with_game!(Rules::of(&scene)?, G => {
        Ok(Box::new(AtTable { table: campaign.resume::<G>(&scene)?, campaign, scene, log, history, public: None }))
    })
}

#[derive(Serialize)]
struct Shown<'a> {
    title: &'a str,
    rules: &'static str,
    over: bool,
    view: &'a RawValue,
    log: &'a RawValue,
    prompts: Vec<Prompt>,
    desk: Option<Desk>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gm: Option<Value>,
}

fn raw(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("a JSON value can be written")
}

/// The first thing that a move did, to label undo and redo with.
fn gist(made: &Move) -> &str {
    let is_telling = |event: &&Event| !matches!(event.weight, Weight::Detail | Weight::Heading | Weight::Lesson);
    made.events.iter().find(is_telling).or(made.events.first()).map_or(&made.line, |event| &event.text)
}

fn watching() -> Failure {
    Failure::forbidden("This seat only watches.")
}

impl<G: Screen> AtTable<G> {
    fn for_the_gm(&self) -> Value {
        let notes = [
            Form::new("Tell the players", "say").ask([Ask::text("What they are told")]),
            Form::new("Note for yourself", "note").ask([Ask::text("Note")]),
        ];
        let forms: Vec<Form> =
            self.table.game().scene_forms().into_iter().chain(Form::grouped("The log", notes)).collect();
        json!({
            "name": self.scene.name, "moves": self.table.moves_made(), "forms": forms,
            "undo": self.log.moves()[1..].iter().rfind(|made| !made.joined).map(|made| gist(made)),
            "redo": self.table.undone().ok().flatten().as_ref().map(gist),
        })
    }

    /// Brings the copy of the log up to date with the table.
    fn catch_up(&mut self) -> Result<(), Error> {
        let length = self.table.moves_made() + 1;
        self.public = None;
        if length < self.log.moves().len() {
            self.log.truncate(length);
            self.history = self.history.before(length);
        }
        self.log.extend(self.table.log(length - self.log.moves().len())?);
        Ok(())
    }
}

impl<G: Screen> Sitting for AtTable<G> {
    fn scene(&self) -> &Scene {
        &self.scene
    }

    fn players(&self) -> Vec<(String, String)> {
        let game = self.table.game();
        game.cast()
            .filter(|entry| game.is_player(entry.1))
            .map(|(id, who)| (id.into(), game.name(who).into()))
            .collect()
    }

    fn render(&mut self, role: &Role) -> String {
        let (game, gm) = (self.table.game(), *role == Role::Gm);
        let shared =
            self.public.take_if(|_| !gm).unwrap_or_else(|| [raw(&game.view(gm)), raw(&self.log(role, LOG_TAIL))]);
        let moment = Moment::of(game, role);
        let (prompts, desk) = moment.map_or((Vec::new(), None), |moment| {
            let who = moment.player().or_else(|| game.next_to_act());
            (moment.known().prompts(moment.player().map_or(Seat::Gm, Seat::Player)), who.map(|who| moment.desk(who)))
        });
        let [view, log] = &shared;
        let (title, over, for_gm) = (game.title(), game.is_over(), gm.then(|| self.for_the_gm()));
        let shown = Shown { title, rules: G::RULES, over, view, log, prompts, desk, gm: for_gm };
        let json = serde_json::to_string(&shown).expect("a view can be written");
        if !gm {
            self.public = Some(shared);
        }
        json
    }

    fn log(&self, role: &Role, most: usize) -> Tail {
        self.log.tail(*role == Role::Gm, most)
    }

    fn play(&mut self, role: &Role, order: &Order, receipt: Receipt) -> Answer<()> {
        let lines = Moment::of(self.table.game(), role).ok_or_else(watching)?.lines_for(order)?;
        let played = self.table.signed(receipt, |table| match (role, lines.as_slice()) {
            (Role::Gm, [line]) if same(line, "undo") => table.undo().map(drop),
            (Role::Gm, [line]) if same(line, "redo") => table.redo().map(drop),
            _ => table.play_all(&lines),
        });
        played.and_then(|()| self.catch_up()).map_err(|error| Failure::for_seat(role, error))
    }

    fn moment(&self, role: Role) -> Job<Box<dyn Questions>> {
        let game = self.table.game().clone();
        Box::new(move || Ok(Box::new(Moment::of(&game, &role).ok_or_else(watching)?)))
    }

    fn ask(&self, line: &str) -> Answer<Job> {
        let (line, game) = (strip_comment(line), self.table.game().clone());
        let look: request::Look<G> = match request::read(&self.table, &mut Words::new(line))? {
            Request::Command(_) | Request::Undo | Request::Redo => {
                let answer = json!({ "move": line, "warnings": self.table.warnings(line) });
                return Ok(Box::new(|| Ok(answer)));
            }
            Request::Quit => return Err(Error::Input("Every move is saved, so just close the page.".into()).into()),
            Request::Board(seat) => Box::new(move |game| Ok(game.board(seat).panels)),
            Request::Log(most) => {
                let told = |made: &Move| {
                    Panel::new(&made.line, made.events.iter().map(|e| vec![Cell::new(&e.text, Tone::Plain)]))
                };
                let moves = self.log.moves();
                let panels = moves[moves.len().saturating_sub(most)..].iter().map(|made| told(made)).collect();
                Box::new(|_| Ok(panels))
            }
            Request::Forecast(Some(runs)) if runs > MOST_RUNS => {
                return Err(Error::Input(format!("A forecast here takes at most {MOST_RUNS} runs.")).into());
            }
            Request::Forecast(runs) => Box::new(move |game| {
                Ok(veilkeep_forecast::forecast(game, Options { runs, ..Options::default() }, |_| ())?.panels())
            }),
            Request::Look(look) => look,
        };
        Ok(Box::new(move || Ok(json!({ "panels": look(&game)? }))))
    }

    fn complete(&self, line: &str) -> Vec<String> {
        let (start, words) = request::complete(&self.table, line);
        words.into_iter().map(|word| format!("{}{word}", &line[..start])).collect()
    }

    fn json(&self) -> Value {
        self.table.game().json()
    }

    fn forecast(&self) -> Job {
        let (campaign, scene, history) = (self.campaign.clone(), self.scene.clone(), self.history.clone());
        let (game, moves) = (self.table.game().clone(), self.table.moves_made());
        Box::new(move || Ok(foresight::foresee(&game, moves, &history, |number| campaign.game_after(&scene, number))?))
    }
}

//! An intrigue on screens: what each seat sees, is asked and may do.

mod forms;
mod gm;
mod prompts;
mod view;

use serde_json::Value;
use veilkeep_engine::{
    Cell, Chance, Choice, Dossier, Figure, Form, Game, Handful, Keyword, Outlook, Prompt, Screen, Seat, Who, Words,
    handles, same,
};

use crate::check::Check;
use crate::command::{Action, Attempt, Deed, Edge, Order, Spend};
use crate::dice::{DieKind, Face, Pool};
use crate::odds::chance;
use crate::sheet::Ring;
use crate::state::{Fact, Phase};
use crate::{Command, Intrigue};

impl Intrigue {
    fn handles(&self, gm: bool) -> Vec<String> {
        if gm {
            return self.cast().map(|(id, _)| id.into()).collect();
        }
        handles(self, |who| self.is_seen(who) && self.state.characters[who].present)
    }

    fn choice_of(&self, who: Who) -> Choice {
        Choice::new(&self.sheet(who).id, self.name(who))
    }

    /// Those present whom `who` could aim at, the likeliest first.
    fn others(&self, who: Who) -> impl Iterator<Item = Who> + Clone {
        let likely = self.listener(who).filter(|&other| other != who);
        likely.into_iter().chain(self.present().filter(move |&other| other != who && Some(other) != likely))
    }

    /// Whether a player could work this TN out from what they have been shown.
    fn tn_is_plain(&self, check: &Check) -> bool {
        let known = |&target: &Who| {
            self.sheet(target).player || self.is_open(target) && self.state.characters[target].known.has(Fact::Demeanor)
        };
        let fixed = matches!(check.action, Action::Commune | Action::Compel | Action::Resist { .. });
        fixed || check.targets.iter().all(known)
    }
}

fn handfuls(pool: Pool) -> Vec<Handful> {
    let handful = |(kind, count): (DieKind, u8)| {
        let faces = Face::ALL.iter().filter(|face| kind.sides().contains(face)).map(|face| face.word().into());
        Handful { kind: kind.word(), count: count.into(), faces: faces.collect() }
    };
    [(DieKind::Ring, pool.ring), (DieKind::Skill, pool.skill)].map(handful).into()
}

/// A condition on someone else, like a TN of the player's choosing, is the GM's to give.
fn are_a_players(spends: &[Spend]) -> bool {
    !spends.iter().any(|spend| matches!(spend, Spend::Inflict(..)))
}

impl Screen for Intrigue {
    fn view(&self, gm: bool) -> Value {
        self.to_view(gm)
    }

    fn dossier(&self, who: Who, masked: Option<&Self>) -> Dossier {
        let (mut facts, gm) = (masked.unwrap_or(self).lay_out_sheet(who, false), masked.is_none());
        // The first rows repeat the figures.
        facts.rows.retain(|row| !view::FIGURED.iter().any(|&label| row[0] == Cell::faint(label)));
        let names = self.true_names_known_to(who).filter(|_| !gm);
        facts.rows.extend(names.map(|name| vec![Cell::faint("Secret"), Cell::plain(name)]));
        Dossier { figures: self.figures(who, gm), facts }
    }

    fn bonds(&self, who: Who) -> Vec<(&'static str, String)> {
        self.bonds_of(who)
    }

    fn masked(&self, viewer: Who) -> Self {
        let mut masked = self.with_stand_ins(viewer);
        masked.state.phase = match (self.state.phase, masked.state.phase) {
            (Phase::Question(_), Phase::Over) => Phase::Acting,
            (Phase::Resist { spirit, .. }, _) if !self.is_plain(spirit) => Phase::Acting,
            // That a resistance is owed would tell how the compeller's dice fell.
            (Phase::Resist { spirit, compeller }, _) if !self.is_open(spirit) && !self.is_open(compeller) => {
                Phase::Acting
            }
            (_, phase) => phase,
        };
        for (who, handle) in self.everyone().zip(self.handles(false)) {
            let names = &mut masked.state.characters[who].knows_names;
            *names = names.iter().filter(|&spirit| self.is_plain(spirit)).collect();
            let sheet = &mut masked.setup_mut().sheets[who];
            (sheet.id, sheet.identity, sheet.lore) = (handle, String::new(), Default::default());
            if !sheet.player {
                sheet.learned.clear();
            }
            if !self.is_seen(who) && who != viewer {
                sheet.name = "someone unseen".into();
            }
        }
        masked.state.characters[viewer].hidden = false;
        let setup = masked.setup_mut();
        setup.notes.clear();
        setup.complications.clear();
        setup.ready.clear();
        setup.briefs.iter_mut().skip(self.setup.briefs.len()).for_each(|stand_in| stand_in.id.clear());
        for technique in &mut setup.techniques {
            if !self.sheet(viewer).techniques.iter().any(|known| same(known, &technique.id)) {
                technique.id.clear();
            }
        }
        masked
    }

    fn permits(&self, who: Who, command: &Command) -> bool {
        let rolling = self.state.rolling.as_ref().map(|rolling| rolling.check.who);
        let roller = rolling.or(self.state.last_check.map(|last| last.check.who));
        match &command.0 {
            Order::Check(attempt, _, spends) => {
                let Attempt { action, extras, .. } = attempt;
                let ruled = extras.tn != 0 || extras.edges.has(Edge::Secret) || matches!(action, Action::Unique { .. });
                attempt.who == who && !ruled && are_a_players(spends)
            }
            Order::Dice(named, _, _, spends) | Order::Spend(named, spends) => {
                named.or(roller) == Some(who) && are_a_players(spends)
            }
            Order::Act(actor, deed) => *actor == who && !matches!(deed, Deed::Possess(_)),
            Order::Answer(actor, _) => *actor == who,
            Order::RollInitiative | Order::EndRound | Order::EndScene | Order::Auto(_) | Order::Gm(_) => false,
        }
    }

    fn prompts(&self, seat: Seat) -> Vec<Prompt> {
        self.prompts_for(seat)
    }

    fn forms(&self, who: Who, gm: bool) -> Vec<Form> {
        let in_play = self.state.characters[who].present && !self.is_over();
        let own = if in_play { self.own_forms(who, gm) } else { Vec::new() };
        own.into_iter().chain(if gm { self.forms_about(who) } else { Vec::new() }).collect()
    }

    fn scene_forms(&self) -> Vec<Form> {
        self.forms_about_the_scene()
    }

    fn outlook(&self, words: &mut Words<'_>, gm: bool) -> Option<Outlook> {
        let line = words.rest();
        let odds = |words: &mut Words<'_>| {
            let (game, check, wished) = self.suppose(words).ok()?;
            let goal = game.goal(&check, wished, None);
            Some((chance(check.pool, goal).ok()?, check, game))
        };
        let (likelihood, check, game) = odds(words)?;
        let (plain, id) = (gm || self.tn_is_plain(&check), &self.sheet(check.who).id);
        let in_stance = |ring: &Ring| {
            let (likelihood, other, _) = odds(&mut Words::new(&format!("in {} {line}", ring.word())))?;
            (other.ring == *ring).then(|| (format!("{id} stance {}", ring.word()), likelihood))
        };
        let guess =
            |tn: i32| Some((format!("TN {tn}"), chance(check.pool, game.goal(&Check { tn, ..check }, 0, None)).ok()?));
        Some(Outlook {
            chances: vec![Chance {
                label: format!("{} ({})", check.skill, check.ring),
                chance: plain.then_some(likelihood),
                figure: plain.then(|| Figure::of("TN", game.tn(&check))),
                note: check.pool.to_string(),
            }],
            dice: handfuls(check.pool),
            after: Ring::ALL.iter().filter(|_| plain).filter_map(in_stance).collect(),
            guesses: (1..=4).filter(|_| !plain).filter_map(guess).collect(),
        })
    }
}

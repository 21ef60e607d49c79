//! The scene as a player knows it, with a stand-in for every secret. Advice for a player is worked out on this.

use veilkeep_engine::{Group, Who};

use crate::Intrigue;
use crate::check::Check;
use crate::command::{Action, Edge};
use crate::objective::{Invocation, Kind};
use crate::setup::Brief;
use crate::sheet::{Nature, Ring, Sheet};
use crate::state::{Character, Fact, Objective, Phase, Status};

/// Stand-in numbers: a strong local spirit, or an ordinary mortal.
fn typical(id: &str, name: &str, spirit: bool) -> Sheet {
    let sheet = Sheet { name: name.into(), ..Sheet::new(id) };
    if spirit {
        let given = [Some(12), Some(10), Some(6), Some(3)];
        Sheet { nature: Nature::Spirit, rings: [4; 5], groups: [Some(3); 5], given, combat: 5, intrigue: 4, ..sheet }
    } else {
        Sheet { rings: [2; 5], groups: [Some(1); 5], combat: 2, intrigue: 2, ..sheet }
    }
}

/// A stand-in for a difficulty that has no formula, or for the whole of an unknown objective.
const TYPICAL_DIFFICULTY: i32 = 5;

/// A stand-in for a TN that the GM has hidden.
pub const TYPICAL_TN: i32 = 2;

fn hide_tn(check: &mut Check) {
    if !check.extras.edges.has(Edge::Secret) {
        return;
    }
    check.tn = TYPICAL_TN;
    if let Action::Unique { tn } | Action::Talisman { tn, .. } | Action::Resist { tn } | Action::Free { tn } =
        &mut check.action
    {
        *tn = TYPICAL_TN as u8;
    }
}

impl Intrigue {
    pub(crate) fn with_stand_ins(&self, viewer: Who) -> Self {
        let mut known = self.clone();
        let secret: Group = self.everyone().filter(|&who| who != viewer && !self.is_open(who)).collect();
        for who in secret.iter() {
            let (real, character) = (self.sheet(who), self.state.characters[who]);
            let mut sheet = typical(&real.id, self.name(who), real.is_spirit() && !self.is_veiled(who));
            if character.known.has(Fact::Demeanor) {
                sheet.demeanor = real.demeanor;
            }
            // Nobody can roll the ritual without being told its ring.
            if self.state.phase == Phase::Commune && sheet.is_spirit() {
                sheet.elements = [real.element()].into_iter().collect();
            }
            // Whoever holds a talisman knows its ring and rank.
            let is_in_hand =
                |&item: &usize| self.state.items[item].holds == Some(who) && !secret.has(self.state.items[item].holder);
            let vessel = (0..self.state.items.len()).find(is_in_hand);
            if let Some((ring, rank)) = vessel.and_then(|item| self.invocation_in(item)) {
                (sheet.rings, sheet.elements) = ([rank; 5], [ring].into_iter().collect());
            }
            let Character { stance, turn, placated, unmasked, .. } = character;
            let resisted = if self.is_plain(who) { character.resisted } else { 0 };
            let present = character.present && self.is_seen(who);
            known.state.characters[who] =
                Character { present, stance, turn, resisted, placated, unmasked, ..Character::new(&sheet) };
            known.setup_mut().sheets[who] = sheet;
        }
        for who in self.everyone() {
            let hold = self.state.characters[who].possession.filter(|hold| self.is_plain(hold.by));
            known.state.characters[who].possession = hold;
            // An NPC's demeanor is learned apart from their numbers.
            if !self.sheet(who).player && who != viewer && !self.state.characters[who].known.has(Fact::Demeanor) {
                known.setup_mut().sheets[who].demeanor = [0; 5];
            }
        }
        known.state.goals.retain(|&(host, _)| known.state.characters[host].possession.is_some() && !secret.has(host));
        known.state.veiled = false;
        known.state.last_tn.clear();
        known.state.items.iter_mut().filter(|item| secret.has(item.holder)).for_each(|item| item.quantity = 0);
        known.state.modifiers.retain(|modifier| !secret.has(modifier.who));
        known.state.curses.retain(|curse| self.shows_curse(curse));
        known.state.requests.retain(|request| self.is_seen(request.by));
        known.state.last_check.take_if(|last| secret.has(last.check.who));
        known.state.rolling.take_if(|rolling| secret.has(rolling.check.who));
        known.state.rolling.iter_mut().for_each(|rolling| hide_tn(&mut rolling.check));
        known.state.last_check.iter_mut().for_each(|last| hide_tn(&mut last.check));
        self.hide_objectives(&mut known, viewer, secret);
        known
    }

    fn hide_objectives(&self, known: &mut Self, viewer: Who, secret: Group) {
        for id in self.objectives() {
            let place = usize::from(id);
            if !self.is_shown(id) {
                known.state.objectives[place] =
                    Objective { status: Status::Failed, ended: Some((0, 0)), ..Objective::new(&[]) };
                known.setup_mut().briefs[place] = Brief::new("", Kind::Offering, None);
            } else if self.shows_difficulty(id) {
                known.setup_mut().briefs[place].difficulty = Some(self.difficulty(id));
            } else {
                known.setup_mut().briefs[place].difficulty =
                    (self.brief(id).kind == Kind::Custom).then_some(TYPICAL_DIFFICULTY);
                known.state.objectives[place].ended = self.objective(id).ended.map(|(round, _)| (round, 0));
            }
        }
        // Whether a spirit can perform an invocation depends on its secrets, so the stand-in is asked for a modest one.
        for brief in known.setup_mut().briefs.iter_mut().filter(|brief| brief.target.is_some_and(|who| secret.has(who)))
        {
            if let Some(Invocation::Ranked { rank, ring, maho, .. }) = &mut brief.invocation {
                (*rank, *ring, *maho) = ((*rank).min(4), None, false);
            }
        }
        // Which objectives passed the round's test is secret until each comes up.
        let asked = matches!(self.state.phase, Phase::Question(id) if self.is_shown(id) || self.asked(id).has(viewer));
        known.state.due =
            self.state.due.last().filter(|_| asked).map(|&(id, _)| (id, known.difficulty(id))).into_iter().collect();
        if let Phase::Question(id) = self.state.phase {
            if !asked {
                known.state.phase = Phase::Over;
            } else if !self.is_shown(id) {
                known.setup_mut().briefs[usize::from(id)] = Brief::new("", self.brief(id).kind, Some(viewer));
            }
        }
        self.everyone().for_each(|who| known.find_objective(who));
        known.state.shares.retain(|share| self.is_shown(share.objective));
        // Anyone whose aim is unknown is taken to be working on the party.
        let shown = self.objectives().filter(|&id| self.is_shown(id));
        let told: Group = shown.flat_map(|id| self.objective(id).pursuers.iter()).collect();
        let weakest = |&mark: &Who| (self.sheet(mark).ring(Ring::Void), mark);
        let mark = self.present().filter(|&mark| !secret.has(mark)).min_by_key(weakest).unwrap_or(viewer);
        for who in secret.iter() {
            if known.state.characters[who].present && !told.has(who) {
                let brief =
                    Brief { difficulty: Some(TYPICAL_DIFFICULTY), ..Brief::new("unknown", Kind::Custom, Some(mark)) };
                _ = known.add_objective(brief, Objective::new(&[who]));
            }
        }
    }
}

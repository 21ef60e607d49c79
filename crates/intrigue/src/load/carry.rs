//! What characters bring with them from earlier scenes.
//!
//! There is no roster apart from the scenes: a character is as their latest scene left them, so undoing a move or
//! deleting a scene needs no repair.

use std::collections::HashMap;
use std::rc::Rc;

use veilkeep_engine::{Game, Live, Quiet, Ruling, Who, dice, is_same_character, numbered, same, tell};

use super::Newcomer;
use crate::pact::Pact;
use crate::sheet::{Ring, Sheet};
use crate::state::{Character, Condition, Curse, Item, Phase, Possession};
use crate::{Intrigue, rule};

pub struct Roster<'a> {
    earlier: &'a [Intrigue],
    /// Each identity's latest scene and place in it.
    latest: HashMap<&'a str, (usize, Who)>,
    ended: HashMap<usize, Rc<Intrigue>>,
}

impl<'a> Roster<'a> {
    pub fn new(earlier: &'a [Intrigue]) -> Self {
        let cast = |(number, scene): (usize, &'a Intrigue)| {
            scene.everyone().map(move |who| (scene.sheet(who).identity.as_str(), (number, who)))
        };
        Self { earlier, latest: earlier.iter().enumerate().flat_map(cast).collect(), ended: HashMap::new() }
    }

    fn sheets(&self) -> impl Iterator<Item = &'a Sheet> {
        self.earlier.iter().rev().flat_map(|scene| &scene.setup.sheets)
    }

    /// The sheet that a scene's character carries on from.
    pub fn claim(&self, id: &str, name: Option<&str>) -> Option<Sheet> {
        let found = self.sheets().find(|sheet| is_same_character((&sheet.id, &sheet.name, sheet.player), id, name))?;
        let &(scene, who) = self.latest.get(found.identity.as_str())?;
        Some(Sheet { prepared: true, ..self.earlier[scene].sheet(who).clone() })
    }

    pub fn ids(&self) -> std::collections::BTreeSet<&str> {
        self.sheets().map(|sheet| sheet.id.as_str()).collect()
    }

    pub fn identity_of(&self, id: &str) -> Option<String> {
        self.sheets().find(|sheet| same(&sheet.id, id)).map(|sheet| sheet.identity.clone())
    }

    pub fn new_identity(&self, sheet: &Sheet) -> String {
        // The mark keeps it apart from the identities of those who join in mid-scene, which are their ids.
        numbered(&format!("{}#", sheet.id), |identity| self.latest.contains_key(identity))
    }

    /// A character's latest scene. One that was never ended is ended here, so that strife falls as it would have.
    fn last_seen(&mut self, identity: &str) -> Option<(Rc<Intrigue>, Who)> {
        let &(number, who) = self.latest.get(identity)?;
        let ended = self.ended.entry(number).or_insert_with(|| {
            let mut scene = self.earlier[number].clone();
            if !scene.is_over() {
                (scene.state.phase, scene.state.rolling) = (Phase::Acting, None);
                _ = scene.end_scene(&mut Quiet(dice(0, 0)));
            }
            Rc::new(scene)
        });
        Some((ended.clone(), who))
    }
}

impl Intrigue {
    fn with_identity(&self, identity: &str) -> Option<Who> {
        self.everyone().find(|&who| self.sheet(who).identity == identity)
    }

    /// Who `them` in `before` is in this scene. Someone missing is added offstage.
    fn counterpart(&mut self, before: &Self, them: Who, roster: &mut Roster<'_>) -> Ruling<Who> {
        let identity = &before.sheet(them).identity;
        if let Some(who) = self.with_identity(identity) {
            return Ok(who);
        }
        let mut sheet = roster
            .last_seen(identity)
            .map_or_else(|| before.sheet(them).clone(), |(scene, who)| scene.sheet(who).clone());
        sheet.id = self.free_id(&sheet.id);
        let character = Character { present: false, offstage: true, ..Character::new(&sheet) };
        self.add_character(Newcomer { sheet, character, items: Vec::new() })
    }

    pub(super) fn carry_in(&mut self, roster: &mut Roster<'_>, cx: &mut Live) -> Ruling {
        let mut carried = Vec::new();
        // The cast grows as those who are carried name others.
        let mut place = 0;
        while place < self.setup.sheets.len() {
            let who = Who(place as u8);
            if let Some((before, was)) = roster.last_seen(&self.sheet(who).identity) {
                self.carry(who, &before, was, roster)?;
                carried.push(who);
            }
            place += 1;
        }
        for who in self.everyone() {
            self.place_names(who);
            let character = self.state.characters[who];
            if let Some(hold) = character.possession.filter(|_| character.present) {
                self.arrive(hold.by);
            }
        }
        for who in carried.into_iter().filter(|&who| !self.state.characters[who].offstage) {
            let lasting = self.lasting(who);
            if !lasting.is_empty() {
                tell!(cx, rule::SCENE_END, false, "From earlier scenes, {}: {}.", self.name(who), lasting.join("; "));
            }
        }
        Ok(())
    }

    /// Sorts the true names that `who` knows into those of this scene's spirits and the rest.
    fn place_names(&mut self, who: Who) {
        let mut names = std::mem::take(&mut self.setup_mut().sheets[who].other_names);
        names.sort();
        names.dedup();
        for identity in names {
            match self.with_identity(&identity) {
                Some(spirit) => self.state.characters[who].knows_names.add(spirit),
                None => self.setup_mut().sheets[who].other_names.push(identity),
            }
        }
    }

    fn carry(&mut self, who: Who, before: &Self, was: Who, roster: &mut Roster<'_>) -> Ruling {
        let old = before.state.characters[was];
        let possession = old
            .possession
            .map(|hold| self.counterpart(before, hold.by, roster).map(|by| Possession { by, obeyed: false, ..hold }))
            .transpose()?;
        let void = self.sheet(who).ring(Ring::Void);
        let character = &mut self.state.characters[who];
        (character.strife, character.fatigue, character.void_points) =
            (old.strife, old.fatigue, old.void_points.min(void));
        (character.sealed, character.present) = (old.sealed, character.present && !old.sealed);
        character.possession = possession.or(character.possession);
        character.taint = character.taint.iter().chain(old.taint.iter()).collect();
        character.known = character.known.iter().chain(old.known.iter()).collect();
        character.conditions.set(
            Condition::Afflicted,
            old.conditions.has(Condition::Afflicted) || character.conditions.has(Condition::Afflicted),
        );
        let offstage = character.offstage;
        self.state.goals.extend(before.goal_of(was).map(|goal| (who, goal.to_owned())));
        self.setup_mut().sheets[who]
            .other_names
            .extend(old.knows_names.iter().map(|spirit| before.sheet(spirit).identity.clone()));
        for technique in
            before.setup.techniques.iter().filter(|technique| before.sheet(was).knows_technique(&technique.id))
        {
            if !self.setup.techniques.iter().any(|known| same(&known.id, &technique.id)) {
                self.setup_mut().techniques.push(technique.clone());
            }
        }
        for (label, item) in before.setup.labels.iter().zip(&before.state.items).filter(|(_, item)| item.holder == was)
        {
            let holds = item.holds.map(|spirit| self.counterpart(before, spirit, roster)).transpose()?;
            let item = Item { holder: who, holds, ..*item };
            let place = self.item_of(who, &label.id).unwrap_or_else(|| self.add_item(label.clone(), item));
            self.state.items[place] = item;
            self.setup_mut().labels[place].invocation.clone_from(&label.invocation);
        }
        for curse in before.state.curses.iter().filter(|curse| curse.on == was) {
            let by = self.counterpart(before, curse.by, roster)?;
            self.state.curses.retain(|other| (other.by, other.on) != (by, who));
            let scenes = curse.scenes.map(|left| left.saturating_sub((!offstage).into()));
            self.state.curses.push(Curse { by, on: who, ring: curse.ring, scenes });
        }
        // Hosts and pacts always travel with their spirit, so every scene that could change one holds all its parties.
        for host in before.hosts(was) {
            self.counterpart(before, host, roster)?;
        }
        for pact in
            before.state.pacts.iter().filter(|pact| !pact.broken && (pact.spirit == was || pact.mortals.has(was)))
        {
            self.counterpart(before, pact.spirit, roster)?;
            if pact.spirit == was {
                let mortals = pact
                    .mortals
                    .iter()
                    .map(|mortal| self.counterpart(before, mortal, roster))
                    .collect::<Ruling<_>>()?;
                let inside = pact.domain.is_empty() || same(&pact.domain, &self.setup.domain);
                self.state.pacts.push(Pact { spirit: who, mortals, inside, ..pact.clone() });
            }
        }
        Ok(())
    }
}

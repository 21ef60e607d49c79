//! The scene itself: its start and end, omens, and who comes and goes.

use veilkeep_engine::{Context, MAX_CHARACTERS, Rule, Ruling, Who, numbered, refuse, require, same, tell};

use crate::load::Newcomer;
use crate::modifier::Change;
use crate::objective::Kind;
use crate::pact::Boon;
use crate::setup::{Brief, Label, MAX_OBJECTIVES, Mark, Place};
use crate::sheet::{Ring, UNLIMITED};
use crate::state::{Character, Condition, Item, Objective, Phase, Possession, Status};
use crate::{Intrigue, rule};

impl Intrigue {
    /// Opens the first round.
    pub(crate) fn begin(&mut self, cx: &mut impl Context) {
        self.state.phase = Phase::Acting;
        self.grant_opening_boons(cx);
        tell!(cx, Heading(rule::SCENE_START), true, "Round {}", self.state.round);
    }

    /// The spirit that the scene is about.
    pub(crate) fn main_spirit(&self) -> Option<Who> {
        let sought = self.setup.briefs.iter().filter_map(|brief| brief.target);
        sought.chain(self.everyone()).find(|&who| self.sheet(who).is_spirit() && self.state.characters[who].present)
    }

    pub(crate) fn lift_veil(&mut self, cx: &mut impl Context) {
        let veiled: Vec<Who> = self.present().filter(|&who| self.is_veiled(who)).collect();
        for spirit in veiled {
            tell!(
                cx,
                Outcome(rule::SCENE_VEILED),
                self.is_seen(spirit),
                "The veil lifts: {} is {}, a spirit.",
                self.name(spirit),
                self.sheet(spirit).name
            );
        }
        for id in self.objectives() {
            if self.brief(id).kind == Kind::Unveil && self.objective(id).is_open() {
                self.close(id, Status::Completed);
            }
        }
        self.state.veiled = false;
        self.everyone().for_each(|who| self.find_objective(who));
    }

    pub(crate) fn draw_omen(&mut self, element: Option<Ring>, place: Option<Place>, cx: &mut impl Context) -> Ruling {
        let element = element.or_else(|| self.main_spirit().map(|spirit| self.sheet(spirit).element()));
        let place = place.or(self.setup.place);
        let omens = &self.setup.omens;
        let fits = |&omen: &usize| {
            omens[omen].element.is_none_or(|own| Some(own) == element)
                && omens[omen].place.is_none_or(|own| Some(own) == place)
        };
        let mut fresh: Vec<usize> =
            (0..omens.len()).filter(fits).filter(|omen| !self.state.omens_drawn.contains(omen)).collect();
        if fresh.is_empty() {
            self.state.omens_drawn.retain(|omen| !fits(omen));
            fresh.extend((0..omens.len()).filter(fits));
        }
        if fresh.is_empty() {
            refuse!(rule::SCENE_OMENS, "No omen fits this element and place.");
        }
        let omen = fresh[usize::from(cx.roll(fresh.len().min(255) as u8) - 1)];
        self.state.omens_drawn.push(omen);
        tell!(cx, rule::SCENE_OMENS, true, "{}", omens[omen].text);
        Ok(())
    }

    pub(crate) fn add_character(&mut self, newcomer: Newcomer) -> Ruling<Who> {
        if self.setup.sheets.len() >= MAX_CHARACTERS {
            refuse!(rule::SCENE_COMPLICATIONS, "A scene can hold at most {MAX_CHARACTERS} characters.");
        }
        let who = Who(self.setup.sheets.len() as u8);
        self.setup_mut().sheets.push(newcomer.sheet);
        self.state.characters.push(newcomer.character);
        for (label, item) in newcomer.items {
            self.add_item(label, Item { holder: who, ..item });
        }
        Ok(who)
    }

    pub(crate) fn add_objective(&mut self, mut brief: Brief, objective: Objective) -> Ruling<u8> {
        if self.setup.briefs.len() >= MAX_OBJECTIVES {
            refuse!(rule::SCENE_COMPLICATIONS, "A scene can hold at most {MAX_OBJECTIVES} objectives.");
        }
        if let (Kind::Seal, None, Some(lead)) = (brief.kind, brief.object, objective.lead) {
            let vessel = numbered("vessel", |id| self.item_of(lead, id).is_some());
            brief.object = Some(self.add_item(Label::new(&vessel), Item::new(lead)));
        }
        let id = self.objectives().end;
        self.setup_mut().briefs.push(brief);
        self.state.objectives.push(objective);
        objective.pursuers.iter().for_each(|who| self.switch(who, id));
        Ok(id)
    }

    pub(crate) fn free_id(&self, wanted: &str) -> String {
        numbered(wanted, |id| self.has_id(id))
    }

    pub(crate) fn is_cast(&self, id: &str) -> bool {
        self.setup.sheets.iter().any(|sheet| same(&sheet.id, id))
    }

    pub(crate) fn has_id(&self, id: &str) -> bool {
        self.is_cast(id) || self.setup.briefs.iter().any(|brief| same(&brief.id, id))
    }

    pub(crate) fn complicate(&mut self, kind: usize, cx: &mut impl Context) -> Ruling {
        let complication = self.setup.complications[kind].clone();
        let party =
            || self.present().filter(|&who| !self.sheet(who).is_spirit()).min_by_key(|&who| !self.sheet(who).player);
        let target = if complication.mark == Mark::Spirit { self.main_spirit().or_else(party) } else { party() };
        let mut sheet = complication.sheet;
        sheet.id = self.free_id(&sheet.id);
        let id = self.free_id(&format!("{}-aim", sheet.id));
        let who = self.add_character(Newcomer { character: Character::new(&sheet), sheet, items: Vec::new() })?;
        let brief = Brief {
            difficulty: Some(complication.difficulty),
            text: complication.text,
            ..Brief::new(&id, Kind::Custom, target)
        };
        let id = self.add_objective(brief, Objective::new(&[who]))?;
        tell!(cx, Outcome(rule::SCENE_COMPLICATIONS), true, "{} joins the scene.", self.name(who));
        tell!(
            cx,
            rule::SCENE_COMPLICATIONS,
            false,
            "Their objective: {}, at difficulty {}.",
            self.label(id),
            complication.difficulty
        );
        Ok(())
    }

    pub(crate) fn arrive(&mut self, who: Who) {
        let character = &mut self.state.characters[who];
        (character.present, character.offstage) = (true, false);
    }

    pub(crate) fn join(&mut self, who: Who, cx: &mut impl Context) -> Ruling {
        let (name, character) = (self.name(who), self.state.characters[who]);
        if character.present {
            refuse!(rule::SCENE_COMPLICATIONS, "{name} is in the scene already.");
        }
        if character.sealed {
            refuse!(rule::SEAL_OUTCOME, "{name} is sealed, and gets out only if the object is destroyed.");
        }
        tell!(cx, Outcome(rule::SCENE_COMPLICATIONS), self.is_seen(who), "{name} joins the scene.");
        self.arrive(who);
        if let Some(hold) = character.possession {
            self.arrive(hold.by);
        }
        Ok(())
    }

    pub(crate) fn walk_out(&mut self, who: Who, cx: &mut impl Context) -> Ruling {
        self.ensure_play_is_open()?;
        self.ensure_present(who)?;
        let held = self.sheet(who).is_spirit() && self.state.barrier;
        require!(cx, !held, rule::DISPEL_OUTCOME, "A Threshold Barrier is up, so {} cannot leave.", self.name(who));
        if let Some(host) = self.host_at_hand(who) {
            require!(
                cx,
                false,
                rule::POSSESSION_OUTCOME,
                "{} is inside {}, and must let go before it can leave alone.",
                self.name(who),
                self.name(host)
            );
        }
        self.depart(who, "leaves the scene", rule::OBJECTIVE_CORE, cx);
        Ok(())
    }

    pub(crate) fn depart(&mut self, who: Who, how: &str, rule: Rule, cx: &mut impl Context) {
        tell!(cx, Outcome(rule), self.is_seen(who), "{} {how}.", self.name(who));
        self.state.characters[who].present = false;
        self.state.requests.retain(|request| request.by != who);
        self.state.modifiers.retain(|modifier| modifier.change != Change::Help(who));
        self.fail_impossible(Some(who), cx);
        if let Some(Possession { by, .. }) = self.state.characters[who].possession
            && self.state.characters[by].present
            && self.host_at_hand(by).is_none()
        {
            self.depart(by, "is gone too", rule::POSSESSION_OUTCOME, cx);
        }
    }

    pub(crate) fn end_scene(&mut self, cx: &mut impl Context) -> Ruling {
        if self.state.phase == Phase::Commune {
            self.state.phase = Phase::Acting;
        }
        self.ensure_play_is_open()?;
        tell!(cx, Heading(rule::SCENE_END), true, "The scene ends");
        self.lapse();
        self.expire(|_| true);
        self.state.requests.clear();
        for who in self.everyone() {
            if !self.state.characters[who].offstage {
                self.recover(who, cx);
            }
        }
        for place in (0..self.state.curses.len()).rev() {
            let curse = &mut self.state.curses[place];
            if curse.scenes == Some(0) && !self.state.characters[curse.on].offstage {
                self.lift_curse(place, "runs out", cx);
            }
        }
        self.state.phase = Phase::Over;
        Ok(())
    }

    /// What a scene's end does to one who took part.
    fn recover(&mut self, who: Who, cx: &mut impl Context) {
        let character = &mut self.state.characters[who];
        (character.placated, character.resisted) = (false, 0);
        character.conditions =
            character.conditions.iter().filter(|&condition| condition == Condition::Afflicted).collect();
        let (strife, composure) = (character.strife, self.composure(who));
        if composure < UNLIMITED {
            self.add_strife(who, ((composure + 1) / 2 - strife).min(0), rule::SCENE_END, cx);
        }
        for (_, spirit) in self.boons(who).filter(|(boon, _)| *boon == Boon::EnergeticRecovery).collect::<Vec<_>>() {
            let fire = i32::from(self.sheet(spirit).ring(Ring::Fire));
            tell!(
                cx,
                rule::PACT_BOONS,
                self.is_open(who),
                "Energetic Recovery takes up to {fire} more strife and fatigue from {}.",
                self.name(who)
            );
            self.add_strife(who, -fire, rule::PACT_BOONS, cx);
            self.state.characters[who].fatigue = (self.state.characters[who].fatigue - fire).max(0);
        }
        let has_goal = self.goal_of(who).is_some();
        if let Some(hold) = &mut self.state.characters[who].possession {
            hold.served |= hold.obeyed;
            if has_goal && !hold.obeyed {
                tell!(
                    cx,
                    rule::POSSESSED_CONDITION,
                    self.is_open(who) && self.shows_possession(who),
                    "{} has ignored the spirit's goal.",
                    self.name(who)
                );
                self.add_strife(who, 2, rule::POSSESSED_CONDITION, cx);
            }
        }
    }
}

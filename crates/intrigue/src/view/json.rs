//! The GM's state as JSON, under the scene file's keys.

use serde_json::{Map, Value, json};
use veilkeep_engine::{Game, Keyword, Who};

use crate::Intrigue;
use crate::command::Ground;
use crate::objective::Invocation;
use crate::setup::HouseRule;
use crate::sheet::{Attribute, Ring, Skill, SkillGroup, UNLIMITED};
use crate::state::{Fact, Phase};

fn by_keyword<K: Keyword, V: Into<Value>>(value: impl Fn(K) -> Option<V>) -> Map<String, Value> {
    K::ALL.iter().filter_map(|&key| Some((key.word().to_owned(), value(key)?.into()))).collect()
}

impl Intrigue {
    fn ids(&self, members: impl Iterator<Item = Who>) -> Vec<&str> {
        members.map(|who| self.id(who)).collect()
    }

    fn id(&self, who: Who) -> &str {
        &self.sheet(who).id
    }

    pub(crate) fn to_json(&self) -> Value {
        let (setup, state) = (&*self.setup, &self.state);
        let phase = match state.phase {
            _ if state.rolling.is_some() => "keeping",
            Phase::Commune => "commune",
            Phase::Acting => "acting",
            Phase::Resist { .. } => "resisting",
            Phase::Question(_) => "question",
            Phase::Over => "over",
        };
        let last_check = state.last_check.as_ref().map(|last| {
            let (check, symbols) = (&last.check, last.symbols);
            json!({
                "who": self.id(check.who), "skill": check.skill, "ring": check.ring, "tn": check.tn, "pool": check.pool,
                "successes": symbols.successes, "opportunities": symbols.opportunities, "strife": symbols.strife,
                "success": last.succeeded(), "unspent": last.unspent,
            })
        });
        let rolling = state.rolling.as_ref().map(|rolling| {
            let (check, kept) = (&rolling.check, rolling.hand.map(|hand| hand.symbols));
            json!({
                "who": self.id(check.who), "tn": check.tn, "pool": check.pool, "dice": rolling.dice, "kept": kept,
                "bonus": rolling.bonus,
            })
        });
        let pacts = state.pacts.iter().map(|pact| {
            json!({
                "spirit": self.id(pact.spirit), "mortals": self.ids(pact.mortals.iter()), "terms": pact.terms,
                "domain": pact.domain, "boon": pact.boon, "narrative": pact.narrative, "broken": pact.broken,
                "inside": pact.inside,
            })
        });
        let curses = state.curses.iter().map(|curse| {
            json!({
                "by": self.id(curse.by), "on": self.id(curse.on), "ring": curse.ring, "scenes": curse.scenes,
            })
        });
        let requests =
            state.requests.iter().map(|request| json!({ "by": self.id(request.by), "rarity": request.rarity }));
        let ground = |ring: Ring| {
            Ground::ALL.iter().find(|ground| ground.tn() == state.ground[ring as usize]).map(|ground| ground.word())
        };
        json!({
            "rules": Self::RULES, "title": setup.title, "notes": setup.notes, "start": setup.start,
            "conflict": setup.conflict, "place": setup.place, "domain": setup.domain,
            "house_rules": by_keyword(|switch: HouseRule| Some(setup.plays(switch))), "barrier": state.barrier,
            "ground": by_keyword(ground), "round": state.round, "phase": phase, "veiled": state.veiled,
            "waiting_for": self.owing().map(|who| self.id(who)), "next": self.next_up().map(|who| self.id(who)),
            "order": self.ids(self.order().into_iter()),
            "characters": self.everyone().map(|who| (self.id(who).to_owned(), self.character_json(who))).collect::<Map<_,
            _>>(),
            "objectives": self.objectives().map(|id| (self.brief(id).id.clone(), self.objective_json(id))).collect::<Map<_,
            _>>(), "last_check": last_check, "rolling": rolling, "requests": Value::from_iter(requests),
            "pacts": Value::from_iter(pacts), "curses": Value::from_iter(curses),
        })
    }

    fn character_json(&self, who: Who) -> Value {
        let (sheet, character) = (self.sheet(who), &self.state.characters[who]);
        let mut skills = by_keyword(|skill: Skill| sheet.skills[skill as usize]);
        skills.extend(by_keyword(|group: SkillGroup| sheet.groups[group as usize]));
        let items = self.held_by(who).map(|place| {
            let (item, label) = (&self.state.items[place], &self.setup.labels[place]);
            let json = json!({
                "name": label.name, "rarity": item.rarity, "quantity": item.quantity, "sacred": item.sacred,
                "unholy": item.unholy, "holds": item.holds.map(|spirit| self.id(spirit)), "stability": item.stability,
                "invocation": label.invocation,
            });
            (label.id.clone(), json)
        });
        let conditions =
            character.conditions.iter().map(Keyword::word).chain(character.possession.map(|_| "possessed"));
        let cursed_by = self.state.curses.iter().filter(|curse| curse.on == who).map(|curse| curse.by);
        let modifiers =
            self.state.modifiers.iter().filter(|modifier| modifier.who == who).map(|modifier| self.describe(modifier));
        let attributes = by_keyword(|attribute: Attribute| match self.attribute::<i32>(who, attribute) {
            UNLIMITED.. => Some(json!("unlimited")),
            value => Some(json!(value)),
        });
        let learned = sheet.learned.iter().map(|entry| {
            let json = json!({ "name": entry.name, "type": entry.category, "ring": entry.ring, "rank": entry.rank });
            (entry.id.clone(), json)
        });
        let lore = &sheet.lore;
        let parts = [
            json!({
                "name": sheet.name, "kind": sheet.nature, "player": sheet.player, "play": sheet.play,
                "rings": by_keyword(|ring: Ring| Some(sheet.ring(ring))), "skills": skills,
                "ranks": { "combat": sheet.combat, "intrigue": sheet.intrigue },
                "demeanor": by_keyword(|ring: Ring| Some(sheet.demeanor[ring as usize])), "status": sheet.status,
                "honor": sheet.honor, "glory": sheet.glory, "school_rank": sheet.school_rank, "minion": sheet.minion,
                "prepared": sheet.prepared, "way_of_names": sheet.way_of_names,
                "traits": sheet.traits.iter().map(|(id, kind)| (id.clone(), json!(kind))).collect::<Map<_, _>>(),
                "techniques": Vec::from_iter(sheet.technique_ids()), "learned": learned.collect::<Map<_, _>>(),
                "elements": sheet.elements, "tainted": sheet.tainted,
                "ghost": sheet.ghost, "place_of_power": sheet.place_of_power, "guise": lore.guise,
                "true_name": lore.true_name, "domain": lore.domain, "terms": lore.terms, "notes": lore.notes,
                "wish": lore.wish, "favours": lore.favours, "haunts": lore.haunts,
            }),
            attributes.into(),
            json!({
                "present": character.present, "hidden": character.hidden,
                "revealed": character.known.has(Fact::Profile), "sealed": character.sealed,
                "stance": character.stance, "acted": character.turn.actions > 0, "initiative": self.initiative(who),
                "objective": character.objective.map(|id| &self.brief(id).id), "strife": character.strife,
                "fatigue": character.fatigue, "void_points": character.void_points,
                "compromised": self.is_compromised(who), "unmasked": character.unmasked,
                "placated": character.placated, "resisted": character.resisted,
                "conditions": Value::from_iter(conditions), "modifiers": Value::from_iter(modifiers),
                "knows_names": self.ids(character.knows_names.iter()), "items": items.collect::<Map<_, _>>(),
                "possessed_by": character.possession.map(|hold| self.id(hold.by)), "goal": self.goal_of(who),
                "cursed_by": self.ids(cursed_by), "taint": character.taint,
            }),
        ];
        parts
            .into_iter()
            .filter_map(|part| if let Value::Object(keys) = part { Some(keys) } else { None })
            .flatten()
            .collect()
    }

    fn objective_json(&self, id: u8) -> Value {
        let (brief, objective) = (self.brief(id), self.objective(id));
        let invocation = brief.invocation.as_ref().map(|invocation| match invocation {
            Invocation::Miracle => json!("miracle"),
            Invocation::Ranked { name, rank, ring, maho } => {
                json!({ "name": name, "rank": rank, "ring": ring, "maho": maho })
            }
        });
        let sharers = self.everyone().filter(|&who| objective.pursuers.has(who) || self.share(id, who) != 0);
        json!({
            "kind": brief.kind, "target": brief.target.map(|who| self.id(who)),
            "pursuers": self.ids(objective.pursuers.iter()), "momentum": objective.momentum,
            "difficulty": self.difficulty::<i32>(id), "status": objective.status,
            "shares": sharers.map(|who| (self.id(who).to_owned(), json!(self.share(id, who)))).collect::<Map<_, _>>(),
            "object": brief.object.map(|item| &self.setup.labels[item].id), "invocation": invocation,
            "text": brief.text, "facts": brief.facts, "revealed": objective.revealed,
        })
    }
}

//! The Host's state as JSON, under the scene file's keys.

use serde_json::{Map, Value, json};
use veilkeep_engine::{Game, Keyword, Who};

use crate::War;
use crate::effect::{Allotment, Amount, Effect};
use crate::sheet::{Attribute, HouseRule};
use crate::state::{Point, SEGMENTS, Sight};
use crate::stats::Derived;

/// A whole number of inches is written without a fraction, as it was in the scene.
fn length(inches: f64) -> Value {
    if inches.fract() == 0.0 { json!(inches as i64) } else { json!(inches) }
}

fn point(point: Point) -> Value {
    point.numbers().into_iter().map(length).collect()
}

fn amount(amount: Amount) -> Value {
    if let Amount::Fixed(number) = amount { json!(number) } else { json!(amount.to_string()) }
}

fn effect_json(effect: &Effect) -> Value {
    let amounts = |amounts: &[(Attribute, Amount)]| {
        amounts.iter().map(|&(attribute, size)| (attribute.word(), amount(size))).collect::<Value>()
    };
    let versions = effect.versions.iter().map(|version| {
        let allotment = if let Allotment::Fixed(number) = version.allotment {
            json!(number)
        } else {
            json!(version.allotment.to_string())
        };
        json!({
            "tier": version.tier, "name": version.name, "allotment": allotment,
            "increase": amounts(&version.increase), "decrease": amounts(&version.decrease),
            "wear": amounts(&version.wear), "restore": amounts(&version.restore),
            "falter": version.falter.map(amount), "slow": version.slow.map(amount), "condition": version.condition,
            "cancels": version.cancels.map(|tier| json!({ "tier": tier })), "lifts": version.lifts,
            "blocks": version.blocks,
        })
    });
    json!({
        "family": effect.family, "form": effect.form, "duration": effect.duration, "kind": effect.kind,
        "targets": effect.targets, "resist": effect.resist, "range": length(effect.range),
        "thrown": effect.thrown.map(length), "stand_in": effect.stand_in, "versions": Value::from_iter(versions),
    })
}

impl War {
    pub(crate) fn to_json(&self) -> Value {
        let id = |who: Who| self.sheet(who).id.as_str();
        let segment = |activation: &crate::state::Activation| SEGMENTS[usize::from(activation.segment)];
        let to_come = self
            .state
            .schedule
            .iter()
            .skip(self.state.turn + 1)
            .map(|next| json!({ "segment": segment(next), "who": id(next.who), "points": next.points }));
        let in_use = self.state.uses.iter().map(|usage| {
            let targets = self.holds_of(usage.serial).map(|hold| {
                let figured = hold.has_landed() && self.is_figured(usage, hold.target);
                (
                    id(hold.target),
                    json!({
                        "landed": hold.has_landed(), "figured": figured, "in_range": self.reaches(usage, hold.target),
                    }),
                )
            });
            json!({
                "caster": id(usage.caster), "effect": self.effect(usage.effect).id, "tier": self.version(usage).tier,
                "ongoing": usage.live, "allotment": self.cost(usage), "counted": usage.peak,
                "at": usage.spot.map(point), "targets": Value::from_iter(targets),
            })
        });
        json!({
            "rules": Self::RULES, "title": self.setup.title, "notes": self.setup.notes,
            "house_rules": HouseRule::ALL.iter().map(|&switch| (switch.word(), self.setup.plays(switch))).collect::<Value>(),
            "cycle": self.state.cycle, "segment": self.activation().map(segment), "active": self.active().map(id),
            "phase": self.state.phase, "resisting": self.resisting().map(id).collect::<Value>(),
            "victor": self.victor(), "to_come": Value::from_iter(to_come),
            "characters": self.everyone().map(|who| (id(who), self.character_json(who))).collect::<Value>(),
            "effects": self.setup.effects.iter().map(|effect| (effect.id.as_str(), effect_json(effect))).collect::<Value>(),
            "in_use": Value::from_iter(in_use),
        })
    }

    fn character_json(&self, who: Who) -> Map<String, Value> {
        let (sheet, combatant) = (self.sheet(who), self.combatant(who));
        let by_attribute = |attributes: &[Attribute], values: &[i32; 6]| {
            attributes.iter().map(|&attribute| (attribute.word(), values[attribute as usize])).collect::<Value>()
        };
        let effect_id = |effect: u16| self.effect(effect).id.as_str();
        let rest = json!({
            "name": sheet.name, "side": sheet.side, "player": sheet.player, "play": sheet.play,
            "ministering": sheet.ministering, "tier": sheet.tier,
            "natural": by_attribute(Attribute::ALL, &sheet.natural),
            "wear": by_attribute(&Attribute::WORN, &combatant.wear), "at": point(combatant.at),
            "knows": sheet.knows.iter().copied().map(effect_id).collect::<Value>(), "present": !combatant.absent,
            "hidden": combatant.sight != Sight::Seen, "indistinct": combatant.indistinct,
            "revealed": combatant.revealed, "trained_eye": combatant.trained_eye.map(|on| &self.sheet(on).id),
            "inspiration": combatant.inspiration, "ap": self.ap(who), "readied": combatant.readied,
            "carried": combatant.carried, "falter": combatant.falter, "exertion": combatant.exertion,
            "allotted": self.allotted(who),
            "using": self.live_uses(who).map(|usage| effect_id(usage.effect)).collect::<Value>(),
            "conditions": self.conditions(who), "status": combatant.status(),
        });
        let current = Attribute::ALL.iter().map(|&attribute| (attribute.word(), self.current(who, attribute)));
        let derived = Derived::ALL.iter().map(|&derived| (derived.word(), self.derived(who, derived)));
        let numbers = current.chain(derived).map(|(key, value)| (key.to_owned(), value.into()));
        rest.as_object().cloned().into_iter().flatten().chain(numbers).collect()
    }
}

//! Passing changes to a character's checks and attributes.

use serde::{Deserialize, Serialize};
use veilkeep_engine::{Keyword, Who, count};

use crate::Intrigue;
use crate::check::Check;
use crate::dice::Face;
use crate::sheet::{Attribute, Ring, Skill, SkillGroup};
use crate::state::Condition;

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Help(Who),
    Tn(i8),
    Die(Face),
    Rerolls(u8),
    Attribute(Attribute, i8),
    /// Takes a timed condition away again when it runs out.
    Condition(Condition),
}

/// The checks that a modifier touches.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Any,
    Action,
    Social,
    Skill(Skill),
    Ring(Ring),
    Aimed(Who),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Until {
    Used,
    /// The end of this round.
    Round(u32),
    Scene,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Modifier {
    pub who: Who,
    pub change: Change,
    pub scope: Scope,
    pub until: Until,
}

impl Modifier {
    pub fn once(who: Who, change: Change, scope: Scope) -> Self {
        Self { who, change, scope, until: Until::Used }
    }

    #[inline]
    pub fn touches(&self, check: &Check) -> bool {
        self.who == check.who
            && match self.scope {
                Scope::Any => true,
                Scope::Action => check.action.takes_action(),
                Scope::Social => check.skill.group() == SkillGroup::Social,
                Scope::Skill(skill) => check.skill == skill,
                Scope::Ring(ring) => check.ring == ring,
                Scope::Aimed(target) => check.aimed_at().contains(&target),
            }
    }
}

impl Intrigue {
    #[inline]
    pub(crate) fn changes_to<'a>(&'a self, check: &'a Check) -> impl Iterator<Item = &'a Modifier> {
        self.state.modifiers.iter().filter(|modifier| modifier.touches(check))
    }

    /// Drops the modifiers that `over` picks.
    #[inline(always)]
    pub(crate) fn expire(&mut self, over: impl Fn(&Modifier) -> bool) {
        let state = &mut self.state;
        if state.modifiers.is_empty() {
            return;
        }
        for modifier in &state.modifiers {
            if let (Change::Condition(condition), true) = (modifier.change, over(modifier)) {
                let renewed =
                    |other: &Modifier| (other.who, other.change) == (modifier.who, modifier.change) && !over(other);
                if !state.modifiers.iter().any(renewed) {
                    state.characters[modifier.who].conditions.set(condition, false);
                }
            }
        }
        state.modifiers.retain(|modifier| !over(modifier));
    }

    /// Such as "TN -1 on the next check aimed at the Kami".
    pub(crate) fn describe(&self, modifier: &Modifier) -> String {
        let check = match modifier.scope {
            Scope::Any => "check".into(),
            Scope::Action => "action check".into(),
            Scope::Social => "Social check".into(),
            Scope::Skill(skill) => format!("{skill} check"),
            Scope::Ring(ring) => format!("{ring} check"),
            Scope::Aimed(target) => format!("check aimed at {}", self.name(target)),
        };
        let what = match modifier.change {
            Change::Help(helper) => format!("help from {}", self.name(helper)),
            Change::Tn(amount) => format!("TN {amount:+}"),
            Change::Die(face) => format!("a kept `{}` die", face.word()),
            Change::Rerolls(dice) => count(dice, "reroll"),
            Change::Attribute(attribute, amount) => format!("{} {amount:+}", attribute.word()),
            Change::Condition(condition) => condition.to_string(),
        };
        match modifier.until {
            Until::Used => format!("{what} on the next {check}"),
            Until::Round(round) => format!("{what} until round {round} ends"),
            Until::Scene => format!("{what} for the scene"),
        }
    }
}

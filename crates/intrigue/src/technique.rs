//! Shūji and other techniques: a check, and effects from a closed list.

use serde::{Deserialize, Serialize};
use veilkeep_engine::{Context, Ruling, count, keywords, refuse, require, tell};

use crate::check::Check;
use crate::command::{Action, Attempt};
use crate::modifier::{Change, Modifier, Scope, Until};
use crate::sheet::{Attribute, Ring, Skill};
use crate::state::{ActionType, Flags};
use crate::{Intrigue, rule};

pub const MAX_EFFECTS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    Fixed(i32),
    /// An attribute of the target.
    Of(Attribute),
}

keywords! {
    pub enum On { User = "self", Target = "target" }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Momentum(i32),
    Strife(i32),
    Modify(Change),
    VoidPoint,
    Note(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub operation: Operation,
    pub on: On,
    /// Momentum or strife grows by 1 for this many bonus successes.
    pub per_bonus: Option<i32>,
    pub rounds: Option<u32>,
    /// The word and the cost in opportunities that buy it. Without them it comes with a success.
    pub option: Option<(String, u8)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Technique {
    pub id: String,
    pub name: String,
    pub skill: Skill,
    pub ring: Option<Ring>,
    pub tn: Difficulty,
    pub types: Flags<ActionType>,
    pub targets: usize,
    pub effects: Vec<Effect>,
}

impl Intrigue {
    pub(crate) fn technique(&self, id: u16) -> &Technique {
        &self.setup.techniques[usize::from(id)]
    }

    pub(crate) fn ensure_technique_is_legal(&self, id: u16, attempt: &Attempt, cx: &mut impl Context) -> Ruling {
        let (technique, rule) = (self.technique(id), rule::TECHNIQUE_ACTION);
        let (name, stance) = (self.name(attempt.who), self.state.characters[attempt.who].stance);
        let known = self.sheet(attempt.who).knows_technique(&technique.id);
        require!(cx, known, rule, "{name} does not know {}.", technique.name);
        if let Some(ring) = technique.ring {
            require!(
                cx,
                ring == stance,
                rule::ROUND_STANCE,
                "{} needs {ring} stance, and {name} is in {stance}.",
                technique.name
            );
        }
        if technique.targets > 0 && attempt.targets.is_empty() {
            refuse!(rule, "{} needs a target: add `on WHO`.", technique.name);
        }
        require!(
            cx,
            attempt.targets.len() <= technique.targets,
            rule,
            "{} takes at most {}.",
            technique.name,
            count(technique.targets, "target")
        );
        Ok(())
    }

    pub(crate) fn ensure_option_is_open(&self, check: &Check, id: u16, effect: u8, cx: &mut impl Context) -> Ruling {
        if check.action != Action::Technique(id) {
            refuse!(rule::TECHNIQUE_ACTION, "That option is open only on a check for {}.", self.technique(id).name);
        }
        let effect = &self.technique(id).effects[usize::from(effect)];
        if let (Operation::Modify(Change::Condition(_)), On::Target) = (&effect.operation, effect.on) {
            check.targets.iter().try_for_each(|&target| self.ensure_not_grounded(check, target, cx))?;
        }
        Ok(())
    }

    pub(crate) fn work_technique(&mut self, id: u16, check: &Check, bonus: i32, cx: &mut impl Context) {
        for effect in 0..self.technique(id).effects.len() {
            if self.technique(id).effects[effect].option.is_none() {
                self.work_effect(id, effect, check, bonus, cx);
            }
        }
    }

    pub(crate) fn work_effect(&mut self, id: u16, effect: usize, check: &Check, bonus: i32, cx: &mut impl Context) {
        let (effect, rule) = (self.technique(id).effects[effect].clone(), rule::TECHNIQUE_ACTION);
        let grown =
            |amount: i32| amount + effect.per_bonus.map_or(0, |step| bonus / step) * if amount < 0 { -1 } else { 1 };
        let user = [check.who];
        for &who in if effect.on == On::User { &user } else { &*check.targets } {
            match effect.operation {
                Operation::Momentum(amount) => self.earn(who, grown(amount), rule, cx),
                Operation::Strife(amount) => self.add_strife(who, grown(amount), rule, cx),
                Operation::VoidPoint => self.gain_void_point(who, "from the technique", cx),
                Operation::Note(ref text) => tell!(cx, rule, self.is_open(check.who), "{text}"),
                Operation::Modify(change) => {
                    let until = match (effect.rounds, change) {
                        (Some(rounds), _) => Until::Round(self.state.round + rounds - 1),
                        (None, Change::Attribute(..) | Change::Condition(_)) => Until::Scene,
                        (None, _) => Until::Used,
                    };
                    if let Change::Condition(condition) = change {
                        self.state.characters[who].conditions.set(condition, true);
                    }
                    self.grant(Modifier { who, change, scope: Scope::Any, until }, rule, cx);
                }
            }
        }
    }
}

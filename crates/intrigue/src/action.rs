//! The actions: who may take each, and what it does.

use veilkeep_engine::{Context, Rule, Ruling, Who, refuse, require, tell};

use crate::check::Check;
use crate::command::{Action, Attempt, Few};
use crate::modifier::{Change, Modifier, Scope};
use crate::objective::Kind;
use crate::setup::HouseRule;
use crate::sheet::{Ring, SkillGroup};
use crate::state::{ActionType, Flags, Phase};
use crate::{Intrigue, rule};

impl Action {
    pub fn rule(self) -> Rule {
        match self {
            Self::Persuade => rule::PERSUADE_CHECK,
            Self::Entice { .. } => rule::ENTICE_CHECK,
            Self::Compel => rule::COMPEL_STANCE,
            Self::Technique(_) | Self::Unique { .. } => rule::TECHNIQUE_ACTION,
            Self::Talisman { .. } => rule::SEAL_TALISMAN,
            Self::ResistCompel | Self::Resist { .. } => rule::CHECK_RESIST,
            Self::Initiative => rule::ROUND_INITIATIVE,
            Self::Commune => rule::SCENE_COMMUNE,
            Self::Expel => rule::POSSESSED_CONDITION,
            Self::Free { .. } => rule::CHECK_POOL,
        }
    }
}

/// What Persuade and Entice earn: 1 for a success, and 1 more for each two bonus successes.
#[inline]
pub fn momentum_for(margin: i32) -> i32 {
    (margin + 2).max(0) / 2
}

impl Intrigue {
    #[inline(always)]
    pub(crate) fn ensure_legal(&self, attempt: &Attempt, cx: &mut impl Context) -> Ruling {
        let who = attempt.who;
        for &target in attempt.targets.iter() {
            if !self.state.characters[target].present {
                refuse!(attempt.action.rule(), "{} is not in the scene.", self.name(target));
            }
        }
        if attempt.action != Action::Persuade {
            return self.ensure_special_action_is_legal(attempt, cx);
        }
        if attempt.targets.contains(&who) {
            refuse!(rule::PERSUADE_CHECK, "{} cannot persuade themselves.", self.name(who));
        }
        if let Some(skill) = attempt.skill {
            require!(
                cx,
                skill.group() == SkillGroup::Social,
                rule::PERSUADE_CHECK,
                "Persuade takes Command, Courtesy, Games or Performance, not {skill}."
            );
        }
        self.ensure_new_listeners(attempt, cx)
    }

    #[inline(always)]
    fn ensure_new_listeners(&self, attempt: &Attempt, cx: &mut impl Context) -> Ruling {
        if let Some(rumor) = self.pursued(attempt.who, Kind::Rumor) {
            for &target in attempt.targets.iter() {
                let heard = self.objective(rumor).listeners.has(target);
                require!(
                    cx,
                    !heard,
                    rule::OBJECTIVE_CORE,
                    "A rumor needs a new listener each time, and {} has heard it.",
                    self.name(target)
                );
            }
        }
        Ok(())
    }

    fn ensure_special_action_is_legal(&self, attempt: &Attempt, cx: &mut impl Context) -> Ruling {
        let (who, character) = (attempt.who, &self.state.characters[attempt.who]);
        let name = self.name(who);
        let target = attempt.targets.first().copied().unwrap_or(who);
        let at_spirit = self.sheet(target).is_spirit() && target != who;
        match attempt.action {
            Action::Entice { item } => {
                self.ensure_unveiled(who, "Entice", cx)?;
                require!(
                    cx,
                    at_spirit,
                    rule::ENTICE_CHECK,
                    "Entice is aimed at another who is a spirit, and {} is not.",
                    self.name(target)
                );
                self.offerable(who, item.into(), rule::ENTICE_CHECK, cx)?;
                self.ensure_new_listeners(attempt, cx)?;
            }
            Action::Compel => {
                self.ensure_unveiled(who, "Compel", cx)?;
                require!(
                    cx,
                    self.sheet(who).way_of_names,
                    rule::COMPEL_WAY_OF_NAMES,
                    "{name} is not trained in the Way of Names."
                );
                let named = at_spirit && character.knows_names.has(target);
                require!(cx, named, rule::COMPEL_TRUE_NAME, "{name} knows no true name for {}.", self.name(target));
                require!(
                    cx,
                    character.stance == Ring::Void,
                    rule::COMPEL_STANCE,
                    "Compel is a Void check, and {name} is in {} stance.",
                    character.stance
                );
                self.ensure_new_listeners(attempt, cx)?;
            }
            Action::Technique(id) => self.ensure_technique_is_legal(id, attempt, cx)?,
            Action::Talisman { item, .. } => self.ensure_talisman_is_usable(who, item.into(), cx)?,
            Action::Initiative => {
                require!(
                    cx,
                    character.initiative.is_none(),
                    rule::ROUND_INITIATIVE,
                    "{name} has already rolled initiative in this scene."
                );
                let free = character.turn.actions == 0 || attempt.ring.is_none_or(|ring| ring == character.stance);
                require!(
                    cx,
                    free,
                    rule::ROUND_STANCE,
                    "{name} has acted, so {} stance holds until their next turn.",
                    character.stance
                );
            }
            Action::Commune => require!(cx, at_spirit, rule::SCENE_COMMUNE, "The ritual needs a spirit to reach."),
            Action::Expel => {
                let Some(hold) = character.possession else {
                    refuse!(rule::POSSESSED_CONDITION, "{name} is not Possessed.")
                };
                require!(
                    cx,
                    hold.served,
                    rule::POSSESSED_CONDITION,
                    "{name} must first spend a whole scene on the spirit's goal."
                );
                require!(
                    cx,
                    character.stance == Ring::Void,
                    rule::ROUND_STANCE,
                    "This is a Void check, and {name} is in {} stance.",
                    character.stance
                );
            }
            _ => {}
        }
        Ok(())
    }

    /// Carries out a check whose successes were `margin` above the TN.
    #[inline(always)]
    pub(crate) fn take_effect(&mut self, check: &Check, margin: i32, cx: &mut impl Context) {
        match check.action {
            Action::Persuade | Action::Unique { .. } => {
                self.press(check, momentum_for(margin), rule::PERSUADE_CHECK, cx)
            }
            _ => self.take_special_effect(check, margin, cx),
        }
    }

    fn take_special_effect(&mut self, check: &Check, margin: i32, cx: &mut impl Context) {
        let (who, success) = (check.who, margin >= 0);
        match check.action {
            Action::Entice { item } => {
                let item = usize::from(item);
                if success {
                    self.state.items[item].quantity = self.state.items[item].quantity.saturating_sub(1);
                }
                let (keeper, verb) = if success { (check.targets[0], "takes") } else { (who, "keeps") };
                tell!(
                    cx,
                    rule::ENTICE_EFFECT,
                    self.is_open(who) && self.is_seen(keeper) && !self.state.veiled,
                    "{} {verb} {}.",
                    self.name(keeper),
                    self.item_name(item)
                );
                self.press(check, momentum_for(margin), rule::ENTICE_EFFECT, cx);
            }
            Action::Compel => {
                self.press(check, success.into(), rule::COMPEL_EFFECT, cx);
                if success && self.state.characters[check.targets[0]].present {
                    self.state.phase = Phase::Resist { spirit: check.targets[0], compeller: who };
                }
            }
            Action::ResistCompel => self.finish_compel(who, margin, cx),
            Action::Initiative => {
                let value = self.bare_initiative::<i32>(who) + (margin + 1).max(0);
                let character = &mut self.state.characters[who];
                (character.initiative, character.stance) = (Some(value as i16), check.ring);
                tell!(
                    cx,
                    rule::ROUND_INITIATIVE,
                    self.is_open(who),
                    "{} has initiative {value}, in {} stance.",
                    self.name(who),
                    check.ring
                );
            }
            Action::Commune if success => {
                tell!(
                    cx,
                    Outcome(rule::SCENE_COMMUNE),
                    true,
                    "The spirit answers, and the intrigue takes the place of the ritual's usual effect."
                );
                self.begin(cx);
            }
            Action::Commune => tell!(cx, rule::SCENE_COMMUNE, true, "Nothing answers."),
            Action::Technique(id) if success => self.work_technique(id, check, margin, cx),
            Action::Talisman { item, .. } if success => self.work_talisman(item.into(), check, cx),
            Action::Expel if success => self.end_possession(who, rule::POSSESSED_CONDITION, cx),
            _ => {}
        }
    }

    fn finish_compel(&mut self, spirit: Who, margin: i32, cx: &mut impl Context) {
        let Phase::Resist { compeller, .. } = std::mem::replace(&mut self.state.phase, Phase::Acting) else { return };
        let resisted = &mut self.state.characters[spirit].resisted;
        if margin >= 0 {
            *resisted = resisted.saturating_add(1);
            tell!(
                cx,
                rule::COMPEL_RISING,
                self.is_seen(spirit) && !self.state.veiled,
                "{} holds out, and its TN to resist Compel rises by 1.",
                self.name(spirit)
            );
            return;
        }
        if self.setup.plays(HouseRule::CompelResets) {
            *resisted = 0;
        }
        self.earn(compeller, -margin, rule::COMPEL_EFFECT, cx);
    }

    /// Adds what an action earned, and keeps the books of a rumor.
    #[inline(always)]
    fn press(&mut self, check: &Check, momentum: i32, rule: Rule, cx: &mut impl Context) {
        let rumor = self.pursued(check.who, Kind::Rumor);
        self.earn(check.who, momentum, rule, cx);
        if let Some(id) = rumor {
            self.spread_rumor(id, check.targets, momentum > 0, cx);
        }
    }

    #[cold]
    fn spread_rumor(&mut self, id: u8, listeners: Few, success: bool, cx: &mut impl Context) {
        let rumor = &mut self.state.objectives[usize::from(id)];
        listeners.iter().for_each(|&listener| rumor.listeners.add(listener));
        rumor.failures = if success { 0 } else { rumor.failures + 1 };
        if rumor.failures >= 2 {
            self.fail(id, "two failures running have killed it", cx);
        }
    }

    pub(crate) fn assist(&mut self, who: Who, other: Who, cx: &mut impl Context) -> Ruling {
        if who == other || !self.state.characters[other].present {
            refuse!(rule::ASSIST_ACTION, "Assist helps someone else who is in the scene.");
        }
        self.use_action(who, Flags::from_iter([ActionType::Scheme, ActionType::Support]), false, cx)?;
        self.lapse();
        self.help(who, other, Scope::Action);
        tell!(
            cx,
            rule::ASSIST_ACTION,
            self.is_seen(who) && self.is_seen(other),
            "{} assists {}'s next action check.",
            self.name(who),
            self.name(other)
        );
        Ok(())
    }

    /// One helper is one die, however often they offer.
    pub(crate) fn help(&mut self, helper: Who, helped: Who, scope: Scope) {
        self.state.modifiers.retain(|modifier| (modifier.who, modifier.change) != (helped, Change::Help(helper)));
        self.state.modifiers.push(Modifier::once(helped, Change::Help(helper), scope));
    }

    #[inline(always)]
    pub(crate) fn can_calm_down(&self, who: Who) -> bool {
        2 * self.state.characters[who].strife > self.composure(who)
    }

    pub(crate) fn calm(&mut self, who: Who, cx: &mut impl Context) -> Ruling {
        self.use_action(who, Flags::from_iter([ActionType::Support]), false, cx)?;
        self.lapse();
        tell!(cx, rule::CALM_ACTION, self.is_seen(who), "{} takes a Calming Breath.", self.name(who));
        if self.can_calm_down(who) {
            self.add_strife(who, -1, rule::CALM_ACTION, cx);
        } else {
            cx.warn(|| format!("{}'s strife is not above half composure, so this removes none.", self.name(who)));
            tell!(cx, rule::CALM_ACTION, self.is_open(who), "Their strife is not above half composure, so it stays.");
        }
        Ok(())
    }
}

//! Skilled play. Each stance and action is weighed in momentum: what it should earn, and what it should cost a rival.

use veilkeep_engine::{Context, Keyword, Ruling, Who};

use super::Aim;
use super::outcomes::Outcomes;
use crate::command::{Action, Attempt, Deed, Detail, Edge, Few, Roll, Spend};
use crate::dice::DieKind;
use crate::modifier::Change;
use crate::objective::Kind;
use crate::sheet::{Ring, Skill, SkillGroup};
use crate::state::Condition;
use crate::{Intrigue, check::Check};

/// About what 1 off a TN, or one more die and keep, is worth in momentum.
const EDGE: f32 = 0.35;

/// Where a character stands in the race.
struct Position {
    /// What it is worth to cost the target 1 momentum; 0 if they have none.
    erode: f32,
    /// What it is worth to cost 1 momentum to those who work on this character.
    threat: f32,
    /// Whether more focus would raise a rival's difficulty.
    focus_guards: bool,
    /// What the target's true name would be worth.
    name: f32,
    discrediting: bool,
}

#[derive(Clone, Copy)]
struct Plan {
    stance: Ring,
    action: Action,
    opportunities: u8,
    worth: f32,
}

impl Intrigue {
    /// The most strife that `who` should take from one check.
    fn room_for_strife(&self, who: Who, stance: Ring) -> u8 {
        let character = &self.state.characters[who];
        if stance == Ring::Void || !character.unmasked {
            return Aim::ANY;
        }
        (self.composure(who) - character.strife).clamp(0, Aim::ANY.into()) as u8
    }

    /// Makes a check with a care for strife, and spends what it gives.
    pub(super) fn check_well(&mut self, attempt: &Attempt, opportunities: u8, cx: &mut impl Context) -> Ruling {
        let who = attempt.who;
        let aim = Aim {
            strife: self.room_for_strife(who, self.state.characters[who].stance),
            opportunities: opportunities.min(Aim::ANY),
        };
        self.check(attempt, &Roll::Aimed(aim), &[], cx)?;
        self.spend_well(cx)
    }

    pub(super) fn take_skilled_turn(&mut self, who: Who, target: Who, cx: &mut impl Context) -> Ruling {
        self.recover_well(who, cx)?;
        if let Some(item) = self.gift_for_request(who) {
            self.act(who, &Deed::Offer(item), cx)?;
        }
        let plan = self.plan(who, target);
        if plan.stance != self.state.characters[who].stance {
            self.act(who, &Deed::Stance(plan.stance), cx)?;
        }
        let character = &self.state.characters[who];
        if plan.worth < EDGE
            && character.turn.actions == 0
            && let Some(ally) = self.ally(who).filter(|&ally| self.talent(ally) > self.talent(who))
        {
            return self.act(who, &Deed::Assist(ally), cx);
        }
        let mut attempt = Attempt::new(who, plan.action, Few::one(target));
        attempt.extras.edges.set(Edge::VoidPoint, character.void_points > 0 && plan.action != Action::Compel);
        attempt.extras.emboldened = character.conditions.has(Condition::Emboldened);
        attempt.extras.centered =
            character.conditions.has(Condition::Centered) && !matches!(plan.stance, Ring::Void | Ring::Fire);
        self.check_well(&attempt, plan.opportunities, cx)?;
        if self.state.phase == crate::state::Phase::Acting {
            self.recover_well(who, cx)?;
        }
        Ok(())
    }

    fn recover_well(&mut self, who: Who, cx: &mut impl Context) -> Ruling {
        let character = &self.state.characters[who];
        if (!character.unmasked || character.possession.is_some()) && self.is_compromised(who) {
            return self.act(who, &Deed::Unmask, cx);
        }
        let spare_action = character.stance == Ring::Water && character.turn.actions == 1 && character.turn.checked;
        let free = spare_action && !character.turn.types.has(crate::state::ActionType::Support);
        if free && self.can_calm_down(who) { self.act(who, &Deed::Calm, cx) } else { Ok(()) }
    }

    /// A rough measure of how well someone Persuades.
    fn talent(&self, who: Who) -> u8 {
        let sheet = self.sheet(who);
        2 * sheet.rings.into_iter().max().unwrap_or(0)
            + Skill::SOCIAL.map(|skill| sheet.skill(skill)).into_iter().max().unwrap_or(0)
    }

    /// The fellow pursuer who would make the most of some help.
    fn ally(&self, who: Who) -> Option<Who> {
        let helped = |ally: Who| {
            self.state.modifiers.iter().any(|modifier| (modifier.who, modifier.change) == (ally, Change::Help(who)))
        };
        let allies = self.pursuing(self.state.characters[who].objective?).filter(|&ally| ally != who && !helped(ally));
        allies.max_by_key(|&ally| (self.state.characters[ally].turn.actions == 0, self.talent(ally)))
    }

    /// What `who` could give away without losing the means to their objective.
    pub(super) fn gifts(&self, who: Who) -> impl Iterator<Item = (usize, u8)> + Clone {
        let object = self.state.characters[who].objective.and_then(|id| self.brief(id).object);
        let spare =
            self.held_by(who).filter(move |&item| Some(item) != object && self.state.items[item].holds.is_none());
        spare.filter_map(|item| Some((item, self.state.items[item].rarity?)))
    }

    fn gift_for_request(&self, who: Who) -> Option<usize> {
        self.state.requests.first()?;
        let (item, rarity) = self.gifts(who).max_by_key(|gift| gift.1)?;
        let request = self.request_for(who, rarity.into())?;
        (self.state.requests[request].rarity <= rarity.into()).then_some(item)
    }

    fn position(&self, who: Who, target: Who) -> Position {
        let (character, own) = (&self.state.characters[who], self.state.characters[who].objective.unwrap_or(0));
        let left = |id| (self.difficulty::<i32>(id) - self.objective(id).momentum).max(1) as f32;
        let (own_left, allies) = (left(own), self.objective(own).pursuers.len() as f32);
        // A point of theirs is worth more of ours the nearer they are to the finish, compared with us.
        let rate = |id| (own_left / left(id)).clamp(0.3, 1.5 * allies);
        let mut position = Position {
            erode: 0.0,
            threat: 0.0,
            focus_guards: false,
            name: 0.0,
            discrediting: self.brief(own).kind == Kind::Discredit,
        };
        for id in self.objectives().filter(|&id| self.objective(id).is_open() && self.opposes(own, id)) {
            let (brief, objective) = (self.brief(id), self.objective(id));
            if objective.momentum > 0 && self.state.characters[target].objective == Some(id) {
                position.erode = rate(id);
            }
            if brief.target == Some(who) {
                position.threat += rate(id) * objective.pursuers.len() as f32;
                position.focus_guards |= brief.difficulty.is_none()
                    && !matches!(
                        brief.kind,
                        Kind::Awe | Kind::Discern | Kind::Discredit | Kind::Invoke | Kind::Rumor | Kind::Unveil
                    );
            }
        }
        if self.sheet(who).way_of_names && !character.knows_names.has(target) {
            position.name = 0.6 * (own_left / allies - 1.0).clamp(0.0, 5.0);
        }
        position
    }

    fn plan(&self, who: Who, target: Who) -> Plan {
        let (sheet, character) = (self.sheet(who), &self.state.characters[who]);
        let position = self.position(who, target);
        let spirit = self.sheet(target).is_spirit() && (!self.state.veiled || sheet.is_spirit());
        let can_compel = spirit && sheet.way_of_names && character.knows_names.has(target);
        // The humblest gift that brings the TN down to 1, or else the finest.
        let needed = self.sheet(target).intrigue - 1;
        let gift =
            spirit.then(|| self.gifts(who).min_by_key(|gift| ((needed - i32::from(gift.1)).max(0), gift.1))).flatten();
        let highest = sheet.rings.into_iter().max().unwrap_or(0);

        let mut best = Plan { stance: character.stance, action: Action::Persuade, opportunities: 0, worth: -1.0 };
        let actions = [
            Some(Action::Persuade),
            gift.map(|gift| Action::Entice { item: gift.0 as u16 }),
            can_compel.then_some(Action::Compel),
        ];
        for action in actions.into_iter().flatten() {
            let mut check = self.figure(&Attempt::new(who, action, Few::one(target)));
            let open = self.spirit_aimed_at(&check).is_some();
            for &stance in Ring::ALL {
                let special = match stance {
                    Ring::Earth if open && position.erode > 0.0 => Some((1, position.erode)),
                    Ring::Air if open && position.name > 0.0 => Some((3, position.name)),
                    Ring::Fire if position.discrediting => Some((1, 3.0)),
                    Ring::Fire if open && position.focus_guards => Some((2, position.threat)),
                    _ => None,
                };
                let guard = if stance == Ring::Air { EDGE * position.threat } else { 0.0 };
                let weak = sheet.ring(stance) + 1 < highest || (sheet.ring(stance) < highest && sheet.ring(stance) < 2);
                let promising =
                    special.is_some() || guard > 0.0 || !weak || self.sheet(target).demeanor[stance as usize] < 0;
                let legal = character.turn.actions == 0 || stance == character.stance;
                if legal && if action == Action::Compel { stance == Ring::Void } else { promising } {
                    check.ring = stance;
                    self.weigh(&mut check, special, guard, &mut best);
                }
            }
        }
        best
    }

    /// Puts `check` in `best` if it is worth more. `special` is a number of opportunities, and what they would be worth.
    #[inline]
    fn weigh(&self, check: &mut Check, special: Option<(u8, f32)>, guard: f32, best: &mut Plan) {
        let (who, stance, action) = (check.who, check.ring, check.action);
        let (tn, mut pool) = (self.tn(check), self.pool(check));
        if self.state.characters[who].void_points > 0 && action != Action::Compel {
            pool.boost(DieKind::Ring);
        }
        let strife = self.room_for_strife(who, stance);
        let per_success = if action == Action::Compel { 1.0 + self.expected_shortfall(check.targets[0]) } else { 0.0 };
        for opportunities in std::iter::once(0).chain(special.map(|special| special.0)) {
            let outcomes = Outcomes::of(pool, Aim { strife, opportunities });
            let prospect = outcomes.at(tn);
            let momentum = if action == Action::Compel {
                prospect.success * per_success
            } else {
                prospect.momentum[usize::from(stance == Ring::Fire)]
            };
            let bonus = special.map_or(0.0, |(cost, worth)| outcomes.opportunities[usize::from(cost)] * worth);
            let toll = if stance == Ring::Void { 0.0 } else { 0.02 * outcomes.strife };
            let worth = momentum + bonus + guard - toll;
            if worth > best.worth {
                *best = Plan { stance, action, opportunities, worth };
            }
        }
    }

    fn expected_shortfall(&self, spirit: Who) -> f32 {
        let resist = self.figure(&Attempt::new(spirit, Action::ResistCompel, Few::NONE));
        Outcomes::of(resist.pool, Aim::PLAIN).at(resist.tn).shortfall
    }

    /// Spends the last check's opportunities, the most useful first.
    pub(super) fn spend_well(&mut self, cx: &mut impl Context) -> Ruling {
        while let Some(spend) = self.next_spend() {
            self.spend(&spend, cx)?;
        }
        Ok(())
    }

    fn next_spend(&self) -> Option<Spend> {
        let last = self.state.last_check.as_ref().filter(|last| last.unspent > 0)?;
        let (check, unspent) = (&last.check, last.unspent);
        let (who, spirit, social) = (check.who, self.spirit_aimed_at(check), check.skill.group() == SkillGroup::Social);
        let own = self.state.characters[who].objective;
        let rival = |other: Who| {
            self.state.characters[other].objective.filter(|&id| own.is_some_and(|own| self.opposes(own, id)))
        };
        let target =
            check.aimed_at().first().copied().filter(|&target| target != who && self.state.characters[target].present);
        let able = |spend: Spend| (spend.cost() <= unspent && !last.has_spent(&spend)).then_some(spend);
        let by_ring = match check.ring {
            Ring::Air => spirit
                .filter(|&spirit| self.sheet(who).way_of_names && !self.state.characters[who].knows_names.has(spirit))
                .and_then(|_| able(Spend::Insight(Some(Detail::Name)))),
            Ring::Earth => {
                let momentum = spirit.and_then(rival).map_or(0, |id| self.objective(id).momentum.min(99) as u8);
                let erode = (momentum > 0).then(|| Spend::Erode(2 * unspent.div_ceil(2).min(momentum) - 1));
                erode
                    .and_then(able)
                    .or_else(|| able(Spend::Hinder(target.filter(|&target| social && rival(target).is_some())?)))
            }
            Ring::Fire => {
                let provoke = target.filter(|_| self.pursued(who, Kind::Discredit).is_some()).map(Spend::Provoke);
                let guarded = || spirit.zip(own).is_some_and(|(spirit, _)| self.position(who, spirit).focus_guards);
                let focus = || (unspent >= 2 && guarded()).then_some(Spend::Focus).and_then(able);
                provoke.and_then(able).or_else(focus).or_else(|| able(Spend::Spur(social.then(|| self.ally(who))??)))
            }
            Ring::Water => spirit
                .and_then(|_| able(Spend::Ease))
                .or_else(|| able(Spend::Relax).filter(|_| self.state.characters[who].strife > 1)),
            Ring::Void => {
                let ring = Ring::ALL[..4].iter().copied().max_by_key(|&ring| self.sheet(who).ring(ring))?;
                let attuned = self
                    .state
                    .modifiers
                    .iter()
                    .any(|modifier| (modifier.who, modifier.change) == (who, Change::Tn(-1)));
                able(Spend::Attune(ring)).filter(|_| !attuned)
            }
        };
        let shed = || able(Spend::Strife(unspent.min(last.strife_taken))).filter(|_| last.strife_taken > 0);
        let assist = || able(Spend::Assist((unspent >= 2).then(|| self.ally(who))??));
        by_ring.or_else(assist).or_else(shed)
    }
}

//! Skilled play. Each stance and action is weighed in momentum: what it should earn, and what it should cost a rival.

use veilkeep_engine::{Context, Keyword, Ruling, Who};

use super::Aim;
use super::memory::Memory;
use super::outcomes::Outcomes;
use crate::command::{Action, Attempt, Deed, Detail, Edge, Few, Roll, Spend};
use crate::dice::DieKind;
use crate::modifier::Change;
use crate::objective::Kind;
use crate::sheet::{Ring, Skill, SkillGroup};
use crate::state::Condition;
use crate::{
    Intrigue,
    check::{Check, Resolved},
};

/// About what 1 off a TN, or one more die and keep, is worth in momentum.
const EDGE: f32 = 0.35;

/// Where a character stands in the race, and what they have to hand. Worths are in thirds of a point of momentum, so
/// that positions repeat and their plans can be remembered.
#[derive(Clone, Copy, Default)]
pub struct Position {
    /// What it is worth to cost the target 1 momentum; 0 if they have none.
    erode: u8,
    /// What it is worth to cost 1 momentum to those who work on this character.
    threat: u8,
    /// What the target's true name would be worth.
    name: u8,
    /// Whether more focus would raise a rival's difficulty.
    focus_guards: bool,
    discrediting: bool,
    /// Whether the target is known for a spirit.
    at_spirit: bool,
    pub can_compel: bool,
    gift: Option<u16>,
    void_point: bool,
    can_change_stance: bool,
    /// Outside Void stance.
    room_for_strife: u8,
}

impl Position {
    /// All of it in one number, which is far quicker to look up.
    #[inline]
    pub fn key(self) -> u64 {
        let Self {
            erode,
            threat,
            name,
            focus_guards,
            discrediting,
            at_spirit,
            can_compel,
            gift,
            void_point,
            can_change_stance,
            room_for_strife,
        } = self;
        let flags = [focus_guards, discrediting, at_spirit, can_compel, void_point, can_change_stance]
            .into_iter()
            .fold(0, |bits, flag| bits << 1 | u8::from(flag));
        let [low, high] = gift.unwrap_or(u16::MAX).to_le_bytes();
        u64::from_le_bytes([erode, threat, name, flags, low, high, room_for_strife, 0])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    stance: Ring,
    action: Action,
    opportunities: u8,
    worth: f32,
}

impl Intrigue {
    /// The most strife that `who` should take from one check.
    #[inline(always)]
    fn room_for_strife(&self, who: Who, stance: Ring) -> u8 {
        let character = &self.state.characters[who];
        if stance == Ring::Void || !character.unmasked {
            return Aim::ANY;
        }
        (self.composure(who) - character.strife).clamp(0, Aim::ANY.into()) as u8
    }

    /// Makes a check with a care for strife, and spends what it gives.
    #[inline(always)]
    pub(super) fn check_well(&mut self, attempt: &Attempt, opportunities: u8, cx: &mut impl Context) -> Ruling {
        let who = attempt.who;
        let aim = Aim {
            strife: self.room_for_strife(who, self.state.characters[who].stance),
            opportunities: opportunities.min(Aim::ANY),
        };
        self.check(attempt, &Roll::Aimed(aim), &[], cx)?;
        self.spend_well(cx)
    }

    pub(super) fn take_skilled_turn(
        &mut self,
        who: Who,
        target: Who,
        memory: &mut Memory,
        cx: &mut impl Context,
    ) -> Ruling {
        self.recover_well(who, cx)?;
        if let Some(item) = self.gift_for_request(who) {
            self.act(who, &Deed::Offer(item), cx)?;
        }
        let plan = self.recall_plan(who, target, self.position(who, target), memory);
        if plan.stance != self.state.characters[who].stance {
            self.take_stance(who, plan.stance, cx)?;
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

    #[inline(always)]
    fn recover_well(&mut self, who: Who, cx: &mut impl Context) -> Ruling {
        if !self.can_calm_down(who) {
            return Ok(());
        }
        let character = &self.state.characters[who];
        if (!character.unmasked || character.possession.is_some()) && self.is_compromised(who) {
            return self.act(who, &Deed::Unmask, cx);
        }
        let spare_action = character.stance == Ring::Water && character.turn.actions == 1 && character.turn.checked;
        let free = spare_action && !character.turn.types.has(crate::state::ActionType::Support);
        if free { self.act(who, &Deed::Calm, cx) } else { Ok(()) }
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

    #[inline(always)]
    fn gift_for_request(&self, who: Who) -> Option<usize> {
        self.state.requests.first()?;
        let (item, rarity) = self.gifts(who).max_by_key(|gift| gift.1)?;
        let request = self.request_for(who, rarity.into())?;
        (self.state.requests[request].rarity <= rarity.into()).then_some(item)
    }

    /// The open objectives that would beat the one that `who` pursues.
    #[inline(always)]
    fn rivals(&self, who: Who) -> impl Iterator<Item = u8> {
        let own = self.state.characters[who].objective;
        self.objectives()
            .filter(move |&id| self.objective(id).is_open() && own.is_some_and(|own| self.opposes(own, id)))
    }

    #[inline(always)]
    fn focus_guards(&self, who: Who, rival: u8) -> bool {
        let brief = self.brief(rival);
        let by_focus = matches!(brief.kind, Kind::Curse | Kind::Possession | Kind::Appeal)
            || (brief.kind.is_mortal() && brief.kind != Kind::Invoke);
        brief.target == Some(who) && brief.difficulty.is_none() && by_focus
    }

    #[inline(always)]
    fn position(&self, who: Who, target: Who) -> Position {
        let (sheet, character) = (self.sheet(who), &self.state.characters[who]);
        let own = character.objective.unwrap_or(0);
        let left = |id| (self.difficulty::<i32>(id) - self.objective(id).momentum).max(1);
        let (own_left, allies) = (left(own), self.objective(own).pursuers.len() as i32);
        let at_spirit = self.sheet(target).is_spirit() && (!self.state.veiled || sheet.is_spirit());
        let named = character.knows_names.has(target);
        // The humblest gift that brings the TN down to 1, or else the finest.
        let needed = self.sheet(target).intrigue - 1;
        let gift = at_spirit
            .then(|| self.gifts(who).min_by_key(|gift| ((needed - i32::from(gift.1)).max(0), gift.1)))
            .flatten();
        let mut position = Position {
            name: if sheet.way_of_names && !named { 2 * (own_left / allies - 1).clamp(0, 5) as u8 } else { 0 },
            discrediting: self.brief(own).kind == Kind::Discredit,
            at_spirit,
            can_compel: at_spirit && sheet.way_of_names && named,
            gift: gift.map(|gift| gift.0 as u16),
            void_point: character.void_points > 0,
            can_change_stance: character.turn.actions == 0,
            room_for_strife: self.room_for_strife(who, Ring::Air),
            ..Position::default()
        };
        for id in self.rivals(who) {
            let (objective, at_me) = (self.objective(id), self.brief(id).target == Some(who));
            let erodible = objective.momentum > 0 && self.state.characters[target].objective == Some(id);
            if erodible || at_me {
                // A point of theirs is worth more of ours the nearer they are to the finish, compared with us.
                let rate = (3 * own_left / left(id)).clamp(1, (4 * allies + 1).min(40)) as u8;
                position.erode = if erodible { rate } else { position.erode };
                position.threat = position
                    .threat
                    .saturating_add(rate.saturating_mul(u8::from(at_me) * objective.pursuers.len() as u8));
                position.focus_guards |= self.focus_guards(who, id);
            }
        }
        position
    }

    #[inline(never)]
    pub(super) fn plan(&self, who: Who, target: Who, position: Position) -> Plan {
        let held = self.state.characters[who].stance;
        let [erode, threat, name] =
            [position.erode, position.threat, position.name].map(|thirds| f32::from(thirds) / 3.0);
        let mut best = Plan { stance: held, action: Action::Persuade, opportunities: 0, worth: -1.0 };
        let actions = [
            Some(Action::Persuade),
            position.gift.map(|item| Action::Entice { item }),
            position.can_compel.then_some(Action::Compel),
        ];
        for action in actions.into_iter().flatten() {
            let mut check = self.figure(&Attempt::new(who, action, Few::one(target)));
            let open = position.at_spirit && self.spirit_aimed_at(&check).is_some();
            let legal = |stance: &Ring| {
                (position.can_change_stance || *stance == held) && (action != Action::Compel || *stance == Ring::Void)
            };
            for stance in Ring::ALL.iter().copied().filter(legal) {
                let special = match stance {
                    Ring::Earth if open && erode > 0.0 => Some((1, erode)),
                    Ring::Air if open && name > 0.0 => Some((3, name)),
                    Ring::Fire if position.discrediting => Some((1, 3.0)),
                    Ring::Fire if open && position.focus_guards => Some((2, threat)),
                    _ => None,
                };
                check.ring = stance;
                self.weigh(&check, special, if stance == Ring::Air { EDGE * threat } else { 0.0 }, &mut best);
            }
        }
        best
    }

    /// Puts `check` in `best` if it is worth more. `special` is a number of opportunities, and what they would be
    /// worth.
    #[inline]
    fn weigh(&self, check: &Check, special: Option<(u8, f32)>, guard: f32, best: &mut Plan) {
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
        while let Some(spend) =
            self.state.last_check.as_ref().filter(|last| last.unspent > 0).and_then(|last| self.next_spend(last))
        {
            self.spend(&spend, cx)?;
        }
        Ok(())
    }

    fn next_spend(&self, last: &Resolved) -> Option<Spend> {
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
                let guarded = || spirit.is_some() && self.rivals(who).any(|id| self.focus_guards(who, id));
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
        let strife = last.strife_taken.min(self.state.characters[who].strife.min(99) as u8);
        let shed = || able(Spend::Strife(unspent.min(strife))).filter(|_| strife > 0);
        let assist = || able(Spend::Assist((unspent >= 2).then(|| self.ally(who))??));
        by_ring.or_else(assist).or_else(shed)
    }
}

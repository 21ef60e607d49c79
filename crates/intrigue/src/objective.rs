//! Objectives: who may take which, how hard each is, and the momentum toward it.

use serde::{Deserialize, Serialize};
use veilkeep_engine::{Context, Keyword, Rule, Ruling, Terms, Who, keywords, list, refuse, require, tell};

use crate::setup::{Brief, HouseRule};
use crate::sheet::{Attribute, Ring, Skill};
use crate::state::{Objective, Share, Status};
use crate::{Intrigue, rule};

keywords! {
    pub enum Kind {
        Pact = "pact", Dispel = "dispel", Invoke = "invoke", Placate = "placate", Seal = "seal",
        Curse = "curse", Awe = "awe", Possession = "possession", Offering = "offering",
        Appeal = "appeal", Discern = "discern", Discredit = "discredit", Rumor = "rumor", Custom = "custom",
        Unveil = "unveil",
    }
}

impl Kind {
    /// One of the five with which mortals deal with a spirit.
    #[inline]
    pub fn is_mortal(self) -> bool {
        matches!(self, Self::Pact | Self::Dispel | Self::Invoke | Self::Placate | Self::Seal)
    }

    /// One of the four that only spirits have.
    #[inline]
    pub fn is_spirit(self) -> bool {
        matches!(self, Self::Curse | Self::Awe | Self::Possession | Self::Offering)
    }

    pub fn needs_target(self) -> bool {
        !matches!(self, Self::Offering | Self::Rumor | Self::Custom)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Invocation {
    Ranked { name: String, rank: i32, ring: Option<Ring>, maho: bool },
    Miracle,
}

impl Intrigue {
    #[inline]
    pub(crate) fn objectives(&self) -> std::ops::Range<u8> {
        0..self.state.objectives.len() as u8
    }

    #[inline]
    pub(crate) fn objective(&self, id: u8) -> &Objective {
        &self.state.objectives[usize::from(id)]
    }

    #[inline]
    pub(crate) fn brief(&self, id: u8) -> &Brief {
        &self.setup.briefs[usize::from(id)]
    }

    /// The objective that `who` pursues, if it is of this kind.
    #[inline(always)]
    pub(crate) fn pursued(&self, who: Who, kind: Kind) -> Option<u8> {
        self.state.characters[who].objective.filter(|&id| self.brief(id).kind == kind)
    }

    /// Its pursuers who are in the scene.
    #[inline]
    pub(crate) fn pursuing(&self, id: u8) -> impl Iterator<Item = Who> + Clone {
        self.objective(id).pursuers.iter().filter(|&who| self.state.characters[who].present)
    }

    /// The first pursuer named, or whoever carries on for them.
    pub(crate) fn lead(&self, id: u8) -> Option<Who> {
        self.objective(id)
            .lead
            .filter(|&lead| self.pursuing(id).any(|who| who == lead))
            .or_else(|| self.pursuing(id).next())
    }

    /// Whether it is open, and not waiting for the veil to lift.
    #[inline]
    pub(crate) fn is_live(&self, id: u8) -> bool {
        self.objective(id).is_open() && !(self.state.veiled && self.brief(id).kind.is_mortal())
    }

    pub(crate) fn label(&self, id: u8) -> String {
        let brief = self.brief(id);
        let target = brief.target.map_or("", |target| self.name(target));
        match brief.kind {
            _ if !brief.text.is_empty() => brief.text.clone(),
            Kind::Pact => format!("Pact with {target}"),
            Kind::Invoke => format!("Invoke {target} for aid"),
            Kind::Possession => format!("Possess {target}"),
            Kind::Appeal => format!("Appeal to {target}"),
            Kind::Unveil => format!("See {target} clearly"),
            Kind::Offering => "Request an offering".into(),
            Kind::Rumor => "Spread a rumor".into(),
            Kind::Custom => brief.id.clone(),
            kind => format!("{kind} {target}"),
        }
    }

    #[inline(always)]
    pub(crate) fn difficulty<T: Terms>(&self, id: u8) -> T {
        let mut terms = T::default();
        match (self.objective(id).ended, self.brief(id).difficulty) {
            (Some((_, then)), _) => terms.term(then, || "as it stood when it ended".into()),
            (None, Some(given)) => terms.term(given, || "set by the GM".into()),
            (None, None) => terms = self.formula(id),
        }
        terms
    }

    #[cold]
    fn highest_in_status(&self) -> Option<Who> {
        self.present().max_by_key(|&who| (self.sheet(who).status, self.vigilance(who)))
    }

    fn formula<T: Terms>(&self, id: u8) -> T {
        let (brief, mut terms) = (self.brief(id), T::default());
        let target = if brief.kind == Kind::Rumor { self.highest_in_status() } else { brief.target };
        let Some(target) = target.filter(|_| brief.kind != Kind::Offering) else {
            terms.term(1, || "any momentum will do".into());
            return terms;
        };
        let sheet = self.sheet(target);
        let of = |who: Who, what: &str| format!("{}'s {what}", self.name(who));

        let skill = |terms: &mut T, skill: Skill| terms.term(sheet.skill(skill).into(), || format!("their {skill}"));
        match brief.kind {
            Kind::Awe | Kind::Discern | Kind::Rumor | Kind::Unveil => {
                terms.term(self.vigilance(target), || of(target, "vigilance"))
            }
            Kind::Invoke | Kind::Discredit | Kind::Custom | Kind::Offering => {}
            _ => terms.term(self.attribute(target, Attribute::Focus), || of(target, "focus")),
        }
        match brief.kind {
            Kind::Pact if self.setup.plays(HouseRule::PactCombatPlusTwo) => {
                terms.term(sheet.intrigue.max(sheet.combat + 2), || {
                    "intrigue rank or combat rank + 2, the higher (house rule)".into()
                });
            }
            Kind::Pact => {
                terms.term(sheet.higher_rank(), || "the higher conflict rank".into());
                terms.term(2, || "for a pact".into());
            }
            Kind::Dispel => {
                terms.term(sheet.intrigue, || "intrigue rank".into());
                if let Some(host) = self.hosts(target).find(|&host| self.objective(id).pursuers.has(host)) {
                    let wary = if self.setup.plays(HouseRule::DispelHostVigilance) { host } else { target };
                    terms.term(self.vigilance(wary), || of(wary, "vigilance, as the host is a pursuer"));
                }
            }
            Kind::Invoke => {
                terms.term(sheet.intrigue, || of(target, "intrigue rank"));
                match brief.invocation {
                    Some(Invocation::Ranked { rank, .. }) => terms.term(rank, || "the invocation's rank".into()),
                    _ => terms.term(6, || "beyond any invocation".into()),
                }
            }
            Kind::Placate => terms.term(sheet.combat, || "combat rank".into()),
            Kind::Seal => terms.term(2 * sheet.intrigue, || format!("twice intrigue rank {}", sheet.intrigue)),
            Kind::Curse => skill(&mut terms, Skill::Theology),
            Kind::Awe => skill(&mut terms, Skill::Meditation),
            Kind::Possession => {
                skill(&mut terms, Skill::Command);
                terms.term(terms.total(), || "the same again".into());
            }
            _ => {}
        }
        terms
    }

    /// The test at a round's end. Gives the difficulty that was met.
    #[inline(always)]
    pub(crate) fn passes_test(&self, id: u8) -> Option<i32> {
        if !self.is_live(id) {
            return None;
        }
        let (brief, difficulty) = (self.brief(id), self.difficulty(id));
        let met = match (brief.kind, brief.target) {
            (Kind::Discredit, Some(target)) => self.is_compromised(target),
            _ => self.objective(id).momentum >= difficulty,
        };
        (met && self.pursuing(id).next().is_some()).then_some(difficulty)
    }

    /// Adds to, or takes from, the objective that `who` pursues.
    #[inline(always)]
    pub(crate) fn earn<C: Context>(&mut self, who: Who, amount: i32, rule: Rule, cx: &mut C) {
        let Some(id) = self.state.characters[who].objective.filter(|&id| self.brief(id).kind != Kind::Discredit) else {
            if amount != 0 {
                tell!(cx, rule, self.sheet(who).player, "{} has no objective that takes momentum.", self.name(who));
            }
            return;
        };
        let momentum = &mut self.state.objectives[usize::from(id)].momentum;
        let amount = amount.max(-*momentum);
        *momentum += amount;
        self.state.characters[who].share += amount;
        if C::LIVE && amount != 0 {
            let (momentum, public) = (self.objective(id).momentum, self.is_shown(id));
            tell!(cx, rule, public, "{}: {amount:+} momentum, now {momentum}.", self.label(id));
        }
    }

    /// What `who` has added to an objective, less what was eroded from them.
    pub(crate) fn share(&self, id: u8, who: Who) -> i32 {
        let character = &self.state.characters[who];
        let earlier = self.state.shares.iter().filter(|share| (share.objective, share.who) == (id, who));
        earlier.map(|share| share.momentum).sum::<i32>()
            + if character.objective == Some(id) { character.share } else { 0 }
    }

    /// Points `who` at the objective that their momentum now goes to.
    pub(crate) fn find_objective(&mut self, who: Who) {
        let objective = self.objectives().find(|&id| self.objective(id).pursuers.has(who) && self.is_live(id));
        let character = &mut self.state.characters[who];
        if character.objective != objective {
            let momentum = std::mem::take(&mut character.share);
            if let Some(objective) = std::mem::replace(&mut character.objective, objective) {
                self.state.shares.push(Share { objective, who, momentum });
            }
        }
    }

    pub(crate) fn close(&mut self, id: u8, status: Status) {
        let tested = self.state.due.iter().find(|due| due.0 == id).map(|due| due.1);
        let ended = Some((self.state.round, tested.unwrap_or_else(|| self.difficulty(id))));
        let objective = &mut self.state.objectives[usize::from(id)];
        (objective.status, objective.ended) = (status, ended);
        for who in objective.pursuers.iter() {
            self.find_objective(who);
        }
    }

    pub(crate) fn fail(&mut self, id: u8, reason: &str, cx: &mut impl Context) {
        tell!(cx, Outcome(rule::OBJECTIVE_CORE), self.is_shown(id), "Failed: {}, as {reason}.", self.label(id));
        self.close(id, Status::Failed);
    }

    /// Fails every objective that can no longer be completed.
    pub(crate) fn fail_impossible(&mut self, gone: Option<Who>, cx: &mut impl Context) {
        for id in self.objectives() {
            let (brief, objective) = (self.brief(id), self.objective(id));
            let reason = match brief.target {
                _ if !objective.is_open() => continue,
                target if target == gone && gone.is_some() => "its target has left",
                _ if gone.is_some_and(|who| objective.pursuers.has(who)) && self.pursuing(id).next().is_none() => {
                    "nobody is left to pursue it"
                }
                Some(spirit) if brief.kind == Kind::Dispel && self.hosts(spirit).next().is_none() => {
                    "the possession has ended"
                }
                Some(host) if brief.kind == Kind::Possession && self.state.characters[host].possession.is_some() => {
                    "the target is already Possessed"
                }
                _ => continue,
            };
            self.fail(id, reason, cx);
        }
    }

    /// Refuses an objective that `pursuers` cannot take.
    pub(crate) fn ensure_takeable(
        &self,
        brief: &Brief,
        pursuers: impl Iterator<Item = Who>,
        cx: &mut impl Context,
    ) -> Ruling {
        let kind = brief.kind;
        for who in pursuers {
            let (name, spirit) = (self.name(who), self.sheet(who).is_spirit());
            require!(
                cx,
                !(kind.is_mortal() && spirit),
                rule::OBJECTIVE_WHO,
                "{kind} is for mortals, and {name} is a spirit. A spirit's own bid is a custom objective."
            );
            require!(
                cx,
                !kind.is_spirit() || spirit,
                rule::OBJECTIVE_WHO,
                "{kind} is for spirits, and {name} is mortal."
            );
            if brief.target == Some(who) && kind.needs_target() {
                refuse!(rule::OBJECTIVE_WHO, "{name} cannot be both the target and a pursuer.");
            }
        }
        let Some(target) = brief.target else { return Ok(()) };
        let (name, sheet) = (self.name(target), self.sheet(target));
        require!(
            cx,
            !kind.is_mortal() || sheet.is_spirit(),
            rule::OBJECTIVE_WHO,
            "{kind} targets a spirit, and {name} is mortal."
        );
        if kind == Kind::Dispel && self.hosts(target).next().is_none() {
            refuse!(rule::DISPEL_DIFFICULTY, "{name} possesses nobody, so there is nothing to dispel.");
        }
        if let (Kind::Invoke, Some(Invocation::Ranked { rank, ring, maho, .. })) = (kind, &brief.invocation) {
            require!(
                cx,
                !maho || sheet.tainted,
                rule::INVOKE_MAHO,
                "Only a Tainted spirit performs mahō, and {name} is not Tainted."
            );
            require!(cx, sheet.place_of_power, rule::INVOKE_ABLE, "{name} is away from its place of power.");
            let limit = sheet.higher_rank();
            require!(
                cx,
                *rank < limit,
                rule::INVOKE_ABLE,
                "{name} performs only ranks below its higher conflict rank of {limit}, and this is rank {rank}."
            );
            if let Some(ring) = ring.filter(|_| !sheet.elements.is_empty()) {
                let elements = || list(sheet.elements.iter().map(|ring| ring.title()));
                require!(
                    cx,
                    sheet.elements.contains(&ring),
                    rule::INVOKE_ABLE,
                    "{name} performs only {} invocations, not {ring}.",
                    elements()
                );
            }
        }
        Ok(())
    }

    pub(crate) fn pursue(&mut self, who: Who, id: u8, cx: &mut impl Context) -> Ruling {
        if !self.objective(id).is_open() {
            refuse!(rule::OBJECTIVE_MOMENTUM, "{} has {} already.", self.label(id), self.objective(id).status.word());
        }
        if !self.is_live(id) {
            refuse!(
                rule::SCENE_VEILED,
                "That objective is closed until {} knows who they are dealing with.",
                self.name(who)
            );
        }
        self.ensure_takeable(self.brief(id), [who].into_iter(), cx)?;
        self.switch(who, id);
        tell!(
            cx,
            rule::OBJECTIVE_MOMENTUM,
            self.is_shown(id) && self.is_seen(who),
            "{} now pursues: {}.",
            self.name(who),
            self.label(id)
        );
        Ok(())
    }

    /// Moves `who` to an objective. Their momentum stays behind, and so does any aim that waits on the veil.
    pub(crate) fn switch(&mut self, who: Who, id: u8) {
        for other in self.objectives() {
            if self.objective(other).is_open() && self.is_live(other) == self.is_live(id) {
                self.state.objectives[usize::from(other)].pursuers.remove(who);
            }
        }
        let objective = &mut self.state.objectives[usize::from(id)];
        objective.pursuers.add(who);
        objective.lead.get_or_insert(who);
        self.find_objective(who);
    }
}

//! What a completed objective does, and the questions that some of them ask.

use veilkeep_engine::{Context, Group, Keyword, Ruling, Who, list, refuse, require, tell};

use crate::command::Answer;
use crate::objective::{Invocation, Kind};
use crate::setup::Conflict;
use crate::state::{Condition, Fact, Phase, Request, Status};
use crate::{Intrigue, rule};

impl Intrigue {
    fn complete(&mut self, id: u8, cx: &mut impl Context) {
        tell!(cx, Outcome(rule::ROUND_END), self.is_shown(id), "Completed: {}.", self.label(id));
        self.close(id, Status::Completed);
    }

    /// Carries out an objective that has passed the round's test, and tells whether it now asks a question.
    pub(crate) fn reach_outcome(&mut self, id: u8, cx: &mut impl Context) -> bool {
        let (kind, target) = (self.brief(id).kind, self.brief(id).target);
        match kind {
            Kind::Seal | Kind::Offering => return true,
            Kind::Appeal if self.settle_appeals(id, cx) => return false,
            _ => self.complete(id, cx),
        }
        let (Some(target), false) = (target, kind == Kind::Custom) else { return false };
        let Some(lead) = self.lead(id) else { return false };
        match kind {
            Kind::Pact => self.make_pact(target, self.pursuing(id).collect(), cx),
            Kind::Dispel => {
                let hosts: Group = self.hosts(target).collect();
                hosts.iter().for_each(|host| self.end_possession(host, rule::DISPEL_OUTCOME, cx));
                return true;
            }
            Kind::Invoke => self.invoke(id, target, lead, cx),
            Kind::Placate => self.placate(target, cx),
            Kind::Curse => self.lay_curse(lead, target, cx),
            Kind::Awe => {
                let was_compromised = self.is_compromised(target);
                self.add_strife(target, self.sheet(lead).higher_rank(), rule::AWE_OUTCOME, cx);
                return !was_compromised && self.is_compromised(target);
            }
            Kind::Possession => self.possess(lead, target, cx),
            Kind::Discern => self.discern(id, lead, target, cx),
            Kind::Unveil => self.lift_veil(cx),
            _ => {}
        }
        false
    }

    /// Lets the best of the Appeals to one target win, and tells whether `id` lost.
    fn settle_appeals(&mut self, id: u8, cx: &mut impl Context) -> bool {
        let is_rival = |game: &Self, other: u8| {
            let brief = game.brief(other);
            brief.kind == Kind::Appeal && brief.target == game.brief(id).target && game.objective(other).is_open()
        };
        let merit = |&other: &u8| {
            (self.objective(other).momentum, self.pursuing(other).map(|who| self.sheet(who).status).max())
        };
        let winner = self.state.due.iter().map(|due| due.0).filter(|&other| is_rival(self, other)).max_by_key(merit);
        for other in self.objectives() {
            if Some(other) != winner && is_rival(self, other) {
                self.fail(other, "a rival Appeal has won", cx);
            }
        }
        Some(id) != winner
    }

    fn invoke(&mut self, id: u8, spirit: Who, asker: Who, cx: &mut impl Context) {
        let (sheet, public) = (self.sheet(spirit), self.is_shown(id));
        let name = self.name(spirit);
        let Some(Invocation::Ranked { name: invocation, rank, ring, maho }) = &self.brief(id).invocation else {
            tell!(
                cx,
                rule::INVOKE_OUTCOME,
                public,
                "{name} turns to a feat beyond any invocation. The GM judges whether and how it can be done."
            );
            tell!(cx, rule::INVOKE_OUTCOME, false, "It reads anything unclear in the request in good faith.");
            return;
        };
        let (ring, maho) = (ring.unwrap_or_else(|| sheet.element()), *maho);
        let what = if !invocation.is_empty() {
            invocation
        } else if maho {
            "the mahō"
        } else {
            "the invocation"
        };
        tell!(cx, rule::INVOKE_OUTCOME, public, "{name} performs {what} ({ring}, rank {rank}).");
        tell!(
            cx,
            rule::INVOKE_OUTCOME,
            false,
            "It uses its own {ring} {} and Theology {}, and reads anything unclear {}. To roll it: `{} check \
             theology tn N {}`.",
            sheet.ring(ring),
            sheet.skill(crate::sheet::Skill::Theology),
            if maho { "with malice" } else { "in good faith" },
            sheet.id,
            ring.word()
        );
        if maho && !self.state.characters[asker].taint.has(ring) {
            self.state.characters[asker].taint.set(ring, true);
            tell!(
                cx,
                Outcome(rule::INVOKE_MAHO),
                self.is_open(asker),
                "{} gains the Taint of {ring}.",
                self.name(asker)
            );
        }
    }

    fn placate(&mut self, spirit: Who, cx: &mut impl Context) {
        let character = &mut self.state.characters[spirit];
        character.placated = true;
        character.conditions.set(Condition::Attacking, false);
        let (name, conflict) = (self.name(spirit), self.setup.conflict);
        tell!(
            cx,
            rule::PLACATE_OUTCOME,
            self.is_seen(spirit),
            "{name} is calmed and stops any attack. Its focus counts as 1 for the scene."
        );
        if conflict != Conflict::Intrigue {
            tell!(cx, rule::PLACATE_DIFFICULTY, self.is_seen(spirit), "It is out of the {}.", conflict.word());
        }
        if self.state.characters[spirit].objective.is_none() {
            tell!(
                cx,
                Detail(rule::PLACATE_OUTCOME),
                false,
                "It may take up a social objective: `{} pursue OBJECTIVE`.",
                self.sheet(spirit).id
            );
        }
    }

    fn discern(&mut self, id: u8, who: Who, target: Who, cx: &mut impl Context) {
        let rule = rule::OBJECTIVE_CORE;
        for fact in &self.brief(id).facts {
            tell!(cx, rule, self.sheet(who).player, "{} learns: {fact}", self.name(who));
        }
        if self.brief(id).facts.is_empty() {
            self.learn(who, target, Fact::Demeanor, rule, cx);
            self.learn_objective(who, target, rule, cx);
        }
    }

    /// Who may answer the question that an objective asks.
    pub(crate) fn asked(&self, id: u8) -> Group {
        match self.brief(id).kind {
            Kind::Awe | Kind::Dispel => self.brief(id).target.into_iter().collect(),
            _ => self.pursuing(id).collect(),
        }
    }

    /// Whether awe has left `who` to choose between leaving and giving in.
    pub(crate) fn must_yield(&self, who: Who) -> bool {
        matches!(self.state.phase, Phase::Question(id) if self.brief(id).kind == Kind::Awe && self.asked(id).has(who))
    }

    pub(crate) fn answer(&mut self, who: Who, answer: &Answer, cx: &mut impl Context) -> Ruling {
        let (kinds, rule): (&[Kind], _) = match answer {
            Answer::Seal { .. } => (&[Kind::Seal], rule::SEAL_OUTCOME),
            Answer::Wait if self.sheet(who).is_spirit() => (&[Kind::Seal, Kind::Offering], rule::OFFERING_REQUEST),
            Answer::Wait => (&[Kind::Seal, Kind::Offering], rule::SEAL_OUTCOME),
            Answer::Request => (&[Kind::Offering], rule::OFFERING_REQUEST),
            Answer::Leave | Answer::Accede(_) => (&[Kind::Awe], rule::AWE_OUTCOME),
            Answer::Flee | Answer::Manifest => (&[Kind::Dispel], rule::DISPEL_OUTCOME),
        };
        let Phase::Question(id) = self.state.phase else {
            refuse!(
                rule,
                "Nobody has been asked that. It is a choice for the end of a round, once the objective is reached."
            );
        };
        if !kinds.contains(&self.brief(id).kind) {
            refuse!(rule::ROUND_END, "That is not the question at hand. {}", self.waiting().hint);
        }
        if !self.asked(id).has(who) {
            refuse!(rule, "That choice is for {}.", list(self.asked(id).iter().map(|who| self.name(who))));
        }
        let (name, public) = (self.name(who), self.is_plain(who));
        match answer {
            Answer::Wait => {
                tell!(cx, rule, self.is_shown(id) && self.is_seen(who), "{name} waits, and gathers more momentum.")
            }
            &Answer::Seal { talisman, object } => {
                let sealed = self.prepare_seal(id, who, talisman, object, cx)?;
                self.complete(id, cx);
                self.seal(sealed, cx);
            }
            Answer::Request => {
                let rarity = self.objective(id).momentum;
                tell!(cx, rule, self.is_seen(who), "{name} asks for a gift of rarity {rarity} or more.");
                self.state.requests.push(Request { objective: id, by: who, rarity });
                self.complete(id, cx);
            }
            Answer::Leave => self.depart(who, "flees the scene", rule, cx),
            Answer::Accede(demand) if demand.is_empty() => {
                tell!(cx, Outcome(rule), public, "{name} gives in to a demand.")
            }
            Answer::Accede(demand) => tell!(cx, Outcome(rule), public, "{name} gives in to a demand: {demand}"),
            Answer::Flee => {
                require!(
                    cx,
                    !self.state.barrier,
                    rule,
                    "A Threshold Barrier is up, so {name} cannot flee and must take form."
                );
                self.depart(who, "flees to a spirit realm", rule, cx);
            }
            Answer::Manifest => tell!(cx, Outcome(rule), public, "{name} takes physical form."),
        }
        self.drop_question(cx);
        Ok(())
    }

    /// Moves on from the question at hand.
    pub(crate) fn drop_question(&mut self, cx: &mut impl Context) {
        self.state.due.pop();
        self.resolve_outcomes(cx);
    }

    /// The request that a gift of `rarity` from `who` would meet, or failing that any that is open to them.
    pub(crate) fn request_for(&self, who: Who, rarity: i32) -> Option<usize> {
        let opposes = |request: &Request| !self.objective(request.objective).pursuers.has(who);
        let open = self.state.requests.iter().enumerate().filter(|(_, request)| opposes(request));
        open.min_by_key(|(_, request)| request.rarity > rarity).map(|(place, _)| place)
    }

    pub(crate) fn offer(&mut self, who: Who, item: usize, cx: &mut impl Context) -> Ruling {
        let rule = rule::OFFERING_GIVE;
        let rarity = self.offerable(who, item, rule, cx)?;
        let Some(place) = self.request_for(who, rarity) else {
            refuse!(rule, "No request for an offering is open to {}.", self.name(who));
        };
        let (request, gift) = (self.state.requests[place], self.item_name(item));
        require!(
            cx,
            rarity >= request.rarity,
            rule,
            "{} asked for rarity {} or more, and {gift} has {rarity}.",
            self.name(request.by),
            request.rarity
        );
        tell!(
            cx,
            rule,
            self.is_seen(who) && self.is_seen(request.by),
            "{} gives {gift} to {}.",
            self.name(who),
            self.name(request.by)
        );
        if self.state.characters[who].objective.is_none_or(|id| self.brief(id).kind == Kind::Discredit) {
            cx.warn(|| format!("{} has no objective that takes momentum, so the gift earns none.", self.name(who)));
        }
        self.state.requests.remove(place);
        self.state.items[item].quantity -= 1;
        self.earn(who, rarity, rule, cx);
        Ok(())
    }
}

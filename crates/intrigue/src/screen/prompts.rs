//! What the scene asks of a seat: opportunities to spend, a resist, the round's questions, and loose ends.

use veilkeep_engine::{Ask, Choice, Form, Game, Keyword, Prompt, Seat, Who, capital, count};

use crate::Intrigue;
use crate::check::Resolved;
use crate::command::{Action, Detail, Spend};
use crate::objective::Kind;
use crate::opportunity::Offer;
use crate::sheet::Ring;
use crate::state::{Condition, Phase};

impl Intrigue {
    pub(super) fn prompts_for(&self, seat: Seat) -> Vec<Prompt> {
        let gm = seat == Seat::Gm;
        let runs = |who: Who| gm || seat == Seat::Player(who);
        if self.state.rolling.is_some() {
            return Vec::new();
        }
        let last = self.state.last_check.as_ref().filter(|last| last.unspent > 0 && runs(last.check.who));
        let mut prompts = Vec::from_iter(last.map(|last| self.ask_spends(last, gm)));
        let mut loose_ends = if gm { self.loose_ends() } else { Vec::new() };
        match self.state.phase {
            Phase::Commune => {
                let able = self.present().filter(|&who| runs(who) && !self.sheet(who).is_spirit());
                let ritual =
                    |who| self.check_form(who, &format!("{} communes", self.name(who)), "commune", Vec::new(), gm);
                prompts.push(Prompt::pressing("The scene opens with a ritual to reach the spirit.", able.map(ritual)));
            }
            Phase::Resist { spirit, compeller } if runs(spirit) => prompts.push(Prompt::pressing(
                format!("{} must resist {}'s Compel.", self.name(spirit), self.name(compeller)),
                [self.check_form(spirit, "Resist", "resists", Vec::new(), gm)],
            )),
            Phase::Question(id) => {
                let asked = self.asked(id).iter().filter(|&who| runs(who));
                prompts.extend(
                    asked.min_by_key(|&who| !self.sheet(who).way_of_names).map(|who| self.ask_outcome(id, who)),
                );
            }
            Phase::Acting if gm && !self.objectives().any(|id| self.objective(id).is_open()) => {
                prompts.append(&mut loose_ends);
                prompts.push(Prompt::optional("No objective is open.", [Form::new("End the scene", "end scene")]));
            }
            Phase::Acting if gm && self.next_up().is_none() => {
                prompts.push(Prompt::optional("Everyone has acted.", [Form::new("End the round", "end round")]));
            }
            _ => {}
        }
        prompts.append(&mut loose_ends);
        prompts
    }

    fn ask_spends(&self, last: &Resolved, gm: bool) -> Prompt {
        let who = last.check.who;
        let spend = |label: String, word: &str| Form::new(label, format!("{} spend {word}", self.sheet(who).id));
        let offered = |offer: &Offer| {
            let most = if offer.word == "strife" { last.unspent.min(last.strife_taken) } else { last.unspent };
            let ask = |blank: &str| match blank {
                "N" if offer.takes == " N" => Ask::number("Opportunities", 1..=most.into(), most.into()),
                "N" => Ask::number("Opportunities", 1..=most.into(), 1),
                "WHO" => Ask::one("Whom", self.others(who).map(|other| self.choice_of(other))),
                "RING" => {
                    Ask::one("Ring", Ring::ALL.iter().filter(|&&ring| ring != last.check.ring).map(|&r| Choice::of(r)))
                }
                "CONDITION" => Ask::one("Condition", Choice::all::<Condition>()),
                _ => Ask::text("What happens"),
            };
            let blanks = offer.takes.split_whitespace().filter(|_| offer.takes != " N" || most > 1).map(ask);
            let detail =
                (offer.word == "insight").then(|| Ask::one("What to learn", Choice::all::<Detail>()).optional());
            let cost = if offer.takes.contains(" N") && most > 1 { "1+".into() } else { offer.cost.to_string() };
            spend(capital(offer.word), offer.word).hint(format!("{cost}o: {}", offer.does)).ask(blanks).ask(detail)
        };
        let mut forms: Vec<Form> =
            self.affordable(last).filter(|offer| gm || offer.word != "inflict").map(offered).collect();
        if let Action::Technique(id) = last.check.action {
            for (effect, place) in self.technique(id).effects.iter().zip(0..) {
                if let Some((word, cost)) = &effect.option
                    && *cost <= last.unspent
                    && !last.has_spent(&Spend::Option(id, place, *cost))
                {
                    forms.insert(0, spend(capital(word), word).hint(format!("{cost}o: {}", self.technique(id).name)));
                }
            }
        }
        let left = count(last.unspent, "opportunity");
        Prompt::optional(format!("{} can spend {left} before anyone acts again.", self.name(who)), forms)
    }

    fn ask_outcome(&self, id: u8, who: Who) -> Prompt {
        let (name, brief) = (self.name(who), self.brief(id));
        let answer = |label: &str, verb: &str| Form::new(label, format!("{} {verb}", self.sheet(who).id));
        let wait = answer("Wait", "wait").hint("Gather more momentum first");
        match brief.kind {
            Kind::Seal => {
                let mut objects: Vec<usize> = self.pursuing(id).flat_map(|holder| self.held_by(holder)).collect();
                objects.retain(|&item| self.can_hold_spirit(item));
                objects.sort_by_key(|&item| Some(item) != brief.object);
                let choice = |&item: &usize| {
                    let holder = &self.sheet(self.state.items[item].holder).id;
                    Choice::new(format!("{holder} {}", self.setup.labels[item].id), self.item_name(item))
                };
                let object = || [Ask::one("In", objects.iter().map(choice)).after("in ")];
                let talisman =
                    answer("Make a talisman", "seal talisman").hint("It takes the Way of Names and the true name");
                let forms = [answer("Seal it", "seal").ask(object()), talisman.ask(object()), wait];
                Prompt::pressing(format!("{}: it is within reach.", self.label(id)), forms)
            }
            Kind::Offering => Prompt::pressing(
                format!("{name} can ask for a gift of rarity {} or more.", self.objective(id).momentum),
                [answer("Ask for it", "request"), wait],
            ),
            Kind::Dispel => {
                let flee = (!self.state.barrier).then(|| answer("Flee", "flee").hint("To a spirit realm"));
                Prompt::pressing(
                    format!("{name} is driven out."),
                    flee.into_iter().chain([answer("Take form", "manifest")]),
                )
            }
            _ => Prompt::pressing(
                format!("{name} is overcome with awe."),
                [
                    answer("Give in", "accede").ask([Ask::text("The demand").optional()]),
                    answer("Flee the scene", "leave"),
                ],
            ),
        }
    }

    /// What a completed objective has left for the GM to settle. None of it holds play up.
    fn loose_ends(&self) -> Vec<Prompt> {
        let mut prompts = Vec::new();
        for pact in
            self.state.pacts.iter().filter(|pact| !pact.broken && pact.boon.is_none() && pact.narrative.is_empty())
        {
            let text = format!("The pact with {} has no boon yet.", self.name(pact.spirit));
            prompts.push(Prompt::optional(text, [self.pact_form(pact)]));
        }
        for curse in self.state.curses.iter().filter(|curse| curse.ring.is_none()) {
            let text = format!("The Curse of {} on {} has no ring yet.", self.name(curse.by), self.name(curse.on));
            prompts.push(Prompt::optional(text, [self.curse_form(curse)]));
        }
        for item in (0..self.state.items.len()).filter(|&item| self.setup.labels[item].invocation.is_empty()) {
            if let Some((ring, rank)) = self.invocation_in(item).filter(|_| self.state.items[item].quantity > 0) {
                let text =
                    format!("{} holds one {ring} invocation, of up to rank {rank}.", capital(self.item_name(item)));
                prompts.push(Prompt::optional(text, [self.talisman_form(item)]));
            }
        }
        for host in self.present().filter(|&host| self.goal_of(host).is_none() && !self.is_over()) {
            if let Some(hold) = self.state.characters[host].possession {
                let goal =
                    Form::new("Name the goal", format!("{} goal", self.sheet(hold.by).id)).ask([Ask::text("Goal")]);
                prompts.push(Prompt::optional(
                    format!("{} has set {} no goal.", self.name(hold.by), self.name(host)),
                    [goal],
                ));
            }
        }
        prompts
    }
}

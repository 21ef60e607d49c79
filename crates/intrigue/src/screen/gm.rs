//! The GM's own moves, as forms.

use veilkeep_engine::{Ask, Choice, Form, Game, Input, Keyword, Who};

use crate::Intrigue;
use crate::command::{Ground, ItemStat, Stat};
use crate::objective::Kind;
use crate::pact::{Boon, NarrativeBoon, Pact};
use crate::setup::Place;
use crate::sheet::{Attribute, Nature, Ring, Skill, SkillGroup, range};
use crate::state::{Condition, Curse, Fact};

fn ask_ring() -> Ask {
    Ask::one("Ring", Choice::all::<Ring>())
}

/// Players choose a boon on the spot, so each says what it is for.
fn boon_choice(&boon: &Boon) -> Choice {
    let gives = match boon {
        Boon::Clarity => "start Centered",
        Boon::Courage => "start Emboldened",
        Boon::EnergeticRecovery => "less strife and fatigue",
        Boon::Permanence => "rerolls against the Otherworldly",
        Boon::Purity => "rerolls against the Tainted",
        Boon::Restoration => "rerolls when healing",
        Boon::SkillfulHands => "rerolls on Artisan checks",
    };
    Choice::new(boon.word(), format!("{}: {gives}", boon.title()))
}

/// Each member, to be switched to the state that it is not in.
fn toggles<K: Keyword>(has: impl Fn(K) -> bool) -> impl Iterator<Item = Choice> {
    K::ALL.iter().map(move |&member| match has(member) {
        true => Choice::new(format!("{} off", member.word()), format!("Remove {}", member.title())),
        false => Choice::of(member),
    })
}

impl Intrigue {
    fn spirit_choices(&self) -> impl Iterator<Item = Choice> {
        self.everyone().filter(|&who| self.sheet(who).is_spirit()).map(|who| self.choice_of(who))
    }

    pub(super) fn pact_form(&self, pact: &Pact) -> Form {
        let clause = |word: &str, ask: Ask| ask.after(format!("pact {} {word} ", self.sheet(pact.spirit).id)).apart();
        let asks = [
            clause("terms", Ask::text("What the mortals must do").optional().at(&pact.terms)),
            clause("domain", Ask::text("Its domain").optional().at(&pact.domain)),
            clause(
                "boon",
                Ask::one("Boon", Boon::ALL.iter().map(boon_choice)).optional().at(pact.boon.map_or("", Boon::word)),
            ),
            clause("narrative", Ask::one("Narrative boon", Choice::all::<NarrativeBoon>()).optional()),
            clause("narrative", Ask::text("Or one of the table's own").rare()),
        ];
        Form::new(format!("Settle the pact with {}", self.name(pact.spirit)), "").ask(asks)
    }

    pub(super) fn curse_form(&self, curse: &Curse) -> Form {
        let line = format!("curse {} by {}", self.sheet(curse.on).id, self.sheet(curse.by).id);
        let scenes = Ask::number("More scenes that it lasts, unless for good", 0..=99, 0).after("scenes ").optional();
        Form::new("Shape the curse", line).ask([Ask::one("An adversity in", Choice::all::<Ring>()), scenes])
    }

    pub(super) fn talisman_form(&self, item: usize) -> Form {
        let (holder, label) = (&self.sheet(self.state.items[item].holder).id, &self.setup.labels[item]);
        Form::new(format!("Name the invocation in {}", label.name), format!("talisman {holder} {}", label.id))
            .ask([Ask::text("Invocation").at(&label.invocation)])
    }

    pub(super) fn forms_about_objective(&self, id: u8) -> Vec<Form> {
        let (key, objective) = (&self.brief(id).id, self.objective(id));
        let reveal = match (objective.revealed || self.is_shown(id), objective.difficulty_revealed) {
            (false, _) => Some(Form::new("Reveal", format!("reveal {key}"))),
            (true, false) if objective.is_open() => {
                Some(Form::new("Reveal difficulty", format!("reveal {key} difficulty")))
            }
            _ => None,
        };
        let has_formula = self.brief(id).difficulty.is_some() && self.brief(id).kind != Kind::Custom;
        let formula = has_formula.then(|| Form::new("Use the formula", format!("set {key} difficulty formula")));
        reveal.into_iter().chain(formula.filter(|_| objective.is_open())).collect()
    }

    pub(super) fn forms_about(&self, who: Who) -> Vec<Form> {
        let (sheet, character) = (self.sheet(who), &self.state.characters[who]);
        let fiat = |label: &str, verb: &str| Form::new(label, format!("{verb} {}", sheet.id));
        let mut secrets = vec![match character.hidden {
            true => fiat("Show to the players", "reveal"),
            false => fiat("Hide from the players", "hide"),
        }];
        let untold = Fact::ALL.iter().filter(|&&fact| !character.known.has(fact) && !sheet.player && !character.hidden);
        let untold = untold.filter(|&&fact| sheet.is_spirit() || matches!(fact, Fact::Profile | Fact::Demeanor));
        secrets.extend(untold.map(|&fact| {
            let what = if fact == Fact::Profile { "numbers" } else { fact.word() };
            Form::new(format!("Reveal {what}"), format!("reveal {} {}", sheet.id, fact.word()))
        }));

        let items = || Ask::one("Item", self.item_choices(self.held_by(who)));
        let number = |label, range| Ask::number(label, range, 1);
        let offerings = self.setup.offerings.iter();
        let offerings = offerings.map(|gift| Choice::new(&gift.id, format!("{} ({})", gift.name, gift.rarity)));
        let groups = SkillGroup::ALL.iter().map(|&group| Choice::new(group.word(), format!("{group} group")));
        let given = Attribute::ALL.iter().filter(|&&which| sheet.given[which as usize].is_some());
        let given = given.map(|&which| Choice::new(format!("{} formula", which.word()), which.title()));
        let mut changes = vec![
            fiat("Condition", "condition")
                .ask([Ask::one("Condition", toggles(|c: Condition| character.conditions.has(c)))]),
            fiat("Taint", "taint").ask([Ask::one("Ring", toggles(|ring: Ring| character.taint.has(ring)))]),
            fiat("Teach a true name", "teach").ask([Ask::one("Spirit", self.spirit_choices())]),
            fiat("Give an item", "give").ask([Ask::new("Item", Input::Word), number("Rarity", range::RARITY)]),
            fiat("Give an offering", "give").ask([Ask::one("Offering (rarity)", offerings)]),
            fiat("Correct an item", "set").ask([
                Ask::one("Its", Choice::all::<ItemStat>()),
                items(),
                number("To", range::AMOUNT),
            ]),
            fiat("Destroy an item", "destroy").ask([items()]),
            fiat("Set a skill", "set")
                .ask([Ask::one("Skill", Choice::all::<Skill>().chain(groups)), number("Ranks", range::SKILL)]),
            fiat("Set another number", "set")
                .ask([Ask::one("Number", Choice::all::<Stat>()), number("To", range::AMOUNT)]),
            fiat("Go back to a formula", "set").ask([Ask::one("For", given)]),
            fiat("Set demeanor", "set")
                .ask([ask_ring().after("demeanor "), number("TN change", range::MODIFIER).after("= ")]),
            fiat("Lay a curse", "curse").ask([Ask::one("By", self.spirit_choices()).after("by "), ask_ring()]),
        ];
        for item in self.held_by(who).filter(|&item| self.invocation_in(item).is_some()) {
            let label = &self.setup.labels[item];
            changes.push(self.talisman_form(item));
            changes.push(Form::new(format!("Damage {}", label.name), format!("damage {} {}", sheet.id, label.id)));
        }
        for curse in self.state.curses.iter().filter(|curse| curse.on == who) {
            let form = self.curse_form(curse);
            changes
                .push(Form::new(format!("Lift the Curse of {}", self.name(curse.by)), format!("{} lift", form.line)));
            changes.push(form);
        }
        let in_play = character.present && !self.is_over();
        changes.extend(self.possessor_forms(who).filter(|_| self.is_over()));
        let auto = in_play.then(|| fiat("Play this turn", "auto").hint("The program chooses and rolls"));
        Form::grouped("Auto", auto)
            .chain(Form::grouped("Secrets", secrets))
            .chain(Form::grouped("Changes", changes))
            .collect()
    }

    /// An Invoke has a form of its own, as no other kind needs its blanks.
    fn objective_forms(&self) -> [Form; 2] {
        let cast = || self.present().map(|who| self.choice_of(who));
        let line = format!("objective {}", self.free_id("aim"));
        let shared = || {
            [
                Ask::many("Pursuers", cast()).key("pursuers"),
                Ask::text("What to call it").optional().key("text"),
                Ask::number("Difficulty, if not by formula", range::AMOUNT, 0).optional().key("difficulty"),
                Ask::number("Head start", range::AMOUNT, 0).rare().key("momentum"),
            ]
        };
        let kinds = Kind::ALL.iter().filter(|kind| !matches!(kind, Kind::Unveil | Kind::Invoke));
        let vessels = (0..self.state.items.len()).filter(|&item| self.can_hold_spirit(item));
        let any = Form::new("Add an objective", &line)
            .ask([Ask::one("Kind", kinds.copied().map(Choice::of)).key("kind")])
            .ask([Ask::one("Target", cast()).optional().key("target")])
            .ask(shared())
            .ask([
                Ask::one("What a Seal uses", self.item_choices(vessels)).rare().key("object"),
                Ask::text("What a Discern reveals").rare().key("facts"),
            ]);
        let ranks = (1..=5).map(|rank| Choice::new(format!("invocation.rank = {rank},"), format!("Rank {rank}")));
        let invoke = Form::new("Add a plea for aid", format!("{line} kind = \"invoke\","))
            .hint("An objective that asks a spirit for an invocation")
            .ask([
                Ask::one("Spirit", self.spirit_choices()).key("target"),
                Ask::one("Invocation", ranks.chain([Choice::new("invocation = \"miracle\",", "A miracle")])),
                Ask::one("Its ring, unless a miracle", Choice::all::<Ring>()).optional().key("invocation.ring"),
                Ask::text("Its name").rare().key("invocation.name"),
                Ask::settings("It is", [("invocation.maho = true", "Mahō")]).rare(),
            ])
            .ask(shared());
        [any, invoke]
    }

    /// Numbers are corrected on the sheet afterwards, so this asks only for what cannot be.
    fn newcomer_form(&self) -> Form {
        let techniques = self.setup.techniques.iter().map(|technique| Choice::new(&technique.id, &technique.name));
        let marks = [
            ("hidden = true", "Hidden"),
            ("minion = true", "A minion"),
            ("way_of_names = true", "Of the Way of Names"),
            ("tainted = true", "Tainted"),
            ("ghost = true", "A ghost"),
        ];
        Form::new("Add a character", format!("join {}", self.free_id("guest"))).ask([
            Ask::one("With the sheet of", self.everyone().map(|who| self.choice_of(who))).after("like ").optional(),
            Ask::text("Name").key("name"),
            Ask::one("Kind", Choice::all::<Nature>()).optional().key("kind"),
            Ask::run_by(),
            Ask::settings("Also", marks).rare(),
            Ask::many("Elements", Choice::all::<Ring>()).rare().key("elements"),
            Ask::many("Techniques", techniques).rare().key("techniques"),
            Ask::text("True name").rare().key("true_name"),
            Ask::text("Guise").rare().key("guise"),
            Ask::text("Domain").rare().key("domain"),
            Ask::text("Terms of a pact").rare().key("terms"),
        ])
    }

    pub(super) fn forms_about_the_scene(&self) -> Vec<Form> {
        let complications = self.setup.complications.iter();
        let complications = complications.map(|entry| Choice::new(&entry.sheet.id, &entry.sheet.name));
        let mut at_hand = vec![
            Form::new("Omen", "omen").hint("A line of foreshadowing"),
            Form::new("Complication", "complication").ask([Ask::one("Who turns up", complications)]),
        ];
        at_hand.extend(self.state.veiled.then(|| Form::new("Lift the veil", "unveil")));
        at_hand.push(Form::new("End the round", "end round").hint("Whoever has not acted passes"));

        let absent = self.everyone().filter(|&who| !self.state.characters[who].present);
        let open = self.objectives().filter(|&id| self.objective(id).is_open());
        let ready = self.setup.ready.iter().map(|ready| &ready.sheet).filter(|sheet| !self.is_cast(&sheet.id));
        let ready =
            ready.map(|sheet| Choice::new(format!("{} like {}", self.free_id(&sheet.id), sheet.id), &sheet.name));
        let [objective, plea] = self.objective_forms();
        let mut scene = vec![
            Form::new("Roll initiative", "initiative").hint("For everyone who has not"),
            Form::new("Omen of a kind", "omen")
                .ask([ask_ring().optional(), Ask::one("Place", Choice::all::<Place>()).optional()]),
            Form::new("Bring someone in", "join").ask([Ask::one("Who", absent.map(|who| self.choice_of(who)))]),
            Form::new("Bring in a ready character", "join").ask([
                Ask::one("Who", ready),
                Ask::settings("Arrives", [("hidden = true", "Hidden")]),
                Ask::run_by(),
            ]),
            self.newcomer_form(),
            objective,
            plea,
            Form::new("End an objective", "abandon")
                .ask([Ask::one("Objective", open.map(|id| Choice::new(&self.brief(id).id, self.label(id))))]),
            match self.state.barrier {
                true => Form::new("Drop the Threshold Barrier", "barrier off"),
                false => Form::new("Raise a Threshold Barrier", "barrier"),
            },
            Form::new("Change the ground", "ground").ask([ask_ring(), Ask::one("Is now", Choice::all::<Ground>())]),
            Form::new("Set the round", "set round").ask([Ask::number("Round", 1..=9999, self.state.round as i32)]),
            Form::new("End the scene", "end scene"),
        ];
        for pact in self.state.pacts.iter().filter(|pact| !pact.broken) {
            let (id, name) = (&self.sheet(pact.spirit).id, self.name(pact.spirit));
            let reach = if pact.inside { ("outside", "It does not reach here") } else { ("inside", "It reaches here") };
            let fates = [Choice::new(reach.0, reach.1), Choice::new("break", "It is broken")];
            scene.push(self.pact_form(pact));
            scene.push(
                Form::new(format!("Rule on the pact with {name}"), format!("pact {id}")).ask([Ask::one("Now", fates)]),
            );
        }
        Form::grouped("At hand", at_hand).chain(Form::grouped("The scene", scene)).collect()
    }
}

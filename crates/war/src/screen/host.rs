//! The Host's own moves, as forms.

use veilkeep_engine::{Ask, Choice, Form, Game, Input, Who, numbered, same};

use crate::War;
use crate::effect::MAX_AMOUNT;
use crate::sheet::{Attribute, Side};
use crate::state::Sight;

fn ask_amount() -> Ask {
    Ask::number("How much", 0..=MAX_AMOUNT, 1)
}

fn ask_recovery() -> Ask {
    Ask::number("How much of each kind, if not all", 0..=MAX_AMOUNT, 0).optional()
}

impl War {
    fn effect_choices(&self, wanted: impl Fn(u16) -> bool) -> impl Iterator<Item = Choice> {
        let effects = self.setup.effects.iter().zip(0..).filter(move |&(_, place)| wanted(place));
        effects.map(|(effect, _)| Choice::new(&effect.id, &effect.versions[0].name))
    }

    pub(super) fn forms_about(&self, who: Who) -> Vec<Form> {
        let (sheet, combatant) = (self.sheet(who), self.combatant(who));
        let fiat = |label: &str, verb: &str| Form::new(label, format!("{verb} {}", sheet.id));
        let toggle = |on: bool, verb: &str, give: &str, take: &str| match on {
            true => Form::new(take, format!("{verb} {} off", sheet.id)),
            false => fiat(give, verb),
        };
        let mut secrets = vec![match combatant.sight {
            Sight::Seen => fiat("Hide from the players", "hide"),
            _ => fiat("Show to the players", "reveal"),
        }];
        let closed = self.is_seen(who) && !self.is_open(who);
        secrets.extend(closed.then(|| Form::new("Reveal numbers", format!("reveal {} stats", sheet.id))));

        let pool = || Ask::one("To", Attribute::WORN.map(Choice::of));
        let others = || self.present().filter(|&other| other != who).map(|other| self.choice_of(other));
        let unknown = self.effect_choices(|place| !sheet.knows.contains(&place));
        let conditions = self.conditions(who).into_iter().map(|what| Choice::new(format!("{what} off"), what));
        let modifier = Ask::one("To", Choice::all::<Attribute>()).after("modifier ");
        let changes = [
            fiat("Place", "place").ask([Ask::new("At", Input::Place)]).hint("At no points"),
            fiat("Wear", "wear").ask([pool(), ask_amount()]),
            fiat("Restore", "restore").ask([pool(), ask_amount()]),
            fiat("Recover", "recover").ask([ask_recovery()]),
            fiat("Falter", "falter").ask([ask_amount()]),
            fiat("Modifier", "set").ask([modifier, Ask::number("Amount", -999..=999, 0).after("= ")]),
            fiat("Give a condition", "condition").ask([Ask::new("Condition", Input::Word).at("bound")]),
            fiat("Remove a condition", "condition").ask([Ask::one("Condition", conditions)]),
            fiat("Teach an effect", "teach").ask([Ask::one("Effect", unknown)]),
            fiat("Trained Eye", "eye").ask([Ask::one("On", others().chain([Choice::new("off", "Nobody")]))]),
            fiat("Interact", "interact")
                .ask([Ask::one("With", others())])
                .hint("It can bring a latecomer under an area effect"),
            toggle(combatant.weakened_by_host, "weaken", "Impose Weakened", "Lift Weakened"),
            toggle(combatant.indistinct, "indistinct", "Cannot be told from others", "Can be told from others"),
            Form::new("Leave the War", format!("{} leave", sheet.id)),
        ];
        let has_a_move =
            self.active() == Some(who) || combatant.readied > 0 || self.resisting().any(|other| other == who);
        let auto = has_a_move.then(|| fiat("Play this turn", "auto").hint("The program chooses and rolls"));
        Form::grouped("Auto", auto)
            .chain(Form::grouped("Secrets", secrets))
            .chain(Form::grouped("Changes", changes))
            .collect()
    }

    pub(super) fn forms_about_the_war(&self) -> Vec<Form> {
        let absent = self.everyone().filter(|&who| self.combatant(who).absent).map(|who| self.choice_of(who));
        let id = numbered("guest", |id| self.cast().any(|(taken, _)| same(taken, id)));
        let like = Ask::one("With the sheet of", self.everyone().map(|who| self.choice_of(who))).after("like ");
        let casts = [Choice::new("ministering = true,", "Yes"), Choice::new("ministering = false,", "No")];
        let ready = self.ready().map(|sheet| Choice::new(format!("{0} like {0}", sheet.id), &sheet.name));
        let unseen = || Ask::settings("Arrives", [("hidden = true", "Unseen")]);
        let scene = [
            Form::new("End the Activation", "next"),
            Form::new("Bring someone in", "join").ask([Ask::one("Who", absent)]),
            Form::new("Bring in a ready character", "join").ask([
                Ask::one("Who", ready),
                Ask::new("At", Input::Place).key("at"),
                unseen(),
                Ask::run_by(),
            ]),
            Form::new("Add a character", format!("join {id}")).ask([
                like,
                Ask::text("Name").key("name"),
                Ask::new("At", Input::Place).optional().key("at"),
                unseen(),
                Ask::one("Side", Choice::all::<Side>()).rare().key("side"),
                Ask::run_by(),
                Ask::one("A Ministering Spirit", casts).rare(),
                Ask::many("Knows only", self.effect_choices(|_| true)).rare().key("knows"),
            ]),
            Form::new("Everyone recovers", "recover all").ask([ask_recovery()]),
            Form::new("Set the Cycle", "set cycle").ask([Ask::number("Cycle", 1..=9999, self.state.cycle as i32)]),
            Form::new("End the War", "end scene"),
        ];
        Form::grouped("The scene", scene).collect()
    }
}

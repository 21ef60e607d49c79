//! What a character can try, as forms.

use veilkeep_engine::{Ask, Choice, Form, Input, Keyword, Who};

use crate::War;
use crate::command::Purchase;
use crate::effect::{Targets, Version};
use crate::roll::MAX_BOON;
use crate::state::{Use, inches};

fn ask_moving() -> Ask {
    Ask::new("Move as you do", Input::Place).after("moving ").optional()
}

fn slider(version: &Version, value: i32) -> Option<Ask> {
    let (least, most) = version.allotment.span();
    version.allotment.is_variable().then(|| Ask::new("Allotment", Input::Slider { least, most }).at(value))
}

/// What the Host can add to a Check.
pub fn roll_asks(host: bool) -> Vec<Ask> {
    let asks = [
        Ask::number("Boon", 0..=MAX_BOON, 0).after("boon "),
        Ask::number("Bane", 0..=MAX_BOON, 0).after("bane "),
        Ask::number("Further Adjustments", -99..=99, 0).after("adjust "),
    ];
    asks.into_iter().filter(|_| host).map(Ask::rare).collect()
}

impl War {
    /// Everyone that `who` could aim at: first the side that is meant, and of those the nearest.
    fn aim(&self, who: Who, hostile: bool, but: impl Fn(Who) -> bool) -> Vec<Choice> {
        let mut others: Vec<Who> = self.present().filter(|&other| !but(other)).collect();
        let away = |other: Who| self.at(who).distance(self.at(other));
        others.sort_by_key(|&other| {
            let unfit = self.combatant(other).defeated || !self.can_pick_out(who, other);
            (self.are_allies(who, other) == hostile, unfit, other == who, away(other).to_bits())
        });
        let choice = |other: Who| match other == who {
            true => self.choice_of(other),
            false => Choice::new(&self.sheet(other).id, format!("{} {}", self.name(other), inches(away(other)))),
        };
        others.into_iter().map(choice).collect()
    }

    fn ask_targets(&self, choices: Vec<Choice>, version: &Version) -> Ask {
        let first = choices.first().map(|choice| choice.value.clone()).unwrap_or_default();
        if version.allotment.further().is_some() {
            Ask::many("Targets", choices).at(first)
        } else {
            Ask::one("Target", choices)
        }
    }

    fn initiate_forms(&self, who: Who, id: u16) -> impl Iterator<Item = Form> {
        let (sheet, effect) = (self.sheet(who), self.effect(id));
        let versions = effect.versions.iter().filter(|version| version.tier <= sheet.tier);
        versions.map(move |version| {
            let shared = effect.versions.iter().filter(|other| other.name == version.name).count() > 1;
            let label = if shared { format!("{} {}", version.name, version.tier) } else { version.name.clone() };
            let stand_in = if effect.stand_in { " (stand-in numbers)" } else { "" };
            let targets = (effect.targets == Targets::Chosen)
                .then(|| self.ask_targets(self.aim(who, effect.is_hostile(), |_| false), version).after("on "));
            Form::new(label, format!("{} initiate {} tier {}", sheet.id, effect.id, version.tier))
                .hint(format!("{} {}: {}{stand_in}", effect.duration, version.allotment, version.summary()))
                .ask(targets)
                .ask(slider(version, version.allotment.span().0).map(|ask| ask.after("allot ")))
                .ask(effect.thrown.map(|_| Ask::new("Throw it to", Input::Place).after("at ").optional()))
                .ask([ask_moving()])
        })
    }

    fn use_forms(&self, usage: &Use) -> Vec<Form> {
        let (who, effect, version) = (usage.caster, self.effect(usage.effect), self.version(usage));
        let form = |label: &str, verb: &str| {
            Form::new(format!("{label} {}", version.name), format!("{} {verb} {}", self.sheet(who).id, effect.id))
        };
        let held = self.targets_of(usage.serial);
        let mut forms = Vec::from_iter(slider(version, usage.allot).map(|ask| form("Flex", "flex").ask([ask])));
        if effect.targets == Targets::Chosen && version.allotment.further().is_some() {
            let fresh = self.aim(who, effect.is_hostile(), |other| held.has(other));
            forms.push(form("Extend", "extend").ask([self.ask_targets(fresh, version).after("to "), ask_moving()]));
        }
        let others =
            effect.versions.iter().filter(|other| other.tier != version.tier && other.tier <= self.sheet(who).tier);
        let spans = others.clone().filter(|other| other.allotment.is_variable()).map(|other| other.allotment.span());
        let span = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let allot = span.map(|(least, most)| Ask::number("New Allotment", least..=most, least).after("allot ").rare());
        let tiers = others.map(|other| Choice::new(other.tier, format!("Tier {}: {}", other.tier, other.allotment)));
        forms.push(form("Shift", "shift").ask([Ask::one("To", tiers)]).ask(allot));
        forms.extend(effect.thrown.map(|_| form("Throw", "throw").ask([Ask::new("To", Input::Place)])));
        let only = held.iter().filter(|_| held.len() > 1 || effect.is_area()).map(|target| self.choice_of(target));
        forms.push(form("End", "end").ask([Ask::many("Only on", only).after("on ").optional()]));
        forms
    }

    pub(super) fn own_forms(&self, who: Who, host: bool) -> Vec<Form> {
        let (sheet, combatant) = (self.sheet(who), self.combatant(who));
        let deed = |label: &str, verb: &str| Form::new(label, format!("{} {verb}", sheet.id));
        let foes = self.aim(who, true, |other| other == who);
        let purchases = Purchase::ALL
            .iter()
            .map(|&purchase| Choice::new(purchase.word(), veilkeep_engine::capital(purchase.gain())));
        let points = || Ask::number("Points, if not all that help", 1..=99, 1).optional();
        let mut actions = vec![
            deed("Strike", "strike")
                .ask([Ask::one("Target", foes), ask_moving()])
                .ask(roll_asks(host))
                .rolling()
                .hint("3 points, at up to 3\""),
            deed("Move", "move").ask([Ask::new("To", Input::Place)]).hint("A point an inch. Or drag the token"),
            deed("Stand Ready", "ready").hint("Hold the points left, to respond with"),
        ];
        let inspire = deed("Inspiration", "inspire").ask([Ask::one("Spend a token on", purchases)]);
        actions.extend((combatant.inspiration > 0).then_some(inspire));
        let more =
            [deed("Carry Over", "carry").ask([points()]), deed("Rest", "rest").ask([points()]).hint("Lose Exertion")];
        let idle = sheet.knows.iter().filter(|&&effect| sheet.ministering && self.live_use(who, effect).is_none());
        let done =
            (self.active() == Some(who) && !self.is_in_upkeep(who)).then(|| Form::new("End the Activation", "next"));
        Form::grouped("Actions", actions)
            .chain(Form::grouped("Initiate", idle.flat_map(|&effect| self.initiate_forms(who, effect))))
            .chain(Form::grouped("In use", self.live_uses(who).flat_map(|usage| self.use_forms(usage))))
            .chain(Form::grouped("Done", done))
            .chain(Form::grouped("More", more))
            .collect()
    }
}

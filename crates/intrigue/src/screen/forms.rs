//! What a character can try, as forms.

use veilkeep_engine::{Ask, Choice, Form, Keyword, Who, capital, same};

use crate::Intrigue;
use crate::command::Edge;
use crate::modifier::Change;
use crate::opportunity::OFFERS;
use crate::sheet::{Ring, Skill, range};
use crate::state::{Condition, Phase};

/// By [`Ring`].
const STANCES: [&str; 5] = [
    "Harder to sway",
    "Opportunities cannot give you a condition",
    "Kept strife adds bonus successes",
    "A second action, without a check",
    "Kept strife is not taken",
];

pub fn ask_tn() -> Ask {
    Ask::number("TN", range::TN, 2).after("tn ")
}

pub fn ask_skill() -> Ask {
    Ask::one("Skill", Choice::all::<Skill>())
}

impl Intrigue {
    pub(super) fn item_choices(&self, items: impl Iterator<Item = usize>) -> Vec<Choice> {
        let choice = |item: usize| {
            let rarity = self.state.items[item].rarity.map_or(String::new(), |rarity| format!(" ({rarity})"));
            Choice::new(&self.setup.labels[item].id, format!("{}{rarity}", self.item_name(item)))
        };
        items.map(choice).collect()
    }

    /// A check by `who`, with all that the table can add to one.
    pub(super) fn check_form(&self, who: Who, label: &str, verb: &str, asks: Vec<Ask>, gm: bool) -> Form {
        let (sheet, character) = (self.sheet(who), &self.state.characters[who]);
        let void = (character.void_points > 0).then(|| Choice::of(Edge::VoidPoint));
        let traits = sheet.traits.iter().map(|(id, kind)| {
            Choice::new(kind.word(), format!("{} ({})", capital(&id.replace('-', " ")), kind.word()))
        });
        let conditions = [Condition::Centered, Condition::Emboldened].into_iter();
        let conditions = conditions.filter(|&condition| character.conditions.has(condition)).map(Choice::of);
        let is_own = |edge: &Edge| sheet.traits.iter().any(|(_, kind)| kind.word() == edge.word());
        let others = Edge::ALL.iter().filter(|&&edge| edge != Edge::VoidPoint && (gm || edge != Edge::Secret));
        let helpers = self.state.modifiers.iter().filter_map(|modifier| match modifier.change {
            Change::Help(helper) if modifier.who == who && self.state.characters[helper].present => Some(helper),
            _ => None,
        });
        let mut own: Vec<Choice> = void.into_iter().chain(traits).chain(conditions).collect();
        own.sort_by(|a, b| b.value.cmp(&a.value));
        own.dedup_by(|a, b| a.value == b.value);
        let simple = OFFERS.iter().filter(|offer| offer.takes.is_empty() || offer.word == "erode");
        let wishes = simple.filter(|offer| offer.ring == Some(character.stance));
        let wishes = wishes.map(|offer| Choice::new(offer.word, format!("{} ({}o)", capital(offer.word), offer.cost)));
        let extras = [
            Ask::many("Use", own).optional(),
            Ask::many("Also counts as", others.filter(|edge| !is_own(edge)).copied().map(Choice::of)).rare(),
            Ask::many("Helpers who take strife", helpers.map(|helper| self.choice_of(helper))).after("absorb ").rare(),
        ];
        let guidance = [
            Ask::many("Keep dice to pay for", wishes).after("spend ").rare(),
            Ask::one("When the program rolls", [Choice::new("best", "Keep as suggested")]).rare(),
        ];
        let steps = [-4, -3, -2, -1, 1, 2, 3, 4].map(|step| format!("{step:+}")).map(|step| Choice::new(&step, &step));
        let modifier = gm.then(|| Ask::one("Change the TN", steps).after("tn ").rare());
        Form::new(label, format!("{} {verb}", sheet.id)).ask(asks).ask(extras).ask(modifier).ask(guidance).rolling()
    }

    /// What a spirit can do to its hosts, even once the scene has ended.
    pub(super) fn possessor_forms(&self, who: Who) -> impl Iterator<Item = Form> {
        let deed = |label: &str, verb: &str| Form::new(label, format!("{} {verb}", self.sheet(who).id));
        let forms = [deed("Name a goal", "goal").ask([Ask::text("Goal")]), deed("Let the host go", "release")];
        self.hosts(who).next().map(|_| forms).into_iter().flatten()
    }

    pub(super) fn own_forms(&self, who: Who, gm: bool) -> Vec<Form> {
        let (sheet, character) = (self.sheet(who), &self.state.characters[who]);
        let deed = |label: &str, verb: &str| Form::new(label, format!("{} {verb}", sheet.id));
        let check = |label: &str, verb: &str, asks| self.check_form(who, label, verb, asks, gm);
        let others = || self.others(who).map(|other| self.choice_of(other));
        let spirits = || self.others(who).filter(|&other| self.sheet(other).is_spirit()).map(|s| self.choice_of(s));
        let likely = others().next().map(|choice| choice.value).unwrap_or_default();
        let targets = || Ask::many("Target", others()).at(&likely);
        let on = || Ask::many("On", others()).after("on ").optional();
        let gifts = self.item_choices(self.held_by(who).filter(|&item| self.state.items[item].holds.is_none()));

        let stances = Ring::ALL.iter().map(|&ring| {
            deed(&format!("{ring} {}", sheet.ring(ring)), &format!("stance {}", ring.word()))
                .hint(STANCES[ring as usize])
        });
        let social =
            Skill::SOCIAL.map(|skill| Choice::new(skill.word(), format!("{skill} {}", self.ranks(who, skill))));
        let mut actions = vec![
            check("Persuade", "persuade", vec![targets(), Ask::one("Skill, if not the best", social).rare()])
                .hint("A Social check for momentum"),
            check(
                "Entice",
                "entice",
                vec![Ask::one("Spirit", spirits()), Ask::one("Offering (rarity)", gifts.clone())],
            )
            .hint("Offer a spirit an item. The rarer, the easier"),
        ];
        let compel = check("Compel", "compel", vec![Ask::one("Spirit", spirits())]);
        actions.extend((gm && !sheet.is_spirit() || sheet.way_of_names).then(|| compel.hint("By its true name")));
        for technique in &self.setup.techniques {
            if sheet.techniques.iter().any(|known| same(known, &technique.id)) {
                let asks = Vec::from_iter((technique.targets > 0).then(|| targets().after("on ")));
                actions.push(check(&technique.name, &format!("use {}", technique.id), asks).hint("A technique"));
            }
        }
        let talismans = self.item_choices(self.held_by(who).filter(|&item| self.invocation_in(item).is_some()));
        let allies = self.others(who).filter(|&other| self.sheet(other).player == sheet.player);
        let helped = allies.chain(self.others(who).filter(|&other| self.sheet(other).player != sheet.player));
        actions.extend([
            check("Call on a talisman", "invoke", vec![Ask::one("Talisman", talismans), ask_tn(), on()]),
            deed("Assist", "assist")
                .ask([Ask::one("Whom", helped.map(|other| self.choice_of(other)))])
                .hint("One more die and keep on their next action"),
            deed("Calming Breath", "calm").hint("Shed 1 strife, if above half composure"),
            deed("Pass", "pass"),
        ]);
        actions.extend(self.is_compromised(who).then(|| deed("Unmask", "unmask").hint("Clear all strife")));
        let offer = deed("Give the offering", "offer").ask([Ask::one("Item (rarity)", gifts)]);
        actions.extend(self.request_for(who, 0).map(|_| offer.hint("Its rarity in momentum, at no action")));
        if character.possession.is_some() {
            actions.push(deed("Obey", "obey").hint("Spend this scene on the spirit's goal"));
            actions.push(check("Drive it out", "expel", Vec::new()));
        }

        let ring = || Ask::one("Ring, if not the stance", Choice::all::<Ring>()).optional();
        let against = Ask::many("Against", others()).after("against ").optional();
        let open = self.objectives().filter(|&id| self.objective(id).is_open() && Some(id) != character.objective);
        let open = open.filter(|&id| !self.brief(id).id.is_empty());
        let open = open.map(|id| Choice::new(&self.brief(id).id, self.label(id)));
        let mut more = vec![
            check("Other check", "check", vec![ask_skill(), ask_tn(), ring(), on()]).hint("It takes no action"),
            check("Resist", "resists", vec![ask_skill(), ask_tn(), against]),
            deed("Switch objective", "pursue").ask([Ask::one("Objective", open)]).hint("Momentum stays behind"),
        ];
        let attempt = check("Unique action", "attempt", vec![ask_skill(), ask_tn(), on()]);
        more.extend(gm.then(|| attempt.hint("Earns momentum as Persuade does")));
        more.extend(character.initiative.is_none().then(|| check("Roll initiative", "initiative", vec![ring()])));
        if self.state.phase == Phase::Commune {
            more.push(check("Commune", "commune", vec![Ask::one("With", spirits()).rare()]));
        }
        if gm && sheet.is_spirit() {
            more.push(deed("Possess a willing host", "possess").ask([Ask::one("Host", others())]));
        }
        more.extend(self.possessor_forms(who));
        more.push(deed("Leave the scene", "leave"));
        Form::grouped("Stance", stances)
            .chain(Form::grouped("Actions", actions))
            .chain(Form::grouped("More", more))
            .collect()
    }
}

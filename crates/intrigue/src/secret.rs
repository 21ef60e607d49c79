//! What the players may know, and how they come to know it. What one of them learns, all of them see.

use veilkeep_engine::{Context, Keyword, Rule, Who, list, tell};

use crate::Intrigue;
use crate::check::Check;
use crate::command::{Action, Edge};
use crate::objective::Kind;
use crate::sheet::{Attribute, Ring};
use crate::state::{Curse, Fact};

impl Intrigue {
    /// Whether `who` is a spirit that the players take for something else.
    pub(crate) fn is_veiled(&self, who: Who) -> bool {
        let sheet = self.sheet(who);
        self.state.veiled && sheet.is_spirit() && !sheet.player && !self.state.characters[who].offstage
    }

    /// What the table calls `who`: a veiled spirit goes by its guise.
    pub(crate) fn name(&self, who: Who) -> &str {
        let sheet = self.sheet(who);
        match sheet.lore.guise.as_str() {
            _ if !self.is_veiled(who) => &sheet.name,
            "" => "the stranger",
            guise => guise,
        }
    }

    pub(crate) fn is_seen(&self, who: Who) -> bool {
        !self.state.characters[who].hidden
    }

    /// Whether the players see `who` for what they are.
    pub(crate) fn is_plain(&self, who: Who) -> bool {
        self.is_seen(who) && !self.is_veiled(who)
    }

    pub(crate) fn shows_possession(&self, host: Who) -> bool {
        self.is_seen(host) && self.state.characters[host].possession.is_some_and(|hold| self.is_plain(hold.by))
    }

    /// Whether the players may see the numbers of `who`.
    pub(crate) fn is_open(&self, who: Who) -> bool {
        self.is_seen(who)
            && (self.sheet(who).player || self.state.characters[who].known.has(Fact::Profile) && !self.is_veiled(who))
    }

    /// Whether the players know of an objective.
    pub(crate) fn is_shown(&self, id: u8) -> bool {
        let (objective, brief) = (self.objective(id), self.brief(id));
        let own = objective.pursuers.iter().any(|who| self.sheet(who).player);
        // Hiding an aim that any mortal might have would itself give a veiled spirit away.
        let its_own = brief.kind == Kind::Custom && !own && objective.pursuers.iter().any(|who| self.is_veiled(who));
        let telling = brief.kind.is_mortal() || brief.kind.is_spirit() || its_own;
        (own || objective.revealed)
            && !(self.state.veiled && telling)
            && brief.target.is_none_or(|target| self.is_seen(target))
    }

    pub(crate) fn shows_difficulty(&self, id: u8) -> bool {
        self.is_shown(id) && (self.objective(id).difficulty_revealed || self.brief(id).kind == Kind::Offering)
    }

    pub(crate) fn shows_dice(&self, check: &Check) -> bool {
        self.is_open(check.who)
    }

    pub(crate) fn shows_tn(&self, check: &Check) -> bool {
        self.shows_dice(check) && !check.extras.edges.has(Edge::Secret)
    }

    pub(crate) fn shows_curse(&self, curse: &Curse) -> bool {
        let is_here = self.state.characters[curse.on].present || self.sheet(curse.on).player;
        is_here && self.is_seen(curse.on) && self.is_plain(curse.by)
    }

    /// Whether telling of this check would show that a spirit is here.
    pub(crate) fn betrays_veil(&self, check: &Check) -> bool {
        self.state.veiled
            && matches!(check.action, Action::Entice { .. } | Action::Compel | Action::ResistCompel | Action::Expel)
    }

    pub(crate) fn fact(&self, about: Who, fact: Fact) -> String {
        let (sheet, name) = (self.sheet(about), self.name(about));
        let or_ask = |text: &str| if text.is_empty() { "the GM will say.".to_owned() } else { text.into() };
        match fact {
            Fact::Domain => format!("The domain of {name}: {}", or_ask(&sheet.lore.domain)),
            Fact::Terms => format!("The pact terms of {name}: {}", or_ask(&sheet.lore.terms)),
            Fact::Demeanor => format!("The demeanor of {name}: {}.", self.demeanor(about)),
            Fact::Profile => {
                let stat = |&attribute: &Attribute| {
                    format!("{} {}", attribute.word(), self.attribute::<i32>(about, attribute))
                };
                format!("{name} has {}.", list(Attribute::ALL.iter().map(stat)))
            }
        }
    }

    pub(crate) fn demeanor(&self, who: Who) -> String {
        let changes = Ring::ALL.iter().zip(self.sheet(who).demeanor).filter(|(_, change)| *change != 0);
        let changes: Vec<String> = changes.map(|(ring, change)| format!("{ring} {change:+}")).collect();
        if changes.is_empty() { "no TN changes".into() } else { changes.join(", ") }
    }

    pub(crate) fn learn(&mut self, who: Who, about: Who, fact: Fact, rule: Rule, cx: &mut impl Context) {
        let public = self.sheet(who).player && self.is_seen(about);
        if public {
            self.state.characters[about].known.set(fact, true);
        }
        tell!(cx, rule, public, "{}", self.fact(about, fact));
        if fact == Fact::Demeanor {
            tell!(cx, rule, public, "{} has {} strife.", self.name(about), self.state.characters[about].strife);
        }
    }

    pub(crate) fn learn_objective(&mut self, who: Who, about: Who, rule: Rule, cx: &mut impl Context) {
        let player = self.sheet(who).player;
        let public = player && self.is_seen(about);
        let Some(id) = self.state.characters[about].objective else {
            tell!(cx, rule, public, "{} pursues nothing.", self.name(about));
            return;
        };
        self.state.objectives[usize::from(id)].revealed |= player;
        if self.is_veiled(about) && !self.is_shown(id) {
            tell!(cx, rule, public, "What {} wants makes no sense yet.", self.name(about));
        }
        tell!(cx, rule, public && self.is_shown(id), "{} pursues: {}.", self.name(about), self.label(id));
    }

    /// What only the player of `who` is told.
    pub(crate) fn true_names_known_to(&self, who: Who) -> impl Iterator<Item = String> {
        let plain = self.state.characters[who].knows_names.iter().filter(|&spirit| self.is_plain(spirit));
        let names = plain.map(|spirit| (self.name(spirit), &self.sheet(spirit).lore.true_name));
        names.filter(|(_, name)| !name.is_empty()).map(|(spirit, name)| format!("The true name of {spirit} is {name}."))
    }

    pub(crate) fn teach_name(&mut self, who: Who, spirit: Who, rule: Rule, cx: &mut impl Context) {
        self.state.characters[who].knows_names.add(spirit);
        tell!(
            cx,
            Outcome(rule),
            self.is_open(who) && self.is_plain(spirit),
            "{} learns the true name of {}.",
            self.name(who),
            self.name(spirit)
        );
        // The name itself is for that one character, so it stays out of the log that all players read.
        let true_name = &self.sheet(spirit).lore.true_name;
        if !true_name.is_empty() {
            tell!(cx, rule, false, "It is {true_name}.");
        }
    }
}

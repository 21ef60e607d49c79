//! Spending opportunities.

use veilkeep_engine::{Context, Keyword, Rule, Ruling, Who, count, refuse, require, tell};

use crate::check::{Check, Resolved};
use crate::command::{Action, Detail, Spend};
use crate::dice::Face;
use crate::modifier::{Change, Modifier, Scope, Until};
use crate::setup::HouseRule;
use crate::sheet::{Attribute, Ring, SkillGroup};
use crate::state::{Condition, Fact};
use crate::{Intrigue, rule};

/// The checks on which an option is open.
#[derive(Clone, Copy, PartialEq)]
pub enum Open {
    Always,
    Social,
    AtSpirit,
}

/// One row of the list of options.
pub struct Offer {
    pub word: &'static str,
    pub ring: Option<Ring>,
    pub cost: u8,
    pub open: Open,
    /// What follows the word in a command.
    pub takes: &'static str,
    pub does: &'static str,
}

const fn offer(
    word: &'static str,
    ring: Option<Ring>,
    cost: u8,
    open: Open,
    takes: &'static str,
    does: &'static str,
) -> Offer {
    Offer { word, ring, cost, open, takes, does }
}

pub const OFFERS: [Offer; 18] = [
    offer("insight", Some(Ring::Air), 3, Open::AtSpirit, "", "learn its name or a secret"),
    offer("erode", Some(Ring::Earth), 1, Open::AtSpirit, " N", "it loses momentum"),
    offer("focus", Some(Ring::Fire), 2, Open::AtSpirit, "", "focus +1"),
    offer("ease", Some(Ring::Water), 2, Open::AtSpirit, "", "next TN against the spirit -1"),
    offer("center", Some(Ring::Void), 1, Open::AtSpirit, "", "become Centered"),
    offer("strife", None, 1, Open::Always, " N", "take less strife"),
    offer("assist", None, 2, Open::Always, " WHO", "help their next check"),
    offer("read", Some(Ring::Air), 1, Open::Always, " WHO", "learn demeanor and strife"),
    offer("soothe", Some(Ring::Earth), 1, Open::Always, " WHO", "they shed 2 strife"),
    offer("provoke", Some(Ring::Fire), 1, Open::Always, " WHO", "they take 2 strife"),
    offer("relax", Some(Ring::Water), 1, Open::Always, "", "shed 2 strife"),
    offer("attune", Some(Ring::Void), 1, Open::Always, " RING", "next TN in that ring -1"),
    offer("hinder", Some(Ring::Earth), 1, Open::Social, " WHO", "their next TN +1"),
    offer("spur", Some(Ring::Fire), 1, Open::Social, " WHO", "their next TN -1"),
    offer("flow", Some(Ring::Water), 1, Open::Social, "", "an `o` on the next check"),
    offer("probe", Some(Ring::Void), 1, Open::Social, " WHO", "learn their objective"),
    offer("inflict", None, 1, Open::Always, " WHO CONDITION N", "give a condition"),
    offer("note", None, 1, Open::Always, " N TEXT", "anything else"),
];

impl Spend {
    /// Its row in [`OFFERS`]. A technique's options come after those.
    fn row(&self) -> usize {
        match self {
            Self::Insight(_) => 0,
            Self::Erode(_) => 1,
            Self::Focus => 2,
            Self::Ease => 3,
            Self::Center => 4,
            Self::Strife(_) => 5,
            Self::Assist(_) => 6,
            Self::Read(_) => 7,
            Self::Soothe(_) => 8,
            Self::Provoke(_) => 9,
            Self::Relax => 10,
            Self::Attune(_) => 11,
            Self::Hinder(_) => 12,
            Self::Spur(_) => 13,
            Self::Flow => 14,
            Self::Probe(_) => 15,
            Self::Inflict(..) => 16,
            Self::Note(..) => 17,
            Self::Option(_, effect, _) => OFFERS.len() + usize::from(*effect),
        }
    }

    pub fn offer(&self) -> &'static Offer {
        const OPTION: Offer = offer("that option", None, 1, Open::Always, "", "");
        OFFERS.get(self.row()).unwrap_or(&OPTION)
    }

    pub fn cost(&self) -> u8 {
        match *self {
            Self::Erode(cost)
            | Self::Strife(cost)
            | Self::Inflict(.., cost)
            | Self::Option(.., cost)
            | Self::Note(cost, _) => cost,
            _ => self.offer().cost,
        }
    }

    pub fn total(spends: &[Self]) -> u8 {
        spends.iter().fold(0, |sum, spend| sum.saturating_add(spend.cost()))
    }

    pub fn rule(&self) -> Rule {
        if self.offer().open == Open::AtSpirit { rule::OPPORTUNITY_SCOPE } else { rule::CHECK_OPPORTUNITIES }
    }

    fn other(&self) -> Option<Who> {
        use Spend::*;
        match *self {
            Assist(who)
            | Read(who)
            | Soothe(who)
            | Provoke(who)
            | Hinder(who)
            | Spur(who)
            | Probe(who)
            | Inflict(who, ..) => Some(who),
            _ => None,
        }
    }
}

impl Intrigue {
    /// The spirit that the new opportunities would work on.
    pub(crate) fn spirit_aimed_at(&self, check: &Check) -> Option<Who> {
        let by_house_rule =
            !self.setup.plays(HouseRule::OpportunitiesOnEnticeOnly) || matches!(check.action, Action::Entice { .. });
        let spirit =
            check.aimed_at().iter().copied().find(|&target| target != check.who && self.sheet(target).is_spirit());
        spirit.filter(|_| by_house_rule && (!self.state.veiled || self.sheet(check.who).is_spirit()))
    }

    /// The listed options that the last check could still pay for.
    pub(crate) fn affordable(&self, last: &Resolved) -> impl Iterator<Item = &'static Offer> {
        let check = &last.check;
        let open = move |(row, offer): &(usize, &Offer)| {
            let scope = match offer.open {
                Open::Always => offer.word != "strife" || last.strife_taken > 0,
                Open::Social => check.skill.group() == SkillGroup::Social,
                Open::AtSpirit => self.spirit_aimed_at(check).is_some(),
            };
            scope
                && last.spent >> row & 1 == 0
                && offer.cost <= last.unspent
                && offer.ring.is_none_or(|ring| ring == check.ring)
        };
        OFFERS.iter().enumerate().filter(open).map(|(_, offer)| offer)
    }

    /// Refuses a spend that no roll of this check could make.
    pub(crate) fn ensure_open_to(&self, check: &Check, spend: &Spend, cx: &mut impl Context) -> Ruling {
        let (offer, rule) = (spend.offer(), spend.rule());
        let word = offer.word;
        if offer.open == Open::AtSpirit && self.spirit_aimed_at(check).is_none() {
            if self.state.veiled {
                refuse!(
                    rule::SCENE_VEILED,
                    "`{word}` is closed until {} knows who they are dealing with.",
                    self.name(check.who)
                );
            }
            let scope = if self.setup.plays(HouseRule::OpportunitiesOnEnticeOnly) {
                "Entice, by this table's house rule"
            } else {
                "a check aimed at a spirit"
            };
            refuse!(rule, "`{word}` is open only on {scope}.");
        }
        if let Some(ring) = offer.ring {
            require!(
                cx,
                ring == check.ring,
                rule,
                "`{word}` takes {ring} opportunities, and this check is in {}.",
                check.ring
            );
        }
        let social = offer.open != Open::Social || check.skill.group() == SkillGroup::Social;
        require!(cx, social, rule, "`{word}` is open only on a Social check, and {} is not one.", check.skill);
        if let Some(other) = spend.other().filter(|&other| other == check.who || !self.state.characters[other].present)
        {
            refuse!(rule, "`{word}` works on someone else who is in the scene, which {} is not.", self.name(other));
        }
        match *spend {
            Spend::Attune(ring) => require!(cx, ring != check.ring, rule, "`attune` names a ring other than {ring}."),
            Spend::Insight(Some(Detail::Name)) => {
                require!(
                    cx,
                    self.sheet(check.who).way_of_names,
                    rule::OPPORTUNITY_INSIGHT,
                    "Only the Way of Names can learn a true name this way."
                );
            }
            Spend::Inflict(other, ..) => self.ensure_not_grounded(check, other, cx)?,
            Spend::Option(technique, effect, _) => self.ensure_option_is_open(check, technique, effect, cx)?,
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn ensure_not_grounded(&self, check: &Check, other: Who, cx: &mut impl Context) -> Ruling {
        let scheme = self.types(check.action).has(crate::state::ActionType::Scheme);
        let grounded = scheme && other != check.who && self.state.characters[other].stance == Ring::Earth;
        require!(
            cx,
            !grounded,
            rule::STANCE_EARTH,
            "{} is in Earth stance, so a Scheme check's opportunities cannot give them a condition.",
            self.name(other)
        );
        Ok(())
    }

    /// A `spend` on a line of its own.
    pub(crate) fn spend_left(&mut self, who: Option<Who>, spends: &[Spend], cx: &mut impl Context) -> Ruling {
        let roller = self.state.rolling.as_ref().map(|rolling| rolling.check.who).or(self
            .state
            .last_check
            .as_ref()
            .map(|last| last.check.who));
        if roller.is_none() || who.is_some_and(|who| Some(who) != roller) {
            refuse!(
                spends.first().map_or(rule::CHECK_RESOLVE, Spend::rule),
                "Opportunities are spent by whoever made the last check, before anyone acts again."
            );
        }
        if let Some(mut rolling) = self.state.rolling.take() {
            self.wish(&mut rolling, spends, cx)?;
            tell!(
                cx,
                rule::CHECK_RESOLVE,
                self.shows_dice(&rolling.check),
                "That is spent once the dice are kept, if they can pay."
            );
            self.state.rolling = Some(rolling);
            return Ok(());
        }
        spends.iter().try_for_each(|spend| self.spend(spend, cx))
    }

    /// Makes a spend that was named before the dice were known, cut down to what they give.
    pub(crate) fn spend_if_able(&mut self, wish: &Spend, cx: &mut impl Context) -> Ruling {
        let Some(last) = &self.state.last_check else { return Ok(()) };
        let spend = match *wish {
            Spend::Erode(cost) => Spend::Erode(cost.min(last.unspent).max(1)),
            Spend::Strife(cost) => Spend::Strife(cost.min(last.unspent).min(last.strife_taken).max(1)),
            _ => wish.clone(),
        };
        let needless = matches!(spend, Spend::Strife(_)) && last.strife_taken == 0;
        let gone = spend.other().is_some_and(|other| !self.state.characters[other].present);
        if spend.cost() <= last.unspent && !last.has_spent(&spend) && !needless && !gone {
            // It was judged when it was named. Judging it again could trap the dice on the table.
            self.pay_for(&spend, cx);
        } else {
            tell!(
                cx,
                spend.rule(),
                self.shows_dice(&last.check),
                "`{}` is not spent: the dice do not allow it.",
                spend.offer().word
            );
        }
        Ok(())
    }

    pub(crate) fn spend(&mut self, spend: &Spend, cx: &mut impl Context) -> Ruling {
        let Some(last) = &self.state.last_check else { return Ok(()) };
        self.ensure_open_to(&last.check, spend, cx)?;
        let (word, cost) = (spend.offer().word, spend.cost());
        let fresh = !last.has_spent(spend) || matches!(spend, Spend::Note(..));
        require!(cx, fresh, rule::CHECK_RESOLVE, "Each option can be used once a check, and `{word}` has been.");
        require!(
            cx,
            cost <= last.unspent,
            spend.rule(),
            "`{word}` costs {}, and the check has {} left. Unspent ones lapse when anyone acts.",
            count(cost, "opportunity"),
            last.unspent
        );
        if let Spend::Strife(_) = spend {
            require!(
                cx,
                cost <= last.strife_taken,
                spend.rule(),
                "This check gave {} strife, so {cost} cannot be removed.",
                last.strife_taken
            );
        }
        self.pay_for(spend, cx);
        Ok(())
    }

    fn spend_word(&self, spend: &Spend) -> &str {
        match *spend {
            Spend::Option(technique, effect, _) => {
                self.technique(technique).effects[usize::from(effect)].option.as_ref().map_or("", |option| &option.0)
            }
            _ => spend.offer().word,
        }
    }

    fn pay_for(&mut self, spend: &Spend, cx: &mut impl Context) {
        let Some(last) = &mut self.state.last_check else { return };
        last.unspent = last.unspent.saturating_sub(spend.cost());
        last.spent |= 1 << spend.row();
        let check = last.check;
        let (who, general) = (check.who, rule::CHECK_OPPORTUNITIES);
        let spirit = self.spirit_aimed_at(&check).unwrap_or(who);
        let public = || self.is_open(who) && spend.other().is_none_or(|other| self.is_seen(other));
        tell!(
            cx,
            spend.rule(),
            public(),
            "{} spends {}o on {}{}.",
            self.name(who),
            spend.cost(),
            self.spend_word(spend),
            spend.other().map_or(String::new(), |other| format!(" ({})", self.name(other)))
        );
        match *spend {
            Spend::Insight(detail) => self.gain_insight(who, spirit, detail, cx),
            Spend::Erode(cost) => self.earn(spirit, -i32::from(cost.div_ceil(2)), rule::OPPORTUNITY_ERODE, cx),
            Spend::Focus => {
                let change = Change::Attribute(Attribute::Focus, 1);
                self.grant(
                    Modifier { who, change, scope: Scope::Any, until: Until::Scene },
                    rule::OPPORTUNITY_FOCUS,
                    cx,
                );
            }
            Spend::Ease => {
                self.grant(Modifier::once(who, Change::Tn(-1), Scope::Aimed(spirit)), rule::OPPORTUNITY_EASE, cx)
            }
            Spend::Center => self.set_condition(who, Condition::Centered, true, cx),
            Spend::Strife(cost) => self.add_strife(who, -i32::from(cost), general, cx),
            Spend::Assist(other) => self.help(who, other, Scope::Skill(check.skill)),
            Spend::Read(other) => self.learn(who, other, Fact::Demeanor, general, cx),
            Spend::Soothe(other) => self.add_strife(other, -2, general, cx),
            Spend::Provoke(other) => self.add_strife(other, 2, general, cx),
            Spend::Relax => self.add_strife(who, -2, general, cx),
            Spend::Attune(ring) => self.grant(Modifier::once(who, Change::Tn(-1), Scope::Ring(ring)), general, cx),
            Spend::Hinder(other) => self.grant(Modifier::once(other, Change::Tn(1), Scope::Social), general, cx),
            Spend::Spur(other) => self.grant(Modifier::once(other, Change::Tn(-1), Scope::Social), general, cx),
            Spend::Flow => self.grant(Modifier::once(who, Change::Die(Face::O), Scope::Social), general, cx),
            Spend::Probe(other) => self.learn_objective(who, other, general, cx),
            Spend::Inflict(other, condition, _) => self.set_condition(other, condition, true, cx),
            Spend::Option(technique, effect, _) => self.work_effect(technique, effect.into(), &check, 0, cx),
            Spend::Note(_, ref text) => tell!(cx, general, self.is_open(who), "{text}"),
        }
    }

    pub(crate) fn grant(&mut self, modifier: Modifier, rule: Rule, cx: &mut impl Context) {
        self.state.modifiers.push(modifier);
        tell!(
            cx,
            rule,
            self.is_open(modifier.who) && !matches!(modifier.scope, Scope::Aimed(other) if !self.is_seen(other)),
            "{} {} {}.",
            self.name(modifier.who),
            if matches!(modifier.change, Change::Condition(_)) { "is" } else { "has" },
            self.describe(&modifier)
        );
    }

    fn gain_insight(&mut self, who: Who, spirit: Who, detail: Option<Detail>, cx: &mut impl Context) {
        let (rule, known) = (rule::OPPORTUNITY_INSIGHT, self.state.characters[spirit].known);
        let is_new = |detail: &Detail| match detail {
            Detail::Name => self.sheet(who).way_of_names && !self.state.characters[who].knows_names.has(spirit),
            Detail::Objective => self.state.characters[spirit].objective.is_some_and(|id| !self.is_shown(id)),
            Detail::Domain => !known.has(Fact::Domain),
            Detail::Terms => true,
        };
        match detail.or_else(|| Detail::ALL.iter().copied().find(is_new)).unwrap_or(Detail::Terms) {
            Detail::Name => self.teach_name(who, spirit, rule, cx),
            Detail::Objective => self.learn_objective(who, spirit, rule, cx),
            Detail::Domain => self.learn(who, spirit, Fact::Domain, rule, cx),
            Detail::Terms => self.learn(who, spirit, Fact::Terms, rule, cx),
        }
    }
}

impl Resolved {
    pub fn has_spent(&self, spend: &Spend) -> bool {
        self.spent >> spend.row() & 1 == 1
    }
}

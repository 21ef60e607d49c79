//! Pacts and their boons.

use serde::{Deserialize, Serialize};
use veilkeep_engine::{Context, Group, Keyword, Ruling, Who, keywords, list, refuse, same, tell};

use crate::check::Check;
use crate::command::{Edge, PactEdit};
use crate::sheet::{Ring, Skill, SkillGroup};
use crate::state::Condition;
use crate::{Intrigue, rule};

keywords! {
    pub enum Boon {
        Clarity = "clarity", Courage = "courage", EnergeticRecovery = "energetic-recovery", Permanence = "permanence",
        Purity = "purity", Restoration = "restoration", SkillfulHands = "skillful-hands",
    }
}

keywords! {
    pub enum NarrativeBoon {
        FortunateFinding = "fortunate-finding", GentleRains = "gentle-rains", GoodHealth = "good-health",
        Inspiration = "inspiration", Plenty = "plenty", QuietStars = "quiet-stars", SafeHarbor = "safe-harbor",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pact {
    pub spirit: Who,
    pub mortals: Group,
    pub terms: String,
    pub domain: String,
    pub boon: Option<Boon>,
    pub narrative: String,
    pub broken: bool,
    /// Whether this scene lies in its domain.
    pub inside: bool,
}

impl Intrigue {
    pub(crate) fn make_pact<C: Context>(&mut self, spirit: Who, mortals: Group, cx: &mut C) {
        let (terms, domain, narrative) = Default::default();
        let mut pact = Pact { spirit, mortals, terms, domain, boon: None, narrative, broken: false, inside: true };
        if C::LIVE {
            let lore = &self.sheet(spirit).lore;
            pact.terms.clone_from(&lore.terms);
            pact.domain.clone_from(if lore.domain.is_empty() { &self.setup.domain } else { &lore.domain });
        }
        let (name, id) = (self.name(spirit), &self.sheet(spirit).id);
        let seen: Group = mortals.iter().filter(|&who| self.is_seen(who)).collect();
        let unseen: Group = mortals.iter().filter(|&who| !seen.has(who)).collect();
        let public = self.is_seen(spirit) && !seen.is_empty();
        for (parties, public) in [(seen, public), (unseen, false)].into_iter().filter(|some| !some.0.is_empty()) {
            let names = || list(parties.iter().map(|who| self.name(who)));
            tell!(cx, rule::PACT_OUTCOME, public, "{name} agrees to a pact with {}.", names());
        }
        for (what, text) in
            [("domain", &pact.domain), ("terms", &pact.terms)].into_iter().filter(|(_, text)| !text.is_empty())
        {
            tell!(cx, rule::PACT_OUTCOME, public, "Its {what}: {}.", text.trim_end_matches('.'));
        }
        tell!(
            cx,
            Detail(rule::PACT_OUTCOME),
            false,
            "Settle it now or later: `pact {id} terms|domain|boon|narrative ...`."
        );
        self.state.pacts.push(pact);
    }

    pub(crate) fn edit_pact(&mut self, spirit: Who, edit: &PactEdit, cx: &mut impl Context) -> Ruling {
        let Some(place) = self.state.pacts.iter().rposition(|pact| pact.spirit == spirit && !pact.broken) else {
            refuse!(rule::PACT_OUTCOME, "No pact with {} stands.", self.name(spirit));
        };
        let pact = &mut self.state.pacts[place];
        let change = match edit {
            PactEdit::Terms(terms) => {
                pact.terms.clone_from(terms);
                format!("has the terms: {terms}")
            }
            PactEdit::Domain(domain) => {
                pact.domain.clone_from(domain);
                pact.inside = self.setup.domain.is_empty() || same(domain, &self.setup.domain);
                format!("has the domain: {domain}")
            }
            PactEdit::Boon(boon) => {
                pact.boon = Some(*boon);
                format!("grants {boon}.")
            }
            PactEdit::Narrative(boon) => {
                pact.narrative = NarrativeBoon::named(boon).map_or_else(|| boon.clone(), Keyword::title);
                format!("grants {}.", pact.narrative)
            }
            PactEdit::Inside(inside) => {
                pact.inside = *inside;
                format!("{} this scene.", if *inside { "reaches" } else { "does not reach" })
            }
            PactEdit::Break => {
                pact.broken = true;
                "is broken. The spirit is free of it, and its boons end.".into()
            }
        };
        tell!(cx, rule::PACT_OUTCOME, self.is_plain(spirit), "The pact with {} {change}", self.name(spirit));
        if let (PactEdit::Inside(true), 1) = (edit, self.state.round) {
            self.grant_opening_boons(cx);
        }
        Ok(())
    }

    /// The boons that work for `who` here, each with the spirit that grants it.
    #[inline]
    pub(crate) fn boons(&self, who: Who) -> impl Iterator<Item = (Boon, Who)> {
        let working = self.state.pacts.iter().filter(move |pact| pact.inside && !pact.broken && pact.mortals.has(who));
        working.filter_map(|pact| Some((pact.boon?, pact.spirit)))
    }

    #[inline(always)]
    pub(crate) fn boon_rerolls<'a>(&'a self, check: &'a Check) -> impl Iterator<Item = (Boon, u8)> {
        let resisted = || check.targets.iter().filter(|_| check.action.resists()).map(|&source| self.sheet(source));
        self.boons(check.who).filter_map(move |(boon, spirit)| {
            let ring = match boon {
                Boon::Permanence if resisted().any(|source| source.is_spirit()) => Ring::Water,
                Boon::Purity if resisted().any(|source| source.tainted) => Ring::Earth,
                Boon::Restoration if check.skill == Skill::Medicine || check.extras.edges.has(Edge::Healing) => {
                    Ring::Void
                }
                Boon::SkillfulHands if check.skill.group() == SkillGroup::Artisan => Ring::Air,
                _ => return None,
            };
            Some((boon, self.sheet(spirit).ring(ring)))
        })
    }

    pub(crate) fn grant_opening_boons(&mut self, cx: &mut impl Context) {
        for who in self.present().collect::<Vec<_>>() {
            for (boon, _) in self.boons(who).collect::<Vec<_>>() {
                let condition = match boon {
                    Boon::Clarity => Condition::Centered,
                    Boon::Courage => Condition::Emboldened,
                    _ => continue,
                };
                self.state.characters[who].conditions.set(condition, true);
                tell!(
                    cx,
                    rule::PACT_BOONS,
                    self.is_open(who),
                    "{} starts {condition}, by the boon of {boon}.",
                    self.name(who)
                );
            }
        }
    }
}

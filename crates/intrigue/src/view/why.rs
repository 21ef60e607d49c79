//! `why`: the terms behind a figure.

use veilkeep_engine::{Error, Explanation, Game, Keyword, Terms, Who, Words};

use crate::Intrigue;
use crate::check::Check;
use crate::objective::Kind;
use crate::sheet::Attribute;

impl Intrigue {
    pub(crate) fn explain(&self, words: &mut Words<'_>) -> Result<Vec<Explanation>, Error> {
        words.offer(
            self.setup.briefs.iter().map(|brief| &brief.id).chain(self.setup.sheets.iter().map(|sheet| &sheet.id)),
        );
        if words.take("tn") || words.is_done() {
            let rolling =
                self.state.rolling.as_ref().map(|rolling| (&rolling.check, self.tn_as_rolled(&rolling.check)));
            return match rolling
                .or_else(|| self.state.last_check.as_ref().map(|last| (&last.check, self.state.last_tn.clone())))
            {
                Some((check, terms)) => Ok(vec![self.titled_tn(check, Explanation { terms, title: String::new() })]),
                None => Ok(self.objectives().flat_map(|id| self.explain_objective(id)).collect()),
            };
        }
        let mut ahead = words.clone();
        if let Some(id) = self.read_objective_id(&mut ahead).filter(|_| ahead.take("difficulty") | ahead.is_done()) {
            *words = ahead;
            return Ok(self.explain_objective(id));
        }
        let mut ahead = words.clone();
        if !ahead.take("in") {
            let who = ahead.need("a character, an objective or `tn`", |words| words.choose(self.cast()))?;
            let figures = match ahead.keyword() {
                Some(attribute) => Some(vec![self.explain_attribute(who, attribute)]),
                None if ahead.take("initiative") => Some(vec![self.explain_initiative(who)]),
                None => ahead
                    .is_done()
                    .then(|| Attribute::ALL.iter().map(|&attribute| self.explain_attribute(who, attribute)).collect()),
            };
            if let Some(figures) = figures {
                *words = ahead;
                return Ok(figures);
            }
        }
        let (game, check, _) = self.suppose(words)?;
        Ok(vec![game.titled_tn(&check, game.tn(&check))])
    }

    fn titled_tn(&self, check: &Check, terms: Explanation) -> Explanation {
        terms.titled(format!("TN when {} {}", self.name(check.who), self.doing(check)))
    }

    fn explain_attribute(&self, who: Who, attribute: Attribute) -> Explanation {
        self.attribute::<Explanation>(who, attribute).titled(format!("{}'s {}", self.name(who), attribute.word()))
    }

    fn explain_initiative(&self, who: Who) -> Explanation {
        self.initiative_terms(who).titled(format!("{}'s initiative", self.name(who)))
    }

    fn explain_objective(&self, id: u8) -> Vec<Explanation> {
        let momentum = self.momentum_terms(id);
        let mut difficulty: Explanation = self.difficulty(id);
        if self.brief(id).kind == Kind::Discredit {
            difficulty.term(0, || "it takes no momentum, and completes when its target is Compromised".into());
        }
        let figures = [difficulty.titled(format!("Difficulty of {}", self.label(id))), momentum.titled("Its momentum")];
        figures.into_iter().filter(|figure| !figure.terms.is_empty()).collect()
    }
}

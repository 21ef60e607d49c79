//! What the War waits for, and `why`.

use veilkeep_engine::{Error, Explanation, Game, Keyword, Waiting, Who, Words, count, list};

use crate::War;
use crate::sheet::Attribute;
use crate::state::{Phase, Stage};
use crate::stats::Derived;

impl War {
    /// Those who could answer an effect that is in the air.
    pub(crate) fn responders(&self) -> Vec<Who> {
        let in_the_air = self.state.holds.iter().filter(|hold| hold.stage != Stage::Held);
        let casters: Vec<Who> = in_the_air.map(|hold| self.usage(hold.serial).caster).collect();
        let able = |&who: &Who| {
            let combatant = self.combatant(who);
            let has_means = combatant.held_points() > 0 || (combatant.inspiration > 0 && !combatant.has_bought_points);
            combatant.is_standing() && has_means && casters.iter().any(|&caster| !self.are_allies(caster, who))
        };
        self.everyone().filter(able).collect()
    }

    fn response_hint(&self) -> String {
        let names: Vec<&str> = self.responders().into_iter().map(|who| self.name(who)).collect();
        if names.is_empty() {
            String::new()
        } else {
            format!(" First, {} can counter or move, with readied points or `inspire`.", list(names))
        }
    }

    pub(crate) fn waiting(&self) -> Waiting {
        let waiting = |prompt: String, hint: String, question| Waiting { prompt, hint, question };
        if let Some(who) = self.resisting().next() {
            let id = &self.sheet(who).id;
            return waiting(
                format!("{id} resists"),
                format!("Roll with `{id} resists`, or give the net: `{id} resists = +1`.{}", self.response_hint()),
                true,
            );
        }
        if self.is_anything_in_the_air() {
            return waiting(
                "response?".into(),
                format!("An effect is about to land, at `land` or any other command.{}", self.response_hint()),
                true,
            );
        }
        let Some(who) = self.active() else {
            let over = self.state.phase == Phase::Over;
            return waiting(
                if over { "War over" } else { "end scene?" }.into(),
                if over { "The War has ended; `quit` leaves." } else { "Nobody is standing: `end scene`." }.into(),
                false,
            );
        };
        let (id, cycle) = (&self.sheet(who).id, self.state.cycle);
        if let Some(side) = self.victor().filter(|_| self.everyone().any(|other| !self.combatant(other).is_standing()))
        {
            return waiting(
                "end scene?".into(),
                format!("The {} side holds the field: `end scene`, or carry on with {id}.", side.word()),
                false,
            );
        }
        if self.state.phase == Phase::Upkeep {
            let over = self.allotted(who) - self.current(who, Attribute::Resolve);
            let first = if over > 0 {
                format!("{} is overdrawn by {over}. Before `begin`,", self.name(who))
            } else {
                "To change nothing, `begin`. Or first".into()
            };
            return waiting(
                format!("Cycle {cycle} · {id} upkeep"),
                format!("{first} `{id} end EFFECT`, `{id} shift EFFECT TIER` or `{id} flex EFFECT N`."),
                true,
            );
        }
        let cast = if self.sheet(who).ministering { format!("`{id} initiate EFFECT on WHO`, ") } else { String::new() };
        let auto = if self.sheet(who).player { "" } else { " `auto` plays it." };
        let hint = format!("Try {cast}`{id} move X Y` or `{id} strike WHO`. `next` ends the Activation.{auto}");
        waiting(format!("Cycle {cycle} · {id}, {}", count(self.ap(who), "point")), hint, false)
    }

    pub(crate) fn explain(&self, words: &mut Words<'_>) -> Result<Vec<Explanation>, Error> {
        words.offer(self.cast().map(|(id, _)| id));
        let mut ahead = words.clone();
        let subject = if ahead.is_done() && self.resisting().next().is_none() {
            self.active()
        } else {
            ahead.choose(self.cast())
        };
        if let Some(who) = subject {
            let of = |terms: Explanation, what: String| terms.titled(format!("{}'s {what}", self.name(who)));
            let attribute = |attribute: Attribute| of(self.attribute(who, attribute), attribute.title());
            let allotted = || of(self.allotments(who), "Allotment total".into());
            let figures = if let Some(named) = ahead.keyword() {
                Some(vec![attribute(named)])
            } else if let Some(derived) = ahead.keyword::<Derived>() {
                Some(vec![of(self.derived(who, derived), derived.title())])
            } else if ahead.take("allotted") || ahead.take("allotment") {
                Some(vec![allotted(), attribute(Attribute::Resolve)])
            } else {
                ahead.is_done().then(|| {
                    self.sheet(who)
                        .ministering
                        .then(allotted)
                        .into_iter()
                        .chain(Attribute::WORN.map(attribute))
                        .collect()
                })
            };
            if let Some(figures) = figures {
                *words = ahead;
                return Ok(figures);
            }
            // The word is no figure. If it is no action either, it is more likely a misspelt figure.
            if ahead.is_at_last_word() && self.read_order(&mut words.clone()).is_err() {
                *words = ahead;
                return Err(words.expected("an attribute, `allotted` or an action"));
            }
        }
        Ok(self.suppose(words)?.iter().map(|check| self.explain_check(check)).collect())
    }
}

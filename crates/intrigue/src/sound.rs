//! Checking that a stored game's indexes all point at something.

use veilkeep_engine::{MAX_CHARACTERS, Who};

use crate::Intrigue;
use crate::check::Check;
use crate::command::Action;
use crate::modifier::{Change, Scope};
use crate::setup::MAX_OBJECTIVES;
use crate::state::Phase;

impl Intrigue {
    pub(crate) fn indexes_hold(&self) -> bool {
        let (setup, state) = (&*self.setup, &self.state);
        let (mut named, mut objectives, mut items) = (Vec::<Who>::new(), Vec::<u8>::new(), Vec::<usize>::new());
        for character in &state.characters {
            named.extend(character.knows_names.iter().chain(character.possession.map(|hold| hold.by)));
            objectives.extend(character.objective);
        }
        for (objective, brief) in state.objectives.iter().zip(&setup.briefs) {
            named.extend(objective.pursuers.iter().chain(objective.lead).chain(brief.target));
            items.extend(brief.object);
        }
        for modifier in &state.modifiers {
            named.push(modifier.who);
            named.extend(if let Change::Help(who) = modifier.change { Some(who) } else { None });
            named.extend(if let Scope::Aimed(who) = modifier.scope { Some(who) } else { None });
        }
        named.extend(state.items.iter().flat_map(|item| item.holds.into_iter().chain([item.holder])));
        named.extend(setup.ready.iter().flat_map(|ready| &ready.items).filter_map(|(_, item)| item.holds));
        named.extend(state.pacts.iter().flat_map(|pact| pact.mortals.iter().chain([pact.spirit])));
        named.extend(state.curses.iter().flat_map(|curse| [curse.by, curse.on]));
        named.extend(state.requests.iter().map(|request| request.by));
        objectives
            .extend(state.requests.iter().map(|request| request.objective).chain(state.due.iter().map(|due| due.0)));
        match state.phase {
            Phase::Resist { spirit, compeller } => named.extend([spirit, compeller]),
            Phase::Question(id) => objectives.push(id),
            _ => {}
        }
        let checks: Vec<&Check> = state
            .rolling
            .iter()
            .map(|rolling| &rolling.check)
            .chain(state.last_check.iter().map(|last| &last.check))
            .collect();
        for check in checks {
            named.extend(check.targets.iter().chain(&*check.extras.absorbers).chain([&check.who]));
            match check.action {
                Action::Entice { item } | Action::Talisman { item, .. } => items.push(item.into()),
                Action::Technique(id) if usize::from(id) >= setup.techniques.len() => return false,
                _ => {}
            }
        }
        (state.characters.len(), state.objectives.len(), state.items.len())
            == (setup.sheets.len(), setup.briefs.len(), setup.labels.len())
            && setup.sheets.len() <= MAX_CHARACTERS
            && setup.briefs.len() <= MAX_OBJECTIVES
            && named.iter().all(|who| usize::from(who.0) < setup.sheets.len())
            && objectives.iter().all(|&id| usize::from(id) < setup.briefs.len())
            && items.iter().all(|&item| item < setup.labels.len())
            && state.omens_drawn.iter().all(|&omen| omen < setup.omens.len())
    }
}

//! Checking that a stored game's indexes all point at something, and that its numbers are ones that the rules can use.

use veilkeep_engine::{MAX_CHARACTERS, Who, is_reachable};

use crate::Intrigue;
use crate::check::Check;
use crate::command::Action;
use crate::modifier::{Change, Scope};
use crate::objective::Invocation;
use crate::setup::MAX_OBJECTIVES;
use crate::sheet::{Sheet, range};
use crate::state::Phase;
use crate::technique::{Difficulty, Operation, Technique};

fn sheet_holds(sheet: &Sheet) -> bool {
    let numbers = sheet.given.into_iter().chain([sheet.status, sheet.honor, sheet.glory]).flatten();
    numbers.chain([sheet.combat, sheet.intrigue, sheet.school_rank]).all(is_reachable)
        && sheet.rings.iter().all(|&ring| range::RING.contains(&ring.into()))
        && sheet.skills.iter().chain(&sheet.groups).flatten().all(|&rank| range::SKILL.contains(&rank.into()))
}

fn technique_holds(technique: &Technique) -> bool {
    !matches!(technique.tn, Difficulty::Fixed(tn) if !is_reachable(tn))
        && technique.effects.iter().all(|effect| {
            effect.per_bonus.is_none_or(|step| step > 0)
                && !matches!(effect.operation, Operation::Momentum(by) | Operation::Strife(by) if !is_reachable(by))
        })
}

impl Intrigue {
    pub(crate) fn numbers_hold(&self) -> bool {
        let (setup, state) = (&*self.setup, &self.state);
        let waiting = setup.ready.iter().map(|one| &one.sheet).chain(setup.complications.iter().map(|one| &one.sheet));
        let ranks = setup.briefs.iter().filter_map(|brief| match brief.invocation {
            Some(Invocation::Ranked { rank, .. }) => Some(rank),
            _ => None,
        });
        let mut numbers = (state.characters.iter().flat_map(|one| [one.strife, one.fatigue, one.share]))
            .chain(state.objectives.iter().map(|objective| objective.momentum))
            .chain(state.shares.iter().map(|share| share.momentum))
            .chain(state.items.iter().filter_map(|item| item.stability))
            .chain(state.rolling.iter().map(|rolling| rolling.check.tn))
            .chain(state.last_check.iter().map(|last| last.check.tn))
            .chain(setup.briefs.iter().filter_map(|brief| brief.difficulty))
            .chain(ranks);
        numbers.all(is_reachable)
            && state.round.try_into().is_ok_and(is_reachable)
            && setup.sheets.iter().chain(waiting).all(sheet_holds)
            && setup.techniques.iter().all(technique_holds)
    }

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

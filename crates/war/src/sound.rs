//! Checking that a stored War's indexes all point at something.

use veilkeep_engine::{MAX_CHARACTERS, Who};

use crate::War;
use crate::sheet::TIER;
use crate::state::{SEGMENTS, Use};

impl War {
    pub(crate) fn indexes_hold(&self) -> bool {
        let (setup, state) = (&*self.setup, &self.state);
        let is_cast = |who: Who| usize::from(who.0) < setup.sheets.len();
        let versions = |effect: u16| setup.effects.get(usize::from(effect)).map_or(0, |effect| effect.versions.len());
        let is_whole = |usage: &Use| {
            is_cast(usage.caster)
                && usize::from(usage.version) < versions(usage.effect)
                && usage.serial < state.next_serial
        };
        state.combatants.len() == setup.sheets.len()
            && setup.sheets.len() <= MAX_CHARACTERS
            && setup.effects.iter().all(|effect| !effect.versions.is_empty())
            && setup.sheets.iter().chain(&setup.ready).all(|sheet| {
                TIER.contains(&sheet.tier.into()) && sheet.knows.iter().all(|&effect| versions(effect) > 0)
            })
            && state.combatants.iter().all(|combatant| combatant.trained_eye.is_none_or(is_cast))
            && state
                .schedule
                .iter()
                .all(|activation| is_cast(activation.who) && usize::from(activation.segment) < SEGMENTS.len())
            && state.uses.iter().all(is_whole)
            && state.uses.is_sorted_by(|a, b| a.serial < b.serial)
            && state
                .holds
                .iter()
                .all(|hold| is_cast(hold.target) && state.uses.iter().any(|usage| usage.serial == hold.serial))
    }
}

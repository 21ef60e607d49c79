//! Reading objectives.

use veilkeep_engine::{Field, Keyword, Live, Who, same};

use crate::objective::{Invocation, Kind};
use crate::setup::{Brief, Start};
use crate::sheet::range;
use crate::state::Objective;
use crate::{Intrigue, rule};

fn read_invocation(field: &Field<'_>) -> Option<Invocation> {
    match field.as_text() {
        Some(word) if same(word, "miracle") => return Some(Invocation::Miracle),
        _ if !field.is_table() => {
            return field.expected("\"miracle\", or a table such as { rank = 2, ring = \"water\" }");
        }
        _ => {}
    }
    let mut table = field.table();
    let (name, maho) = (table.line("name").unwrap_or_default(), table.flag("maho").unwrap_or(false));
    let ring = if maho { table.need("ring") } else { table.get("ring") }.and_then(|ring| ring.keyword());
    Some(Invocation::Ranked { name, rank: table.need("rank")?.number(1..=*range::RANK.end())?, ring, maho })
}

impl Intrigue {
    /// Reads an objective, and tells whether the GM has waived the rules on who may take it.
    pub(crate) fn read_objective(&self, field: &Field<'_>) -> Option<(Brief, Objective, bool)> {
        let mut table = field.table();
        let kind: Option<Kind> = table.need("kind").and_then(|kind| kind.keyword());
        let mut get = |key, needed: bool| if needed { table.need(key) } else { table.get(key) };
        let target = get("target", kind.is_some_and(Kind::needs_target)).and_then(|target| self.named(&target));
        let pursuers: Vec<Who> =
            get("pursuers", true).iter().flat_map(Field::list).filter_map(|who| self.named(&who)).collect();
        let difficulty = get("difficulty", kind == Some(Kind::Custom)).and_then(|number| number.number(range::AMOUNT));
        let invocation = get("invocation", kind == Some(Kind::Invoke)).and_then(|field| read_invocation(&field));
        let object = table.get("object").and_then(|object| {
            // Two people may hold like items, and a pursuer's is the one meant.
            let mut items: Vec<usize> = (0..self.state.items.len()).collect();
            items.sort_by_key(|&item| !pursuers.contains(&self.state.items[item].holder));
            object
                .one_of("item", items.iter().map(|&item| self.setup.labels[item].id.as_str()))
                .map(|place| items[place])
        });
        let facts = table.list("facts");
        if let Some(extra) = facts.get(3) {
            extra.refuse(rule::OBJECTIVE_CORE, "Discern reveals at most three facts.");
        }
        let (text, facts) = (table.line("text").unwrap_or_default(), facts.iter().filter_map(Field::line).collect());
        let revealed = table.flag("revealed").unwrap_or(false);
        let momentum = table.number("momentum", range::AMOUNT).unwrap_or(0);
        let objective = Objective { momentum, revealed, difficulty_revealed: revealed, ..Objective::new(&pursuers) };
        let waived = table.flag("waive").unwrap_or(false);
        Some((
            Brief { id: field.id(), kind: kind?, target, difficulty, object, invocation, text, facts },
            objective,
            waived,
        ))
    }

    /// The rules judge an objective only in a `sound` file, so that one typo does not bring a heap of refusals.
    pub(super) fn read_scene_objective(&mut self, field: Field<'_>, sound: bool, cx: &mut Live) {
        let Some((brief, objective, waived)) = self.read_objective(&field).filter(|_| sound) else { return };
        let veil = brief.kind == Kind::Unveil;
        if veil && self.setup.start != Start::Veiled {
            field.refuse(
                rule::SCENE_VEILED,
                format!("An `{}` objective needs `start = \"veiled\"`.", brief.kind.word()),
            );
        }
        let taken = |who: Who| {
            self.objectives()
                .find(|&id| self.objective(id).pursuers.has(who) && (self.brief(id).kind == Kind::Unveil) == veil)
        };
        if let Some((who, other)) = objective.pursuers.iter().find_map(|who| Some((who, taken(who)?))) {
            let message = format!(
                "{} pursues `{}` already, and a character pursues one objective at a time.",
                self.name(who),
                self.brief(other).id
            );
            field.refuse(rule::OBJECTIVE_MOMENTUM, message);
        }
        if let Some(spirit) = brief.target.filter(|&target| self.state.characters[target].sealed) {
            field.refuse(
                rule::SEAL_OUTCOME,
                format!(
                    "{} was sealed in an earlier scene. Give it `fresh = true` if this is another spirit.",
                    self.name(spirit)
                ),
            );
        }
        // With the veil counted as down, an objective behind it does not take its pursuers off another.
        self.state.veiled = self.setup.start == Start::Veiled;
        let added = cx
            .waiving(waived, |cx| self.ensure_takeable(&brief, objective.pursuers.iter(), cx))
            .and_then(|()| self.add_objective(brief, objective));
        if let Err(refusal) = added {
            field.refuse(
                refusal.rule,
                refusal.message + if refusal.waivable { " To allow it, add `waive = true`." } else { "" },
            );
        }
    }
}

//! Lessons: a scene's own explanations of the rules, each told to the GM once, as its rule first comes up.

use serde::{Deserialize, Serialize};

use crate::{Event, Field, Fields, RuleText, Weight};

const MAX_LESSONS: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Lesson {
    /// None for one that is told at the opening.
    rule: Option<String>,
    text: String,
    told: bool,
}

/// A scene's lessons. They are part of the game, so undo takes one back, but only a [`Table`](crate::Table) tells them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lessons(Vec<Lesson>);

impl Lessons {
    /// Reads a scene's `lessons`, whose rules must be in `reference`.
    pub fn read(top: &mut Fields<'_>, reference: &[RuleText]) -> Self {
        let read = |field: &Field<'_>| {
            let mut table = field.table();
            let rule = table.get("rule").and_then(|id| id.one_of("rule", reference.iter().map(|rule| rule.id)));
            let text = table.need("text")?.line()?;
            Some(Lesson { rule: rule.map(|place| reference[place].id.into()), text, told: false })
        };
        let listed = top.list("lessons");
        if let Some(extra) = listed.get(MAX_LESSONS) {
            extra.fault(format!("A scene can hold at most {MAX_LESSONS} lessons."));
        }
        Self(listed.iter().filter_map(read).collect())
    }

    /// Whether the scene teaches nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Puts each lesson that is due among a move's `events`. Those with no rule follow the scene's notes.
    pub(crate) fn teach(&mut self, events: &mut Vec<Event>) {
        // From the last, so that lessons due at one place end up in the file's order.
        for lesson in self.0.iter_mut().rev().filter(|lesson| !lesson.told) {
            let place = match &lesson.rule {
                Some(rule) => events.iter().position(|event| event.rule == *rule).map(|place| place + 1),
                None => Some(events.iter().take_while(|event| is_note(event)).count()),
            };
            if let Some(place) = place {
                let rule = lesson.rule.clone().unwrap_or_default().into();
                events.insert(place, Event { rule, text: lesson.text.clone(), public: false, weight: Weight::Lesson });
                lesson.told = true;
            }
        }
    }
}

fn is_note(event: &Event) -> bool {
    event.rule.is_empty() && event.weight != Weight::Lesson
}

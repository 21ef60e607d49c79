//! What the War asks of a seat: Resist Checks, responses and upkeep.

use veilkeep_engine::{Ask, Choice, Form, Prompt, Quiet, Seat, Who, dice, list};

use super::forms::roll_asks;
use crate::War;
use crate::command::Deed;
use crate::effect::Targets;
use crate::sheet::Attribute;
use crate::state::{Hold, Use};

/// More Checks than this wait until some are made.
const MOST_CHECKS: usize = 6;

impl War {
    pub(super) fn prompts_for(&self, seat: Seat) -> Vec<Prompt> {
        let host = seat == Seat::Gm;
        let runs = |who: Who| host || seat == Seat::Player(who);
        let mut prompts = Vec::new();
        let able: Vec<Who> = self.responders().into_iter().filter(|&who| runs(who)).collect();
        let respond = (!able.is_empty()).then(|| {
            format!(
                "First, {} can counter or move, with readied points or Inspiration.",
                list(able.iter().map(|&who| self.name(who)))
            )
        });
        let owed: Vec<&Hold> = self.state.holds.iter().filter(|hold| hold.is_owed() && runs(hold.target)).collect();
        if host && owed.iter().filter(|hold| !self.sheet(hold.target).player).count() > 1 {
            prompts.push(Prompt::pressing("Several NPCs owe Resist Checks.", [Form::new("Roll them all", "auto")]));
        }
        prompts.extend(owed.iter().take(MOST_CHECKS).map(|hold| self.ask_resist(hold, host)));
        if host && owed.is_empty() && self.is_anything_in_the_air() {
            prompts.push(Prompt::pressing("An effect is about to land.", [Form::new("Let it land", "land")]));
        }
        prompts.extend(respond.map(|text| Prompt::optional(text, [])));
        if let Some(who) =
            self.active().filter(|&who| self.is_in_upkeep(who) && runs(who) && !self.is_anything_in_the_air())
        {
            prompts.push(self.ask_upkeep(who));
        }
        let decided = self.victor().is_some() && self.everyone().any(|who| !self.combatant(who).is_standing());
        if host && self.state.phase != crate::state::Phase::Over && (decided || self.active().is_none()) {
            prompts.push(Prompt::optional("The War is decided.", [Form::new("End the War", "end scene")]));
        }
        prompts
    }

    fn ask_resist(&self, hold: &Hold, host: bool) -> Prompt {
        let usage = self.usage(hold.serial);
        let (effect, name) = (&self.effect(usage.effect).id, self.name(hold.target));
        let line = format!("{} resists {effect}", self.sheet(hold.target).id);
        let form = Form::new(format!("{name} resists"), line.trim_end()).ask(roll_asks(host)).rolling();
        Prompt::pressing(format!("{name} owes a Resist Check against {}.", self.version(usage).name), [form])
    }

    /// The changes that the program would make to fit, as the effect, the command and what it does.
    fn fitting_changes(&self, who: Who) -> Vec<(u16, String, String)> {
        let (mut war, cx, mut changes) = (self.clone(), &mut Quiet(dice(0, 0)), Vec::new());
        let id = &self.sheet(who).id;
        while let Some(deed) = war.skilled_upkeep(who) {
            let (effect, verb, rest, words) = match deed {
                Deed::End(effect, targets) if targets.is_empty() => (effect, "end", String::new(), "end it".into()),
                Deed::End(effect, targets) => {
                    let ids: Vec<&str> = targets.iter().map(|target| self.sheet(target).id.as_str()).collect();
                    let names = list(targets.iter().map(|target| self.name(target)));
                    (effect, "end", format!(" on {}", ids.join(" ")), format!("drop {names}"))
                }
                Deed::Shift(effect, tier, _) => (effect, "shift", format!(" {tier}"), format!("Tier {tier}")),
                Deed::Flex(effect, size) if war.spare_resolve(who) < 0 => {
                    (effect, "flex", format!(" {size}"), format!("flex to {size}"))
                }
                _ => break,
            };
            if war.act(who, &deed, cx).is_err() {
                break;
            }
            changes.push((effect, format!("{id} {verb} {}{rest}", self.effect(effect).id), words));
        }
        changes
    }

    fn ask_upkeep(&self, who: Who) -> Prompt {
        let (changes, id) = (self.fitting_changes(who), &self.sheet(who).id);
        let ask = |usage: &Use| {
            let (effect, version) = (self.effect(usage.effect), self.version(usage));
            let change = |verb: &str, rest: String, label: String| {
                Choice::new(format!("{id} {verb} {}{rest}", effect.id), label)
            };
            let mut choices = vec![Choice::new("", "Keep"), change("end", String::new(), "End".into())];
            let lower = effect.versions.iter().filter(|other| other.tier < version.tier);
            choices
                .extend(lower.map(|other| change("shift", format!(" {}", other.tier), format!("Tier {}", other.tier))));
            let (least, most) = version.allotment.span();
            let sizes = (least / 10..=most / 10).map(|tens| least.max(10 * tens)).filter(|&size| size != usage.allot);
            choices.extend(sizes.take(12).map(|size| change("flex", format!(" {size}"), format!("Flex to {size}"))));
            let held = self.targets_of(usage.serial);
            let droppable = held.iter().filter(|_| held.len() > 1 && effect.targets == Targets::Chosen).take(8);
            choices.extend(droppable.map(|target| {
                change("end", format!(" on {}", self.sheet(target).id), format!("Drop {}", self.name(target)))
            }));
            let own = changes.iter().filter(|change| change.0 == usage.effect);
            let (lines, words): (Vec<&str>, Vec<&str>) = own.map(|change| (&*change.1, &*change.2)).unzip();
            let suggested = lines.join("\n");
            if !lines.is_empty() {
                choices.retain(|choice| choice.value != suggested);
                choices.insert(0, Choice::new(&suggested, format!("Suggested: {}", list(words))));
            }
            Ask::one(format!("{} ({})", version.name, self.cost(usage)), choices).optional().at(suggested).apart()
        };
        // A flex can call for Resist Checks, which would hold up the changes after it.
        let mut uses: Vec<&Use> = self.live_uses(who).collect();
        uses.sort_by_key(|usage| self.version(usage).allotment.is_variable());
        let (total, resolve) = (self.allotted(who), self.current(who, Attribute::Resolve));
        let over = if total > resolve { format!(", which is {} too much", total - resolve) } else { String::new() };
        Prompt::pressing(
            format!("Upkeep: {} has {total} of {resolve} Resolve allotted{over}.", self.name(who)),
            [Form::new("Begin the Activation", "begin").ask(uses.into_iter().map(ask))],
        )
    }
}

//! A War on screens: what each seat sees, is asked and may do.

mod forms;
mod host;
mod prompts;
mod view;

use serde_json::Value;
use veilkeep_engine::{Choice, Dossier, Form, Game, Outlook, Panel, Prompt, Screen, Seat, Who, Words, handles};

use crate::command::{Deed, Order, Roll};
use crate::effect::{Allotment, Duration, Effect, Kind, Targets, Version};
use crate::sheet::Attribute;
use crate::state::{Hold, Occasion, Stage, Use};
use crate::{Command, War};

impl War {
    fn handles(&self, host: bool) -> Vec<String> {
        if host { self.cast().map(|(id, _)| id.into()).collect() } else { handles(self, |who| self.is_known(who)) }
    }

    fn choice_of(&self, who: Who) -> Choice {
        Choice::new(&self.sheet(who).id, self.name(who))
    }

    /// Makes `target` owe a Check against nothing that has a name, a caster or a size.
    fn owe_to_the_unseen(&mut self, caster: Who, target: Who) {
        let version = Version::doing_nothing("something unseen", Allotment::Fixed(0));
        let effect = Effect {
            id: String::new(),
            family: String::new(),
            form: crate::effect::Form::Affecting,
            duration: Duration::Immediate,
            kind: Kind::Resistible,
            targets: Targets::Chosen,
            resist: Some(Attribute::Resolve),
            range: 0.0,
            thrown: None,
            stand_in: true,
            versions: vec![version],
        };
        let (serial, place) = (self.state.next_serial, self.setup.effects.len() as u16);
        self.setup_mut().effects.push(effect);
        self.state.next_serial += 1;
        self.state.uses.push(Use::new(serial, caster, place, 0, 0));
        self.state.holds.push(Hold { serial, target, stage: Stage::Owed(Occasion::Lowered), began_far: false });
    }
}

impl Screen for War {
    fn view(&self, host: bool) -> Value {
        self.to_view(host)
    }

    fn dossier(&self, who: Who, masked: Option<&Self>) -> Dossier {
        Dossier {
            figures: self.figures(who, masked.is_none()),
            facts: Panel::new("Effects", self.known_effect_rows(who)),
        }
    }

    fn masked(&self, viewer: Who) -> Self {
        let mut masked = self.with_stand_ins(viewer);
        masked.setup_mut().notes.clear();
        masked.setup_mut().ready.clear();
        for (who, handle) in self.everyone().zip(self.handles(false)) {
            let sheet = &mut masked.setup_mut().sheets[who];
            if handle.is_empty() {
                sheet.name = "something unseen".into();
            }
            sheet.id = handle;
        }
        // The Host's effects are secret until someone in sight knows or uses them.
        let known: Vec<u16> = masked.present().flat_map(|who| masked.sheet(who).knows.clone()).collect();
        for (effect, place) in masked.setup_mut().effects.iter_mut().zip(0..) {
            if !known.contains(&place) {
                effect.id.clear();
            }
        }
        for hold in self.state.holds.iter().filter(|hold| hold.is_owed() && self.is_open(hold.target)) {
            let caster = self.usage(hold.serial).caster;
            if !self.is_seen(caster) {
                masked.owe_to_the_unseen(caster, hold.target);
            }
        }
        masked
    }

    fn permits(&self, who: Who, command: &Command) -> bool {
        // Boons, Banes and further Adjustments are the Host's to give.
        let is_plain = |roll: &Roll| roll.boon == 0 && roll.adjustments == 0;
        match &command.0 {
            Order::Act(actor, Deed::Strike(.., roll)) | Order::Resists(actor, _, roll) => {
                *actor == who && is_plain(roll)
            }
            Order::Act(actor, _) => *actor == who,
            Order::Next | Order::Begin => self.active() == Some(who),
            Order::Land | Order::Auto(_) | Order::EndScene | Order::Host(_) => false,
        }
    }

    fn prompts(&self, seat: Seat) -> Vec<Prompt> {
        self.prompts_for(seat)
    }

    fn forms(&self, who: Who, host: bool) -> Vec<Form> {
        let in_play = !self.combatant(who).absent && !self.is_over();
        let own = if in_play { self.own_forms(who, host) } else { Vec::new() };
        own.into_iter().chain(if host { self.forms_about(who) } else { Vec::new() }).collect()
    }

    fn scene_forms(&self) -> Vec<Form> {
        self.forms_about_the_war()
    }

    fn outlook(&self, words: &mut Words<'_>, host: bool) -> Option<Outlook> {
        Some(self.outlook_of(&self.suppose(words).ok()?, host))
    }
}

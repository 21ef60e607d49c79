//! The field and its sheets as screens draw them.

use serde_json::{Value, json};
use veilkeep_engine::{Edit, Explanation, Figure, Game, Keyword, Terms, Who};

use crate::War;
use crate::command::Stat;
use crate::sheet::Attribute;
use crate::state::{Hold, SEGMENTS, Sight, Stage, Use};
use crate::stats::Derived;

impl War {
    pub(super) fn to_view(&self, host: bool) -> Value {
        let ids = self.handles(host);
        let open = |who: Who| host || self.is_open(who);
        // The Segment would show that someone unseen is still to act.
        let now = self.activation().filter(|activation| open(activation.who));
        let when = match now {
            _ if self.is_over() => "Ended".into(),
            Some(now) => format!("Cycle {}, Segment {}", self.state.cycle, SEGMENTS[usize::from(now.segment)]),
            None => format!("Cycle {}", self.state.cycle),
        };
        let shown = |&who: &Who| if host { !self.combatant(who).absent } else { self.is_known(who) };
        let mut cast: Vec<Who> = self.everyone().filter(shown).collect();
        cast.sort_by_key(|&who| self.sheet(who).side);
        let in_force = |usage: &&Use| usage.live || self.holds_of(usage.serial).next().is_some();
        let uses = self.state.uses.iter().filter(|usage| host || self.is_seen(usage.caster)).filter(in_force);
        let schedule = self.state.schedule.iter().enumerate().filter(|(_, activation)| open(activation.who));
        let schedule = schedule.map(|(turn, activation)| {
            let state = match turn.cmp(&self.state.turn) {
                std::cmp::Ordering::Less => "done",
                std::cmp::Ordering::Equal => "now",
                std::cmp::Ordering::Greater => "later",
            };
            json!([ids[activation.who], activation.segment, activation.points, state])
        });
        json!({
            "when": when,
            "marks": self.victor().filter(|_| host).map(|side| format!("The {} side holds the field", side.word())).into_iter().collect::<Value>(),
            "next": now.map(|now| &ids[now.who]),
            "characters": cast.into_iter().map(|who| self.token(who, &ids[who], host)).collect::<Value>(),
            "uses": uses.map(|usage| self.shown_use(usage, &ids, host)).collect::<Value>(),
            "segments": SEGMENTS,
            "schedule": schedule.collect::<Value>(),
        })
    }

    fn token(&self, who: Who, id: &str, host: bool) -> Value {
        let (sheet, combatant) = (self.sheet(who), self.combatant(who));
        let mut token = json!({ "id": id, "name": sheet.name, "side": sheet.side, "player": sheet.player });
        token["unseen"] = (!self.is_seen(who)).into();
        if let (Sight::Earlier(at), false) = (combatant.sight, host || self.is_seen(who)) {
            (token["at"], token["marks"]) = (json!(at), json!(["last seen here"]));
            return token;
        }
        let open = host || self.is_open(who);
        (token["at"], token["marks"]) = (json!(combatant.at), self.marks(who, open).into());
        (token["status"], token["secret"]) = (json!(combatant.status()), (!self.is_open(who)).into());
        if open {
            let pool =
                |which: Attribute| json!([self.attribute_figure(who, which, host), sheet.natural[which as usize]]);
            (token["pools"], token["points"]) = (Attribute::WORN.map(pool).into(), self.ap(who).into());
            // A point moves an inch.
            token["reach"] = self.ap(who).into();
        }
        if open && sheet.ministering {
            let [ongoing, immediate, ended] = self.allotment_parts(who);
            token["allotments"] = json!({
                "ongoing": ongoing, "immediate": immediate, "ended": ended,
                "total": Figure::of("Allotted", self.allotments(who)), "resolve": self.current(who, Attribute::Resolve),
            });
            let mut ranges: Vec<f64> = sheet.knows.iter().map(|&effect| self.range_of(who, effect)).collect();
            ranges.sort_by(f64::total_cmp);
            ranges.dedup();
            token["ranges"] = ranges.into();
        }
        token
    }

    fn shown_use(&self, usage: &Use, ids: &[String], host: bool) -> Value {
        let (effect, version) = (self.effect(usage.effect), self.version(usage));
        let open = host || self.is_open(usage.caster);
        let target = |hold: &Hold| {
            // Which of two is the stronger is told by their casters' numbers.
            let mut rivals = self.holds_on(hold.target).map(|other| self.usage(other.serial));
            let comparable = host || rivals.all(|rival| rival.effect != usage.effect || self.is_open(rival.caster));
            let state = match hold.stage {
                _ if !host && !self.is_seen(hold.target) => "held",
                Stage::Owed(_) => "owed",
                Stage::Waiting => "waiting",
                _ if !self.reaches(usage, hold.target) => "far",
                _ if comparable && !self.is_figured(usage, hold.target) => "unfigured",
                _ => "held",
            };
            json!([ids[usize::from(hold.target.0)], state])
        };
        let holds = self.holds_of(usage.serial).filter(|hold| host || self.shows_target(usage, hold.target));
        let holds = holds.filter(|hold| !ids[usize::from(hold.target.0)].is_empty());
        json!({
            "caster": ids[usize::from(usage.caster.0)], "name": version.name, "tier": version.tier,
            "allotment": open.then(|| self.cost(usage)), "stand_in": effect.stand_in, "hostile": effect.is_hostile(),
            "area": effect.is_area().then(|| if open { self.range(usage) } else { effect.range }), "spot": usage.spot,
            "targets": holds.map(target).collect::<Value>(),
        })
    }

    fn attribute_figure(&self, who: Who, attribute: Attribute, host: bool) -> Figure {
        let mut terms: Explanation = self.attribute(who, attribute);
        if !host && self.figured_on(who).any(|usage| !self.is_open(usage.caster)) {
            let named = format!("from {}", self.sources_of(who, attribute));
            terms.terms.iter_mut().filter(|term| term.1 == named).for_each(|term| term.1 = "from effects".into());
        }
        let (id, word) = (&self.sheet(who).id, attribute.word());
        let figure = Figure::of(attribute.title(), terms);
        figure.edited(host && attribute.wears(), || {
            Edit::Steps(format!("wear {id} {word}"), format!("restore {id} {word}"))
        })
    }

    pub(super) fn figures(&self, who: Who, host: bool) -> Vec<(&'static str, Vec<Figure>)> {
        let sheet = self.sheet(who);
        let natural = |&which: &Attribute| {
            Figure::bare(which.title(), sheet.natural[which as usize])
                .set_by(host, format_args!("{} {}", sheet.id, which.word()))
        };
        let derived = |&which: &Derived| Figure::of(which.title(), self.derived::<Explanation>(who, which));
        let stat = |&stat: &Stat| {
            let (title, value, _) = self.stat_of(who, stat);
            Figure::bare(title, value).set_by(host, format_args!("{} {}", sheet.id, stat.word()))
        };
        let allotted = Some(self.allotments::<Explanation>(who)).filter(|terms| sheet.ministering || terms.total() > 0);
        vec![
            ("Current", Attribute::ALL.iter().map(|&which| self.attribute_figure(who, which, host)).collect()),
            ("Natural", Attribute::ALL.iter().map(natural).collect()),
            ("Derived", Derived::ALL.iter().map(derived).collect()),
            ("Now", Stat::ALL.iter().map(stat).chain(allotted.map(|terms| Figure::of("Allotted", terms))).collect()),
        ]
    }
}

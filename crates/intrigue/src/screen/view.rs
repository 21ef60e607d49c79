//! The scene and its sheets as screens draw them.

use serde_json::{Value, json};
use veilkeep_engine::{Explanation, Figure, Game, Keyword, Terms, Who};

use crate::Intrigue;
use crate::check::Rolling;
use crate::command::{Edge, Ground, Stat};
use crate::dice::{Die, DieKind};
use crate::modifier::Change;
use crate::objective::Kind;
use crate::odds::Step;
use crate::sheet::{Attribute, Ring, Skill, SkillGroup, UNLIMITED};
use crate::state::{Condition, Fact, Phase};

/// The rows of the terminal's sheet that a screen shows as figures.
pub const FIGURED: [&str; 5] = ["Rings", "Skills", "Attributes", "Ranks", "Standing"];

impl Intrigue {
    pub(super) fn to_view(&self, gm: bool) -> Value {
        let ids = self.handles(gm);
        let when = match self.state.phase {
            Phase::Commune => "Before the ritual".into(),
            Phase::Over => "Ended".into(),
            _ => format!("Round {}", self.state.round),
        };
        let ground = Ring::ALL.iter().flat_map(|&ring| {
            let state = Ground::ALL.iter().find(|ground| ground.tn() == self.state.ground[ring as usize]);
            state.filter(|&&ground| ground != Ground::Ordinary).map(|ground| format!("{ground} ground of {ring}"))
        });
        let marks = [(self.state.veiled && gm, "Veiled"), (self.state.barrier, "Threshold Barrier")];
        let marks = marks.iter().filter(|mark| mark.0).map(|mark| mark.1.to_owned()).chain(ground);
        let mut cast = if gm { self.order() } else { self.present().filter(|&who| self.is_seen(who)).collect() };
        // Cards that change places are easy to mistake, so initiative is told by the marker alone.
        cast.sort_by_key(|&who| (!self.sheet(who).player, who));
        let next = self.owing().or_else(|| self.next_up()).filter(|_| gm && !self.is_over());
        let shown = self.objectives().filter(|&id| gm || self.is_shown(id));
        let rolling = self.state.rolling.as_ref().filter(|rolling| gm || self.shows_dice(&rolling.check));
        let requests = self.state.requests.iter().filter(|request| gm || self.is_seen(request.by));
        json!({
            "when": when,
            "marks": marks.chain(requests.map(|request| self.describe_request(request))).collect::<Value>(),
            "next": next.map(|who| &ids[who]),
            "objectives": shown.map(|id| self.track(id, gm)).collect::<Value>(),
            "characters": cast.into_iter().map(|who| self.card(who, &ids[who], gm)).collect::<Value>(),
            "dice": rolling.map(|rolling| self.tray(rolling, &ids, gm)),
        })
    }

    fn track(&self, id: u8, gm: bool) -> Value {
        let (objective, brief) = (self.objective(id), self.brief(id));
        let visible = |&who: &Who| gm || self.is_seen(who);
        let sharers = self.everyone().filter(|&who| objective.pursuers.has(who) || self.share(id, who) != 0);
        let shares = sharers.filter(visible).map(|who| json!([self.name(who), self.share(id, who)]));
        let known = (gm || self.shows_difficulty(id)) && brief.kind != Kind::Discredit;
        let difficulty = known.then(|| {
            // The formula is made of the target's numbers.
            let open = gm || brief.target.is_some_and(|target| self.is_open(target));
            let figure = if open {
                Figure::of("Difficulty", self.difficulty(id))
            } else {
                Figure::bare("Difficulty", self.difficulty::<i32>(id))
            };
            figure.set_by(gm, format_args!("{} difficulty", brief.id))
        });
        let momentum = if gm {
            Figure::of("Momentum", self.momentum_terms(id))
        } else {
            Figure::bare("Momentum", objective.momentum)
        };
        let note = match brief.kind {
            _ if !objective.is_open() => "",
            _ if !self.is_live(id) => "Behind the veil",
            _ if known && self.passes_test(id).is_some() => "Ready at the round's end",
            Kind::Discredit => "Completes when its target is Compromised",
            _ => "",
        };
        json!({
            "label": self.label(id), "status": objective.status, "note": note,
            "party": objective.pursuers.iter().any(|who| self.sheet(who).player),
            "momentum": momentum.set_by(gm, format_args!("{} momentum", brief.id)), "difficulty": difficulty,
            "shares": shares.collect::<Value>(), "secret": !self.is_shown(id),
            "forms": if gm { self.forms_about_objective(id) } else { Vec::new() },
        })
    }

    fn card(&self, who: Who, id: &str, gm: bool) -> Value {
        let (sheet, character) = (self.sheet(who), &self.state.characters[who]);
        let (open, veiled) = (gm || self.is_open(who), self.is_veiled(who));
        let learned = [Fact::Demeanor, Fact::Domain, Fact::Terms].into_iter();
        let learned = learned.filter(|&fact| character.known.has(fact) && !veiled).map(|fact| self.fact(who, fact));
        let limit = open && self.composure(who) < UNLIMITED;
        json!({
            "id": id, "name": if gm { &sheet.name } else { self.name(who) }, "guise": (gm && veiled).then(|| self.name(who)),
            "player": sheet.player, "spirit": sheet.is_spirit() && (gm || !veiled),
            "stance": character.stance, "acted": character.turn.actions > 0,
            "strife": open.then(|| self.stat(who, Stat::Strife, gm)),
            "composure": limit.then(|| self.attribute_figure(who, Attribute::Composure, gm)),
            "void": open.then(|| self.stat(who, Stat::VoidPoints, gm)),
            "marks": if open { self.marks(who, gm) } else { Vec::new() },
            "learned": learned.collect::<Value>(), "secret": !self.is_open(who),
        })
    }

    fn tray(&self, rolling: &Rolling, ids: &[String], gm: bool) -> Value {
        let (check, pool) = (&rolling.check, rolling.check.pool);
        let shows_tn = gm || self.shows_tn(check);
        let mut known = rolling.clone();
        if !shows_tn {
            known.check.tn = crate::stand_in::TYPICAL_TN;
        }
        let (step, reason) = self.reasoned_step(&known);
        let (verb, picked) = match &step {
            Step::Reroll(places) => ("reroll", places.clone()),
            Step::Keep(places) => ("keep", places.clone()),
            Step::KeepBonus(keep) => ("keep", Vec::from_iter(keep.then_some(0))),
            Step::Bonus(_) => ("bonus", Vec::new()),
        };
        let die = |die: &Die| json!({ "kind": die.kind, "face": die.face, "barred": !pool.allows(die.face) });
        let tn = if gm {
            let terms = Explanation { terms: self.tn_as_rolled(check), title: String::new() };
            Figure::of("TN", terms).set_by(gm, format_args!("tn"))
        } else {
            Figure::bare("TN", check.tn)
        };
        let conditions = self.state.characters[check.who].conditions;
        let late = [(Condition::Centered, check.extras.centered), (Condition::Emboldened, rolling.hand.is_some())];
        let late = late.into_iter().filter(|&(condition, used)| conditions.has(condition) && !used);
        let late = late.map(|(condition, _)| [condition.word().into(), format!("Use {}", condition.title())]);
        let helpers = self.everyone().filter(|&who| {
            let is_helping = self.changes_to(check).any(|modifier| modifier.change == Change::Help(who));
            is_helping && (gm || self.is_seen(who)) && !check.extras.absorbers.contains(&who)
        });
        let absorbing = helpers
            .map(|who| [format!("absorb {}", ids[usize::from(who.0)]), format!("{} takes 1 strife", self.name(who))]);
        let plain = gm || check.targets.iter().all(|&target| self.is_seen(target)) && !self.betrays_veil(check);
        json!({
            "who": ids[usize::from(check.who.0)], "doing": format!("{} {}", self.name(check.who), if plain { self.doing(check) } else { "rolls".into() }),
            "check": format!("{} ({})", check.skill, check.ring), "tn": shows_tn.then_some(tn),
            "secret": check.extras.edges.has(Edge::Secret),
            "dice": rolling.dice.iter().map(die).collect::<Value>(), "bonus": rolling.bonus.as_ref().map(die),
            "kept": rolling.hand.map(|hand| hand.symbols),
            "owed": rolling.hand.iter().flat_map(|hand| hand.owed_kinds()).collect::<Vec<DieKind>>(),
            "keep": pool.keep, "must_reroll": rolling.forced_rerolls(), "may_reroll": pool.may_reroll,
            "by_hand": rolling.by_hand.then(|| super::handfuls(pool)),
            "extras": late.chain(absorbing).collect::<Vec<_>>(),
            "suggestion": { "verb": verb, "dice": picked, "reason": if shows_tn { reason } else { String::new() } },
        })
    }

    fn stat(&self, who: Who, stat: Stat, gm: bool) -> Figure {
        let figure = match stat {
            Stat::Initiative => Figure::of(stat.title(), self.initiative_terms(who)),
            _ => Figure::bare(stat.title(), self.stat_of(who, stat).0),
        };
        figure.set_by(gm, format_args!("{} {}", self.sheet(who).id, stat.word()))
    }

    fn attribute_figure(&self, who: Who, attribute: Attribute, gm: bool) -> Figure {
        let figure = Figure::of(attribute.title(), self.attribute(who, attribute));
        figure.set_by(gm, format_args!("{} {}", self.sheet(who).id, attribute.word()))
    }

    pub(super) fn figures(&self, who: Who, gm: bool) -> Vec<(&'static str, Vec<Figure>)> {
        let sheet = self.sheet(who);
        let rank = |word: &str, title: String, value: u8| {
            Figure::bare(title, value).set_by(gm, format_args!("{} {word}", sheet.id))
        };
        let groups = SkillGroup::ALL.iter().filter_map(|&group| Some((group, sheet.groups[group as usize]?)));
        let skills = Skill::ALL.iter().filter_map(|&skill| Some((skill, sheet.skills[skill as usize]?)));
        let groups = groups.map(|(group, ranks)| rank(group.word(), group.title(), ranks));
        let stats = |stats: &[Stat]| stats.iter().map(|&stat| self.stat(who, stat, gm)).collect();
        let standing: &[Stat] = match sheet.player {
            true => &[Stat::Status, Stat::Honor, Stat::Glory, Stat::SchoolRank],
            false => &[Stat::Combat, Stat::Intrigue, Stat::Status, Stat::Honor, Stat::Glory, Stat::Resisted],
        };
        vec![
            ("Rings", Ring::ALL.iter().map(|&ring| rank(ring.word(), ring.title(), sheet.ring(ring))).collect()),
            ("Attributes", Attribute::ALL.iter().map(|&which| self.attribute_figure(who, which, gm)).collect()),
            ("Now", stats(&[Stat::Strife, Stat::Fatigue, Stat::VoidPoints, Stat::Initiative])),
            ("Skills", groups.chain(skills.map(|(skill, ranks)| rank(skill.word(), skill.title(), ranks))).collect()),
            ("Standing", stats(standing)),
        ]
    }

    pub(crate) fn initiative_terms(&self, who: Who) -> Explanation {
        let mut terms: Explanation = self.bare_initiative(who);
        terms.make(self.initiative(who), || "from the initiative check".into());
        terms
    }

    pub(crate) fn momentum_terms(&self, id: u8) -> Explanation {
        let mut terms = Explanation::default();
        self.everyone().for_each(|who| terms.modify(self.share(id, who), || format!("{}'s share", self.name(who))));
        terms.make(self.objective(id).momentum, || "a head start, or the GM's corrections".into());
        terms
    }
}

//! The board, and a character's sheet.

use veilkeep_engine::{Board, Cell, Keyword, Panel, Seat, Tone, Who, list};

use crate::War;

use crate::sheet::{Attribute, Side};
use crate::state::{Hold, Phase, SEGMENTS, Sight, Stage, Status, Use, inches};
use crate::stats::Derived;

impl War {
    pub(crate) fn lay_out(&self, seat: Seat) -> Board {
        let host = seat == Seat::Gm;
        let shown = |who: Who| host || self.is_seen(who);
        let when = match self.activation() {
            // The Segment would show that someone unseen is still to act.
            Some(activation) if host => {
                format!("Cycle {} · Segment {}", self.state.cycle, SEGMENTS[usize::from(activation.segment)])
            }
            _ if self.state.phase == Phase::Over => "ended".into(),
            _ => format!("Cycle {}", self.state.cycle),
        };
        let mut cast: Vec<Who> = self.present().filter(|&who| shown(who)).collect();
        cast.sort_by_key(|&who| self.sheet(who).side);
        let casters =
            cast.iter().copied().filter(|&who| self.window(who).next().is_some() && (host || self.is_open(who)));
        let effects = self
            .state
            .uses
            .iter()
            .filter(|usage| shown(usage.caster) && (usage.live || self.holds_of(usage.serial).next().is_some()));
        let to_come = self
            .state
            .schedule
            .iter()
            .skip(self.state.turn + 1)
            .filter(|activation| self.combatant(activation.who).is_standing());
        let to_come: Vec<String> =
            to_come.take(5).map(|next| format!("{} ({})", self.sheet(next.who).id, next.points)).collect();
        let then = if to_come.is_empty() { "a new Cycle".into() } else { to_come.join(", ") };
        let panels = vec![
            Panel::new("", cast.iter().map(|&who| self.combatant_row(who, host))),
            Panel::new("", casters.map(|who| self.allotment_row(who, host))),
            Panel::new("", effects.map(|usage| self.effect_row(usage, host))),
            Panel::new("", (host && self.active().is_some()).then(|| vec![Cell::faint(format!("Next: {then}"))])),
        ];
        Board { heading: format!("{} · {when}", self.setup.title), panels }
    }

    fn label(&self, who: Who, host: bool) -> &str {
        if host { &self.sheet(who).id } else { self.name(who) }
    }

    fn combatant_row(&self, who: Who, host: bool) -> Vec<Cell> {
        let (sheet, combatant) = (self.sheet(who), self.combatant(who));
        let open = host || self.is_open(who);
        let marker = if self.active() == Some(who) && open { '▸' } else { ' ' };
        let tone = if combatant.defeated {
            Tone::Faint
        } else if sheet.side == Side::Holy {
            Tone::Good
        } else {
            Tone::Bad
        };
        let pool = |attribute: Attribute| {
            let (value, natural) = (self.current(who, attribute), sheet.natural[attribute as usize]);
            let text = if open { format!("{} {value}/{natural}", &attribute.title()[..1]) } else { String::new() };
            Cell::new(text, if value <= natural / 2 { Tone::Notice } else { Tone::Plain })
        };
        let away = self
            .active()
            .filter(|&active| host && active != who)
            .map(|active| format!(" {}", inches(self.at(active).distance(combatant.at))));
        let mut row =
            vec![Cell::new(format!("{marker} {}", self.label(who, host)), tone), Cell::faint(sheet.side.word())];
        row.extend(Attribute::WORN.map(pool));
        row.push(Cell::faint(format!("{}{}", combatant.at, away.unwrap_or_default())));
        row.push(Cell::new(self.marks(who, open).join(", "), Tone::Notice));
        row
    }

    pub(crate) fn marks(&self, who: Who, open: bool) -> Vec<String> {
        let combatant = self.combatant(who);
        let counted = [(combatant.readied, "ready"), (combatant.falter, "Falter"), (combatant.inspiration, "Insp.")];
        let counted = counted
            .into_iter()
            .filter(|&(number, _)| open && number > 0)
            .map(|(number, what)| format!("{what} {number}"));
        let status = Some(combatant.status()).filter(|&status| status != Status::Normal).map(Keyword::title);
        let conditions = self.conditions(who).into_iter().filter(|&what| open || what != "weary").map(String::from);
        status
            .into_iter()
            .chain(conditions)
            .chain((combatant.sight != Sight::Seen).then(|| "hidden".into()))
            .chain(counted)
            .collect()
    }

    /// What is Ongoing, what is Immediate, and what has ended or been lowered but still counts.
    pub(crate) fn allotment_parts(&self, who: Who) -> [i32; 3] {
        let sum = |counts: &dyn Fn(&Use) -> i32| self.window(who).map(counts).sum::<i32>();
        let ongoing = sum(&|usage| if usage.live { self.cost(usage) } else { 0 });
        let immediate = sum(&|usage| if self.effect(usage.effect).is_ongoing() { 0 } else { usage.peak });
        [ongoing, immediate, self.allotted(who) - ongoing - immediate]
    }

    fn allotment_row(&self, who: Who, host: bool) -> Vec<Cell> {
        let (total, resolve) = (self.allotted(who), self.current(who, Attribute::Resolve));
        let [ongoing, immediate, ended] = self.allotment_parts(who);
        let parts = [(ongoing, "ongoing"), (immediate, "immediate"), (ended, "ended or lowered")];
        let legend: Vec<String> =
            parts.iter().filter(|part| part.0 > 0).map(|(amount, what)| format!("{amount} {what}")).collect();
        let (tone, note) = if total > resolve { (Tone::Bad, " overdrawn") } else { (Tone::Plain, "") };
        let bar = Cell::Bar(parts.map(|part| part.0.into()), resolve.max(total).into(), tone);
        vec![
            Cell::plain(format!("  {}", self.label(who, host))),
            bar,
            Cell::new(format!("{total}/{resolve} allotted{note}"), tone),
            Cell::faint(legend.join(", ")),
        ]
    }

    fn effect_row(&self, usage: &Use, host: bool) -> Vec<Cell> {
        let (effect, version) = (self.effect(usage.effect), self.version(usage));
        let target = |hold: &Hold| {
            let state = match hold.stage {
                Stage::Owed(_) => " (Check owed)",
                Stage::Waiting => " (not landed)",
                _ if !host && !self.is_seen(hold.target) => "",
                _ if !self.reaches(usage, hold.target) => " (out of Range)",
                _ if host && !self.is_figured(usage, hold.target) => " (not figured)",
                _ => "",
            };
            format!("{}{state}", self.label(hold.target, host))
        };
        let targets = self
            .holds_of(usage.serial)
            .filter(|hold| host || self.shows_target(usage, hold.target))
            .map(target)
            .collect::<Vec<_>>();
        let size = if host || self.is_open(usage.caster) { format!(", {}", self.cost(usage)) } else { String::new() };
        let name = format!(
            "{}{}",
            if host { &effect.id } else { &version.name },
            if effect.stand_in { " (stand-in)" } else { "" }
        );
        let on = if targets.is_empty() { String::new() } else { format!("on {}", list(targets)) };
        vec![
            Cell::faint(format!("  {}", self.label(usage.caster, host))),
            Cell::plain(name),
            Cell::faint(format!("Tier {}{size}", version.tier)),
            Cell::plain(on),
        ]
    }

    pub(crate) fn what_lasts(&self, who: Who) -> Vec<String> {
        let worn =
            Attribute::WORN.into_iter().map(|attribute| (attribute, self.combatant(who).wear[attribute as usize]));
        worn.filter(|(_, wear)| *wear > 0).map(|(attribute, wear)| format!("{wear} Wear to {attribute}")).collect()
    }

    pub(crate) fn lay_out_sheet(&self, who: Who) -> Panel {
        let (sheet, combatant) = (self.sheet(who), self.combatant(who));
        let attribute = |&attribute: &Attribute| match (self.current(who, attribute), sheet.natural[attribute as usize])
        {
            (current, natural) if current == natural => format!("{attribute} {current}"),
            (current, natural) => format!("{attribute} {current}/{natural}"),
        };
        let derived = Derived::ALL.iter().map(|&derived| format!("{derived} {}", self.derived::<i32>(who, derived)));
        let mut now = vec![
            format!("at {}", combatant.at),
            veilkeep_engine::count(self.ap(who), "point"),
            format!("Exertion {}", combatant.exertion),
        ];
        now.extend(self.marks(who, true));
        let facts = [
            ("Attributes", Attribute::ALL.iter().map(attribute).collect::<Vec<_>>().join(", ")),
            ("Derived", derived.collect::<Vec<_>>().join(", ")),
            ("Now", now.join(", ")),
        ];
        let role = if sheet.ministering { " Ministering Spirit" } else { "" };
        let mut panel =
            Panel::facts(format!("{} ({} Tier {}{role})", sheet.name, sheet.side.word(), sheet.tier), facts);
        panel.rows.extend(self.known_effect_rows(who));
        panel
    }

    pub(crate) fn known_effect_rows(&self, who: Who) -> Vec<Vec<Cell>> {
        let (sheet, mut rows) = (self.sheet(who), Vec::new());
        for effect in sheet.knows.iter().map(|&effect| self.effect(effect)) {
            let resist = effect.resist.map_or(String::new(), |attribute| format!("; {attribute} resists"));
            let stand_in = if effect.stand_in { "; stand-in numbers" } else { "" };
            for version in effect.versions.iter().filter(|version| version.tier <= sheet.tier) {
                let (tier, allotment, targets) = (version.tier, version.allotment, effect.targets.word());
                let text = format!(
                    "Tier {tier}, Allotment {allotment}, {} on {targets}: {}{resist}{stand_in}",
                    effect.duration,
                    version.summary()
                );
                rows.push(vec![Cell::new(&effect.id, Tone::Strong), Cell::plain(text)]);
            }
        }
        rows
    }
}

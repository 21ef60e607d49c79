//! Exact odds for the Check at hand, or for one that a command would lead to.

use veilkeep_engine::{Error, Explanation, Group, Panel, Terms, Who, Words, percent};

use super::worth::Casting;
use crate::War;
use crate::command::{Deed, Order, Roll};

use crate::odds::Nets;
use crate::roll::FULL_RESIST;

/// A Check that is owed or supposed.
pub enum Supposed<'a> {
    Resist(Casting<'a>, Who, Roll),
    Strike(Who, Who, Roll),
}

impl War {
    /// Reads a command that leads to Checks. With no words, they are the ones owed.
    pub(crate) fn suppose(&self, words: &mut Words<'_>) -> Result<Vec<Supposed<'_>>, Error> {
        words.offer(self.setup.sheets.iter().map(|sheet| &sheet.id));
        let owed = |hold: &crate::state::Hold, roll| {
            Supposed::Resist(self.casting(self.usage(hold.serial)), hold.target, roll)
        };
        let checks: Vec<Supposed<'_>> = match (!words.is_done()).then(|| self.read_order(words)).transpose()? {
            None => {
                self.state.holds.iter().filter(|hold| hold.is_owed()).map(|hold| owed(hold, Roll::default())).collect()
            }
            Some(Order::Resists(who, effect, roll)) => {
                self.owed_by(who, effect).map(|hold| owed(&hold, roll)).into_iter().collect()
            }
            Some(Order::Act(who, Deed::Strike(target, _, roll))) => vec![Supposed::Strike(who, target, roll)],
            Some(Order::Act(caster, Deed::Initiate(cast) | Deed::Extend(cast)))
                if self.effect(cast.effect).resist.is_some() =>
            {
                let (effect, usage) =
                    (self.effect(cast.effect), self.live_use(caster, cast.effect).filter(|_| cast.tier.is_none()));
                let version = usage
                    .map(|usage| self.version(usage))
                    .or_else(|| self.version_for(&cast))
                    .ok_or_else(|| Error::Input("That effect has no version of that Tier.".into()))?;
                let allot = cast.allot.or(usage.map(|usage| usage.allot)).unwrap_or(version.allotment.span().0);
                let centre = cast.spot.or(cast.moving).unwrap_or(self.at(caster));
                let covered = |&other: &Who| self.would_cover(caster, cast.effect, centre, other);
                let targets: Group =
                    if effect.is_area() { self.present().filter(covered).collect() } else { cast.targets };
                targets
                    .iter()
                    .map(|target| {
                        Supposed::Resist(
                            Casting { caster, effect: cast.effect, version, allot },
                            target,
                            Roll::default(),
                        )
                    })
                    .collect()
            }
            Some(_) => Vec::new(),
        };
        if checks.is_empty() {
            return Err(Error::Input(
                "No Check comes of that. Name a Strike, or an effect that is Resisted and its Target.".into(),
            ));
        }
        Ok(checks)
    }

    pub(crate) fn explain_check(&self, supposed: &Supposed<'_>) -> Explanation {
        let (mut terms, roll, title): (Explanation, _, _) = match *supposed {
            Supposed::Resist(Casting { caster, effect, version, allot }, target, ref roll) => (
                self.resist_adjustments(caster, effect, allot, target),
                roll,
                format!("{} against {}", self.name(target), version.name),
            ),
            Supposed::Strike(who, target, ref roll) => (
                self.strike_adjustments(who, target),
                roll,
                format!("{} Striking {}", self.name(who), self.name(target)),
            ),
        };
        terms.modify(roll.adjustments, || "the Host's".into());
        terms.titled(format!("Adjustments for {title}"))
    }

    pub(super) fn report_odds(&self, words: &mut Words<'_>) -> Result<Vec<Panel>, Error> {
        let checks = self.suppose(words)?;
        let mut panels = Vec::new();
        for supposed in &checks {
            let terms = self.explain_check(supposed);
            let adjustments = ("Held", terms.to_string());
            let chart =
                match *supposed {
                    Supposed::Strike(who, target, ref roll) => {
                        let nets = Nets::of(roll.on(self.strike_check(who, target)));
                        let (dealt, taken) = self.expected_blows(who, target, &nets);
                        let facts = [
                            adjustments,
                            ("Hits", percent(nets.mean(|net| (net > 0).into()))),
                            ("Mean Wear", format!("{dealt:.1} dealt, {taken:.1} taken back")),
                        ];
                        panels.push(Panel::facts(&terms.title, facts));
                        nets.chart("Net", 1, "Hits")
                    }
                    Supposed::Resist(casting, target, ref roll) => {
                        panels.push(Panel::facts(&terms.title, [adjustments]));
                        panels.push(self.by_allotment(casting, target, roll));
                        Nets::of(roll.on(self.resist_check(casting.caster, casting.effect, casting.allot, target)))
                            .chart("Net", FULL_RESIST, "Resisted")
                    }
                };
            panels.extend((checks.len() == 1).then_some(chart));
        }
        Ok(panels)
    }

    fn by_allotment(&self, Casting { caster, effect, version, allot }: Casting<'_>, target: Who, roll: &Roll) -> Panel {
        let (least, most) = version.allotment.span();
        let check = |size| roll.on(self.resist_check(caster, effect, size, target));
        let sizes = (least / 10..=most / 10).map(|tens| if tens == allot / 10 { allot } else { least.max(10 * tens) });
        Nets::by_allotment(sizes, allot, check, |nets| {
            let wear = version.wear.iter().map(|&(attribute, amount)| {
                format!("{:.1} Wear to {attribute}", self.expected(caster, amount, Some(nets)))
            });
            let falter =
                version.falter.map(|amount| format!("{:.1} Falter", self.expected(caster, amount, Some(nets))));
            wear.chain(falter).collect::<Vec<_>>().join(", ")
        })
    }
}

//! Exact odds for the Check at hand, or for one that a command would lead to.

use veilkeep_engine::{Chance, Error, Explanation, Figure, Group, Handful, Outlook, Panel, Terms, Who, Words, percent};

use super::worth::Casting;
use crate::War;
use crate::command::{Deed, Order, Roll};

use crate::odds::Nets;
use crate::roll::{Check, FULL_RESIST};
use crate::state::Hold;

/// A Check that is owed or supposed.
pub enum Supposed<'a> {
    Resist(Casting<'a>, Who, Roll),
    Strike(Who, Who, Roll),
}

impl War {
    /// Reads a command that leads to Checks. With no words, they are the ones owed.
    pub(crate) fn suppose(&self, words: &mut Words<'_>) -> Result<Vec<Supposed<'_>>, Error> {
        words.offer(self.setup.sheets.iter().map(|sheet| &sheet.id));
        let owed = |hold: &Hold, roll| Supposed::Resist(self.casting(self.usage(hold.serial)), hold.target, roll);
        let checks: Vec<Supposed<'_>> = match (!words.is_done()).then(|| self.read_order(words)).transpose()? {
            None => {
                self.state.holds.iter().filter(|hold| hold.is_owed()).map(|hold| owed(hold, Roll::default())).collect()
            }
            Some(Order::Resists(who, effect, roll)) => {
                self.owed_by(who, effect).map(|hold| owed(&hold, roll)).into_iter().collect()
            }
            Some(Order::Act(caster, Deed::Flex(effect, allot))) if self.effect(effect).resist.is_some() => {
                let holds = self.live_use(caster, effect).into_iter().flat_map(|usage| self.holds_of(usage.serial));
                let flexed = |hold: &Hold| Casting { allot, ..self.casting(self.usage(hold.serial)) };
                holds.map(|hold| Supposed::Resist(flexed(hold), hold.target, Roll::default())).collect()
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

    fn check_of(&self, supposed: &Supposed<'_>) -> Check {
        match *supposed {
            Supposed::Strike(who, target, ref roll) => roll.on(self.strike_check(who, target)),
            Supposed::Resist(Casting { caster, effect, allot, .. }, target, ref roll) => {
                roll.on(self.resist_check(caster, effect, allot, target))
            }
        }
    }

    fn mean_blows(&self, striker: Who, target: Who, nets: &Nets) -> String {
        let (dealt, taken) = self.expected_blows(striker, target, nets);
        format!("{dealt:.1} dealt, {taken:.1} taken back")
    }

    fn mean_result(&self, Casting { caster, version, .. }: Casting<'_>, nets: &Nets) -> String {
        let mean = |amount| self.expected(caster, amount, Some(nets));
        let wear = version.wear.iter().map(|&(attribute, amount)| format!("{:.1} Wear to {attribute}", mean(amount)));
        wear.chain(version.falter.map(|amount| format!("{:.1} Falter", mean(amount)))).collect::<Vec<_>>().join(", ")
    }

    /// A player gets no chance that rests on someone's hidden numbers.
    pub(crate) fn outlook_of(&self, checks: &[Supposed<'_>], host: bool) -> Outlook {
        let chance = |supposed: &Supposed<'_>| {
            let check = self.check_of(supposed);
            let nets = if check.boon == 0 { Nets::shared(check) } else { &Nets::of(check) };
            let (label, chance, mean, parties) = match *supposed {
                Supposed::Strike(who, target, _) => {
                    let (hits, mean) = (nets.mean(|net| (net > 0).into()), self.mean_blows(who, target, nets));
                    (format!("{} is Hit", self.name(target)), hits, mean, [who, target])
                }
                Supposed::Resist(casting, target, _) => {
                    let label = format!("{} Resists wholly", self.name(target));
                    (label, nets.resisted, self.mean_result(casting, nets), [casting.caster, target])
                }
            };
            let plain = host || parties.iter().all(|&who| self.is_open(who));
            let note = if plain && !mean.is_empty() { format!("On average: {mean}") } else { String::new() };
            let figure = plain.then(|| Figure::of("Adjustments", self.explain_check(supposed)));
            Chance { label, chance: plain.then_some(chance), figure, note }
        };
        let faces = || (1..=12).map(|face: u8| face.to_string()).collect();
        let handful = |supposed| Handful { kind: "d12", count: self.check_of(supposed).dice(), faces: faces() };
        let dice = checks.iter().take(1).map(handful).collect();
        Outlook { chances: checks.iter().map(chance).collect(), dice, ..Outlook::default() }
    }

    pub(super) fn report_odds(&self, words: &mut Words<'_>) -> Result<Vec<Panel>, Error> {
        let checks = self.suppose(words)?;
        let mut panels = Vec::new();
        for supposed in &checks {
            let terms = self.explain_check(supposed);
            let adjustments = ("Held", terms.to_string());
            let nets = Nets::of(self.check_of(supposed));
            let chart = match *supposed {
                Supposed::Strike(who, target, _) => {
                    let facts = [
                        adjustments,
                        ("Hits", percent(nets.mean(|net| (net > 0).into()))),
                        ("Mean Wear", self.mean_blows(who, target, &nets)),
                    ];
                    panels.push(Panel::facts(&terms.title, facts));
                    nets.chart("Net", 1, "Hits")
                }
                Supposed::Resist(casting, target, ref roll) => {
                    panels.push(Panel::facts(&terms.title, [adjustments]));
                    panels.push(self.by_allotment(casting, target, roll));
                    nets.chart("Net", FULL_RESIST, "Resisted")
                }
            };
            panels.extend((checks.len() == 1).then_some(chart));
        }
        Ok(panels)
    }

    fn by_allotment(&self, casting: Casting<'_>, target: Who, roll: &Roll) -> Panel {
        let Casting { caster, effect, version, allot } = casting;
        let (least, most) = version.allotment.span();
        let check = |size| roll.on(self.resist_check(caster, effect, size, target));
        let sizes = (least / 10..=most / 10).map(|tens| if tens == allot / 10 { allot } else { least.max(10 * tens) });
        Nets::by_allotment(sizes, allot, check, |nets| self.mean_result(casting, nets))
    }
}

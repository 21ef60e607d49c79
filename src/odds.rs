//! `veilkeep odds`: exact chances away from any scene.

use clap::value_parser;
use serde_json::{Value, json};
use veilkeep_engine::{Cell, Error, Panel, Tone, count, percent};
use veilkeep_intrigue::odds::{Goal, MAX_GOAL, chance, chart};
use veilkeep_intrigue::{DieKind, MAX_DICE, Pool};
use veilkeep_war::odds::{Amount, Check, FULL_RESIST, MAX_BOON, Nets, ladder, resist_gap};

use crate::output::{Output, panels};

#[derive(clap::Subcommand)]
pub enum Args {
    /// An Otherworldly Encounters check, with the best rerolls and keeps.
    Check(CheckArgs),
    /// Every ring from 1 to 5 and skill from 0 to 5, at TN 1 to 8.
    Table,
    /// A Spiritual Effects Resist Check.
    Resist(ResistArgs),
}

fn dice() -> clap::builder::RangedI64ValueParser<u8> {
    value_parser!(u8).range(0..=i64::from(MAX_DICE))
}

fn symbols(least: i64) -> clap::builder::RangedI64ValueParser<u8> {
    value_parser!(u8).range(least..=i64::from(MAX_GOAL))
}

#[derive(clap::Args)]
pub struct CheckArgs {
    /// The ring's value.
    #[arg(long, value_name = "N", value_parser = dice())]
    ring: u8,
    /// Ranks in the skill.
    #[arg(long, value_name = "N", value_parser = dice(), default_value_t = 0)]
    skill: u8,
    /// Successes needed.
    #[arg(long, value_name = "N", value_parser = symbols(1))]
    tn: u8,
    /// Opportunities needed as well.
    #[arg(long, value_name = "N", value_parser = symbols(0), default_value_t = 0)]
    opportunities: u8,
    /// The most strife that may be kept.
    #[arg(long, value_name = "N", value_parser = symbols(0))]
    max_strife: Option<u8>,
    /// No die that shows strife may be kept.
    #[arg(long)]
    compromised: bool,
    /// Spend a Void point.
    #[arg(long)]
    void_point: bool,
    /// Helpers who have a rank in the skill.
    #[arg(long, value_name = "N", value_parser = dice(), default_value_t = 0)]
    skilled_help: u8,
    /// Helpers who have none.
    #[arg(long, value_name = "N", value_parser = dice(), default_value_t = 0)]
    unskilled_help: u8,
    /// Up to two dice may be rerolled.
    #[arg(long)]
    distinction: bool,
    /// Two successes must be rerolled.
    #[arg(long)]
    adversity: bool,
}

#[derive(clap::Args)]
pub struct ResistArgs {
    /// The Target's Current value of the attribute that resists.
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = value_parser!(i32).range(-40..=9999))]
    attribute: i32,
    /// The effect's Allotment.
    #[arg(long, value_name = "N", value_parser = value_parser!(i32).range(0..=9999))]
    allotment: i32,
    /// The Target's Boon.
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(i32).range(0..=i64::from(MAX_BOON)))]
    boon: i32,
    /// The Target's Bane.
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(i32).range(0..=i64::from(MAX_BOON)))]
    bane: i32,
    /// The effect's Wear, such as 6(2), to give its mean.
    #[arg(long, value_name = "X(Y)", value_parser = parse_wear)]
    wear: Option<Amount>,
    /// House rule: an Adjustment moves one pip.
    #[arg(long)]
    adjust_by_pips: bool,
    /// House rule: the gap is the number of Adjustments.
    #[arg(long)]
    adjust_one_for_one: bool,
}

fn parse_wear(text: &str) -> Result<Amount, &'static str> {
    Amount::parse(text)
        .filter(|amount| !matches!(amount, Amount::Share { .. }))
        .ok_or("write a number, or a scaled amount such as 6(2)")
}

pub fn run(args: &Args, out: Output) -> Result<(), Error> {
    match args {
        Args::Check(args) => check(args, out),
        Args::Table => table(out),
        Args::Resist(args) => {
            resist(args, out);
            Ok(())
        }
    }
}

fn check(args: &CheckArgs, out: Output) -> Result<(), Error> {
    let mut pool = Pool { compromised: args.compromised, ..Pool::new(args.ring, args.skill) };
    (0..args.unskilled_help + u8::from(args.void_point)).for_each(|_| pool.boost(DieKind::Ring));
    (0..args.skilled_help).for_each(|_| pool.boost(DieKind::Skill));
    pool.apply_traits(args.distinction, args.adversity);
    let goal = Goal { tn: args.tn, opportunities: args.opportunities, max_strife: args.max_strife };
    let chance = chance(pool, goal)?;
    let chart = (!out.json).then(|| chart(pool, goal, 0)).transpose()?;
    let facts = Panel::facts(format!("{} to reach {goal}", percent(chance)), [("Pool", pool.to_string())]);
    out.show(|| json!({ "chance": chance }), || panels(&[facts, chart.unwrap_or_default()]));
    Ok(())
}

fn table(out: Output) -> Result<(), Error> {
    let mut rows = Vec::new();
    for (ring, skill) in (1..=5).flat_map(|ring| (0..=5).map(move |skill| (ring, skill))) {
        rows.push((
            ring,
            skill,
            (1..=8).map(|tn| chance(Pool::new(ring, skill), Goal::tn(tn))).collect::<Result<Vec<f64>, Error>>()?,
        ));
    }
    let cells = || {
        rows.iter().flat_map(|(ring, skill, chances)| {
            (1..)
                .zip(chances)
                .map(move |(tn, chance)| json!({ "ring": ring, "skill": skill, "tn": tn, "chance": chance }))
        })
    };
    let text = || {
        let head = ["Ring".into(), "Skill".into()]
            .into_iter()
            .chain((1..=8).map(|tn| format!("  TN {tn}")))
            .map(Cell::faint)
            .collect();
        let row = |(ring, skill, chances): &(u8, u8, Vec<f64>)| {
            let label = [ring, skill].map(|number| Cell::new(number.to_string(), Tone::Strong));
            label
                .into_iter()
                .chain(chances.iter().map(|&chance| Cell::plain(format!("{:>6}", percent(chance)))))
                .collect()
        };
        panels(&[Panel::new(
            "Chance of success, keeping for the most successes",
            std::iter::once(head).chain(rows.iter().map(row)),
        )])
    };
    out.show(|| cells().collect(), text);
    Ok(())
}

fn resist(args: &ResistArgs, out: Output) {
    let check_at = |allotment| {
        let adjustments = ladder(resist_gap(args.attribute, allotment), args.adjust_one_for_one);
        Check { adjustments, boon: args.boon - args.bane, no_passes: false, by_pips: args.adjust_by_pips }
    };
    let (adjustments, nets) = (check_at(args.allotment).adjustments, Nets::of(check_at(args.allotment)));
    let mean_wear = |nets: &Nets| args.wear.map(|wear| nets.mean_unresisted(wear, |_| 0));
    let json = || {
        let net: Value = nets.chances.iter().map(|(net, chance)| (net.to_string(), *chance)).collect();
        json!({ "adjustments": adjustments, "resisted": nets.resisted, "net": net, "wear": mean_wear(&nets) })
    };
    let text = || {
        let held = match adjustments {
            0 => "none".into(),
            held => {
                format!("{} for the {}", count(held.abs(), "Adjustment"), if held > 0 { "Target" } else { "caster" })
            }
        };
        let near = (-3..=3).map(|step| args.allotment + 10 * step).filter(|&allotment| allotment >= 0);
        let by_allotment = Nets::by_allotment(near, args.allotment, check_at, |nets| {
            mean_wear(nets).map_or(String::new(), |wear| format!("{wear:.1} Wear"))
        });
        panels(&[
            Panel::facts(format!("{} to Resist wholly", percent(nets.resisted)), [("Held", held)]),
            nets.chart("Net", FULL_RESIST, "Resisted"),
            by_allotment,
        ])
    };
    out.show(json, text);
}

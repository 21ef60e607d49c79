//! The best next step for dice that are on the table.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Goal;
use super::prospect::Prospects;
use super::table::Rolls;
use crate::check::Rolling;
use crate::dice::{Die, DieKind, Hand};

/// One choice about the dice. Places count from 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Reroll(Vec<usize>),
    Keep(Vec<usize>),
    Bonus(DieKind),
    KeepBonus(bool),
}

/// What bonus successes are good for.
#[derive(Clone, Copy, PartialEq)]
pub enum Earn {
    Nothing,
    Momentum,
    /// Momentum, in Fire stance.
    WithFire,
}

/// How many further points of momentum a tie-break looks ahead to.
const MOMENTUM_STEPS: u8 = 8;

/// A chance as a number that sorts, with rounding errors gone so that equal chances tie.
fn rank(chance: f64) -> i64 {
    (chance * 1e13).round() as i64
}

/// Visits each way to pick up to `most` of the `eligible` dice. Dice that look alike are not told apart.
fn each_pick(dice: &[Die], eligible: impl Fn(Die) -> bool, most: usize, mut visit: impl FnMut(&[usize])) {
    fn extend(groups: &[Vec<usize>], picked: &mut Vec<usize>, most: usize, visit: &mut impl FnMut(&[usize])) {
        let Some((group, rest)) = groups.split_first() else { return visit(picked) };
        let before = picked.len();
        extend(rest, picked, most, visit);
        for &place in group.iter().take(most - before) {
            picked.push(place);
            extend(rest, picked, most, visit);
        }
        picked.truncate(before);
    }
    let mut groups = BTreeMap::<Die, Vec<usize>>::new();
    dice.iter()
        .enumerate()
        .filter(|(_, die)| eligible(**die))
        .for_each(|(place, die)| groups.entry(*die).or_default().push(place));
    extend(&groups.into_values().collect::<Vec<_>>(), &mut Vec::new(), most, &mut visit);
}

/// The pick with the highest merit, in table order.
fn best_pick<M: Ord>(
    dice: &[Die],
    eligible: impl Fn(Die) -> bool,
    most: usize,
    mut merit: impl FnMut(&[usize]) -> M,
) -> (Vec<usize>, M) {
    let mut best = (Vec::new(), merit(&[]));
    each_pick(dice, eligible, most, |picked| {
        let merit = merit(picked);
        if merit > best.1 {
            best = (picked.to_vec(), merit);
        }
    });
    best.0.sort_unstable();
    best
}

/// The step with the best chance of `goal`, and that chance. Ties go to reaching the TN at all, then to the most
/// momentum if bonus successes `earn` any, then to less strife and more opportunities.
pub fn best_step(rolling: &Rolling, mut goal: Goal, earn: Earn) -> (Step, f64) {
    let pool = rolling.check.pool;
    if pool.size() > goal.max_dice() {
        goal = Goal::tn(goal.tn);
    }
    let (mut wanted, mut bare) = (Prospects::new(pool, goal), Prospects::new(pool, Goal::tn(goal.tn)));
    if let (Some(hand), None) = (rolling.hand, rolling.bonus) {
        let mut merit = |kind| (rank(wanted.rolling(hand, kind)), kind);
        let kind = hand.owed_kinds().max_by_key(|&kind| merit(kind)).unwrap_or(DieKind::Skill);
        return (Step::Bonus(kind), wanted.of(hand));
    }
    if rolling.hand.is_none()
        && let Some(found) = best_reroll(rolling, goal)
    {
        return found;
    }
    let steps = if earn == Earn::Nothing { 0 } else { MOMENTUM_STEPS };
    let mut beyond: Vec<Prospects> =
        (1..=steps).map(|step| Prospects::new(pool, Goal::tn(goal.tn + 2 * step))).collect();
    let mut merit = |hand: Hand| {
        let mut counted = hand;
        if earn == Earn::WithFire && hand.symbols.successes >= goal.tn {
            counted.symbols.successes += hand.symbols.strife;
        }
        let momentum: f64 = beyond.iter_mut().map(|prospects| prospects.of(counted)).sum();
        (
            rank(wanted.of(hand)),
            rank(bare.of(hand)),
            rank(momentum),
            Reverse(hand.symbols.strife),
            hand.symbols.opportunities,
            hand.symbols.successes,
        )
    };
    let (step, hand) = if let (Some(hand), Some(die)) = (rolling.hand, rolling.bonus) {
        let keep = pool.allows(die.face) && merit(hand.with(die)) > merit(hand);
        (Step::KeepBonus(keep), if keep { hand.with(die) } else { hand })
    } else {
        let hand_of =
            |places: &[usize]| places.iter().fold(Hand::default(), |hand, &place| hand.with(rolling.dice[place]));
        let legal_merit =
            |places: &[usize]| (pool.compromised || !places.is_empty(), merit(hand_of(places)), Reverse(places.len()));
        let (places, _) = best_pick(&rolling.dice, |die| pool.allows(die.face), pool.keep.into(), legal_merit);
        let hand = hand_of(&places);
        (Step::Keep(places), hand)
    };
    (step, wanted.of(hand))
}

/// The best dice to reroll, unless none is owed and none would help.
fn best_reroll(rolling: &Rolling, goal: Goal) -> Option<(Step, f64)> {
    let (pool, dice, forced) = (rolling.check.pool, &rolling.dice, rolling.forced_rerolls());
    let most = if forced > 0 { forced } else { pool.may_reroll.into() };
    if most == 0 {
        return None;
    }
    // Once the goal is safe, rerolls go toward bonus successes.
    let mut tables = [goal, Goal::tn(goal.tn), Goal::tn(goal.tn.saturating_add(2))].map(|goal| {
        let rolls = Rolls::new(pool, goal);
        let kept = rolls.after_keeping(&mut Prospects::new(pool, goal));
        let values = rolls.after_free_rerolls(kept, if forced > 0 { pool.may_reroll } else { 0 }, true);
        (rolls, BTreeMap::from([(Vec::new(), values)]))
    });
    let merit = |places: &[usize]| {
        let mut kinds: Vec<DieKind> = places.iter().map(|&place| dice[place].kind).collect();
        kinds.sort_unstable();
        let chances = tables.each_mut().map(|(rolls, without)| {
            for taken in 1..=kinds.len() {
                if !without.contains_key(&kinds[..taken]) {
                    let values = rolls.unrolled(&without[&kinds[..taken - 1]], kinds[taken - 1]);
                    without.insert(kinds[..taken].to_vec(), values);
                }
            }
            let rest = dice.iter().enumerate().filter(|(place, _)| !places.contains(place)).map(|(_, die)| *die);
            rank(rolls.value_of(&without[&kinds], rest))
        });
        (places.len() >= forced, chances, Reverse(places.len()))
    };
    let (places, (_, chances, _)) = best_pick(dice, |die| forced == 0 || die.face.succeeds(), most, merit);
    (!places.is_empty()).then(|| (Step::Reroll(places), chances[0] as f64 / 1e13))
}

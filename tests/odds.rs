//! Holds the exact odds against twins that list every roll and every choice, and share no code with them.

use std::collections::HashMap;

use rand::RngExt;
use veilkeep_intrigue::odds::{Goal, chance};
use veilkeep_intrigue::{DieKind, Pool};
use veilkeep_war::odds::{Check, Nets, ladder};

const RING: &[&str] = &["", "ot", "o", "st", "s", "et"];
const SKILL: &[&str] = &["", "", "o", "o", "o", "st", "st", "s", "s", "so", "et", "e"];
/// Explosions this deep change no chance in the twelfth decimal.
const DEPTH: u8 = 18;

/// Whether it is a skill die, and its face.
type Die = (bool, &'static str);
/// Successes, opportunities, strife, and the ring and skill dice still owed.
type Held = [u8; 5];

fn sides(skill: bool) -> impl ExactSizeIterator<Item = Die> {
    (if skill { SKILL } else { RING }).iter().map(move |&face| (skill, face))
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let sides = values.len() as f64;
    values.sum::<f64>() / sides
}

fn subsets(size: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..1 << size).map(move |bits| (0..size).filter(|place| bits >> place & 1 == 1).collect())
}

struct Twin {
    pool: Pool,
    goal: Goal,
    bonuses: HashMap<(Held, u8), f64>,
    keeps: HashMap<(Vec<Die>, u8), f64>,
}

impl Twin {
    fn keeping(&self, mut held: Held, (skill, face): Die) -> Option<Held> {
        let has = |symbols: &str| u8::from(face.contains(|c| symbols.contains(c)));
        (held[0], held[1], held[2]) = (held[0] + has("se"), held[1] + has("o"), held[2] + has("t"));
        held[3 + usize::from(skill)] += has("e");
        (!self.pool.compromised || has("t") == 0).then_some(held)
    }

    fn bonus(&mut self, held: Held, depth: u8) -> f64 {
        let met = held[0] >= self.goal.tn
            && held[1] >= self.goal.opportunities
            && held[2] <= self.goal.max_strife.unwrap_or(99);
        if met || depth == 0 {
            return f64::from(u8::from(met));
        }
        if let Some(&known) = self.bonuses.get(&(held, depth)) {
            return known;
        }
        let mut best = 0.0;
        for skill in [false, true].into_iter().filter(|&skill| held[3 + usize::from(skill)] > 0) {
            let mut rest = held;
            rest[3 + usize::from(skill)] -= 1;
            let after = |die| {
                self.keeping(rest, die).map_or(0.0, |kept| self.bonus(kept, depth - 1)).max(self.bonus(rest, depth - 1))
            };
            best = mean(sides(skill).map(after)).max(best);
        }
        self.bonuses.insert((held, depth), best);
        best
    }

    /// The value of dice with the places in `unrolled` still to roll. Stage 0 is the adversity, 1 the free rerolls, 2
    /// the keep.
    fn roll(&mut self, mut dice: Vec<Die>, unrolled: &[usize], stage: u8) -> f64 {
        if let Some((&place, rest)) = unrolled.split_first() {
            return mean(
                sides(dice[place].0)
                    .map(|die| self.roll([&dice[..place], &[die], &dice[place + 1..]].concat(), rest, stage)),
            );
        }
        dice.sort_unstable();
        if let Some(&known) = self.keeps.get(&(dice.clone(), stage)) {
            return known;
        }
        let succeeds = |&place: &usize| dice[place].1.contains(['s', 'e']);
        let forced = (0..dice.len()).filter(succeeds).count().min(self.pool.must_reroll.into());
        let value = |places: Vec<usize>| match stage {
            0 if places.len() == forced && places.iter().all(succeeds) => self.roll(dice.clone(), &places, 1),
            1 if places.len() <= self.pool.may_reroll.into() => self.roll(dice.clone(), &places, 2),
            2 if places.len() <= self.pool.keep.into() => places
                .iter()
                .try_fold([0; 5], |held, &place| self.keeping(held, dice[place]))
                .map_or(0.0, |held| self.bonus(held, DEPTH + self.pool.keep)),
            _ => 0.0,
        };
        let best = subsets(dice.len()).map(value).fold(0.0, f64::max);
        self.keeps.insert((dice, stage), best);
        best
    }
}

#[test]
fn check_odds_agree_with_listing_every_roll() {
    let dice = &mut veilkeep_engine::dice(3, 0);
    for _ in 0..120 {
        let mut pool = Pool::new(dice.random_range(1..=2), dice.random_range(0..=2));
        if pool.size() < 4 && dice.random() {
            pool.boost(if dice.random() { DieKind::Ring } else { DieKind::Skill });
        }
        (pool.compromised, pool.must_reroll, pool.may_reroll) =
            (dice.random_bool(0.2), 2 * u8::from(dice.random_bool(0.3)), dice.random_range(0..=3));
        let goal = Goal {
            tn: dice.random_range(1..=4),
            opportunities: dice.random_range(0..=2),
            max_strife: dice.random_bool(0.5).then(|| dice.random_range(0..=2)),
        };
        let unrolled: Vec<Die> = (0..pool.size()).map(|place| (place >= pool.ring, "")).collect();
        let listed = Twin { pool, goal, bonuses: HashMap::new(), keeps: HashMap::new() }.roll(
            unrolled,
            &Vec::from_iter(0..pool.size().into()),
            0,
        );
        let solved = chance(pool, goal).unwrap();
        assert!((solved - listed).abs() < 1e-11, "{pool}, {goal}: {solved} against {listed}");
    }
}

#[test]
fn dice_explode_only_after_they_are_kept() {
    assert_eq!(format!("{:.2}", 100.0 * chance(Pool::new(1, 5), Goal::tn(2)).unwrap()), "38.24");
}

#[test]
fn a_pool_past_the_limit_is_refused() {
    let fussy = Goal { tn: 3, opportunities: 1, max_strife: Some(2) };
    assert!(chance(Pool::new(15, 16), Goal::tn(3)).unwrap_err().to_string().contains("at most 30"));
    assert!(chance(Pool::new(9, 8), fussy).unwrap_err().to_string().contains("at most 16"));
}

fn plain_net(dice: &[u8]) -> i32 {
    let showing = |faces: std::ops::RangeInclusive<u8>| dice.iter().filter(|die| faces.contains(die)).count() as i32;
    showing(9..=12) - showing(1..=3) + (showing(12..=12) - showing(1..=1)).max(0)
}

/// The best net for the holder of the Adjustments, trying each on each die in turn.
fn adjusted(dice: &[u8], from: usize, left: i32, locked: u8, by_pips: bool) -> i32 {
    let moved = |die: u8| match (left > 0, die) {
        _ if die == locked => None,
        (true, 1..=10) if by_pips => Some(die + 1),
        (false, 3..=12) if by_pips => Some(die - 1),
        (true, 1) => Some(2),
        (true, 2..=3) | (false, 9..=11) => Some(6),
        (true, 4..=8) | (false, 12) => Some(10),
        (false, 4..=8) => Some(2),
        _ => None,
    };
    let tries = (from..dice.len()).filter(|_| left != 0).filter_map(|place| {
        let after = [&dice[..place], &[moved(dice[place])?], &dice[place + 1..]].concat();
        Some(adjusted(&after, place, left - left.signum(), locked, by_pips))
    });
    tries.chain([plain_net(dice)]).max_by_key(|net| net * left.signum()).unwrap()
}

#[test]
fn adjustments_are_used_to_best_effect() {
    let dice = &mut veilkeep_engine::dice(5, 0);
    for _ in 0..4000 {
        let faces: Vec<u8> =
            (0..7).map(|_| [1, 12, dice.random_range(1..=12)][dice.random_range(0..6).min(2)]).collect();
        let check = Check { adjustments: dice.random_range(-4..=4), by_pips: dice.random(), ..Check::default() };
        let epic: i32 = faces.iter().map(|&face| i32::from(face == 12) - i32::from(face == 1)).sum();
        let locked = [(epic >= 2, 12), (epic <= -2, 1)].iter().find(|lock| lock.0).map_or(0, |lock| lock.1);
        let net = adjusted(&faces, 0, check.adjustments, locked, check.by_pips);
        let net = net.clamp(if epic >= 3 { 3 } else { -99 }, if epic <= -3 { -3 } else { 99 });
        assert_eq!(check.net(&faces), net, "{faces:?} with {check:?}");
    }
}

#[test]
fn resist_odds_agree_with_listing_every_roll() {
    // One face stands for each band, with the band's width as its weight.
    const BANDS: [(u8, f64); 5] = [(1, 1.0), (2, 2.0), (6, 5.0), (10, 3.0), (12, 1.0)];
    for (adjustments, boon, no_passes) in [(0, 0, false), (2, 0, false), (-3, 1, false), (1, -1, false), (1, 0, true)] {
        let check = Check { adjustments, boon, no_passes, by_pips: false };
        let mut listed = HashMap::<i32, f64>::new();
        for roll in 0..5usize.pow(check.dice() as u32) {
            let (faces, weights): (Vec<u8>, Vec<f64>) =
                (0..check.dice() as u32).map(|die| BANDS[roll / 5usize.pow(die) % 5]).unzip();
            *listed.entry(check.net(&faces)).or_default() +=
                weights.iter().map(|weight| weight / 12.0).product::<f64>();
        }
        let solved = Nets::of(check).chances;
        assert_eq!(solved.len(), listed.len());
        assert!(solved.iter().all(|(net, chance)| (chance - listed[net]).abs() < 1e-11), "{check:?}");
    }
}

#[test]
fn the_ladder_steps_where_it_should() {
    let steps = [0, 1, 2, 3, 5, 6, 9, 10, 14, 15, 19, 20, -3].map(|gap| ladder(gap, false));
    assert_eq!(steps, [0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, -2]);
}

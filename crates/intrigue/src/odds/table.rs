//! A value for every roll of a pool.
//!
//! Faces that are alike for the goal form a class, and a roll of one kind of die is a *bag*: how many dice show each
//! class. Useless faces are not counted. Bags are numbered smallest first, so the bags of a smaller pool are a prefix
//! of a larger one's, and one numbering serves the whole solve.

use rustc_hash::FxHashMap;

use super::Goal;
use super::prospect::Prospects;
use crate::dice::{Die, DieKind, Face, Hand, Pool};

/// A skill die has six faces that are not blank.
const CLASSES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
struct Class {
    /// A face that stands for the class; blank if its faces only matter because an adversity can reroll them.
    face: Face,
    succeeds: bool,
}

#[derive(Clone, Copy)]
struct Bag {
    counts: [u8; CLASSES],
    size: u8,
    hand: Hand,
    /// The bag with one more, or one fewer, die of each class.
    more: [u32; CLASSES],
    fewer: [u32; CLASSES],
}

/// Every bag of one kind of die.
struct Bags {
    classes: Vec<(Class, f64)>,
    useless: f64,
    bags: Vec<Bag>,
    /// How many bags hold at most each number of dice.
    up_to: Vec<usize>,
}

fn class_of(face: Face, pool: Pool, goal: Goal) -> Option<Class> {
    let counts = |wanted: bool, symbol: u8| wanted && symbol > 0;
    let symbols = face.symbols();
    let barred = symbols.strife > 0 && (pool.compromised || goal.max_strife == Some(0));
    let (opportunity, strife) =
        (counts(goal.opportunities > 0, symbols.opportunities), counts(goal.max_strife.is_some(), symbols.strife));
    let stands_for = match (face, opportunity, strife) {
        _ if barred => Face::Blank,
        (Face::O | Face::Ot, false, _) => Face::Blank,
        (Face::Ot, true, false) => Face::O,
        (Face::St, _, false) | (Face::So, false, _) => Face::S,
        (Face::Et, _, false) => Face::E,
        _ => face,
    };
    (stands_for != Face::Blank || (face.succeeds() && pool.must_reroll > 0))
        .then_some(Class { face: stands_for, succeeds: face.succeeds() })
}

impl Bags {
    fn new(kind: DieKind, dice: u8, pool: Pool, goal: Goal) -> Self {
        let side = 1.0 / kind.sides().len() as f64;
        let (mut classes, mut useless) = (Vec::<(Class, f64)>::new(), 0.0);
        for &face in kind.sides() {
            match class_of(face, pool, goal) {
                None => useless += side,
                Some(class) => match classes.iter_mut().find(|known| known.0 == class) {
                    Some(known) => known.1 += side,
                    None => classes.push((class, side)),
                },
            }
        }
        let empty =
            Bag { counts: [0; CLASSES], size: 0, hand: Hand::default(), more: [0; CLASSES], fewer: [0; CLASSES] };
        let (mut bags, mut up_to, mut numbers) = (vec![empty], vec![1], FxHashMap::default());
        let mut first = 0;
        for size in 1..=dice {
            let end = bags.len();
            for smaller in first..end {
                for (place, (class, _)) in classes.iter().enumerate() {
                    let Bag { mut counts, hand, .. } = bags[smaller];
                    counts[place] += 1;
                    let larger = *numbers.entry(counts).or_insert_with(|| {
                        bags.push(Bag {
                            counts,
                            size,
                            hand: hand.with(Die { kind, face: class.face }),
                            more: [0; CLASSES],
                            fewer: [0; CLASSES],
                        });
                        bags.len() - 1
                    });
                    bags[smaller].more[place] = larger as u32;
                    bags[larger].fewer[place] = smaller as u32;
                }
            }
            first = end;
            up_to.push(bags.len());
        }
        Self { classes, useless, bags, up_to }
    }

    /// The bags left by taking one counted die out of `bag`.
    fn without_one(&self, bag: usize, successes_only: bool) -> impl Iterator<Item = usize> {
        let bag = &self.bags[bag];
        let takeable = move |(place, (class, _)): &(usize, &(Class, f64))| {
            bag.counts[*place] > 0 && (class.succeeds || !successes_only)
        };
        self.classes.iter().enumerate().filter(takeable).map(|(place, _)| bag.fewer[place] as usize)
    }

    /// The bags that one more die can make of `bag`, with their chances.
    fn with_one(&self, bag: usize) -> impl Iterator<Item = (usize, f64)> {
        let counted =
            self.classes.iter().zip(self.bags[bag].more).map(|((_, chance), larger)| (larger as usize, *chance));
        counted.chain([(bag, self.useless)])
    }
}

/// A value for each roll of so many ring and skill dice: a row for each ring bag, a column for each skill bag.
#[derive(Clone)]
pub struct Values {
    dice: [u8; 2],
    cells: Vec<f64>,
}

/// Below every chance, for a reroll that has no die to take.
const IMPOSSIBLE: f64 = -1.0;

/// The faster form of `f64::max`, for values that are never NaN.
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

pub struct Rolls {
    pool: Pool,
    goal: Goal,
    kinds: [Bags; 2],
}

impl Rolls {
    pub fn new(pool: Pool, goal: Goal) -> Self {
        Self {
            pool,
            goal,
            kinds: [Bags::new(DieKind::Ring, pool.ring, pool, goal), Bags::new(DieKind::Skill, pool.skill, pool, goal)],
        }
    }

    fn bag_count(&self, dice: [u8; 2], kind: DieKind) -> usize {
        self.kinds[kind as usize].up_to[usize::from(dice[kind as usize])]
    }

    /// The value of the best keep from each roll.
    pub fn after_keeping(&self, prospects: &mut Prospects) -> Values {
        let [rings, skills] = &self.kinds;
        let width = skills.bags.len();
        let mut cells = vec![0.0; rings.bags.len() * width];
        for (number, ring) in rings.bags.iter().enumerate() {
            let (earlier, row) = cells.split_at_mut(number * width);
            let row = &mut row[..width];
            if ring.size <= self.pool.keep {
                for (column, skill) in skills.bags.iter().enumerate() {
                    let mut best = skills.without_one(column, false).map(|smaller| row[smaller]).fold(0.0, larger);
                    if best < 1.0 && ring.size + skill.size <= self.pool.keep {
                        let mut hand = Hand { owed: [ring.hand.owed[0], skill.hand.owed[1]], ..ring.hand };
                        hand.symbols += skill.hand.symbols;
                        best = larger(best, prospects.of(hand));
                    }
                    row[column] = best;
                }
            }
            for smaller in rings.without_one(number, false) {
                row.iter_mut().zip(&earlier[smaller * width..]).for_each(|(cell, &other)| *cell = larger(*cell, other));
            }
        }
        Values { dice: [self.pool.ring, self.pool.skill], cells }
    }

    /// Builds values for `dice`, where each bag of `kind` gathers from the bags of `from` that `sources` lists.
    fn gather<I: Iterator<Item = (usize, f64)>>(
        &self,
        (from, kind, dice): (&Values, DieKind, [u8; 2]),
        start: f64,
        sources: impl Fn(usize) -> I,
        add: impl Fn(f64, f64, f64) -> f64,
    ) -> Values {
        let (width, old_width) = (self.bag_count(dice, DieKind::Skill), self.bag_count(from.dice, DieKind::Skill));
        let mut cells = vec![start; self.bag_count(dice, DieKind::Ring) * width];
        if kind == DieKind::Ring {
            for (number, row) in cells.chunks_mut(width).enumerate() {
                for (source, weight) in sources(number) {
                    row.iter_mut()
                        .zip(&from.cells[source * width..])
                        .for_each(|(cell, &old)| *cell = add(*cell, old, weight));
                }
            }
        } else {
            let links: Vec<_> = (0..width).flat_map(|column| sources(column).map(move |link| (column, link))).collect();
            for (row, old) in cells.chunks_mut(width).zip(from.cells.chunks(old_width)) {
                links
                    .iter()
                    .for_each(|&(column, (source, weight))| row[column] = add(row[column], old[source], weight));
            }
        }
        Values { dice, cells }
    }

    /// The values of the other dice while one of `kind` is still to be rolled.
    pub fn unrolled(&self, values: &Values, kind: DieKind) -> Values {
        let mut dice = values.dice;
        dice[kind as usize] -= 1;
        self.gather(
            (values, kind, dice),
            0.0,
            |bag| self.kinds[kind as usize].with_one(bag),
            |sum, old, chance| sum + old * chance,
        )
    }

    /// The values with one more die of `kind`, of which the roller then picks one up.
    fn picked_up(&self, values: &Values, kind: DieKind, successes_only: bool) -> Values {
        let (bags, mut dice) = (&self.kinds[kind as usize], values.dice);
        let had_useless = self.bag_count(dice, kind);
        dice[kind as usize] += 1;
        let sources = |bag| {
            let useless = (bag < had_useless && !successes_only).then_some(bag);
            bags.without_one(bag, successes_only).chain(useless).map(|source| (source, 1.0))
        };
        self.gather((values, kind, dice), IMPOSSIBLE, sources, |best, old, _| larger(best, old))
    }

    /// The values when up to `dice` may be rerolled at once. Taking ring dice first visits each choice only once.
    pub fn after_free_rerolls(&self, values: Values, dice: u8, ring_too: bool) -> Values {
        let mut best: Option<Values> = None;
        for kind in [DieKind::Ring, DieKind::Skill] {
            if dice > 0 && values.dice[kind as usize] > 0 && (ring_too || kind == DieKind::Skill) {
                let rest = self.after_free_rerolls(self.unrolled(&values, kind), dice - 1, kind == DieKind::Ring);
                best = Some(self.picked_up(&rest, kind, false).or_better(best));
            }
        }
        values.or_better(best)
    }

    /// The values when `dice` successes must be rerolled, or as many as there are.
    pub fn after_forced_rerolls(&self, mut values: Values, dice: u8) -> Values {
        let mut best: Option<Values> = None;
        for kind in [DieKind::Ring, DieKind::Skill] {
            if dice > 0 && values.dice[kind as usize] > 0 {
                let rest = self.after_forced_rerolls(self.unrolled(&values, kind), dice - 1);
                best = Some(self.picked_up(&rest, kind, true).or_better(best));
            }
        }
        let forced = values.cells.iter_mut().zip(best.iter().flat_map(|best| &best.cells));
        forced.filter(|(_, forced)| **forced > IMPOSSIBLE).for_each(|(cell, forced)| *cell = *forced);
        values
    }

    /// The value before any die is rolled.
    pub fn mean(&self, values: Values) -> f64 {
        self.pool.kinds().fold(values, |values, kind| self.unrolled(&values, kind)).cells[0]
    }

    /// The value of one roll, which must have as many dice as `values` is for.
    pub fn value_of(&self, values: &Values, dice: impl Iterator<Item = Die>) -> f64 {
        let mut numbers = [0; 2];
        for die in dice {
            let (bags, number) = (&self.kinds[die.kind as usize], &mut numbers[die.kind as usize]);
            let class = class_of(die.face, self.pool, self.goal);
            if let Some(place) = bags.classes.iter().position(|known| Some(known.0) == class) {
                *number = bags.bags[*number].more[place] as usize;
            }
        }
        values.cells[numbers[0] * self.bag_count(values.dice, DieKind::Skill) + numbers[1]]
    }
}

impl Values {
    fn or_better(mut self, other: Option<Self>) -> Self {
        if let Some(other) = other {
            self.cells.iter_mut().zip(other.cells).for_each(|(cell, other)| *cell = larger(*cell, other));
        }
        self
    }
}

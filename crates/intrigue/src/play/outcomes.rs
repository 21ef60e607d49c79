//! The exact distribution of what an [`Aim`] keeps from a pool, worked out on first use and shared by all threads.

use std::sync::OnceLock;

use rand::Rng;
use rustc_hash::FxHashMap;
use veilkeep_engine::Dice;

use super::aim::{Aim, Keeper};
use crate::action::momentum_for;
use crate::check::margin;
use crate::dice::{Die, Hand, MAX_DICE, Pool};

/// A hand rarer than this keeps its bonus dice owed, to be rolled if it is ever drawn. Nothing is cut off.
const RARE: f64 = 1e-5;
/// Higher TNs are all about as hopeless as this one.
const HOPELESS: usize = 15;
const SIZES: usize = MAX_DICE as usize + 1;
const LEVELS: usize = Aim::ANY as usize + 1;

pub struct Outcomes {
    columns: Vec<Column>,
    by_tn: [Prospect; HOPELESS + 1],
    /// The chance of at least each number of opportunities.
    pub opportunities: [f32; LEVELS],
    pub strife: f32,
}

/// What to expect at one TN.
#[derive(Clone, Copy, Default)]
pub struct Prospect {
    pub success: f32,
    /// From Persuade or Entice: outside Fire stance, and in it.
    pub momentum: [f32; 2],
    pub shortfall: f32,
}

/// One of many equally likely columns, shared by two hands.
struct Column {
    /// The first hand's share, out of 2⁶⁴.
    first_share: u64,
    hands: [Hand; 2],
}

/// Tops up each hand that is less likely than one column from a hand that is more so.
fn columns(weighted: &[(Hand, f64)]) -> Vec<Column> {
    let scaled = weighted.iter().map(|&(hand, chance)| (hand, chance * weighted.len() as f64));
    let (mut short, mut tall): (Vec<_>, Vec<_>) = scaled.partition(|entry| entry.1 < 1.0);
    let mut columns = Vec::new();
    while let Some((hand, height)) = short.pop().or_else(|| tall.pop()) {
        let donor = tall.pop_if(|_| height < 1.0);
        columns.push(Column {
            first_share: (height * 2f64.powi(64)) as u64,
            hands: [hand, donor.map_or(hand, |donor| donor.0)],
        });
        if let Some((donor, spare)) = donor.map(|(donor, full)| (donor, full - (1.0 - height))) {
            if spare < 1.0 { &mut short } else { &mut tall }.push((donor, spare));
        }
    }
    columns
}

type Shelf = Box<[OnceLock<Box<Outcomes>>]>;

impl Outcomes {
    #[inline(always)]
    pub fn of(pool: Pool, aim: Aim) -> &'static Self {
        static BY_POOL: [OnceLock<Shelf>; SIZES * SIZES] = [const { OnceLock::new() }; SIZES * SIZES];
        const AIMS: usize = (LEVELS + 1) * LEVELS;
        let (ring, skill) = (pool.ring.min(MAX_DICE), pool.skill.min(MAX_DICE));
        let pool = Pool { ring, skill, keep: pool.keep.min(ring + skill), ..pool };
        let shelf = BY_POOL[usize::from(ring) * SIZES + usize::from(skill)]
            .get_or_init(|| (0..=ring + skill).flat_map(|_| (0..AIMS).map(|_| OnceLock::new())).collect());
        let strife = if pool.compromised { LEVELS } else { aim.strife.into() };
        shelf[usize::from(pool.keep) * AIMS + strife * LEVELS + usize::from(aim.opportunities)]
            .get_or_init(|| Box::new(Self::new(pool, aim)))
    }

    /// Walker's alias method, from one random number and with no branch to mispredict.
    #[inline(always)]
    pub fn draw(&self, dice: &mut Dice) -> Hand {
        let scaled = u128::from(dice.next_u64()) * self.columns.len() as u128;
        let column = &self.columns[(scaled >> 64) as usize];
        column.hands[usize::from(scaled as u64 >= column.first_share)]
    }

    #[inline]
    pub fn at(&self, tn: i32) -> &Prospect {
        &self.by_tn[(tn.max(1) as usize).min(HOPELESS)]
    }

    #[cold]
    fn new(pool: Pool, aim: Aim) -> Self {
        let mut weighted: Vec<(Hand, f64)> = with_bonus_dice(pool, aim, first_keeps(pool, aim)).into_iter().collect();
        weighted.sort_unstable_by_key(|entry| entry.0);
        let mean = |of: &dyn Fn(Hand) -> i32| {
            weighted.iter().map(|&(hand, chance)| f64::from(of(hand)) * chance).sum::<f64>() as f32
        };
        let prospect = |tn: i32| Prospect {
            success: mean(&|hand| (margin(hand.symbols, tn, false) >= 0).into()),
            momentum: [false, true].map(|fire| mean(&|hand| momentum_for(margin(hand.symbols, tn, fire)))),
            shortfall: mean(&|hand| (-margin(hand.symbols, tn, false)).max(0)),
        };
        Self {
            by_tn: std::array::from_fn(|tn| prospect(tn as i32)),
            opportunities: std::array::from_fn(|least| {
                mean(&|hand| (usize::from(hand.symbols.opportunities) >= least).into())
            }),
            strife: mean(&|hand| hand.symbols.strife.into()),
            columns: columns(&weighted),
        }
    }
}

/// Goes through the faces in the aim's order, asking of each how many of the dice not yet placed show it.
fn first_keeps(pool: Pool, aim: Aim) -> FxHashMap<Hand, f64> {
    let mut hands = FxHashMap::default();
    let mut open = FxHashMap::from_iter([((Keeper::new(pool), [pool.ring, pool.skill]), 1.0)]);
    let mut unplaced_faces = [1.0, 1.0];
    for die in aim.order() {
        let kind = die.kind as usize;
        let shows = (die.kind.chance_of(die.face) / unplaced_faces[kind]).min(1.0);
        unplaced_faces[kind] -= die.kind.chance_of(die.face);
        for ((mut keeper, mut unplaced), chance) in std::mem::take(&mut open) {
            let (dice, mut ways) = (i32::from(unplaced[kind]), 1.0);
            for showing in 0..=dice {
                unplaced[kind] = (dice - showing) as u8;
                let chance = chance * ways * shows.powi(showing) * (1.0 - shows).powi(dice - showing);
                if keeper.slots == 0 || unplaced == [0, 0] {
                    *hands.entry(keeper.hand()).or_default() += chance;
                } else {
                    *open.entry((keeper, unplaced)).or_default() += chance;
                }
                ways *= f64::from(dice - showing) / f64::from(showing + 1);
                keeper.see(aim, pool, die);
            }
        }
    }
    hands
}

fn with_bonus_dice(pool: Pool, aim: Aim, mut open: FxHashMap<Hand, f64>) -> FxHashMap<Hand, f64> {
    let mut hands = FxHashMap::default();
    while !open.is_empty() {
        for (hand, chance) in std::mem::take(&mut open) {
            let Some(kind) = hand.owed_kinds().next().filter(|_| chance > RARE) else {
                *hands.entry(hand).or_default() += chance;
                continue;
            };
            for &face in kind.sides() {
                *open.entry(aim.after_bonus(pool, hand, Die { kind, face })).or_default() +=
                    chance / kind.sides().len() as f64;
            }
        }
    }
    hands
}

//! The exact distribution of a Check's net.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rand::RngExt;
use rustc_hash::FxHashMap;
use veilkeep_engine::{Cell, Dice, Panel, Tone, percent};

pub use crate::effect::Amount;
use crate::roll::{BANDS, DICE, ENOUGH_ADJUSTMENTS, Faces};
pub use crate::roll::{Check, FULL_RESIST, MAX_BOON, ladder, resist_gap};
use crate::sheet::Attribute;

/// How a Check can come out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Nets {
    /// Each possible net with its chance, lowest first.
    pub chances: Vec<(i32, f64)>,
    /// The chance of a full Resist.
    pub resisted: f64,
    /// The mean Hits and Defensive Hits, if the Check is a Strike.
    pub(crate) hits: f64,
    pub(crate) defensive_hits: f64,
}

impl Nets {
    /// Counts how many dice show each face, in the order that they are dropped, so that rolls which keep the same
    /// dice merge as early as they can.
    pub fn of(check: Check) -> Self {
        let dice = check.dice() as i32;
        let spare = dice - i32::from(DICE);
        // Unless Adjustments move by pips, the lowest face of a band can stand for all of it.
        let width = |face: usize| match BANDS.iter().position(|&lowest| lowest == face) {
            _ if check.by_pips => 1,
            Some(band) => BANDS.get(band + 1).map_or(1, |next| next - face),
            None => 0,
        };
        let mut rolls = FxHashMap::from_iter([((0, Faces::default()), 1.0)]);
        let mut sides_left = 12;
        for face in check.drop_order().into_iter().filter(|&face| width(face) > 0) {
            let shows = width(face) as f64 / sides_left as f64;
            sides_left -= width(face);
            for ((placed, mut kept), chance) in std::mem::take(&mut rolls) {
                let (left, mut ways) = (dice - placed, 1.0);
                for showing in 0..=left {
                    kept[face - 1] = (placed + showing - placed.max(spare)).max(0) as u8;
                    let chance = chance * ways * shows.powi(showing) * (1.0 - shows).powi(left - showing);
                    if chance > 0.0 {
                        *rolls.entry((placed + showing, kept)).or_default() += chance;
                    }
                    ways *= f64::from(left - showing) / f64::from(showing + 1);
                }
            }
        }
        let mut nets = BTreeMap::new();
        rolls.iter().for_each(|((_, kept), chance)| *nets.entry(check.net_of_kept(kept)).or_default() += chance);
        let nets = Self { chances: nets.into_iter().collect(), ..Self::default() };
        let (resisted, hits) = (nets.mean(|net| (net >= FULL_RESIST).into()), nets.mean(|net| net.max(0)));
        Self { resisted, hits, defensive_hits: nets.mean(|net| (-net / 2).max(0)), ..nets }
    }

    /// The same for a Check with no Boon or Bane, worked out once and shared by all threads.
    #[inline]
    pub(crate) fn shared(check: Check) -> &'static Self {
        const SPAN: usize = 2 * ENOUGH_ADJUSTMENTS as usize + 1;
        static KNOWN: [OnceLock<Nets>; 4 * SPAN] = [const { OnceLock::new() }; 4 * SPAN];
        let adjustments =
            (check.adjustments.clamp(-ENOUGH_ADJUSTMENTS, ENOUGH_ADJUSTMENTS) + ENOUGH_ADJUSTMENTS) as usize;
        KNOWN[adjustments * 4 + usize::from(check.no_passes) * 2 + usize::from(check.by_pips)]
            .get_or_init(|| Self::of(Check { boon: 0, ..check }))
    }

    #[inline]
    pub(crate) fn draw(&self, dice: &mut Dice) -> i32 {
        let (drawn, mut below): (f64, f64) = (dice.random(), 0.0);
        let passed = self.chances.iter().map(|(_, chance)| {
            below += chance;
            usize::from(below < drawn)
        });
        self.chances[passed.sum::<usize>().min(self.chances.len() - 1)].0
    }

    /// The mean of `value` over the nets.
    #[inline]
    pub fn mean(&self, value: impl Fn(i32) -> i32) -> f64 {
        self.chances.iter().map(|&(net, chance)| f64::from(value(net)) * chance).sum()
    }

    /// The mean of an effect's amount, which is 0 when it is Resisted. `current` gives the caster's attributes.
    #[inline]
    pub fn mean_unresisted(&self, amount: Amount, current: impl Fn(Attribute) -> i32) -> f64 {
        match amount {
            Amount::Scaled { .. } => self.mean(|net| if net < FULL_RESIST { amount.of(net, &current) } else { 0 }),
            _ => f64::from(amount.of(0, current)) * (1.0 - self.resisted),
        }
    }

    /// A row for each of `sizes`, or if they are many, for `asked` and those at which the odds change. `result` words
    /// what a Check deals.
    pub fn by_allotment(
        sizes: impl Iterator<Item = i32>,
        asked: i32,
        check: impl Fn(i32) -> Check,
        result: impl Fn(&Self) -> String,
    ) -> Panel {
        let mut sizes: Vec<i32> = sizes.collect();
        let crowded = sizes.len() > 8;
        sizes.dedup_by(|later, earlier| crowded && *later != asked && check(*later) == check(*earlier));
        let row = |size: i32| {
            let nets = Self::of(check(size));
            let label = Cell::new(
                format!("{} {size}", if size == asked { '▸' } else { ' ' }),
                if size == asked { Tone::Strong } else { Tone::Faint },
            );
            vec![
                label,
                Cell::bar(nets.resisted, 1, Tone::Good),
                Cell::plain(format!("{:>6}", percent(nets.resisted))),
                Cell::plain(result(&nets)),
            ]
        };
        Panel::new("Full Resist and mean result, by Allotment", sizes.into_iter().take(20).map(row))
    }

    /// A bar for each net that is not too rare to see, with those from `good` up marked.
    pub fn chart(&self, title: &str, good: i32, mark: &str) -> Panel {
        let highest = self.chances.iter().map(|entry| entry.1).fold(0.0, f64::max);
        let row = |&(net, chance): &(i32, f64)| {
            let tone = if net >= good { Tone::Good } else { Tone::Faint };
            vec![
                Cell::plain(format!("{net:+3}")),
                Cell::bar(chance, highest, tone),
                Cell::plain(format!("{:>6}", percent(chance))),
                Cell::faint(if net >= good { mark } else { "" }),
            ]
        };
        Panel::new(title, self.chances.iter().filter(|entry| entry.1 >= 0.0005).map(row))
    }
}

//! The 7d12 Check: Boons and Banes, Adjustments, and Epic rolls.

use veilkeep_engine::Context;

/// The dice that count in a Check.
pub const DICE: u8 = 7;
/// The most Boon or Bane on one Check.
pub const MAX_BOON: i32 = 20;
/// A net that Resists an effect wholly.
pub const FULL_RESIST: i32 = 3;
/// With this many Adjustments every die is where its holder wants it.
pub(crate) const ENOUGH_ADJUSTMENTS: i32 = 56;

/// How many dice show each face, from 1 to 12.
pub(crate) type Faces = [u8; 12];

/// The lowest face of each band.
pub(crate) const BANDS: [usize; 5] = [1, 2, 4, 9, 12];

fn band(face: usize) -> usize {
    BANDS.partition_point(|&lowest| lowest <= face) - 1
}

/// The Adjustments that a gap gives to the higher side, with the gap's sign.
#[inline]
pub fn ladder(gap: i32, one_for_one: bool) -> i32 {
    gap.signum()
        * match gap.abs() {
            size if one_for_one => size,
            0..=2 => 1,
            3..=5 => 2,
            6..=9 => 3,
            size => 2 + size / 5,
        }
}

/// The gap between a Target's attribute and an Allotment.
#[inline]
pub fn resist_gap(attribute: i32, allotment: i32) -> i32 {
    attribute.div_euclid(10) - allotment / 10
}

/// Everything about a Check but the dice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Check {
    /// Held by the roller if positive, and against them if negative.
    pub adjustments: i32,
    /// Boon if positive, Bane if negative.
    pub boon: i32,
    /// The roller is a Defeated Target.
    pub no_passes: bool,
    /// The house rule by which an Adjustment moves one pip.
    pub by_pips: bool,
}

impl Check {
    /// How many dice are rolled.
    pub fn dice(self) -> usize {
        usize::from(DICE) + self.boon.unsigned_abs() as usize
    }

    /// The faces in the order that Boon or Bane drops them.
    pub(crate) fn drop_order(self) -> [usize; 12] {
        std::array::from_fn(|place| if self.boon >= 0 { (place + 1) % 12 + 1 } else { (22 - place) % 12 + 1 })
    }

    pub(crate) fn roll(self, cx: &mut impl Context) -> Vec<u8> {
        (0..self.dice()).map(|_| cx.roll(12)).collect()
    }

    /// The final net of these dice, each from 1 to 12.
    pub fn net(self, dice: &[u8]) -> i32 {
        let mut faces = Faces::default();
        dice.iter().for_each(|&die| faces[usize::from(die) - 1] += 1);
        let mut to_drop = self.boon.unsigned_abs() as u8;
        for face in self.drop_order() {
            let dropped = to_drop.min(faces[face - 1]);
            faces[face - 1] -= dropped;
            to_drop -= dropped;
        }
        self.net_of_kept(&faces)
    }

    pub(crate) fn net_of_kept(self, faces: &Faces) -> i32 {
        let (ones, twelves) = (i32::from(faces[0]), i32::from(faces[11]));
        let epic = twelves - ones;
        let worth = |band: usize| [-1, -1, 0, 1, 1][band].min(if self.no_passes { 0 } else { 1 });
        let plain: i32 = (1..=12).map(|face| worth(band(face)) * i32::from(faces[face - 1])).sum();
        let sign = if self.adjustments < 0 { -1 } else { 1 };
        // Moving a 1 up, or a 12 down, also changes how many 12s keep their bonus.
        let bonus = |moved: usize| if self.no_passes { 0 } else { (epic + sign * moved as i32).max(0) };
        let gains = self.best_gains(faces, epic * sign > -2, worth);
        let nets = gains.iter().enumerate().filter_map(|(moved, gain)| Some(plain + sign * (*gain)? + bonus(moved)));
        let net = nets.max_by_key(|net| net * sign).unwrap_or(plain);
        match epic {
            3.. if !self.no_passes => net.max(FULL_RESIST),
            ..=-3 => net.min(-FULL_RESIST),
            _ => net,
        }
    }

    /// For each number of 1s or 12s moved, the most that the Adjustments can gain for their holder in Passes and Fails.
    fn best_gains(self, faces: &Faces, extremes_move: bool, worth: impl Fn(usize) -> i32) -> [Option<i32>; 8] {
        let (up, budget) = (self.adjustments >= 0, self.adjustments.abs().min(ENOUGH_ADJUSTMENTS) as usize);
        let mut best = vec![[None; 8]; budget + 1];
        best.iter_mut().for_each(|gains| gains[0] = Some(0));
        for face in (1..=12).flat_map(|face| std::iter::repeat_n(face, faces[face - 1].into())) {
            let (from, extreme) = (band(face), usize::from(face == 1 || face == 12));
            let reachable =
                (1..=3).filter(|&to| (if up { to > from } else { to < from }) && (extreme == 0 || extremes_move));
            for spent in (1..=budget).rev() {
                for to in reachable.clone() {
                    let nearest = if up { BANDS[to] } else { BANDS[to + 1] - 1 };
                    let cost = if self.by_pips { nearest.abs_diff(face) } else { to.abs_diff(from) };
                    let Some(before) = spent.checked_sub(cost).map(|left| best[left]) else { continue };
                    for (gain, before) in best[spent][extreme..].iter_mut().zip(before) {
                        *gain = (*gain).max(before.map(|before| before + (worth(to) - worth(from)).abs()));
                    }
                }
            }
        }
        best[budget]
    }
}

//! The recurrence on vectors. A *patch* is a bundle of rows by a panel of columns, and each lane takes one.
//!
//! A row's two [windows](super::masks) are one number of 128 bits, and so are the same windows on a column. The value is the
//! lowest bit that is clear in both. That is the least value that the rules allow if
//!
//! 1. the column allows none below the lower window;
//! 2. the row may take none between the windows; and
//! 3. there is such a bit.
//!
//! All three are checked. A patch works on copies, and one that fails is left to the plain step.

use std::array::from_fn;

use super::{
    masks::{BUNDLE_LIFT, HEIGHT, LIFTS, Masks, Starts, TIER, drift},
    panel::{Panel, WIDTH},
    states::Firsts,
};
use crate::run::vector::Lanes;

/// The most lanes of any CPU path.
pub(super) const MOST_LANES: usize = 8;
/// So many columns have the same windows: they are a *sheaf*.
const SHEAF: usize = 8;
const SHEAVES: usize = WIDTH / SHEAF;
/// A column's later lower windows are cut from its first and from one that starts at that one's top bit.
const TOP: u32 = 63;

/// The drift of each sheaf of a panel, and of the first of the next panel.
#[derive(Clone, Copy)]
pub(super) struct Drifts(pub [u32; SHEAVES + 1]);

impl Drifts {
    pub fn of(panel: &Panel) -> Self {
        Self(from_fn(|sheaf| drift(panel.start + (sheaf * SHEAF) as u32)))
    }
}

/// A word for each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct PerLane([u64; MOST_LANES]);

#[derive(Default)]
struct Sheaf {
    lower: [PerLane; SHEAF],
    /// The values from the [`TOP`] of the first lower window on.
    beyond: [PerLane; SHEAF],
    upper: [PerLane; SHEAF],
    /// The diagonal in the first lower window, and beyond it.
    diagonal: [PerLane; 2],
    /// How far the windows move to the next sheaf.
    shift: PerLane,
}

#[derive(Default)]
pub(super) struct Patches {
    /// The masks of the rows.
    lower: [PerLane; HEIGHT],
    upper: [PerLane; HEIGHT],
    sheaves: [Sheaf; SHEAVES],
}

impl Patches {
    /// Gives `lane` a patch, unless a column may allow a value below the lower windows, or those reach down to p = q.
    #[inline(always)]
    pub fn load(&mut self, lane: usize, masks: &Masks, panel: &mut Panel, drifts: &Drifts, firsts: &Firsts) -> bool {
        if masks.starts.lower < drifts.0[SHEAVES] + panel.end() {
            return false;
        }
        let mut is_full_below = true;
        for (index, sheaf) in self.sheaves.iter_mut().enumerate() {
            let Starts { lower, upper } = masks.starts.after(drifts.0[index]);
            let first = index * SHEAF;
            for &floor in &panel.floors[first..first + SHEAF] {
                is_full_below &= floor >= lower;
            }
            put(&mut sheaf.lower, lane, &panel.window(first, lower));
            put(&mut sheaf.beyond, lane, &panel.window(first, lower + TOP));
            put(&mut sheaf.upper, lane, &panel.window(first, upper));
            put(&mut sheaf.diagonal, lane, &[firsts.window(lower), firsts.window(lower + TOP)]);
            sheaf.shift.0[lane] = (drifts.0[index + 1] - drifts.0[index]).into();
        }
        put(&mut self.lower, lane, &masks.lower);
        put(&mut self.upper, lane, &masks.upper);
        is_full_below
    }

    /// Hands back the patch of a `lane` whose checks held.
    #[inline(always)]
    pub fn store(&self, lane: usize, masks: &mut Masks, panel: &mut Panel, drifts: &Drifts) {
        masks.lower = get(&self.lower, lane);
        masks.upper = get(&self.upper, lane);
        for (index, sheaf) in self.sheaves.iter().enumerate() {
            let Starts { lower, upper } = masks.starts.after(drifts.0[index]);
            let first = index * SHEAF;
            panel.take_window(first, lower + LIFTS[LIFTS.len() - 1], get(&sheaf.lower, lane));
            panel.take_window(first, upper, get(&sheaf.upper, lane));
            for floor in &mut panel.floors[first..first + SHEAF] {
                *floor = (*floor).max(lower + BUNDLE_LIFT);
            }
        }
    }

    /// Takes every lane's rows through its columns. Bit i of the result is set if the checks of lane i held.
    #[inline(always)]
    pub fn run<L: Lanes>(&mut self, lanes: L) -> u32 {
        let all = lanes.splat(!0);
        // A check that fails clears a bit.
        let mut held = all;
        for sheaf in &mut self.sheaves {
            let shift = lanes.load(&sheaf.shift.0);
            let mut in_every_lower = all;
            let mut in_every_upper = all;
            let mut in_any_upper = lanes.splat(0);
            let tiers = self.lower.as_chunks_mut::<TIER>().0.iter_mut().zip(self.upper.as_chunks_mut::<TIER>().0);
            for (tier, (lower, upper)) in tiers.enumerate() {
                let lift = LIFTS[tier];
                let [first, beyond] = &sheaf.diagonal;
                let diagonal = slide(lanes, first, lift, beyond, lift);
                let mut rows = [[all; 2]; TIER];
                for row in 0..TIER {
                    rows[row] = [lanes.or(lanes.load(&lower[row].0), diagonal), lanes.load(&upper[row].0)];
                }

                let mut in_every_column = all;
                for index in 0..SHEAF {
                    let rise = lift - LIFTS[tier.saturating_sub(1)];
                    let window = slide(lanes, &sheaf.lower[index], rise, &sheaf.beyond[index], lift);
                    let mut column = [window, lanes.load(&sheaf.upper[index].0)];
                    for row in &mut rows {
                        take_least(lanes, row, &mut column);
                    }
                    lanes.store(column[0], &mut sheaf.lower[index].0);
                    lanes.store(column[1], &mut sheaf.upper[index].0);
                    in_every_column = lanes.and(in_every_column, column[0]);
                }
                // Rule 1: what the next tier's window leaves below it.
                let next_rise = LIFTS.get(tier + 1).unwrap_or(&BUNDLE_LIFT) - lift;
                let kept = lanes.or(diagonal, lanes.splat(!0 << next_rise));
                held = lanes.and(held, lanes.or(in_every_column, kept));

                for row in 0..TIER {
                    in_every_lower = lanes.and(in_every_lower, rows[row][0]);
                    in_every_upper = lanes.and(in_every_upper, rows[row][1]);
                    in_any_upper = lanes.or(in_any_upper, rows[row][1]);
                    lanes.store(lanes.shift_up(rows[row][0], shift), &mut lower[row].0);
                    lanes.store(lanes.shift_down(rows[row][1], shift), &mut upper[row].0);
                }
            }
            // Rule 2: what the rows' windows leave between them.
            held = lanes.and(held, lanes.or(in_every_lower, lanes.shift_down(all, shift)));
            held = lanes.and(held, lanes.or(in_every_upper, lanes.shift_up(all, shift)));
            // Rule 3: the top bit has stayed clear.
            for column in &sheaf.upper {
                in_any_upper = lanes.or(in_any_upper, lanes.load(&column.0));
            }
            held = lanes.clear(lanes.and(in_any_upper, lanes.splat(1 << 63)), held);
        }
        lanes.filled(held)
    }
}

/// Sets, in both, the lowest bit that is clear in both: the one where the carry of adding 1 stops.
#[inline(always)]
fn take_least<L: Lanes>(lanes: L, row: &mut [L::Vector; 2], column: &mut [L::Vector; 2]) {
    let mut carry = lanes.splat(1);
    for half in 0..2 {
        let either = lanes.or(row[half], column[half]);
        let sum = lanes.add(either, carry);
        let least = lanes.clear(either, sum);
        row[half] = lanes.or(row[half], least);
        column[half] = lanes.or(column[half], least);
        carry = lanes.shift_down(lanes.clear(sum, either), lanes.splat(63));
    }
}

/// A lower `window`, moved up by `rise` values, and so by `lift` in all. The new values come from `beyond`.
#[inline(always)]
fn slide<L: Lanes>(lanes: L, window: &PerLane, rise: u32, beyond: &PerLane, lift: u32) -> L::Vector {
    let kept = lanes.shift_down(lanes.load(&window.0), lanes.splat(rise.into()));
    lanes.or(kept, lanes.shift_up(lanes.load(&beyond.0), lanes.splat((TOP - lift).into())))
}

#[inline(always)]
fn put<const N: usize>(vectors: &mut [PerLane; N], lane: usize, words: &[u64; N]) {
    for (vector, &word) in vectors.iter_mut().zip(words) {
        vector.0[lane] = word;
    }
}

#[inline(always)]
fn get<const N: usize>(vectors: &[PerLane; N], lane: usize) -> [u64; N] {
    let mut words = [0; N];
    for (word, vector) in words.iter_mut().zip(vectors) {
        *word = vector.0[lane];
    }
    words
}

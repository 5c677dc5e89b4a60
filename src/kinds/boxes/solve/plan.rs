//! Splits the columns of a box, and says what its sweep needs.

use std::ops::Range;

use super::{
    kernel::space_lines,
    leaves::Leaves,
    middles::{MOST_MIDDLES, Middles},
};
use crate::{
    run::{Error, Result},
    shape::{
        Shape,
        boxes::{Base, BoxRanker},
    },
    sweep::outcomes::Footprint,
};

/// A box has about so many tiles, if that leaves each within [`TILE_SIZE`].
const TILES: u64 = 8192;
const TILE_SIZE: Range<u64> = 200_000..4_000_000;
/// The most places of a leaf with several columns.
const MOST_PLACES: u64 = 1100;
/// Short last columns may leave fewer places than the first of these, and most of each mask empty. Such a leaf takes one
/// more column, if it then has at most the second. No whole box has one.
const FEW_PLACES: u64 = 32;
const MOST_PLACES_AFTER_FEW: u64 = 4096;
/// The sets of one worker may take so many bytes, or so many for each P-position, or what one column needs.
const SET_BYTES: f64 = 16e6;
const SET_BYTES_A_P_POSITION: f64 = 0.05;
/// About the most of all the lists that are alive at once.
const LIVE_LISTS: f64 = 0.35;

/// How to sweep one box. It depends on the box alone.
pub(crate) struct BoxPlan {
    pub ranker: BoxRanker,
    pub(super) parts: Parts,
    pub(super) tile_size: u64,
}

/// The ranks of each part of the columns, on its own. Only the leaf is never empty.
pub(super) struct Parts {
    pub top: BoxRanker,
    pub middle: BoxRanker,
    pub leaf: BoxRanker,
}

impl Parts {
    pub fn at(base: &Base, middle: Range<usize>) -> Result<Self> {
        Ok(Self {
            top: BoxRanker::part(base, 0..middle.start)?,
            leaf: BoxRanker::part(base, middle.end..base.columns())?,
            middle: BoxRanker::part(base, middle)?,
        })
    }

    /// A long middle leaves few moves to the top, whose lists cost most. Its sets should stay in the cache, and a small
    /// box should not spend its time on tables.
    fn choose(ranker: &BoxRanker) -> Result<Self> {
        let base = ranker.base();
        let positions = ranker.positions();
        let most_bytes = SET_BYTES.max(SET_BYTES_A_P_POSITION * usual_p_positions(ranker));
        let is_small = |part: &BoxRanker, most: u64| part.positions() <= most.min(positions.isqrt());
        let mut leaf = BoxRanker::longest_part(base, base.columns(), |leaf| is_small(leaf, MOST_PLACES))?;
        if leaf.positions() < FEW_PLACES {
            let longer = BoxRanker::part(base, leaf.columns().start.saturating_sub(1)..base.columns())?;
            if is_small(&longer, MOST_PLACES_AFTER_FEW) {
                leaf = longer;
            }
        }
        let middle = BoxRanker::longest_part(base, leaf.columns().start, |middle| {
            is_small(middle, MOST_MIDDLES) && set_bytes(middle, &leaf) as f64 <= most_bytes
        })?;
        Self::at(base, middle.columns())
    }
}

fn set_bytes(middle: &BoxRanker, leaf: &BoxRanker) -> usize {
    64 * space_lines(middle.positions() as usize, Middles::carries(middle), leaf.positions() as usize)
}

/// A fit to boxes of 10^6 to 10^11 positions: a position is P about as often as one in its number of moves, and less often
/// in a long box.
pub(crate) fn usual_p_positions(ranker: &BoxRanker) -> f64 {
    let face = ranker.base().shape().face();
    let share = (2.0 + 3.3 * (face.rows() as f64 / face.cols() as f64).sqrt()) / ranker.base().cells() as f64;
    (ranker.positions() as f64 * share.min(0.5)).max(1.0)
}

/// The same, but a box that is two cells thick has fewer. It takes no less time for that.
fn expected_p_positions(ranker: &BoxRanker) -> f64 {
    let shape = ranker.base().shape();
    let usual = usual_p_positions(ranker);
    let mut sides = shape.sides();
    sides.retain(|&side| side > 1);
    match sides[..] {
        _ if ranker.base().cells() < shape.cells() => usual,
        [2, 2, length] => usual.min((length * length) as f64 / 2.0),
        [2, _, _] | [2, 2, 2, _] => 0.55 * usual,
        _ => usual,
    }
}

impl BoxPlan {
    /// It is refused if the box's ranks alone pass the `memory`.
    pub fn new(shape: Shape, memory: u64) -> Result<Self> {
        Self::of_ranker(BoxRanker::within(shape, || memory)?)
    }

    pub fn of_ranker(ranker: BoxRanker) -> Result<Self> {
        if u64::from(ranker.base().height()) >= MOST_MIDDLES {
            let shape = ranker.base().shape();
            return Err(Error::limit(format!("{shape} cannot be solved: its sides must be below {MOST_MIDDLES}")));
        }
        let tile_size = (ranker.positions() / TILES).clamp(TILE_SIZE.start, TILE_SIZE.end);
        Ok(Self { parts: Parts::choose(&ranker)?, tile_size, ranker })
    }

    /// About its nanoseconds. A P-position costs more where it has more moves.
    pub fn work(&self) -> f64 {
        usual_p_positions(&self.ranker) * (30.0 + self.ranker.base().cells() as f64 / 2.0)
    }

    pub fn footprint(&self) -> Footprint {
        let Self { ranker, parts, tile_size } = self;
        let Parts { top, middle, leaf } = parts;
        let positions = ranker.positions() as f64;
        let p_positions = expected_p_positions(ranker);
        let pieces = top.positions() as f64;
        let tiles = (1.5 * positions / *tile_size as f64).clamp(1.0, pieces);
        let largest_tile = (*tile_size).max(middle.positions() * leaf.positions()) as f64;
        let list_bytes = 4.0 * p_positions + 16.0 * pieces;
        Footprint {
            tiles,
            pieces,
            layers: tiles.min((top.columns().len() * usize::from(ranker.base().height()) + 1) as f64),
            p_positions,
            tile_p_positions: p_positions * (largest_tile / positions).min(1.0),
            shared_bytes: (ranker.bytes() + top.bytes()) as f64 + Leaves::bytes(leaf) + Middles::bytes(middle),
            worker_bytes: set_bytes(middle, leaf) as f64,
            list_bytes,
            live_list_bytes: LIVE_LISTS * list_bytes,
            can_be_shared: true,
        }
    }
}

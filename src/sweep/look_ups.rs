//! Depths and Grundy values by looking up every move of every position, in memory. It serves boards and boxes.
//!
//! A position is a list of *lengths*: those of a board's rows, or of a box's columns. A tile fixes the first few
//! lengths, gives the next one a range, and leaves the others free. So its last position contains all its others.

use std::{
    hint::{black_box, select_unpredictable},
    ops::Range,
};

use super::{Workers, in_layers};
use crate::run::{Error, Result, Run, pace::seconds_for};

/// The most moves that a tile looks up, unless its positions are very large: a few milliseconds of work.
const TILE_MOVES: usize = 1 << 20;
/// A wide layer is taken so many tiles a worker at a time, which bounds the values that wait to be stored.
const TILES_A_WORKER: usize = 32;

/// Up to so many cells, each value fits 16 bits.
pub(crate) const MOST_CELLS_FOR_BOTH: u64 = 1 << 16;

/// All the positions within a largest one, ranked in the lexicographic order of their lengths. Rank 0 has no cell.
/// A list of lengths may lack its trailing zeros.
pub(crate) trait Positions: Sync {
    type Length: PartialEq;

    fn count(&self) -> usize;

    /// The cells of the largest position.
    fn cells(&self) -> usize;

    fn rank(&self, lengths: &[Self::Length]) -> usize;

    fn unrank(&self, rank: usize) -> Vec<Self::Length>;

    /// Steps to the position of the next rank, which exists.
    fn advance(&self, lengths: &mut Vec<Self::Length>);

    /// Visits the rank that each move leaves. Eating the poison is no move.
    fn for_each_child(&self, lengths: &[Self::Length], rank: usize, visit: impl FnMut(usize));
}

/// For each rank, its plies if `PLIES`, and its Grundy value if `GRUNDY`. With both, [`plies_and_grundy`] parts them.
pub(crate) fn solve<const PLIES: bool, const GRUNDY: bool>(positions: &impl Positions, run: &Run) -> Result<Vec<u32>> {
    let count = positions.count();
    let mut values = Vec::new();
    values.try_reserve_exact(count).map_err(|error| Error::limit(format!("cannot hold {count} positions: {error}")))?;
    values.resize(count, 0);
    run.observer().begin("solving", count as u64 - 1);

    let layers = sort_into_layers(positions, &cut_into_tiles(positions));
    let widest = layers.iter().map(Vec::len).max().unwrap_or(1);
    let mut rounds = layers.iter().flat_map(|layer| layer.chunks(TILES_A_WORKER * run.threads()));
    let next_round = |workers: &Workers<'_, Vec<usize>>| {
        let Some(tiles) = rounds.next() else { return Ok(None) };
        let solved = workers.solve(tiles, |tile, seen_by| {
            solve_tile::<PLIES, GRUNDY>(positions, tile.clone(), &values, seen_by, run)
        })?;
        for (tile, own) in tiles.iter().zip(solved) {
            values[tile.clone()].copy_from_slice(&own);
        }
        Ok(Some(()))
    };
    in_layers(run, widest, || Ok(vec![0; positions.cells() + 1]), next_round, Ok)?;
    Ok(values)
}

/// About how long [`solve`] would take, from the moves of some short runs of positions.
pub(crate) fn seconds(positions: &impl Positions, run: &Run) -> Result<f64> {
    /// Looking up a move's value, and using it, adds about so much to finding its rank.
    const WITH_VALUES: f64 = 1.5;
    let length = (TILE_MOVES / 64 / positions.cells()).clamp(1, positions.count());
    let visit_moves = |index: usize| {
        let first = index * length;
        let mut lengths = positions.unrank(first);
        for rank in first..first + length {
            if rank > first {
                positions.advance(&mut lengths);
            }
            positions.for_each_child(&lengths, rank, |child| _ = black_box(child));
        }
        Ok(())
    };
    let tiles = positions.count().saturating_mul(positions.cells()) / TILE_MOVES;
    Ok(WITH_VALUES * seconds_for(positions.count() / length, visit_moves)? / run.at_once(tiles))
}

#[inline(always)]
pub(crate) fn plies_and_grundy(both: u32) -> (u32, u32) {
    (both & 0xffff, both >> 16)
}

/// Halves the ranks until each part is small, always at a rank where one of the first lengths changes.
fn cut_into_tiles(positions: &impl Positions) -> Vec<Range<usize>> {
    // Halving takes a lone column apart one position at a time, so a tile has room for several whole.
    let most_positions = (TILE_MOVES / positions.cells()).max(4 * positions.cells());
    let mut tiles = Vec::new();
    let mut uncut = Vec::from_iter(Some(0..positions.count()));
    while let Some(ranks) = uncut.pop() {
        if ranks.len() <= most_positions {
            tiles.push(ranks);
            continue;
        }
        // A greater length leaves room for more positions, so the middle one is already greater in the first length
        // that is not fixed.
        let first = positions.unrank(ranks.start);
        let middle = positions.unrank(ranks.start + ranks.len() / 2);
        let fixed = first.iter().zip(&middle).take_while(|(one, other)| one == other).count();
        let cut = positions.rank(&middle[..=fixed]);
        uncut.extend([cut..ranks.end, ranks.start..cut]);
    }
    tiles
}

/// Puts each tile in the layer after the last that its moves reach. The moves of its last position are enough to find
/// that: whatever a move leaves outside the tile lies within one of their results.
fn sort_into_layers(positions: &impl Positions, tiles: &[Range<usize>]) -> Vec<Vec<Range<usize>>> {
    let mut layers = Vec::new();
    let mut layer_of_tile: Vec<usize> = Vec::with_capacity(tiles.len());
    for tile in tiles {
        let last = tile.end - 1;
        let mut layer = 0;
        positions.for_each_child(&positions.unrank(last), last, |child| {
            if child < tile.start {
                layer = layer.max(1 + layer_of_tile[tiles.partition_point(|other| other.end <= child)]);
            }
        });
        layer_of_tile.push(layer);
        layers.resize(layers.len().max(layer + 1), Vec::new());
        layers[layer].push(tile.clone());
    }
    layers
}

/// The values of `ranks`. For each Grundy value, `seen_by` has the last rank that had a move to it.
fn solve_tile<const PLIES: bool, const GRUNDY: bool>(
    positions: &impl Positions,
    ranks: Range<usize>,
    earlier: &[u32],
    seen_by: &mut [usize],
    run: &Run,
) -> Result<Vec<u32>> {
    let earlier = &earlier[..ranks.start];
    let mut own = vec![0; ranks.len()];
    let mut lengths = positions.unrank(ranks.start);
    let between_reports = (TILE_MOVES / positions.cells()).max(1);
    for start in (ranks.start.max(1)..ranks.end).step_by(between_reports) {
        let end = ranks.end.min(start + between_reports);
        for rank in start..end {
            if rank > ranks.start {
                positions.advance(&mut lengths);
            }
            own[rank - ranks.start] = decide::<PLIES, GRUNDY, _>(positions, &lengths, rank, earlier, &own, seen_by);
        }
        run.check_cancelled()?;
        run.observer().advance((end - start) as u64);
    }
    Ok(own)
}

/// The value of one position. The tile's `own` values follow on from the `earlier` ones.
#[inline(always)]
fn decide<const PLIES: bool, const GRUNDY: bool, P: Positions>(
    positions: &P,
    lengths: &[P::Length],
    rank: usize,
    earlier: &[u32],
    own: &[u32],
    seen_by: &mut [usize],
) -> u32 {
    let mut fastest_win = u32::MAX;
    let mut longest_defence = 0;
    positions.for_each_child(lengths, rank, |child| {
        let value = earlier.get(child).copied().unwrap_or_else(|| own[child - earlier.len()]);
        let (plies, grundy) = if PLIES && GRUNDY { plies_and_grundy(value) } else { (value, value) };
        if PLIES {
            fastest_win = fastest_win.min(select_unpredictable(plies % 2 == 0, plies + 1, u32::MAX));
            longest_defence = longest_defence.max(plies + 1);
        }
        if GRUNDY {
            seen_by[grundy as usize] = rank;
        }
    });
    let plies = fastest_win.min(longest_defence);
    if !GRUNDY {
        return plies;
    }
    let grundy = seen_by.iter().take_while(|&&last| last == rank).count() as u32;
    if PLIES { grundy << 16 | plies } else { grundy }
}

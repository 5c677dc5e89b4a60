//! The method for thin boards, where a position has too many moves to gather them all.
//!
//! A *strip* is all the positions whose top rows are `(p, q)`, and a *line* is all the strips of one `p`. A *carry*
//! has, for each position of a strip, the summary of the moves in one top row. A strip takes each carry from the strip
//! that is one shorter in that row, adds its own values, and hands it on:
//!
//! ```text
//! (p−1, q) ── the carry across lines, one for each q ──▶ (p, q) ──▶ (p+1, q)
//! (p, q−1) ── the carry along a line, one for each p ──▶ (p, q) ──▶ (p, q+1), widened
//! ```
//!
//! A carry that is missing, because it starts here or the run was resumed, is gathered. A tile is a few neighbouring
//! strips of a line, and every line is cut at the same `q`. So each line can run one tile behind the line before it.
//!
//! With one or two rows, `q` is the only top row, and the whole board is one line.

use std::ops::RangeInclusive;

use super::{
    algebra::{Algebra, Code},
    gather::gather,
    kernel::{BlockSolver, Kernel, scratch},
    rectangle::Rectangle,
    split::{Earlier, split},
    sweep::{OwnedTile, TileMethod},
};
use crate::{run::vector::dispatch, shape::Ranker, sweep::agenda::Tile};

/// How many more lines a stage has for each worker after the first. Each line that is under way holds a carry.
const LINES_A_WORKER: usize = 24;

fn has_lines(ranker: &Ranker) -> bool {
    ranker.rows() > 2
}

/// The rows of a strip under its top rows.
fn lower_rows(ranker: &Ranker) -> usize {
    ranker.rows() - if has_lines(ranker) { 2 } else { 1 }
}

fn stage_lines(workers: usize) -> usize {
    1 + (workers - 1) * LINES_A_WORKER
}

/// The most summaries that so many `workers` hold, with their carries.
pub(super) fn summaries(ranker: &Ranker, workers: usize) -> u128 {
    let rows = lower_rows(ranker);
    let size = |rows| u128::from(ranker.within(rows, ranker.cols()));
    let lines = stage_lines(workers).min(ranker.cols() as usize) as u128;
    let carries = if has_lines(ranker) { size(rows + 1) + lines * size(rows) } else { size(rows) };
    carries + workers as u128 * (0..=rows).map(size).sum::<u128>()
}

/// Cuts a board, but for rank 0, into tiles of at most `limit` positions, or else of one strip.
pub(super) fn tiles(ranker: &Ranker, limit: usize, workers: usize) -> impl Iterator<Item = Tile<Rectangle>> + Send {
    let rows = lower_rows(ranker);
    let before_strip = move |q: u64| ranker.below(rows + 1, q) as usize;
    let mut cuts = vec![if has_lines(ranker) { 0 } else { 1 }];
    for q in cuts[0] + 1..=ranker.cols() {
        if before_strip(q + 1) - before_strip(cuts[cuts.len() - 1]) > limit {
            cuts.push(q);
        }
    }
    cuts.push(ranker.cols() + 1);

    let lines = if has_lines(ranker) { 1..=ranker.cols() } else { 0..=0 };
    lines.flat_map(move |p| {
        let line_start = ranker.rank(&[p]) as usize;
        let last_q = if has_lines(ranker) { p } else { ranker.cols() };
        let tile = |(index, cuts): (u64, &[u64])| {
            let width = last_q.min(cuts[1] - 1);
            Tile {
                ranks: line_start + before_strip(cuts[0])..line_start + before_strip(width + 1),
                stage: p as usize / stage_lines(workers),
                layer: p + index,
                detail: Rectangle { rows, width },
            }
        };
        Vec::from_iter((0..).zip(cuts.windows(2).take_while(|cuts| cuts[0] <= last_q)).map(tile))
    })
}

/// The carries that wait for a later tile. One that is empty is missing.
pub(super) struct Carries<'a, Word> {
    ranker: &'a Ranker,
    /// By `q`.
    across: Vec<Vec<Word>>,
    /// By `p`.
    along: Vec<Vec<Word>>,
}

/// A tile, with the carries that it takes and hands on.
pub(super) struct Strips<'t, A: Algebra> {
    /// 0 if the board is one line.
    p: u64,
    qs: RangeInclusive<u64>,
    codes: &'t mut [A::Value],
    across: &'t mut [Vec<A::Word>],
    along: &'t mut Vec<A::Word>,
}

/// The `p` of a tile, and the `q` of its strips.
fn locate<C>(ranker: &Ranker, tile: &OwnedTile<'_, C>) -> (u64, RangeInclusive<u64>) {
    let first_rank = tile.first_rank as u64;
    let p = if has_lines(ranker) { ranker.first_row(ranker.rows(), first_rank, ranker.cols()) } else { 0 };
    let first_q = ranker.first_row(tile.lower_rows.rows + 1, first_rank - ranker.rank(&[p]), ranker.cols());
    (p, first_q..=tile.lower_rows.width)
}

#[derive(Clone)]
pub(super) struct StripSolver<'a, A: Algebra> {
    block: BlockSolver<'a, A>,
    summaries: Vec<A::Word>,
}

impl<'a, A: Algebra<Value: Code>> TileMethod for StripSolver<'a, A> {
    type Code = A::Value;
    type Carries = Carries<'a, A::Word>;
    type Task<'t> = Strips<'t, A>;

    fn no_carries(&self) -> Self::Carries {
        let ranker = &self.block.kernel.ranker;
        let missing = vec![Vec::new(); ranker.cols() as usize + 1];
        Carries { ranker, across: missing.clone(), along: missing }
    }

    fn share_out<'t>(tiles: Vec<OwnedTile<'t, A::Value>>, carries: &'t mut Self::Carries) -> Vec<Strips<'t, A>> {
        let places = Vec::from_iter(tiles.iter().map(|tile| locate(carries.ranker, tile)));
        let (along, _) = split(&mut carries.along, places.iter().map(|&(p, _)| p as usize..p as usize + 1));
        // Within a layer, `q` falls as `p` rises.
        let rising_qs = places.iter().rev().map(|(_, qs)| *qs.start() as usize..*qs.end() as usize + 1);
        let (mut across, _) = split(&mut carries.across, rising_qs);
        let mut tasks = Vec::with_capacity(tiles.len());
        for (tile, along) in tiles.into_iter().zip(along) {
            let (p, qs) = places[tasks.len()].clone();
            let across = across.pop().expect("each tile has its carries");
            tasks.push(Strips { p, qs, codes: tile.codes, across, along: &mut along[0] });
        }
        tasks
    }

    fn solve(&mut self, tile: Strips<'_, A>, earlier: &Earlier<'_, A::Value>) {
        let Strips { p, qs, mut codes, across, along } = tile;
        let ranker = &self.block.kernel.ranker;
        let rows = lower_rows(ranker);
        let last_q = if has_lines(ranker) { p } else { ranker.cols() };
        // These two grow with every strip, and would be moved each time.
        let longest = Rectangle { rows, width: last_q }.size(ranker) * self.block.algebra.words();
        along.reserve_exact(longest - along.len());
        self.summaries.reserve_exact(longest.saturating_sub(self.summaries.len()));
        for (q, across) in qs.zip(across) {
            let (own, later) = codes.split_at_mut(Rectangle { rows, width: q }.size(ranker));
            codes = later;
            if has_lines(ranker) {
                self.solve_strip(&[p, q], &mut [across, along], earlier, own);
            } else {
                self.solve_strip(&[q], &mut [along], earlier, own);
            }
            if q == last_q {
                *along = Vec::new();
            }
        }
    }
}

impl<'a, A: Algebra<Value: Code>> StripSolver<'a, A> {
    pub fn new(kernel: &'a Kernel, algebra: A) -> Self {
        Self { block: BlockSolver::new(kernel, algebra), summaries: Vec::new() }
    }

    /// Fills the `codes` of the strip under `top`, and adds them to the `carries`, of which each top row has one.
    fn solve_strip(
        &mut self,
        top: &[u64],
        carries: &mut [&mut Vec<A::Word>],
        earlier: &Earlier<'_, A::Value>,
        codes: &mut [A::Value],
    ) {
        let kernel = self.block.kernel;
        let algebra = self.block.algebra;
        let strip = Rectangle { rows: lower_rows(&kernel.ranker), width: top[top.len() - 1] };
        let summaries = scratch(&mut self.summaries, codes.len() * algebra.words());
        for (row, carry) in carries.iter_mut().enumerate() {
            let is_missing = carry.is_empty();
            let carry = scratch(carry, summaries.len());
            if is_missing {
                gather(kernel, algebra, earlier, top, strip.width, row..row + 1, carry);
            } else if row + 1 == top.len() {
                Rectangle { width: strip.width - 1, ..strip }.widen(&kernel.ranker, carry, algebra.words());
            }
            match row {
                0 => summaries.copy_from_slice(carry),
                _ => dispatch(
                    kernel.cpu,
                    #[inline(always)]
                    || algebra.join(summaries, carry),
                ),
            }
        }
        self.block.solve(strip, summaries, codes);
        for carry in carries {
            dispatch(
                kernel.cpu,
                #[inline(always)]
                || algebra.absorb_runs(carry, [codes]),
            );
        }
    }
}

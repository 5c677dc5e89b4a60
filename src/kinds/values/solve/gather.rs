//! Builds the summaries of the moves in a tile's top rows from the codes of earlier tiles.

use std::ops::Range;

use super::{algebra::Algebra, kernel::Kernel, rectangle::Rectangle, split::Earlier};
use crate::run::vector::dispatch;

/// Runs absorbed in one pass over the summaries. More would spill their addresses from registers.
const RUNS_A_PASS: usize = 8;

/// Sets `summaries` to the children, by moves in `bitten_rows`, of the diagrams that have the rows
/// `top` and then at most `width` columns.
pub(super) fn gather<A: Algebra>(
    kernel: &Kernel,
    algebra: A,
    earlier: &Earlier<'_, A::Value>,
    top: &[u64],
    width: u64,
    bitten_rows: Range<usize>,
    summaries: &mut [A::Word],
) {
    let ranker = &kernel.ranker;
    let words = algebra.words();
    let board_rows = ranker.rows();
    let rows = board_rows - top.len();
    let first_rank = ranker.rank(top) as usize;
    summaries[..words].fill(A::Word::default());
    dispatch(
        kernel.cpu,
        #[inline(always)]
        || {
            let mut runs = [&[][..]; RUNS_A_PASS];
            let mut waiting = 0;
            // A move that keeps `keep` columns cuts the lower rows to that width too. So the narrowest moves are absorbed
            // first, while there are few summaries, and those are widened as the moves get wider.
            for keep in 0..top[bitten_rows.start] {
                let len = Rectangle { rows, width: keep.min(width) }.size(ranker);
                let mut start = first_rank;
                for row in (bitten_rows.start..top.len()).rev().filter(|&row| keep < top[row]) {
                    let below = board_rows - row;
                    start -= (ranker.below(below, top[row]) - ranker.below(below, keep)) as usize;
                    if row < bitten_rows.end {
                        runs[waiting] = earlier.get(start..start + len);
                        waiting += 1;
                    }
                    if waiting == RUNS_A_PASS {
                        absorb(algebra, summaries, &runs);
                        waiting = 0;
                    }
                }
                if keep < width {
                    absorb(algebra, summaries, &runs[..waiting]);
                    waiting = 0;
                    Rectangle { rows, width: keep }.widen(ranker, summaries, words);
                }
            }
            absorb(algebra, summaries, &runs[..waiting]);
        },
    );
}

/// Absorbs up to [`RUNS_A_PASS`] runs in one pass, repeating the last to reach a compiled count.
#[inline(always)]
fn absorb<A: Algebra>(algebra: A, summaries: &mut [A::Word], runs: &[&[A::Value]]) {
    let run = |index: usize| runs[index.min(runs.len() - 1)];
    match runs.len() {
        0 => {}
        1..=2 => algebra.absorb_runs::<2>(summaries, std::array::from_fn(run)),
        3..=4 => algebra.absorb_runs::<4>(summaries, std::array::from_fn(run)),
        5..=6 => algebra.absorb_runs::<6>(summaries, std::array::from_fn(run)),
        _ => algebra.absorb_runs::<RUNS_A_PASS>(summaries, std::array::from_fn(run)),
    }
}

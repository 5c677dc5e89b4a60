//! Precomputed sets for the *leaves*: blocks so small that they fit one vector.

use std::{hint::select_unpredictable, sync::OnceLock};

use super::{
    bits::set,
    simd::{BITS, WORDS},
};
use crate::position::{advance_diagram, count_diagrams};

/// Boards with a longer short side cannot be ranked.
const MOST_ROWS: usize = 33;

/// One vector, on one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Mask(pub [u64; WORDS]);

/// The set of one rank. Each is a view into one of 64 short rows, which stay in the nearest cache.
#[inline(always)]
pub(super) fn single(rank: usize) -> &'static [u64; WORDS] {
    static ROWS: [u64; 65 * WORDS] = {
        let (mut rows, mut bit) = ([0; 65 * WORDS], 0);
        while bit < 64 {
            rows[(bit + 1) * WORDS] = 1 << bit;
            bit += 1;
        }
        rows
    };
    ROWS[(rank % 64 + 1) * WORDS - rank / 64 % WORDS..].first_chunk().expect("a row follows the last bit")
}

/// The set of all ranks from `rank` ≤ [`BITS`] on. It is a view, as [`single`] is.
#[inline(always)]
pub(super) fn all_from(rank: usize) -> &'static [u64; WORDS] {
    static ROWS: [[u64; 2 * WORDS]; 64] = {
        let (mut rows, mut index) = ([[0; 2 * WORDS]; 64], 0);
        while index < 64 * WORDS {
            rows[index / WORDS][WORDS + index % WORDS] = if index % WORDS == 0 { !0 << (index / WORDS) } else { !0 };
            index += 1;
        }
        rows
    };
    ROWS[rank % 64][WORDS - (rank / 64).min(WORDS)..].first_chunk().expect("a row is two vectors")
}

/// The widest block of some number of rows that is a leaf. Masks are indexed by rank.
pub(super) struct Leaf {
    pub width: usize,
    /// The diagram, and all that have a move to it.
    pub parents: [Mask; BITS],
    /// The diagram, with all wider ones that clamp to it.
    wider: [Mask; BITS],
    /// The rank of the diagram's lower rows, plus [`BITS`] if they are as wide as its first.
    pub lower_reach: [u16; BITS],
    /// By width: all ranks past the diagrams so wide.
    pub beyond: Vec<Mask>,
}

impl Leaf {
    /// The leaf of `rows` ≥ 2. It depends on no board, so it is built once.
    pub fn of(rows: usize) -> &'static Self {
        static LEAVES: [OnceLock<Box<Leaf>>; MOST_ROWS] = [const { OnceLock::new() }; MOST_ROWS];
        LEAVES[rows].get_or_init(|| Self::build(rows))
    }

    /// What a P-position adds to the carry under a row: itself, and if it is as wide as that row,
    /// all that clamp to it.
    #[inline(always)]
    pub fn reach(&self, rank: usize, is_widest: bool) -> &[u64; WORDS] {
        select_unpredictable(is_widest, &self.wider[rank].0, single(rank))
    }

    fn build(rows: usize) -> Box<Self> {
        let within =
            |rows: usize, width: u64| count_diagrams(rows as u64, width).map_or(usize::MAX, |count| count as usize);
        let width = (1..).take_while(|&width| within(rows, width) <= BITS).count();
        let starts: Vec<Vec<usize>> = (0..=rows)
            .map(|rows| [0].into_iter().chain((0..width as u64).map(|width| within(rows, width))).collect())
            .collect();
        // The rank of `diagram` once its rows from `bitten` on are cut to `left`.
        let rank = |diagram: &[u64], bitten: usize, left: u64| -> usize {
            let cut = |row: usize| if row < bitten { diagram[row] } else { diagram[row].min(left) };
            (0..diagram.len()).map(|row| starts[diagram.len() - row][cut(row) as usize]).sum()
        };
        let empty = [Mask::default(); BITS];
        let mut leaf =
            Box::new(Self { width, parents: empty, wider: empty, lower_reach: [0; BITS], beyond: Vec::new() });
        let mut diagram = vec![0; rows];
        for index in 0..within(rows, width as u64) {
            set(&mut leaf.parents[index].0, index);
            set(&mut leaf.wider[index].0, index);
            for (row, left) in (0..rows).flat_map(|row| (0..diagram[row]).map(move |left| (row, left))) {
                let child = rank(&diagram, row, left);
                set(&mut leaf.parents[child].0, index);
                if row == 0 {
                    set(&mut leaf.wider[child].0, index);
                }
            }
            leaf.lower_reach[index] =
                (rank(&diagram[1..], rows, 0) + BITS * usize::from(diagram[1] == diagram[0])) as u16;
            advance_diagram(&mut diagram);
        }
        leaf.beyond = (0..=width as u64).map(|width| Mask::all_from(within(rows, width))).collect();
        leaf
    }
}

impl Mask {
    fn all_from(start: usize) -> Self {
        let mut mask = Self::default();
        (start..BITS).for_each(|index| set(&mut mask.0, index));
        mask
    }
}

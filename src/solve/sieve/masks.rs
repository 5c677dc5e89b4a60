//! Precomputed sets for the *leaves*: blocks so small that they fit one vector.

use std::sync::OnceLock;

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

/// The widest block of some number of rows that is a leaf. Masks are indexed by rank.
pub(super) struct Leaf {
    pub width: usize,
    /// The diagram, and all that have a move to it.
    pub parents: [Mask; BITS],
    /// `[0]`: the diagram alone. `[1]`: with all wider ones that clamp to it.
    ///
    /// Under a row of length v, a P-position adds `[1]` to the carry if it is v wide, else `[0]`.
    pub reach: [[Mask; BITS]; 2],
    /// The index into the `reach` of one row fewer, for the diagram's lower rows under its first.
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
            Box::new(Self { width, parents: empty, reach: [empty; 2], lower_reach: [0; BITS], beyond: Vec::new() });
        for index in 0..BITS {
            leaf.reach.iter_mut().for_each(|reach| set(&mut reach[index].0, index));
        }
        let mut diagram = vec![0; rows];
        for index in 0..within(rows, width as u64) {
            set(&mut leaf.parents[index].0, index);
            for (row, left) in (0..rows).flat_map(|row| (0..diagram[row]).map(move |left| (row, left))) {
                let child = rank(&diagram, row, left);
                set(&mut leaf.parents[child].0, index);
                if row == 0 {
                    set(&mut leaf.reach[1][child].0, index);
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

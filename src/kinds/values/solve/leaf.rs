//! The smallest blocks, or *leaves*. In them each position looks up the results of its moves, from a list.

use super::{algebra::Algebra, rectangle::Rectangle};
use crate::shape::Ranker;

/// A leaf is indexed by a byte, which needs no bounds check.
pub(super) const CAPACITY: usize = 256;

/// A list is as long as its diagram's area, so past these sizes carries are cheaper than lists.
const MOST_DIAGRAMS: usize = 128;
const MOST_CELLS: usize = 21;

/// ChildLists are padded with repeats to a multiple of this, so that their loops are unrolled.
const GROUP: usize = 4;

/// The moves within the blocks of one number of rows, up to [`LeafMoves::width`].
pub(super) struct LeafMoves {
    pub(super) width: u64,
    /// For each width, the diagrams and their children. They go by area and not by rank, so that
    /// neighbours are independent and the CPU overlaps them.
    moves: Vec<ChildLists>,
    /// For each diagram whose first row is `width`: itself, and its children by that row. The
    /// target is the rank of its other rows.
    first_row_moves: ChildLists,
}

/// For each of some diagrams, the ranks of its children.
#[derive(Default)]
struct ChildLists {
    /// A target, and how many of `sources` are its own.
    targets: Vec<(u8, u8)>,
    sources: Vec<[u8; GROUP]>,
}

impl ChildLists {
    fn push(&mut self, target: usize, sources: &[u8]) {
        let padded = |group: &[u8]| std::array::from_fn(|index| group[index % group.len()]);
        self.sources.extend(sources.chunks(GROUP).map(padded));
        self.targets.push((target as u8, sources.len().div_ceil(GROUP) as u8));
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = (usize, &[[u8; GROUP]])> {
        let mut rest = &self.sources[..];
        self.targets.iter().map(move |&(target, count)| {
            let (own, later) = rest.split_at(count.into());
            rest = later;
            (target.into(), own)
        })
    }
}

impl LeafMoves {
    pub(super) fn new(board: &Ranker, rows: usize) -> Self {
        let width = Rectangle::widest(board, rows, MOST_DIAGRAMS).width.min((MOST_CELLS / rows) as u64).max(1);
        let ranker = Ranker::beneath(&vec![width; rows]);
        let mut diagrams = vec![vec![0; rows]; ranker.positions() as usize];
        for (rank, diagram) in (0..).zip(&mut diagrams) {
            ranker.unrank(rank, diagram);
        }
        diagrams.sort_by_key(|diagram| diagram.iter().sum::<u64>());

        let mut moves: Vec<ChildLists> = (0..=width).map(|_| ChildLists::default()).collect();
        let mut first_row_moves = ChildLists::default();
        for diagram in &diagrams {
            let rank = ranker.rank(diagram);
            let mut children = Vec::new();
            let mut by_first_row = vec![rank as u8];
            ranker.for_each_child(diagram, rank, |row, child| {
                children.push(child as u8);
                if row == 0 {
                    by_first_row.push(child as u8);
                }
            });
            for lists in &mut moves[diagram[0] as usize..] {
                lists.push(rank as usize, &children);
            }
            if diagram[0] == width {
                first_row_moves.push(ranker.rank_among(rows - 1, &diagram[1..]) as usize, &by_first_row);
            }
        }
        Self { width, moves, first_row_moves }
    }

    /// Decides the block of `width`, whose `summaries` cover the moves above it.
    #[inline(always)]
    pub(super) fn solve<A: Algebra>(
        &self,
        algebra: A,
        width: u64,
        summaries: &mut [A::Word],
        values: &mut [A::Value; CAPACITY],
    ) {
        let words = algebra.words();
        for (rank, children) in self.moves[width as usize].iter() {
            let summary = &mut summaries[rank * words..][..words];
            absorb(algebra, summary, children, values);
            values[rank] = algebra.decide(summary);
        }
    }

    /// Starts the first row's carry from the `values` of the whole leaf.
    #[inline(always)]
    pub(super) fn start_carry<A: Algebra>(&self, algebra: A, values: &[A::Value; CAPACITY], carry: &mut [A::Word]) {
        let words = algebra.words();
        for (rank, children) in self.first_row_moves.iter() {
            let summary = &mut carry[rank * words..][..words];
            summary.fill(A::Word::default());
            absorb(algebra, summary, children, values);
        }
    }
}

#[inline(always)]
fn absorb<A: Algebra>(algebra: A, summary: &mut [A::Word], children: &[[u8; GROUP]], values: &[A::Value; CAPACITY]) {
    for group in children {
        algebra.absorb(summary, group.iter().map(|&child| values[usize::from(child)]));
    }
}

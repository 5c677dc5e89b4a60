//! The smallest boxes, where each position looks its children up in a list.

use super::{algebra::Algebra, boxes::Boxes};

/// A leaf is indexed by a byte, which needs no bounds check.
pub(super) const CAPACITY: usize = 256;

/// A list is as long as its diagram's area, so past these sizes carries are cheaper than lists.
const MOST_DIAGRAMS: usize = 128;
const MOST_CELLS: usize = 21;

/// Lists are padded with repeats to a multiple of this, so that their loops are unrolled.
const GROUP: usize = 4;

/// The moves within the boxes of one number of rows, up to [`Leaf::width`].
pub(super) struct Leaf {
    pub(super) width: usize,
    /// For each width, the diagrams and their children. They go by area and not by rank, so that
    /// neighbours are independent and the CPU overlaps them.
    moves: Vec<Lists>,
    /// For each diagram whose first row is `width`: itself, and its children by that row. The
    /// target is the rank of its other rows.
    first_row_moves: Lists,
}

#[derive(Default)]
struct Lists {
    /// A target, and how many of `sources` are its own.
    targets: Vec<(u8, u8)>,
    sources: Vec<[u8; GROUP]>,
}

impl Lists {
    fn push(&mut self, target: usize, sources: impl Iterator<Item = usize>) {
        let sources: Vec<u8> = sources.map(|source| source as u8).collect();
        let padded = |group: &[u8]| std::array::from_fn(|index| group[index % group.len()]);
        self.sources.extend(sources.chunks(GROUP).map(padded));
        self.targets.push((target as u8, sources.len().div_ceil(GROUP) as u8));
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = (usize, &[[u8; GROUP]])> {
        let mut rest = &self.sources[..];
        self.targets.iter().map(move |&(target, count)| {
            let own;
            (own, rest) = rest.split_at(count.into());
            (target.into(), own)
        })
    }
}

impl Leaf {
    pub(super) fn new(boxes: &Boxes, rows: usize) -> Self {
        let width = boxes.widest(rows, MOST_DIAGRAMS).min(MOST_CELLS / rows).max(1);
        let mut diagrams = vec![vec![0; rows]; boxes.size(rows, width)];
        for (rank, diagram) in diagrams.iter_mut().enumerate() {
            boxes.unrank(rows, rank, diagram);
        }
        diagrams.sort_by_key(|diagram| diagram.iter().sum::<usize>());
        let child = |diagram: &[usize], row: usize, keep: usize| {
            let mut child = diagram.to_vec();
            child[row..].iter_mut().for_each(|length| *length = keep.min(*length));
            boxes.rank(rows, &child)
        };

        let mut moves: Vec<Lists> = (0..=width).map(|_| Lists::default()).collect();
        let mut first_row_moves = Lists::default();
        for diagram in &diagrams {
            for lists in &mut moves[diagram[0]..] {
                let cells = (0..rows).flat_map(|row| (0..diagram[row]).map(move |col| (row, col)));
                let children = cells.map(|(row, keep)| child(diagram, row, keep));
                lists.push(boxes.rank(rows, diagram), children);
            }
            if diagram[0] == width {
                let children = (0..=width).map(|keep| child(diagram, 0, keep));
                first_row_moves.push(boxes.rank(rows - 1, &diagram[1..]), children);
            }
        }
        Self { width, moves, first_row_moves }
    }

    /// Decides the box of `width`, whose `summaries` cover the moves above it.
    #[inline(always)]
    pub(super) fn solve<A: Algebra>(
        &self,
        algebra: A,
        width: usize,
        summaries: &mut [A::Word],
        values: &mut [A::Value; CAPACITY],
    ) {
        let words = algebra.words();
        for (rank, children) in self.moves[width].iter() {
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

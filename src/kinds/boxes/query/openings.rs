//! The winning first moves of every box within a larger one.
//!
//! One bite from a full box leaves at most two heights besides 0. So the openings are read off the P-positions of that
//! kind, and no others need to be kept.

use std::collections::HashMap;

use crate::{
    kinds::common::ranked::RankedTable,
    run::{Result, Run},
    shape::{
        Move, Shape, Turn,
        boxes::{Base, BoxRanker, Unranker},
    },
};

/// A P-position that is a full box, or that one bite from a full box leaves.
pub(crate) struct BoxOpening {
    /// The least box that holds it.
    bounds: Shape,
    /// `None` if it fills that box.
    bite: Option<Move>,
}

impl BoxOpening {
    /// The position with these `heights`, if it is of that kind.
    fn of(base: &Base, heights: &[u16]) -> Option<Self> {
        let columns = 0..base.columns();
        let filled = columns.clone().filter(|&column| heights[column] > 0);
        let extent = |axis: usize| filled.clone().map(|column| base.cell(column, 0).along(axis)).fold(1, u64::max);
        let corner = Move::from_fn(base.shape().axes(), extent).with_last(heights[0].into());
        let bounds = Shape::up_to(corner);
        let mut inside = columns.filter(|&column| base.cell(column, 0).eats(corner));
        let Some(bitten) = inside.find(|&column| heights[column] < heights[0]) else {
            return Some(Self { bounds, bite: None });
        };
        let is_cut = |column: usize| base.cuts(bitten) >> column & 1 == 1;
        let is_left = inside.all(|column| heights[column] == heights[if is_cut(column) { bitten } else { 0 }]);
        is_left.then(|| Self { bounds, bite: Some(base.cell(bitten, heights[bitten])) })
    }
}

/// Finds them among rising P ranks.
pub(crate) struct OpeningSearch<'a> {
    ranker: &'a BoxRanker,
    unranker: Unranker,
}

impl<'a> OpeningSearch<'a> {
    pub fn new(ranker: &'a BoxRanker) -> Self {
        Self { ranker, unranker: ranker.unranker() }
    }

    /// The opening that one P rank gives, if any, and the next rank that is worth a look.
    pub fn examine(&mut self, rank: u64) -> (Option<BoxOpening>, u64) {
        let heights = self.unranker.seek(self.ranker, rank).0;
        let mut lower = (0..heights.len()).filter(|&column| heights[column] != 0 && heights[column] != heights[0]);
        if let Some(first) = lower.next()
            && let Some(third_height) = lower.find(|&column| heights[column] != heights[first])
        {
            return (None, self.ranker.starting_with(&heights[..=third_height]).end);
        }
        (BoxOpening::of(self.ranker.base(), heights), rank + 1)
    }
}

/// Each box within `shape` as it stands, in lexicographic order, with its winning first moves.
pub(crate) fn by_box(shape: Shape, found: Vec<BoxOpening>) -> impl Iterator<Item = (Shape, Vec<Move>)> + Send {
    let turn = Turn::new(shape.rising(), shape);
    let mut bites = HashMap::<_, Vec<_>>::new();
    let mut full = Vec::new();
    for BoxOpening { bounds, bite } in found {
        match bite {
            Some(bite) => bites.entry(turn.shape(bounds)).or_default().push(turn.cell(bite)),
            None => full.push(turn.shape(bounds)),
        }
    }
    shape.each_cell().map(Shape::up_to).map(move |shape| {
        let mut moves = bites.remove(&shape).unwrap_or_default();
        moves.extend(full.iter().filter_map(|&left| shape.bite_to(left)));
        moves.sort_unstable();
        (shape, moves)
    })
}

pub(super) fn of_table(table: &RankedTable<BoxRanker>, run: &Run) -> Result<Vec<BoxOpening>> {
    let mut search = OpeningSearch::new(table.ranker());
    let mut cursor = table.cursor();
    let mut found = Vec::new();
    let mut rank = 1;
    run.observer().begin("finding openings", table.positions() - 1);
    while rank < table.positions() {
        run.check_cancelled()?;
        let next_p = cursor.skip_n(rank)?;
        let (opening, next) = if next_p == rank { search.examine(rank) } else { (None, next_p) };
        found.extend(opening);
        run.observer().advance(next - rank);
        rank = next;
    }
    Ok(found)
}

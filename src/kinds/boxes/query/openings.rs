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
        boxes::{BoxRanker, Unranker},
    },
};

/// A P-position that one bite leaves, as [`Base::as_opening`](crate::shape::boxes::Base::as_opening) gives it.
pub(crate) type BoxOpening = (Shape, Option<Move>);

/// Finds them among rising P ranks.
pub(crate) struct OpeningSearch<'a> {
    ranker: &'a BoxRanker,
    unranker: Unranker,
    pub found: Vec<BoxOpening>,
}

impl<'a> OpeningSearch<'a> {
    pub fn new(ranker: &'a BoxRanker) -> Self {
        Self { ranker, unranker: ranker.unranker(), found: Vec::new() }
    }

    /// Looks at one P rank, and returns the next rank that is worth a look.
    pub fn examine(&mut self, rank: u64) -> u64 {
        let heights = self.unranker.seek(self.ranker, rank).0;
        let mut lower = heights.iter().enumerate().filter(|&(_, &height)| height != 0 && height != heights[0]);
        if let Some((column, _)) = lower.next().and_then(|(_, first)| lower.find(|(_, height)| *height != first)) {
            return self.ranker.starting_with(&heights[..=column]).end;
        }
        self.found.extend(self.ranker.base().as_opening(heights));
        rank + 1
    }
}

/// Each box within `sides` as it stands, in lexicographic order, with its winning first moves.
pub(crate) fn by_box(sides: Shape, found: Vec<BoxOpening>) -> impl Iterator<Item = (Shape, Vec<Move>)> + Send {
    let turn = Turn::new(sides.rising(), sides);
    let mut bites = HashMap::<_, Vec<_>>::new();
    let mut full = Vec::new();
    for (bounds, bite) in found {
        match bite {
            Some(bite) => bites.entry(turn.shape(bounds)).or_default().push(turn.cell(bite)),
            None => full.push(turn.shape(bounds)),
        }
    }
    sides.each_cell().map(Shape::up_to).map(move |sides| {
        let mut moves = bites.remove(&sides).unwrap_or_default();
        moves.extend(full.iter().filter_map(|&left| sides.bite_to(left)));
        moves.sort_unstable();
        (sides, moves)
    })
}

pub(super) fn of_table(table: &RankedTable<BoxRanker>, run: &Run) -> Result<Vec<BoxOpening>> {
    let mut search = OpeningSearch::new(table.ranker());
    let mut cursor = table.cursor();
    let mut rank = 1;
    run.observer().begin("finding openings", table.positions() - 1);
    while rank < table.positions() {
        run.check_cancelled()?;
        let next_p = cursor.skip_n(rank)?;
        let next = if next_p == rank { search.examine(rank) } else { next_p };
        run.observer().advance(next - rank);
        rank = next;
    }
    Ok(search.found)
}

//! The winning first moves of every box within a larger one.
//!
//! One bite from a full box leaves at most two heights besides 0. So the openings are read off the P-positions of that
//! kind, and no others need to be kept.

use std::collections::HashMap;

use super::BoxTable;
use crate::{
    position::boxes::{BoxRanker, Cell, Sides, Turn, Unranker},
    run::Result,
};

/// A P-position that one bite leaves, as [`Base::as_opening`](crate::position::boxes::Base::as_opening) gives it.
pub(crate) type BoxOpening = (Sides, Option<Cell>);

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
pub(crate) fn by_box(sides: Sides, found: Vec<BoxOpening>) -> impl Iterator<Item = (Sides, Vec<Cell>)> + Send {
    let (turn, mut bites, mut full) = (Turn::new(sides.rising(), sides), HashMap::<_, Vec<_>>::new(), Vec::new());
    for (bounds, bite) in found {
        match bite {
            Some(bite) => bites.entry(turn.sides(bounds)).or_default().push(turn.cell(bite)),
            None => full.push(turn.sides(bounds)),
        }
    }
    sides.boxes_within().map(move |sides| {
        let mut moves = bites.remove(&sides).unwrap_or_default();
        moves.extend(full.iter().filter_map(|&left| sides.bite_to(left)));
        moves.sort_unstable();
        (sides, moves)
    })
}

impl BoxTable {
    /// Each box within the table's as it stands, in lexicographic order, with its winning first moves.
    ///
    /// # Errors
    /// As [every method](BoxTable#errors) that reads the table.
    ///
    /// ```
    /// let table = chomp_tablebase::Generator::for_box("3x3x3".parse()?).solve()?;
    /// let (sides, moves) = table.boxes()?.openings()?.last().unwrap();
    /// assert_eq!(format!("{sides}: {}", moves[0]), "3x3x3: (2,2,2)");
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn openings(&self) -> Result<impl Iterator<Item = (Sides, Vec<Cell>)> + Send + use<>> {
        let (ranker, mut cursor, mut rank) = (self.ranked.ranker(), self.ranked.cursor(), 1);
        let mut search = OpeningSearch::new(ranker);
        self.run.observer().begin("finding openings", ranker.positions() - 1);
        while rank < ranker.positions() {
            self.run.check_cancelled()?;
            let next_p = cursor.skip_n(rank)?;
            let next = if next_p == rank { search.examine(rank) } else { next_p };
            self.run.observer().advance(next - std::mem::replace(&mut rank, next));
        }
        Ok(by_box(self.sides, search.found))
    }
}

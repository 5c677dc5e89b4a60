//! The positions of a box in bulk.

use super::BoxTable;
use crate::{
    position::boxes::{BoxPosition, Sides, Turn},
    query::{Batch, Filter, listing},
    run::{Error, Result},
};

impl BoxTable {
    /// The positions `within` a box that pass `filter`, in rank order and in bounded memory. The
    /// [lengths](Batch::lengths) of each are its heights, in the order of sides of `within`.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if the table lacks the box, or for a filter of Grundy values.
    ///
    /// ```
    /// # use chomp_tablebase::{Filter, Generator};
    /// let table = Generator::for_box("2x2x3".parse()?).solve()?;
    /// let batch = table.boxes()?.positions("2x1x2".parse()?, Filter::P)?.next().unwrap()?;
    /// assert_eq!((batch.height(), batch.lengths()), (2, &[1, 0, 2, 1][..]));
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn positions(
        &self,
        within: Sides,
        filter: Filter,
    ) -> Result<impl Iterator<Item = Result<Batch>> + Send + use<>> {
        if matches!(filter, Filter::Grundy(_)) {
            return Err(Error::not_covered(format!("the {} table holds no grundy values", self.sides)));
        }
        if !self.sides.holds(within) {
            return Err(Error::not_covered(format!("{within} is outside the box {}", self.sides)));
        }
        let (table, run, stored) = (self.ranked.clone(), self.run.clone(), self.sides.rising());
        let (full, turn) =
            (Turn::new(within, stored).position(BoxPosition::full(within)?.heights()), Turn::new(stored, within));
        let (mut rank, end, mut unranker) = (1, table.ranker().rank(full.heights()) + 1, table.ranker().unranker());
        let (mut turned, mut lengths) = (Vec::new(), Vec::new());
        run.observer().begin("listing positions", end - 1);
        let fill = move |batch: &mut Batch| {
            let (mut cursor, ranker, first) = (table.cursor(), table.ranker(), rank);
            while batch.has_room() && rank < end {
                let next = if filter == Filter::P { cursor.skip_n(rank)? } else { rank };
                if next > rank {
                    rank = next.min(end);
                    continue;
                }
                let heights = unranker.seek(ranker, rank).0;
                if let Some(column) = heights.iter().zip(full.heights()).position(|(height, most)| height > most) {
                    rank = ranker.starting_with(&heights[..column]).end.min(end);
                    continue;
                }
                let is_p = filter == Filter::P || cursor.is_p(rank)?;
                if filter.keeps(is_p, 0) {
                    turn.heights(heights, &mut turned);
                    lengths.clear();
                    lengths.extend(turned.iter().copied().map(u64::from));
                    batch.push(&lengths, is_p, 0);
                }
                rank += 1;
            }
            run.observer().advance(rank - first);
            Ok(())
        };
        Ok(listing::batches(within.columns() as usize, false, self.run.clone(), Box::new(fill)))
    }
}

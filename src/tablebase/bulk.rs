//! What a table says of all its positions: lists of them, openings and layers.

use super::{asking, table::Table};
use crate::{
    file::Values,
    kinds::common::{Batch, Filter, OpeningList, fallible::flatten},
    run::{Cause, Error, Estimate, Result},
    shape::{Move, Position, Shape},
};

impl Table {
    /// The P-positions within the table's shape, in rank order. [`Table::positions`] is faster in bulk.
    ///
    /// # Errors
    /// As [`Table::positions`].
    ///
    /// ```
    /// let table = chomp_tablebase::Generator::new("2x3".parse()?).solve()?;
    /// let found = table.p_positions()?.collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(found, ["1".parse()?, "2,1".parse()?, "3,2".parse()?]);
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn p_positions(&self) -> Result<impl Iterator<Item = Result<Position>> + Send + use<>> {
        let shape = self.shape();
        let split = move |batch: Batch| {
            Vec::from_iter(
                batch.lengths().chunks(batch.height()).map(|lengths| Position::over(shape, lengths.to_vec())),
            )
        };
        Ok(flatten(self.positions(shape, Filter::P)?.map(move |batch| batch.map(split))))
    }

    /// The positions `within` a board or box that pass `filter`, in rank order and in bounded memory.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if the table lacks the shape or the filter's values; a three-row
    /// table has every board of one or two rows. [`Limit`](crate::ErrorKind::Limit) past [`Position::MAX_ROWS`].
    ///
    /// ```
    /// # use chomp_tablebase::{Filter, Generator};
    /// let table = Generator::new("4x7".parse()?).solve()?;
    /// let batch = table.positions("2x2".parse()?, Filter::N)?.next().unwrap()?;
    /// assert_eq!((batch.len(), batch.lengths()), (3, &[1, 1, 2, 0, 2, 2][..]));
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn positions(
        &self,
        within: Shape,
        filter: Filter,
    ) -> Result<impl Iterator<Item = Result<Batch>> + Send + use<>> {
        self.require(if matches!(filter, Filter::Grundy(_)) { Values::Grundy } else { Values::Outcome })?;
        if within.most_cells().is_none() {
            Position::full(within)?;
        } else if self.shape().most_cells().is_none() {
            let need = Cause::NeedsTable { board: within.to_string(), values: Values::Outcome.to_string() };
            return Err(Error::not_covered(format!("the {} table is not by cells", self.shape())).because(need));
        }
        self.stored.clone().positions(within, filter, self.run())
    }

    /// What [`Self::positions`] takes to unpack the blocks that they are scattered over, apart from listing them.
    ///
    /// # Errors
    /// As that method.
    pub fn estimate_gathering(&self, within: Shape, filter: Filter) -> Result<Estimate> {
        self.positions(within, filter).map(drop)?;
        Ok(Estimate::new(self.stored.seconds_to_gather(within, filter, self.run())?, self.container().index_bytes(), 0))
    }

    /// Each board or box that the table settles, in lexicographic order, with its winning first moves.
    ///
    /// # Errors
    /// As [every method](Table#errors) that reads the table.
    ///
    /// ```
    /// let table = chomp_tablebase::Generator::new("8x10".parse()?).solve()?;
    /// let (board, moves) = table.openings()?.last().unwrap()?;
    /// assert_eq!(format!("{board}: {} {}", moves[0], moves[1]), "8x10: (4,9) (5,6)");
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn openings(&self) -> Result<impl Iterator<Item = Result<(Shape, Vec<Move>)>> + Send + use<>> {
        let shape = self.shape();
        let openings = self.stored.clone().openings(self.run())?;
        if !shape.is_box() || self.stored.has_boxes() {
            return Ok(openings);
        }
        let boards = openings.map(|found| found.map(|(_, moves)| moves)).collect::<Result<_>>()?;
        Ok(Box::new(asking::unflattened_openings(shape, boards).map(Ok)) as OpeningList)
    }

    /// For each number of plies from 0, how many positions last so long: the size of each [`Layer`](crate::Layer).
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if the table has no depth values.
    ///
    /// ```
    /// # use chomp_tablebase::{Generator, Values};
    /// assert_eq!(Generator::new("2x2".parse()?).values(Values::Depth).solve()?.layers()?, [1, 2, 1, 1]);
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn layers(&self) -> Result<Vec<u64>> {
        self.require(Values::Depth)?;
        let lacking = || Error::not_covered(format!("the {} table has no layers", self.shape()));
        self.stored.layers(self.shape(), self.run()).ok_or_else(lacking)?
    }
}

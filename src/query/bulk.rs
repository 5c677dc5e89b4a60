//! What a table says of all its positions: lists of them, openings and layers.

use std::sync::Mutex;

use super::{Batch, Contents, Filter, Table, fallible::flatten, listing, openings};
use crate::{
    position::{Board, Move, Position},
    run::lock,
    run::{Error, Result},
    sweep::in_one_layer,
    table::Values,
};

impl Table {
    /// The P-positions within the table's board, in rank order. [`Table::positions`] is faster in bulk.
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
        let split =
            |batch: Batch| batch.lengths().chunks(batch.height()).map(Position::new).collect::<Result<Vec<_>>>();
        Ok(flatten(self.positions(self.board(), Filter::P)?.map(move |batch| split(batch?))))
    }

    /// The positions `within` a board that pass `filter`, in rank order and in bounded memory.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if the table lacks the board or the filter's values; a three-row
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
        within: Board,
        filter: Filter,
    ) -> Result<impl Iterator<Item = Result<Batch>> + Send + use<>> {
        self.require(if matches!(filter, Filter::Grundy(_)) { Values::Grundy } else { Values::Outcome })?;
        let (part, whole, run) = (within.wide(), self.board().wide(), self.run().clone());
        let fits = part.rows() <= whole.rows() && part.cols() <= whole.cols();
        Position::full(within)?;
        let fill = match self.contents() {
            Contents::Ranked(table) if fits => listing::ranked::within(table.clone(), part, filter, run.clone()),
            Contents::ThreeRows(table) if fits || part.rows() < 3 => table.within(part, filter)?,
            Contents::Tails(table) if fits => table.within(part, filter)?,
            Contents::Box(table) => return Err(table.sides().not_a_board()),
            _ => return Err(Error::not_covered(format!("{within} is outside the board {}", self.board()))),
        };
        Ok(listing::batches(within.rows() as usize, within.is_tall(), run, fill))
    }

    /// Each board that the table settles, by rows and then columns, with its winning first moves.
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
    pub fn openings(&self) -> Result<impl Iterator<Item = Result<(Board, Vec<Move>)>> + Send + use<>> {
        Ok(match self.contents() {
            Contents::Ranked(table) => Box::new(openings::of_table(table, self.run())?.boards()),
            Contents::Box(table) => return Err(table.sides().not_a_board()),
            Contents::Tails(table) => Box::new(table.openings()?.boards()),
            Contents::ThreeRows(table) => Box::new(table.openings()?) as Box<dyn Iterator<Item = _> + Send>,
        })
    }

    /// Visits each of [`Table::openings`].
    ///
    /// # Errors
    /// Those of [`Table::openings`], or the first of `visit`.
    pub fn for_each_opening(&self, mut visit: impl FnMut(Board, &[Move]) -> Result<()> + Send) -> Result<()> {
        self.openings()?.try_for_each(|found| found.and_then(|(board, moves)| visit(board, &moves)))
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
        let Contents::Ranked(table) = self.contents() else { unreachable!("only ranked tables have depths") };
        let (run, blocks) = (self.run(), table.container().blocks());
        run.observer().begin("counting layers", blocks as u64);
        let counts = Mutex::new(Vec::new());
        let add_block = |block, values: &mut Vec<u32>| {
            table.values(block, values)?;
            // Rank 0 is the empty board, which is no position.
            let values = &values[usize::from(block == 0)..];
            let mut own = vec![0; values.iter().copied().max().map_or(0, |most| most as usize + 1)];
            values.iter().for_each(|&plies| own[plies as usize] += 1);
            let counts = &mut *lock(&counts);
            counts.resize(counts.len().max(own.len()), 0);
            counts.iter_mut().zip(own).for_each(|(count, more)| *count += more);
            run.observer().advance(1);
            Ok(())
        };
        in_one_layer(run, run.threads(), blocks, || Ok(Vec::new()), add_block)?;
        Ok(lock(&counts).clone())
    }
}

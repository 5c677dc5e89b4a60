//! What a table of a box can tell.

mod listing;
pub(crate) mod openings;

use std::{fmt, sync::Arc};

use super::{Evaluation, ranked};
use crate::{
    position::{
        Move, Outcome, Position,
        boxes::{BoxPosition, BoxRanker, Cell, Sides},
    },
    run::{Cause, Error, Result, Run},
    table::{Container, RankedTable, Values},
};

/// The table of a box, from [`Table::boxes`](crate::Table::boxes). A clone shares its file.
///
/// It answers for every position that fits the box when it is turned to suit, in the order of sides that was asked.
///
/// # Errors
/// Its methods fail as [those of any table](crate::Table#errors) do.
///
/// ```
/// use chomp_tablebase::{Generator, Outcome, boxes::Cell};
///
/// let table = Generator::for_box("3x3x3".parse()?).solve()?;
/// let (table, position) = (table.boxes()?, "[[3,3],[3,3]]".parse()?);
/// assert!(table.covers(&position) && table.sides().lengths() == [3, 3, 3]);
/// assert_eq!(table.outcome(&position)?, Outcome::N);
/// assert_eq!(table.winning_moves(&position)?, [Cell::new(&[2, 2, 3])?]);
/// assert_eq!(table.evaluate_all(&["[[3,3],[3,2]]".parse()?])[0].as_ref().unwrap().outcome, Outcome::P);
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone)]
pub struct BoxTable {
    sides: Sides,
    ranked: Arc<RankedTable<BoxRanker>>,
    run: Run,
}

impl BoxTable {
    pub(super) fn new(container: Container, run: Run) -> Result<Self> {
        let sides = container.spec().sides.ok_or_else(|| container.damaged("it names no box"))?;
        let ranker = BoxRanker::within(sides, || run.memory()).map_err(|error| match error.known_cause() {
            Some(_) => error,
            None => container.damaged("its box is too large to rank"),
        })?;
        Ok(Self {
            sides,
            ranked: Arc::new(RankedTable::with_ranks(container.into(), ranker.positions(), ranker)?),
            run,
        })
    }

    /// The box, in the order of sides that was generated.
    pub fn sides(&self) -> Sides {
        self.sides
    }

    /// Whether it holds `position`, in some order of its sides.
    pub fn covers(&self, position: &BoxPosition) -> bool {
        self.sides.holds(position.bounds())
    }

    /// Who wins `position`.
    ///
    /// # Errors
    /// As [every method](BoxTable#errors) that reads the table.
    pub fn outcome(&self, position: &BoxPosition) -> Result<Outcome> {
        self.ranked.cursor().is_p(self.rank(position)?).map(Outcome::from_is_p)
    }

    /// Evaluates many positions, far faster than one by one. The answers keep their order.
    pub fn evaluate_all(&self, positions: &[BoxPosition]) -> Vec<Result<Evaluation>> {
        self.evaluate_each(positions.iter())
    }

    pub(crate) fn evaluate_each<'a>(
        &self,
        positions: impl Iterator<Item = &'a BoxPosition>,
    ) -> Vec<Result<Evaluation>> {
        ranked::evaluate_ranks(&self.ranked, positions.map(|position| self.rank(position)), &self.run)
    }

    /// Every move from `position` to a P-position, in lexicographic order.
    ///
    /// # Errors
    /// As [every method](BoxTable#errors) that reads the table.
    pub fn winning_moves(&self, position: &BoxPosition) -> Result<Vec<Cell>> {
        let mut cursor = self.ranked.cursor();
        self.check_covers(position)?;
        self.ranked.ranker().moves_to(position, |rank| cursor.is_p(rank))
    }

    fn rank(&self, position: &BoxPosition) -> Result<u64> {
        self.check_covers(position).map(|()| self.ranked.ranker().rank_turned(position))
    }

    fn check_covers(&self, position: &BoxPosition) -> Result<()> {
        if self.covers(position) {
            return Ok(());
        }
        let cause = Cause::NeedsTable { board: position.bounds().to_string(), values: Values::Outcome.to_string() };
        Err(Error::not_covered(format!("{} is outside the {} table", position.abbreviated(), self.sides))
            .because(cause))
    }

    pub(crate) fn ranked(&self) -> &RankedTable<BoxRanker> {
        &self.ranked
    }

    pub(crate) fn run(&self) -> &Run {
        &self.run
    }

    /// The rows of a board are the heights of a box that is one cell thick.
    fn as_box(&self, position: &Position) -> Result<BoxPosition> {
        let face = self.sides.face();
        if !face.contains(position) && !face.transposed().contains(position) {
            return Err(Error::not_covered(format!("{} is outside the {} table", position.abbreviated(), self.sides)));
        }
        BoxPosition::new(&[1, position.height()], position.rows())
    }

    pub(super) fn evaluate_boards(&self, positions: &[&Position]) -> Vec<Result<Evaluation>> {
        ranked::evaluate_ranks(
            &self.ranked,
            positions.iter().map(|position| self.rank(&self.as_box(position)?)),
            &self.run,
        )
    }

    pub(super) fn board_outcome(&self, position: &Position) -> Result<Outcome> {
        self.outcome(&self.as_box(position)?)
    }

    pub(super) fn board_moves(&self, position: &Position) -> Result<Vec<Move>> {
        let as_move = |cell: Cell| Move::new(cell.coordinates()[1].into(), cell.coordinates()[2].into());
        Ok(self.winning_moves(&self.as_box(position)?)?.into_iter().map(as_move).collect())
    }

    /// The winning first moves of the whole box.
    pub(super) fn own_openings(&self) -> Result<Vec<Cell>> {
        self.winning_moves(&BoxPosition::full(self.sides)?)
    }
}

impl fmt::Debug for BoxTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoxTable").field("path", &self.ranked.container().path()).field("sides", &self.sides).finish()
    }
}

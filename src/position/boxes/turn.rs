use super::{BoxPosition, BoxRanker, Cell, Sides, sides::Axes};
use crate::run::Result;

/// Lays the sides of one box along those of another: longest along longest, and so on, with equal sides in their order.
/// The turn from the second to the first undoes it. Sides that have no partner hold one cell.
pub(crate) struct Turn {
    to: Sides,
    /// For each axis of `to`, that of `from` which lies along it.
    sources: Vec<Option<usize>>,
    /// For each column of `from`: the column of its first cell, and that cell's height there.
    columns: Vec<(usize, u16)>,
    /// The columns from one of its cells to the next, unless they stay in one column.
    stride: Option<usize>,
}

fn longest_first(sides: Sides) -> Vec<usize> {
    let mut axes = Vec::from_iter(0..sides.0.len());
    axes.sort_by_key(|&axis| sides.0[axis]);
    axes.reverse();
    axes
}

impl Turn {
    pub fn new(from: Sides, to: Sides) -> Self {
        let (mut sources, last) = (vec![None; to.0.len()], from.0.len() - 1);
        longest_first(to).into_iter().zip(longest_first(from)).for_each(|(to, from)| sources[to] = Some(from));
        let mut turn = Self { to, sources, columns: Vec::new(), stride: None };
        let locate = |mut place: Axes, height: u16| {
            place.0[last] = height;
            let Cell(cell) = turn.cell(Cell(place));
            let steps = cell.iter().zip(to.base().0).take(cell.len() - 1);
            let column = steps.fold(0, |column, (&at, side)| column * usize::from(side) + usize::from(at - 1));
            (column, cell[cell.len() - 1])
        };
        let stride = locate(Axes::of(from.0.iter().map(|_| 1)), 2).0;
        let columns = from.base().up_to().map(|place| locate(place, 1)).collect();
        (turn.columns, turn.stride) = (columns, (turn.sources[to.0.len() - 1] != Some(last)).then_some(stride));
        turn
    }

    pub fn cell(&self, Cell(cell): Cell) -> Cell {
        Cell(Axes::of(self.sources.iter().map(|source| source.map_or(1, |axis| cell.0[axis]))))
    }

    pub fn sides(&self, sides: Sides) -> Sides {
        Sides(self.cell(Cell(sides.0)).0)
    }

    /// The heights of a position that fits both boxes, turned.
    pub fn heights(&self, from: &[u16], to: &mut Vec<u16>) {
        to.clear();
        to.resize(self.to.columns() as usize, 0);
        for (&(column, level), &height) in self.columns.iter().zip(from).filter(|(_, height)| **height > 0) {
            match self.stride {
                None => to[column] = height,
                // Columns come in order, so the highest cell comes last.
                Some(stride) => (0..height.into()).for_each(|step: usize| to[column + step * stride] = level),
            }
        }
    }

    /// As [`Self::heights`].
    pub fn position(&self, from: &[u16]) -> BoxPosition {
        let mut heights = Vec::new();
        self.heights(from, &mut heights);
        BoxPosition::over(self.to, heights)
    }
}

/// For a position that the ranker's box [holds](Sides::holds).
impl BoxRanker {
    fn turned(&self, position: &BoxPosition) -> BoxPosition {
        Turn::new(position.bounds(), self.base().sides()).position(position.trimmed().heights())
    }

    pub fn rank_turned(&self, position: &BoxPosition) -> u64 {
        self.rank(self.turned(position).heights())
    }

    /// The moves that lead to a rank which `passes`, as `position` stands and in its order. Ranks are tried as they rise.
    pub fn moves_to(&self, position: &BoxPosition, mut passes: impl FnMut(u64) -> Result<bool>) -> Result<Vec<Cell>> {
        let (back, mut moves, mut passing) =
            (Turn::new(self.base().sides(), position.bounds()), Vec::new(), Vec::new());
        self.for_each_move(self.turned(position).heights(), |column, left, rank| moves.push((column, left, rank)));
        for (column, left, rank) in moves {
            passing.extend(passes(rank)?.then(|| back.cell(self.base().cell(column, left))));
        }
        passing.sort_unstable();
        Ok(passing)
    }
}

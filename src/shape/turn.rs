use super::{Move, Position, Shape};

/// Lays the sides of one shape along those of another: longest along longest, and so on, with equal sides in their order.
/// The turn from the second to the first undoes it. Sides that have no partner hold one cell.
#[derive(Debug)]
pub(crate) struct Turn {
    to: Shape,
    /// For each axis of `to`, that of `from` which lies along it.
    sources: Vec<Option<usize>>,
    /// For each column of `from`: the column of its first cell, and that cell's place in it.
    columns: Vec<(usize, u64)>,
    /// The columns from one of its cells to the next, unless they stay in one column.
    stride: Option<usize>,
}

fn longest_first(shape: Shape) -> Vec<usize> {
    let mut axes = Vec::from_iter(0..shape.axes());
    axes.sort_by_key(|&axis| shape.side(axis));
    axes.reverse();
    axes
}

impl Turn {
    pub fn new(from: Shape, to: Shape) -> Self {
        let mut sources = vec![None; to.axes()];
        for (to, from) in longest_first(to).into_iter().zip(longest_first(from)) {
            sources[to] = Some(from);
        }
        let stays_in_column = sources[to.axes() - 1] == Some(from.axes() - 1);
        let mut turn = Self { to, sources, columns: Vec::new(), stride: None };
        let locate = |cell: Move| {
            let cell = turn.cell(cell);
            (to.column_of(cell), cell.last())
        };
        let second_cell = Move::from_fn(from.axes(), |_| 1).with_last(2);
        let stride = (!stays_in_column).then(|| locate(second_cell).0);
        turn.columns = from.first_cells().map(locate).collect();
        turn.stride = stride;
        turn
    }

    pub fn cell(&self, cell: Move) -> Move {
        Move::from_fn(self.sources.len(), |axis| self.sources[axis].map_or(1, |source| cell.along(source)))
    }

    pub fn shape(&self, shape: Shape) -> Shape {
        Shape::up_to(self.cell(shape.corner()))
    }

    /// Appends the lengths of a position that fits both shapes, turned.
    pub fn append_lengths(&self, from: &[u64], to: &mut Vec<u64>) {
        let start = to.len();
        to.resize(start + self.to.columns() as usize, 0);
        let to = &mut to[start..];
        for (&(column, level), &length) in self.columns.iter().zip(from).filter(|(_, length)| **length > 0) {
            match self.stride {
                None => to[column] = length,
                // Columns come in order, so the highest cell comes last.
                Some(stride) => {
                    for step in 0..length as usize {
                        to[column + step * stride] = level;
                    }
                }
            }
        }
    }

    /// As [`Self::append_lengths`].
    pub fn lengths(&self, from: &[u64]) -> Vec<u64> {
        let mut lengths = Vec::new();
        self.append_lengths(from, &mut lengths);
        lengths
    }

    /// As [`Self::append_lengths`], for lengths that are not all 0.
    pub fn position(&self, from: &[u64]) -> Position {
        Position::over(self.to, self.lengths(from))
    }
}

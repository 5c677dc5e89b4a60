use std::ops::Range;

use crate::{
    run::{Error, Result},
    shape::{Move, Shape},
};

/// The columns of a box whose sides rise, and how they bound one another. A set of columns is the bits of a word.
#[derive(Clone, Debug)]
pub(crate) struct Base {
    sides: Shape,
    /// The first cell of each column.
    first_cells: Vec<Move>,
    cuts: Vec<u64>,
}

/// The columns of a set, in order.
pub(crate) fn members(set: u64) -> impl Iterator<Item = usize> + Clone {
    let rest = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rest.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

impl Base {
    /// That of the box turned so that its sides rise. One that is plainly too large to rank is refused.
    pub fn new(asked: Shape) -> Result<Self> {
        let sides = asked.rising();
        let digits = fewest_digits(sides);
        if digits > (u64::MAX as f64).log10() {
            let count = format!("{:.1}e{}", (10f64.powf(digits.fract() + 1.0)).floor() / 10.0, digits.trunc());
            return Err(unrankable(
                asked,
                &format!("it has {count} positions or more, and 64-bit ranks stop at 1.8e19"),
            ));
        }
        if sides.columns() > u64::BITS.into() {
            return Err(unrankable(asked, "its shorter sides span more than 64 columns"));
        }
        let first_cells = Vec::from_iter(sides.first_cells());
        let cuts = |near: &Move| first_cells.iter().rev().fold(0, |set, &far| set << 1 | u64::from(near.eats(far)));
        Ok(Self { sides, cuts: first_cells.iter().map(cuts).collect(), first_cells })
    }

    /// They rise.
    pub fn sides(&self) -> Shape {
        self.sides
    }

    pub fn columns(&self) -> usize {
        self.cuts.len()
    }

    pub fn height(&self) -> u16 {
        self.sides.corner().last() as u16
    }

    /// The columns that a move in `column` cuts, with itself. None of them is ever higher than it.
    #[inline]
    pub fn cuts(&self, column: usize) -> u64 {
        self.cuts[column]
    }

    /// Those of them that are next to it.
    pub fn next_to(&self, column: usize) -> u64 {
        let others = |column: usize| self.cuts[column] ^ 1 << column;
        members(others(column)).fold(others(column), |set, other| set & !others(other))
    }

    /// The different sets of `within` that the moves in `columns` cut, in order of their first use, and that of each column.
    pub fn cuts_within(&self, columns: Range<usize>, within: Range<usize>) -> (Vec<u64>, Vec<usize>) {
        let within = within.fold(0, |set, column| set | 1 << column);
        let mut sets = Vec::new();
        let number = |column: usize| {
            let set = self.cuts[column] & within;
            sets.iter().position(|&other| other == set).unwrap_or_else(|| (sets.push(set), sets.len() - 1).1)
        };
        let numbers = columns.map(number).collect();
        (sets, numbers)
    }

    /// Takes a `set` of columns down to `left` cells. `heights` are those of the columns from `first` on.
    #[inline]
    pub fn cut(&self, set: u64, left: u16, first: usize, heights: &mut [u16]) {
        for (column, height) in (first..).zip(heights) {
            *height = (*height).min(if set >> column & 1 == 1 { left } else { u16::MAX });
        }
    }

    /// Makes the move that leaves `left` cells in `column`, in the first `heights`.
    #[inline]
    pub fn bite(&self, column: usize, left: u16, heights: &mut [u16]) {
        self.cut(self.cuts[column], left, 0, heights);
    }

    /// Makes the `next` columns as high as these `heights` let them be, which are those of the columns from `first` on.
    #[inline]
    pub fn fill_under(&self, first: usize, heights: &[u16], next: &mut [u16]) {
        next.fill(self.height());
        (first..)
            .zip(heights)
            .for_each(|(column, &left)| self.cut(self.cuts[column], left, first + heights.len(), next));
    }

    /// If one move from a full box leaves the position with these `heights`: the least box that holds it, and that move.
    /// A position that fills its box has no move here.
    pub fn as_opening(&self, heights: &[u16]) -> Option<(Shape, Option<Move>)> {
        let filled = || self.first_cells.iter().zip(heights).filter(|(_, height)| **height > 0);
        let extent = |axis: usize| filled().map(|(cell, _)| cell.along(axis)).fold(1, u64::max);
        let corner = Move::from_fn(self.sides.axes(), extent).with_last(heights[0].into());
        let inside = (0..self.columns()).filter(|&column| self.first_cells[column].eats(corner));
        let sides = Shape::up_to(corner);
        let Some(gap) = inside.clone().find(|&column| heights[column] < heights[0]) else { return Some((sides, None)) };
        let is_left =
            |column: usize| heights[column] == heights[if self.cuts[gap] >> column & 1 == 1 { gap } else { 0 }];
        inside.clone().all(is_left).then(|| (sides, Some(self.cell(gap, heights[gap]))))
    }

    /// The cell of the move that leaves `left` cells in `column`.
    pub fn cell(&self, column: usize, left: u16) -> Move {
        self.first_cells[column].with_last(u64::from(left) + 1)
    }
}

pub(super) fn unrankable(sides: Shape, why: &str) -> Error {
    Error::limit(format!("{sides} cannot be ranked: {why}"))
}

/// The logarithm of a lower bound on the positions. One is MacMahon's count for the three longest sides. The other is
/// the subsets of the cells at one distance from the poison, none of which eats another.
fn fewest_digits(rising: Shape) -> f64 {
    /// A corner of this size has too many positions already.
    const LONGEST_COUNTED: u16 = 1000;
    let sides = Vec::from_iter(rising.sides().into_iter().map(|side| side as u16));
    let [a, b, c] = [3, 2, 1].map(|from_end| sides[sides.len() - from_end]);
    let hooks = (0..a.min(LONGEST_COUNTED)).flat_map(|i| (1..=b.min(LONGEST_COUNTED)).map(move |j| f64::from(i + j)));
    let plane_partitions: f64 = hooks.map(|hook| (1.0 + f64::from(c) / hook).log10()).sum();
    let distances: f64 = sides.iter().map(|&side| f64::from(side - 1)).sum::<f64>() + 1.0;
    plane_partitions.max((rising.cells() as f64 / distances).min(1e6) * 2f64.log10())
}

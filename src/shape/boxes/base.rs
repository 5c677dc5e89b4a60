use std::fmt::Display;

use crate::{
    run::{Error, Result},
    shape::{Move, Position, Shape, Turn},
};

/// The columns of a box whose sides rise, and how they bound one another. A set of columns is the bits of a word.
///
/// Each column has a *cap*, which is the most cells that it may hold. Those with a cap of 0 are left out.
#[derive(Clone, Debug)]
pub(crate) struct Base {
    shape: Shape,
    /// The first cell of each column.
    first_cells: Vec<Move>,
    caps: Vec<u16>,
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
        let shape = asked.rising();
        let digits = fewest_digits(shape);
        if digits > (u64::MAX as f64).log10() {
            let mantissa = 10f64.powf(digits.fract() + 1.0).floor() / 10.0;
            let exponent = digits.trunc();
            let why = format!("it has {mantissa:.1}e{exponent} positions or more, and 64-bit ranks stop at 1.8e19");
            return Err(unrankable(asked, &why));
        }
        if shape.columns() > u64::BITS.into() {
            return Err(unrankable(asked, "its shorter sides span more than 64 columns"));
        }
        let caps = vec![shape.corner().last() as u16; shape.columns() as usize];
        Ok(Self::of_columns(shape, shape.first_cells().collect(), caps))
    }

    /// That of the positions beneath `position`, whose least box is `bounds`, turned in the same way.
    pub fn beneath(position: &Position, bounds: Shape) -> Result<Self> {
        let shape = bounds.rising();
        let heights = Turn::new(bounds, shape).lengths(&position.within(bounds));
        let filled = shape.first_cells().zip(heights).filter(|&(_, height)| height > 0);
        let (first_cells, caps): (Vec<_>, Vec<_>) = filled.map(|(cell, height)| (cell, height as u16)).unzip();
        if caps.len() > u64::BITS as usize {
            return Err(unrankable(
                position.abbreviated(),
                "it has more than 64 lines of cells along its longest side",
            ));
        }
        Ok(Self::of_columns(shape, first_cells, caps))
    }

    /// A lower bound on the positions of a box, which is found at once.
    pub fn fewest_positions(shape: Shape) -> f64 {
        10f64.powf(fewest_digits(shape.rising()))
    }

    fn of_columns(shape: Shape, first_cells: Vec<Move>, caps: Vec<u16>) -> Self {
        let cut_by = |near: &Move| first_cells.iter().rev().fold(0, |set, &far| set << 1 | u64::from(near.eats(far)));
        let cuts = first_cells.iter().map(cut_by).collect();
        Self { shape, first_cells, caps, cuts }
    }

    /// The box, with its sides rising.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn columns(&self) -> usize {
        self.caps.len()
    }

    /// The most cells of each column.
    #[inline]
    pub fn caps(&self) -> &[u16] {
        &self.caps
    }

    /// The most cells of any column.
    pub fn height(&self) -> u16 {
        self.caps[0]
    }

    /// The cells of all the columns.
    pub fn cells(&self) -> u64 {
        self.caps.iter().copied().map(u64::from).sum()
    }

    /// The columns that a move in `column` cuts, with itself. None of them is ever higher than it.
    #[inline]
    pub fn cuts(&self, column: usize) -> u64 {
        self.cuts[column]
    }

    /// Those of them that are next to it.
    pub(super) fn next_to(&self, column: usize) -> u64 {
        let others = |column: usize| self.cuts[column] ^ 1 << column;
        members(others(column)).fold(others(column), |set, other| set & !others(other))
    }

    /// The heights of its own columns, from those of `all` the columns of its box.
    pub(super) fn own_heights(&self, all: &[u64]) -> Vec<u16> {
        if all.len() == self.columns() {
            return all.iter().map(|&height| height as u16).collect();
        }
        self.first_cells.iter().map(|&cell| all[self.shape.column_of(cell)] as u16).collect()
    }

    /// The cell of the move that leaves `left` cells in `column`.
    pub fn cell(&self, column: usize, left: u16) -> Move {
        self.first_cells[column].with_last(u64::from(left) + 1)
    }
}

pub(super) fn unrankable(name: impl Display, why: &str) -> Error {
    Error::limit(format!("{name} cannot be ranked: {why}"))
}

/// The logarithm of a lower bound on the positions. One is MacMahon's count for the three longest sides. The other is
/// the subsets of the cells at one distance from the poison, none of which eats another.
fn fewest_digits(rising: Shape) -> f64 {
    /// A corner of this size has too many positions already.
    const LONGEST_COUNTED: u16 = 1000;
    let sides = Vec::from_iter(rising.sides().into_iter().map(|side| side as u16));
    let height = f64::from(sides[sides.len() - 1]);
    let length = sides[sides.len() - 2].min(LONGEST_COUNTED);
    let width = sides[sides.len() - 3].min(LONGEST_COUNTED);
    let hooks = (0..width).flat_map(|across| (1..=length).map(move |along| f64::from(across + along)));
    let plane_partitions: f64 = hooks.map(|hook| (1.0 + height / hook).log10()).sum();
    let distances: f64 = sides.iter().map(|&side| f64::from(side - 1)).sum::<f64>() + 1.0;
    plane_partitions.max((rising.cells() as f64 / distances).min(1e6) * 2f64.log10())
}

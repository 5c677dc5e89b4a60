use std::{fmt, iter, str::FromStr};

use super::moves::{LONGEST_BOX_SIDE, MOST_AXES, Move, joined};
use crate::run::{Error, Result};

const TIMES: [char; 3] = ['x', 'X', '×'];

/// A board, written `ROWSxCOLS`, or a box of 3 to 8 sides in any order, written `AxBxC`; or every position of at most
/// so many cells, written `60cells`. The sides of such a shape *by cells* are those of the least board that holds it.
///
/// ```
/// use chomp_tablebase::Shape;
///
/// let board: Shape = "4x7".parse()?;
/// assert_eq!((board.transposed(), board.is_box()), (Shape::board(7, 4)?, false));
/// assert!(board.contains(&"5,5,3".parse()?));
/// let flat: Shape = "5x1x3".parse()?;
/// assert_eq!((flat.sides(), flat.rising()), (vec![5, 1, 3], Shape::new(&[1, 3, 5])?));
/// assert!(board.holds(flat) && !flat.holds("2x2x2".parse()?));
/// let cells: Shape = "60cells".parse()?;
/// assert!(cells.most_cells() == Some(60) && cells.holds(board) && cells.contains(&"50,10".parse()?));
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    /// The cell that is furthest from the poison.
    corner: Move,
    /// Whether it has only the positions of as many cells as its side.
    is_by_cells: bool,
}

impl Shape {
    /// The most sides of a box.
    pub const MAX_SIDES: usize = MOST_AXES;
    /// The longest side of a box.
    pub const MAX_BOX_SIDE: u64 = LONGEST_BOX_SIDE;
    /// The longest side of a board.
    pub const MAX_BOARD_SIDE: u64 = 1_000_000_000_000_000_000;

    /// The board or box with these `sides`.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) for fewer than two sides or a side of 0, and [`Limit`](crate::ErrorKind::Limit)
    /// for too many sides or one too long.
    pub fn new(sides: &[u64]) -> Result<Self> {
        let count = sides.len();
        let longest = if count == 2 { Self::MAX_BOARD_SIDE } else { Self::MAX_BOX_SIDE };
        if count > Self::MAX_SIDES {
            Err(Error::limit(format!("a box of {count} sides is over the limit of sides, {}", Self::MAX_SIDES)))
        } else if count < 2 {
            Err(Error::input(format!("a board has 2 sides, like 4x7, and a box has more, but this has {count}")))
        } else if sides.contains(&0) {
            let name = joined(sides, "x");
            Err(Error::input(format!("the {} {name} is empty; each side must be at least 1", noun(count))))
        } else if sides.iter().any(|&side| side > longest) {
            Err(side_too_long(count, &joined(sides, "x")))
        } else {
            Ok(Self::up_to(Move::from_fn(count, |axis| sides[axis])))
        }
    }

    /// The board of so many rows and columns.
    ///
    /// # Errors
    /// As [`Self::new`].
    pub fn board(rows: u64, cols: u64) -> Result<Self> {
        Self::new(&[rows, cols])
    }

    /// Every position of a board with at `most` so many cells.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) for 0, and [`Limit`](crate::ErrorKind::Limit) past [`Self::MAX_BOARD_SIDE`].
    pub fn by_cells(most: u64) -> Result<Self> {
        match most {
            0 => Err(Error::input("0cells holds no position; the poison alone is 1 cell")),
            1..=Self::MAX_BOARD_SIDE => Ok(Self { corner: Move::new(most, most), is_by_cells: true }),
            _ => Err(too_many_cells(most)),
        }
    }

    /// The most cells of its positions, if it is [by cells](Self::by_cells).
    #[inline]
    pub fn most_cells(self) -> Option<u64> {
        self.is_by_cells.then_some(self.corner.row)
    }

    /// The first side.
    #[inline]
    pub fn rows(self) -> u64 {
        self.corner.row
    }

    /// The second side.
    #[inline]
    pub fn cols(self) -> u64 {
        self.corner.col
    }

    /// Every side.
    pub fn sides(self) -> Vec<u64> {
        self.corner.coordinates()
    }

    /// Whether it has more than two sides, even if some are 1.
    #[inline]
    pub fn is_box(self) -> bool {
        self.axes() > 2
    }

    /// Checks that it is a board.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) for a box, or a shape by cells.
    pub fn require_board(self) -> Result<()> {
        if self.is_by_cells {
            return Err(Error::not_covered(format!("this needs a board, like 4x7, and {self} is none")));
        }
        if self.is_box() { Err(Error::not_covered(format!("this needs a board, and {self} is a box"))) } else { Ok(()) }
    }

    /// The same with its rows and columns exchanged.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { corner: self.corner.transposed(), ..self }
    }

    /// The same, turned so that its sides rise, as tables store it.
    #[must_use]
    #[inline]
    pub fn rising(self) -> Self {
        if !self.is_box() {
            return if self.is_tall() { self.transposed() } else { self };
        }
        let mut sides = self.sides();
        sides.sort_unstable();
        Self::up_to(Move::from_fn(sides.len(), |axis| sides[axis]))
    }

    /// Whether `other` fits it when turned to suit. Sides of 1 do not count.
    pub fn holds(self, other: Self) -> bool {
        if self.is_by_cells && !other.is_by_cells {
            return other.is_flat() && other.cells() <= self.rows();
        }
        let ours = self.rising().sides().into_iter().rev().chain(iter::repeat(1));
        other.rising().sides().into_iter().rev().zip(ours).all(|(theirs, ours)| theirs <= ours)
    }

    pub(crate) fn up_to(corner: Move) -> Self {
        Self { corner, is_by_cells: false }
    }

    /// Refuses a shape by cells, whose depths nothing solves.
    pub(crate) fn require_depths(self) -> Result<()> {
        let refusal = || Error::not_covered(format!("depths are solved for a board or a box, and not for {self}"));
        self.most_cells().map_or(Ok(()), |_| Err(refusal()))
    }

    /// Its name in a sentence: "the board 4x7", "the box 3x3x3" or "60cells".
    pub fn with_noun(self) -> String {
        if self.is_by_cells { self.to_string() } else { format!("the {} {self}", noun(self.axes())) }
    }

    pub(crate) fn corner(self) -> Move {
        self.corner
    }

    #[inline]
    pub(crate) fn axes(self) -> usize {
        self.corner.axes()
    }

    pub(crate) fn side(self, axis: usize) -> u64 {
        self.corner.along(axis)
    }

    pub(crate) fn is_tall(self) -> bool {
        self.rows() > self.cols()
    }

    /// The number of columns. It saturates.
    pub(crate) fn columns(self) -> u64 {
        (0..self.axes() - 1).fold(1, |columns, axis| columns.saturating_mul(self.side(axis)))
    }

    /// The number of cells. It saturates.
    pub(crate) fn cells(self) -> u64 {
        self.columns().saturating_mul(self.corner.last())
    }

    /// The index of the column that has `cell`.
    pub(crate) fn column_of(self, cell: Move) -> usize {
        (0..self.axes() - 1).fold(0, |column, axis| column * self.side(axis) + cell.along(axis) - 1) as usize
    }

    /// Every cell, in lexicographic order. Each is the corner of a shape within this one.
    pub(crate) fn each_cell(self) -> impl Iterator<Item = Move> + Send {
        let axes = self.axes();
        iter::successors(Some(Move::from_fn(axes, |_| 1)), move |&cell| {
            let grows = (0..axes).rfind(|&axis| cell.along(axis) < self.side(axis))?;
            Some((grows + 1..axes).fold(cell.with(grows, cell.along(grows) + 1), |next, axis| next.with(axis, 1)))
        })
    }

    /// The first cell of each column, in order.
    pub(crate) fn first_cells(self) -> impl Iterator<Item = Move> + Send {
        Self::up_to(self.corner.with_last(1)).each_cell()
    }

    /// The board of the two longest sides, with rows ≤ columns.
    pub(crate) fn face(self) -> Self {
        let rising = self.rising();
        Self::up_to(Move::new(rising.side(self.axes() - 2), rising.corner.last()))
    }

    /// Whether it is its [face](Self::face), with the same ranks.
    pub(crate) fn is_flat(self) -> bool {
        !self.is_by_cells && (0..self.axes()).filter(|&axis| self.side(axis) > 1).count() <= 2
    }

    /// Whether the two differ in their longest side alone, so that the ranks of one start those of the other.
    pub(crate) fn has_ranks_of(self, other: Self) -> bool {
        let short_sides = |shape: Self| shape.rising().sides().into_iter().rev().skip(1).filter(|&side| side > 1);
        short_sides(self).eq(short_sides(other))
    }

    /// The move from this shape, full, that leaves the full shape `left`, if there is one.
    pub(crate) fn bite_to(self, left: Self) -> Option<Move> {
        let mut differing = (0..self.axes()).filter(|&axis| left.side(axis) != self.side(axis));
        let cut = differing.next().filter(|&axis| left.side(axis) < self.side(axis) && differing.next().is_none())?;
        Some(Move::from_fn(self.axes(), |_| 1).with(cut, left.side(cut) + 1))
    }

    /// Ever larger shapes whose sides rise, from one cell up to this one.
    pub(crate) fn growing(self) -> impl Iterator<Item = Self> {
        self.rising().growing_from(Self::up_to(Move::from_fn(self.axes(), |_| 1)))
    }

    /// Ever larger shapes, from `least` up to this one. The last of the shortest sides that can grow does.
    pub(crate) fn growing_from(self, least: Self) -> impl Iterator<Item = Self> {
        iter::successors(Some(least), move |&last| {
            let growing = (0..self.axes()).rev().filter(|&axis| last.side(axis) < self.side(axis));
            let axis = growing.min_by_key(|&axis| last.side(axis))?;
            let longer = last.side(axis) + 1 + last.side(axis) / 16;
            Some(Self::up_to(last.corner.with(axis, longer.min(self.side(axis)))))
        })
    }
}

fn noun(sides: usize) -> &'static str {
    if sides > 2 { "box" } else { "board" }
}

fn side_too_long(sides: usize, name: &str) -> Error {
    let limit = if sides > 2 { Shape::MAX_BOX_SIDE.to_string() } else { "10^18".to_owned() };
    Error::limit(format!("a side of the {} {name} is over the limit of {limit}", noun(sides)))
}

fn too_many_cells(count: impl fmt::Display) -> Error {
    Error::limit(format!("{count}cells is over the limit of 10^18 cells"))
}

/// What comes before `cells`, if `text` is meant as a shape by cells, even if it is no valid one.
pub(crate) fn count_of_cells(text: &str) -> Option<String> {
    let text = text.trim().to_lowercase();
    let count = text.strip_suffix("cells").or(text.strip_suffix("cell"))?;
    Some(count.trim_end().to_owned())
}

/// Whether `text` is meant as a box and not as a board, even if it is no valid one.
pub(super) fn names_a_box(text: &str) -> bool {
    text.split(TIMES).count() > 2
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_number = |side: &&str| !side.is_empty() && side.bytes().all(|byte| byte.is_ascii_digit());
        if let Some(count) = count_of_cells(text) {
            if !is_number(&count.as_str()) {
                return Err(Error::input(format!(
                    "`{text}` is not a number of cells; write a whole number, like 60cells"
                )));
            }
            return Self::by_cells(count.parse().map_err(|_| too_many_cells(count))?);
        }
        let sides = Vec::from_iter(text.split(TIMES).map(str::trim));
        if sides.len() < 2 || !sides.iter().all(is_number) {
            return Err(Error::input(match names_a_box(text) {
                true => format!("`{text}` is not a box; write its sides as whole numbers, like 3x3x3"),
                false => format!("`{text}` is not a board; write two whole numbers as ROWSxCOLS, like 4x7"),
            }));
        }
        let lengths: Result<Vec<u64>, _> = sides.iter().map(|side| side.parse()).collect();
        Self::new(&lengths.map_err(|_| side_too_long(sides.len(), text))?)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.most_cells().map_or_else(|| joined(&self.sides(), "x"), |most| format!("{most}cells")))
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Shape({self})")
    }
}

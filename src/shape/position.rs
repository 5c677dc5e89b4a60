use std::{fmt, iter};

use super::{
    moves::{MOST_AXES, Move, joined},
    sides::Shape,
};
use crate::run::{Error, Result};

/// What is left of a board or a box, with its poison.
///
/// On a board it is a Young diagram: row lengths from the top, none of them growing. It parses from the usual notations,
/// such as `5,5,3`, `(5^2, 3)` and `3x5`.
///
/// In a box it is a height along the last side for each column, and heights never rise along any axis. It parses from
/// nested lists, such as `[[3,3],[3,2]]`, and from the sides of a full box. A move keeps the shape of the lists.
///
/// ```
/// use chomp_tablebase::{Move, Position};
///
/// let position = Position::full("3x5".parse()?)?.after(Move::new(3, 4))?;
/// assert_eq!(position, Position::new([5, 5, 3])?);
/// assert_eq!((position.transposed()?.rows(), position.moves().count()), (&[3, 3, 3, 2, 2][..], 12));
///
/// let slice = Position::full("2x2x3".parse()?)?.after(Move::at(&[1, 2, 1])?)?;
/// assert_eq!(slice, Position::in_box(&[2, 2], &[3, 0, 3, 0])?);
/// assert_eq!((slice.to_string(), slice.bounds()), ("[[3,0],[3,0]]".into(), Some("2x1x3".parse()?)));
/// assert!(slice.is_box() && slice.base() == [2, 2]);
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    rows: Vec<u64>,
    /// The lengths of a box's lists at each level, padded with zeros. A board has none.
    base: [u16; MOST_AXES - 1],
}

impl Position {
    /// The length that stands for an infinite row.
    pub const INFINITE: u64 = u64::MAX;
    /// The longest finite row.
    pub const MAX_LENGTH: u64 = Shape::MAX_BOARD_SIDE;
    /// The most rows of a board, and the most columns of a box.
    pub const MAX_ROWS: u64 = 1_000_000;

    /// The position with these row lengths. Trailing zeros are dropped.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if the rows grow or are all empty, and [`Limit`](crate::ErrorKind::Limit) past
    /// [`Self::MAX_ROWS`] or [`Self::MAX_LENGTH`].
    pub fn new(rows: impl Into<Vec<u64>>) -> Result<Self> {
        let mut rows = rows.into();
        if let Some(above) = rows.windows(2).position(|pair| pair[0] < pair[1]) {
            let upper = RowLength(rows[above]);
            let lower = RowLength(rows[above + 1]);
            let row = above + 1;
            return Err(Error::input(format!(
                "rows grow: row {row} has {upper} cells, and row {} has {lower}",
                row + 1
            )));
        }
        rows.truncate(rows.partition_point(|&length| length > 0));
        if rows.is_empty() {
            return Err(Error::input("the empty board is not a position: the poison is eaten"));
        }
        check_height(rows.len() as u64)?;
        if let Some(length) = rows.iter().find(|&&length| length > Self::MAX_LENGTH && length != Self::INFINITE) {
            return Err(Error::limit(format!("a row of {length} is over the limit of length, 10^18")));
        }
        Ok(Self { rows, base: [0; _] })
    }

    /// The position of a box with these `heights`, in row-major order, over a `base` of all sides but the last.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if the heights do not fill the base, rise along an axis or are all 0.
    /// [`Limit`](crate::ErrorKind::Limit) past [`Self::MAX_ROWS`], or the limits of a [`Shape`].
    /// [`NotCovered`](crate::ErrorKind::NotCovered) for an infinite height.
    pub fn in_box(base: &[u64], heights: &[u64]) -> Result<Self> {
        let tallest = heights.iter().copied().max().unwrap_or(0);
        if base.len() < 2 {
            return Err(Error::input(format!("a box has at least 3 sides, like 3x3x3, and not {}", base.len() + 1)));
        }
        if tallest == Self::INFINITE {
            return Err(Error::not_covered("a height is infinite, and infinite boxes are not covered"));
        }
        if tallest > Shape::MAX_BOX_SIDE {
            return Err(Error::limit(format!("a height is over the limit of {}", Shape::MAX_BOX_SIDE)));
        }
        let shape = Shape::new(&[base, &[tallest.max(1)]].concat())?;
        let columns = Self::full(shape)?.rows.len();
        if columns != heights.len() {
            return Err(Error::input(format!("{} heights do not fill {columns} columns", heights.len())));
        }
        check_heights(shape, heights).map(|()| Self::over(shape, heights.to_vec()))
    }

    /// The whole of a board or a box.
    ///
    /// # Errors
    /// [`Limit`](crate::ErrorKind::Limit) past [`Self::MAX_ROWS`], and [`Input`](crate::ErrorKind::Input) for a shape by
    /// cells.
    pub fn full(shape: Shape) -> Result<Self> {
        if shape.most_cells().is_some() {
            return Err(Error::input(format!("{shape} is not one position; name one, like 5,4,2 or 4x7")));
        }
        if shape.is_box() && shape.columns() > Self::MAX_ROWS {
            return Err(Error::limit(format!("{shape} is over the limit of columns, {}", Self::MAX_ROWS)));
        }
        check_height(shape.columns())?;
        Ok(Self::over(shape, vec![shape.corner().last(); shape.columns() as usize]))
    }

    /// `lengths` must be those of a position within `shape`, one for each column.
    pub(crate) fn over(shape: Shape, mut lengths: Vec<u64>) -> Self {
        if !shape.is_box() {
            lengths.truncate(lengths.partition_point(|&length| length > 0));
            return Self { rows: lengths, base: [0; _] };
        }
        let base = std::array::from_fn(|axis| if axis + 1 < shape.axes() { shape.side(axis) as u16 } else { 0 });
        Self { rows: lengths, base }
    }

    /// Whether it is of a box, even if only one slice is left.
    #[inline]
    pub fn is_box(&self) -> bool {
        self.base[0] > 0
    }

    /// The row lengths, without zeros. In a box, the height of each column, in row-major order.
    #[inline]
    pub fn rows(&self) -> &[u64] {
        &self.rows
    }

    /// In a box, the length of its lists at each level. A board has none.
    pub fn base(&self) -> Vec<u64> {
        self.base.iter().take_while(|&&side| side > 0).map(|&side| side.into()).collect()
    }

    /// The number of [rows](Self::rows).
    #[inline]
    pub fn height(&self) -> u64 {
        self.rows.len() as u64
    }

    /// The first of its [rows](Self::rows), which is the longest.
    #[inline]
    pub fn width(&self) -> u64 {
        self.rows[0]
    }

    /// Whether no row is infinite.
    pub fn is_finite(&self) -> bool {
        self.width() != Self::INFINITE
    }

    /// The least board or box that holds it as it stands, unless it is infinite.
    pub fn bounds(&self) -> Option<Shape> {
        let frame = self.frame();
        let poison = Move::from_fn(frame.axes(), |_| 1);
        let extent = |axis: usize| match axis + 1 == frame.axes() {
            true => self.width(),
            false if !self.is_box() => self.height(),
            false => (1..=frame.side(axis))
                .take_while(|&at| self.rows[frame.column_of(poison.with(axis, at))] > 0)
                .count() as u64,
        };
        self.is_finite().then(|| Shape::up_to(Move::from_fn(frame.axes(), extent)))
    }

    /// The position of a board with rows and columns exchanged.
    ///
    /// # Errors
    /// [`Limit`](crate::ErrorKind::Limit) if that has more than [`Self::MAX_ROWS`], and
    /// [`NotCovered`](crate::ErrorKind::NotCovered) for a box.
    pub fn transposed(&self) -> Result<Self> {
        self.frame().require_board()?;
        check_height(self.width())?;
        let mut columns = Vec::with_capacity(self.width() as usize);
        for (index, &length) in self.rows.iter().enumerate().rev() {
            columns.resize(length as usize, index as u64 + 1);
        }
        Ok(Self { rows: columns, ..*self })
    }

    /// The position after `bite`.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if that cell is the poison or is not there.
    pub fn after(&self, bite: Move) -> Result<Self> {
        let frame = self.frame();
        let is_framed = bite.axes() == frame.axes() && bite.row.min(bite.col) > 0 && bite.eats(frame.corner());
        if !is_framed || bite.last() > self.rows[frame.column_of(bite)] {
            return Err(Error::input(format!("there is no cell at {bite}")));
        }
        if bite.is_poison() {
            return Err(Error::input(format!("{bite} is the poison")));
        }
        let left = bite.last() - 1;
        let mut rows = self.rows.clone();
        if self.is_box() {
            let cut = frame.first_cells().zip(&mut rows).filter(|&(cell, _)| bite.with_last(1).eats(cell));
            for (_, height) in cut {
                *height = left.min(*height);
            }
            return Ok(Self { rows, ..*self });
        }
        for length in &mut rows[bite.row as usize - 1..] {
            *length = left.min(*length);
        }
        Self::new(rows)
    }

    /// Every move but eating the poison, in lexicographic order. An infinite row never runs out.
    pub fn moves(&self) -> impl Iterator<Item = Move> + '_ {
        let columns = self.frame().first_cells().zip(&self.rows);
        columns.flat_map(|(first, &length)| (1..=length).map(move |at| first.with_last(at))).skip(1)
    }

    /// The shape that has just its columns, and is as long as the first.
    fn frame(&self) -> Shape {
        let axes = self.base.iter().take_while(|&&side| side > 0).count() + 1;
        Shape::up_to(match self.is_box() {
            true => Move::from_fn(axes, |axis| if axis + 1 < axes { self.base[axis].into() } else { self.width() }),
            false => Move::new(self.height(), self.width()),
        })
    }

    /// Its length in each column of `shape`, which [contains](Shape::contains) it.
    pub(crate) fn within(&self, shape: Shape) -> Vec<u64> {
        let frame = self.frame();
        let length = |cell: Move| if cell.eats(frame.corner()) { self.rows[frame.column_of(cell)] } else { 0 };
        shape.first_cells().map(length).collect()
    }

    /// The position for a message, with long runs as powers and its end cut if it is still long.
    pub(crate) fn abbreviated(&self) -> String {
        const MOST_PARTS: usize = 24;
        const MOST_BOX_BYTES: usize = 100;
        if self.is_box() {
            let text = self.to_string();
            return text.get(..MOST_BOX_BYTES).map_or(text.clone(), |start| format!("{start}…"));
        }
        if self.rows.len() <= MOST_PARTS {
            return self.to_string();
        }
        let mut runs = self.rows.chunk_by(|a, b| a == b).map(|run| match run.len() {
            1 => RowLength(run[0]).to_string(),
            count => format!("{}^{count}", RowLength(run[0])),
        });
        let shown: Vec<String> = runs.by_ref().take(MOST_PARTS).collect();
        shown.join(",") + if runs.next().is_some() { ",…" } else { "" }
    }
}

impl Shape {
    /// Whether `position` fits as it stands, without being turned.
    #[inline]
    pub fn contains(self, position: &Position) -> bool {
        if let Some(most) = self.most_cells() {
            return !position.is_box() && position.rows.iter().copied().fold(0, u64::saturating_add) <= most;
        }
        if !position.is_box() {
            return !self.is_box() && position.height() <= self.rows() && position.width() <= self.cols();
        }
        position.bounds().is_some_and(|bounds| bounds.axes() == self.axes() && bounds.corner().eats(self.corner()))
    }
}

/// `heights` has one for each column of `shape`.
fn check_heights(shape: Shape, heights: &[u64]) -> Result<()> {
    let name = |cell: Move| joined(&cell.coordinates()[..shape.axes() - 1], ",");
    for (cell, &height) in iter::zip(shape.first_cells(), heights) {
        for axis in (0..shape.axes() - 1).rev().filter(|&axis| cell.along(axis) > 1) {
            let before = cell.with(axis, cell.along(axis) - 1);
            let lower = heights[shape.column_of(before)];
            if lower < height {
                return Err(Error::input(format!(
                    "heights rise along axis {}: column ({}) has {lower} cells, and column ({}) has {height}",
                    axis + 1,
                    name(before),
                    name(cell),
                )));
            }
        }
    }
    if heights[0] == 0 {
        return Err(Error::input("the empty box is not a position: the poison is eaten"));
    }
    Ok(())
}

fn check_height(rows: u64) -> Result<()> {
    if rows > Position::MAX_ROWS {
        return Err(Error::limit(format!(
            "{} rows are over the limit of rows, {}",
            RowLength(rows),
            Position::MAX_ROWS
        )));
    }
    Ok(())
}

struct RowLength(u64);

impl fmt::Display for RowLength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == Position::INFINITE { f.write_str("inf") } else { write!(f, "{}", self.0) }
    }
}

fn write_nested(f: &mut fmt::Formatter<'_>, base: &[u64], heights: &[u64]) -> fmt::Result {
    let Some((&side, inner)) = base.split_first() else { return write!(f, "{}", heights[0]) };
    for (index, part) in heights.chunks(heights.len() / side as usize).enumerate() {
        f.write_str(if index == 0 { "[" } else { "," })?;
        write_nested(f, inner, part)?;
    }
    f.write_str("]")
}

/// The rows with commas between them; or for a box, nested lists, which are JSON too.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_box() {
            return write_nested(f, &self.base(), &self.rows);
        }
        write!(f, "{}", RowLength(self.rows[0]))?;
        self.rows[1..].iter().try_for_each(|&length| write!(f, ",{}", RowLength(length)))
    }
}

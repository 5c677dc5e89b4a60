use std::fmt;

use super::{Cell, Sides, sides::Axes};
use crate::{
    position::Position,
    run::{Error, Result},
};

/// What is left of a box, with its poison: a height along the last side for each column. Heights never rise along any axis.
///
/// It parses from nested lists, such as `[[3,3],[3,2]]`, and from the sides of a full box. It prints as nested lists,
/// which are JSON too. A move keeps the shape of the lists.
///
/// ```
/// use chomp_tablebase::boxes::{BoxPosition, Cell};
///
/// let position = BoxPosition::full("2x2x3".parse()?)?.after(Cell::new(&[1, 2, 1])?)?;
/// assert_eq!(position, BoxPosition::new(&[2, 2], &[3, 0, 3, 0])?);
/// assert_eq!((position.to_string(), position.bounds().to_string()), ("[[3,0],[3,0]]".into(), "2x1x3".into()));
/// assert_eq!((position.base(), position.heights(), position.moves().count()), (&[2, 2][..], &[3, 0, 3, 0][..], 5));
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoxPosition {
    base: Axes,
    heights: Vec<u16>,
}

impl BoxPosition {
    /// The most columns.
    pub const MAX_COLUMNS: u64 = 1_000_000;

    /// The position with these `heights`, in row-major order, over a `base` of all sides but the last.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if the heights do not fill the base, rise along an axis or are all 0.
    /// [`Limit`](crate::ErrorKind::Limit) past [`Self::MAX_COLUMNS`], or the limits of [`Sides`].
    /// [`NotCovered`](crate::ErrorKind::NotCovered) for an infinite height.
    pub fn new(base: &[u64], heights: &[u64]) -> Result<Self> {
        let tallest = heights.iter().copied().max().unwrap_or(0);
        if tallest == Position::INFINITE {
            return Err(Error::not_covered("a height is infinite, and infinite boxes are not covered"));
        }
        if tallest > Sides::MAX_LENGTH {
            return Err(Error::limit(format!("a height is over the limit of {}", Sides::MAX_LENGTH)));
        }
        let base = Self::full(Sides::new(&[base, &[tallest.max(1)]].concat())?)?.base;
        if base.product() != heights.len() as u64 {
            return Err(Error::input(format!("{} heights do not fill {} columns", heights.len(), base.product())));
        }
        let position = Self { base, heights: heights.iter().map(|&height| height as u16).collect() };
        position.check_heights().map(|()| position)
    }

    /// The whole box.
    ///
    /// # Errors
    /// [`Limit`](crate::ErrorKind::Limit) past [`Self::MAX_COLUMNS`].
    pub fn full(sides: Sides) -> Result<Self> {
        if sides.columns() > Self::MAX_COLUMNS {
            return Err(Error::limit(format!("{sides} is over the limit of columns, {}", Self::MAX_COLUMNS)));
        }
        Ok(Self::over(sides, vec![sides.height(); sides.columns() as usize]))
    }

    /// `heights` must be those of a position within `sides`.
    pub(crate) fn over(sides: Sides, heights: Vec<u16>) -> Self {
        Self { base: sides.base(), heights }
    }

    fn check_heights(&self) -> Result<()> {
        for (column, (place, height)) in self.columns().enumerate() {
            let mut stride = 1;
            for axis in (0..place.len()).rev() {
                if place[axis] > 1 && self.heights[column - stride] < height {
                    let mut before = place;
                    before.0[axis] -= 1;
                    let (before, lower, place) = (Cell(before), self.heights[column - stride], Cell(place));
                    return Err(Error::input(format!(
                        "heights rise along axis {}: column {before} has {lower} cells, and column {place} has {height}",
                        axis + 1
                    )));
                }
                stride *= usize::from(self.base[axis]);
            }
        }
        if self.heights[0] == 0 {
            return Err(Error::input("the empty box is not a position: the poison is eaten"));
        }
        Ok(())
    }

    /// The length of the lists at each level.
    pub fn base(&self) -> &[u16] {
        &self.base
    }

    /// The height of each column, in row-major order.
    pub fn heights(&self) -> &[u16] {
        &self.heights
    }

    /// The least box that holds it as it stands.
    pub fn bounds(&self) -> Sides {
        let (mut bounds, mut stride) = (self.base, 1);
        for axis in (0..self.base.len()).rev() {
            let edge = self.heights.iter().step_by(stride).take(self.base[axis].into());
            bounds.0[axis] = edge.take_while(|&&height| height > 0).count() as u16;
            stride *= usize::from(self.base[axis]);
        }
        bounds.0[self.base.len()] = self.heights[0];
        Sides(bounds)
    }

    /// The position after `bite`.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if that cell is the poison or is not there.
    pub fn after(&self, bite: Cell) -> Result<Self> {
        let (bitten, last) = bite.0.split_at(bite.0.len() - 1);
        if !self.columns().any(|(place, height)| *place == *bitten && height >= last[0]) {
            return Err(Error::input(format!("there is no cell at {bite}")));
        }
        if bite.0.product() == 1 {
            return Err(Error::input(format!("{bite} is the poison")));
        }
        let is_cut = |place: Axes| place.0.iter().zip(bitten).all(|(far, near)| far >= near);
        let left = |(place, height): (Axes, u16)| if is_cut(place) { height.min(last[0] - 1) } else { height };
        Ok(Self { base: self.base, heights: self.columns().map(left).collect() })
    }

    /// Every move but eating the poison, in lexicographic order.
    pub fn moves(&self) -> impl Iterator<Item = Cell> + '_ {
        self.columns().flat_map(|(place, height)| (1..=height).map(move |last| cell_in(place, last))).skip(1)
    }

    /// The same, in lists that are no longer than its bounds.
    pub(crate) fn trimmed(&self) -> Self {
        let base = self.bounds().base();
        let inside = self.columns().filter(|(place, _)| place.0.iter().zip(base.0).all(|(&at, most)| at <= most));
        Self { base, heights: inside.map(|(_, height)| height).collect() }
    }

    /// The position for a message, with its end cut if it is long.
    pub(crate) fn abbreviated(&self) -> String {
        const MOST_BYTES: usize = 100;
        let text = self.to_string();
        text.get(..MOST_BYTES).map_or(text.clone(), |start| format!("{start}…"))
    }

    fn columns(&self) -> impl Iterator<Item = (Axes, u16)> + '_ {
        self.base.up_to().zip(self.heights.iter().copied())
    }
}

fn cell_in(mut column: Axes, last: u16) -> Cell {
    let axis = column.len();
    column.0[axis] = last;
    Cell(column)
}

fn write_nested(f: &mut fmt::Formatter<'_>, base: &[u16], heights: &[u16]) -> fmt::Result {
    let Some((&side, inner)) = base.split_first() else { return write!(f, "{}", heights[0]) };
    for (index, part) in heights.chunks(heights.len() / usize::from(side)).enumerate() {
        f.write_str(if index == 0 { "[" } else { "," })?;
        write_nested(f, inner, part)?;
    }
    f.write_str("]")
}

impl fmt::Display for BoxPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_nested(f, &self.base, &self.heights)
    }
}

use std::{fmt, ops::Deref, str::FromStr};

use crate::{
    position::Board,
    run::{Error, Result},
};

/// A number for each axis. None is 0, which pads the list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Axes(pub [u16; Sides::MOST]);

impl Axes {
    pub fn of(numbers: impl IntoIterator<Item = u16>) -> Self {
        let mut axes = [0; Sides::MOST];
        axes.iter_mut().zip(numbers).for_each(|(axis, number)| *axis = number);
        Self(axes)
    }

    /// Every list of numbers from 1 up to these, in lexicographic order.
    pub fn up_to(self) -> impl Iterator<Item = Self> + Send {
        std::iter::successors(Some(Self::of(self.iter().map(|_| 1))), move |&Self(mut next)| {
            let grows = (0..self.len()).rfind(|&axis| next[axis] < self[axis])?;
            next[grows] += 1;
            next[grows + 1..self.len()].fill(1);
            Some(Self(next))
        })
    }

    /// Saturates.
    pub fn product(self) -> u64 {
        self.iter().fold(1, |product, &number| product.saturating_mul(number.into()))
    }
}

impl Deref for Axes {
    type Target = [u16];

    fn deref(&self) -> &[u16] {
        &self.0[..self.0.partition_point(|&number| number > 0)]
    }
}

impl fmt::Debug for Axes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

fn joined(numbers: &[impl ToString], separator: &str) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator)
}

/// The 3 to 8 sides of a box, in any order, written `AxBxC`.
///
/// ```
/// use chomp_tablebase::boxes::Sides;
///
/// let sides: Sides = "5x1x3".parse()?;
/// assert_eq!((sides.lengths(), sides.rising()), (&[5, 1, 3][..], Sides::new(&[1, 3, 5])?));
/// assert!(sides.holds("2x2x1x1".parse()?) && !sides.holds("2x2x2".parse()?));
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sides(pub(super) Axes);

impl Sides {
    /// The most sides.
    pub const MOST: usize = 8;
    /// The longest side.
    pub const MAX_LENGTH: u64 = u16::MAX as u64;

    /// The box with these `lengths`.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) for fewer than three sides or a side of 0, and
    /// [`Limit`](crate::ErrorKind::Limit) past [`Self::MOST`] or [`Self::MAX_LENGTH`].
    pub fn new(lengths: &[u64]) -> Result<Self> {
        let (count, name) = (lengths.len(), || joined(lengths, "x"));
        if count > Self::MOST {
            Err(Error::limit(format!("a box of {count} sides is over the limit of sides, {}", Self::MOST)))
        } else if count < 3 {
            Err(Error::input(format!("a box has at least 3 sides, like 3x3x3, and not {count}")))
        } else if lengths.contains(&0) {
            Err(Error::input(format!("the box {} is empty; each side must be at least 1", name())))
        } else if lengths.iter().any(|&length| length > Self::MAX_LENGTH) {
            Err(side_too_long(&name()))
        } else {
            Ok(Self(Axes::of(lengths.iter().map(|&length| length as u16))))
        }
    }

    /// Whether `text` is meant as a box and not as a board, even if it is no valid one: it has three parts or more.
    ///
    /// ```
    /// # use chomp_tablebase::boxes::Sides;
    /// assert!(Sides::is_meant("3x3x0") && !Sides::is_meant("3x3"));
    /// ```
    pub fn is_meant(text: &str) -> bool {
        text.split(TIMES).count() >= 3
    }

    /// The length of each side.
    pub fn lengths(&self) -> &[u16] {
        &self.0
    }

    /// The same box, turned so that its sides rise, as tables store it.
    #[must_use]
    pub fn rising(self) -> Self {
        let (mut axes, count) = (self.0, self.0.len());
        axes.0[..count].sort_unstable();
        Self(axes)
    }

    /// Whether `other` fits this box when it is turned to suit. Sides of 1 do not count.
    pub fn holds(self, other: Self) -> bool {
        let (ours, theirs) = (self.rising().0, other.rising().0);
        theirs.iter().rev().zip(ours.iter().rev().chain(std::iter::repeat(&1))).all(|(theirs, ours)| theirs <= ours)
    }

    /// Whether the two differ in their longest side alone, so that the ranks of one start those of the other.
    pub(crate) fn has_ranks_of(self, other: Self) -> bool {
        let [ours, theirs] = [self, other].map(|sides| sides.rising().base());
        ours.iter().filter(|&&side| side > 1).eq(theirs.iter().filter(|&&side| side > 1))
    }

    /// The length of the last side.
    pub(crate) fn height(self) -> u16 {
        self.0[self.0.len() - 1]
    }

    /// The other sides.
    pub(super) fn base(self) -> Axes {
        Axes::of(self.0[..self.0.len() - 1].iter().copied())
    }

    /// The number of columns. It saturates.
    pub(crate) fn columns(self) -> u64 {
        self.base().product()
    }

    /// The number of cells. It saturates.
    pub(crate) fn cells(self) -> u64 {
        self.0.product()
    }

    /// The board of the two longest sides.
    pub(crate) fn face(self) -> Board {
        let rising = self.rising().0;
        Board::new(rising[rising.len() - 2].into(), rising[rising.len() - 1].into()).expect("sides are in range")
    }

    /// Whether it is its [face](Self::face), with the same ranks.
    pub(crate) fn is_flat(self) -> bool {
        self.0.iter().filter(|&&side| side > 1).count() <= 2
    }

    /// Every box within this one as it stands, in lexicographic order.
    pub(crate) fn boxes_within(self) -> impl Iterator<Item = Self> + Send {
        self.0.up_to().map(Self)
    }

    /// The refusal of what only a board has.
    pub(crate) fn not_a_board(self) -> Error {
        Error::not_covered(format!("this needs a board, and {self} is a box"))
    }

    /// The lengths, padded with zeros.
    pub(crate) fn padded(self) -> [u16; Self::MOST] {
        self.0.0
    }

    /// The move from this box, full, that leaves the full box `left`, if there is one.
    pub(crate) fn bite_to(self, left: Self) -> Option<Cell> {
        let mut differing = (0..self.0.len()).filter(|&axis| left.0[axis] != self.0[axis]);
        let cut = differing.next().filter(|&axis| left.0[axis] < self.0[axis] && differing.next().is_none())?;
        Some(Cell(Axes::of((0..self.0.len()).map(|axis| if axis == cut { left.0[axis] + 1 } else { 1 }))))
    }

    /// Ever larger boxes up to this one. The last of the shortest sides that can grow does.
    pub(crate) fn growing(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(Self(Axes::of(self.0.iter().map(|_| 1)))), move |&Self(mut next)| {
            let axis =
                (0..next.len()).rev().filter(|&axis| next[axis] < self.0[axis]).min_by_key(|&axis| next[axis])?;
            next.0[axis] = next[axis].saturating_add(1 + next[axis] / 16).min(self.0[axis]);
            Some(Self(next))
        })
    }
}

const TIMES: [char; 3] = ['x', 'X', '×'];

fn side_too_long(name: &str) -> Error {
    Error::limit(format!("a side of the box {name} is over the limit of {}", Sides::MAX_LENGTH))
}

impl FromStr for Sides {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_number = |side: &&str| !side.is_empty() && side.bytes().all(|byte| byte.is_ascii_digit());
        let sides: Vec<&str> = text.split(TIMES).map(str::trim).collect();
        if !sides.iter().all(is_number) {
            return Err(Error::input(format!("`{text}` is not a box; write its sides as whole numbers, like 3x3x3")));
        }
        let lengths: Result<Vec<u64>, _> = sides.into_iter().map(str::parse).collect();
        Self::new(&lengths.map_err(|_| side_too_long(text))?)
    }
}

impl fmt::Display for Sides {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&joined(&self.0, "x"))
    }
}

/// A cell of a box, and so the move that eats it with every cell that is at least as far along each axis.
/// Coordinates count from 1.
///
/// ```
/// let cell = chomp_tablebase::boxes::Cell::new(&[2, 2, 3])?;
/// assert_eq!((cell.coordinates(), cell.to_string().as_str()), (&[2, 2, 3][..], "(2,2,3)"));
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(pub(super) Axes);

impl Cell {
    /// The cell at these `coordinates`.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if no box has such a cell.
    pub fn new(coordinates: &[u64]) -> Result<Self> {
        let refusal = |_| Error::input(format!("no box has a cell at ({})", joined(coordinates, ",")));
        Sides::new(coordinates).map(|sides| Self(sides.0)).map_err(refusal)
    }

    /// Its place along each axis.
    pub fn coordinates(&self) -> &[u16] {
        &self.0
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({})", joined(&self.0, ","))
    }
}

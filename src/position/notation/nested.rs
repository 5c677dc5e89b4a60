//! Positions of boxes: nested lists of heights, or the sides of a full box.

use std::{fmt, str::FromStr};

use super::{Oriented, list, number, quoted, tidy};
use crate::{
    position::{
        Position,
        boxes::{BoxPosition, Sides},
    },
    run::{Error, Result},
};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];
const SEPARATORS: [char; 3] = [',', ';', ' '];

/// A position of a board or of a box, as it was written.
///
/// Whatever reads as a position of a board is one. That includes `[[5,5,3]]`, unless it is [read for a box](Self::for_box).
///
/// ```
/// use chomp_tablebase::boxes::AnyPosition;
///
/// assert!(matches!("[[3,3],[3,2]]".parse()?, AnyPosition::Box(_)));
/// assert!(matches!("[[5,5,3]]".parse()?, AnyPosition::Board(_)));
/// assert!(matches!(AnyPosition::for_box("[[5,5,3]]")?, AnyPosition::Box(_)));
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AnyPosition {
    /// Row lengths.
    Board(Oriented),
    /// Nested lists of heights.
    Box(BoxPosition),
}

impl AnyPosition {
    /// Reads `text`, and takes a list within a list as a position of a box.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if it is no position, and [`Limit`](crate::ErrorKind::Limit) if it is too large.
    pub fn for_box(text: &str) -> Result<Self> {
        if is_box(&plain(text)) { text.parse().map(Self::Box) } else { text.parse().map(Self::Board) }
    }
}

impl FromStr for AnyPosition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // One list in more brackets is a board's, and so are its faults.
        let is_one_list = |plain: &str| !Sides::is_meant(plain) && tidy::unwrap(plain).is_ok();
        text.parse()
            .map(Self::Board)
            .or_else(|error| if is_one_list(&plain(text)) { Err(error) } else { Self::for_box(text) })
    }
}

impl fmt::Display for AnyPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Board(position) => position.fmt(f),
            Self::Box(position) => position.fmt(f),
        }
    }
}

impl FromStr for BoxPosition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(&plain(text)).map_err(|error| error.context(format_args!("cannot read {}", quoted(text))))
    }
}

/// Without what NumPy puts around an array.
fn plain(text: &str) -> String {
    let text = tidy::plain(text);
    let call = ["array(", "np.array("].iter().find_map(|name| text.strip_prefix(name)?.strip_suffix(')'));
    call.unwrap_or(&text).trim().to_owned()
}

fn is_box(plain: &str) -> bool {
    let is_nested = plain.strip_prefix(OPENING).is_some_and(|inner| inner.trim_start().starts_with(OPENING));
    is_nested || Sides::is_meant(plain) && plain.split('x').next().is_some_and(number::is_number)
}

fn parse(text: &str) -> Result<BoxPosition> {
    if !is_box(text) {
        return Err(Error::input(
            "a position of a box is nested lists of heights, like [[3,3],[3,2]], or sides, like 3x3x3",
        ));
    }
    if !text.starts_with(OPENING) {
        if text.split('x').any(|side| matches!(number::parse(side), Ok(Position::INFINITE))) {
            return Err(Error::not_covered("a side is infinite, and infinite boxes are not covered"));
        }
        return BoxPosition::full(text.parse()?);
    }
    if text.starts_with(['[', '{']) && text[1..].trim_start().starts_with('(') {
        return Err(Error::input(
            "a list of tuples may be several positions, or the heights of one box; \
             give positions one at a time, or write a box with square brackets, like [[3,3],[3,2]]",
        ));
    }
    list::check_count(text.matches(',').count().max(text.split_whitespace().count()))?;
    let levels = text.chars().filter(|&c| c != ' ').take_while(|c| OPENING.contains(c)).count();
    if levels >= Sides::MOST {
        let most = Sides::MOST;
        return Err(Error::limit(format!("a box of {} sides is over the limit of sides, {most}", levels + 1)));
    }
    let mut lists = Lists { rest: text, base: vec![None; levels], heights: Vec::new() };
    lists.read(0)?;
    if !lists.rest.is_empty() {
        return Err(Error::input(format!("{} follows the last bracket", quoted(lists.rest))));
    }
    BoxPosition::new(&Vec::from_iter(lists.base.into_iter().flatten()), &lists.heights)
}

struct Lists<'a> {
    rest: &'a str,
    /// The length of the first list of each level.
    base: Vec<Option<u64>>,
    heights: Vec<u64>,
}

impl Lists<'_> {
    /// Reads a list of this `level`, or past the last level a height.
    fn read(&mut self, level: usize) -> Result<()> {
        let ragged = |why: String| Error::input(format!("the lists are ragged: {why}"));
        let opening = OPENING.iter().position(|&bracket| self.rest.starts_with(bracket));
        if opening.is_some() == (level == self.base.len()) {
            return Err(ragged("they are not all nested equally deep".to_owned()));
        }
        let Some(kind) = opening else { return self.read_height() };
        let mut length = 0;
        self.rest = self.rest[1..].trim_start();
        while !self.rest.starts_with(CLOSING[kind]) {
            if self.rest.is_empty() || self.rest.starts_with(CLOSING) {
                return Err(Error::input(format!("the bracket `{}` is unclosed", OPENING[kind])));
            }
            if self.rest.starts_with(SEPARATORS) {
                return Err(Error::input("an entry is missing before a comma"));
            }
            self.read(level + 1)?;
            length += 1;
            self.rest = self.rest.strip_prefix(SEPARATORS).unwrap_or(self.rest).trim_start();
        }
        self.rest = self.rest[1..].trim_start();
        match *self.base[level].get_or_insert(length) {
            0 => Err(Error::input("a list is empty")),
            first if first == length => Ok(()),
            first => Err(ragged(format!("one has {first} entries and another {length}; fill them up with zeros"))),
        }
    }

    fn read_height(&mut self) -> Result<()> {
        let is_end = |c: char| [OPENING, CLOSING, SEPARATORS].as_flattened().contains(&c);
        let (height, rest) = self.rest.split_at(self.rest.find(is_end).unwrap_or(self.rest.len()));
        let height = height.trim_matches('"');
        if !number::is_number(height) {
            return Err(Error::input(format!("{} is not a height", quoted(height))));
        }
        self.heights.push(number::parse(height)?);
        self.rest = rest.trim_start();
        Ok(())
    }
}

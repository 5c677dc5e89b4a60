//! Positions of boxes: nested lists of heights, or the sides of a full box.

use super::{list, number, tidy, tidy::quoted};
use crate::{
    run::{Error, Result},
    shape::{Position, Shape, sides::names_a_box},
};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];
const SEPARATORS: [char; 3] = [',', ';', ' '];

/// The position of a box that `text` is meant as, if it is nested lists or has three sides or more.
pub(super) fn read(text: &str) -> Option<Result<Position>> {
    let text = plain(text);
    is_box(&text).then(|| parse(&text))
}

/// Whether `text` is a single list, in however many brackets.
pub(super) fn is_one_list(text: &str) -> bool {
    let text = plain(text);
    !names_a_box(&text) && tidy::unwrap(&text).is_ok()
}

/// Without what NumPy puts around an array.
fn plain(text: &str) -> String {
    let text = tidy::plain(text);
    let call = ["array(", "np.array("].iter().find_map(|name| text.strip_prefix(name)?.strip_suffix(')'));
    call.unwrap_or(&text).trim().to_owned()
}

fn is_box(plain: &str) -> bool {
    let is_nested = plain.strip_prefix(OPENING).is_some_and(|inner| inner.trim_start().starts_with(OPENING));
    is_nested || names_a_box(plain) && plain.split('x').next().is_some_and(number::is_number)
}

fn parse(text: &str) -> Result<Position> {
    if !text.starts_with(OPENING) {
        if text.split('x').any(|side| matches!(number::parse(side), Ok(Position::INFINITE))) {
            return Err(Error::not_covered("a side is infinite, and infinite boxes are not covered"));
        }
        return Position::full(text.parse()?);
    }
    if text.starts_with(['[', '{']) && text[1..].trim_start().starts_with('(') {
        return Err(Error::input(
            "a list of tuples may be several positions, or the heights of one box; \
             give positions one at a time, or write a box with square brackets, like [[3,3],[3,2]]",
        ));
    }
    list::check_count(text.matches(',').count().max(text.split_whitespace().count()))?;
    let levels = text.chars().filter(|&c| c != ' ').take_while(|c| OPENING.contains(c)).count();
    if levels >= Shape::MAX_SIDES {
        let most = Shape::MAX_SIDES;
        return Err(Error::limit(format!("a box of {} sides is over the limit of sides, {most}", levels + 1)));
    }
    let mut lists = ListReader { rest: text, base: vec![None; levels], heights: Vec::new() };
    lists.read(0)?;
    if !lists.rest.is_empty() {
        return Err(Error::input(format!("{} follows the last bracket", quoted(lists.rest))));
    }
    Position::in_box(&Vec::from_iter(lists.base.into_iter().flatten()), &lists.heights)
}

struct ListReader<'a> {
    rest: &'a str,
    /// The length of the first list of each level.
    base: Vec<Option<u64>>,
    heights: Vec<u64>,
}

impl ListReader<'_> {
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

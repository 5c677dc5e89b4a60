//! Which columns hold the position: by the names in a header, or as the user says.

use std::{
    collections::{BTreeMap, BTreeSet},
    str::FromStr,
};

use chomp_tablebase::{Error, Result};

use super::cells::{is_number, refusal};

pub const HINT: &str = "say which hold the rows with --columns, like --columns 2,3,4 or --columns p,q,r";
/// Names of a column that holds a whole position.
const WHOLE: [&str; 7] = ["position", "pos", "partition", "shape", "diagram", "state", "input"];
/// Names of columns that never hold a row.
const OTHER: [&str; 24] = [
    "", "index", "idx", "id", "n", "no", "nr", "line", "rank", "name", "label", "note", "notes", "comment", "comments",
    "source", "date", "outcome", "result", "expected", "plies", "depth", "layer", "grundy",
];
/// Series of names for rows, and whether each is sure even beside columns of unknown meaning.
const SERIES: [(&[&str], bool); 6] = [
    (&["p", "q", "r", "s", "t"], true),
    (&["first", "second", "third", "fourth", "fifth", "sixth"], true),
    (&["top", "middle", "bottom"], true),
    (&["top", "bottom"], false),
    (&["a", "b", "c", "d", "e", "f", "g", "h"], false),
    (&["x", "y", "z"], false),
];
/// Stems, as in `row1, row2`, that are sure in the same way.
const ROW_STEMS: [&str; 5] = ["row", "r", "lambda", "λ", "part"];
/// Stems that suggest the notations `cols:` and `counts:`.
const NOT_ROW_STEMS: [&str; 3] = ["height", "h", "count"];
/// No sheet is wider.
const MOST_COLUMNS: usize = 1 << 20;

/// The columns that hold the rows, from the top, or the one that holds the position.
///
/// It parses from names, numbers from 1, and ranges: `p,q,r`, `2,3,4` or `2-4`.
#[derive(Clone, Debug)]
pub struct Columns(Vec<Column>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Column {
    Index(usize),
    Name(String),
}

impl FromStr for Columns {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut columns = Vec::new();
        for item in text.split(',').map(str::trim) {
            let (first, last) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
            match (first.parse::<usize>(), last.parse::<usize>()) {
                (Ok(first @ 1..), Ok(last @ ..=MOST_COLUMNS)) if first <= last && columns.len() < MOST_COLUMNS => {
                    columns.extend((first - 1..last).map(Column::Index));
                }
                (Err(_), _) | (_, Err(_)) if !item.is_empty() => columns.push(Column::Name(item.to_lowercase())),
                _ => return Err(refusal("give names, or numbers from 1, like p,q,r or 2,3,4 or 2-4")),
            }
        }
        if BTreeSet::from_iter(&columns).len() < columns.len() {
            return Err(refusal("a column is named twice"));
        }
        Ok(Self(columns))
    }
}

impl Columns {
    /// Their places under `header`, if each name stands there exactly once.
    pub fn find(&self, header: &[String]) -> Option<Vec<usize>> {
        let place = |column: &Column| match column {
            Column::Index(index) => Some(*index),
            Column::Name(name) => {
                only(header.iter().enumerate().filter(|cell| cell.1.to_lowercase() == *name)).map(|cell| cell.0)
            }
        };
        self.0.iter().map(place).collect()
    }
}

/// The places of the position in a line under `header`, if its names leave no doubt.
pub fn recognise(header: &[String]) -> Option<Vec<usize>> {
    let names: Vec<String> = header.iter().map(|name| normalise(name)).collect();
    let unknown = names.iter().filter(|name| !OTHER.contains(&name.as_str())).count();
    let wholes = (0..names.len()).filter(|&place| WHOLE.contains(&names[place].as_str()));
    let lettered = SERIES.iter().filter_map(|&(series, sure)| {
        let order = |name: &String| series.iter().position(|member| *member == name.replace("row", ""));
        let members = names.iter().enumerate().filter_map(|(place, name)| Some((order(name)?, place)));
        in_order(members.collect(), 0).filter(|places| places.len() > 1).map(|places| (places, sure))
    });
    let candidates = wholes.map(|place| (vec![place], true)).chain(lettered).chain(numbered(header, &names));
    only(candidates.filter(|(places, sure)| *sure || places.len() == unknown)).map(|(places, _)| places)
}

/// The places of the heights of a box, named `h1_1`, `h1_2` and so on as in an export, and the lengths of its lists.
pub fn heights(header: &[String]) -> Option<(Vec<usize>, Vec<u64>)> {
    let column = |name: &String| -> Option<Vec<u64>> {
        name.strip_prefix(['h', 'H'])?.split(['_', ' ', '.']).map(|at| at.parse().ok()).collect()
    };
    let mut named: Vec<_> = header.iter().zip(0..).filter_map(|(name, place)| Some((column(name)?, place))).collect();
    named.sort_unstable();
    let base = named.last().filter(|last| last.0.len() > 1)?.0.clone();
    let is_inside =
        |at: &[u64]| at.len() == base.len() && at.iter().zip(&base).all(|(at, &side)| (1..=side).contains(at));
    let is_whole = named.iter().all(|it| is_inside(&it.0)) && named.is_sorted_by(|one, next| one.0 < next.0);
    is_whole.then(|| (named.iter().map(|it| it.1).collect(), base.clone()))
}

/// Whether `name` is that of a column which never holds a row.
pub fn is_other(name: &str) -> bool {
    OTHER.contains(&normalise(name).as_str())
}

/// The series of a stem and a rising number, and whether each is sure.
fn numbered(header: &[String], names: &[String]) -> Vec<(Vec<usize>, bool)> {
    let mut stems: BTreeMap<&str, Vec<(usize, usize)>> = BTreeMap::new();
    for (place, name) in names.iter().enumerate() {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_data =
            stem.is_empty() && header[place] != *name || is_number(stem) || stem.starts_with(char::is_numeric);
        if let (Ok(order), false) = (name[stem.len()..].parse(), is_data || NOT_ROW_STEMS.contains(&stem)) {
            stems.entry(stem).or_default().push((order, place));
        }
    }
    let series = |(stem, members): (&str, Vec<(usize, usize)>)| {
        // pandas numbers columns from 0. Any other line of bare numbers is a position.
        if stem.is_empty() && !(members.is_sorted() && members[0].0 == 0) {
            return None;
        }
        let places = in_order(members.clone(), 0).or_else(|| in_order(members, 1))?;
        let sure = ROW_STEMS.contains(&stem);
        (sure || stem.is_empty() || places.len() > 1).then_some((places, sure))
    };
    stems.into_iter().filter_map(series).collect()
}

/// The places of `(order, place)` pairs, if their orders count up from `first` with no gap or repeat.
fn in_order(mut members: Vec<(usize, usize)>, first: usize) -> Option<Vec<usize>> {
    members.sort_unstable();
    members.into_iter().zip(first..).map(|((order, place), wanted)| (order == wanted).then_some(place)).collect()
}

/// `Row 1 length (cells)` becomes `row1`.
fn normalise(name: &str) -> String {
    let name = name.split('(').next().unwrap_or(name).to_lowercase();
    if name.starts_with("unnamed") {
        return String::new();
    }
    let letters: String = name.chars().filter(|c| c.is_alphanumeric()).collect();
    match letters.replace("length", "") {
        rest if rest.chars().all(char::is_numeric) => letters,
        rest => rest,
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

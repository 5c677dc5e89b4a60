//! Which columns hold the position: by the names in a header, or as the user says.

use std::{
    collections::{BTreeMap, BTreeSet},
    str::FromStr,
};

use chomp_tablebase::{Error, Result};

use super::cells::{MOST_CELLS, refusal};

pub const HINT: &str = "say which hold the rows with --columns, like --columns 2,3,4 or --columns p,q,r";
/// Names of a column that holds a whole position.
const WHOLE: &str = "position pos partition shape diagram state input";
/// Names of columns that never hold a row.
const OTHER: &str = "index idx id n no nr line rank name label note notes comment comments source date outcome result \
                     expected plies depth layer grundy";
/// Names for the rows in order. Any name with a rising number, as in `V1,V2`, is a series too.
const SERIES: [&str; 5] =
    ["p q r s t", "first second third fourth fifth sixth", "top middle bottom", "a b c d e f g h", "x y z"];
/// The series that hold the rows even beside columns of unknown meaning, by their first name or their stem.
const SURE: [&str; 8] = ["p", "first", "top", "row#", "r#", "lambda#", "λ#", "part#"];
/// Stems that suggest the notations `cols:` and `counts:`.
const NOT_ROWS: [&str; 3] = ["height#", "h#", "count#"];

/// The columns that hold the rows, from the top, or the one that holds the position.
///
/// It parses from names, numbers from 1, and ranges: `p,q,r`, `2,3,4` or `2-4`.
#[derive(Clone, Debug)]
pub struct PositionColumns(Vec<String>);

impl FromStr for PositionColumns {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut columns = Vec::new();
        for item in text.split(',').map(str::trim) {
            let (first, last) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
            match (first.parse::<usize>(), last.parse::<usize>()) {
                (Ok(first @ 1..), Ok(last @ ..=MOST_CELLS)) if first <= last && columns.len() < MOST_CELLS => {
                    columns.extend((first..=last).map(|number| number.to_string()));
                }
                (Err(_), _) | (_, Err(_)) if !item.is_empty() => columns.push(item.to_lowercase()),
                _ => return Err(refusal("give names, or numbers from 1, like p,q,r or 2,3,4 or 2-4")),
            }
        }
        if BTreeSet::from_iter(&columns).len() < columns.len() {
            return Err(refusal("a column is named twice"));
        }
        Ok(Self(columns))
    }
}

impl PositionColumns {
    pub fn is_by_number(&self) -> bool {
        self.0.iter().all(|column| column.parse::<usize>().is_ok())
    }

    /// Their places under `header`, if each name stands there exactly once.
    pub fn find(&self, header: &[String]) -> Option<Vec<usize>> {
        let place = |column: &String| match column.parse::<usize>() {
            Ok(number) => Some(number - 1),
            Err(_) => only((0..header.len()).filter(|&place| header[place].to_lowercase() == *column)),
        };
        self.0.iter().map(place).collect()
    }
}

/// The places of the position in a line under `header`, if its names leave no doubt.
pub fn recognise(header: &[String]) -> Option<Vec<usize>> {
    let mut series: BTreeMap<String, Vec<(usize, usize)>> = BTreeMap::new();
    let mut candidates = Vec::new();
    for (place, name) in header.iter().map(|name| normalise(name)).enumerate() {
        if WHOLE.split(' ').any(|whole| whole == name) {
            candidates.push(vec![place]);
        } else if let Some((stem, order)) = member(&name).filter(|it| !NOT_ROWS.contains(&it.0.as_str())) {
            series.entry(stem).or_default().push((order, place));
        }
    }
    let unknown = header.iter().filter(|name| !is_other(name)).count();
    for (stem, mut members) in series {
        members.sort_unstable();
        let (orders, places): (Vec<_>, Vec<_>) = members.into_iter().unzip();
        let is_sure = SURE.contains(&stem.as_str());
        let first = usize::from(stem.ends_with('#') && orders[0] == 1);
        let is_whole = orders.iter().copied().eq(first..first + orders.len());
        // One row alone needs a number, as in `row1`, or as pandas' `0`.
        let is_enough = places.len() > 1 || stem == "#" || is_sure && stem.ends_with('#');
        if is_whole && is_enough && (is_sure || places.len() == unknown) {
            candidates.push(places);
        }
    }
    only(candidates.into_iter())
}

/// The series that `name` is in, and its order there: `q` is 1 of `p`, and `row2` is 2 of `row#`.
fn member(name: &str) -> Option<(String, usize)> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    if let Ok(order) = name[stem.len()..].parse() {
        return Some((format!("{stem}#"), order));
    }
    SERIES.iter().find_map(|series| {
        let order = series.split(' ').position(|member| member == name.replace("row", ""))?;
        Some((series.split(' ').next()?.to_owned(), order))
    })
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
    let name = normalise(name);
    name.is_empty() || OTHER.split(' ').any(|other| other == name)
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

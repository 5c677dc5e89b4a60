//! The ways people write positions, as docs/input.md lists them.
//!
//! ```text
//! text ── tidy ──▶ plain text ── list ──▶ runs of equal numbers ── prefix ──▶ rows
//! $(5^{2},3)$      5^2,3                  5 twice, 3 once                     5,5,3
//! ```
//!
//! Whatever has two likely meanings is refused, with both in the message.

mod list;
pub mod number;
#[cfg(test)]
mod tests;
pub mod tidy;

use std::str::FromStr;

use self::list::Repeat;
use super::Position;
use crate::run::{Error, Result};

/// Positions of more rows than this are written with exponents.
const MOST_PLAIN_ROWS: usize = 24;
/// How much of the user's text a message repeats.
const MOST_QUOTED: usize = 60;

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text).map_err(|error| Error::new(error.kind(), format!("cannot read {}: {error}", quoted(text))))
    }
}

impl Position {
    /// The position in a form that reads back: its rows, with exponents if they are many.
    ///
    /// ```
    /// assert_eq!("1000x7".parse::<chomp_tablebase::Position>().unwrap().compact(), "7^1000");
    /// ```
    pub fn compact(&self) -> String {
        if self.rows().len() <= MOST_PLAIN_ROWS {
            return self.to_string();
        }
        let runs = self.rows().chunk_by(|a, b| a == b);
        list::write(runs.map(|run| Repeat { value: run[0], times: run.len() as u64 }))
    }
}

/// The user's text for a message: short, and with no control characters.
pub fn quoted(text: &str) -> String {
    let mut characters = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(MOST_QUOTED).collect();
    format!("`{start}{}`", if characters.next().is_some() { "…" } else { "" })
}

fn parse(text: &str) -> Result<Position> {
    let text = tidy::plain(text);
    let (prefix, body) = match text.split_once(':') {
        Some((prefix, body)) if prefix.trim().chars().all(|c| c.is_ascii_alphabetic()) => (prefix.trim(), body),
        _ => ("rows", &*text),
    };
    match prefix {
        "rows" => from_rows(body),
        "cols" | "columns" => from_columns(&list::parse_partition(body, "column")?),
        "counts" => from_counts(&list::parse(body, "count")?),
        _ => Err(Error::input("the only prefixes are rows:, cols: and counts:")),
    }
}

fn from_rows(text: &str) -> Result<Position> {
    let sides = tidy::unwrap(text)?.0.split_once('x');
    match sides.filter(|(rows, _)| number::is_number(rows)) {
        Some((rows, cols)) if number::is_number(cols) => {
            expand([Repeat { value: number::parse(cols)?, times: number::parse(rows)? }])
        }
        Some(_) => Err(Error::input("a board is two whole numbers, ROWSxCOLS, like 4x7")),
        None => expand(list::parse_partition(text, "row")?),
    }
}

fn from_columns(heights: &[Repeat]) -> Result<Position> {
    let (mut rows, mut width) = (Vec::new(), 0);
    for (index, columns) in heights.iter().enumerate() {
        width = widen(width, columns.times)?;
        let next_height = heights.get(index + 1).map_or(0, |next| next.value);
        rows.push(Repeat { value: width, times: columns.value - next_height });
    }
    rows.reverse();
    expand(rows)
}

/// Zeilberger's form: how many columns have each height, from the tallest down to 1.
fn from_counts(counts: &[Repeat]) -> Result<Position> {
    let (mut rows, mut width) = (repeated(counts)?, 0);
    for row in &mut rows {
        width = widen(width, *row)?;
        *row = width;
    }
    rows.reverse();
    Position::new(rows)
}

fn widen(width: u64, columns: u64) -> Result<u64> {
    match width.saturating_add(columns) {
        wider if wider == Position::INFINITE || wider <= Position::MAX_LENGTH => Ok(wider),
        _ => Err(Error::limit("the first row is over the limit of length, 10^18")),
    }
}

fn expand(runs: impl IntoIterator<Item = Repeat>) -> Result<Position> {
    Position::new(repeated(&runs.into_iter().filter(|run| run.value > 0).collect::<Vec<_>>())?)
}

/// Counts before it allocates, so that `5^1000000000` is refused at once.
fn repeated(runs: &[Repeat]) -> Result<Vec<u64>> {
    let rows = runs.iter().fold(0u64, |rows, run| rows.saturating_add(run.times));
    if rows > Position::MAX_ROWS {
        return Err(Error::limit(format!("it is over the limit of rows, {}", Position::MAX_ROWS)));
    }
    Ok(runs.iter().flat_map(|run| std::iter::repeat_n(run.value, run.times as usize)).collect())
}

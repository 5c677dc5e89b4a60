//! The ways people write positions, as docs/input.md lists them.
//!
//! ```text
//! text ── tidy ──▶ plain text ── list ──▶ runs of equal numbers ── prefix ──▶ rows
//! $(5^{2},3)$      5^2,3                  5 twice, 3 once                     5,5,3
//! ```
//!
//! Whatever has two likely meanings is refused, with both in the message.

mod list;
mod nested;
mod number;
mod oriented;
#[cfg(test)]
mod tests;
mod tidy;

use std::str::FromStr;

pub use oriented::Oriented;

use self::{list::Repeated, tidy::quoted};
use super::Position;
use crate::run::{Error, Result};

/// Positions of more rows than this are written with exponents.
const MOST_PLAIN_ROWS: usize = 24;

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let oriented: Oriented = text.parse()?;
        if oriented.transposed {
            let transpose = oriented.position.abbreviated();
            let why = format!(
                "it is over the limit of rows, {}; its transpose, {transpose}, has the same outcome",
                Self::MAX_ROWS
            );
            return Err(Error::limit(why).context(format_args!("cannot read {}", quoted(text))));
        }
        Ok(oriented.position)
    }
}

impl FromStr for Oriented {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // One list in more brackets is a board's, and so are its faults.
        let as_box = || if nested::is_one_list(text) { None } else { nested::read(text) };
        let parsed = parse(text).or_else(|error| as_box().map_or(Err(error), |position| position.map(Self::from)));
        parsed.map_err(|error| error.context(format_args!("cannot read {}", quoted(text))))
    }
}

impl Oriented {
    /// Reads `text` where a box is expected: a list within a list, such as `[[5,5,3]]`, is then a position of a box.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if it is no position, and [`Limit`](crate::ErrorKind::Limit) if it is too large.
    pub fn for_box(text: &str) -> Result<Self> {
        let parsed = nested::read(text).map_or_else(|| parse(text), |position| position.map(Self::from));
        parsed.map_err(|error| error.context(format_args!("cannot read {}", quoted(text))))
    }
}

impl Position {
    /// The position in a form that reads back: its rows, with exponents if they are many.
    ///
    /// ```
    /// assert_eq!("1000x7".parse::<chomp_tablebase::Position>().unwrap().compact(), "7^1000");
    /// ```
    pub fn compact(&self) -> String {
        if self.is_box() || self.rows().len() <= MOST_PLAIN_ROWS {
            return self.to_string();
        }
        let runs = self.rows().chunk_by(|a, b| a == b);
        list::write(runs.map(|run| Repeated { value: run[0], times: run.len() as u64 }))
    }
}

fn parse(text: &str) -> Result<Oriented> {
    let text = tidy::plain(text);
    let (prefix, body) = match text.split_once(':') {
        Some((prefix, body)) if prefix.trim().chars().all(|c| c.is_ascii_alphabetic()) => (prefix.trim(), body),
        _ => ("rows", &*text),
    };
    let turned = |columns| expand(columns).map(|position| Oriented { position, transposed: true });
    match prefix {
        "rows" => match rows(body)? {
            rows if rows.iter().any(|run| run.times == Position::INFINITE && run.value > 0) => {
                turned(transpose(&rows)?)
            }
            rows => expand(rows).map(Oriented::from),
        },
        "cols" | "columns" => match list::parse_partition(body, "column")? {
            columns if columns.first().is_some_and(|first| first.value > Position::MAX_ROWS) => turned(columns),
            columns => expand(transpose(&columns)?).map(Oriented::from),
        },
        "counts" => from_counts(&list::parse(body, "count")?).map(Oriented::from),
        _ => Err(Error::input("the only prefixes are rows:, cols: and counts:")),
    }
}

fn rows(text: &str) -> Result<Vec<Repeated>> {
    let sides = tidy::unwrap(text)?.0.split_once('x');
    match sides.filter(|(rows, _)| number::is_number(rows)) {
        Some((rows, cols)) if number::is_number(cols) => {
            Ok(vec![Repeated { value: number::parse(cols)?, times: number::parse(rows)? }])
        }
        Some(_) => Err(Error::input("a board is two whole numbers, ROWSxCOLS, like 4x7")),
        None => list::parse_partition(text, "row"),
    }
}

/// Rows from columns, or columns from rows.
fn transpose(lines: &[Repeated]) -> Result<Vec<Repeated>> {
    let mut across = Vec::new();
    let mut length = 0;
    for (index, run) in lines.iter().enumerate().filter(|run| run.1.value > 0) {
        length = lengthen(length, run.times)?;
        let next = lines.get(index + 1).map_or(0, |next| next.value);
        let is_endless = run.value == Position::INFINITE && next != run.value;
        across.push(Repeated { value: length, times: if is_endless { run.value } else { run.value - next } });
    }
    across.reverse();
    Ok(across)
}

/// Zeilberger's form: how many columns have each height, from the tallest down to 1.
fn from_counts(counts: &[Repeated]) -> Result<Position> {
    let mut rows = repeated(counts)?;
    let mut width = 0;
    for row in &mut rows {
        width = lengthen(width, *row)?;
        *row = width;
    }
    rows.reverse();
    Position::new(rows)
}

fn lengthen(length: u64, cells: u64) -> Result<u64> {
    match length.saturating_add(cells) {
        _ if length == Position::INFINITE && cells > 0 => {
            Err(Error::input("cells follow infinitely many others; lengths past ω, such as ω+1, are not supported"))
        }
        longer if longer == Position::INFINITE || longer <= Position::MAX_LENGTH => Ok(longer),
        _ => Err(Error::limit("the first row is over the limit of length, 10^18")),
    }
}

fn expand(mut runs: Vec<Repeated>) -> Result<Position> {
    runs.retain(|run| run.value > 0);
    Position::new(repeated(&runs)?)
}

/// Counts before it allocates, so that `5^1000000000` is refused at once.
fn repeated(runs: &[Repeated]) -> Result<Vec<u64>> {
    let rows = runs.iter().fold(0u64, |rows, run| rows.saturating_add(run.times));
    if runs.iter().any(|run| run.times == Position::INFINITE) {
        return Err(Error::limit("it is infinite both down and across, and only one of those is covered"));
    }
    if rows > Position::MAX_ROWS {
        return Err(Error::limit(format!("it is over the limit of rows, {}", Position::MAX_ROWS)));
    }
    Ok(runs.iter().flat_map(|run| std::iter::repeat_n(run.value, run.times as usize)).collect())
}

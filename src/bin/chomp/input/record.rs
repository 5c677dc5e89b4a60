//! The position that a line, or some of its cells, hold. The library's notations do the reading.

use chomp_tablebase::{Oriented, Position, Result};
use serde_json::Value;

use super::{
    cells::{self, DELIMITERS, quoted, refusal},
    columns::HINT,
};

/// Reads a whole position.
pub type Parse = fn(&str) -> Result<Oriented>;

/// The position that is all of `line`: in any notation, in cells, or as `export` and `probe` print it.
pub fn whole(line: &str, parse: Parse) -> Result<Oriented> {
    if let Some(position) = DELIMITERS.into_iter().rev().find_map(|delimiter| plain(line.split(delimiter))) {
        return Ok(position);
    }
    if is_object(line) {
        let object: Value = serde_json::from_str(line).map_err(|_| refusal(format!("{} is not JSON", quoted(line))))?;
        return match &object["position"] {
            Value::String(text) => parse(text),
            lists @ Value::Array(_) if lists[0].is_array() => Oriented::for_box(&lists.to_string()),
            Value::Array(cells) => rows(&Vec::from_iter(cells.iter().map(Value::to_string)), parse),
            _ => Err(refusal("the object has no \"position\" with a list of rows")),
        };
    }
    let line = cells::uncommented(line).trim_end_matches(DELIMITERS).trim_start_matches(['|', ' ']);
    match &cells::split(line, cells::delimiter(line))[..] {
        [position, outcome, ..] if outcome == "P" || outcome == "N" => parse(position),
        // Indented, and not a last row with those above it missing.
        [before @ .., last] if before.concat().is_empty() && last.parse::<f64>().is_err() => parse(last),
        [name, second, ..] if cells::after_row_name(line).is_some_and(|rest| rest.starts_with(second.as_str())) => {
            Err(refusal(format!("{} may be the name of the line, or a row; {HINT}", quoted(name))))
        }
        cells if cells.iter().all(|cell| cells::is_number(cell) || cells::is_missing(cell)) => rows(cells, parse),
        _ => parse(line),
    }
}

/// Whether `line` starts as a JSON object does, and not as a dictionary of lengths.
pub fn is_object(line: &str) -> bool {
    let key = line.trim_start().strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix('"'));
    key.is_some_and(|key| !key.starts_with(char::is_numeric))
}

/// The position whose rows are `cells`. A single cell may hold a whole position.
pub fn rows(cells: &[impl AsRef<str>], parse: Parse) -> Result<Oriented> {
    if let Some(position) = plain(cells.iter().map(AsRef::as_ref)) {
        return Ok(position);
    }
    if let [whole] = cells {
        return parse(cells::uncommented(whole.as_ref()));
    }
    let mut lengths = cells.iter().map(|cell| length(cell.as_ref())).collect::<Result<Vec<_>>>()?;
    while lengths.pop_if(|length| length.is_empty()).is_some() {}
    parse(&lengths.join(","))
}

/// The position of a box whose heights over `base` are `cells`.
pub fn heights(cells: &[&str], base: &[u64]) -> Result<Oriented> {
    let height = |cell: &&str| {
        let whole = length(cell)?.trim_end_matches(".0").parse();
        whole.map_err(|_| refusal(format!("{} is not a height", quoted(cell))))
    };
    Position::in_box(base, &cells.iter().map(height).collect::<Result<Vec<_>>>()?).map(Oriented::from)
}

/// The commonest form, which need not go through the parser of all the others.
fn plain<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Oriented> {
    let length = |cell: &str| {
        cell.parse().ok().filter(|&it| it <= Position::MAX_LENGTH && (cell == "0" || !cell.starts_with('0')))
    };
    let position = Position::new(cells.map(length).collect::<Option<Vec<u64>>>()?).ok()?;
    Some(position.into())
}

/// The number in `cell`, with a point for any decimal comma. It is empty if the cell is missing.
fn length(cell: &str) -> Result<String> {
    match cells::bare(cells::uncommented(cell)) {
        text if cells::is_missing(text) => Ok(String::new()),
        text if cells::is_number(text) => Ok(text.replace(',', ".")),
        _ => Err(refusal(format!("{} is not a number", quoted(cell)))),
    }
}

//! The position on one line, once the layout of its file is known.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    COLUMNS_HINT,
    cells::{self, SPACES, Splitter},
    header,
};
use crate::refusal;
use chomp_tablebase::Position;
use chomp_tablebase::Result;
use chomp_tablebase::internal::position::notation::number;
use chomp_tablebase::internal::position::notation::quoted;

/// Where the position stands in each line of a table.
pub(super) struct Layout {
    pub delimiter: u8,
    pub columns: Vec<usize>,
    /// Empty if the file has none.
    pub header: Vec<String>,
}

impl Layout {
    /// The position in `cells`. Rows past the end of a short line are empty.
    pub fn read(&self, cells: &[String]) -> Result<Position> {
        let width = self.header.len();
        let commented = self.columns.iter().filter_map(|&place| cells.get(place)).any(|cell| cell.contains('#'));
        let extra = cells.iter().skip(width).find(|cell| !cell.is_empty());
        if width > 0 && !commented && extra.is_some_and(|cell| !cell.starts_with('#')) {
            return Err(refusal::input(format!(
                "it has {} cells, and the header has {width}; {COLUMNS_HINT}",
                cells.len()
            )));
        }
        let cell = |&place: &usize| cells.get(place).map_or("", String::as_str);
        cells::position(&self.columns.iter().map(cell).collect::<Vec<_>>())
    }

    /// A notice, if a column of unknown meaning is passed over: it might be one more row.
    pub fn unread_columns(&self) -> Option<String> {
        let read: BTreeSet<usize> = self.columns.iter().copied().collect();
        let unread = self.header.iter().enumerate().filter(|cell| !read.contains(&cell.0) && !header::is_other(cell.1));
        let unread: Vec<&str> = unread.map(|cell| cell.1.as_str()).collect();
        let read: Vec<&str> = self.columns.iter().filter_map(|&place| Some(self.header.get(place)?.as_str())).collect();
        let (names, others) = (quoted(&read.join(",")), quoted(&unread.join(",")));
        (!unread.is_empty()).then(|| format!("reading the columns {names} and not {others}; --columns chooses others"))
    }

    /// Whether the position is all that a line holds, so that it may be in any notation.
    pub fn is_whole_line(&self) -> bool {
        self.columns.iter().copied().eq(0..self.header.len())
    }
}

/// The position that is all of `line`: in any notation, in cells, or in a JSON object.
pub(super) fn free(line: &str, splitter: &mut Splitter) -> Result<Position> {
    let is_object =
        |rest: &str| rest.trim_start().starts_with('"') && !rest.trim_start()[1..].starts_with(char::is_numeric);
    if line.trim_start().strip_prefix('{').is_some_and(is_object) {
        return from_json(line);
    }
    let line = cells::without_comment(line).trim_end_matches([',', ';', '\t', ' ']);
    if line.trim_start().starts_with(['(', '[', '{']) && !line.contains(['\t', '"']) || line.starts_with('[') {
        return line.replace("\"inf\"", "inf").parse();
    }
    if !line.contains(['"', '\t', ';']) || line.contains(",\t") || line.contains(':') {
        return line.parse();
    }
    let (delimiter, cells) = splitter.guess(line);
    let cells: Vec<&str> = cells.iter().map(String::as_str).collect();
    match cells.split_last() {
        // Indented, and not a last row with those above it missing.
        Some((last, before)) if before.concat().is_empty() && !number::is_number(last) => last.parse(),
        _ if delimiter == SPACES || line.contains('^') => line.replace('"', "").parse(),
        _ => cells::position(&cells),
    }
}

/// What `export` and `probe --json` write.
fn from_json(line: &str) -> Result<Position> {
    let object: Value =
        serde_json::from_str(line).map_err(|_| refusal::input(format!("{} is not JSON", quoted(line))))?;
    match &object["position"] {
        Value::String(text) => text.parse(),
        Value::Array(rows) => {
            let rows: Vec<String> = rows.iter().map(Value::to_string).collect();
            cells::position(&rows.iter().map(String::as_str).collect::<Vec<_>>())
        }
        _ => Err(refusal::input("the object has no \"position\" with a list of rows")),
    }
}

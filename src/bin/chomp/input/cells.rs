//! The cells of a record, and the position that they hold.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    io::{Cursor, SeekFrom},
};

use chomp_tablebase::{
    Error, ErrorKind, Position, Result,
    boxes::{AnyPosition, BoxPosition},
};
use csv::{Reader, ReaderBuilder, StringRecord};
use serde_json::Value;

use super::Parse;

/// The likeliest comes first: a comma may stand within cells that any of the others separate.
pub const DELIMITERS: [char; 5] = ['\t', ';', '|', ',', ' '];
/// How programs fill the cells past the last row.
const MISSING: [&str; 7] = ["", "na", "nan", "n/a", "<na>", "null", "none"];

type Splitter = (Reader<Cursor<String>>, StringRecord);

thread_local! {
    /// One for each delimiter, since a reader is slow to make.
    static SPLITTERS: RefCell<BTreeMap<char, Splitter>> = RefCell::default();
}

/// The trimmed cells of `record`. A space stands for any run of white space.
pub fn split(record: &str, delimiter: char) -> Vec<String> {
    let record = if delimiter == ' ' { &record.split_whitespace().collect::<Vec<_>>().join(" ") } else { record };
    let reader = || {
        ReaderBuilder::new().delimiter(delimiter as u8).has_headers(false).flexible(true).from_reader(Cursor::default())
    };
    SPLITTERS.with_borrow_mut(|splitters| {
        let (reader, cells) = splitters.entry(delimiter).or_insert_with(|| (reader(), StringRecord::new()));
        record.clone_into(reader.get_mut().get_mut());
        match reader.seek_raw(SeekFrom::Start(0), csv::Position::new()).and_then(|()| reader.read_record(cells)) {
            Ok(true) => cells.iter().map(|cell| cell.trim().to_owned()).collect(),
            _ => vec![String::new()],
        }
    })
}

/// The first delimiter that gives several cells.
pub fn delimiter(record: &str) -> char {
    DELIMITERS.into_iter().find(|&it| record.contains(it) && split(record, it).len() > 1).unwrap_or(',')
}

/// Whether `text` ends within a quoted cell.
pub fn is_open(text: &str) -> bool {
    let starts_cell = |(before, _): (&str, _)| before.is_empty() || before.ends_with(DELIMITERS);
    let is_in_comment = || !uncommented(text).is_empty() && !uncommented(text).contains('"');
    text.bytes().filter(|&byte| byte == b'"').count() % 2 == 1
        && !is_in_comment()
        && text.replace("\"\"", "").rsplit_once('"').is_some_and(starts_cell)
}

/// Where the comment in `text` starts. A failed formula, such as `#N/A` or `#DIV/0!`, is none.
pub fn comment_start(text: &str) -> Option<usize> {
    text.match_indices('#').map(|mark| mark.0).find(|&start| {
        let rest = &text[start + 1..];
        let (name, after) =
            rest.split_at(rest.find(|c: char| !c.is_uppercase() && !"/0_¡¿".contains(c)).unwrap_or(rest.len()));
        !(name.len() > 1 && after.starts_with(['!', '?']) || name.starts_with("N/") || name == "NV")
    })
}

pub fn uncommented(text: &str) -> &str {
    text[..comment_start(text).unwrap_or(text.len())].trim_end()
}

/// The text of a line that starts as a comment does.
pub fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let hashed = line.strip_prefix('#').filter(|_| comment_start(line) == Some(0));
    hashed.or(line.strip_prefix("//")).or(line.strip_prefix('%'))
}

/// Whether a line is empty cells, a ruled line, a fence of Markdown, or Excel's note of its delimiter.
pub fn is_blank(line: &str) -> bool {
    let is_filler = |c: char| c.is_whitespace() || ",;|\"".contains(c);
    let marks = line.chars().filter(|&c| !is_filler(c));
    let is_rule = marks.clone().all(|c| "-=_*+:".contains(c)) && !(1..3).contains(&marks.count());
    let is_fence = line.strip_prefix("```").is_some_and(|language| language.trim().chars().all(char::is_alphabetic));
    is_rule || is_fence || line.trim_matches(is_filler) == "sep="
}

/// Whether `cell` is meant as a length, even if not a valid one.
pub fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok() || ["∞", "ω"].contains(&cell)
}

/// The position that is all of `line`: in any notation, in cells, or as `export` and `probe` print it.
pub fn whole_line(line: &str, parse: Parse) -> Result<AnyPosition> {
    let is_length = |length: &u64| *length <= Position::MAX_LENGTH;
    // The commonest form need not go through the parser of all the others.
    let plain = |cell: &str| cell.parse().ok().filter(|it| is_length(it) && (cell == "0" || !cell.starts_with('0')));
    if let Some(Ok(position)) = line.split(',').map(plain).collect::<Option<Vec<u64>>>().map(Position::new) {
        return Ok(board(position));
    }
    let key = line.trim_start().strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix('"'));
    if key.is_some_and(|key| !key.starts_with(char::is_numeric)) {
        let object: Value = serde_json::from_str(line).map_err(|_| refusal(format!("{} is not JSON", quoted(line))))?;
        return match &object["position"] {
            Value::String(text) => parse(text),
            nested @ Value::Array(lists) if lists.first().is_some_and(Value::is_array) => {
                AnyPosition::for_box(&nested.to_string())
            }
            Value::Array(rows) => {
                match rows.iter().map(|row| row.as_u64().filter(is_length)).collect::<Option<Vec<_>>>() {
                    Some(rows) => Position::new(rows).map(board),
                    None => position(&Vec::from_iter(rows.iter().map(Value::to_string)), parse),
                }
            }
            _ => Err(refusal("the object has no \"position\" with a list of rows")),
        };
    }
    let line = uncommented(line).trim_end_matches(DELIMITERS).trim_start_matches('|');
    if !line.contains(['"', '\t', ';', '|']) {
        return parse(line);
    }
    let delimiter = delimiter(line);
    let is_notation =
        line.trim_start().starts_with(['(', '[', '{']) || line.contains(['^', ':']) || line.contains(",\t");
    match &split(line, delimiter)[..] {
        [position, outcome, ..] if outcome == "P" || outcome == "N" => parse(position),
        // Indented, and not a last row with those above it missing.
        [before @ .., last] if before.concat().is_empty() && !is_number(last) => parse(last),
        _ if delimiter == ' ' || is_notation => parse(&line.replace('"', "")),
        cells => position(cells, parse),
    }
}

/// The position whose rows are `cells`. A single cell may hold a whole position.
pub fn position(cells: &[impl AsRef<str>], parse: Parse) -> Result<AnyPosition> {
    if let [whole] = cells {
        return parse(uncommented(whole.as_ref()));
    }
    let mut rows = Vec::with_capacity(cells.len());
    for (index, cell) in cells.iter().map(AsRef::as_ref).enumerate() {
        match length(cell, index > 0)? {
            Some(length) if rows.len() == index => rows.push(length),
            None if index > 0 => {}
            _ => return Err(refusal(format!("row {} is missing", rows.len() + 1))),
        }
    }
    Position::new(rows).map(board)
}

fn board(position: Position) -> AnyPosition {
    AnyPosition::Board(position.into())
}

/// The position of a box whose heights over `base` are `cells`.
pub fn heights(cells: &[&str], base: &[u64]) -> Result<AnyPosition> {
    let height = |(index, cell): (usize, &&str)| {
        length(cell, index > 0)?.ok_or_else(|| refusal(format!("height {} is missing", index + 1)))
    };
    BoxPosition::new(base, &cells.iter().enumerate().map(height).collect::<Result<Vec<_>>>()?).map(AnyPosition::Box)
}

fn length(cell: &str, follows_another: bool) -> Result<Option<u64>> {
    if follows_another && matches!(cell.as_bytes(), [b'0', b'0'..=b'9', b'0'..=b'9']) {
        return Err(refusal(format!("{} may follow a thousands separator; write lengths without", quoted(cell))));
    }
    if let Ok(length @ ..=Position::MAX_LENGTH) = cell.parse() {
        return Ok(Some(length));
    }
    // Spreadsheets keep a number as text with `'5` or `="5"`.
    let text = uncommented(cell).trim_start_matches('=').trim_matches(['\'', '"']);
    // A decimal comma needs no care: `5,0` is a position of one row.
    match text.parse::<Position>() {
        Ok(row) if row.height() == 1 => Ok(Some(row.width())),
        _ if text.replace(',', ".").parse() == Ok(0.0) => Ok(Some(0)),
        _ if MISSING.contains(&text.to_lowercase().as_str()) => Ok(None),
        Err(error) if !text.contains(',') => Err(error),
        _ => Err(refusal(format!("{} is not one length; write it with no separator or fraction", quoted(cell)))),
    }
}

pub fn refusal(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Input, message)
}

/// The start of the user's text, for a message.
pub fn quoted(text: &str) -> String {
    let (text, most) = (text.trim().replace('\t', " "), 60);
    format!("`{text:.most$}{}`", if text.chars().count() > most { "…" } else { "" })
}

//! The cells of a line, and what kind of text each holds.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    io::{Cursor, SeekFrom},
};

use chomp_tablebase::{Error, ErrorKind, Result};
use csv::{Reader, ReaderBuilder, StringRecord};

/// The likeliest comes first: a comma may stand within cells that any of the others separate.
pub const DELIMITERS: [char; 5] = ['\t', ';', '|', ',', ' '];
/// Room for the most rows that a position may have, and for other columns.
pub const MOST_CELLS: usize = 1 << 20;
/// How programs fill the cells past the last row.
const MISSING: [&str; 7] = ["", "na", "nan", "n/a", "<na>", "null", "none"];
/// How the notations start, where they start with no number.
const NOTATIONS: &str = "( [ { \\ $ rows: cols: columns: counts: partition( array( np. c( inf^ infx omega ω";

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

/// The cells of `record`, up to the last that is not empty.
pub fn filled(record: &str, delimiter: char) -> Vec<String> {
    let mut cells = split(record, delimiter);
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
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

/// Refuses a line of too many cells, before any is made.
pub fn check_count(line: &str) -> Result<()> {
    let count = || line.matches(['\t', ';', '|', ',', '+']).count().max(line.split_whitespace().count());
    if line.len() > MOST_CELLS && count() > MOST_CELLS {
        return Err(Error::new(ErrorKind::Limit, format!("it is over the limit of {MOST_CELLS} cells in a line")));
    }
    Ok(())
}

/// What follows the name of a row in `record`, as R writes one: `"1" 5 5 3`, or `"1" "5,5,3"`.
pub fn after_row_name(record: &str) -> Option<&str> {
    let (name, rest) = record.strip_prefix('"')?.split_once('"')?;
    let cells = rest.strip_prefix(DELIMITERS)?;
    let starts_cells = cells.starts_with(char::is_alphanumeric) || rest.starts_with(" \"");
    (starts_cells && name != "inf" && name.chars().all(char::is_alphanumeric)).then_some(cells)
}

/// Whether `text` starts with a spreadsheet's failed cell, in any language: `#N/A`, `#DIV/0!`, `#NAME?`, `#NV`.
fn is_failure(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else { return false };
    let end = rest.find(|c: char| !c.is_uppercase() && !"/0_¡¿".contains(c)).unwrap_or(rest.len());
    let (name, after) = rest.split_at(end);
    name.len() > 1 && (after.starts_with(['!', '?']) || name.contains('/') || ["NV", "GETTING_DATA"].contains(&name))
}

pub fn uncommented(text: &str) -> &str {
    let start = text.match_indices('#').map(|mark| mark.0).find(|&start| !is_failure(&text[start..]));
    text[..start.unwrap_or(text.len())].trim_end()
}

/// The text of a line that starts as a comment does. In `#,p,q,r`, the first column is named `#`.
pub fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let hashed = line.strip_prefix('#').filter(|rest| !is_failure(line) && !rest.starts_with([',', ';', '|']));
    hashed.or(line.strip_prefix("//")).or(line.strip_prefix('%'))
}

/// Whether a line is empty cells, a ruled line, or a fence of Markdown.
pub fn is_blank(line: &str) -> bool {
    let mut marks = line.chars().filter(|&c| !c.is_whitespace() && !",;|\"".contains(c));
    // A lone dash stands for a missing value.
    marks.clone().all(|c| "-=_*+:`".contains(c)) && (marks.next().is_none() || marks.count() >= 2)
}

/// Spreadsheets keep a number as text with `'5` or `="5"`.
pub fn bare(cell: &str) -> &str {
    cell.trim_start_matches('=').trim_matches(['\'', '"'])
}

pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|mark| mark.eq_ignore_ascii_case(cell))
}

/// Whether `cell` is meant as a length, even if not a valid one.
pub fn is_number(cell: &str) -> bool {
    let numeral = bare(cell).replace(',', ".").replace(|c| matches!(c, '_' | '０'..='９'), "0");
    numeral.parse::<f64>().is_ok() || ["∞", "ω", "oo", "omega"].contains(&cell)
}

/// Whether `text` starts as a notation does, and not as a length.
pub fn is_notation(text: &str) -> bool {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return false;
    }
    let start = text.trim_start().chars().take(20).collect::<String>().to_lowercase();
    NOTATIONS.split(' ').any(|notation| start.starts_with(notation))
}

/// Whether `cell` is a name or prose: it starts with a letter or has three in a row, and is no notation or mark.
fn is_word(cell: &str) -> bool {
    let has_word = cell.split(|c: char| !c.is_alphabetic()).any(|letters| letters.chars().count() >= 3);
    let is_mark = is_number(cell) || is_missing(cell) || is_failure(cell) || cell.starts_with("Err:");
    (cell.starts_with(char::is_alphabetic) || has_word) && !is_mark && !is_notation(cell)
}

/// Whether `cell` is meant as a length or a position.
pub fn is_data(cell: &str) -> bool {
    !is_word(cell) && cell.contains(|c: char| c.is_alphanumeric() || c == '∞')
}

/// Whether `cells` could be a header: none is data, unless they `may_count` from 0, as pandas names columns.
pub fn are_names(cells: &[String], may_count: bool) -> bool {
    let data = Vec::from_iter(cells.iter().filter(|cell| is_data(cell)));
    let counts = data.iter().zip(0..).all(|(cell, number): (_, u64)| cell.parse() == Ok(number));
    data.is_empty() || may_count && counts && (data.len() > 1 || cells[0].is_empty())
}

/// Whether a line that is no position is a title, and not a mistyped position.
/// It has no more numbers than words, and if it has cells, it starts with a word.
pub fn is_prose(line: &str) -> bool {
    let delimiter = delimiter(line);
    let cells = split(line, delimiter);
    let words = cells.iter().filter(|cell| is_word(cell)).count();
    let data = cells.iter().filter(|cell| is_data(cell));
    let numbers = data.flat_map(|cell| cell.split(DELIMITERS)).filter(|it| is_number(it) || is_failure(it)).count();
    words >= numbers.max(1) && (delimiter == ' ' || !is_data(&cells[0]))
}

pub fn refusal(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Input, message)
}

/// The start of the user's text, for a message.
pub fn quoted(text: &str) -> String {
    let text = text.trim().replace('\t', " ");
    let most = 60;
    format!("`{text:.most$}{}`", if text.chars().count() > most { "…" } else { "" })
}

//! The cells of one line, and the position that they hold.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::refusal;
use chomp_tablebase::Position;
use chomp_tablebase::Result;
use chomp_tablebase::internal::position::notation::number;
use chomp_tablebase::internal::position::notation::quoted;
use chomp_tablebase::internal::position::notation::tidy;

/// The likeliest comes first: a comma may stand within cells that any of the others separate.
pub(super) const DELIMITERS: [u8; 5] = [b'\t', b';', b'|', b',', SPACES];
/// The delimiter that stands for any run of white space.
pub(super) const SPACES: u8 = b' ';
/// How programs fill the cells past the last row.
const MISSING: [&str; 7] = ["", "na", "nan", "n/a", "<na>", "null", "none"];

/// Splits lines. It keeps a CSV reader for each delimiter, since they are slow to make.
pub(super) struct Splitter(Vec<(u8, Reader)>);

impl Splitter {
    pub fn new() -> Self {
        Self(
            DELIMITERS
                .iter()
                .map(|&delimiter| (delimiter, ReaderBuilder::new().delimiter(delimiter).build()))
                .collect(),
        )
    }

    /// The trimmed cells, or `None` if a quote is still open at the end.
    pub fn split(&mut self, line: &str, delimiter: u8) -> Option<Vec<String>> {
        let line = if delimiter == SPACES { &line.split_whitespace().collect::<Vec<_>>().join(" ") } else { line };
        if !line.contains('"') {
            return Some(line.split(char::from(delimiter)).map(|cell| cell.trim().to_owned()).collect());
        }
        let reader = &mut self.0.iter_mut().find(|known| known.0 == delimiter)?.1;
        reader.reset();
        let ended = format!("{line}\n");
        let (mut input, mut cell, mut cells) = (ended.as_bytes(), vec![0; ended.len()], Vec::new());
        loop {
            let (ReadFieldResult::Field { record_end }, read, written) = reader.read_field(input, &mut cell) else {
                return None;
            };
            cells.push(String::from_utf8_lossy(&cell[..written]).trim().to_owned());
            if record_end {
                return Some(cells);
            }
            input = &input[read..];
        }
    }

    /// The cells by the first delimiter that gives several, and that delimiter.
    pub fn guess(&mut self, line: &str) -> (u8, Vec<String>) {
        let several = |delimiter| Some((delimiter, self.split(line, delimiter).filter(|cells| cells.len() > 1)?));
        DELIMITERS.into_iter().find_map(several).unwrap_or_else(|| (b',', vec![line.trim().to_owned()]))
    }
}

/// `text` up to any comment, with no space at its end.
pub(super) fn without_comment(text: &str) -> &str {
    let start = text.match_indices('#').map(|mark| mark.0).find(|&start| !starts_with_sheet_error(&text[start..]));
    text[..start.unwrap_or(text.len())].trim_end()
}

/// Whether `text` starts with a failed formula, such as `#N/A` or `#DIV/0!`, which is no comment.
pub(super) fn starts_with_sheet_error(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else { return false };
    let after = rest.trim_start_matches(|c: char| c.is_uppercase() || "/0_¡¿".contains(c));
    let name = &rest[..rest.len() - after.len()];
    name.len() > 1 && after.starts_with(['!', '?']) || name.starts_with("N/") || name == "NV"
}

/// The position whose rows are `cells`. A single cell may hold a whole position.
pub(super) fn position(cells: &[&str]) -> Result<Position> {
    if let [whole] = cells {
        return without_comment(whole).parse();
    }
    let lengths = cells.iter().enumerate().map(|(index, cell)| length(cell, index > 0)).collect::<Result<Vec<_>>>()?;
    let height = lengths.iter().rposition(Option::is_some).map_or(1, |last| last + 1);
    let present =
        |(length, row): (&Option<u64>, u64)| length.ok_or_else(|| refusal::input(format!("row {row} is missing")));
    Position::new(lengths.iter().take(height).zip(1..).map(present).collect::<Result<Vec<_>>>()?)
}

fn length(cell: &str, follows_another: bool) -> Result<Option<u64>> {
    if follows_another && number::is_thousands_group(cell) {
        return Err(refusal::input(format!(
            "{} may follow a thousands separator; write lengths without",
            quoted(cell)
        )));
    }
    if let Ok(length @ ..=Position::MAX_LENGTH) = cell.parse() {
        return Ok(Some(length));
    }
    // Spreadsheets keep a number as text with `'5` or `="5"`.
    let plain = tidy::plain(without_comment(cell).trim_start_matches('=').trim_matches(['\'', '"']));
    if MISSING.contains(&plain.as_str()) {
        return Ok(None);
    }
    // A decimal comma means what a point does, and is as doubtful before three zeros.
    match plain.split_once(',') {
        Some((whole, "0" | "00")) => number::parse(whole).map(Some),
        Some((whole, _)) if number::is_number(whole) => {
            Err(refusal::input(format!("{} is not one length; write it with no separator or fraction", quoted(cell))))
        }
        _ => number::parse(&plain).map(Some),
    }
}

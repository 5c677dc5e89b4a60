//! Files of positions, as people save them. docs/input.md states the rules, which [`PositionFile::judge`] applies.
//!
//! The fuzzer includes this folder, so it uses nothing else of the binary.

mod cells;
mod columns;
mod layout;
mod lines;
mod record;
#[cfg(test)]
mod tests;

use std::{io::Read, mem, path::Path, sync::Arc};

use chomp_tablebase::{ErrorKind, Observer, Oriented, Result};
pub use columns::PositionColumns;
pub use record::Parse;

use self::{
    cells::{quoted, refusal},
    columns::HINT,
    layout::FileLayout,
    lines::{InputLine, Lines},
};

/// With more lines of words than this, the file is not one of positions.
const MOST_TITLES: u64 = 30;

/// A position, or what is wrong with its line.
pub struct Entry {
    pub line: u64,
    /// About how many bytes of the file lie between the last entry's end and this one's.
    pub bytes: u64,
    pub position: Result<Oriented>,
}

/// Reads positions in order, a line at a time.
pub struct PositionFile {
    lines: Lines,
    chosen: Option<PositionColumns>,
    layout: FileLayout,
    titles: u64,
    has_begun: bool,
    observer: Arc<dyn Observer>,
    pub parse: Parse,
}

impl PositionFile {
    /// Reads `input`, which messages call `name`. Skipped titles are notices to `observer`.
    pub fn new(
        input: Box<dyn Read + Send>,
        name: &Path,
        chosen: Option<PositionColumns>,
        observer: Arc<dyn Observer>,
    ) -> Result<Self> {
        let lines = Lines::new(input, name)?;
        let layout = FileLayout::without_header(chosen.as_ref());
        Ok(Self { lines, chosen, layout, titles: 0, has_begun: false, observer, parse: str::parse })
    }

    /// The next entry. It fails only for what spoils the rest of the file.
    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        self.read().map_err(|it| if it.kind() == ErrorKind::File { it } else { it.context(self.lines.name.display()) })
    }

    fn read(&mut self) -> Result<Option<Entry>> {
        while self.titles <= MOST_TITLES {
            let Some(line) = self.lines.next(|text| self.layout.comment(text).is_some())? else { break };
            if let Some(position) = self.judge(&line)? {
                if !mem::replace(&mut self.has_begun, true) {
                    self.layout.check_first(&line, self.chosen.is_some())?;
                }
                return Ok(Some(Entry { line: line.number, bytes: mem::take(&mut self.lines.offset), position }));
            }
        }
        if self.titles > 0 && !self.has_begun && self.layout.names.is_empty() {
            return Err(refusal(format!("no position was found; write one a line, like 5,5,3, or {HINT}")));
        }
        Ok(None)
    }

    /// The position on `line`, or `None` if that is a comment, a header or a title.
    fn judge(&mut self, line: &InputLine) -> Result<Option<Result<Oriented>>> {
        if let Some(comment) = self.layout.comment(&line.text) {
            // NumPy and gnuplot put the header in a comment.
            if self.layout.names.is_empty() || self.layout.is_in_comment {
                self.take_header(line, comment)?;
            }
            return Ok(None);
        }
        let position = self.layout.read(&line.text, self.parse);
        if !position.as_ref().is_err_and(|error| error.kind() == ErrorKind::Input) {
            return Ok(Some(position));
        }
        if self.take_header(line, &line.text)? {
            return Ok(None);
        }
        let is_at_top = !self.has_begun && self.layout.names.is_empty();
        if is_at_top && cells::is_prose(&line.text) {
            self.titles += 1;
            self.observer.notice(&format!("line {} is skipped as a heading: {}", line.number, quoted(&line.text)));
            return Ok(None);
        }
        if is_at_top && self.chosen.is_none() && self.is_indexed(&line.text)? {
            let why = "the columns are ambiguous, since the first counts the lines";
            return Err(refusal(format!("line {}: {why}; {HINT}", line.number)));
        }
        Ok(Some(position))
    }

    /// Follows `text`, which is `line` or its comment, if it is a header. One that cannot be followed ends the file.
    fn take_header(&mut self, line: &InputLine, text: &str) -> Result<bool> {
        // pandas names its columns 0, 1 and so on. Among records, such a line is more likely a bad one.
        let may_count = !self.has_begun || self.layout.names.iter().any(|name| name == "0");
        let is_in_comment = text != line.text;
        let Some(header) = FileLayout::under(text, is_in_comment, self.chosen.as_ref(), may_count) else {
            return Ok(false);
        };
        if header.names == self.layout.names {
            return Ok(true);
        }
        // Under `name,position`, `mine,unknown` is only a bad line.
        let may_be_record = self.layout.places.len() == 1 && header.names.len() == self.layout.names.len();
        if !header.is_sure && (may_be_record || !header.fits(self.lines.peek_record()?)) {
            return Ok(false);
        }
        let is_by_number = self.chosen.as_ref().is_some_and(PositionColumns::is_by_number);
        if header.places.is_empty() || is_by_number && self.has_begun {
            return Err(refusal(format!("line {}: the columns {} are ambiguous; {HINT}", line.number, quoted(text))));
        }
        if let Some(doubt) = header.doubt().filter(|_| self.chosen.is_none()) {
            self.observer.notice(&doubt);
        }
        self.layout = header;
        Ok(true)
    }

    /// Whether the bad line `first` is a position after an index of 0 or 1, which the next line counts on from.
    fn is_indexed(&mut self, first: &str) -> Result<bool> {
        let first = self.layout.split(first);
        if !["0", "1"].contains(&&*first[0]) || record::rows(&first[1..], self.parse).is_err() {
            return Ok(false);
        }
        let second = self.layout.split(self.lines.peek_record()?);
        Ok(first.len() == second.len() && matches!([&*first[0], &*second[0]], ["0", "1"] | ["1", "2"]))
    }
}

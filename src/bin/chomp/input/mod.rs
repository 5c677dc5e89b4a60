//! Files of positions, as people save them. docs/input.md gives the rules.
//!
//! ```text
//! Survey of 3 rows,,,    title     ┐ the heading, which
//! ,p,q,r                 header    ┘ settles the layout
//! 0,5,5,3                record    ┐ each gives a position,
//! 1,4.0,2.0,             record    ┘ or an error of its own
//! ```
//!
//! The fuzzer includes this folder, so it uses nothing else of the binary.

mod cells;
mod columns;
mod heading;
mod layout;
mod lines;
#[cfg(test)]
mod tests;

use std::{io::Read, path::Path, sync::Arc};

use chomp_tablebase::{ErrorKind, Observer, Result, boxes::AnyPosition};
pub use columns::Columns;

use self::{
    layout::Layout,
    lines::{Line, Lines},
};

/// A position, or what is wrong with its line.
pub struct Entry {
    pub line: u64,
    /// About how many bytes of the file lie between the last entry's end and this one's.
    pub bytes: u64,
    pub position: Result<AnyPosition>,
}

/// Reads a whole position.
pub type Parse = fn(&str) -> Result<AnyPosition>;

/// Reads positions in order, a line at a time.
pub struct PositionFile {
    lines: Lines,
    chosen: Option<Columns>,
    titles: Vec<Line>,
    layout: Option<Layout>,
    observer: Arc<dyn Observer>,
    pub parse: Parse,
}

impl PositionFile {
    /// Reads `input`, which messages call `name`. Skipped titles are notices to `observer`.
    pub fn new(
        input: Box<dyn Read + Send>,
        name: &Path,
        chosen: Option<Columns>,
        observer: Arc<dyn Observer>,
    ) -> Result<Self> {
        Ok(Self {
            lines: Lines::new(input, name)?,
            chosen,
            titles: Vec::new(),
            layout: None,
            observer,
            parse: str::parse,
        })
    }

    /// The next entry. It fails only for what spoils the whole file.
    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        self.read().map_err(|it| if it.kind() == ErrorKind::Input { it.context(self.lines.name.display()) } else { it })
    }

    fn read(&mut self) -> Result<Option<Entry>> {
        if self.layout.is_none() {
            self.layout = heading::read(&mut self.lines, &mut self.titles, self.chosen.as_ref(), &*self.observer)?;
        }
        let whole_lines = Layout::WHOLE_LINES;
        let layout = self.layout.as_ref().unwrap_or(&whole_lines);
        let is_record = |text: &str| cells::comment(text).is_none() || layout.has_rows(text);
        while self.lines.peek_record(is_record)?.is_some() {
            let Some((line, text)) = self.lines.pop().filter(|line| is_record(&line.1)) else { continue };
            if let Some(position) = layout.read(&text, self.parse) {
                return Ok(Some(Entry { line, bytes: std::mem::take(&mut self.lines.offset), position }));
            }
        }
        Ok(None)
    }
}

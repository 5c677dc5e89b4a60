//! Files of positions, as people save them. docs/input.md gives the rules.
//!
//! ```text
//! Survey of 3 rows,,,    title     ┐ preamble: read line by line,
//! ,p,q,r                 header    ┘ until it settles the layout
//! 0,5,5,3                record    ┐ each gives a position,
//! 1,4.0,2.0,             record    ┘ or an error of its own
//! ```

mod cells;
mod header;
mod lines;
mod preamble;
mod record;
#[cfg(test)]
mod tests;

use std::{
    io::{self, Read},
    path::{Path, PathBuf},
};

pub use header::Columns;

use self::{
    cells::Splitter,
    lines::{Line, Lines},
    preamble::{Preamble, Verdict},
    record::Layout,
};
use crate::refusal;
use chomp_tablebase::Error;
use chomp_tablebase::ErrorKind;
use chomp_tablebase::Position;
use chomp_tablebase::Result;
use chomp_tablebase::internal::position::notation::quoted;
use chomp_tablebase::internal::run::Run;

const COLUMNS_HINT: &str = "say which hold the rows with --columns, like --columns 2,3,4 or --columns p,q,r";
/// A quoted cell, such as a note, may span this many lines.
const MOST_LINES_IN_A_CELL: usize = 100;

/// The number of a line, and its position or what is wrong with it.
pub type Entry = (u64, Result<Position>);

/// Reads positions in order, a line at a time.
pub struct PositionFile {
    name: PathBuf,
    lines: Lines,
    splitter: Splitter,
    /// `None` once the layout is settled.
    preamble: Option<Preamble>,
    layout: Option<Layout>,
    has_chosen_columns: bool,
    found_any: bool,
    run: Run,
}

impl PositionFile {
    /// Reads `input`, which messages call `name`. Skipped titles are notices to the observer of `run`.
    pub fn new(input: impl Read + Send + 'static, name: &Path, columns: Option<Columns>, run: Run) -> Result<Self> {
        let lines = Lines::new(input).map_err(|error| unreadable(name, &error))?;
        let (has_chosen_columns, preamble) = (columns.is_some(), Some(Preamble::new(columns)));
        Ok(Self {
            name: name.to_owned(),
            lines,
            splitter: Splitter::new(),
            preamble,
            layout: None,
            has_chosen_columns,
            found_any: false,
            run,
        })
    }

    /// Opens the file at `path`, or standard input for `-`.
    pub fn open(path: &Path, columns: Option<Columns>, run: Run) -> Result<Self> {
        if path == Path::new("-") {
            return Self::new(io::stdin(), Path::new("standard input"), columns, run);
        }
        Self::new(std::fs::File::open(path).map_err(|error| unreadable(path, &error))?, path, columns, run)
    }

    /// The next entry. It fails only for what spoils the whole file.
    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        while let Some(line) = self.next_line()? {
            let comment = comment(line.1.trim_start());
            if is_blank(&line.1) {
                continue;
            }
            if let Some(preamble) = &mut self.preamble {
                match preamble.judge(&line, comment, &mut self.splitter).map_err(|error| self.in_file(&error))? {
                    Verdict::Skip => continue,
                    Verdict::Header(layout) => {
                        self.settle(Some(layout));
                        continue;
                    }
                    Verdict::Data(layout) => self.settle(layout),
                    Verdict::Bad(error) => {
                        self.refuse_index_column(&line)?;
                        self.found_any = true;
                        return Ok(Some((line.0, Err(error))));
                    }
                }
            }
            if let Some(read) = if comment.is_none() { self.read_record(&line.1)? } else { None } {
                return Ok(Some((line.0, read)));
            }
        }
        match &self.preamble {
            Some(preamble) if !self.found_any && !preamble.titles().is_empty() => {
                Err(self.in_file(&preamble.nothing_found()))
            }
            _ => Ok(None),
        }
    }

    fn settle(&mut self, layout: Option<Layout>) {
        for (number, title) in self.preamble.take().iter().flat_map(Preamble::titles) {
            self.run.observer().notice(&format!("line {number} is skipped as a heading: {}", quoted(title)));
        }
        if let Some(doubt) = layout.as_ref().filter(|_| !self.has_chosen_columns).and_then(Layout::unread_columns) {
            self.run.observer().notice(&doubt);
        }
        self.layout = layout;
    }

    /// `None` for a header that is repeated, as in files that were joined.
    fn read_record(&mut self, line: &str) -> Result<Option<Result<Position>>> {
        let Some(layout) = &self.layout else { return Ok(Some(record::free(line, &mut self.splitter))) };
        Ok(match self.splitter.split(line, layout.delimiter) {
            Some(cells) if cells == layout.header => None,
            Some(cells)
                if layout.is_whole_line()
                    && (layout.header.len() == 1 || cells.len() == 1 || line.starts_with(['(', '['])) =>
            {
                Some(record::free(line, &mut self.splitter))
            }
            Some(cells) => Some(layout.read(&cells)),
            None => Some(self.read_open_quote(line)?.ok_or_else(|| refusal::input("a quote is unclosed"))),
        })
    }

    /// Joins lines until the quote closes. If that gives no position, they are lines of their own.
    fn read_open_quote(&mut self, first: &str) -> Result<Option<Position>> {
        let (mut joined, mut taken) = (first.to_owned(), Vec::new());
        while taken.len() < MOST_LINES_IN_A_CELL {
            let (Some(line), Some(layout)) = (self.next_line()?, &self.layout) else { break };
            let cells_alone = self.splitter.split(&line.1, layout.delimiter);
            let is_record = cells_alone.is_some_and(|cells| layout.read(&cells).is_ok());
            joined = format!("{joined}\n{}", line.1);
            taken.push(line);
            // A stray quote must not swallow the positions below it.
            if is_record {
                break;
            }
            match self.splitter.split(&joined, layout.delimiter).map(|cells| layout.read(&cells)) {
                Some(Ok(position)) => return Ok(Some(position)),
                Some(Err(_)) => break,
                None => {}
            }
        }
        taken.into_iter().rev().for_each(|line| self.lines.put_back(line));
        Ok(None)
    }

    /// Without a header, a first column that counts the lines would soon pass for a first row.
    fn refuse_index_column(&mut self, (number, line): &Line) -> Result<()> {
        let index = |splitter: &mut Splitter, line: &str| match &splitter.guess(line).1[..] {
            [first, _, ..] => first.parse::<u32>().ok(),
            _ => None,
        };
        let Some(first @ 0..=1) = index(&mut self.splitter, line) else { return Ok(()) };
        let Some(next) = self.next_line()? else { return Ok(()) };
        if index(&mut self.splitter, &next.1) == Some(first + 1) {
            let doubt = format!("line {number}: the columns are ambiguous, since the first counts the lines");
            return Err(self.in_file(&refusal::input(format!("{doubt}; {COLUMNS_HINT}"))));
        }
        self.lines.put_back(next);
        Ok(())
    }

    fn next_line(&mut self) -> Result<Option<Line>> {
        self.lines.next().map_err(|error| unreadable(&self.name, &error))
    }

    fn in_file(&self, error: &Error) -> Error {
        Error::new(error.kind(), format!("{}: {error}", self.name.display()))
    }
}

/// The text of a line that is a comment.
fn comment(line: &str) -> Option<&str> {
    ["#", "//", "%"].iter().find_map(|mark| line.strip_prefix(mark)).filter(|_| !cells::starts_with_sheet_error(line))
}

/// Whether a line is empty cells, a ruled line, a fence of Markdown, or Excel's note of its delimiter.
fn is_blank(line: &str) -> bool {
    let is_filler = |c: char| c.is_whitespace() || ",;|\"".contains(c);
    let mut marks = line.chars().filter(|&c| !is_filler(c));
    let is_rule = marks.clone().all(|c| "-=_*+:".contains(c)) && marks.clone().count() > 2;
    let is_fence = line.strip_prefix("```").is_some_and(|language| language.trim().chars().all(char::is_alphabetic));
    marks.next().is_none() || is_rule || is_fence || line.trim_matches(is_filler) == "sep="
}

fn unreadable(name: &Path, error: &io::Error) -> Error {
    let failure = refusal::io("read", name, error);
    if error.kind() == io::ErrorKind::InvalidData { Error::new(ErrorKind::Input, failure.to_string()) } else { failure }
}

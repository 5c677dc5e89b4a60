//! What stands above the first position: titles, comments, and perhaps a header.

use super::{
    COLUMNS_HINT, Columns,
    cells::{self, DELIMITERS, SPACES, Splitter},
    header,
    lines::Line,
    record::{self, Layout},
};
use crate::refusal;
use chomp_tablebase::Error;
use chomp_tablebase::Position;
use chomp_tablebase::Result;
use chomp_tablebase::internal::position::notation::number;
use chomp_tablebase::internal::position::notation::quoted;
use chomp_tablebase::internal::position::notation::tidy;

/// With more lines of words than this, the file is not one of positions.
const MOST_TITLES: usize = 30;

/// What a line of the preamble turns out to be.
pub(super) enum Verdict {
    /// A title or a comment.
    Skip,
    /// The header. Positions follow in this layout.
    Header(Layout),
    /// The first position, in this layout, or else as a whole line.
    Data(Option<Layout>),
    /// Neither words nor a position. A header may yet follow.
    Bad(Error),
}

#[derive(Default)]
pub(super) struct Preamble {
    chosen: Option<Columns>,
    titles: Vec<Line>,
    /// A header in a comment, or one split at spaces. It counts only if the first position is split as it is.
    possible: Option<(u64, Layout)>,
}

impl Preamble {
    pub fn new(chosen: Option<Columns>) -> Self {
        Self { chosen, ..Self::default() }
    }

    /// The lines that were skipped as titles.
    pub fn titles(&self) -> &[Line] {
        &self.titles
    }

    /// Judges a line that is not blank. `comment` is its text if it is a comment.
    pub fn judge(&mut self, (number, line): &Line, comment: Option<&str>, splitter: &mut Splitter) -> Result<Verdict> {
        // Each number of an indented document stands on its own line, and would pass for a position.
        if ["[", "{"].contains(&line.trim()) || line.trim_start().starts_with("[{\"") {
            return Err(refusal::input("it is one JSON document; write JSON Lines, one position a line"));
        }
        // `#,p,q,r` is a header whose first column is named `#`.
        let text = comment.filter(|text| !text.starts_with([',', ';', '\t'])).unwrap_or(line);
        if let Some(layout) = self.as_header(text, splitter) {
            let named = self.chosen.as_ref().is_some_and(Columns::has_names);
            if named || text.len() == line.len() && layout.delimiter != SPACES && layout.header.len() > 1 {
                return Ok(Verdict::Header(layout));
            }
            self.possible = (layout.header.len() > 1).then_some((*number, layout));
            return Ok(Verdict::Skip);
        }
        if comment.is_some() {
            return Ok(Verdict::Skip);
        }
        let (delimiter, cells) = splitter.guess(line);
        let read = record::free(line, splitter);
        if read.is_err() && is_words(line, delimiter, &cells) && !self.picks_position(&cells) {
            self.titles.push((*number, line.clone()));
            return if self.titles.len() > MOST_TITLES { Err(self.nothing_found()) } else { Ok(Verdict::Skip) };
        }
        if let Some(chosen) = &self.chosen {
            let columns = chosen.find(&[]).ok_or_else(|| self.nothing_found())?;
            if columns.iter().any(|&place| place >= self.widest(cells.len(), delimiter, splitter)) {
                return Err(refusal::input(format!(
                    "--columns goes past line {number}, which has {} cells",
                    cells.len()
                )));
            }
            return Ok(Verdict::Data(Some(Layout { delimiter, columns, header: Vec::new() })));
        }
        if let Some((above, layout)) = self.possible.take() {
            let count = splitter.split(cells::without_comment(line), layout.delimiter).map_or(0, |it| it.len());
            // pandas and R print an index column with no name above it.
            if count > layout.header.len() {
                return Err(header::ambiguous(above, &layout.header));
            }
            if count == layout.header.len() || count > 1 && !layout.is_whole_line() {
                return Ok(Verdict::Data(Some(layout)));
            }
        }
        self.refuse_unknown_header(delimiter, &cells, splitter)?;
        Ok(read.map_or_else(Verdict::Bad, |_| Verdict::Data(None)))
    }

    /// The error for a file that has titles and nothing else, or lacks the named columns.
    pub fn nothing_found(&self) -> Error {
        let first =
            self.titles.first().map_or(String::new(), |(number, line)| format!(" (line {number} is {})", quoted(line)));
        refusal::input(match &self.chosen {
            Some(chosen) if chosen.has_names() => format!("no header has each name of --columns exactly once{first}"),
            _ => format!("no position was found{first}; write one a line, like 5,5,3, or {COLUMNS_HINT}"),
        })
    }

    fn as_header(&self, text: &str, splitter: &mut Splitter) -> Option<Layout> {
        let whole = [(b',', vec![text.trim().to_owned()])];
        let splits = DELIMITERS.map(|delimiter| (delimiter, splitter.split(text, delimiter).unwrap_or_default()));
        splits.into_iter().filter(|split| split.1.len() > 1).chain(whole).find_map(|(delimiter, header)| {
            // A spreadsheet pads its title with empty cells.
            let padded = header.len() > 1 && header[1..].concat().is_empty();
            let columns = match &self.chosen {
                Some(chosen) if chosen.has_names() => chosen.find(&header)?,
                _ if padded || header == ["0"] => return None,
                Some(chosen) => header::recognise(&header).and(chosen.find(&header))?,
                None => header::recognise(&header)?,
            };
            // `Position list` is a title, and `id position` is a header.
            if self.chosen.is_none()
                && delimiter == SPACES
                && columns.len() == 1
                && !header.iter().any(|it| header::is_other(it))
            {
                return None;
            }
            // Numbers say where the position is, however many cells the header has.
            let header =
                if self.chosen.as_ref().is_some_and(|it| !it.has_names()) { pad(header, &columns) } else { header };
            Some(Layout { delimiter, columns, header })
        })
    }

    fn picks_position(&self, cells: &[String]) -> bool {
        let first = self.chosen.as_ref().and_then(|chosen| cells.get(*chosen.find(&[])?.first()?));
        first.is_some_and(|cell| cell.parse::<Position>().is_ok())
    }

    /// The cells of the first position, or of the title above it if that has more.
    fn widest(&self, cells: usize, delimiter: u8, splitter: &mut Splitter) -> usize {
        self.titles.last().and_then(|title| splitter.split(&title.1, delimiter)).map_or(0, |it| it.len()).max(cells)
    }

    /// The last title is a header if it has a name for each of the `cells` below it.
    fn refuse_unknown_header(&self, delimiter: u8, cells: &[String], splitter: &mut Splitter) -> Result<()> {
        let Some((number, title)) = self.titles.last() else { return Ok(()) };
        let names = splitter.split(title, delimiter).unwrap_or_default();
        let filled = |cells: &[String]| cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let is_header = match delimiter {
            SPACES => names.len() == cells.len() && cells.iter().all(|cell| number::is_number(cell)),
            _ => filled(&names) >= filled(cells).max(2) && !cells[0].starts_with(['(', '[', '{']),
        };
        if is_header { Err(header::ambiguous(*number, &names)) } else { Ok(()) }
    }
}

fn pad(mut header: Vec<String>, columns: &[usize]) -> Vec<String> {
    header.resize(columns.iter().map(|place| place + 1).fold(header.len(), usize::max), String::new());
    header
}

/// Whether a line that is no position is prose or names, rather than a mistyped position.
fn is_words(line: &str, delimiter: u8, cells: &[String]) -> bool {
    let plain = tidy::plain(line);
    let starts_as_position = ["(", "[", "{", "cols:", "counts:"].iter().any(|start| plain.starts_with(start));
    let has_word =
        plain.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 3 && !number::is_number(word));
    let numbers = cells.iter().map(|cell| number::is_number(&tidy::plain(cell)));
    let holds_rows = match delimiter {
        SPACES => numbers.take(2).all(|is_number| is_number),
        _ => {
            let is_position = |cell: &String| cell.parse::<Position>().is_ok_and(|it| it.height() > 1);
            numbers.clone().next() == Some(true)
                || numbers.filter(|&is_number| is_number).count() > 1
                || cells.iter().any(is_position)
        }
    };
    let starts_with_letter = plain.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_alphabetic);
    !starts_as_position && !holds_rows && (has_word || starts_with_letter)
}

//! Where the position stands in each record.

use chomp_tablebase::{Oriented, Result};

use super::{
    cells::{self, quoted, refusal},
    columns::{self, HINT, PositionColumns},
    lines::InputLine,
    record::{self, Parse},
};

#[derive(Default)]
pub struct FileLayout {
    /// The places of the rows from the top, or of the whole position. With none, each line is a position.
    pub places: Vec<usize>,
    /// The cells of the header, if there is one.
    pub names: Vec<String>,
    /// That of the header. With none, each record has its own.
    delimiter: Option<char>,
    pub is_in_comment: bool,
    /// Whether the header could be no sentence. Any other must also [fit](Self::fits) the record below it.
    pub is_sure: bool,
    /// The lengths of the lists, if the places are those of the heights of a box.
    base: Option<Vec<u64>>,
}

impl FileLayout {
    pub fn without_header(chosen: Option<&PositionColumns>) -> Self {
        Self { places: chosen.and_then(|chosen| chosen.find(&[])).unwrap_or_default(), ..Self::default() }
    }

    /// The layout under `text`, if that is a line of names. It has no places if the names leave doubt.
    pub fn under(text: &str, is_in_comment: bool, chosen: Option<&PositionColumns>, may_count: bool) -> Option<Self> {
        cells::check_count(text).ok()?;
        let delimiter = cells::delimiter(text);
        let names = Some(cells::filled(text, delimiter)).filter(|names| cells::are_names(names, may_count))?;
        let heights = columns::heights(&names);
        let known = heights.as_ref().map(|it| it.0.clone()).or_else(|| columns::recognise(&names));
        let is_known = known.is_some() || chosen.is_some_and(|chosen| !chosen.is_by_number());
        let places = chosen.map_or(known, |chosen| chosen.find(&names)).unwrap_or_default();
        if is_in_comment && (!is_known || places.is_empty() || names.len() == 1) {
            return None;
        }
        let base = heights.filter(|it| it.0 == places).map(|it| it.1);
        let delimiter = (names.len() > 1).then_some(delimiter);
        let mut layout = Self { places, names, delimiter, is_in_comment, is_sure: false, base };
        let may_be_prose = (is_in_comment || delimiter == Some(' ')) && layout.doubt().is_some();
        layout.is_sure = is_known && !layout.places.is_empty() && !may_be_prose;
        // `Position list` is a title.
        (!may_be_prose || layout.places.len() != 1 || chosen.is_some()).then_some(layout)
    }

    /// Whether the header has a name for each of several cells of `record`.
    pub fn fits(&self, record: &str) -> bool {
        let record = cells::uncommented(cells::after_row_name(record).unwrap_or(record));
        let count = cells::filled(record, self.delimiter.unwrap_or(',')).len();
        let fewest = if self.delimiter == Some(' ') { self.names.len() } else { 2 };
        (fewest..=self.names.len()).contains(&count)
            && !cells::is_notation(record)
            && !cells::are_names(&self.split(record), false)
    }

    /// Refuses a file whose `first` record shows that none can be read.
    pub fn check_first(&self, first: &InputLine, has_chosen: bool) -> Result<()> {
        let text = first.text.trim();
        let width = || self.split(text).len().max(self.names.len());
        // Each number of an indented document stands on its own line, and would pass for a position.
        if ["[", "{"].contains(&text) || text.starts_with("[{\"") {
            Err(refusal("it is one JSON document; write JSON Lines, one position a line"))
        } else if has_chosen && self.places.is_empty() {
            Err(refusal("no header has each name of --columns exactly once"))
        } else if self.places.iter().max().is_some_and(|&last| last >= width()) {
            Err(refusal(format!("--columns goes past line {}, which has {} cells", first.number, width())))
        } else {
            Ok(())
        }
    }

    pub fn split(&self, record: &str) -> Vec<String> {
        cells::split(record, self.delimiter.unwrap_or_else(|| cells::delimiter(record)))
    }

    /// The text of `line`, if it is a comment. A label such as `#1` before the rows starts none.
    pub fn comment<'a>(&self, line: &'a str) -> Option<&'a str> {
        let comment = cells::comment(line)?;
        let Some(&first) = self.places.first().filter(|_| !self.places.contains(&0)) else { return Some(comment) };
        let cells = self.split(line);
        let has_label = self.delimiter != Some(' ') || !comment.starts_with(' ');
        let has_rows = cells.get(first).is_some_and(|cell| cell != "0" && cells::is_data(cell));
        (!has_label || !has_rows).then_some(comment)
    }

    pub fn read(&self, record: &str, parse: Parse) -> Result<Oriented> {
        cells::check_count(record)?;
        if cells::is_open(record) {
            return Err(refusal("a quote is unclosed"));
        }
        if self.places.is_empty() || record::is_object(record) {
            return record::whole(record, parse);
        }
        let width = self.names.len();
        let record = cells::after_row_name(record).filter(|rest| self.split(rest).len() == width).unwrap_or(record);
        let mut cells = self.split(record);
        let has_rows_alone = self.base.is_none() && self.places.iter().copied().eq(0..width);
        if has_rows_alone && (width == 1 || cells.len() == 1 || self.is_in_comment || cells::is_notation(record)) {
            return record::whole(record, parse);
        }
        // A comment that starts among the rows, or past the header, runs to the end of the line.
        let is_past = |place| width > 0 && place >= width && !self.places.contains(&place);
        let is_last = |&place: &usize| {
            cells::uncommented(&cells[place]) != cells[place] && (is_past(place) || self.places.contains(&place))
        };
        cells.truncate((0..cells.len()).find(is_last).map_or(cells.len(), |place| place + 1));
        if (width..cells.len()).any(|place| is_past(place) && !cells::uncommented(&cells[place]).is_empty()) {
            return Err(refusal(format!("it has {} cells, and the header has {width}; {HINT}", cells.len())));
        }
        let rows = Vec::from_iter(self.places.iter().map(|&place| cells.get(place).map_or("", String::as_str)));
        self.base.as_ref().map_or_else(|| record::rows(&rows, parse), |base| record::heights(&rows, base))
    }

    /// A notice, if a column of unknown meaning is passed over: it might be one more row.
    pub fn doubt(&self) -> Option<String> {
        let mut unread = self.names.clone();
        let read = Vec::from_iter(self.places.iter().filter_map(|&place| unread.get_mut(place).map(std::mem::take)));
        unread.retain(|name| !columns::is_other(name));
        let [read, others] = [&read, &unread].map(|names| quoted(&names.join(",")));
        (!unread.is_empty()).then(|| format!("reading the columns {read} and not {others}; --columns chooses others"))
    }
}

//! Where the position stands in each record of a table.

use std::collections::BTreeSet;

use chomp_tablebase::{Result, boxes::AnyPosition};

use super::{
    Parse,
    cells::{self, DELIMITERS, quoted, refusal},
    columns::{self, Columns},
};

pub struct Layout {
    pub delimiter: char,
    /// The places of the rows from the top, or of the whole position.
    pub places: Vec<usize>,
    /// Empty if the file has none.
    pub header: Vec<String>,
    /// The lengths of the lists, if the places are those of the heights of a box.
    pub base: Option<Vec<u64>>,
}

impl Layout {
    /// No table: each line is a position.
    pub const WHOLE_LINES: Self = Self { delimiter: ',', places: Vec::new(), header: Vec::new(), base: None };

    pub fn new(delimiter: char, places: Vec<usize>, header: Vec<String>) -> Self {
        let base = columns::heights(&header).filter(|heights| heights.0 == places).map(|heights| heights.1);
        Self { delimiter, places, header, base }
    }

    /// The layout below `line`, if that has the `named` columns, or else names that leave no doubt.
    pub fn below(line: &str, named: Option<&Columns>) -> Option<Self> {
        let splits = DELIMITERS.into_iter().map(|delimiter| (delimiter, cells::split(line, delimiter)));
        let mut splits =
            splits.filter(|split| split.1.len() > 1).chain([(',', vec![line.trim().trim_matches('"').to_owned()])]);
        splits.find_map(|(delimiter, header)| {
            let recognise = || columns::heights(&header).map(|it| it.0).or_else(|| columns::recognise(&header));
            let places = named.map_or_else(recognise, |named| named.find(&header))?;
            // `Position,,` and `Position list` are titles, and `id position` is a header.
            let is_title = match delimiter {
                ' ' => places.len() == 1 && !header.iter().any(|name| columns::is_other(name)),
                _ => header.len() > 1 && header[1..].concat().is_empty() || header == ["0"],
            };
            (named.is_some() || !is_title).then(|| Self::new(delimiter, places, header))
        })
    }

    /// Whether `line` has a length or a position where one belongs. One that starts as a comment does
    /// may too, after a label such as `#1`.
    pub fn has_rows(&self, line: &str) -> bool {
        let cells = cells::split(line, self.delimiter);
        let rows: Vec<&str> = self.places.iter().filter_map(|&place| Some(cells.get(place)?.as_str())).collect();
        let is_label = !self.places.contains(&0) && (self.delimiter != ' ' || cells[0].contains(char::is_alphanumeric));
        // pandas names its columns 0, 1 and so on.
        let is_names = rows.starts_with(&["0", "1"]);
        let has_rows = rows.iter().any(|row| cells::is_number(row) || row.parse::<AnyPosition>().is_ok());
        has_rows && !is_names && (is_label || cells::comment(line).is_none())
    }

    /// The position in `record`, or `None` if that repeats the header, as in files that were joined.
    pub fn read(&self, record: &str, parse: Parse) -> Option<Result<AnyPosition>> {
        if cells::is_open(record) {
            return Some(Err(refusal("a quote is unclosed")));
        } else if self.places.is_empty() {
            return Some(cells::whole_line(record, parse));
        }
        let (mut cells, width) = (cells::split(record, self.delimiter), self.header.len());
        if cells == self.header {
            return None;
        }
        let has_rows_alone = self.base.is_none() && self.places.iter().copied().eq(0..width);
        if has_rows_alone && (width == 1 || cells.len() == 1 || record.starts_with(['(', '['])) {
            return Some(cells::whole_line(record, parse));
        }
        // A comment that starts among the rows, or past the header, runs to the end of the line.
        let ends_rows = |place| width > 0 && place >= width || self.places.contains(&place);
        let commented =
            (0..cells.len()).find(|&place| cells::comment_start(&cells[place]).is_some() && ends_rows(place));
        cells.truncate(commented.map_or(cells.len(), |place| place + 1));
        if width > 0 && cells.iter().skip(width).any(|cell| !cells::uncommented(cell).is_empty()) {
            let count = cells.len();
            return Some(Err(refusal(format!("it has {count} cells, and the header has {width}; {}", columns::HINT))));
        }
        let cell = |&place: &usize| cells.get(place).map_or("", String::as_str);
        let cells = Vec::from_iter(self.places.iter().map(cell));
        Some(self.base.as_ref().map_or_else(|| cells::position(&cells, parse), |base| cells::heights(&cells, base)))
    }

    /// A notice, if a column of unknown meaning is passed over: it might be one more row.
    pub fn doubt(&self) -> Option<String> {
        let places: BTreeSet<&usize> = self.places.iter().collect();
        let names = |read: bool| {
            let wanted =
                |(place, name): &(usize, &str)| places.contains(place) == read && (read || !columns::is_other(name));
            self.header
                .iter()
                .map(String::as_str)
                .enumerate()
                .filter(wanted)
                .map(|it| it.1)
                .collect::<Vec<_>>()
                .join(",")
        };
        let [read, unread] = [true, false].map(|read| quoted(&names(read)));
        (unread != "``").then(|| format!("reading the columns {read} and not {unread}; --columns chooses others"))
    }
}

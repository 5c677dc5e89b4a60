//! Which positions to export.

use std::{ops::RangeInclusive, str::FromStr};

use crate::{
    generate::Source,
    position::{Board, Position, three_rows::last_row},
    query::{Filter, Table},
    run::{Error, Result, Settings},
    table::Values,
};

/// Each row of a position is a column of the file, and spreadsheets stop at 16,384 of those.
const MOST_ROWS: u64 = 16_000;

/// Lengths from one to another, both included. It parses from `A..B`, or from `A` alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span(pub RangeInclusive<u64>);

impl FromStr for Span {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (first, last) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
        match (first.trim().parse(), last.trim().parse()) {
            (Ok(first), Ok(last)) if first > last => Err(Error::input(format!("it is empty; write {last}..{first}"))),
            (Ok(first), Ok(last @ ..=Position::MAX_LENGTH)) => Ok(Self(first..=last)),
            _ => Err(Error::input("write two whole numbers up to 10^18 as A..B, like 100..200, or one alone")),
        }
    }
}

/// What the user asks for. By default, the P-positions of the table's board, with its values.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Which outcomes or values.
    pub filter: Filter,
    /// Only the positions that fit this board.
    pub within: Option<Board>,
    /// Three rows: the lengths of the third.
    pub r: Option<Span>,
    /// Three rows: the lengths of the second.
    pub q: Option<Span>,
    /// What to write beside each position.
    pub values: Option<Values>,
}

/// Where the selected positions lie.
#[derive(Clone, Debug)]
pub(super) enum Region {
    /// Within a board, in its orientation.
    Within(Board),
    /// The P-positions (p, q, r) of three rows, whatever p is.
    Sheets {
        /// The third row.
        r: RangeInclusive<u64>,
        /// The second row.
        q: RangeInclusive<u64>,
    },
}

impl Selection {
    /// Opens the file, or solves as much of the board as is selected.
    pub fn table(&self, source: &Source, settings: &Settings) -> Result<Table> {
        let values = self.values_needed()?;
        if source.stored().is_some() {
            return source.table(values);
        }
        match self.region(source.board())? {
            Region::Within(part) => Source::from_board(part, settings)?.table(values),
            Region::Sheets { .. } => source.table(values),
        }
    }

    pub(super) fn values_needed(&self) -> Result<Values> {
        match (self.filter, self.values) {
            (Filter::Grundy(_), Some(Values::Depth)) => {
                Err(Error::input("--where grundy=K needs a Grundy table, which holds no depth values"))
            }
            (Filter::Grundy(_), _) => Ok(Values::Grundy),
            (_, values) => Ok(values.unwrap_or_default()),
        }
    }

    /// The selected part of a table of `board`.
    pub(super) fn region(&self, board: Board) -> Result<Region> {
        if self.r.is_some() || self.q.is_some() {
            return self.sheets(board);
        }
        let part = self.within.unwrap_or(board);
        if part.wide().rows() > board.wide().rows() || part.wide().cols() > board.wide().cols() {
            return Err(Error::not_covered(format!("{part} is outside the board {board}; use a larger source")));
        }
        if part.rows() > MOST_ROWS {
            return Err(Error::limit(format!(
                "{part} is over the limit of {MOST_ROWS} rows in an export; turn it with --within {}",
                part.transposed()
            )));
        }
        Ok(Region::Within(part))
    }

    fn sheets(&self, board: Board) -> Result<Region> {
        if self.filter != Filter::P || self.within.is_some() || self.values.unwrap_or_default() != Values::Outcome {
            return Err(Error::input(
                "--r and --q list P-positions alone, and go with no --within, other --where or other --values",
            ));
        }
        let length = u64::from(last_row(board)?);
        let or_all = |span: &Option<Span>| span.clone().map_or(0..=length, |span| span.0);
        let (r, q) = (or_all(&self.r), or_all(&self.q));
        if *r.end() > length {
            let last = r.end();
            return Err(Error::not_covered(format!("r = {last} is outside the board {board}; it needs 3x{last}")));
        }
        Ok(Region::Sheets { r, q })
    }
}

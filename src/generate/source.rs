use std::path::{Path, PathBuf};

use super::{Generator, outcomes, three_rows};
use crate::{
    position::{Board, three_rows::Row},
    query::{Table, openings::VisitOpenings, three_rows::ThreeRowTable},
    run::{Error, Result, Run, Settings},
    table::{Engine, Values},
};

/// Where answers come from: a table file, or a board that is solved on the spot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A table file.
    File(PathBuf),
    /// A board.
    Board(Board),
}

impl Source {
    /// A file if one has this name. Otherwise a board, if it starts like one and has no extension.
    pub fn parse(name: &Path) -> Result<Self> {
        let like_board = |text: &&str| {
            text.starts_with(|first: char| first.is_ascii_digit())
                && !text.contains(['.', '/', std::path::MAIN_SEPARATOR])
        };
        match name.to_str().filter(like_board) {
            Some(text) if !name.is_file() => text.parse().map(Self::Board),
            _ => Ok(Self::File(name.to_owned())),
        }
    }

    /// Opens the file, or solves the board. The table answers outcomes, and has `values` if asked.
    pub fn table(&self, values: Values, settings: &Settings) -> Result<Table> {
        match self {
            Self::Board(board) => Generator::new(*board).values(values).settings(settings.clone()).solve(),
            Self::File(path) => {
                let table = Table::open_with(path, settings)?;
                if values == Values::Outcome || values == table.values() {
                    return Ok(table);
                }
                let (name, board) = (path.display(), table.board());
                Err(Error::not_covered(format!(
                    "{name} holds no {values} values; `chomp generate {board} --values {values}` makes them"
                )))
            }
        }
    }

    /// Visits every row of a three-row source, in order. For a board, no table is kept.
    pub fn for_each_row(&self, settings: &Settings, visit: &mut (dyn FnMut(&Row) -> Result<()> + Send)) -> Result<()> {
        self.settle_rows(settings, visit).map(|_| ())
    }

    /// As [`Self::for_each_row`]. Those rows hold every P-position whose first row is shorter than the result.
    pub fn settle_rows(&self, settings: &Settings, visit: &mut dyn FnMut(&Row) -> Result<()>) -> Result<u64> {
        match *self {
            Self::File(ref path) => {
                let table = Table::open_with(path, settings)?;
                let rows = ThreeRowTable::of(&table)?;
                rows.for_each_row(visit).and_then(|()| rows.horizon())
            }
            Self::Board(board) => three_rows::for_each_row(board, None, &Run::new(settings)?, visit),
        }
    }

    /// The source's board.
    pub fn board(&self) -> Result<Board> {
        match *self {
            Self::File(ref path) => Ok(Table::open(path)?.board()),
            Self::Board(board) => Ok(board),
        }
    }

    /// As [`Table::for_each_opening`]. For a board, no table is kept.
    pub fn for_each_opening(&self, settings: &Settings, visit: &mut VisitOpenings<'_>) -> Result<()> {
        match *self {
            Self::File(ref path) => Table::open_with(path, settings)?.for_each_opening(visit),
            Self::Board(board) => match Generator::new(board).spec()?.engine {
                Engine::Sieve => outcomes::for_each_opening(board, &Run::new(settings)?, visit),
                Engine::ThreeRows => three_rows::for_each_opening(board, &Run::new(settings)?, visit),
            },
        }
    }
}

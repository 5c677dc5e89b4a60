//! The answers in bulk: openings, periods, a sheet, and the open tables.

use std::fmt::{Display, Write};

use chomp_tablebase::{Board, Ranks, Result, Source, Table, Values, boxes::Sides, format_bytes, tails::Tail};
use serde_json::{Value, json};

use super::{object, shelf::Shelf, workshop::Bench};
use crate::{
    commands::{info, openings, periods},
    options::Style,
    output, refusal,
};

const MOST_BYTES: usize = 16 << 20;
/// Their openings are nearly as many bytes.
const MOST_BOARDS: u64 = 300_000;
/// Solving a board of this many diagrams takes a moment, where reading through a larger table may not.
const FEW_DIAGRAMS: u64 = 1 << 28;
/// Likewise for three rows.
const FEW_ROWS: u64 = 10_000;
/// A sheet has 0.41·r values before its ending, of nine bytes at most.
const LONGEST_SHEET: u64 = 4_000_000;

/// A JSON array of bounded size.
struct List(String);

impl List {
    fn new() -> Self {
        Self("[".to_owned())
    }

    fn push(&mut self, object: impl Display) -> Result<()> {
        let comma = if self.0.len() > 1 { "," } else { "" };
        write!(self.0, "{comma}{object}").expect("a string takes any text");
        if self.0.len() > MOST_BYTES {
            let limit = format_bytes(MOST_BYTES as u64);
            return Err(refusal::limit(format!(
                "the answer is over the limit of {limit}; the command has no such limit"
            )));
        }
        Ok(())
    }

    fn finish(self) -> String {
        self.0 + "]"
    }
}

pub fn tables(shelf: &Shelf) -> Result<String> {
    let describe = |table: Result<&Table>| match table.and_then(Table::info) {
        Ok(found) => info::json(&found),
        Err(error) => json!({"error": output::describe(&error)}),
    };
    Ok(shelf.tables().map(describe).collect::<Value>().to_string())
}

pub fn openings(board: Board, bench: &Bench) -> Result<String> {
    require_few(board, [board.rows(), board.cols()])?;
    let (source, mut list) = (openings_source(board, bench)?, List::new());
    let is_whole = source.board() == board;
    source.for_each_opening(|within, moves| {
        bench.check_cancelled()?;
        let is_wanted = is_whole || within.rows() <= board.rows() && within.cols() <= board.cols();
        if is_wanted { list.push(openings::line(Style::Json, within, moves)) } else { Ok(()) }
    })?;
    Ok(list.finish())
}

fn openings_source(board: Board, bench: &Bench) -> Result<Source> {
    let is_small = Ranks::new(board).is_ok_and(|ranks| ranks.count() <= FEW_DIAGRAMS);
    let holds = |table: &Table| {
        let own = table.board();
        // A three-row table lists only boards with a side of 3.
        let is_alike = table.three_rows().is_ok() == (board.rows() == 3 || board.cols() == 3);
        let is_larger = board.rows() <= own.rows() && board.cols() <= own.cols();
        table.sides().is_none() && (own == board || !is_small && is_alike && is_larger)
    };
    bench.shelf.smallest(holds)?.map_or_else(|| Source::from_board(board, &bench.settings), |it| Ok(it.clone().into()))
}

pub fn box_openings(sides: Sides, bench: &Bench) -> Result<String> {
    require_few(sides, sides.lengths().iter().copied().map(u64::from))?;
    // Openings come in the table's order of sides, so only a table in the order that was asked will do.
    let fits = |inner: Sides, outer: Sides| {
        let [inner, outer] = [inner.lengths(), outer.lengths()];
        inner.len() == outer.len() && inner.iter().zip(outer).all(|(inner, outer)| inner <= outer)
    };
    let source = match bench.shelf.smallest(|table| table.sides().is_some_and(|own| fits(sides, own)))? {
        Some(table) => table.clone().into(),
        None => Source::from_sides(sides, &bench.settings)?,
    };
    let mut list = List::new();
    source.for_each_box_opening(|within, moves| {
        if fits(within, sides) { list.push(openings::box_line(Style::Json, within, moves)) } else { Ok(()) }
    })?;
    Ok(list.finish())
}

fn require_few(board: impl Display, sides: impl IntoIterator<Item = u64>) -> Result<()> {
    if sides.into_iter().fold(1, u64::saturating_mul) > MOST_BOARDS {
        return Err(refusal::limit(format!("{board} holds more boards than the server's limit of {MOST_BOARDS}")));
    }
    Ok(())
}

pub fn periods(board: Board, least: usize, bench: &Bench) -> Result<String> {
    let source = Source::from_board(board, &bench.settings)?;
    if source.has_tails() {
        return tails(source, least, bench);
    }
    let (last, mut list) = (source.max_r()?, List::new());
    three_rows(last, bench)?.for_each_row(|row| {
        let is_wanted = row.r <= last && row.ending.offsets().len() >= least;
        if is_wanted { list.push(periods::rows::line(row.r, row.first, &row.ending, true)) } else { Ok(()) }
    })?;
    Ok(list.finish())
}

fn tails(source: Source, least: usize, bench: &Bench) -> Result<String> {
    let (board, mut list) = (source.board(), List::new());
    let mut add =
        |tail: &Tail| if tail.period() >= least { list.push(periods::tails::line(tail, true)) } else { Ok(()) };
    let holds = |table: &Table| {
        table.board().rows() == board.rows() && table.tails().is_ok_and(|tails| tails.max_r() >= board.cols())
    };
    // A longer table starts with the tails of a shorter one.
    let is_past = |tail: &Tail| tail.rows.first().is_some_and(|&third| third > board.cols());
    match bench.shelf.smallest(holds)? {
        Some(table) => {
            table.tails()?.iter().take_while(|it| !it.as_ref().is_ok_and(is_past)).try_for_each(|it| add(&it?))
        }
        None => source.for_each_tail(add),
    }?;
    Ok(list.finish())
}

/// The `periods` object of row `r`, with f(q, r) for each q from r to the column before its ending.
pub fn sheet(r: u64, bench: &Bench) -> Result<String> {
    if r > LONGEST_SHEET {
        return Err(refusal::limit(format!("r = {r} is over the limit of a sheet, {LONGEST_SHEET}")));
    }
    let table = three_rows(r.max(3), bench)?.table(Values::Outcome)?;
    let (row, mut values) = (table.three_rows()?.row(r)?, List::new());
    for batch in table.three_rows()?.p_positions(r..=row.ending.column(), r..=r)? {
        let batch = batch?;
        let mut before_ending = batch.lengths().as_chunks().0.iter().filter(|&&[_, q, _]| q < row.ending.column());
        before_ending.try_for_each(|[p, _, _]| values.push(p))?;
    }
    Ok(object::with(periods::rows::line(r, row.first, &row.ending, true), "values", values.finish()))
}

/// A source of the rows up to `r`, and perhaps further.
fn three_rows(r: u64, bench: &Bench) -> Result<Source> {
    let holds = |table: &Table| table.three_rows().is_ok_and(|it| it.max_r() == r || r > FEW_ROWS && it.max_r() > r);
    match bench.shelf.smallest(holds)? {
        Some(table) => Ok(table.clone().into()),
        None => Source::from_board(Board::new(3, r)?, &bench.settings),
    }
}

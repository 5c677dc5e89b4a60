//! The answers in bulk: openings, periods, a sheet, and the open tables.

use std::fmt::Display;

use chomp_tablebase::{
    Board, Ranks, Result, Source, Table, Values,
    boxes::{Cell, Sides},
    tails::Tail,
};
use serde::Serialize;

use super::{
    reply::{ErrorJson, Replies, Reply},
    shelf::Shelf,
    workshop::Bench,
};
use crate::{
    commands::{
        info::InfoJson,
        openings::OpeningsJson,
        periods::{rows::RowJson, tails::TailJson},
    },
    output, refusal,
};

const MOST_BOARDS: u64 = 300_000;
/// Solving a board of this many diagrams takes a moment, where reading through a larger table may not.
const FEW_DIAGRAMS: u64 = 1 << 28;
/// Likewise for three rows.
const FEW_ROWS: u64 = 10_000;
/// A sheet has 0.41·r values before its ending.
const LONGEST_SHEET: u64 = 4_000_000;

#[derive(Serialize)]
#[serde(untagged)]
enum TableJson {
    Sound(Box<InfoJson>),
    Unreadable(ErrorJson),
}

#[derive(Serialize)]
struct SheetJson {
    #[serde(flatten)]
    row: RowJson,
    /// f(q, r), for each q from r to the column before the row's ending.
    values: Vec<u64>,
}

pub fn tables(shelf: &Shelf, replies: &Replies) -> Result<Reply> {
    let describe = |table: Result<&Table>| match table.and_then(Table::info) {
        Ok(found) => TableJson::Sound(InfoJson::new(&found).into()),
        Err(error) => TableJson::Unreadable(ErrorJson { error: output::describe(&error) }),
    };
    replies.list(|add| shelf.tables().map(describe).try_for_each(add))
}

pub fn openings(board: Board, bench: &Bench, replies: &Replies) -> Result<Reply> {
    require_few(board, [board.rows(), board.cols()])?;
    let source = openings_source(board, bench)?;
    let is_turned = !holds(source.board(), board);
    let is_whole = [board, board.transposed()].contains(&source.board());
    let mut found = Vec::new();
    source.for_each_opening(|within, moves| {
        let within = if is_turned { within.transposed() } else { within };
        if is_whole || holds(board, within) {
            let mut moves: Vec<_> =
                moves.iter().map(|&bite| if is_turned { bite.transposed() } else { bite }).collect();
            moves.sort_unstable();
            found.push((within, moves));
        }
        bench.check_cancelled()
    })?;
    found.sort_unstable_by_key(|(within, _)| (within.rows(), within.cols()));
    replies.list(|add| found.iter().try_for_each(|(within, moves)| add(OpeningsJson::of_board(*within, moves))))
}

fn holds(outer: Board, inner: Board) -> bool {
    inner.rows() <= outer.rows() && inner.cols() <= outer.cols()
}

fn openings_source(board: Board, bench: &Bench) -> Result<Source> {
    let is_small = Ranks::new(board).is_ok_and(|ranks| ranks.count() <= FEW_DIAGRAMS);
    let suits = |table: &Table| {
        let own = table.board();
        // A three-row table lists only boards with a side of 3.
        let is_alike = table.three_rows().is_ok() == (board.rows() == 3 || board.cols() == 3);
        let is_larger = holds(own, board) || holds(own.transposed(), board);
        table.sides().is_none() && (own == board || !is_small && is_alike && is_larger)
    };
    bench.shelf.smallest(suits)?.map_or_else(|| Source::from_board(board, &bench.settings), |it| Ok(it.clone().into()))
}

pub fn box_openings(sides: Sides, bench: &Bench, replies: &Replies) -> Result<Reply> {
    require_few(sides, sides.lengths().iter().copied().map(u64::from))?;
    let source = match bench.shelf.smallest(|table| table.sides().is_some_and(|own| axes(own, sides).is_some()))? {
        Some(table) => table.clone().into(),
        None => Source::from_sides(sides, &bench.settings)?,
    };
    let axes = source.sides().and_then(|own| axes(own, sides)).expect("the source holds the box");
    let turn = |numbers: &[u16]| Vec::from_iter(axes.iter().map(|&axis| u64::from(numbers[axis])));
    let mut found = Vec::new();
    source.for_each_box_opening(|within, moves| {
        let within = Sides::new(&turn(within.lengths()))?;
        if within.lengths().iter().zip(sides.lengths()).all(|(inner, outer)| inner <= outer) {
            let mut moves =
                moves.iter().map(|cell| Cell::new(&turn(cell.coordinates()))).collect::<Result<Vec<_>>>()?;
            moves.sort_unstable();
            found.push((within, moves));
        }
        Ok(())
    })?;
    found.sort_unstable_by(|(a, _), (b, _)| a.lengths().cmp(b.lengths()));
    replies.list(|add| found.iter().try_for_each(|(within, moves)| add(OpeningsJson::of_box(*within, moves))))
}

/// For each side of `inner`, the side of `outer` that it lies along, if the box fits when it is turned.
fn axes(outer: Sides, inner: Sides) -> Option<Vec<usize>> {
    let mut free: Vec<usize> = (0..outer.lengths().len()).collect();
    free.sort_by_key(|&axis| outer.lengths()[axis]);
    let shortest_that_fits = |&length: &u16| {
        let place = free.iter().position(|&axis| outer.lengths()[axis] >= length)?;
        Some(free.remove(place))
    };
    let axes = inner.lengths().iter().map(shortest_that_fits).collect::<Option<_>>()?;
    free.is_empty().then_some(axes)
}

fn require_few(board: impl Display, sides: impl IntoIterator<Item = u64>) -> Result<()> {
    if sides.into_iter().fold(1, u64::saturating_mul) > MOST_BOARDS {
        return Err(refusal::limit(format!("{board} holds more boards than the server's limit of {MOST_BOARDS}")));
    }
    Ok(())
}

pub fn periods(board: Board, least: usize, bench: &Bench, replies: &Replies) -> Result<Reply> {
    let source = Source::from_board(board, &bench.settings)?;
    if source.has_tails() {
        return tails(source, least, bench, replies);
    }
    let last = source.max_r()?;
    replies.list(|add| {
        let visited = three_rows(last, bench)?.for_each_row(|row| {
            let is_wanted = row.r <= last && row.ending.offsets().len() >= least;
            if is_wanted { add(RowJson::new(row.r, row.first, &row.ending)) } else { Ok(()) }
        });
        visited.map(drop)
    })
}

fn tails(source: Source, least: usize, bench: &Bench, replies: &Replies) -> Result<Reply> {
    let board = source.board();
    let suits = |table: &Table| {
        table.board().rows() == board.rows() && table.tails().is_ok_and(|tails| tails.max_r() >= board.cols())
    };
    // A longer table starts with the tails of a shorter one.
    let is_past = |tail: &Tail| tail.rows.first().is_some_and(|&third| third > board.cols());
    replies.list(|add| {
        let mut visit = |tail: &Tail| if tail.period() >= least { add(TailJson::new(tail)) } else { Ok(()) };
        let Some(table) = bench.shelf.smallest(suits)? else { return source.for_each_tail(visit) };
        table.tails()?.iter().take_while(|it| !it.as_ref().is_ok_and(is_past)).try_for_each(|it| visit(&it?))
    })
}

pub fn sheet(r: u64, bench: &Bench, replies: &Replies) -> Result<Reply> {
    if r > LONGEST_SHEET {
        return Err(refusal::limit(format!("r = {r} is over the limit of a sheet, {LONGEST_SHEET}")));
    }
    let table = three_rows(r.max(3), bench)?.table(Values::Outcome)?;
    let row = table.three_rows()?.row(r)?;
    let mut values = Vec::new();
    for batch in table.three_rows()?.p_positions(r..=row.ending.column(), r..=r)? {
        let batch = batch?;
        let before_ending = batch.lengths().as_chunks().0.iter().filter(|&&[_, q, _]| q < row.ending.column());
        values.extend(before_ending.map(|&[p, _, _]| p));
    }
    replies.object(&SheetJson { row: RowJson::new(r, row.first, &row.ending), values })
}

/// A source of the rows up to `r`, and perhaps further.
fn three_rows(r: u64, bench: &Bench) -> Result<Source> {
    let suits = |table: &Table| table.three_rows().is_ok_and(|it| it.max_r() == r || r > FEW_ROWS && it.max_r() > r);
    match bench.shelf.smallest(suits)? {
        Some(table) => Ok(table.clone().into()),
        None => Source::from_board(Board::new(3, r)?, &bench.settings),
    }
}

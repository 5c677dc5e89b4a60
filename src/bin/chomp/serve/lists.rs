//! The answers in bulk: openings, periods, a sheet, and the open tables.

use chomp_tablebase::{Move, Ranks, Result, Shape, Source, Table, Values, tails::Tail};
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

pub fn openings(shape: Shape, bench: &Bench, replies: &Replies) -> Result<Reply> {
    let sides = shape.sides();
    if sides.iter().copied().fold(1, u64::saturating_mul) > MOST_BOARDS {
        return Err(refusal::limit(format!("{shape} holds more boards than the server's limit of {MOST_BOARDS}")));
    }
    let source = openings_source(shape, bench)?;
    let axes = axes(source.shape(), shape).expect("the source holds the shape");
    let turn = |numbers: Vec<u64>| Vec::from_iter(axes.iter().map(|&axis| numbers[axis]));
    let is_whole = source.shape().rising() == shape.rising();
    let mut found = Vec::new();
    source.for_each_opening(|within, moves| {
        let within = turn(within.sides());
        if is_whole || within.iter().zip(&sides).all(|(inner, outer)| inner <= outer) {
            let mut moves = moves.iter().map(|bite| Move::at(&turn(bite.coordinates()))).collect::<Result<Vec<_>>>()?;
            moves.sort_unstable();
            found.push((within, moves));
        }
        bench.check_cancelled()
    })?;
    found.sort_unstable();
    replies.list(|add| found.iter().try_for_each(|(within, moves)| add(OpeningsJson::new(Shape::new(within)?, moves))))
}

fn openings_source(shape: Shape, bench: &Bench) -> Result<Source> {
    let is_small = !shape.is_box() && Ranks::new(shape).is_ok_and(|ranks| ranks.count() <= FEW_DIAGRAMS);
    // A three-row table lists only boards with a side of 3.
    let is_three_rows = !shape.is_box() && shape.sides().contains(&3);
    let suits = |table: &Table| {
        let is_alike = table.three_rows().is_ok() == is_three_rows;
        let have_sides = table.shape().most_cells().is_none() && shape.most_cells().is_none();
        table.shape() == shape || !is_small && is_alike && have_sides && axes(table.shape(), shape).is_some()
    };
    bench.shelf.smallest(suits)?.map_or_else(|| Source::from_shape(shape, &bench.settings), |it| Ok(it.clone().into()))
}

/// For each side of `inner`, the side of `outer` that it lies along, if it has as many and fits when it is turned.
fn axes(outer: Shape, inner: Shape) -> Option<Vec<usize>> {
    let outer = outer.sides();
    let mut free: Vec<usize> = (0..outer.len()).collect();
    free.sort_unstable_by_key(|&axis| (outer[axis], axis));
    let shortest_that_fits = |length: u64| {
        let place = free.iter().position(|&axis| outer[axis] >= length)?;
        Some(free.remove(place))
    };
    let axes = inner.sides().into_iter().map(shortest_that_fits).collect::<Option<_>>()?;
    free.is_empty().then_some(axes)
}

pub fn periods(board: Shape, least: usize, bench: &Bench, replies: &Replies) -> Result<Reply> {
    board.require_board()?;
    let source = Source::from_shape(board, &bench.settings)?;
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
    let board = source.shape();
    let suits = |table: &Table| {
        table.shape().rows() == board.rows() && table.tails().is_ok_and(|tails| tails.max_r() >= board.cols())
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
        None => Source::from_shape(Shape::board(3, r)?, &bench.settings),
    }
}

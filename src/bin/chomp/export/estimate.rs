//! What an export would take. A small region of the same shape is exported, timed and scaled up.

use std::{
    f64::consts::SQRT_2,
    io::{self, Seek},
    ops::RangeInclusive,
    sync::Arc,
    time::Instant,
};

use chomp_tablebase::{Error, Estimate, Filter, Observer, Ranks, Result, Shape, Source, Values, three_rows::Ending};

use super::{
    encoding::Encoding,
    format::Format,
    parquet::Groups,
    selection::{Region, Selection, length_count},
};
use crate::destination::Target;

/// A sample writes at most about this many numbers.
const SAMPLE_NUMBERS: f64 = 2e6;
/// The most positions whose outcomes are solved for a sample.
const SAMPLE_OUTCOMES: f64 = 4e7;
/// The same for depths and Grundy values.
const SAMPLE_VALUES: f64 = 2e6;
/// Third rows that are solved in a moment.
const QUICK_ROWS: u64 = 10_000;
/// Tails that are solved in a moment.
const QUICK_TAILS: f64 = 3000.0;
/// Batches, their text, and the blocks of the table that they come from.
const STREAM_BYTES: u64 = 4 << 20;
/// What sorting takes for each position.
const SORTED_BYTES: u64 = 4;
const MOST_SORTING_BYTES: u64 = 64 << 20;
/// What the waiting positions of 3×n take, over n².
const WAITING_BYTES: f64 = 0.4;

/// Refuses a file that `target` cannot hold. Only a close case takes a sample.
pub fn check_room(selection: &Selection, encoding: Encoding, target: &Target) -> Result<()> {
    let lines = match &selection.region {
        // Two rows have the most P-positions for their size.
        Region::Within(shape) => (if shape.is_box() { 8.0 } else { 4.0 }) * lines_within(*shape, selection.filter),
        Region::Sheets { rows, r, q } => tails(*rows, r) * (q.end() - q.start() + 1) as f64,
    };
    // No line adds more to its rows than the names of JSON do.
    let most = lines * (row_bytes(&selection.region, Format::Csv) + 60.0);
    let fits = |bytes| target.hold("this export", Estimate::new(0.0, 0, bytes)).refusal.map_or(Ok(()), Err);
    fits(most as u64).or_else(|_| fits(writing(selection, encoding)?.disk_bytes))
}

/// Solving and writing.
pub fn estimate(selection: &Selection, encoding: Encoding, target: &Target) -> Result<Estimate> {
    let solving = match (selection.source.stored(), &selection.region) {
        (Some(table), &Region::Within(shape)) if table.shape().holds(shape) => {
            table.require(selection.needed())?;
            table.estimate_gathering(shape, selection.filter)?
        }
        (Some(_), _) => selection.batches().map(|_| Estimate::default())?,
        (None, _) => selection.generator().estimate(None)?,
    };
    let mut writing = writing(selection, encoding)?;
    if let Region::Sheets { r, q, .. } = &selection.region
        && !selection.source.has_tails()
    {
        let replays = selection.source.estimate_replays(q.clone(), r.clone())?;
        writing.seconds += replays.seconds;
        writing.memory_bytes = writing.memory_bytes.saturating_add(replays.memory_bytes);
    }
    Ok(solving.then(target.hold("this export", writing)))
}

fn writing(selection: &Selection, encoding: Encoding) -> Result<Estimate> {
    let format = encoding.format;
    let sample = sample(selection)?;
    let scratch = std::env::temp_dir();
    let failure = |error: io::Error| Error::file("write a sample in", &scratch, error);
    let mut file = tempfile::tempfile().map_err(failure)?;
    let mut sampled = 0;
    let start = Instant::now();
    encoding.write(&sample, &mut file, &scratch, |batch| sampled += batch.len())?;
    let seconds = start.elapsed().as_secs_f64();
    let bytes = file.stream_position().map_err(failure)? as f64;
    let more_lines = lines(selection)?.max(1.0) / lines(&sample)?.max(1.0);
    let line = bytes / sampled.max(1) as f64;
    let sample_row_bytes = row_bytes(&sample.region, format);
    let row_bytes = row_bytes(&selection.region, format);
    let longer = if encoding.is_compressed() {
        row_bytes / sample_row_bytes
    } else {
        1.0 + (row_bytes - sample_row_bytes) / line
    };
    let positions = (sampled as f64 * more_lines) as u64;
    let mut memory =
        if format == Format::Parquet { Groups::of(selection)?.memory(positions) } else { Estimate::default() };
    let is_sorted = sample.source.stored().is_some_and(|table| table.three_rows().is_ok());
    let sorting = if is_sorted { sorting_bytes(selection, positions)? } else { 0 };
    memory.memory_bytes = memory.memory_bytes.saturating_add(STREAM_BYTES + sorting);
    let disk = if sampled == 0 { bytes } else { bytes * more_lines * longer };
    Ok(Estimate::new((seconds * more_lines * longer).min(f64::MAX), 0, disk as u64).then(memory))
}

/// Three rows are solved again by column. For a board, positions wait for their turn. For sheets, large lots are sorted.
fn sorting_bytes(selection: &Selection, positions: u64) -> Result<u64> {
    let budget = selection.settings.memory_budget()?;
    Ok(match selection.region {
        Region::Within(board) if board.rising().rows() == 3 => {
            ((WAITING_BYTES * (board.rising().cols() as f64).powi(2)) as u64).min(budget / 4)
        }
        _ => positions.saturating_mul(SORTED_BYTES).min(MOST_SORTING_BYTES).min(budget / 4),
    })
}

/// The same selection of a small region, solved.
fn sample(selection: &Selection) -> Result<Selection> {
    struct Silent;
    impl Observer for Silent {}
    let settings = selection.settings.clone().observer(Arc::new(Silent));
    let solved = |source, region| {
        Selection { source, settings: settings.clone(), ..selection.clone() }.narrowed(region)?.solved()
    };
    let (board, region) = match selection.region {
        Region::Within(shape) if shape.is_box() => {
            let small = sample_box(shape, selection.filter)?;
            (small, Region::Within(small))
        }
        Region::Within(shape) if shape.most_cells().is_some() => {
            let is_small =
                |&small: &Shape| lines_within(small, selection.filter) * small.rows() as f64 <= SAMPLE_NUMBERS;
            let smaller = (1..=shape.rows()).filter_map(|cells| Shape::by_cells(cells).ok());
            let small = smaller.take_while(is_small).last().unwrap_or(shape);
            (small, Region::Within(small))
        }
        // A small region is its own sample.
        Region::Sheets { rows, .. } if is_quick(selection) && lines(selection)? * rows as f64 <= SAMPLE_NUMBERS => {
            return solved(selection.source.clone(), selection.region.clone());
        }
        Region::Sheets { rows: 3, .. } => (Shape::board(3, 600)?, Region::Sheets { rows: 3, r: 0..=600, q: 0..=1200 }),
        Region::Sheets { rows, .. } => {
            let last = SAMPLE_NUMBERS / rows as f64 / tails(rows, &(0..=4));
            (Shape::board(rows, 4)?, Region::Sheets { rows, r: 0..=4, q: 0..=last as u64 })
        }
        Region::Within(mut board) => {
            let most = if selection.needed() == Values::Outcome { SAMPLE_OUTCOMES } else { SAMPLE_VALUES };
            let is_sieved = selection.needed() != Values::Outcome || board.rows().min(board.cols()) > 3;
            while lines_within(board, selection.filter) * board.rows() as f64 > SAMPLE_NUMBERS
                || is_sieved && positions(board) > most
            {
                // Up to four, a side is kept, since it decides the engine.
                let shrunk = |side: u64| (side - side.div_ceil(16)).max(side.min(4));
                board = Shape::board(shrunk(board.rows()), shrunk(board.cols()))?;
            }
            (board, Region::Within(board))
        }
    };
    solved(Source::from_shape(board, &settings)?, region)
}

/// Lets the sides grow in turn, for as long as the box stays small.
fn sample_box(whole: Shape, filter: Filter) -> Result<Shape> {
    let mut lengths = vec![1; whole.sides().len()];
    loop {
        let sample = Shape::new(&lengths)?;
        let short = lengths.iter_mut().zip(whole.sides()).filter(|(length, side)| **length < *side);
        let Some((length, side)) = short.min_by_key(|(length, _)| **length) else { return Ok(sample) };
        *length = (*length + length.div_ceil(16)).min(side);
        let larger = Shape::new(&lengths)?;
        if lines_within(larger, filter) * length_count(larger) as f64 > SAMPLE_NUMBERS
            || lines_within(larger, Filter::All) > SAMPLE_OUTCOMES
        {
            return Ok(sample);
        }
    }
}

/// Whether the tails or the rows that a selection of sheets needs are solved in a moment.
fn is_quick(selection: &Selection) -> bool {
    let Region::Sheets { rows, r, q } = &selection.region else { return false };
    let last = *r.end().min(q.end());
    if selection.source.has_tails() { tails(*rows, &(0..=last)) <= QUICK_TAILS } else { last <= QUICK_ROWS }
}

/// About how many positions are selected, up to a factor that depends on the shape of the region.
fn lines(selection: &Selection) -> Result<f64> {
    let (rows, r, q) = match &selection.region {
        Region::Within(board) => return Ok(lines_within(*board, selection.filter)),
        Region::Sheets { rows, r, q } => (*rows, *r.start()..=*r.end().min(q.end()), q),
    };
    let columns = |first: u64, last: u64| (last.min(*q.end()) + 1).saturating_sub(first.max(*q.start())) as f64;
    let source = &selection.source;
    let mut lines = 0.0;
    let is_guessed = source.stored().is_none() && !is_quick(selection);
    if is_guessed && source.has_tails() {
        // About one tail in three has a period.
        return Ok(tails(rows, &r) * columns(*r.start(), *q.end()) / 3.0);
    }
    if is_guessed {
        // Each row ends or turns periodic near q = √2·r, and a share of √2 − 1 goes on.
        let row =
            |r: u64| (2.0 - SQRT_2) * columns(r, (SQRT_2 * r as f64) as u64) + (SQRT_2 - 1.0) * columns(r, *q.end());
        return Ok(r.map(row).sum());
    }
    let mut add = |third: u64, ending: &Ending| {
        let last = if ending.offsets().is_empty() { ending.column() } else { *q.end() };
        lines += if r.contains(&third) { columns(third, last) } else { 0.0 };
        Ok(())
    };
    match source.has_tails() {
        true => source.for_each_tail(|tail| tail.ending.iter().try_for_each(|ending| add(tail.rows[0], ending)))?,
        false => source.for_each_row(|row| add(row.r, &row.ending)).map(drop)?,
    }
    Ok(lines)
}

/// How many choices of the rows from the third down, of so many `rows`, have a third row in `r`.
fn tails(rows: u64, r: &RangeInclusive<u64>) -> f64 {
    let shorter_than =
        |length: u64| (0..rows - 2).map(|step| (length + step) as f64 / (step + 1) as f64).product::<f64>();
    (shorter_than(r.end() + 1) - shorter_than(*r.start())).max(0.0)
}

/// A position has about as many moves as cells, and the share of those with one value falls in step.
fn lines_within(shape: Shape, filter: Filter) -> f64 {
    let is_dense = matches!(filter, Filter::N | Filter::All);
    let cells = shape.most_cells().map_or(shape.sides().iter().map(|&side| side as f64).product(), |most| most as f64);
    positions(shape) / if is_dense { 1.0 } else { cells }
}

/// A box that cannot be ranked is refused when it is solved.
fn positions(shape: Shape) -> f64 {
    if shape.require_board().is_err() {
        return Ranks::new(shape).map_or(0.0, |ranks| ranks.count() as f64);
    }
    let long = shape.rising().cols() as f64;
    (1..=shape.rising().rows()).map(|step| 1.0 + long / step as f64).product()
}

/// What the rows of a position take on average: bytes of text, or columns of Parquet.
fn row_bytes(region: &Region, format: Format) -> f64 {
    match (region, format) {
        (Region::Within(shape), Format::Parquet) => length_count(*shape) as f64,
        (Region::Sheets { rows, .. }, Format::Parquet) => *rows as f64,
        // A position of n cells has about 2·√n rows, and nearly all of them have one digit.
        (Region::Within(shape), _) if shape.most_cells().is_some() => {
            2.0 * if format == Format::Jsonl { 2.0 * (shape.rows() as f64).sqrt() } else { shape.rows() as f64 }
        }
        // Over all the positions of a board, each length is as common as any other. JSON leaves out zeros.
        (Region::Within(shape), _) => {
            let longest = shape.sides().pop().unwrap_or(1);
            let zeros = if format == Format::Jsonl && !shape.is_box() { 2.0 / (longest + 1) as f64 } else { 0.0 };
            length_count(*shape) as f64 * (cell_bytes(&(0..=longest)) - zeros)
        }
        (Region::Sheets { rows, r, q }, _) => {
            let lower = (rows - 3) as f64 * cell_bytes(&(0..=*r.end()));
            lower + cell_bytes(r) + 2.0 * cell_bytes(&(*q.start().max(r.start())..=*q.end().max(r.start())))
        }
    }
}

/// The mean digits of these numbers, and a comma.
fn cell_bytes(numbers: &RangeInclusive<u64>) -> f64 {
    let from = |least: u64| (numbers.end() + 1).saturating_sub(least.max(*numbers.start())) as f64;
    2.0 + (1..=18).map(|power| from(10u64.pow(power))).sum::<f64>() / from(0)
}

//! Joins the sweep of tails to a table, or to a visitor.

use std::sync::{Arc, Mutex};

use super::{Finished, Job, Needs};
use crate::{
    position::{
        Board,
        tails::{Offsets, Tail, Tails},
    },
    query::{Table, tails::TailTable},
    run::{Result, Run},
    solve::{
        sink::{Sink, into_inner, lock},
        tails::{Size, TailSweep},
    },
    table::{
        Container, TableWriter, Totals,
        tails::{self, BLOCK_TAILS, StoredTails},
    },
};

/// About what a table has for each tail, and for each offset once compressed.
const TABLE_BYTES: (f64, f64) = (40.0, 0.5);

pub(super) fn needs(board: Board, run: &Run) -> Result<Needs> {
    let tails = Tails::of_board(board)?;
    let needs = guess(&tails, run);
    run.require_memory(board, needs.memory_bytes).map(|()| needs)
}

fn guess(tails: &Tails, run: &Run) -> Needs {
    let Size { offsets, memory_bytes, work } = Size::of(tails, u64::MAX);
    let table_bytes = (TABLE_BYTES.0 * tails.count() as f64 + TABLE_BYTES.1 * offsets) as u64;
    Needs {
        memory_bytes,
        table_bytes,
        scratch_bytes: 0,
        workers: TailSweep::workers(tails, run),
        work,
        past_limit: None,
    }
}

/// How much of the work of `board` is in `start`, by the last tail that it has.
pub(super) fn share_done(board: Board, start: &Container) -> Result<f64> {
    let (whole, own) = (Tails::of_board(board)?, Tails::of_board(start.spec().board)?);
    let length = own.rows(own.count().min(start.blocks() * BLOCK_TAILS) - 1)[0].min(board.cols());
    let part = Tails::within(&vec![length; own.outline().len().min(whole.outline().len())])?;
    Ok(Size::of(&part, u64::MAX).work / Size::of(&whole, u64::MAX).work)
}

/// The tails of `board`, unless they clearly do not fit.
fn worth_trying(board: Board, run: &Run) -> Result<Tails> {
    let tails = Tails::of_board(board)?;
    Size::of(&tails, u64::MAX).refuse_if_hopeless(board, run).map(|()| tails)
}

pub(super) fn generate(job: &Job<'_>) -> Result<Finished> {
    let (board, run) = (job.spec.board, job.run);
    let tails = worth_trying(board, run)?;
    let writer = job.writer()?;
    writer.require_disk(guess(&tails, run).table_bytes)?;
    let kept = writer.written()?.map(StoredTails::new).transpose()?;
    kept.iter().for_each(|kept| job.announce_resume(kept.count() as u64, tails.count() as u64));
    let from = job.from.map(Table::tails).transpose()?.map(TailTable::stored);
    let earlier = &|rank| {
        let rows = tails.rows(rank);
        let mut starts = kept.iter().chain(from).filter(|start| start.tails.contains(&rows));
        let found = starts.find(|start| start.tails.rank(&rows) < start.count());
        found.map(|start| start.offsets(start.tails.rank(&rows))).transpose()
    };
    let sink = Blocks { kept: writer.blocks(), table: Mutex::new((writer, 0)) };
    TailSweep { earlier, ..TailSweep::new(&tails, BLOCK_TAILS) }.solve(&format!("solving {board}"), &sink, run)?;
    let ((writer, extra_digest), resumed) = (into_inner(sink.table), kept.is_some());
    drop(kept);
    Ok(Finished { container: writer.finish(Totals { extra_digest, ..Totals::default() })?, resumed })
}

/// Sweeps `board` with no table.
pub(super) fn for_each_tail(board: Board, run: &Run, visit: impl FnMut(&Tail) -> Result<()> + Send) -> Result<()> {
    let tails = worth_trying(board, run)?;
    let sink = Visitor { tails: &tails, visit: Mutex::new(visit) };
    TailSweep::new(&tails, BLOCK_TAILS).solve(&format!("solving {board}"), &sink, run).map(drop)
}

/// Digests every tail, and writes the blocks that its writer lacks.
struct Blocks {
    kept: usize,
    table: Mutex<(TableWriter, u64)>,
}

impl Sink<Arc<Offsets>> for Blocks {
    type Part = (Option<(u64, Vec<u8>)>, u64);

    fn prepare(&self, number: usize, batch: &[Arc<Offsets>]) -> Result<Self::Part> {
        let first = number * BLOCK_TAILS;
        if number < self.kept {
            return Ok((
                None,
                (first..).zip(batch).map(|(rank, it)| tails::digest(rank, it)).fold(0, u64::wrapping_add),
            ));
        }
        tails::encode(number, batch).map(|(payload, digest)| (Some((first as u64, payload)), digest))
    }

    fn commit(&self, parts: Vec<Self::Part>) -> Result<()> {
        let (writer, digest) = &mut *lock(&self.table);
        *digest = parts.iter().fold(*digest, |sum, part| sum.wrapping_add(part.1));
        writer.append_all(parts.into_iter().filter_map(|part| part.0))
    }
}

struct Visitor<'a, F> {
    tails: &'a Tails,
    visit: Mutex<F>,
}

impl<F: FnMut(&Tail) -> Result<()> + Send> Sink<Arc<Offsets>> for Visitor<'_, F> {
    type Part = (usize, Vec<Arc<Offsets>>);

    fn prepare(&self, number: usize, batch: &[Arc<Offsets>]) -> Result<Self::Part> {
        Ok((number * BLOCK_TAILS, batch.to_vec()))
    }

    fn commit(&self, parts: Vec<Self::Part>) -> Result<()> {
        let (mut solved, visit) = (parts.into_iter().flat_map(|(first, batch)| (first..).zip(batch)), &self.visit);
        solved.try_for_each(|(rank, it)| lock(visit)(&Tail { rows: self.tails.rows(rank), ending: it.ending() }))
    }
}

//! Solves tails on the layer loop. A tile is one tail, and its layer is its area, which every move within it lowers.

use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use super::{child::PaddedTail, proof, size::FIXED_BYTES};
use crate::{
    kinds::tails::terms::{MAX_COLUMNS, Offsets, Tails},
    run::{Error, Result, Run, vector::dispatch},
    sweep::{
        Workers,
        agenda::{Agenda, LayerWork, Tile, stage_of},
        in_layers,
    },
};

/// How many more tails a stage has for each worker after the first. A longer stage has wider layers, but an
/// interruption loses more of it.
const STAGE_TAILS_A_WORKER: usize = 4096;
/// Tails that feed one more worker.
const TAILS_A_WORKER: usize = 256;
/// A worker's own memory for each column of its tail: the offsets as they grow, their copy, and the states seen.
const WORKER_BYTES_A_COLUMN: u64 = 8;

/// Gives the tail of a rank, if it was solved before.
pub(crate) type EarlierTails<'a> = &'a (dyn Fn(usize) -> Result<Option<Offsets>> + Sync);

/// What to solve.
#[derive(Clone, Copy)]
pub(crate) struct TailSweep<'a> {
    pub tails: &'a Tails,
    /// No later column is needed.
    pub last_column: u64,
    /// The most columns that one tail may take.
    pub most_columns: u64,
    /// The tails in a batch.
    pub batch: usize,
    pub earlier: EarlierTails<'a>,
}

impl<'a> TailSweep<'a> {
    /// Every column of these `tails`, from nothing.
    pub fn new(tails: &'a Tails, batch: usize) -> Self {
        Self { tails, last_column: u64::MAX, most_columns: MAX_COLUMNS, batch, earlier: &|_| Ok(None) }
    }

    /// As many of the run's threads as it can use.
    pub fn workers(tails: &Tails, run: &Run) -> usize {
        tails.count().div_ceil(TAILS_A_WORKER).min(run.threads())
    }

    /// Solves the tails, under a progress bar with this `name`. It stops when they pass the memory budget.
    ///
    /// They go to `pack` a batch at a time, with their first rank, on any thread. What it makes of them goes to `write`
    /// in order.
    pub fn solve<Packed: Send>(
        self,
        name: &str,
        pack: impl Fn(usize, Vec<Arc<Offsets>>) -> Result<Packed> + Sync,
        mut write: impl FnMut(Packed) -> Result<()> + Send,
        run: &Run,
    ) -> Result<Vec<Arc<Offsets>>> {
        let count = self.tails.count();
        let bytes = FIXED_BYTES + (count * size_of::<Option<PaddedTail>>()) as u64;
        run.require_memory_so_far(name, bytes)?;
        run.observer().begin(name, self.total_weight());
        let mut solved = EarlierLayers { tails: (0..count).map(|_| None).collect(), bytes: bytes.into() };
        let most_workers = Self::workers(self.tails, run);
        let mut agenda = Agenda::new(Box::new(self.tiles(most_workers)), 0..count, self.batch, most_workers);

        let next_layer = |workers: &Workers<'_, Vec<u16>>| {
            let Some(LayerWork { tiles, batches }) = agenda.next() else { return Ok(None) };
            let to_solve = tiles.iter().map(|tile| TailTask::Solve(tile.ranks.start));
            // A batch takes longer than a tail, so the batches start first.
            let work = Vec::from_iter(batches.into_iter().map(TailTask::Pack).chain(to_solve));
            let results = workers.solve(work, |work, scratch| match work {
                TailTask::Solve(rank) => Ok(Done::Solved(rank, self.solve_tail(rank, &solved, scratch, run)?)),
                TailTask::Pack(ranks) => {
                    let batch = ranks.clone().map(|rank| solved.get(rank).offsets.clone());
                    pack(ranks.start, batch.collect()).map(Done::Packed)
                }
            })?;
            let mut packed = Vec::new();
            for result in results {
                match result {
                    Done::Solved(rank, tail) => solved.tails[rank] = Some(tail),
                    Done::Packed(batch) => packed.push(batch),
                }
            }
            run.observer().advance(tiles.iter().map(|tile| self.weight(tile.detail)).sum());
            Ok(Some(packed))
        };
        let write_all = |packed: Vec<Packed>| packed.into_iter().try_for_each(&mut write);
        in_layers(run, most_workers, || Ok(Vec::new()), next_layer, write_all)?;
        Ok(solved.tails.into_iter().flatten().map(|tail| tail.offsets).collect())
    }

    /// As [`Self::solve`], with nothing to write.
    pub fn solve_in_memory(self, name: &str, run: &Run) -> Result<Vec<Arc<Offsets>>> {
        self.solve(name, |_, _| Ok(()), Ok, run)
    }

    /// Each tail, with the length of its first row.
    fn tiles(self, workers: usize) -> impl Iterator<Item = Tile<u64>> + Send {
        let stage_tails = self.batch + (workers - 1) * STAGE_TAILS_A_WORKER;
        (0..self.tails.count()).map(move |rank| {
            let rows = self.tails.rows(rank);
            let stage = stage_of(rank, self.tails.count(), stage_tails);
            Tile { ranks: rank..rank + 1, stage, layer: rows.iter().sum(), detail: rows[0] }
        })
    }

    /// A tail's share of the progress bar, by its first row. Longer tails have more children, and settle later.
    fn weight(self, first_row: u64) -> u64 {
        let length = first_row as f64 / self.tails.outline()[0].max(1) as f64;
        1 + (1000.0 * length.powi(4)) as u64
    }

    fn total_weight(self) -> u64 {
        let tails_with = |first_row: u64| self.tails.rank(&[first_row + 1]) - self.tails.rank(&[first_row]);
        (0..=self.tails.outline()[0]).map(|first_row| tails_with(first_row) as u64 * self.weight(first_row)).sum()
    }

    fn solve_tail(self, rank: usize, solved: &EarlierLayers, scratch: &mut Vec<u16>, run: &Run) -> Result<PaddedTail> {
        let Self { tails, last_column, most_columns, earlier, .. } = self;
        let name = || tails.rows(rank).iter().map(u64::to_string).collect::<Vec<_>>().join(",");
        // The name is made only for a refusal.
        let require_memory = |bytes: u64| match bytes > run.memory() {
            true => run.require_memory_so_far(format_args!("going on to the tail {}", name()), bytes),
            false => Ok(()),
        };
        let check = |columns: usize| {
            if columns as u64 >= most_columns {
                let limit = format!("the limit of {most_columns} columns");
                return Err(Error::limit(format!("the tail {} neither ends nor repeats within {limit}", name())));
            }
            require_memory(solved.bytes.load(Relaxed) + WORKER_BYTES_A_COLUMN * columns as u64)?;
            run.check_cancelled()
        };
        let earlier = earlier(rank)?;
        let kept = dispatch(
            run.cpu(),
            #[inline(always)]
            || match earlier {
                Some(offsets) => Ok(PaddedTail::new(offsets)),
                None => {
                    Ok(PaddedTail::new(proof::solve(tails, rank, last_column, |it| solved.get(it), scratch, check)?))
                }
            },
        )?;
        let earlier_bytes = solved.bytes.fetch_add(kept.bytes(), Relaxed);
        require_memory(earlier_bytes + kept.bytes())?;
        Ok(kept)
    }
}

/// The tails of earlier layers.
struct EarlierLayers {
    /// By rank.
    tails: Vec<Option<PaddedTail>>,
    /// Their memory. A tail is counted as soon as it is solved, so that a wide layer cannot pass the budget.
    bytes: AtomicU64,
}

impl EarlierLayers {
    fn get(&self, rank: usize) -> &PaddedTail {
        self.tails[rank].as_ref().expect("a tail is read only after its layer")
    }
}

enum TailTask {
    Solve(usize),
    Pack(Range<usize>),
}

enum Done<Packed> {
    Solved(usize, PaddedTail),
    Packed(Packed),
}

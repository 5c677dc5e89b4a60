//! Solves pairs on the layer loop. A tile is one pair, and its layer is its tail's area plus its value, which is lower
//! in every child.

use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use super::{
    child::PaddedOffsets,
    proof,
    size::FIXED_BYTES,
    solution::{Goal, Solution},
};
use crate::{
    kinds::tails::{
        offsets::Offsets,
        terms::{BLOCK_TAILS, MAX_CELLS, MAX_COLUMNS, Pair, Tails},
    },
    run::{
        Error, Result, Run,
        vector::{Lanes, with_lanes},
    },
    sweep::{
        Workers,
        agenda::{Agenda, LayerWork, Tile, stage_of},
        in_layers,
    },
};

/// How many more pairs a stage has for each worker after the first. A longer stage has wider layers, but an
/// interruption loses more of it.
const STAGE_PAIRS_A_WORKER: usize = 4096;
/// Pairs that feed one more worker.
const PAIRS_A_WORKER: usize = 256;
/// A worker's own memory for each column of its pair: the offsets as they grow, their copy, and the states seen.
const WORKER_BYTES_A_COLUMN: u64 = 8;

/// Gives the offsets of a pair, if it was solved before.
pub(crate) type EarlierPairs<'a> = &'a (dyn Fn(Pair) -> Result<Option<Offsets>> + Sync);

/// What to solve.
#[derive(Clone, Copy)]
pub(crate) struct TailSweep<'a> {
    pub tails: &'a Tails,
    pub goal: Goal,
    /// No later column is needed.
    pub last_column: u64,
    /// The most columns that one pair may take.
    pub most_columns: u64,
    pub earlier: EarlierPairs<'a>,
}

impl<'a> TailSweep<'a> {
    /// Every column of these `tails`, from nothing.
    pub fn new(tails: &'a Tails, goal: Goal) -> Self {
        Self { tails, goal, last_column: u64::MAX, most_columns: MAX_COLUMNS, earlier: &|_| Ok(None) }
    }

    /// As many of the run's threads as it can use.
    pub fn workers(self, run: &Run) -> usize {
        let pairs = self.tails.count().saturating_mul(self.goal.likely_value(self.tails) + 1);
        pairs.div_ceil(PAIRS_A_WORKER).min(run.threads())
    }

    /// Solves the pairs, under a progress bar with this `name`. It stops when they pass the memory budget.
    ///
    /// They go to `pack` a block at a time, with the first of them, on any thread. What it makes of them goes to `write`
    /// in order.
    pub fn solve<Packed: Send>(
        self,
        name: &str,
        pack: impl Fn(Pair, Vec<Arc<Offsets>>) -> Result<Packed> + Sync,
        mut write: impl FnMut(Packed) -> Result<()> + Send,
        run: &Run,
    ) -> Result<Solution> {
        let tails = self.tails;
        // A pair is counted as soon as it is solved, so that a wide layer cannot pass the budget.
        let bytes = AtomicU64::new(FIXED_BYTES + (tails.count() * size_of::<Option<u32>>()) as u64);
        run.require_memory_so_far(name, bytes.load(Relaxed))?;
        let mut solved = Solution::new(tails);
        let mut weight_left = self.total_weight();
        run.observer().begin(name, weight_left);
        let most_workers = self.workers(run);
        let mut agenda = self.agenda(0..0, most_workers);

        let next_layer = |workers: &Workers<'_, Vec<u16>>| {
            let LayerWork { tiles, batches } = loop {
                if let Some(work) = agenda.next() {
                    break work;
                }
                solved.find_infinite_values(tails)?;
                let more = self.goal.more_values(tails, &solved, most_workers);
                if more == 0 {
                    return Ok(None);
                }
                agenda = self.agenda(self.make_room(more, &mut solved, &bytes, name, run)?, most_workers);
            };
            let to_solve = tiles.iter().map(|tile| PairTask::Solve(tails.pair_at(tile.ranks.start)));
            let to_pack = batches.iter().map(|places| PairTask::Pack(tails.pair_at(places.start)));
            // A block takes longer than a pair, so the blocks start first.
            let results = workers.solve(Vec::from_iter(to_pack.chain(to_solve)), |task, scratch| match task {
                PairTask::Solve(pair) => Ok(Done::Solved(pair, self.solve_pair(pair, &solved, &bytes, scratch, run)?)),
                PairTask::Pack(first) => {
                    let block = tails.block_from(first).map(|pair| solved.offsets(pair).clone());
                    pack(first, block.collect()).map(Done::Packed)
                }
            })?;
            let mut packed = Vec::new();
            for result in results {
                match result {
                    Done::Solved(pair, offsets) => solved.pairs[pair.value][pair.rank] = Some(offsets),
                    Done::Packed(block) => packed.push(block),
                }
            }
            let weight = weight_left.min(tiles.iter().map(|tile| tile.detail).sum());
            weight_left -= weight;
            run.observer().advance(weight);
            Ok(Some(packed))
        };
        let write_all = |packed: Vec<Packed>| packed.into_iter().try_for_each(&mut write);
        in_layers(run, most_workers, || Ok(Vec::new()), next_layer, write_all)?;
        run.observer().advance(weight_left);
        Ok(solved)
    }

    /// As [`Self::solve`], with nothing to write.
    pub fn solve_in_memory(self, name: &str, run: &Run) -> Result<Solution> {
        self.solve(name, |_, _| Ok(()), Ok, run)
    }

    /// Adds places for the pairs of so many `more` values, and returns those values.
    fn make_room(
        self,
        more: usize,
        solved: &mut Solution,
        bytes: &AtomicU64,
        name: &str,
        run: &Run,
    ) -> Result<Range<usize>> {
        let values = solved.values()..solved.values() + more;
        if values.end > self.tails.value_limit() + 1 {
            return Err(Error::limit(format!("{name} passes the limit of {MAX_CELLS} for cells and a value together")));
        }
        let added = (more * self.tails.count() * size_of::<Option<PaddedOffsets>>()) as u64;
        run.require_memory_so_far(name, bytes.fetch_add(added, Relaxed) + added)?;
        solved.pairs.resize_with(values.end, || (0..self.tails.count()).map(|_| None).collect());
        Ok(values)
    }

    /// The pairs of these `values`, each with its share of the progress bar.
    fn agenda(self, values: Range<usize>, workers: usize) -> Agenda<'a, u64> {
        let Self { tails, .. } = self;
        let [first, end] = [values.start, values.end].map(|value| tails.place_of(Pair { value, rank: 0 }));
        let stage_pairs = BLOCK_TAILS + (workers - 1) * STAGE_PAIRS_A_WORKER;
        let pairs = values.flat_map(move |value| (0..tails.count()).map(move |rank| Pair { value, rank }));
        let tiles = pairs.map(move |pair| {
            let rows = tails.rows(pair.rank);
            let place = tails.place_of(pair);
            Tile {
                ranks: place..place + 1,
                stage: stage_of(place - first, end - first, stage_pairs),
                layer: rows.iter().sum::<u64>() + pair.value as u64,
                detail: self.row_weight(rows[0]) * self.value_weight(pair.value),
            }
        });
        Agenda::new(Box::new(tiles), first..end, BLOCK_TAILS, workers)
    }

    /// Longer tails have more children, and settle later.
    fn row_weight(self, first_row: u64) -> u64 {
        let length = first_row as f64 / self.tails.outline()[0].max(1) as f64;
        1 + (1000.0 * length.powi(if self.goal == Goal::OUTCOMES { 4 } else { 2 })) as u64
    }

    /// So do greater values.
    fn value_weight(self, value: usize) -> u64 {
        let share = value as f64 / self.goal.likely_value(self.tails).max(1) as f64;
        1 + (100.0 * share.powi(3)) as u64
    }

    fn total_weight(self) -> u64 {
        let tails_with = |first_row: u64| self.tails.rank(&[first_row + 1]) - self.tails.rank(&[first_row]);
        let rows =
            (0..=self.tails.outline()[0]).map(|first_row| tails_with(first_row) as u64 * self.row_weight(first_row));
        let values = (0..=self.goal.likely_value(self.tails)).map(|value| self.value_weight(value));
        rows.sum::<u64>().saturating_mul(values.sum())
    }

    /// `bytes` counts the memory of the sweep.
    fn solve_pair(
        self,
        pair: Pair,
        solved: &Solution,
        bytes: &AtomicU64,
        scratch: &mut Vec<u16>,
        run: &Run,
    ) -> Result<PaddedOffsets> {
        let Self { tails, last_column, most_columns, earlier, .. } = self;
        // The name is made only for a refusal.
        let require_memory = |bytes: u64| match bytes > run.memory() {
            true => run.require_memory_so_far(format_args!("going on to {}", tails.name(pair)), bytes),
            false => Ok(()),
        };
        let check = |columns: usize| {
            if columns as u64 >= most_columns {
                let limit = format!("the limit of {most_columns} columns");
                return Err(Error::limit(format!("{} neither ends nor repeats within {limit}", tails.name(pair))));
            }
            require_memory(bytes.load(Relaxed) + WORKER_BYTES_A_COLUMN * columns as u64)?;
            run.check_cancelled()
        };
        let earlier = earlier(pair)?;
        let first = tails.rows(pair.rank)[0];
        scratch.clear();
        let kept = with_lanes!(run.cpu(), |lanes| lanes.enter(
            #[inline(always)]
            || {
                let period = match earlier {
                    Some(offsets) => {
                        offsets.append_to(0..offsets.lead() + offsets.period(), scratch);
                        offsets.period()
                    }
                    None => proof::solve(lanes, tails, pair, last_column, |it| solved.padded(it), scratch, check)?,
                };
                Ok(PaddedOffsets::new(first, scratch, period))
            }
        ))?;
        require_memory(bytes.fetch_add(kept.bytes(), Relaxed) + kept.bytes())?;
        Ok(kept)
    }
}

enum PairTask {
    Solve(Pair),
    /// The block from this pair on.
    Pack(Pair),
}

enum Done<Packed> {
    Solved(Pair, PaddedOffsets),
    Packed(Packed),
}

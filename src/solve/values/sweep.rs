//! One pass over an array of codes, as tasks for the scheduler.
#![allow(unsafe_code)]

use std::ops::Range;

use super::{algebra::Code, kind::ValueKind};
use crate::{
    run::{Result, Run, Tasks},
    solve::{
        sink::{Handover, Sink},
        store::Store,
        tiling::Tiling,
    },
};

/// The values in every batch that goes to the sink, but the last.
pub(crate) const BATCH_VALUES: usize = 1 << 14;
/// The batches in one task.
pub(super) const GROUP_BATCHES: usize = 8;

/// One thread's means of solving tiles.
pub(super) trait Method: Clone + Sync {
    type Code: Code;

    /// # Safety
    /// The tiles that `tiles` wait on are done, and nothing else uses their own ranks.
    unsafe fn solve(&mut self, tiling: &Tiling<'_>, tiles: &[usize], store: &Store<Self::Code>);
}

/// What a sweep does, whatever its method.
pub(super) struct Steps<'a, K: Sink<u16>> {
    tiling: &'a Tiling<'a>,
    kind: ValueKind,
    steps: Vec<Step>,
    /// The task of each tile, unless it was solved before.
    tasks: Vec<Option<u32>>,
    first_value: usize,
    window: usize,
    sink: &'a K,
    prepared: Handover<Vec<K::Part>>,
}

enum Step {
    Solve(Vec<usize>),
    /// A group of batches, by its number.
    Prepare(usize),
    /// With the task that commits the group before.
    Commit(usize, Option<usize>),
}

impl<'a, K: Sink<u16>> Steps<'a, K> {
    /// Each of `batches` is a task. The values from `first_value` on go to `sink` as soon as they are all there.
    pub fn new(
        tiling: &'a Tiling<'a>,
        kind: ValueKind,
        batches: Vec<Vec<usize>>,
        (sink, first_value): (&'a K, usize),
        window: usize,
    ) -> Self {
        let (steps, tasks, prepared) = (Vec::new(), vec![None; tiling.len()], Handover::new(window / 2 + 2));
        let mut all = Self { tiling, kind, steps, tasks, first_value, window, sink, prepared };
        let mut unsolved = tiling.len() - batches.iter().map(Vec::len).sum::<usize>();
        let (mut group, mut committer) = (0, None);
        for batch in batches {
            batch.iter().for_each(|&tile| all.tasks[tile] = Some(all.steps.len() as u32));
            all.steps.push(Step::Solve(batch));
            unsolved += all.tasks[unsolved..].iter().take_while(|task| task.is_some()).count();
            while !all.ranks(group).is_empty() && tiling.tile_of(all.ranks(group).end as u64 - 1) < unsolved {
                all.steps.extend([Step::Prepare(group), Step::Commit(group, committer.replace(all.steps.len() + 1))]);
                group += 1;
            }
        }
        all
    }

    fn ranks(&self, group: usize) -> Range<usize> {
        let start = self.first_value + group * GROUP_BATCHES * BATCH_VALUES;
        start..(start + GROUP_BATCHES * BATCH_VALUES).min(self.tiling.ranker.positions() as usize)
    }

    pub fn follow<M: Method>(&self, method: M, codes: &mut [u8], workers: usize, run: &Run) -> Result<()> {
        run.perform(
            &ValueTasks { steps: self, method, store: Store::new(bytemuck::cast_slice_mut(codes)), run },
            workers,
        )
    }
}

struct ValueTasks<'a, K: Sink<u16>, M: Method> {
    steps: &'a Steps<'a, K>,
    method: M,
    store: Store<'a, M::Code>,
    run: &'a Run,
}

impl<K: Sink<u16>, M: Method> Tasks for ValueTasks<'_, K, M> {
    type Worker = (M, Vec<u16>);

    fn count(&self) -> usize {
        self.steps.steps.len()
    }

    fn window(&self) -> usize {
        self.steps.window
    }

    fn waits_on(&self, task: usize, earlier: &mut Vec<usize>) {
        let Steps { tiling, steps, tasks, .. } = self.steps;
        let mut wait_on = |tile: usize| earlier.extend(tasks[tile].map(|task| task as usize));
        match steps[task] {
            Step::Solve(ref tiles) => tiles.iter().for_each(|&tile| tiling.waits_on(tile, &mut wait_on)),
            Step::Prepare(group) => {
                let ranks = self.steps.ranks(group);
                (tiling.tile_of(ranks.start as u64)..=tiling.tile_of(ranks.end as u64 - 1)).for_each(wait_on);
            }
            Step::Commit(_, committer) => earlier.extend(committer.into_iter().chain([task - 1])),
        }
    }

    fn worker(&self) -> Result<Self::Worker> {
        Ok((self.method.clone(), Vec::new()))
    }

    fn perform(&self, task: usize, (method, values): &mut Self::Worker) -> Result<()> {
        let Steps { tiling, kind, steps, sink, prepared, .. } = self.steps;
        match steps[task] {
            Step::Solve(ref tiles) => {
                // SAFETY: each tile is in one task, which the scheduler runs once, after those it waits on.
                unsafe { method.solve(tiling, tiles, &self.store) };
                self.run
                    .observer()
                    .advance(tiles.iter().map(|&tile| tiling.ranks(tile)).map(|ranks| ranks.end - ranks.start).sum());
            }
            Step::Prepare(group) => {
                let ranks = self.steps.ranks(group);
                // SAFETY: this task waits on the tiles of these ranks.
                let batches = unsafe { self.store.finished(ranks.clone()) }.chunks(BATCH_VALUES);
                let prepare = |(number, codes)| {
                    kind.decode(codes, values);
                    sink.prepare(number, values)
                };
                prepared.put(group, (ranks.start / BATCH_VALUES..).zip(batches).map(prepare).collect::<Result<_>>()?);
            }
            Step::Commit(group, _) => sink.commit(prepared.take(group))?,
        }
        Ok(())
    }
}

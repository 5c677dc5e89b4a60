//! Runs a schedule: stages and their layers in order, and each layer's tasks in parallel.
#![allow(unsafe_code)]

use std::{
    ops::Range,
    sync::{Mutex, PoisonError},
};

use rayon::prelude::*;

use super::{algebra::Code, store::Store};
use crate::run::{Result, Run};

/// The layers of tasks that solve a stretch of ranks.
pub(super) struct Stage<T> {
    pub(super) layers: Vec<Vec<T>>,
    /// The first rank after the stretch.
    pub(super) end: usize,
}

/// A way to cut a board into stages.
///
/// # Safety
/// The tasks of a layer write disjoint ranks, and read no rank that another of them writes.
pub(super) unsafe trait Schedule: Sync {
    type Code: Code;
    type Task: Send + Sync;
    /// One thread's scratch space.
    type Worker: Send;

    /// A stage that has the first of `ranks`, which is not 0, and about the rest.
    fn stage(&self, ranks: Range<usize>) -> Stage<Self::Task>;

    fn worker(&self) -> Self::Worker;

    /// Returns how many positions the task had.
    ///
    /// # Safety
    /// Nothing else uses `store` but other tasks of the same layer.
    unsafe fn solve(&self, task: &Self::Task, worker: &mut Self::Worker, store: &Store<Self::Code>) -> usize;
}

/// Is given the codes of all ranks solved so far, after each stage.
pub(super) type Listener<'a> = dyn FnMut(&[u8]) -> Result<()> + Send + 'a;

/// One pass over an array of codes.
pub(super) struct Sweep<'a, 'b> {
    pub(super) codes: &'a mut [u8],
    /// How many ranks are solved already. The empty board always is: its code is 0.
    pub(super) solved: usize,
    pub(super) stage_ranks: usize,
    pub(super) run: &'a Run,
    pub(super) listener: &'a mut Listener<'b>,
}

impl Sweep<'_, '_> {
    pub(super) fn follow<S: Schedule>(self, schedule: &S) -> Result<()> {
        let Self { codes, mut solved, stage_ranks, run, listener } = self;
        let codes: &mut [S::Code] = bytemuck::cast_slice_mut(codes);
        let workers: Vec<_> = (0..run.threads()).map(|_| Mutex::new(schedule.worker())).collect();
        run.install(|| {
            while solved < codes.len() {
                // A short last stage would have too few tiles a layer.
                let end = if codes.len() - solved < stage_ranks * 3 / 2 { codes.len() } else { solved + stage_ranks };
                let (stage, store) = (schedule.stage(solved..end), Store::new(codes));
                let perform = |task: &S::Task| {
                    run.check_cancelled()?;
                    let worker = &workers[rayon::current_thread_index().unwrap_or(0)];
                    let mut worker = worker.lock().unwrap_or_else(PoisonError::into_inner);
                    // SAFETY: only this layer's tasks are running, each of them once.
                    run.observer().advance(unsafe { schedule.solve(task, &mut worker, &store) } as u64);
                    Ok(())
                };
                for layer in &stage.layers {
                    match &layer[..] {
                        [] | [_] => layer.iter().try_for_each(perform)?,
                        // A bridge hands tasks out in order, and the largest come first.
                        _ => layer.iter().par_bridge().try_for_each(perform)?,
                    }
                }
                solved = stage.end;
                listener(bytemuck::cast_slice(&codes[..solved]))?;
            }
            Ok(())
        })
    }
}

use std::sync::Mutex;

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

use super::timings::{Timed, Timings};
use crate::run::{Result, Run, lock};

/// The threads of one sweep, each with a workspace `W` that lasts from layer to layer.
pub(crate) struct Workers<'a, W> {
    run: &'a Run,
    is_parallel: bool,
    new_workspace: &'a (dyn Fn() -> Result<W> + Sync),
    /// By thread. One is made when its thread first gets a tile.
    workspaces: Vec<Mutex<Option<W>>>,
    timings: Timings,
}

/// Calls `next_layer` until it gives `None`, on a pool of at most `most_workers` threads that lasts only as long.
///
/// `next_layer` has the workers [solve](Workers::solve) some tiles, keeps what later layers will read, and returns
/// what is to be written. `write` takes that while the layer after it is being solved, and even if that one fails.
pub(crate) fn in_layers<W: Send, Output: Send>(
    run: &Run,
    most_workers: usize,
    new_workspace: impl Fn() -> Result<W> + Sync,
    mut next_layer: impl FnMut(&Workers<'_, W>) -> Result<Option<Output>> + Send,
    mut write: impl FnMut(Output) -> Result<()> + Send,
) -> Result<()> {
    let timings = Timings::if_asked()?;
    let pool = run.at_most(if timings.are_kept() { 1 } else { most_workers });
    pool.in_own_pool(|threads| {
        let workspaces = (0..threads).map(|_| Mutex::new(None)).collect();
        let workers = Workers { run, is_parallel: threads > 1, new_workspace: &new_workspace, workspaces, timings };
        let mut unwritten = next_layer(&workers)?;
        while let Some(output) = unwritten {
            let write = || workers.timings.time(Timed::Writing, || write(output));
            let (next, written) = if workers.is_parallel {
                rayon::join(|| next_layer(&workers), write)
            } else {
                write()?;
                (next_layer(&workers), Ok(()))
            };
            written?;
            unwritten = next?;
        }
        Ok(())
    })
}

/// Solves the tiles `0..count`, of which none reads another, and returns their results in order.
pub(crate) fn in_one_layer<W: Send, Solved: Send>(
    run: &Run,
    most_workers: usize,
    count: usize,
    new_workspace: impl Fn() -> Result<W> + Sync,
    solve: impl Fn(usize, &mut W) -> Result<Solved> + Sync,
) -> Result<Vec<Solved>> {
    let mut solved = Vec::new();
    let only_layer = |workers: &Workers<'_, W>| {
        solved = workers.solve(0..count, &solve)?;
        Ok(None)
    };
    in_layers(run, most_workers.min(count), new_workspace, only_layer, |()| Ok(()))?;
    Ok(solved)
}

impl<W: Send> Workers<'_, W> {
    /// Solves `tiles` side by side, and returns their results in order. An error, or cancelling, stops them all.
    pub fn solve<Tile, Tiles, Solved: Send>(
        &self,
        tiles: Tiles,
        solve: impl Fn(Tile, &mut W) -> Result<Solved> + Sync,
    ) -> Result<Vec<Solved>>
    where
        Tile: Send,
        Tiles: IntoIterator<Item = Tile> + IntoParallelIterator<Item = Tile, Iter: IndexedParallelIterator>,
    {
        let solve = |tile: Tile| {
            self.run.check_cancelled()?;
            self.timings.time(Timed::Tile, || self.with_workspace(|workspace| solve(tile, workspace)))
        };
        let solved = if self.is_parallel {
            tiles.into_par_iter().with_max_len(1).map(solve).collect()
        } else {
            tiles.into_iter().map(solve).collect()
        };
        self.timings.end_layer()?;
        solved
    }

    fn with_workspace<T>(&self, work: impl FnOnce(&mut W) -> Result<T>) -> Result<T> {
        let thread = rayon::current_thread_index().filter(|_| self.is_parallel).unwrap_or(0);
        let mut slot = lock(&self.workspaces[thread]);
        match &mut *slot {
            Some(workspace) => work(workspace),
            none => work(none.insert((self.new_workspace)()?)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::{Error, Settings};

    #[test]
    fn every_layer_before_a_failure_is_written_in_order() {
        for threads in [1, 2, 7] {
            let run = Run::new(&Settings::new().threads(threads)).unwrap();
            let mut row = vec![1u64];
            let mut written = Vec::new();
            let next_row = |workers: &Workers<'_, ()>| {
                let entry = |index: usize, (): &mut ()| match index {
                    20 => Err(Error::limit("too long")),
                    _ => Ok(row[index.saturating_sub(1)..row.len().min(index + 1)].iter().sum()),
                };
                row = workers.solve(0..row.len() + 1, entry)?;
                Ok(Some(row.iter().sum::<u64>()))
            };
            let write = |sum| {
                written.push(sum);
                Ok(())
            };
            let error = in_layers(&run, threads, || Ok(()), next_row, write).unwrap_err();
            assert_eq!(error.to_string(), "too long");
            assert_eq!(written, Vec::from_iter((1..20).map(|row| 1 << row)));
        }
    }

    #[test]
    fn a_sweep_within_another_pool_has_its_own() {
        let run = Run::new(&Settings::new().threads(2)).unwrap();
        let outer = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let sizes = outer.install(|| in_one_layer(&run, 2, 3, || Ok(()), |_, ()| Ok(rayon::current_num_threads())));
        assert_eq!(sizes.unwrap(), [2, 2, 2]);
    }
}

//! Sweeps for the tests of solvers.

use std::env;

use fastrand::Rng;

use super::{OutcomeSweep, Packing, Peers, Shares, Solver};
use crate::{
    file::{StoredRanks, Tally, compressed::Block},
    run::{
        CpuPath, Result, Run, Settings,
        cluster::{Link, channels::on_threads},
    },
};

/// Every CPU path, each on one thread and on several.
pub(crate) fn runs() -> Vec<Run> {
    let on = |path: CpuPath| [1, 3].map(|threads| Run::new(&Settings::new().cpu(path.cpu()).threads(threads)).unwrap());
    CpuPath::available().into_iter().flat_map(on).collect()
}

/// The P ranks that `solver` finds, in batches and with a budget for lists that are drawn from the `seed`.
pub(crate) fn p_ranks(solver: &impl Solver, stored: &[&StoredRanks<'_>], seed: u64, run: &Run) -> Vec<u64> {
    sweep(solver, stored, None, seed, run).unwrap()
}

/// The same, by so many `processes`.
pub(crate) fn p_ranks_together<S: Solver>(
    processes: usize,
    solver: impl Fn(CpuPath) -> S + Sync,
    stored: &[&StoredRanks<'_>],
    seed: u64,
) -> Vec<u64> {
    let runs = runs();
    let mut found = on_threads(processes, |transport| {
        let mut link = Link::new(transport);
        let run_of = |process: usize| &runs[(seed as usize + process) % runs.len()];
        let run = run_of(link.me());
        let workers = (0..processes).map(|process| run_of(process).threads()).collect();
        let stored = if link.me() == 0 { stored } else { &[] };
        sweep(&solver(run.cpu()), stored, Some(Peers { link: &mut link, workers }), seed, run).unwrap()
    });
    assert!(found[1..].iter().all(Vec::is_empty));
    found.swap_remove(0)
}

fn sweep(
    solver: &impl Solver,
    stored: &[&StoredRanks<'_>],
    peers: Option<Peers<'_>>,
    seed: u64,
    run: &Run,
) -> Result<Vec<u64>> {
    let mut random = Rng::with_seed(seed);
    let batch_tiles = 4 << random.u32(..8);
    let list_memory = if random.u8(..8) == 0 { 10_000 } else { u64::MAX };
    let shares = Shares { workers: run.threads(), batch_tiles, list_memory, ..Shares::default() };
    let mut ranks = Vec::new();
    let write = &mut |blocks: Vec<Block>| {
        blocks.iter().for_each(|block| block.unpack(&mut ranks).unwrap());
        Ok(())
    };
    let packing = Packing::Blocks { written: None };
    let tally =
        OutcomeSweep { shares, stored, packing, write, scratch_folder: &env::temp_dir(), run }.solve(solver, peers)?;
    assert_eq!(tally, Tally::of(&ranks));
    ranks.sort_unstable();
    Ok(ranks)
}

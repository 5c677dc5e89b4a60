//! Unpacks every block, and compares the P-positions with the header's count and digest.

use rayon::prelude::*;

use super::step;
use crate::{
    run::{Result, Run},
    table::{RankedTable, Tally},
};

pub(super) fn check(table: &RankedTable, run: &Run) -> Result<()> {
    let container = table.container();
    let of_block = |ranks: &mut Vec<u64>, block| {
        table.p_ranks(block, ranks)?;
        step(run).map(|()| Tally::of(ranks))
    };
    run.observer().begin("checking the digest", container.blocks() as u64);
    let Tally { count, digest } = run.install(|| {
        let tallies = (0..container.blocks()).into_par_iter().map_init(Vec::new, of_block);
        tallies.try_reduce(Tally::default, |sum, part| Ok(sum.merge(part)))
    })?;
    let stated = container.totals();
    if count != stated.p_positions {
        let cause = format!("it holds {count} P-positions, where its header says {}", stated.p_positions);
        return Err(container.damaged(cause));
    }
    if digest != stated.digest {
        let cause = format!("its digest is {digest:016x}, where its header says {:016x}", stated.digest);
        return Err(container.damaged(cause));
    }
    Ok(())
}

//! Unpacks every block, and compares the P-positions with the header's count and digest.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::RankedTable;
use crate::{
    file::Tally,
    kinds::common::checks::stage,
    run::{Result, Run},
};

pub(crate) fn check<R: Sync>(table: &RankedTable<R>, run: &Run) -> Result<()> {
    let count = AtomicU64::new(0);
    let digest = stage(run, "checking the digest", table.container().blocks(), |block| {
        let mut ranks = Vec::new();
        table.p_ranks(block, &mut ranks)?;
        count.fetch_add(ranks.len() as u64, Relaxed);
        Ok(Tally::of(&ranks).digest)
    })?;
    compare(table, Tally { count: count.into_inner(), digest })
}

pub(crate) fn compare<R>(table: &RankedTable<R>, Tally { count, digest }: Tally) -> Result<()> {
    let container = table.container();
    let stated = table.container().totals();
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

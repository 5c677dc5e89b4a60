//! Unpacks every block, and compares the P-positions with the header's count and digest.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{RankedTable, codec};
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

/// The same for the digest of the values of a depth or Grundy table. It also shows that every block unpacks.
pub(crate) fn check_values<R: Sync>(table: &RankedTable<R>, run: &Run) -> Result<()> {
    let container = table.container();
    let found = stage(run, "checking the values digest", container.blocks(), |block| {
        let mut unpacked = Vec::new();
        table.values(block, &mut unpacked)?;
        if block == 0 && unpacked[0] != 0 {
            return Err(container.damaged("it gives the empty board a value"));
        }
        Ok(codec::digest(container.key(block), &unpacked))
    })?;
    match container.totals().extra_digest {
        stated if stated == found => Ok(()),
        stated => {
            Err(container.damaged(format_args!("its values digest is {found:016x}, and its header says {stated:016x}")))
        }
    }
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

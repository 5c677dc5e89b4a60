//! A tile's P ranks as they travel and wait, at about two bytes each:
//!
//! ```text
//! | 0 | a rank, in four items | gap | gap | … | 0 | a rank | gap | …     16 bits an item
//! ```

use std::{collections::HashMap, ops::Range, sync::Mutex};

use crate::{
    run::{Result, cluster::wire::garbled},
    solve::{
        ranked::{SolvedPrefix, TileRanks},
        sink::lock,
    },
};

/// So many gaps cannot sum past 32 bits.
const RUN_RANKS: usize = 1 << 16;

/// Packs rising `ranks`.
pub(super) fn pack(ranks: &[u64]) -> Vec<u16> {
    let runs = ranks.chunks(RUN_RANKS).flat_map(|ranks| ranks.chunk_by(|rank, next| next - rank <= u16::MAX.into()));
    let mut report = Vec::with_capacity(ranks.len() + 4);
    for run in runs {
        report.push(0);
        report.extend([0, 16, 32, 48].map(|shift| (run[0] >> shift) as u16));
        report.extend(run.iter().zip(&run[1..]).map(|(rank, next)| (next - rank) as u16));
    }
    report.shrink_to_fit();
    report
}

/// Appends the ranks of a `report`.
pub(super) fn unpack(mut report: &[u16], ranks: &mut TileRanks) -> Result<()> {
    while !report.is_empty() {
        let Some(([0, first @ ..], rest)) = report.split_first_chunk::<5>() else { return Err(garbled()) };
        let (gaps, mut sum) = (&rest[..rest.iter().position(|&gap| gap == 0).unwrap_or(rest.len())], 0u32);
        ranks.in_pieces.push(0);
        ranks.in_pieces.extend(gaps.iter().map(|&gap| {
            sum = sum.wrapping_add(gap.into());
            sum
        }));
        ranks
            .pieces
            .push((first.iter().rev().fold(0, |rank, &part| rank << 16 | u64::from(part)), ranks.in_pieces.len()));
        report = &rest[gaps.len()..];
    }
    Ok(())
}

/// The first process's solved prefix, as another sees it: a tile's ranks come just before it is solved.
pub(crate) struct RelayedPrefix {
    end: u64,
    /// By the first rank of the tile.
    reports: Mutex<HashMap<u64, Vec<u16>>>,
}

impl RelayedPrefix {
    pub fn new(end: u64) -> Self {
        Self { end, reports: Mutex::default() }
    }

    pub(super) fn put(&self, span: Range<u64>, report: Vec<u16>) {
        lock(&self.reports).insert(span.start, report);
    }
}

impl SolvedPrefix for RelayedPrefix {
    fn end(&self) -> u64 {
        self.end
    }

    fn p_ranks(&self, span: Range<u64>, ranks: &mut Vec<u64>) -> Result<()> {
        let (report, mut unpacked) = (lock(&self.reports).remove(&span.start), TileRanks::default());
        unpack(&report.expect("a tile's gate waits for its ranks"), &mut unpacked)?;
        unpacked.append_to(ranks, 0..unpacked.in_pieces.len());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_of_every_size_come_back() {
        let mut random = fastrand::Rng::with_seed(5);
        for (count, gaps) in [(0, 1..2), (1, 1..2), (900, 65_534..65_538), (200_000, 65_535..65_536), (99, 1..1 << 57)]
        {
            let step = |rank: &u64| Some(rank + random.u64(gaps.clone()));
            let ranks: Vec<u64> = std::iter::successors(Some(0), step).take(count).collect();
            let (prefix, mut back) = (RelayedPrefix::new(u64::MAX), Vec::new());
            prefix.put(0..1, pack(&ranks));
            prefix.p_ranks(0..1, &mut back).unwrap();
            assert!(back == ranks);
        }
        assert!(unpack(&[0, 1, 2], &mut TileRanks::default()).is_err());
    }
}

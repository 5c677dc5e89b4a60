//! Times the check of the table's first ranks, and scales that to the whole.

use super::{
    FullCheck,
    leaves::LeafParents,
    sections::Section,
    walk::{self, Shared, Workspace},
};
use crate::{
    kinds::common::ranked::RankedTable,
    run::{Estimate, Result, Run, pace::timed},
};

const SAMPLE_BLOCKS: usize = 100;
/// Going over this many ranks is as much work as one P-position is. It matters on thin boards.
const RANKS_PER_P_POSITION: f64 = 1500.0;

impl FullCheck {
    pub fn estimate(&self, table: &RankedTable, run: &Run) -> Result<Estimate> {
        let ranker = table.ranker();
        let container = table.container();
        let bytes = self.bytes(ranker) + container.index_bytes();
        // Two rows take no longer than reading them does.
        let Some(first) = self.sections.first() else { return Ok(Estimate::new(0.0, bytes, 0)) };
        let enough = table.span(SAMPLE_BLOCKS.min(container.blocks() - 1)).end;
        let end = first.lengths.clone().find(|&end| ranker.below(ranker.rows(), end) >= enough);
        let sample = Section { top: Vec::new(), lengths: 0..end.unwrap_or(first.lengths.end) };

        let (setup, leaves) = timed(|| Ok(LeafParents::of_every_height(ranker, self.limits.piece_ranks)))?;
        let shared = Shared { table, leaves: &leaves, limits: &self.limits, run };
        let mut workspace = Workspace::new(shared, sample.bytes(ranker, &self.limits)[0] as usize)?;
        let (seconds, finding) = timed(|| walk::check(shared, &sample, &mut workspace, &mut |_| {}))?;
        let tally = finding.map_err(|rank| super::wrong_position(table, rank))?;

        let work = |p_positions: u64, ranks: u64| p_positions as f64 + ranks as f64 / RANKS_PER_P_POSITION;
        let whole = work(container.totals().p_positions, ranker.positions());
        let alone = seconds * whole / work(tally.count, sample.places(ranker).end);
        let share = self.span(ranker) as f64 / ranker.positions() as f64;
        Ok(Estimate::new(setup + alone * share * self.workers as f64 / run.at_once(self.workers), bytes, 0))
    }
}

//! Moves values between the solver's array and the table's blocks, and totals them on the way.

use std::ops::Range;

use crate::{
    file::{Container, TableWriter, Tally, Totals},
    kinds::{
        common::ranked::codec::{self, BLOCK_RANKS},
        values::solve::{BATCH_VALUES, Measure, ValuePlan},
    },
    run::{Result, Run},
    shape::Shape,
};

const _: () = assert!(BATCH_VALUES.is_multiple_of(BLOCK_RANKS));

/// What the index of a table of so many `positions` takes while it is written.
pub(super) fn index_bytes(positions: u64) -> u64 {
    positions.div_ceil(BLOCK_RANKS as u64) * 96
}

/// The part of the header's totals that some blocks make.
#[derive(Clone, Copy, Default)]
struct Sums {
    p_positions: Tally,
    values_digest: u64,
}

impl Sums {
    fn of(measure: Measure, first: usize, block: &[u16]) -> Self {
        // P-positions have even plies, or the Grundy value 0. They are rare, so whole groups are
        // ruled out at once.
        const GROUP: usize = 16;
        let bits = if measure == Measure::Depth { 1 } else { u16::MAX };
        let mut p_ranks = Vec::new();
        let mut scan = |start: usize, group: &[u16]| {
            let ranked = (start as u64..).zip(group);
            p_ranks.extend(ranked.filter(|&(rank, value)| value & bits == 0 && rank > 0).map(|(rank, _)| rank));
        };
        let (groups, rest) = block.as_chunks::<GROUP>();
        for (index, group) in groups.iter().enumerate() {
            if group.iter().fold(false, |any, value| any | (value & bits == 0)) {
                scan(first + index * GROUP, group);
            }
        }
        scan(first + groups.len() * GROUP, rest);
        Self { p_positions: Tally::of(&p_ranks), values_digest: codec::digest(first as u64, block) }
    }

    fn add(&mut self, other: Self) {
        self.p_positions = self.p_positions.merge(other.p_positions);
        self.values_digest = self.values_digest.wrapping_add(other.values_digest);
    }
}

/// A table of values under construction.
pub(super) struct Blocks<'a> {
    plan: &'a ValuePlan,
    measure: Measure,
    writer: TableWriter,
    sums: Sums,
}

/// Some neighbouring blocks, ready to be appended.
#[derive(Default)]
struct PackedBatch {
    /// Each payload, after its first rank.
    blocks: Vec<(u64, Vec<u8>)>,
    sums: Sums,
}

fn pack(measure: Measure, first_rank: usize, batch: &[u16]) -> Result<PackedBatch> {
    let mut packed = PackedBatch::default();
    for (first, block) in (first_rank..).step_by(BLOCK_RANKS).zip(batch.chunks(BLOCK_RANKS)) {
        packed.blocks.push((first as u64, codec::encode(block)?));
        packed.sums.add(Sums::of(measure, first, block));
    }
    Ok(packed)
}

fn span(plan: &ValuePlan, block: usize) -> Range<usize> {
    block * BLOCK_RANKS..plan.positions().min((block + 1) * BLOCK_RANKS)
}

impl<'a> Blocks<'a> {
    pub(super) fn new(plan: &'a ValuePlan, measure: Measure, writer: TableWriter) -> Self {
        Self { plan, measure, writer, sums: Sums::default() }
    }

    /// Unpacks what an earlier run wrote into `codes`, and returns how many ranks that is.
    pub(super) fn restore(&mut self, codes: &mut [u8], board: Shape, run: &Run) -> Result<usize> {
        let Some(written) = self.writer.written()? else { return Ok(0) };
        let blocks = written.blocks().min(self.plan.positions().div_ceil(BLOCK_RANKS));
        let mut kept = 0;
        run.observer().begin("reading the checkpoint", blocks as u64);
        while kept < blocks {
            let Some(values) = self.unpack(&written, kept, board) else { break };
            run.check_cancelled()?;
            self.plan.restore(codes, kept * BLOCK_RANKS, &values);
            self.sums.add(Sums::of(self.measure, kept * BLOCK_RANKS, &values));
            run.observer().advance(1);
            kept += 1;
        }
        drop(written);
        self.writer.truncate(kept)?;
        Ok(self.plan.positions().min(kept * BLOCK_RANKS))
    }

    /// The values of a block, unless no run could have written it.
    fn unpack(&self, written: &Container, block: usize, board: Shape) -> Option<Vec<u16>> {
        let span = span(self.plan, block);
        let mut values = Vec::new();
        codec::decode(&written.payload(block).ok()?, span.start as u64..span.end as u64, &mut values).ok()?;
        let largest = values.iter().copied().max().map(u64::from);
        (written.key(block) == span.start as u64 && largest < Some(board.rows() * board.cols())).then_some(values)
    }

    /// Solves and appends all ranks but the first `solved`, and completes the table.
    pub(super) fn finish(self, codes: &mut [u8], solved: usize, run: &Run) -> Result<Container> {
        let Self { plan, measure, mut writer, mut sums } = self;
        let append = |packed: PackedBatch| {
            sums.add(packed.sums);
            writer.append_all(packed.blocks)
        };
        plan.solve(codes, solved, |first_rank, batch| pack(measure, first_rank, batch), append, run)?;
        writer.finish(Totals {
            positions: plan.positions() as u64,
            p_positions: sums.p_positions.count,
            digest: sums.p_positions.digest,
            extra_digest: sums.values_digest,
        })
    }
}

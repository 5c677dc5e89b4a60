//! Moves values between the solver's array and the table's blocks, and totals them on the way.

use std::ops::Range;

use rayon::prelude::*;

use crate::{
    position::{Board, count_diagrams},
    run::{Result, Run},
    solve::values::{Plan, ValueKind},
    table::{
        Container, TableWriter, Tally, Totals,
        values::{self, BLOCK_RANKS},
    },
};

/// Blocks that each thread packs between two writes.
const ROUND_BLOCKS: usize = 16;

/// What writing the table of `board` allocates: the index, and each thread's blocks and context.
pub(super) fn memory(board: Board, run: &Run) -> u64 {
    const INDEX_BYTES: u64 = 96;
    const CONTEXT_BYTES: u64 = 512 << 10;
    let blocks = count_diagrams(board.rows(), board.cols()).unwrap_or(u64::MAX).div_ceil(BLOCK_RANKS as u64);
    let round = blocks.min((ROUND_BLOCKS * run.threads()) as u64);
    blocks * INDEX_BYTES + round * 4 * BLOCK_RANKS as u64 + blocks.min(run.threads() as u64) * CONTEXT_BYTES
}

/// About the size of a table. Most take from 2 to 6 bits a position.
pub(super) fn expected_bytes(positions: u64) -> u64 {
    positions / 4 * 3
}

/// The part of the header's totals that some blocks make.
#[derive(Clone, Copy, Default)]
struct Sums {
    p_positions: Tally,
    values_digest: u64,
}

impl Sums {
    fn of(kind: ValueKind, first: usize, block: &[u16]) -> Self {
        // P-positions have even plies, or the Grundy value 0. They are rare, so whole groups are
        // ruled out at once.
        const GROUP: usize = 16;
        let bits = if kind == ValueKind::Depth { 1 } else { u16::MAX };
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
        Self { p_positions: Tally::of(&p_ranks), values_digest: values::digest(first as u64, block) }
    }

    fn add(&mut self, other: Self) {
        self.p_positions = self.p_positions.merge(other.p_positions);
        self.values_digest = self.values_digest.wrapping_add(other.values_digest);
    }
}

/// A table of values under construction.
pub(super) struct Blocks<'a> {
    plan: &'a Plan,
    kind: ValueKind,
    writer: TableWriter,
    run: &'a Run,
    sums: Sums,
}

fn span(plan: &Plan, block: usize) -> Range<usize> {
    block * BLOCK_RANKS..plan.positions().min((block + 1) * BLOCK_RANKS)
}

impl<'a> Blocks<'a> {
    pub(super) fn new(plan: &'a Plan, kind: ValueKind, writer: TableWriter, run: &'a Run) -> Self {
        Self { plan, kind, writer, run, sums: Sums::default() }
    }

    /// Unpacks what an earlier run wrote into `codes`, and returns how many ranks that is.
    pub(super) fn restore(&mut self, codes: &mut [u8], board: Board) -> Result<usize> {
        let Some(written) = self.writer.written()? else { return Ok(0) };
        let blocks = written.blocks().min(self.plan.positions().div_ceil(BLOCK_RANKS));
        let mut kept = 0;
        self.run.observer().begin("reading the checkpoint", blocks as u64);
        while let Some(values) = (kept < blocks).then(|| self.unpack(&written, kept, board)).flatten() {
            self.run.check_cancelled()?;
            self.plan.restore(codes, kept * BLOCK_RANKS, &values);
            self.sums.add(Sums::of(self.kind, kept * BLOCK_RANKS, &values));
            self.run.observer().advance(1);
            kept += 1;
        }
        drop(written);
        self.writer.truncate(kept)?;
        Ok(self.plan.positions().min(kept * BLOCK_RANKS))
    }

    /// The values of a block, unless no run could have written it.
    fn unpack(&self, written: &Container, block: usize, board: Board) -> Option<Vec<u16>> {
        let (span, mut values) = (span(self.plan, block), Vec::new());
        values::decode(written.payload(block).ok()?, span.start as u64..span.end as u64, &mut values).ok()?;
        let largest = values.iter().copied().max().map(u64::from);
        (written.key(block) == span.start as u64 && largest < Some(board.rows() * board.cols())).then_some(values)
    }

    /// Writes the blocks that the `finished` codes newly fill. It runs on the run's workers.
    pub(super) fn append(&mut self, finished: &[u8]) -> Result<()> {
        let (plan, kind, ranks) = (self.plan, self.kind, finished.len() / self.plan.code_bytes());
        let whole = if ranks == plan.positions() { ranks.div_ceil(BLOCK_RANKS) } else { ranks / BLOCK_RANKS };
        let pack = |block| {
            let span = span(plan, block);
            let values = plan.values(finished, span.clone());
            Ok((span.start as u64, values::encode(&values)?, Sums::of(kind, span.start, &values)))
        };
        while self.writer.blocks() < whole {
            self.run.check_cancelled()?;
            let round = self.writer.blocks()..whole.min(self.writer.blocks() + ROUND_BLOCKS * self.run.threads());
            let packed: Vec<_> = round.into_par_iter().map(pack).collect::<Result<_>>()?;
            self.writer.append_all(packed.iter().map(|(key, payload, _)| (*key, payload)))?;
            packed.iter().for_each(|&(_, _, sums)| self.sums.add(sums));
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<Container> {
        let Sums { p_positions: Tally { count, digest }, values_digest } = self.sums;
        let positions = self.plan.positions() as u64;
        self.writer.finish(Totals { positions, p_positions: count, digest, extra_digest: values_digest })
    }
}

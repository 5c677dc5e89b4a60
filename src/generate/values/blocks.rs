//! Moves values between the solver's array and the table's blocks, and totals them on the way.

use std::{ops::Range, sync::Mutex};

use crate::{
    position::Board,
    run::{Result, Run},
    solve::{
        sink::{Sink, into_inner, lock},
        values::{BATCH_VALUES, ValueKind, ValuePlan},
    },
    table::{
        Container, TableWriter, Tally, Totals,
        values::{self, BLOCK_RANKS},
    },
};

const _: () = assert!(BATCH_VALUES == BLOCK_RANKS);

/// What the index of a table of so many `positions` takes while it is written.
pub(super) fn index_bytes(positions: u64) -> u64 {
    positions.div_ceil(BLOCK_RANKS as u64) * 96
}

/// The part of the header's totals that some blocks make.
#[derive(Clone, Copy, Default)]
pub(super) struct Sums {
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
    plan: &'a ValuePlan,
    kind: ValueKind,
    table: Mutex<(TableWriter, Sums)>,
}

fn span(plan: &ValuePlan, block: usize) -> Range<usize> {
    block * BLOCK_RANKS..plan.positions().min((block + 1) * BLOCK_RANKS)
}

impl<'a> Blocks<'a> {
    pub(super) fn new(plan: &'a ValuePlan, kind: ValueKind, writer: TableWriter) -> Self {
        Self { plan, kind, table: Mutex::new((writer, Sums::default())) }
    }

    /// Unpacks what an earlier run wrote into `codes`, and returns how many ranks that is.
    pub(super) fn restore(&self, codes: &mut [u8], board: Board, run: &Run) -> Result<usize> {
        let (writer, sums) = &mut *lock(&self.table);
        let Some(written) = writer.written()? else { return Ok(0) };
        let blocks = written.blocks().min(self.plan.positions().div_ceil(BLOCK_RANKS));
        let mut kept = 0;
        run.observer().begin("reading the checkpoint", blocks as u64);
        while let Some(values) = (kept < blocks).then(|| self.unpack(&written, kept, board)).flatten() {
            run.check_cancelled()?;
            self.plan.restore(codes, kept * BLOCK_RANKS, &values);
            sums.add(Sums::of(self.kind, kept * BLOCK_RANKS, &values));
            run.observer().advance(1);
            kept += 1;
        }
        drop(written);
        writer.truncate(kept)?;
        Ok(self.plan.positions().min(kept * BLOCK_RANKS))
    }

    /// The values of a block, unless no run could have written it.
    fn unpack(&self, written: &Container, block: usize, board: Board) -> Option<Vec<u16>> {
        let (span, mut values) = (span(self.plan, block), Vec::new());
        values::decode(&written.payload(block).ok()?, span.start as u64..span.end as u64, &mut values).ok()?;
        let largest = values.iter().copied().max().map(u64::from);
        (written.key(block) == span.start as u64 && largest < Some(board.rows() * board.cols())).then_some(values)
    }

    pub(super) fn finish(self) -> Result<Container> {
        let (writer, Sums { p_positions: Tally { count, digest }, values_digest }) = into_inner(self.table);
        let positions = self.plan.positions() as u64;
        writer.finish(Totals { positions, p_positions: count, digest, extra_digest: values_digest })
    }
}

impl Sink<u16> for Blocks<'_> {
    type Part = (u64, Vec<u8>, Sums);

    fn prepare(&self, number: usize, values: &[u16]) -> Result<Self::Part> {
        let first = number * BLOCK_RANKS;
        Ok((first as u64, values::encode(values)?, Sums::of(self.kind, first, values)))
    }

    fn commit(&self, parts: Vec<Self::Part>) -> Result<()> {
        let (writer, sums) = &mut *lock(&self.table);
        parts.iter().for_each(|&(_, _, part)| sums.add(part));
        writer.append_all(parts.into_iter().map(|(key, payload, _)| (key, payload)))
    }
}

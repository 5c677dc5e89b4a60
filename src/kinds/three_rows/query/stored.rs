//! Reads rows and checkpoints from a table, or from the work file of one.

use std::ops::Range;

use crate::{
    file::{Container, Fault},
    kinds::{
        common::periods::{Ending, Row},
        three_rows::{
            codec::{Checkpoint, Index, RowPiece, rows, states},
            solve::{ThreeRowSolver, Tuning, memory_bytes},
            terms::RowStates,
        },
    },
    run::{Error, Result},
};

pub(crate) struct StoredRows {
    pub container: Container,
    pub index: Index,
    pub last_row: u32,
}

/// Those of `pieces` that hold any of `rows`.
pub(super) fn holding(pieces: &[RowPiece], rows: Range<u32>) -> &[RowPiece] {
    let pieces = &pieces[pieces.partition_point(|piece| piece.rows.end <= rows.start)..];
    &pieces[..pieces.partition_point(|piece| piece.rows.start < rows.end)]
}

impl StoredRows {
    pub fn new(container: Container, last_row: u32) -> Result<Self> {
        Ok(Self { index: Index::read(&container, last_row)?, container, last_row })
    }

    pub fn read<T>(&self, block: usize, decode: impl FnOnce(&[u8]) -> Result<T, Fault>) -> Result<T> {
        decode(&self.container.payload(block)?).map_err(|fault| self.container.damaged_block(block, fault))
    }

    fn gather<T>(
        &self,
        pieces: &[RowPiece],
        rows: Range<u32>,
        decode: impl Fn(&[u8], Range<u32>) -> Result<Vec<T>, Fault>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        for piece in holding(pieces, rows.clone()) {
            let decoded =
                piece.rows.clone().zip(self.read(piece.block, |payload| decode(payload, piece.rows.clone()))?);
            items.extend(decoded.filter(|(r, _)| rows.contains(r)).map(|(_, item)| item));
        }
        if items.len() == rows.len() { Ok(items) } else { Err(self.container.damaged("it lacks some of its rows")) }
    }

    pub fn firsts(&self, rows: Range<u32>) -> Result<Vec<u32>> {
        self.gather(&self.index.firsts, rows, rows::decode_firsts)
    }

    /// With the reach of each.
    pub fn endings(&self, rows: Range<u32>) -> Result<Vec<(Ending, u64)>> {
        self.gather(&self.index.endings, rows, rows::decode_endings)
    }

    pub fn rows(&self, rows: Range<u32>) -> Result<Vec<Row>> {
        let all = rows.clone().zip(self.firsts(rows.clone())?).zip(self.endings(rows)?);
        Ok(all.map(|((r, first), (ending, reach))| Row { r: r.into(), first: first.into(), ending, reach }).collect())
    }

    pub fn states(&self, checkpoint: &Checkpoint, piece: &RowPiece) -> Result<RowStates> {
        self.read(piece.block, |payload| states::decode(payload, piece.rows.clone(), checkpoint.column))
    }

    /// The error for a checkpoint that should hold row `r`.
    pub fn lacks_row(&self, r: u32) -> Error {
        self.container.damaged(format_args!("a checkpoint lacks the unfinished row {r}"))
    }

    pub fn horizon(&self) -> Result<u64> {
        let block = self.index.horizon.ok_or_else(|| self.container.damaged("it has no horizon"))?;
        self.read(block, |payload| rows::decode_horizon(payload, self.last_row))
    }

    /// The horizon in the columns before `checkpoint`.
    pub fn horizon_at(&self, checkpoint: &Checkpoint) -> Result<u32> {
        self.read(checkpoint.pieces[0].block, states::horizon)
    }

    pub fn replay_bytes(&self) -> u64 {
        memory_bytes(self.last_row, 1)
    }

    /// The sweep of the rows up to `last_row` at `checkpoint`. It is given the first values of the
    /// rows before the checkpoint, and the endings of the first `known` rows.
    pub fn restore(
        &self,
        checkpoint: &Checkpoint,
        last_row: u32,
        firsts: &[u32],
        known: u32,
    ) -> Result<ThreeRowSolver> {
        let firsts = &firsts[..checkpoint.rows().end as usize];
        let mut sweep =
            ThreeRowSolver::at(checkpoint.column, last_row, firsts, self.horizon_at(checkpoint)?, Tuning::default());
        for piece in holding(&checkpoint.pieces, 0..last_row + 1) {
            let added = sweep.add_states(&self.states(checkpoint, piece)?);
            added.ok_or_else(|| self.container.damaged_block(piece.block, "holds a word that stands for no row"))?;
        }
        let known = known.min(last_row + 1);
        for piece in holding(&self.index.endings, 0..known) {
            let rows = piece.rows.start..piece.rows.end.min(known);
            for (r, (ending, _)) in rows.clone().zip(self.endings(rows)?) {
                if r < checkpoint.rows().start && ending.column() >= checkpoint.column.into() {
                    return Err(self.lacks_row(r));
                }
                sweep.add_ending(r, &ending);
            }
        }
        Ok(sweep)
    }
}

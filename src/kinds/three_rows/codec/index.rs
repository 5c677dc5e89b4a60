//! Which block holds what, read from the keys alone.

use std::ops::Range;

use super::BLOCK_ROWS;
use crate::{file::Container, run::Result};

const FIELD_BITS: u32 = 30;
/// Checkpoints stand at multiples of this.
const COLUMN_UNIT: u32 = 32;

/// What a block holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    /// First values.
    Firsts,
    /// Endings.
    Endings,
    /// Part of a checkpoint.
    States,
    /// The horizon.
    Horizon,
}

/// A block's key.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    /// What it holds.
    pub kind: BlockKind,
    /// The checkpoint's column, or 0.
    pub column: u32,
    /// Its first row, or 0.
    pub row: u32,
}

impl Key {
    /// The key as it is stored.
    pub fn code(self) -> u64 {
        ((self.kind as u64) << FIELD_BITS | u64::from(self.column)) << FIELD_BITS | u64::from(self.row)
    }

    fn parse(code: u64) -> Option<Self> {
        let field = |index: u32| (code >> (index * FIELD_BITS)) as u32 % (1 << FIELD_BITS);
        let kind =
            *[BlockKind::Firsts, BlockKind::Endings, BlockKind::States, BlockKind::Horizon].get(field(2) as usize)?;
        Some(Self { kind, column: field(1), row: field(0) })
    }
}

/// A block, and the rows that it holds.
#[derive(Clone, Debug)]
pub struct RowPiece {
    /// Its number.
    pub block: usize,
    /// Its rows.
    pub rows: Range<u32>,
}

/// The states of the unfinished rows before a column.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    /// That column.
    pub column: u32,
    /// Its blocks: at least one.
    pub pieces: Vec<RowPiece>,
}

impl Checkpoint {
    /// The rows that it holds. Each earlier one has its ending before the column.
    pub fn rows(&self) -> Range<u32> {
        self.pieces[0].rows.start..self.pieces[self.pieces.len() - 1].rows.end
    }

    /// The number of blocks up to its last.
    pub fn blocks_through(&self) -> usize {
        self.pieces[self.pieces.len() - 1].block + 1
    }
}

/// The blocks of a whole table, or of a work file.
#[derive(Debug, Default)]
pub struct Index {
    /// The blocks of first values. In a work file, the last one's rows are not known.
    pub firsts: Vec<RowPiece>,
    /// The blocks of endings, likewise.
    pub endings: Vec<RowPiece>,
    /// The whole checkpoints.
    pub checkpoints: Vec<Checkpoint>,
    /// The block of the horizon, which is the last of a whole table.
    pub horizon: Option<usize>,
}

impl Index {
    /// Reads the keys of `container`, whose rows go up to `last_row`.
    pub fn read(container: &Container, last_row: u32) -> Result<Self> {
        let mut index = Self::default();
        let mut partial = None;
        for block in 0..container.blocks() {
            Key::parse(container.key(block))
                .and_then(|key| index.add(key, block, last_row + 1, &mut partial))
                .ok_or_else(|| container.damaged_block(block, "is out of place"))?;
        }
        Ok(index)
    }

    /// Says how many first values and endings a work file has. A block's rows end where the next
    /// one's start, and its last ones have no next yet.
    pub fn close(&mut self, firsts: u32, endings: u32) {
        for (pieces, end) in [(&mut self.firsts, firsts), (&mut self.endings, endings)] {
            if let Some(last) = pieces.last_mut() {
                last.rows.end = last.rows.end.min(end);
            }
        }
    }

    /// `None` if the block is out of place. `partial` is a checkpoint that still lacks some of its blocks.
    fn add(&mut self, key: Key, block: usize, rows: u32, partial: &mut Option<Checkpoint>) -> Option<()> {
        let Key { kind, column, row } = key;
        let in_place = self.horizon.is_none() && (kind == BlockKind::States || column == 0 && partial.is_none());
        if !in_place || row >= rows {
            return None;
        }
        match kind {
            BlockKind::Firsts => follow(&mut self.firsts, block, row, rows),
            BlockKind::Endings => follow(&mut self.endings, block, row, rows),
            BlockKind::Horizon => {
                let reaches_end = |pieces: &[RowPiece]| pieces.last().is_some_and(|last| last.rows.end == rows);
                self.horizon = Some(block);
                (row == 0 && reaches_end(&self.firsts) && reaches_end(&self.endings)).then_some(())
            }
            BlockKind::States => {
                let earlier = self.checkpoints.last();
                let end = column.min(rows);
                let follows = match partial {
                    Some(begun) => begun.column == column && begun.rows().end == row,
                    None => earlier.is_none_or(|earlier| earlier.column < column && earlier.rows().start <= row),
                };
                if !follows || row >= end || !column.is_multiple_of(COLUMN_UNIT) || column > 2 * rows + 1024 {
                    return None;
                }
                let checkpoint = partial.get_or_insert(Checkpoint { column, pieces: Vec::new() });
                checkpoint.pieces.push(RowPiece { block, rows: row..(row + 1).next_multiple_of(BLOCK_ROWS).min(end) });
                self.checkpoints.extend(partial.take_if(|checkpoint| checkpoint.rows().end == end));
                Some(())
            }
        }
    }
}

/// Adds a block that starts at `row`, which is where the one before it ends.
fn follow(pieces: &mut Vec<RowPiece>, block: usize, row: u32, rows: u32) -> Option<()> {
    match pieces.last_mut() {
        Some(last) if last.rows.start < row && row <= last.rows.end => last.rows.end = row,
        None if row == 0 => {}
        _ => return None,
    }
    pieces.push(RowPiece { block, rows: row..(row + BLOCK_ROWS).min(rows) });
    Some(())
}

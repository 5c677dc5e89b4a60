//! Checks the positions that share their first columns.

use std::ops::Range;

use bytemuck::cast_slice_mut;
use memmap2::MmapMut;

use super::{
    rules::{CacheLine, LINE_BITS, Rules},
    unpacked::{Spot, Unpacked},
};
use crate::{
    run::{Result, mapping::map_memory},
    shape::Outcome,
};

/// The heights of a position that breaks the rules, and what the table holds it as.
type Mismatch = (Vec<u16>, Outcome);

pub(super) struct BlockCheck<'a> {
    rules: &'a Rules,
    lists: &'a Unpacked,
    /// For each reach, a set of what its moves win in every row that they cut to the one given. Then one of what is won as it is.
    sets: MmapMut,
    rows: Vec<u16>,
    /// Each move in the first columns: its column, the cells that it leaves there, and the P-positions where it leads.
    sources: Vec<(usize, u16, &'a [Spot])>,
    /// Those of one such list in which a column that the move reaches is as high as it leaves them.
    level: Vec<Spot>,
}

/// The sets of one block, whose rows have so many `lines`.
struct Sets<'a> {
    all: &'a mut [CacheLine],
    lines: usize,
    length: usize,
}

impl Sets<'_> {
    #[inline(always)]
    fn row(&mut self, set: usize, row: u16) -> &mut [CacheLine] {
        &mut self.all[set * self.length + usize::from(row) * self.lines..][..self.lines]
    }

    #[inline(always)]
    fn mark(&mut self, set: usize, [row, bit]: Spot) {
        let word = (set * self.length + usize::from(row) * self.lines) * (LINE_BITS / 64) + usize::from(bit / 64);
        self.all.as_flattened_mut()[word] |= 1 << (bit % 64);
    }

    #[inline(always)]
    fn add(&mut self, set: usize, row: u16, mask: &[CacheLine]) {
        for (line, mask) in self.row(set, row).iter_mut().zip(mask) {
            *line = either(*line, mask);
        }
    }
}

#[inline(always)]
fn either(line: CacheLine, other: &CacheLine) -> CacheLine {
    std::array::from_fn(|word| line[word] | other[word])
}

impl<'a> BlockCheck<'a> {
    pub fn bytes(rules: &Rules) -> u64 {
        ((rules.by_inner.tallest.len() + 1) * rules.lines * size_of::<CacheLine>()) as u64 * rules.inner.positions()
    }

    pub fn new(rules: &'a Rules, lists: &'a Unpacked) -> Result<Self> {
        let sets = map_memory(Self::bytes(rules) as usize)?;
        Ok(Self { rules, lists, sets, rows: Vec::new(), sources: Vec::new(), level: Vec::new() })
    }

    /// Returns how many positions the `blocks` hold.
    #[inline(always)]
    pub fn check(&mut self, blocks: Range<u64>) -> Result<u64, Mismatch> {
        let Rules { moves, first, last, .. } = self.rules;
        let mut positions = 0;
        let mut heights = vec![0; last.columns().end];
        for block in blocks {
            let (own, rest) = heights.split_at_mut(first.columns().end);
            first.unrank(block, own);
            moves.highest_after(first.columns(), own, rest);
            positions += match usize::from(last.rank(&heights[last.columns()]) as u16) / LINE_BITS + 1 {
                1 => self.check_block(block, &heights, 1),
                lines => self.check_block(block, &heights, lines),
            }?;
        }
        Ok(positions)
    }

    /// `heights` are those of the block's last position.
    #[inline(always)]
    fn check_block(&mut self, block: u64, heights: &[u16], lines: usize) -> Result<u64, Mismatch> {
        let Self { rules, lists, sets, rows, sources, level } = self;
        let Rules { first, inner, last, by_inner, by_last, .. } = rules;
        let mut sets = Sets { all: cast_slice_mut(sets), lines, length: inner.positions() as usize * lines };
        let won = by_inner.tallest.len();
        let own = lists.of(block);
        rows_within(rules, &heights[inner.columns()], rows);
        for set in 0..=won {
            for &row in &*rows {
                sets.row(set, row).fill(CacheLine::default());
            }
        }

        // Moves in the first columns, which lead to other blocks.
        let last_row = inner.rank(&heights[inner.columns()]) as usize;
        let last_bit = last.rank(&heights[last.columns()]) as usize;
        sources.clear();
        rules.moves.for_each(first, &heights[first.columns()], |column, left, child| {
            sources.push((column, left, lists.of(child)))
        });
        for &(column, left, list) in &*sources {
            let reach = by_inner.of_column[column];
            let last_reach = by_last.of_column[column];
            let row_tallest = &by_inner.tallest[reach][..];
            let bit_tallest = &by_last.tallest[last_reach][..];
            if left >= row_tallest[last_row].max(bit_tallest[last_bit]) {
                // The move changes no later column of this block.
                for &entry in list {
                    sets.mark(won, entry);
                }
                continue;
            }
            level.resize(level.len().max(list.len()), [0; 2]);
            let level = &mut level[..];
            let mut count = 0;
            for &entry @ [row, bit] in list {
                sets.mark(won, entry);
                level[count] = entry;
                count += usize::from(row_tallest[usize::from(row)].max(bit_tallest[usize::from(bit)]) == left);
            }
            for &entry @ [row, bit] in &level[..count] {
                let is_row_level = row_tallest[usize::from(row)] == left;
                let is_bit_level = bit_tallest[usize::from(bit)] == left;
                if is_bit_level {
                    sets.add(won, row, rules.cut_parents[last_reach].row(bit));
                }
                if is_row_level {
                    if is_bit_level {
                        sets.add(reach, row, rules.cut_parents[last_reach].row(bit));
                    }
                    sets.mark(reach, entry);
                }
            }
        }

        // Moves in the inner and last columns, which stay in the block.
        for column in inner.columns() {
            let reach = by_inner.of_column[column];
            let last_reach = by_last.of_column[column];
            let row_tallest = &by_inner.tallest[reach][..];
            let bit_tallest = &by_last.tallest[last_reach][..];
            for &entry @ [row, bit] in own {
                if bit_tallest[usize::from(bit)] == row_tallest[usize::from(row)] {
                    sets.add(reach, row, rules.cut_parents[last_reach].row(bit));
                }
                sets.mark(reach, entry);
            }
        }
        for &[row, bit] in own {
            sets.add(won, row, rules.parents.row(bit));
        }
        if block == 0 {
            // The empty box is no P-position.
            sets.mark(won, [0, 0]);
        }

        let within = rules.within.row(last_bit as u16);
        let mut unseen = own;
        let mut positions = 0;
        for &row in &*rows {
            let moves = &rules.row_move_starts[row.into()..];
            let bound = rules.row_bounds[usize::from(row)];
            let moves = &rules.row_moves[moves[0]..moves[1]];
            let used = lines.min(usize::from(bound) / LINE_BITS + 1);
            for (line, (within, under)) in within[..used].iter().zip(rules.within.row(bound)).enumerate() {
                let mut found = sets.row(won, row)[line];
                for &[reach, child] in moves {
                    found =
                        either(found, &sets.all[usize::from(reach) * sets.length + usize::from(child) * lines + line]);
                }
                let real: CacheLine = std::array::from_fn(|word| within[word] & under[word]);
                let lost: CacheLine = std::array::from_fn(|word| real[word] & !found[word]);
                let is_here = |&&[own_row, bit]: &&Spot| (own_row, usize::from(bit) / LINE_BITS) == (row, line);
                let stored = &unseen[..unseen.iter().take_while(is_here).count()];
                unseen = &unseen[stored.len()..];
                if count(&lost) != stored.len() || !stored.iter().all(|&[_, bit]| has(&lost, bit.into())) {
                    return Err(mismatch(rules, heights, row, line, &lost, stored));
                }
                positions += count(&real) as u64;
            }
        }
        assert!(unseen.is_empty(), "every P-position of a block lies in one of its rows");
        Ok(positions)
    }
}

/// Unpacked the rows that are nowhere higher than `most`.
#[inline(always)]
fn rows_within(Rules { inner, row_heights, .. }: &Rules, most: &[u16], rows: &mut Vec<u16>) {
    let mut row = 0;
    let last = inner.rank(most);
    rows.clear();
    while row <= last {
        let heights = &row_heights[row as usize * most.len()..][..most.len()];
        if let Some(column) = heights.iter().zip(most).position(|(height, most)| height > most) {
            row = inner.starting_with(&heights[..column]).end;
        } else {
            rows.push(row as u16);
            row += 1;
        }
    }
}

#[inline(always)]
fn count(line: &CacheLine) -> usize {
    line.iter().map(|word| word.count_ones() as usize).sum()
}

#[inline(always)]
fn has(line: &CacheLine, bit: usize) -> bool {
    line[bit % LINE_BITS / 64] >> (bit % 64) & 1 == 1
}

/// The first position of a line that is `lost` by the rules and not `stored` as P, or the other way round.
#[cold]
fn mismatch(rules: &Rules, heights: &[u16], row: u16, line: usize, lost: &CacheLine, stored: &[Spot]) -> Mismatch {
    let wrong = (line * LINE_BITS..).find(|&bit| has(lost, bit) != stored.contains(&[row, bit as u16]));
    let bit = wrong.expect("the two differ");
    let mut heights = heights.to_vec();
    rules.inner.unrank(row.into(), &mut heights[rules.inner.columns()]);
    rules.last.unrank(bit as u64, &mut heights[rules.last.columns()]);
    (heights, Outcome::from_is_p(!has(lost, bit)))
}

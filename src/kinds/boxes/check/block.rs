//! Checks the positions that share their first columns.

use std::ops::Range;

use bytemuck::cast_slice_mut;
use memmap2::MmapMut;

use super::{
    lists::{Entry, Lists},
    rules::{LINE_BITS, Line, Rules},
};
use crate::{
    run::{Result, mapping::map_memory},
    shape::Outcome,
};

/// The heights of a position that breaks the rules, and what the table holds it as.
type Fault = (Vec<u16>, Outcome);

pub(super) struct BlockCheck<'a> {
    rules: &'a Rules,
    lists: &'a Lists,
    /// For each reach, a set of what its moves win in every row that they cut to the one given. Then one of what is won as it is.
    sets: MmapMut,
    rows: Vec<u16>,
    sources: Vec<(usize, u16, &'a [Entry])>,
    level: Vec<Entry>,
}

/// The sets of one block, whose rows have so many `lines`.
struct Sets<'a> {
    all: &'a mut [Line],
    lines: usize,
    length: usize,
}

impl Sets<'_> {
    #[inline(always)]
    fn row(&mut self, set: usize, row: u16) -> &mut [Line] {
        &mut self.all[set * self.length + usize::from(row) * self.lines..][..self.lines]
    }

    #[inline(always)]
    fn mark(&mut self, set: usize, [row, bit]: Entry) {
        let word = (set * self.length + usize::from(row) * self.lines) * (LINE_BITS / 64) + usize::from(bit / 64);
        self.all.as_flattened_mut()[word] |= 1 << (bit % 64);
    }

    #[inline(always)]
    fn add(&mut self, set: usize, row: u16, mask: &[Line]) {
        self.row(set, row).iter_mut().zip(mask).for_each(|(line, mask)| *line = either(*line, mask));
    }
}

#[inline(always)]
fn either(line: Line, other: &Line) -> Line {
    std::array::from_fn(|word| line[word] | other[word])
}

impl<'a> BlockCheck<'a> {
    pub fn bytes(rules: &Rules) -> u64 {
        ((rules.by_inner.tallest.len() + 1) * rules.lines * size_of::<Line>()) as u64 * rules.inner.positions()
    }

    pub fn new(rules: &'a Rules, lists: &'a Lists) -> Result<Self> {
        let sets = map_memory(Self::bytes(rules) as usize)?;
        let (rows, sources, level) = Default::default();
        Ok(Self { rules, lists, sets, rows, sources, level })
    }

    /// Returns how many positions the `blocks` hold.
    #[inline(always)]
    pub fn check(&mut self, blocks: Range<u64>) -> Result<u64, Fault> {
        let Rules { first, last, .. } = self.rules;
        let mut positions = 0;
        let mut heights = vec![0; first.base().columns()];
        for block in blocks {
            let (own, rest) = heights.split_at_mut(first.columns().end);
            first.unrank(block, own);
            first.base().fill_under(0, own, rest);
            positions += match usize::from(last.rank(&heights[last.columns()]) as u16) / LINE_BITS + 1 {
                1 => self.check_block(block, &heights, 1),
                lines => self.check_block(block, &heights, lines),
            }?;
        }
        Ok(positions)
    }

    /// `heights` are those of the block's last position.
    #[inline(always)]
    fn check_block(&mut self, block: u64, heights: &[u16], lines: usize) -> Result<u64, Fault> {
        let Self { rules, lists, sets, rows, sources, level } = self;
        let Rules { first, inner, last, by_inner, by_last, .. } = rules;
        let mut sets = Sets { all: cast_slice_mut(sets), lines, length: inner.positions() as usize * lines };
        let won = by_inner.tallest.len();
        let own = lists.of(block);
        rows_within(rules, &heights[inner.columns()], rows);
        for set in 0..=won {
            rows.iter().for_each(|&row| sets.row(set, row).fill(Line::default()));
        }

        // Moves in the first columns, which lead to other blocks.
        let [last_row, last_bit] = [inner, last].map(|part| part.rank(&heights[part.columns()]) as usize);
        sources.clear();
        first.for_each_bite(&heights[first.columns()], |column, left, child| {
            sources.push((column, left, lists.of(child)))
        });
        for &(column, left, list) in &*sources {
            let [reach, last_reach] = [by_inner, by_last].map(|reaches| reaches.of_column[column]);
            let row_tallest = &by_inner.tallest[reach][..];
            let bit_tallest = &by_last.tallest[last_reach][..];
            if left >= row_tallest[last_row].max(bit_tallest[last_bit]) {
                // The move changes no later column of this block.
                list.iter().for_each(|&entry| sets.mark(won, entry));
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
            let [reach, last_reach] = [by_inner, by_last].map(|reaches| reaches.of_column[column]);
            let row_tallest = &by_inner.tallest[reach][..];
            let bit_tallest = &by_last.tallest[last_reach][..];
            for &entry @ [row, bit] in own {
                if bit_tallest[usize::from(bit)] == row_tallest[usize::from(row)] {
                    sets.add(reach, row, rules.cut_parents[last_reach].row(bit));
                }
                sets.mark(reach, entry);
            }
        }
        own.iter().for_each(|&[row, bit]| sets.add(won, row, rules.parents.row(bit)));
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
                let real: Line = std::array::from_fn(|word| within[word] & under[word]);
                let lost: Line = std::array::from_fn(|word| real[word] & !found[word]);
                let is_here = |&&[own_row, bit]: &&Entry| (own_row, usize::from(bit) / LINE_BITS) == (row, line);
                let stored;
                (stored, unseen) = unseen.split_at(unseen.iter().take_while(is_here).count());
                if count(&lost) != stored.len() || !stored.iter().all(|&[_, bit]| has(&lost, bit.into())) {
                    return Err(fault(rules, heights, row, line, &lost, stored));
                }
                positions += count(&real) as u64;
            }
        }
        assert!(unseen.is_empty(), "every P-position of a block lies in one of its rows");
        Ok(positions)
    }
}

/// Lists the rows that are nowhere higher than `most`.
#[inline(always)]
fn rows_within(Rules { inner, row_heights, .. }: &Rules, most: &[u16], rows: &mut Vec<u16>) {
    let mut row = 0;
    let last = inner.rank(most);
    rows.clear();
    while row <= last {
        let heights = &row_heights[row as usize * most.len()..][..most.len()];
        row = match heights.iter().zip(most).position(|(height, most)| height > most) {
            Some(column) => inner.starting_with(&heights[..column]).end,
            None => (rows.push(row as u16), row + 1).1,
        };
    }
}

#[inline(always)]
fn count(line: &Line) -> usize {
    line.iter().map(|word| word.count_ones() as usize).sum()
}

#[inline(always)]
fn has(line: &Line, bit: usize) -> bool {
    line[bit % LINE_BITS / 64] >> (bit % 64) & 1 == 1
}

/// The first position of a line that is `lost` by the rules and not `stored` as P, or the other way round.
#[cold]
fn fault(rules: &Rules, heights: &[u16], row: u16, line: usize, lost: &Line, stored: &[Entry]) -> Fault {
    let wrong = (line * LINE_BITS..).find(|&bit| has(lost, bit) != stored.contains(&[row, bit as u16]));
    let bit = wrong.expect("the two differ");
    let mut heights = heights.to_vec();
    rules.inner.unrank(row.into(), &mut heights[rules.inner.columns()]);
    rules.last.unrank(bit as u64, &mut heights[rules.last.columns()]);
    (heights, Outcome::from_is_p(!has(lost, bit)))
}

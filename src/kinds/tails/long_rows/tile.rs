//! Finds the positions of a few values in a few columns, over every tail.
//!
//! Each set here has a bit for each first row p. The pair of a tail and a value has, in column q, the least p that is in
//! none of three sets: `valued`, of the lower values; `used`, of the moves in the second row; and `taken`, of those in
//! the tail.

use std::ops::Range;

use super::{
    sets::{SetLayout, SetLine, first_free, word_of},
    state::{COLUMNS, Columns, Grid, Pairs, VALUES, ValueGroup},
};
use crate::{
    kinds::tails::terms::Tails,
    run::vector::{
        Lanes,
        sets::{LINE_BITS, LINE_WORDS},
    },
};

/// The bit of the p of each value in each column.
type FirstRows = [[u32; COLUMNS]; VALUES];

/// Whether `taken` goes on from tail to tail. A tail of one row has the one before, and its children, as its own.
pub(super) fn is_carried(tails: &Tails) -> bool {
    tails.outline().len() == 1
}

/// What a worker keeps from tile to tile.
#[derive(Default)]
pub(super) struct TileSolver {
    /// For each value and then each column, a set as in [`Columns`]. Unless it is carried, it is empty between steps.
    taken: Vec<SetLine>,
    /// By rank; or only the last, if `taken` [is carried](is_carried).
    found: Vec<FirstRows>,
    /// The children of the tail at hand that are not in `taken` already.
    children: Vec<usize>,
    /// The lines that are not full in every column of that tail, each with the bits that are valued in all.
    open_lines: Vec<(usize, SetLine)>,
    /// Its values that may have a position in these columns.
    active: Vec<usize>,
    /// For each value, the lines that are not full with `used` either, two by two. They end with the last line.
    candidates: Vec<Vec<[usize; 2]>>,
}

/// One tail in the columns of a tile.
struct Sheet<'a> {
    first_column: usize,
    layout: SetLayout,
    valued: &'a mut [SetLine],
    /// Its place in `found`.
    slot: usize,
}

impl TileSolver {
    /// About its memory, for so many `lines` in a set.
    pub fn bytes(tails: &Tails, lines: usize) -> u64 {
        let kept = if is_carried(tails) { 1 } else { tails.count() };
        (VALUES * (COLUMNS + 1) * lines * size_of::<SetLine>() + kept * size_of::<FirstRows>()) as u64
    }

    /// Solves one tile, after those of lower values and of earlier columns. Adds the number and the value of each
    /// position that is asked for to `answers`.
    #[inline(always)]
    pub fn solve(
        &mut self,
        lanes: impl Lanes,
        grid: &Grid<'_>,
        values: &mut ValueGroup,
        columns: &mut Columns,
        answers: &mut Vec<(usize, u32)>,
    ) {
        if columns.valued.is_empty() {
            columns.start(grid);
        }
        let first_column = columns.first;
        let layout = grid.layout.from(first_column);
        let is_carried = is_carried(grid.tails);
        self.found.resize(if is_carried { 1 } else { grid.tails.count() }, [[0; COLUMNS]; VALUES]);
        if is_carried {
            self.taken.clear();
        }
        self.taken.resize(VALUES * COLUMNS * layout.lines, SetLine::default());
        let end = COLUMNS.min(grid.last_column + 1 - first_column);
        for (rank, valued) in columns.valued.chunks_mut(COLUMNS * layout.lines).enumerate() {
            let slot = if is_carried { 0 } else { rank };
            self.found[slot] = [[layout.no_position() as u32; COLUMNS]; VALUES];
            let Some(mut pairs) = values.pairs[rank].take() else { continue };
            let (first_row, longer) = &grid.kin[rank];
            let mut start = first_row.saturating_sub(first_column);
            let mut sheet = Sheet { first_column, layout, valued, slot };
            self.find_open_lines(lanes, &sheet, start..end);
            self.children.clear();
            if !is_carried && !self.open_lines.is_empty() {
                grid.tails.for_each_child(&grid.tails.rows(rank), rank, |_, _, child| self.children.push(child));
            }
            if *first_row >= first_column {
                // The second row of a longer tail reaches this one in its first column, and all that that reaches.
                self.solve_columns(lanes, &mut sheet, start..start + 1, &mut pairs);
                for &rank in longer.iter().filter(|_| !pairs.going_on.is_empty()) {
                    values.pairs[rank] = Some(pairs.clone());
                }
                start += 1;
            }
            self.solve_columns(lanes, &mut sheet, start..end, &mut pairs);
            values.pairs[rank] = Some(pairs).filter(|pairs| !pairs.going_on.is_empty());

            let wanted = &grid.wanted[rank];
            let wanted = &wanted[wanted.partition_point(|&[q, ..]| q < first_column)..];
            for &[q, p, number] in wanted.iter().take_while(|&&[q, ..]| q < first_column + COLUMNS) {
                let value = self.found[slot].iter().position(|found| found[q - first_column] as usize == layout.bit(p));
                answers.extend(value.map(|value| (number, (values.first + value) as u32)));
            }
        }
    }

    #[inline(always)]
    fn find_open_lines(&mut self, lanes: impl Lanes, sheet: &Sheet<'_>, columns: Range<usize>) {
        let lines = sheet.layout.lines;
        self.open_lines.clear();
        for line in 0..lines {
            let mut always = SetLine::FULL.load(lanes);
            for column in columns.clone() {
                always = always.and(&sheet.valued[column * lines + line].0);
            }
            let mut always = SetLine(always.words());
            always.0[LINE_WORDS - 1] |= u64::from(line + 1 == lines) << 63;
            if always.load(lanes).filled() != u8::MAX {
                self.open_lines.push((line, always));
            }
        }
    }

    /// Finds the active values, and the lines that the search of each must go through.
    #[inline(always)]
    fn find_candidates(&mut self, lanes: impl Lanes, pairs: &Pairs, lines: usize) {
        self.active.clear();
        self.candidates.resize(VALUES, Vec::new());
        for &value in &pairs.going_on {
            let used = &pairs.used[(value + 1) * (pairs.used.len() / VALUES) - lines..];
            let candidates = &mut self.candidates[value];
            let mut count = 0;
            candidates.clear();
            for (line, always) in &self.open_lines {
                if used[*line].load(lanes).or(&always.0).filled() != u8::MAX {
                    candidates.resize(count / 2 + 1, [lines - 1; 2]);
                    candidates[count / 2][count % 2] = *line;
                    count += 1;
                }
            }
            candidates.push([lines - 1; 2]);
            self.active.extend((count > 0).then_some(value));
        }
    }

    #[inline(always)]
    fn solve_columns(&mut self, lanes: impl Lanes, sheet: &mut Sheet<'_>, columns: Range<usize>, pairs: &mut Pairs) {
        let lines = sheet.layout.lines;
        self.find_candidates(lanes, pairs, lines);
        if self.active.is_empty() {
            return;
        }
        let all_lines = pairs.used.len() / VALUES;
        let used_of = |value: usize| (value + 1) * all_lines - lines..(value + 1) * all_lines;
        let none = sheet.layout.no_position();
        let found = &mut self.found[..];
        let is_carried = found.len() == 1;
        let mut has_ended = [false; VALUES];
        // Each value is a column behind the one before, so the steps of a diagonal have no set in common. All are found
        // before any is marked, or each would wait to learn where the one before it writes.
        for diagonal in columns.start..columns.end + self.active.len() {
            let behind =
                (diagonal + 1).saturating_sub(columns.end)..self.active.len().min(diagonal + 1 - columns.start);
            let steps =
                || behind.clone().zip(&self.active[behind.clone()]).map(|(behind, &value)| (value, diagonal - behind));
            let taken_of = |value: usize, column: usize| (value * COLUMNS + column) * lines;
            for &child in &self.children {
                for (value, column) in steps() {
                    let bit = found[child][value][column] as usize;
                    *word_of(&mut self.taken[taken_of(value, column)..], bit) |= u64::from(bit != none) << (bit % 64);
                }
            }
            for (value, column) in steps() {
                let used = &pairs.used[used_of(value)];
                let valued = &sheet.valued[column * lines..][..lines];
                let taken = &self.taken[taken_of(value, column)..][..lines];
                found[sheet.slot][value][column] =
                    first_free(lanes, [used, valued, taken], &self.candidates[value]) as u32;
            }
            for (value, column) in steps() {
                let bit = found[sheet.slot][value][column] as usize;
                let used = &mut pairs.used[used_of(value)];
                let valued = &mut sheet.valued[column * lines..][..lines];
                let taken = &mut self.taken[taken_of(value, column)..][..lines];
                for set in [&mut *used, valued, &mut *taken] {
                    *word_of(set, bit) |= u64::from(bit != none) << (bit % 64);
                }
                for &member in self.children.iter().chain([&sheet.slot]).filter(|_| !is_carried) {
                    *word_of(taken, found[member][value][column] as usize) = 0;
                }
                if bit == sheet.layout.bit(sheet.first_column + column) {
                    has_ended[value] = true;
                    used.fill(SetLine::FULL);
                    used[lines - 1] = SetLine::first_bits(LINE_BITS - 1);
                }
            }
        }
        pairs.going_on.retain(|&value| !has_ended[value]);
    }
}

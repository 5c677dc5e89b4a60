//! Takes a stretch of rows through a band with the kernel: cuts the columns into windows and queues,
//! and writes them back only if every check held.

use std::array::from_fn;

use super::{
    BAND,
    columns::{Columns, GROUPS, SLOTS, Words},
    diagonal::{Diagonal, Gaps},
    kernel::{PADDING, Pass, STEPS_PER_WORD, steps},
    lanes::Lanes,
    windows::{Frame, LOWER_BITS, Margins, TILE, UPPER_BITS},
};
use crate::position::three_rows::over_root_two;

/// Empty bits before the gathered gaps, since a lane starts to read its queue before it is busy.
const LEAD: usize = 8;
const LOWER_MASK: u64 = (1 << LOWER_BITS) - 1;

#[derive(Default)]
pub(super) struct Stretcher {
    /// How far each group moves the upper window of a row, and how far all before it do.
    rises: [u64; GROUPS],
    risen: [u32; GROUPS + 1],
    tiles: Vec<[u64; TILE]>,
    /// For each column, which of the gaps that its lower window will pass are taken.
    gathered: Vec<Words>,
    queues: Vec<Words>,
}

/// Where the windows of a stretch's first tile are.
#[derive(Clone, Copy)]
pub(super) struct Start {
    /// In the band's first group.
    frame: Frame,
    /// The lowest gap of any window: that of the rows once they have left the band.
    first_gap: usize,
}

#[inline(always)]
fn bits_at(words: &[Words], slot: usize, bit: usize) -> u64 {
    words[bit / 64][slot] >> (bit % 64) | (words[bit / 64 + 1][slot] << 1) << (63 - bit % 64)
}

impl Stretcher {
    pub fn begin_band(&mut self, start: u32) {
        let lines: [u32; GROUPS + 1] = from_fn(|group| over_root_two(start + (group * TILE) as u32));
        self.risen = lines.map(|line| line - lines[0]);
        self.rises = from_fn(|group| (lines[group + 1] - lines[group]).into());
    }

    /// How far above [`Start::first_gap`] the lower window of a group starts.
    #[inline(always)]
    fn lift(&self, group: usize) -> usize {
        (GROUPS - group) * TILE - (self.risen[GROUPS] - self.risen[group]) as usize
    }

    /// Where a stretch from row `r` starts, and how many of `wanted` rows it can have. Near the
    /// diagonal those are few: no value may leave an upper window and enter a lower one within it.
    #[inline(always)]
    pub fn measure(
        &self,
        r: u32,
        wanted: usize,
        margins: Margins,
        columns: &mut Columns,
        diagonal: &Diagonal,
    ) -> Option<(Start, usize)> {
        let (frame, gaps) = (margins.frame(r, columns.start)?, diagonal.gaps());
        let start = Start { frame, first_gap: frame.lower.checked_sub(self.lift(0))? };
        let (mut tiles, mut too_many) = (0, wanted / TILE + 1);
        while tiles + 1 < too_many {
            let middle = if tiles == 0 && too_many > wanted / TILE { too_many - 1 } else { tiles.midpoint(too_many) };
            let end = Frame { lower: frame.lower + middle * TILE, ..frame };
            *if end.is_sound(0, gaps) { &mut tiles } else { &mut too_many } = middle;
        }
        if tiles == 0 || gaps.at(start.first_gap) < columns.start + BAND {
            return None;
        }
        for slot in 0..SLOTS {
            let group = slot % GROUPS;
            let above_windows = columns.top[slot] >= frame.upper + self.risen[group] + UPPER_BITS as u32;
            if above_windows || columns.least_free(slot, diagonal) < gaps.at(start.first_gap + self.lift(group)) {
                return None;
            }
        }
        Some((start, tiles * TILE))
    }

    /// Passes the measured `rows` through the band. If a value left its window, nothing is changed.
    #[inline(always)]
    pub fn run<L: Lanes>(
        &mut self,
        lanes: L,
        start: Start,
        rows: &mut [u64],
        columns: &mut Columns,
        diagonal: &Diagonal,
    ) -> bool {
        let (count, gaps) = (rows.len(), diagonal.gaps());
        let queue_words = steps::<L>(count / TILE).div_ceil(STEPS_PER_WORD);
        columns.reserve(start.frame.upper + 64 * (queue_words as u32 + 1));
        let passed = gaps.at(start.first_gap)..gaps.at(start.frame.lower + count + LOWER_BITS);
        self.gather(lanes, passed, queue_words + 2, columns, diagonal);

        let lifts: [usize; SLOTS] = from_fn(|slot| LEAD + self.lift(slot % GROUPS));
        let mut windows: Words = from_fn(|slot| {
            let upper = columns.window(slot, start.frame.upper + self.risen[slot % GROUPS]);
            self.gathered[0][slot] >> lifts[slot] & LOWER_MASK | upper << LOWER_BITS
        });
        let skips: Words = from_fn(|slot| (lifts[slot] + LOWER_BITS - slot % L::COUNT * TILE) as u64);
        self.queues.resize(queue_words, [0; SLOTS]);
        for (queue, pair) in self.queues.iter_mut().zip(self.gathered.windows(2)) {
            *queue = from_fn(|slot| pair[0][slot] >> (skips[slot] % 64) | pair[1][slot] << ((64 - skips[slot]) % 64));
        }
        self.tiles.resize(count / TILE + 2 * PADDING, [0; TILE]);
        self.tiles[PADDING..].as_flattened_mut()[..count].copy_from_slice(rows);

        for first_group in (0..GROUPS).step_by(L::COUNT) {
            let Self { rises, tiles, queues, .. } = self;
            if !(Pass { first_group, rises, tiles, columns: &mut windows, queues }).run(lanes) {
                return false;
            }
        }
        rows.copy_from_slice(&self.tiles[PADDING..].as_flattened()[..count]);
        columns.fill_below(gaps.at(start.first_gap + count), diagonal);
        self.write_back::<L>(start, count, &windows, columns, gaps);
        true
    }

    /// Closes up the bits of the gaps among the `passed` values.
    #[inline(always)]
    fn gather<L: Lanes>(
        &mut self,
        lanes: L,
        passed: std::ops::Range<u32>,
        words: usize,
        columns: &mut Columns,
        diagonal: &Diagonal,
    ) {
        self.gathered.clear();
        self.gathered.resize(words + 2, [0; SLOTS]);
        let (mut filled, mut wanted) = (LEAD, !0 << (passed.start % 64));
        for (index, taken) in (passed.start / 64..=passed.end / 64).zip(columns.words_from(passed.start)) {
            let mask = !diagonal.word(index as usize) & std::mem::replace(&mut wanted, !0);
            let mut closed = [0; SLOTS];
            for (closed, &word) in closed.iter_mut().zip(&*taken) {
                *closed = lanes.extract(word, mask);
            }
            let (word, shift) = (filled / 64, filled % 64);
            self.gathered[word].iter_mut().zip(closed).for_each(|(out, bits)| *out |= bits << shift);
            filled += mask.count_ones() as usize;
            if filled > 64 * (word + 1) {
                self.gathered[word + 1] = closed.map(|bits| bits >> (64 - shift));
            }
        }
    }

    #[inline(always)]
    fn write_back<L: Lanes>(&self, start: Start, rows: usize, windows: &Words, columns: &mut Columns, gaps: Gaps<'_>) {
        for (slot, &window) in windows.iter().enumerate() {
            let (lift, upper) = (self.lift(slot % GROUPS), start.frame.upper + self.risen[slot % GROUPS]);
            let lower = !((!window & LOWER_MASK) << lift) & !(!0 << (LOWER_BITS + lift));
            let mut new = lower & !bits_at(&self.gathered, slot, LEAD + rows);
            while new != 0 {
                columns.take(slot, gaps.at(start.first_gap + rows + new.trailing_zeros() as usize));
                new &= new - 1;
            }
            let delay = (slot % L::COUNT * TILE) as u32;
            columns.take_all(slot, upper - delay, self.queues.iter().map(|queue| queue[slot]));
            let (end, top) = (upper + rows as u32, window >> LOWER_BITS);
            columns.take_all(slot, end, [top]);
            columns.top[slot] = end + (64 - top.leading_zeros());
        }
    }
}

//! Takes a stretch of rows through a band with the kernel: cuts the columns into windows and queues,
//! and writes them back only if every check held.

use std::array::from_fn;

use super::{
    BAND,
    columns::{Columns, GROUPS, SLOTS, Words, grow},
    diagonal::{Diagonal, Gaps},
    kernel::{PADDING, Pass, STEPS_PER_WORD, steps},
    windows::{Frame, LOWER_BITS, Margins, TILE, UPPER_BITS},
};
use crate::{
    position::three_rows::over_root_two,
    run::vector::{Lanes, funnel},
};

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
    closed: Vec<Words>,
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
    funnel(words[bit / 64][slot], words[bit / 64 + 1][slot], bit % 64)
}

/// The bits of `word` under `mask`, closed up. Each round moves down, by twice as far as the last,
/// the bits that still have so far to go. A caller's loop shares the work on the mask.
#[inline(always)]
pub(super) fn extract(word: u64, mut mask: u64) -> u64 {
    let (mut word, mut skipped) = (word & mask, !mask << 1);
    for round in 0..6 {
        let odd = (0..6).fold(skipped, |parity, step| parity ^ parity << (1 << step));
        let close_up = |bits: u64| bits & !odd | (bits & odd) >> (1 << round);
        (word, mask, skipped) = (close_up(word), close_up(mask), skipped & !odd);
    }
    word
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
            if above_windows
                || columns.free_below(slot, gaps.at(start.first_gap + self.lift(group)), diagonal).is_some()
            {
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
        self.gather(passed, queue_words + 2, columns, diagonal);

        let lifts: [usize; SLOTS] = from_fn(|slot| LEAD + self.lift(slot % GROUPS));
        let mut windows: Words = from_fn(|slot| {
            let upper = columns.window(slot, start.frame.upper + self.risen[slot % GROUPS]);
            self.gathered[0][slot] >> lifts[slot] & LOWER_MASK | upper << LOWER_BITS
        });
        let skips: Words = from_fn(|slot| (lifts[slot] + LOWER_BITS - slot % L::COUNT * TILE) as u64);
        self.queues.clear();
        for pair in self.gathered.windows(2).take(queue_words) {
            self.queues.push(from_fn(|slot| funnel(pair[0][slot], pair[1][slot], skips[slot] as usize % 64)));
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
    fn gather(&mut self, passed: std::ops::Range<u32>, words: usize, columns: &mut Columns, diagonal: &Diagonal) {
        self.gathered.clear();
        grow(&mut self.gathered, words + 2);
        // In pieces, and in two steps: a vector load of words that were only just stored would stall.
        const PIECE: usize = 16;
        grow(&mut self.closed, PIECE);
        let (mut filled, mut wanted, mut index) = (LEAD, !0 << (passed.start % 64), passed.start as usize / 64);
        let count = (passed.end / 64 - passed.start / 64) as usize + 1;
        for piece in columns.words_from(passed.start)[..count].chunks(PIECE) {
            let mut lengths = [0; PIECE];
            for ((taken, closed), length) in piece.iter().zip(&mut self.closed).zip(&mut lengths) {
                let mask = !diagonal.word(index) & std::mem::replace(&mut wanted, !0);
                closed.iter_mut().zip(taken).for_each(|(closed, &word)| *closed = extract(word, mask));
                (*length, index) = (mask.count_ones() as usize, index + 1);
            }
            for (closed, length) in self.closed[..piece.len()].iter().zip(lengths) {
                let (word, shift) = (filled / 64, filled % 64);
                self.gathered[word].iter_mut().zip(closed).for_each(|(out, bits)| *out |= bits << shift);
                filled += length;
                if filled > 64 * (word + 1) {
                    self.gathered[word + 1].iter_mut().zip(closed).for_each(|(out, bits)| *out = bits >> (64 - shift));
                }
            }
        }
    }

    #[inline(always)]
    fn write_back<L: Lanes>(&self, start: Start, rows: usize, windows: &Words, columns: &mut Columns, gaps: Gaps<'_>) {
        let uppers: [u32; SLOTS] = from_fn(|slot| start.frame.upper + self.risen[slot % GROUPS]);
        for (slot, &window) in windows.iter().enumerate() {
            let lift = self.lift(slot % GROUPS);
            let lower = !((!window & LOWER_MASK) << lift) & !(!0 << (LOWER_BITS + lift));
            let mut new = lower & !bits_at(&self.gathered, slot, LEAD + rows);
            while new != 0 {
                columns.take(slot, gaps.at(start.first_gap + rows + new.trailing_zeros() as usize));
                new &= new - 1;
            }
            columns.top[slot] = uppers[slot] + rows as u32 + (64 - (window >> LOWER_BITS).leading_zeros());
        }
        columns.take_all(from_fn(|slot| uppers[slot] - (slot % L::COUNT * TILE) as u32), &self.queues);
        columns.take_all(from_fn(|slot| uppers[slot] + rows as u32), &[from_fn(|slot| windows[slot] >> LOWER_BITS)]);
    }
}

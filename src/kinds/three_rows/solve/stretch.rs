//! Takes a *stretch* of consecutive rows through a band with the kernel: cuts the columns' bits into
//! the kernel's windows and queues, and writes them back only if every check held.

use std::{array::from_fn, ops::Range};

use super::{
    columns::Columns,
    diagonal::{Diagonal, Gaps},
    gather::gather,
    kernel::{Kernel, STEPS_PER_WORD, Squares, TRACE_WORDS, steps},
    layout::{BAND, ColumnWords, GROUPS, SLOTS, SQUARE, low_bits, slot},
    windows::{LOWER_BITS, Margins, UPPER_BITS, Windows},
};
use crate::{
    kinds::three_rows::terms::over_root_two,
    run::{
        first_where,
        vector::{Lanes, funnel},
    },
};

/// Empty bits before the gathered gaps, since a group starts to read its queue before it is busy.
const LEAD: usize = 8;

/// A thread's buffers for the kernel.
#[derive(Default)]
pub(super) struct Buffers {
    squares: Box<Squares>,
    /// For each column, which of the gaps that its lower window will pass are taken.
    gathered: Vec<ColumnWords>,
    queues: Vec<ColumnWords>,
    /// The kernel's trace of the last stretch that had one.
    pub trace: Vec<[ColumnWords; TRACE_WORDS]>,
}

pub(super) struct Stretch {
    pub first_row: u32,
    pub rows: usize,
    /// How far each group moves the upper window of a row.
    rises: [u64; GROUPS],
    /// The value at which each group's upper window starts.
    pub uppers: [u32; GROUPS],
    /// The lowest gap of any window: that of the first rows once they have left the band.
    first_gap: usize,
    /// How many gaps above that each group's lower window starts.
    pub lifts: [usize; GROUPS],
}

impl Stretch {
    /// The longest stretch of at most `wanted` rows from `first_row`. Near the diagonal it is short:
    /// no value may leave an upper window and enter a lower one within it.
    #[inline(always)]
    pub fn measure(
        first_row: u32,
        wanted: usize,
        margins: Margins,
        columns: &mut Columns,
        diagonal: &Diagonal,
    ) -> Option<Self> {
        let first = margins.windows(first_row, columns.start)?;
        let gaps = diagonal.gaps();
        let squares = most_squares(first, wanted / SQUARE, gaps);
        let lines: [u32; GROUPS + 1] = from_fn(|group| over_root_two(columns.start + (group * SQUARE) as u32));
        let rises = from_fn(|group| (lines[group + 1] - lines[group]).into());
        let uppers: [u32; GROUPS] = from_fn(|group| first.upper + lines[group] - lines[0]);
        let lifts = from_fn(|group| (GROUPS - group) * SQUARE - (lines[GROUPS] - lines[group]) as usize);
        let first_gap = first.lower.checked_sub(lifts[0])?;
        let fits = squares > 0
            && gaps.at(first_gap) >= columns.start + BAND
            && (0..SLOTS).all(|column| columns.top[column] < uppers[column / SQUARE] + UPPER_BITS as u32)
            && columns.is_full_below(lifts.map(|lift| gaps.at(first_gap + lift)), diagonal);
        fits.then_some(Self { first_row, rows: squares * SQUARE, rises, uppers, first_gap, lifts })
    }

    /// Passes `rows`, the stretch's words, through the band. If a value left its window, nothing is changed.
    #[inline(always)]
    pub fn run<L: Lanes>(
        &self,
        lanes: L,
        rows: &mut [u64],
        columns: &mut Columns,
        diagonal: &Diagonal,
        buffers: &mut Buffers,
        is_traced: bool,
    ) -> bool {
        let count = self.rows;
        let gaps = diagonal.gaps();
        let queue_words = steps(count / SQUARE).div_ceil(STEPS_PER_WORD);
        let gathered = room(&mut buffers.gathered, queue_words + 4);
        let queues = room(&mut buffers.queues, queue_words);
        let passed = gaps.at(self.first_gap)..gaps.at(self.gap_indices().end);
        gather(lanes, passed, LEAD, columns, diagonal, gathered);

        let uppers = columns.read(self.uppers);
        let lifts = ColumnWords::by_slot(|slot| (LEAD + self.lifts[slot % GROUPS]) as u64);
        let lower = |slot: usize| gathered[0][slot] >> lifts[slot] & low_bits(LOWER_BITS as u32);
        let mut windows = ColumnWords::by_slot(|slot| lower(slot) | uppers[slot] << LOWER_BITS);
        // Each group starts a square later than the one before.
        let skips = ColumnWords::by_slot(|slot| lifts[slot] + (LOWER_BITS as u64) - (slot % GROUPS * SQUARE) as u64);
        for (queue, pair) in queues.iter_mut().zip(gathered.windows(2)) {
            *queue = ColumnWords::by_slot(|slot| funnel(pair[0][slot], pair[1][slot], skips[slot] as usize % 64));
        }

        let kernel = Kernel { rises: &self.rises, columns: &mut windows, queues, squares: &mut buffers.squares };
        let squares = rows.as_chunks_mut().0;
        let held = if is_traced {
            buffers.trace.resize(queue_words, Default::default());
            kernel.run_traced(lanes, squares, buffers.trace.as_flattened_mut())
        } else {
            kernel.run(lanes, squares)
        };
        if !held {
            return false;
        }
        columns.fill_below(gaps.at(self.first_gap + count), self.first_row + count as u32, diagonal);
        columns.take_all(from_fn(|group| self.uppers[group] - (group * SQUARE) as u32), queues);
        self.write_back(&windows, gathered, columns, gaps);
        true
    }

    /// The gaps that any of its lower windows has.
    #[inline(always)]
    pub fn gap_indices(&self) -> Range<usize> {
        self.first_gap..self.first_gap + self.lifts[0] + self.rows + LOWER_BITS
    }

    /// The value that `bit` stands for in row `r`, in the columns of `group`.
    pub fn value(&self, group: usize, r: u32, bit: usize, gaps: Gaps<'_>) -> u32 {
        let rows_before_square = (r - self.first_row) as usize / SQUARE * SQUARE;
        match bit.checked_sub(LOWER_BITS) {
            Some(above) => self.uppers[group] + (rows_before_square + above) as u32,
            None => gaps.at(self.first_gap + self.lifts[group] + rows_before_square + bit),
        }
    }

    /// Takes what is in the columns' last `windows`.
    #[inline(always)]
    fn write_back(&self, windows: &ColumnWords, gathered: &[ColumnWords], columns: &mut Columns, gaps: Gaps<'_>) {
        let uppers = self.uppers.map(|upper| upper + self.rows as u32);
        let end = LEAD + self.rows;
        for column in 0..BAND {
            let slot = slot(column);
            let group = column as usize / SQUARE;
            let window = windows[slot];
            let lift = self.lifts[group] as u32;
            let lower = (window << lift | low_bits(lift)) & low_bits(LOWER_BITS as u32 + lift);
            let mut new = lower & !funnel(gathered[end / 64][slot], gathered[end / 64 + 1][slot], end % 64);
            while new != 0 {
                let value = gaps.at(self.first_gap + self.rows + new.trailing_zeros() as usize);
                columns.words(columns.index(value))[slot] |= 1 << ((value - columns.start) % 64);
                new &= new - 1;
            }
            columns.top[column as usize] = uppers[group] + (64 - (window >> LOWER_BITS).leading_zeros());
        }
        columns.take_all(uppers, &[ColumnWords::by_slot(|slot| windows[slot] >> LOWER_BITS)]);
    }
}

/// Through how many of the `wanted` squares the lower window stays below where the `first` upper one starts.
#[inline(always)]
fn most_squares(first: Windows, wanted: usize, gaps: Gaps<'_>) -> usize {
    let fits = |squares: usize| Windows { lower: first.lower + squares * SQUARE, ..first }.is_sound(0, gaps);
    if fits(wanted) {
        return wanted;
    }
    first_where(1..wanted as u64, |squares| !fits(squares as usize)) as usize - 1
}

/// `length` items of `buffer`, with whatever they last held.
#[inline(always)]
fn room(buffer: &mut Vec<ColumnWords>, length: usize) -> &mut [ColumnWords] {
    if buffer.len() < length {
        buffer.resize(length, ColumnWords::default());
    }
    &mut buffer[..length]
}

//! Tallies the distances of all the values in a stretch, from the kernel's trace of the bit that each one took.
//!
//! A column's trace has a byte for each row. Plain loops over 64 such bytes, which the compiler vectorises, turn each
//! into a *code* for its line and the floor of its distance, and count the codes. A value has a code only if that floor
//! is a common one and the value cannot be an extreme. The rest, a few in ten thousand, are tallied one by one.
//!
//! A word's row started so long ago that the lines are over 90 apart. So a value with a code is nearer to its own line.

use std::{array::from_fn, f64::consts::SQRT_2, ops::Range};

use super::{
    diagonal::Gaps,
    kernel::TRACE_WORDS,
    layout::{ColumnWords, SLOTS, SQUARE, slot},
    stretch::Stretch,
    windows::LOWER_BITS,
};
use crate::{
    kinds::three_rows::distances::{DistanceTally, LoserLine},
    run::vector::Lanes,
};

/// The rows whose bytes are worked on at once: a *batch*.
const BATCH: usize = 64;
type Bytes = [u8; BATCH];

/// A batch of each column. Vectors that straddled cache lines would be several times slower to load.
#[repr(align(64))]
struct BandBytes([Bytes; SLOTS]);

/// The floors that have codes. Those of the rising line come first.
const RISING_BINS: Range<i64> = -5..3;
const FALLING_BINS: Range<i64> = -3..9;
const FIRST_FALLING_CODE: u8 = (RISING_BINS.end - RISING_BINS.start) as u8;
const CODES: u8 = FIRST_FALLING_CODE + (FALLING_BINS.end - FALLING_BINS.start) as u8;
/// In the place of a code: for a value that has none, and for a row outside the stretch.
const RARE: u8 = 0x80;
const NO_ROW: u8 = 0x7f;

/// A value's *place* is its bit, less its row's number within the square. In a column, a place stands for the next value
/// or the next gap from one row to the next. The gaps at these places are looked up; at others they are rare.
const COMMON_PLACES: Range<u8> = 1..9;
/// The tables start so many rows before the stretch, and go on so many past it.
const BEFORE: usize = 48;
const AFTER: usize = 3 * BATCH;

/// The codes of one line that may be used: `count` of them, from `first`.
#[derive(Clone, Copy)]
struct Codes {
    first: u8,
    count: u8,
}

impl Codes {
    /// For the `inner` ones among a line's `bins`, whose codes start at `first_code`.
    fn of(inner: Range<i64>, bins: Range<i64>, first_code: u8) -> Self {
        let start = inner.start.clamp(bins.start, bins.end);
        let end = inner.end.clamp(start, bins.end);
        Self { first: first_code + (start - bins.start) as u8, count: (end - start) as u8 }
    }

    #[inline(always)]
    fn contains(self, code: u8) -> bool {
        code.wrapping_sub(self.first) < self.count
    }
}

/// A thread's tables for the falling line. Each entry is modulo 256.
#[derive(Default)]
pub(super) struct FallingTables {
    /// From the stretch's first gap on.
    gaps: Vec<u8>,
    /// For each of the band's first two columns and each row, the floor of the distance that p = 0 would have.
    floors: [Vec<u8>; 2],
}

impl FallingTables {
    #[inline(always)]
    fn fill(&mut self, stretch: &Stretch, start: u32, gaps: Gaps<'_>) {
        let length = BEFORE + stretch.rows + AFTER;
        self.gaps.resize(length, 0);
        for (byte, gap) in self.gaps[BEFORE..].iter_mut().zip(gaps.among(stretch.gap_indices())) {
            *byte = gap as u8;
        }
        for (q, floors) in (start..).zip(&mut self.floors) {
            // One whole byte and 56 bits of fraction. The rounding adds up to under 2^−43, so no floor changes.
            let distance = |r: u32| (LoserLine::Falling.distance([0, q, r]).0 >> 8) as u64;
            let step = distance(1).wrapping_sub(distance(0));
            let mut next = distance(stretch.first_row).wrapping_sub(step.wrapping_mul(BEFORE as u64));
            floors.resize(length, 0);
            for floor in floors {
                *floor = (next >> 56) as u8;
                next = next.wrapping_add(step);
            }
        }
    }
}

/// What turns the trace of one stretch into codes.
struct Coder<'a> {
    stretch: &'a Stretch,
    tables: &'a FallingTables,
    /// For each column, what turns a place in its upper window into a code.
    rising_shifts: [u8; SLOTS],
    rising: [Codes; SLOTS],
    falling: Codes,
}

impl<'a> Coder<'a> {
    #[inline(always)]
    fn new(stretch: &'a Stretch, start: u32, gaps: Gaps<'_>, tables: &'a FallingTables, tally: &DistanceTally) -> Self {
        let r = stretch.first_row;
        // Within a column, all distances from the rising line have the same fraction.
        let at_place_zero = |column: usize| {
            let p = stretch.uppers[column / SQUARE] - LOWER_BITS as u32;
            LoserLine::Rising.distance([p, start + column as u32, r])
        };
        let rising = from_fn(|column| {
            let fraction = at_place_zero(column).fraction();
            Codes::of(tally.inner_bins(r, LoserLine::Rising, fraction..=fraction), RISING_BINS, 0)
        });
        // Gaps that keep near their own line keep these distances so small that a byte tells them apart.
        let is_near = |index: usize| (f64::from(gaps.at(index)) - (1.0 + SQRT_2) * index as f64).abs() < 32.0;
        let fits_bytes = stretch.gap_indices().step_by(LOWER_BITS / 2).all(is_near);
        let inner = if fits_bytes { tally.inner_bins(r, LoserLine::Falling, 0..=u64::MAX) } else { 0..0 };
        Self {
            stretch,
            tables,
            rising_shifts: from_fn(|column| (at_place_zero(column).floor() - RISING_BINS.start) as u8),
            rising,
            falling: Codes::of(inner, FALLING_BINS, FIRST_FALLING_CODE),
        }
    }

    /// The codes of the `bits` that `column` took, in a batch from `offset` rows after the stretch's first.
    #[inline(always)]
    fn codes(&self, column: usize, offset: isize, bits: &Bytes) -> Bytes {
        let at = BEFORE.wrapping_add_signed(offset);
        let mut places = [0; BATCH];
        for row in 0..BATCH {
            places[row] = bits[row].wrapping_sub((row % SQUARE) as u8);
        }
        let gaps = &self.tables.gaps[at + self.stretch.lifts[column / SQUARE]..][..BATCH + COMMON_PLACES.end as usize];
        let mut values = [0; BATCH];
        for place in COMMON_PLACES {
            let gaps = batch_of(&gaps[place as usize..]);
            for row in 0..BATCH {
                values[row] |= gaps[row] & mask(places[row] == place);
            }
        }
        // Two columns and one row further on, the falling line is higher by exactly 1.
        let pairs = column / 2;
        let floors = *batch_of(&self.tables.floors[column % 2][at - pairs..]);
        let falling_shift = (i64::from(FIRST_FALLING_CODE) - FALLING_BINS.start - pairs as i64) as u8;
        let rising_shift = self.rising_shifts[column];
        let rising_codes = self.rising[column];
        let falling_codes = self.falling;
        let mut codes = [0; BATCH];
        // With a branch in the place of a mask, this loop would not be vectorised.
        for row in 0..BATCH {
            let rising = places[row].wrapping_add(rising_shift);
            let falling = values[row].wrapping_add(floors[row]).wrapping_add(falling_shift);
            let is_looked_up = places[row].wrapping_sub(COMMON_PLACES.start) < COMMON_PLACES.len() as u8;
            let is_rising = mask(bits[row] >= LOWER_BITS as u8) & mask(rising_codes.contains(rising));
            let is_falling = mask(is_looked_up) & mask(falling_codes.contains(falling));
            codes[row] = rising & is_rising | falling & is_falling | RARE & !(is_rising | is_falling);
        }
        // The later groups start late and end late.
        if offset < 0 {
            codes[..offset.unsigned_abs()].fill(NO_ROW);
        }
        let rows_left = self.stretch.rows.saturating_add_signed(-offset);
        if rows_left < BATCH {
            codes[rows_left..].fill(NO_ROW);
        }
        codes
    }
}

/// Adds each value of a `stretch` to `tally`, once the kernel has passed it through the band at `start`. Its rows are
/// all in one decade.
#[inline(always)]
pub(super) fn take_census(
    lanes: impl Lanes,
    stretch: &Stretch,
    start: u32,
    trace: &[[ColumnWords; TRACE_WORDS]],
    gaps: Gaps<'_>,
    tables: &mut FallingTables,
    tally: &mut DistanceTally,
) {
    tables.fill(stretch, start, gaps);
    let coder = Coder::new(stretch, start, gaps, tables, tally);
    let mut counts = [0; CODES as usize];
    let codes = &mut BandBytes([[0; BATCH]; SLOTS]).0;
    let all_bits = &mut BandBytes([[0; BATCH]; SLOTS]).0;
    for (batch, words) in trace.iter().enumerate() {
        transpose(words, all_bits);
        for (column, codes) in codes.iter_mut().enumerate() {
            let group = column / SQUARE;
            let offset = (batch * BATCH) as isize - (group * SQUARE) as isize;
            let bits = &all_bits[column];
            *codes = coder.codes(column, offset, bits);
            let mut rare = rare_rows(lanes, codes);
            while rare != 0 {
                let row = rare.trailing_zeros() as usize;
                let r = stretch.first_row + row.wrapping_add_signed(offset) as u32;
                tally.add(r, start + column as u32, &[stretch.value(group, r, bits[row].into(), gaps)]);
                rare &= rare - 1;
            }
        }
        for code in 0..CODES {
            counts[code as usize] += count_code(lanes, codes, code);
        }
    }
    let rising = RISING_BINS.map(|bin| (LoserLine::Rising, bin));
    let falling = FALLING_BINS.map(|bin| (LoserLine::Falling, bin));
    for ((line, bin), count) in rising.chain(falling).zip(counts) {
        if count > 0 {
            tally.add_inner(stretch.first_row, line, bin, count.into());
        }
    }
}

/// Puts each column's trace for a batch together. A vector that was loaded straight after its parts were stored would
/// have to wait for them, so all columns are done first.
#[inline(always)]
fn transpose(words: &[ColumnWords; TRACE_WORDS], all_bits: &mut [Bytes; SLOTS]) {
    for (column, bits) in (0..).zip(all_bits) {
        for (bytes, words) in bits.as_chunks_mut().0.iter_mut().zip(words) {
            *bytes = words[slot(column)].to_le_bytes();
        }
    }
}

/// A bit for each of `codes` that is [`RARE`].
#[inline(always)]
fn rare_rows(lanes: impl Lanes, codes: &Bytes) -> u64 {
    let mut flags = [0; BATCH];
    for row in 0..BATCH {
        flags[row] = codes[row] & RARE;
    }
    lanes.top_bits(&flags)
}

/// Out of line, or the compiler would widen each byte to the type of its caller's index.
#[inline(never)]
fn count_code(lanes: impl Lanes, codes: &[Bytes; SLOTS], code: u8) -> u32 {
    lanes.enter(
        #[inline(always)]
        || {
            let mut counts = [0u8; BATCH];
            // With the loops the other way round, the counts would go through memory for each column.
            for (row, count) in counts.iter_mut().enumerate() {
                *count = codes.iter().fold(0u8, |count, codes| count.wrapping_add(u8::from(codes[row] == code)));
            }
            counts.iter().fold(0u32, |sum, &count| sum.wrapping_add(count.into()))
        },
    )
}

#[inline(always)]
fn batch_of(bytes: &[u8]) -> &Bytes {
    bytes.first_chunk().expect("the tables go on past the stretch")
}

#[inline(always)]
fn mask(is_set: bool) -> u8 {
    if is_set { !0 } else { 0 }
}

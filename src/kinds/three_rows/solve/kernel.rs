//! The recurrence on words, with no branch: a value is the lowest bit that is clear in both its row
//! and its column, and is then set in both. [`windows`](super::windows) says what the bits stand for.
//!
//! Each group of four columns has a lane. In a *step* it does one *square*, of those columns by four rows, which the group
//! before it did one step earlier:
//!
//! ```text
//!            group 0   group 1   group 2   …
//! step t     square t  t − 1     t − 2
//! ```
//!
//! After a square the windows of its rows and columns shift. The bottom of a column's upper window
//! goes out to a *queue* of bits, and the top of its lower window comes in from there.
//!
//! The words are exact as long as each bit that is dropped from a window is set, and no value is
//! the top bit. That is checked for every square.
//!
//! The kernel keeps no value. If asked, it leaves a *trace*: for each column, a byte for each row, with the number of
//! the bit that was taken. A word of it serves two steps, so the rows of group g start at byte 4·g.

use super::{
    layout::{ColumnWords, GROUPS, SQUARE},
    windows::LOWER_BITS,
};
use crate::run::vector::Lanes;

/// More rows would not fit the cache, and would cost more to do again after a failed check.
pub(super) const MOST_ROWS: usize = 4096;
/// The steps that one word of a queue serves.
pub(super) const STEPS_PER_WORD: usize = 64 / SQUARE;
/// The words of a column's trace for those steps.
pub(super) const TRACE_WORDS: usize = STEPS_PER_WORD / 2;
const NIBBLE: u64 = (1 << SQUARE) - 1;
/// The bit at which the top [`SQUARE`] bits of a lower window start.
const GATE: u32 = (LOWER_BITS - SQUARE) as u32;
/// Where the first square is in [`Squares`]. There is room on both sides for idle groups to read and write.
const FIRST_SQUARE: usize = MOST_ROWS / SQUARE + 2 * GROUPS;

/// The first row of every square, then the second, and so on. The squares are in falling order, so that
/// the groups find their rows for a step side by side.
pub(super) struct Squares([[u64; FIRST_SQUARE + GROUPS]; SQUARE]);

impl Default for Squares {
    fn default() -> Self {
        Self([[0; _]; _])
    }
}

/// The steps that `squares` take, until the last group has caught up. The count is even.
pub(super) fn steps(squares: usize) -> usize {
    (squares + GROUPS - 1).next_multiple_of(2)
}

/// An array of `body` for each row or column of a square. A loop might not be unrolled, and then its vectors would leave the registers.
macro_rules! each {
    (|$index:ident| $body:expr) => {
        each!($index, $body, 0 1 2 3)
    };
    ($index:ident, $body:expr, $($value:literal)+) => {
        [$({ let $index: usize = $value; $body }),+]
    };
}

pub(super) struct Kernel<'a> {
    /// How far each group moves the upper window of a row.
    pub rises: &'a [u64; GROUPS],
    pub columns: &'a mut ColumnWords,
    /// The bits that enter each column at each step. They are replaced by those that leave it.
    pub queues: &'a mut [ColumnWords],
    pub squares: &'a mut Squares,
}

impl Kernel<'_> {
    /// Whether every value stayed in its windows. If not, `rows` are unchanged, and the columns and queues mean nothing.
    #[inline(always)]
    pub fn run(self, lanes: impl Lanes, rows: &mut [[u64; SQUARE]]) -> bool {
        self.run_as::<_, false>(lanes, rows, &mut [])
    }

    /// As [`Self::run`], with a `trace`. It is compiled apart, so that it takes no registers from that.
    #[inline(never)]
    pub fn run_traced(self, lanes: impl Lanes, rows: &mut [[u64; SQUARE]], trace: &mut [ColumnWords]) -> bool {
        lanes.enter(
            #[inline(always)]
            || self.run_as::<_, true>(lanes, rows, trace),
        )
    }

    #[inline(always)]
    fn run_as<L: Lanes, const TRACED: bool>(
        self,
        lanes: L,
        rows: &mut [[u64; SQUARE]],
        trace: &mut [ColumnWords],
    ) -> bool {
        let Self { rises, columns, queues, squares } = self;
        let squares = &mut squares.0;
        let count = rows.len();
        let used = FIRST_SQUARE + 1 - count..FIRST_SQUARE + 1;
        for (square, at) in rows.iter().rev().zip(used.clone()) {
            each!(|row| squares[row][at] = square[row]);
        }
        let mut registers = Registers::<L, TRACED>::new(lanes);
        each!(|row| registers.begin(row, &squares[row][FIRST_SQUARE..], &columns[row * GROUPS..]));
        let falls = &rises.map(|rise| SQUARE as u64 - rise);
        for (first, queue) in (0..steps(count)).step_by(STEPS_PER_WORD).zip(queues) {
            let end = steps(count).min(first + STEPS_PER_WORD);
            for word in queue.iter_mut() {
                *word = word.rotate_left(GATE);
            }
            for step in (first..end).step_by(2) {
                let [a, b, c, d] = squares;
                let near = FIRST_SQUARE - step - 2..FIRST_SQUARE - step + GROUPS;
                let rows = [&mut a[near.clone()], &mut b[near.clone()], &mut c[near.clone()], &mut d[near]];
                let trace = if TRACED { &mut trace[step / 2][..] } else { &mut [] };
                let mut memory = Memory { rows, columns, queue, rises, falls, trace };
                if step + 1 >= GROUPS && step + 1 < count {
                    registers.step(&mut memory, false, None);
                    registers.step(&mut memory, true, None);
                } else {
                    let mut busy = [0; GROUPS + 1];
                    busy[(step + 2).saturating_sub(count)..(step + 2).min(GROUPS + 1)].fill(!0);
                    registers.step(&mut memory, false, Some(&busy[1..]));
                    registers.step(&mut memory, true, Some(&busy));
                }
            }
            let unused = SQUARE * (first + STEPS_PER_WORD - end);
            for word in queue.iter_mut() {
                *word = word.rotate_right(GATE) >> unused;
            }
        }
        if !registers.checks_held() {
            return false;
        }
        for (square, at) in rows.iter_mut().rev().zip(used) {
            *square = each!(|row| squares[row][at]);
        }
        true
    }
}

/// What two steps work on.
struct Memory<'a> {
    /// Of [`Squares`]: the even step's rows start at 2, the odd one's at 1, and the next one's at 0.
    rows: [&'a mut [u64]; SQUARE],
    columns: &'a mut ColumnWords,
    queue: &'a mut ColumnWords,
    /// For each group, how far a row's upper window moves up, so that its bits shift down.
    rises: &'a [u64; GROUPS],
    /// How far its lower window moves down.
    falls: &'a [u64; GROUPS],
    /// A word for each column, if there is a trace.
    trace: &'a mut [u64],
}

/// The values of a square are done by antidiagonals, and its last three go with the first three of the
/// next. So there are always four values that do not wait on each other, which a CPU needs to keep busy.
struct Registers<L: Lanes, const TRACED: bool> {
    lanes: L,
    rows: [L::Vector; SQUARE],
    columns: [L::Vector; SQUARE],
    /// The trace of each of `columns`, in its square so far.
    traces: [L::Vector; SQUARE],
    /// The bits that were set in any row, for the check of the top bit.
    in_any_row: L::Vector,
    /// The bits that were set in every row once it was shifted down, which puts those that it drops at the [`GATE`].
    in_every_row: L::Vector,
    /// The bits that were set in every column. It drops its lowest ones.
    in_every_column: L::Vector,
}

impl<L: Lanes, const TRACED: bool> Registers<L, TRACED> {
    #[inline(always)]
    fn new(lanes: L) -> Self {
        let all = lanes.splat(!0);
        let none = lanes.splat(0);
        // A vector whose address is seen aligns the stack. Without one, spills straddle cache lines.
        std::hint::black_box(&mut lanes.splat(0));
        Self {
            lanes,
            rows: [none; _],
            columns: [none; _],
            traces: [none; _],
            in_any_row: none,
            in_every_row: all,
            in_every_column: all,
        }
    }

    /// Takes up row and column `index` of the next square, and does an antidiagonal.
    #[inline(always)]
    fn begin(&mut self, index: usize, row: &[u64], column: &[u64]) {
        let Self { lanes, rows, columns, traces, .. } = self;
        let across = |row: usize| (index + SQUARE - row) % SQUARE;
        rows[index] = lanes.load(row);
        columns[index] = lanes.load(column);
        let either = each!(|row| lanes.in_order(lanes.or(rows[row], columns[across(row)])));
        let least = each!(|row| lanes.in_order(lanes.clear(either[row], lanes.add(either[row], lanes.splat(1)))));
        each!(|row| {
            rows[row] = lanes.in_order(lanes.or(rows[row], least[row]));
            columns[across(row)] = lanes.in_order(lanes.or(columns[across(row)], least[row]));
        });
        if TRACED {
            traces[index] = lanes.splat(0);
            each!(|row| {
                let byte = lanes.shift_up(lanes.bit_number(least[row]), lanes.splat(8 * row as u64));
                traces[across(row)] = lanes.or(traces[across(row)], byte);
            });
        }
    }

    /// One square of each group. Those that are not `busy` keep their columns, and are not checked.
    #[inline(always)]
    fn step(&mut self, memory: &mut Memory<'_>, is_odd: bool, busy: Option<&[u64]>) {
        for group in (0..GROUPS).step_by(2 * L::COUNT) {
            self.square(memory, group, is_odd, busy);
            if L::COUNT < GROUPS {
                self.square(memory, group + L::COUNT, is_odd, busy);
            }
        }
    }

    /// Ends the squares of a vector of groups from `group` on, and begins those of the next vector.
    #[inline(always)]
    fn square(&mut self, memory: &mut Memory<'_>, group: usize, is_odd: bool, busy: Option<&[u64]>) {
        let lanes = self.lanes;
        let Memory { rows, columns, queue, rises, falls, trace } = memory;
        macro_rules! if_busy {
            ($new:expr, $old:expr) => {
                if let Some(busy) = busy { lanes.select(lanes.load(&busy[group..]), $new, $old) } else { $new }
            };
        }
        let first = if is_odd { 1 } else { 2 };
        let next_group = (group + L::COUNT) % GROUPS;
        let next = if next_group == 0 { first - 1 } else { first + next_group };
        let lower = lanes.splat((1 << LOWER_BITS) - 1);
        let nibble = lanes.splat(SQUARE as u64);
        // Even steps trade with the queue after the column's shift, and odd ones before it. So the
        // queue turns only once in two steps, and by a whole byte, which is one instruction.
        let gate = lanes.splat(NIBBLE << if is_odd { LOWER_BITS as u32 } else { GATE });
        each!(|index| {
            let row = self.rows[index];
            let column = self.columns[index];
            let slot = index * GROUPS + group;
            let lowered = lanes.shift_down(row, lanes.load(&rises[group..]));
            let raised = lanes.shift_up(row, lanes.load(&falls[group..]));
            lanes.store(lanes.select(lower, raised, lowered), &mut rows[index][first + group..]);
            self.in_any_row = if_busy!(lanes.in_order(lanes.or(self.in_any_row, row)), self.in_any_row);
            self.in_every_row = if_busy!(lanes.in_order(lanes.and(self.in_every_row, lowered)), self.in_every_row);
            self.in_every_column =
                if_busy!(lanes.in_order(lanes.and(self.in_every_column, column)), self.in_every_column);

            let column = if_busy!(if is_odd { column } else { lanes.shift_down(column, nibble) }, lanes.splat(0));
            let waiting = lanes.load(&queue[slot..]);
            let traded = lanes.and(lanes.xor(column, waiting), gate);
            let column = lanes.xor(column, traded);
            let waiting = lanes.in_order(lanes.xor(waiting, traded));
            let column = if is_odd { lanes.shift_down(column, nibble) } else { column };
            lanes.store(if_busy!(column, lanes.load(&columns[slot..])), &mut columns[slot..]);
            lanes.store(if is_odd { lanes.rotate_down(waiting, 8) } else { waiting }, &mut queue[slot..]);

            if TRACED {
                let bytes = self.traces[index];
                let word = if is_odd {
                    lanes.or(lanes.load(&trace[slot..]), lanes.shift_up(bytes, lanes.splat(32)))
                } else {
                    bytes
                };
                lanes.store(word, &mut trace[slot..]);
            }
            self.begin(index, &rows[index][next..], &columns[index * GROUPS + next_group..]);
        });
    }

    #[inline(always)]
    fn checks_held(&self) -> bool {
        let mut any_row = [0; GROUPS];
        let mut every_row = [0; GROUPS];
        let mut every_column = [0; GROUPS];
        self.lanes.store(self.in_any_row, &mut any_row);
        self.lanes.store(self.in_every_row, &mut every_row);
        self.lanes.store(self.in_every_column, &mut every_column);
        (0..L::COUNT)
            .all(|lane| any_row[lane] >> 63 == 0 && every_row[lane] >> GATE & every_column[lane] & NIBBLE == NIBBLE)
    }
}

//! The recurrence on words, with no branch: a cell sets the lowest bit that is clear in both its row
//! and its column.
//!
//! Each lane holds four columns, and works on a tile of four rows, which it then hands to the next
//! lane. After each tile a column moves up: the bottom of its upper window goes out to a queue, and
//! the top of its lower window comes in from one.
//!
//! ```text
//!            lane 0   lane 1   lane 2   lane 3
//! step t     tile t   t − 1    t − 2    t − 3
//! ```
//!
//! The words are exact as long as each bit that leaves a window is set, and no cell takes the top
//! bit. That is checked for every tile.

use std::array::from_fn;

use super::{
    columns::{GROUPS, Words},
    windows::{LOWER_BITS, TILE},
};
use crate::run::vector::Lanes;

/// The tiles before and after a stretch, which idle lanes read and write.
pub(super) const PADDING: usize = GROUPS + 2;
/// The steps that one word of a queue serves.
pub(super) const STEPS_PER_WORD: usize = 64 / TILE;
const NIBBLE: u64 = (1 << TILE) - 1;
/// Where in its word a queue meets the column.
const GATE: u64 = (LOWER_BITS - TILE) as u64;

/// The work for one vector of a band's groups.
pub(super) struct Pass<'a> {
    pub first_group: usize,
    /// How far each group moves the upper window of a row.
    pub rises: &'a [u64; GROUPS],
    /// The rows, with [`PADDING`].
    pub tiles: &'a mut [[u64; TILE]],
    pub columns: &'a mut Words,
    /// The bits that enter each column at each step. They are replaced by those that leave it.
    pub queues: &'a mut [Words],
}

struct Registers<V> {
    rows: [V; TILE],
    columns: [V; TILE],
    queues: [V; TILE],
    in_every_row: V,
    in_any_row: V,
    in_every_column: V,
}

/// The steps that `tiles` take, with an even number of idle ones or an odd one more.
pub(super) fn steps<L: Lanes>(tiles: usize) -> usize {
    (tiles + L::COUNT).next_multiple_of(2)
}

impl Pass<'_> {
    /// Whether every value stayed in its windows. If not, what was written means nothing.
    #[inline(always)]
    pub fn run<L: Lanes>(self, lanes: L) -> bool {
        let Self { first_group, tiles, columns, queues, .. } = self;
        let (count, all, none) = (tiles.len() - 2 * PADDING, lanes.splat(!0), lanes.splat(0));
        // A vector whose address is seen aligns the stack. Without one, spills straddle cache lines.
        std::hint::black_box(&mut lanes.splat(0));
        let rises = &self.rises[first_group..];
        let shifts = [lanes.load(rises), lanes.load(&self.rises.map(|rise| TILE as u64 - rise)[first_group..])];
        let slots = |column: usize| column * GROUPS + first_group..;
        let mut state = Registers {
            rows: [none; TILE],
            columns: [none; TILE],
            queues: [none; TILE],
            in_every_row: all,
            in_any_row: none,
            in_every_column: all,
        };
        (0..TILE).for_each(|column| state.columns[column] = lanes.load(&columns[slots(column)]));
        for (first, queue) in (0..steps::<L>(count)).step_by(STEPS_PER_WORD).zip(queues) {
            for column in 0..TILE {
                state.queues[column] = lanes.rotate_down(lanes.load(&queue[slots(column)]), 64 - GATE);
            }
            let end = steps::<L>(count).min(first + STEPS_PER_WORD);
            for step in (first..end).step_by(2) {
                let near = &mut tiles[PADDING + step - L::COUNT..][..L::COUNT + 2];
                if step + 1 >= L::COUNT && step + 1 < count {
                    near[0] = state.tile(lanes, shifts, near[L::COUNT], false, None);
                    near[1] = state.tile(lanes, shifts, near[L::COUNT + 1], true, None);
                } else {
                    let busy = |step: usize| -> [u64; GROUPS] {
                        from_fn(|lane| if (lane..lane + count).contains(&step) { !0 } else { 0 })
                    };
                    near[0] = state.tile(lanes, shifts, near[L::COUNT], false, Some(lanes.load(&busy(step))));
                    near[1] = state.tile(lanes, shifts, near[L::COUNT + 1], true, Some(lanes.load(&busy(step + 1))));
                }
            }
            let unused = lanes.splat((TILE * (first + STEPS_PER_WORD - end)) as u64);
            for column in 0..TILE {
                let left = lanes.shift_down(lanes.rotate_down(state.queues[column], GATE), unused);
                lanes.store(left, &mut queue[slots(column)]);
            }
        }
        (0..TILE).for_each(|column| lanes.store(state.columns[column], &mut columns[slots(column)]));

        let mut checks = [[0; GROUPS]; 3];
        lanes.store(state.in_every_row, &mut checks[0]);
        lanes.store(state.in_any_row, &mut checks[1]);
        lanes.store(state.in_every_column, &mut checks[2]);
        (0..L::COUNT).all(|lane| {
            let [in_every_row, in_any_row, in_every_column] = checks.map(|check| check[lane]);
            let left_the_rows = in_every_row >> (GATE + rises[lane]);
            left_the_rows & in_every_column & NIBBLE == NIBBLE && in_any_row >> 63 == 0
        })
    }
}

impl<V: Copy> Registers<V> {
    /// One step: takes a tile's rows into the first lane, and returns those that left the last.
    /// Lanes that are not `busy` change nothing.
    #[inline(always)]
    fn tile<L: Lanes<Vector = V>>(
        &mut self,
        lanes: L,
        [rise, fall]: [V; 2],
        mut rows: [u64; TILE],
        is_odd: bool,
        busy: Option<V>,
    ) -> [u64; TILE] {
        let (one, lower, nibble) = (lanes.splat(1), lanes.splat((1 << LOWER_BITS) - 1), lanes.splat(TILE as u64));
        macro_rules! if_busy {
            ($new:expr, $old:expr) => {
                if let Some(busy) = busy { lanes.select(busy, $new, $old) } else { $new }
            };
        }
        let mut columns = self.columns;
        macro_rules! cells {
            ($($row:literal $column:literal),+) => { $({
                let (row, column) = (&mut self.rows[$row], &mut columns[$column]);
                if $column == 0 {
                    (*row, rows[$row]) = lanes.pass(*row, rows[$row]);
                }
                let either = lanes.or(*row, *column);
                let least = lanes.clear(either, lanes.add(either, one));
                (*row, *column) = (lanes.or(*row, least), lanes.or(*column, least));
                if $column == TILE - 1 {
                    self.in_every_row = if_busy!(lanes.and(self.in_every_row, *row), self.in_every_row);
                    self.in_any_row = if_busy!(lanes.or(self.in_any_row, *row), self.in_any_row);
                    *row = lanes.select(lower, lanes.shift_up(*row, fall), lanes.shift_down(*row, rise));
                }
            })+ };
        }
        // Along antidiagonals, so that neighbouring instructions do not wait on each other.
        cells!(0 0, 0 1, 1 0, 0 2, 1 1, 2 0, 0 3, 1 2, 2 1, 3 0, 1 3, 2 2, 3 1, 2 3, 3 2, 3 3);
        // Even steps trade with the queue after the shift, and odd ones before it. So the queue
        // turns only once in two steps, and by a whole byte, which is one instruction.
        let gate = lanes.splat(NIBBLE << if is_odd { LOWER_BITS as u64 } else { GATE });
        for ((held, queue), column) in self.columns.iter_mut().zip(&mut self.queues).zip(columns) {
            self.in_every_column = if_busy!(lanes.and(self.in_every_column, column), self.in_every_column);
            let column = if_busy!(if is_odd { column } else { lanes.shift_down(column, nibble) }, lanes.splat(0));
            let traded = lanes.and(lanes.xor(column, *queue), gate);
            let (column, rest) = (lanes.xor(column, traded), lanes.xor(*queue, traded));
            *held = if_busy!(if is_odd { lanes.shift_down(column, nibble) } else { column }, *held);
            *queue = if is_odd { lanes.rotate_down(rest, 8) } else { rest };
        }
        rows
    }
}

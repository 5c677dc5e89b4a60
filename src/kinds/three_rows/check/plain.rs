//! The recurrence, written plainly. It shares no code with the solver, and assumes no bound on
//! where values lie.

use crate::kinds::{common::periods::Row, three_rows::terms::FreeValues};

/// The claimed first values. Each is checked in its own column, which needs only earlier ones.
pub(super) struct Firsts {
    /// For each value, the row that has it first.
    rows: Vec<u32>,
}

impl Firsts {
    pub fn new(rows: &[Row]) -> Self {
        let mut owners = vec![u32::MAX; 2 * rows.len() + 64];
        for row in rows.iter().rev() {
            owners[row.first as usize] = row.r as u32;
        }
        Self { rows: owners }
    }

    /// The positive values that no row before `column` has first.
    pub fn gaps(&self, column: u32) -> Vec<u32> {
        (0..self.rows.len() as u32).filter(|&value| !self.bars(value, column)).collect()
    }

    /// Whether `value` is 0, or a row before `r` has it first.
    pub fn bars(&self, value: u32, r: u32) -> bool {
        value == 0 || self.rows.get(value as usize).is_some_and(|&row| row < r)
    }
}

/// What the word of row `r` stands for before `column`, by docs/format-three-rows.md.
pub(super) fn expand(word: u64, r: u32, column: u32, gaps: &[u32]) -> Option<FreeValues> {
    let line = r / 4 * 4 + (u64::from(column) * u64::from(column) / 2).isqrt() as u32;
    let lower = line.checked_sub(column + 4)? as usize;
    let upper = line.checked_sub(27)?;
    let gaps = gaps.get(lower..lower + 25).filter(|gaps| gaps[24] < upper)?;
    let value = |bit: u32| if bit < 24 { gaps[bit as usize] } else { upper + bit - 24 };
    let first = word.trailing_zeros().min(24);
    let end = (64 - word.leading_zeros()).max(24);
    let holes = (first..end).filter(|bit| word >> bit & 1 == 0).map(value).collect();
    Some(FreeValues { low: gaps[first as usize], high: upper + end - 24, holes })
}

/// The values that one column has taken.
#[derive(Default)]
pub(super) struct Column {
    pub q: u32,
    /// By p − q.
    taken: Vec<bool>,
    /// Each value from `q` up to here is taken, or barred to all later rows.
    least: u32,
}

impl Column {
    pub fn begin(&mut self, q: u32) {
        self.taken.fill(false);
        self.q = q;
        self.least = q;
    }

    pub fn take(&mut self, value: u32) {
        let offset = (value - self.q) as usize;
        if self.taken.len() <= offset {
            self.taken.resize(offset + 1, false);
        }
        self.taken[offset] = true;
    }

    fn allows(&self, value: u32) -> bool {
        value >= self.q && self.taken.get((value - self.q) as usize) != Some(&true)
    }

    /// The least value that is neither taken nor barred to row `r`. Rows come in rising order.
    pub fn least_off_diagonal(&mut self, r: u32, firsts: &Firsts) -> u32 {
        while !self.allows(self.least) || firsts.bars(self.least, r) {
            self.least += 1;
        }
        self.least
    }

    /// f(q, r), which the row and the column both take.
    pub fn value(&mut self, r: u32, free: &mut FreeValues, firsts: &Firsts) -> u32 {
        let mut value = self.least_off_diagonal(r, firsts);
        if value < free.low {
            let passed = (value + 1..free.low).filter(|&passed| !firsts.bars(passed, r));
            free.holes.splice(..0, passed);
            free.low = value;
        } else if let Some(index) = free.holes.iter().position(|&hole| self.allows(hole)) {
            value = free.holes.remove(index);
        } else {
            while !self.allows(free.high) {
                free.holes.push(free.high);
                free.high += 1;
            }
            value = free.high;
            free.high += 1;
        }
        self.take(value);
        value
    }
}

/// Whether row `r` may take the same values from `column` on in both states.
pub(super) fn same_values(a: &FreeValues, b: &FreeValues, r: u32, column: u32, firsts: &Firsts) -> bool {
    let is_free = |free: &FreeValues, value: u32| match value < free.low {
        true => !firsts.bars(value, r),
        false => value >= free.high || free.holes.contains(&value),
    };
    let lows = a.low.min(b.low)..a.low.max(b.low);
    let highs = a.high.min(b.high)..a.high.max(b.high);
    let doubtful = lows.chain(highs).chain(a.holes.iter().chain(&b.holes).copied());
    doubtful.filter(|&value| value >= column).all(|value| is_free(a, value) == is_free(b, value))
}

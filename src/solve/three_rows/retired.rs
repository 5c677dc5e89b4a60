//! What the rows with proved periods take in every later column.

use std::collections::BTreeMap;

use super::{
    BAND,
    columns::{SLOTS, Words, slot},
};
use crate::position::three_rows::Ending;

pub(super) struct Retired {
    /// The rows whose periods divide the band take the same values in each, counted from its start.
    /// The last word is empty.
    pattern: Vec<Words>,
    /// The few other rows.
    off_beat: Vec<Ending>,
    /// For each period, the highest offset of any row.
    highest: BTreeMap<u32, u32>,
}

impl Retired {
    pub fn new() -> Self {
        Self { pattern: vec![[0; SLOTS]], off_beat: Vec::new(), highest: BTreeMap::new() }
    }

    pub fn add(&mut self, ending: &Ending) {
        let Ending::Periodic { start, offsets } = ending else { return };
        let (period, top) = (offsets.len() as u32, offsets.iter().fold(0, |top, &offset| top.max(offset as u32)));
        let highest = self.highest.entry(period).or_default();
        *highest = top.max(*highest);
        if !BAND.is_multiple_of(period) {
            return self.off_beat.push(ending.clone());
        }
        self.pattern.resize(self.pattern.len().max((top + BAND) as usize / 64 + 2), [0; SLOTS]);
        let phase = BAND - (start % u64::from(BAND)) as u32;
        for (index, &offset) in (0..BAND).zip(offsets.iter().cycle().skip(phase as usize)) {
            let bit = index as usize + offset as usize;
            self.pattern[bit / 64][slot(index)] |= 1 << (bit % 64);
        }
    }

    pub fn pattern(&self) -> &[Words] {
        &self.pattern
    }

    pub fn off_beat(&self) -> &[Ending] {
        &self.off_beat
    }

    /// Above every offset.
    pub fn top(&self) -> u32 {
        self.highest.values().max().map_or(0, |highest| highest + 1)
    }

    /// Whether what is taken at offsets from `least_offset` up repeats every `stride` columns.
    pub fn repeats(&self, stride: u32, least_offset: u32) -> bool {
        self.highest.iter().all(|(&period, &highest)| highest < least_offset || stride.is_multiple_of(period))
    }
}

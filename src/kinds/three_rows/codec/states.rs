//! Blocks of a checkpoint: the horizon so far, a word for each row, and then the listed rows.

use std::ops::Range;

use super::numbers::{NumberReader, NumberWriter, head};
use crate::{
    file::{Fault, words},
    kinds::three_rows::terms::{FreeValues, ListedRow, RowStates},
    run::Result,
};

/// The payload for `states`.
pub fn encode(states: &RowStates, horizon: u32) -> Result<Vec<u8>> {
    let mut writer = NumberWriter(states.words.iter().flat_map(|word| word.to_le_bytes()).collect());
    for ListedRow { free, ended, .. } in &states.listed {
        let numbers = [ended.unwrap_or(0), free.low, free.high, free.holes.len() as u32];
        for &number in numbers.iter().chain(&free.holes) {
            writer.unsigned(number.into());
        }
    }
    writer.finish(&[horizon])
}

/// The horizon in the columns before the block's.
pub fn horizon(payload: &[u8]) -> Result<u32, Fault> {
    head(payload).map(|[horizon]| horizon)
}

/// The states of `rows` before `column`.
pub fn decode(payload: &[u8], rows: Range<u32>, column: u32) -> Result<RowStates, Fault> {
    let mut reader = NumberReader::new(payload, 1)?;
    let words: Vec<u64> = words(reader.bytes(8 * rows.len())?).collect();
    let mut listed = Vec::new();
    for (r, _) in rows.clone().zip(&words).filter(|&(_, &word)| word == RowStates::LISTED) {
        let mut next = || reader.unsigned(u64::from(column + r) + 2).map(|number| number as u32);
        let ended = next()?;
        let low = next()?;
        let high = next()?;
        let count = next()?;
        let holes: Vec<u32> = (0..count).map(|_| next()).collect::<Result<_, _>>()?;
        let floor = if ended == 0 { low.max(column) } else { low };
        let in_order = holes.iter().chain([&high]).is_sorted_by(|hole, next| hole < next);
        if !in_order || low == 0 || floor > *holes.first().unwrap_or(&high) || ended >= column {
            return Err("holds a state that its row cannot have");
        }
        listed.push(ListedRow { r, free: FreeValues { low, high, holes }, ended: (ended > 0).then_some(ended) });
    }
    reader.finish()?;
    Ok(RowStates { first_row: rows.start, words, listed })
}

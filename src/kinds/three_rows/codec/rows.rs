//! Blocks of first values, of endings, and of the horizon. The first two start with their extremes,
//! so that a search can pass them by without unpacking them.

use std::ops::{Range, RangeInclusive};

use super::numbers::{NumberReader, NumberWriter, head};
use crate::{
    file::Fault,
    kinds::common::periods::{Ending, Row},
    run::Result,
};

const WRONG_EXTREMES: Fault = "does not have the extremes that it states";

/// The last column that an ending of row `r` may name. Real ones are near √2·r.
fn latest_column(r: u64) -> u64 {
    2 * r + 1024
}

fn extremes(numbers: impl IntoIterator<Item = u64>) -> [u32; 2] {
    numbers.into_iter().fold([u32::MAX, 0], |[least, most], number| [least.min(number as u32), most.max(number as u32)])
}

/// The payload for the first values of consecutive rows.
pub fn encode_firsts(firsts: &[u32]) -> Result<Vec<u8>> {
    let mut writer = NumberWriter::default();
    let mut previous = 0;
    for &first in firsts {
        writer.near(previous, first.into());
        previous = first.into();
    }
    writer.finish(&extremes(firsts.iter().map(|&first| first.into())))
}

/// The least and the greatest first value in a block.
pub fn first_extremes(payload: &[u8]) -> Result<RangeInclusive<u64>, Fault> {
    head(payload).map(|[least, most]| least.into()..=most.into())
}

/// The first values of `rows`.
pub fn decode_firsts(payload: &[u8], rows: Range<u32>) -> Result<Vec<u32>, Fault> {
    let mut reader = NumberReader::new(payload, 2)?;
    let mut previous = 0;
    let mut firsts = Vec::with_capacity(rows.len());
    for r in rows.map(u64::from) {
        previous = reader.near(previous, r + 1..=2 * r + 1)?;
        firsts.push(previous as u32);
    }
    reader.finish()?;
    if head(payload)? == extremes(firsts.iter().map(|&first| first.into())) { Ok(firsts) } else { Err(WRONG_EXTREMES) }
}

/// The extremes of a block of endings.
pub struct EndingExtremes {
    /// Of their columns.
    pub columns: RangeInclusive<u64>,
    /// Of their offsets. It is empty if every row ends.
    pub offsets: RangeInclusive<u64>,
}

fn ending_head<'a>(endings: impl Iterator<Item = &'a Ending> + Clone) -> [u32; 4] {
    let [first, last] = extremes(endings.clone().map(Ending::column));
    let [least, most] = extremes(endings.flat_map(Ending::offsets).copied());
    [first, last, least, most]
}

/// The payload for the endings of consecutive rows.
pub fn encode_endings(rows: &[Row]) -> Result<Vec<u8>> {
    let mut writer = NumberWriter::default();
    let mut column = 0;
    let mut offset = 0;
    for Row { r, ending, reach, .. } in rows {
        writer.unsigned(ending.offsets().len() as u64);
        writer.near(column, ending.column());
        column = ending.column();
        if ending.offsets().is_empty() {
            writer.near(2 * r, *reach);
        }
        for &next in ending.offsets() {
            writer.near(offset, next);
            offset = next;
        }
    }
    writer.finish(&ending_head(rows.iter().map(|row| &row.ending)))
}

/// The extremes that a block of endings states.
pub fn ending_extremes(payload: &[u8]) -> Result<EndingExtremes, Fault> {
    let [first, last, least, most] = head(payload)?.map(u64::from);
    Ok(EndingExtremes { columns: first..=last, offsets: least..=most })
}

/// The ending and the reach of each of `rows`.
pub fn decode_endings(payload: &[u8], rows: Range<u32>) -> Result<Vec<(Ending, u64)>, Fault> {
    let mut reader = NumberReader::new(payload, 4)?;
    let mut column = 0;
    let mut offset = 0;
    let mut endings = Vec::with_capacity(rows.len());
    for r in rows.map(u64::from) {
        let period = reader.unsigned(latest_column(r))?;
        column = reader.near(column, r..=latest_column(r))?;
        let mut offsets = Vec::new();
        for _ in 0..period {
            offset = reader.near(offset, 1..=r + 1)?;
            offsets.push(offset);
        }
        endings.push(match offsets.iter().copied().max() {
            Some(top) => (Ending::Periodic { start: column, offsets }, column + top),
            None => (Ending::Ends { q: column }, reader.near(2 * r, column + 1..=column + r + 2)?),
        });
    }
    reader.finish()?;
    if head(payload)? == ending_head(endings.iter().map(|both| &both.0)) { Ok(endings) } else { Err(WRONG_EXTREMES) }
}

/// The payload for the horizon.
pub fn encode_horizon(horizon: u32) -> [u8; 4] {
    horizon.to_le_bytes()
}

/// The horizon of a table whose rows go up to `last_row`.
pub fn decode_horizon(payload: &[u8], last_row: u32) -> Result<u64, Fault> {
    let horizon = payload.try_into().map(u32::from_le_bytes).map_err(|_| "has the wrong length")?;
    let possible = horizon > last_row && u64::from(horizon) <= latest_column(last_row.into());
    if possible { Ok(horizon.into()) } else { Err("holds an impossible horizon") }
}

//! Checks one tail against its children, by the rules alone.
//!
//! No offset is above the tail's cells + 1, so what the rules ask of a column depends on that many columns before it,
//! and on the children in it. Once the tail and its children all repeat, so does that question. Hence a check of
//! those columns, and of one common period more, is a proof for every q.

use std::sync::Arc;

use crate::{
    kinds::tails::{
        codec::StoredTails,
        terms::{MAX_COLUMNS, Offsets, Tails},
    },
    run::{Result, Run},
};

/// Columns that are checked together. Their marks stay in the cache.
const COLUMNS: usize = 128;
/// Marks that are searched together.
const GROUP: usize = 16;

/// Gives the offsets of the tail of a rank.
pub(super) type Read<'a> = &'a (dyn Fn(usize) -> Result<Arc<Offsets>> + Sync);

/// The rank that each bite from the tail of these `rows` leaves. The first ones cut its first row to 0, 1, 2 and so on.
fn children(tails: &Tails, rows: &[u64]) -> Vec<usize> {
    let bites = (0..rows.len()).flat_map(|row| (0..rows[row]).map(move |left| (row, left)));
    let after = |(row, left): (usize, u64)| {
        let (above, bitten) = rows.split_at(row);
        tails.rank(&Vec::from_iter(above.iter().copied().chain(bitten.iter().map(|&length| length.min(left)))))
    };
    bites.map(after).collect()
}

/// Returns the number of columns that it checked.
pub(super) fn check(stored: &StoredTails, read: Read<'_>, rank: usize, run: &Run) -> Result<u64> {
    let rows = stored.tails.rows(rank);
    let own = read(rank)?;
    let fault = |what: &str| {
        let name = Vec::from_iter(rows.iter().map(u64::to_string)).join(",");
        Err(stored.container.damaged(format_args!("the tail {name} {what}")))
    };
    let children = children(&stored.tails, &rows).into_iter().map(read);
    let children = children.collect::<Result<Vec<_>>>()?;
    let cuts = Vec::from_iter((0..rows[0]).zip(&children).filter_map(|(q, cut)| Some((q, q + cut.at(q)?))));
    match (cuts.iter().any(|(q, p)| p == q), own.at(rows[0])) {
        (true, None) => return Ok(1),
        (true, Some(_)) => return fault("has P-positions, but a move in the first row wins from each"),
        (false, None) => return fault("has no P-position, but no move in the first row always wins"),
        (false, Some(_)) => {}
    }
    if !is_shortest(&own) {
        return fault("does not have its least period, from its earliest start");
    }
    let width = (children.len() + 2).next_multiple_of(GROUP);
    let Some(end) = own.end().map(|last| last + 1).or_else(|| end_of_proof(&own, &children, width as u64)) else {
        return fault("and its children have no common period within the limit");
    };
    // Marks on the p that a move in the second row wins from, counted from the first column at hand; and for each
    // column, on the offsets that a move in the tail does. The empty board is no position.
    let mut second_row = vec![0u8; COLUMNS + width];
    let mut in_tail = vec![0u8; COLUMNS * width];
    let shorter = cuts.iter().map(|&(_, p)| p).chain([0]).filter_map(|p| p.checked_sub(rows[0]));
    for offset in shorter {
        second_row[offset as usize] = 1;
    }
    for first in (rows[0]..end).step_by(COLUMNS) {
        run.check_cancelled()?;
        in_tail.fill(0);
        for child in &children {
            mark(child, first, &mut in_tail, width);
        }
        for (column, (q, in_tail)) in (first..end).zip(in_tail.chunks(width)).enumerate() {
            match first_unmarked(in_tail, &second_row[column..]) {
                Some(offset) if own.at(q) == Some(offset as u64) => second_row[column + offset] = 1,
                _ => return fault(&format!("does not follow the rules under a second row of {q}")),
            }
        }
        second_row.copy_within(COLUMNS.., 0);
        second_row[width..].fill(0);
    }
    Ok(end - rows[0])
}

/// Marks the offsets of `child` from column `first` on, with `width` marks a column.
fn mark(child: &Offsets, first: u64, marks: &mut [u8], width: usize) {
    let mut start = 0;
    let mut mark_all = |offsets: &[u16]| {
        for &offset in &offsets[..offsets.len().min(COLUMNS - start)] {
            marks[start * width + usize::from(offset)] = 1;
            start += 1;
        }
        start < COLUMNS
    };
    mark_all(child.lead().get((first - child.first()) as usize..).unwrap_or_default());
    if let Some(phase) = first.saturating_sub(child.settled()).checked_rem(child.cycle().len() as u64) {
        mark_all(&child.cycle()[phase as usize..]);
        while mark_all(child.cycle()) {}
    }
}

fn first_unmarked(marks: &[u8], more: &[u8]) -> Option<usize> {
    let groups = marks.as_chunks::<GROUP>().0.iter().zip(more.as_chunks().0);
    let unmarked =
        groups.map(|(&a, &b)| (u128::from_le_bytes(a) | u128::from_le_bytes(b)) ^ u128::from_le_bytes([1; GROUP]));
    let (group, bits) = unmarked.enumerate().find(|&(_, bits)| bits != 0)?;
    Some(GROUP * group + bits.trailing_zeros() as usize / 8)
}

fn is_shortest(offsets: &Offsets) -> bool {
    let cycle = offsets.cycle();
    let period = offsets.cycle().len();
    let repeats_after =
        |shorter: usize| period.is_multiple_of(shorter) && cycle[shorter..] == cycle[..period - shorter];
    period == 0 || offsets.lead().last() != cycle.last() && !(1..=period / 2).any(repeats_after)
}

/// The column after the last that a proof of the period of `own` must check.
fn end_of_proof(own: &Offsets, children: &[Arc<Offsets>], width: u64) -> Option<u64> {
    let mut settled = 0;
    let mut common = 1;
    for offsets in children.iter().map(Arc::as_ref).chain([own]) {
        let period = offsets.cycle().len().max(1) as u64;
        common = (common..=2 * MAX_COLUMNS).step_by(common as usize).find(|it| it.is_multiple_of(period))?;
        settled = offsets.settled().max(settled);
    }
    Some(settled + width + common)
}

//! Checks one tail against its children, by the rules alone.
//!
//! No offset is above the tail's cells + 1, so what the rules ask of a column depends on that many columns before it,
//! and on the children in it. Once the tail and its children all repeat, so does that question. Hence a check of
//! those columns, and of one common period more, is a proof for every q.

use crate::{
    position::tails::{MAX_COLUMNS, Offsets, Tails},
    run::{Result, Run},
    table::tails::StoredTails,
};

/// Columns that are checked together. Their marks stay in the cache.
const COLUMNS: usize = 64;

/// The rank that each bite from the tail of these `rows` leaves. The first ones cut its first row to 0, 1, 2 and so on.
pub(super) fn children(tails: &Tails, rows: &[u64]) -> Vec<usize> {
    let bites = (0..rows.len()).flat_map(|row| (0..rows[row]).map(move |left| (row, left)));
    let after = |(row, left): (usize, u64)| {
        let (above, bitten) = rows.split_at(row);
        tails.rank(&Vec::from_iter(above.iter().copied().chain(bitten.iter().map(|&length| length.min(left)))))
    };
    bites.map(after).collect()
}

/// Returns the number of columns that it checked.
pub(super) fn check(stored: &StoredTails, rank: usize, run: &Run) -> Result<u64> {
    let (rows, own) = (stored.tails.rows(rank), stored.offsets(rank)?);
    let fault = |what: &str| {
        let name = Vec::from_iter(rows.iter().map(u64::to_string)).join(",");
        Err(stored.container.damaged(format_args!("the tail {name} {what}")))
    };
    let children = children(&stored.tails, &rows).into_iter().map(|child| stored.offsets(child));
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
    let width = children.len() + 2;
    let Some(end) = own.end().map(|last| last + 1).or_else(|| end_of_proof(&own, &children, width as u64)) else {
        return fault("and its children have no common period within the limit");
    };
    // At p modulo its length: the p that a move in the second row wins from. The empty board is no position.
    let mut second_row = vec![u64::MAX; width.next_power_of_two()];
    let mask = second_row.len() - 1;
    for p in cuts.iter().map(|&(_, p)| p).chain([0]).filter(|&p| p >= rows[0]) {
        second_row[p as usize & mask] = p;
    }
    let mut in_tail = vec![false; COLUMNS * width];
    for first in (rows[0]..end).step_by(COLUMNS) {
        run.check_cancelled()?;
        in_tail.fill(false);
        children.iter().for_each(|child| mark(child, first, &mut in_tail, width));
        for (q, in_tail) in (first..end).zip(in_tail.chunks(width)) {
            let is_lost = |&p: &u64| !in_tail[(p - q) as usize] && second_row[p as usize & mask] != p;
            match (q..q + width as u64).find(is_lost) {
                Some(p) if own.at(q) == Some(p - q) => second_row[p as usize & mask] = p,
                _ => return fault(&format!("does not follow the rules under a second row of {q}")),
            }
        }
    }
    Ok(end - rows[0])
}

/// Marks the offsets of `child` from column `first` on, with `width` marks a column.
fn mark(child: &Offsets, first: u64, marks: &mut [bool], width: usize) {
    let lead = child.lead().get((first - child.first()) as usize..).unwrap_or_default();
    let phase = first.saturating_sub(child.settled()).checked_rem(child.cycle().len() as u64).unwrap_or(0);
    let offsets = lead.iter().chain(&child.cycle()[phase as usize..]).chain(child.cycle().iter().cycle());
    for (column, &offset) in marks.chunks_exact_mut(width).zip(offsets) {
        column[usize::from(offset)] = true;
    }
}

fn is_shortest(offsets: &Offsets) -> bool {
    let (cycle, period) = (offsets.cycle(), offsets.cycle().len());
    let repeats_after =
        |shorter: usize| period.is_multiple_of(shorter) && cycle[shorter..] == cycle[..period - shorter];
    period == 0 || offsets.lead().last() != cycle.last() && !(1..=period / 2).any(repeats_after)
}

/// The column after the last that a proof of the period of `own` must check.
fn end_of_proof(own: &Offsets, children: &[Offsets], width: u64) -> Option<u64> {
    let (mut settled, mut common) = (0, 1);
    for offsets in children.iter().chain([own]) {
        let period = offsets.cycle().len().max(1) as u64;
        common = (common..=2 * MAX_COLUMNS).step_by(common as usize).find(|it| it.is_multiple_of(period))?;
        settled = offsets.settled().max(settled);
    }
    Some(settled + width + common)
}

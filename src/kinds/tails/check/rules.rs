//! Checks one pair against its children, by the rules alone.
//!
//! No offset is above the number of children + 1, so what the rules ask of a column depends on that many columns before it,
//! and on the children in it. Once the pair and its children all repeat, so does that question. Hence a check of
//! those columns, and of one common period more, is a proof for every q.

use std::sync::Arc;

use crate::{
    kinds::tails::{
        codec::StoredTails,
        offsets::Offsets,
        terms::{MAX_COLUMNS, Pair, Tails},
    },
    run::{Result, Run},
};

/// Columns that are checked together. Their marks stay in the cache.
const COLUMNS: usize = 128;
/// Marks that are searched together.
const GROUP: usize = 16;

/// Gives the offsets of a pair.
pub(super) type Read<'a> = &'a (dyn Fn(Pair) -> Result<Arc<Offsets>> + Sync);

/// What each bite from the tail of `pair` leaves, and then the tail's lower values. The first ones cut its first row to
/// 0, 1, 2 and so on.
pub(super) fn children(tails: &Tails, pair: Pair) -> Vec<Pair> {
    let rows = tails.rows(pair.rank);
    let mut children = Vec::new();
    for row in 0..rows.len() {
        let mut after = rows.clone();
        for left in 0..rows[row] {
            for lower in row..rows.len() {
                after[lower] = rows[lower].min(left);
            }
            children.push(Pair { rank: tails.rank(&after), ..pair });
        }
    }
    children.extend((0..pair.value).map(|value| Pair { value, ..pair }));
    children
}

/// Returns the number of columns that it checked.
pub(super) fn check(stored: &StoredTails, read: Read<'_>, pair: Pair, run: &Run) -> Result<u64> {
    let rows = stored.tails.rows(pair.rank);
    let own = read(pair)?;
    let fault = |what: &str| Err(stored.container.damaged(format_args!("{} {what}", stored.tails.name(pair))));
    let children = children(&stored.tails, pair).into_iter().map(read);
    let children = children.collect::<Result<Vec<_>>>()?;
    let cuts = Vec::from_iter((0..rows[0]).zip(&children).filter_map(|(q, cut)| Some((q, q + cut.at(q)?))));
    match (cuts.iter().any(|(q, p)| p == q), own.at(rows[0])) {
        (true, None) => return Ok(1),
        (true, Some(_)) => return fault("has positions, but the first row of each reaches its value"),
        (false, None) => return fault("has no position, but the first row does not always reach its value"),
        (false, Some(_)) => {}
    }
    if !is_shortest(&own) {
        return fault("does not have its least period, from its earliest start");
    }
    let width = (children.len() + 2).next_multiple_of(GROUP);
    let Some(end) = own.end().map(|last| last + 1).or_else(|| end_of_proof(&own, &children, width as u64)) else {
        return fault("and its children have no common period within the limit");
    };
    // Marks on the p from which a move in the second row reaches the value, counted from the first column at hand; and for each
    // column, on the offsets of the children. The empty board is no position.
    let mut second_row = vec![0u8; COLUMNS + width];
    let mut in_tail = vec![0u8; COLUMNS * width];
    let shorter = cuts.iter().map(|&(_, p)| p).chain([0]).filter_map(|p| p.checked_sub(rows[0]));
    for offset in shorter {
        second_row[offset as usize] = 1;
    }
    let mut with_offsets = children;
    let mut offsets = Vec::new();
    for first in (rows[0]..end).step_by(COLUMNS) {
        run.check_cancelled()?;
        in_tail.fill(0);
        with_offsets.retain(|child| child.period() > 0 || first < child.settled());
        for child in &with_offsets {
            read_columns(child, first, &mut offsets);
            for (marks, &offset) in in_tail.chunks_exact_mut(width).zip(&offsets) {
                marks[usize::from(offset)] = 1;
            }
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

/// Replaces `offsets` by those of `child` from column `first` on, as far as it has them or a check at a time needs them.
fn read_columns(child: &Offsets, first: u64, offsets: &mut Vec<u16>) {
    let lead = child.lead();
    let end = lead + child.period();
    let mut index = (first - child.first()) as usize;
    if index > lead {
        index = lead + (index - lead) % child.period();
    }
    offsets.clear();
    while offsets.len() < COLUMNS && index < end {
        child.append_to(index..end.min(index + COLUMNS - offsets.len()), offsets);
        index = lead;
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
    let period = offsets.period();
    let repeats_after =
        |shorter: usize| period.is_multiple_of(shorter) && cycle[shorter..] == cycle[..period - shorter];
    let last_of_lead = offsets.settled().checked_sub(1).and_then(|q| offsets.at(q));
    let starts_earlier = last_of_lead == cycle.last().map(|&offset| offset.into());
    period == 0 || !starts_earlier && !(1..=period / 2).any(repeats_after)
}

/// The column after the last that a proof of the period of `own` must check.
fn end_of_proof(own: &Offsets, children: &[Arc<Offsets>], width: u64) -> Option<u64> {
    let mut settled = 0;
    let mut common = 1;
    for offsets in children.iter().map(Arc::as_ref).chain([own]) {
        let period = offsets.period().max(1) as u64;
        common = (common..=2 * MAX_COLUMNS).step_by(common as usize).find(|it| it.is_multiple_of(period))?;
        settled = offsets.settled().max(settled);
    }
    Some(settled + width + common)
}

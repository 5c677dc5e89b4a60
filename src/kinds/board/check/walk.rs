//! Checks one section, piece by piece in order of rank.

use std::ops::Range;

use memmap2::MmapMut;

use super::{
    bits::{self, add_range, words_for},
    leaves::LeafParents,
    lists::PList,
    piece::{Branch, PieceCheck},
    sections::{Limits, Section},
};
use crate::{
    file::{Tally, mix},
    kinds::common::ranked::RankedTable,
    run::{Result, Run, mapping::map_memory, vector::dispatch},
};

/// What all workers share.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub table: &'a RankedTable,
    pub leaves: &'a [LeafParents],
    pub limits: &'a Limits,
    pub run: &'a Run,
}

/// One worker's memory. Maps are aligned to the lines of the cache.
pub(super) struct Workspace {
    rows: MmapMut,
    piece: MmapMut,
    p_list: Vec<usize>,
}

impl Workspace {
    /// With room for `set_bytes` in the sets of a section's rows.
    pub fn new(shared: Shared<'_>, set_bytes: usize) -> Result<Self> {
        let piece_words = shared.limits.piece_words(shared.table.ranker());
        Ok(Self { rows: map_memory(set_bytes)?, piece: map_memory(8 * piece_words)?, p_list: Vec::new() })
    }
}

/// A row above the pieces, with the lower rows of the P-positions that have a notch in it at a
/// length which the walk has passed.
struct TopRow<'a> {
    /// All of them. Under a longer row, each is won.
    closed: &'a mut [u64],
    /// Those whose notch goes on into the next row.
    open: &'a mut [u64],
    /// The words of both that no longer hold what an earlier block left.
    cleared: usize,
    /// The place of the block under the row at its present length.
    start: u64,
    /// The size of the block under it when it was one shorter.
    shorter: usize,
    is_longest: bool,
}

impl TopRow<'_> {
    /// Makes room for the places of `range` that no shorter length had, and returns them.
    #[inline(always)]
    fn grow(&mut self, range: Range<usize>) -> Range<usize> {
        let words = self.cleared..self.cleared.max(range.end.div_ceil(64));
        self.closed[words.clone()].fill(0);
        self.open[words.clone()].fill(0);
        self.cleared = words.end;
        range.start.max(self.shorter)..range.end
    }
}

/// Places are counted from the first rank under the section's top rows.
struct SectionWalk<'a> {
    shared: Shared<'a>,
    rows: Vec<TopRow<'a>>,
    piece: &'a mut [u64],
    p_list: &'a mut Vec<usize>,
    origin: u64,
    own: PList,
    /// For each move in the top rows: the length that it leaves, and the P-positions under that.
    children: Vec<(u64, PList)>,
    /// The present length of the first row.
    length: u64,
    tally: Tally,
    progress: &'a mut dyn FnMut(u64),
}

/// The tally of a section's P-positions, or the first rank in it that breaks the rule.
pub(super) type Finding = Result<Tally, u64>;

/// `progress` hears of the ranks that are checked.
pub(super) fn check(
    shared: Shared<'_>,
    section: &Section,
    workspace: &mut Workspace,
    progress: &mut dyn FnMut(u64),
) -> Result<Finding> {
    let ranker = shared.table.ranker();
    let height = section.height(ranker);
    let places = section.places(ranker);
    let origin = ranker.rank(&section.top);
    let mut room: &mut [u64] = bytemuck::cast_slice_mut(&mut workspace.rows);
    let mut rows = Vec::new();
    for words in section.row_words(ranker, shared.limits) {
        let (sets, rest) = room.split_at_mut(2 * words);
        let (closed, open) = sets.split_at_mut(words);
        rows.push(TopRow { closed, open, cleared: 0, start: 0, shorter: 0, is_longest: false });
        room = rest;
    }
    pass_shorter_lengths(shared, section, &mut rows[0])?;

    let children = (section.lengths.start..section.top.first().copied().unwrap_or(0)).flat_map(|left| {
        let end = places.end.min(ranker.within(height, left));
        section.origins(ranker, left).map(move |origin| (left, PList::new(origin, places.start, end)))
    });
    let own = PList::new(origin, places.start, places.end);
    let children = children.collect();
    let piece = bytemuck::cast_slice_mut(&mut workspace.piece);
    let p_list = &mut workspace.p_list;
    let tally = Tally::default();
    let mut walk = SectionWalk { shared, rows, piece, p_list, origin, own, children, length: 0, tally, progress };
    Ok(walk.row(0, height, section.lengths.clone(), 0)?.map_or(Ok(walk.tally), |place| Err(origin + place)))
}

/// Brings the section's first row to where a walk from length 0 would have left it.
fn pass_shorter_lengths(shared: Shared<'_>, section: &Section, row: &mut TopRow<'_>) -> Result<()> {
    let ranker = shared.table.ranker();
    let height = section.height(ranker);
    for left in 0..section.lengths.start {
        let start = ranker.below(height, left);
        let end = ranker.within(height, left);
        row.shorter = ranker.below(height - 1, left) as usize;
        let new = row.grow(0..(end - start) as usize);
        for origin in section.origins(ranker, left).chain([ranker.rank(&section.top)]) {
            let mut list = PList::new(origin, start, end);
            for from in (start..end).step_by(1 << 28) {
                shared.run.check_cancelled()?;
                list.take(shared.table, start, end.min(from + (1 << 28)), |place| bits::set(row.closed, place))?;
            }
        }
        add_range(row.open, new.clone(), row.closed, new.start);
    }
    Ok(())
}

impl SectionWalk<'_> {
    /// Walks the row at `depth`, with `height` rows from it down, through `lengths`. Its block is at
    /// the place `start`. Returns the first wrong place.
    fn row(&mut self, depth: usize, height: usize, lengths: Range<u64>, start: u64) -> Result<Option<u64>> {
        let Shared { table, limits, run, .. } = self.shared;
        for length in lengths.clone() {
            let start = start + table.ranker().below(height, length);
            let row = &mut self.rows[depth];
            row.start = start;
            row.shorter = table.ranker().below(height - 1, length) as usize;
            row.is_longest = length + 1 == lengths.end;
            if length == 0 {
                row.cleared = 0;
            }
            if depth == 0 {
                self.length = length;
            }
            let wrong = if limits.is_piece(table.ranker(), height - 1, length) {
                run.check_cancelled()?;
                dispatch(
                    run.cpu(),
                    #[inline(always)]
                    || self.piece(depth, height - 1, length, start),
                )?
            } else {
                self.row(depth + 1, height - 1, 0..length + 1, start)?
            };
            if wrong.is_some() {
                return Ok(wrong);
            }
        }
        Ok(None)
    }

    /// Checks the piece under the row at `depth`, and notes its P-positions in the rows above it.
    #[inline(always)]
    fn piece(&mut self, depth: usize, height: usize, width: u64, start: u64) -> Result<Option<u64>> {
        let Shared { table, leaves, limits, run } = self.shared;
        let origin = self.origin;
        let size = table.ranker().within(height, width) as usize;
        let (sets, scratch) = self.piece.split_at_mut(2 * words_for(size));
        sets.fill(0);
        let (won, p_bits) = sets.split_at_mut(words_for(size));
        let p_list = &mut *self.p_list;
        let end = start + size as u64;
        let rows = &mut self.rows[..=depth];
        p_list.clear();
        self.own.take(table, start, end, |place| p_list.push(place))?;
        p_list.iter().for_each(|&place| bits::set(p_bits, place));
        let digest = p_list.iter().fold(0u64, |sum, &place| sum.wrapping_add(mix(origin + start + place as u64)));
        self.tally = self.tally.merge(Tally { count: p_list.len() as u64, digest });
        // The empty board is no position, and is never held as P.
        won[0] = u64::from(origin + start == 0);

        for index in 0..=depth {
            let (above, row) = rows.split_at_mut(index);
            let at = |row: &TopRow<'_>| (start - row.start) as usize;
            let row = &mut row[0];
            let place = at(row);
            add_range(won, 0..size.min(row.shorter.saturating_sub(place)), row.closed, place);
            if row.is_longest {
                continue;
            }
            let new = row.grow(place..place + size);
            p_list.iter().for_each(|&p| bits::set(row.closed, place + p));
            match above.last() {
                Some(above) => add_range(row.closed, place..place + size, above.open, at(above)),
                None => {
                    for (_, list) in self.children.iter_mut().take_while(|(left, _)| *left <= self.length) {
                        list.take(table, start, end, |child| {
                            bits::set(won, child);
                            bits::set(row.closed, place + child);
                        })?;
                        if !limits.keeps_blocks {
                            list.release();
                        }
                    }
                }
            }
            add_range(row.open, new.clone(), row.closed, new.start);
        }
        for (_, list) in &mut self.children {
            list.take(table, start, end, |child| bits::set(won, child))?;
            if !limits.keeps_blocks {
                list.release();
            }
        }

        p_list.push(usize::MAX);
        let block = Branch { height, width: width as usize, start: 0, won, open: rows[depth].open };
        let verdict = PieceCheck { cpu: run.cpu(), leaves, p_bits, p_list }.check(block, scratch);
        (self.progress)(size as u64);
        Ok(verdict.err().map(|place| start + place as u64))
    }
}

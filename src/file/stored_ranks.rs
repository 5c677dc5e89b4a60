//! The outcomes that a table or a work file holds, for a run to go on from.

use std::ops::Range;

use super::{Container, Layout, compressed, dense, rising::ranks_within};
use crate::run::Result;

const MISPLACED: &str = "covers ranks that are not its own";

/// It goes by ranks alone, so it serves a run whose tiles are not those of the run that wrote it.
pub struct StoredRanks<'a> {
    container: &'a Container,
    /// In order: the ranks that a block covers, and the block.
    blocks: Vec<(Range<u64>, usize)>,
    /// The same ranks, with neighbours joined.
    covered: Vec<Range<u64>>,
}

impl<'a> StoredRanks<'a> {
    /// `positions` are those of the container's own board or box.
    pub fn new(container: &'a Container, positions: u64) -> Result<Self> {
        let mut blocks = Vec::with_capacity(container.blocks());
        for block in 0..container.blocks() {
            let Some(span) = span_of(container, block, positions)? else { break };
            blocks.push((span, block));
        }
        blocks.sort_unstable_by_key(|(span, _)| span.start);

        let mut covered: Vec<Range<u64>> = Vec::new();
        for (span, block) in &blocks {
            match covered.last_mut() {
                _ if span.is_empty() || span.end > positions => return Err(container.damaged_block(*block, MISPLACED)),
                Some(last) if last.end > span.start => return Err(container.damaged_block(*block, MISPLACED)),
                Some(last) if last.end == span.start => last.end = span.end,
                _ => covered.push(span.clone()),
            }
        }
        Ok(Self { container, blocks, covered })
    }

    /// How many ranks it covers.
    pub fn count(&self) -> u64 {
        self.covered.iter().map(|span| span.end - span.start).sum()
    }

    /// The covered runs that reach into `span`.
    fn meeting(&self, span: &Range<u64>) -> impl Iterator<Item = &Range<u64>> {
        let end = span.end;
        self.covered[self.covered.partition_point(|run| run.end <= span.start)..]
            .iter()
            .take_while(move |run| run.start < end)
    }

    pub fn covers(&self, span: &Range<u64>) -> bool {
        self.meeting(span).next().is_some_and(|run| run.start <= span.start && span.end <= run.end)
    }

    pub fn covers_any(&self, span: &Range<u64>) -> bool {
        self.meeting(span).next().is_some()
    }

    /// The parts of `span` that it does not cover.
    pub fn gaps(&self, span: Range<u64>) -> Vec<Range<u64>> {
        let starts = [span.start].into_iter().chain(self.meeting(&span).map(|run| run.end));
        let ends = self.meeting(&span).map(|run| run.start).chain([span.end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
    }

    /// Appends the P ranks within `span`, which it covers.
    pub fn read(&self, span: Range<u64>, ranks: &mut Vec<u64>) -> Result<()> {
        let first = self.blocks.partition_point(|(covered, _)| covered.end <= span.start);
        let mut in_block = Vec::new();
        for (covered, block) in self.blocks[first..].iter().take_while(|(covered, _)| covered.start < span.end) {
            in_block.clear();
            read_outcomes(self.container, *block, covered.end, &mut in_block)?;
            ranks.extend_from_slice(ranks_within(&in_block, &span));
        }
        Ok(())
    }
}

/// The ranks that a block covers, if the file tells.
fn span_of(container: &Container, block: usize, positions: u64) -> Result<Option<Range<u64>>> {
    let key = container.key(block);
    if container.spec().layout == Layout::Dense {
        return Ok(Some(key..positions.min(key.saturating_add(dense::BLOCK_RANKS))));
    }
    if container.has_covers() && !container.is_finished() {
        let payload = container.payload(block)?;
        let (cover, _) = compressed::split_cover(&payload).map_err(|fault| container.damaged_block(block, fault))?;
        return Ok(Some(cover));
    }
    let start = if block == 0 { 0 } else { key };
    if block + 1 < container.blocks() {
        return Ok(Some(start..container.key(block + 1)));
    }
    // In an unfinished file, only a next key would tell where the last block ends.
    Ok(container.is_finished().then_some(start..positions))
}

/// Appends the P ranks of a block of outcomes, which must all be below `end`.
pub fn read_outcomes(container: &Container, block: usize, end: u64, ranks: &mut Vec<u64>) -> Result<()> {
    let payload = container.payload(block)?;
    let span = container.key(block)..end;
    let read = match container.spec().layout {
        Layout::Dense => dense::decode(&payload, span, ranks),
        Layout::Compressed if container.has_covers() => {
            compressed::split_cover(&payload).and_then(|(_, gaps)| compressed::decode(gaps, span, ranks))
        }
        Layout::Compressed => compressed::decode(&payload, span, ranks),
    };
    read.map_err(|fault| container.damaged_block(block, fault))
}

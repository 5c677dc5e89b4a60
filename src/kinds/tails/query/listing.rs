//! P-positions in bulk: by tail as they are stored, or by rank within a board.

use std::{
    ops::{Range, RangeInclusive},
    sync::Arc,
};

use super::{solved::SolvedTails, table::TailTable};
use crate::{
    file::{Container, Values},
    kinds::common::{
        Batch, Batches, Fill, Filter, OpeningList, Stored, batches,
        fallible::flatten,
        periods::{columns_of, listing::Chunked},
        ranked::openings::{self, Openings},
        turned_batches,
    },
    kinds::tails::terms::Pair,
    run::{Cause, Error, Result, Run, pace::seconds_for},
    shape::{Position, Ranker, Shape},
};

/// The positions that are written out at a time.
const CHUNK: usize = 1024;

impl TailTable {
    /// The P-positions with these second and third rows, by tail and then q. Where q is near
    /// [`Position::MAX_LENGTH`], p may pass it.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if an r is past [`Self::max_r`].
    ///
    /// ```
    /// # use chomp_tablebase::{Engine, Generator};
    /// # let table = Generator::new("4x10".parse()?).engine(Engine::Tails).solve()?;
    /// let batch = table.tails()?.p_positions(1000..=1000, 3..=3)?.next().unwrap()?;
    /// assert_eq!(batch.lengths(), [1003, 1000, 3, 2]);
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn p_positions(
        &self,
        q: RangeInclusive<u64>,
        r: RangeInclusive<u64>,
    ) -> Result<impl Iterator<Item = Result<Batch>> + Send + use<>> {
        let table = self.clone();
        let height = self.board().rows() as usize;
        let mut ranks = 0..0;
        if !r.is_empty() && !q.is_empty() {
            self.rank_of(&[*r.end()])?;
            ranks = self.tails().rank(&[*r.start()])..self.tails().rank(&vec![*r.end(); height - 2]) + 1;
        }
        self.run.observer().begin("listing positions", ranks.len() as u64);
        let chunks = flatten(ranks.map(move |rank| table.over_tail(rank, columns_of(&q))));
        Ok(batches(height, &self.run, Chunked::new(chunks, height).in_order(height)))
    }

    /// The P-positions over the tail of this `rank` in these `columns`, in chunks.
    fn over_tail(&self, rank: usize, columns: Range<u64>) -> Result<impl Iterator<Item = Vec<u64>> + use<>> {
        self.run.check_cancelled()?;
        self.run.observer().advance(1);
        let offsets = self.stored.offsets(Pair::outcomes(rank))?;
        let tail = self.tails().rows(rank);
        let starts = (columns.start.max(offsets.first())..columns.end).step_by(CHUNK);
        let chunk = move |start: u64| {
            let mut lengths = Vec::new();
            for q in start..columns.end.min(start + CHUNK as u64) {
                let Some(p) = offsets.first_row(q) else { break };
                lengths.extend([p, q]);
                lengths.extend_from_slice(&tail);
            }
            lengths
        };
        Ok(starts.map(chunk).take_while(|chunk| !chunk.is_empty()))
    }

    /// The positions within `board`, which has rows ≤ columns and is covered by the table, in rank order.
    fn within(&self, board: Shape, filter: Filter) -> Result<Fill> {
        let height = board.rows() as usize;
        if height <= 2 {
            // The empty tail is two-row Chomp, in which the first row of a P-position is the longer by one.
            self.run.observer().begin("listing positions", 1);
            let chunks = self.over_tail(0, 0..if height == 1 { 1 } else { board.cols() })?;
            return Ok(Chunked::new(chunks.map(Ok), self.board().rows() as usize).within(board, filter));
        }
        let ranker = Ranker::new(board)?;
        let p_ranks = self.p_ranks(board, &ranker)?;
        let chunks = (0..p_ranks.len()).step_by(CHUNK).map(move |first| {
            let ranks = &p_ranks[first..p_ranks.len().min(first + CHUNK)];
            let mut lengths = vec![0; height * ranks.len()];
            for (&rank, rows) in ranks.iter().zip(lengths.chunks_mut(height)) {
                ranker.unrank(rank, rows);
            }
            Ok(lengths)
        });
        Ok(Chunked::new(chunks, height).within(board, filter))
    }

    fn find_openings(&self) -> Result<Openings> {
        let mut openings = Openings::new(self.board());
        let ranker = Ranker::new(self.board())?;
        openings.extend(openings::among(&ranker, &self.p_ranks(self.board().rising(), &ranker)?));
        Ok(openings)
    }

    /// The rising ranks of the P-positions within such a `board`.
    fn p_ranks(&self, board: Shape, ranker: &Ranker) -> Result<Vec<u64>> {
        let is_turned = board.cols() > self.max_r() || board.rows() > self.board().rows();
        let placed = if is_turned { board.transposed() } else { board };
        let height = placed.rows() as usize;
        let cols = placed.cols();
        let end = self.tails().rank(&vec![cols; height.saturating_sub(2)]) + 1;
        let mut p_ranks = Vec::new();
        self.run.observer().begin("listing positions", end as u64);
        for rank in 0..end {
            self.run.check_cancelled()?;
            self.run.observer().advance(1);
            let mut rows = [vec![0; 2], self.tails().rows(rank)].concat();
            if rows.iter().skip(height).any(|&length| length > 0) {
                continue;
            }
            let offsets = self.stored.offsets(Pair::outcomes(rank))?;
            for q in offsets.first()..=if height == 1 { 0 } else { cols } {
                let Some(p) = offsets.first_row(q).filter(|&p| p <= cols) else { continue };
                rows[..2].copy_from_slice(&[p, q]);
                p_ranks.push(match is_turned {
                    true => ranker.rank(Position::new(&rows[..])?.transposed()?.rows()),
                    false => ranker.rank(&rows[..height]),
                });
            }
            self.run.require_memory_so_far(format_args!("listing {board}"), 8 * p_ranks.capacity() as u64)?;
        }
        p_ranks.sort_unstable();
        Ok(p_ranks)
    }
}

impl Stored for TailTable {
    fn container(&self) -> &Container {
        &self.stored.container
    }

    fn openings(self: Arc<Self>, _run: &Run) -> Result<OpeningList> {
        Ok(Box::new(self.find_openings()?.boards()))
    }

    /// It has every board of one or two rows.
    fn positions(self: Arc<Self>, within: Shape, filter: Filter, run: &Run) -> Result<Batches> {
        if self.grundy_values() > 0 && filter != Filter::P {
            let cause = Cause::NeedsTable { board: within.to_string(), values: Values::Grundy.to_string() };
            return Err(
                Error::not_covered("a table of Grundy values over tails lists only its P-positions").because(cause)
            );
        }
        if !within.is_flat() || within.face().rows() > 2 {
            self.container().spec().require_holds(within)?;
        }
        Ok(turned_batches(within.face(), within, run, self.within(within.face(), filter)?))
    }

    fn seconds_to_read(&self) -> Result<f64> {
        seconds_for(self.tails().count(), |rank| self.stored.offsets(Pair::outcomes(rank)))
    }
}

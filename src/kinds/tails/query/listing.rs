//! P-positions in bulk: by tail as they are stored, or by rank within a board.

use std::{ops::RangeInclusive, sync::Arc};

use super::{Solution, TailTable};
use crate::{
    file::Container,
    kinds::{
        common::{
            Batch, Batches, Fill, Filter, OpeningList, Stored, batches,
            ranked::openings::{self, Openings},
            turned_batches,
        },
        tails::terms::Offsets,
    },
    run::{Result, Run, pace::seconds_for},
    shape::{Position, Ranker, Shape, advance_diagram},
};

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
        let last = (*q.end()).min(Position::MAX_LENGTH);
        let mut ranks = 0..0;
        if !r.is_empty() && !q.is_empty() {
            self.rank_of(&[*r.end()])?;
            ranks = self.tails().rank(&[*r.start()])..self.tails().rank(&vec![*r.end(); height - 2]) + 1;
        }
        self.run.observer().begin("listing positions", ranks.len() as u64);
        let mut rows = vec![0; height];
        let mut offsets = Offsets::default();
        let fill = move |batch: &mut Batch| {
            while batch.has_room() {
                if let Some(offset) = offsets.at(rows[1]).filter(|_| rows[1] <= last) {
                    rows[0] = rows[1] + offset;
                    batch.push(&rows, true, 0);
                    rows[1] += 1;
                    continue;
                }
                let Some(rank) = ranks.next() else { break };
                table.run.check_cancelled()?;
                offsets = table.stored.offsets(rank)?;
                rows[1] = offsets.first().max(*q.start());
                rows[2..].copy_from_slice(&table.tails().rows(rank));
                table.run.observer().advance(1);
            }
            Ok(())
        };
        Ok(batches(height, &self.run, Box::new(fill)))
    }

    /// The positions within `board`, which has rows ≤ columns and fits the table, in rank order.
    fn within(&self, board: Shape, filter: Filter) -> Result<Fill> {
        let ranker = Ranker::new(board)?;
        let mut p_ranks = self.p_ranks(board, &ranker)?.into_iter().peekable();
        let mut rows = vec![0; ranker.rows()];
        let mut others = 1..ranker.positions();
        Ok(Box::new(move |batch| {
            while batch.has_room() {
                let is_p = if filter == Filter::P {
                    let Some(rank) = p_ranks.next() else { break };
                    ranker.unrank(rank, &mut rows);
                    true
                } else {
                    let Some(rank) = others.next() else { break };
                    advance_diagram(&mut rows);
                    p_ranks.next_if_eq(&rank).is_some()
                };
                if filter.keeps(is_p, 0) {
                    batch.push(&rows, is_p, 0);
                }
            }
            Ok(())
        }))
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
            let offsets = self.stored.offsets(rank)?;
            for q in offsets.first()..=if height == 1 { 0 } else { cols } {
                let Some(p) = offsets.at(q).map(|offset| q + offset).filter(|&p| p <= cols) else { continue };
                rows[..2].copy_from_slice(&[p, q]);
                p_ranks.push(match is_turned {
                    true => ranker.rank(Position::new(&rows[..])?.transposed()?.rows()),
                    false => ranker.rank(&rows[..height]),
                });
            }
            self.run.require_memory(format_args!("listing {board}"), 8 * p_ranks.capacity() as u64)?;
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

    fn positions(self: Arc<Self>, within: Shape, filter: Filter, run: &Run) -> Result<Batches> {
        self.container().spec().require_holds(within)?;
        Ok(turned_batches(within.face(), within, run, self.within(within.face(), filter)?))
    }

    fn seconds_to_read(&self) -> Result<f64> {
        seconds_for(self.stored.count(), |rank| self.stored.offsets(rank))
    }
}

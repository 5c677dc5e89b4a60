//! An open table of the tails engine.

use std::{
    fmt,
    sync::{Arc, Mutex},
};

use super::solved::SolvedTails;
use crate::{
    file::Container,
    kinds::{
        common::{
            Answers, Evaluation,
            fallible::until_error,
            periods::{Tail, TailForm, require_column, require_whole},
        },
        tails::{
            codec::StoredTails,
            terms::{Offsets, Tails},
        },
    },
    run::{Error, Result, Run, pace::seconds_for},
    shape::{Move, Position, Shape},
};

/// Unpacked tails that are kept: enough for the children of one, which its winning moves read.
const CACHE_SLOTS: usize = 2039;
const CACHE_BYTES: u64 = 256 << 20;

type CacheSlot = Mutex<Option<(usize, Arc<Offsets>)>>;

/// A table of every position within so many rows whose third row is at most [`Self::max_r`].
///
/// ```
/// use chomp_tablebase::{Engine, Generator, three_rows::Ending};
///
/// let table = Generator::new("4x10".parse()?).engine(Engine::Tails).solve()?;
/// let table = table.tails()?;
/// assert_eq!(table.tail(&[3, 2])?.ending, Some(Ending::Periodic { start: 7, offsets: vec![3] }));
/// assert_eq!((table.f(1000, &[3, 2])?, table.f(1000, &[3, 1])?), (Some(1003), None));
/// assert_eq!((table.max_r(), table.iter().count()), (10, 66));
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone)]
pub struct TailTable {
    pub(super) stored: Arc<StoredTails>,
    cache: Arc<[CacheSlot]>,
    pub(super) run: Run,
}

impl TailTable {
    pub(crate) fn new(container: Container, run: Run) -> Result<Self> {
        let stored = StoredTails::new(container)?;
        require_whole(&stored.container, stored.count() == stored.tails.count())?;
        Ok(Self { stored: Arc::new(stored), cache: (0..CACHE_SLOTS).map(|_| CacheSlot::default()).collect(), run })
    }

    pub(crate) fn stored(&self) -> &StoredTails {
        &self.stored
    }

    /// The longest third row.
    pub fn max_r(&self) -> u64 {
        self.board().cols()
    }

    /// What becomes of the tail with these `rows`, which are a position's from the third down.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if they grow, and [`NotCovered`](crate::ErrorKind::NotCovered) if they are
    /// too long or too many for the table.
    pub fn tail(&self, rows: &[u64]) -> Result<Tail> {
        let rank = self.rank_of(rows)?;
        self.stored.keep(rank)?.tail(rank)
    }

    /// The p that makes (p, q, tail) a P-position, if one does. There is none where q is shorter than the tail.
    ///
    /// # Errors
    /// As [`Self::tail`], and [`Limit`](crate::ErrorKind::Limit) if `q` is past [`Position::MAX_LENGTH`].
    pub fn f(&self, q: u64, tail: &[u64]) -> Result<Option<u64>> {
        require_column(q)?;
        Ok(self.offsets(self.rank_of(tail)?)?.value(q))
    }

    /// Every tail, in rank order: where it ends, or its proved period.
    pub fn iter(&self) -> impl Iterator<Item = Result<Tail>> + Send + use<> {
        let Self { stored, run, .. } = self.clone();
        until_error((0..stored.count()).map(move |rank| run.check_cancelled().and_then(|()| stored.tail(rank))))
    }

    /// What one thread takes to list every tail.
    pub(crate) fn seconds_to_list(&self) -> Result<f64> {
        seconds_for(self.stored.count(), |rank| self.stored.tail(rank))
    }

    pub(super) fn board(&self) -> Shape {
        self.stored.container.spec().board()
    }

    pub(super) fn rank_of(&self, tail: &[u64]) -> Result<usize> {
        Position::new([&[Position::INFINITE; 2], tail].concat())?;
        if !self.tails().contains(tail) {
            let name = Position::new(tail)?.abbreviated();
            return Err(Error::not_covered(format!("the tail {name} is outside the {} table", self.board())));
        }
        Ok(self.tails().rank(tail))
    }

    fn covered(&self, position: &Position) -> Result<TailForm> {
        self.form_of(position).ok_or_else(|| {
            let name = position.abbreviated();
            let board = self.board();
            let holds = format!("at most {} rows, of which the third is at most {}", board.rows(), board.cols());
            Error::not_covered(format!("{name} is outside the {board} table of tails, which holds {holds}"))
        })
    }
}

impl Answers for TailTable {
    fn covers(&self, position: &Position) -> bool {
        self.form_of(position).is_some()
    }

    fn bytes(&self) -> u64 {
        self.stored.container.held_bytes()
    }

    fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        self.outcome(&self.covered(position)?).map(Evaluation::from)
    }

    /// Unpacks each tail once.
    fn evaluate_all(&self, positions: &[&Position], _run: &Run) -> Vec<Result<Evaluation>> {
        let mut answers = Vec::with_capacity(positions.len());
        let mut asked = Vec::new();
        for (index, position) in positions.iter().enumerate() {
            match self.covered(position) {
                Ok(form) => asked.push((self.tails().rank(&form.tail), index, form)),
                Err(error) => answers.push((index, Err(error))),
            }
        }
        asked.sort_unstable_by_key(|&(rank, ..)| rank);
        for same_tail in asked.chunk_by(|a, b| a.0 == b.0) {
            let offsets = self.run.check_cancelled().and_then(|()| self.offsets(same_tail[0].0));
            for (_, index, form) in same_tail {
                answers.push((*index, offsets.clone().map(|offsets| form.outcome(offsets.value(form.q)).into())));
            }
        }
        answers.sort_unstable_by_key(|&(index, _)| index);
        answers.into_iter().map(|(_, answer)| answer).collect()
    }

    fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        self.moves(&self.covered(position)?)
    }
}

impl SolvedTails for TailTable {
    fn tails(&self) -> &Tails {
        &self.stored.tails
    }

    fn offsets(&self, rank: usize) -> Result<Arc<Offsets>> {
        // Nothing waits for a slot: in a forked child, its lock may never be given back.
        let slot = || self.cache[rank % CACHE_SLOTS].try_lock().ok();
        if let Some((_, offsets)) = slot().and_then(|slot| slot.clone()).filter(|&(kept, _)| kept == rank) {
            return Ok(offsets);
        }
        let offsets = Arc::new(self.stored.keep(rank)?.offsets(rank)?);
        let fits = offsets.bytes() <= CACHE_BYTES.min(self.run.memory() / 4) / CACHE_SLOTS as u64;
        if let Some(mut slot) = slot().filter(|_| fits) {
            *slot = Some((rank, offsets.clone()));
        }
        Ok(offsets)
    }
}

impl fmt::Debug for TailTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TailTable").field("board", &self.board()).finish_non_exhaustive()
    }
}

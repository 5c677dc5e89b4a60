//! An open table of the tails engine.

use std::{
    fmt,
    sync::{Arc, Mutex, OnceLock},
};

use super::solved::SolvedTails;
use crate::{
    file::{Container, Values},
    kinds::{
        common::{
            Answers, Evaluation,
            fallible::{flatten, until_error},
            periods::{Tail, TailForm, require_column, require_whole},
        },
        tails::{
            codec::StoredTails,
            infinite::{InfiniteRows, InfiniteValues},
            offsets::Offsets,
            terms::{BLOCK_TAILS, Pair, Tails},
        },
    },
    run::{Error, Result, Run, pace::seconds_for},
    shape::{Move, Position, Shape},
};

/// Unpacked pairs that are kept: enough for the children of one, which its winning moves read.
const CACHE_SLOTS: usize = 2039;
const CACHE_BYTES: u64 = 256 << 20;

type CacheSlot = Mutex<Option<(Pair, Arc<Offsets>)>>;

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
    infinite: Arc<OnceLock<InfiniteValues>>,
    pub(super) run: Run,
}

impl TailTable {
    pub(crate) fn new(container: Container, run: Run) -> Result<Self> {
        let stored = StoredTails::new(container)?;
        let spec = stored.container.spec();
        let end = stored.end();
        let has_every_value = spec.max_value.map_or(end.value > 0, |greatest| end.value > greatest as usize);
        require_whole(&stored.container, has_every_value && end.rank == 0)?;
        let cache = (0..CACHE_SLOTS).map(|_| CacheSlot::default()).collect();
        Ok(Self { stored: Arc::new(stored), cache, infinite: Arc::default(), run })
    }

    pub(crate) fn stored(&self) -> &StoredTails {
        &self.stored
    }

    /// The longest third row.
    pub fn max_r(&self) -> u64 {
        self.board().cols()
    }

    /// The greatest Grundy value that it has, unless it has outcomes alone.
    pub fn max_value(&self) -> Option<u32> {
        self.grundy_values().checked_sub(1).map(|value| value as u32)
    }

    /// What becomes of the P-positions over the tail with these `rows`, which are a position's from the third down.
    ///
    /// # Errors
    /// [`Input`](crate::ErrorKind::Input) if they grow, and [`NotCovered`](crate::ErrorKind::NotCovered) if they are
    /// too long or too many for the table.
    pub fn tail(&self, rows: &[u64]) -> Result<Tail> {
        self.tail_with_value(rows, 0)
    }

    /// The same for the positions that have this `grundy` value.
    ///
    /// # Errors
    /// As [`Self::tail`], and [`NotCovered`](crate::ErrorKind::NotCovered) past [`Self::max_value`].
    ///
    /// ```
    /// # use chomp_tablebase::{Engine, Generator, Values};
    /// let table = Generator::new("3x7".parse()?).engine(Engine::Tails).values(Values::Grundy).solve()?;
    /// let table = table.tails()?;
    /// assert_eq!(table.tail_with_value(&[7], 3)?.ending.unwrap().column(), 30);
    /// assert_eq!(table.max_value(), Some(16));
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn tail_with_value(&self, rows: &[u64], grundy: u32) -> Result<Tail> {
        let pair = Pair { value: self.require_value(grundy)?, rank: self.rank_of(rows)? };
        Ok(self.stored.keep(pair)?.ending(pair)?.as_tail(self.tails(), pair))
    }

    /// The p that makes (p, q, tail) a P-position, if one does. There is none where q is shorter than the tail.
    ///
    /// # Errors
    /// As [`Self::tail`], and [`Limit`](crate::ErrorKind::Limit) if `q` is past [`Position::MAX_LENGTH`].
    pub fn f(&self, q: u64, tail: &[u64]) -> Result<Option<u64>> {
        require_column(q)?;
        Ok(self.offsets(Pair::outcomes(self.rank_of(tail)?))?.first_row(q))
    }

    /// Every tail, in rank order: where its P-positions end, or their proved period.
    pub fn iter(&self) -> impl Iterator<Item = Result<Tail>> + Send + use<> {
        self.iter_to(0)
    }

    /// Every tail with each value up to the `greatest`, which the table has.
    pub(crate) fn iter_to(&self, greatest: usize) -> impl Iterator<Item = Result<Tail>> + Send + use<> {
        let Self { stored, run, .. } = self.clone();
        // The table is by value, so each value's block of the same tails is read before those are listed.
        let blocks = (0..stored.tails.count()).step_by(BLOCK_TAILS).map(move |rank| {
            let mut endings = Vec::new();
            for pair in (0..=greatest).flat_map(|value| stored.tails.block_from(Pair { value, rank })) {
                run.check_cancelled()?;
                endings.push((pair, stored.ending(pair)?));
            }
            endings.sort_by_key(|(pair, _)| pair.rank);
            let stored = stored.clone();
            Ok(endings.into_iter().map(move |(pair, offsets)| offsets.as_tail(&stored.tails, pair)))
        });
        until_error(flatten(blocks))
    }

    /// Two infinite rows over each tail, with their value if it is at most the `greatest`, which the table has.
    pub(crate) fn infinite_rows(&self, greatest: usize) -> Result<Vec<InfiniteRows>> {
        let mut listed = self.infinite_values()?.listed(self.tails());
        for rows in &mut listed {
            rows.grundy.take_if(|grundy| *grundy as usize > greatest);
        }
        Ok(listed)
    }

    /// What one thread takes to list every tail with each value up to the `greatest`.
    pub(crate) fn seconds_to_list(&self, greatest: usize) -> Result<f64> {
        let blocks = self.tails().place_of(Pair { value: greatest + 1, rank: 0 }) / BLOCK_TAILS;
        let pairs = |block| self.tails().block_from(self.tails().pair_at(block * BLOCK_TAILS));
        seconds_for(blocks, |block| pairs(block).try_for_each(|pair| self.stored.ending(pair).map(drop)))
    }

    /// Refuses a value that it lacks.
    pub(crate) fn require_value(&self, grundy: u32) -> Result<usize> {
        let greatest = self.max_value().unwrap_or(0);
        if grundy > greatest {
            let board = self.board();
            return Err(Error::not_covered(format!(
                "{grundy} is above {greatest}, the greatest value of the {board} table"
            )));
        }
        Ok(grundy as usize)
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
        self.evaluation(&self.covered(position)?)
    }

    fn greatest_value(&self) -> Option<u32> {
        self.max_value()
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
            let forms = Vec::from_iter(same_tail.iter().map(|(.., form)| form));
            let found = self.run.check_cancelled().and_then(|()| self.evaluations(same_tail[0].0, &forms));
            for (at, &(_, index, _)) in same_tail.iter().enumerate() {
                answers.push((index, found.as_ref().map(|found| found[at]).map_err(Error::clone)));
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

    fn grundy_values(&self) -> usize {
        if self.stored.container.spec().values == Values::Grundy { self.stored.end().value } else { 0 }
    }

    fn infinite_values(&self) -> Result<&InfiniteValues> {
        // No lock is held meanwhile, for the sake of a forked child.
        if let Some(values) = self.infinite.get() {
            return Ok(values);
        }
        let mut values = InfiniteValues::new(self.tails());
        let is_periodic = |pair| self.run.check_cancelled().and_then(|()| Ok(self.stored.lengths(pair)?[1] > 0));
        values.extend(self.tails(), self.stored.end().value, is_periodic)?;
        Ok(self.infinite.get_or_init(|| values))
    }

    fn offsets(&self, pair: Pair) -> Result<Arc<Offsets>> {
        // Nothing waits for a slot: in a forked child, its lock may never be given back.
        let slot = || self.cache[self.tails().place_of(pair) % CACHE_SLOTS].try_lock().ok();
        if let Some((_, offsets)) = slot().and_then(|slot| slot.clone()).filter(|&(kept, _)| kept == pair) {
            return Ok(offsets);
        }
        let offsets = Arc::new(self.stored.keep(pair)?.offsets(pair)?);
        let fits = offsets.bytes() <= CACHE_BYTES.min(self.run.memory() / 4) / CACHE_SLOTS as u64;
        if let Some(mut slot) = slot().filter(|_| fits) {
            *slot = Some((pair, offsets.clone()));
        }
        Ok(offsets)
    }
}

impl fmt::Debug for TailTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TailTable").field("board", &self.board()).finish_non_exhaustive()
    }
}

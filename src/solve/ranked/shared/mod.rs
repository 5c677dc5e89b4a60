//! One sweep, shared among several processes.
//!
//! ```text
//! deal      every tile has one owner, which solves it and keeps its lists
//! route     a process's tiles, in its own order, cut into *legs*; and what each leg needs from the others
//! courier   one thread that asks for that a few legs ahead; its `lender` answers what the others ask
//! tasks     the scheduler's view: a leg's tiles wait behind its *gate*, which the courier opens
//! reports   a tile's P ranks, packed. They wait with its owner until the first process asks for them
//! ```
//!
//! Nothing is sent that was not asked for, so a slow process is never flooded. docs/cluster.md has the method.

mod courier;
mod deal;
mod depot;
mod lender;
mod reports;
mod route;
mod tasks;
#[cfg(test)]
pub(in crate::solve) mod testing;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::{courier::Courier, depot::Depot, tasks::LegTasks};
pub(crate) use self::{reports::RelayedPrefix, route::Route};
use super::{Flow, Shelf, SolvedPrefix, Tiles};
use crate::{
    run::{Result, Run, cluster::Link},
    solve::sink::Sink,
};

/// The most of a process's work that one key should be.
pub(crate) const HEAVIEST_KEY: f64 = 0.65;
/// What MPI itself allocates.
const TRANSPORT_BYTES: f64 = 4e6;

/// Where a tile stands among the others. No move raises its `level` or its `anchor`.
pub(crate) struct Standing {
    /// Tiles of one key have one owner and one level. A move that changes the key lowers the level.
    pub key: u64,
    pub level: u64,
    /// A rank, no later than the tile's first. Neighbouring tiles with the same one stay together.
    pub anchor: u64,
    /// The time that it takes, counted in positions.
    pub work: u64,
}

/// What dealing out tiles needs to know of them.
pub(crate) trait Geometry {
    fn len(&self) -> usize;

    fn ranks(&self, tile: usize) -> Range<u64>;

    fn standing(&self, tile: usize) -> Standing;

    /// Visits every tile of another key whose lists `tile` reads, in any order. It may visit others too.
    fn reads(&self, tile: usize, visit: impl FnMut(usize));

    /// The numbers of its lists on the shelf. They rise with the tiles.
    fn lists(&self, tile: usize) -> Range<usize>;
}

/// How a solver plans to share a sweep. The first three must be alike in every process.
#[derive(Clone, Copy, Default)]
pub(crate) struct Terms {
    pub processes: usize,
    /// How many ranks each level runs behind the one below it.
    pub skew: u64,
    /// The positions for each P-position, about.
    pub sparseness: f64,
    /// The bytes of borrowed lists past which a process keeps none for later, and asks again.
    pub borrowed_bytes: u64,
    /// How many tiles of other keys read a P-position, about.
    pub reads: f64,
    /// The share of the work by which the sink trails.
    pub lag: f64,
}

impl Terms {
    /// The share of all the lists that the fullest process may be dealt.
    pub fn own_share(&self) -> f64 {
        let processes = self.processes as f64;
        (1.0 + 0.05 * processes.log2()) / processes
    }

    /// The memory that sharing adds to one process of so many `workers`, besides its own lists and those that it keeps
    /// for later.
    pub fn added_bytes(&self, tiles: f64, p_positions: f64, workers: usize) -> f64 {
        let read_ahead = route::LEG_P_POSITIONS.min(p_positions / route::FEWEST_LEGS as f64)
            * courier::legs_ahead(workers) as f64
            * self.reads;
        let messages = (3.0 * Link::ROUND_BYTES as f64).min(4.0 * p_positions);
        let route = tiles * (route::TILE_BYTES + self.own_share() * (1.0 + self.reads) * route::READ_BYTES);
        let reports = 2.0 * self.lag * p_positions * self.own_share();
        TRANSPORT_BYTES + messages + route + reports + 2.0 * read_ahead.min(p_positions)
    }

    /// Keeps no more borrowed lists for later than fit the `room`. Returns their bytes, and about how many more times
    /// each P-position is then sent.
    pub fn borrow_within(&mut self, room: f64) -> (f64, f64) {
        let wanted = self.borrowed_bytes as f64;
        let kept = wanted.min(room.max(0.0));
        self.borrowed_bytes = kept as u64;
        (kept, self.reads * (1.0 - kept / wanted.max(1.0)))
    }
}

/// The name of a `job`, for what it needs of each of so many `processes`.
pub(crate) fn each_process(job: String, processes: usize) -> String {
    if processes > 1 { format!("each of {processes} processes for {job}") } else { job }
}

/// Drops from some rising P ranks those that the sink has no use for.
pub(crate) type Sift<'a> = &'a (dyn Fn(&mut Vec<u64>) + Sync);

/// One process's part in a sweep.
pub(crate) struct Part<'a> {
    pub link: &'a mut Link,
    pub start: Start<'a>,
    pub sift: Option<Sift<'a>>,
}

/// Whether a process sweeps alone, and what it starts from.
pub(crate) enum Role<'a> {
    Alone(Option<&'a dyn SolvedPrefix>),
    Sharing(Part<'a>),
}

impl<'a> Role<'a> {
    /// For the solver, which must ask it for just the tiles that end within it.
    pub fn solved(&self) -> Option<&'a dyn SolvedPrefix> {
        match *self {
            Self::Alone(prefix) | Self::Sharing(Part { start: Start::Stored(prefix), .. }) => prefix,
            Self::Sharing(Part { start: Start::Relayed(prefix), .. }) => Some(prefix),
        }
    }

    pub fn into_part(self) -> Option<Part<'a>> {
        if let Self::Sharing(part) = self { Some(part) } else { None }
    }
}

/// The P-positions that are known already. The first process has them, and hands each owner its own.
#[derive(Clone, Copy)]
pub(crate) enum Start<'a> {
    Stored(Option<&'a dyn SolvedPrefix>),
    Relayed(&'a RelayedPrefix),
}

impl Start<'_> {
    fn relayed_end(self) -> u64 {
        if let Self::Relayed(prefix) = self { prefix.end() } else { 0 }
    }
}

impl<G: Geometry> Route<'_, G> {
    /// Solves its tiles. In the first process, `sink` gets the P ranks of all. Elsewhere it gets nothing.
    pub fn perform(
        &self,
        solver: &impl Tiles,
        shelf: &Shelf<'_>,
        part: Part<'_>,
        sink: &impl Sink<u64>,
        flow: Flow,
        run: &Run,
    ) -> Result<()> {
        let depot = Depot::new(solver.len());
        let tasks = LegTasks::new(solver, &self.steps, &depot, part.sift, sink, flow.window, run);
        let courier = Courier::new(self, shelf, &depot, part.start, part.link, flow.workers);
        run.perform_beside(&tasks, flow.workers, |crew| courier.run(crew, run))
    }
}

//! The plan of a sweep for outcomes, whatever its geometry.

use std::path::Path;

use crate::{
    file::{Layout, Spec, StoredRanks, Tally, compressed::Block},
    kinds::common::job::Needs,
    run::{
        Error, Result, Run,
        cluster::{Link, Member, Order},
    },
    shape::Shape,
    sweep::outcomes::{Footprint, OutcomeSweep, Packing, Peers, Shares},
};

/// A fit to compressed tables: a P-position takes the first of these bits, and the second for each bit of the mean gap.
const BITS_PER_P_POSITION: [f64; 2] = [3.6, 0.64];
/// A tile that has P-positions ends a block, whose frame, cover and line of the index take so many bytes.
const BLOCK_BYTES: f64 = 56.0;
/// Tiles are numbered in 32 bits. This leaves room for an estimate of them to be low.
const MOST_TILES: f64 = 0.8 * u32::MAX as f64;

/// How one kind finds the P-positions within a shape.
pub(crate) trait Sieve: Sized + Sync {
    /// The plan that should be fastest within what the `members` may use. Its tiles depend on the shape alone.
    fn plan(shape: Shape, members: &[Member]) -> Result<Self>;

    fn positions(&self) -> u64;

    fn footprint(&self) -> Footprint;

    /// In the unit of [`Needs::work`].
    fn work_of_a_p_position(&self) -> f64;

    /// Gives `sweep` its solver.
    fn sweep(&self, sweep: OutcomeSweep<'_, '_>, peers: Option<Peers<'_>>) -> Result<Tally>;

    /// Says of each of some rising ranks whether one bite from a full shape leaves it, and which rank is the next that may
    /// be so left.
    fn opening_examiner(&self) -> impl FnMut(u64) -> (bool, u64);
}

pub(super) struct OutcomePlan<S> {
    spec: Spec,
    pub sieve: S,
    footprint: Footprint,
    /// Those of each process that takes part. If the first is better off alone, there are only its own.
    pub shares: Vec<Shares>,
}

impl<S: Sieve> OutcomePlan<S> {
    /// It is the same in every process, and is refused if any of them lacks the memory.
    pub fn new(spec: Spec, run: &Run) -> Result<Self> {
        let mut members = run.members();
        let sieve = S::plan(spec.shape, &members)?;
        let footprint = sieve.footprint();
        if !footprint.can_be_shared {
            members.truncate(1);
        }
        let shares = Vec::from_iter((0..members.len()).map(|process| footprint.shares(&members, process)));
        let plan = Self { spec, sieve, footprint, shares };
        let overdrawn = members.iter().zip(&plan.shares).find(|(member, shares)| shares.memory_bytes > member.memory);
        if let Some((member, shares)) = overdrawn {
            let each =
                if plan.is_shared() { format!(" in each of {} processes,", members.len()) } else { String::new() };
            let job = format!("{}, of {:.1e} positions,{each}", spec.shape, plan.sieve.positions());
            return Err(Error::memory(job, shares.memory_bytes, member.memory));
        }
        Ok(plan)
    }

    /// Whether it is for several processes.
    fn is_shared(&self) -> bool {
        self.shares.len() > 1
    }

    /// A plan that fails this can give an estimate, but cannot be swept.
    pub fn check_limits(&self) -> Result<()> {
        if self.footprint.tiles > MOST_TILES {
            return Err(Error::limit(format!("{} has too many tiles to number in 32 bits", self.spec.shape)));
        }
        Ok(())
    }

    /// Those of the first process.
    pub fn needs(&self) -> Needs {
        let Shares { memory_bytes, scratch_bytes, workers, .. } = self.shares[0];
        let p_positions = self.footprint.p_positions;
        let gap_bits = (self.sieve.positions() as f64 / p_positions).log2();
        let table_bytes = match self.spec.layout {
            Layout::Compressed => {
                let gap_bytes = p_positions * (BITS_PER_P_POSITION[0] + BITS_PER_P_POSITION[1] * gap_bits) / 8.0;
                (gap_bytes + BLOCK_BYTES * self.footprint.tiles.min(p_positions)) as u64
            }
            Layout::Dense => self.sieve.positions() / 8,
        };
        let work = p_positions * self.sieve.work_of_a_p_position();
        let others = self.shares[1..].iter().map(|shares| (shares.workers, shares.memory_bytes)).collect();
        Needs { memory_bytes, table_bytes, scratch_bytes, workers, others, work, past_limit: self.check_limits().err() }
    }

    /// Sweeps as the first process, or the only one. Scratch files go to `scratch_folder`.
    pub fn sweep(
        &self,
        stored: &[&StoredRanks<'_>],
        packing: Packing<'_>,
        write: &mut (dyn FnMut(Vec<Block>) -> Result<()> + Send),
        scratch_folder: &Path,
        run: &Run,
    ) -> Result<Tally> {
        let order =
            Order { shape: self.spec.shape.to_string(), is_for_openings: matches!(packing, Packing::Sifted(_)) };
        let sweep = OutcomeSweep { shares: self.shares[0], stored, packing, write, scratch_folder, run };
        let Some(team) = run.team().filter(|_| self.is_shared()) else {
            run.announce_alone(self.spec.shape);
            return self.sieve.sweep(sweep, None);
        };
        let threads: usize = team.members.iter().map(|member| member.threads).sum();
        let processes = team.members.len();
        run.observer()
            .notice(&format!("sharing {} among {processes} processes, with {threads} threads in all", order.shape));
        team.lead(&order, |link| self.sieve.sweep(sweep, Some(self.peers(link))))
    }

    /// Every process makes the same plan, and so knows the workers of all.
    pub fn peers<'a>(&self, link: &'a mut Link) -> Peers<'a> {
        Peers { link, workers: self.shares.iter().map(|shares| shares.workers).collect() }
    }

    /// Keeps only those of the rising `ranks` that one bite from a full shape leaves.
    pub fn sift_for_openings(&self, ranks: &mut Vec<u64>) {
        let mut examine = self.sieve.opening_examiner();
        let mut kept = Vec::new();
        let mut rest = &ranks[..];
        while let Some(&rank) = rest.first() {
            let (is_kept, next) = examine(rank);
            kept.extend(is_kept.then_some(rank));
            rest = &rest[rest.partition_point(|&rank| rank < next)..];
        }
        ranks.clone_from(&kept);
    }
}

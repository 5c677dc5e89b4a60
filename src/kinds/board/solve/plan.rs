//! Chooses whether a board's carries are kept or rebuilt, and says what its sweep needs.

use super::{
    cuts::{Cuts, Grain},
    solver::{BoardSolver, workspace_words},
};
use crate::{
    run::{CpuPath, Error, Result, cluster::Member},
    shape::{Ranker, Shape},
    sweep::outcomes::Footprint,
};

/// Rebuilding costs more, the more two neighbouring rows of a typical position differ. From this difference on, keeping
/// is worth its memory.
const KEEPING_GAP: f64 = 2.5;
/// Several processes must rebuild. One that keeps is faster, if neighbouring rows differ by this much for each of them.
const LONE_GAP: f64 = 8.0;
/// Rebuilding on fewer rows would take longer by a factor of their length.
const LEAST_REBUILDING_ROWS: usize = 4;
/// About the most of all the lists that are alive at once, on boards from 14×14 to 22×22.
const LIVE_LISTS: f64 = 0.35;
/// The carries that are alive are estimated from so many positions, in so many runs of layers.
const SAMPLES: usize = 2048;
const LAYER_RUNS: usize = 32;

/// How to sweep a board of two rows or more. Every plan gives the same tiles and P-positions.
pub(crate) struct BoardPlan {
    pub(super) cuts: Cuts,
    pub(super) keeps_carries: bool,
}

impl BoardPlan {
    /// The plan that should be fastest within what the `members` may use.
    pub fn new(board: Shape, members: &[Member]) -> Result<Self> {
        let ranker = Ranker::new(board)?;
        if ranker.cols() >= u32::MAX.into() {
            return Err(Error::limit(format!("{board} cannot be solved: its rows must be shorter than 2^32 cells")));
        }
        let must_keep = ranker.rows() < LEAST_REBUILDING_ROWS;
        let gap = ranker.cols() as f64 / (ranker.rows() + 1) as f64;
        let least_gap = if members.len() > 1 { LONE_GAP * members.len() as f64 } else { KEEPING_GAP };
        let grain = Grain::of(&ranker);
        let mut plan = Self { cuts: Cuts::new(ranker, grain), keeps_carries: must_keep || gap >= least_gap };
        if plan.keeps_carries && !must_keep {
            plan.keeps_carries = plan.footprint().shares(&members[..1], 0).memory_bytes <= members[0].memory;
        }
        Ok(plan)
    }

    pub fn positions(&self) -> u64 {
        self.cuts.ranker.positions()
    }

    pub fn solver(&self, cpu: CpuPath) -> BoardSolver<'_> {
        BoardSolver::new(&self.cuts, self.keeps_carries, cpu)
    }

    /// A fit to boards from 2×8 to 20×20: a position is P about as often as one in its number of moves.
    fn expected_p_positions(&self) -> f64 {
        let rows = self.cuts.ranker.rows() as f64;
        let cols = self.cuts.ranker.cols() as f64;
        (self.positions() as f64 / (rows * cols) * (3.4 - 2.0 * rows / cols)).max(1.0)
    }

    pub fn footprint(&self) -> Footprint {
        let cuts = &self.cuts;
        let count = cuts.count();
        let p_positions = self.expected_p_positions();
        let [won_bytes, scratch_bytes] = workspace_words(cuts).map(|words| 8.0 * words as f64);
        let mut last_top = Vec::new();
        cuts.find_top(self.positions() - 1, &mut last_top);
        let layers = cuts.layer(&last_top) + 1;
        let list_bytes = if self.keeps_carries { 0.0 } else { 2.05 * p_positions + 24.0 * count.piece as f64 };
        // A worker holds the carries of its piece, and copies of some.
        let own_carries = if self.keeps_carries { last_top.len() as f64 * won_bytes } else { 0.0 };
        Footprint {
            tiles: count.tile as f64,
            pieces: count.piece as f64,
            layers: layers as f64,
            p_positions,
            tile_p_positions: p_positions.min(4.0 * p_positions / count.tile as f64),
            shared_bytes: cuts.bytes() as f64 + if self.keeps_carries { self.waiting_carry_bytes(layers) } else { 0.0 },
            worker_bytes: won_bytes + scratch_bytes + own_carries,
            list_bytes,
            live_list_bytes: LIVE_LISTS * list_bytes,
            can_be_shared: !self.keeps_carries,
        }
    }

    /// About the most bytes of carries that wait for their tiles at once.
    fn waiting_carry_bytes(&self, layers: usize) -> f64 {
        /// The spare room of a carry that grows, and what the allocator leaves unused.
        const SLACK: f64 = 1.25;
        let cuts = &self.cuts;
        let samples = SAMPLES.min(8 * cuts.count().tile);
        let run_layers = layers.div_ceil(LAYER_RUNS);
        let mut byte_layers = [0.0; LAYER_RUNS];
        let mut random = fastrand::Rng::with_seed(0);
        let mut top = Vec::new();
        let mut giver = Vec::new();
        for _ in 0..samples {
            cuts.find_top(random.u64(..self.positions()), &mut top);
            let piece = cuts.piece(&top);
            let layer = cuts.layer(&top);
            let bytes = 8.0 * cuts.places.words(piece.rows, piece.width) as f64 + 48.0;
            let share =
                self.positions() as f64 / samples as f64 / cuts.ranker.within(piece.rows, piece.width as u64) as f64;
            for row in 0..top.len() {
                let lower = top[row..].iter().map(|&length| length.min(top[row] - 1));
                let bitten = Vec::from_iter(top[..row].iter().copied().chain(lower).map(|length| length as u64));
                cuts.find_top(cuts.ranker.rank(&bitten), &mut giver);
                byte_layers[layer / run_layers] += share * bytes * (layer - cuts.layer(&giver)) as f64;
            }
        }
        SLACK * byte_layers.into_iter().fold(0.0, f64::max) / run_layers as f64
    }
}

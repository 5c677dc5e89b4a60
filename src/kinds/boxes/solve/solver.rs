//! Solves one tile of a box, piece by piece. A piece takes nothing from another but its list.

use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;

use super::{
    cuts::{fill_under, level},
    kernel::{Fed, Found, Kernel, space_lines},
    leaves::Leaves,
    middles::Middles,
    plan::{BoxPlan, Parts},
    tiling::tiling,
};
use crate::{
    run::{
        CpuPath, Result,
        mapping::map_memory,
        vector::{Lanes, with_lanes},
    },
    sweep::outcomes::{Solver, TileLists, TileRanks, Tiling},
};

pub(crate) struct BoxSolver<'a> {
    plan: &'a BoxPlan,
    cpu: CpuPath,
    leaves: Leaves,
    middles: Middles,
    tiling: Tiling,
}

pub(crate) struct Workspace {
    sets: MmapMut,
    /// The greatest position of the piece.
    heights: Vec<u16>,
    fitting: Vec<u16>,
    fitting_set: Vec<u64>,
    found: Found,
}

impl<'a> BoxSolver<'a> {
    pub fn new(plan: &'a BoxPlan, cpu: CpuPath) -> Result<Self> {
        let Parts { top, middle, leaf } = &plan.parts;
        let tiling = tiling(&plan.ranker, top, plan.tile_size);
        Ok(Self { plan, cpu, leaves: Leaves::new(leaf)?, middles: Middles::new(middle, leaf), tiling })
    }

    #[inline(always)]
    fn solve_on<L: Lanes>(
        &self,
        lanes: L,
        tile: usize,
        lists: &mut TileLists<'_>,
        mut ranks: TileRanks<'_>,
        space: &mut Workspace,
    ) {
        let Self { plan, leaves, middles, .. } = self;
        let Parts { top, middle, leaf } = &plan.parts;
        let Workspace { sets, heights, fitting, fitting_set, found } = space;
        top.unrank(self.tiling.pieces(tile).start as u64, &mut heights[top.columns()]);
        for piece in self.tiling.pieces(tile) {
            let (own, rest) = heights.split_at_mut(top.columns().end);
            fill_under(top.base(), 0, own, rest);
            let span = plan.ranker.starting_with(own);
            let tallest_middle = &heights[middle.columns()];
            middles.within(tallest_middle, middle.rank(tallest_middle) as usize, fitting_set, fitting);
            let bound = leaf.rank(&heights[leaf.columns()]) as usize;
            let kernel = Kernel { lanes, leaves, middles, top: top.columns().end, fitting, bound };
            found.entries.clear();
            found.ranks.clear();
            match &mut ranks {
                TileRanks::Known(ranks) => {
                    let own = ranks.split_off(..ranks.partition_point(|&rank| rank < span.end)).unwrap_or_default();
                    found.ranks.extend(own.iter().map(|rank| (rank - span.start) as u32));
                    kernel.adopt(found);
                }
                TileRanks::Wanted(ranks) => {
                    kernel.solve(&self.lists_fed(heights, lists), piece == 0, cast_slice_mut(sets), found);
                    ranks.extend(found.ranks.iter().map(|&rank| span.start + u64::from(rank)));
                }
            }
            lists.push(found.entries.iter().map(|&entry| bytemuck::cast(entry)).collect());
            top.advance(&mut heights[top.columns()]);
        }
    }

    /// The lists that the moves in the top lead to, from the piece whose greatest position has these `heights`.
    #[inline(always)]
    fn lists_fed<'b>(&self, heights: &[u16], lists: &'b TileLists<'_>) -> Vec<Fed<'b>> {
        let top = &self.plan.parts.top;
        let (top_heights, lower_heights) = heights.split_at(top.columns().end);
        let mut tallest = [0; 64];
        for column in top.columns() {
            tallest[column] = level(top.base().cuts(column), top_heights.len(), lower_heights);
        }
        let mut fed = Vec::with_capacity(top_heights.iter().map(|&height| usize::from(height)).sum());
        top.for_each_bite(top_heights, |column, left, piece| {
            let entries = cast_slice(lists.get(piece as usize));
            fed.push(Fed { entries, column, level: (left < tallest[column]).then_some(left) });
        });
        fed
    }
}

impl Solver for BoxSolver<'_> {
    type Workspace = Workspace;

    fn tiling(&self) -> &Tiling {
        &self.tiling
    }

    fn has_lists(&self) -> bool {
        true
    }

    fn for_each_read(&self, tile: usize, mut visit: impl FnMut(usize)) {
        let top = &self.plan.parts.top;
        let mut heights = vec![0; top.columns().end];
        top.unrank(self.tiling.pieces(tile).start as u64, &mut heights);
        for _ in self.tiling.pieces(tile) {
            top.for_each_bite(&heights, |_, _, piece| visit(piece as usize));
            top.advance(&mut heights);
        }
    }

    fn workspace(&self) -> Result<Workspace> {
        let sets = map_memory(64 * space_lines(self.middles.count, self.middles.carries, self.leaves.places))?;
        let heights = vec![0; self.plan.ranker.columns().len()];
        Ok(Workspace { sets, heights, fitting: Vec::new(), fitting_set: Vec::new(), found: Found::default() })
    }

    fn solve(&self, tile: usize, lists: &mut TileLists<'_>, ranks: TileRanks<'_>, space: &mut Workspace) {
        with_lanes!(self.cpu, |lanes| lanes.enter(
            #[inline(always)]
            || self.solve_on(lanes, tile, lists, ranks, space)
        ));
    }
}

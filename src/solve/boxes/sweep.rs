//! One run over a box: hands its tiles to the scheduler, and feeds each piece with the lists of earlier ones.

use std::{ops::Range, path::Path};

use bytemuck::cast_slice_mut;
use memmap2::MmapMut;

use super::{
    kernel::{Fed, Found, Piece, space_cells},
    keys::KeyedTiles,
    leaves::Leaves,
    middles::Middles,
    plan::{BoxPlan, Split},
    tiling::BoxTiling,
};
use crate::{
    position::boxes::members,
    run::{
        Result, Run,
        mapping::map_memory,
        vector::{Lanes, with_lanes},
    },
    solve::{
        ranked::{
            self, Borrowed, Shelf, SolvedPrefix, TileRanks, Tiles,
            shared::{Role, Route},
        },
        sink::Sink,
    },
};

/// Gives every P rank of the planned box to `sink`, with those that are solved already. What passes the memory budget
/// goes to nameless files in `scratch_folder`.
pub(crate) fn sweep(
    plan: &BoxPlan,
    role: Role<'_>,
    sink: &impl Sink<u64>,
    scratch_folder: &Path,
    run: &Run,
) -> Result<()> {
    let (BoxPlan { ranker, split: Split { top, middle, leaf }, .. }, pieces) = (plan, plan.split.top.positions());
    run.observer().begin("solving", ranker.positions());
    let (leaves, middles) = (&Leaves::new(leaf)?, &Middles::new(middle, leaf));
    let tiling = &BoxTiling::new(ranker, top, plan.tile_size, plan.keys.map_or(0, |keys| keys.fixed_columns));
    let shelf = &Shelf::new(pieces as usize, ranker.positions().saturating_mul(3), plan.list_memory, scratch_folder);
    let (solved, keyed) = (role.solved(), plan.keys.map(|keys| KeyedTiles::new(tiling, top, keys)));
    let shared = role.into_part().map(|part| {
        let keyed = keyed.as_ref().expect("a plan for several processes has keys");
        Route::new(keyed, keyed.terms, &part, run).map(|route| (route, part))
    });
    let shared = shared.transpose()?;
    with_lanes!(run.cpu(), |lanes| {
        let solver = BoxSolver { plan, lanes, leaves, middles, tiling, shelf, solved };
        match shared {
            Some((route, part)) => route.perform(&solver, shelf, part, sink, plan.flow, run),
            None => ranked::perform(&solver, sink, plan.flow, run),
        }
    })
}

struct BoxSolver<'a, L> {
    plan: &'a BoxPlan,
    lanes: L,
    leaves: &'a Leaves,
    middles: &'a Middles,
    tiling: &'a BoxTiling<'a>,
    /// The list of each piece. It is all that one piece takes from another.
    shelf: &'a Shelf<'a>,
    solved: Option<&'a dyn SolvedPrefix>,
}

/// One worker's scratch space.
struct Workspace {
    sets: MmapMut,
    /// The greatest position of the piece.
    heights: Vec<u16>,
    fitting: Vec<u16>,
    fitting_set: Vec<u64>,
    found: Found,
}

impl<L: Lanes> Tiles for BoxSolver<'_, L> {
    type Workspace = Workspace;

    fn len(&self) -> usize {
        self.tiling.len()
    }

    fn ranks(&self, tile: usize) -> Range<u64> {
        self.tiling.ranks(tile)
    }

    fn waits_on(&self, tile: usize, visit: impl FnMut(usize)) {
        self.tiling.waits_on(tile, visit);
    }

    fn workspace(&self) -> Result<Workspace> {
        let sets = map_memory(64 * space_cells(self.middles.count, self.middles.carries, self.leaves.places))?;
        let (fitting, fitting_set, found) = Default::default();
        Ok(Workspace { sets, heights: vec![0; self.plan.ranker.columns().len()], fitting, fitting_set, found })
    }

    fn solve(&self, tile: usize, borrowed: &Borrowed, space: &mut Workspace) -> Result<TileRanks> {
        let (span, mut ranks) = (self.tiling.ranks(tile), Vec::new());
        let solved = self.solved.filter(|solved| span.end <= solved.end());
        solved.map(|solved| solved.p_ranks(span, &mut ranks)).transpose()?;
        self.lanes.enter(
            #[inline(always)]
            || self.shelve(tile, solved.map(|_| &ranks[..]), borrowed, space),
        )
    }
}

impl<L: Lanes> BoxSolver<'_, L> {
    /// Puts the lists of `tile` on the shelf: from its P ranks if those are `known`, and otherwise by solving it.
    #[inline(always)]
    fn shelve(
        &self,
        tile: usize,
        mut known: Option<&[u64]>,
        borrowed: &Borrowed,
        space: &mut Workspace,
    ) -> Result<TileRanks> {
        let (&Self { plan, lanes, leaves, middles, .. }, mut pieces, fed) = (self, Vec::new(), &mut Vec::new());
        let (Split { top, middle, leaf }, Workspace { sets, heights, fitting, fitting_set, found }) =
            (&plan.split, space);
        top.unrank(self.tiling.pieces(tile).start, &mut heights[top.columns()]);
        found.ranks.clear();
        for number in self.tiling.pieces(tile) {
            let (own, rest) = heights.split_at_mut(top.columns().end);
            top.base().fill_under(0, own, rest);
            let (span, before, widest) =
                (plan.ranker.starting_with(own), found.ranks.len(), &heights[middle.columns()]);
            middles.within(widest, middle.rank(widest) as usize, fitting_set, fitting);
            let bound = leaf.rank(&heights[leaf.columns()]) as usize;
            let piece = Piece { lanes, leaves, middles, top: top.columns().end, fitting, bound };
            found.entries.clear();
            if let Some(ranks) = &mut known {
                let own;
                (own, *ranks) = ranks.split_at(ranks.partition_point(|&rank| rank < span.end));
                found.ranks.extend(own.iter().map(|rank| (rank - span.start) as u32));
                piece.adopt(before, found);
            } else {
                self.find_lists(heights, borrowed, fed);
                piece.solve(fed, number == 0, cast_slice_mut(sets), found);
            }
            // The shelf takes no empty list, and half an entry reads as none.
            self.shelf
                .put(number as usize, if found.entries.is_empty() { &[0] } else { found.entries.as_flattened() })?;
            pieces.extend((found.ranks.len() > before).then_some((span.start, found.ranks.len())));
            top.advance(&mut heights[top.columns()]);
        }
        Ok(TileRanks { in_pieces: found.ranks.clone(), pieces })
    }

    /// The lists that the moves in the top lead to, from the piece whose greatest position has these `heights`.
    #[inline(always)]
    fn find_lists<'b>(&'b self, heights: &[u16], borrowed: &'b Borrowed, fed: &mut Vec<Fed<'b>>) {
        let (top, mut tallest) = (&self.plan.split.top, [0; 64]);
        for column in top.columns() {
            let cut = members(top.base().cuts(column) >> top.columns().end);
            tallest[column] = cut.map(|index| heights[top.columns().end + index]).max().unwrap_or(0);
        }
        fed.clear();
        top.for_each_bite(&heights[top.columns()], |column, left, piece| {
            let entries = self.shelf.get(piece as usize, borrowed).as_chunks().0;
            fed.push(Fed { entries, column, level: (left < tallest[column]).then_some(left) });
        });
    }
}

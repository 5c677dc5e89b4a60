//! Solves one tile, piece by piece: gathers what the top rows win, runs the kernel, and hands on.

use std::sync::Mutex;

use bytemuck::cast_slice_mut;
use memmap2::MmapMut;

use super::{
    carries::{TileCarries, WaitingCarries},
    cuts::{Cuts, Piece},
    kernel::{Found, Kernel, Unsolved, padded},
    places::PlaceRanks,
    rebuild::{PageMarks, for_each_target, list_of, rebuild},
};
use crate::{
    run::{
        CpuPath, Result,
        mapping::map_memory,
        vector::{Lanes, sets::LINE_WORDS, with_lanes},
    },
    sweep::outcomes::{Solver, TileLists, TileRanks, Tiling},
};

pub(crate) struct BoardSolver<'a> {
    cuts: &'a Cuts,
    cpu: CpuPath,
    tiling: Tiling,
    place_ranks: PlaceRanks<'a>,
    /// `None` if carries are rebuilt.
    waiting: Option<WaitingCarries>,
    won_words: usize,
}

pub(crate) struct Workspace {
    /// The set of places that are won, and then the kernel's scratch space.
    sets: MmapMut,
    found: Found,
    marks: Box<PageMarks>,
}

/// The words of a worker's set of places that are won, and of the kernel's scratch space.
pub(super) fn workspace_words(cuts: &Cuts) -> [usize; 2] {
    let words = |rows: usize, piece_rows: usize| padded(cuts.places.words(rows, cuts.widest(piece_rows)));
    let won = (1..=cuts.ranker.rows()).map(|rows| words(rows, rows)).fold(0, usize::max);
    // Widening may write a few lines too many.
    [won + 4 * LINE_WORDS, (2..=cuts.ranker.rows()).map(|rows| 2 * words(rows - 1, rows)).sum()]
}

impl<'a> BoardSolver<'a> {
    pub(super) fn new(cuts: &'a Cuts, keeps_carries: bool, cpu: CpuPath) -> Self {
        let tiling = cuts.tiling();
        let waiting = keeps_carries.then(|| (0..tiling.len()).map(|_| Mutex::default()).collect());
        let place_ranks = PlaceRanks::new(&cuts.ranker, &cuts.places);
        Self { cuts, cpu, tiling, place_ranks, waiting, won_words: workspace_words(cuts)[0] }
    }

    /// Visits each piece of `tile`, after its index there.
    #[inline(always)]
    fn for_each_piece(&self, tile: usize, mut visit: impl FnMut(usize, Piece<'_>)) {
        let mut top = Vec::with_capacity(self.cuts.ranker.rows());
        self.cuts.find_top(self.tiling.ranks(tile).start, &mut top);
        for index in 0..self.tiling.pieces(tile).len() {
            visit(index, self.cuts.piece(&top));
            if let Some(length) = top.last_mut() {
                *length += 1;
            }
        }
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
        let mut carries =
            self.waiting.as_ref().map(|waiting| TileCarries::take(self.cuts, &self.tiling, waiting, tile));
        self.for_each_piece(
            tile,
            #[inline(always)]
            |index, piece| {
                let span = self.cuts.ranks(piece);
                space.found.clear();
                match &mut ranks {
                    TileRanks::Known(ranks) => {
                        let own = ranks.split_off(..ranks.partition_point(|&rank| rank < span.end)).unwrap_or_default();
                        self.place_ranks
                            .for_each_place(piece.rows, span.start, own, &mut |place| space.found.push(place));
                    }
                    TileRanks::Wanted(ranks) => {
                        self.solve_piece(lanes, index, piece, carries.as_ref(), lists, space);
                        self.place_ranks.append_ranks(piece.rows, span.start, space.found.places(), ranks);
                    }
                }
                match &mut carries {
                    Some(carries) => carries.hand_on(lanes, index, piece, space.found.places()),
                    None => lists.push(list_of(space.found.places(), self.cuts.places.words(piece.rows, piece.width))),
                }
            },
        );
    }

    /// Leaves in `space.found` the places of the P-positions of `piece`, which has this `index` in its tile.
    #[inline(always)]
    fn solve_piece<L: Lanes>(
        &self,
        lanes: L,
        index: usize,
        piece: Piece<'_>,
        carries: Option<&TileCarries<'_>>,
        lists: &TileLists<'_>,
        space: &mut Workspace,
    ) {
        let Piece { top, rows, width } = piece;
        let (won, scratch) = cast_slice_mut(&mut space.sets).split_at_mut(self.won_words);
        let mut kernel = Kernel { lanes, places: &self.cuts.places, upcoming: [won.as_ptr(); 2] };
        let mut first_open = 0;
        match carries.filter(|_| !top.is_empty()) {
            Some(carries) => {
                first_open = carries.unite(lanes, index, piece, won);
                for (upcoming, carry) in kernel.upcoming.iter_mut().zip(carries.of_piece(index + 1, top.len())) {
                    *upcoming = carry.words.as_ptr();
                }
            }
            None => rebuild(lanes, self.cuts, lists, piece, won, &mut space.marks),
        }
        // The empty board is won: the opponent ate the poison.
        won[0] |= u64::from(top.is_empty());
        kernel.solve(Unsolved { rows, width, won, first_open, base: 0 }, scratch, &mut space.found);
    }
}

impl Solver for BoardSolver<'_> {
    type Workspace = Workspace;

    fn tiling(&self) -> &Tiling {
        &self.tiling
    }

    fn has_lists(&self) -> bool {
        self.waiting.is_none()
    }

    fn for_each_read(&self, tile: usize, mut visit: impl FnMut(usize)) {
        self.for_each_piece(tile, |_, piece| for_each_target(self.cuts, piece, |target| visit(target.piece)));
    }

    fn workspace(&self) -> Result<Workspace> {
        let sets = map_memory(8 * workspace_words(self.cuts).iter().sum::<usize>())?;
        Ok(Workspace { sets, found: Found::default(), marks: Box::default() })
    }

    fn solve(&self, tile: usize, lists: &mut TileLists<'_>, ranks: TileRanks<'_>, space: &mut Workspace) {
        with_lanes!(self.cpu, |lanes| lanes.enter(
            #[inline(always)]
            || self.solve_on(lanes, tile, lists, ranks, space)
        ))
    }
}

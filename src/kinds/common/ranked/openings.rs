//! The winning first moves of every board within a larger one.
//!
//! One bite from a full board leaves `a` whole rows of length `c` over `b` rows of length `w < c`.
//! So the openings are read off the P-positions of that shape, and no others need to be kept.

use std::ops::Range;

use super::RankedTable;
use crate::{
    kinds::common::VisitOpenings,
    run::{Estimate, Result, Run, pace::seconds_for},
    shape::{Move, Ranker, Shape},
    sweep::{Workers, in_layers},
};

/// A P-position of that shape, as the board and the move that leave it. A rectangle has no move
/// here: it is left by one bite from every board that is only taller, or only wider.
pub(crate) type Opening = (Shape, Option<Move>);

/// The openings of all boards within one.
pub struct Openings {
    board: Shape,
    rectangles: Vec<Shape>,
    /// For each height from 1, by width, with the boards turned so that rows ≤ columns.
    series: Vec<Vec<OpeningSeries>>,
}

/// One opening; or those of boards of two rows, each a column further than the last.
struct OpeningSeries {
    widths: Range<u64>,
    first: Move,
}

impl OpeningSeries {
    fn at(&self, width: u64) -> Move {
        Move::new(self.first.row, self.first.col + (width - self.widths.start))
    }
}

impl Openings {
    pub(crate) fn new(board: Shape) -> Self {
        Self { board, rectangles: Vec::new(), series: (0..board.rising().rows()).map(|_| Vec::new()).collect() }
    }

    /// Adds openings in any order, though those of two rows take least room if their widths rise.
    pub(crate) fn extend(&mut self, found: Vec<Opening>) {
        for (board, bite) in found {
            let series = &mut self.series[board.rows() as usize - 1];
            let width = board.cols();
            match (bite, series.last_mut()) {
                (None, _) => self.rectangles.push(board),
                (Some(bite), Some(last)) if board.rows() == 2 && last.widths.end == width && last.at(width) == bite => {
                    last.widths.end += 1;
                }
                (Some(first), _) => series.push(OpeningSeries { widths: width..width + 1, first }),
            }
        }
    }

    /// The winning first moves of `board`, which is turned as the whole is.
    fn of(&self, board: Shape) -> Vec<Move> {
        let is_turned = self.board.is_tall();
        let stored = if is_turned { board.transposed() } else { board };
        let rows = stored.rows();
        let cols = stored.cols();
        let series = &self.series[rows as usize - 1];
        let reaching = series[series.partition_point(|one| one.widths.end <= cols)..].iter();
        let mut moves: Vec<Move> = reaching.take_while(|it| it.widths.start <= cols).map(|it| it.at(cols)).collect();
        for left in &self.rectangles {
            moves.extend((left.rows() == rows && left.cols() < cols).then(|| Move::new(1, left.cols() + 1)));
            moves.extend((left.cols() == cols && left.rows() < rows).then(|| Move::new(left.rows() + 1, 1)));
        }
        if is_turned {
            moves = moves.into_iter().map(Move::transposed).collect();
        }
        moves.sort_unstable();
        moves
    }

    /// The boards by rows and then columns.
    pub(crate) fn boards(mut self) -> impl Iterator<Item = Result<(Shape, Vec<Move>)>> {
        for series in &mut self.series {
            series.sort_unstable_by_key(|one| one.widths.start);
        }
        let height = self.board.rows();
        let width = self.board.cols();
        let boards = (1..=height).flat_map(move |rows| (1..=width).map(move |cols| Shape::board(rows, cols)));
        boards.map(move |board| board.map(|board| (board, self.of(board))))
    }

    /// Visits each of [`Self::boards`].
    pub fn for_each(self, visit: &mut VisitOpenings<'_>) -> Result<()> {
        self.boards().try_for_each(|found| found.and_then(|(board, moves)| visit(board, &moves)))
    }
}

/// The opening that leaves the diagram of this rank, if one does; and the next rank worth a look, since
/// no opening leaves a diagram between the two. `rows` is scratch space.
pub(crate) fn examine(ranker: &Ranker, rank: u64, rows: &mut [u64]) -> (Option<Opening>, u64) {
    ranker.unrank(rank, rows);
    let whole = rows.iter().take_while(|&&length| length == rows[0]).count();
    let bitten = rows.get(whole).copied().unwrap_or(0);
    if bitten == 0 {
        return (Shape::board(whole as u64, rows[0]).ok().map(|board| (board, None)), rank + 1);
    }
    let height = whole + rows[whole..].iter().take_while(|&&length| length == bitten).count();
    let opening =
        Shape::board(height as u64, rows[0]).ok().map(|board| (board, Some(Move::new(whole as u64 + 1, bitten + 1))));
    if height == rows.len() {
        return (opening, rank + 1);
    }
    let is_opening = rows[height] == 0;
    rows[height] = bitten;
    (opening.filter(|_| is_opening), ranker.rank(&rows[..=height]))
}

/// The openings that lead to any of the rising `p_ranks`.
pub(crate) fn among(ranker: &Ranker, mut p_ranks: &[u64]) -> Vec<Opening> {
    let mut rows = vec![0; ranker.rows()];
    let mut found = Vec::new();
    while let Some(&rank) = p_ranks.first() {
        let (opening, next) = examine(ranker, rank, &mut rows);
        found.extend(opening);
        p_ranks = &p_ranks[p_ranks.partition_point(|&rank| rank < next)..];
    }
    found
}

fn in_block(table: &RankedTable, block: usize, p_ranks: &mut Vec<u64>) -> Result<Vec<Opening>> {
    let ranker = table.ranker();
    let span = table.span(block);
    if matches!(examine(ranker, span.start, &mut vec![0; ranker.rows()]), (None, next) if next >= span.end) {
        return Ok(Vec::new());
    }
    table.p_ranks(block, p_ranks)?;
    Ok(among(ranker, p_ranks))
}

/// Few enough to keep the budget where every P-position is an opening, as in two rows.
fn blocks_at_once(run: &Run) -> usize {
    ((run.memory() >> 20) as usize).clamp(1, 16 * run.threads())
}

pub(super) fn of_table(table: &RankedTable, run: &Run) -> Result<Openings> {
    let mut openings = Openings::new(table.container().spec().board());
    let blocks = table.container().blocks();
    let step = blocks_at_once(run);
    run.observer().begin("finding openings", blocks as u64);
    let mut firsts = (0..blocks).step_by(step);
    let search_some = |workers: &Workers<'_, Vec<u64>>| {
        let search =
            |first| workers.solve(first..blocks.min(first + step), |block, ranks| in_block(table, block, ranks));
        firsts.next().map(search).transpose()
    };
    let gather = |found: Vec<Vec<Opening>>| {
        run.observer().advance(found.len() as u64);
        for in_block in found {
            openings.extend(in_block);
        }
        Ok(())
    };
    in_layers(run, blocks.min(step), || Ok(Vec::new()), search_some, gather)?;
    Ok(openings)
}

/// What [`of_table`] takes, beyond the memory to read a table with.
pub(crate) fn estimate(table: &RankedTable, run: &Run) -> Result<Estimate> {
    let blocks = table.container().blocks();
    let mut p_ranks = Vec::new();
    let mut most = 0;
    let sample = |block| {
        let found = in_block(table, block, &mut p_ranks)?;
        most = most.max(size_of_val(&found[..]));
        Ok(())
    };
    let seconds = seconds_for(blocks, sample)?;
    let at_once = blocks.min(blocks_at_once(run));
    Ok(Estimate::new(seconds / run.at_once(at_once), (most * at_once) as u64, 0))
}

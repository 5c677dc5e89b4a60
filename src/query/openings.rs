//! The winning first moves of every board within a larger one.
//!
//! One bite from a full board leaves `a` whole rows of length `c` over `b` rows of length `w < c`.
//! So the openings are read off the P-positions of that shape, and no others need to be kept.

use rayon::prelude::*;

use crate::{
    position::{Board, Move, Ranker},
    run::{Result, Run},
    table::RankedTable,
};

/// A visitor of boards and their winning openings.
pub type VisitOpenings<'a> = dyn FnMut(Board, &[Move]) -> Result<()> + Send + 'a;

/// A P-position of that shape, as the board and the move that leave it. A rectangle has no move
/// here: it is left by one bite from every board that is only taller, or only wider.
pub(crate) type Opening = (Board, Option<Move>);

/// The openings of all boards within one.
pub struct Openings {
    board: Board,
    /// In the orientation of `board`, sorted.
    found: Vec<Opening>,
}

impl Openings {
    pub(crate) fn new(board: Board, mut found: Vec<Opening>) -> Self {
        if board.is_tall() {
            found.iter_mut().for_each(|opening| *opening = (opening.0.transposed(), opening.1.map(Move::transposed)));
        }
        found.sort_unstable();
        Self { board, found }
    }

    /// Visits the boards by rows and then columns.
    pub fn for_each(&self, visit: &mut VisitOpenings<'_>) -> Result<()> {
        let rectangles: Vec<Board> = self.found.iter().filter(|found| found.1.is_none()).map(|found| found.0).collect();
        let (mut found, mut moves) = (self.found.iter().peekable(), Vec::new());
        for rows in 1..=self.board.rows() {
            for cols in 1..=self.board.cols() {
                let board = Board::new(rows, cols)?;
                moves.clear();
                while let Some(&(_, bite)) = found.next_if(|found| found.0 == board) {
                    moves.extend(bite);
                }
                for left in &rectangles {
                    moves.extend((left.rows() == rows && left.cols() < cols).then(|| Move::new(1, left.cols() + 1)));
                    moves.extend((left.cols() == cols && left.rows() < rows).then(|| Move::new(left.rows() + 1, 1)));
                }
                moves.sort_unstable();
                visit(board, &moves)?;
            }
        }
        Ok(())
    }
}

/// The opening that leaves the diagram of this rank, if one does, and a
/// later rank before which no other such diagram lies.
fn examine(ranker: &Ranker, rank: u64, rows: &mut [u64]) -> (Option<Opening>, u64) {
    ranker.unrank(rank, rows);
    let whole = rows.iter().take_while(|&&length| length == rows[0]).count();
    let bitten = rows.get(whole).copied().unwrap_or(0);
    if bitten == 0 {
        return (Board::new(whole as u64, rows[0]).ok().map(|board| (board, None)), rank + 1);
    }
    let height = whole + rows[whole..].iter().take_while(|&&length| length == bitten).count();
    let opening =
        Board::new(height as u64, rows[0]).ok().map(|board| (board, Some(Move::new(whole as u64 + 1, bitten + 1))));
    let Some(next) = rows.get_mut(height) else { return (opening, rank + 1) };
    let is_opening = std::mem::replace(next, bitten) == 0;
    (opening.filter(|_| is_opening), ranker.rank(&rows[..=height]))
}

/// The openings that lead to any of the rising `p_ranks`.
pub(crate) fn among(ranker: &Ranker, mut p_ranks: &[u64]) -> Vec<Opening> {
    let (mut rows, mut found) = (vec![0; ranker.rows()], Vec::new());
    while let Some(&rank) = p_ranks.first() {
        let (opening, next) = examine(ranker, rank, &mut rows);
        found.extend(opening);
        p_ranks = &p_ranks[p_ranks.partition_point(|&rank| rank < next)..];
    }
    found
}

pub(super) fn of_table(table: &RankedTable, run: &Run) -> Result<Openings> {
    let ranker = table.ranker();
    let in_block = |p_ranks: &mut Vec<u64>, block| {
        run.check_cancelled()?;
        let span = table.span(block);
        if matches!(examine(ranker, span.start, &mut vec![0; ranker.rows()]), (None, next) if next >= span.end) {
            return Ok(Vec::new());
        }
        table.p_ranks(block, p_ranks).map(|()| among(ranker, p_ranks))
    };
    let blocks = (0..table.container().blocks()).into_par_iter();
    let found: Vec<Vec<Opening>> = run.install(|| blocks.map_init(Vec::new, in_block).collect())?;
    Ok(Openings::new(table.container().spec().board, found.concat()))
}

//! The winning first moves of the boards within a source.

use super::{rules, typeset};
use crate::plot::axis::Axis;
use crate::plot::canvas::Colour;
use crate::plot::canvas::Marker;
use crate::plot::figure::Figure;
use crate::plot::figure::Marks;
use crate::plot::figure::Series;
use crate::plot::figure::cells;
use chomp_tablebase::Board;
use chomp_tablebase::Result;
use chomp_tablebase::Source;

/// A longer side of the map is drawn in bins, each with the most openings of any board in it.
const MOST_BINS: u64 = 500;
/// By the number of openings. The darker, the more, so that the map reads in grey too.
const CLASSES: [(&str, Colour); 4] = [
    ("one winning opening", Colour::PALE),
    ("two", Colour::ORANGE),
    ("three", Colour::BLUE),
    ("four or more", Colour::INK),
];

/// For three rows, the opening against n. Otherwise a map of how many openings each board has.
pub fn openings(source: &Source) -> Result<Figure> {
    let board = source.board();
    if board.rows().min(board.cols()) == 3 { against_n(source, board) } else { map(source, board) }
}

fn map(source: &Source, board: Board) -> Result<Figure> {
    let sides = [board.rows(), board.cols()];
    let bin = sides.map(|side| side.div_ceil(MOST_BINS));
    let [down, across] = [0, 1].map(|axis| sides[axis].div_ceil(bin[axis]) as usize);
    let mut most = vec![vec![0; across]; down];
    source.for_each_opening(|within, moves| {
        let (row, col) = ((within.rows() - 1) / bin[0], (within.cols() - 1) / bin[1]);
        if let Some(most) = most.get_mut(row as usize).and_then(|line| line.get_mut(col as usize)) {
            *most = moves.len().max(*most).min(CLASSES.len());
        }
        Ok(())
    })?;
    let covered =
        |axis: usize, bins: std::ops::Range<u64>| [bins.start * bin[axis] + 1, sides[axis].min(bins.end * bin[axis])];
    let mut boxes = CLASSES.map(|_| Vec::new());
    for (line, row) in most.iter().zip(0..) {
        let mut col = 0;
        for run in line.chunk_by(|a, b| a == b) {
            let end = col + run.len() as u64;
            if let Some(class) = run[0].checked_sub(1) {
                boxes[class].push(cells(covered(1, col..end), covered(0, row..row + 1)));
            }
            col = end;
        }
    }
    let classes =
        CLASSES.into_iter().zip(boxes).map(|((name, colour), it)| Series::new(name, colour, Marks::Boxes(it)));
    let series = classes.chain([rules(board.rows(), board.cols())]).collect();
    let binned = if bin == [1, 1] { String::new() } else { format!(" (the most in each {} boards)", bin[0] * bin[1]) };
    let title = format!("Winning openings of the boards within {}{binned}", typeset(board));
    let (x, y) = (Axis::cells("columns", board.cols()), Axis::cells("rows", board.rows()).reversed());
    Ok(Figure { square_cells: true, ..Figure::new(title, x, y, series) })
}

fn against_n(source: &Source, board: Board) -> Result<Figure> {
    let (longest, mut by_row) = (board.rows().max(board.cols()), [Vec::new(), Vec::new(), Vec::new()]);
    source.for_each_opening(|within, moves| {
        let within = if board.rows() > board.cols() { within.transposed() } else { within };
        if within.rows() == 3 && within.cols() <= longest {
            for bite in moves.iter().map(|&bite| if board.rows() > board.cols() { bite.transposed() } else { bite }) {
                by_row[bite.row as usize - 1].push([within.cols() as f64, bite.col as f64]);
            }
        }
        Ok(())
    })?;
    let y = Axis::around("column of the opening", by_row.iter().flatten().map(|point| point[1]).chain([0.0]));
    let styles = [
        ("in row 1", Colour::GREEN, Marker::Cross),
        ("in row 2, leaving (n, a, a)", Colour::BLUE, Marker::Disc),
        ("in row 3, leaving (n, n, r)", Colour::RED, Marker::Square),
    ];
    let series = styles.into_iter().zip(by_row);
    let series =
        series.map(|((name, colour, marker), points)| Series::new(name, colour, Marks::Points(marker, points)));
    let title = format!("Winning openings of 3×n, for n ≤ {longest}");
    Ok(Figure::new(title, Axis::around("n", [0.0, longest as f64]), y, series.collect()))
}

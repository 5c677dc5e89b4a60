//! The winning first moves of the boards within a source.

use chomp_tablebase::{Result, Shape, Source};

use super::grids::{rules, typeset};
use crate::plot::{
    axis::Axis,
    canvas::{Colour, Marker},
    figure::{Figure, Marks, Series},
    grid::Grid,
};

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
    let board = source.shape();
    if board.rows().min(board.cols()) == 3 { against_n(source, board) } else { map(source, board) }
}

fn map(source: &Source, board: Shape) -> Result<Figure> {
    let bin = [board.cols(), board.rows()].map(|side| side.div_ceil(MOST_BINS));
    let mut most = Grid::new([0.5; 2], bin.map(|side| side as f64), board.cols().div_ceil(bin[0]));
    source.for_each_opening(|within, moves| {
        if within.rows() <= board.rows() && within.cols() <= board.cols() {
            let most = most.at([within.cols() as f64, within.rows() as f64]);
            *most = (moves.len().min(CLASSES.len()) as u64).max(*most);
        }
        Ok(())
    })?;
    let class = |((name, colour), count)| Series::new(name, colour, Marks::Boxes(most.boxes(count..=count)));
    let classes = CLASSES.into_iter().zip(1..).map(class);
    let series = classes.chain([rules(board.rows(), board.cols())]).collect();
    let binned = if bin == [1, 1] { String::new() } else { format!(" (the most in each {} boards)", bin[0] * bin[1]) };
    let title = format!("Winning openings of the boards within {}{binned}", typeset(board));
    let x = Axis::cells("columns", board.cols());
    let y = Axis::cells("rows", board.rows()).reversed();
    Ok(Figure { square_cells: true, ..Figure::new(title, x, y, series) })
}

fn against_n(source: &Source, board: Shape) -> Result<Figure> {
    let longest = board.rows().max(board.cols());
    let mut by_row = [Vec::new(), Vec::new(), Vec::new()];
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

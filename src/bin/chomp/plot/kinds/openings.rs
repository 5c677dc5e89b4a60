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
/// A board is *thin* if it has three rows, or is at least so many times as long as it is high.
const THIN_RATIO: u64 = 10;
/// By the row of an opening. Each list repeats, so 21 rows look different.
const ROW_COLOURS: [Colour; 7] =
    [Colour::GREEN, Colour::BLUE, Colour::RED, Colour::INK, Colour::ORANGE, Colour::SKY, Colour::PURPLE];
const ROW_MARKERS: [Marker; 3] = [Marker::Cross, Marker::Disc, Marker::Square];

/// For a thin board, the openings against n. Otherwise a map of how many openings each board has.
pub fn openings(source: &Source) -> Result<Figure> {
    let board = source.shape();
    let short = board.rows().min(board.cols());
    let long = board.rows().max(board.cols());
    if short == 3 || long / short >= THIN_RATIO { against_n(source, board) } else { map(source, board) }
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

/// The boards as high as the short side of `board`, which is turned if it is tall.
fn against_n(source: &Source, board: Shape) -> Result<Figure> {
    let rows = board.rows().min(board.cols());
    let longest = board.rows().max(board.cols());
    let is_tall = board.rows() > board.cols();
    let mut by_row = vec![Vec::new(); rows as usize];
    source.for_each_opening(|within, moves| {
        let within = if is_tall { within.transposed() } else { within };
        if within.rows() == rows && within.cols() <= longest {
            for bite in moves.iter().map(|&bite| if is_tall { bite.transposed() } else { bite }) {
                by_row[bite.row as usize - 1].push([within.cols() as f64, bite.col as f64]);
            }
        }
        Ok(())
    })?;
    let y = Axis::around("column of the opening", by_row.iter().flatten().map(|point| point[1]).chain([0.0]));
    let series = by_row.into_iter().enumerate().map(|(index, points)| {
        let leaves = match (rows, index + 1) {
            (3, 2) => ", leaving (n, a, a)",
            (3, 3) => ", leaving (n, n, r)",
            _ => "",
        };
        let marks = Marks::Points(ROW_MARKERS[index % ROW_MARKERS.len()], points);
        Series::new(format!("in row {}{leaves}", index + 1), ROW_COLOURS[index % ROW_COLOURS.len()], marks)
    });
    let title = format!("Winning openings of {rows}×n, for n ≤ {longest}");
    Ok(Figure::new(title, Axis::around("n", [0.0, longest as f64]), y, series.collect()))
}

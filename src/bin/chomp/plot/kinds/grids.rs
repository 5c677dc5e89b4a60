//! What the pictures of boards share.

use crate::plot::{
    canvas::{Colour, Stroke},
    figure::{Marks, Series},
};
use chomp_tablebase::Shape;

/// With more cells along a side than this, the lines between them would hide them.
const MOST_RULED: u64 = 120;

/// `10×42`.
pub fn typeset(board: Shape) -> String {
    format!("{}×{}", board.rows(), board.cols())
}

/// White lines between cells, where they are few enough to show.
pub fn rules(rows: u64, cols: u64) -> Series {
    let between = |count: u64| (1..if count <= MOST_RULED { count } else { 0 }).map(|line| line as f64 + 0.5);
    let across = between(rows).map(|y| [[0.5, y], [cols as f64 + 0.5, y]]);
    let down = between(cols).map(|x| [[x, 0.5], [x, rows as f64 + 0.5]]);
    Series::new("", Colour::WHITE, Marks::Lines(Stroke::Solid, across.chain(down).collect()))
}

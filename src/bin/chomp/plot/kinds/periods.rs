//! A map of the four-row tails, coloured by period.

use chomp_tablebase::{Board, Result, Settings, Source};

use crate::{
    plot::{
        axis::Axis,
        canvas::Colour,
        figure::{Figure, Marks, Series},
        grid::Grid,
    },
    refusal,
};

/// The longest period of each class. The darker, the longer, so that the map reads in grey too.
const CLASSES: [(usize, &str, Colour); 6] = [
    (1, "period 1", Colour::VIRIDIS[0]),
    (4, "2–4", Colour::VIRIDIS[1]),
    (16, "5–16", Colour::VIRIDIS[2]),
    (128, "17–128", Colour::VIRIDIS[3]),
    (1024, "129–1024", Colour::VIRIDIS[4]),
    (usize::MAX, "longer", Colour::VIRIDIS[5]),
];

/// Of a source with more rows, it draws the tails that have only two.
pub fn periods(source: &Source, settings: &Settings) -> Result<Figure> {
    let (board, side) = (source.board(), source.board().cols());
    if board.rows() < 4 {
        return Err(refusal::input(format!("the map of periods needs four rows, and {board} has {}", board.rows())));
    }
    let source = if source.stored().is_some() { source } else { &Source::from_board(Board::new(4, side)?, settings)? };
    let mut tails = Vec::new();
    source.for_each_tail(|tail| {
        let class = match tail.period() {
            0 => 1 + usize::from(tail.ending.is_some()),
            period => 3 + CLASSES.partition_point(|class| class.0 < period),
        };
        let point = [tail.rows[0] as f64, tail.rows[1] as f64];
        tails.extend(tail.rows[2..].iter().all(|&length| length == 0).then_some((point, class as u64)));
        Ok(())
    })?;
    let mut grid = Grid::new([-0.5; 2], [1.0; 2], side + 1);
    tails.into_iter().for_each(|(point, class)| *grid.at(point) = class);
    let finite = [("no P-position", Colour::GRID), ("ends", Colour::GREY)];
    let classes = finite.into_iter().chain(CLASSES.map(|(_, name, colour)| (name, colour))).zip(1..);
    let series =
        classes.map(|((name, colour), class)| Series::new(name, colour, Marks::Boxes(grid.boxes(class..=class))));
    let [x, y] = ["third row", "fourth row"].map(|label| Axis::spanning(label, [-0.5, side as f64 + 0.5]));
    let title = format!("Periods of the four-row tails, for a third row up to {side}");
    Ok(Figure { square_cells: true, ..Figure::new(title, x, y, series.collect()) })
}

//! A map of the four-row tails, coloured by period.

use chomp_tablebase::{Result, Settings, Shape, Source};

use crate::{
    plot::{
        axis::Axis,
        canvas::Colour,
        figure::{Figure, Marks, Series},
        grid::Grid,
    },
    refusal,
};

/// The longest periods of the first classes. The other colours share the rest of the tails about equally.
const SHORT: [u64; 2] = [1, 16];

/// The source of the map's tails. Of a board with more rows, only four are solved.
pub fn four_rows(source: &Source, settings: &Settings) -> Result<Source> {
    let board = source.shape();
    let rows = if source.stored().is_some() || source.has_tails() { board.rows() } else { 3 };
    if rows < 4 {
        return Err(refusal::input(format!("the map of periods needs four rows, and {board} stands for {rows}")));
    }
    if source.stored().is_some() {
        Ok(source.clone())
    } else {
        Source::from_shape(Shape::board(4, board.cols())?, settings)
    }
}

/// Of a source with more rows, it draws the tails that have only two.
pub fn periods(source: &Source, settings: &Settings) -> Result<Figure> {
    let source = four_rows(source, settings)?;
    let side = source.shape().cols();
    let mut tails = Vec::new();
    let mut periods = Vec::new();
    source.for_each_tail(|tail| {
        if tail.rows[2..].iter().all(|&length| length == 0) {
            // Below the periods come the tails with no P-position, and those that end.
            let number = tail.ending.as_ref().map_or(1, |_| 2 + tail.period() as u64);
            tails.push(([tail.rows[0] as f64, tail.rows[1] as f64], number));
            if tail.period() > 0 {
                periods.push(tail.period() as u64);
            }
        }
        Ok(())
    })?;
    let mut grid = Grid::new([-0.5; 2], [1.0; 2], side + 1);
    for (point, number) in tails {
        *grid.at(point) = number;
    }
    let class = |name: String, colour, numbers| Series::new(name, colour, Marks::Boxes(grid.boxes(numbers)));
    let mut series =
        vec![class("no P-position".into(), Colour::GRID, 1..=1), class("ends".into(), Colour::GREY, 2..=2)];
    for ([least, most], colour) in classes(periods).into_iter().zip(Colour::VIRIDIS) {
        let name = match least {
            1 => "period 1".to_owned(),
            _ if least == most => least.to_string(),
            _ => format!("{least}–{most}"),
        };
        series.push(class(name, colour, 2 + least..=2 + most));
    }
    let ends = [-0.5, side as f64 + 0.5];
    let x = Axis::spanning("third row", ends);
    let y = Axis::spanning("fourth row", ends);
    let title = format!("Periods of the four-row tails, for a third row up to {side}");
    Ok(Figure { square_cells: true, ..Figure::new(title, x, y, series) })
}

/// The least and the greatest of the `periods` in each class, rising.
fn classes(mut periods: Vec<u64>) -> Vec<[u64; 2]> {
    periods.sort_unstable();
    let mut rest = &periods[..];
    let mut classes = Vec::new();
    while let Some(&least) = rest.first() {
        let fair_share = rest[(rest.len() - 1) / (Colour::VIRIDIS.len() - classes.len())];
        let bound = SHORT.into_iter().find(|&short| least <= short).unwrap_or(fair_share);
        let count = rest.partition_point(|&period| period <= bound);
        classes.push([least, rest[count - 1]]);
        rest = &rest[count..];
    }
    classes
}

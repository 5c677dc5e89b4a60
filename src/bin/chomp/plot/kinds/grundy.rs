//! The Grundy values of two infinite rows over a third, which bound that of three infinite rows.

use std::collections::BTreeSet;

use chomp_tablebase::{Result, Sequence, Settings, Shape, Source};

use crate::plot::{
    axis::Axis,
    canvas::{Colour, Marker, Stroke},
    figure::{Figure, Marks, Series},
};

/// The source of the picture's tails. Of a board with more rows, only three are solved.
pub fn one_row(source: &Source, settings: &Settings) -> Result<Source> {
    if source.stored().is_some() {
        return Ok(source.clone());
    }
    let longest = if source.has_tails() { source.shape().cols() } else { source.max_r()? };
    Source::from_shape(Shape::board(3, longest)?, settings)
}

/// Three infinite rows have a move to each (∞, ∞, x) and to each full board of three rows. So their value is at least
/// the lowest that none of these has taken.
pub fn grundy(source: &Source, settings: &Settings) -> Result<Figure> {
    let source = one_row(source, settings)?;
    let mut found = source.infinite_rows(None)?;
    found.retain(|rows| rows.tail[1..].iter().all(|&length| length == 0));
    let points = Vec::from_iter(found.iter().filter_map(|rows| Some([rows.tail[0] as f64, rows.grundy?.into()])));
    let taken = BTreeSet::from_iter(found.iter().filter_map(|rows| rows.grundy.map(u64::from)));
    let top = taken.last().copied().unwrap_or(0) + 1;
    let mut of_boards = BTreeSet::new();
    Sequence::A069001.for_each_term(&Source::from_shape(Shape::board(3, top + 3)?, settings)?, |_, value| {
        of_boards.insert(value);
        Ok(())
    })?;
    let (only_boards, open): (Vec<u64>, Vec<u64>) =
        (0..=top).filter(|value| !taken.contains(value)).partition(|value| of_boards.contains(value));

    let last = source.shape().cols();
    let x = Axis::around("x", [0.0, last as f64]);
    let y = Axis::around("Grundy value", [0.0, top as f64]);
    let across = |values: &[u64]| values.iter().map(|&value| x.ends.map(|end| [end, value as f64])).collect();
    let bound = open.first().map(|least| format!(": 3×∞ has at least {least}")).unwrap_or_default();
    let series = vec![
        Series::new("taken only by a board 3×n", Colour::PALE, Marks::Lines(Stroke::Solid, across(&only_boards))),
        Series::new(format!("taken by none{bound}"), Colour::RED, Marks::Lines(Stroke::Solid, across(&open))),
        Series::new("(∞, ∞, x)", Colour::BLUE, Marks::Points(Marker::Disc, points)),
    ];
    Ok(Figure::new(format!("The Grundy values of (∞, ∞, x), for x ≤ {last}"), x, y, series))
}

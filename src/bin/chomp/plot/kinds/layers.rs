//! How many positions each depth holds.

use chomp_tablebase::{Result, Source, Values};

use super::grids::typeset;
use crate::plot::{
    axis::Axis,
    canvas::{Colour, Marker},
    figure::{Figure, Marks, Series},
};

/// With more layers than this, bars would be too thin to show their colours, and each is a dot.
const MOST_BARS: usize = 200;

/// The histogram of depths, on a logarithmic scale, since P-positions are rare.
pub fn layers(source: &Source) -> Result<Figure> {
    let table = source.table(Values::Depth)?;
    let counts = table.layers()?;
    let y = Axis::powers("positions", counts.iter().copied().max().unwrap_or(1));
    let marks = |first: usize, marker| {
        let layers = counts.iter().enumerate().skip(first).step_by(2).filter(|layer| *layer.1 > 0);
        let tops = layers.map(|(plies, &count)| [plies as f64, (count as f64).log10()]);
        match counts.len() {
            ..=MOST_BARS => Marks::Boxes(tops.map(|[x, top]| [[x - 0.42, y.ends[0]], [x + 0.42, top]]).collect()),
            _ => Marks::Points(marker, tops.collect()),
        }
    };
    let series = vec![
        Series::new("Wₖ: N-positions, won in 2k − 1 plies", Colour::SKY, marks(1, Marker::Disc)),
        Series::new("Lₖ: P-positions, lost in 2k plies", Colour::RED, marks(0, Marker::Square)),
    ];
    let x = Axis::around("plies to the end, with best play", [-0.5, counts.len() as f64 - 0.5]);
    Ok(Figure::new(format!("Positions within {}, by depth", typeset(table.shape())), x, y, series))
}

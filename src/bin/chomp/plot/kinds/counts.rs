//! The share of P-positions among those of each number of cells.

use chomp_tablebase::{Result, Source, Values};

use crate::plot::{
    axis::Axis,
    canvas::{Colour, Marker},
    figure::{Figure, Marks, Panel, Series},
};

/// Above, the share itself. Below, its inverse, which grows about as the cells do.
pub fn counts(source: &Source) -> Result<Figure> {
    let mut shares = Vec::new();
    let mut rarities = Vec::new();
    source.for_each_count(Values::Outcome, |count| {
        let share = count.p_positions as f64 / count.positions as f64;
        shares.push([count.cells as f64, 100.0 * share]);
        rarities.extend((share > 0.0).then(|| [count.cells as f64, 1.0 / share]));
        Ok(())
    })?;
    let x = Axis::around("cells", [0.0, shares.len() as f64]);
    let panel = |label, colour, points: Vec<[f64; 2]>| {
        let y = Axis::around(label, points.iter().map(|point| point[1]).chain([0.0]));
        (y, vec![Series::new("", colour, Marks::Points(Marker::Disc, points))])
    };
    let shape = source.shape();
    let title = match shape.most_cells() {
        Some(most) => format!("Share of P-positions, by cells up to {most}"),
        None => format!("Share of P-positions within {}, by cells", shape.to_string().replace('x', "×")),
    };
    let (y, series) = panel("P-positions (%)", Colour::RED, shares);
    let mut figure = Figure::new(title, x, y, series);
    let (y, series) = panel("positions per P-position", Colour::BLUE, rarities);
    figure.panels.push(Panel { caption: String::new(), y, least_dot: figure.panels[0].least_dot, series });
    Ok(figure)
}

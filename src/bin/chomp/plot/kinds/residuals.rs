//! How far the three-row P-positions lie from their conjectured lines.

use crate::distances::Line;
use crate::distances::distances;
use crate::plot::axis::Axis;
use crate::plot::canvas::Colour;
use crate::plot::canvas::Marker;
use crate::plot::figure::Figure;
use crate::plot::figure::Marks;
use crate::plot::figure::Panel;
use crate::plot::figure::Series;
use chomp_tablebase::Result;
use chomp_tablebase::Source;

/// Each panel's line, the label of its axis, its entry in the legend, and its colour.
const PANELS: [(Line, &str, &str, Colour); 3] = [
    (Line::First, "p − (1 + 1/√2)·r", "first value, p = f(r, r)", Colour::BLUE),
    (Line::End, "q − √2·r", "q where the row ends", Colour::RED),
    (Line::Start, "q − √2·r", "q where its period starts", Colour::GREEN),
];

/// One panel a line, against r.
pub fn residuals(source: &Source) -> Result<Figure> {
    let last = source.max_r()?;
    let mut found = PANELS.map(|_| Vec::new());
    source.for_each_row(|row| {
        for (line, distance) in distances(row) {
            if let Some(panel) = PANELS.iter().position(|panel| panel.0 == line) {
                found[panel].push([row.r as f64, distance]);
            }
        }
        Ok(())
    })?;
    let x = Axis::around("r", [0.0, last as f64]);
    let panels = PANELS.into_iter().zip(found).map(|((_, label, name, colour), points)| Panel {
        y: Axis::around(label, points.iter().map(|point| point[1]).chain([0.0])),
        series: vec![
            Series::new(name, colour, Marks::Points(Marker::Disc, points)),
            Series::new("", Colour::INK, Marks::Lines(vec![x.ends.map(|end| [end, 0.0])])),
        ],
    });
    let title = format!("Three rows: distances from the conjectured lines, for r ≤ {last}");
    Ok(Figure { title, panels: panels.collect(), x, square_cells: false })
}

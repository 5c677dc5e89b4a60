//! How far the three-row P-positions lie from their conjectured lines.

use chomp_tablebase::{Result, Source};

use crate::{
    distances::{RowMeasure, distances},
    plot::{
        axis::Axis,
        canvas::{Colour, Marker, Stroke},
        figure::{Figure, Marks, Panel, Series},
        grid::Grid,
    },
};

/// With more rows than this, their dots would run together, and their density is drawn.
const MOST_DOTS: u64 = 10_000;
/// The height of a bin.
const BIN: f64 = 0.125;
/// Each panel's line and caption.
const PANELS: [(RowMeasure, &str); 3] = [
    (RowMeasure::First, "first value: f(r, r) − (1 + 1/√2)·r"),
    (RowMeasure::End, "where the row ends: q − √2·r"),
    (RowMeasure::Start, "where its period starts: q − √2·r"),
];

/// One panel a line, against r.
pub fn residuals(source: &Source) -> Result<Figure> {
    let last = source.max_r()?;
    let rows_a_bin = (last + 1).div_ceil((last.isqrt() / 3).clamp(1, 160));
    let grid = || Grid::new([-0.5, 0.0], [rows_a_bin as f64, BIN], (last + 1).div_ceil(rows_a_bin));
    let mut found = PANELS.map(|_| (grid(), Vec::new()));
    source.for_each_row(|row| {
        for (line, distance) in distances(row) {
            let Some(panel) = PANELS.iter().position(|panel| panel.0 == line) else { continue };
            let point = [row.r as f64, distance];
            let (grid, points) = &mut found[panel];
            *grid.at(point) += 1;
            if last <= MOST_DOTS {
                points.push(point);
            }
        }
        Ok(())
    })?;
    let x = Axis::around("r", [0.0, last as f64]);
    let classes = classes(found.iter().map(|found| found.0.most()).max().unwrap_or(1));
    let panels = PANELS.into_iter().zip(found).map(|(panel, (grid, points))| {
        let (_, caption) = panel;
        let shade = |(&[least, most], colour): (&[u64; 2], Colour)| {
            let rows = if least == most { least.to_string() } else { format!("{least}–{most}") };
            Series::new(
                if most == classes[classes.len() - 1][1] { rows + " rows in a bin" } else { rows },
                colour,
                Marks::Boxes(grid.boxes(least..=most)),
            )
        };
        let mut series = match last {
            ..=MOST_DOTS => vec![Series::new("", Colour::BLUE, Marks::Points(Marker::Disc, points))],
            _ => classes.iter().zip(Colour::SHADES).map(shade).collect(),
        };
        series.push(Series::new("", Colour::RED, Marks::Lines(Stroke::Solid, vec![x.ends.map(|end| [end, 0.0])])));
        Panel {
            caption: caption.into(),
            least_dot: 1.4,
            y: Axis::around("distance", grid.heights().chain([0.0])),
            series,
        }
    });
    let title = format!("Three rows: distances from the conjectured lines, for r ≤ {last}");
    Ok(Figure { title, panels: panels.collect(), x, square_cells: false, aside: None })
}

/// A range of counts for each shade, up to `most`. They widen as squares do, so that rare distances stand apart.
fn classes(most: u64) -> Vec<[u64; 2]> {
    let shades = Colour::SHADES.len() as u64;
    let end = |shade: u64| (most * shade.pow(2)).div_ceil(shades.pow(2));
    (0..shades).map(|shade| [end(shade) + 1, end(shade + 1)]).filter(|[least, most]| least <= most).collect()
}

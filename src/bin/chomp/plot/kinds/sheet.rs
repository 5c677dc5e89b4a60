//! The P-positions (p, q, r) of one r, in the plane of x = q − r and y = p − q.
//!
//! ```text
//! y │·..            upper line, p = r + q/√2
//!   │ ·  ``··..____ the period, if the row does not end
//!   │  ·
//!   │   ·           lower line, p = (1+√2)·r − q/√2
//!   └────·───────── x
//!        (√2−1)·r
//! ```

use std::f64::consts::FRAC_1_SQRT_2;

use chomp_tablebase::{Result, three_rows::Ending};

use super::window::Window;
use crate::{
    plot::{
        axis::Axis,
        canvas::{Colour, Marker, Stroke},
        figure::{Figure, Marks, Series},
    },
    refusal,
};

/// A periodic ending is shown for at least this many periods,
const PERIODS_SHOWN: u64 = 4;
/// and for this share of the columns before it.
const SHARE_SHOWN: f64 = 0.35;

/// By default, from the row's start into its period.
pub fn sheet(window: &Window) -> Result<Figure> {
    let r = window.r;
    let ending = window.table.three_rows()?.row(window.r)?.ending;
    let turn = ending.column();
    let period = ending.offsets().len() as u64;
    let shown = (PERIODS_SHOWN * period).max((SHARE_SHOWN * turn.saturating_sub(r) as f64) as u64);
    let mut irregular = Vec::new();
    let mut after = Vec::new();
    window.for_each(window.q.clone().unwrap_or(r..=turn + shown), r..=r, |point, q, _| {
        if q < turn { irregular.push(point) } else { after.push(point) }
    })?;
    if irregular.is_empty() && after.is_empty() {
        return Err(refusal::input(format!("row {r} ends at q = {turn}, so --q holds none of its P-positions")));
    }
    let points = || irregular.iter().chain(&after);
    let x = Axis::around("q − r", points().map(|point| point[0]));
    let y = Axis::around("p − q", points().map(|point| point[1]));
    // Both lines fall from (0, r/√2). They run from edge to edge, and over the dots, which would hide them.
    let line = |name, stroke, slope: f64| {
        let top = r as f64 * FRAC_1_SQRT_2;
        let [leaves, enters] = y.ends.map(|end| (end - top) / slope);
        let ends = [x.ends[0].max(enters), x.ends[1].min(leaves)];
        let segment = (ends[0] < ends[1]).then(|| ends.map(|along| [along, top + slope * along]));
        Series::new(name, Colour::INK, Marks::Lines(stroke, segment.into_iter().collect()))
    };
    let series = vec![
        Series::new("P-position", Colour::SKY, Marks::Points(Marker::Disc, irregular)),
        match ending {
            Ending::Ends { q } => {
                Series::new(format!("end, at q = {q}"), Colour::RED, Marks::Highlights(Marker::Cross, after))
            }
            _ => {
                Series::new(format!("period {period} from q = {turn}"), Colour::RED, Marks::Points(Marker::Disc, after))
            }
        },
        line("p = r + q/√2", Stroke::Solid, FRAC_1_SQRT_2 - 1.0),
        line("p = (1 + √2)·r − q/√2", Stroke::Dashed, -FRAC_1_SQRT_2 - 1.0),
    ];
    let mut figure = Figure::new(format!("P-positions (p, q, r) of three rows, for r = {r}"), x, y, series);
    figure.panels[0].least_dot = 3.6;
    Ok(figure)
}

//! The P-positions (p, q, r) of one r, in the plane of x = q − r and y = p − q.
//!
//! ```text
//! y │·..            upper line, p = r + q/√2
//!   │ ·  ``··..____ the tail, if the row does not end
//!   │  ·
//!   │   ·           lower line, p = (1+√2)·r − q/√2
//!   └────·───────── x
//!        (√2−1)·r
//! ```

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use crate::plot::axis::Axis;
use crate::plot::canvas::Colour;
use crate::plot::canvas::Marker;
use crate::plot::canvas::Point;
use crate::plot::figure::Figure;
use crate::plot::figure::Marks;
use crate::plot::figure::Series;
use crate::refusal;
use chomp_tablebase::Result;
use chomp_tablebase::Source;
use chomp_tablebase::Values;
use chomp_tablebase::internal::report::export::Span;
use chomp_tablebase::three_rows::Ending;
use chomp_tablebase::three_rows::Row;

/// A tail is shown for at least this many periods, and this share of what comes before it.
const TAIL: (u64, f64) = (4, 0.35);
/// The most values of q in one picture. The default range is never refused.
const MOST_COLUMNS: u64 = 1_000_000;

/// Row `r`, or the last of `source`, over the columns `q`, or from its start into its tail.
pub fn sheet(source: &Source, r: Option<u64>, q: Option<Span>) -> Result<Figure> {
    let last = source.max_r()?;
    let r = r.unwrap_or(last);
    check(r, last, q.as_ref())?;
    let table = source.table(Values::Outcome)?;
    let table = table.three_rows()?;
    let row = table.row(r)?;
    let (q, turn) = (q.map_or_else(|| r..=last_shown(&row), |span| span.0), row.ending.column());
    let (mut irregular, mut after) = (Vec::new(), Vec::new());
    for batch in table.p_positions(q.clone(), r..=r)? {
        for &[p, q, r] in batch?.lengths().as_chunks().0 {
            if q < turn { &mut irregular } else { &mut after }.push([(q - r) as f64, (p - q) as f64]);
        }
    }
    if irregular.is_empty() && after.is_empty() {
        return Err(refusal::input(format!("row {r} ends at q = {turn}, so --q holds none of its P-positions")));
    }
    let points = || irregular.iter().chain(&after);
    let x = Axis::around("q − r", points().map(|point| point[0]));
    let y = Axis::around("p − q", points().map(|point| point[1]));
    let line = |slope| Marks::Lines(segment(r as f64, slope, &x, &y).into_iter().collect());
    let series = vec![
        Series::new("p = r + q/√2", Colour::GREY, line(FRAC_1_SQRT_2 - 1.0)),
        Series::new("p = (1 + √2)·r − q/√2", Colour::PINK, line(-FRAC_1_SQRT_2 - 1.0)),
        Series::new("P-position", Colour::BLUE, Marks::Points(Marker::Disc, irregular)),
        match &row.ending {
            Ending::Ends { q } => {
                Series::new(format!("end, at q = {q}"), Colour::RED, Marks::Highlights(Marker::Cross, after))
            }
            Ending::Periodic { start, offsets } => {
                let name = format!("period {} from q = {start}", offsets.len());
                Series::new(name, Colour::RED, Marks::Points(Marker::Square, after))
            }
        },
    ];
    Ok(Figure::new(format!("P-positions (p, q, r) of three rows, for r = {r}"), x, y, series))
}

fn check(r: u64, last: u64, q: Option<&Span>) -> Result<()> {
    match q.map(|span| (*span.0.start(), *span.0.end())) {
        _ if r > last => Err(refusal::not_covered(format!("r = {r} is outside the board 3x{last}; it needs 3x{r}"))),
        Some((_, end)) if end < r => Err(refusal::input(format!("--q ends before r = {r}, and q is never below r"))),
        Some((start, end)) if end - start >= MOST_COLUMNS || end > 1 << 50 => {
            Err(refusal::limit(format!("--q is over the limit of a picture: {MOST_COLUMNS} values, all below 2^50")))
        }
        _ => Ok(()),
    }
}

fn last_shown(row: &Row) -> u64 {
    match &row.ending {
        Ending::Ends { q } => *q,
        Ending::Periodic { start, offsets } => {
            start + (TAIL.0 * offsets.len() as u64).max((TAIL.1 * start.saturating_sub(row.r) as f64) as u64)
        }
    }
}

/// What the axes show of a falling line from (0, r/√2) to where q = √2·r.
fn segment(r: f64, slope: f64, x: &Axis, y: &Axis) -> Option<[Point; 2]> {
    let top = r * FRAC_1_SQRT_2;
    let [leaves, enters] = y.ends.map(|end| (end - top) / slope);
    let (first, last) = (x.ends[0].max(enters).max(0.0), x.ends[1].min(leaves).min((SQRT_2 - 1.0) * r));
    (first < last).then(|| [first, last].map(|along| [along, top + slope * along]))
}

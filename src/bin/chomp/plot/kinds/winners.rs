//! The positions (p, q, r) of one r that a move in the third row wins: those with p = f(q, b) for some b < r.

use std::ops::RangeInclusive;

use chomp_tablebase::Result;

use super::window::Window;
use crate::{
    plot::{
        axis::Axis,
        canvas::{Colour, Marker, Point},
        figure::{Figure, Marks, Series},
        grid::Grid,
    },
    refusal,
};

/// The most positions along a side that are drawn one by one, and the bins along a longer side.
const SIDE: (u64, u64) = (640, 120);

/// In the plane of x = q − r and y = p − q, with the P-positions of r. By default q runs well past √2·r,
/// where the rows up to r have all ended or become periodic.
pub fn winners(window: &Window) -> Result<Figure> {
    let r = window.r;
    if r == 0 {
        return Err(refusal::input("with r = 0 there is no third row to move in"));
    }
    let q = window.q.clone().unwrap_or(r..=r + (r * 3 / 4).max(8));
    let sides = [q.end() - q.start() + 1, r * 3 / 4 + 1];
    let bin = sides.map(|side| if sides[0].max(sides[1]) <= SIDE.0 { 1 } else { side.div_ceil(SIDE.1) });
    // The last bin must be whole, or its share would look small.
    let across = sides[0].div_ceil(bin[0]);
    let left = (q.start() - r) as f64 - 0.5;
    let mut grid = Grid::new([left, -0.5], bin.map(|side| side as f64), across);
    let binned = *q.start()..=q.start() + across * bin[0] - 1;
    let counts = window.table.three_rows()?.count_in_bins(binned, r - 1, bin[0], bin[1])?;
    for (y, line) in (0..).zip(counts) {
        for (x, count) in (0..).zip(line).filter(|&(_, count)| count > 0) {
            *grid.at([(q.start() - r + x * bin[0]) as f64, (y * bin[1]) as f64]) = count;
        }
    }
    let mut losers = Vec::new();
    window.for_each(q.clone(), r..=r, |point, _, _| losers.push(point))?;
    // A column has no value twice, so a bin's count is at most its area.
    let area = bin[0] * bin[1];
    let shades = Colour::SHADES.len() as u64 - 1;
    let shade = |shade: u64| {
        let name = format!("≤ {}%{}", 100 * shade / shades, if shade == shades { " won" } else { "" });
        let boxes = grid.boxes(area * (shade - 1) / shades + 1..=area * shade / shades);
        Series::new(name, Colour::SHADES[shade as usize], Marks::Boxes(boxes))
    };
    let mut series = match area {
        1 => vec![
            Series::new("won by a move in row 3", Colour::BLUE, Marks::Boxes(grid.boxes(1..=1))),
            Series::new("or else by cutting rows 2 and 3", Colour::SKY, Marks::Boxes(cuts(window, &q, &mut grid)?)),
        ],
        _ => (1..=shades).map(shade).collect(),
    };
    let top = grid.heights().chain(losers.iter().map(|point| point[1])).fold(0.0, f64::max);
    series.push(Series::new("P-position", Colour::RED, Marks::Points(Marker::Disc, losers)));
    let x = Axis::spanning("q − r", [left, left + sides[0] as f64]);
    let y = Axis::spanning("p − q", [-0.5, 1.03 * top + 1.0]);
    Ok(Figure::new(format!("Positions (p, q, r) that a move in the third row wins, for r = {r}"), x, y, series))
}

/// The other positions that a move to (p, a, a) with a < r wins. With those of the `grid`, they are all
/// that shortening the third row wins: Friedman and Landsberg's "instant winners".
fn cuts(window: &Window, q: &RangeInclusive<u64>, grid: &mut Grid) -> Result<Vec<[Point; 2]>> {
    const CUT: u64 = 2;
    for row in window.table.three_rows()?.rows().take(window.r as usize) {
        let p = row?.first;
        for q in *q.start()..=p.min(*q.end()) {
            let cell = grid.at([(q - window.r) as f64, (p - q) as f64]);
            *cell = if *cell == 0 { CUT } else { *cell };
        }
    }
    Ok(grid.boxes(CUT..=CUT))
}

//! How far all the three-row P-positions stray from their conjectured lines.

use chomp_tablebase::{
    Result, Source,
    three_rows::{Extreme, LoserLine, Spread},
};

use crate::plot::{
    axis::Axis,
    canvas::{Colour, Marker, Point, Stroke},
    figure::{Figure, Marks, Panel, Series},
};

/// The least and the greatest distance in each decade of r, each at its own r, beside the histogram of all distances.
pub fn distances(source: &Source) -> Result<Figure> {
    let last = source.max_r()?;
    let found = source.distances()?;
    let distance_axis = || {
        let ends = |spread: &Spread| [spread.least.distance.floor(), spread.greatest.distance.ceil()];
        Axis::around("distance from the nearer line", found.overall.iter().flat_map(ends))
    };
    let mut series = Vec::new();
    for line in LoserLine::ALL {
        let decades = || found.by_decade.iter().filter(|spread| spread.line == line);
        series.extend(curve(line, decades().map(|spread| spread.least)));
        series.extend(curve(line, decades().map(|spread| spread.greatest)));
    }
    let most = found.overall.iter().flat_map(|spread| &spread.histogram).copied().max().unwrap_or(1);
    let counts = Axis::powers("P-positions", most);
    let bars = found.overall.iter().map(|spread| bars(spread, counts.ends[0])).collect();
    let histogram = Panel { caption: String::new(), y: distance_axis(), least_dot: 0.0, series: bars };
    let title = format!("Three rows: the distance of every P-position, for r ≤ {last}");
    let figure = Figure::new(title, Axis::powers("r of each decade's extremes", last), distance_axis(), series);
    Ok(Figure { aside: Some((counts, histogram)), ..figure })
}

fn colour(line: LoserLine) -> Colour {
    match line {
        LoserLine::Rising => Colour::BLUE,
        LoserLine::Falling => Colour::RED,
    }
}

/// A dot for each of the `extremes`, and strokes that join them.
fn curve(line: LoserLine, extremes: impl Iterator<Item = Extreme>) -> [Series; 2] {
    let (name, marker) = match line {
        LoserLine::Rising => ("rising: p − (r + q/√2)", Marker::Disc),
        LoserLine::Falling => ("falling: p − ((1 + √2)·r − q/√2)", Marker::Square),
    };
    let points: Vec<Point> = extremes.map(|extreme| [(extreme.position[2] as f64).log10(), extreme.distance]).collect();
    let strokes = points.windows(2).map(|pair| [pair[0], pair[1]]).collect();
    [
        Series::new("", colour(line), Marks::Lines(Stroke::Solid, strokes)),
        Series::new(name, colour(line), Marks::Points(marker, points)),
    ]
}

/// A bar from the `left` for each floor. The two lines take a half of its height each.
fn bars(spread: &Spread, left: f64) -> Series {
    let half = if spread.line == LoserLine::Rising { 0.0 } else { 0.5 };
    let bar = |(index, &count): (usize, &u64)| {
        let bottom = spread.least.distance.floor() + index as f64 + half;
        (count > 0).then(|| [[left, bottom], [(count as f64).log10(), bottom + 0.5]])
    };
    Series::new("", colour(spread.line), Marks::Boxes(spread.histogram.iter().enumerate().filter_map(bar).collect()))
}

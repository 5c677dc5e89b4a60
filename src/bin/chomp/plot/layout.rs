//! Places a figure on a canvas: from the top, its title, its legend, its panels and their axis.

use std::collections::BTreeSet;

use chomp_tablebase::Result;

use super::{
    axis::Axis,
    canvas::{Anchor, Canvas, Colour, Marker, Point, Stroke, text_width},
    figure::{Figure, Marks, Panel, Series},
    size::PictureSize,
};
use crate::refusal;

// Lengths are in hundredths of an inch.
const EDGE: f64 = 10.0;
const PANEL_GAP: f64 = 10.0;
/// Below the lowest panel: its ticks, their labels and the name of the axis.
const FOOT: f64 = 38.0;
const TITLE_SIZE: f64 = 15.0;
const LABEL_SIZE: f64 = 12.5;
const SMALL_SIZE: f64 = 11.5;
const LINE: f64 = 18.0;
const TICK: f64 = 4.0;
/// The least room for a tick, across and down.
const TICK_ROOM: Point = [58.0, 26.0];
/// Cells are stretched rather than let a panel be thinner than this.
const THINNEST: f64 = 90.0;
/// The share of the width that a panel to the side takes.
const ASIDE_SHARE: f64 = 0.4;
/// On a crowded page everything shrinks, until the least type is of 5 points.
const SCALES: [f64; 5] = [1.0, 0.9, 0.8, 0.7, 0.6];

/// A panel's place on the canvas.
struct PanelArea<'a> {
    corner: Point,
    size: Point,
    axes: [&'a Axis; 2],
}

/// A figure as it was laid out.
pub struct Drawing {
    pub canvas: Canvas,
    /// The width and the height, in the units of the canvas.
    pub extent: Point,
    /// Hundredths of an inch to one of those units.
    pub scale: f64,
    /// Pixels to a hundredth of an inch, if the size was given in pixels.
    pub pixels: Option<f64>,
}

/// At the largest scale that leaves room for the panels.
pub fn draw(figure: &Figure, size: PictureSize) -> Result<Drawing> {
    let drawing = SCALES.into_iter().find_map(|scale| {
        let width = size.width / scale;
        let (canvas, height) = fill(figure, width, size.height.map(|height| height / scale))?;
        Some(Drawing { canvas, extent: [width, height], scale, pixels: size.pixels })
    });
    drawing.ok_or_else(|| refusal::input("--size leaves no room below the title and the legend; make it higher"))
}

/// The canvas and its height, if there is room.
fn fill(figure: &Figure, width: f64, height: Option<f64>) -> Option<(Canvas, f64)> {
    let mut canvas = Canvas::default();
    let count = figure.panels.len() as f64;
    let mut top = EDGE;
    let size = fitted(&figure.title, TITLE_SIZE, width - 2.0 * EDGE).max(SMALL_SIZE);
    for line in wrap(figure.title.split_inclusive(' '), width - 2.0 * EDGE + 1.0, |word| text_width(word, size)) {
        let line = line.concat();
        canvas.text(line.trim_end(), [width / 2.0, top + 9.0], fitted(&line, size, width - EDGE), Anchor::Middle);
        top += size + 5.0;
    }
    top = legend(&mut canvas, figure, width, top + 3.0) + 4.0;
    let captions = figure.panels.iter().filter(|panel| !panel.caption.is_empty()).count() as f64;
    let around = top + captions * LINE + (count - 1.0) * PANEL_GAP + FOOT + EDGE;
    let stack = height.map_or((0.49 * width).clamp(150.0, 600.0) + (count - 1.0) * 40.0, |height| height - around);
    if stack / count < TICK_ROOM[1] {
        return None;
    }
    let labels = figure.panels.iter().flat_map(|panel| panel.y.ticks(stack / count / TICK_ROOM[1]));
    let indent = labels.map(|tick| text_width(&tick.1, SMALL_SIZE)).fold(0.0, f64::max) + 30.0;
    let mut room = [width - indent - 4.0 * EDGE, stack / count];
    if let Some((x, panel)) = &figure.aside {
        let aside = ASIDE_SHARE * width;
        room[0] -= aside;
        let corner = [EDGE + indent + room[0] + EDGE + indent, top];
        let area = PanelArea { corner, size: [aside - EDGE - indent, stack], axes: [x, &panel.y] };
        area.draw(&mut canvas, panel, indent, true);
    }
    for (index, panel) in figure.panels.iter().enumerate() {
        let axes = [&figure.x, &panel.y];
        let cell = (room[0] / axes[0].length()).min(room[1] / axes[1].length());
        let square = [0, 1].map(|axis| (cell * axes[axis].length()).max(THINNEST).min(room[axis]));
        let size = if figure.square_cells { square } else { room };
        top += if panel.caption.is_empty() { 0.0 } else { LINE } + height.map_or(0.0, |_| (room[1] - size[1]) / 2.0);
        let area = PanelArea { corner: [EDGE + indent + (room[0] - size[0]) / 2.0, top], size, axes };
        area.draw(&mut canvas, panel, indent, index + 1 == figure.panels.len());
        top += size[1] + PANEL_GAP;
    }
    Some((canvas, height.unwrap_or((top - PANEL_GAP + FOOT + EDGE).ceil())))
}

/// `size`, or less if `text` would not fit its `room`.
fn fitted(text: &str, size: f64, room: f64) -> f64 {
    size.min(room / text_width(text, 1.0))
}

/// `items` in lines that fit the `room`.
fn wrap<T: Copy>(items: impl Iterator<Item = T>, room: f64, width: impl Fn(T) -> f64) -> Vec<Vec<T>> {
    let mut lines = Vec::<Vec<T>>::new();
    let mut used = 0.0;
    for item in items {
        used += width(item);
        match lines.last_mut() {
            Some(line) if used <= room => line.push(item),
            _ => {
                lines.push(vec![item]);
                used = width(item);
            }
        }
    }
    lines
}

/// Draws an entry for each name in centred lines, and returns where they end.
fn legend(canvas: &mut Canvas, figure: &Figure, room: f64, mut top: f64) -> f64 {
    let size = |series: &Series| fitted(&series.name, SMALL_SIZE, room - 40.0);
    let width = |(_, series): (&Panel, &Series)| 36.0 + text_width(&series.name, size(series));
    let all = figure.panels.iter().flat_map(|panel| panel.series.iter().map(move |series| (panel, series)));
    let mut named = BTreeSet::from([""]);
    let mut entries = Vec::new();
    for (panel, series) in all.filter(|(_, series)| !series.is_empty()) {
        if named.insert(&series.name) {
            entries.push((panel, series));
        }
    }
    for line in wrap(entries.into_iter(), room, width) {
        let mut left = (room - line.iter().copied().map(width).sum::<f64>()) / 2.0 + 4.0;
        let y = top + LINE / 2.0;
        for (panel, series) in line {
            let colour = series.colour;
            let centre = [[left + 13.0, y]];
            match series.marks {
                Marks::Points(marker, _) => canvas.dots(colour, marker, dot_size(panel).max(4.0), centre),
                Marks::Highlights(marker, _) => canvas.dots(colour, marker, 8.0, centre),
                Marks::Lines(stroke, _) => canvas.lines(colour, 0.9, stroke, [[[left - 1.0, y], [left + 19.0, y]]]),
                Marks::Boxes(_) => canvas.boxes(colour, [[[left + 7.0, y - 5.5], [left + 18.0, y + 5.5]]]),
            }
            canvas.text(&series.name, [left + 23.0, y], size(series), Anchor::Start);
            left += width((panel, series));
        }
        top += LINE;
    }
    top
}

/// The more points a panel has, the smaller each is.
fn dot_size(panel: &Panel) -> f64 {
    let count = |series: &Series| if let Marks::Points(_, points) = &series.marks { points.len() } else { 0 };
    (48.0 / (panel.series.iter().map(count).sum::<usize>() as f64).sqrt()).clamp(panel.least_dot, 6.0)
}

impl PanelArea<'_> {
    /// A point outside the axes moves to their edge, as the corner of a last, partial bin must.
    fn place(&self, point: Point) -> Point {
        let [x, y] = [0, 1].map(|axis| self.axes[axis].share(point[axis]).clamp(0.0, 1.0));
        [self.corner[0] + self.size[0] * x, self.corner[1] + self.size[1] * (1.0 - y)]
    }

    fn draw(&self, canvas: &mut Canvas, panel: &Panel, indent: f64, is_lowest: bool) {
        let [left, top] = self.corner;
        let [x, y] = self.axes;
        let right = left + self.size[0];
        let bottom = top + self.size[1];
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        let mut strokes: Vec<[Point; 2]> = (0..4).map(|side| [corners[side], corners[(side + 1) % 4]]).collect();
        let mut grid = Vec::new();
        let room = text_width(&x.ends[1].round().to_string(), SMALL_SIZE).clamp(14.0, TICK_ROOM[0]) + 18.0;
        for (value, label) in x.ticks(self.size[0] / if x.has_grid() { room.max(TICK_ROOM[0]) } else { room }) {
            let at = self.place([value, 0.0])[0];
            if x.has_grid() {
                grid.push([[at, top], [at, bottom]]);
            }
            strokes.push([[at, bottom], [at, bottom + TICK]]);
            if is_lowest {
                canvas.text(&label, [at, bottom + 13.0], SMALL_SIZE, Anchor::Middle);
            }
        }
        for (value, label) in y.ticks(self.size[1] / if y.has_grid() { TICK_ROOM[1] } else { 13.0 }) {
            let at = self.place([0.0, value])[1];
            if y.has_grid() {
                grid.push([[left, at], [right, at]]);
            }
            strokes.push([[left - TICK, at], [left, at]]);
            canvas.text(&label, [left - TICK - 3.0, at], SMALL_SIZE, Anchor::End);
        }
        canvas.lines(Colour::GRID, 0.7, Stroke::Solid, grid);
        self.draw_series(canvas, panel);
        canvas.lines(Colour::INK, 0.8, Stroke::Solid, strokes);
        let size = fitted(&y.label, LABEL_SIZE, self.size[1] + 2.0 * PANEL_GAP);
        canvas.text(&y.label, [left - indent + 8.0, top.midpoint(bottom)], size, Anchor::Upright);
        if !panel.caption.is_empty() {
            canvas.text(
                &panel.caption,
                [left, top - 9.0],
                fitted(&panel.caption, SMALL_SIZE, self.size[0]),
                Anchor::Start,
            );
        }
        if is_lowest {
            let size = fitted(&x.label, LABEL_SIZE, self.size[0] + 4.0 * EDGE);
            canvas.text(&x.label, [left.midpoint(right), bottom + 32.0], size, Anchor::Middle);
        }
    }

    fn draw_series(&self, canvas: &mut Canvas, panel: &Panel) {
        let cell = (self.size[0] / self.axes[0].length()).min(self.size[1] / self.axes[1].length());
        let place = |pair: &[Point; 2]| pair.map(|point| self.place(point));
        for Series { colour, marks, .. } in &panel.series {
            match marks {
                Marks::Points(marker, points) => self.dots(canvas, *colour, *marker, dot_size(panel), points),
                Marks::Highlights(marker, points) => {
                    self.dots(canvas, *colour, *marker, (0.6 * cell).clamp(8.0, 36.0), points)
                }
                Marks::Lines(stroke, ends) => canvas.lines(*colour, 0.9, *stroke, ends.iter().map(place)),
                Marks::Boxes(corners) => canvas.boxes(*colour, corners.iter().map(place)),
            }
        }
    }

    /// Of the points in one square of a fine mesh, only the first is drawn.
    fn dots(&self, canvas: &mut Canvas, colour: Colour, marker: Marker, size: f64, points: &[Point]) {
        let mesh = 0.7 * size.min(2.0);
        let mut filled = BTreeSet::new();
        let is_new = |centre: &Point| filled.insert(centre.map(|along| (along / mesh) as i32));
        canvas.dots(colour, marker, size, points.iter().map(|&point| self.place(point)).filter(is_new));
    }
}

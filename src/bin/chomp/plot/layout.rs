//! Places a figure on a canvas: from the top, its title, its legend, its panels and their axis.

use std::collections::BTreeSet;

use super::{
    axis::Axis,
    canvas::{Anchor, Canvas, Colour, Marker, Point, Shape, Text, text_width},
    figure::{Figure, Marks, Panel, Series},
};

// Lengths are in hundredths of an inch, so the figure spans a page's text.
const WIDTH: f64 = 660.0;
const EDGE: f64 = 10.0;
/// The height of one panel, and what each further one adds to the stack.
const PANEL_HEIGHTS: (f64, f64) = (320.0, 60.0);
const PANEL_GAP: f64 = 10.0;
const TITLE_SIZE: f64 = 15.0;
const LABEL_SIZE: f64 = 12.5;
const SMALL_SIZE: f64 = 11.5;
const LEGEND_LINE: f64 = 18.0;
const TICK: f64 = 4.0;
/// The least room for a tick, across and down.
const TICK_ROOM: Point = [58.0, 26.0];
/// Cells are stretched rather than let a panel be thinner than this.
const THINNEST: f64 = 90.0;

/// A panel's place on the canvas.
struct Frame<'a> {
    corner: Point,
    size: Point,
    axes: [&'a Axis; 2],
}

pub(super) fn draw(figure: &Figure) -> Canvas {
    let (mut canvas, count) = (Canvas::new(WIDTH), figure.panels.len() as f64);
    let mut top = EDGE;
    if !figure.title.is_empty() {
        let size = TITLE_SIZE.min((WIDTH - 2.0 * EDGE) / text_width(&figure.title, 1.0));
        canvas.add(Colour::INK, Text::new(&figure.title, [WIDTH / 2.0, top + 9.0], size, Anchor::Middle));
        top += 26.0;
    }
    top = legend(&mut canvas, figure, top) + 4.0;
    let stack = PANEL_HEIGHTS.0 + (count - 1.0) * (PANEL_HEIGHTS.1 - PANEL_GAP);
    let labels = figure.panels.iter().flat_map(|panel| panel.y.ticks(stack / count / TICK_ROOM[1]));
    let indent = labels.map(|tick| text_width(&tick.1, SMALL_SIZE)).fold(0.0, f64::max) + 30.0;
    let room = [WIDTH - indent - 4.0 * EDGE, stack / count];
    for (index, panel) in figure.panels.iter().enumerate() {
        let axes = [&figure.x, &panel.y];
        let cell = (room[0] / axes[0].length()).min(room[1] / axes[1].length());
        let size = if figure.square_cells { axes.map(|axis| (cell * axis.length()).max(THINNEST)) } else { room };
        let frame = Frame { corner: [EDGE + indent + (room[0] - size[0]) / 2.0, top], size, axes };
        frame.draw(&mut canvas, panel, indent, index + 1 == figure.panels.len());
        top += size[1] + PANEL_GAP;
    }
    canvas.height = (top + 28.0 + EDGE).ceil();
    canvas
}

/// Draws the entries in centred lines, and returns where they end.
fn legend(canvas: &mut Canvas, figure: &Figure, mut top: f64) -> f64 {
    let width = |series: &Series| 42.0 + text_width(&series.name, SMALL_SIZE);
    let named = figure.panels.iter().flat_map(|panel| &panel.series);
    let mut entries = named.filter(|series| !series.name.is_empty() && !series.is_empty()).peekable();
    while let Some(first) = entries.next() {
        let (mut line, mut used) = (vec![first], width(first));
        while let Some(next) = entries.next_if(|next| used + width(next) <= WIDTH) {
            used += width(next);
            line.push(next);
        }
        let (mut left, y) = ((WIDTH - used) / 2.0 + 8.0, top + LEGEND_LINE / 2.0);
        for series in line {
            let sample = match series.marks {
                Marks::Points(marker, _) | Marks::Highlights(marker, _) => {
                    Shape::Dots { marker, size: 8.0, centres: vec![[left + 12.0, y]] }
                }
                Marks::Lines(_) => Shape::Lines { width: 1.2, ends: vec![[[left, y], [left + 18.0, y]]] },
                Marks::Boxes(_) => Shape::Boxes(vec![[[left + 6.0, y - 5.5], [left + 17.0, y + 5.5]]]),
            };
            canvas.add(series.colour, sample);
            canvas.add(Colour::INK, Text::new(&series.name, [left + 23.0, y], SMALL_SIZE, Anchor::Start));
            left += width(series);
        }
        top += LEGEND_LINE;
    }
    top
}

impl Frame<'_> {
    fn place(&self, [x, y]: Point) -> Point {
        let [left, top] = self.corner;
        [left + self.size[0] * self.axes[0].share(x), top + self.size[1] * (1.0 - self.axes[1].share(y))]
    }

    fn draw(&self, canvas: &mut Canvas, panel: &Panel, indent: f64, is_lowest: bool) {
        let ([left, top], [x, y]) = (self.corner, self.axes);
        let (right, bottom) = (left + self.size[0], top + self.size[1]);
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        let mut strokes: Vec<[Point; 2]> = (0..4).map(|side| [corners[side], corners[(side + 1) % 4]]).collect();
        let mut grid = Vec::new();
        let room = text_width(&x.ends[1].round().to_string(), SMALL_SIZE).clamp(14.0, TICK_ROOM[0]) + 18.0;
        for (value, label) in x.ticks(self.size[0] / if x.has_grid() { room.max(TICK_ROOM[0]) } else { room }) {
            let at = self.place([value, 0.0])[0];
            grid.extend(x.has_grid().then_some([[at, top], [at, bottom]]));
            strokes.push([[at, bottom], [at, bottom + TICK]]);
            if is_lowest {
                canvas.add(Colour::INK, Text::new(&label, [at, bottom + 13.0], SMALL_SIZE, Anchor::Middle));
            }
        }
        for (value, label) in y.ticks(self.size[1] / if y.has_grid() { TICK_ROOM[1] } else { 13.0 }) {
            let at = self.place([0.0, value])[1];
            grid.extend(y.has_grid().then_some([[left, at], [right, at]]));
            strokes.push([[left - TICK, at], [left, at]]);
            canvas.add(Colour::INK, Text::new(&label, [left - TICK - 3.0, at], SMALL_SIZE, Anchor::End));
        }
        canvas.add(Colour::GRID, Shape::Lines { width: 0.7, ends: grid });
        self.draw_series(canvas, &panel.series);
        canvas.add(Colour::INK, Shape::Lines { width: 0.8, ends: strokes });
        let beside = [left - indent + 8.0, top.midpoint(bottom)];
        canvas.add(Colour::INK, Text { upright: true, ..Text::new(&y.label, beside, LABEL_SIZE, Anchor::Middle) });
        if is_lowest {
            let below = [left.midpoint(right), bottom + 32.0];
            canvas.add(Colour::INK, Text::new(&x.label, below, LABEL_SIZE, Anchor::Middle));
        }
    }

    fn draw_series(&self, canvas: &mut Canvas, all: &[Series]) {
        let count = |series: &Series| if let Marks::Points(_, points) = &series.marks { points.len() } else { 0 };
        let dot = (48.0 / (all.iter().map(count).sum::<usize>() as f64).sqrt()).clamp(1.6, 6.0);
        let cell = (self.size[0] / self.axes[0].length()).min(self.size[1] / self.axes[1].length());
        let pairs = |pairs: &[[Point; 2]]| pairs.iter().map(|pair| pair.map(|point| self.place(point))).collect();
        for series in all.iter().filter(|series| !series.is_empty()) {
            let shape = match &series.marks {
                Marks::Points(marker, points) => self.dots(*marker, dot, points),
                Marks::Highlights(marker, points) => self.dots(*marker, (0.6 * cell).clamp(8.0, 36.0), points),
                Marks::Lines(ends) => Shape::Lines { width: 1.0, ends: pairs(ends) },
                Marks::Boxes(corners) => Shape::Boxes(pairs(corners)),
            };
            canvas.add(series.colour, shape);
        }
    }

    /// Of the points in one square of a fine mesh, only the first is drawn.
    fn dots(&self, marker: Marker, size: f64, points: &[Point]) -> Shape {
        let (mesh, mut filled) = (0.7 * size.min(2.0), BTreeSet::new());
        let is_new = |centre: &Point| filled.insert(centre.map(|along| (along / mesh) as i32));
        Shape::Dots { marker, size, centres: points.iter().map(|&point| self.place(point)).filter(is_new).collect() }
    }
}

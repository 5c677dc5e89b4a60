//! A canvas as SVG. Each shape is one element, and text stays text, so an editor can change either.

use super::{Anchor, BASELINE, CROSS_STROKE, Canvas, Colour, Marker, Point, Shape, Text, cross};

impl Canvas {
    pub fn svg(&self) -> String {
        let (width, height) = (self.width, self.height);
        let elements: String = self.shapes.iter().map(|(colour, shape)| element(*colour, shape) + "\n").collect();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"DejaVu Sans, Helvetica, Arial, sans-serif\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>\n{elements}</svg>\n"
        )
    }
}

fn element(Colour([red, green, blue]): Colour, shape: &Shape) -> String {
    let colour = format!("#{red:02x}{green:02x}{blue:02x}");
    let stroke = |width: f64, cap: &str, path: String| {
        format!(r#"<path fill="none" stroke="{colour}" stroke-width="{width:.2}" stroke-linecap="{cap}" d="{path}"/>"#)
    };
    let line = |[[x0, y0], [x1, y1]]: [Point; 2]| format!("M{x0:.1} {y0:.1}L{x1:.1} {y1:.1}");
    match *shape {
        Shape::Boxes(ref corners) => {
            let outline = |[[x0, y0], [x1, y1]]: &[Point; 2]| format!("M{x0:.1} {y0:.1}H{x1:.1}V{y1:.1}H{x0:.1}z");
            format!(r#"<path fill="{colour}" d="{}"/>"#, corners.iter().map(outline).collect::<String>())
        }
        Shape::Lines { width, ref ends } => stroke(width, "round", ends.iter().copied().map(line).collect()),
        Shape::Dots { marker: Marker::Cross, size, ref centres } => {
            stroke(CROSS_STROKE * size, "round", centres.iter().flat_map(|&at| cross(at, size)).map(line).collect())
        }
        // A dot is the two caps of a very short line. Some converters to PDF drop a line of no length.
        Shape::Dots { marker, size, ref centres } => {
            let path = centres.iter().map(|[x, y]| format!("M{x:.1} {y:.1}h.01")).collect();
            stroke(size, if marker == Marker::Disc { "round" } else { "square" }, path)
        }
        Shape::Text(ref text) => label(text, &colour),
    }
}

fn label(&Text { ref text, at: [x, y], size, anchor, upright }: &Text, colour: &str) -> String {
    let anchor = match anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    let turn = if upright { format!(r#" transform="rotate(-90 {x:.1} {y:.1})""#) } else { String::new() };
    let (y, text) = (y + BASELINE * size, text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"));
    format!(
        r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" text-anchor="{anchor}" fill="{colour}"{turn}>{text}</text>"#
    )
}

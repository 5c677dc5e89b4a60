//! The elements of an SVG, with y running down. Each series is one element, and text stays text,
//! so that an editor can change either.

use std::sync::LazyLock;

use ttf_parser::Face;

/// From the middle of a line of digits down to its baseline, as a share of the size.
const BASELINE: f64 = 0.35;

static FONT: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the built-in font is valid"));

pub type Point = [f64; 2];

/// The hues are from Okabe and Ito's palette, which colour-blind readers can tell apart.
#[derive(Clone, Copy)]
pub struct Colour(&'static str);

impl Colour {
    pub const INK: Self = Self("#222222");
    pub const PALE: Self = Self("#d5dde4");
    pub const GRID: Self = Self("#e8e8e8");
    pub const WHITE: Self = Self("#ffffff");
    pub const BLUE: Self = Self("#0072b2");
    pub const SKY: Self = Self("#56b4e9");
    pub const RED: Self = Self("#d55e00");
    pub const GREEN: Self = Self("#009e73");
    pub const ORANGE: Self = Self("#e69f00");
    pub const PURPLE: Self = Self("#cc79a7");
    pub const GREY: Self = Self("#c4c4c4");
    /// From little to much, for classes that lie in no order on the page: steps of Smith and van der Walt's viridis.
    pub const VIRIDIS: [Self; 6] =
        [Self("#fde725"), Self("#7ad151"), Self("#22a884"), Self("#2a788e"), Self("#414487"), Self("#440154")];
    /// From little to much.
    pub const SHADES: [Self; 6] =
        [Self("#c3dcee"), Self("#94c1e0"), Self("#5fa2cf"), Self("#2f7fb8"), Self("#14588f"), Self("#08305c")];
}

#[derive(Clone, Copy, PartialEq)]
pub enum Marker {
    Disc,
    Square,
    Cross,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stroke {
    Solid,
    Dashed,
}

/// Which part of a text lies at its point.
#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// The middle of a text that reads from the bottom up.
    Upright,
}

/// Each element is drawn over those before it.
#[derive(Default)]
pub struct Canvas {
    pub elements: String,
}

impl Canvas {
    /// Rectangles, each by two opposite corners. Crisp edges leave no seam between neighbours.
    pub fn boxes(&mut self, Colour(colour): Colour, corners: impl IntoIterator<Item = [Point; 2]>) {
        let outline = |[[x0, y0], [x1, y1]]: [Point; 2]| format!("M{x0:.1} {y0:.1}H{x1:.1}V{y1:.1}H{x0:.1}z");
        self.path(&format!(r#"fill="{colour}" shape-rendering="crispEdges""#), corners.into_iter().map(outline));
    }

    pub fn lines(&mut self, colour: Colour, width: f64, stroke: Stroke, ends: impl IntoIterator<Item = [Point; 2]>) {
        let dashes = if stroke == Stroke::Dashed { r#" stroke-dasharray="4 4""# } else { "" };
        let line = |[[x0, y0], [x1, y1]]: [Point; 2]| format!("M{x0:.1} {y0:.1}L{x1:.1} {y1:.1}");
        self.path(&(pen(colour, width, "round") + dashes), ends.into_iter().map(line));
    }

    pub fn dots(&mut self, colour: Colour, marker: Marker, size: f64, centres: impl IntoIterator<Item = Point>) {
        if marker == Marker::Cross {
            let arm = 0.4 * size;
            let cross = |[x, y]: Point| [arm, -arm].map(|rise| [[x - arm, y - rise], [x + arm, y + rise]]);
            return self.lines(colour, 0.2 * size, Stroke::Solid, centres.into_iter().flat_map(cross));
        }
        // A dot is the two caps of a very short line. Some readers drop a line of no length.
        let pen = pen(colour, size, if marker == Marker::Disc { "round" } else { "square" });
        self.path(&pen, centres.into_iter().map(|[x, y]| format!("M{x:.1} {y:.1}h.01")));
    }

    /// The point is halfway up the digits.
    pub fn text(&mut self, text: &str, [x, y]: Point, size: f64, anchor: Anchor) {
        let anchor = match anchor {
            Anchor::Start => r#""start""#,
            Anchor::Middle => r#""middle""#,
            Anchor::End => r#""end""#,
            Anchor::Upright => &format!(r#""middle" transform="rotate(-90 {x:.1} {y:.1})""#),
        };
        let y = y + BASELINE * size;
        let ink = Colour::INK.0;
        let text = escape(text);
        let style = format!(r#"font-size="{size:.1}" text-anchor={anchor} fill="{ink}""#);
        self.elements += &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {style}>{text}</text>\n");
    }

    fn path(&mut self, style: &str, parts: impl Iterator<Item = String>) {
        let path: String = parts.collect();
        if !path.is_empty() {
            self.elements += &format!("<path {style} d=\"{path}\"/>\n");
        }
    }
}

/// `text` as the content of an element.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn pen(Colour(colour): Colour, width: f64, cap: &str) -> String {
    format!(r#"fill="none" stroke="{colour}" stroke-width="{width:.2}" stroke-linecap="{cap}""#)
}

pub fn has_glyph(letter: char) -> bool {
    FONT.glyph_index(letter).is_some()
}

pub fn text_width(text: &str, size: f64) -> f64 {
    let advance = |letter| FONT.glyph_hor_advance(FONT.glyph_index(letter).unwrap_or_default());
    text.chars().filter_map(advance).map(f64::from).sum::<f64>() * size / f64::from(FONT.units_per_em())
}

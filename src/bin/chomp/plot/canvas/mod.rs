//! Shapes on a white page, with y running down. Both formats draw the same shapes.

mod raster;
mod svg;

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId};

/// Built in, so that a picture is the same on every machine.
static FONT: LazyLock<FontRef<'static>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("the built-in font is valid"));
/// From the middle of a line of digits down to its baseline, as a share of the size.
const BASELINE: f64 = 0.35;
/// The thickness of a cross's arms, as a share of its size.
const CROSS_STROKE: f64 = 0.2;

pub(super) type Point = [f64; 2];

/// The hues are from Okabe and Ito's palette, which colour-blind readers can tell apart.
#[derive(Clone, Copy)]
pub(super) struct Colour([u8; 3]);

impl Colour {
    pub const INK: Self = Self([0x22, 0x22, 0x22]);
    pub const GREY: Self = Self([0x88, 0x88, 0x88]);
    pub const PALE: Self = Self([0xd5, 0xdd, 0xe4]);
    pub const GRID: Self = Self([0xe8, 0xe8, 0xe8]);
    pub const WHITE: Self = Self([0xff, 0xff, 0xff]);
    pub const BLUE: Self = Self([0x00, 0x72, 0xb2]);
    pub const SKY: Self = Self([0x9a, 0xd2, 0xf2]);
    pub const RED: Self = Self([0xd5, 0x5e, 0x00]);
    pub const GREEN: Self = Self([0x00, 0x9e, 0x73]);
    pub const ORANGE: Self = Self([0xe6, 0x9f, 0x00]);
    pub const PINK: Self = Self([0xcc, 0x79, 0xa7]);
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marker {
    Disc,
    Square,
    Cross,
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

pub(super) struct Text {
    pub text: String,
    /// The anchor, halfway up the digits.
    pub at: Point,
    pub size: f64,
    pub anchor: Anchor,
    /// Whether it reads from the bottom up.
    pub upright: bool,
}

pub(super) enum Shape {
    Boxes(Vec<[Point; 2]>),
    Lines { width: f64, ends: Vec<[Point; 2]> },
    Dots { marker: Marker, size: f64, centres: Vec<Point> },
    Text(Text),
}

pub(super) struct Canvas {
    width: f64,
    pub height: f64,
    shapes: Vec<(Colour, Shape)>,
}

impl Canvas {
    pub fn new(width: f64) -> Self {
        Self { width, height: 0.0, shapes: Vec::new() }
    }

    /// Draws over what is there.
    pub fn add(&mut self, colour: Colour, shape: impl Into<Shape>) {
        self.shapes.push((colour, shape.into()));
    }
}

impl Text {
    pub fn new(text: &str, at: Point, size: f64, anchor: Anchor) -> Self {
        Self { text: text.to_owned(), at, size, anchor, upright: false }
    }
}

impl From<Text> for Shape {
    fn from(text: Text) -> Self {
        Self::Text(text)
    }
}

pub(super) fn text_width(text: &str, size: f64) -> f64 {
    text.chars().map(|character| advance(FONT.glyph_id(character))).sum::<f64>() * size
}

/// The width of a glyph, as a share of the size.
fn advance(glyph: GlyphId) -> f64 {
    f64::from(FONT.h_advance_unscaled(glyph)) / units_per_em()
}

fn units_per_em() -> f64 {
    FONT.units_per_em().map_or(2048.0, f64::from)
}

/// The two strokes of a cross.
fn cross([x, y]: Point, size: f64) -> [[Point; 2]; 2] {
    let arm = 0.4 * size;
    [arm, -arm].map(|rise| [[x - arm, y - rise], [x + arm, y + rise]])
}

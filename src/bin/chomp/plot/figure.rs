//! What a picture shows, in the units of its data.

use chomp_tablebase::Result;

use super::{
    axis::Axis,
    canvas::{Colour, Marker, Point, Stroke},
};
use crate::refusal;

/// A longer title would have to be set too small to read.
const LONGEST_TITLE: usize = 120;

/// A titled stack of panels over one horizontal axis.
pub struct Figure {
    pub(super) title: String,
    pub(super) x: Axis,
    pub(super) panels: Vec<Panel>,
    /// Whether a unit is as long across as down, if the shape of the data allows.
    pub(super) square_cells: bool,
    /// A narrower panel to the right of the stack, with its own horizontal axis.
    pub(super) aside: Option<(Axis, Panel)>,
}

pub(super) struct Panel {
    /// A line above it, unless that is empty.
    pub caption: String,
    pub y: Axis,
    /// The size of a dot, however many there are.
    pub least_dot: f64,
    /// Later ones are drawn over earlier ones.
    pub series: Vec<Series>,
}

pub(super) struct Series {
    /// Its entry in the legend, unless it is empty.
    pub name: String,
    pub colour: Colour,
    pub marks: Marks,
}

pub(super) enum Marks {
    /// Sized by how many the panel has.
    Points(Marker, Vec<Point>),
    /// Few and large.
    Highlights(Marker, Vec<Point>),
    /// Straight, from one point to another.
    Lines(Stroke, Vec<[Point; 2]>),
    /// Rectangles, each by two opposite corners.
    Boxes(Vec<[Point; 2]>),
}

impl Figure {
    pub(super) fn new(title: String, x: Axis, y: Axis, series: Vec<Series>) -> Self {
        Self {
            title,
            x,
            panels: vec![Panel { caption: String::new(), y, least_dot: 1.6, series }],
            square_cells: false,
            aside: None,
        }
    }

    /// Checks a title of the user's, and makes it one line of plain text.
    pub fn plain_title(title: &str) -> Result<String> {
        if title.chars().count() > LONGEST_TITLE {
            return Err(refusal::input(format!("the title is over the limit of {LONGEST_TITLE} characters")));
        }
        Ok(title.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " "))
    }

    /// The figure under another title, or under none if `title` is empty.
    #[must_use]
    pub fn titled(self, title: String) -> Self {
        Self { title, ..self }
    }
}

impl Series {
    pub fn new(name: impl Into<String>, colour: Colour, marks: Marks) -> Self {
        Self { name: name.into(), colour, marks }
    }

    pub fn is_empty(&self) -> bool {
        match &self.marks {
            Marks::Points(_, points) | Marks::Highlights(_, points) => points.is_empty(),
            Marks::Lines(_, pairs) | Marks::Boxes(pairs) => pairs.is_empty(),
        }
    }
}

/// The rectangle that covers these cells, each of which is a unit square around its numbers.
pub(super) fn cells([first_col, last_col]: [u64; 2], [first_row, last_row]: [u64; 2]) -> [Point; 2] {
    [[first_col as f64 - 0.5, first_row as f64 - 0.5], [last_col as f64 + 0.5, last_row as f64 + 0.5]]
}

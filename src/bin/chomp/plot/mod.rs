//! Pictures, as docs/export.md describes them.
//!
//! ```text
//! kinds ──▶ Figure ── layout ──▶ Canvas ──▶ SVG or PNG
//!           series in data units            shapes in points
//! ```
//!
//! Marks that would cover each other are drawn once, so the canvas bounds the size of a file.

mod axis;
mod canvas;
mod figure;
mod kinds;
mod layout;

use std::{io::Write, path::Path};

pub use figure::Figure;
pub use kinds::{layers, openings, position, residuals, sheet};

use super::destination::Destination;
use crate::refusal;
use chomp_tablebase::Result;

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Vectors and text.
    Svg,
    /// Pixels, 300 to the inch.
    Png,
}

impl Format {
    /// The format that the extension of `path` names.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "svg" => Ok(Self::Svg),
            Some(extension) if extension == "png" => Ok(Self::Png),
            _ => Err(refusal::input(format!("cannot draw into {}: end its name in .svg or .png", path.display()))),
        }
    }
}

impl Figure {
    /// Draws the figure into a file.
    pub fn save(&self, format: Format, destination: &Destination) -> Result<()> {
        let canvas = layout::draw(self);
        let bytes = match format {
            Format::Svg => Ok(canvas.svg().into_bytes()),
            Format::Png => canvas.png(),
        };
        destination.write(|file| bytes.and_then(|it| file.write_all(&it)).map_err(|error| destination.failure(&error)))
    }
}

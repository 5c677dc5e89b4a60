//! Pictures, as docs/export.md describes them.
//!
//! ```text
//! kinds ──▶ Figure ── layout ──▶ Canvas ── format ──▶ SVG ──▶ PNG by resvg, PDF by svg2pdf
//!           series in data units            elements
//! ```
//!
//! Marks that would cover each other are drawn once, or as a density, so the page bounds the size of a file.

mod axis;
mod canvas;
mod figure;
mod format;
mod grid;
pub mod kinds;
mod layout;
mod size;

use std::io::Write;

use chomp_tablebase::Result;
pub use figure::Figure;
pub use format::Format;
pub use size::Size;

use crate::destination::Destination;

pub fn save(figure: &Figure, format: Format, size: Size, destination: &Destination) -> Result<()> {
    let (canvas, height) = layout::draw(figure, size)?;
    let bytes = format.encode(&canvas, size, height);
    destination.write(|file| bytes.and_then(|it| file.write_all(&it)).map_err(|error| destination.failure(error)))
}

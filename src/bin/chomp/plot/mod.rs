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
mod citation;
mod figure;
mod format;
mod grid;
pub mod kinds;
mod layout;
mod size;

use chomp_tablebase::{Estimate, Result};
pub use citation::Citation;
pub use figure::Figure;
pub use format::PictureFormat;
pub use size::PictureSize;

use crate::destination::Destination;

/// Draws `figure` within a `budget` of memory.
pub fn save(
    figure: &Figure,
    citation: &Citation,
    format: PictureFormat,
    size: PictureSize,
    budget: u64,
    destination: &Destination,
) -> Result<()> {
    let drawing = layout::draw(figure, size)?;
    let needs = Estimate::new(0.0, format.memory_bytes(&drawing), 0).within_memory("a picture of this --size", budget);
    needs.refusal.map_or(Ok(()), Err)?;
    let bytes = format.encode(&drawing, citation);
    destination.write(|file| bytes.and_then(|it| file.write_all(&it)).map_err(|error| destination.failure(error)))
}

//! Depth and Grundy values of every position of a board.
//!
//! The sweep fills an array of one *code* a rank. It cuts the board into *tiles*: boxes of diagrams
//! under fixed top rows. A move lowers the area of those rows or stays in its tile, so tiles of
//! equal top area form a layer that workers solve in parallel.
//!
//! ```text
//! earlier layers ── gathered (tiles) or kept (strips) ──▶ summaries ── block ──▶ codes
//! ```
//!
//! Layers are scattered over the ranks, while a table is written in rank order. So the sweep goes
//! in *stages*, each a stretch of ranks with layers of its own, and can start from any rank.

mod algebra;
mod beneath;
mod block;
mod boxes;
mod depth;
mod gather;
mod grundy;
mod lanes;
mod leaf;
mod plan;
mod store;
mod strips;
mod sweep;
#[cfg(test)]
mod tests;
mod tiles;

pub(crate) use beneath::{Beneath, Outline};
pub use plan::Plan;

/// What is found for each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// The plies until only the poison is left.
    Depth,
    /// The Grundy value.
    Grundy,
}

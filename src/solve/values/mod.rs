//! Depth and Grundy values of every position of a board.
//!
//! The sweep fills an array of one *code* a rank, [tile](super::tiling) by tile. What the sieve
//! holds as one bit of a carry is here a *summary* of the values of some of a position's children.
//!
//! ```text
//! earlier tiles ── gathered (batches) or kept (strips) ──▶ summaries ── block ──▶ codes ──▶ sink
//! ```

mod algebra;
mod batches;
mod beneath;
mod block;
mod depth;
mod gather;
mod grundy;
mod kind;
mod lanes;
mod leaf;
mod plan;
mod shape;
mod strips;
mod sweep;
#[cfg(test)]
mod tests;

pub(crate) use beneath::{Beneath, Outline};
pub(crate) use kind::ValueKind;
pub(crate) use plan::ValuePlan;
pub(crate) use sweep::BATCH_VALUES;

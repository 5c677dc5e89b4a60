//! Depth and Grundy values of every position of a board. docs/values.md explains the method.
//!
//! The sweep fills an array with one *code* for each rank, which stands for its value. To decide a position it needs
//! only a *summary* of the values that its moves lead to: their best, or their set.
//!
//! ```text
//! earlier tiles ── gathered (blocks) or handed on (strips) ──▶ summaries ── kernel ──▶ codes ──▶ the caller
//! ```

mod algebra;
mod blocks;
mod depth;
mod gather;
mod grundy;
mod kernel;
mod lanes;
mod leaf;
mod measure;
mod plan;
mod rectangle;
mod split;
mod strips;
mod sweep;
#[cfg(test)]
mod tests;

pub(crate) use measure::Measure;
pub(crate) use plan::ValuePlan;
pub(crate) use sweep::BATCH_VALUES;

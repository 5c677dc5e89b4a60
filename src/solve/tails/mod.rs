//! The tails engine: every P-position over each choice of the rows below the second. docs/tails.md explains it.

mod child;
mod columns;
mod kernel;
mod proof;
mod size;
mod sweep;
#[cfg(test)]
mod tests;
mod used;

pub(crate) use size::Size;
pub(crate) use sweep::TailSweep;

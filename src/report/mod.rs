//! What tables say in bulk: layers, periods, sequences, exports and plots.

#[cfg(feature = "cli")]
pub mod destination;
pub mod export;
pub mod heaps;
pub mod layers;
pub mod periods;
#[cfg(feature = "cli")]
pub mod plot;
pub mod sequence;

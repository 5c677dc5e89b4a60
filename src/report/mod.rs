//! What tables say in bulk: layers, periods, sequences, exports and plots.

pub mod export;
pub mod heaps;
pub mod layers;
pub mod periods;
pub mod sequence;

//! The one layer loop, under every engine.
//!
//! An engine cuts its work into *tiles*, and sorts those into *layers*, so that a tile reads only what earlier layers
//! have made. Rayon solves the tiles of a layer side by side. Each tile owns what it changes, and borrows the rest.

pub(crate) mod agenda;
mod layers;
pub(crate) mod look_ups;
pub(crate) mod outcomes;
mod timings;

pub(crate) use layers::{Workers, in_layers, in_one_layer};

//! Exports.

pub mod export;

//! Depth and Grundy values.

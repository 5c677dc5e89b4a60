//! Positions in bulk.

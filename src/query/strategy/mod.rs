//! How a position is won.

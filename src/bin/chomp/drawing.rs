//! Positions, drawn in text.

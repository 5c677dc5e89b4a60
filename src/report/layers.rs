//! How many positions each depth holds.

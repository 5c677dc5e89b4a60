//! OEIS sequences.

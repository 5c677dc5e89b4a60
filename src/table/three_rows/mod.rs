//! Blocks of three-row tables.

//! Three rows.

//! A parallel tablebase generator for the game of Chomp.
//!
//! A position is a Young diagram whose top-left cell is poison. A move eats a cell with all below
//! and right of it, and whoever eats the poison loses.
//!
//! ```
//! use chomp_tablebase::{Generator, Move, Outcome, Position};
//!
//! let table = Generator::new("4x7".parse()?).solve()?;
//! assert_eq!(table.outcome(&Position::new([5, 5, 3])?)?, Outcome::P);
//! assert_eq!(table.winning_moves(&"4x7".parse()?)?, [Move::new(3, 4)]);
//! # Ok::<(), chomp_tablebase::Error>(())
//! ```
//!
//! [`Generator::write`] stores a table, and [`Table::open`] opens it again.
#![warn(missing_docs)]
// Much of the crate is reached only through `internal`.
#![cfg_attr(not(feature = "internal"), allow(dead_code, unused_imports))]

// Each module uses only those above it.
mod run;

mod position;

mod solve;

mod games;

mod table;

mod query;

mod generate;

mod verify;

#[cfg(feature = "internal")]
mod report;

pub use generate::{Generated, Generator};
pub use position::{Board, Move, Outcome, Position};
pub use query::{Evaluation, Table, TableInfo};
pub use run::{
    Cause, Cpu, Error, ErrorKind, Observer, Replay, Result, Settings, escape_controls, format_bytes, parse_bytes,
};
pub use table::{Engine, Layout, Values};
pub use verify::{Check, Verified, verify};

/// What the binary, the benchmarks and the Python package share. It may change in any release.
#[cfg(feature = "internal")]
#[doc(hidden)]
pub mod internal {
    macro_rules! expose {
        ($($module:ident),+) => { $(pub mod $module { pub use crate::$module::*; })+ };
    }
    expose!(run, position, solve, games, table, query, generate, verify, report);
}

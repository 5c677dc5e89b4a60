//! A parallel tablebase generator for the game of Chomp.
//!
//! A position is a Young diagram whose top-left cell is poison. A move eats a cell with all below
//! and right of it, and whoever eats the poison loses.
//!
//! ```
//! use chomp_tablebase::{Generator, Move, Oriented, Outcome, Position};
//!
//! let table = Generator::new("4x7".parse()?).solve()?;
//! assert_eq!(table.outcome(&Position::new([5, 5, 3])?)?, Outcome::P);
//! assert_eq!(table.winning_moves(&"4x7".parse()?)?, [Move::new(3, 4)]);
//! # Ok::<(), chomp_tablebase::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Make a table, or estimate what that takes | [`Generator`] |
//! | Look positions up, or list P-positions, openings and layers | [`Table`] |
//! | Read periods and f(q, r) of three rows | [`three_rows`] |
//! | Read the periods of four and more rows | [`tails`] |
//! | Solve and probe boxes of three and more sides | [`boxes`] |
//! | Answer a position with no table, or walk a proof | [`Prober`], [`Proof`] |
//! | Find openings, periods or a [`Sequence`] with no table kept | [`Source`] |
//! | Check a table by the rules | [`verify`] |
//! | Number the positions of a board | [`Ranks`] |
//! | Share a job among several machines | [`Cluster`] |
//! | Solve another game | [`games`] |
//! | Set threads and memory, show progress, cancel | [`Settings`], [`Observer`] |
//!
//! The default feature, `cli`, builds the `chomp` command. A library needs none of it. The `mpi` feature links
//! the system's MPI, for a [`Cluster`].
#![warn(missing_docs, clippy::missing_errors_doc)]

// Each module uses only those above it.
mod run;

mod position;

mod sweep;

mod solve;

mod table;

mod query;

pub mod games;

mod generate;

mod probe;

mod verify;

pub use generate::{Cluster, Generated, Generator, Sequence, Source};
pub use position::{Board, Move, Oriented, Outcome, Position, Ranks};
pub use probe::Prober;
pub use query::strategy::{Layer, Node, Proof, Strategy};
pub use query::{Batch, Evaluation, Filter, Table, TableInfo};
pub use run::{Cause, Cpu, Error, ErrorKind, Estimate, Observer, Result, Settings};
pub use table::{Engine, Layout, Values};
pub use verify::{Check, Verified, verify};

/// Any lower rows under two rows of any length, from [`Table::tails`].
///
/// A position is (p, q, T), where the *tail* T is its rows from the third down. For each q at most one p makes it a
/// P-position. As q grows, each tail ends or becomes periodic, as a row of [`three_rows`] does.
pub mod tails {
    pub use crate::{
        position::tails::{BOARD_ROWS as ROWS, Tail},
        query::tails::TailTable,
    };
}

/// Three-row Chomp, from [`Table::three_rows`].
///
/// A position is (p, q, r), with p ≥ q ≥ r. For each *column* q and *row* r at most one p makes it
/// a P-position: the *value* f(q, r). As q grows, each row ends or becomes periodic.
pub mod three_rows {
    pub use crate::{
        position::three_rows::{Ending, Row},
        query::three_rows::ThreeRowTable,
    };
}

/// Chomp on boxes of 3 to 8 sides, from [`Generator::for_box`] and [`Table::boxes`].
///
/// The poison is at (1,1,1). A move eats a cell, and every cell that is at least as far along each axis.
pub mod boxes {
    pub use crate::{
        position::{
            boxes::{BoxPosition, BoxRanks, Cell, Sides},
            notation::AnyPosition,
        },
        probe::BoxProber,
        query::boxes::BoxTable,
    };
}

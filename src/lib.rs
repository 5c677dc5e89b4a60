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
//! | Name a board, a box or `60cells`, and its positions and moves | [`Shape`], [`Position`], [`Move`] |
//! | Make a table, or estimate what that takes | [`Generator`] |
//! | Look positions up, or list P-positions, openings and layers | [`Table`] |
//! | Read periods and f(q, r) of three rows | [`three_rows`] |
//! | Read the periods of four and more rows, and of Grundy values | [`tails`] |
//! | Answer a position with no table, or walk a proof | [`Prober`], [`Proof`] |
//! | Find openings, periods, a [`Count`] or a [`Sequence`] with no table kept | [`Source`] |
//! | Check a table by the rules | [`verify`] |
//! | Number the positions of a shape | [`Ranks`] |
//! | Share a job among several machines | [`Cluster`] |
//! | Solve another game | [`games`] |
//! | Set threads and memory, show progress, cancel | [`Settings`], [`Observer`] |
//!
//! The default feature, `cli`, builds the `chomp` command. A library needs none of it. The `mpi` feature links
//! the system's MPI, for a [`Cluster`].
#![warn(missing_docs, clippy::missing_errors_doc)]

// Each module uses only those above it.
mod run;

mod shape;

mod file;

mod sweep;

mod kinds;

mod tablebase;

pub mod games;

pub use file::{Engine, Layout, Values};
pub use kinds::common::{Answer, Batch, Check, Evaluation, Filter, GrundyValue};
pub use run::{Cause, Cpu, Error, ErrorKind, Estimate, Observer, Result, Settings};
pub use shape::{Move, Oriented, Outcome, Position, Ranks, Shape};
pub use tablebase::{
    Cluster, Count, Generated, Generator, Prober, Sequence, Source, Table, TableInfo, Verified,
    strategy::{Layer, Node, Proof, Strategy},
    verify,
};

/// Any lower rows under two rows of any length, from [`Table::tails`].
///
/// A position is (p, q, T), where the *tail* T is its rows from the third down. For each q at most one p makes it a
/// P-position. As q grows, each tail ends or becomes periodic, as a row of [`three_rows`] does. So do the positions of
/// each other Grundy value, which gives the values of two infinite rows.
pub mod tails {
    pub use crate::{
        file::TAIL_ROWS as ROWS,
        kinds::{
            common::periods::Tail,
            tails::{InfiniteRows, TailTable},
        },
    };
}

/// Three-row Chomp, from [`Table::three_rows`].
///
/// A position is (p, q, r), with p ≥ q ≥ r. For each *column* q and *row* r at most one p makes it
/// a P-position: the *value* f(q, r). As q grows, each row ends or becomes periodic.
pub mod three_rows {
    pub use crate::kinds::{
        common::periods::{Ending, Row},
        three_rows::{Distances, Extreme, LoserLine, Spread, ThreeRowTable},
    };
}

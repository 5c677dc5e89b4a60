//! The terms and queries that the tables of periods share: those of three rows, and those of tails.
//!
//! A position is (p, q, T), where the *tail* T is its rows from the third down. With three rows T is one length r,
//! which is called a *row*. A *column* is one length q of the second row. In each column at most one p makes a
//! P-position: the *value* f(q, T). Its *offset* is p − q.

mod ending;
mod form;
mod limits;
pub(crate) mod listing;

pub use ending::{Ending, Row, Tail};
pub(crate) use form::{Cut, TailForm};
pub(crate) use limits::{columns_of, require_column, require_whole};

//! Answers from a table of the three-row engine: from a row's ending where that reaches, and otherwise by a *replay*,
//! which sweeps again from a checkpoint.

mod answers;
mod density;
mod listing;
mod moves;
mod openings;
mod question;
mod rank_order;
mod replay;
mod stored;
mod table;
mod values;

pub(crate) use listing::estimate_replays;
pub(crate) use openings::OpeningFinder;
pub(crate) use stored::StoredRows;
pub use table::ThreeRowTable;

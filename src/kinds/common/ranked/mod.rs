//! Tables that are read by rank, and the queries of those of boards, whether they hold outcomes or values.

mod cursor;
mod listing;
mod moves;
pub(crate) mod openings;
mod probes;
pub(crate) mod sample;
mod stored;
mod table;
pub(crate) mod tally;

pub(crate) use probes::evaluate_ranks;
pub(crate) use table::RankedTable;

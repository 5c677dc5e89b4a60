//! Tables that are read by rank, and the queries of those of boards, whether they hold outcomes or values.

pub(crate) mod codec;
mod cursor;
mod listing;
mod moves;
pub(crate) mod openings;
pub(crate) mod probes;
mod ranking;
pub(crate) mod sample;
mod stored;
mod table;
pub(crate) mod tally;

pub(crate) use cursor::RankCursor;
pub(crate) use ranking::{Fitted, Ranking};
pub(crate) use table::RankedTable;

//! What a table of a box can tell. It answers for every position that fits the box when it is turned to suit.

mod listing;
pub(super) mod openings;
mod stored;
mod table;

pub(crate) use table::BoxTable;

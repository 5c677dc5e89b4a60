//! Boards, boxes and shapes by cells, their positions and moves, and the ranks and notations of those.
//!
//! A board is a box of two sides. A *column* is a line of cells along the last side, so a board's columns in this sense
//! are its rows. A position is a length for each column, with the columns in row-major order.

pub(crate) mod boxes;
mod cells;
mod counts;
mod moves;
mod notation;
mod position;
mod rank;
mod ranks;
mod sides;
mod turn;

pub(crate) use cells::{CellRanker, Head, LARGEST_SQUARE};
pub(crate) use counts::count_by_cells;
pub use moves::{Move, Outcome};
pub use notation::Oriented;
pub use position::Position;
pub(crate) use rank::{Ranker, advance_diagram, count_diagrams};
pub use ranks::Ranks;
pub use sides::Shape;
pub(crate) use sides::count_of_cells;
pub(crate) use turn::Turn;

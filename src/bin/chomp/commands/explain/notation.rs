//! How a proof writes the positions and moves of its game.

use chomp_tablebase::{
    Move, Position,
    boxes::{BoxPosition, Cell},
};
use serde_json::Value;

use crate::output;

pub trait Notation<P, M> {
    /// What is so when the game is over.
    const END: &str = "only the poison is left";

    fn position(&self, position: &P) -> String;
    fn position_json(&self, position: &P) -> Value;
    fn play(&self, play: &M) -> String;
    fn play_json(&self, play: &M) -> Value;
}

pub struct ChompNotation;

impl Notation<Position, Move> for ChompNotation {
    fn position(&self, position: &Position) -> String {
        position.compact()
    }

    fn position_json(&self, position: &Position) -> Value {
        output::position_json(position)
    }

    fn play(&self, bite: &Move) -> String {
        bite.to_string()
    }

    fn play_json(&self, bite: &Move) -> Value {
        output::move_json(*bite)
    }
}

/// Nested lists and cells. A box may be written with other sides of 1 than it is solved with.
pub struct BoxNotation {
    /// The lengths of the lists.
    pub base: Vec<u16>,
    /// For each side that is written, its place in a cell, unless it is such a side.
    pub axes: Vec<Option<usize>>,
}

impl BoxNotation {
    pub fn of(position: &BoxPosition) -> Self {
        Self { base: position.base().to_vec(), axes: (0..=position.base().len()).map(Some).collect() }
    }

    fn coordinates(&self, cell: &Cell) -> impl Iterator<Item = u16> {
        self.axes.iter().map(|axis| axis.map_or(1, |axis| cell.coordinates()[axis]))
    }
}

fn nested(heights: &[u16], base: &[u16]) -> Value {
    match base {
        [] => heights[0].into(),
        [side, inner @ ..] => {
            heights.chunks(heights.len() / usize::from(*side)).map(|part| nested(part, inner)).collect()
        }
    }
}

impl Notation<BoxPosition, Cell> for BoxNotation {
    fn position(&self, position: &BoxPosition) -> String {
        self.position_json(position).to_string()
    }

    fn position_json(&self, position: &BoxPosition) -> Value {
        nested(position.heights(), &self.base)
    }

    fn play(&self, cell: &Cell) -> String {
        format!("({})", Vec::from_iter(self.coordinates(cell).map(|at| at.to_string())).join(","))
    }

    fn play_json(&self, cell: &Cell) -> Value {
        self.coordinates(cell).collect()
    }
}

/// Positions with infinitely many rows have names, and no list of rows.
pub struct InfiniteNotation;

impl Notation<&str, Move> for InfiniteNotation {
    fn position(&self, name: &&str) -> String {
        (*name).to_owned()
    }

    fn position_json(&self, name: &&str) -> Value {
        (*name).into()
    }

    fn play(&self, bite: &Move) -> String {
        ChompNotation.play(bite)
    }

    fn play_json(&self, bite: &Move) -> Value {
        ChompNotation.play_json(bite)
    }
}

//! How a proof writes the positions and moves of its game.

use chomp_tablebase::{Move, Position};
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

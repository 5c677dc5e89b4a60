//! How a proof writes the positions and moves of its game.

use chomp_tablebase::{Move, Position};
use serde::Serialize;

use crate::json::{MoveJson, PositionJson};

pub trait Notation<P, M> {
    /// What is so when the game is over.
    const END: &str = "only the poison is left";

    fn position(&self, position: &P) -> String;
    fn position_json(&self, position: &P) -> impl Serialize;
    fn play_json(&self, play: &M) -> impl Serialize;
}

pub struct ChompNotation;

impl Notation<Position, Move> for ChompNotation {
    fn position(&self, position: &Position) -> String {
        position.compact()
    }

    fn position_json(&self, position: &Position) -> impl Serialize {
        PositionJson(position)
    }

    fn play_json(&self, bite: &Move) -> impl Serialize {
        MoveJson(*bite)
    }
}

/// Positions with infinitely many rows have names, and no list of rows.
pub struct InfiniteNotation;

impl Notation<&str, Move> for InfiniteNotation {
    fn position(&self, name: &&str) -> String {
        (*name).to_owned()
    }

    fn position_json(&self, name: &&str) -> impl Serialize {
        name
    }

    fn play_json(&self, bite: &Move) -> impl Serialize {
        MoveJson(*bite)
    }
}

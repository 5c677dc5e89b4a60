use crate::{position::Position, solve::naive::Game};

/// Chomp, in which nobody eats the poison: whoever is left with it has no move.
#[derive(Clone, Copy, Debug)]
pub struct Chomp;

impl Game for Chomp {
    type Position = Position;

    fn children(&self, position: &Position) -> Vec<Position> {
        position.moves().flat_map(|bite| position.after(bite)).collect()
    }

    fn heap_bytes(&self, position: &Position) -> usize {
        size_of_val(position.rows())
    }
}

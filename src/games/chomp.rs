use super::naive::Game;
use crate::shape::{Move, Position};

/// Chomp on a board or in a box, in which nobody eats the poison: whoever is left with it has no move. Positions must be finite.
///
/// ```
/// # use chomp_tablebase::{Settings, games::{Chomp, Retrograde}};
/// assert!(Retrograde::new(Chomp, &Settings::new())?.solve(&"5,5,3".parse()?)?.is_p());
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Chomp;

impl Game for Chomp {
    type Position = Position;
    type Move = Move;

    fn moves(&self, position: &Position) -> Vec<(Move, Position)> {
        position.moves().filter_map(|bite| Some((bite, position.after(bite).ok()?))).collect()
    }

    fn heap_bytes(&self, position: &Position) -> usize {
        size_of_val(position.rows())
    }
}

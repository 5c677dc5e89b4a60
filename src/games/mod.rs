//! Retrograde analysis of any finite game, straight from its rules.
//!
//! ```
//! use chomp_tablebase::{Settings, games::{Game, Retrograde}};
//!
//! /// Take one or two stones; whoever takes the last wins.
//! struct Stones;
//!
//! impl Game for Stones {
//!     type Position = u32;
//!     type Move = u32;
//!
//!     fn moves(&self, &stones: &u32) -> Vec<(u32, u32)> {
//!         (1..=stones.min(2)).map(|taken| (taken, stones - taken)).collect()
//!     }
//! }
//!
//! let mut solver = Retrograde::new(Stones, &Settings::new())?;
//! solver.require_room(&4, 5.0)?;
//! assert_eq!((solver.solve(&4)?.plies, solver.winning_moves(&4)?), (3, vec![(1, 3)]));
//! assert_eq!(solver.layers(), [1, 2, 1, 1]);
//! assert_eq!(solver.proof(&4, usize::MAX)?.nodes().len(), 5);
//! # Ok::<(), chomp_tablebase::Error>(())
//! ```

mod analysis;
#[cfg(test)]
mod oracle;

#[cfg(test)]
pub(crate) use oracle::{box_oracle, oracle};

use crate::position::{Move, Position};
pub use crate::solve::naive::{Game, Retrograde, Solution};

/// Chomp, in which nobody eats the poison: whoever is left with it has no move. Positions must be finite.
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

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
mod chomp;
mod naive;
#[cfg(test)]
mod oracle;

pub use chomp::Chomp;
pub use naive::{Game, Retrograde, Solution};
#[cfg(test)]
pub(crate) use oracle::oracle;

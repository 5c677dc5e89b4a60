use std::fmt;

use crate::shape::Outcome;

/// The positions that are decided in this many plies, when the winner hurries and the loser delays.
/// `Wk` is 2k − 1 plies, of which k are the winner's, and `Lk` is 2k plies.
///
/// ```
/// # use chomp_tablebase::{Layer, Outcome};
/// assert_eq!((Layer(9).to_string(), Layer(9).outcome()), ("W5".to_owned(), Outcome::N));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Layer(pub u64);

impl Layer {
    /// Who wins the positions of this layer.
    pub fn outcome(self) -> Outcome {
        Outcome::from_is_p(self.0.is_multiple_of(2))
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = if self.outcome() == Outcome::P { 'L' } else { 'W' };
        f.pad(&format!("{letter}{}", self.0.div_ceil(2)))
    }
}

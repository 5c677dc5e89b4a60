//! The naive solver's answers for a whole board, in the order that tests want them.

use super::{
    chomp::Chomp,
    naive::{Retrograde, Solution},
};
use crate::{
    run::{Result, Settings},
    shape::{Position, Shape},
};

/// Every position within `shape` as it stands, with its solution, in lexicographic order. So if its
/// sides rise, the entry at index `i` has rank `i + 1`.
pub fn oracle(shape: Shape) -> Result<Vec<(Position, Solution)>> {
    let mut solver = Retrograde::new(Chomp, &Settings::new())?;
    solver.solve(&Position::full(shape)?)?;
    let mut solved: Vec<_> = solver.solved().map(|(position, solution)| (position.clone(), solution)).collect();
    solved.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Ok(solved)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_positions_have_their_known_values() {
        let solved = oracle("6x7".parse().unwrap()).unwrap();
        let known =
            [("1", 0, 0), ("2,2", 3, 2), ("5,4,2", 9, 3), ("5,5,3", 10, 0), ("5,5,5", 11, 11), ("7,7,7,7,7,7", 27, 28)];
        for (text, plies, grundy) in known {
            let found = solved.iter().find(|(position, _)| position.to_string() == text).unwrap();
            assert_eq!(found.1, Solution { plies, grundy }, "{text}");
        }
        assert_eq!(solved.len(), 1715);
    }
}

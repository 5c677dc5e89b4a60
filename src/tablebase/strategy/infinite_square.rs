//! The board with infinitely many infinite rows.
//!
//! It has three winning moves, and no other. Another move in the first row or column leaves a
//! single line, or three or more, which are bitten down to two. The rest are answered with (2,2).

use super::{Node, Proof, Strategy};
use crate::shape::{Move, Outcome};

/// Each winning move, what it leaves, and the rule that wins from there.
const OPENINGS: [(Move, &str, Strategy); 3] = [
    (Move::new(2, 2), "inf,1^inf", Strategy::Mirror),
    (Move::new(3, 1), "inf,inf", Strategy::TwoRows),
    (Move::new(1, 3), "2^inf", Strategy::TwoColumns),
];

impl Proof<&'static str, Move> {
    /// The proof for the board with infinitely many infinite rows, which no [`Position`](crate::Position) can hold,
    /// to at most `depth` plies. It has all three winning moves, and is cut where their rules take over.
    ///
    /// ```
    /// assert_eq!(chomp_tablebase::Proof::of_infinite_square(1).nodes()[2].position, "inf,inf");
    /// ```
    pub fn of_infinite_square(depth: usize) -> Self {
        let node =
            |position, outcome, strategy, depth| Node { position, outcome, layer: None, strategy, depth, moves: None };
        let mut nodes = vec![node("infxinf", Outcome::N, None, 0)];
        if depth > 0 {
            nodes[0].moves = Some(OPENINGS.iter().map(|opening| opening.0).zip(1..).collect());
            nodes.extend(OPENINGS.map(|(_, result, strategy)| node(result, Outcome::P, Some(strategy), 1)));
        }
        Self { nodes }
    }
}

//! The board with infinitely many infinite rows, which no [`Position`] can hold.
//!
//! It has three winning moves, and no other. Another move in the first row or column leaves a
//! single line, or three or more, which are bitten down to two. The rest are answered with (2,2).

use super::{Node, Proof, Strategy, Verdict};
use crate::position::{Move, Outcome, Position};

/// Each winning move, what it leaves, and the rule that wins from there.
const OPENINGS: [(Move, &str, Strategy); 3] = [
    (Move { row: 2, col: 2 }, "inf,1^inf", Strategy::Mirror),
    (Move { row: 3, col: 1 }, "inf,inf", Strategy::TwoRows),
    (Move { row: 1, col: 3 }, "2^inf", Strategy::TwoColumns),
];

/// Whether `text` is `infxinf`, in any spelling of infinity.
pub fn is_named_by(text: &str) -> bool {
    let is_infinite = |side: &str| side.parse().is_ok_and(|row: Position| row.rows() == [Position::INFINITE]);
    text.split_once(['x', 'X', '×']).is_some_and(|(rows, cols)| is_infinite(rows) && is_infinite(cols))
}

/// The proof to at most `depth` plies, with all three moves. It is cut where their rules take over.
pub fn proof(depth: usize) -> Proof<&'static str, Move> {
    let node = |position, outcome, strategy, depth| Node {
        position,
        verdict: Verdict { outcome, layer: None, strategy },
        depth,
        moves: None,
    };
    let mut nodes = vec![node("infxinf", Outcome::N, None, 0)];
    if depth > 0 {
        nodes[0].moves = Some(OPENINGS.iter().map(|opening| opening.0).zip(1..).collect());
        nodes.extend(OPENINGS.map(|(_, result, strategy)| node(result, Outcome::P, Some(strategy), 1)));
    }
    Proof { nodes }
}

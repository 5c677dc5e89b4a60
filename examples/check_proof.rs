//! Gets the proof of a position, and checks it by the rules alone, as a referee might.
//!
//!     cargo run --release --example check_proof -- 6x7

use chomp_tablebase::{Outcome, Position, Prober, Result, Settings};

fn main() -> Result<()> {
    let root: Position = std::env::args().nth(1).unwrap_or("4x7".into()).parse()?;
    let proof = Prober::for_strategy(&root, &Settings::new())?.proof(&root, usize::MAX)?;
    let nodes = proof.nodes();
    for node in nodes {
        let moves = node.moves.as_ref().expect("the proof is too large to be given whole");
        // The winner needs one move, and the loser must have tried them all.
        match node.outcome {
            Outcome::N => assert!(!moves.is_empty()),
            Outcome::P => assert!(node.position.moves().eq(moves.iter().map(|&(bite, _)| bite))),
        }
        for &(bite, result) in moves {
            assert_eq!(node.position.after(bite)?, nodes[result].position);
            assert_ne!(node.outcome, nodes[result].outcome);
        }
    }
    println!("{root} is {}, by a proof of {} positions", nodes[0].outcome, nodes.len());
    Ok(())
}

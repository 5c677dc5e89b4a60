//! Proofs of Chomp positions, from whatever a prober answers with.

use super::Prober;
use crate::{
    run::Result,
    shape::{Move, Position},
    tablebase::strategy::{Analysis, Layer, Node, Proof, Strategy},
};

/// A position counts once more towards the limits of a proof for every so many rows.
const ROWS_A_WEIGHT: usize = 50;

impl Prober {
    /// The strategy from `root`, to at most `depth` plies: the fastest, where depths are known. If that is too
    /// large but a known [`Strategy`] covers the root, the proof is cut where it still fits.
    ///
    /// # Errors
    /// As [`Self::evaluate`], and [`Limit`](crate::ErrorKind::Limit) if a [`Proof`] cannot hold it.
    ///
    /// ```
    /// # use chomp_tablebase::{Move, Prober, Settings};
    /// let root = "2x2".parse()?;
    /// let proof = Prober::for_strategy(&root, &Settings::new())?.proof(&root, usize::MAX)?;
    /// let (bite, result) = proof.nodes()[0].moves.as_ref().unwrap()[0];
    /// assert_eq!((bite, proof.nodes()[result].position.rows()), (Move::new(2, 2), &[2, 1][..]));
    /// assert_eq!(proof.cut_at(), None);
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn proof(&mut self, root: &Position, depth: usize) -> Result<Proof<Position, Move>> {
        self.with_values(self.values_to_play(), |prober| prober.prove(root, depth, &prober.run.clone()))
    }
}

impl Analysis<Position, Move> for Prober {
    fn nodes(&mut self, positions: &[Position], depth: usize) -> Result<Vec<Node<Position, Move>>> {
        let evaluated = positions.iter().cloned().zip(self.evaluate_all(positions));
        let nodes = evaluated.map(|(position, found)| {
            let found = found?;
            let strategy = Strategy::of(&position);
            let layer = found.plies.map(|plies| Layer(plies.into()));
            Ok(Node { position, outcome: found.outcome, layer, strategy, depth, moves: None })
        });
        nodes.collect()
    }

    fn winning_move_of_each(&mut self, positions: &[Position]) -> Result<Vec<Option<(Move, Position)>>> {
        let mut plays = Vec::with_capacity(positions.len());
        for (position, answer) in positions.iter().zip(self.answer_all(positions)) {
            let answer = answer?;
            let bite = answer.best_move.or(answer.winning_moves.first().copied());
            plays.push(bite.map(|bite| position.after(bite).map(|child| (bite, child))).transpose()?);
        }
        Ok(plays)
    }

    fn moves(&self, position: &Position) -> impl Iterator<Item = (Move, Position)> {
        position.moves().map_while(|bite| Some((bite, position.after(bite).ok()?)))
    }

    fn weight(&self, position: &Position) -> usize {
        1 + position.rows().len() / ROWS_A_WEIGHT
    }
}

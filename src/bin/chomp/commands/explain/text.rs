//! A proof as an indented tree: a line for each reply, with the answer to it.

use std::{collections::BTreeSet, fmt::Display};

use chomp_tablebase::{Error, ErrorKind, Layer, Node, Outcome, Proof, Result};

use super::notation::Notation;
use crate::output;

/// Each round is indented further, so a deeper tree would be mostly spaces.
const MOST_PLIES: usize = 1000;

/// `1 ply` or `9 plies`.
pub fn plies_text(plies: u64) -> String {
    format!("{plies} {}", if plies == 1 { "ply" } else { "plies" })
}

/// Who wins the position of this `name`, and how fast.
pub fn headline(name: &str, outcome: Outcome, layer: Option<Layer>) -> String {
    let fate = if outcome == Outcome::N { "wins" } else { "loses" };
    match layer {
        Some(layer) => format!("{name} is {outcome}, in {layer}: the player to move {fate} in {}", plies_text(layer.0)),
        None => format!("{name} is {outcome}: the player to move {fate}"),
    }
}

pub fn print<P, M: Display, N: Notation<P, M>>(proof: &Proof<P, M>, depth: usize, notation: &N) -> Result<()> {
    let nodes = proof.nodes();
    let root = &proof.nodes()[0];
    if nodes[nodes.len() - 1].depth > MOST_PLIES {
        let message =
            format!("a proof in text is limited to {MOST_PLIES} plies; lower --depth, or use --json or --dot");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    output::line(headline(&notation.position(&root.position), root.outcome, root.layer))?;
    let mut tree = Tree { nodes, depth, notation, is_shown: vec![false; nodes.len()] };
    match (&root.moves, root.outcome) {
        (None, _) => {}
        (Some(moves), _) if moves.is_empty() => output::line(format_args!("The game is over: {}", N::END))?,
        (Some(moves), Outcome::N) if moves.len() > 1 => {
            output::line(format_args!("by any of {} moves:", moves.len()))?;
            tree.answers("  ", root, 0)?;
        }
        (Some(_), Outcome::N) => tree.answers("", root, 0)?,
        (Some(_), Outcome::P) => {
            output::line("for every move:")?;
            tree.replies(root)?;
        }
    }
    let is_named = |node: &&Node<P, M>| node.depth == 0 || node.outcome == Outcome::P;
    let named = nodes.iter().filter(|node| is_named(node) && !is_end(node));
    let strategies: BTreeSet<_> = named.filter_map(|node| node.strategy).collect();
    strategies.iter().try_for_each(|strategy| output::line(format_args!("Known strategy: {strategy}")))
}

fn is_end<P, M>(node: &Node<P, M>) -> bool {
    node.moves.as_ref().is_some_and(Vec::is_empty)
}

/// The replies to a P-position are listed once, at the first of its places nearest the root.
struct Tree<'a, P, M, N> {
    nodes: &'a [Node<P, M>],
    depth: usize,
    notation: &'a N,
    is_shown: Vec<bool>,
}

impl<P, M: Display, N: Notation<P, M>> Tree<'_, P, M, N> {
    /// Ends the line that `lead` starts with the winner's move from `node`, `plies` into the game.
    fn answers(&mut self, lead: &str, node: &Node<P, M>, plies: usize) -> Result<()> {
        for (play, index) in node.moves.iter().flatten() {
            let result = &self.nodes[*index];
            let line = format!("{lead}play {}", self.played(play, result));
            if is_end(result) {
                output::line(format_args!("{line}: {}", N::END))?;
            } else if result.moves.is_none() {
                output::line(line)?;
            } else if self.is_shown[*index] || result.depth <= plies {
                output::line(format_args!("{line}, as {}", if self.is_shown[*index] { "above" } else { "below" }))?;
            } else {
                self.is_shown[*index] = true;
                output::line(format_args!("{line}, and for every reply:"))?;
                self.replies(result)?;
            }
        }
        Ok(())
    }

    fn replies(&mut self, node: &Node<P, M>) -> Result<()> {
        let indent = "  ".repeat(node.depth / 2 + 1);
        let plies = node.depth + 1;
        for (play, index) in node.moves.iter().flatten() {
            let result = &self.nodes[*index];
            let line = format!("{indent}if {}", self.played(play, result));
            if plies < self.depth && result.moves.is_some() {
                self.answers(&format!("{line}, "), result, plies)?;
            } else {
                output::line(line)?;
            }
        }
        Ok(())
    }

    /// `(2,2) -> 3,1,1 [L2, mirror]`.
    fn played(&self, play: &M, result: &Node<P, M>) -> String {
        let &Node { outcome, layer, strategy, .. } = result;
        let mut label = layer.map_or(outcome.to_string(), |layer| layer.to_string());
        if let Some(strategy) = strategy.filter(|_| outcome == Outcome::P && !is_end(result)) {
            label = format!("{label}, {}", strategy.name());
        }
        format!("{play} -> {} [{label}]", self.notation.position(&result.position))
    }
}

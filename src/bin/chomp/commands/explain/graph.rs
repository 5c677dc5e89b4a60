//! A proof as a graph, in which each position appears once.

use std::fmt::Display;

use chomp_tablebase::{Layer, Node, Outcome, Proof, Result};
use serde::Serialize;

use super::notation::Notation;
use crate::{json::Displayed, output};

/// A longer position is cut in a label. Graphviz refuses long strings, and nodes too wide to lay out.
const LONGEST_LABEL: usize = 200;

#[derive(Serialize)]
struct NodeJson<P, M> {
    id: usize,
    position: P,
    outcome: Displayed<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<Displayed<Layer>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strategy: Option<&'static str>,
    /// Null where the proof stops short.
    moves: Option<Vec<EdgeJson<M>>>,
}

#[derive(Serialize)]
struct EdgeJson<M> {
    #[serde(rename = "move")]
    play: M,
    to: usize,
}

/// One object a position.
pub fn print_json<P, M>(proof: &Proof<P, M>, notation: &impl Notation<P, M>) -> Result<()> {
    for (id, node) in proof.nodes().iter().enumerate() {
        let edges = node
            .moves
            .as_ref()
            .map(|moves| moves.iter().map(|(play, to)| EdgeJson { play: notation.play_json(play), to: *to }).collect());
        output::json(&NodeJson {
            id,
            position: notation.position_json(&node.position),
            outcome: Displayed(node.outcome),
            layer: node.layer.map(Displayed),
            plies: node.layer.map(|layer| layer.0),
            strategy: node.strategy.map(|strategy| strategy.name()),
            moves: edges,
        })?;
    }
    Ok(())
}

/// P-positions are boxes, the winner's moves are bold, and the proof stops at dashed positions.
pub fn print_dot<P, M: Display>(proof: &Proof<P, M>, notation: &impl Notation<P, M>) -> Result<()> {
    output::line("digraph proof {")?;
    for (id, node) in proof.nodes().iter().enumerate() {
        let &Node { outcome, layer, strategy, .. } = node;
        let mut label = format!("{}\\n{outcome}", shortened(notation.position(&node.position)));
        label.extend(layer.map(|layer| format!(", {layer}")));
        label.extend(strategy.map(|strategy| format!("\\n{}", strategy.name())));
        let shape = if outcome == Outcome::P { "box" } else { "ellipse" };
        let pen = if outcome == Outcome::P { "solid" } else { "bold" };
        let outline = if node.moves.is_some() { "solid" } else { "dashed" };
        output::line(format_args!("  n{id} [label=\"{label}\", shape={shape}, style={outline}];"))?;
        for (play, to) in node.moves.iter().flatten() {
            output::line(format_args!("  n{id} -> n{to} [label=\"{play}\", style={pen}];"))?;
        }
    }
    output::line("}")
}

/// Positions are ASCII. Both ends are kept, since most moves change the last rows.
fn shortened(mut position: String) -> String {
    if position.len() > LONGEST_LABEL {
        position.replace_range(LONGEST_LABEL / 2..position.len() - LONGEST_LABEL / 2, "…");
    }
    position
}

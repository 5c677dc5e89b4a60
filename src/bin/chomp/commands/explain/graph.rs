//! A proof as a graph, in which each position appears once.

use chomp_tablebase::{Node, Outcome, Proof, Result};
use serde_json::{Value, json};

use super::Notation;
use crate::output;

/// A longer position is cut in a label. Graphviz refuses long strings, and nodes too wide to lay out.
const LONGEST_LABEL: usize = 200;

/// One object a position. `moves` is null where the proof stops short.
pub fn print_json<P, M>(proof: &Proof<P, M>, notation: &impl Notation<P, M>) -> Result<()> {
    for (id, node) in proof.nodes().iter().enumerate() {
        let &Node { outcome, layer, strategy, .. } = node;
        let position = notation.position_json(&node.position);
        let mut object = json!({"id": id, "position": position, "outcome": outcome.to_string()});
        if let Some(layer) = layer {
            object["layer"] = layer.to_string().into();
            object["plies"] = layer.0.into();
        }
        if let Some(strategy) = strategy {
            object["strategy"] = strategy.name().into();
        }
        let edge = |(play, to): &(M, usize)| json!({"move": notation.play_json(play), "to": to});
        object["moves"] = node.moves.as_ref().map_or(Value::Null, |moves| moves.iter().map(edge).collect());
        output::json(object)?;
    }
    Ok(())
}

/// P-positions are boxes, the winner's moves are bold, and the proof stops at dashed positions.
pub fn print_dot<P, M>(proof: &Proof<P, M>, notation: &impl Notation<P, M>) -> Result<()> {
    output::line("digraph proof {")?;
    for (id, node) in proof.nodes().iter().enumerate() {
        let &Node { outcome, layer, strategy, .. } = node;
        let mut label = format!("{}\\n{outcome}", shortened(notation.position(&node.position)));
        label.extend(layer.map(|layer| format!(", {layer}")));
        label.extend(strategy.map(|strategy| format!("\\n{}", strategy.name())));
        let (shape, pen) = if outcome == Outcome::P { ("box", "solid") } else { ("ellipse", "bold") };
        let outline = if node.moves.is_some() { "solid" } else { "dashed" };
        output::line(format_args!("  n{id} [label=\"{label}\", shape={shape}, style={outline}];"))?;
        for (play, to) in node.moves.iter().flatten() {
            output::line(format_args!("  n{id} -> n{to} [label=\"{}\", style={pen}];", notation.play(play)))?;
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

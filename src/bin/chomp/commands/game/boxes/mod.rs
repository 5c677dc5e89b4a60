mod rules;

use std::sync::Arc;

use chomp_tablebase::{Layer, Result};
use indicatif::HumanCount;
use serde_json::{Value, json};

use self::rules::{BoxChomp, Stacks};
use super::View;
use crate::{
    commands::{
        explain::{Notation, headline},
        layers,
    },
    options::Style,
    output,
    progress::Progress,
};

/// Chomp in three or more dimensions
///
/// The poison is at (1,1,1). A move eats a cell, and every cell that is at least as far along each
/// axis. A position is written as the cells left in each line along the last axis.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp game box 3x3x3\n  chomp game box 2x2x2x2 --layers\n  \
                        chomp game box 2x2x3 --explain --depth all")]
pub struct Args {
    /// The sides, like 3x3x3
    #[arg(value_name = "AxBxC")]
    sides: String,
    #[command(flatten)]
    view: View,
}

pub fn run(Args { sides, view }: &Args, progress: &Arc<Progress>) -> Result<()> {
    let (game, settings): (BoxChomp, _) = (sides.parse()?, view.start(progress)?);
    let (full, mut solver) = (game.full(), game.solve(&settings, &**progress)?);
    progress.clear();
    if view.explain {
        return view.print_proof(&mut solver, &full, &game, progress);
    }
    let counts = solver.layers();
    if view.layers {
        return layers::print(&counts, if view.proof.is_json() { Style::Json } else { Style::Text });
    }
    let (solution, winning) = (solver.solve(&full)?, solver.winning_moves(&full)?);
    // As in a table, the empty box is counted, and is not a P-position.
    let (positions, p_positions) = (counts.iter().sum::<u64>() + 1, counts.iter().step_by(2).sum::<u64>());
    let layer = Layer(solution.plies);
    if view.proof.is_json() {
        return output::line(json!({
            "sides": game.sides(),
            "outcome": layer.outcome().to_string(),
            "layer": layer.to_string(),
            "plies": solution.plies,
            "grundy": solution.grundy,
            "positions": positions,
            "p_positions": p_positions,
            "winning_moves": winning.iter().map(|(bite, _)| game.play_json(bite)).collect::<Value>(),
        }));
    }
    output::line(headline(&joined(game.sides(), "x"), layer.outcome(), Some(layer)))?;
    output::line(format_args!("Grundy value: {}", solution.grundy))?;
    let (positions, p_positions) = (HumanCount(positions), HumanCount(p_positions));
    output::line(format_args!("Positions: {positions} with the empty box, {p_positions} of them P"))?;
    winning.iter().try_for_each(|(bite, _)| output::line(format_args!("Winning move: {}", game.play(bite))))
}

fn joined(numbers: &[u16], separator: &str) -> String {
    numbers.iter().map(u16::to_string).collect::<Vec<_>>().join(separator)
}

/// The stacks as lists within lists, one level for each of `sides`.
fn nested(stacks: &[u16], sides: &[u16]) -> Value {
    match sides {
        [] => stacks[0].into(),
        [side, inner @ ..] => {
            stacks.chunks(stacks.len() / usize::from(*side)).map(|part| nested(part, inner)).collect()
        }
    }
}

impl Notation<Stacks, Vec<u16>> for BoxChomp {
    fn position(&self, stacks: &Stacks) -> String {
        self.position_json(stacks).to_string()
    }

    fn position_json(&self, stacks: &Stacks) -> Value {
        nested(stacks, &self.sides()[..self.sides().len() - 1])
    }

    fn play(&self, cell: &Vec<u16>) -> String {
        format!("({})", joined(cell, ","))
    }

    fn play_json(&self, cell: &Vec<u16>) -> Value {
        json!(cell)
    }
}

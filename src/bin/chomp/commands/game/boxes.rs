use std::sync::Arc;

use chomp_tablebase::{Estimate, Layer, Outcome, Position, Prober, Result, Settings, Shape, Source, Values};
use indicatif::HumanCount;
use serde::Serialize;

use super::view::View;
use crate::{
    commands::{
        explain::{ChompNotation, headline},
        layers,
    },
    dry_run,
    json::{self, Displayed, MoveJson},
    options::Style,
    output,
    progress::Progress,
};

/// Chomp in three or more dimensions, with depths and Grundy values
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

#[derive(Serialize)]
struct BoxJson {
    sides: Vec<u64>,
    outcome: Displayed<Outcome>,
    layer: Displayed<Layer>,
    plies: u32,
    grundy: u32,
    positions: u64,
    p_positions: u64,
    winning_moves: Vec<MoveJson>,
}

pub fn run(Args { sides, view }: &Args, progress: &Arc<Progress>) -> Result<()> {
    let shape: Shape = sides.parse()?;
    let settings = view.start(progress)?;
    if view.dry_run.is_set {
        return dry_run::print(&estimate(shape, view, &settings)?, view.proof.is_json());
    }
    let mut prober = Prober::new(Values::Depth, &settings)?;
    let counts = prober.layers(shape)?;
    if view.layers {
        progress.clear();
        return layers::print(&counts, if view.proof.is_json() { Style::Json } else { Style::Text });
    }
    let full = Position::full(shape)?;
    let evaluation = prober.evaluate(&full)?;
    let outcome = evaluation.outcome;
    if view.explain {
        return view.proof.print(&prober.proof(&full, view.proof.depth(outcome))?, &ChompNotation, progress);
    }
    let winning = prober.winning_moves(&full)?;
    drop(prober);
    // A flat box is solved as a board, for one kind of value at a time.
    let grundy = match evaluation.grundy {
        None => Prober::new(Values::Grundy, &settings)?.evaluate(&full)?.grundy,
        known => known,
    };
    let (plies, grundy) = evaluation.plies.zip(grundy).expect("a finite position has both values");
    let layer = Layer(plies.into());
    // As in a table, the empty box is counted, and is not a P-position.
    let positions = counts.iter().sum::<u64>() + 1;
    let p_positions = counts.iter().step_by(2).sum::<u64>();
    progress.clear();
    if view.proof.is_json() {
        return output::json(&BoxJson {
            sides: shape.sides(),
            outcome: Displayed(outcome),
            layer: Displayed(layer),
            plies,
            grundy,
            positions,
            p_positions,
            winning_moves: json::moves(&winning),
        });
    }
    output::line(headline(&shape.to_string(), outcome, Some(layer)))?;
    output::line(format_args!("Grundy value: {grundy}"))?;
    output::line(format_args!(
        "Positions: {} with the empty box, {} of them P",
        HumanCount(positions),
        HumanCount(p_positions)
    ))?;
    winning.iter().try_for_each(|bite| output::line(format_args!("Winning move: {bite}")))
}

fn estimate(shape: Shape, view: &View, settings: &Settings) -> Result<Estimate> {
    let depths = Source::from_shape(shape, settings)?.estimate_layers()?;
    let is_flat = shape.sides().iter().filter(|&&side| side > 1).count() <= 2;
    if !is_flat || view.layers || view.explain || !depths.seconds.is_finite() {
        return Ok(depths);
    }
    Ok(depths.then(Prober::new(Values::Grundy, settings)?.estimate(&[Position::full(shape)?])?))
}

use std::{path::PathBuf, sync::Arc};

use chomp_tablebase::{Layer, Result, Source};
use indicatif::HumanCount;
use serde::Serialize;

use crate::{
    dry_run::{self, DryRun},
    json::{self, Displayed},
    options::{Machine, Style, TableFormat},
    output,
    progress::Progress,
};

/// Count the positions that are won or lost in each number of moves
///
/// L0 is the poison alone. Wk is won in k moves of the winner, which is 2k-1 plies. Lk is lost in
/// 2k plies. The winner hurries and the loser delays.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp layers 3x5\n  chomp layers 8x10.depth.chomp --csv")]
pub struct Args {
    /// A depth table, or a board or box to solve on the spot
    source: PathBuf,
    #[command(flatten)]
    format: TableFormat,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    let source = Source::open(&args.source, &args.machine.settings(progress)?)?;
    if args.dry_run.is_set {
        return Ok(dry_run::print(&source.estimate_layers()?, args.format.style() == Style::Json)?);
    }
    let counts = source.layers()?;
    progress.clear();
    Ok(print(&counts, args.format.style())?)
}

#[derive(Serialize)]
pub struct LayerJson {
    layer: Displayed<Layer>,
    plies: u64,
    positions: u64,
}

impl LayerJson {
    pub fn new(layer: Layer, positions: u64) -> Self {
        Self { layer: Displayed(layer), plies: layer.0, positions }
    }
}

/// Prints the positions of each number of plies from 0.
pub fn print(counts: &[u64], style: Style) -> Result<()> {
    let columns = |layer: &str, plies: &str, positions: &str| format!("{layer:<6} {plies:>5} {positions:>15}");
    match style {
        Style::Text => output::line(columns("Layer", "Plies", "Positions"))?,
        Style::Csv => output::line("layer,plies,positions")?,
        Style::Json => {}
    }
    for (layer, &count) in (0..).map(Layer).zip(counts) {
        output::line(match style {
            Style::Text => columns(&layer.to_string(), &layer.0.to_string(), &HumanCount(count).to_string()),
            Style::Csv => format!("{layer},{},{count}", layer.0),
            Style::Json => json::text(&LayerJson::new(layer, count)),
        })?;
    }
    if style == Style::Text {
        output::line(columns("All", "", &HumanCount(counts.iter().sum()).to_string()))?;
    }
    Ok(())
}

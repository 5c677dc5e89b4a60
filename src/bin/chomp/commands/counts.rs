use std::{path::PathBuf, sync::Arc};

use chomp_tablebase::{Count, Source, Table, Values};
use indicatif::HumanCount;
use serde::Serialize;

use crate::{
    dry_run::{self, DryRun},
    json,
    options::{Machine, Style, TableFormat, ValuesChoice},
    output,
    progress::Progress,
};

/// Count the positions and the P-positions of each number of cells
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  chomp counts 60cells\n  chomp counts 20cells --values grundy --csv\n  chomp counts 8x10"
)]
pub struct Args {
    /// A table file; or a board, a box or a number of cells, like 60cells, to solve on the spot
    source: PathBuf,
    /// With grundy, also count the positions of each Grundy value [default: grundy for such a table, or outcome]
    #[arg(long, value_enum)]
    values: Option<ValuesChoice>,
    #[command(flatten)]
    format: TableFormat,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Serialize)]
struct CountJson<'a> {
    cells: u64,
    positions: u64,
    p_positions: u64,
    #[serde(skip_serializing_if = "<[u64]>::is_empty")]
    grundy: &'a [u64],
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    let source = Source::open(&args.source, &args.machine.settings(progress)?)?;
    let held = source.stored().map(Table::values).filter(|&values| values == Values::Grundy);
    let values = args.values.map(Values::from).or(held).unwrap_or_default();
    let style = args.format.style();
    if args.dry_run.is_set {
        return Ok(dry_run::print(&source.estimate_counts(values)?, style == Style::Json)?);
    }
    let has_values = values == Values::Grundy;
    // The header waits for the first count, so that a refusal prints nothing.
    let mut header = match style {
        Style::Text => {
            Some(columns("Cells", "Positions", "P-positions", if has_values { "By Grundy value" } else { "" }))
        }
        Style::Csv => Some(format!("cells,positions,p_positions{}", if has_values { ",grundy" } else { "" })),
        Style::Json => None,
    };
    Ok(source.for_each_count(values, |count| {
        header.take().map(output::line).transpose()?;
        output::line(line(style, count))
    })?)
}

fn columns(cells: &str, positions: &str, p_positions: &str, grundy: &str) -> String {
    format!("{cells:>5} {positions:>18} {p_positions:>15}  {grundy}").trim_end().to_owned()
}

fn line(style: Style, count: &Count) -> String {
    let Count { cells, positions, p_positions, ref grundy, .. } = *count;
    let human = |number| HumanCount(number).to_string();
    match style {
        Style::Text => {
            columns(&cells.to_string(), &human(positions), &human(p_positions), &output::joined(grundy, " "))
        }
        Style::Csv if grundy.is_empty() => format!("{cells},{positions},{p_positions}"),
        Style::Csv => format!("{cells},{positions},{p_positions},{}", output::joined(grundy, " ")),
        Style::Json => json::text(&CountJson { cells, positions, p_positions, grundy }),
    }
}

use std::{path::PathBuf, sync::Arc};

use chomp_tablebase::{Move, Shape, Source};
use serde::Serialize;

use crate::{
    dry_run::{self, DryRun},
    json::{self, MoveJson, ShapeJson},
    options::{Machine, Style, TableFormat},
    output,
    progress::Progress,
    sharing::{Lead, Sharing, flags, spelled},
};

/// List the winning first moves of every board or box within a source
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  chomp openings 12x14 --min-count 2\n  chomp openings 10x42.chomp --format csv\n  chomp openings 3x3x12"
)]
pub struct Args {
    /// A table file, or a board or box to solve on the spot
    source: PathBuf,
    /// Only boards with at least this many winning openings
    #[arg(long, value_name = "K", default_value_t = 0)]
    min_count: usize,
    #[command(flatten)]
    format: TableFormat,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    sharing: Sharing,
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    let name = args.source.display();
    let style = args.format.style();
    let flags = flags([("dry-run", args.dry_run.is_set)]);
    let purpose = format!("openings {name} --min-count {} --format {}{flags}", args.min_count, spelled(style));
    let Some(Lead { settings, cluster: _cluster }) = args.sharing.lead(&purpose, &args.machine, progress)? else {
        return Ok(());
    };
    let source = Source::open(&args.source, &settings)?;
    let shape = source.shape();
    if args.dry_run.is_set {
        // Nearly every board has one opening.
        let within = if args.min_count > 1 { 0.0 } else { shape.sides().iter().map(|&side| side as f64).product() };
        let is_three_rows = source.stored().map_or(source.max_r().is_ok(), |table| table.three_rows().is_ok());
        let lines = if is_three_rows { within / 3.0 * std::f64::consts::SQRT_2 } else { within };
        let bite = Move::at(&shape.sides())?;
        let estimate = source.estimate_openings()?.then(dry_run::printing(lines, || line(style, shape, &[bite])));
        return Ok(dry_run::print(&estimate, style == Style::Json)?);
    }
    // The header waits for the first board, so that a refusal prints nothing.
    let mut header =
        (style == Style::Csv).then_some(if shape.is_box() { "box,openings" } else { "rows,cols,openings" });
    Ok(source.for_each_opening(|within, moves| {
        header.take().map(output::line).transpose()?;
        if moves.len() >= args.min_count { output::line(line(style, within, moves)) } else { Ok(()) }
    })?)
}

#[derive(Serialize)]
pub struct OpeningsJson {
    #[serde(flatten)]
    shape: ShapeJson,
    openings: Vec<MoveJson>,
}

impl OpeningsJson {
    pub fn new(shape: Shape, moves: &[Move]) -> Self {
        Self { shape: shape.into(), openings: json::moves(moves) }
    }
}

fn line(style: Style, shape: Shape, moves: &[Move]) -> String {
    match style {
        Style::Text => format!("{:<10} {}", shape.to_string(), output::moves_text(moves)),
        Style::Csv => {
            let sides = output::joined(&shape.sides(), if shape.is_box() { "x" } else { "," });
            let moves = Vec::from_iter(moves.iter().map(|bite| output::joined(&bite.coordinates(), ":")));
            format!("{sides},{}", moves.join(" "))
        }
        Style::Json => json::text(&OpeningsJson::new(shape, moves)),
    }
}

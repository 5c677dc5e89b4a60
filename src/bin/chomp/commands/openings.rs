use std::{path::PathBuf, sync::Arc};

use chomp_tablebase::{
    Board, Move, Source,
    boxes::{Cell, Sides},
};
use serde::Serialize;

use crate::{
    dry_run::{self, DryRun},
    json,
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
    if args.dry_run.is_set {
        if let Some(sides) = source.sides() {
            let boxes = sides.lengths().iter().map(|&side| f64::from(side)).product();
            let estimate = source.estimate_openings()?.then(dry_run::printing(boxes, || box_line(style, sides, &[])));
            return Ok(dry_run::print(&estimate, style == Style::Json)?);
        }
        // Nearly every board has one opening.
        let board = source.board();
        let bite = Move::new(source.board().rows(), source.board().cols());
        let boards = if args.min_count > 1 { 0.0 } else { board.rows() as f64 * board.cols() as f64 };
        let is_three_rows = source.stored().map_or(source.max_r().is_ok(), |table| table.three_rows().is_ok());
        let lines = if is_three_rows { boards / 3.0 * std::f64::consts::SQRT_2 } else { boards };
        let estimate = source.estimate_openings()?.then(dry_run::printing(lines, || line(style, board, &[bite])));
        return Ok(dry_run::print(&estimate, style == Style::Json)?);
    }
    // The header waits for the first board, so that a refusal prints nothing.
    let mut header =
        (style == Style::Csv).then_some(if source.sides().is_some() { "box,openings" } else { "rows,cols,openings" });
    let mut print = |count: usize, line: &dyn Fn() -> String| {
        header.take().map(output::line).transpose()?;
        if count >= args.min_count { output::line(line()) } else { Ok(()) }
    };
    Ok(match source.sides() {
        Some(_) => source.for_each_box_opening(|sides, moves| print(moves.len(), &|| box_line(style, sides, moves))),
        None => source.for_each_opening(|board, moves| print(moves.len(), &|| line(style, board, moves))),
    }?)
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum OpeningsJson {
    Board { rows: u64, cols: u64, openings: Vec<[u64; 2]> },
    Box { sides: Vec<u16>, openings: Vec<Vec<u16>> },
}

impl OpeningsJson {
    pub fn of_board(board: Board, moves: &[Move]) -> Self {
        let openings = moves.iter().map(|bite| [bite.row, bite.col]).collect();
        Self::Board { rows: board.rows(), cols: board.cols(), openings }
    }

    pub fn of_box(sides: Sides, moves: &[Cell]) -> Self {
        let openings = moves.iter().map(|cell| cell.coordinates().to_vec()).collect();
        Self::Box { sides: sides.lengths().to_vec(), openings }
    }
}

fn box_line(style: Style, sides: Sides, moves: &[Cell]) -> String {
    match style {
        Style::Text => format!("{sides:<10} {}", output::moves_text(moves)),
        Style::Csv => {
            let text = |cell: &Cell| Vec::from_iter(cell.coordinates().iter().map(u16::to_string)).join(":");
            format!("{sides},{}", Vec::from_iter(moves.iter().map(text)).join(" "))
        }
        Style::Json => json::text(&OpeningsJson::of_box(sides, moves)),
    }
}

fn line(style: Style, board: Board, moves: &[Move]) -> String {
    let rows = board.rows();
    let cols = board.cols();
    match style {
        Style::Text => format!("{:<10} {}", board.to_string(), output::moves_text(moves)),
        Style::Csv => {
            let moves: Vec<String> = moves.iter().map(|bite| format!("{}:{}", bite.row, bite.col)).collect();
            format!("{rows},{cols},{}", moves.join(" "))
        }
        Style::Json => json::text(&OpeningsJson::of_board(board, moves)),
    }
}

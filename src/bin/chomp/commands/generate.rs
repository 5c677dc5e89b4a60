use std::{ops::Not, path::PathBuf, sync::Arc, time::Instant};

use bytesize::ByteSize;
use chomp_tablebase::{Cluster, Engine, Generator, Layout};
use clap::ValueEnum;
use serde::Serialize;

use super::info::{self, InfoJson};
use crate::{
    dry_run::{self, DryRun},
    options::{Machine, ValuesChoice},
    output,
    progress::Progress,
    sharing::{Lead, Sharing, flags, spelled},
};

/// Solve a board, a box or all positions of n cells and write its table, or resume an unfinished run of it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  chomp generate 10x42\n  chomp generate 10x50 --from 10x42.chomp\n  chomp generate 8x10 --values depth\n  chomp generate 4x100 --engine tails\n  chomp generate 3x80 --engine tails --values grundy\n  chomp generate 4x4x5\n  chomp generate 60cells"
)]
pub struct Args {
    /// The board, as ROWSxCOLS; a box of 3 to 8 sides, as AxBxC; or the most cells of a position, as 60cells
    board: String,
    /// The file to write [default: BOARD.chomp, with .tails and .VALUES before .chomp where they apply]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// What to store for each position
    #[arg(long, value_enum, default_value = "outcome")]
    values: ValuesChoice,
    /// With --engine tails --values grundy: the greatest value [default: as far as two infinite rows over every tail need]
    #[arg(long, value_name = "G")]
    max_value: Option<u32>,
    /// How to store it
    #[arg(long, value_enum, default_value = "compressed")]
    layout: LayoutChoice,
    /// The method
    #[arg(long, value_enum, default_value = "auto")]
    engine: EngineChoice,
    /// Go on from an outcome table with the same short sides, from any table of tails, or from a table of fewer cells
    #[arg(long, value_name = "TABLE")]
    from: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    sharing: Sharing,
}

#[derive(Clone, Copy, ValueEnum)]
enum LayoutChoice {
    /// zstd blocks
    Compressed,
    /// One bit a position, for the fastest probes of outcomes
    Dense,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineChoice {
    /// three-rows for the compressed outcomes of a three-row board, box for a box, cells for cells, and otherwise sieve
    Auto,
    /// Every position within the board
    Sieve,
    /// Every three-row position whose third row is within the board
    ThreeRows,
    /// Every position of at most ROWS rows, from 3 to 16, whose third row is at most COLS
    Tails,
    /// Every position within the box
    Box,
    /// Every position of at most so many cells
    Cells,
}

#[derive(Serialize)]
struct GeneratedJson {
    #[serde(flatten)]
    info: InfoJson,
    #[serde(skip_serializing_if = "Not::not")]
    resumed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    processes: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    traffic_bytes: Option<u64>,
}

impl Args {
    fn purpose(&self) -> String {
        let choices = [spelled(self.values), spelled(self.layout), spelled(self.engine)].join(" ");
        let path = |flag: &str, path: &Option<PathBuf>| path.as_ref().map(|path| format!(" {flag} {}", path.display()));
        let paths: String = [path("-o", &self.output), path("--from", &self.from)].into_iter().flatten().collect();
        let flags = flags([("force", self.force), ("json", self.json), ("dry-run", self.dry_run.is_set)]);
        format!("generate {} ({choices}){paths}{flags}", self.board)
    }
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    let Some(Lead { settings, cluster }) = args.sharing.lead(&args.purpose(), &args.machine, progress)? else {
        return Ok(());
    };
    let layout = match args.layout {
        LayoutChoice::Compressed => Layout::Compressed,
        LayoutChoice::Dense => Layout::Dense,
    };
    let generator = Generator::new(args.board.parse()?).values(args.values.into()).layout(layout).force(args.force);
    let mut generator = match args.engine {
        EngineChoice::Auto => generator,
        EngineChoice::Sieve => generator.engine(Engine::Sieve),
        EngineChoice::ThreeRows => generator.engine(Engine::ThreeRows),
        EngineChoice::Tails => generator.engine(Engine::Tails),
        EngineChoice::Box => generator.engine(Engine::Box),
        EngineChoice::Cells => generator.engine(Engine::Cells),
    };
    if let Some(max_value) = args.max_value {
        generator = generator.max_value(max_value);
    }
    if let Some(table) = args.from {
        generator = generator.extend_from(table);
    }
    let path = args.output.unwrap_or_else(|| generator.file_name());
    let started = Instant::now();
    let generator = generator.settings(settings);
    if args.dry_run.is_set {
        return Ok(dry_run::print(&generator.estimate(Some(&path))?, args.json)?);
    }
    progress.set_resumable(true);
    let generated = generator.write(&path)?;
    progress.set_resumable(false);
    let info = generated.table.info()?;
    progress.clear();
    if args.json {
        return Ok(output::json(&GeneratedJson {
            info: InfoJson::new(&info),
            resumed: generated.resumed,
            processes: cluster.as_ref().map(Cluster::processes),
            traffic_bytes: cluster.as_ref().map(Cluster::traffic),
        })?);
    }
    let seconds = started.elapsed().as_secs_f64();
    let start = if generated.resumed { ", from a checkpoint" } else { "" };
    output::line(format_args!("Wrote {} in {seconds:.2} s{start}", output::plain(path.display())))?;
    if let Some(cluster) = cluster.filter(|cluster| cluster.traffic() > 0) {
        output::line(format_args!("{} processes sent {} in all", cluster.processes(), ByteSize(cluster.traffic())))?;
    }
    Ok(info::print_text(&info)?)
}

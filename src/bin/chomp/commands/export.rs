use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    sync::Arc,
};

use chomp_tablebase::{Observer, Source};

use crate::{
    destination::{Destination, Target},
    dry_run::{self, DryRun},
    export::{Encoding, Format, Region, Request, Selection, estimate},
    options::Machine,
    output,
    progress::Progress,
    refusal,
};

/// Write positions in bulk, as CSV, JSON Lines or Parquet
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp export 4x7 --format csv\n  \
                        chomp export 8x10 --where all --values grundy -o grundy.parquet\n  \
                        chomp export 3x1000 --r 120..122 --q 120..200")]
pub struct Args {
    /// A table file, or a board or box to solve on the spot
    source: PathBuf,
    /// The kind of file [default: by the extension of --output, or csv]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The file to write, compressed if it ends in .gz or .zst [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "output")]
    force: bool,
    #[command(flatten)]
    request: Request,
    #[command(flatten)]
    dry_run: DryRun,
    /// With --dry-run, print the estimate as JSON
    #[arg(long, requires = "is_set")]
    json: bool,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    let settings = args.machine.settings(progress)?;
    let path = args.output.as_deref().filter(|&path| path != Path::new("-"));
    let encoding = Encoding::new(args.format, path)?;
    let source = Source::open(&args.source, &settings)?;
    let mut selection = Selection::new(&args.request, source.clone(), settings)?;
    if args.dry_run.is_set {
        // Standard output now takes the estimate, and says nothing of where the export would go.
        let target = path.map_or(Ok(Target::Stream(PathBuf::new())), Target::of)?;
        return Ok(dry_run::print(&estimate::estimate(&selection, encoding, &target)?, args.json)?);
    }
    let destination =
        path.map_or(Ok(Destination::stdout()), |path| Destination::new(path, args.force, source.stored()))?;
    let is_stdout = matches!(destination.target(), Target::Stdout);
    if encoding.is_compressed() && is_stdout && io::stdout().is_terminal() {
        return Err(refusal::input("Parquet and compressed files are not text; name a file with -o").into());
    }
    // Only the rows themselves tell whether they end, and so how long they are.
    if matches!(selection.region, Region::Sheets { .. }) {
        selection = selection.solved()?;
    }
    estimate::check_room(&selection, encoding, destination.target())?;
    let selection = selection.solved()?;
    let mut positions = 0;
    destination.write(|out| {
        encoding.write(&selection, out, destination.name(), |batch| {
            positions += batch.len();
            if encoding.format == Format::Jsonl {
                output::warn_if_rounded(batch.lengths().iter().step_by(batch.height()).copied());
            }
        })
    })?;
    if !is_stdout {
        progress.clear();
        progress.notice(&format!("wrote {positions} positions to {}", destination.name().display()));
    }
    Ok(())
}

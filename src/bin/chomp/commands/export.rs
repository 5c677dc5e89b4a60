use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use chomp_tablebase::{Observer, Result, Source};
use clap::ValueEnum;

use crate::{
    destination::{self, Destination},
    dry_run::{self, DryRun},
    export::{Format, Region, Request, Selection, estimate},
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
    /// The file to write [default: standard output]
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
    let (format, source) = (format(args.format, path)?, Source::open(&args.source, &settings)?);
    let mut selection = Selection::new(&args.request, source.clone(), settings)?;
    if args.dry_run.is_set {
        return Ok(dry_run::print(&estimate::estimate(&selection, format, path.map(destination::folder))?, args.json)?);
    }
    if format == Format::Parquet && path.is_none() && io::stdout().is_terminal() {
        return Err(refusal::input("Parquet is not text; name a file with -o").into());
    }
    let destination = path.map(|path| Destination::new(path, args.force, source.stored())).transpose()?;
    // Only the rows themselves tell whether they end, and so how long they are.
    if matches!(selection.region, Region::Sheets { .. }) {
        selection = selection.solved()?;
    }
    // The shell may have sent standard output to a file.
    if let Some(place) = path.map(destination::folder).or(Some(Path::new("/dev/stdout")).filter(|it| it.is_file())) {
        estimate::check_room(&selection, format, place)?;
    }
    let selection = selection.solved()?;
    let mut positions = 0;
    let mut write = |out: &mut (dyn Write + Send), name: &Path| {
        format.write(&selection, out, name, |batch| {
            positions += batch.len();
            if format == Format::Jsonl {
                output::warn_if_rounded(batch.lengths().iter().step_by(batch.height()).copied());
            }
        })
    };
    if let Some((destination, path)) = destination.zip(path) {
        destination.write(|file| write(file, path))?;
        progress.clear();
        progress.notice(&format!("wrote {positions} positions to {}", path.display()));
    } else {
        write(&mut output::Stdout, Path::new("to standard output"))?;
    }
    Ok(())
}

fn format(chosen: Option<Format>, path: Option<&Path>) -> Result<Format> {
    let by_extension = |path: &Path| Format::from_str(path.extension()?.to_str()?, true).ok();
    let unknown =
        || refusal::input("the output's name does not end in .csv, .jsonl or .parquet; say which with --format");
    chosen.or(path.map_or(Some(Format::Csv), by_extension)).ok_or_else(unknown)
}

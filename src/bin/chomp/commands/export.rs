use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    sync::Arc,
};

use chomp_tablebase::{
    Error, ErrorKind, Observer, Result, Source,
    internal::{
        report::export::{self, Filter, Selection, Span},
        run::Run,
    },
};
use clap::ValueEnum;

use crate::{
    destination::Destination,
    export::{Export, Format},
    options::{Machine, ValuesChoice},
    output,
    progress::Progress,
};

/// Write positions in bulk, as CSV, JSON Lines or Parquet
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp export 4x7 --format csv\n  \
                        chomp export 8x10 --where all --values grundy -o grundy.parquet\n  \
                        chomp export 3x1000 --r 120..122 --q 120..200")]
pub struct Args {
    /// A table file, or a board to solve on the spot
    source: PathBuf,
    /// The kind of file [default: by the extension of --output, or csv]
    #[arg(long, value_enum)]
    format: Option<FormatChoice>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "output")]
    force: bool,
    /// Which positions: P, N, all or grundy=K
    #[arg(long = "where", value_name = "WHICH", default_value = "P")]
    filter: Filter,
    /// Only the positions that fit this board [default: the source's board]
    #[arg(long, value_name = "BOARD")]
    within: Option<String>,
    /// Three rows: the P-positions (p,q,r) with r from A to B, by r and then q [default: 0..COLS]
    #[arg(long, value_name = "A..B")]
    r: Option<Span>,
    /// Three rows: those with q from A to B, however long p is [default: 0..COLS]
    #[arg(long, value_name = "A..B")]
    q: Option<Span>,
    /// What to write for each position [default: what the table holds, or outcome]
    #[arg(long, value_enum)]
    values: Option<ValuesChoice>,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatChoice {
    /// A header, and one column a row
    Csv,
    /// One JSON object a line
    #[value(alias = "ndjson")]
    Jsonl,
    /// The columns of the CSV, typed and compressed
    Parquet,
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    let settings = args.machine.settings(progress)?;
    let source = Source::open(&args.source, &settings)?;
    let path = args.output.as_deref().filter(|&path| path != Path::new("-"));
    let format = format(args.format, path)?;
    let selection = Selection {
        filter: args.filter,
        within: args.within.as_deref().map(str::parse).transpose()?,
        r: args.r,
        q: args.q,
        values: args.values.map(Into::into),
    };
    let destination = path.map(|path| Destination::new(path, args.force, &source)).transpose()?;
    let table = selection.table(&source, &settings)?;
    let export = Export {
        listing: export::Export::new(&table, &selection)?,
        selection: &selection,
        memory: Run::new(&settings)?.memory(),
    };
    if let Some((destination, path)) = destination.zip(path) {
        let positions = export.save(format, &destination)?;
        progress.clear();
        progress.notice(&format!("wrote {positions} positions to {}", path.display()));
    } else {
        export.stream(format, &mut output::Stdout, Path::new("standard output"))?;
    }
    Ok(())
}

fn format(chosen: Option<FormatChoice>, path: Option<&Path>) -> Result<Format> {
    let refuse = |why: &str| Err(Error::new(ErrorKind::Input, why));
    let by_extension = |path: &Path| FormatChoice::from_str(path.extension()?.to_str()?, true).ok();
    match chosen.or(path.map_or(Some(FormatChoice::Csv), by_extension)) {
        Some(FormatChoice::Csv) => Ok(Format::Csv),
        Some(FormatChoice::Jsonl) => Ok(Format::JsonLines),
        Some(FormatChoice::Parquet) if path.is_none() && io::stdout().is_terminal() => {
            refuse("Parquet is not text; name a file with -o")
        }
        Some(FormatChoice::Parquet) => Ok(Format::Parquet),
        None => refuse("the output's name does not end in .csv, .jsonl or .parquet; say which with --format"),
    }
}

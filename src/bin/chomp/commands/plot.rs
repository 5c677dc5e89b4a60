use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use chomp_tablebase::{
    Board, Error, ErrorKind, Position, Result, Settings, Source, Table, internal::report::export::Span,
};
use clap::ValueEnum;

use crate::{
    destination::Destination,
    options::Machine,
    plot::{self, Figure, Format},
    progress::Progress,
};

/// Draw a position, the openings, the three-row geometry or the layers, as SVG or PNG
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp plot position 8x10 -o board.svg\n  \
                        chomp plot sheet 3x500 --r 402 -o sheet.png\n  chomp plot openings 10x42.chomp -o map.svg")]
pub struct Args {
    /// What to draw
    kind: Kind,
    /// A table file, or a board to solve on the spot; for `position`, also a position like 5,4,2
    source: PathBuf,
    /// The file to write, ending in .svg or .png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// For `position`: the one to ask the table for [default: its whole board]
    #[arg(long)]
    position: Option<String>,
    /// For `sheet`: the length of the third row [default: the source's last]
    #[arg(long)]
    r: Option<u64>,
    /// For `sheet`: the lengths of the second row [default: from r into the tail]
    #[arg(long, value_name = "A..B")]
    q: Option<Span>,
    /// Another title, or "" for none
    #[arg(long, value_name = "TEXT", value_parser = Figure::plain_title)]
    title: Option<String>,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    /// The board, with its winning moves marked
    Position,
    /// How many winning openings each board has; for three rows, the opening against n
    Openings,
    /// Three rows: the P-positions of one r, with the two lines and the tail
    Sheet,
    /// Three rows: the distances from the conjectured lines
    Residuals,
    /// The histogram of depths
    Layers,
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    let (settings, format) = (args.machine.settings(progress)?, Format::of(&args.output)?);
    refuse_stray_options(&args)?;
    let (source, position) = match args.kind {
        Kind::Position => source_and_position(&args.source, args.position.as_deref(), &settings)?,
        _ => (Source::open(&args.source, &settings)?, None),
    };
    let destination = Destination::new(&args.output, args.force, &source)?;
    let mut figure = match args.kind {
        Kind::Position => plot::position(&source, position, &settings),
        Kind::Openings => plot::openings(&source),
        Kind::Sheet => plot::sheet(&source, args.r, args.q),
        Kind::Residuals => plot::residuals(&source),
        Kind::Layers => plot::layers(&source),
    }?;
    if let Some(title) = args.title {
        figure = figure.titled(title);
    }
    Ok(figure.save(format, &destination)?)
}

fn refuse_stray_options(args: &Args) -> Result<()> {
    let why = if args.kind != Kind::Sheet && (args.r.is_some() || args.q.is_some()) {
        "--r and --q go only with `plot sheet`"
    } else if args.kind != Kind::Position && args.position.is_some() {
        "--position goes only with `plot position`"
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::Input, why))
}

/// A `name` that is no file, and is not named like one, is the position itself.
fn source_and_position(name: &Path, chosen: Option<&str>, settings: &Settings) -> Result<(Source, Option<Position>)> {
    let has_word_extension =
        name.extension().and_then(|it| it.to_str()).is_some_and(|it| it.contains(char::is_alphabetic));
    if name.exists() || has_word_extension {
        return Ok((Table::open_with(name, settings)?.into(), chosen.map(str::parse).transpose()?));
    }
    if chosen.is_some() {
        return Err(Error::new(ErrorKind::Input, "--position needs a table file; without one, the position is SOURCE"));
    }
    let position: Position = name.to_string_lossy().parse()?;
    let bounds = Board::new(position.height(), position.width().min(Position::MAX_LENGTH))?;
    Ok((Source::from_board(bounds, settings)?, Some(position)))
}

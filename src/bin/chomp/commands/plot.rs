use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use chomp_tablebase::{
    Engine, Estimate, Generator, Oriented, Position, Prober, Result, Settings, Source, Table, Values,
};
use clap::ValueEnum;

use crate::{
    destination::Destination,
    dry_run::{self, DryRun},
    options::{Machine, parser_for},
    plot::{
        self, Citation, Figure, PictureFormat, PictureSize,
        kinds::{self, Window},
    },
    progress::Progress,
    refusal,
    span::{Span, rows_up_to},
};

/// In bytes. A larger one is not worth making only for its digest.
const LARGEST_TEMPORARY_TABLE: u64 = 256 << 20;

/// Draw a position, the openings, the three-row geometry, the periods, Grundy values, layers or counts, as SVG, PNG or PDF
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp plot position 8x10 -o board.svg\n  \
                        chomp plot sheet 3x500 --r 402 -o sheet.png\n  chomp plot openings 10x42.chomp --size 8x6cm -o map.pdf")]
pub struct Args {
    /// What to draw
    kind: Picture,
    /// A table file, or a board to solve on the spot; for `counts`, also a box or 60cells; for `position`, also a box, or a position like 5,4,2 or "[[3,3],[3,2]]"
    source: PathBuf,
    /// The file to write, ending in .svg, .png or .pdf
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// For `position`: the one to ask the table for [default: its whole board]
    #[arg(long)]
    position: Option<String>,
    /// For `sheet` and `winners`: the length of the third row [default: the source's last]
    #[arg(long)]
    r: Option<u64>,
    /// For `sheet` and `winners`: the lengths of the second row [default: from r to past √2·r]
    #[arg(long, value_name = "A..B")]
    q: Option<Span>,
    /// Another title, or "" for none
    #[arg(long, value_name = "TEXT", value_parser = Figure::plain_title)]
    title: Option<String>,
    /// WIDTHxHEIGHT or a width alone: in pixels, like 1200x800, or with in, cm or mm [default: 6.6in]
    #[arg(long)]
    size: Option<PictureSize>,
    /// With --dry-run, print the estimate as JSON
    #[arg(long, requires = "is_set")]
    json: bool,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Picture {
    /// The board, or the slices of a box, with its winning moves marked
    Position,
    /// How many winning openings each board has; for a thin board, the openings against n
    Openings,
    /// Three rows: the P-positions of one r, with the two lines and the period
    Sheet,
    /// Three rows: the positions of one r that a move in the third row wins
    Winners,
    /// Three rows: how far each row starts and ends from the conjectured lines
    Residuals,
    /// Three rows: the extreme distances of all P-positions from the conjectured lines, and their histogram
    Distances,
    /// Four rows: a map of the tails, coloured by period
    Periods,
    /// The Grundy value of two infinite rows against a third, with the values that none has taken
    Grundy,
    /// The histogram of depths
    Layers,
    /// The share of P-positions, by cells
    Counts,
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    let settings = args.machine.settings(progress)?;
    let format = PictureFormat::of(&args.output)?;
    refuse_stray_options(&args)?;
    format.check_title(args.title.as_deref().unwrap_or_default())?;
    if args.dry_run.is_set {
        return Ok(dry_run::print(&estimate(&args, &settings)?, args.json)?);
    }
    let destination;
    let Cited { mut figure, citation } = if args.kind == Picture::Position {
        let table = names_file(&args.source).then(|| Table::open_with(&args.source, &settings)).transpose()?;
        let position = position(&args, table.as_ref())?;
        destination = Destination::new(&args.output, args.force, table.as_ref())?;
        draw_position(&position, table, &settings)?
    } else {
        let source = open_source(&args, &settings)?;
        destination = Destination::new(&args.output, args.force, source.stored())?;
        draw_source(&args, source, &settings)?
    };
    if let Some(title) = args.title {
        figure = figure.titled(title);
    }
    Ok(plot::save(&figure, &citation, format, args.size.unwrap_or_default(), settings.memory_budget()?, &destination)?)
}

fn open_source(args: &Args, settings: &Settings) -> Result<Source> {
    let source = Source::open(&args.source, settings)?;
    if args.kind != Picture::Counts {
        source.shape().require_board()?;
    }
    Ok(source)
}

/// A figure, and what it was drawn from.
struct Cited {
    figure: Figure,
    citation: Citation,
}

fn draw_position(asked: &Oriented, table: Option<Table>, settings: &Settings) -> Result<Cited> {
    let citation = table.as_ref().map_or_else(|| Ok(Citation::without_table(asked)), Citation::of_table)?;
    let mut prober = prober(table, settings)?;
    let figure = match asked.position.is_box() {
        true => kinds::slices(&asked.position, &mut prober)?,
        false => kinds::position(asked, &mut prober)?,
    };
    Ok(Cited { figure, citation })
}

fn draw_source(args: &Args, source: Source, settings: &Settings) -> Result<Cited> {
    if matches!(args.kind, Picture::Sheet | Picture::Winners) {
        let window = Window::new(&source, args.r, args.q.clone(), settings)?;
        let figure = if args.kind == Picture::Sheet { kinds::sheet(&window)? } else { kinds::winners(&window)? };
        return Ok(Cited { figure, citation: Citation::of_table(&window.table)? });
    }
    let source = match table_to_cite(args.kind, &source, settings)? {
        Some(generator) => generator.solve()?.into(),
        None if args.kind == Picture::Layers => source.table(Values::Depth)?.into(),
        None => source,
    };
    let figure = match args.kind {
        Picture::Residuals => kinds::residuals(&source)?,
        Picture::Distances => kinds::distances(&source)?,
        Picture::Periods => kinds::periods(&source, settings)?,
        Picture::Grundy => kinds::grundy(&source, settings)?,
        Picture::Layers => kinds::layers(&source)?,
        Picture::Counts => kinds::counts(&source)?,
        _ => kinds::openings(&source)?,
    };
    let citation = source.stored().map_or_else(|| Ok(Citation::without_table(source.shape())), Citation::of_table)?;
    Ok(Cited { figure, citation })
}

/// What solves a board into a temporary table, only so that there is a digest to cite. None if that would be large.
fn table_to_cite(kind: Picture, source: &Source, settings: &Settings) -> Result<Option<Generator>> {
    let generator = match kind {
        _ if source.stored().is_some() => return Ok(None),
        Picture::Openings | Picture::Counts => source.generator(),
        Picture::Residuals | Picture::Distances => source.generator().engine(Engine::ThreeRows),
        Picture::Periods => kinds::four_rows(source, settings)?.generator().engine(Engine::Tails),
        Picture::Grundy => kinds::one_row(source, settings)?.generator().engine(Engine::Tails).values(Values::Grundy),
        _ => return Ok(None),
    };
    let generator = generator.settings(settings.clone());
    let is_small = generator.estimate(None).is_ok_and(|it| it.fits() && it.disk_bytes <= LARGEST_TEMPORARY_TABLE);
    Ok(is_small.then_some(generator))
}

/// That of solving or reading what the picture shows.
fn estimate(args: &Args, settings: &Settings) -> Result<Estimate> {
    let source = || open_source(args, settings);
    let table = || table_to_cite(args.kind, &source()?, settings)?.map(|it| it.estimate(None)).transpose();
    match args.kind {
        Picture::Position => {
            let table = names_file(&args.source).then(|| Table::open_with(&args.source, settings)).transpose()?;
            let asked = position(args, table.as_ref())?;
            prober(table, settings)?.estimate(&[asked.position])
        }
        Picture::Openings => table()?.map_or_else(|| source()?.estimate_openings(), Ok),
        Picture::Sheet | Picture::Winners => {
            let source = source()?;
            rows_up_to(&source, args.r.unwrap_or(source.max_r()?), settings)?.estimate_table(Values::Outcome)
        }
        Picture::Residuals => table()?.map_or_else(|| source()?.estimate_rows(), Ok),
        Picture::Distances => Ok(table()?.unwrap_or_default().then(source()?.estimate_distances()?)),
        Picture::Periods => table()?.map_or_else(|| kinds::four_rows(&source()?, settings)?.estimate_tails(), Ok),
        Picture::Grundy => {
            table()?.map_or_else(|| kinds::one_row(&source()?, settings)?.estimate_tail_values(None), Ok)
        }
        Picture::Layers => source()?.estimate_table(Values::Depth),
        Picture::Counts => source()?.estimate_counts(Values::Outcome),
    }
}

fn prober(table: Option<Table>, settings: &Settings) -> Result<Prober> {
    let with_table = table.map(|table| Prober::with_table(table).without_grundy_values());
    with_table.map_or_else(|| Prober::new(Values::Outcome, settings), Ok)
}

fn refuse_stray_options(args: &Args) -> Result<()> {
    if !matches!(args.kind, Picture::Sheet | Picture::Winners) && (args.r.is_some() || args.q.is_some()) {
        Err(refusal::input("--r and --q go only with `plot sheet` and `plot winners`"))
    } else if args.kind != Picture::Position && args.position.is_some() {
        Err(refusal::input("--position goes only with `plot position`"))
    } else {
        Ok(())
    }
}

/// A `name` that is no file, and is not named like one, is the position itself.
fn names_file(name: &Path) -> bool {
    name.exists() || name.extension().and_then(|it| it.to_str()).is_some_and(|it| it.contains(char::is_alphabetic))
}

fn position(args: &Args, table: Option<&Table>) -> Result<Oriented> {
    match (table, &args.position) {
        (Some(_), Some(chosen)) => parser_for(table)(chosen),
        (Some(table), None) => Position::full(table.shape()).map(Oriented::from),
        (None, Some(_)) => Err(refusal::input("--position needs a table file; without one, the position is SOURCE")),
        (None, None) => args.source.to_string_lossy().parse(),
    }
}

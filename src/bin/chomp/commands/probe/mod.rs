pub mod answer;
mod batches;

use std::{
    cmp::Reverse,
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Instant,
};

use chomp_tablebase::{Answer, Error, ErrorKind, Estimate, Oriented, Position, Prober, Result, Shape, Table, Values};
use serde::Serialize;

use self::answer::Report;
use crate::{
    dry_run::{self, DryRun},
    input::{Entry, PositionColumns, PositionFile},
    options::{Machine, ValuesChoice, parser_for},
    output,
    progress::Progress,
    refusal,
};

/// Positions solved on the spot before the first report of progress.
const SOLVED_TOGETHER: usize = 1024;

/// Say who wins a position, and by which moves
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp probe 5,4,2 --values depth\n  chomp probe 42,42,30,7 -t 10x42.chomp\n  \
                        chomp probe --file survey.csv --columns p,q,r --no-moves --json")]
pub struct Args {
    /// Row lengths from the top, like 5,5,3 or "(5^2, 3)"; a board, like 4x7; cols:3,3,3,2,2; or of a box, like "[[3,3],[3,2]]" or 3x3x3
    #[arg(value_name = "POSITION", required_unless_present = "file")]
    positions: Vec<String>,
    /// Read positions from a file, or from standard input for -: one a line, CSV, TSV or JSON Lines
    #[arg(long, conflicts_with = "positions")]
    file: Option<PathBuf>,
    /// The columns of the file that hold the rows, by name or from 1: p,q,r or 2,3,4 or 2-4
    #[arg(long, value_name = "LIST", conflicts_with = "positions")]
    columns: Option<PositionColumns>,
    /// The table to ask [default: solve on the spot]
    #[arg(short, long)]
    table: Option<PathBuf>,
    /// What to find for each position [default: what the table holds, or outcome]
    #[arg(long, value_enum)]
    values: Option<ValuesChoice>,
    /// Leave out the moves, which take longer to find
    #[arg(long)]
    no_moves: bool,
    /// Print one JSON object a position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    refuse_split_position(&args.positions)?;
    let settings = args.machine.settings(progress)?;
    let asked = args.values.map(Values::from);
    let table = args.table.as_ref().map(|path| Table::open_with(path, &settings)).transpose()?;
    let values = asked.or(table.as_ref().map(Table::values)).unwrap_or_default();
    let parse = parser_for(table.as_ref());
    let prober = match table {
        Some(table) => {
            // What a board's table lacks is beside the point if a solid box is asked about.
            let is_solid = |bounds: Shape| bounds.sides().iter().filter(|&&side| side > 1).count() > 2;
            let asks_box = |text: &String| parse(text).is_ok_and(|asked| asked.position.bounds().is_some_and(is_solid));
            if table.require(values).is_err() && !table.shape().is_box() && args.positions.iter().any(asks_box) {
                let why = format!("no table holds the {values} values of a box; leave out --table");
                return Err(refusal::not_covered(why).into());
            }
            table.require(values)?;
            let prober = Prober::with_table(table);
            if values == Values::Grundy { prober } else { prober.without_grundy_values() }
        }
        None => Prober::new(values, &settings)?,
    };
    if args.dry_run.is_set {
        return Ok(dry_run::print(&estimate(&args, prober, parse, settings.memory_budget()?, progress)?, args.json)?);
    }
    let mut session = Session { args: &args, prober, values, progress, counts_bytes: false };
    let Some(path) = &args.file else {
        let entry = |(line, text): (u64, &String)| Entry { line, bytes: 0, position: parse(text) };
        return Ok(session.answer((1..).zip(&args.positions).map(entry).collect())?);
    };
    let (mut file, bytes) = open(path, args.columns.clone(), progress)?;
    file.parse = parse;
    session.counts_bytes = bytes > 0;
    progress.begin_outer("answering", bytes);
    Ok(batches::for_each(file, bytes == 0, settings.memory_budget()?, progress, |batch| session.answer(batch))?)
}

/// Reading, answering and printing.
fn estimate(
    args: &Args,
    mut prober: Prober,
    parse: fn(&str) -> Result<Oriented>,
    budget: u64,
    progress: &Arc<Progress>,
) -> Result<Estimate> {
    let started = Instant::now();
    let positions = all_positions(args, parse, progress)?;
    let reading = started.elapsed().as_secs_f64();
    let mut estimate = prober.estimate(&positions)?;
    // Printing a position and its result takes about as long as reading it.
    estimate.seconds += 2.0 * reading;
    estimate.memory_bytes = estimate.memory_bytes.saturating_add(batches::most_bytes(&positions, budget));
    Ok(estimate)
}

/// Those that would be asked. A line of a file that cannot be read costs nothing, and is left out.
fn all_positions(args: &Args, parse: fn(&str) -> Result<Oriented>, progress: &Arc<Progress>) -> Result<Vec<Position>> {
    let Some(path) = &args.file else {
        return args.positions.iter().map(|text| Ok(parse(text)?.position)).collect();
    };
    let (mut file, _) = open(path, args.columns.clone(), progress)?;
    file.parse = parse;
    let mut positions = Vec::new();
    while let Some(entry) = file.next_entry()? {
        progress.check_cancelled()?;
        positions.extend(entry.position.map(|asked| asked.position));
    }
    Ok(positions)
}

/// The file at `path`, or standard input for `-`, with its size, or 0 if it has none.
fn open(path: &Path, columns: Option<PositionColumns>, progress: &Arc<Progress>) -> Result<(PositionFile, u64)> {
    if path == Path::new("-") {
        return Ok((
            PositionFile::new(Box::new(io::stdin()), Path::new("standard input"), columns, progress.clone())?,
            0,
        ));
    }
    let file = File::open(path).map_err(|error| Error::file("read", path, error))?;
    let bytes = file.metadata().map_or(0, |found| found.len());
    Ok((PositionFile::new(Box::new(file), path, columns, progress.clone())?, bytes))
}

/// The shell splits `5 5 3` and `5, 5, 3` into words, each of which is a position too.
fn refuse_split_position(words: &[String]) -> Result<()> {
    let is_bare = |word: &&String| word.parse::<f64>().is_ok() || ["∞", "ω"].contains(&word.as_str());
    let is_fragment = |word: &String| word.ends_with([',', ';', '+', ':']) || word.starts_with([',', ';', '+']);
    if words.len() < 2 || words.iter().filter(is_bare).count() < 2 && !words.iter().any(is_fragment) {
        return Ok(());
    }
    let joined = words.join(" ").parse().map_or("5,5,3".to_owned(), |position: Position| position.to_string());
    let hint =
        format!("write one position with commas and no spaces, like {joined}, and several single rows as 1x5 1x3");
    Err(Error::new(ErrorKind::Input, format!("`{}` may be one position or several; {hint}", words.join(" "))))
}

#[derive(Serialize)]
struct FailedLineJson {
    line: u64,
    error: String,
}

/// Answers positions in order, and goes on after those that fail.
struct Session<'a> {
    args: &'a Args,
    prober: Prober,
    values: Values,
    progress: &'a Progress,
    /// Whether progress is in bytes of the file, and not in lines.
    counts_bytes: bool,
}

impl Session<'_> {
    fn answer(&mut self, batch: Vec<Entry>) -> Result<()> {
        let work: u64 = batch.iter().map(|entry| if self.counts_bytes { entry.bytes } else { 1 }).sum();
        let mut positions = Vec::with_capacity(batch.len());
        // What stays of a line tells whether its position is transposed.
        let mut set_aside = |Oriented { position, transposed }| {
            positions.push(position);
            transposed
        };
        let lines: Vec<_> = batch.into_iter().map(|entry| (entry.line, entry.position.map(&mut set_aside))).collect();
        // Answering counts as one half of the work, and printing as the other.
        let progress = self.progress;
        let count = lines.len() as u64;
        let show = |steps: usize| progress.show_outer(work * steps as u64 / (2 * count));
        let evaluations = self.evaluate(&positions, show);
        let mut evaluated = positions.into_iter().zip(evaluations);
        for (index, (line, read)) in lines.into_iter().enumerate() {
            progress.check_cancelled()?;
            show(count as usize + index);
            let printed = read.and_then(|transposed| {
                let (position, found) = evaluated.next().expect("each position has an answer");
                let found = found?;
                let asked = Oriented { position, transposed };
                let answer = Report::new(&asked, found.evaluation, self.values);
                let answer = if self.args.no_moves { answer } else { answer.with_moves(found)? };
                Ok(self.print(line, &answer))
            });
            printed.unwrap_or_else(|error| self.report(line, error))?;
        }
        progress.rest_outer(work);
        output::flush()
    }

    /// Tells `show` how many are done.
    fn evaluate(&mut self, positions: &[Position], show: impl Fn(usize)) -> Vec<Result<Answer>> {
        show(0);
        if self.args.table.is_some() || positions.len() <= SOLVED_TOGETHER {
            return self.ask(positions);
        }
        // Large positions go first, since what solves them often covers the rest.
        let mut order: Vec<usize> = (0..positions.len()).collect();
        order.sort_by_cached_key(|&index| Reverse(positions[index].width().saturating_mul(positions[index].height())));
        let mut answers = Vec::with_capacity(positions.len());
        while answers.len() < order.len() {
            // Each lot may take a pass over a table, so they grow.
            let rest = &order[answers.len()..];
            let chunk = &rest[..rest.len().min(SOLVED_TOGETHER.max(3 * answers.len()))];
            let together: Vec<Position> = chunk.iter().map(|&index| positions[index].clone()).collect();
            answers.extend(chunk.iter().zip(self.ask(&together)));
            show(answers.len());
        }
        answers.sort_unstable_by_key(|&(index, _)| index);
        answers.into_iter().map(|(_, answer)| answer).collect()
    }

    fn ask(&mut self, positions: &[Position]) -> Vec<Result<Answer>> {
        if self.args.no_moves {
            return self.prober.evaluate_all(positions).into_iter().map(|found| found.map(Into::into)).collect();
        }
        self.prober.answer_all(positions)
    }

    fn print(&self, line: u64, answer: &Report<'_>) -> Result<()> {
        match self.args {
            Args { json: true, .. } => output::json(&answer.json()),
            Args { file: Some(_), .. } => output::line(answer.line()),
            _ => output::line(format_args!("{}{}", if line > 1 { "\n" } else { "" }, answer.page())),
        }
    }

    fn report(&mut self, line: u64, error: Error) -> Result<()> {
        let concerns_one = matches!(error.kind(), ErrorKind::Input | ErrorKind::NotCovered | ErrorKind::Limit);
        if !concerns_one || self.args.positions.len() == 1 {
            return Err(error);
        }
        output::fail(error.kind());
        if self.args.json {
            output::json(&FailedLineJson { line, error: output::describe(&error) })?;
        }
        output::flush()?;
        let place = if self.args.file.is_some() { "line" } else { "position" };
        output::warn(format_args!("error: {place} {line}: {}", output::describe(&error)));
        Ok(())
    }
}

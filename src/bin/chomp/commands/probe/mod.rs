mod answer;
mod batches;

use std::{path::PathBuf, sync::Arc};

use chomp_tablebase::{Error, ErrorKind, Position, Prober, Result, Table, Values, internal::run::Run};
use serde_json::json;

use self::answer::Answer;
use crate::{
    input::{Columns, Entry, PositionFile},
    options::{Machine, ValuesChoice},
    output,
    progress::Progress,
};

/// Say who wins a position, and by which moves
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp probe 5,4,2 --values depth\n  chomp probe 42,42,30,7 -t 10x42.chomp\n  \
                        chomp probe --file survey.csv --columns p,q,r --no-moves --json")]
pub struct Args {
    /// Row lengths from the top, like 5,5,3 or "(5^2, 3)"; a board, like 4x7; or cols:3,3,3,2,2
    #[arg(value_name = "POSITION", required_unless_present = "file")]
    positions: Vec<String>,
    /// Read positions from a file, or from standard input for -: one a line, CSV, TSV or JSON Lines
    #[arg(long, conflicts_with = "positions")]
    file: Option<PathBuf>,
    /// The columns of the file that hold the rows, by name or from 1: p,q,r or 2,3,4 or 2-4
    #[arg(long, value_name = "LIST", conflicts_with = "positions")]
    columns: Option<Columns>,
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
    machine: Machine,
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    refuse_split_position(&args.positions)?;
    let (settings, asked) = (args.machine.settings(progress)?, args.values.map(Values::from));
    let (prober, values) = match &args.table {
        Some(path) => {
            let table = Table::open_with(path, &settings)?;
            table.require(asked.unwrap_or_default())?;
            let values = asked.unwrap_or(table.values());
            (Prober::with_table(table), values)
        }
        None => (Prober::new(asked.unwrap_or_default(), &settings)?, asked.unwrap_or_default()),
    };
    let mut session = Session { args: &args, prober, values, progress };
    match &args.file {
        Some(path) => {
            let run = Run::new(&settings)?;
            let file = PositionFile::open(path, args.columns.clone(), run.clone())?;
            batches::for_each(file, &run, |batch| session.answer(batch))?;
        }
        None => session.answer((1..).zip(args.positions.iter().map(|text| text.parse())))?,
    }
    Ok(())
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

/// Answers positions in order, and goes on after those that fail.
struct Session<'a> {
    args: &'a Args,
    prober: Prober,
    values: Values,
    progress: &'a Progress,
}

impl Session<'_> {
    fn answer(&mut self, batch: impl IntoIterator<Item = Entry>) -> Result<()> {
        let mut positions = Vec::new();
        let lines: Vec<_> = batch.into_iter().map(|(line, read)| (line, read.map(|it| positions.push(it)))).collect();
        let mut evaluated = positions.iter().zip(self.prober.evaluate_all(&positions));
        for (line, read) in lines {
            self.progress.check_cancelled()?;
            let answer = read.and_then(|()| {
                let (position, evaluation) = evaluated.next().expect("each position has an evaluation");
                let answer = Answer::new(position, evaluation?, self.values);
                if self.args.no_moves { Ok(answer) } else { answer.with_moves(&mut self.prober) }
            });
            self.progress.clear();
            match answer {
                Ok(answer) if self.args.json => output::json(answer.json())?,
                Ok(answer) if self.args.file.is_some() => output::line(answer.line())?,
                Ok(answer) => output::line(format_args!("{}{}", if line > 1 { "\n" } else { "" }, answer.page()))?,
                Err(error) => self.report(line, error)?,
            }
        }
        output::flush()
    }

    fn report(&mut self, line: u64, error: Error) -> Result<()> {
        let concerns_one = matches!(error.kind(), ErrorKind::Input | ErrorKind::NotCovered | ErrorKind::Limit);
        if !concerns_one || self.args.positions.len() == 1 {
            return Err(error);
        }
        output::fail(error.kind());
        if self.args.json {
            output::line(json!({"line": line, "error": output::describe(&error)}))?;
        }
        output::flush()?;
        let place = if self.args.file.is_some() { "line" } else { "position" };
        output::warn(format_args!("error: {place} {line}: {}", output::describe(&error)));
        Ok(())
    }
}

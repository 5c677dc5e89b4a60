//! The `chomp` command. It parses and prints; the library does the work.

mod commands;
mod destination;
mod distances;
mod drawing;
mod dry_run;
mod export;
mod failure;
mod input;
mod json;
mod options;
mod output;
mod plot;
mod progress;
mod refusal;
mod screen;
mod serve;
mod sharing;
mod signals;
mod span;

use std::{env, ffi::OsString, path::Path, process::ExitCode};

use chomp_tablebase::{Error, ErrorKind};
use clap::{CommandFactory, Parser, error::ErrorKind::InvalidValue};

use crate::{commands::Command, progress::Progress};

/// Builds, probes and checks tablebases for the game of Chomp.
///
/// A board is ROWSxCOLS. A position is its row lengths from the top, like 5,5,3, with the poison
/// top left. A move is the top-left cell that it eats, (row,col). In an N position the player to
/// move wins; in a P position that player loses.
#[derive(Parser)]
#[command(
    name = "chomp",
    version,
    after_help = "Example:\n  chomp generate 10x42\n  chomp probe 42,42,30,7 -t 10x42.chomp"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Hide progress and notices
    #[arg(long, global = true, display_order = 100)]
    quiet: bool,
}

/// The arguments. The shell makes two of `60 cells`, and they are joined again unless there is a file named `cells`.
fn words() -> Vec<OsString> {
    let mut words: Vec<OsString> = Vec::new();
    for word in env::args_os() {
        let is_unit = word.eq_ignore_ascii_case("cells") && !Path::new(&word).is_file();
        match words.last_mut() {
            Some(count) if is_unit && count.to_string_lossy().parse::<f64>().is_ok() => count.push(word),
            _ => words.push(word),
        }
    }
    words
}

/// A usage error repeats the arguments, so it is made from them with their control characters escaped.
fn parse() -> Cli {
    Cli::try_parse_from(words()).unwrap_or_else(|_| {
        let escaped = Cli::try_parse_from(words().iter().map(|word| output::plain(word.display())));
        let unreadable = || Cli::command().error(InvalidValue, "an argument holds bytes that are not text");
        escaped.err().unwrap_or_else(unreadable).exit()
    })
}

fn main() -> ExitCode {
    let cli = parse();
    let progress = Progress::start(cli.quiet);
    let result = cli.command.run(Cli::command, &progress).and_then(|()| Ok(output::flush()?));
    progress.clear();
    let Err(error) = result else { return failure::recorded().into() };
    let known = error.downcast_ref::<Error>();
    let pipe_was_closed = output::is_closed();
    // The answers before the failure still count, and the failure is the error to report.
    let _ = output::flush();
    match known.map_or(ErrorKind::File, Error::kind) {
        ErrorKind::Interrupted => progress.exit_interrupted(),
        ErrorKind::File if pipe_was_closed => failure::recorded().into(),
        kind => {
            output::warn(format_args!("error: {}", known.map_or_else(|| format!("{error:#}"), failure::describe)));
            failure::exit_code(kind).into()
        }
    }
}

//! The `chomp` command. It parses and prints; the library does the work.

mod commands;
mod drawing;
mod options;
mod output;
mod progress;

use std::process::ExitCode;

use chomp_tablebase::{Error, ErrorKind};
use clap::Parser;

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

/// Ends a command whose failures are already reported, with the exit code for this kind.
#[derive(Debug, thiserror::Error)]
#[error("already reported")]
struct Reported(ErrorKind);

const INTERRUPTED: u8 = 130;

fn exit_code(kind: ErrorKind) -> u8 {
    match kind {
        ErrorKind::Input => 2,
        ErrorKind::NotCovered | ErrorKind::Limit => 3,
        ErrorKind::Interrupted => INTERRUPTED,
        _ => 1,
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let progress = Progress::start(cli.quiet);
    let result = cli.command.run(&progress).and_then(|()| Ok(output::flush()?));
    progress.clear();
    let Err(error) = result else { return ExitCode::SUCCESS };
    // The answers before the failure still count, and the failure is the error to report.
    let _ = output::flush();
    let reported = error.downcast_ref().map(|&Reported(kind)| kind);
    let kind = reported.or_else(|| error.downcast_ref().map(Error::kind));
    if kind == Some(ErrorKind::Interrupted) {
        progress.report_interruption();
    } else if reported.is_none() {
        output::warn(format_args!("error: {error:#}"));
    }
    kind.map_or(1, exit_code).into()
}

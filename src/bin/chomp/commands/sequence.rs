use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use chomp_tablebase::{Sequence, Source};
use serde::Serialize;

use crate::{
    dry_run::{self, DryRun},
    options::Machine,
    output,
    progress::Progress,
};

/// Terms that come slowly go to a file or a pipe this often, so that a long run can be watched.
const FLUSH_EVERY: Duration = Duration::from_millis(200);
/// A sequence with more terms fills the buffer often enough, and reading the clock would slow it.
const SLOW_TERMS: u64 = 100_000;

/// Print an OEIS sequence of Chomp as a b-file, as far as a source settles it
#[derive(clap::Args)]
#[command(after_help = "Sequences:
  A029899  how many P-positions have p <= n
  A029900  f(q,q), the p of the P-position (p,q,q)
  A029901  the p of the P-positions (p,p,r), sorted
  A029902  their r, sorted
  A029903  for each r of period 1, the offset p - q that it keeps
  A029904  the q from which it does
  A029905  those r
  A069001  the Grundy value of 3xn
  A112470  by cells: how many positions of n cells are P
  A112471  how many are N
  A112472  how many have one winning move
  A112473  how many have more
  A147983  the r with a period above 1
  A152001  five rows: the p of the P-positions (p,r,r,r,r)
  A152004  four rows: the p of the P-positions (p,p,r,r)
  A225366  the Grundy value of nxn
  A284687  by cells: how many have the Grundy value 1. For 2 to 10: A284688, A284689, A284690,
           A284692, A284693, A284780, A284781, A284782 and A284784
  A389258  four rows: the r of the P-positions (p,p,r,r), by p
  A395126  four rows: the fourth row of each P-position, in order
  A401278  by cells: how many have each Grundy value below n, by rows

Examples:
  chomp sequence A029900 3x1000
  chomp sequence A152004 4x200
  chomp sequence A225366 12x12
  chomp sequence A112470 60cells")]
pub struct Args {
    /// The sequence's number
    name: String,
    /// A table, or a board or a number of cells to solve on the spot
    source: PathBuf,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Serialize)]
struct TermJson {
    n: u64,
    value: u64,
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    let sequence: Sequence = args.name.parse()?;
    let source = Source::open(&args.source, &args.machine.settings(progress)?)?;
    if args.dry_run.is_set {
        let printing =
            dry_run::printing(sequence.expected_terms(&source), || format!("{0} {0}", std::hint::black_box(1000)));
        return Ok(dry_run::print(&sequence.estimate(&source)?.then(printing), args.json)?);
    }
    let mut flushed = Instant::now();
    Ok(sequence.for_each_term(&source, |index, value| {
        match args.json {
            true => output::json(&TermJson { n: index, value }),
            false => output::line(format_args!("{index} {value}")),
        }?;
        if index < SLOW_TERMS && flushed.elapsed() >= FLUSH_EVERY {
            flushed = Instant::now();
            output::flush()?;
        }
        Ok(())
    })?)
}

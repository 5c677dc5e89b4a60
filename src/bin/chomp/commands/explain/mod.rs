mod graph;
mod notation;
mod options;
mod text;

use std::{path::PathBuf, sync::Arc};

use chomp_tablebase::{Error, ErrorKind, Outcome, Position, Prober, Proof, Table};

use self::notation::InfiniteNotation;
pub use self::{
    notation::{ChompNotation, Notation},
    options::ProofOptions,
    text::{headline, plies_text},
};
use crate::{
    dry_run::{self, DryRun},
    options::{Machine, listed_position},
    progress::Progress,
};

/// Show the winning strategy as a proof
///
/// There is a move such that, for every reply, there is a move, and so on. A proof has at most
/// 100,000 positions and 1,000,000 moves.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp explain 3x4\n  chomp explain 5,5,3 --depth all\n  \
                        chomp explain 4x7 --dot\n  chomp explain 1000x1000 --depth 1\n  chomp explain infxinf")]
pub struct Args {
    /// Row lengths from the top, like 5,5,3; a board, like 4x7; infxinf; or of a box, like "[[3,3],[3,2]]" or 3x3x3
    position: String,
    /// The table to ask [default: solve on the spot]
    #[arg(short, long)]
    table: Option<PathBuf>,
    #[command(flatten)]
    proof: ProofOptions,
    #[command(flatten)]
    dry_run: DryRun,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    let settings = args.machine.settings(progress)?;
    if names_infinite_square(&args.position) {
        if args.table.is_some() {
            return Err(Error::new(ErrorKind::NotCovered, "no table covers infxinf; leave out --table").into());
        }
        if args.dry_run.is_set {
            return Ok(dry_run::print(&Default::default(), args.proof.is_json())?);
        }
        let depth = args.proof.depth(Outcome::N);
        return Ok(args.proof.print(&Proof::of_infinite_square(depth), &InfiniteNotation, progress)?);
    }
    let table = args.table.as_ref().map(|path| Table::open_with(path, &settings)).transpose()?;
    let position = listed_position(&args.position, table.as_ref())?;
    if args.dry_run.is_set {
        let estimate = match table {
            Some(table) => Prober::with_table(table).without_grundy_values().estimate(&[position]),
            None => Prober::estimate_for_strategy(&position, &settings),
        };
        return Ok(dry_run::print(&estimate?, args.proof.is_json())?);
    }
    let mut prober = match table {
        Some(table) => Prober::with_table(table).without_grundy_values(),
        None => Prober::for_strategy(&position, &settings)?,
    };
    let depth = args.proof.depth(prober.evaluate(&position)?.outcome);
    Ok(args.proof.print(&prober.proof(&position, depth)?, &ChompNotation, progress)?)
}

/// Whether `text` is `infxinf`, in any spelling of infinity.
fn names_infinite_square(text: &str) -> bool {
    let is_infinite = |side: &str| side.parse().is_ok_and(|row: Position| row.rows() == [Position::INFINITE]);
    text.split_once(['x', 'X', '×']).is_some_and(|(rows, cols)| is_infinite(rows) && is_infinite(cols))
}

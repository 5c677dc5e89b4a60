mod boxes;
mod heap;

use std::sync::Arc;

use chomp_tablebase::{Error, ErrorKind, Result, internal::run::Run};

use super::explain::ProofOptions;
use crate::{options::Machine, progress::Progress};

/// Analyse other games by the same layers and proofs
///
/// Their solver works from the rules alone, on one thread and with no vector instructions.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp game heap --moves=-3,-5,/4 --win-at-most 10 --range 11..60\n  \
                        chomp game box 3x3x3")]
pub struct Args {
    #[command(subcommand)]
    game: Game,
}

#[derive(clap::Subcommand)]
enum Game {
    Heap(heap::Args),
    Box(boxes::Args),
}

/// What every game can show.
#[derive(clap::Args)]
struct View {
    /// Count the positions of each layer
    #[arg(long, conflicts_with = "explain")]
    layers: bool,
    /// Show the winning strategy as a proof
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    proof: ProofOptions,
    #[command(flatten)]
    machine: Machine,
}

impl View {
    /// The run to solve with, if the options agree.
    fn start(&self, progress: &Arc<Progress>) -> Result<Run> {
        if self.proof.needs_proof() && !self.explain {
            return Err(Error::new(ErrorKind::Input, "--depth and --dot are for proofs; add --explain"));
        }
        Run::new(&self.machine.settings(progress)?)
    }
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    Ok(match args.game {
        Game::Heap(args) => heap::run(&args, progress),
        Game::Box(args) => boxes::run(&args, progress),
    }?)
}

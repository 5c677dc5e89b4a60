mod boxes;
mod heap;

use std::sync::Arc;

use chomp_tablebase::{
    Layer, Result, Settings,
    games::{self, Retrograde},
};

use super::explain::{Notation, ProofOptions};
use crate::{options::Machine, progress::Progress, refusal};

/// Analyse other games by the same layers and proofs
///
/// Heaps are solved from the rules alone, on one thread. Boxes are solved by rank, on every thread.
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
    /// The settings to solve with, if the options agree.
    fn start(&self, progress: &Arc<Progress>) -> Result<Settings> {
        if self.proof.needs_proof() && !self.explain {
            return Err(refusal::input("--depth and --dot are for proofs; add --explain"));
        }
        self.machine.settings(progress)
    }

    fn print_proof<G: games::Game>(
        &self,
        solver: &mut Retrograde<G>,
        root: &G::Position,
        notation: &impl Notation<G::Position, G::Move>,
        progress: &Progress,
    ) -> Result<()> {
        let depth = self.proof.depth(Layer(solver.solve(root)?.plies).outcome());
        self.proof.print(&solver.proof(root, depth)?, notation, progress)
    }
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    Ok(match args.game {
        Game::Heap(args) => heap::run(&args, progress),
        Game::Box(args) => boxes::run(&args, progress),
    }?)
}

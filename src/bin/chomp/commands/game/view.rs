use std::{fmt::Display, sync::Arc};

use chomp_tablebase::{
    Layer, Result, Settings,
    games::{self, Retrograde},
};

use crate::commands::explain::{Notation, ProofOptions};
use crate::{dry_run::DryRun, options::Machine, progress::Progress, refusal};

/// What every game can show.
#[derive(clap::Args)]
pub struct View {
    /// Count the positions of each layer
    #[arg(long, conflicts_with = "explain")]
    pub layers: bool,
    /// Show the winning strategy as a proof
    #[arg(long)]
    pub explain: bool,
    #[command(flatten)]
    pub proof: ProofOptions,
    #[command(flatten)]
    pub dry_run: DryRun,
    #[command(flatten)]
    machine: Machine,
}

impl View {
    /// The settings to solve with, if the options agree.
    pub fn start(&self, progress: &Arc<Progress>) -> Result<Settings> {
        if self.proof.needs_proof() && !self.explain {
            return Err(refusal::input("--depth and --dot are for proofs; add --explain"));
        }
        self.machine.settings(progress)
    }

    pub fn print_proof<G: games::Game<Move: Display>>(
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

mod boxes;
mod heap;
mod view;

use std::sync::Arc;

use crate::progress::Progress;

/// Analyse other games by the same layers and proofs
///
/// Heaps are solved from the rules alone, on one thread. Boxes are solved by rank, on every thread.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp game heap --moves=-3,-5,/4 --win-at-most 10 --range 11..60\n  \
                        chomp game box 3x3x3")]
pub struct Args {
    #[command(subcommand)]
    game: GameCommand,
}

#[derive(clap::Subcommand)]
enum GameCommand {
    Heap(heap::Args),
    Box(boxes::Args),
}

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    Ok(match args.game {
        GameCommand::Heap(args) => heap::run(&args, progress),
        GameCommand::Box(args) => boxes::run(&args, progress),
    }?)
}

//! One file a subcommand.

mod completions;
mod counts;
mod explain;
mod export;
mod game;
mod generate;
pub mod info;
mod layers;
pub mod openings;
pub mod periods;
mod play;
mod plot;
pub mod probe;
mod sequence;
mod serve;
mod verify;

use std::sync::Arc;

use crate::progress::Progress;

#[derive(clap::Subcommand)]
pub enum Command {
    Generate(generate::Args),
    Probe(probe::Args),
    Openings(openings::Args),
    Info(info::Args),
    Verify(verify::Args),
    Periods(periods::Args),
    Sequence(sequence::Args),
    Counts(counts::Args),
    Export(export::Args),
    Plot(plot::Args),
    Layers(layers::Args),
    Explain(explain::Args),
    Play(play::Args),
    Game(game::Args),
    Serve(serve::Args),
    Completions(completions::Args),
}

impl Command {
    /// `program` describes the whole command line.
    pub fn run(self, program: fn() -> clap::Command, progress: &Arc<Progress>) -> anyhow::Result<()> {
        match self {
            Self::Generate(args) => generate::run(args, progress),
            Self::Probe(args) => probe::run(args, progress),
            Self::Openings(args) => openings::run(args, progress),
            Self::Info(args) => info::run(args, progress),
            Self::Verify(args) => verify::run(args, progress),
            Self::Periods(args) => periods::run(args, progress),
            Self::Sequence(args) => sequence::run(args, progress),
            Self::Counts(args) => counts::run(args, progress),
            Self::Export(args) => export::run(args, progress),
            Self::Plot(args) => plot::run(args, progress),
            Self::Layers(args) => layers::run(args, progress),
            Self::Explain(args) => explain::run(args, progress),
            Self::Play(args) => play::run(args, progress),
            Self::Game(args) => game::run(args, progress),
            Self::Serve(args) => serve::run(args, progress),
            Self::Completions(args) => completions::run(args, program()),
        }
    }
}

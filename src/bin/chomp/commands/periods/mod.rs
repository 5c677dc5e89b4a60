mod args;
mod row_summary;
pub mod rows;
pub mod tails;

use std::sync::Arc;

use chomp_tablebase::Source;

pub use self::args::Args;
use crate::{progress::Progress, refusal};

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    let source = Source::open(&args.source, &args.machine.settings(progress)?)?;
    if args.every_position && source.has_tails() {
        let shape = source.shape();
        return Err(
            refusal::input(format!("--every-position is for three rows, like 3x1000, and not for {shape}")).into()
        );
    }
    Ok(if source.has_tails() { tails::run(&args, &source, progress) } else { rows::run(&args, &source, progress) }?)
}

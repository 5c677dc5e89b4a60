mod args;
pub mod rows;
pub mod tails;

use std::sync::Arc;

use chomp_tablebase::Source;

pub use self::args::Args;
use crate::progress::Progress;

pub fn run(args: Args, progress: &Arc<Progress>) -> anyhow::Result<()> {
    let source = Source::open(&args.source, &args.machine.settings(progress)?)?;
    Ok(if source.has_tails() { tails::run(&args, &source, progress) } else { rows::run(&args, &source, progress) }?)
}

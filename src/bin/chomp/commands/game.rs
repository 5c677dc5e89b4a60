use std::sync::Arc;

use crate::progress::Progress;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _progress: &Arc<Progress>) -> anyhow::Result<()> {
    anyhow::bail!("`game` is not built yet")
}

use std::sync::Arc;

use crate::progress::Progress;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _progress: &Arc<Progress>) -> anyhow::Result<()> {
    anyhow::bail!("`plot` is not built yet")
}

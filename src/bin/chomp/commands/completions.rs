use std::sync::Arc;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Cli, output, progress::Progress};

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp completions bash > ~/.local/share/bash-completion/completions/chomp\n  \
                        chomp completions fish > ~/.config/fish/completions/chomp.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args, _progress: &Arc<Progress>) -> anyhow::Result<()> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "chomp", &mut script);
    Ok(output::line(String::from_utf8_lossy(&script).trim_end())?)
}

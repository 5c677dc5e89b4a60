use clap::{Command, ValueHint};
use clap_complete::Shell;

use crate::output;

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp completions bash > ~/.local/share/bash-completion/completions/chomp\n  \
                        chomp completions fish > ~/.config/fish/completions/chomp.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args, program: Command) -> anyhow::Result<()> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut with_file_hints(program), "chomp", &mut script);
    Ok(output::line(String::from_utf8_lossy(&script).trim_end())?)
}

/// Marks every path as a file's. Only then does bash quote the spaces in a name, and put a slash after a folder.
fn with_file_hints(command: Command) -> Command {
    command
        .mut_args(
            |arg| if arg.get_value_hint() == ValueHint::AnyPath { arg.value_hint(ValueHint::FilePath) } else { arg },
        )
        .mut_subcommands(with_file_hints)
}

//! `elenchus completions`: prints a script that completes the command in a shell.

use clap_complete::Shell;

use crate::files;
use crate::status::Status;

const EXAMPLES: &str = "\
Examples:
  elenchus completions bash > ~/.local/share/bash-completion/completions/elenchus
  elenchus completions fish > ~/.config/fish/completions/elenchus.fish
  elenchus completions zsh > \"${fpath[1]}/_elenchus\"";

/// Prints a script that completes subcommands and options in a shell.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(crate) fn run(args: Args, mut command: clap::Command) -> anyhow::Result<Status> {
    // `generate` panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, env!("CARGO_BIN_NAME"), &mut script);
    files::write_result(None, script)?;
    Ok(Status::Done)
}

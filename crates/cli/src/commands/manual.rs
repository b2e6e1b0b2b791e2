//! `plyforge completions` and `plyforge man`, both made from the commands' own help.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::exit::{Blame, Outcome, Verdict};
use crate::report::output;

/// Print a script that completes commands and flags in a shell
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  plyforge completions bash > ~/.local/share/bash-completion/completions/plyforge")]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

/// Print the man page of plyforge, or of one of its commands
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge man > ~/.local/share/man/man1/plyforge.1
  plyforge man pgn check | man -l -")]
pub(crate) struct Man {
    /// The command
    command: Vec<String>,
}

pub(crate) fn completions(args: &Completions) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "plyforge", &mut script);
    output::print(String::from_utf8_lossy(&script)).map(|()| Verdict::Pass)
}

pub(crate) fn man(args: &Man) -> Outcome {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    for name in &args.command {
        let unknown = || anyhow::anyhow!("there is no command {name:?}; see plyforge --help");
        command = command.find_subcommand(name).ok_or_else(unknown).bad_input()?.clone();
    }
    let mut page = Vec::new();
    clap_mangen::Man::new(command).render(&mut page).cannot_run()?;
    output::print(String::from_utf8_lossy(&page)).map(|()| Verdict::Pass)
}

//! The command line. With the language server, it has the only files, threads and clocks.

mod bestiary;
mod check;
mod compare;
mod explain;
mod fmt;
mod handout;
mod inputs;
mod library;
mod odds;
mod output;
mod play;
mod progress;
mod prompt;
mod run;
mod scaffold;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::base::diagnostic::Result;
use output::Output;

/// Room for the deepest formula that the limits allow, on any platform.
const STACK_BYTES: usize = 32 << 20;

/// Check, play and weigh up tabletop "Turn Undead" rules.
#[derive(Parser)]
#[command(
    name = "rebuke",
    version,
    arg_required_else_help = true,
    after_help = "\
Examples:
  rebuke list
  rebuke run ua --caster \"level 3, cha 12\" --vs \"3 ghouls at 10, ghast at 20\"
  rebuke new ours.turn --from ua
  rebuke check ours.turn
  rebuke odds ours.turn crypt.toml"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON document on standard output, also when there are problems
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Odds(odds::Odds),
    Play(play::Play),
    Compare(compare::Compare),
    Handout(handout::Handout),
    Check(check::Check),
    Explain(explain::Explain),
    /// List the shipped rule sets
    List,
    Show(library::Show),
    Bestiary(bestiary::Bestiary),
    New(scaffold::New),
    Fmt(fmt::Fmt),
    /// Serve an editor, which starts this itself: mistakes shown as you type, and more
    Lsp {
        /// Talk on standard input and output, as it does anyway
        #[arg(long)]
        stdio: bool,
    },
    /// Print a script that completes rebuke's commands in your shell
    #[command(after_help = "Example:\n  rebuke completions bash >> ~/.bash_completion")]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

/// Runs the command line.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let work = move || {
        let output = Output::new(cli.json);
        dispatch(cli.command, &output).unwrap_or_else(|problems| output.fail(&problems))
    };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
    thread.ok().and_then(|thread| thread.join().ok()).unwrap_or(ExitCode::from(101))
}

fn dispatch(command: Command, output: &Output) -> Result<ExitCode> {
    match command {
        Command::Run(command) => command.execute(output),
        Command::Odds(command) => command.execute(output),
        Command::Play(command) => command.execute(output),
        Command::Compare(command) => command.execute(output),
        Command::Handout(command) => command.execute(output),
        Command::Check(command) => command.execute(output),
        Command::Explain(command) => command.execute(output),
        Command::List => library::list(output),
        Command::Bestiary(command) => command.execute(output),
        Command::Show(command) => command.execute(output),
        Command::New(command) => command.execute(output),
        Command::Fmt(command) => command.execute(output),
        Command::Lsp { .. } => Ok(crate::lsp::serve()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "rebuke", &mut script);
            output.print(&String::from_utf8_lossy(&script)).map(|()| ExitCode::SUCCESS)
        }
    }
}

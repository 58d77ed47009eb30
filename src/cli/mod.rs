//! The command line: it turns flags into the library's requests, and prints the results.

mod advice;
mod arguments;
mod attempt;
mod check;
mod compare;
mod files;
mod guidance;
mod jobs;
mod output;
mod play;
mod reference;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use files::TrackedDisk;
use output::Output;
use rebuke::{Result, Workspace};

/// Check, play and weigh up tabletop "Turn Undead" rules.
#[derive(Parser)]
#[command(
    name = "rebuke",
    version,
    arg_required_else_help = true,
    disable_help_subcommand = true,
    after_help = "\
Examples:
  rebuke list
  rebuke run ua --caster \"level 3, cha 12\" --vs \"3 ghouls at 10, ghast at 20\"
  rebuke new ours.turn --from ua
  rebuke check ours.turn
  rebuke odds ours.turn crypt.toml"
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON document on standard output, also when there are problems
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Run(attempt::RunCommand),
    Odds(attempt::OddsCommand),
    Play(play::PlayCommand),
    Compare(compare::CompareCommand),
    Handout(compare::HandoutCommand),
    Check(check::CheckCommand),
    Explain(reference::ExplainCommand),
    /// List the shipped rule sets
    List,
    Show(reference::ShowCommand),
    Bestiary(reference::BestiaryCommand),
    New(reference::NewCommand),
    Fmt(check::FmtCommand),
    /// Print the licences of rebuke and of the games that it ships
    #[command(alias = "licenses")]
    Licences,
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
    Help(guidance::HelpCommand),
    #[command(external_subcommand)]
    Other(Vec<String>),
}

/// What every command works with.
struct Context<'a> {
    workspace: Workspace<'a>,
    /// The disk behind the workspace.
    files: &'a TrackedDisk,
    output: &'a Output,
}

impl Cli {
    /// Whether the language server is asked for, which is a front end of its own.
    pub fn wants_language_server(&self) -> bool {
        matches!(self.command, Command::Lsp { .. })
    }

    pub fn execute(self) -> ExitCode {
        let output = Output::new(self.json);
        let files = TrackedDisk::default();
        let context =
            Context { workspace: Workspace::over(&files), files: &files, output: &output };
        let done = self.command.execute(&context).map_err(advice::with_caster_flag);
        done.unwrap_or_else(|why| output.fail(&guidance::redirected(&context.workspace, why)))
    }
}

impl Command {
    fn execute(self, context: &Context) -> Result<ExitCode> {
        let Context { workspace, output, .. } = context;
        match self {
            Self::Run(command) => command.execute(context),
            Self::Odds(command) => command.execute(context),
            Self::Play(command) => command.execute(context),
            Self::Compare(command) => command.execute(context),
            Self::Handout(command) => command.execute(context),
            Self::Check(command) => command.execute(context),
            Self::Fmt(command) => command.execute(context),
            Self::Explain(command) => command.execute(context),
            Self::Show(command) => command.execute(context),
            Self::Bestiary(command) => command.execute(context),
            Self::New(command) => command.execute(context),
            Self::Help(command) => command.execute(context),
            Self::Other(words) => guidance::no_such_command(workspace, &words),
            Self::List => output.result(&workspace.games()?),
            Self::Licences => output.result(&workspace.licences()),
            Self::Lsp { .. } => Ok(ExitCode::SUCCESS),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "rebuke", &mut script);
                output.print(&String::from_utf8_lossy(&script))?;
                Ok(ExitCode::SUCCESS)
            }
        }
    }
}

//! The `rebuke` command. It and its language server are front ends to the library, and have the
//! only files, threads and clocks.

mod cli;
mod disk;
mod lsp;
mod shell;

use std::process::ExitCode;

use clap::Parser;

/// Room for the deepest formula that the limits allow, on any platform.
const STACK_BYTES: usize = 32 << 20;

fn main() -> ExitCode {
    let cli = cli::Cli::parse();
    let work = move || if cli.wants_language_server() { lsp::serve() } else { cli.execute() };
    stacker::grow(STACK_BYTES, work)
}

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
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
    thread.ok().and_then(|thread| thread.join().ok()).unwrap_or(ExitCode::from(101))
}

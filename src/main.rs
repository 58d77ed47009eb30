//! The `rebuke` command.

fn main() -> std::process::ExitCode {
    rebuke::cli::main()
}

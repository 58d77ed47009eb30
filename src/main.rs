//! The `rebuke` command.

/// Reading a horde makes many small allocations, and the system allocator doubles the time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    rebuke::cli::main()
}

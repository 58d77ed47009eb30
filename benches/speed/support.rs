//! Timing, for a function or for the whole `rebuke` process.

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// The median time of `work` in milliseconds, over at least 5 runs and about a third of a second.
pub fn time<T>(mut work: impl FnMut() -> T) -> f64 {
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.len() < 5 || began.elapsed() < Duration::from_millis(300) {
        let start = Instant::now();
        black_box(work());
        times.push(start.elapsed());
    }
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

/// `rebuke` with arguments written as in a shell, to run in `folder` with its output thrown away.
pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rebuke"));
    command.args(shlex::split(arguments).unwrap()).current_dir(folder);
    // Cargo lengthens the search for system libraries, which no user pays for.
    command.env_remove("LD_LIBRARY_PATH");
    command.stdin(Stdio::null()).stdout(Stdio::null());
    command
}

/// The median time in milliseconds of a whole process, which must succeed.
pub fn time_process(folder: &Path, arguments: &str) -> f64 {
    time(|| assert!(command(folder, arguments).status().unwrap().success(), "rebuke {arguments}"))
}

/// Prints one row of a Markdown table.
pub fn row(cells: &[&dyn std::fmt::Display]) {
    println!("| {} |", cells.iter().map(ToString::to_string).collect::<Vec<_>>().join(" | "));
}

/// Prints the head of a Markdown table.
pub fn header(titles: &[&str]) {
    println!("| {} |\n|{}", titles.join(" | "), "---|".repeat(titles.len()));
}

/// A time to three figures or so.
pub fn ms(time: f64) -> String {
    let places = if time < 1.0 { 3 } else { usize::from(time < 100.0) };
    format!("{time:.places$} ms")
}

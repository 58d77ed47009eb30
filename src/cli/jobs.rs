//! Long jobs: all the cores, and their progress once it is worth showing.

use std::io::{IsTerminal, Write, stderr};
use std::thread;
use std::time::{Duration, Instant};

use rebuke::{Job, Result, Slice, Threads};

/// A job that ends sooner than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(400);
const MOST_THREADS: usize = 256;
/// The width of the bar.
const BAR: usize = 20;

/// So many threads, each with room for the deepest formula.
struct Cores(usize);

impl Cores {
    /// One for each core, unless the variable that many Rust programs go by says otherwise.
    fn wanted() -> Self {
        let stated = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
        let count = stated.or_else(|| thread::available_parallelism().ok());
        Self(count.map_or(1, usize::from).min(MOST_THREADS))
    }
}

impl Threads for Cores {
    fn count(&self) -> usize {
        self.0
    }

    fn run(&self, work: &(dyn Fn() + Sync)) {
        thread::scope(|scope| {
            for _ in 1..self.0 {
                // If no thread can be had, the others do its share.
                thread::Builder::new()
                    .stack_size(crate::STACK_BYTES)
                    .spawn_scoped(scope, work)
                    .ok();
            }
            work();
        });
    }
}

pub fn finish<T>(mut job: Job<T>) -> Result<T> {
    let cores = Cores::wanted();
    let mut bar = Bar { began: Instant::now(), shown: String::new() };
    loop {
        match job.advance(&cores)? {
            Slice::Done(result) => return Ok(result),
            Slice::More(rest) => job = rest,
        }
        bar.show(job.progress());
    }
}

/// A bar on standard error, if that is a terminal. It clears itself when dropped.
struct Bar {
    began: Instant,
    shown: String,
}

impl Bar {
    fn show(&mut self, progress: f64) {
        let spent = self.began.elapsed();
        if spent < PATIENCE || progress <= 0.0 || !stderr().is_terminal() {
            return;
        }
        let filled = "█".repeat((progress * BAR as f64) as usize);
        let left = spent.as_secs_f64() * (1.0 - progress) / progress;
        self.draw(format!("{filled:░<BAR$} {:.0}%, {left:.0} s left", progress * 100.0));
    }

    fn draw(&mut self, line: String) {
        if line != self.shown {
            write!(stderr(), "\r{line:0$}\r", self.shown.chars().count()).ok();
            self.shown = line;
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.draw(String::new());
    }
}

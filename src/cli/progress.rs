//! Long jobs: all the cores, and a progress bar once it is worth having one.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A job that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);

/// A bar on standard error, if that is a terminal. It clears itself when dropped.
pub struct Progress {
    bar: ProgressBar,
    shown: std::sync::Once,
}

impl Progress {
    pub fn new(total: u64, unit: &'static str) -> Self {
        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} {msg}, {eta} left");
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden());
        Self {
            bar: bar.with_style(style.expect("the template is valid")).with_message(unit),
            shown: std::sync::Once::new(),
        }
    }

    pub fn advance(&self, done: u64) {
        if self.bar.elapsed() > PATIENCE {
            self.shown.call_once(|| self.bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        self.bar.inc(done);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Runs `work` where rayon's threads have room for the deepest formula.
pub fn on_all_cores<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().stack_size(super::STACK_BYTES).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

/// Runs `first` on another thread, if one can be had, while this one runs `second`.
pub fn at_once<A: Send, B>(first: impl Fn() -> A + Sync, second: impl FnOnce() -> B) -> (A, B) {
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(super::STACK_BYTES).spawn_scoped(scope, &first);
        let second = second();
        (thread.ok().and_then(|thread| thread.join().ok()).unwrap_or_else(&first), second)
    })
}

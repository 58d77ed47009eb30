//! Long jobs, done a slice at a time.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::base::Result;

/// The threads that a caller lends to a [`Job`]. No result depends on how many they are.
pub trait Threads {
    /// How many there are.
    fn count(&self) -> usize;

    /// Calls `work` once on each of them, and waits for them all.
    fn run(&self, work: &(dyn Fn() + Sync));
}

/// The caller's own thread.
pub struct OneThread;

impl Threads for OneThread {
    fn count(&self) -> usize {
        1
    }

    fn run(&self, work: &(dyn Fn() + Sync)) {
        work();
    }
}

/// Work that can take a while. Between slices, a caller can show its progress, or drop it.
pub struct Job<T>(Box<dyn Work<Output = T>>);

/// What each sort of [`Job`] does.
pub(super) trait Work {
    type Output;

    /// Gives the result after the last slice, and is not called again.
    fn advance(&mut self, threads: &dyn Threads) -> Result<Option<Self::Output>>;

    fn progress(&self) -> f64;
}

/// Either the result of a [`Job`], or the rest of it.
pub enum Slice<T> {
    /// That was the last slice.
    Done(T),
    /// There is more to do.
    More(Job<T>),
}

impl<T> Job<T> {
    pub(super) fn new(work: impl Work<Output = T> + 'static) -> Self {
        Self(Box::new(work))
    }

    /// Does a little of the work.
    ///
    /// # Errors
    /// If a rule goes wrong, or the work is past the limit.
    pub fn advance(mut self, threads: &dyn Threads) -> Result<Slice<T>> {
        Ok(match self.0.advance(threads)? {
            Some(result) => Slice::Done(result),
            None => Slice::More(self),
        })
    }

    /// How much is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.0.progress()
    }

    /// Does all the rest, on this thread.
    ///
    /// # Errors
    /// As for [`Self::advance`].
    pub fn finish(mut self) -> Result<T> {
        loop {
            if let Some(result) = self.0.advance(&OneThread)? {
                return Ok(result);
            }
        }
    }
}

/// Shares `parts` among the threads. Each makes a `start` of its own and adds its parts to that.
pub(super) fn share<T: Send>(
    threads: &dyn Threads,
    parts: Range<u64>,
    start: impl Fn() -> T + Sync,
    add: impl Fn(&mut T, u64) + Sync,
) -> Vec<T> {
    let next = AtomicU64::new(parts.start);
    let shares = Mutex::new(Vec::new());
    threads.run(&|| {
        let mut own = start();
        loop {
            let part = next.fetch_add(1, Ordering::Relaxed);
            if part >= parts.end {
                break;
            }
            add(&mut own, part);
        }
        shares.lock().expect("no thread panics with the lock").push(own);
    });
    shares.into_inner().expect("no thread panics with the lock")
}

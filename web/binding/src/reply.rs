//! What a call comes to, at once or a slice at a time.

use rebuke::{Job, OneThread, Problems, Report, Result, Slice};
use serde::Serialize;
use serde_json::json;

use crate::places::Places;
use crate::report::Output;

/// What JavaScript is told.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Reply<T> {
    Done(T),
    Failed(T),
    More(T),
}

/// How far a call has come.
pub enum Progress {
    /// With its reply.
    Done(String),
    More(Box<dyn Task>),
}

/// A [`Job`] of any result.
pub trait Task {
    fn advance(self: Box<Self>) -> Result<Progress>;

    fn progress(&self) -> f64;
}

/// A job, and how to give its report.
struct Reporting<T> {
    job: Job<T>,
    output: Output,
}

fn written(reply: &Reply<impl Serialize>) -> String {
    serde_json::to_string(reply).expect("every key is a string")
}

/// The reply to a call that has this result.
pub fn done(result: impl Serialize) -> String {
    written(&Reply::Done(result))
}

pub fn failed(problems: &Problems) -> String {
    written(&Reply::Failed(Places::default().diagnostics(&problems.0)))
}

pub fn more(job: u32, progress: f64) -> String {
    written(&Reply::More(json!({"job": job, "progress": progress})))
}

impl Progress {
    pub fn of<T: Report + 'static>(job: Job<T>, output: Output) -> Self {
        Self::More(Box::new(Reporting { job, output }))
    }
}

impl<T: Report + 'static> Task for Reporting<T> {
    fn advance(self: Box<Self>) -> Result<Progress> {
        Ok(match self.job.advance(&OneThread)? {
            Slice::Done(report) => Progress::Done(done(self.output.give(&report)?)),
            Slice::More(rest) => Progress::of(rest, self.output),
        })
    }

    fn progress(&self) -> f64 {
        self.job.progress()
    }
}

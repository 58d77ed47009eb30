//! What a call comes to, at once or a slice at a time.

use rebuke::{Job, OneThread, Problems, Report, Result, Slice};
use serde::Serialize;
use serde_json::Value as Json;

use crate::places::Places;
use crate::report::Output;

/// What JavaScript is told.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
    Done(Json),
    Failed(Json),
    More { job: u32, progress: f64 },
}

/// How far a call has come.
pub enum Progress {
    Done(Json),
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

impl Reply {
    pub fn failed(problems: &Problems) -> Self {
        Self::Failed(Places::default().diagnostics(&problems.0))
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every key is a string")
    }
}

impl Progress {
    pub fn of<T: Report + 'static>(job: Job<T>, output: Output) -> Self {
        Self::More(Box::new(Reporting { job, output }))
    }
}

impl<T: Report + 'static> Task for Reporting<T> {
    fn advance(self: Box<Self>) -> Result<Progress> {
        Ok(match self.job.advance(&OneThread)? {
            Slice::Done(report) => Progress::Done(self.output.give(&report)?),
            Slice::More(rest) => Progress::of(rest, self.output),
        })
    }

    fn progress(&self) -> f64 {
        self.job.progress()
    }
}

//! The rebuke library as WebAssembly. `web/engine/types/calls.ts` lists the calls.
//!
//! Each call has a name and a request in JSON. Its reply is `{"done": RESULT}`,
//! `{"failed": DIAGNOSTICS}`, or for a job that has more to do `{"more": {"job", "progress"}}`.

mod editor;
mod fight;
mod needs;
mod places;
mod reply;
mod report;
mod workspace;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use rebuke::{Code, Diagnostic, Fight, Result, Workspace};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use wasm_bindgen::prelude::wasm_bindgen;

use editor::Editor;
use reply::{Progress, Task};
use report::Output;

/// Some files, with the jobs and the fight that are under way.
#[wasm_bindgen]
#[derive(Default)]
pub struct Session {
    workspace: Workspace<'static>,
    editor: Editor,
    fight: Option<Fight>,
    jobs: BTreeMap<u32, Box<dyn Task>>,
    last_job: u32,
}

/// One call from JavaScript.
struct Call<'a> {
    name: &'a str,
    request: Json,
    output: Output,
}

#[wasm_bindgen]
impl Session {
    /// A session with only the shipped files.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file.
    pub fn put(&mut self, file: &str, text: &str) {
        self.workspace.put(file, text);
        self.editor.forget();
    }

    /// Forgets a file.
    pub fn remove(&mut self, file: &str) {
        self.workspace.remove(file);
        self.editor.forget();
    }

    /// Replies with the text of a file that has these bytes.
    pub fn decode(file: &str, bytes: &[u8]) -> String {
        text_or_reason(file, Workspace::decode(Path::new(file), bytes).map(Cow::into_owned))
    }

    /// Replies with a folder's text. `notes` lists in JSON each one's name and how many of the
    /// `bytes` are its.
    pub fn join_notes(folder: &str, notes: &str, mut bytes: &[u8]) -> String {
        let notes: Vec<(String, usize)> = serde_json::from_str(notes).unwrap_or_default();
        let notes = notes.into_iter().map(|(name, length)| {
            Ok((name, bytes.split_off(..length).unwrap_or_default().to_vec()))
        });
        text_or_reason(folder, Workspace::join_notes(notes))
    }

    /// Does a call, or starts it if it is a job. `output` says how to give a report.
    pub fn call(&mut self, name: &str, request: &str, output: &str) -> String {
        self.last_job = self.last_job.wrapping_add(1);
        let progress = Call::new(name, request, output).and_then(|call| self.dispatch(&call));
        self.reply(self.last_job, progress)
    }

    /// Does the next slice of a job.
    pub fn advance(&mut self, job: u32) -> String {
        let progress = match self.jobs.remove(&job) {
            Some(task) => task.advance(),
            None => Err(misuse("that job has ended").into()),
        };
        self.reply(job, progress)
    }

    /// Frees a job that is no longer wanted.
    pub fn abandon(&mut self, job: u32) {
        self.jobs.remove(&job);
    }
}

impl Session {
    fn dispatch(&mut self, call: &Call) -> Result<Progress> {
        if let Some(result) = self.editor.answer(&self.workspace, call)? {
            return Ok(Progress::Done(reply::done(result)));
        }
        if let Some(reply) = fight::answer(&mut self.fight, &self.workspace, call)? {
            return Ok(Progress::Done(reply));
        }
        workspace::answer(&self.workspace, call)
    }

    fn reply(&mut self, job: u32, progress: Result<Progress>) -> String {
        match progress {
            Ok(Progress::Done(reply)) => reply,
            Ok(Progress::More(task)) => {
                let progress = task.progress();
                self.jobs.insert(job, task);
                reply::more(job, progress)
            }
            Err(problems) => reply::failed(&problems),
        }
    }
}

impl<'a> Call<'a> {
    fn new(name: &'a str, request: &str, output: &str) -> Result<Self> {
        let request = serde_json::from_str(request).map_err(unreadable)?;
        let output = serde_json::from_str(output).and_then(serde_json::from_value::<Output>);
        Ok(Self { name, request, output: output.map_err(unreadable)? })
    }

    /// The whole request.
    fn read<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(T::deserialize(&self.request).map_err(unreadable)?)
    }

    /// One field of the request. Only an `Option` can be left out.
    fn field<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let field = T::deserialize(&self.request[name]);
        Ok(field.map_err(|error| unreadable(format!("`{name}`: {error}")))?)
    }

    fn text(&self, name: &str) -> Result<String> {
        self.field(name)
    }
}

fn text_or_reason(file: &str, text: Result<String, String>) -> String {
    match text {
        Ok(text) => reply::done(text),
        Err(reason) => {
            let message = format!("cannot read `{file}`: {reason}");
            reply::failed(&Diagnostic::new(Code::Unreadable, message, "nothing was changed").into())
        }
    }
}

fn unreadable(reason: impl std::fmt::Display) -> Diagnostic {
    misuse(&format!("cannot read the request: {reason}"))
}

/// A mistake of the calling program's.
fn misuse(message: &str) -> Diagnostic {
    Diagnostic::new(Code::BadFlag, message, "the package's types list each call and its fields")
}

//! The language server. It knows nothing of the language: it puts what the library's public
//! `rebuke::ide` found in the protocol's terms.

mod document;
mod features;
mod transport;
mod workspace;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::sync::mpsc::Receiver;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use features::Abilities;
use transport::{RpcError, RpcResult, reply, send};
use workspace::{CheckedFile, OpenFiles};

/// The files whose changes on disk can change what a check finds.
const WATCHED: &str = "**/*.{turn,csv,tsv,json,yaml,yml,toml,md}";

/// Serves one editor on standard input and output, until it says to exit or goes away.
pub fn serve() -> ExitCode {
    let mut server = Server::default();
    let clean = server.run(&transport::incoming()).is_ok() && server.phase == Phase::ShutDown;
    if clean { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// How far the conversation has come.
#[derive(Default, PartialEq, Eq, Clone, Copy)]
enum Phase {
    #[default]
    Starting,
    Serving,
    ShutDown,
}

/// One conversation with an editor.
#[derive(Default)]
struct Server {
    phase: Phase,
    editor: Abilities,
    files: OpenFiles,
}

impl Server {
    /// Files are checked only while no message is waiting, so a burst of edits costs one check.
    fn run(&mut self, incoming: &Receiver<Json>) -> io::Result<()> {
        loop {
            let message = if let Ok(message) = incoming.try_recv() {
                message
            } else if let Some(uri) = self.files.next_unpublished() {
                self.publish(&uri)?;
                continue;
            } else {
                let Ok(message) = incoming.recv() else { return Ok(()) };
                message
            };
            let params = &message["params"];
            match (message["method"].as_str(), message.get("id")) {
                (Some(method), Some(id)) => {
                    reply(id, survive(|| self.answer(method, params)).flatten())?;
                }
                (Some("exit"), None) => return Ok(()),
                (Some(_), None) if self.phase != Phase::Serving => {}
                (Some("initialized"), None) => self.ask_to_watch()?,
                (Some(method), None) => drop(self.take_note(method, params)),
                // The editor has answered a request of ours.
                (None, Some(_)) => {}
                (None, None) => {
                    reply(&Json::Null, Err((RpcError::NotJson, "this is not JSON-RPC".into())))?;
                }
            }
        }
    }

    fn ask_to_watch(&self) -> io::Result<()> {
        if !self.editor.watches_files() {
            return Ok(());
        }
        let params = json!({ "registrations": [{
            "id": "files",
            "method": "workspace/didChangeWatchedFiles",
            "registerOptions": { "watchers": [{ "globPattern": WATCHED }] },
        }] });
        send(json!({ "id": "watch", "method": "client/registerCapability", "params": params }))
    }

    /// A closed file gets an empty list. So does a shipped one, which may not stand alone.
    fn publish(&mut self, uri: &str) -> io::Result<()> {
        let mut params = json!({ "uri": uri, "diagnostics": [] });
        // After a bug the list stays empty, and the log has the cause.
        let _ = survive(|| {
            if let Some(file) = self.files.view(uri).filter(|file| !file.is_shipped()) {
                params["diagnostics"] = file.diagnostics();
                params["version"] = file.document.version.into();
            }
        });
        send(json!({ "method": "textDocument/publishDiagnostics", "params": params }))
    }

    /// A notification has no reply, so a malformed one is passed over.
    fn take_note(&mut self, method: &str, params: &Json) -> Option<()> {
        let document = &params["textDocument"];
        let uri = document["uri"].as_str();
        let version = i32::deserialize(&document["version"]).ok();
        match method {
            "textDocument/didOpen" => self.files.open(uri?, version?, document["text"].as_str()?),
            "textDocument/didChange" if self.files.is_open(uri?) => {
                let changes = params["contentChanges"].as_array()?;
                let whole = changes.iter().rfind(|change| change["range"].is_null())?;
                self.files.open(uri?, version?, whole["text"].as_str()?);
            }
            "textDocument/didClose" => self.files.close(uri?),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.files.disk_changed(),
            _ => {}
        }
        Some(())
    }

    fn answer(&mut self, method: &str, params: &Json) -> RpcResult {
        match (self.phase, method) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Serving;
                self.editor = Abilities(params["capabilities"].clone());
                let server = json!({ "name": "rebuke", "version": env!("CARGO_PKG_VERSION") });
                Ok(json!({ "serverInfo": server, "capabilities": self.editor.offer() }))
            }
            (Phase::Starting, _) => {
                Err((RpcError::NotInitialized, "send `initialize` first".into()))
            }
            (Phase::ShutDown, _) | (_, "initialize") => {
                Err((RpcError::InvalidRequest, format!("it is too late for `{method}`")))
            }
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Json::Null)
            }
            _ => self.about_file(method, params),
        }
    }

    /// The answer is null for a file that is not open.
    fn about_file(&mut self, method: &str, params: &Json) -> RpcResult {
        let editor = &self.editor;
        let at = || read(&params["position"]);
        let job: &dyn Fn(&CheckedFile) -> RpcResult = match method {
            "textDocument/hover" => &|file| Ok(file.hover(at()?, editor).into()),
            "textDocument/definition" => &|file| Ok(file.definition(at()?).into()),
            "textDocument/completion" => &|file| Ok(file.completions(at()?)),
            "textDocument/documentSymbol" => &|file| Ok(file.outline(editor)),
            "textDocument/codeAction" => &|file| Ok(file.fixes(read(&params["range"])?, editor)),
            "textDocument/formatting" => &|file| Ok(file.formatting().into()),
            "textDocument/semanticTokens/full" => &|file| Ok(file.semantic_tokens()),
            _ => return Err((RpcError::NoSuchMethod, format!("there is no method `{method}`"))),
        };
        let file = self.files.view(read(&params["textDocument"]["uri"])?);
        file.as_ref().map_or(Ok(Json::Null), job)
    }
}

fn read<'a, T: Deserialize<'a>>(param: &'a Json) -> RpcResult<T> {
    T::deserialize(param).map_err(|error| (RpcError::InvalidParams, error.to_string()))
}

/// Keeps a bug that one half-typed file sets off from ending the help with every other.
fn survive<T>(work: impl FnOnce() -> T) -> RpcResult<T> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| (RpcError::Internal, "rebuke has a bug; see the server's log".to_owned()))
}

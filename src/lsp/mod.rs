//! The language server. It parses and checks nothing itself: it puts what the library found in the
//! protocol's terms.

mod complete;
mod document;
mod glossary;
mod hover;
mod outline;
mod problems;
mod workspace;

use std::io::{self, ErrorKind, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver};

use gen_lsp_types::{
    CodeActionParams, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, DocumentSymbolParams, PublishDiagnosticsParams,
    TextDocumentPositionParams, TextEdit, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, from_value, json};

use crate::base::source::Span;
use crate::syntax;
use workspace::{View, Workspace};

/// Serves one editor on standard input and output, until it says to exit or goes away.
pub fn serve() -> ExitCode {
    let mut server = Server::default();
    let clean = server.run(&incoming()).is_ok() && server.phase == Phase::ShutDown;
    if clean { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Each message, or nothing for one that cannot be read. `lsp_server::Connection` would stop there.
fn incoming() -> Receiver<Option<Message>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        while let Some(read) = Message::read(&mut io::stdin().lock()).transpose() {
            let gone = read.as_ref().is_err_and(|error| error.kind() != ErrorKind::InvalidData);
            if gone || sender.send(read.ok()).is_err() {
                return;
            }
        }
    });
    receiver
}

#[derive(Default, PartialEq, Eq, Clone, Copy)]
enum Phase {
    #[default]
    Starting,
    Serving,
    ShutDown,
}

#[derive(Default)]
struct Server {
    phase: Phase,
    workspace: Workspace,
}

type Answer = Result<Json, (ErrorCode, String)>;

impl Server {
    /// Files are checked only while no message is waiting, so a burst of edits costs one check.
    fn run(&mut self, incoming: &Receiver<Option<Message>>) -> io::Result<()> {
        loop {
            let message = if let Ok(message) = incoming.try_recv() {
                message
            } else if let Some(uri) = self.workspace.next_unpublished() {
                self.publish(uri)?;
                continue;
            } else {
                let Ok(message) = incoming.recv() else { return Ok(()) };
                message
            };
            match message {
                Some(Message::Notification(note)) if note.method == "exit" => return Ok(()),
                Some(Message::Notification(note)) if self.phase == Phase::Serving => {
                    self.take_note(note);
                }
                Some(Message::Request(Request { id, method, params })) => {
                    send(match survive(|| self.answer(&method, params)).flatten() {
                        Ok(result) => Response::new_ok(id, result),
                        Err((code, message)) => Response::new_err(id, code as i32, message),
                    })?;
                }
                Some(_) => {}
                None => refuse_unreadable()?,
            }
        }
    }

    /// A closed file gets an empty list. So does a shipped one, which may not stand alone.
    fn publish(&mut self, uri: Uri) -> io::Result<()> {
        let found = survive(|| {
            let view = self.workspace.view(&uri).filter(|view| !view.is_shipped())?;
            Some((Some(view.document.version), problems::diagnostics(&view)))
        });
        let (version, diagnostics) = found.ok().flatten().unwrap_or_default();
        let params = PublishDiagnosticsParams { uri, version, diagnostics };
        send(Notification::new("textDocument/publishDiagnostics".to_owned(), params))
    }

    /// A notification has no reply, so a malformed one is passed over.
    fn take_note(&mut self, Notification { method, params }: Notification) -> Option<()> {
        match method.as_str() {
            "textDocument/didOpen" => {
                let item = from_value::<DidOpenTextDocumentParams>(params).ok()?.text_document;
                self.workspace.open(&item.uri, item.version, &item.text);
            }
            "textDocument/didChange" => {
                self.workspace.change(from_value::<DidChangeTextDocumentParams>(params).ok()?);
            }
            "textDocument/didClose" => {
                let closed = from_value::<DidCloseTextDocumentParams>(params).ok()?.text_document;
                self.workspace.close(&closed.uri);
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.workspace.disk_changed();
            }
            _ => {}
        }
        Some(())
    }

    fn answer(&mut self, method: &str, params: Json) -> Answer {
        match (self.phase, method) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Serving;
                Ok(introduction())
            }
            (Phase::Starting, _) => {
                Err((ErrorCode::ServerNotInitialized, "send `initialize` first".to_owned()))
            }
            (Phase::ShutDown, _) | (_, "initialize") => {
                Err((ErrorCode::InvalidRequest, format!("it is too late for `{method}`")))
            }
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Json::Null)
            }
            (_, "textDocument/hover") => self.at_cursor(params, hover::hover),
            (_, "textDocument/definition") => self.at_cursor(params, hover::definition),
            (_, "textDocument/completion") => self.at_cursor(params, complete::complete),
            (_, "textDocument/documentSymbol") => {
                let DocumentSymbolParams { text_document, .. } = read(params)?;
                Ok(json!(self.workspace.view(&text_document.uri).map(|v| outline::outline(&v))))
            }
            (_, "textDocument/codeAction") => {
                let CodeActionParams { text_document, range, .. } = read(params)?;
                let view = self.workspace.view(&text_document.uri);
                Ok(json!(view.map(|view| problems::fixes(&view, range))))
            }
            (_, "textDocument/formatting") => {
                // The editor's tab size is not read: a rule file has one style.
                let DocumentSymbolParams { text_document, .. } = read(params)?;
                Ok(json!(self.workspace.view(&text_document.uri).and_then(|view| tidy(&view))))
            }
            _ => Err((ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
        }
    }

    fn at_cursor<T: Serialize>(&mut self, params: Json, job: fn(&View, &Span) -> T) -> Answer {
        let TextDocumentPositionParams { text_document, position } = read(params)?;
        let view = self.workspace.view(&text_document.uri);
        Ok(json!(view.map(|view| job(&view, &view.document.cursor(position)))))
    }
}

fn introduction() -> Json {
    json!({
        "serverInfo": { "name": "rebuke", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            // 1 asks for the whole text with each change.
            "textDocumentSync": { "openClose": true, "change": 1, "save": true },
            "hoverProvider": true,
            "definitionProvider": true,
            "completionProvider": { "triggerCharacters": ["."] },
            "documentSymbolProvider": true,
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "documentFormattingProvider": true,
        },
    })
}

/// The edits that format a file, or nothing if it has syntax errors.
fn tidy(view: &View) -> Option<Vec<TextEdit>> {
    let source = &view.document.source;
    let text = syntax::format(source).ok()?;
    Some(
        (text != source.text())
            .then(|| view.edit(&Span::whole(source), &text))
            .into_iter()
            .collect(),
    )
}

fn read<T: DeserializeOwned>(params: Json) -> Result<T, (ErrorCode, String)> {
    from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

/// Keeps a bug that one half-typed file sets off from ending the help with every other.
fn survive<T>(work: impl FnOnce() -> T) -> Result<T, (ErrorCode, String)> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| {
        (ErrorCode::InternalError, "rebuke has a bug; see the server's log".to_owned())
    })
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// The reply has a null `id`, which `lsp_server::Response` cannot hold.
fn refuse_unreadable() -> io::Result<()> {
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": "this is not JSON-RPC" });
    let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    write!(io::stdout(), "Content-Length: {}\r\n\r\n{body}", body.len())?;
    io::stdout().flush()
}

//! A small editor, which talks to the real `rebuke lsp`. The benchmark uses it too.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value as Json, json};

/// How long to wait before calling the server hung.
const PATIENCE: Duration = Duration::from_mins(2);

pub struct Client {
    server: Child,
    incoming: Receiver<Json>,
    /// Messages that arrived while another was awaited.
    waiting: Vec<Json>,
    /// Numbers both requests and versions.
    count: i64,
}

pub fn uri(path: &Path) -> String {
    let escaped = |byte: u8| match byte {
        b'/' | b'\\' => "/".to_owned(),
        b':' | b'.' | b'-' | b'_' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let path = path.to_str().unwrap().trim_start_matches('/');
    format!("file:///{}", path.bytes().map(escaped).collect::<String>())
}

fn read_message(output: &mut impl BufRead) -> Option<Json> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        output.read_line(&mut head).ok().filter(|&length| length > 0)?;
    }
    let length = head.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
    Some(serde_json::from_reader(output.take(length)).unwrap())
}

impl Client {
    /// A server that has not been told to initialize.
    pub fn spawn() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rebuke"));
        command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, incoming) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|m| sender.send(m))
        });
        Self { server, incoming, waiting: Vec::new(), count: 0 }
    }

    /// A server for an editor that can take Markdown, quick fixes and a nested outline.
    pub fn start() -> Self {
        Self::able_to(&json!({"textDocument": {
            "hover": {"contentFormat": ["markdown", "plaintext"]},
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
        }}))
    }

    pub fn able_to(capabilities: &Json) -> Self {
        let mut client = Self::spawn();
        let reply =
            client.request("initialize", json!({"processId": null, "capabilities": capabilities}));
        assert_eq!(reply["result"]["serverInfo"]["name"], "rebuke");
        client.notify("initialized", json!({}));
        client
    }

    pub fn send(&mut self, body: &str) {
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.server.stdin.as_mut().unwrap().write_all(framed.as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: impl Into<Json>) {
        self.send(
            &json!({"jsonrpc": "2.0", "method": method, "params": params.into()}).to_string(),
        );
    }

    /// The whole reply, with its `result` or its `error`.
    pub fn request(&mut self, method: &str, params: impl Into<Json>) -> Json {
        self.count += 1;
        let (id, params) = (self.count, params.into());
        self.send(
            &json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string(),
        );
        self.wait_for(|message| message["id"] == id)
    }

    pub fn wait_for(&mut self, wanted: impl Fn(&Json) -> bool) -> Json {
        if let Some(at) = self.waiting.iter().position(&wanted) {
            return self.waiting.remove(at);
        }
        loop {
            let message = self.incoming.recv_timeout(PATIENCE).expect("the server went quiet");
            if wanted(&message) {
                return message;
            }
            self.waiting.push(message);
        }
    }

    /// The `params` of the next diagnostics for a file.
    pub fn published(&mut self, uri: &str) -> Json {
        self.wait_for(|message| message["params"]["uri"] == uri)["params"].take()
    }

    /// Opens a file, and gives its diagnostics.
    pub fn open(&mut self, uri: &str, text: &str) -> Json {
        let item = json!({"uri": uri, "languageId": "turn", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
        self.published(uri)["diagnostics"].take()
    }

    /// Sends an edit without waiting, and gives its version.
    pub fn type_in(&mut self, uri: &str, text: &str) -> i64 {
        self.count += 1;
        let document = json!({"uri": uri, "version": self.count});
        let change = json!({"textDocument": document, "contentChanges": [{"text": text}]});
        self.notify("textDocument/didChange", change);
        self.count
    }

    /// Edits a file, and gives its diagnostics.
    pub fn change(&mut self, uri: &str, text: &str) -> Json {
        let version = self.type_in(uri, text);
        let current = |m: &Json| m["params"]["uri"] == uri && m["params"]["version"] == version;
        self.wait_for(current)["params"]["diagnostics"].take()
    }

    /// Sends `exit`, and gives the server's exit status. It must have logged nothing.
    pub fn exit(mut self) -> Option<i32> {
        self.notify("exit", Json::Null);
        let mut log = String::new();
        self.server.stderr.take().unwrap().read_to_string(&mut log).unwrap();
        assert_eq!(log, "");
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    /// Waiting closes the server's input, which ends it.
    fn drop(&mut self) {
        self.server.wait().ok();
    }
}

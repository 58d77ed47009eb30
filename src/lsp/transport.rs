//! JSON-RPC messages on standard input and output, each after a header that gives its length.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value as Json, json};

/// The protocol's numbers for why a request failed.
#[derive(Clone, Copy)]
pub enum RpcError {
    NotJson = -32700,
    InvalidRequest = -32600,
    NoSuchMethod = -32601,
    InvalidParams = -32602,
    Internal = -32603,
    NotInitialized = -32002,
}

/// A request's result, or why it has none.
pub type RpcResult<T = Json> = Result<T, (RpcError, String)>;

/// Each message as it arrives. One that is not JSON arrives as null.
pub fn incoming() -> Receiver<Json> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| read(&mut input)).try_for_each(|message| sender.send(message))
    });
    receiver
}

fn read(input: &mut impl BufRead) -> Option<Json> {
    let mut length = 0;
    loop {
        let line = input.split(b'\n').next()?.ok()?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some(number) = line.strip_prefix("content-length:") {
            length = number.trim().parse().unwrap_or(0);
        } else if line.trim().is_empty() {
            break;
        }
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap_or_default())
}

pub fn send(mut message: Json) -> io::Result<()> {
    message["jsonrpc"] = json!("2.0");
    let body = message.to_string();
    let mut output = io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}

pub fn reply(id: &Json, reply: RpcResult) -> io::Result<()> {
    send(match reply {
        Ok(result) => json!({ "id": id, "result": result }),
        Err((code, why)) => json!({ "id": id, "error": { "code": code as i32, "message": why } }),
    })
}

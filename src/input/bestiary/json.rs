//! JSON, read only as deep as it is needed.

use serde::de::IgnoredAny;
use serde_json::Deserializer;

use super::tree::DataNode;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::input::Datum;

/// Checks a whole document, and opens it as deep as its monsters are likely to lie.
pub fn read(file: &Span) -> Result<DataNode> {
    serde_json::from_str::<IgnoredAny>(file.text()).map_err(|error| unreadable(file, &error))?;
    let top = file.trimmed();
    Ok(open(&top, if top.text().starts_with('[') { 2 } else { 3 }))
}

/// Reads `levels` of a value that has been checked, and leaves what lies deeper as it is.
pub fn open(whole: &Span, levels: usize) -> DataNode {
    take(whole, &mut whole.text(), levels).unwrap_or_else(|| DataNode::Text(whole.clone().into()))
}

/// Takes the value that `rest` begins with.
fn take(whole: &Span, rest: &mut &str, levels: usize) -> Option<DataNode> {
    let start = *rest;
    if levels == 0 || !start.starts_with(['[', '{']) {
        let mut values = Deserializer::from_str(start).into_iter::<IgnoredAny>();
        let length = values.next().and_then(std::result::Result::ok).map(|_| values.byte_offset());
        let text;
        (text, *rest) = start.split_at(length.unwrap_or(start.len()));
        return node(whole, text);
    }
    let mut parts = Vec::with_capacity(32);
    *rest = after_gap(&start[1..]);
    while rest.starts_with(|c| c != ']' && c != '}') {
        parts.push(take(whole, rest, levels - 1));
        *rest = after_gap(rest);
    }
    *rest = rest.get(1..)?;
    let span = whole.locate(&start[..start.len() - rest.len()]);
    if start.starts_with('[') {
        return Some(DataNode::list(&span, parts.into_iter()));
    }
    Some(DataNode::object(span, parts.into_iter()))
}

fn after_gap(text: &str) -> &str {
    text.trim_start_matches(|c: char| c <= ' ' || c == ',' || c == ':')
}

/// Nothing, for `null`.
fn node(whole: &Span, text: &str) -> Option<DataNode> {
    Some(match text.bytes().next()? {
        b'n' => return None,
        b'[' | b'{' => DataNode::Json(whole.locate(text)),
        b'"' if text.contains('\\') => DataNode::Text(Datum::new(
            whole.locate(text),
            &serde_json::from_str::<String>(text).ok()?,
        )),
        b'"' => DataNode::Text(whole.locate(&text[1..text.len() - 1]).into()),
        _ => DataNode::Text(whole.locate(text).into()),
    })
}

fn unreadable(file: &Span, error: &serde_json::Error) -> Diagnostic {
    let above = file.text().split_inclusive('\n').take(error.line().saturating_sub(1));
    let at = above.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let here = file.slice(at..at + 1);
    let label = if error.is_eof() {
        "the file ends too soon"
    } else if file.slice(0..at).text().trim_end().ends_with(',') && here.text().contains([']', '}'])
    {
        "a trailing comma comes before this"
    } else {
        "look for a missing comma, quote or bracket"
    };
    Diagnostic::error(Code::BadBestiary, "this JSON cannot be read")
        .at(&here, label)
        .help("it must be a list such as `[{\"name\": \"Ghoul\", \"hit_dice\": \"5d8\"}]`")
}

//! JSON, read one level at a time.

use serde::de::IgnoredAny;
use serde_json::Deserializer;

use super::tree::DataNode;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::input::Datum;

/// Checks a whole document, and opens its outermost list or object.
pub fn read(file: &Span) -> Result<DataNode> {
    serde_json::from_str::<IgnoredAny>(file.text()).map_err(|error| unreadable(file, &error))?;
    let top = file.trimmed();
    Ok(if top.text().starts_with(['[', '{']) { open(&top) } else { DataNode::Text(top.into()) })
}

/// Reads a list or an object that has been checked, and leaves those inside it as they are.
pub fn open(whole: &Span) -> DataNode {
    let parts = parts(whole.text()).map(|part| node(whole, part));
    if whole.text().starts_with('[') {
        return DataNode::List(parts.flatten().collect());
    }
    DataNode::object(whole.clone(), parts)
}

/// The text of each item, or of each key and value.
fn parts(whole: &str) -> impl Iterator<Item = &str> {
    let mut rest = &whole[1..whole.len() - 1];
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c <= ' ' || c == ',' || c == ':');
        let mut values = Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        let (part, after) = rest.split_at(values.byte_offset());
        rest = after;
        Some(part)
    })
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

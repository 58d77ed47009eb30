//! JSON, read one level at a time.

use std::fmt;

use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::tree::Node;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::input::Datum;

/// Reads the list or the object in a span, and leaves those inside it as they are.
struct LevelReader<'a>(&'a Span);

impl LevelReader<'_> {
    /// Nothing, for `null`.
    fn node(&self, value: &RawValue) -> Option<Node> {
        let (text, span) = (value.get(), self.0.locate(value.get()));
        Some(match text.bytes().next()? {
            b'n' => return None,
            b'[' | b'{' => Node::Json(span),
            b'"' if text.contains('\\') => {
                Node::Text(Datum::new(span, &serde_json::from_str::<String>(text).ok()?))
            }
            b'"' => Node::Text(self.0.locate(&text[1..text.len() - 1]).into()),
            _ => Node::Text(span.into()),
        })
    }
}

impl<'a> Visitor<'a> for LevelReader<'a> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.extend(self.node(item));
        }
        Ok(Node::List(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Node, A::Error> {
        let mut members = Vec::with_capacity(16);
        while let Some((key, value)) = object.next_entry()? {
            if let (Some(Node::Text(key)), Some(value)) = (self.node(key), self.node(value)) {
                members.push((key, value));
            }
        }
        Ok(Node::Object(self.0.clone(), members))
    }
}

pub fn open(span: &Span) -> Result<Node> {
    let mut reader = serde_json::Deserializer::from_str(span.text());
    let node =
        reader.deserialize_any(LevelReader(span)).and_then(|node| reader.end().map(|()| node));
    node.map_err(|error| unreadable(span, &error).into())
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

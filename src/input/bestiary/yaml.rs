//! YAML, alone or in a stat block.

use saphyr_parser::{Event, Marker, Parser, ScalarStyle};

use super::tree::DataNode;
use crate::base::{Code, Diagnostic, Result, Span, limits};
use crate::input::Datum;

/// A list of the documents in `span`.
pub fn documents(span: &Span) -> Result<Vec<DataNode>> {
    let text = span.text();
    // The parser counts characters.
    let starts: Option<Vec<u32>> =
        (!text.is_ascii()).then(|| text.char_indices().map(|(at, _)| at as u32).collect());
    let offset = |mark: Marker| match &starts {
        Some(starts) => starts.get(mark.index()).map_or(text.len(), |&at| at as usize),
        None => mark.index(),
    };
    // Each list or object that is open, and where its keys and values begin among the `items`.
    let mut open: Vec<(Span, usize)> = Vec::new();
    let mut items = Vec::new();
    // In a note's callout, each line begins with one `>` or more.
    let (mut is_margin, mut last) = (false, '\n');
    let unquoted = text.chars().map(|letter| {
        let is_line_start = std::mem::replace(&mut last, letter) == '\n';
        is_margin = if is_line_start { letter == '>' } else { is_margin && "> ".contains(letter) };
        if is_margin { ' ' } else { letter }
    });
    for event in Parser::new_from_iter(unquoted) {
        let (event, place) = event.map_err(|error| {
            let at = offset(*error.marker());
            unreadable(
                &span.slice(at..at + 1),
                "look at the indentation, or put the text in quotes",
            )
        })?;
        let here = || span.slice(offset(place.start)..offset(place.end));
        match event {
            Event::Scalar(text, ScalarStyle::Plain, ..) if ["~", "null"].contains(&&*text) => {
                items.push(None);
            }
            Event::Scalar(text, ..) => items.push(Some(DataNode::Text(Datum::new(here(), &text)))),
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == limits::NESTING => {
                return Err(unreadable(&here(), "this is nested too deeply").into());
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push((here(), items.len()));
            }
            Event::SequenceEnd | Event::MappingEnd if let Some((start, first)) = open.pop() => {
                let inner = items.drain(first..);
                let whole = match event {
                    Event::MappingEnd => DataNode::object(start, inner),
                    _ => DataNode::list(&start, inner),
                };
                items.push(Some(whole));
            }
            Event::Alias(_) => {
                return Err(unreadable(
                    &here(),
                    "an alias is not followed; write it out, or use `like`",
                )
                .into());
            }
            _ => {}
        }
    }
    Ok(items.into_iter().flatten().collect())
}

fn unreadable(span: &Span, label: &str) -> Diagnostic {
    Diagnostic::error(Code::BadBestiary, "this YAML cannot be read")
        .at(span, label)
        .help("a monster is a line `- name: Ghoul`, with lines such as `  hd: 2` below it")
}

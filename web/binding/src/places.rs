//! Offsets as JavaScript counts them. The library counts bytes, and JavaScript UTF-16 units.

use std::sync::Arc;

use rebuke::{Diagnostic, Label, Source, Span, Word};
use serde_json::{Value as Json, json};

/// The most characters that a label quotes.
const QUOTE: usize = 200;

/// Converts the offsets of one text.
pub struct Offsets {
    /// Where each character beyond ASCII ends.
    marks: Vec<Mark>,
}

/// One place, counted both ways.
#[derive(Clone, Copy, Default)]
struct Mark {
    bytes: usize,
    units: usize,
}

impl Offsets {
    pub fn new(text: &str) -> Self {
        let mut marks = vec![Mark::default()];
        let mut units = 0;
        for (at, character) in text.char_indices() {
            units += character.len_utf16();
            if !character.is_ascii() {
                marks.push(Mark { bytes: at + character.len_utf8(), units });
            }
        }
        Self { marks }
    }

    pub fn units(&self, bytes: usize) -> usize {
        let mark = self.marks[self.marks.partition_point(|mark| mark.bytes <= bytes) - 1];
        mark.units + (bytes - mark.bytes)
    }

    pub fn bytes(&self, units: usize) -> usize {
        let mark = self.marks[self.marks.partition_point(|mark| mark.units <= units) - 1];
        mark.bytes.saturating_add(units - mark.units)
    }
}

/// Writes spans, and the things that have them, as JSON.
#[derive(Default)]
pub struct Places {
    known: Vec<(Arc<Source>, Offsets)>,
}

impl Places {
    pub fn span(&mut self, span: &Span) -> Json {
        let source = &span.source;
        let known = self.known.iter().position(|(known, _)| Arc::ptr_eq(known, source));
        let at = known.unwrap_or_else(|| {
            self.known.push((Arc::clone(source), Offsets::new(source.text())));
            self.known.len() - 1
        });
        let (_, offsets) = &self.known[at];
        json!({
            "file": source.name(),
            "from": offsets.units(span.start),
            "to": offsets.units(span.end),
            "line": source.line_of(span.start).0 + 1,
        })
    }

    pub fn labels(&mut self, labels: &[Label]) -> Json {
        let label = |label: &Label| {
            let first_line = label.span.text().chars().take_while(|&each| each != '\n');
            let quote: String = first_line.take(QUOTE).collect();
            json!({"span": self.span(&label.span), "quote": quote, "text": label.text})
        };
        labels.iter().map(label).collect()
    }

    pub fn diagnostic(&mut self, problem: &Diagnostic) -> Json {
        let fix = problem.fix.as_ref().map(|fix| {
            let span = self.span(&fix.span);
            json!({"span": span, "replacement": fix.replacement, "certain": fix.certain})
        });
        json!({
            "code": problem.code,
            "severity": if problem.is_error() { "error" } else { "warning" },
            "message": problem.message,
            "help": problem.help,
            "labels": self.labels(&problem.labels),
            "fix": fix,
            "caster_lacks": problem.caster_lacks.map(Word::as_str),
        })
    }

    pub fn diagnostics(&mut self, problems: &[Diagnostic]) -> Json {
        problems.iter().map(|problem| self.diagnostic(problem)).collect()
    }
}

/// A file's name and text.
pub fn text_file(source: &Source) -> Json {
    json!({"file": source.name(), "text": source.text()})
}

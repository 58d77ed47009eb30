//! Diagnostics as miette reports, which can mark several files at once.

use std::fmt::{self, Display};

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};

use super::Terminal;
use crate::base::{Diagnostic, Label, Problems, Span, harmless, is_command, plural};

/// The most reports in one run, and places marked in one report.
const REPORTS: usize = 50;
const LABELS: usize = 8;
/// A line longer than this many bytes is shown only around its mark.
const LONG_LINE: usize = 240;
/// The most bytes of a message, which can quote the user's text.
const LONG_MESSAGE: usize = 600;

/// Stands for a space in a command while lines are wrapped, so that it can be copied whole.
const HARD_SPACE: &str = "\u{e000}";

impl Terminal {
    /// Problems, each with the text that it is about.
    pub fn problems(self, diagnostics: &[Diagnostic]) -> String {
        let theme =
            if self.colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme)
            .with_width(self.width)
            .with_break_words(false)
            .with_word_separator(textwrap::WordSeparator::AsciiSpace)
            .with_word_splitter(textwrap::WordSplitter::NoHyphenation);
        // Warnings get only the room that errors leave.
        let errors = diagnostics.iter().filter(|found| found.is_error()).count();
        let mut room = errors..REPORTS;
        let shown = diagnostics.iter().filter(|found| found.is_error() || room.next().is_some());
        let mut text = String::new();
        for diagnostic in shown.take(REPORTS) {
            if handler.render_report(&mut text, &Annotated::new(diagnostic)).is_err() {
                text += &harmless(&diagnostic.message);
            }
            text.push('\n');
        }
        if diagnostics.len() > REPORTS {
            text += &format!("... and {}\n", plural(diagnostics.len() - REPORTS, "more problem"));
        }
        text.replace(HARD_SPACE, " ")
    }
}

impl Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Terminal::PLAIN.problems(&self.0).trim_end())
    }
}

/// A diagnostic with the lines around its marks. Miette knows one source for a report, so the
/// excerpts are laid end to end with gaps, and a span across a gap cannot be read.
#[derive(Debug)]
struct Annotated<'a> {
    diagnostic: &'a Diagnostic,
    excerpts: Vec<Excerpt>,
    labels: Vec<LabeledSpan>,
}

/// Some lines of one source.
#[derive(Debug)]
struct Excerpt {
    span: Span,
    /// Where it starts among the excerpts.
    offset: usize,
    name: String,
    text: String,
}

/// A label's place, cut short enough to draw, and the text around it.
struct MarkedPlace {
    mark: Span,
    window: Span,
}

fn around(label: &Label) -> MarkedPlace {
    let span = &label.span;
    let text = span.source.text();
    let line_end = |from: usize| text[from..].find('\n').map_or(text.len(), |length| from + length);
    let long = span.text().len() > LONG_LINE || span.text().matches('\n').count() > 3;
    let mark = if long {
        Span::new(&span.source, span.start..line_end(span.start).min(span.start + LONG_LINE / 2))
    } else {
        span.clone()
    };
    let mut window = span.source.line_of(mark.start).1..line_end(mark.end);
    if window.len() > 2 * LONG_LINE {
        window = window.start.max(mark.start.saturating_sub(40))..window.end.min(mark.end + 40);
    }
    MarkedPlace { mark, window: Span::new(&span.source, window) }
}

impl<'a> Annotated<'a> {
    fn new(diagnostic: &'a Diagnostic) -> Self {
        let places: Vec<MarkedPlace> = diagnostic.labels.iter().take(LABELS).map(around).collect();
        let mut windows: Vec<Span> = places.iter().map(|place| place.window.clone()).collect();
        let file = |window: &Span| places.iter().position(|place| window.is_in(&place.mark.source));
        windows.sort_by_key(|window| (file(window), window.start));
        windows.dedup_by(|next, kept| {
            let touches = next.is_in(&kept.source) && next.start <= kept.end + 1;
            kept.end = if touches { kept.end.max(next.end) } else { kept.end };
            touches
        });
        let mut offset = 0;
        let excerpt = |span: Span| {
            // The replacement has as many bytes, so that marks stay in place.
            let shown =
                |c: char| if is_command(c) { "?".repeat(c.len_utf8()) } else { c.to_string() };
            let text: String = span.text().chars().map(shown).chain(["\n".to_owned()]).collect();
            let start = offset;
            offset += text.len() + 2;
            let shipped = span.source.shipped_name().map(|file| format!("rebuke's {file}"));
            let name = shipped.unwrap_or_else(|| harmless(span.source.name()));
            Excerpt { name, span, offset: start, text }
        };
        let excerpts: Vec<Excerpt> = windows.into_iter().map(excerpt).collect();
        let labels = places.iter().enumerate().filter_map(|(at, MarkedPlace { mark, .. })| {
            let excerpt = excerpts.iter().find(|excerpt| excerpt.span.contains(mark))?;
            let text = Some(abridged(&diagnostic.labels[at].text));
            let place = (excerpt.offset + mark.start - excerpt.span.start, mark.end - mark.start);
            Some(if at == 0 {
                LabeledSpan::new_primary_with_span(text, place)
            } else {
                LabeledSpan::new_with_span(text, place)
            })
        });
        Self { diagnostic, labels: labels.collect(), excerpts }
    }
}

fn abridged(text: &str) -> String {
    let end = text.floor_char_boundary(LONG_MESSAGE);
    harmless(&text[..end]) + if end < text.len() { "..." } else { "" }
}

impl SourceCode for Annotated<'_> {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |excerpt: &&Excerpt| {
            excerpt.offset <= span.offset()
                && span.offset() + span.len() <= excerpt.offset + excerpt.text.len()
        };
        let excerpt = self.excerpts.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        // With no lines of context, miette is asking only where the span is.
        let from = if lines_before == 0 { span.offset() - excerpt.offset } else { 0 };
        let (line, column) =
            excerpt.span.source.position((excerpt.span.start + from).min(excerpt.span.end));
        let text = &excerpt.text.as_bytes()[from..];
        let place = (excerpt.offset + from, text.len()).into();
        let name = excerpt.name.clone();
        let lines = excerpt.text.lines().count();
        Ok(Box::new(MietteSpanContents::new_named(name, text, place, line - 1, column - 1, lines)))
    }
}

impl Display for Annotated<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&abridged(&self.diagnostic.message))
    }
}

impl std::error::Error for Annotated<'_> {}

impl miette::Diagnostic for Annotated<'_> {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        let severity = if self.diagnostic.is_error() { "error" } else { "warning" };
        Some(Box::new(format!("{severity}: {}", self.diagnostic.code)))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(if self.diagnostic.is_error() {
            miette::Severity::Error
        } else {
            miette::Severity::Warning
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        let line = |line: &str| {
            if line.trim_start().starts_with("rebuke ") && line.contains(" --") {
                abridged(line).replace(' ', HARD_SPACE)
            } else {
                abridged(line)
            }
        };
        let lines: Vec<String> = self.diagnostic.help.as_ref()?.lines().map(line).collect();
        Some(Box::new(lines.join("\n")))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}

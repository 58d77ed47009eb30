//! A rule set as one rule file, with what each variant changed put in place and marked.
//!
//! The result compiles from the main file's folder, and behaves as the rule set does.

pub(super) mod formulas;
mod statements;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::{TextLine, Tone};
use crate::base::{Result, SHIPPED, ShippedKind, Source, Span, Word, harmless, one_line};
use crate::compile::{CHANGING, ExprId, Merged, Namespace, Ruleset, StatementAt, nothing_called};
use crate::syntax::ast::{File, Reference, Removal, Statement, StatementKind};
use formulas::FormulaWriter;

/// A line of the rules, or an author's comment.
fn written(text: &str) -> TextLine {
    let is_comment = text.trim_start().starts_with('#');
    TextLine::new(if is_comment { Tone::Faint } else { Tone::Plain }, harmless(text))
}

/// The whole rule set.
fn lines(ruleset: &Ruleset) -> Vec<TextLine> {
    let mut printout = Printout::new(ruleset);
    printout.push(&format!("ruleset \"{}\"", one_line(ruleset.title()).replace('"', "'")));
    for (layer, file) in ruleset.files.iter().enumerate() {
        if printout.is_listed(layer) {
            (0..file.statements.len())
                .for_each(|index| printout.statement(StatementAt { layer, index }));
        }
    }
    printout.lines
}

/// Each definition, stat, outcome, table and action called `name`, with its comment.
fn one(ruleset: &Ruleset, name: &Span) -> Result<Vec<TextLine>> {
    let wanted = name.text().trim().to_lowercase();
    let names = || ruleset.merge.namespaces[..Namespace::Card as usize].iter().flatten();
    let mut printout = Printout::new(ruleset);
    for (&word, versions) in names() {
        // A stat may be named without its owner.
        if word == &*wanted || word.as_str().split('.').nth(1) == Some(&wanted) {
            let above = printout.above(versions[0]).lines().rev().map(str::trim);
            let lines = above.take_while(|line| !line.is_empty());
            let comments: Vec<&str> = lines.filter(|line| line.starts_with('#')).collect();
            comments.iter().rev().for_each(|comment| printout.push(comment));
            printout.named(word, versions);
        }
    }
    if printout.lines.is_empty() {
        let problem = nothing_called(name, "not in this rule set");
        return Err(problem.suggest(name, names().map(|(word, _)| word)).into());
    }
    Ok(printout.lines)
}

/// The bare name of a shipped file.
fn bare_name(source: &Source) -> Option<&str> {
    let name = source.shipped_name().filter(|_| source.path().is_none())?;
    name.split('.').next()
}

/// Whether it is a shipped file of definitions, which stays a `use` line.
fn is_shared(source: &Source) -> bool {
    bare_name(source).is_some_and(|name| ShippedKind::Shared.names().contains(&name))
}

/// The comment at the end of a statement's last line, with the blanks before it.
fn beside(statement: &Statement) -> &str {
    let Span { source, end, .. } = &statement.span;
    let rest = &source.text()[*end..];
    let is_comment = rest.trim_start_matches([' ', '\t']).starts_with('#');
    rest.lines().next().filter(|_| is_comment).unwrap_or("")
}

/// The lines shown so far.
struct Printout<'a> {
    ruleset: &'a Ruleset,
    files: &'a [Arc<File>],
    merged: Merged<'a>,
    writer: FormulaWriter,
    /// The index of the first file with an action. Any file after it is a variant.
    base: usize,
    lines: Vec<TextLine>,
}

impl<'a> Printout<'a> {
    fn new(ruleset: &'a Ruleset) -> Self {
        let files = &ruleset.files;
        let is_action = |statement: &Statement| matches!(statement.kind, StatementKind::Action(_));
        let base = files.iter().position(|file| file.statements.iter().any(is_action));
        let base = base.unwrap_or(files.len());
        let writer = FormulaWriter::new(ruleset);
        Self { ruleset, files, merged: ruleset.merged(), writer, base, lines: Vec::new() }
    }

    fn is_listed(&self, layer: usize) -> bool {
        let source = &self.files[layer].source;
        !is_shared(source) || Arc::ptr_eq(source, &self.ruleset.source)
    }

    fn push(&mut self, text: &str) {
        self.lines.extend(text.lines().map(str::trim_end).map(written));
    }

    /// Adds a comment that says what the file at `layer` did.
    fn mark(&mut self, indent: &str, did: &str, layer: usize, detail: &str) {
        let file = self.files[layer].source.name().trim_start_matches(SHIPPED);
        let colon = if detail.is_empty() { "" } else { ": " };
        let mark = one_line(&format!("# >> {did} by {file}{colon}{detail}"));
        self.lines.push(TextLine::new(Tone::Marked, harmless(&format!("{indent}{mark}"))));
    }

    /// The blank lines, comments and `allow` lines between a statement and the one before.
    fn above(&self, at: StatementAt) -> &'a str {
        let file = &self.files[at.layer];
        let before = file.statements[..at.index].last();
        let start = before.map_or(0, |before| before.span.end + beside(before).len());
        let above = &file.source.text()[start..at.get(self.files).span.start];
        above.strip_prefix('\n').unwrap_or(above).trim_end_matches([' ', '\t', ';'])
    }

    fn keep_above(&mut self, at: StatementAt) {
        let above = self.above(at);
        if above.starts_with('\n') && self.lines.last().is_some_and(|line| !line.text().is_empty())
        {
            self.push("\n");
        }
        self.push(above.trim_start());
    }

    /// Shows a declaration and its changes, one below the other.
    fn as_written(&mut self, versions: &[StatementAt]) {
        for (position, at) in versions.iter().enumerate() {
            if position > 0 {
                self.mark("", "changed", at.layer, "");
            }
            let statement = at.get(self.files);
            let mut text = statement.span.text().to_owned();
            // A tab between cells would not survive a terminal.
            if let StatementKind::Table(table) = &statement.kind {
                for row in table.rows.iter().rev().filter(|row| row.span.text().contains('\t')) {
                    let cells: Vec<&str> = row.cells.iter().map(Span::text).collect();
                    let start = row.span.start - statement.span.start;
                    let range = start..start + row.span.text().len();
                    text.replace_range(range, &format!("| {} |", cells.join(" | ")));
                }
            }
            self.push(&(text + beside(statement)));
        }
    }

    fn statement(&mut self, at: StatementAt) {
        let statement = at.get(self.files);
        // A name is shown with its changes, at the first statement about it that is listed.
        if let Some((namespace, name)) = Namespace::of(statement) {
            let history = self.ruleset.merge.names(namespace).get(&name.word);
            let history = history.map_or(&[][..], Vec::as_slice);
            let unlisted = history.iter().take_while(|at| !self.is_listed(at.layer)).count();
            let is_blank_card = namespace == Namespace::Card && self.is_blank(name.word);
            if history.get(unlisted) == Some(&at) && !is_blank_card {
                self.keep_above(at);
                self.named(name.word, &history[unlisted..]);
            }
            return;
        }
        let text = match &statement.kind {
            StatementKind::About(_) if !statement.span.is_in(&self.ruleset.source) => return,
            StatementKind::About(_) | StatementKind::Credit(_) => statement.span.text().to_owned(),
            StatementKind::Use(name) => match self.linked(name).and_then(bare_name) {
                Some(name) => format!("use {name}"),
                None => return,
            },
            StatementKind::Bestiary(name) => match self.linked(name).and_then(bare_name) {
                Some(name) => format!("bestiary {name}"),
                None => format!("bestiary \"{}\"", self.path(&name.span).display()),
            },
            StatementKind::Remove(Removal { keyword, name }) => {
                let removed = format!("{} {}", keyword.word, name.word);
                self.keep_above(at);
                self.mark("", "removed", at.layer, &removed);
                let line = format!("remove {removed}");
                let is_needed = self.shares(keyword.word, name.word);
                if is_needed && self.lines.iter().all(|shown| shown.text() != line) {
                    self.push(&line);
                }
                return;
            }
            _ => return,
        };
        self.keep_above(at);
        self.push(&(text + beside(statement)));
    }

    /// Whether a change has brought dice into a card's value, or has made it untrue.
    fn is_blank(&self, card: Word) -> bool {
        let Ruleset { names, exprs, actions, .. } = self.ruleset;
        let is_card = |it: &(String, ExprId)| self.ruleset.name_of(it.1) == Some(card);
        names.get(&card).is_some_and(|&expr| exprs[expr].reads.has(CHANGING))
            || actions.first().is_some_and(|action| !action.cards.iter().any(is_card))
    }

    fn linked(&self, name: &Reference) -> Option<&'a Source> {
        self.ruleset.links.iter().find(|(span, _)| *span == name.span).map(|(_, source)| &**source)
    }

    /// Where the quoted path at `name` leads from the main file's folder.
    fn path(&self, name: &Span) -> PathBuf {
        let link = self.ruleset.links.iter().find(|(_, source)| name.is_in(source));
        let link = link.filter(|_| !name.is_in(&self.ruleset.source));
        let file = link.map(|(span, _)| self.path(span)).unwrap_or_default();
        file.parent().unwrap_or(Path::new("")).join(name.text())
    }
}

/// The definition with this name, or with none the whole rule set.
pub fn some(ruleset: &Ruleset, name: Option<Span>) -> Result<Vec<TextLine>> {
    name.map_or_else(|| Ok(lines(ruleset)), |name| one(ruleset, &name))
}

/// A file, line for line.
pub fn as_written(source: &Source) -> Vec<TextLine> {
    source.text().lines().map(written).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::NoFiles;

    #[test]
    fn one_name_is_shown_with_its_comment_and_its_changes() {
        let text = "# Not this.\n\n# In feet.\nlet range = 60\nuse abilities";
        let settings = ["range=original / 2".to_owned()];
        let ruleset = Ruleset::new(&Source::new("ours", text), &settings, &NoFiles).unwrap();
        let shown = |name| one(&ruleset, &Span::typed("name", name));
        let range = shown("Range").unwrap();
        assert_eq!(
            range.iter().map(|line| line.runs[0].tone).collect::<Vec<_>>(),
            [Tone::Faint, Tone::Marked, Tone::Plain]
        );
        assert_eq!([range[0].text(), range[2].text()], ["# In feet.", "let range = 60 / 2"]);
        assert!(shown("distance").unwrap()[1].text().starts_with("stat undead.distance"));
        assert_eq!(shown("rnage").unwrap_err().0[0].help.as_deref(), Some("did you mean `range`?"));
    }
}

//! A rule set as one rule file, with what each variant changed put in place and marked.

use super::style::{MARKED, PLAIN, paint};
use crate::base::diagnostic::Problems;
use crate::base::shipped::{SHIPPED, ShippedKind};
use crate::base::source::Span;
use crate::base::text::{list, one_line, pipe_rows};
use crate::base::value::Word;
use crate::compile::Ruleset;
use crate::compile::merged::{Merged, Version};
use crate::compile::merged_action::{MergedAction, drafts};
use crate::syntax::ast::{
    Body, Definition, File, Formula, FormulaKind, Statement, StatementKind, Step, StepKind,
};

/// The most bytes that writing out `original` may grow a formula to.
const LONGEST: usize = 20_000;

struct Show<'a> {
    ruleset: &'a Ruleset,
    book: Merged<'a>,
    drafts: Vec<MergedAction<'a>>,
    /// The index of the first file that is shown. Any file after it is a variant.
    base: usize,
    out: String,
}

pub fn text(ruleset: &Ruleset) -> String {
    let book = Merged::new(&ruleset.files, &mut Problems::default());
    let drafts = drafts(&book, &mut Problems::default());
    let has_action = |file: &File| {
        file.statements.iter().any(|statement| matches!(statement.kind, StatementKind::Action(_)))
    };
    let base = ruleset.files.iter().position(has_action).unwrap_or(ruleset.files.len() - 1);
    let mut show = Show { ruleset, book, drafts, base, out: String::new() };
    show.line(&format!("ruleset \"{}\"", ruleset.title().replace('"', "'")));
    for (layer, file) in ruleset.files.iter().enumerate().filter(|(_, file)| !is_shared(file)) {
        show.file(layer, file);
    }
    show.out
}

/// Whether it is a shipped file of definitions, which stays a `use` line.
fn is_shared(file: &File) -> bool {
    let name = file.source.name().strip_prefix(SHIPPED).and_then(|name| name.strip_suffix(".turn"));
    name.is_some_and(|name| ShippedKind::Shared.names().contains(&name))
}

/// The last of `formulas` in `text`, with each `original` written out.
fn expanded(text: &Span, formulas: &[&Formula]) -> String {
    let Some((_, earlier @ [.., previous])) = formulas.split_last() else {
        return text.text().to_owned();
    };
    let inner = expanded(&previous.span, earlier);
    let single = matches!(
        *previous.kind,
        FormulaKind::Literal(_)
            | FormulaKind::Name(_)
            | FormulaKind::Dice { .. }
            | FormulaKind::Lookup { .. }
    );
    let inner = if single { inner } else { format!("({inner})") };
    let pieces = text.text().split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
    let mut written = String::new();
    for piece in pieces {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
        let replaced =
            word.eq_ignore_ascii_case("original") && written.len() + inner.len() < LONGEST;
        written += &if replaced { piece.replacen(word, &inner, 1) } else { piece.to_owned() };
    }
    written
}

impl<'a> Show<'a> {
    fn line(&mut self, text: &str) {
        self.out.extend(
            text.lines().map(|line| paint(PLAIN, line.replace('\t', " | ").trim_end()) + "\n"),
        );
    }

    /// A comment that says what the file at `layer` did.
    fn mark(&mut self, indent: &str, did: &str, layer: usize, detail: &str) {
        let file = self.ruleset.files[layer].source.name().trim_start_matches(SHIPPED);
        let detail = one_line(detail);
        self.out += &format!(
            "{indent}{}\n",
            paint(
                MARKED,
                format!(
                    "# >> {did} by {file}{}{detail}",
                    if detail.is_empty() { "" } else { ": " }
                )
            )
        );
    }

    fn file(&mut self, layer: usize, file: &'a File) {
        let mut end = 0;
        for statement in &file.statements {
            let above = &file.source.text()[end..statement.span.start];
            let rest_of_line =
                file.source.text()[statement.span.end..].split('\n').next().unwrap_or("");
            let beside = if rest_of_line.trim_start().starts_with('#') { rest_of_line } else { "" };
            end = statement.span.end + beside.len();
            if !self.is_shown(statement, file) {
                continue;
            }
            let comments =
                above.strip_prefix('\n').unwrap_or(above).trim_end_matches([' ', '\t', ';']);
            self.out.extend(
                (comments.starts_with('\n') && !self.out.ends_with("\n\n")).then_some('\n'),
            );
            self.line(comments.trim_start());
            self.statement(layer, statement, beside);
        }
    }

    /// The first and later statements about the same name.
    fn history(&self, statement: &Statement) -> Option<Vec<(&'a Span, usize)>> {
        fn places<'a, T>(versions: Option<&Vec<Version<'a, T>>>) -> Vec<(&'a Span, usize)> {
            versions.into_iter().flatten().map(|version| (version.span, version.layer)).collect()
        }
        Some(match &statement.kind {
            StatementKind::Definition(item) => places(self.book.definitions.get(&item.name.word)),
            StatementKind::Stat(item) => places(self.book.stats.get(&Word::exact(&format!(
                "{}.{}",
                item.field.owner.word, item.field.member.word
            )))),
            StatementKind::Outcome(item) => places(self.book.outcomes.get(&item.name.word)),
            StatementKind::Table(item) => places(self.book.tables.get(&item.name.word)),
            StatementKind::Action(item) => places(self.book.actions.get(&item.name.word)),
            _ => return None,
        })
    }

    /// A change is shown where the name was declared, unless that is in a shipped `use` file.
    fn is_shown(&self, statement: &Statement, file: &File) -> bool {
        match &statement.kind {
            StatementKind::Title(_) | StatementKind::Extends(_) | StatementKind::Example(_) => {
                false
            }
            StatementKind::About(_) => std::sync::Arc::ptr_eq(&file.source, &self.ruleset.source),
            StatementKind::Use(reference) => !reference.quoted,
            StatementKind::Card { name, .. } => self.book.cards.contains_key(&name.word),
            _ => self.history(statement).is_none_or(|history| {
                let shown =
                    history.iter().find(|(_, layer)| !is_shared(&self.ruleset.files[*layer]));
                shown.is_some_and(|(span, _)| **span == statement.span)
            }),
        }
    }

    fn statement(&mut self, layer: usize, statement: &'a Statement, beside: &str) {
        let history = self.history(statement).unwrap_or_default();
        let changes: Vec<_> =
            history.iter().skip_while(|(span, _)| **span != statement.span).skip(1).collect();
        if layer > self.base && !history.is_empty() {
            self.mark("", if statement.changes { "changed" } else { "added" }, layer, "");
        }
        match (&statement.kind, changes.last()) {
            (StatementKind::Remove(removal), _) => self.mark(
                "",
                "removed",
                layer,
                &format!("{} {}", removal.keyword.word, removal.name.word),
            ),
            (StatementKind::Action(action), _) => self.action(layer, statement, action.name.word),
            (StatementKind::Definition(item), Some(&&(_, by))) => {
                self.mark("", "changed", by, &format!("was {}", statement.span.text()));
                let versions: Vec<&Definition> = self.book.definitions[&item.name.word]
                    .iter()
                    .map(|version| version.item)
                    .collect();
                self.line(&format!(
                    "{}{}",
                    if statement.changes { "change " } else { "" },
                    definition(&versions)
                ));
            }
            (StatementKind::Table(table), Some(&&(_, by))) => {
                self.table(statement, table.name.word, by);
            }
            _ => {
                self.line(&format!("{}{beside}", statement.span.text()));
                for &&(change, by) in &changes {
                    self.mark("", "changed", by, "");
                    self.line(change.text());
                }
            }
        }
    }

    fn table(&mut self, statement: &Statement, name: Word, by: usize) {
        let Some(table) = self.ruleset.tables.iter().find(|table| table.name == name) else {
            return;
        };
        let cells = table.cells.iter().enumerate().flat_map(|(row, cells)| {
            cells.iter().enumerate().map(move |(column, cell)| ([row, column], cell))
        });
        let changed =
            cells.filter(|(_, cell)| !statement.span.contains(&cell.span)).map(|(place, _)| {
                let keys: Vec<&str> = table
                    .axes
                    .iter()
                    .zip(place)
                    .map(|(axis, at)| axis.keys[at].span.text())
                    .collect();
                format!("[{}]", keys.join(", "))
            });
        self.mark("", "changed", by, &list(changed, "and"));
        let axes: Vec<String> = table
            .axes
            .iter()
            .zip(["down", "across"])
            .map(|(axis, way)| format!("{} {way}", axis.name))
            .collect();
        let pairs = matches!(&statement.kind, StatementKind::Table(table) if table.pairs);
        self.line(&format!(
            "table {name} ({}){} {{",
            axes.join(", "),
            if pairs { " of pairs" } else { "" }
        ));
        for row in pipe_rows(&table.printed()) {
            self.line(&format!("  {row}"));
        }
        self.line("}");
    }

    /// An action that a later file has touched is written out in full, without its `extends`.
    fn action(&mut self, layer: usize, statement: &Statement, name: Word) {
        let Some(draft) =
            self.book.actions.get_index_of(&name).map(|index| self.drafts[index].clone())
        else {
            return;
        };
        let mut lines: Vec<(String, usize, bool)> = Vec::new();
        let step = |versions: &[Version<Step>]| {
            let conditions: Vec<&Formula> = versions
                .iter()
                .filter_map(|version| match &version.item.kind {
                    StepKind::Require { condition: when, .. } | StepKind::Rule { when, .. } => {
                        Some(when)
                    }
                    StepKind::Afterwards { when, .. } => when.as_ref(),
                })
                .collect();
            let Version { item, span, layer } = versions[versions.len() - 1];
            let body =
                span.locate(span.text().split_once(':').map_or(span.text(), |(_, body)| body));
            (
                format!("{} {}:{}", item.keyword, item.name.word, expanded(&body, &conditions)),
                layer,
                versions.len() > 1,
            )
        };
        let steps = |keyword: &'static str| {
            draft.steps().filter(move |versions| versions[0].item.keyword == keyword).map(step)
        };
        let mut changed: indexmap::IndexMap<Word, Vec<Version<Definition>>> =
            indexmap::IndexMap::new();
        for change in &draft.changes {
            changed.entry(change.item.name.word).or_default().push(*change);
        }
        lines.extend(steps("require"));
        let targets: Vec<&Formula> = draft.targets.iter().map(|version| version.item).collect();
        lines.extend(
            draft.targets.last().map(|last| (expanded(last.span, &targets), last.layer, true)),
        );
        lines.extend(draft.order.map(|order| (order.span.text().to_owned(), order.layer, true)));
        lines.extend(changed.values().map(|versions| {
            let last = versions[versions.len() - 1];
            (
                expanded(
                    last.span,
                    &formulas(&versions.iter().map(|version| version.item).collect::<Vec<_>>()),
                ),
                last.layer,
                true,
            )
        }));
        lines.extend(steps("rule"));
        lines.extend(
            draft
                .otherwise
                .map(|otherwise| (otherwise.span.text().to_owned(), otherwise.layer, true)),
        );
        lines.extend(steps("afterwards"));
        let removed: Vec<_> = draft.removed().filter(|removed| removed.1 > layer).collect();
        if removed.is_empty()
            && lines.iter().all(|line| line.1 <= layer)
            && self.book.actions[&name].len() == 1
        {
            return self.line(statement.span.text());
        }
        self.line(&format!(
            "action {name}{} {{",
            draft.description.map(|text| format!(" \"{text}\"")).unwrap_or_default()
        ));
        for (step, by) in removed {
            self.mark("  ", "removed", by, &format!("{} {}", step.keyword, step.name.word));
        }
        for (text, by, replaces) in lines {
            if by > layer {
                self.mark("  ", if replaces { "changed" } else { "added" }, by, "");
            }
            self.line(&format!("  {text}"));
        }
        self.line("}");
    }
}

fn formulas<'a>(versions: &[&'a Definition]) -> Vec<&'a Formula> {
    let formula = |version: &&'a Definition| {
        if let Some(Body::Formula(formula)) = &version.body { Some(formula) } else { None }
    };
    versions.iter().filter_map(formula).collect()
}

/// One statement that says what a definition's versions come to.
fn definition(versions: &[&Definition]) -> String {
    let latest = || versions.iter().rev();
    let keyword = latest()
        .find_map(|version| version.kind)
        .map_or_else(String::new, |kind| format!("{kind:?}").to_lowercase());
    let names = latest().find_map(|version| version.parameters.as_ref());
    let parameters = names.map(|names| {
        format!("({})", names.iter().map(|name| name.word.as_str()).collect::<Vec<_>>().join(", "))
    });
    let body = latest().find_map(|version| version.body.as_ref()).map(|body| match body {
        Body::Formula(formula) => expanded(&formula.span, &formulas(versions)),
        Body::Numbers(numbers) => numbers.span.text().to_owned(),
        Body::Text(span) => span.text().to_owned(),
    });
    let scope = latest()
        .find_map(|version| version.scope.as_ref())
        .filter(|_| keyword != "let")
        .map(|scope| format!(" {}", scope.1.text()));
    let defaults: Vec<&Formula> = versions
        .iter()
        .filter_map(|version| version.default.as_ref())
        .filter(|_| keyword == "choice")
        .collect();
    let default =
        defaults.last().map(|last| format!(", default {}", expanded(&last.span, &defaults)));
    let [parameters, body, scope, default] =
        [parameters, body, scope, default].map(Option::unwrap_or_default);
    format!("{keyword} {}{parameters} = {body}{scope}{default}", versions[0].name.word)
}

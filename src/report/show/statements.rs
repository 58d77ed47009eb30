//! Shows one name's declaration with its changes put in place.

use indexmap::IndexSet;

use super::formulas::originals;
use super::{Printout, is_shared};
use crate::base::{Span, Word, list, pipe_rows};
use crate::compile::table::Axis;
use crate::compile::{
    ActionLine, ExprKind, Freshness, History, MergedAction, Namespace, Sentence, StatementAt, Topic,
};
use crate::syntax::ast::{self, Body, ItemKind, StatementKind};
use crate::syntax::tokens::code;

/// The order in which an action's lines are shown.
const KEYWORDS: [&str; 9] =
    ["require", "targets", "pick", "order", "change", "rule", "otherwise", "always", "afterwards"];

impl Printout<'_> {
    /// Shows `versions`, which are all the statements about `name` that a `use` does not bring in.
    pub(super) fn named(&mut self, name: Word, versions: &[StatementAt]) {
        let first = versions[0].get(self.files);
        let last = versions[versions.len() - 1];
        if versions[0].layer > self.base && !matches!(first.kind, StatementKind::Card { .. }) {
            self.mark("", if first.changes { "changed" } else { "added" }, versions[0].layer, "");
        }
        match &first.kind {
            StatementKind::Definition(_) if versions.len() > 1 => self.definition(name, versions),
            StatementKind::Table(table) => self.table(table, versions),
            StatementKind::Action(_) => self.action(name, versions),
            StatementKind::Card { .. } => self.as_written(&[last]),
            _ => self.as_written(versions),
        }
        for definition in std::mem::take(&mut self.writer.extra) {
            self.push(&definition);
        }
    }

    fn definition(&mut self, name: Word, versions: &[StatementAt]) {
        let Some(history) = self.merged.history(name) else { return };
        let last = versions[versions.len() - 1];
        let in_shared = history.0.len() - versions.len();
        let kept = if in_shared > 0 { in_shared } else { self.versions_to_keep(&history) };
        let mut detail = String::new();
        if kept == 0 {
            detail = format!("was {}", versions[0].get(self.files).span.text());
        } else if in_shared == 0 {
            let declaration = self.writer.definition(&History(history.0[..kept].to_vec()), 0);
            self.push(&declaration);
        }
        self.mark("", "changed", last.layer, &detail);
        let text = self.writer.definition(&history, kept);
        self.push(&text);
    }

    /// How many of a definition's versions must stay a declaration, above a `change` for the rest.
    fn versions_to_keep(&self, history: &History) -> usize {
        let name = history.last().name.word;
        let exprs = &self.ruleset.exprs;
        // Other rules may test for a word that only the declaration gives.
        let body = self.ruleset.names.get(&name).map(|&named| &exprs[exprs[named].body()]);
        let changed = body.filter(|body| body.kind == ExprKind::Changed);
        let lost_words = changed.is_some_and(|body| !exprs[body.body()].ty.covers(&body.ty));
        // An action's own change may count on the declared type or scope.
        let mut lines =
            self.ruleset.merge.actions.values().flat_map(|action| action.with("change"));
        let new_kind = history.0[1..].iter().any(|change| change.kind.is_some());
        if lost_words || (new_kind && lines.any(|line| line.name == Some(name))) {
            return 1;
        }
        let repeats_original = |version: &&ast::Definition| match &version.body {
            Some(Body::Formula(formula)) => originals(formula).len() > 1,
            _ => false,
        };
        history.0.iter().position(repeats_original).unwrap_or(0)
    }

    fn table(&mut self, declared: &ast::Table, versions: &[StatementAt]) {
        let name = declared.name.word;
        let Some(table) = self.ruleset.tables.iter().find(|it| it.name == name) else { return };
        let first = versions[0].get(self.files);
        // Rules may name a code that is gone, and a new heading such as `D1` changes how `T1`
        // reads.
        let mut keys = table.axes.iter().flat_map(|axis| &axis.keys);
        let is_code = |text: &str| !text.contains(' ') && text.ends_with(char::is_numeric);
        let new_code = keys.any(|key| {
            !first.span.contains(&key.span) && !key.names.is_empty() && is_code(key.span.text())
        });
        let is_lossy = new_code || !table.current_type().covers(&table.ty);
        if versions.len() == 1 || first.changes || is_lossy {
            return self.as_written(versions);
        }
        let mut changed = Vec::new();
        for (row, cells) in table.cells.iter().enumerate() {
            for column in (0..cells.len()).filter(|&at| !first.span.contains(&cells[at].span)) {
                let keys: Vec<&str> = table.headings([row, column]).map(Span::text).collect();
                changed.push(format!("[{}]", keys.join(", ")));
            }
        }
        self.mark("", "changed", versions[versions.len() - 1].layer, &list(changed, "and"));
        let heading = |(axis, way): (&Axis, &str)| {
            format!("{} {}{way}", axis.name, if axis.at_least { "at least " } else { "" })
        };
        let axes = table.axes.iter().zip(["down", "across"]);
        let axes: Vec<String> = axes.map(heading).collect();
        let pairs = if declared.pairs { " of pairs" } else { "" };
        self.push(&format!("table {name} ({}){pairs} {{", axes.join(", ")));
        for row in pipe_rows(&table.printed()) {
            self.push(&format!("  {row}"));
        }
        self.push("}");
    }

    /// An action that a later file has touched is written out in full, without its `extends`.
    fn action(&mut self, name: Word, versions: &[StatementAt]) {
        let action = &self.ruleset.merge.actions[&name];
        let layer = versions[0].layer;
        let is_touched = |line: &ActionLine| line.removed_in.unwrap_or(line.layer()) > layer;
        let ruleset = self.ruleset;
        let compiled = ruleset.actions.iter().find(|compiled| compiled.name == name);
        let steps =
            compiled.into_iter().flat_map(|it| it.sentences.iter().map(move |step| (it, step)));
        let steps: Vec<_> = steps.map(|(it, step)| (step, ruleset.freshness(it, step))).collect();
        let are_fresh = steps.iter().all(|(_, freshness)| *freshness == Freshness::Fresh);
        if versions.len() == 1 && are_fresh && !action.lines.iter().any(is_touched) {
            return self.as_written(versions);
        }
        let description = action.description.as_ref().map(|text| format!(" \"{text}\""));
        let trigger = compiled.and_then(|action| action.trigger.as_ref());
        let trigger = trigger.map(|it| format!(" {}", it.span.text())).unwrap_or_default();
        self.push(&format!("action {name}{trigger}{} {{", description.unwrap_or_default()));
        for line in action.lines.iter().filter(|line| is_touched(line)) {
            if let (Some(by), Some(name)) = (line.removed_in, line.name) {
                self.mark("  ", "removed", by, &format!("{} {name}", line.keyword));
            }
        }
        for line in KEYWORDS.into_iter().flat_map(|keyword| action.with(keyword)) {
            if is_touched(line) {
                let items = line.items(self.files);
                let is_new = items.len() == 1 && matches!(items[0].kind, ItemKind::Step(_));
                self.mark("  ", if is_new { "added" } else { "changed" }, line.layer(), "");
            }
            let text = self.writer.action_line(line, &self.merged);
            self.push(&format!("  {text}"));
        }
        // In one file, a stale step would pass for a fresh one.
        for (step, freshness) in steps {
            match freshness {
                Freshness::Fresh => {
                    if step.layer > layer {
                        self.mark("  ", "written", step.layer, "");
                    }
                    self.push(&format!("  {}", self.step(step, action)));
                }
                Freshness::Stale(change) => {
                    let by = self.files.iter().position(|file| change.is_in(&file.source));
                    let what = format!("step {}", step.name);
                    self.mark("  ", "outdated", by.unwrap_or(layer), &what);
                }
                Freshness::Moot => {}
            }
        }
        self.push("}");
    }

    /// A step in its place, with all that it still explains after its `for`.
    fn step(&self, sentence: &Sentence, action: &MergedAction) -> String {
        let topics = sentence.topics.iter().map(|topic| match *topic {
            Topic::Line(at) => action.lines[at].label().to_owned(),
            Topic::Definition(name) | Topic::Declared(_, name) => name.to_string(),
            Topic::Stat(stat) => self.ruleset.stats[stat].span.text().to_owned(),
        });
        let topics = Vec::from_iter(topics.collect::<IndexSet<_>>()).join(", ");
        let topics = if topics.is_empty() { topics } else { format!(" for {topics}") };
        let colon = code(sentence.span.text()).find(|token| token.text == ":");
        let wording = &sentence.span.text()[colon.map_or(0, |colon| colon.start)..];
        format!("step {}{topics}{wording}", sentence.name)
    }

    /// Whether a shipped `use` file declares what `remove noun name` takes out.
    pub(super) fn shares(&self, noun: Word, name: Word) -> bool {
        let shared = self.files.iter().filter(|file| is_shared(&file.source));
        let mut declared = shared.flat_map(|file| &file.statements).filter_map(Namespace::of);
        declared.any(|(namespace, own)| own.word == name && noun == namespace.noun())
    }
}

//! Compiles an action's `step` lines, which are its author's sentences for the handout.

use super::compiler::Compiler;
use super::errors::nothing_called;
use super::formula::Bindings;
use super::placement::Placement;
use super::{ActionLine, ExprId, ExprKind, MergedAction, Namespace, StatId};
use crate::base::{Span, Word};
use crate::syntax::ast::{Formula, FormulaKind, Name, Wording};

/// A `step` line.
#[derive(Debug)]
pub struct Sentence {
    pub name: Word,
    pub span: Span,
    /// The index of the file that wrote it.
    pub layer: usize,
    pub wording: Vec<Wording<ExprId>>,
    pub topics: Vec<Topic>,
}

/// Something that a [`Sentence`] explains in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// An index into its action's [`MergedAction::lines`].
    Line(usize),
    Definition(Word),
    Stat(StatId),
    /// An outcome, an action or a unit.
    Declared(Namespace, Word),
}

impl<'a> Compiler<'a> {
    pub fn sentences(&mut self, action: &MergedAction) -> Vec<Sentence> {
        action.with("step").filter_map(|line| self.sentence(line, action)).collect()
    }

    fn sentence(&mut self, line: &ActionLine, action: &MergedAction) -> Option<Sentence> {
        let item = line.last(self.merged.files);
        let wording = item.as_sentence()?.1.iter().map(|stretch| match stretch {
            Wording::Words(words) => Wording::Words(words.clone()),
            Wording::Value(formula) => {
                let value = self.formula(formula, &mut Bindings::default());
                self.check_place(value, Placement::Rule);
                Wording::Value(value)
            }
        });
        let wording = wording.collect();
        // A change with no `for` explains what the step did before.
        let versions = line.items(self.merged.files).into_iter().rev();
        let mut listed = versions.filter_map(|version| Some(version.as_sentence()?.0));
        let listed = listed.find(|topics| !topics.is_empty()).unwrap_or_default();
        let layer = line.layer();
        let topics = listed.iter().flat_map(|topic| self.topics(topic, action, layer)).collect();
        Some(Sentence { name: line.name?, span: item.span.clone(), layer, wording, topics })
    }

    /// All that has this name, but for lines that were gone by the file at `layer`.
    fn topics(&mut self, topic: &'a Formula, action: &MergedAction, layer: usize) -> Vec<Topic> {
        if let FormulaKind::Field(field) = &*topic.kind {
            let read = self.field(field);
            let ExprKind::Stat(stat) = self.out.exprs[read].kind else { return Vec::new() };
            return vec![Topic::Stat(stat)];
        }
        let name = Name { word: Word::new(topic.span.text()), span: topic.span.clone() };
        let name = if let FormulaKind::Name(name) = &*topic.kind { name } else { &name };
        let lines = action.lines.iter().enumerate().filter(|(_, line)| line.keyword != "step");
        let named = lines.clone().filter(|(_, line)| name.word == line.label());
        let standing =
            named.clone().filter(|(_, line)| line.removed_in.is_none_or(|by| by > layer));
        let mut topics: Vec<Topic> = standing.map(|(at, _)| Topic::Line(at)).collect();
        if let Some(history) = self.history(name.word) {
            self.refer(&name.span, &history.last().name.span);
            // Of a name that the action changes for itself, the step explains only that change.
            if !self.overrides.contains_key(&name.word) {
                topics.push(Topic::Definition(name.word));
            }
        } else if named.count() == 0 && !action.doubtful {
            if let Some(declared) = self.declared_by(layer, name.word) {
                return vec![declared];
            }
            let definitions = self.merged.definitions.keys().map(|word| word.as_str());
            let known = lines.map(|(_, line)| line.label()).chain(definitions);
            let label = "not a line of this action, nor anything that is declared";
            let problem = nothing_called(&name.span, label)
                .help("after `for`, name the rules and formulas that the step explains")
                .suggest(&name.span, self.effort.spare(known));
            self.report(problem);
        }
        topics
    }

    /// The outcome, action or unit that had this name by the file at `layer`.
    fn declared_by(&self, layer: usize, name: Word) -> Option<Topic> {
        let statements = self.merged.files[..=layer].iter().flat_map(|file| &file.statements);
        let sorts = [Namespace::Outcome, Namespace::Action, Namespace::Unit];
        let mut declared = statements.filter_map(Namespace::of);
        let (sort, _) = declared.find(|(sort, own)| own.word == name && sorts.contains(sort))?;
        Some(Topic::Declared(sort, name))
    }
}

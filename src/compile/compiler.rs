//! The state shared by every part of compiling, and the order of those parts.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::expr::{Expr, ExprId, ExprKind};
use super::merged::{Merged, Version, duplicate};
use super::ruleset::{OutcomeId, Ruleset, VariableId};
use super::stats::{self, Domain, Stat, StatId};
use super::table::Table;
use super::types::{Reads, Type};
use crate::base::code::Code;
use crate::base::diagnostic::{self, Diagnostic, Problems};
use crate::base::limits;
use crate::base::source::{Source, Span};
use crate::base::value::{Value, Word};
use crate::syntax::ast::{self, DefinitionKind, Formula, Name};

pub struct Compiler<'a> {
    pub book: &'a Merged<'a>,
    pub out: Ruleset,
    pub problems: Problems,
    /// Whether a file is missing, so that an unknown name may be no mistake.
    incomplete: bool,
    /// Every word that a stat, choice or table declares.
    pub words: FxHashSet<Word>,
    pub view: View,
    /// What each action that changes definitions has changed.
    pub overrides: Vec<FxHashMap<Word, Vec<&'a ast::Definition>>>,
    /// The formulas compiled so far.
    pub done: FxHashMap<(View, Item), (ExprKind, Option<ExprId>)>,
    /// The names being compiled, outermost first, each with the place that asked for it.
    pub open: Vec<(View, Item, Name)>,
    /// For each fact that we are inside, the formulas that it has captured from outside.
    pub groups: Vec<Vec<ExprId>>,
    /// How many formulas we are inside.
    pub depth: usize,
    /// Whether a limit on size has been reported.
    pub overgrown: bool,
}

/// Which version of each name formulas see.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum View {
    /// After every file's changes.
    Final,
    /// After an action's own changes too: an index into `overrides`.
    Action(usize),
    /// As declared. It gives the types that changes must keep, and reports nothing.
    Declared,
}

/// Something with a formula, which other formulas can name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Item {
    Definition(Word),
    Default(StatId),
    Memory(OutcomeId, usize),
}

/// What the names in one formula mean, beyond the rule set's own.
#[derive(Default)]
pub struct Context<'a> {
    /// A function's parameters: the argument, and how many facts it was written inside.
    pub parameters: Vec<(Word, ExprId, usize)>,
    /// The formulas that this one replaces. `original` is the last.
    pub replaced: Vec<&'a Formula>,
    /// Those already compiled, so that `original - original` is one roll.
    pub originals: FxHashMap<usize, ExprId>,
    /// The roll that dice here belong to.
    pub roll: Option<VariableId>,
    /// How many facts were open when this formula began.
    pub groups: usize,
}

impl<'a> Compiler<'a> {
    pub fn new(
        book: &'a Merged<'a>,
        source: &Arc<Source>,
        incomplete: bool,
        mut problems: Problems,
    ) -> Self {
        problems.0.retain(|problem| !is_excused(problem, book, incomplete));
        let out = Ruleset {
            source: Arc::clone(source),
            parent: None,
            files: Vec::new(),
            bestiaries: Vec::new(),
            stats: book.stats.values().map(|versions| Stat::new(versions, &mut problems)).collect(),
            outcomes: Vec::new(),
            tables: book
                .tables
                .values()
                .map(|versions| Table::new(versions, &mut problems))
                .collect(),
            actions: Vec::new(),
            exprs: Vec::new(),
            definitions: Vec::new(),
            variables: Vec::new(),
            names: FxHashMap::default(),
            references: Vec::new(),
            links: Vec::new(),
        };
        Self {
            book,
            out,
            problems,
            incomplete,
            words: FxHashSet::default(),
            view: View::Final,
            overrides: Vec::new(),
            done: FxHashMap::default(),
            open: Vec::new(),
            groups: Vec::new(),
            depth: 0,
            overgrown: false,
        }
    }

    pub fn everything(&mut self) {
        self.gather_words();
        self.declare_outcomes();
        self.check_clashes();
        self.stats();
        for versions in self.book.definitions.values() {
            self.check_definition(&versions[versions.len() - 1].item.name);
        }
        self.outcomes();
        self.actions();
    }

    pub fn finish(self) -> (Ruleset, Vec<Diagnostic>) {
        let mut problems = self.problems.0;
        // A declaration that has lost its name explains one unknown name, unless that is a slip.
        let word = |problem: &Diagnostic| {
            problem.span().filter(|_| is_unknown(problem)).map(|span| Word::new(span.text()))
        };
        let unexplained = problems
            .iter()
            .filter(|problem| problem.fix.as_ref().is_none_or(|fix| fix.replacement.contains('.')));
        let lost: IndexSet<Word> = unexplained.filter_map(word).collect();
        problems.retain(|problem| {
            word(problem)
                .and_then(|word| lost.get_index_of(&word))
                .is_none_or(|at| at >= self.book.nameless)
        });
        (self.out, problems)
    }

    fn gather_words(&mut self) {
        let mut values = Vec::new();
        for stat in &self.out.stats {
            if let Domain::OneOf(options) = &stat.domain {
                values.extend(options);
            }
        }
        let is_choice = |v: &Version<ast::Definition>| v.item.kind == Some(DefinitionKind::Choice);
        for versions in
            self.book.definitions.values().filter(|versions| versions.iter().any(is_choice))
        {
            let bodies: Vec<_> =
                versions.iter().filter_map(|version| version.item.body.as_ref()).collect();
            values.extend(
                (1..=bodies.len()).flat_map(|end| stats::options(&bodies[..end])).flatten(),
            );
        }
        let mut codes = FxHashSet::default();
        for table in &mut self.out.tables {
            let fitted = codes.len() <= limits::CODES;
            codes.extend(table.ty.words());
            if codes.len() > limits::CODES {
                let message = format!(
                    "a rule set's tables can have at most {} different codes",
                    limits::CODES
                );
                let problem = Diagnostic::error(Code::TooLarge, message)
                    .at(&table.span, "this goes past the limit");
                self.problems.0.extend(
                    fitted.then(|| problem.help("divide the cells into several tables of numbers")),
                );
                (table.ty, self.incomplete) = (Type::UNKNOWN, true);
            }
            self.words
                .extend(table.axes.iter().flat_map(|axis| &axis.keys).flat_map(|key| &key.names));
            self.words.extend(table.ty.words());
            self.words.extend(table.ty.parts().words());
        }
        self.words.extend(Type::of(values).words());
    }

    /// A definition may not take a name that formulas already give a meaning.
    fn check_clashes(&mut self) {
        for (word, versions) in &self.book.definitions {
            let Version { item, span, .. } = versions[0];
            if let Some(outcome) = self.book.outcomes.get(word) {
                self.report(
                    duplicate(&item.name, span, outcome[0].span).help("give it another name"),
                );
            } else if super::formula::BUILT_IN_NAMES.contains(&word.as_str())
                || (item.parameters.is_some() && super::calls::is_built_in(*word))
            {
                let problem = Diagnostic::error(
                    Code::Duplicate,
                    format!("`{word}` already has a meaning in every rule set"),
                );
                self.report(problem.at(&item.name.span, "built in").help("give it another name"));
            }
        }
    }

    fn stats(&mut self) {
        let mut spellings: FxHashMap<_, StatId> = FxHashMap::default();
        for (id, versions) in self.book.stats.values().enumerate() {
            let Stat { owner, name, ref span, .. } = self.out.stats[id];
            let span = span.clone();
            self.out.stats[id].read = self.read_stat(id, &span);
            let aliases = versions.iter().flat_map(|version| &version.item.also).cloned();
            for Name { word, span } in aliases.chain([Name { word: name, span }]) {
                if let Some(other) =
                    spellings.insert((owner, word), id).filter(|&other| other != id)
                {
                    let problem = Diagnostic::error(
                        Code::Duplicate,
                        format!("`{word}` could mean two stats"),
                    )
                    .at(&span, "this one")
                    .at(&self.out.stats[other].span, "or this one")
                    .help("give each spelling to one stat only");
                    self.report(problem);
                }
            }
            if let Some(outcome) =
                versions.iter().rev().find_map(|version| version.item.falls_to.as_ref())
            {
                self.take_damage(id, outcome);
            }
        }
    }

    fn take_damage(&mut self, id: StatId, outcome: &Name) {
        let stat = &self.out.stats[id];
        let problem = |message: &str| {
            Diagnostic::error(Code::Misplaced, message).at(&stat.span, "this cannot")
        };
        if let Some(first) = self.out.stats.iter().find(|other| other.falls_to.is_some()) {
            let problem = problem("only one stat can take damage").at(&first.span, "this does");
            self.report(problem.help("use that one, or remove `takes damage` here"));
        } else if stat.owner != stats::Owner::Undead || !stat.domain.contains(Value::whole(0)) {
            let problem = problem("only an undead's number that can be 0 can take damage");
            self.report(problem.help("let it run `from 0`, or remove `takes damage` here"));
        }
        self.out.stats[id].falls_to = self.outcome(outcome);
    }

    /// Records a problem, unless another mistake explains it. An unknown name is reported once.
    pub fn report(&mut self, problem: Diagnostic) {
        if self.view == View::Declared || is_excused(&problem, self.book, self.incomplete) {
            return;
        }
        diagnostic::gather(&mut self.problems.0, problem);
    }

    /// Notes that the name at `used` was declared or last changed at `declared`.
    pub fn refer(&mut self, used: &Span, declared: &Span) {
        if self.view != View::Declared && used != declared {
            self.out.references.push((used.clone(), declared.clone()));
        }
    }

    /// Adds a formula that reads whatever its parts read.
    pub fn push(&mut self, span: &Span, kind: ExprKind, args: &[ExprId], ty: Type) -> ExprId {
        let parts = args.iter().map(|&arg| &self.out.exprs[arg]);
        let reads = parts.clone().fold(Reads::NOTHING, |reads, part| reads.and(part.reads));
        let stats = parts.clone().fold(0, |stats, part| stats | part.stats);
        let height = parts.map(|part| part.height + 1).max().unwrap_or(0);
        if height > limits::FORMULA_DEPTH {
            return self.outgrown(span);
        }
        self.out.exprs.push(Expr {
            span: span.clone(),
            kind,
            args: args.into(),
            ty,
            reads,
            stats,
            height,
        });
        self.out.exprs.len() - 1
    }

    /// Adds to what the formula `expr` reads.
    pub fn reading(&mut self, expr: ExprId, more: Reads) -> ExprId {
        self.out.exprs[expr].reads = self.out.exprs[expr].reads.and(more);
        expr
    }

    pub fn constant(&mut self, span: &Span, value: Value) -> ExprId {
        self.push(span, ExprKind::Constant(value), &[], Type::of([value]))
    }

    /// Stands in for a formula whose mistake is already reported.
    pub fn mistake(&mut self, span: &Span) -> ExprId {
        self.push(span, ExprKind::Mistake, &[], Type::UNKNOWN)
    }

    pub fn fail(&mut self, span: &Span, problem: Diagnostic) -> ExprId {
        self.report(problem);
        self.mistake(span)
    }

    pub fn outgrown(&mut self, span: &Span) -> ExprId {
        if !std::mem::replace(&mut self.overgrown, true) {
            let limit = format!(
                "{} steps deep and {} parts in all",
                limits::FORMULA_DEPTH,
                limits::FORMULA_PARTS
            );
            self.problems.push(
                Diagnostic::error(Code::TooDeep, "formulas build on each other too deeply")
                    .at(span, "the limit is reached here")
                    .help(format!("with every name written out, formulas can be {limit}")),
            );
        }
        self.mistake(span)
    }

    pub fn ty(&self, expr: ExprId) -> &Type {
        &self.out.exprs[expr].ty
    }
}

/// Whether `problem` is a name that is not declared.
fn is_unknown(problem: &Diagnostic) -> bool {
    let codes = [
        Code::UnknownName,
        Code::UnknownStat,
        Code::UnknownWord,
        Code::UnknownOutcome,
        Code::UnknownAction,
    ];
    codes.contains(&problem.code) || problem.code == Code::NothingToChange
}

/// Whether `problem` is an unknown name that a missing file or an unreadable line may declare.
fn is_excused(problem: &Diagnostic, book: &Merged, incomplete: bool) -> bool {
    is_unknown(problem)
        && (incomplete || problem.span().is_some_and(|span| book.may_declare(span.text())))
}

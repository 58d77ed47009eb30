//! The state shared by every part of compiling, and the order of those parts.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::{Compiled, Demand, Target};
use super::effects::Tolls;
use super::errors::{Effort, built_in, duplicate};
use super::excuses::Excuses;
use super::layers::Layers;
use super::names::is_built_in;
use super::ruleset::KnownStats;
use super::time::Units;
use super::{
    Expr, ExprId, ExprKind, LookupTable, Merge, Merged, Op, Reads, Ruleset, Stat, Type, Version,
    latest, options,
};
use crate::base::{Code, Diagnostic, Problems, Source, Span, Value, Word, diagnostic, limits};
use crate::syntax::ast::{self, DefinitionKind};

/// Builds a [`Ruleset`] from merged statements.
pub struct Compiler<'a> {
    pub merged: &'a Merged<'a>,
    pub out: Ruleset,
    problems: Problems,
    excuses: Excuses,
    pub effort: Effort,
    /// Every word that a stat, choice or table declares.
    pub words: FxHashSet<Word>,
    pub view: View,
    /// The changes to definitions of the action being compiled.
    pub overrides: FxHashMap<Word, Vec<&'a ast::Definition>>,
    /// The formulas compiled so far.
    pub done: FxHashMap<(View, Target), Compiled>,
    /// The names being compiled, outermost first.
    pub open: Vec<Demand>,
    /// For each fact that we are inside, the formulas that it has captured from outside.
    pub groups: Vec<Vec<ExprId>>,
    /// What the rules of the action being compiled do to the caster.
    pub tolls: Tolls,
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
    /// After this action's own changes too.
    Action(Word),
    /// As declared. It gives the types that changes must keep, and reports nothing.
    Declared,
}

/// Merges and compiles `layers`, and gives the rule set with `problems` and its own errors.
pub fn run(
    source: &Arc<Source>,
    layers: Layers,
    mut problems: Problems,
) -> (Ruleset, Vec<Diagnostic>) {
    let Layers { files, bestiaries, parent, links, incomplete } = layers;
    let effort = Effort::new();
    let merge = Merge::new(&files, &effort, &mut problems);
    let merged = Merged::of(&files, &merge);
    let excuses = Excuses::new(&files, incomplete);
    problems.0.retain(|problem| !excuses.cover(problem));
    let out = Ruleset {
        source: Arc::clone(source),
        parent,
        files: Vec::new(),
        merge: Merge::default(),
        links,
        bestiaries,
        stats: merged.stats.values().map(|each| Stat::new(each, &mut problems)).collect(),
        known: KnownStats::default(),
        units: Units::new(),
        outcomes: Vec::new(),
        tables: merged.tables.values().map(|each| LookupTable::new(each, &mut problems)).collect(),
        actions: Vec::new(),
        exprs: Vec::new(),
        definitions: Vec::new(),
        variables: Vec::new(),
        names: FxHashMap::default(),
        references: Vec::new(),
    };
    let mut compiler = Compiler {
        merged: &merged,
        out,
        problems,
        excuses,
        effort,
        words: FxHashSet::default(),
        view: View::Final,
        overrides: FxHashMap::default(),
        done: FxHashMap::default(),
        open: Vec::new(),
        groups: Vec::new(),
        tolls: Tolls::new(),
        depth: 0,
        overgrown: false,
    };
    compiler.gather_words();
    compiler.declare_outcomes();
    compiler.units();
    compiler.check_clashes();
    compiler.stats();
    for versions in merged.definitions.values() {
        compiler.check_definition(&latest(versions).name);
    }
    compiler.outcomes();
    compiler.actions(&merge);
    let Compiler { out, excuses, problems: Problems(mut errors), .. } = compiler;
    excuses.explain_lost_names(&mut errors);
    (Ruleset { files, merge, ..out }, errors)
}

impl Compiler<'_> {
    fn gather_words(&mut self) {
        for stat in &self.out.stats {
            self.words.extend(stat.domain.ty().words());
        }
        for history in self.merged.definitions.keys().filter_map(|&name| self.merged.history(name))
        {
            if history.0.iter().any(|version| version.kind == Some(DefinitionKind::Choice)) {
                let bodies = history.bodies();
                let lists = (1..=bodies.len()).flat_map(|end| options(&bodies[..end]));
                self.words.extend(Type::of(lists.flatten()).words());
            }
        }
        let limit = limits::CODES;
        let mut codes = FxHashSet::default();
        for table in &mut self.out.tables {
            let fitted = codes.len() <= limit;
            codes.extend(table.ty.words());
            if codes.len() > limit {
                table.ty = Type::UNKNOWN;
                self.excuses.incomplete = true;
            }
            if codes.len() > limit && fitted {
                let whole = "a rule set's tables";
                let problem = Diagnostic::past_limit(whole, limit, "different codes", &table.span);
                self.problems.push(problem.help("divide the cells into several tables of numbers"));
            }
            let keys = table.axes.iter().flat_map(|axis| &axis.keys);
            self.words.extend(keys.flat_map(|key| &key.names));
            self.words.extend(table.ty.words().chain(table.ty.parts().words()));
        }
    }

    /// A definition may not take a name that formulas already give a meaning.
    fn check_clashes(&mut self) {
        for (&word, versions) in &self.merged.definitions {
            let Version { item, span, .. } = versions[0];
            let hides_function = item.parameters.is_some() && super::calls::is_built_in(word);
            let problem = match self.merged.outcomes.get(&word) {
                Some(outcome) => duplicate(&item.name, span, outcome[0].span),
                None if is_built_in(word) || hides_function => built_in(&item.name),
                None => continue,
            };
            self.report(problem.help("give it another name"));
        }
    }

    /// Records a problem, unless another mistake explains it. An unknown name is reported once.
    pub fn report(&mut self, problem: Diagnostic) {
        if self.view != View::Declared && !self.excuses.cover(&problem) {
            diagnostic::gather(&mut self.problems.0, problem);
        }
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
        let stats = parts.clone().fold(0, |stats, part| stats | part.stats);
        let height = parts.map(|part| part.height + 1).max().unwrap_or(0);
        if height > limits::FORMULA_DEPTH {
            return self.outgrown(span);
        }
        let reads = self.reads(args);
        let expr = Expr { span: span.clone(), kind, args: args.into(), ty, reads, stats, height };
        ExprId::push(&mut self.out.exprs, expr)
    }

    /// Adds a formula that has the value of the first of `args`.
    pub fn wrap(&mut self, span: &Span, kind: ExprKind, args: &[ExprId]) -> ExprId {
        let body = args[0];
        self.push(span, kind, args, self.ty(body).clone())
    }

    /// Adds an operation that nobody wrote, in the place of its first operand.
    pub fn derived(&mut self, op: Op, args: &[ExprId]) -> ExprId {
        let is_test = matches!(op, Op::Binary(operator) if operator.compares()) || op == Op::Not;
        let span = self.out.exprs[args[0]].span.clone();
        let ty = if is_test { Type::TRUTH } else { Type::NUMBER };
        self.push(&span, ExprKind::Apply(op), args, ty)
    }

    /// All that `exprs` read.
    pub fn reads(&self, exprs: &[ExprId]) -> Reads {
        exprs.iter().fold(Reads::NOTHING, |reads, &expr| reads.and(self.out.exprs[expr].reads))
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
        use limits::{FORMULA_DEPTH, FORMULA_PARTS};
        if !std::mem::replace(&mut self.overgrown, true) {
            let limit = format!("{FORMULA_DEPTH} steps deep and {FORMULA_PARTS} parts in all");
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

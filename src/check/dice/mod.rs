//! The checks that know what dice can show.
//!
//! What *can go wrong* needs a reproduction. [`unguarded`] lists the places that are not proved
//! safe, and [`failures`] plays small encounters until one fails there. What *never happens* needs
//! a proof from the [`prover`]. Both count their work, and say nothing of what they did not settle.

mod bounds;
mod cells;
mod changes;
mod failures;
mod forms;
mod halves;
mod hazards;
mod levels;
mod never;
mod playout;
mod prover;
mod sample;
mod space;
mod unguarded;
mod value_set;

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Inspection;
use super::allow::is_allowed;
use crate::base::diagnostic::ENOUGH_PROBLEMS;
use crate::base::{Code, Diagnostic, Fuel, Label, Source, Span};
use crate::compile::{Action, ExprId, ExprKind, Op, Ruleset};
use prover::Prover;
use space::EncounterSpace;

/// The work that each check may do: so much for any rule set, and more for each part of a formula
/// and each cell. A unit is about one part worked out.
const WORK: usize = 150_000;
const WORK_PER_PART: usize = 40;

/// A warning, and what it rests on.
struct DiceWarning {
    problem: Diagnostic,
    formulas: Vec<ExprId>,
    /// The action whose other lines play a part, and its conditions.
    action: Option<(Span, Vec<ExprId>)>,
}

/// A span as a key. Formulas that were compiled more than once have the same one.
type SpanKey = (*const Source, usize, usize);

fn span_key(span: &Span) -> SpanKey {
    (Arc::as_ptr(&span.source), span.start, span.end)
}

/// The formula that a name or a call stands for.
fn peeled(ruleset: &Ruleset, mut id: ExprId) -> ExprId {
    while ruleset.exprs[id].stands_for_its_body() {
        id = ruleset.exprs[id].body();
    }
    id
}

fn requirements(action: &Action) -> impl Iterator<Item = ExprId> {
    action.requirements.iter().map(|requirement| requirement.condition)
}

/// Everything that an action tests on the way to a rule.
fn conditions(action: &Action) -> Vec<ExprId> {
    let rules = action.rules.iter().map(|rule| rule.when);
    [action.targets].into_iter().chain(requirements(action)).chain(rules).collect()
}

/// The warnings for a rule set that compiled, but for places that `known` warnings already mark.
pub fn check(inspection: &Inspection, known: &[Diagnostic]) -> Vec<Diagnostic> {
    let ruleset = inspection.ruleset;
    let marks = known.iter().flat_map(|problem| &problem.labels);
    let marked: FxHashSet<SpanKey> = marks.map(|label| span_key(&label.span)).collect();
    let mut findings = findings(inspection);
    findings.retain(|it| it.problem.labels.iter().all(|at| !marked.contains(&span_key(&at.span))));

    // Findings that one change has caused become one warning.
    let mut warnings: IndexMap<_, Diagnostic> = IndexMap::new();
    for problem in findings
        .into_iter()
        .take(ENOUGH_PROBLEMS)
        .map(|finding| finding.placed_in_main_file(ruleset))
    {
        let key = (problem.code, problem.span().map(span_key));
        let more = problem.labels.get(1).cloned();
        let labels = &mut warnings.entry(key).or_insert(problem).labels;
        if let Some(more) = more.filter(|more| labels.iter().all(|old| old.span != more.span)) {
            labels.push(Label { text: "and here".to_owned(), ..more });
        }
    }
    warnings.into_values().collect()
}

/// Runs each check with fuel of its own, so that a hard one cannot starve the next.
fn findings(inspection: &Inspection) -> Vec<DiceWarning> {
    let Inspection { ruleset, live, .. } = inspection;
    let cells: usize = ruleset.tables.iter().flat_map(|table| &table.cells).map(Vec::len).sum();
    let work = (WORK + WORK_PER_PART * (ruleset.exprs.len() + cells)) as u64;
    let mut prover = Prover::new(ruleset, Fuel::new(work));
    let mut findings = never::check(&mut prover);
    prover.fuel = Fuel::new(work);
    findings.extend(cells::check(&mut prover, live));
    prover.fuel = Fuel::new(work);
    findings.extend(changes::check(&mut prover));

    let mut space = EncounterSpace::new(inspection);
    let failures = failures::check(space.refuelled(work), live);
    // An outcome may be out of reach only because the attempt fails on the way to it.
    if !failures.iter().all(|failure| is_allowed(ruleset, &failure.problem)) {
        findings.retain(|finding| finding.problem.code != Code::UnreachableOutcome);
    }
    findings.extend(failures);
    findings.extend(halves::check(space.refuelled(work)));
    findings.extend(levels::check(space.refuelled(work)).unwrap_or_default());
    findings
}

impl DiceWarning {
    fn new(problem: Diagnostic, formulas: Vec<ExprId>) -> Self {
        Self { problem, formulas, action: None }
    }

    fn in_action(self, action: &Action) -> Self {
        Self { action: Some((action.span.clone(), conditions(action))), ..self }
    }

    /// The warning, which for a variant is at the change that leads to it. One that its parent
    /// allows stays where it is, to be silenced there.
    fn placed_in_main_file(mut self, ruleset: &Ruleset) -> Diagnostic {
        if !self.problem.labels[0].span.is_in(&ruleset.source)
            && !is_allowed(ruleset, &self.problem)
            && let Some(span) = self.cause(ruleset)
        {
            let label = Label { span: span.clone(), text: "this change leads to it".to_owned() };
            self.problem.labels.insert(0, label);
            self.problem.fix = None;
        }
        self.problem
    }

    /// The nearest thing in the main file that it depends on.
    fn cause<'a>(&'a self, ruleset: &'a Ruleset) -> Option<&'a Span> {
        let is_in_main = |span: &&Span| span.is_in(&ruleset.source);
        let declared = |part: ExprId| match ruleset.exprs[part].kind {
            ExprKind::Stat(stat) => Some(&ruleset.stats[stat].span),
            ExprKind::Apply(Op::Lookup(table)) => Some(&ruleset.tables[table].span),
            _ => None,
        };
        let among = |formulas: &[ExprId]| {
            let spans = |part: ExprId| [Some(&ruleset.exprs[part].span), declared(part)];
            ruleset.parts(formulas.to_vec()).into_iter().flat_map(spans).flatten().find(is_in_main)
        };
        let marked = self.problem.labels.iter().map(|label| &label.span).find(is_in_main);
        marked.or_else(|| among(&self.formulas)).or_else(|| {
            let (name, conditions) = self.action.as_ref()?;
            Some(name).filter(is_in_main).or_else(|| among(conditions))
        })
    }
}

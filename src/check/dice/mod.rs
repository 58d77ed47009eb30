//! The checks that know what dice can show.
//!
//! What *can go wrong* needs a witness. [`suspects`] lists the places that are not proved safe, and
//! [`witness`] plays small encounters until one fails there. What *never happens* needs a proof
//! from the [`prover`]. Both count their work, and say nothing of what they did not settle.

mod bounds;
mod cells;
mod halves;
mod levels;
mod never;
mod prover;
mod range;
mod scene;
mod stage;
mod suspects;
mod terms;
mod trial;
mod witness;

use std::iter::once;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Label};
use crate::base::source::{Source, Span};
use crate::base::value::Word;
use crate::compile::Ruleset;
use crate::compile::expr::{ExprId, ExprKind, Op};
use crate::compile::ruleset::Action;
use prover::Prover;
use stage::Stage;

/// The work that each check may do: so much for any rule set, and more for each part of a formula
/// and each cell. A unit is about one part worked out.
const WORK: usize = 150_000;
const WORK_PER_PART: usize = 40;
/// The most warnings of these checks together.
const ENOUGH: usize = 200;

/// A warning, and what it rests on.
struct Finding {
    problem: Diagnostic,
    formulas: Vec<ExprId>,
    /// The action whose other lines play a part.
    action: Option<Word>,
}

/// A span as a key. Formulas that were compiled more than once have the same one.
type Place = (*const Source, usize, usize);

fn place(span: &Span) -> Place {
    (Arc::as_ptr(&span.source), span.start, span.end)
}

/// The formula that a name or a call stands for.
fn peeled(ruleset: &Ruleset, mut id: ExprId) -> ExprId {
    while let ExprKind::Named(_) | ExprKind::Changed | ExprKind::Call(_) = ruleset.exprs[id].kind {
        id = ruleset.exprs[id].args[0];
    }
    id
}

/// Everything that an action tests on the way to a rule.
fn conditions(action: &Action) -> impl Iterator<Item = ExprId> {
    let requirements = action.requirements.iter().map(|requirement| requirement.condition);
    once(action.targets).chain(requirements).chain(action.rules.iter().map(|rule| rule.when))
}

/// The warnings for a rule set that compiled, but for places that `known` warnings already mark.
pub fn check(ruleset: &Ruleset, known: &[Diagnostic]) -> Vec<Diagnostic> {
    let cells: usize = ruleset.tables.iter().flat_map(|table| &table.cells).map(Vec::len).sum();
    let work = WORK + WORK_PER_PART * (ruleset.exprs.len() + cells);
    let mut prover = Prover::new(ruleset, work);
    let mut findings = never::check(&mut prover);
    prover.refuel(work);
    findings.extend(cells::check(&mut prover));

    let mut stage = Stage::new(ruleset);
    let mut prover = stage.prover(work);
    let [failures, halves, levels] = [witness::check, halves::check, levels::check].map(|check| {
        prover.refuel(work);
        stage.fuel = 4 * work as u64;
        check(&mut stage, &mut prover)
    });
    // An outcome may be out of reach only because the attempt fails on the way to it.
    if !failures.iter().all(|failure| failure.is_allowed(ruleset)) {
        findings.retain(|finding| finding.problem.code != Code::UnreachableOutcome);
    }
    findings.extend([failures, halves, levels].into_iter().flatten());

    let marks = |problem: &Diagnostic| {
        problem.labels.iter().map(|label| place(&label.span)).collect::<Vec<_>>()
    };
    let marked: FxHashSet<Place> = known.iter().flat_map(marks).collect();
    findings.retain(|finding| !marks(&finding.problem).iter().any(|mark| marked.contains(mark)));

    // Findings that one change has caused become one warning.
    let mut warnings: IndexMap<_, Diagnostic, FxBuildHasher> = IndexMap::default();
    for problem in findings.into_iter().take(ENOUGH).map(|finding| finding.brought_home(ruleset)) {
        let key = (problem.code, problem.span().map(place));
        let more = problem.labels.get(1).cloned();
        let labels = &mut warnings.entry(key).or_insert(problem).labels;
        if let Some(more) = more.filter(|more| labels.iter().all(|old| old.span != more.span)) {
            labels.push(Label { text: "and here".to_owned(), ..more });
        }
    }
    warnings.into_values().collect()
}

impl Finding {
    fn new(problem: Diagnostic, formulas: Vec<ExprId>) -> Self {
        Self { problem, formulas, action: None }
    }

    fn in_action(self, action: &Action) -> Self {
        Self { action: Some(action.name), ..self }
    }

    fn is_allowed(&self, ruleset: &Ruleset) -> bool {
        let (code, site) = (self.problem.code, &self.problem.labels[0].span);
        let mut allows = ruleset.files.iter().flat_map(|file| &file.allows);
        allows.any(|allow| {
            allow.covers.contains(site) && allow.code.text().eq_ignore_ascii_case(code.as_str())
        })
    }

    /// The warning, which for a variant is at the change that leads to it. One that its parent
    /// allows stays where it is, to be silenced there.
    fn brought_home(mut self, ruleset: &Ruleset) -> Diagnostic {
        if self.problem.labels[0].span.is_in(&ruleset.source) || self.is_allowed(ruleset) {
            return self.problem;
        }
        if let Some(span) = self.cause(ruleset) {
            let label = Label { span: span.clone(), text: "this change leads to it".to_owned() };
            self.problem.labels.insert(0, label);
            self.problem.fix = None;
        }
        self.problem
    }

    /// The nearest thing in the main file that it depends on.
    fn cause<'a>(&'a self, ruleset: &'a Ruleset) -> Option<&'a Span> {
        let declared = |part: ExprId| match ruleset.exprs[part].kind {
            ExprKind::Stat(stat) => Some(&ruleset.stats[stat].span),
            ExprKind::Apply(Op::Lookup(table)) => Some(&ruleset.tables[table].span),
            _ => None,
        };
        let at_home = |span: &&Span| span.is_in(&ruleset.source);
        let among = |formulas: Vec<ExprId>| {
            let parts = ruleset.parts(formulas).into_iter();
            parts
                .flat_map(|part| once(&ruleset.exprs[part].span).chain(declared(part)))
                .find(at_home)
        };
        let marked = self.problem.labels.iter().map(|label| &label.span).find(at_home);
        marked.or_else(|| among(self.formulas.clone())).or_else(|| {
            let action = ruleset.actions.iter().find(|action| Some(action.name) == self.action)?;
            Some(&action.span).filter(at_home).or_else(|| among(conditions(action).collect()))
        })
    }
}

//! Rules and outcomes that are proved to be out of reach.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::prover::{Claim, Prover};
use super::range::Range;
use super::{Finding, Place, place};
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::base::value::{Value, Word};
use crate::compile::expr::{ExprId, ExprKind};
use crate::compile::ruleset::{Action, OutcomeId, Rule, UNAFFECTED};
use crate::compile::types::Reads;
use crate::syntax::ast::StatementKind;

/// What is known of an outcome.
#[derive(Clone)]
enum Reach {
    /// No formula of a rule that can apply names it.
    Unnamed,
    /// It is named at the first of these formulas, which never come to it.
    Never(Vec<ExprId>),
    Maybe,
}

struct Survey<'p, 'a> {
    prover: &'p mut Prover<'a>,
    /// By line, why it is out of reach in the action where it is written.
    dead: IndexMap<Place, Finding, FxBuildHasher>,
    /// The lines that some action may reach.
    alive: FxHashSet<Place>,
    /// By action, the blocks that declare or change it.
    blocks: FxHashMap<Word, Vec<&'a Span>>,
    outcomes: Vec<Reach>,
}

pub fn check(prover: &mut Prover) -> Vec<Finding> {
    let ruleset = prover.ruleset;
    let outcomes = vec![Reach::Unnamed; ruleset.outcomes.len()];
    let (dead, alive, blocks) = Default::default();
    let mut survey = Survey { prover, dead, alive, blocks, outcomes };
    for statement in ruleset.files.iter().flat_map(|file| &file.statements) {
        if let StatementKind::Action(action) = &statement.kind {
            survey.blocks.entry(action.name.word).or_default().push(&statement.span);
        }
    }
    for outcome in ruleset.stats.iter().filter_map(|stat| stat.falls_to).chain([UNAFFECTED]) {
        survey.outcomes[outcome] = Reach::Maybe;
    }
    for action in &ruleset.actions {
        survey.action(action);
    }
    let out_of_reach =
        ruleset.outcomes.iter().zip(survey.outcomes).filter_map(|(outcome, reach)| {
            let Reach::Never(formulas) = reach else { return None };
            let message = format!("no creature can ever be `{}`", outcome.name);
            let problem = Diagnostic::warning(Code::UnreachableOutcome, message)
                .at(&ruleset.exprs[formulas[0]].span, "no stats and no dice lead here")
                .help(
                    "loosen the condition that picks it, or look for a rule above that comes first",
                );
            Some(Finding::new(problem, formulas))
        });
    // Outcomes cannot be judged once some rules have gone unsurveyed.
    let judged = survey.prover.spend(0);
    // A condition can be written for the sake of another action, but not a wrong order.
    let stands = |(line, finding): &(Place, Finding)| {
        finding.problem.code == Code::HiddenRule || !survey.alive.contains(line)
    };
    let dead = survey.dead.into_iter().filter(stands).map(|line| line.1);
    dead.chain(out_of_reach.filter(|_| judged)).collect()
}

impl Survey<'_, '_> {
    fn action(&mut self, action: &Action) {
        let (permitted, mut claims) = (self.prover.permitted(action), self.prover.targeted(action));
        let entry = claims.len();
        let refused = self.prover.never(&permitted);
        let tries = !self.is_off(action.targets);
        if refused || (tries && self.prover.never(&claims)) {
            self.dead.insert(place(&action.span), barred(action, refused));
            return;
        }
        for (index, rule) in action.rules.iter().enumerate().filter(|_| tries) {
            claims.push(self.prover.claim(rule.when, true));
            if !self.prover.never(&claims) {
                self.alive.insert(place(&rule.span));
                self.give(rule, &mut claims);
            } else if self.only_fails(&mut claims) {
                // The condition is an error whenever it is reached, which is another finding.
                self.outcomes.fill(Reach::Maybe);
                return;
            } else if index + 1 < action.rules.len() {
                self.note(action, rule, |this| this.explain(action, &claims[..entry], index));
            }
            claims[entry + index].1 = Range::NO;
        }
        for line in &action.afterwards {
            let mut claims = [&permitted[..], &[self.prover.claim(line.when, true)]].concat();
            if self.prover.never(&claims) {
                self.note(action, line, |this| this.impossible(line, "`afterwards` line", None));
            } else {
                self.alive.insert(place(&line.span));
                self.give(line, &mut claims);
            }
        }
    }

    /// Whether a condition is a plain `no`, which nobody writes by mistake.
    fn is_off(&self, condition: ExprId) -> bool {
        self.prover.ruleset.exprs[condition].kind == ExprKind::Constant(Value::NO)
    }

    /// Whether the last of `claims`, which never holds, is reached and is never `no` either.
    fn only_fails(&mut self, claims: &mut [Claim]) -> bool {
        let last = claims.len() - 1;
        claims[last].1 = Range::NO;
        self.prover.never(claims) && !self.prover.never(&claims[..last])
    }

    /// Records that a line is out of reach, unless the action only inherits it.
    fn note(&mut self, action: &Action, line: &Rule, finding: impl FnOnce(&mut Self) -> Finding) {
        let mut blocks = self.blocks.get(&action.name).into_iter().flatten();
        if blocks.any(|block| block.contains(&line.span)) && !self.is_off(line.when) {
            let (finding, ruleset) = (finding(self), self.prover.ruleset);
            // With `change cost = 0`, a variant means to do away with its parent's `cost > power`.
            let reads = ruleset.exprs[line.when].reads;
            let meant = finding.problem.code == Code::ImpossibleRule
                && !line.span.is_in(&ruleset.source)
                && (reads.has(Reads::BUDGET) || !reads.has(Reads::DICE));
            self.dead.extend((!meant).then(|| (place(&line.span), finding)));
        }
    }

    /// Finds which outcomes a rule can give, when `claims` say that it applies.
    fn give(&mut self, rule: &Rule, claims: &mut Vec<Claim>) {
        let (ruleset, term) = (self.prover.ruleset, self.prover.term(rule.outcome));
        if !self.prover.spend(ruleset.outcomes.len()) {
            return;
        }
        let mut named: Vec<(OutcomeId, ExprId)> = Vec::new();
        let parts = ruleset.parts([rule.outcome]);
        self.prover.spend(parts.len());
        for part in parts {
            if let ExprKind::Constant(Value::Word(word)) = ruleset.exprs[part].kind {
                named.extend(ruleset.outcome(word).map(|outcome| (outcome, part)));
            }
        }
        for (id, outcome) in ruleset.outcomes.iter().enumerate() {
            if matches!(self.outcomes[id], Reach::Maybe) {
                continue;
            }
            let word = self.prover.words.range(Value::Word(outcome.name));
            let widest = self.prover.widest(term);
            claims.push((term, word));
            if widest == word || (widest.meets(word) && !self.prover.never(claims)) {
                self.outcomes[id] = Reach::Maybe;
            } else if let (Reach::Unnamed, Some(&(_, part))) =
                (&self.outcomes[id], named.iter().find(|found| found.0 == id))
            {
                self.outcomes[id] = Reach::Never(vec![part, rule.outcome, rule.when]);
            }
            claims.pop();
        }
    }

    /// The simplest reason why the rule at `index` never applies to a creature that meets `entry`.
    fn explain(&mut self, action: &Action, entry: &[Claim], index: usize) -> Finding {
        let (rule, exprs) = (&action.rules[index], &self.prover.ruleset.exprs);
        let holds = self.prover.claim(rule.when, true);
        if self.prover.never(&[holds]) {
            return self.impossible(rule, "rule", None);
        }
        if self.prover.never(&[entry, &[holds]].concat()) {
            return self.impossible(rule, "rule", Some(action));
        }
        // Each rule above is left out in turn, and stays out if the proof stands without it.
        let mut above: Vec<&Rule> = action.rules[..index].iter().collect();
        for at in (0..index).rev() {
            let left_out = above.remove(at);
            let fail = above.iter().map(|rule| self.prover.claim(rule.when, false));
            let claims: Vec<Claim> = entry.iter().copied().chain(fail).chain([holds]).collect();
            if !self.prover.never(&claims) {
                above.insert(at, left_out);
            }
            if !self.prover.spend(0) {
                break;
            }
        }
        let names = crate::base::text::quoted(above.iter().map(|rule| rule.name), "and");
        let (verb, label) = match above.len() {
            1 => ("comes", "this already holds whenever it would"),
            _ => ("come", "this takes some of them"),
        };
        let message = format!("rule `{}` never applies, because {names} {verb} first", rule.name);
        let problem = Diagnostic::warning(Code::HiddenRule, message)
            .at(&exprs[rule.when].span, "every creature that fits this is already decided")
            .help(format!(
                "the first rule that matches decides, so put `{}` before `{}`, or remove it",
                rule.name,
                above.first().map_or(rule.name, |first| first.name)
            ));
        let problem = (above.iter().take(4))
            .fold(problem, |problem, rule| problem.at(&exprs[rule.when].span, label));
        let formulas = [rule].into_iter().chain(above).map(|rule| rule.when).collect();
        Finding::new(problem, formulas).in_action(action)
    }

    /// A condition that never holds, or with `action` never for its targets.
    fn impossible(&self, line: &Rule, noun: &str, action: Option<&Action>) -> Finding {
        let (span, mut formulas) = (&self.prover.ruleset.exprs[line.when].span, vec![line.when]);
        let problem = Diagnostic::warning(
            Code::ImpossibleRule,
            format!("{noun} `{}` never applies", line.name),
        );
        let Some(action) = action else {
            let problem = problem
                .at(span, "no stats and no dice can make this hold")
                .help("check its numbers against what the dice can show, or remove it");
            return Finding::new(problem, formulas);
        };
        formulas.push(action.targets);
        formulas.extend(action.requirements.iter().map(|requirement| requirement.condition));
        let problem = problem
            .at(span, "this never holds for a creature that is tried")
            .help("the action's `targets` or `require` lines already rule it out; loosen them, or remove it");
        Finding::new(problem, formulas).in_action(action)
    }
}

/// An action that is always refused, or else never has a target.
fn barred(action: &Action, refused: bool) -> Finding {
    let mut formulas: Vec<ExprId> =
        action.requirements.iter().map(|requirement| requirement.condition).collect();
    let (what, label) = if refused {
        ("is always refused", "no caster can meet all of its `require` lines")
    } else {
        formulas.insert(0, action.targets);
        ("never has a target", "no creature can meet its `targets` line")
    };
    let problem =
        Diagnostic::warning(Code::ImpossibleRule, format!("action `{}` {what}", action.name))
            .at(&action.span, label)
            .help("loosen the conditions, or remove the action");
    Finding::new(problem, formulas)
}

//! Rules and outcomes that are proved to be out of reach.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::prover::{Claim, Prover};
use super::{DiceWarning, SpanKey, requirements, span_key};
use crate::base::{Code, Diagnostic, Span, Value, quoted};
use crate::compile::{Action, ExprId, ExprKind, Namespace, OutcomeId, Reads, Rule, UNAFFECTED};

/// What the actions so far can and cannot come to.
struct Survey<'p, 'a> {
    prover: &'p mut Prover<'a>,
    /// By line, why it is out of reach in the action where it is written.
    dead: IndexMap<SpanKey, DiceWarning>,
    /// The lines that some action may reach.
    alive: FxHashSet<SpanKey>,
    /// The outcomes that some rule may give.
    given: FxHashSet<OutcomeId>,
    /// The outcomes that a rule which may apply names, each with the name and the rule's formulas.
    named: FxHashMap<OutcomeId, Vec<ExprId>>,
}

pub fn check(prover: &mut Prover) -> Vec<DiceWarning> {
    let ruleset = prover.ruleset;
    let followers = ruleset.outcomes.iter().filter_map(|outcome| outcome.then);
    let downfalls = ruleset.stats.iter().filter_map(|stat| stat.falls_to);
    let mut survey = Survey {
        prover,
        dead: IndexMap::new(),
        alive: FxHashSet::default(),
        given: downfalls.chain(followers).chain([UNAFFECTED]).collect(),
        named: FxHashMap::default(),
    };
    for action in &ruleset.actions {
        survey.action(action);
    }
    // A condition can be written for the sake of another action, but not a wrong order.
    survey.dead.retain(|line, finding| {
        finding.problem.code == Code::HiddenRule || !survey.alive.contains(line)
    });
    let mut findings: Vec<DiceWarning> = survey.dead.into_values().collect();
    for (id, outcome) in OutcomeId::each(&ruleset.outcomes) {
        // Once the fuel is out, a rule that gives the outcome may have gone unsurveyed.
        if let Some(formulas) = survey.named.remove(&id)
            && !survey.given.contains(&id)
            && !survey.prover.fuel.is_empty()
        {
            let message = format!("no creature can ever be `{}`", outcome.name);
            let help =
                "loosen the condition that picks it, or look for a rule above that comes first";
            let problem = Diagnostic::warning(Code::UnreachableOutcome, message)
                .at(&ruleset.exprs[formulas[0]].span, "no stats and no dice lead here");
            findings.push(DiceWarning::new(problem.help(help), formulas));
        }
    }
    findings
}

impl Survey<'_, '_> {
    fn action(&mut self, action: &Action) {
        let permitted = self.prover.permitted(action);
        let targeted = self.prover.targeted(action);
        let refused = self.prover.never(&permitted);
        let has_targets = !self.is_off(action.targets);
        if refused || (has_targets && self.prover.never(&targeted)) {
            self.dead.insert(span_key(&action.span), barred(action, refused));
            return;
        }
        let ruleset = self.prover.ruleset;
        let history = &ruleset.merge.names(Namespace::Action)[&action.name];
        let blocks: Vec<&Span> = history.iter().map(|at| &at.get(&ruleset.files).span).collect();
        // A line that the action only inherits is judged where it is written.
        let is_own =
            |line: &Rule| !line.is_implied && blocks.iter().any(|block| block.contains(&line.span));
        let mut reached = targeted.clone();
        for (index, rule) in action.rules.iter().enumerate().filter(|_| has_targets) {
            let applies = [&reached[..], &[self.prover.claim(rule.when, true)]].concat();
            reached.push(self.prover.claim(rule.when, false));
            if !self.prover.never(&applies) {
                self.give(rule, &applies);
            } else if self.prover.never(&reached)
                && !self.prover.never(&applies[..applies.len() - 1])
            {
                // The condition is an error whenever it is reached, which is another finding.
                self.given.extend(OutcomeId::below(ruleset.outcomes.len()));
                return;
            } else if index + 1 < action.rules.len() && is_own(rule) {
                let finding = self.explain(action, &targeted, index);
                self.note(rule, finding);
            }
        }
        for line in &action.afterwards {
            let applies = [&permitted[..], &[self.prover.claim(line.when, true)]].concat();
            if !self.prover.never(&applies) {
                self.give(line, &applies);
            } else if is_own(line) {
                self.note(line, self.impossible(line, "`afterwards` line"));
            }
        }
    }

    /// Whether a condition is a plain `no`, which nobody writes by mistake.
    fn is_off(&self, condition: ExprId) -> bool {
        self.prover.ruleset.exprs[condition].kind == ExprKind::Constant(Value::NO)
    }

    /// Records that a line is out of reach, unless that is plainly meant.
    fn note(&mut self, line: &Rule, finding: DiceWarning) {
        // With `change cost = 0`, a variant means to do away with its parent's `cost > power`.
        let reads = self.prover.ruleset.exprs[line.when].reads;
        let done_away_with = finding.problem.code == Code::ImpossibleRule
            && !line.span.is_in(&self.prover.ruleset.source)
            && (reads.has(Reads::BUDGET) || !reads.has(Reads::DICE));
        if !done_away_with && !self.is_off(line.when) {
            self.dead.insert(span_key(&line.span), finding);
        }
    }

    /// Finds which outcomes a line can give, when `claims` say that it applies.
    fn give(&mut self, line: &Rule, claims: &[Claim]) {
        self.alive.insert(span_key(&line.span));
        line.outcomes.iter().for_each(|&given| self.give_one(line, given, claims.to_vec()));
    }

    fn give_one(&mut self, line: &Rule, given: ExprId, mut claims: Vec<Claim>) {
        let ruleset = self.prover.ruleset;
        if !self.prover.spend(ruleset.outcomes.len()) {
            return;
        }
        let form = self.prover.form(given);
        let widest = self.prover.widest(form);
        for (id, outcome) in OutcomeId::each(&ruleset.outcomes) {
            let word = self.prover.words.one(Value::Word(outcome.name));
            claims.push((form, word));
            let is_open = !self.given.contains(&id) && widest.meets(word);
            if is_open && (widest == word || !self.prover.never(&claims)) {
                self.given.insert(id);
            }
            claims.pop();
        }
        let parts = ruleset.parts([given]);
        self.prover.spend(parts.len());
        for part in parts {
            if let ExprKind::Constant(Value::Word(word)) = ruleset.exprs[part].kind
                && let Some(outcome) = ruleset.outcome(word)
            {
                self.named.entry(outcome).or_insert_with(|| vec![part, given, line.when]);
            }
        }
    }

    /// The simplest reason why the rule at `index` never applies to a creature that is `targeted`.
    fn explain(&mut self, action: &Action, targeted: &[Claim], index: usize) -> DiceWarning {
        let rule = &action.rules[index];
        let exprs = &self.prover.ruleset.exprs;
        let span = |at: usize| &exprs[action.rules[at].when].span;
        let holds = self.prover.claim(rule.when, true);
        if self.prover.never(&[holds]) {
            return self.impossible(rule, "rule");
        }
        if self.prover.never(&[targeted, &[holds]].concat()) {
            let help = "the action's `targets` or `require` lines already rule it out; \
                loosen them, or remove it";
            let problem = never_applies(rule, "rule")
                .at(span(index), "this never holds for a creature that is tried");
            let formulas = [rule.when, action.targets].into_iter().chain(requirements(action));
            return DiceWarning::new(problem.help(help), formulas.collect()).in_action(action);
        }
        // Each rule above is left out in turn, and stays out if the proof stands without it.
        let mut above: Vec<usize> = (0..index).collect();
        for left_out in (0..index).rev() {
            if self.prover.fuel.is_empty() {
                break;
            }
            above.remove(left_out);
            let fail = above.iter().map(|&at| self.prover.claim(action.rules[at].when, false));
            let claims: Vec<Claim> = targeted.iter().copied().chain(fail).chain([holds]).collect();
            if !self.prover.never(&claims) {
                above.insert(left_out, left_out);
            }
        }
        let names = quoted(above.iter().map(|&at| action.rules[at].name), "and");
        let (verb, label) = match above.len() {
            1 => ("comes", "this already holds whenever it would"),
            _ => ("come", "this takes some of them"),
        };
        let name = rule.name;
        let first = action.rules[*above.first().unwrap_or(&index)].name;
        let message = format!("rule `{name}` never applies, because {names} {verb} first");
        let help = format!(
            "the first rule that matches decides, so put `{name}` before `{first}`, or remove it"
        );
        let mut problem = Diagnostic::warning(Code::HiddenRule, message)
            .at(span(index), "every creature that fits this is already decided");
        for &at in above.iter().take(4) {
            problem = problem.at(span(at), label);
        }
        let formulas = [index].into_iter().chain(above).map(|at| action.rules[at].when);
        DiceWarning::new(problem.help(help), formulas.collect()).in_action(action)
    }

    fn impossible(&self, line: &Rule, noun: &str) -> DiceWarning {
        let condition = &self.prover.ruleset.exprs[line.when].span;
        let problem = never_applies(line, noun)
            .at(condition, "no stats and no dice can make this hold")
            .help("check its numbers against what the dice can show, or remove it");
        DiceWarning::new(problem, vec![line.when])
    }
}

fn never_applies(line: &Rule, noun: &str) -> Diagnostic {
    Diagnostic::warning(Code::ImpossibleRule, format!("{noun} `{}` never applies", line.name))
}

/// An action that is always refused, or else never has a target.
fn barred(action: &Action, refused: bool) -> DiceWarning {
    let mut formulas: Vec<ExprId> = requirements(action).collect();
    let (what, label) = if refused {
        ("is always refused", "no caster can meet all of its `require` lines")
    } else {
        formulas.insert(0, action.targets);
        ("never has a target", "no creature can meet its `targets` line")
    };
    let message = format!("action `{}` {what}", action.name);
    let problem = Diagnostic::warning(Code::ImpossibleRule, message).at(&action.span, label);
    DiceWarning::new(problem.help("loosen the conditions, or remove the action"), formulas)
}

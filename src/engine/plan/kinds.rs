//! Folds the rules once for each class of targets. Classes with equal results are of one kind.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Plan, Planner};
use crate::base::{Result, Value, diagnostic};
use crate::compile::{ExprKind, Lasting, Op, OutcomeId, Owner, Rule};
use crate::engine::simplify::PER_KEPT_NODE;
use crate::engine::step::{Contribution, FoldedLasting, FoldedRule, FoldedRules};
use crate::engine::{FaultKind, Frame, NodeKind, Term};

impl<'a> Planner<'a> {
    /// The plan, with the rules of every target and the `afterwards` lines.
    pub(super) fn finish(mut self, targets: &[usize]) -> Result<Plan<'a>> {
        let action = self.action;
        let rules = action.rules.iter().chain(&action.afterwards).flat_map(Rule::formulas);
        let lasting = action.lasting.iter().flat_map(Lasting::formulas);
        let classes = self.classes(rules.chain(lasting), targets);

        let mut afterwards = self.rules(&action.afterwards, None);
        let mut folded: Vec<FoldedRules> =
            classes.firsts.iter().map(|&first| self.rules(&action.rules, Some(first))).collect();
        // Only now is every fact about `earlier` known.
        for (rules, &first) in folded.iter_mut().zip(&classes.firsts) {
            rules.tallies = self.tallies(first);
        }
        for term in folded.iter().chain([&afterwards]).flat_map(FoldedRules::terms) {
            self.find_missing(term);
        }

        // Chances do not rest on what durations and memories take for granted.
        let premises = self.simplifier.premises.clone();
        afterwards.lasting = self.lasting(&afterwards, None);
        let mut kinds: IndexSet<FoldedRules, FxBuildHasher> = IndexSet::default();
        let mut kind_of_class = Vec::new();
        for (mut rules, &first) in folded.into_iter().zip(&classes.firsts) {
            rules.lasting = self.lasting(&rules, Some(first));
            kind_of_class.push(kinds.insert_full(rules).0);
        }
        if self.is_for_lone_odds() {
            self.simplifier.premises = premises;
        }

        if self.simplifier.fuel.is_empty() && self.problems.0.is_empty() {
            self.fail(action.targets, FaultKind::TooMuchWork, None);
        }
        diagnostic::sort(&mut self.problems.0);
        let kind_of_target = classes.of.iter().map(|&class| kind_of_class[class]);
        self.problems.or(Plan {
            simplifier: self.simplifier,
            action,
            order: targets.iter().copied().zip(kind_of_target).collect(),
            kinds: kinds.into_iter().collect(),
            afterwards,
        })
    }

    /// Whether it is for the odds of one attempt, in which durations and memories can only fail.
    fn is_for_lone_odds(&self) -> bool {
        self.simplifier.tactics.is_some() && !self.simplifier.follows_on
    }

    /// The rules that an undead can reach, or with no undead the `afterwards` lines.
    fn rules(&mut self, rules: &[Rule], undead: Option<usize>) -> FoldedRules {
        let simplifier = &mut self.simplifier;
        let frame = simplifier.frame(undead, &[]);
        let mut folded = FoldedRules::default();
        for (index, rule) in rules.iter().enumerate() {
            let when = simplifier.fold(rule.when, frame);
            if when == Term::Value(Value::NO) {
                continue;
            }
            let mut kept =
                FoldedRule { index, when, outcomes: SmallVec::new(), effects: SmallVec::new() };
            // A rule that cannot match may still roll dice, which must be rolled in the same order.
            let foregone = simplifier.program.foregone(when);
            if foregone != Some(false) {
                kept.outcomes
                    .extend(rule.outcomes.iter().map(|&expr| simplifier.fold(expr, frame)));
                for effect in &rule.effects {
                    let formulas = std::iter::once(&effect.amount).chain(&effect.accounts);
                    kept.effects.extend(formulas.map(|&expr| simplifier.fold(expr, frame)));
                }
            }
            folded.rules.push(kept);
            let hides_the_rest = undead.is_some() && foregone == Some(true);
            if hides_the_rest || simplifier.fuel.is_empty() {
                break;
            }
        }
        folded
    }

    fn tallies(&mut self, undead: usize) -> Vec<Contribution> {
        let mut tallies = Vec::new();
        for slot in self.simplifier.tallies.clone() {
            let place = &self.simplifier.program.slots[slot];
            let captured: Vec<Term> = place.key.iter().copied().map(Term::Value).collect();
            if let Some(expr) = place.expr
                && let ExprKind::Fact(fact, _) = self.simplifier.ruleset().exprs[expr].kind
                && let Some(member) = self.simplifier.member(expr, undead, &captured)
            {
                tallies.push(Contribution { slot, expr, fact, member });
            }
            if !self.simplifier.burn(PER_KEPT_NODE) {
                break;
            }
        }
        tallies
    }

    /// The durations and memories of the outcomes that `rules` may give. The stats that they need
    /// are demanded now if a rule names the outcome, and otherwise only when it comes up.
    fn lasting(&mut self, rules: &FoldedRules, undead: Option<usize>) -> Vec<FoldedLasting> {
        let mut named = BTreeSet::new();
        let mut names_all = true;
        for &outcome in rules.rules.iter().flat_map(|rule| &rule.outcomes) {
            names_all &= self.find_outcomes(outcome, &mut named);
        }
        let owner = if undead.is_some() { Owner::Undead } else { Owner::Caster };
        let downfall = self.simplifier.ruleset().health(owner).map(|health| health.outcome);
        let frame = self.simplifier.frame(undead, &[]);
        let mut all = Vec::new();
        for (outcome, lasting) in OutcomeId::each(&self.action.lasting) {
            let may_come_up = !names_all || downfall == Some(outcome);
            let is_named = named.contains(&outcome);
            if lasting.formulas().next().is_none() || !(is_named || may_come_up) {
                continue;
            }
            let mut folded = self.fold_lasting(outcome, frame);
            if is_named {
                folded.terms().for_each(|term| self.find_missing(term));
            }
            if self.is_for_lone_odds() {
                self.foresight.prune(&self.simplifier.program, &mut folded, undead.is_none());
            }
            if folded.terms().next().is_some() {
                all.push(folded);
            }
        }
        all
    }

    fn fold_lasting(&mut self, outcome: OutcomeId, frame: Frame) -> FoldedLasting {
        let lasting = &self.action.lasting[outcome];
        let mut fold = |expr| self.simplifier.fold(expr, frame);
        FoldedLasting {
            outcome,
            rounds: lasting.rounds.map(|expr| (expr, fold(expr))),
            memories: lasting.memories.iter().copied().map(fold).collect(),
        }
    }

    /// Adds the outcomes that a term names, and says whether it can come to no others.
    fn find_outcomes(&mut self, term: Term, named: &mut BTreeSet<OutcomeId>) -> bool {
        let node = match term {
            Term::Node(node) => &self.simplifier.program.nodes[node],
            Term::Value(Value::Word(name)) => {
                named.extend(self.simplifier.ruleset().outcome(name));
                return true;
            }
            Term::Value(_) => return true,
        };
        let (NodeKind::Apply(Op::If), &[_, then, otherwise]) = (node.kind, &node.args[..]) else {
            return false;
        };
        if !self.simplifier.burn(1) {
            return false;
        }
        let first_is_known = self.find_outcomes(then, named);
        if otherwise == then {
            return first_is_known;
        }
        self.find_outcomes(otherwise, named) && first_is_known
    }
}

//! All that is settled before the dice: requirements, targets, order, and each target's rules.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::alike::Classes;
use super::eval::{Stop, number};
use super::fault::{Fault, FaultKind};
use super::program::{NodeKind, Term};
use super::simplify::{Frame, Simplifier};
use super::step::{FoldedRule, FoldedRules, Tally};
use crate::base::code::Code;
use crate::base::diagnostic::{self, Diagnostic, Problems, Result};
use crate::base::value::Value;
use crate::compile::Ruleset;
use crate::compile::expr::{ExprId, ExprKind, Op};
use crate::compile::ruleset::{Action, Lasting, Rule, VariableId};
use crate::compile::stats::{Owner, Stat};
use crate::compile::types::Reads;
use crate::engine::assumption::{Assumed, Assumption};
use crate::input::ENOUGH_PROBLEMS;
use crate::state::FightState;

pub struct Plan<'a> {
    pub simplifier: Simplifier<'a>,
    pub action: &'a Action,
    /// The targets in the order that they are tried: each one's index, and its kind.
    pub order: Vec<(usize, usize)>,
    pub kinds: Vec<FoldedRules>,
    /// The `afterwards` lines.
    pub afterwards: FoldedRules,
}

/// Builds a [`Plan`], gathering every missing stat on the way.
struct Planner<'a> {
    simplifier: Simplifier<'a>,
    action: &'a Action,
    problems: Problems,
    /// The nodes already searched for missing stats.
    searched: Vec<bool>,
    /// Each entry and stat reported as missing.
    reported: FxHashSet<(Option<usize>, String)>,
}

impl<'a> Plan<'a> {
    /// `tactics` is as in [`Simplifier::tactics`].
    pub fn new(
        ruleset: &'a Ruleset,
        encounter: &'a FightState,
        caster: usize,
        action: &'a Action,
        tactics: Option<Vec<(VariableId, Value)>>,
    ) -> Result<Self> {
        let mut simplifier = Simplifier::new(ruleset, encounter, caster, Some(action));
        simplifier.tactics = tactics;
        Self::of(simplifier, action)
    }

    /// The plan for the action that `simplifier` was made for, within its fuel.
    pub fn of(simplifier: Simplifier<'a>, action: &'a Action) -> Result<Self> {
        let (problems, searched, reported) = Default::default();
        let mut planner = Planner { simplifier, action, problems, searched, reported };
        planner.requirements()?;
        let targets = planner.order();
        let frame = planner.simplifier.frame(None, &[]);
        let afterwards = FoldedRules {
            rules: planner.rules(&action.afterwards, frame, false),
            tallies: Vec::new(),
        };
        let (order, kinds) = planner.kinds(&targets);
        for term in kinds.iter().chain([&afterwards]).flat_map(FoldedRules::terms) {
            planner.find_missing(term);
        }
        if planner.simplifier.fuel == 0 && planner.problems.0.is_empty() {
            planner.stopped(
                Stop::Fault(Box::new(Fault { expr: action.targets, kind: FaultKind::TooMuchWork })),
                None,
            );
        }
        let Planner { simplifier, mut problems, .. } = planner;
        diagnostic::sort(&mut problems.0);
        problems.or(Self { simplifier, action, order, kinds, afterwards })
    }

    /// The defaults that stood in for stats, as `caster.energy = positive`.
    pub fn assumed(&self) -> Vec<Assumption> {
        let ruleset = self.simplifier.program.ruleset;
        let default = |stat: &Stat| Some(&ruleset.exprs[*ruleset.exprs[stat.read].args.first()?]);
        // That a creature begins with all it can spend, and how much that is, goes without saying.
        let is_spent = |stat: &&Stat| !stat.resets.is_empty() || stat.falls_to.is_some();
        let fills = |id| {
            ruleset
                .stats
                .iter()
                .filter(is_spent)
                .filter_map(default)
                .any(|full| full.kind == ExprKind::Stat(id))
        };
        let describe = |(id, stat): (usize, &Stat)| {
            let value = self.simplifier.defaults[id].filter(|&value| value != Value::None)?;
            let formula = default(stat).filter(|_| !is_spent(&stat) && !fills(id))?;
            let varies = formula.reads.has(Reads::UNDEAD);
            let value =
                if varies { Assumed::of_formula(&formula.span) } else { Assumed::Value(value) };
            Some(Assumption { owner: Some(stat.owner), name: stat.name.to_string(), value })
        };
        ruleset.stats.iter().enumerate().filter_map(describe).collect()
    }
}

impl Planner<'_> {
    fn requirements(&mut self) -> Result<()> {
        let (encounter, caster) = (self.simplifier.encounter, self.simplifier.caster);
        for requirement in &self.action.requirements {
            let frame = self.simplifier.frame(None, &[]);
            let term = self.simplifier.fold(requirement.condition, frame);
            if self.settle(term, None) == Some(Value::NO) {
                let message = format!(
                    "{} cannot {}: {}",
                    encounter.casters[caster].label(),
                    self.action.name,
                    requirement.refusal
                );
                let problem = Diagnostic::error(Code::Refused, message)
                    .at(encounter.span(Owner::Caster, caster), "this caster")
                    .at(
                        &self.simplifier.program.ruleset.exprs[requirement.condition].span,
                        "does not meet this requirement",
                    )
                    .help(
                        "change the caster or the action, or lift the requirement in a house rule",
                    );
                return Err(problem.into());
            }
        }
        Ok(())
    }

    /// The value of a term that must be known before the dice. If it is not, reports why.
    fn settle(&mut self, term: Term, undead: Option<usize>) -> Option<Value> {
        match self.simplifier.blind(|evaluator| evaluator.eval(term)) {
            Ok(value) => return Some(value),
            Err(Stop::Fault(fault)) if matches!(fault.kind, FaultKind::Missing(_)) => {
                self.find_missing(term);
            }
            Err(stop) => self.stopped(stop, undead),
        }
        None
    }

    fn stopped(&mut self, stop: Stop, undead: Option<usize>) {
        if self.problems.0.len() < ENOUGH_PROBLEMS {
            self.problems.0.extend(self.simplifier.stopped(stop, undead).0);
        }
    }

    /// Reports each stat that `term` may need and the encounter lacks.
    fn find_missing(&mut self, term: Term) {
        let Some(id) = term.node() else { return };
        self.searched.resize(self.simplifier.program.nodes.len(), false);
        if std::mem::replace(&mut self.searched[id], true)
            || self.problems.0.len() >= ENOUGH_PROBLEMS
        {
            return;
        }
        let (ruleset, encounter) = (self.simplifier.program.ruleset, self.simplifier.encounter);
        let node = &self.simplifier.program.nodes[id];
        if let NodeKind::Missing(undead) = node.kind {
            let problem = Fault { expr: node.expr, kind: FaultKind::Missing(undead) }.report(
                ruleset,
                encounter,
                self.simplifier.caster,
                None,
            );
            if self.reported.insert((
                undead.map(|at| encounter.undead[at].origin.entry),
                problem.message.clone(),
            )) {
                self.problems.push(problem);
            }
            return;
        }
        for index in 0..node.args.len() {
            self.find_missing(self.simplifier.program.nodes[id].args[index]);
        }
    }

    /// The targets, sorted. Ties keep the encounter's order.
    fn order(&mut self) -> Vec<usize> {
        let targets = self.simplifier.targets();
        for &(index, included) in
            targets.iter().filter(|target| target.1 != Term::Value(Value::YES))
        {
            if self.settle(included, Some(index)).is_some()
                && let Err(stop) = self
                    .simplifier
                    .blind(|evaluator| evaluator.truth(included, self.action.targets))
            {
                self.stopped(stop, Some(index));
            }
        }
        let order = targets.iter().map(|target| target.0).collect();
        self.action
            .order
            .iter()
            .rev()
            .fold(order, |order, &(key, descending)| self.sorted(&order, key, descending))
    }

    /// `targets` by one key. Only the distinct values are compared, and ties stay as they were.
    fn sorted(&mut self, targets: &[usize], key: ExprId, descending: bool) -> Vec<usize> {
        let classes = Classes::new(
            self.simplifier.program.ruleset,
            [key],
            &self.simplifier.encounter.undead,
            targets.iter().copied(),
        );
        let value = |&first: &usize| {
            let frame = self.simplifier.frame(Some(first), &[]);
            let term = self.simplifier.fold(key, frame);
            let value = self.settle(term, Some(first)).unwrap_or(Value::NO);
            if let (Err(stop), false) = (number(value, key), matches!(value, Value::Truth(_))) {
                self.stopped(stop, Some(first));
            }
            value
        };
        let values: Vec<Value> = classes.firsts.iter().map(value).collect();
        let mut distinct = values.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let rank = |value: &Value| {
            let below = distinct.partition_point(|other| other < value);
            if descending { distinct.len() - 1 - below } else { below }
        };
        let ranks: Vec<usize> = values.iter().map(rank).collect();
        let mut starts = vec![0; distinct.len() + 1];
        for &class in &classes.of {
            starts[ranks[class] + 1] += 1;
        }
        for rank in 1..starts.len() {
            starts[rank] += starts[rank - 1];
        }
        let mut sorted = vec![0; targets.len()];
        for (&target, &class) in targets.iter().zip(&classes.of) {
            sorted[starts[ranks[class]]] = target;
            starts[ranks[class]] += 1;
        }
        sorted
    }

    /// Folds the rules once for each class of targets, and gives each target its kind.
    fn kinds(&mut self, targets: &[usize]) -> (Vec<(usize, usize)>, Vec<FoldedRules>) {
        let action = self.action;
        let rules = action.rules.iter().chain(&action.afterwards).flat_map(Rule::formulas);
        let formulas = rules.chain(action.lasting.iter().flat_map(Lasting::formulas));
        let classes = Classes::new(
            self.simplifier.program.ruleset,
            formulas,
            &self.simplifier.encounter.undead,
            targets.iter().copied(),
        );
        let fold = |&first: &usize| {
            let frame = self.simplifier.frame(Some(first), &[]);
            self.rules(&action.rules, frame, true)
        };
        let folded: Vec<Vec<FoldedRule>> = classes.firsts.iter().map(fold).collect();
        // Only now is every fact about `earlier` known.
        let mut kinds: IndexSet<FoldedRules, FxBuildHasher> = IndexSet::default();
        let kind = |(&first, rules)| {
            kinds.insert_full(FoldedRules { rules, tallies: self.tallies(first) }).0
        };
        let kind_of: Vec<usize> = classes.firsts.iter().zip(folded).map(kind).collect();
        let order =
            targets.iter().zip(&classes.of).map(|(&target, &class)| (target, kind_of[class]));
        (order.collect(), kinds.into_iter().collect())
    }

    fn tallies(&mut self, undead: usize) -> Vec<Tally> {
        let mut tallies = Vec::new();
        for slot in self.simplifier.tallies.clone() {
            let place = &self.simplifier.program.slots[slot];
            let captured: Vec<Term> = place.key.iter().map(|&value| Term::Value(value)).collect();
            let Some(expr) = place.expr else { continue };
            if let ExprKind::Fact(fact, _) = self.simplifier.program.ruleset.exprs[expr].kind {
                tallies.extend(
                    self.simplifier.member(expr, undead, &captured).map(|member| Tally {
                        slot,
                        expr,
                        fact,
                        member,
                    }),
                );
            }
            self.simplifier.fuel = self.simplifier.fuel.saturating_sub(20);
            if self.simplifier.fuel == 0 {
                break;
            }
        }
        tallies
    }

    /// The rules that can be reached. With `first_only`, one that always matches hides the rest.
    fn rules(&mut self, rules: &[Rule], frame: Frame, first_only: bool) -> Vec<FoldedRule> {
        let mut folded = Vec::new();
        for (index, rule) in rules.iter().enumerate() {
            let when = self.simplifier.fold(rule.when, frame);
            let foregone = self.simplifier.program.foregone(when);
            if foregone == Some(false) {
                // It may still roll dice, which must be rolled in the same order.
                folded.extend(when.node().map(|_| FoldedRule {
                    index,
                    when,
                    outcome: when,
                    effects: SmallVec::new(),
                }));
                continue;
            }
            let outcome = self.simplifier.fold(rule.outcome, frame);
            let effects = rule
                .effects
                .iter()
                .flat_map(|effect| [&effect.amount].into_iter().chain(&effect.accounts));
            folded.push(FoldedRule {
                index,
                when,
                outcome,
                effects: effects.map(|&expr| self.simplifier.fold(expr, frame)).collect(),
            });
            self.check_lasting(outcome, frame);
            let gave_up = when.node().is_some_and(|node| {
                self.simplifier.program.nodes[node].kind == NodeKind::TooMuchWork
            });
            if (first_only && foregone == Some(true)) || gave_up {
                break;
            }
        }
        folded
    }

    /// A played attempt also needs the stats in its outcomes' durations and memories. Odds do not.
    fn check_lasting(&mut self, outcome: Term, frame: Frame) {
        if self.simplifier.tactics.is_some() || self.simplifier.fuel == 0 {
            return;
        }
        self.simplifier.fuel -= 1;
        let program = &self.simplifier.program;
        match outcome {
            Term::Value(Value::Word(name)) => {
                for formula in program
                    .ruleset
                    .outcome(name)
                    .iter()
                    .flat_map(|&id| self.action.lasting[id].formulas())
                {
                    let term = self.simplifier.fold(formula, frame);
                    self.find_missing(term);
                }
            }
            Term::Node(node) if program.nodes[node].kind == NodeKind::Apply(Op::If) => {
                for branch in [program.nodes[node].args[1], program.nodes[node].args[2]] {
                    self.check_lasting(branch, frame);
                }
            }
            _ => {}
        }
    }
}

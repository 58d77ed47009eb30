//! All that is settled before the dice: requirements, targets, order, and each target's rules.

mod kinds;
mod sure;
mod targets;

use rustc_hash::FxHashSet;

use super::alike::Classes;
use super::step::{FoldedLasting, FoldedRules};
use super::{
    Assumed, Assumption, Decision, Evaluated, Evaluator, Fault, FaultKind, Frame, Intent, NodeId,
    NodeKind, Program, Simplifier, Stop, Term,
};
use crate::base::{Code, Diagnostic, ENOUGH_PROBLEMS, Problems, Result, Value};
use crate::compile::{
    Action, Expr, ExprId, ExprKind, Legacy, Reads, Ruleset, Stat, StatId, VariableId,
};
use crate::state::FightState;

/// An attempt with nothing left to do but roll and choose.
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
    /// Whether a stat that the rules may come to must be there now.
    demands: bool,
    problems: Problems,
    /// The nodes already searched for missing stats.
    searched: FxHashSet<NodeId>,
    /// Each entry of the encounter, and what it was reported to lack.
    reported: FxHashSet<(Option<usize>, String)>,
    foresight: sure::Foresight,
}

impl<'a> Plan<'a> {
    /// `tactics` is as in [`Simplifier::tactics`].
    pub fn new(
        ruleset: &'a Ruleset,
        fight: &'a FightState,
        intent: &Intent<'a>,
        tactics: Option<Vec<(VariableId, Value)>>,
    ) -> Result<Self> {
        let mut simplifier = simplifier(ruleset, fight, intent);
        simplifier.tactics = tactics;
        Self::of(simplifier, intent.action)
    }

    /// The plan that asks for each choice. A stat that only another choice than the `likely` ones
    /// or the defaults would need is not missed until that choice is made, just as in the odds.
    pub fn to_play(
        ruleset: &'a Ruleset,
        fight: &'a FightState,
        intent: &Intent<'a>,
        likely: Vec<(VariableId, Value)>,
    ) -> Result<Self> {
        match Self::new(ruleset, fight, intent, None) {
            Err(problems) if problems.0.iter().all(|it| it.code == Code::MissingStat) => {
                Self::new(ruleset, fight, intent, Some(likely))?;
                Self::demanding(simplifier(ruleset, fight, intent), intent.action, false)
            }
            planned => planned,
        }
    }

    /// The plan for the action that `simplifier` was made for, within its fuel.
    pub fn of(simplifier: Simplifier<'a>, action: &'a Action) -> Result<Self> {
        Self::demanding(simplifier, action, true)
    }

    fn demanding(simplifier: Simplifier<'a>, action: &'a Action, demands: bool) -> Result<Self> {
        let mut planner = Planner {
            simplifier,
            action,
            demands,
            problems: Problems::default(),
            searched: FxHashSet::default(),
            reported: FxHashSet::default(),
            foresight: sure::Foresight::new(),
        };
        // A requirement may ask about the targets, and so about those who are picked.
        let picked = action.pick.as_ref().map(|pick| planner.picked(pick));
        planner.requirements()?;
        let targets = picked.unwrap_or_else(|| planner.targets());
        planner.finish(&targets)
    }

    pub fn program(&self) -> &Program<'a> {
        &self.simplifier.program
    }

    pub fn ruleset(&self) -> &'a Ruleset {
        self.simplifier.ruleset()
    }

    /// The rules of each kind, and last the `afterwards` lines.
    pub fn all_kinds(&self) -> impl Iterator<Item = &FoldedRules> {
        self.kinds.iter().chain([&self.afterwards])
    }

    /// The index in [`Self::all_kinds`] of the rules for `place` in the order.
    pub fn kind_at(&self, place: usize) -> usize {
        self.order.get(place).map_or(self.kinds.len(), |&(_, kind)| kind)
    }

    /// Decides the target at `place` in the order.
    pub fn decide(&self, evaluator: &mut Evaluator, place: usize) -> Evaluated<Decision> {
        let (_, kind) = self.order[place];
        evaluator.decide(&self.kinds[kind], &self.action.rules)
    }

    /// Decides the `afterwards` lines.
    pub fn conclude(&self, evaluator: &mut Evaluator) -> Evaluated<Vec<Decision>> {
        evaluator.afterwards(&self.afterwards, &self.action.afterwards)
    }

    /// What the effects of every rule and line amount to, and the times and memories of outcomes.
    pub fn amounts(&self) -> impl Iterator<Item = Term> {
        let kinds = self.kinds.iter().map(|kind| (kind, &self.action.rules));
        kinds.chain([(&self.afterwards, &self.action.afterwards)]).flat_map(|(kind, rules)| {
            let effects = kind.rules.iter().flat_map(|rule| rule.effects(&rules[rule.index]));
            let lasting = kind.lasting.iter().flat_map(FoldedLasting::terms);
            effects.map(|(_, amount, _)| amount).chain(lasting)
        })
    }

    /// The undead at `place` in the order. After the last comes none, for the `afterwards` lines.
    pub fn undead_at(&self, place: usize) -> Option<usize> {
        self.order.get(place).map(|&(undead, _)| undead)
    }

    /// The defaults that stood in for stats, as `caster.energy = positive`.
    pub fn assumed(&self) -> Vec<Assumption> {
        let ruleset = self.ruleset();
        // That a creature begins with all it can spend, and how much that is, goes without saying.
        let is_spent = |stat: &Stat| !stat.resets.is_empty() || stat.falls_to.is_some();
        let spent = ruleset.stats.iter().filter(|stat| is_spent(stat));
        let full_amounts: Vec<ExprKind> =
            spent.filter_map(|stat| Some(default_of(ruleset, stat)?.kind)).collect();
        let describe = |(id, stat): (StatId, &Stat)| {
            let value = self.simplifier.premises.defaults[id]?;
            if value == Value::None || is_spent(stat) || full_amounts.contains(&ExprKind::Stat(id))
            {
                return None;
            }
            let formula = default_of(ruleset, stat)?;
            let value = if formula.reads.has(Reads::UNDEAD) {
                Assumed::of_formula(&formula.span)
            } else {
                Assumed::Value(value)
            };
            Some(Assumption { owner: Some(stat.owner), name: stat.name.to_string(), value })
        };
        StatId::each(&ruleset.stats).filter_map(describe).collect()
    }
}

/// The simplifier for an intent, to be set up and given to [`Plan::of`].
pub fn simplifier<'a>(
    ruleset: &'a Ruleset,
    fight: &'a FightState,
    intent: &Intent<'a>,
) -> Simplifier<'a> {
    let mut simplifier = Simplifier::new(ruleset, fight, intent.caster, Some(intent.action));
    simplifier.aim.clone_from(&intent.aim);
    simplifier
}

fn default_of<'r>(ruleset: &'r Ruleset, stat: &Stat) -> Option<&'r Expr> {
    Some(&ruleset.exprs[*ruleset.exprs[stat.read].args.first()?])
}

impl Planner<'_> {
    fn requirements(&mut self) -> Result<()> {
        let action = self.action;
        let ruleset = self.simplifier.ruleset();
        let caster = &self.simplifier.fight.casters[self.simplifier.caster];
        let refusal = |reason: &str| {
            let message = format!("{} cannot {}: {reason}", caster.label(), action.name);
            Diagnostic::error(Code::Refused, message).at(&caster.origin.span, "this caster")
        };
        if let Some(fate) = caster.fate(ruleset).filter(|_| action.legacy() == Legacy::Nothing) {
            let fate = ruleset.outcomes[fate].name;
            let help = format!("`{fate}` is final; in a fight, `clear` takes it off");
            return Err(refusal(&format!("the caster is {fate}")).help(help).into());
        }
        for requirement in &action.requirements {
            if self.value(requirement.condition, None) != Some(Value::NO) {
                continue;
            }
            let condition = &ruleset.exprs[requirement.condition];
            return Err(refusal(&requirement.refusal)
                .at(&condition.span, "does not meet this requirement")
                .help("change the caster or the action, or lift the requirement in a house rule")
                .into());
        }
        Ok(())
    }

    fn classes(&self, formulas: impl IntoIterator<Item = ExprId>, targets: &[usize]) -> Classes {
        let undead = &self.simplifier.fight.undead;
        Classes::new(self.simplifier.ruleset(), formulas, undead, targets.iter().copied())
    }

    /// The [settled](Self::settle) value of a formula, for one undead or for all.
    fn value(&mut self, expr: ExprId, undead: Option<usize>) -> Option<Value> {
        let frame = undead.map_or(Frame::SHARED, |_| self.simplifier.frame(undead, &[]));
        let term = self.simplifier.fold(expr, frame);
        self.settle(term, undead)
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

    fn fail(&mut self, expr: ExprId, kind: FaultKind, undead: Option<usize>) {
        self.stopped(Stop::Fault(Box::new(Fault { expr, kind })), undead);
    }

    fn stopped(&mut self, stop: Stop, undead: Option<usize>) {
        if self.problems.0.len() < ENOUGH_PROBLEMS {
            self.problems.0.extend(self.simplifier.stopped(stop, undead).0);
        }
    }

    /// Reports each stat that `term` may need and the encounter lacks.
    fn find_missing(&mut self, term: Term) {
        let Some(id) = term.node().filter(|_| self.demands) else { return };
        if !self.searched.insert(id) || self.problems.0.len() >= ENOUGH_PROBLEMS {
            return;
        }
        let node = &self.simplifier.program.nodes[id];
        let NodeKind::Missing(undead) = node.kind else {
            return node.args.clone().into_iter().for_each(|arg| self.find_missing(arg));
        };
        let entry = undead.map(|at| self.simplifier.fight.undead[at].origin.entry);
        let fault = Fault { expr: node.expr, kind: FaultKind::Missing(undead) };
        for problem in self.simplifier.failed(&fault, None).0 {
            if self.reported.insert((entry, problem.message.clone())) {
                self.problems.push(problem);
            }
        }
    }
}

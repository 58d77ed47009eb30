//! Works out all of a formula that needs no dice, by calling the evaluator on each known part.
//!
//! For a ghoul and a level 3 cleric, `check + level - dc >= 0` folds to `check + 3 - 15 >= 0`.
//! A part that fails stays as it is, and is an error only if a driver reaches it.

mod facts;
mod memories;

pub use memories::recall;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::evaluator::WORTH_KEEPING;
use super::program::{Slot, Terms, USUAL_SIZE};
use super::{
    Aim, Evaluated, Evaluator, Fault, Node, NodeId, NodeKind, Program, SlotId, Stop, Term,
};
use crate::base::{Code, Diagnostic, Fuel, Problems, Result, Value, limits};
use crate::compile::{
    Action, ExprId, ExprKind, Op, OutcomeId, Owner, Reads, Ruleset, Scope, StatId, VariableId,
};
use crate::state::{Creature, FightState};
use crate::syntax::ast::Operator;

/// The fuel for a node that stays in the program, which costs memory as well as time.
pub const PER_KEPT_NODE: u64 = 20;

/// Folds formulas for one caster in one fight.
pub struct Simplifier<'a> {
    pub program: Program<'a>,
    pub fight: &'a FightState,
    pub caster: usize,
    /// Whose `targets` facts mean. With none, there are no targets.
    pub action: Option<&'a Action>,
    pub aim: Option<Aim>,
    /// For odds, what the player always chooses, beyond defaults. With none, each choice is asked.
    pub tactics: Option<Vec<(VariableId, Value)>>,
    /// The facts about `earlier` met so far.
    pub tallies: Vec<SlotId>,
    pub premises: Premises,
    /// How far the facts that were folded turn on who else is there.
    pub sway: Sway,
    /// Whether odds must tell apart how long outcomes last, and what they remember.
    pub follows_on: bool,
    /// How many more parts of formulas may be worked out.
    pub fuel: Fuel,
    /// For each formula that took some work, the last frame that it was folded in and its term.
    folded: FxHashMap<ExprId, (usize, Term)>,
    frames: usize,
    groups: facts::Groups,
}

/// What a formula can tell about the undead of a fight, beyond the one in hand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sway {
    Nothing,
    /// Whether there is any of each sort.
    Presence,
    /// How many there are of each.
    Counts,
}

/// What folding has taken for granted.
#[derive(Clone)]
pub struct Premises {
    /// By stat, the default that was last used for it.
    pub defaults: Vec<Option<Value>>,
    /// The choices that were settled by their tactic or default.
    pub settled: Vec<ExprId>,
}

/// The creature that `undead` means, and the values brought into the fact about it.
#[derive(Clone, Copy)]
pub struct Frame<'t> {
    undead: Option<usize>,
    captured: &'t [Term],
    id: usize,
}

impl Frame<'_> {
    /// The frame of all that is the same for every creature.
    pub const SHARED: Frame<'static> = Frame { undead: None, captured: &[], id: 0 };
}

impl<'a> Simplifier<'a> {
    pub fn new(
        ruleset: &'a Ruleset,
        fight: &'a FightState,
        caster: usize,
        action: Option<&'a Action>,
    ) -> Self {
        Self {
            program: Program::new(ruleset),
            fight,
            caster,
            action,
            aim: None,
            tactics: None,
            tallies: Vec::new(),
            sway: Sway::Nothing,
            follows_on: false,
            premises: Premises { defaults: vec![None; ruleset.stats.len()], settled: Vec::new() },
            fuel: Fuel::new(limits::ATTEMPT_WORK),
            folded: FxHashMap::with_capacity_and_hasher(USUAL_SIZE, FxBuildHasher),
            frames: 0,
            groups: facts::Groups::default(),
        }
    }

    pub fn ruleset(&self) -> &'a Ruleset {
        self.program.ruleset
    }

    pub fn frame<'t>(&mut self, undead: Option<usize>, captured: &'t [Term]) -> Frame<'t> {
        self.frames += 1;
        Frame { undead, captured, id: self.frames }
    }

    /// Burns fuel, and says whether any is left.
    pub fn burn(&mut self, steps: u64) -> bool {
        self.fuel.outlasts(steps)
    }

    /// The value of a formula that needs no dice.
    pub fn value(&mut self, expr: ExprId, undead: Option<usize>) -> Result<Value> {
        let frame = self.frame(undead, &[]);
        let term = self.fold(expr, frame);
        let result = self.blind(|evaluator| evaluator.eval(term));
        result.map_err(|stop| self.stopped(stop, undead))
    }

    /// Runs the evaluator with no rolls made.
    pub fn blind<T>(&mut self, run: impl FnOnce(&mut Evaluator) -> Evaluated<T>) -> Evaluated<T> {
        run(&mut Evaluator::new(&self.program, &mut [], &mut self.fuel))
    }

    /// The report for a stop in a formula that must be known before the dice.
    pub fn stopped(&self, stop: Stop, undead: Option<usize>) -> Problems {
        let node = match stop {
            Stop::Fault(fault) => return self.failed(&fault, undead),
            Stop::Roll(node, _) | Stop::Choose(node) => &self.program.nodes[node],
        };
        Diagnostic::error(Code::CannotDepend, "this value is not known before the dice are rolled")
            .at(&self.ruleset().exprs[node.expr].span, "it depends on this")
            .help("use a value that depends on stats alone")
            .into()
    }

    /// The report of a fault that was met while deciding `undead`.
    pub fn failed(&self, fault: &Fault, undead: Option<usize>) -> Problems {
        fault.report(self.ruleset(), self.fight, self.caster, undead).into()
    }

    /// What is left of a formula. One that many others share is folded once in each frame.
    pub fn fold(&mut self, id: ExprId, frame: Frame) -> Term {
        let is_worth_a_look = !self.ruleset().exprs[id].args.is_empty();
        if is_worth_a_look
            && let Some(&(_, term)) = self.folded.get(&id).filter(|(last, _)| *last == frame.id)
        {
            return term;
        }
        let before = self.fuel.left();
        if !self.burn(1) {
            return self.leaf(id, NodeKind::TooMuchWork);
        }
        let term = self.fold_afresh(id, frame);
        if before - self.fuel.left() >= WORTH_KEEPING {
            self.folded.insert(id, (frame.id, term));
        }
        term
    }

    fn fold_afresh(&mut self, id: ExprId, frame: Frame) -> Term {
        let expr = &self.ruleset().exprs[id];
        match expr.kind {
            ExprKind::Constant(value) => Term::Value(value),
            ExprKind::Named(_) if !expr.reads.has(Reads::UNDEAD) => {
                self.fold(expr.body(), Frame::SHARED)
            }
            ExprKind::Named(_) | ExprKind::Changed | ExprKind::Call(_) => {
                self.fold(expr.body(), frame)
            }
            ExprKind::Stat(stat) => self.stat(id, stat, frame),
            ExprKind::Carries { owner, outcome, by_caster } => {
                Term::Value(Value::Truth(self.carries(owner, outcome, by_caster, frame)))
            }
            ExprKind::Memory(outcome, memory) => self.memory(id, outcome, memory, frame),
            ExprKind::Apply(op) => self.apply(id, op, frame),
            ExprKind::Dice(variable, _)
            | ExprKind::Budget(variable)
            | ExprKind::Choice(variable) => self.variable(id, variable, frame),
            ExprKind::Fact(fact, members) => self.fact(id, fact, members, frame),
            ExprKind::Captured(index) => frame.captured[index],
            ExprKind::Outcome => self.leaf(id, NodeKind::Outcome),
            ExprKind::Mistake => Term::Value(Value::None),
        }
    }

    fn leaf(&mut self, expr: ExprId, kind: NodeKind) -> Term {
        self.program.add(Node { expr, kind, args: SmallVec::new() })
    }

    fn keep(&mut self, node: Node) -> Term {
        self.burn(PER_KEPT_NODE);
        self.program.add(node)
    }

    /// The node's value if all its parts are known and the evaluator can finish it.
    fn finish(&mut self, node: Node) -> Term {
        if node.args.iter().all(|arg| arg.value().is_some())
            && let Ok(value) = self.blind(|evaluator| evaluator.node(NodeId::UNKEPT, &node))
        {
            return Term::Value(value);
        }
        self.keep(node)
    }

    /// Whom `caster` or `undead` means.
    fn creature(&self, owner: Owner, frame: Frame) -> Option<&'a Creature> {
        match owner {
            Owner::Caster => Some(&self.fight.casters[self.caster]),
            Owner::Undead => Some(&self.fight.undead[frame.undead?]),
        }
    }

    fn carries(&self, owner: Owner, outcome: OutcomeId, by_caster: bool, frame: Frame) -> bool {
        let condition = self.creature(owner, frame).and_then(|it| it.condition(outcome));
        condition.is_some_and(|it| !by_caster || self.fight.causer(it) == Some(self.caster))
    }

    fn stat(&mut self, id: ExprId, stat: StatId, frame: Frame) -> Term {
        let declared = &self.ruleset().stats[stat];
        if let Some(given) = self.creature(declared.owner, frame).and_then(|it| it.stats[stat]) {
            return Term::Value(given);
        }
        let Some(&default) = self.ruleset().exprs[id].args.first() else {
            let lacking = frame.undead.filter(|_| declared.owner == Owner::Undead);
            return self.leaf(id, NodeKind::Missing(lacking));
        };
        let term = self.fold(default, frame);
        if term.value().is_some_and(|value| value != Value::None && !declared.allows(value)) {
            let kind = NodeKind::BadDefault(stat);
            return self.keep(Node { expr: default, kind, args: smallvec![term] });
        }
        self.premises.defaults[stat] = term.value();
        term
    }

    /// A branch that cannot be reached is not folded, so its stats are not needed.
    fn apply(&mut self, id: ExprId, op: Op, frame: Frame) -> Term {
        let expr = &self.ruleset().exprs[id];
        let [first] = expr.operands().map(|part| self.fold(part, frame));
        let mut args: Terms = smallvec![first];
        match (op, self.program.foregone(first)) {
            (Op::If, Some(holds)) => {
                let [_, then, otherwise] = expr.operands();
                let taken = self.fold(if holds { then } else { otherwise }, frame);
                if first.value().is_some() {
                    return taken;
                }
                args.extend([taken, taken]);
            }
            (Op::Binary(Operator::And), Some(false)) => args.push(Term::Value(Value::NO)),
            (Op::Binary(Operator::Or), Some(true)) => args.push(Term::Value(Value::YES)),
            _ => args.extend(expr.args.iter().skip(1).map(|&part| self.fold(part, frame))),
        }
        self.finish(Node { expr: id, kind: NodeKind::Apply(op), args })
    }

    /// Dice, a budget or a choice, with the slot that holds it for this creature.
    fn variable(&mut self, id: ExprId, variable: VariableId, frame: Frame) -> Term {
        let expr = &self.ruleset().exprs[id];
        let mut args: Terms = expr.args.iter().map(|&arg| self.fold(arg, frame)).collect();
        if let (ExprKind::Choice(_), Some(tactics)) = (expr.kind, &self.tactics) {
            if let Some(&(_, always)) = tactics.iter().find(|(choice, _)| *choice == variable)
                && let [default, ..] = &mut args[..]
            {
                *default = Term::Value(always);
            }
            if !self.premises.settled.contains(&id) {
                self.premises.settled.push(id);
            }
            return self.finish(Node { expr: id, kind: NodeKind::Choice(None, variable), args });
        }
        let mut key = SmallVec::new();
        if let Scope::EachValue(stat) = self.ruleset().variables[variable].scope {
            match self.fold(stat, frame) {
                Term::Value(Value::None) => {
                    return self.leaf(stat, NodeKind::Missing(frame.undead));
                }
                Term::Value(value) => key.push(value),
                failed @ Term::Node(_) => return failed,
            }
        }
        let slot = self.program.slot(Slot { expr: Some(id), variable: Some(variable), key });
        let node = |kind| Node { expr: id, kind, args };
        match expr.kind {
            ExprKind::Dice(_, notation) => self.finish(node(NodeKind::Dice(slot, notation))),
            ExprKind::Budget(_) => self.keep(node(NodeKind::Budget(slot))),
            _ => self.keep(node(NodeKind::Choice(Some(slot), variable))),
        }
    }
}

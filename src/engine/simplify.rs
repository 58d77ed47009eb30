//! Works out all of a formula that needs no dice, by calling the evaluator on each known part.
//!
//! For a ghoul and a level 3 cleric, `check + level - dc >= 0` folds to `check + 3 - 15 >= 0`.
//! A part that fails stays as it is, and is an error only if a driver reaches it.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::alike::Classes;
use super::eval::{Evaluated, Evaluator, Stop, is_settled, of_nobody};
use super::program::{Node, NodeKind, Program, Slot, SlotId, Term};
use crate::base::code::Code;
use crate::base::diagnostic::{Problems, Result};
use crate::base::limits;
use crate::base::number::Number;
use crate::base::value::Value;
use crate::compile::Ruleset;
use crate::compile::expr::{Expr, ExprId, ExprKind, Fact, Op};
use crate::compile::ruleset::{Action, OutcomeId, Scope, VariableId};
use crate::compile::stats::{Owner, StatId};
use crate::compile::types::Reads;
use crate::state::FightState;
use crate::syntax::ast::{Duration, Members, Operator};

type Terms = SmallVec<[Term; 3]>;

/// Folds formulas for one caster in one encounter.
pub struct Simplifier<'a> {
    pub program: Program<'a>,
    pub encounter: &'a FightState,
    pub caster: usize,
    /// Whose `targets` facts mean. With none, there are no targets.
    pub action: Option<&'a Action>,
    /// For odds, what the player always chooses, beyond defaults. With none, each choice is asked.
    pub tactics: Option<Vec<(VariableId, Value)>>,
    /// The facts about `earlier` met so far.
    pub tallies: Vec<SlotId>,
    /// By stat, the default that was last used for it.
    pub defaults: Vec<Option<Value>>,
    /// The choices that were settled by their tactic or default.
    pub settled: Vec<ExprId>,
    /// How many more parts of formulas may be worked out.
    pub fuel: u64,
    /// By definition, its term and the frame that it holds for.
    memo: Vec<(usize, Term)>,
    frames: usize,
    facts: FxHashMap<(ExprId, Terms), Term>,
    members: FxHashMap<ExprId, Rc<[(usize, i64)]>>,
    targets: Option<Rc<[(usize, Term)]>>,
}

/// The creature that `undead` means.
#[derive(Clone, Copy)]
pub struct Frame<'t> {
    pub undead: Option<usize>,
    pub captured: &'t [Term],
    id: usize,
}

/// The frame of definitions that are the same for every creature.
const EVERY_FRAME: usize = usize::MAX;

impl<'a> Simplifier<'a> {
    pub fn new(
        ruleset: &'a Ruleset,
        encounter: &'a FightState,
        caster: usize,
        action: Option<&'a Action>,
    ) -> Self {
        Self {
            program: Program::new(ruleset),
            encounter,
            caster,
            action,
            tactics: None,
            tallies: Vec::new(),
            defaults: vec![None; ruleset.stats.len()],
            settled: Vec::new(),
            fuel: limits::ATTEMPT_WORK,
            memo: vec![(0, Term::Value(Value::None)); ruleset.definitions.len()],
            frames: 0,
            facts: FxHashMap::default(),
            members: FxHashMap::default(),
            targets: None,
        }
    }

    pub fn frame<'t>(&mut self, undead: Option<usize>, captured: &'t [Term]) -> Frame<'t> {
        self.frames += 1;
        Frame { undead, captured, id: self.frames }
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
        run(&mut Evaluator { program: &self.program, state: &mut [], fuel: &mut self.fuel })
    }

    /// The report for a stop that the driver cannot answer.
    pub fn stopped(&self, stop: Stop, undead: Option<usize>) -> Problems {
        stop.report(&self.program, self.encounter, self.caster, undead)
    }

    /// The report of a fault that was met while deciding `undead`.
    pub fn failed(&self, fault: &super::fault::Fault, undead: Option<usize>) -> Problems {
        fault.report(self.program.ruleset, self.encounter, self.caster, undead).into()
    }

    pub fn fold(&mut self, id: ExprId, frame: Frame) -> Term {
        let expr = &self.program.ruleset.exprs[id];
        if self.fuel == 0 {
            return self.leaf(id, NodeKind::TooMuchWork);
        }
        self.fuel -= 1;
        match expr.kind {
            ExprKind::Constant(value) => Term::Value(value),
            ExprKind::Changed | ExprKind::Call(_) => self.fold(expr.args[0], frame),
            ExprKind::Named(definition) => {
                let holds_for = if expr.reads.has(Reads::UNDEAD) { frame.id } else { EVERY_FRAME };
                if self.memo[definition].0 != holds_for {
                    self.memo[definition] = (holds_for, self.fold(expr.args[0], frame));
                }
                self.memo[definition].1
            }
            ExprKind::Stat(stat) => self.stat(id, stat, frame),
            ExprKind::Carries { owner, outcome, by_caster } => {
                let index = if owner == Owner::Caster { Some(self.caster) } else { frame.undead };
                let condition =
                    index.and_then(|index| self.encounter.side(owner)[index].condition(outcome));
                let caused =
                    |condition| !by_caster || self.encounter.causer(condition) == Some(self.caster);
                Term::Value(Value::Truth(condition.is_some_and(caused)))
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

    /// The node's value if all its parts are known and the evaluator can finish it.
    fn finish(&mut self, node: Node) -> Term {
        if node.args.iter().all(|arg| arg.value().is_some())
            && let Ok(value) = self.blind(|evaluator| evaluator.node(0, &node))
        {
            return Term::Value(value);
        }
        // A node that stays costs memory too, so it counts for more.
        self.fuel = self.fuel.saturating_sub(20);
        self.program.add(node)
    }

    fn stat(&mut self, id: ExprId, stat: StatId, frame: Frame) -> Term {
        let ruleset = self.program.ruleset;
        let (creature, lacking) = match ruleset.stats[stat].owner {
            Owner::Caster => (Some(&self.encounter.casters[self.caster]), None),
            Owner::Undead => {
                (frame.undead.map(|index| &self.encounter.undead[index]), frame.undead)
            }
        };
        if let Some(value) = creature.and_then(|creature| creature.stats[stat]) {
            return Term::Value(value);
        }
        let Some(&default) = ruleset.exprs[id].args.first() else {
            return self.leaf(id, NodeKind::Missing(lacking));
        };
        let term = self.fold(default, frame);
        if term
            .value()
            .is_some_and(|value| value != Value::None && !ruleset.stats[stat].allows(value))
        {
            return self.program.add(Node {
                expr: default,
                kind: NodeKind::BadDefault(stat),
                args: smallvec![term],
            });
        }
        self.defaults[stat] = term.value();
        term
    }

    fn memory(
        &mut self,
        id: ExprId,
        outcome: OutcomeId,
        memory: Option<usize>,
        frame: Frame,
    ) -> Term {
        let (ruleset, encounter) = (self.program.ruleset, self.encounter);
        let condition = frame.undead.and_then(|index| encounter.undead[index].condition(outcome));
        let known = condition.and_then(|condition| {
            let (stated, formula, causer) = match (memory, ruleset.outcomes[outcome].lasts) {
                (Some(at), _) => {
                    let named = condition.by.as_ref().and_then(|_| encounter.causer(condition));
                    (condition.memories[at], ruleset.outcomes[outcome].memories[at].formula, named)
                }
                (None, Some(Duration::Rounds(rounds))) => {
                    (condition.rounds_left.map(Value::whole), rounds, encounter.causer(condition))
                }
                (None, _) => return Some(condition.rounds_left.map_or(Value::None, Value::whole)),
            };
            stated.or_else(|| recall(ruleset, encounter, formula, causer, frame.undead))
        });
        known.map_or_else(|| self.leaf(id, NodeKind::Missing(frame.undead)), Term::Value)
    }

    /// A branch that cannot be reached is not folded, so its stats are not needed.
    fn apply(&mut self, id: ExprId, op: Op, frame: Frame) -> Term {
        let parts = &self.program.ruleset.exprs[id].args;
        let first = self.fold(parts[0], frame);
        let lazy = matches!(op, Op::If | Op::Binary(Operator::And | Operator::Or));
        let args: Terms = match (op, if lazy { self.program.foregone(first) } else { None }) {
            (Op::If, Some(truth)) => {
                let taken = self.fold(parts[if truth { 1 } else { 2 }], frame);
                if first.value().is_some() {
                    return taken;
                }
                smallvec![first, taken, taken]
            }
            (Op::Binary(Operator::And), Some(truth @ false))
            | (Op::Binary(Operator::Or), Some(truth @ true)) => {
                smallvec![first, Term::Value(Value::Truth(truth))]
            }
            _ => {
                let mut args: Terms = smallvec![first];
                for &part in &parts[1..] {
                    args.push(self.fold(part, frame));
                }
                args
            }
        };
        self.finish(Node { expr: id, kind: NodeKind::Apply(op), args })
    }

    fn variable(&mut self, id: ExprId, variable: VariableId, frame: Frame) -> Term {
        let ruleset = self.program.ruleset;
        let Expr { kind, args, .. } = &ruleset.exprs[id];
        let mut args: Terms = args.iter().map(|&arg| self.fold(arg, frame)).collect();
        if let (ExprKind::Choice(_), Some(tactics)) = (kind, &self.tactics) {
            args[0] = tactics
                .iter()
                .find(|tactic| tactic.0 == variable)
                .map_or(args[0], |tactic| Term::Value(tactic.1));
            if !self.settled.contains(&id) {
                self.settled.push(id);
            }
            return self.finish(Node { expr: id, kind: NodeKind::Choice(None, variable), args });
        }
        let mut key = SmallVec::new();
        if let Scope::EachValue(stat) = ruleset.variables[variable].scope {
            match self.fold(stat, frame) {
                Term::Value(Value::None) => {
                    return self.leaf(stat, NodeKind::Missing(frame.undead));
                }
                Term::Value(value) => key.push(value),
                failed @ Term::Node(_) => return failed,
            }
        }
        let slot = self.program.slot(Slot { expr: Some(id), variable: Some(variable), key });
        match *kind {
            ExprKind::Dice(_, keep) => {
                self.finish(Node { expr: id, kind: NodeKind::Dice(slot, keep), args })
            }
            ExprKind::Budget(_) => {
                self.program.add(Node { expr: id, kind: NodeKind::Budget(slot), args })
            }
            _ => self.program.add(Node {
                expr: id,
                kind: NodeKind::Choice(Some(slot), variable),
                args,
            }),
        }
    }

    fn fact(&mut self, id: ExprId, fact: Fact, members: Members, frame: Frame) -> Term {
        let parts = &self.program.ruleset.exprs[id].args;
        let captured: Terms = parts[2..].iter().map(|&part| self.fold(part, frame)).collect();
        if members == Members::Earlier {
            if let Some(&failed) = captured.iter().find(|term| term.node().is_some()) {
                return failed;
            }
            let key = captured.iter().filter_map(|term| term.value()).collect();
            let known = self.program.slots.len();
            let slot = self.program.slot(Slot { expr: Some(id), variable: None, key });
            self.tallies.extend((slot == known).then_some(slot));
            return self.leaf(id, NodeKind::Tally(slot, fact));
        }
        if let Some(&known) = self.facts.get(&(id, captured.clone())) {
            return known;
        }
        let term = self.group(id, fact, members, &captured);
        self.facts.insert((id, captured), term);
        term
    }

    /// A member's `where` condition and value, for the fact `id`.
    pub fn member(&mut self, id: ExprId, undead: usize, captured: &[Term]) -> Option<[Term; 2]> {
        let (parts, frame) =
            (&self.program.ruleset.exprs[id].args, self.frame(Some(undead), captured));
        let filter = self.fold(parts[0], frame);
        (filter != Term::Value(Value::NO)).then(|| [filter, self.fold(parts[1], frame)])
    }

    /// The first and the size of each class in a fact's group, unless finding the targets failed.
    fn classes(&mut self, id: ExprId, members: Members) -> Result<Rc<[(usize, i64)]>, Term> {
        let (ruleset, undead) = (self.program.ruleset, &self.encounter.undead);
        let listed: Vec<usize> = if members == Members::Targets {
            let targets = self.targets();
            targets
                .iter()
                .map(|&(index, included)| included.value().map(|_| index).ok_or(included))
                .collect::<Result<_, _>>()?
        } else {
            (0..undead.len()).filter(|&index| undead[index].fate(ruleset).is_none()).collect()
        };
        self.fuel = self.fuel.saturating_sub(2 * listed.len() as u64);
        let classes = Classes::new(
            ruleset,
            ruleset.exprs[id].args[..2].iter().copied(),
            undead,
            listed.into_iter(),
        );
        let mut sized: Vec<(usize, i64)> = classes.firsts.iter().map(|&first| (first, 0)).collect();
        for class in classes.of {
            sized[class].1 += 1;
        }
        Ok(sized.into())
    }

    fn group(&mut self, id: ExprId, fact: Fact, members: Members, captured: &[Term]) -> Term {
        let classes = match self.members.get(&id) {
            Some(known) => Rc::clone(known),
            None => match self.classes(id, members) {
                Ok(classes) => Rc::clone(self.members.entry(id).or_insert(classes)),
                Err(failed) => return failed,
            },
        };
        let mut so_far = of_nobody(fact);
        let mut unknown: IndexMap<[Term; 2], i64, FxBuildHasher> = IndexMap::default();
        for &(first, times) in classes.iter() {
            let Some(member) = self.member(id, first, captured) else { continue };
            let known = member.iter().all(|term| term.value().is_some());
            match known.then(|| {
                self.blind(|evaluator| {
                    evaluator.gather(fact, id, so_far, member, Number::whole(times))
                })
            }) {
                Some(Ok(value)) if is_settled(fact, value) => return Term::Value(value),
                Some(Ok(value)) => so_far = value,
                _ => *unknown.entry(member).or_default() += times,
            }
            if self.fuel == 0 {
                return self.leaf(id, NodeKind::TooMuchWork);
            }
        }
        if unknown.is_empty() {
            return Term::Value(so_far);
        }
        let known = (so_far != Value::None).then_some(([Value::YES, so_far].map(Term::Value), 1));
        let triple = |(member, times): ([Term; 2], i64)| {
            [member[0], member[1], Term::Value(Value::whole(times))]
        };
        self.fuel = self.fuel.saturating_sub(20 * unknown.len() as u64);
        self.program.add(Node {
            expr: id,
            kind: NodeKind::Group(fact),
            args: known.into_iter().chain(unknown).flat_map(triple).collect(),
        })
    }

    /// The undead that are targeted, as listed. Each has `yes`, or the term that failed to say so.
    pub fn targets(&mut self) -> Rc<[(usize, Term)]> {
        if self.targets.is_none() {
            let (ruleset, undead) = (self.program.ruleset, &self.encounter.undead);
            let condition = self.action.map(|action| action.targets);
            let classes = Classes::new(ruleset, condition, undead, 0..undead.len());
            let included = |&first: &usize| {
                let (frame, present) =
                    (self.frame(Some(first), &[]), undead[first].fate(ruleset).is_none());
                condition
                    .filter(|_| present)
                    .map_or(Term::Value(Value::NO), |condition| self.fold(condition, frame))
            };
            let included: Vec<Term> = classes.firsts.iter().map(included).collect();
            let listed = classes.of.iter().map(|&class| included[class]).enumerate();
            self.targets =
                Some(listed.filter(|(_, included)| *included != Term::Value(Value::NO)).collect());
        }
        self.targets.clone().unwrap_or_default()
    }
}

/// A lasting outcome's duration or memory that an encounter leaves out, where that is no guess:
/// its formula needs no dice and no other outcome, and any caster that it reads is known.
pub fn recall(
    ruleset: &Ruleset,
    encounter: &FightState,
    formula: ExprId,
    causer: Option<usize>,
    undead: Option<usize>,
) -> Option<Value> {
    let reads = ruleset.exprs[formula].reads;
    let remembers = |&part: &ExprId| matches!(ruleset.exprs[part].kind, ExprKind::Memory(..));
    if reads.has(Reads::DICE.and(Reads::BUDGET).and(Reads::TARGETS))
        || (reads != Reads::NOTHING && ruleset.parts([formula]).iter().any(remembers))
    {
        return None;
    }
    let caster = causer.or((!reads.has(Reads::ENCOUNTER)).then_some(0))?;
    Simplifier::new(ruleset, encounter, caster, None).value(formula, undead).ok()
}

impl Stop {
    /// The report for a stop that the driver cannot answer.
    pub fn report(
        self,
        program: &Program,
        encounter: &FightState,
        caster: usize,
        undead: Option<usize>,
    ) -> Problems {
        match self {
            Self::Fault(fault) => fault.report(program.ruleset, encounter, caster, undead).into(),
            Self::Roll(node, _) | Self::Choose(node) => crate::base::diagnostic::Diagnostic::error(
                Code::CannotDepend,
                "this value is not known before the dice are rolled",
            )
            .at(&program.ruleset.exprs[program.nodes[node].expr].span, "it depends on this")
            .help("use a value that depends on stats alone")
            .into(),
        }
    }
}

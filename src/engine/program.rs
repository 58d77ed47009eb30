//! What is left of the formulas once everything known before the dice is worked out.

use std::fmt;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Serialize, Serializer};
use smallvec::SmallVec;

use crate::base::dice::Notation;
use crate::base::{Value, id};
use crate::compile::{ExprId, Fact, Op, Ruleset, Scope, StatId, Variable, VariableId};
use crate::syntax::ast::Operator;

id! {
    /// An index into `Program::nodes`.
    NodeId
}

id! {
    /// An index into `Program::slots`, and into a [`State`].
    SlotId
}

/// The slot that stands for the outcome just decided, so that what reads it is never folded.
pub const OUTCOME: SlotId = SlotId(0);

/// Room for the parts of a usual attempt, since a grid plans hundreds and growing takes time.
pub const USUAL_SIZE: usize = 28;

/// A value, or the work that remains to find it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Term {
    Value(Value),
    Node(NodeId),
}

pub type Terms = SmallVec<[Term; 3]>;

/// What one creature brings to a fact about a group.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Member {
    /// The `where` condition.
    pub filter: Term,
    pub value: Term,
}

/// Equal nodes are stored once, so creatures with the same remaining work have equal terms.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Node {
    /// The formula that it is left of.
    pub expr: ExprId,
    pub kind: NodeKind,
    pub args: Terms,
}

/// What a node does, and what its parts are.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum NodeKind {
    Apply(Op),
    /// The notation's numbers.
    Dice(SlotId, Notation),
    /// What it starts at.
    Budget(SlotId),
    /// Its parts are as in the formula. With no slot, the default is taken.
    Choice(Option<SlotId>, VariableId),
    /// A running fact about `earlier`.
    Tally(SlotId, Fact),
    Outcome,
    /// For each distinct member: its `where` condition, its value, and how many there are like it.
    Group(Fact),
    /// A stat or memory that the undead at this index lacks, or with no index the caster.
    Missing(Option<usize>),
    /// A default that comes to a value that this stat cannot have.
    BadDefault(StatId),
    /// The work limit was reached here.
    TooMuchWork,
}

/// One place in the [`State`].
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Slot {
    /// The dice, budget, choice or fact that it holds. The outcome's slot has none.
    pub expr: Option<ExprId>,
    pub variable: Option<VariableId>,
    /// The value of the stat that it is `for each` of, or the values that a fact captured.
    pub key: SmallVec<[Value; 1]>,
}

/// Everything that changes during an attempt: rolls and choices made, budgets, running facts.
pub type State = [Option<Value>];
pub type Slots = Vec<Option<Value>>;

/// The nodes and slots of one attempt.
pub struct Program<'a> {
    pub ruleset: &'a Ruleset,
    /// A part always comes before the whole.
    pub nodes: IndexSet<Node, FxBuildHasher>,
    /// Whatever a slot's start or dice read comes before it.
    pub slots: IndexSet<Slot, FxBuildHasher>,
    /// The slots that are emptied after each creature.
    pub own: Vec<SlotId>,
}

impl<'a> Program<'a> {
    pub fn new(ruleset: &'a Ruleset) -> Self {
        let outcome = Slot { expr: None, variable: None, key: SmallVec::new() };
        Self {
            ruleset,
            nodes: IndexSet::with_capacity_and_hasher(USUAL_SIZE, FxBuildHasher),
            slots: IndexSet::from_iter([outcome]),
            own: vec![OUTCOME],
        }
    }

    pub fn add(&mut self, node: Node) -> Term {
        Term::Node(NodeId(self.nodes.insert_full(node).0))
    }

    pub fn slot(&mut self, slot: Slot) -> SlotId {
        let own =
            slot.variable.is_some_and(|id| self.ruleset.variables[id].scope == Scope::EachUndead);
        let (id, new) = self.slots.insert_full(slot);
        let id = SlotId(id);
        if new && own {
            self.own.push(id);
        }
        id
    }

    /// The state before anything is rolled.
    pub fn blank_state(&self) -> Slots {
        vec![None; self.slots.len()]
    }

    /// The roll, budget or choice that a slot holds.
    pub fn variable(&self, slot: SlotId) -> Option<&'a Variable> {
        self.slots[slot].variable.map(|id| &self.ruleset.variables[id])
    }

    /// The slot of a roll, a budget or a choice.
    pub fn slot_of(&self, term: Term) -> Option<SlotId> {
        self.nodes[term.node()?].kind.slot()
    }

    pub fn slot_name(&self, slot: SlotId) -> SlotName {
        let name = self.variable(slot).map_or("", |variable| variable.name.as_str());
        SlotName { name, key: self.slots[slot].key.first().copied() }
    }

    /// Each answer under the name of its slot.
    pub fn named(&self, answers: &[(SlotId, Value)]) -> impl Iterator<Item = (String, Value)> {
        answers.iter().map(|&(slot, answer)| (self.slot_name(slot).to_string(), answer))
    }

    /// Whether a condition is sure to hold or to fail, though it may roll dice on the way.
    pub fn foregone(&self, term: Term) -> Option<bool> {
        let node = match term {
            Term::Value(Value::Truth(truth)) => return Some(truth),
            Term::Value(_) => return None,
            Term::Node(node) => &self.nodes[node],
        };
        let (decisive, right) = match (node.kind, &node.args[..]) {
            (NodeKind::Apply(Op::Not), &[only]) => return self.foregone(only).map(|truth| !truth),
            (NodeKind::Apply(Op::Binary(Operator::And)), &[_, right]) => (false, right),
            (NodeKind::Apply(Op::Binary(Operator::Or)), &[_, right]) => (true, right),
            _ => return None,
        };
        // Folding has put the result on the right whenever the left decides it.
        (right == Term::Value(Value::Truth(decisive))).then_some(decisive)
    }
}

impl NodeId {
    /// Stands for a node that is in no program, and that no driver will be asked about.
    pub const UNKEPT: Self = Self(0);
}

impl Node {
    /// The operands that are still to be worked out.
    pub fn parts(&self) -> impl Iterator<Item = NodeId> {
        self.args.iter().filter_map(|arg| arg.node())
    }

    /// Its first parts, to be given names: `let [left, right] = node.operands();`.
    pub fn operands<const N: usize>(&self) -> [Term; N] {
        std::array::from_fn(|at| self.args[at])
    }
}

impl Member {
    pub fn terms(self) -> [Term; 2] {
        [self.filter, self.value]
    }
}

impl Term {
    pub fn value(self) -> Option<Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    pub fn node(self) -> Option<NodeId> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }
}

impl NodeKind {
    /// The slot that it reads.
    pub fn slot(self) -> Option<SlotId> {
        match self {
            Self::Dice(slot, _) | Self::Budget(slot) | Self::Tally(slot, _) => Some(slot),
            Self::Choice(slot, _) => slot,
            Self::Outcome => Some(OUTCOME),
            _ => None,
        }
    }
}

/// Reads as `power`, or as `power for ghoul` if there is one for each kind.
#[derive(Clone, Copy, Debug)]
pub struct SlotName {
    pub name: &'static str,
    pub key: Option<Value>,
}

impl fmt::Display for SlotName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        self.key.map_or(Ok(()), |key| write!(f, " for {key}"))
    }
}

impl Serialize for SlotName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

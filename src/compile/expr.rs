//! Formulas with their names resolved. The engine gives them their meaning.

use smallvec::SmallVec;

use super::{DefinitionId, OutcomeId, Owner, Reads, StatId, TableId, Type, VariableId};
use crate::base::dice::{HandQuestion, Notation};
use crate::base::{Span, Value, Word, id};
use crate::syntax::ast::{Members, Operator};

id! {
    /// An index into `Ruleset::exprs`. A part always comes before the whole.
    ExprId
}

/// One part of a formula.
#[derive(Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
    /// Its parts, in the order that each kind lists.
    pub args: SmallVec<[ExprId; 3]>,
    pub ty: Type,
    pub reads: Reads,
    /// The [`stat_bit`] of each undead's stat that it can come to.
    pub stats: u64,
    /// Steps down to its deepest part.
    pub height: usize,
}

impl Expr {
    /// Its first parts, to be given names: `let [left, right] = expr.operands();`.
    pub fn operands<const N: usize>(&self) -> [ExprId; N] {
        std::array::from_fn(|at| self.args[at])
    }

    /// Whether it is a name, a change or a call, and so has the value of its [body](Self::body).
    pub fn stands_for_its_body(&self) -> bool {
        matches!(self.kind, ExprKind::Named(_) | ExprKind::Changed | ExprKind::Call(_))
    }

    /// What a name, a change or a call stands for, or what a budget starts at.
    pub fn body(&self) -> ExprId {
        self.args[0]
    }

    /// What a call was given.
    pub fn arguments(&self) -> &[ExprId] {
        &self.args[1..]
    }

    /// A fact's `where` condition.
    pub fn filter(&self) -> ExprId {
        self.args[0]
    }

    /// What a fact takes from each member of its group.
    pub fn gathered(&self) -> ExprId {
        self.args[1]
    }

    /// The formulas that a fact captured from outside its group.
    pub fn captured(&self) -> &[ExprId] {
        &self.args[2..]
    }
}

/// Stats can share a bit, which only makes a formula seem to read more than it does.
pub fn stat_bit(stat: StatId) -> u64 {
    1 << (stat.0 % 64)
}

/// What a formula does. The comment on each kind lists its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExprKind {
    Constant(Value),
    /// Its default, if it has one.
    Stat(StatId),
    Carries {
        owner: Owner,
        outcome: OutcomeId,
        by_caster: bool,
    },
    /// What a creature's lasting outcome remembers, or with no index its `rounds_left`.
    Memory(OutcomeId, Option<usize>),
    /// The definition's body.
    Named(DefinitionId),
    /// A changed formula, whose type also has the words of the one that it replaced.
    Changed,
    /// The function's body with the arguments put in, then the arguments.
    Call(Word),
    /// The operands.
    Apply(Op),
    /// The notation's numbers.
    Dice(VariableId, Notation),
    /// What it starts at.
    Budget(VariableId),
    /// Its default, then for a number its least and most, or when each word is on offer.
    Choice(VariableId),
    /// The `where` condition, the value, then each formula captured from outside the group.
    Fact(Fact, Members),
    /// One of the formulas that the innermost fact captured.
    Captured(usize),
    /// `outcome`, in a fact about `earlier`.
    Outcome,
    /// Stands in for a formula with a mistake.
    Mistake,
}

/// An operation on values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Binary(Operator),
    Not,
    Negate,
    If,
    Floor,
    Ceil,
    Round,
    Abs,
    Min,
    Max,
    Clamp,
    Part,
    /// One of the three numbers in a cell such as `2d6+1`, counting from 0.
    OfDice(u8),
    /// A question about a roll: its name, its dice, and for `showing` the face.
    Ask(HandQuestion),
    /// The keys follow the order of the table's axes.
    Lookup(TableId),
}

/// How a group's values are brought together. `count` is a total of ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    Total,
    Highest,
    Lowest,
    Any,
    All,
}

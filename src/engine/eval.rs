//! SHIM: the evaluator as the checker makes it, with a bare count for fuel. Delete this file once
//! the checker uses `evaluator::Evaluator::new` and `search::Search`.

pub use super::evaluator::{Evaluated, Stop, number};
use super::program::{Node, NodeId, Program, State, Term};
use super::step::{Decision, FoldedRules};
use crate::base::fuel::Fuel;
use crate::base::value::Value;
use crate::compile::ruleset::Rule;

pub struct Evaluator<'a> {
    pub program: &'a Program<'a>,
    pub state: &'a mut State,
    pub fuel: &'a mut u64,
}

macro_rules! delegate {
    ($($name:ident($($arg:ident: $type:ty),*) -> $result:ty;)*) => {$(
        pub fn $name(&mut self, $($arg: $type),*) -> Evaluated<$result> {
            let mut fuel = Fuel::new(*self.fuel);
            let result = super::evaluator::Evaluator::new(self.program, self.state, &mut fuel).$name($($arg),*);
            *self.fuel = fuel.left();
            result
        }
    )*};
}

impl Evaluator<'_> {
    delegate! {
        eval(term: Term) -> Value;
        node(id: NodeId, node: &Node) -> Value;
        decide(kind: &FoldedRules, rules: &[Rule]) -> Decision;
        afterwards(kind: &FoldedRules, lines: &[Rule]) -> Vec<Decision>;
    }
}

//! The encounters that a table might really see.
//!
//! Stats are declared with room to spare, and nobody needs to hear what happens at level 100. So a
//! wide stat is tried up to 20, and beside each number that the rules compare it with.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::peeled;
use super::prover::Prover;
use super::range::Range;
use crate::base::number::Number;
use crate::base::source::Span;
use crate::base::value::{Value, Word};
use crate::compile::Ruleset;
use crate::compile::expr::{ExprId, ExprKind, Op};
use crate::compile::ruleset::{Action, OutcomeId, Scope};
use crate::compile::stats::{Domain, Owner, StatId};
use crate::compile::types::Type;
use crate::input::bestiary::Bestiary;
use crate::input::roster::{Entry, Roster};

/// A stat with no more whole values than this is tried at them all.
const NARROW: i64 = 40;
/// The values of a wider stat that are tried, and the usual one if it has no default.
const PLAUSIBLE: [i64; 2] = [-5, 20];
const AVERAGE: i64 = 10;
/// The most values of one stat that are tried.
const MOST_VALUES: usize = 60;

/// Something about a creature that an encounter can say.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Fact {
    Stat(StatId),
    Carries(Owner, OutcomeId),
    Memory(OutcomeId, usize),
}

/// A fact that the rules read, and the values to try for it.
pub struct Dial {
    pub fact: Fact,
    pub owner: Owner,
    /// The most usual first. `None` leaves it unsaid.
    pub values: Vec<Option<Value>>,
}

pub struct Stage<'a> {
    pub ruleset: &'a Ruleset,
    pub dials: Vec<Dial>,
    pub dial_of: FxHashMap<Fact, usize>,
    /// Stands in for the text that an encounter is read from.
    pub roster: Arc<Roster>,
    /// How many more parts of formulas may be worked out.
    pub fuel: u64,
}

/// What the rules do with a stat.
#[derive(Clone, Default)]
struct Uses {
    read: bool,
    compared_with: Vec<Value>,
    /// Whether they tell creatures apart by it, so that each must have one.
    sorts: bool,
}

impl<'a> Stage<'a> {
    pub fn new(ruleset: &'a Ruleset) -> Self {
        let entry = || vec![Entry::new(Span::new(&ruleset.source, 0..0))];
        let roster = Arc::new(Roster { casters: entry(), undead: entry(), ..Roster::default() });
        let mut stage =
            Self { ruleset, dials: Vec::new(), dial_of: FxHashMap::default(), roster, fuel: 0 };
        for (id, uses) in uses(ruleset).iter().enumerate() {
            if uses.read || stage.is_rank(id) {
                stage.add(Fact::Stat(id), ruleset.stats[id].owner, stage.values(id, uses));
            }
        }
        for expr in &ruleset.exprs {
            if let ExprKind::Carries { owner, outcome, .. } = expr.kind {
                stage.add(Fact::Carries(owner, outcome), owner, vec![None, Some(Value::YES)]);
            }
        }
        for expr in &ruleset.exprs {
            if let ExprKind::Memory(outcome, Some(at)) = expr.kind {
                let values = remembered(&ruleset.outcomes[outcome].memories[at].ty);
                stage.add(Fact::Memory(outcome, at), Owner::Undead, values);
            }
        }
        stage
    }

    fn add(&mut self, fact: Fact, owner: Owner, values: Vec<Option<Value>>) {
        if !values.is_empty() && !self.dial_of.contains_key(&fact) {
            self.dial_of.insert(fact, self.dials.len());
            self.dials.push(Dial { fact, owner, values });
        }
    }

    /// The dial for one of the stats that every rule set has.
    pub fn dial_named(&self, owner: Owner, name: &str) -> Option<usize> {
        self.dial_of.get(&Fact::Stat(self.ruleset.stat(owner, name)?)).copied()
    }

    /// Whether a stat is the caster's level or the undead's Hit Dice.
    fn is_rank(&self, id: StatId) -> bool {
        let stat = &self.ruleset.stats[id];
        stat.name == if stat.owner == Owner::Caster { "level" } else { "hd" }
    }

    fn values(&self, id: StatId, uses: &Uses) -> Vec<Option<Value>> {
        let (ruleset, stat) = (self.ruleset, &self.ruleset.stats[id]);
        let default =
            ruleset.exprs[stat.read].args.first().map(|&default| peeled(ruleset, default));
        let mut values = match &stat.domain {
            &Domain::Numbers { least, most, .. } => {
                let usual = match default.map(|default| ruleset.exprs[default].kind) {
                    Some(ExprKind::Constant(Value::Number(number))) => number.floor(),
                    _ if self.is_rank(id) => 1,
                    None if least.is_some_and(|least| least >= Number::ZERO) => AVERAGE,
                    _ => 0,
                };
                numbers(least, most, usual, uses, self.is_rank(id))
            }
            Domain::OneOf(options) => options.clone(),
            _ if stat.name == "kind" && uses.sorts => monsters(ruleset),
            _ if stat.name == "kind" => uses.compared_with.clone(),
            _ => [&uses.compared_with[..], &["a", "b"].map(|name| Value::Word(Word::new(name)))]
                .concat(),
        };
        values.retain(|&value| stat.domain.contains(value));
        values.truncate(MOST_VALUES);
        let unsaid = default.is_some() && !(stat.optional && uses.sorts);
        unsaid.then_some(None).into_iter().chain(values.into_iter().map(Some)).collect()
    }

    /// A prover that takes numbers to be plausible ones. What it rules out is not worth trying.
    pub fn prover(&self, fuel: usize) -> Prover<'a> {
        let mut prover = Prover::new(self.ruleset, fuel);
        for dial in &self.dials {
            if let Fact::Stat(stat) = dial.fact {
                let tried = prover.words.all(dial.values.iter().flatten().copied());
                let declared = prover.stats[stat];
                prover.stats[stat] = declared.without(Range::NUMBERS).or(declared.and(tried));
            }
        }
        prover
    }

    /// The dials that some formulas read.
    pub fn dials_of(&mut self, formulas: &[ExprId]) -> Vec<usize> {
        let parts = self.ruleset.parts(formulas.iter().copied());
        self.spend(parts.len() as u64);
        let fact = |part: ExprId| match self.ruleset.exprs[part].kind {
            ExprKind::Stat(stat) => Some(Fact::Stat(stat)),
            ExprKind::Carries { owner, outcome, .. } => Some(Fact::Carries(owner, outcome)),
            ExprKind::Memory(outcome, at) => Some(Fact::Memory(outcome, at?)),
            _ => None,
        };
        let dial = |part| self.dial_of.get(&fact(part)?).copied();
        let mut dials: Vec<usize> = parts.into_iter().filter_map(dial).collect();
        dials.sort_unstable();
        dials.dedup();
        dials
    }

    /// Takes fuel, and says whether any is left.
    pub fn spend(&mut self, fuel: u64) -> bool {
        self.fuel = self.fuel.saturating_sub(fuel);
        self.fuel > 0
    }
}

fn uses(ruleset: &Ruleset) -> Vec<Uses> {
    let mut uses = vec![Uses::default(); ruleset.stats.len()];
    let kind = |expr: ExprId| ruleset.exprs[peeled(ruleset, expr)].kind;
    let mut sorters: Vec<ExprId> = Vec::new();
    for variable in &ruleset.variables {
        if let Scope::EachValue(stat) = variable.scope {
            sorters.push(stat);
        }
    }
    let roots = ruleset.actions.iter().flat_map(Action::formulas);
    for part in ruleset.parts(roots.chain(sorters.clone())) {
        match (ruleset.exprs[part].kind, &ruleset.exprs[part].args[..]) {
            (ExprKind::Stat(stat), _) => uses[stat].read = true,
            (ExprKind::Apply(Op::Lookup(_)), keys) => sorters.extend(keys),
            (ExprKind::Apply(Op::Binary(operator)), &[left, right]) if operator.compares() => {
                if let (ExprKind::Stat(stat), ExprKind::Constant(value))
                | (ExprKind::Constant(value), ExprKind::Stat(stat)) = (kind(left), kind(right))
                    && uses[stat].compared_with.len() < MOST_VALUES
                    && !uses[stat].compared_with.contains(&value)
                {
                    uses[stat].compared_with.push(value);
                }
            }
            _ => {}
        }
    }
    for sorter in sorters {
        if let ExprKind::Stat(stat) = kind(sorter) {
            uses[stat].sorts |= matches!(ruleset.stats[stat].domain, Domain::Text);
        }
    }
    uses
}

/// The numbers to try, nearest to `usual` first. A `rank` can be a half, but never nothing.
fn numbers(
    least: Option<Number>,
    most: Option<Number>,
    usual: i64,
    uses: &Uses,
    rank: bool,
) -> Vec<Value> {
    let (least, most) =
        (least.map_or(i64::MIN, Number::ceil), most.map_or(i64::MAX, Number::floor));
    let [low, high] = match PLAUSIBLE {
        _ if most.saturating_sub(least) <= NARROW => [least, most],
        [_, high] if least > high => [least, least.saturating_add(high)],
        [low, _] if most < low => [most.saturating_add(low), most],
        [low, high] => [low.max(least), high.min(most)],
    };
    let mut wholes: Vec<i64> = (low..=high).collect();
    for number in uses.compared_with.iter().filter_map(|value| value.as_number()) {
        wholes.extend([-1, 0, 1].map(|step| number.floor().saturating_add(step)));
    }
    wholes.retain(|&whole| !rank || whole > 0);
    wholes.sort_unstable_by_key(|&whole| (whole.abs_diff(usual), whole < usual));
    wholes.dedup();
    let half = Number::ONE.over(Number::whole(2)).filter(|_| rank).map(Value::Number);
    wholes.into_iter().map(Value::whole).chain(half).collect()
}

/// The kinds in the rule set's bestiary, plainest first.
fn monsters(ruleset: &Ruleset) -> Vec<Value> {
    let bestiary = Bestiary::new(&ruleset.bestiaries).unwrap_or_default();
    let mut names: Vec<&str> = bestiary.monsters().map(|monster| monster.name.as_str()).collect();
    names.sort_by_key(|name| name.len());
    names.into_iter().map(|name| Value::Word(Word::new(name))).collect()
}

/// What an outcome might remember.
fn remembered(ty: &Type) -> Vec<Option<Value>> {
    let numbers =
        [AVERAGE, 1, 2, 5].map(Value::whole).into_iter().filter(|_| ty.can_be(&Type::NUMBER));
    let truths = [Value::NO, Value::YES].into_iter().filter(|_| ty.can_be(&Type::TRUTH));
    numbers.chain(truths).chain(ty.words().map(Value::Word)).take(MOST_VALUES).map(Some).collect()
}

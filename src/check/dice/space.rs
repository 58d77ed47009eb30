//! The encounters that a table might really see.
//!
//! Stats are declared with room to spare, and nobody needs to hear what happens at level 100. So a
//! wide stat is tried up to 20, and beside each number that the rules compare it with.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::peeled;
use super::prover::Prover;
use super::value_set::ValueSet;
use crate::base::{Fuel, Number, Value, Word};
use crate::check::Inspection;
use crate::compile::{
    Action, Domain, Expr, ExprId, ExprKind, Op, OutcomeId, Owner, Ruleset, Scope, StatId, Type,
};

/// A stat with no more whole values than this is tried at them all.
const NARROW: i64 = 40;
/// The values of a wider stat that are tried, and the usual one if it has no default.
const PLAUSIBLE: [i64; 2] = [-5, 20];
const AVERAGE: i64 = 10;
/// The most values of one attribute that are tried.
const MOST_VALUES: usize = 60;

/// Something about a creature that an encounter can say.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Attribute {
    Stat(Owner, StatId),
    Carries(Owner, OutcomeId),
    Memory(OutcomeId, usize),
}

/// Every way to vary an encounter that matters to one rule set.
pub struct EncounterSpace<'a> {
    pub ruleset: &'a Ruleset,
    /// It takes numbers to be plausible ones. What it rules out is not worth trying.
    pub prover: Prover<'a>,
    /// What the rules read, and its values, the most usual first. `None` leaves it unsaid.
    pub attributes: IndexMap<Attribute, Vec<Option<Value>>, FxBuildHasher>,
    /// By formula, whether it reads what a fact around it brings in, and so has no value alone.
    pub needs_its_fact: Vec<bool>,
    /// For the parts of formulas that are worked out in its encounters.
    pub fuel: Fuel,
}

/// What the rules do with a stat.
#[derive(Clone, Default)]
struct StatUses {
    read: bool,
    compared_with: Vec<Value>,
    /// Whether they tell creatures apart by its text, so that each must have one.
    sorts: bool,
}

impl Attribute {
    pub fn owner(self) -> Owner {
        match self {
            Self::Stat(owner, _) | Self::Carries(owner, _) => owner,
            Self::Memory(..) => Owner::Undead,
        }
    }
}

impl<'a> EncounterSpace<'a> {
    /// It has no fuel until it is refuelled.
    pub fn new(inspection: &Inspection<'a>) -> Self {
        let ruleset = inspection.ruleset;
        let mut prover = Prover::new(ruleset, Fuel::new(0));
        let mut attributes = IndexMap::default();
        for (id, (stat, uses)) in StatId::each(ruleset.stats.iter().zip(uses(ruleset))) {
            if uses.read || is_rank(ruleset, id) {
                let values = values(inspection, id, &uses);
                let tried = prover.words.all(values.iter().flatten().copied());
                prover.stats[id] = prover.stats[id].without(ValueSet::NUMBERS).or(tried);
                attributes.insert(Attribute::Stat(stat.owner, id), values);
            }
        }
        let mut needs_its_fact = vec![false; ruleset.exprs.len()];
        for &id in &inspection.live {
            let expr @ Expr { kind, args, .. } = &ruleset.exprs[id];
            let outer = if let ExprKind::Fact(..) = kind { expr.captured() } else { args };
            needs_its_fact[id] = matches!(kind, ExprKind::Captured(_))
                || outer.iter().any(|&arg| needs_its_fact[arg]);
            if let ExprKind::Carries { owner, outcome, .. } = *kind {
                attributes.insert(Attribute::Carries(owner, outcome), vec![None, Some(Value::YES)]);
            }
        }
        for &id in &inspection.live {
            if let ExprKind::Memory(outcome, Some(at)) = ruleset.exprs[id].kind {
                let values = remembered(&ruleset.outcomes[outcome].memories[at].ty);
                attributes.insert(Attribute::Memory(outcome, at), values);
            }
        }
        attributes.retain(|_, values| !values.is_empty());
        Self { ruleset, prover, attributes, needs_its_fact, fuel: Fuel::new(0) }
    }

    /// Gives it the fuel for one check. Playing takes more steps than proving.
    pub fn refuelled(&mut self, work: u64) -> &mut Self {
        self.prover.fuel = Fuel::new(work);
        self.fuel = Fuel::new(4 * work);
        self
    }

    /// The index of each attribute that some formulas read, unless the fuel is out.
    pub fn read_by(&mut self, formulas: &[ExprId]) -> Option<BTreeSet<usize>> {
        let parts = self.ruleset.parts(formulas.iter().copied());
        self.fuel.burn(parts.len() as u64).ok()?;
        let index = |part: ExprId| {
            self.attributes.get_index_of(&match self.ruleset.exprs[part].kind {
                ExprKind::Stat(stat) => Attribute::Stat(self.ruleset.stats[stat].owner, stat),
                ExprKind::Carries { owner, outcome, .. } => Attribute::Carries(owner, outcome),
                ExprKind::Memory(outcome, at) => Attribute::Memory(outcome, at?),
                _ => return None,
            })
        };
        Some(parts.into_iter().filter_map(index).collect())
    }
}

/// Whether a stat is the caster's level or the undead's Hit Dice.
fn is_rank(ruleset: &Ruleset, stat: StatId) -> bool {
    [ruleset.known.level, ruleset.known.hd].contains(&Some(stat))
}

/// By stat, what the actions do with it.
fn uses(ruleset: &Ruleset) -> Vec<StatUses> {
    let mut uses = vec![StatUses::default(); ruleset.stats.len()];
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
            uses[stat].sorts = matches!(ruleset.stats[stat].domain, Domain::Text);
        }
    }
    uses
}

/// The values to try for a stat.
fn values(inspection: &Inspection, id: StatId, uses: &StatUses) -> Vec<Option<Value>> {
    let ruleset = inspection.ruleset;
    let stat = &ruleset.stats[id];
    let is_rank = is_rank(ruleset, id);
    let is_kind = Some(id) == ruleset.known.kind;
    let default = ruleset.exprs[stat.read].args.first();
    let default = default.map(|&default| ruleset.exprs[peeled(ruleset, default)].kind);
    let word = |text: &str| Value::Word(Word::new(text));
    let mut values = match &stat.domain {
        &Domain::Numbers { least, most, .. } => {
            let least = least.map_or(i64::MIN, Number::ceil);
            let usual = match default {
                Some(ExprKind::Constant(Value::Number(number))) => number.floor(),
                None if least >= 0 && !is_rank => AVERAGE,
                _ => i64::from(is_rank),
            };
            numbers([least, most.map_or(i64::MAX, Number::floor)], usual, uses, is_rank)
        }
        Domain::OneOf(options) => options.clone(),
        Domain::Text if is_kind && uses.sorts => {
            let mut names: Vec<&str> = inspection.monster_names().collect();
            // A shorter name is a plainer monster.
            names.sort_by_key(|name| name.len());
            names.into_iter().map(word).collect()
        }
        Domain::Text if is_kind => uses.compared_with.clone(),
        Domain::Text | Domain::Unknown => {
            [&uses.compared_with[..], &[word("a"), word("b")]].concat()
        }
    };
    values.retain(|&value| stat.domain.contains(value));
    let mut values: Vec<_> = values.into_iter().take(MOST_VALUES).map(Some).collect();
    if default.is_some() && !(stat.optional && uses.sorts) {
        values.insert(0, None);
    }
    values
}

/// The numbers to try, nearest to `usual` first. A `rank` can be a half, but never nothing.
fn numbers([least, most]: [i64; 2], usual: i64, uses: &StatUses, rank: bool) -> Vec<Value> {
    let [low, high] = PLAUSIBLE;
    // A stat that lies wholly beyond the plausible numbers is tried at its nearer end.
    let low = if most < low { most.saturating_add(low) } else { low.max(least) };
    let high = if least > high { least.saturating_add(high) } else { high.min(most) };
    let is_narrow = most.saturating_sub(least) <= NARROW;
    let mut wholes: Vec<i64> = if is_narrow { least..=most } else { low..=high }.collect();
    for number in uses.compared_with.iter().filter_map(|value| value.as_number()) {
        wholes.extend([-1, 0, 1].map(|step| number.floor().saturating_add(step)));
    }
    wholes.retain(|&whole| !rank || whole > 0);
    wholes.sort_unstable_by_key(|&whole| (whole.abs_diff(usual), whole < usual));
    wholes.dedup();
    let half = Number::ONE.over(Number::whole(2)).filter(|_| rank).map(Value::Number);
    wholes.into_iter().map(Value::whole).chain(half).collect()
}

/// What an outcome might remember.
fn remembered(ty: &Type) -> Vec<Option<Value>> {
    let plain = [AVERAGE, 1, 2, 5].map(Value::whole).into_iter().chain([Value::NO, Value::YES]);
    let fitting = plain.filter(|&value| ty.can_be(&Type::of([value])));
    fitting.chain(ty.words().map(Value::Word)).take(MOST_VALUES).map(Some).collect()
}

//! The driver of exact odds, which answers a roll with each case that the rules can tell apart.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::allowance::{Allowance, Halt, PER_NODE};
use super::analysis::{Analysis, is_shared};
use super::distribution::Distribution;
use super::job::OddsJob;
use super::saturation;
use super::weight::{Chance, Weight};
use crate::base::{Dice, Fuel, Number, Value};
use crate::compile::ExprId;
use crate::engine::{Driver, Evaluator, Fault, FaultKind, Need, NodeId, Term, Wanted};

/// Rolls every way at once, for the target at one place.
pub struct Roller<'a, W> {
    pub job: Arc<OddsJob<'a>>,
    pub analysis: Analysis,
    pub allowance: Allowance,
    /// The place in hand. The one after the last target is that of the `afterwards` lines.
    pub place: usize,
    /// The dice that were last added up.
    pub adding: Option<ExprId>,
    /// By slot, the total above which all are one case.
    brims: Vec<Option<Number>>,
    distributions: FxHashMap<Dice, Rc<Distribution<W>>>,
    /// By the node that rolls, its dice, and for a creature's own roll its kind.
    cases: FxHashMap<(NodeId, Dice, Option<usize>), Rc<Cases<W>>>,
}

/// The cases of one roll: a total that stands for each, with the weight of all like it.
struct Cases<W> {
    totals: Vec<(Value, W)>,
    denominator: W,
}

impl<W: Weight> Driver for Roller<'_, W> {
    type Way = Chance<W>;
    type Answers = Box<dyn ExactSizeIterator<Item = (Value, Chance<W>)>>;
    type Halt = Halt;
    const PRICE: u64 = PER_NODE;

    fn fuel(&mut self) -> &mut Fuel {
        &mut self.allowance.work
    }

    fn answers(&mut self, need: Need, so_far: Chance<W>) -> Result<Self::Answers, Halt> {
        let Wanted::Roll(dice) = need.wanted else { unreachable!("odds settle every choice") };
        if let Some(total) = self.job.fixed_total(need.slot, dice)? {
            return Ok(Box::new(std::iter::once((total, so_far))));
        }
        let cases = self.cases(&need, dice)?;
        let cost = W::cost(so_far.denominator.words(), cases.denominator.words());
        self.allowance.take(cases.totals.len() as u64 * 8 * cost, 0)?;
        let denominator = so_far.denominator.times(&cases.denominator);
        Ok(Box::new((0..cases.totals.len()).map(move |at| {
            let (total, weight) = &cases.totals[at];
            let weight = so_far.weight.times(weight);
            (*total, Chance { weight, denominator: denominator.clone() })
        })))
    }

    fn failed(&self, fault: Box<Fault>) -> Halt {
        match fault.kind {
            FaultKind::TooMuchWork => Halt::TooLarge(None),
            _ => Halt::Problems(self.job.failed(&fault, self.place)),
        }
    }
}

impl<'a, W: Weight> Roller<'a, W> {
    pub fn new(job: Arc<OddsJob<'a>>, allowance: Allowance) -> Self {
        Self {
            analysis: Analysis::new(&job.plan),
            job,
            allowance,
            place: 0,
            adding: None,
            brims: Vec::new(),
            distributions: FxHashMap::default(),
            cases: FxHashMap::default(),
        }
    }

    /// Makes one case of the totals that are more than enough. A sample does without this, since
    /// its dice would fall otherwise from the same seed.
    pub fn saturate(&mut self) {
        self.brims = saturation::brims(&self.job.plan, &self.analysis);
    }

    fn cases(&mut self, need: &Need, dice: Dice) -> Result<Rc<Cases<W>>, Halt> {
        let plan = &self.job.plan;
        let kind = plan.order.get(self.place).map_or(plan.kinds.len(), |&(_, kind)| kind);
        let owner = if is_shared(plan.program(), need.slot) { None } else { Some(kind) };
        if let Some(known) = self.cases.get(&(need.node, dice, owner)) {
            return Ok(Rc::clone(known));
        }
        let distribution = self.distribution(need.node, dice)?;
        let begins_a_case = self.differences(need, dice, owner)?;
        let brim = self.brims.get(need.slot.0).copied().flatten().filter(|_| !dice.by_face);
        let is_plenty = |total: Value| brim.is_some_and(|brim| total.as_number() > Some(brim));
        let mut totals: Vec<(Value, W)> = Vec::new();
        for (at, (total, weight)) in distribution.of(dice).enumerate() {
            match totals.last_mut() {
                Some((first, like_it)) if !begins_a_case[at] || is_plenty(*first) => {
                    like_it.add(weight);
                }
                _ => totals.push((total, weight.clone())),
            }
        }
        let words = distribution.denominator.words();
        let work = distribution.weights.len() as u64 * 8 * W::cost(words, 1);
        self.allowance.take(work, totals.len() as u64 * (48 + 8 * words))?;
        let cases = Rc::new(Cases { totals, denominator: distribution.denominator.clone() });
        self.cases.insert((need.node, dice, owner), Rc::clone(&cases));
        Ok(cases)
    }

    fn distribution(&mut self, node: NodeId, dice: Dice) -> Result<Rc<Distribution<W>>, Halt> {
        if !self.distributions.contains_key(&dice) {
            self.adding = Some(self.job.plan.program().nodes[node].expr);
            self.distributions.insert(dice, Rc::new(Distribution::new(dice, &mut self.allowance)?));
        }
        Ok(Rc::clone(&self.distributions[&dice]))
    }

    /// For each total, whether some formula tells it from the one before.
    fn differences(
        &mut self,
        need: &Need,
        dice: Dice,
        owner: Option<usize>,
    ) -> Result<Vec<bool>, Halt> {
        let mut differs = vec![!self.analysis.is_groupable(need.node); dice.each_result().count()];
        let mut state = vec![None; need.slot.0 + 1];
        for observer in self.analysis.observers_of(need.slot, owner) {
            if differs[1..].iter().all(|&differs| differs) {
                break;
            }
            let mut last = None;
            for (total, differs) in dice.each_result().zip(&mut differs) {
                state[need.slot] = Some(Value::whole(total));
                let work = &mut self.allowance.work;
                let mut evaluator = Evaluator::new(self.job.plan.program(), &mut state, work);
                evaluator.price = PER_NODE;
                let seen = evaluator.eval(Term::Node(observer)).ok();
                *differs |= seen != last;
                last = seen;
            }
            self.allowance.take(PER_NODE * state.len() as u64, 0)?;
        }
        Ok(differs)
    }
}

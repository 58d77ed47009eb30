//! The driver of exact odds, which answers a roll with each case that the rules can tell apart.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Figure;
use super::allowance::{Allowance, Halt, PER_NODE};
use super::analysis::{Analysis, is_shared};
use super::blows::Blow;
use super::cases::{Branches, Cases, Path, Values, gathered};
use super::contests::{Contests, FEW_CASES};
use super::distribution::Distribution;
use super::job::OddsJob;
use super::observers::Lineup;
use super::weight::{Chance, Weight};
use crate::base::fuel::OutOfFuel;
use crate::base::{Dice, Fuel, Number, Value};
use crate::compile::ExprId;
use crate::engine::program::State;
use crate::engine::{
    Decision, Driver, Fault, FaultKind, Need, NodeId, Search, SlotId, Slots, Term, Wanted,
};

/// Rolls every way at once, for the target at one place.
pub struct Roller<'a, W> {
    pub job: Arc<OddsJob<'a>>,
    pub analysis: Arc<Analysis>,
    pub allowance: Allowance,
    /// The place in hand. The one after the last target is that of the `afterwards` lines.
    pub place: usize,
    /// The dice that were last added up.
    pub adding: Option<ExprId>,
    /// By the dice of a [`Throw`](super::sums::Throw), each result that they can have.
    results: FxHashMap<Vec<(Dice, i64)>, Rc<Cases<W>>>,
    /// By the node that rolls, its dice, and for a creature's own roll its kind.
    cases: FxHashMap<(NodeId, Dice, Option<usize>), Rc<Cases<W>>>,
    /// By the node that rolls, and the kind.
    contests: FxHashMap<(NodeId, usize), Option<Contests<W>>>,
    compounds: FxHashMap<(NodeId, usize), Rc<Cases<W>>>,
    /// By the [key](Self::key) of a compound, or of part of one, its values.
    pub values: FxHashMap<(NodeId, usize), Rc<Values<W>>>,
    /// The formula whose values are being searched for.
    pub within: Option<NodeId>,
    /// By the amount of a [`Blow`], the kind as for `cases`, and a case, the mean damage there.
    means: FxHashMap<(NodeId, Option<usize>, Value), Figure>,
}

impl<W: Weight> Driver for Roller<'_, W> {
    type Way = Path<W>;
    type Answers = Branches<W>;
    type Halt = Halt;
    const PRICE: u64 = PER_NODE;

    fn fuel(&mut self) -> &mut Fuel {
        &mut self.allowance.work
    }

    fn answers(&mut self, need: Need, state: &State, so_far: Path<W>) -> Result<Branches<W>, Halt> {
        let Wanted::Roll(dice) = need.wanted else { unreachable!("odds settle every choice") };
        let given =
            self.job.fixed_total(need.slot, dice)?.and_then(|it| it.as_number()?.as_whole());
        let kind = self.job.plan.kind_at(self.place);
        let cases = if let Some(result) = given.or_else(|| so_far.scripted(need.slot)) {
            Rc::new(Cases::new([(result, W::ONE)].into_iter(), W::ONE))
        } else if let Some(compound) = self.analysis.compounds.around(kind, need.slot, self.within)
        {
            self.compound(compound, need.slot)?
        } else {
            self.cases_in(state, &need, dice)?
        };
        let cost = W::cost(so_far.chance.denominator.words(), cases.denominator.words());
        self.allowance.take(cases.results.len() as u64 * 8 * cost, 0)?;
        Ok(so_far.branch(cases))
    }

    fn failed(&self, fault: Box<Fault>) -> Halt {
        match fault.kind {
            FaultKind::TooMuchWork => Halt::TooLarge(None),
            _ => Halt::Problems(self.job.failed(&fault, self.place)),
        }
    }
}

impl<'a, W: Weight> Roller<'a, W> {
    pub fn new(job: Arc<OddsJob<'a>>, analysis: Arc<Analysis>, allowance: Allowance) -> Self {
        Self {
            analysis,
            job,
            allowance,
            place: 0,
            adding: None,
            results: FxHashMap::default(),
            cases: FxHashMap::default(),
            contests: FxHashMap::default(),
            compounds: FxHashMap::default(),
            values: FxHashMap::default(),
            within: None,
            means: FxHashMap::default(),
        }
    }

    pub fn search(&self, mut state: Slots) -> Search<Self> {
        self.analysis.sums.hold(&mut state);
        Search::new(state, Path::START)
    }

    /// The mean damage of a decision that was made in `state`, times its `chance`, if it deals any.
    #[inline]
    pub fn damage(&self, decision: &Decision, state: &State, chance: &Chance<W>) -> Option<Figure> {
        if decision.damage == Number::ZERO {
            return None;
        }
        let blow = self.analysis.observers.blow(self.job.plan.kind_at(self.place), decision.rule);
        let mean =
            blow.and_then(|it| self.means.get(&(it.node, self.owner(it.slot), state[it.slot]?)));
        Some(match mean {
            Some(mean) => chance.figure().product(mean),
            None => chance.figure().times(decision.damage),
        })
    }

    /// The kind in hand, unless all kinds share the roll.
    fn owner(&self, slot: SlotId) -> Option<usize> {
        let plan = &self.job.plan;
        (!is_shared(plan.program(), slot)).then(|| plan.kind_at(self.place))
    }

    /// What decides the values of a formula. Its rolls may stand for sums with the kind's own dice.
    pub fn key(&self, node: NodeId) -> (NodeId, usize) {
        (node, self.analysis.sums.set_of(self.job.plan.kind_at(self.place)))
    }

    /// The cases of a roll that the target in hand has come to.
    pub fn cases(&mut self, need: &Need, dice: Dice) -> Result<Rc<Cases<W>>, Halt> {
        let key = (need.node, dice, self.owner(need.slot));
        if let Some(known) = self.cases.get(&key) {
            return Ok(Rc::clone(known));
        }
        let throw = self.analysis.sums.throw(self.job.plan.kind_at(self.place), need.slot, dice);
        self.adding = Some(self.job.plan.program().nodes[need.node].expr);
        let all = self.results(&throw.0)?;
        let cases = Rc::new(self.sorted(need, dice, &all)?);
        let words = all.denominator.words();
        let work = all.results.len() as u64 * 8 * W::cost(words, 1);
        self.allowance.take(work, cases.results.len() as u64 * (48 + 8 * words))?;
        self.cases.insert(key, Rc::clone(&cases));
        Ok(cases)
    }

    /// As [`Self::cases`], but only those that differ in `state`.
    fn cases_in(&mut self, state: &State, need: &Need, dice: Dice) -> Result<Rc<Cases<W>>, Halt> {
        let all = self.cases(need, dice)?;
        // A compound's values serve every state.
        let may_narrow = all.results.len() > FEW_CASES && self.within.is_none();
        let Some(kind) = self.owner(need.slot).filter(|_| may_narrow) else { return Ok(all) };
        let key = (need.node, kind);
        let mut contests = self.contests.remove(&key).unwrap_or_else(|| {
            let (plan, observers) = (&self.job.plan, &self.analysis.observers);
            // The mean of a blow is known only for each of `all`.
            let is_plain = observers.reads_one_roll(need.node)
                && observers.of(need.slot, Some(kind)).iter().all(|it| it.blow.is_none());
            let rules = plan.kinds.get(kind).filter(|_| is_plain)?;
            Contests::of(plan.program(), observers, rules, need.slot)
        });
        let cases = match &mut contests {
            Some(contests) => self.narrowed(contests, all, state)?,
            None => all,
        };
        self.contests.insert(key, contests);
        Ok(cases)
    }

    /// One case for each value of a compound, which asks for the `first` roll before any other.
    fn compound(&mut self, node: NodeId, first: SlotId) -> Result<Rc<Cases<W>>, Halt> {
        if let Some(known) = self.compounds.get(&self.key(node)) {
            return Ok(Rc::clone(known));
        }
        let cases = Rc::new(Cases::of_compound(first, &*self.values_of(Term::Node(node))?));
        Ok(Rc::clone(self.compounds.entry(self.key(node)).or_insert(cases)))
    }

    /// Each result of some dice that are thrown together.
    fn results(&mut self, throw: &[(Dice, i64)]) -> Result<Rc<Cases<W>>, Halt> {
        if let Some(known) = self.results.get(throw) {
            return Ok(Rc::clone(known));
        }
        let (&(dice, times), earlier) = throw.split_last().expect("a throw has dice");
        let found = if earlier.is_empty() {
            let all = Distribution::<W>::new(dice, &mut self.allowance)?;
            let each = dice.each_result().zip(all.of(dice).map(|(_, weight)| weight.clone()));
            Cases::new(each, all.denominator.clone())
        } else {
            let (earlier, last) = (self.results(earlier)?, self.results(&[(dice, 1)])?);
            let sum = earlier.plus(&last, times, &mut self.allowance);
            sum.map_err(|_| Halt::TooLarge(Some(dice)))?
        };
        Ok(Rc::clone(self.results.entry(throw.to_vec()).or_insert(Rc::new(found))))
    }

    /// Makes one case of the results that are alike, and notes the mean of each blow in it.
    fn sorted(&mut self, need: &Need, dice: Dice, all: &Cases<W>) -> Result<Cases<W>, OutOfFuel> {
        let owner = self.owner(need.slot);
        let Analysis { sums, observers, .. } = &*self.analysis;
        let brim =
            self.analysis.brims.get(need.slot.0).copied().flatten().filter(|_| !dice.by_face);
        // One result above the brim speaks for the rest.
        let scarce =
            all.results.partition_point(|&it| brim.is_none_or(|brim| Number::whole(it) <= brim));
        let results = &all.results[..all.results.len().min(scarce + 1)];
        let (program, fuel) = (self.job.plan.program(), &mut self.allowance.work);
        let mut lineup = Lineup { program, state: program.blank_state(), results, fuel };
        sums.hold(&mut lineup.state);
        let mut firsts = vec![0; results.len()];
        if observers.reads_one_roll(need.node) {
            lineup.part(&mut firsts, observers.of(need.slot, owner))?;
        } else {
            firsts = (0..results.len()).collect();
        }
        firsts.resize(all.results.len(), firsts[firsts.len() - 1]);

        let cases = all.joined(&firsts);
        let heads = (0..firsts.len()).filter(|&at| firsts[at] == at);
        let blows = observers.of(need.slot, owner).into_iter().filter(|it| it.blow.is_some());
        for blow in blows.filter(|_| cases.results.len() < firsts.len()) {
            let amounts: Vec<_> =
                lineup.seen_by(blow)?.into_iter().map(|it| Blow::plain(it?)).collect();
            let dealt = all.weights.iter().zip(&amounts);
            let dealt = gathered(
                &firsts,
                dealt.map(|(weight, amount)| weight.scaled(amount.unwrap_or(0), 1)),
            );
            let each = heads.clone().zip(&cases.weights);
            for (head, weight) in each.filter(|&(head, _)| amounts[head].is_some()) {
                let words = all.denominator.words();
                lineup.fuel.burn(12 * W::cost(words, words))?;
                self.allowance.bytes.burn(128 + 16 * words)?;
                let key = (blow.node, owner, Value::whole(all.results[head]));
                self.means.extend(dealt[head].ratio(weight).map(|mean| (key, mean)));
            }
        }
        Ok(cases)
    }
}

//! For a kind of creature in a state: every outcome and next state, with its chance.
//!
//! The evaluator is replayed with one more roll filled in each time that it stops for one.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::allowance::{Allowance, Halt, PER_MOVE, PER_NODE};
use super::analysis::{Analysis, is_shared};
use super::distribution::Distribution;
use super::weight::Weight;
use super::{Figure, Job};
use crate::base::dice::Dice;
use crate::base::number::Number;
use crate::base::value::Value;
use crate::compile::expr::ExprId;
use crate::compile::ruleset::{OutcomeId, UNAFFECTED};
use crate::engine::answers::possible;
use crate::engine::eval::{Evaluated, Evaluator, Stop};
use crate::engine::program::{NodeId, SlotId, Term};

pub type StateId = usize;
type Slots = SmallVec<[Option<Value>; 8]>;

/// The state before anything is rolled.
pub const START: StateId = 0;

pub struct Move<W> {
    pub next: StateId,
    pub outcome: OutcomeId,
    pub weight: W,
    /// The damage that it deals times its chance, if it can deal any.
    pub damage: Option<Figure>,
}

/// All that can happen to one creature from one state.
pub struct Moves<W> {
    pub list: SmallVec<[Move<W>; 3]>,
    pub denominator: W,
    /// Whether nothing happens at all.
    pub idle: bool,
}

/// The cases of one roll: a face that stands for each, with the weight of all like it.
struct Cases<W> {
    faces: Vec<(Value, W)>,
    denominator: W,
}

/// A weight and its denominator.
type Chance<W> = (W, W);

pub struct Explorer<'a, W> {
    pub(super) job: &'a Job<'a>,
    analysis: Analysis,
    pub allowance: Allowance,
    /// The part of the work that went on following rolls.
    pub rolling: u64,
    /// The dice that were last added up.
    pub adding: Option<ExprId>,
    pub states: IndexSet<Box<[Option<Value>]>, FxBuildHasher>,
    pub found: Vec<Moves<W>>,
    /// By place in the order. Targets of one stage have the same moves from any state.
    pub stages: Vec<usize>,
    known: FxHashMap<(usize, StateId), usize>,
    distributions: FxHashMap<Dice, Rc<Distribution<W>>>,
    /// By the node that rolls, its dice, and for a creature's own roll its kind.
    cases: FxHashMap<(NodeId, Dice, Option<usize>), Rc<Cases<W>>>,
    scratch: Vec<bool>,
}

impl<'a, W: Weight> Explorer<'a, W> {
    pub fn new(job: &'a Job<'a>, allowance: Allowance) -> Self {
        let (plan, analysis) = (&job.plan, Analysis::new(&job.plan));
        let expiries = analysis.expiries(plan.order.len());
        let mut era = 0;
        let stages = plan.order.iter().zip(&expiries[1..]).map(|(&(_, kind), &expires)| {
            era += usize::from(expires);
            era * plan.kinds.len() + kind
        });
        Self {
            job,
            stages: stages.collect(),
            analysis,
            allowance,
            rolling: 0,
            adding: None,
            states: IndexSet::from_iter([vec![None; plan.simplifier.program.slots.len()].into()]),
            found: Vec::new(),
            known: FxHashMap::default(),
            distributions: FxHashMap::default(),
            cases: FxHashMap::default(),
            scratch: Vec::new(),
        }
    }

    /// The index in `found` of the moves from `state` of the target at `place`.
    #[inline]
    pub fn moves(&mut self, place: usize, state: StateId) -> Result<usize, Halt> {
        if let Some(&known) = self.known.get(&(self.stages[place], state)) {
            return Ok(known);
        }
        let before = self.allowance.work;
        let moves = self.explore(place, state);
        self.rolling += before - self.allowance.work;
        let moves = moves?;
        self.known.insert((self.stages[place], state), self.found.len());
        self.found.push(moves);
        Ok(self.found.len() - 1)
    }

    fn explore(&mut self, place: usize, state: StateId) -> Result<Moves<W>, Halt> {
        let plan = &self.job.plan;
        let (undead, kind) = plan.order[place];
        let mut found = Moves::<W> { list: SmallVec::new(), denominator: W::ONE, idle: false };
        // Many moves are rare, so they get an index only when a search through them would be slow.
        let mut index: FxHashMap<(StateId, OutcomeId), usize> = FxHashMap::default();
        let mut branch = Branch {
            kind,
            undead: Some(undead),
            evaluate: &|evaluator| evaluator.decide(&plan.kinds[kind], &plan.action.rules),
            reached: &mut |this, decision, slots, (weight, denominator): Chance<W>| {
                decision.commit(&plan.simplifier.program, slots);
                this.analysis.normalise(slots, place + 1, &mut this.scratch);
                let (next, outcome) = (this.state_id(slots)?, decision.outcome);
                let damage = (decision.damage != Number::ZERO)
                    .then(|| weight.figure(&denominator).times(decision.damage));
                let weight = over_common(
                    &mut found.denominator,
                    found.list.iter_mut().map(|known| &mut known.weight),
                    (weight, denominator),
                );
                let same = found
                    .list
                    .iter()
                    .take(8)
                    .position(|known| (known.next, known.outcome) == (next, outcome));
                let length = found.list.len();
                let at = same.unwrap_or_else(|| {
                    if length < 8 {
                        length
                    } else {
                        *index.entry((next, outcome)).or_insert(length)
                    }
                });
                if at == length {
                    this.allowance.take(PER_MOVE, 64 + 8 * weight.words())?;
                    found.list.push(Move { next, outcome, weight: W::ZERO, damage: None });
                }
                let known = &mut found.list[at];
                known.weight.add(&weight);
                known.damage =
                    [known.damage.take(), damage].into_iter().flatten().reduce(|a, b| a.plus(&b));
                Ok(())
            },
        };
        self.branch(&mut Slots::from_slice(&self.states[state]), (W::ONE, W::ONE), &mut branch, 0)?;
        if let [only] = &mut found.list[..] {
            (only.weight, found.denominator) = (W::ONE, W::ONE);
            found.idle = only.next == state && only.outcome == UNAFFECTED && only.damage.is_none();
        }
        self.allowance.take(PER_MOVE, size_of::<Moves<W>>() as u64 + 48)?;
        Ok(found)
    }

    /// The chance of each `afterwards` line, from a final state.
    pub fn afterwards(&mut self, state: StateId) -> Result<Vec<Figure>, Halt> {
        let plan = &self.job.plan;
        let mut chances = vec![W::ZERO.figure(&W::ONE); plan.action.afterwards.len()];
        let mut branch = Branch {
            kind: plan.kinds.len(),
            undead: None,
            evaluate: &|evaluator| evaluator.afterwards(&plan.afterwards, &plan.action.afterwards),
            reached: &mut |_, decisions, _, (weight, denominator): Chance<W>| {
                for decision in decisions {
                    chances[decision.rule] =
                        chances[decision.rule].plus(&weight.figure(&denominator));
                }
                Ok(())
            },
        };
        self.branch(&mut Slots::from_slice(&self.states[state]), (W::ONE, W::ONE), &mut branch, 0)?;
        Ok(chances)
    }

    fn state_id(&mut self, slots: &[Option<Value>]) -> Result<StateId, Halt> {
        if let Some(known) = self.states.get_index_of(slots) {
            return Ok(known);
        }
        self.allowance.take(2 * PER_MOVE, size_of_val(slots) as u64 + 96)?;
        Ok(self.states.insert_full(slots.into()).0)
    }

    /// Runs the evaluator on the allowance.
    fn evaluate<T>(
        &mut self,
        slots: &mut Slots,
        run: impl FnOnce(&mut Evaluator) -> Evaluated<T>,
    ) -> Result<Evaluated<T>, Halt> {
        let (start, length) = (self.allowance.work / PER_NODE, slots.len() as u64);
        let mut fuel = start;
        let result = run(&mut Evaluator {
            program: &self.job.plan.simplifier.program,
            state: slots,
            fuel: &mut fuel,
        });
        self.allowance.take((start - fuel + 8 + length) * PER_NODE, 0)?;
        Ok(result)
    }

    /// Follows every way that the rolls can go from `slots`.
    fn branch<T>(
        &mut self,
        slots: &mut Slots,
        chance: Chance<W>,
        branch: &mut Branch<'_, 'a, W, T>,
        depth: usize,
    ) -> Result<(), Halt> {
        let simplifier = &self.job.plan.simplifier;
        let (node, dice) = match self.evaluate(slots, branch.evaluate)? {
            Ok(result) => return (branch.reached)(self, result, slots, chance),
            Err(Stop::Roll(node, dice)) if depth < crate::base::limits::FORMULA_DEPTH => {
                (node, dice)
            }
            Err(Stop::Roll(..)) => return Err(Halt::TooLarge(None)),
            Err(stop) => return Err(simplifier.stopped(stop, branch.undead).into()),
        };
        let slot = simplifier.program.nodes[node].kind.slot().expect("dice have a slot");
        let cases = self.cases(node, slot, dice, branch.kind)?;
        self.allowance.take(
            cases.faces.len() as u64 * 8 * W::cost(chance.1.words(), cases.denominator.words()),
            0,
        )?;
        let denominator = chance.1.times(&cases.denominator);
        for (face, weight) in &cases.faces {
            let mut rolled = Slots::from_slice(slots);
            rolled[slot] = Some(*face);
            self.branch(
                &mut rolled,
                (chance.0.times(weight), denominator.clone()),
                branch,
                depth + 1,
            )?;
        }
        Ok(())
    }

    fn cases(
        &mut self,
        node: NodeId,
        slot: SlotId,
        dice: Dice,
        kind: usize,
    ) -> Result<Rc<Cases<W>>, Halt> {
        let kind = Some(kind).filter(|_| !is_shared(&self.job.plan.simplifier.program, slot));
        if let Some(known) = self.cases.get(&(node, dice, kind)) {
            return Ok(Rc::clone(known));
        }
        let cases = Rc::new(match &self.job.fixed[slot] {
            Some(given) => {
                Cases { faces: vec![(possible(given, dice)?, W::ONE)], denominator: W::ONE }
            }
            None => self.group(node, slot, dice, kind)?,
        });
        self.cases.insert((node, dice, kind), Rc::clone(&cases));
        Ok(cases)
    }

    /// Joins neighbouring totals that no observer tells apart.
    fn group(
        &mut self,
        node: NodeId,
        slot: SlotId,
        dice: Dice,
        kind: Option<usize>,
    ) -> Result<Cases<W>, Halt> {
        if !self.distributions.contains_key(&dice) {
            self.adding = Some(self.job.plan.simplifier.program.nodes[node].expr);
            self.distributions.insert(dice, Rc::new(Distribution::new(dice, &mut self.allowance)?));
        }
        let distribution = Rc::clone(&self.distributions[&dice]);
        let kinds =
            kind.map_or(&self.analysis.observers[..], |kind| &self.analysis.observers[kind..=kind]);
        let mut observers: Vec<NodeId> = kinds
            .iter()
            .flatten()
            .filter(|observer| observer.0 == slot)
            .map(|observer| observer.1)
            .collect();
        observers.sort_unstable();
        observers.dedup();
        let mut differs = vec![!self.analysis.is_groupable(node); distribution.weights.len()];
        let mut slots: Slots = smallvec::smallvec![None; slot + 1];
        for observer in observers {
            self.evaluate(&mut slots, |evaluator| {
                let mut last = None;
                for (total, differs) in dice.totals().zip(&mut differs) {
                    evaluator.state[slot] = Some(Value::whole(total));
                    let seen = evaluator.eval(Term::Node(observer)).ok();
                    *differs |= std::mem::replace(&mut last, seen) != seen;
                }
                Ok(())
            })?
            .ok();
            if differs[1..].iter().all(|&differs| differs) {
                break;
            }
        }
        let mut faces: Vec<(Value, W)> = Vec::new();
        for ((total, weight), differs) in dice.totals().zip(&distribution.weights).zip(differs) {
            match faces.last_mut().filter(|_| !differs) {
                Some(like) => like.1.add(weight),
                None => faces.push((Value::whole(total), weight.clone())),
            }
        }
        let words = distribution.denominator.words();
        self.allowance.take(
            distribution.weights.len() as u64 * 8 * W::cost(words, 1),
            faces.len() as u64 * (48 + 8 * words),
        )?;
        Ok(Cases { faces, denominator: distribution.denominator.clone() })
    }
}

/// One search through the rolls.
struct Branch<'b, 'a, W, T> {
    /// An index into `Analysis::observers`.
    kind: usize,
    undead: Option<usize>,
    evaluate: &'b dyn Fn(&mut Evaluator) -> Evaluated<T>,
    reached: &'b mut Reached<'b, 'a, W, T>,
}

/// What to do at the end of each way that the rolls can go.
type Reached<'b, 'a, W, T> =
    dyn FnMut(&mut Explorer<'a, W>, T, &mut Slots, Chance<W>) -> Result<(), Halt> + 'b;

/// Brings `weights` and `chance` over one denominator, and gives the weight of `chance`.
fn over_common<'w, W: Weight>(
    denominator: &mut W,
    weights: impl Iterator<Item = &'w mut W>,
    chance: Chance<W>,
) -> W {
    if *denominator == chance.1 {
        return chance.0;
    }
    let common = denominator.common(&chance.1);
    if common != *denominator {
        let factor = common.over(denominator);
        weights.for_each(|weight| *weight = weight.times(&factor));
    }
    *denominator = common;
    chance.0.times(&denominator.over(&chance.1))
}

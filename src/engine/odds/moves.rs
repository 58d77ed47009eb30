//! For a kind of creature in a state: every outcome and next state, with its chance.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Figure;
use super::allowance::{Allowance, DECISION_BYTES, Halt, PER_MOVE, PER_NODE};
use super::analysis::{Analysis, Merging};
use super::cases::Path;
use super::job::{OddsJob, Sequel};
use super::rolls::Roller;
use super::weight::{Chance, Ways, Weight};
use crate::base::id;
use crate::engine::{Decision, Ending, Search, Slots};

id! {
    /// A state that an attempt can be in between two creatures.
    StateId
}

/// The state before anything is rolled.
pub const START: StateId = StateId(0);

/// One way that a creature can end.
pub struct Move<W> {
    pub next: StateId,
    pub ending: Ending,
    pub weight: W,
    /// The damage that it deals times its chance, if it can deal any.
    pub damage: Option<Figure>,
}

/// All that can happen to one creature from one state.
pub struct Moves<W> {
    pub list: Vec<Move<W>>,
    pub denominator: W,
    /// Whether nothing happens at all.
    pub idle: bool,
}

/// Finds the moves from each state that it is asked about, once.
pub struct Explorer<'a, W: Weight> {
    pub roller: Roller<'a, W>,
    /// The part of the work that went on following rolls.
    pub rolling: u64,
    pub states: IndexSet<Slots, FxBuildHasher>,
    pub found: Vec<Moves<W>>,
    /// By place in the order. Targets of one stage have the same moves from any state.
    pub stages: Vec<usize>,
    /// By stage and state, an index into `found`.
    known: FxHashMap<(usize, StateId), usize>,
    paused: Option<Exploration<'a, W>>,
}

/// The moves of one creature from one state, as far as they have been found.
struct Exploration<'a, W: Weight> {
    search: Search<Roller<'a, W>>,
    moves: IndexMap<(StateId, Ending), Move<W>, FxBuildHasher>,
    denominator: W,
}

impl<'a, W: Weight> Explorer<'a, W> {
    pub fn new(job: &Arc<OddsJob<'a>>, allowance: Allowance, merging: Merging) -> Self {
        let roller = Roller::new(Arc::clone(job), Arc::new(Analysis::new(job, merging)), allowance);
        Self {
            stages: roller.analysis.stages(&job.plan),
            roller,
            rolling: 0,
            states: IndexSet::from_iter([job.plan.program().blank_state()]),
            found: Vec::new(),
            known: FxHashMap::default(),
            paused: None,
        }
    }

    pub fn allowance(&mut self) -> &mut Allowance {
        &mut self.roller.allowance
    }

    /// The index in `found` of the moves from `state` of the target at `place`. After a pause, the
    /// same call goes on from where it was.
    #[inline]
    pub fn moves(&mut self, place: usize, state: StateId) -> Result<usize, Halt> {
        let key = (self.stages[place], state);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let before = self.allowance().work.used();
        let moves = self.explore(place, state);
        self.rolling += self.allowance().work.used() - before;
        self.found.push(moves?);
        self.known.insert(key, self.found.len() - 1);
        Ok(self.found.len() - 1)
    }

    fn search(&mut self, place: usize, state: StateId) -> Search<Roller<'a, W>> {
        self.roller.place = place;
        self.roller.search(self.states[state].clone())
    }

    fn explore(&mut self, place: usize, state: StateId) -> Result<Moves<W>, Halt> {
        let job = Arc::clone(&self.roller.job);
        let plan = &job.plan;
        let mut so_far = self.paused.take().unwrap_or_else(|| Exploration {
            search: self.search(place, state),
            moves: IndexMap::default(),
            denominator: W::ONE,
        });
        while let Some((decision, Path { chance, .. })) =
            so_far.search.next(&mut self.roller, plan.program(), |it| plan.decide(it, place))?
        {
            self.record(&mut so_far, &decision, &chance)?;
            if let Err(pause) = self.allowance().pause_if_due() {
                self.paused = Some(so_far);
                return Err(pause);
            }
        }
        let slots = plan.program().slots.len() as u64;
        self.allowance()
            .take(PER_MOVE + (8 + slots) * PER_NODE, size_of::<Moves<W>>() as u64 + 96)?;
        let list = so_far.moves.into_values().collect();
        let mut found = Moves { list, denominator: so_far.denominator, idle: false };
        found.list.shrink_to_fit();
        if let [only] = &mut found.list[..] {
            only.weight = W::ONE;
            found.denominator = W::ONE;
            found.idle =
                only.next == state && only.ending == Ending::UNAFFECTED && only.damage.is_none();
        }
        Ok(found)
    }

    /// Adds one way through the dice to the move that it makes.
    fn record(
        &mut self,
        so_far: &mut Exploration<W>,
        decision: &Decision,
        chance: &Chance<W>,
    ) -> Result<(), Halt> {
        let state = &mut so_far.search.state;
        let damage = self.roller.damage(decision, state, chance);
        decision.commit(self.roller.job.plan.program(), state);
        self.roller.analysis.normalise(state, self.roller.place + 1);
        let next = self.state_id(state)?;
        let ending = decision.ending;
        let weight = so_far.weigh(chance);
        let count = so_far.moves.len();
        let new = Move { next, ending, weight: W::ZERO, damage: None };
        let made = so_far.moves.entry((next, ending)).or_insert(new);
        made.weight.add(&weight);
        if let Some(damage) = damage {
            damage.add_to(&mut made.damage);
        }
        if so_far.moves.len() > count {
            self.allowance().take(PER_MOVE, 64 + 8 * weight.words())?;
        }
        Ok(())
    }

    fn state_id(&mut self, state: &Slots) -> Result<StateId, Halt> {
        if let Some(known) = self.states.get_index_of(state) {
            return Ok(StateId(known));
        }
        self.allowance().take(2 * PER_MOVE, size_of_val(&state[..]) as u64 + 96)?;
        Ok(StateId(self.states.insert_full(state.clone()).0))
    }

    /// The chance of each sequel, from a state that the last target has left.
    pub fn sequels(&mut self, state: StateId) -> Result<BTreeMap<Sequel, Figure>, Halt> {
        let mut chances = BTreeMap::new();
        self.conclude(state, |job, lines, chance| {
            let sequels = job.sequels(&lines)?.into_iter();
            sequels.for_each(|sequel| chance.figure().add_under(sequel, &mut chances));
            Ok(0)
        })?;
        Ok(chances)
    }

    /// Gives `keep` each way that the `afterwards` lines can go. It says how many bytes it holds.
    fn conclude(
        &mut self,
        state: StateId,
        mut keep: impl FnMut(&OddsJob, Vec<Decision>, Chance<W>) -> Result<u64, Halt>,
    ) -> Result<(), Halt> {
        let job = Arc::clone(&self.roller.job);
        let plan = &job.plan;
        let mut search = self.search(plan.order.len(), state);
        while let Some((lines, Path { chance, .. })) =
            search.next(&mut self.roller, plan.program(), |it| plan.conclude(it))?
        {
            self.allowance().take(PER_MOVE, 0)?;
            self.allowance().room_for(keep(&job, lines, chance)?)?;
        }
        Ok(())
    }
}

/// For the odds of a fight, which go on from each decision in full.
impl<'a, W: Weight> Explorer<'a, W> {
    pub fn for_a_fight(job: &Arc<OddsJob<'a>>, allowance: Allowance) -> Self {
        Self::new(job, allowance, Merging::Least)
    }

    /// Each way that the target at `place` can be decided, with the state after it.
    pub fn decisions(
        &mut self,
        place: usize,
        state: StateId,
    ) -> Result<Vec<(Decision, StateId, Chance<W>)>, Halt> {
        let job = Arc::clone(&self.roller.job);
        let plan = &job.plan;
        let mut search = self.search(place, state);
        let mut all = Vec::new();
        while let Some((decision, Path { chance, .. })) =
            search.next(&mut self.roller, plan.program(), |it| plan.decide(it, place))?
        {
            self.allowance().take(PER_MOVE, 0)?;
            self.allowance().room_for(DECISION_BYTES * all.len() as u64)?;
            decision.commit(plan.program(), &mut search.state);
            self.roller.analysis.normalise(&mut search.state, place + 1);
            all.push((decision, self.state_id(&search.state)?, chance));
        }
        Ok(all)
    }

    /// A state without what no target after the first `decided` can tell.
    pub fn after(&mut self, decided: usize, state: StateId) -> Result<StateId, Halt> {
        let mut slots = self.states[state].clone();
        self.roller.analysis.normalise(&mut slots, decided);
        self.state_id(&slots)
    }

    /// Each way that the `afterwards` lines can go.
    pub fn conclusions(&mut self, state: StateId) -> Result<Ways<Vec<Decision>, W>, Halt> {
        let mut all = Vec::new();
        self.conclude(state, |_, lines, chance| {
            all.push((lines, chance));
            Ok(DECISION_BYTES * all.len() as u64)
        })?;
        Ok(all)
    }
}

impl<W: Weight> Exploration<'_, W> {
    /// Brings the moves and `chance` over one denominator, and gives the weight of `chance`.
    fn weigh(&mut self, chance: &Chance<W>) -> W {
        if self.denominator == chance.denominator {
            return chance.weight.clone();
        }
        let common = self.denominator.common(&chance.denominator);
        if common != self.denominator {
            let factor = common.over(&self.denominator);
            for known in self.moves.values_mut() {
                known.weight = known.weight.times(&factor);
            }
            self.denominator = common;
        }
        chance.weight_over(&self.denominator)
    }
}

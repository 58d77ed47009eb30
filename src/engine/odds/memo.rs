//! Decides creatures with random dice, for samples of an attempt and of a whole fight.
//!
//! A creature reads few of the slots, so there are few ways for it to meet them. Each kind has a
//! tree that forks on the value of each slot that it reads, and then on each roll. A trial walks
//! down it, and runs the evaluator only where no trial has been before. No result depends on what
//! is remembered, so each thread has a memo of its own, and one that is full is simply wiped.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rand::Rng;
use rustc_hash::FxBuildHasher;

use super::alias::{self, Column};
use super::allowance::Allowance;
use super::analysis::{Analysis, Merging, NodeWalk};
use super::job::OddsJob;
use super::rolls::Roller;
use super::sums::Throw;
use crate::base::{Dice, Fuel, Result, Value, limits};
use crate::engine::step::FoldedRules;
use crate::engine::{Decision, Evaluator, Need, NodeId, SlotId, Slots, Wanted};

/// The most that a memo holds, in junctions or the room that they would take.
const FULL: usize = 1 << 20;
/// The most work and bytes that are spent on the cases of a roll. Beyond that, its dice are thrown.
const WORK_ON_CASES: u64 = 2_000_000;

/// What every thread's memo needs to know of the rules.
pub struct Outline<'a> {
    pub job: Arc<OddsJob<'a>>,
    analysis: Arc<Analysis>,
    /// By kind, with `afterwards` last, the slots that it shares with other creatures.
    shared: Vec<Vec<SlotId>>,
    /// The same for all the slots that it can read.
    read: Vec<Vec<SlotId>>,
}

/// What one thread has learnt, and the state of its trial. A `T` is what its user makes of a
/// target's one decision, or of those of the `afterwards` lines.
pub struct Memo<T> {
    /// By slot, the place of its value among its `values`.
    state: Vec<u32>,
    /// By slot. The first is that of an empty one.
    values: Vec<IndexSet<Option<Value>, FxBuildHasher>>,
    /// Each kind's tree starts from the junction with its own number.
    junctions: Vec<Junction>,
    /// By the node that rolls, its dice and the kind.
    rolls: IndexMap<(NodeId, Dice, usize), KnownRoll, FxBuildHasher>,
    leaves: Vec<Leaf<T>>,
    /// For each leaf in turn, what it leaves in each of its kind's shared slots, as in `state`.
    left: Vec<u32>,
    /// What the creature in hand has rolled so far: each roll, and the place of its result.
    rolled: Vec<(u32, u32)>,
    /// The evaluator's state.
    slots: Slots,
    /// The nodes that have been evaluated in this trial.
    pub work: u64,
    /// About how much it holds.
    size: usize,
}

/// A place in a tree. The junctions that follow it are side by side, one for each value or result.
#[derive(Clone, Copy, Default)]
struct Junction {
    first: u32,
    width: u32,
    then: Then,
}

/// What happens at a junction, once the shared slots have been read.
#[derive(Clone, Copy, Default)]
enum Then {
    #[default]
    Unknown,
    Roll(u32),
    /// With the places where its `leaf` is, and where its part of `left` begins.
    End {
        leaf: u32,
        left: u32,
    },
}

/// A roll that some trial has come to.
struct KnownRoll {
    slot: SlotId,
    /// The result that stands for each case, or else each that has been thrown.
    results: IndexSet<i64, FxBuildHasher>,
    /// With none, the cases are not known.
    columns: Vec<Column>,
    throw: Throw,
}

/// The end of one way down a tree.
pub struct Leaf<T> {
    pub meaning: T,
    /// Whether it rolls nothing and changes no slot, so that the next of its kind fares the same.
    pub repeats: bool,
}

impl<'a> Outline<'a> {
    pub fn new(job: &Arc<OddsJob<'a>>) -> Self {
        let analysis = Arc::new(Analysis::new(job, Merging::Least));
        let program = job.plan.program();
        let mut walk = NodeWalk::new(program);
        let read_by = |kind: &FoldedRules| {
            let mut slots: Vec<SlotId> = kind.tallies.iter().map(|tally| tally.slot).collect();
            walk.under(kind.terms(), |node| {
                slots.extend(program.nodes[node].kind.slot());
                true
            });
            slots.sort_unstable();
            slots.dedup();
            slots
        };
        let read: Vec<Vec<SlotId>> = job.plan.all_kinds().map(read_by).collect();
        let lasts = analysis.lasting_slots(program);
        let mut shared = read.clone();
        for slots in &mut shared {
            slots.retain(|&slot| lasts[slot] && !analysis.sums.is_joined(slot));
        }
        Self { job: Arc::clone(job), analysis, shared, read }
    }
}

impl<T> Memo<T> {
    pub fn new(outline: &Outline) -> Self {
        let slots = outline.job.plan.program().blank_state();
        Self {
            state: vec![0; slots.len()],
            values: vec![IndexSet::from_iter([None]); slots.len()],
            junctions: vec![Junction::default(); outline.shared.len()],
            rolls: IndexMap::default(),
            leaves: Vec::new(),
            left: Vec::new(),
            rolled: Vec::new(),
            slots,
            work: 0,
            size: 0,
        }
    }

    #[inline]
    pub fn begin_trial(&mut self) {
        self.state.fill(0);
        self.work = 0;
    }

    /// Forgets all but the state of the trial.
    #[cold]
    fn wipe(&mut self, outline: &Outline) {
        for (place, values) in self.state.iter_mut().zip(&mut self.values) {
            *values = IndexSet::from_iter([None, values[*place as usize]]);
            *place = values.len() as u32 - 1;
        }
        self.junctions = vec![Junction::default(); outline.shared.len()];
        self.rolls.clear();
        self.leaves.clear();
        self.left.clear();
        self.size = 0;
    }

    /// Decides the target at `place`, or after the last one the `afterwards` lines. Decisions that
    /// are new to it are given to `interpret`.
    #[inline(always)]
    #[allow(clippy::inline_always, reason = "it is all that a trial's loop does")]
    pub fn decide(
        &mut self,
        outline: &Outline,
        place: usize,
        rng: &mut impl Rng,
        mut interpret: impl FnMut(Vec<Decision>) -> Result<T>,
    ) -> Result<&Leaf<T>> {
        if self.size > FULL {
            self.wipe(outline);
        }
        let mut at = outline.job.plan.kind_at(place);
        let shared = &outline.shared[at];
        for &slot in shared {
            at = self.after(at, self.state[slot]);
        }
        self.rolled.clear();
        loop {
            match self.junctions[at].then {
                Then::End { leaf, left } => {
                    // Writing them all is quicker than finding out which have changed.
                    for (&slot, &value) in shared.iter().zip(&self.left[left as usize..]) {
                        self.state[slot] = value;
                    }
                    return Ok(&self.leaves[leaf as usize]);
                }
                Then::Roll(roll) => {
                    let result = self.rolls[roll as usize].roll(rng);
                    self.rolled.push((roll, result));
                    at = self.after(at, result);
                }
                Then::Unknown => {
                    self.junctions[at].then = self.evaluate(outline, place, &mut interpret)?;
                }
            }
        }
    }

    /// The junction that follows another, for the value or the result at this place.
    #[inline]
    fn after(&mut self, at: usize, place: u32) -> usize {
        let Junction { first, width, .. } = self.junctions[at];
        (if place < width { first } else { self.widen(at, place) } + place) as usize
    }

    /// Moves the junctions that follow one to where there is room for another, and gives the first.
    #[cold]
    fn widen(&mut self, at: usize, place: u32) -> u32 {
        let Junction { first, width, then } = self.junctions[at];
        let wider = Junction {
            first: self.junctions.len() as u32,
            width: (place + 1).next_power_of_two(),
            then,
        };
        self.junctions.extend_from_within(first as usize..(first + width) as usize);
        self.junctions.resize((wider.first + wider.width) as usize, Junction::default());
        self.junctions[at] = wider;
        self.size += wider.width as usize;
        wider.first
    }

    /// Runs the evaluator on the trial's state and what the creature has rolled.
    #[cold]
    fn evaluate(
        &mut self,
        outline: &Outline,
        place: usize,
        interpret: &mut dyn FnMut(Vec<Decision>) -> Result<T>,
    ) -> Result<Then> {
        let job = &*outline.job;
        let kind = job.plan.kind_at(place);
        for &slot in &outline.read[kind] {
            self.slots[slot] = self.values[slot][self.state[slot] as usize];
        }
        for &(roll, result) in &self.rolled {
            let roll = &self.rolls[roll as usize];
            self.slots[roll.slot] = Some(Value::whole(roll.results[result as usize]));
        }
        outline.analysis.sums.hold(&mut self.slots);
        let decided = loop {
            let mut fuel = Fuel::new(limits::ATTEMPT_WORK - self.work);
            let mut evaluator = Evaluator::new(job.plan.program(), &mut self.slots, &mut fuel);
            let decided = match job.plan.undead_at(place) {
                Some(_) => job.plan.decide(&mut evaluator, place).map(|decision| vec![decision]),
                None => job.plan.conclude(&mut evaluator),
            };
            let decided = decided.map_err(|stop| evaluator.need(stop));
            self.work += fuel.used();
            let need = match decided {
                Ok(decided) => break decided,
                Err(need) => need.map_err(|fault| job.failed(&fault, place))?,
            };
            let Wanted::Roll(dice) = need.wanted else { unreachable!("odds settle every choice") };
            match job.fixed_total(need.slot, dice)? {
                Some(given) => self.slots[need.slot] = Some(given),
                None => return Ok(Then::Roll(self.roll(outline, place, &need, dice))),
            }
        };
        if job.plan.undead_at(place).is_some() {
            decided[0].commit(job.plan.program(), &mut self.slots);
        }
        Ok(self.leaf(&outline.shared[kind], interpret(decided)?))
    }

    /// Notes a `meaning`, and what the evaluator has left in the `shared` slots.
    fn leaf(&mut self, shared: &[SlotId], meaning: T) -> Then {
        let end = Then::End { leaf: self.leaves.len() as u32, left: self.left.len() as u32 };
        let mut repeats = self.rolled.is_empty();
        for &slot in shared {
            let value = self.values[slot].insert_full(self.slots[slot]).0 as u32;
            repeats &= value == self.state[slot];
            self.left.push(value);
        }
        self.size += 4 + 3 * shared.len();
        self.leaves.push(Leaf { meaning, repeats });
        end
    }

    /// The place in `rolls` of the roll that answers a need.
    fn roll(&mut self, outline: &Outline, place: usize, need: &Need, dice: Dice) -> u32 {
        let kind = outline.job.plan.kind_at(place);
        let entry = self.rolls.entry((need.node, dice, kind));
        let index = entry.index();
        entry.or_insert_with(|| {
            let allowance = Allowance::new(WORK_ON_CASES, WORK_ON_CASES);
            let Outline { job, analysis, .. } = outline;
            let mut roller = Roller::<f64>::new(Arc::clone(job), Arc::clone(analysis), allowance);
            roller.place = place;
            let cases = roller.cases(need, dice).ok();
            let results: IndexSet<_, _> =
                cases.iter().flat_map(|it| &it.results).copied().collect();
            self.size += 16 + 2 * results.len();
            let columns = cases.map(|cases| alias::columns(cases.weights.iter().copied()));
            let throw = analysis.sums.throw(kind, need.slot, dice);
            KnownRoll { slot: need.slot, results, columns: columns.unwrap_or_default(), throw }
        });
        index as u32
    }
}

impl KnownRoll {
    /// The place of a random result among the `results`.
    #[inline]
    fn roll(&mut self, rng: &mut impl Rng) -> u32 {
        if self.columns.is_empty() {
            return self.results.insert_full(self.throw.roll(rng)).0 as u32;
        }
        alias::pick(&self.columns, rng.next_u64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::answers::generator;
    use crate::{Encounter, NoFiles, Request, Ruleset, Source};

    const RULES: &str = "outcome hit\noutcome held\nroll ours = d6 + d4 for each undead
        roll cost = d3 for each undead\nroll strength = 2d4 for each undead.hd
        budget power = strength for each undead.hd
        action turn {
          rule weary: when count(earlier where outcome is hit) >= 4 then held
          rule wins: when ours > 4 and power >= cost then hit, spend cost from power
          otherwise unaffected
        }";

    #[test]
    fn trials_end_the_same_whatever_is_remembered() {
        let rules = Ruleset::new(&Source::new("rules", RULES), &[], &NoFiles).unwrap();
        let undead = "caster.level = 1\nundead = [{ hd = 1, count = 4 }, { hd = 2, count = 4 }]";
        let encounter = Encounter::new(&rules, &Source::new("fight", undead), &NoFiles).unwrap();
        let job = OddsJob::new(&rules, &encounter.state, &Request::default()).unwrap();
        let outline = Outline::new(&Arc::new(job));
        let outcomes = |forgets: bool| {
            let (mut memo, mut rng) = (Memo::new(&outline), generator(1, 0));
            let mut outcomes = Vec::new();
            for place in (0..8).cycle().take(4_000) {
                if place == 0 {
                    memo.begin_trial();
                }
                if forgets {
                    memo.wipe(&outline);
                }
                let leaf = memo.decide(&outline, place, &mut rng, |it| Ok(it[0].ending));
                outcomes.push(leaf.unwrap().meaning);
            }
            outcomes
        };
        assert_eq!(outcomes(true), outcomes(false));
    }
}

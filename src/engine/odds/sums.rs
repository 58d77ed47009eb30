//! Finds the rolls that are only ever read in one sum, so that odds can roll them as one.
//!
//! In `ours + blessing > theirs + 3`, all that matters is `ours + blessing - theirs`. One roll of
//! the three is answered with that total, and the other two are held at 0. The evaluator then
//! comes to what it would have with the real dice, in 42 ways and not 1,600.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rand::Rng;
use smallvec::{SmallVec, smallvec};

use super::analysis::{NodeWalk, is_shared};
use super::job::OddsJob;
use crate::base::{Dice, Number, Value};
use crate::compile::Op;
use crate::engine::program::State;
use crate::engine::step::FoldedRules;
use crate::engine::{Node, NodeId, NodeKind, SlotId, Term};
use crate::syntax::ast::Operator;

/// The most rolls in one sum, and the most times that one of them can count.
const MOST_ROLLS: usize = 64;
const MOST_TIMES: i64 = 100;
/// With a larger constant in it, a sum could overflow in one order and not in another.
const LARGEST: i64 = 1_000_000;

/// The rolls in a formula's value, each with the number that it is multiplied by.
type Addends = SmallVec<[(SlotId, Number); 2]>;

/// Which rolls are made as part of another.
#[derive(Default)]
pub struct Sums {
    /// For each roll that is held at 0, the roll that it is added to and how many times.
    joined: BTreeMap<SlotId, (SlotId, i64)>,
    /// Each set of dice that those rolls have.
    dice: IndexSet<Vec<(SlotId, Dice)>>,
    /// By kind, with `afterwards` last, its set.
    sets: Vec<usize>,
}

/// The dice that answer one question, each with the times that it counts. The first counts once.
pub struct Throw(pub SmallVec<[(Dice, i64); 1]>);

impl Sums {
    pub fn new(job: &OddsJob, walk: &mut NodeWalk) -> Self {
        let program = job.plan.program();
        // Rolls go together if every sum has them in the same proportion.
        let mut alike = BTreeMap::<_, Vec<(Number, SlotId)>>::new();
        for (slot, uses) in SlotId::each(uses(job)) {
            let Some(&(_, first)) = uses.first() else { continue };
            let shares = uses.iter().map(|&(sum, times)| Some((sum, times.over(first)?)));
            if let Some(shares) = shares.collect::<Option<Vec<_>>>() {
                alike.entry((is_shared(program, slot), shares)).or_default().push((first, slot));
            }
        }
        let mut sums = Self::default();
        for mut rolls in alike.into_values() {
            rolls.sort_by(|a, b| a.0.to_f64().abs().total_cmp(&b.0.to_f64().abs()));
            let (unit, leader) = rolls[0];
            for &(first, slot) in &rolls[1..] {
                let times = first.over(unit).and_then(Number::as_whole);
                if let Some(times) = times.filter(|it| (-MOST_TIMES..=MOST_TIMES).contains(it)) {
                    sums.joined.insert(slot, (leader, times));
                }
            }
        }
        if !sums.joined.is_empty() {
            for kind in job.plan.all_kinds() {
                let dice = sums.dice_of(kind, walk);
                sums.sets.push(sums.dice.insert_full(dice).0);
            }
        }
        sums
    }

    fn dice_of(&self, kind: &FoldedRules, walk: &mut NodeWalk) -> Vec<(SlotId, Dice)> {
        let program = walk.program;
        let mut found = Vec::new();
        walk.under(kind.terms(), |id| {
            let slot = program.nodes[id].kind.slot().filter(|&slot| self.is_joined(slot));
            found.extend(slot.and_then(|slot| Some((slot, program.fixed_dice(id)?))));
            true
        });
        found
    }

    /// Whether a roll is made as part of another.
    pub fn is_joined(&self, slot: SlotId) -> bool {
        self.joined.contains_key(&slot)
    }

    /// Holds those rolls at 0, so that the evaluator asks for none of them.
    #[inline]
    pub fn hold(&self, state: &mut State) {
        for &slot in self.joined.keys() {
            state[slot] = Some(Value::whole(0));
        }
    }

    /// What is the same for kinds that add the same dice to each roll, and so get the same totals.
    pub fn set_of(&self, kind: usize) -> usize {
        self.sets.get(kind).copied().unwrap_or(0)
    }

    /// What is thrown when the rules of a `kind` ask for these `dice`.
    pub fn throw(&self, kind: usize, slot: SlotId, dice: Dice) -> Throw {
        let mut all = smallvec![(dice, 1)];
        for (other, dice) in self.dice.get_index(self.set_of(kind)).into_iter().flatten() {
            let (leader, times) = self.joined[other];
            if leader == slot {
                all.push((*dice, times));
            }
        }
        Throw(all)
    }
}

impl Throw {
    #[inline(never)]
    pub fn roll(&self, rng: &mut impl Rng) -> i64 {
        self.0.iter().map(|(dice, times)| dice.roll(rng) * times).sum()
    }
}

/// By slot, each sum that has its roll and is read whole, with the roll's multiplier there. A roll
/// that must be made alone has none.
fn uses(job: &OddsJob) -> Vec<Vec<(usize, Number)>> {
    let program = job.plan.program();
    let mut uses = vec![Vec::new(); program.slots.len()];
    let mut sums = 0;
    let mut read = |addends: &[(SlotId, Number)]| {
        sums += 1;
        for &(slot, times) in addends {
            uses[slot].push((sums, times));
        }
    };
    let mut alone = Vec::new();
    let mut addends: Vec<Addends> = Vec::with_capacity(program.nodes.len());
    for (id, node) in NodeId::each(&program.nodes) {
        let sum = added_up(node, &addends);
        if sum.is_none() {
            node.parts().for_each(|arg| read(&addends[arg]));
        }
        let mut sum = sum.unwrap_or_default();
        match node.kind {
            NodeKind::Apply(Op::Binary(operator)) if operator.compares() => {
                read(&std::mem::take(&mut sum));
            }
            NodeKind::Dice(slot, _) if job.is_given(slot) => {}
            NodeKind::Dice(slot, _) => match program.fixed_dice(id) {
                Some(dice) if !dice.by_face => sum.push((slot, Number::ONE)),
                _ => alone.push(slot),
            },
            _ => {}
        }
        addends.push(sum);
    }
    let terms = job.plan.all_kinds().flat_map(FoldedRules::terms);
    terms.filter_map(Term::node).for_each(|term| read(&addends[term]));
    for slot in alone {
        uses[slot].clear();
    }
    uses
}

/// The rolls in a node that adds or scales its operands, or in the difference that it compares.
fn added_up(node: &Node, addends: &[Addends]) -> Option<Addends> {
    let NodeKind::Apply(op) = node.kind else { return None };
    let constant = node.args.iter().find_map(|arg| arg.value()?.as_number());
    let is_large = |(top, bottom): (i64, i64)| top.saturating_abs().max(bottom) > LARGEST;
    if constant.map(Number::parts).is_some_and(is_large) {
        return None;
    }
    let [plus, minus] = [1, -1].map(Number::whole);
    let factors = match op {
        Op::Negate => [minus; 2],
        Op::Binary(Operator::Add) => [plus; 2],
        Op::Binary(Operator::Subtract) => [plus, minus],
        Op::Binary(operator) if operator.compares() => [plus, minus],
        Op::Binary(Operator::Multiply) => [constant?; 2],
        Op::Binary(Operator::Divide) => [plus.over(node.args[1].value()?.as_number()?)?; 2],
        _ => return None,
    };
    let mut sum = Addends::new();
    for (arg, factor) in node.args.iter().zip(factors) {
        let Some(arg) = arg.node() else { continue };
        for &(slot, times) in &addends[arg] {
            let times = times.times(factor)?;
            match sum.iter_mut().find(|(known, _)| *known == slot) {
                Some((_, so_far)) => *so_far = so_far.plus(times)?,
                None => sum.push((slot, times)),
            }
        }
    }
    (sum.len() <= MOST_ROLLS).then_some(sum)
}

//! Follows every way that an action can go, a lot at a time.

use std::collections::hash_map::Entry;
use std::marker::PhantomData;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::branching::{Branching, LinedUp, Remembered};
use super::cast::{Cast, GuiseId, PartyId};
use super::census::{Census, Headcount, PER_STANDING, Standings, Weighed};
use super::turn::{Turn, waiting};
use crate::engine::Figure;
use crate::engine::odds::{Allowance, Chance, Explorer, Halt, START, StateId, Ways, Weight};
use crate::state::RandomSize;

/// About the bytes in keeping a list for one state, however short it is.
const LIST_BYTES: u64 = 700;

/// Follows every way.
pub struct Exact<W>(PhantomData<W>);

/// What some targets of one lot become, and the state of the attempt after them.
type Spread<W> = Ways<(Headcount, StateId), W>;

/// By state, the spreads of none of a lot's targets, then of one, and so on.
type Spreads<W> = FxHashMap<StateId, Vec<Spread<W>>>;

/// The same as a spread, for one target.
type Fates<W> = Rc<Ways<(GuiseId, StateId), W>>;

/// One action, while its ways are followed.
struct Exploration<'a, 'p, 'c, W: Weight> {
    turn: &'a mut Turn<'p>,
    cast: &'a mut Cast<'c>,
    explorer: Explorer<'p, W>,
    /// By lot and state.
    fates: FxHashMap<(usize, StateId), Fates<W>>,
}

impl<W: Weight> Exact<W> {
    pub fn new() -> Self {
        Self(PhantomData)
    }
}

impl<W: Weight> Branching for Exact<W> {
    type Weight = W;

    fn begin(&mut self) -> Chance<W> {
        Chance::CERTAIN
    }

    fn share(&self, weight: &Chance<W>) -> Figure {
        weight.weight.ratio(&weight.denominator).unwrap_or(Figure::Float(0.0))
    }

    fn sizes(
        &mut self,
        size: RandomSize,
        weight: &Chance<W>,
        allowance: &mut Allowance,
    ) -> Result<Ways<usize, W>, Halt> {
        let each = size.chances::<W>(allowance)?.into_iter();
        Ok(each.map(|(count, chance)| (count, weight.times(&chance))).collect())
    }

    fn attempt(
        &mut self,
        turn: &mut Turn,
        cast: &mut Cast,
        lined_up: LinedUp<W>,
    ) -> Result<Standings<W>, Halt> {
        let explorer = Explorer::for_a_fight(&turn.job, turn.allowance.rest());
        let mut exploration = Exploration { turn, cast, explorer, fates: FxHashMap::default() };
        let standings = exploration.follow(lined_up);
        exploration.turn.allowance.take(exploration.explorer.allowance().work.used(), 0)?;
        standings
    }
}

impl<W: Weight> Exploration<'_, '_, '_, W> {
    fn follow(&mut self, lined_up: LinedUp<W>) -> Result<Standings<W>, Halt> {
        let mut ways: Spread<W> =
            lined_up.into_iter().map(|(undead, chance)| ((undead, START), chance)).collect();
        for lot in 0..self.turn.lots.len() {
            ways = self.through_lot(lot, ways)?;
        }
        let mut sequels = FxHashMap::default();
        let mut standings = Vec::with_capacity(ways.len());
        for ((undead, state), so_far) in ways {
            let was_costly = self.turn.has_cost_the_caster(&undead, self.cast);
            let parties = match sequels.entry((state, was_costly)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.sequels(state, was_costly)?),
            };
            for (party, chance) in parties {
                let census = Census { party: *party, undead: undead.clone() };
                standings.push((census, so_far.times(chance)));
            }
            self.explorer.allowance().room_for(2 * undead.bytes() * standings.len() as u64)?;
        }
        Ok(standings)
    }

    /// Decides the targets of one lot in each of some `ways`.
    fn through_lot(&mut self, lot: usize, ways: Spread<W>) -> Result<Spread<W>, Halt> {
        let (known, work) = self.spreads(lot, &ways)?;
        // All at once, so that what cannot be done is not begun.
        self.explorer.allowance().take(work, 0)?;
        // By state, what is left of it that later lots can tell.
        let mut plain = Remembered::new();
        let end = self.turn.lots[lot].places.end;
        let mut onward = Weighed::new();
        let held = ways.len();
        onward.0.reserve(2 * held);
        for ((mut undead, state), so_far) in ways {
            let count = undead.take_last(waiting(lot)).unwrap_or(0);
            let spread = &known[&state][count];
            for &((ref decided, state), ref chance) in spread {
                let next = plain.of(state.0, || self.explorer.after(end, state))?;
                let mut undead = undead.clone();
                undead.add_all(decided);
                onward.add((undead, next), so_far.times(chance));
            }
            let allowance = self.explorer.allowance();
            allowance.take(spread.len() as u64 * onward.crowding(), 0)?;
            allowance.room_for(undead.bytes() * (held + onward.0.len()) as u64)?;
        }
        Ok(onward.into_list())
    }

    /// All the spreads of a lot that some `ways` need, and the work in following them.
    fn spreads(&mut self, lot: usize, ways: &Spread<W>) -> Result<(Spreads<W>, u64), Halt> {
        let (mut known, mut work) = (Spreads::default(), 0);
        for ((undead, state), so_far) in ways {
            let count = undead.last(waiting(lot)).unwrap_or(0);
            let nobody = || vec![vec![((Headcount::default(), *state), Chance::CERTAIN)]];
            let spreads = known.entry(*state).or_insert_with(nobody);
            while spreads.len() <= count {
                spreads.push(self.one_more(lot, &spreads[spreads.len() - 1])?);
            }
            work += spreads[count].len() as u64 * (PER_STANDING + so_far.cost());
        }
        Ok((known, work))
    }

    /// The spread of one more of a lot's targets than `fewer` has.
    fn one_more(&mut self, lot: usize, fewer: &Spread<W>) -> Result<Spread<W>, Halt> {
        let mut more = Weighed::new();
        for ((undead, state), so_far) in fewer {
            let fates = self.fates(lot, *state)?;
            let work = fates.len() as u64 * (PER_STANDING + so_far.cost());
            self.explorer.allowance().take(work, 0)?;
            for ((guise, next), chance) in &*fates {
                let mut undead = undead.clone();
                undead.add(*guise, 1);
                more.add((undead, *next), so_far.times(chance));
            }
        }
        self.explorer.allowance().take(0, LIST_BYTES + 100 * more.0.len() as u64)?;
        Ok(more.into_list())
    }

    fn fates(&mut self, lot: usize, state: StateId) -> Result<Fates<W>, Halt> {
        if let Some(known) = self.fates.get(&(lot, state)) {
            return Ok(Rc::clone(known));
        }
        let mut fates = Weighed::new();
        let first = self.turn.lots[lot].places.start;
        for (decision, next, chance) in self.explorer.decisions(first, state)? {
            fates.add((self.turn.fate(lot, &decision, self.cast)?, next), chance);
        }
        self.explorer.allowance().take(0, LIST_BYTES + 48 * fates.0.len() as u64)?;
        Ok(Rc::clone(self.fates.entry((lot, state)).or_insert(Rc::new(fates.into_list()))))
    }

    /// What the `afterwards` lines can make of the casters.
    fn sequels(&mut self, state: StateId, was_costly: bool) -> Result<Ways<PartyId, W>, Halt> {
        let mut parties = Weighed::new();
        for (lines, chance) in self.explorer.conclusions(state)? {
            parties.add(self.turn.sequel(&lines, was_costly, self.cast)?, chance);
        }
        Ok(parties.into_list())
    }
}

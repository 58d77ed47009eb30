//! What is counted at the end of each round, and the odds that it comes to.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use smallvec::SmallVec;

use super::branching::Branching;
use super::cast::{GuiseId, PartyId};
use super::census::{Standings, Weighed};
use super::course::Course;
use super::forecaster::Forecaster;
use crate::base::{Number, Value, Word};
use crate::compile::{ExprKind, OutcomeId, Owner, Ruleset, StatId, UNAFFECTED};
use crate::engine::odds::{Chance, Weight};
use crate::engine::{Assumption, Figure, Method, Odds};

/// The odds of a whole fight.
#[derive(Clone, Debug)]
pub struct FightOdds {
    /// How they were found.
    pub method: Method,
    /// Where the fight stands just after each round's actions.
    pub rounds: Vec<RoundOdds>,
    /// The defaults and choices that they rest on.
    pub assumed: Vec<Assumption>,
    /// Why an action was sometimes, or always, not allowed.
    pub refusals: Vec<String>,
    /// The caster who acts first.
    caster: usize,
}

/// Where a fight stands just after one round's actions.
#[derive(Clone, Debug)]
pub struct RoundOdds {
    /// The chance that exactly 0, 1, 2 ... undead carry an outcome that counts as a success.
    pub affected: Vec<Figure>,
    /// The chance that all who are there do.
    pub all: Figure,
    /// As `affected`, for each outcome that some undead can carry in any round.
    pub counts: Vec<(Word, Vec<Figure>)>,
    /// The mean total of Hit Dice affected, if they are given for all who can be.
    pub hit_dice: Option<Figure>,
    /// Each entry of the encounter, and of any reinforcements.
    pub groups: Vec<GroupOdds>,
    /// The mean number of times that each action has been taken so far.
    pub actions: Vec<(Word, Figure)>,
    /// Each caster, in the encounter's order.
    pub casters: Vec<CasterOdds>,
}

/// How some undead that began alike stand, as mean numbers of them.
#[derive(Clone, Debug)]
pub struct GroupOdds {
    /// What they are called.
    pub name: String,
    /// Those who are there, gone or not.
    pub present: Figure,
    /// Those who carry an outcome that counts.
    pub affected: Figure,
    /// Those who carry each outcome that any of them can in any round.
    pub outcomes: Vec<(Word, Figure)>,
}

/// How a caster stands.
#[derive(Clone, Debug)]
pub struct CasterOdds {
    /// Its name, numbered if others share it.
    pub name: String,
    /// The chance of each outcome that it can carry in any round.
    pub outcomes: Vec<(Word, Figure)>,
    /// The mean of each number that changes in a fight, such as its attempts left.
    pub stats: Vec<(Word, Figure)>,
}

/// Something whose mean is kept.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Quantity {
    /// 1, whatever happens.
    Whole,
    /// Whether so many undead, and more than none, carry an outcome. `unaffected` stands for any that counts.
    Count(OutcomeId, usize),
    All,
    HitDice,
    /// Those who are affected, and whose Hit Dice are not given.
    NoHitDice,
    /// By entry.
    Present(usize),
    Carrying(usize, OutcomeId),
    /// By action.
    Taken(usize),
    /// By caster.
    CasterCarries(usize, OutcomeId),
    CasterStat(usize, StatId),
    /// Whether it is no number, and so has no mean.
    NoCasterStat(usize, StatId),
}

/// The means after one round.
#[derive(Default)]
pub struct RoundTally(BTreeMap<Quantity, Figure>);

/// The means after each round. Those of a sample's batches add up to the sample's.
#[derive(Default)]
pub struct Tally {
    pub(super) rounds: Vec<RoundTally>,
    pub(super) assumed: IndexSet<Assumption>,
    pub(super) refusals: IndexSet<String>,
}

/// Weights by two small numbers, which is quicker than a map.
struct Sums<W>(Vec<Vec<Option<Chance<W>>>>);

impl<W: Weight> Sums<W> {
    #[inline]
    fn add(&mut self, row: usize, column: usize, weight: &Chance<W>) {
        if self.0.len() <= row {
            self.0.resize(row + 1, Vec::new());
        }
        let row = &mut self.0[row];
        if row.len() <= column {
            row.resize(column + 1, None);
        }
        match &mut row[column] {
            Some(sum) => sum.add(weight),
            empty => *empty = Some(weight.clone()),
        }
    }

    fn each(&self) -> impl Iterator<Item = (usize, usize, &Chance<W>)> {
        let cells = self.0.iter().enumerate().flat_map(|(row, cells)| {
            cells.iter().enumerate().map(move |(column, cell)| (row, column, cell))
        });
        cells.filter_map(|(row, column, cell)| Some((row, column, cell.as_ref()?)))
    }
}

impl RoundTally {
    pub(super) fn of<B: Branching>(
        forecaster: &Forecaster<B>,
        standings: &Standings<B::Weight>,
    ) -> Self {
        let Forecaster { ruleset, cast, branching, .. } = forecaster;
        // By guise, the counts that it adds to.
        let adds_to = cast.guises.iter().map(|guise| {
            let carried = guise.creature.conditions.iter().map(|condition| condition.outcome);
            let is_affected = carried.clone().any(|outcome| ruleset.outcomes[outcome].is_success);
            is_affected.then_some(UNAFFECTED).into_iter().chain(carried).collect()
        });
        let adds_to: Vec<SmallVec<[OutcomeId; 2]>> = adds_to.collect();

        let [mut by_count, mut by_guise, mut by_party] = [(); 3].map(|()| Sums(Vec::new()));
        let mut counts = vec![0; ruleset.outcomes.len()];
        for (census, weight) in standings {
            let mut present = 0;
            for (guise, count) in census.undead.iter() {
                by_guise.add(guise.0, count, weight);
                adds_to[guise].iter().for_each(|&outcome| counts[outcome] += count);
                present += count;
            }
            by_party.add(
                census.party.0,
                usize::from(present > 0 && counts[UNAFFECTED] == present),
                weight,
            );
            for (outcome, count) in counts.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
                by_count.add(outcome, std::mem::take(count), weight);
            }
        }

        let mut tally = Self::default();
        let mut add = |quantity, weight, times: Number| {
            branching.share(weight).times(times).add_under(quantity, &mut tally.0);
        };
        for (outcome, count, weight) in by_count.each() {
            add(Quantity::Count(OutcomeId(outcome), count), weight, Number::ONE);
        }
        for (guise, count, weight) in by_guise.each() {
            let creature = &cast.guises[GuiseId(guise)].creature;
            let count = Number::whole(count as i64);
            add(Quantity::Present(creature.origin.entry), weight, count);
            for &outcome in &adds_to[guise] {
                add(Quantity::Carrying(creature.origin.entry, outcome), weight, count);
            }
            let hd = ruleset.known.hd.and_then(|hd| creature.stats[hd]?.as_number()?.times(count));
            if adds_to[guise].contains(&UNAFFECTED) {
                match hd {
                    Some(hd) => add(Quantity::HitDice, weight, hd),
                    None => add(Quantity::NoHitDice, weight, count),
                }
            }
        }
        for (party, is_all, weight) in by_party.each() {
            add(Quantity::Whole, weight, Number::ONE);
            add(Quantity::All, weight, Number::whole(is_all as i64));
            let alone = cast.stand_in(PartyId(party), []).fight;
            for (index, caster) in alone.casters.iter().enumerate() {
                for condition in &caster.conditions {
                    add(Quantity::CasterCarries(index, condition.outcome), weight, Number::ONE);
                }
                for stat in changing_stats(ruleset) {
                    match alone.stat(ruleset, stat, index) {
                        Ok(Value::Number(value)) => {
                            add(Quantity::CasterStat(index, stat), weight, value);
                        }
                        _ => add(Quantity::NoCasterStat(index, stat), weight, Number::ONE),
                    }
                }
            }
        }
        let Weighed(taken) = &forecaster.taken;
        taken
            .iter()
            .for_each(|(&action, weight)| add(Quantity::Taken(action), weight, Number::ONE));
        tally
    }
}

/// The caster's stats that rules change, or that take damage.
fn changing_stats(ruleset: &Ruleset) -> impl Iterator<Item = StatId> {
    let effects =
        ruleset.actions.iter().flat_map(|it| &it.afterwards).flat_map(|line| &line.effects);
    let accounts = effects.flat_map(|effect| &effect.accounts).map(|&it| ruleset.exprs[it].kind);
    let changed: Vec<_> = accounts.collect();
    let stats = StatId::each(&ruleset.stats).filter(move |&(id, stat)| {
        let changes = stat.falls_to.is_some() || changed.contains(&ExprKind::Stat(id));
        stat.owner == Owner::Caster && changes
    });
    stats.map(|(id, _)| id)
}

impl FightOdds {
    /// Where the fight stands at the end.
    pub fn last(&self) -> &RoundOdds {
        &self.rounds[self.rounds.len() - 1]
    }

    /// The end of the fight, as if it came of one attempt.
    pub(crate) fn at_the_end(&self) -> Odds {
        let last = self.last();
        Odds {
            method: self.method,
            undead: Vec::new(),
            affected: last.affected.clone(),
            all: last.all.clone(),
            counts: last.counts.clone(),
            hit_dice: last.hit_dice.clone(),
            damage: None,
            afterwards: Vec::new(),
            caster_outcomes: last
                .casters
                .get(self.caster)
                .map(|it| it.outcomes.clone())
                .unwrap_or_default(),
            caster_damage: None,
            assumed: self.assumed.clone(),
            warnings: Vec::new(),
            unsettled: Vec::new(),
            action: Word::exact("fight"),
            caster: self.caster,
        }
    }
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.rounds.resize_with(other.rounds.len(), RoundTally::default);
        for (sums, round) in self.rounds.iter_mut().zip(other.rounds) {
            round.0.into_iter().for_each(|(quantity, mean)| mean.add_under(quantity, &mut sums.0));
        }
        self.assumed.extend(other.assumed);
        self.refusals.extend(other.refusals);
    }

    pub fn odds(self, ruleset: &Ruleset, course: &Course, method: Method) -> FightOdds {
        let met: IndexSet<Quantity> =
            self.rounds.iter().flat_map(|it| it.0.keys().copied()).collect();
        let rounds = self.rounds.iter().map(|round| round.odds(ruleset, course, &met)).collect();
        let caster = course.first_options().first().map_or(0, |cue| cue.caster);
        FightOdds {
            method,
            rounds,
            assumed: self.assumed.into_iter().collect(),
            refusals: self.refusals.into_iter().collect(),
            caster,
        }
    }
}

impl RoundTally {
    /// `met` has all that is counted in any round.
    fn odds(&self, ruleset: &Ruleset, course: &Course, met: &IndexSet<Quantity>) -> RoundOdds {
        let whole = &self.0[&Quantity::Whole];
        let never = whole.times(Number::ZERO);
        // Floats that should add up to 1 do so only nearly.
        let mean = |quantity| self.0.get(&quantity).map_or(never.clone(), |mean| mean.over(whole));
        let everyone = &course.everyone.state;
        let distribution = |outcome| {
            let mut chances: Vec<Figure> = (0..=everyone.undead.len())
                .map(|count| mean(Quantity::Count(outcome, count)))
                .collect();
            chances[0] =
                chances.iter().fold(never.clone(), |sum, chance| sum.plus(chance)).complement();
            chances
        };
        let outcomes = || OutcomeId::each(&ruleset.outcomes).skip(1).map(|(id, it)| (id, it.name));
        let by_outcome = |quantity: &dyn Fn(OutcomeId) -> Quantity| {
            let carried = outcomes().filter(|&(id, _)| met.contains(&quantity(id)));
            carried.map(|(id, name)| (name, mean(quantity(id)))).collect()
        };
        let groups = everyone.entries().map(|members| {
            let entry = members[0].origin.entry;
            GroupOdds {
                name: match members {
                    [first, .., last] => format!("{}-{}", first.label(), last.number),
                    _ => members[0].label(),
                },
                present: mean(Quantity::Present(entry)),
                affected: mean(Quantity::Carrying(entry, UNAFFECTED)),
                outcomes: by_outcome(&|outcome| Quantity::Carrying(entry, outcome)),
            }
        });
        let casters = everyone.casters.iter().enumerate().map(|(index, caster)| {
            let stats = changing_stats(ruleset)
                .filter(|&it| !met.contains(&Quantity::NoCasterStat(index, it)));
            CasterOdds {
                name: caster.label(),
                outcomes: by_outcome(&|outcome| Quantity::CasterCarries(index, outcome)),
                stats: stats
                    .map(|it| (ruleset.stats[it].name, mean(Quantity::CasterStat(index, it))))
                    .collect(),
            }
        });
        let is_carried =
            |id| met.iter().any(|it| matches!(it, Quantity::Carrying(_, own) if *own == id));
        let counts = outcomes().filter(|&(id, _)| is_carried(id));
        let actions = course.actions().into_iter();
        RoundOdds {
            affected: distribution(UNAFFECTED),
            all: mean(Quantity::All),
            counts: counts.map(|(id, name)| (name, distribution(id))).collect(),
            hit_dice: (!met.contains(&Quantity::NoHitDice)).then(|| mean(Quantity::HitDice)),
            groups: groups.collect(),
            actions: actions
                .map(|at| (ruleset.actions[at].name, mean(Quantity::Taken(at))))
                .collect(),
            casters: casters.collect(),
        }
    }
}

//! The driver that plays one attempt with one set of dice, and records the working.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::answers::{self, Answers, Player, Question, Request};
use super::eval::{Evaluated, Evaluator, Stop, number};
use super::plan::Plan;
use super::program::NodeKind;
use super::step::{Account, Decision, FoldedRules};
use super::working::Working;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::base::number::Number;
use crate::base::value::{Value, Word};
use crate::compile::Ruleset;
use crate::compile::ruleset::{Scope, UNAFFECTED};
use crate::compile::stats::Owner;
use crate::compile::types::Reads;
use crate::engine::assumption::Assumption;
use crate::input::Encounter;
use crate::state::Condition;
use crate::syntax::ast::{DefinitionKind, Duration};

/// With more undead than this, only the first of each group that fared alike gets its working.
pub const HORDE: usize = 12;
/// The most creatures that get their working.
const WORKINGS: usize = 40;

/// What happened in one attempt.
#[derive(Clone, Debug)]
pub struct Attempt {
    /// Each undead, in the encounter's order.
    pub undead: Vec<Resolution>,
    /// The encounter as the attempt leaves it.
    pub after: Encounter,
    /// The defaults and choices that it assumed, such as `caster.energy = positive`.
    pub assumed: Vec<Assumption>,
    /// Values that were given for a roll or choice and never needed.
    pub warnings: Vec<Diagnostic>,
    /// The seed of its random dice.
    pub seed: u64,
    pub(crate) random: bool,
    pub(crate) action: Word,
    pub(crate) caster: usize,
    /// The targets, in the order tried.
    pub(crate) order: Vec<usize>,
    /// The shared budgets that were started, with what is left of each.
    pub(crate) budgets: Vec<(String, Value)>,
    /// The working of the `afterwards` lines, and the conditions that ran out.
    pub(crate) afterwards: Vec<String>,
    /// The final value of each definition that is the same for every creature, where known.
    pub(crate) values: FxHashMap<Word, Value>,
}

/// How one creature fared.
#[derive(Clone, Debug)]
pub struct Resolution {
    /// Its name, numbered if others share it.
    pub label: String,
    /// Its outcome, which is `unaffected` if it was passed over.
    pub outcome: Word,
    /// The rule that decided it, or none if it was no target.
    pub rule: Option<Word>,
    /// The rolls and choices first needed for it, by name.
    pub answers: Vec<(String, Value)>,
    /// The damage dealt to it.
    pub damage: Number,
    /// The steps that led there, a line each. In a horde, only some creatures have them.
    pub working: Vec<String>,
    /// The value of each key that put it in its place, for those with working.
    pub(crate) place: Vec<String>,
    /// The first creature that fared the same way for the same reason.
    pub(crate) like: usize,
}

impl Attempt {
    /// The targets in the order tried, then those that were passed over.
    pub fn in_order(&self) -> impl Iterator<Item = &Resolution> {
        let targets = self.order.iter().map(|&index| &self.undead[index]);
        targets.chain(self.undead.iter().filter(|creature| creature.rule.is_none()))
    }
}

impl Ruleset {
    /// Plays one attempt. Dice that `request` does not give follow from `seed`.
    ///
    /// # Errors
    /// If the attempt is refused, a stat is missing, a given value is wrong, or a rule goes wrong.
    pub fn run(&self, encounter: &Encounter, request: &Request, seed: u64) -> Result<Attempt> {
        self.run_with(encounter, request, seed, None)
    }

    pub(crate) fn run_with(
        &self,
        encounter: &Encounter,
        request: &Request,
        seed: u64,
        player: Option<&mut dyn Player>,
    ) -> Result<Attempt> {
        let (action, caster) =
            (self.action(request.action.as_ref())?, encounter.caster(request.caster.as_ref())?);
        let given = answers::given(self, action, request)?;
        let mut plan = Plan::new(self, encounter, caster, action, None)?;
        let (order, kinds, afterwards) = (
            std::mem::take(&mut plan.order),
            std::mem::take(&mut plan.kinds),
            std::mem::take(&mut plan.afterwards),
        );
        let rng = answers::generator(seed, encounter.progress.actions);
        let player = player.map(|player| player as &mut dyn Player);
        let mut run = Run {
            assumed: plan.assumed(),
            plan,
            state: Vec::new(),
            fuel: limits::ATTEMPT_WORK,
            answers: Answers { given, player, rng, assumed: IndexSet::new(), random: false },
            asked: Vec::new(),
            working: Working::default(),
            after: encounter.clone(),
            firsts: FxHashMap::default(),
        };
        let mut undead: Vec<Option<Resolution>> = vec![None; encounter.undead.len()];
        for &(index, kind) in &order {
            undead[index] = Some(run.target(index, kind, &kinds[kind])?);
        }
        let undead = undead
            .into_iter()
            .enumerate()
            .map(|(index, done)| done.unwrap_or_else(|| run.passed_over(index)))
            .collect();
        let afterwards = run.afterwards(&afterwards)?;
        Ok(run.finish(undead, order.iter().map(|target| target.0).collect(), afterwards, seed))
    }
}

struct Run<'a, 'p> {
    plan: Plan<'a>,
    state: Vec<Option<Value>>,
    fuel: u64,
    answers: Answers<'p>,
    assumed: Vec<Assumption>,
    /// The answers for the creature in hand.
    asked: Vec<(String, Value)>,
    working: Working,
    after: Encounter,
    /// The first creature of each name to fare in each way.
    firsts: FxHashMap<(&'a str, Fared), usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Fared {
    /// Its kind, rule and outcome.
    Decided(usize, usize, usize),
    /// The part of `targets` that it failed.
    PassedOver(Option<usize>),
}

impl Run<'_, '_> {
    /// Evaluates until nothing more is asked.
    fn drive<T>(
        &mut self,
        undead: Option<usize>,
        mut evaluate: impl FnMut(&mut Evaluator) -> Evaluated<T>,
    ) -> Result<T> {
        loop {
            let program = &self.plan.simplifier.program;
            self.state.resize(program.slots.len(), None);
            let mut evaluator = Evaluator { program, state: &mut self.state, fuel: &mut self.fuel };
            let (node, dice) = match evaluate(&mut evaluator) {
                Ok(result) => return Ok(result),
                Err(Stop::Roll(node, dice)) => (&program.nodes[node], Some(dice)),
                Err(Stop::Choose(node)) => (&program.nodes[node], None),
                Err(stop) => return Err(self.plan.simplifier.stopped(stop, undead)),
            };
            let slot = node.kind.slot().expect("only a node with a slot asks");
            let variable = program.slots[slot].variable.expect("only a roll or choice asks");
            let offer =
                matches!(node.kind, NodeKind::Choice(..)).then(|| evaluator.offer(node, variable));
            let offer =
                offer.transpose().map_err(|stop| self.plan.simplifier.stopped(stop, undead))?;
            let (name, own) =
                (program.slot_name(slot), program.ruleset.variables[variable].scope != Scope::Once);
            let may_be_shown = self.answers.player.is_some() || !self.answers.given.is_empty();
            let mut about = undead.filter(|_| own && may_be_shown).map(|index| self.about(index));
            // A choice usually turns on what was just rolled.
            for (name, value) in self.asked.iter().filter(|_| dice.is_none()) {
                about = about.map(|about| format!("{about}, {name} {value}"));
            }
            let question = Question { variable, name, about: about.unwrap_or_default() };
            let value = match (dice, offer) {
                (Some(dice), _) => self.answers.roll(&question, dice)?,
                (_, offer) => offer.map_or(Ok(Value::None), |(default, options)| {
                    self.answers.choose(&question, default, &options)
                })?,
            };
            self.state[slot] = Some(value);
            self.asked.push((question.name, value));
        }
    }

    /// `Ghoul 2, Turn DC 15`.
    fn about(&mut self, undead: usize) -> String {
        let label = self.plan.simplifier.encounter.undead[undead].label();
        let cards = self.plan.action.cards.iter().filter_map(|(title, expr)| {
            Some(format!(", {title} {}", self.plan.simplifier.value(*expr, Some(undead)).ok()?))
        });
        label + &cards.collect::<String>()
    }

    /// Starts a creature's record, and says whether it should have its working.
    fn resolution(&mut self, index: usize, fared: Fared) -> (Resolution, bool) {
        let (ruleset, undead) =
            (self.plan.simplifier.program.ruleset, &self.plan.simplifier.encounter.undead);
        let like = *self.firsts.entry((&undead[index].name, fared)).or_insert(index);
        let resolution = Resolution {
            label: undead[index].label(),
            outcome: ruleset.outcomes[UNAFFECTED].name,
            rule: None,
            answers: std::mem::take(&mut self.asked),
            damage: Number::ZERO,
            working: Vec::new(),
            place: Vec::new(),
            like,
        };
        (resolution, undead.len() <= HORDE || (like == index && self.firsts.len() <= WORKINGS))
    }

    fn target(&mut self, index: usize, kind_id: usize, kind: &FoldedRules) -> Result<Resolution> {
        let (ruleset, rules) = (self.plan.simplifier.program.ruleset, &self.plan.action.rules);
        let decision = self.drive(Some(index), |evaluator| evaluator.decide(kind, rules))?;
        let condition = self.condition(&decision, Some(index))?;
        let (mut resolution, worked) =
            self.resolution(index, Fared::Decided(kind_id, decision.rule, decision.outcome));
        resolution.outcome = ruleset.outcomes[decision.outcome].name;
        resolution.rule = Some(rules[decision.rule].name);
        resolution.damage = decision.damage;
        if worked {
            let mut tracer =
                self.working.of(&mut self.plan.simplifier, &mut self.state, Some(index));
            resolution.place = tracer.place(self.plan.action);
            resolution.working = tracer.decision(self.plan.action, &decision);
        }
        decision.commit(&self.plan.simplifier.program, &mut self.state);
        if decision.damage > Number::ZERO {
            let ended = self.after.befall(ruleset, Owner::Undead, index, Word::exact("damage"))?;
            resolution.working.extend(
                ended.iter().filter(|_| worked).map(|outcome| format!("no longer {outcome}")),
            );
        }
        self.apply(&decision, condition, Owner::Undead, index);
        Ok(resolution)
    }

    fn apply(
        &mut self,
        decision: &Decision,
        condition: Option<Condition>,
        owner: Owner,
        index: usize,
    ) {
        let creature = &mut self.after.side_mut(owner)[index];
        for change in &decision.changes {
            if let Account::Stat(stat) = change.account {
                creature.set(stat, Some(change.after));
            }
        }
        creature.receive(self.plan.simplifier.program.ruleset, decision.outcome, condition);
    }

    /// The mark that a decision's outcome leaves, if it lasts.
    fn condition(
        &mut self,
        decision: &Decision,
        undead: Option<usize>,
    ) -> Result<Option<Condition>> {
        let (simplifier, outcome) = (&mut self.plan.simplifier, decision.outcome);
        let Some(lasts) = simplifier.program.ruleset.outcomes[outcome].lasts else {
            return Ok(None);
        };
        let (lasting, frame) = (&self.plan.action.lasting[outcome], simplifier.frame(undead, &[]));
        let terms: Vec<_> =
            lasting.formulas().map(|formula| simplifier.fold(formula, frame)).collect();
        let by = Some(simplifier.encounter.casters[simplifier.caster].label().into())
            .filter(|_| lasts != Duration::Final);
        let (rounds, memories) = self.drive(undead, |evaluator| {
            let mut values = terms.iter().map(|&term| evaluator.eval(term));
            let rounds = lasting.rounds.zip(lasting.rounds.and_then(|_| values.next()));
            let rounds = rounds.map(|(expr, value)| number(value?, expr)).transpose()?;
            Ok((rounds, values.map(|value| value.map(Some)).collect::<Evaluated<Vec<_>>>()?))
        })?;
        let rounds_left =
            rounds.map(Number::ceil).or((lasts == Duration::UntilNextTurn).then_some(1));
        Ok(rounds_left.is_none_or(|rounds| rounds > 0).then_some(Condition {
            outcome,
            rounds_left,
            by,
            memories,
        }))
    }

    fn passed_over(&mut self, index: usize) -> Resolution {
        let (ruleset, targets) = (self.plan.simplifier.program.ruleset, self.plan.action.targets);
        let fate = self.plan.simplifier.encounter.undead[index].fate(ruleset);
        let failed = fate.is_none().then(|| {
            self.working
                .of(&mut self.plan.simplifier, &mut self.state, Some(index))
                .failing_part(targets)
        });
        let (mut resolution, worked) = self.resolution(index, Fared::PassedOver(failed));
        if worked {
            resolution.working = vec![match fate {
                Some(fate) => format!("already {}", ruleset.outcomes[fate].name),
                None => self
                    .working
                    .of(&mut self.plan.simplifier, &mut self.state, Some(index))
                    .reason(targets),
            }];
        }
        resolution
    }

    fn afterwards(&mut self, kind: &FoldedRules) -> Result<Vec<String>> {
        let (ruleset, lines, caster) = (
            self.plan.simplifier.program.ruleset,
            &self.plan.action.afterwards,
            self.plan.simplifier.caster,
        );
        let mut working = Vec::new();
        for decision in self.drive(None, |evaluator| evaluator.afterwards(kind, lines))? {
            let condition = self.condition(&decision, None)?;
            working.extend(
                self.working
                    .of(&mut self.plan.simplifier, &mut self.state, None)
                    .afterwards(&lines[decision.rule], &decision),
            );
            self.apply(&decision, condition, Owner::Caster, caster);
        }
        working.extend(self.after.end_turn(ruleset, caster).lines());
        Ok(working)
    }

    fn finish(
        mut self,
        undead: Vec<Resolution>,
        order: Vec<usize>,
        afterwards: Vec<String>,
        seed: u64,
    ) -> Attempt {
        let (ruleset, action) = (self.plan.simplifier.program.ruleset, self.plan.action);
        let program = &self.plan.simplifier.program;
        let is_budget = |slot: &usize| {
            program.variable(*slot).is_some_and(|variable| variable.kind == DefinitionKind::Budget)
        };
        let budgets = (0..self.state.len())
            .filter(is_budget)
            .filter_map(|slot| Some((program.slot_name(slot), self.state[slot]?)))
            .collect();
        let mut tracer = self.working.of(&mut self.plan.simplifier, &mut self.state, None);
        let shared = ruleset.names.keys().filter_map(|&name| {
            let expr = ruleset
                .named(action, name)
                .filter(|&expr| !ruleset.exprs[expr].reads.has(Reads::UNDEAD))?;
            Some((name, tracer.peek(expr)?))
        });
        let values = shared.collect();
        self.assumed.extend(self.answers.assumed);
        self.after.progress.actions += 1;
        Attempt {
            undead,
            after: self.after,
            assumed: self.assumed,
            warnings: answers::leftovers(ruleset, &self.answers.given),
            seed,
            random: self.answers.random,
            action: action.name,
            caster: self.plan.simplifier.caster,
            order,
            budgets,
            afterwards,
            values,
        }
    }
}

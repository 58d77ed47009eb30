//! The driver that plays one encounter with many results of the dice, looking for one failure.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::scene::Scene;
use super::stage::Stage;
use crate::base::code::Code;
use crate::base::dice::{BadDice, Dice};
use crate::base::limits;
use crate::base::number::Number;
use crate::base::source::Span;
use crate::base::value::Value;
use crate::compile::ruleset::{Action, VariableId};
use crate::compile::stats::Domain;
use crate::engine::eval::{Evaluated, Evaluator, Stop, number};
use crate::engine::fault::{Fault, FaultKind};
use crate::engine::plan::Plan;
use crate::engine::program::{NodeKind, Program, Term};
use crate::engine::step::Decision;

/// The parts of formulas that may be worked out for one encounter.
const TRIAL_FUEL: u64 = 20_000;
/// What making a plan costs, beyond the parts that it folds.
const PLAN_COST: u64 = 400;
/// The totals that are tried of a creature's first roll, and of any other.
const TOTALS: [i64; 2] = [20, 3];
/// The most states that are carried on to the next creature.
const STATES: usize = 6;

/// The rolls and choices of an attempt, in the order asked.
pub type Answers = Vec<(VariableId, Value)>;
type Slots = Vec<Option<Value>>;

struct Trial<'t> {
    program: &'t Program<'t>,
    site: &'t Span,
    fuel: u64,
    /// Varies which totals in the middle are tried.
    turn: i64,
    /// The states that the creature in hand can leave, each with one way to come to it.
    next: IndexMap<Slots, Answers, FxBuildHasher>,
}

/// By outcome, the terms for how long it lasts and what it remembers.
type Lasting = Vec<Vec<Term>>;
type Step<'s> = &'s dyn Fn(&mut Evaluator) -> Evaluated<Option<Decision>>;

impl Stage<'_> {
    /// Answers with which the attempt goes wrong at `site`, if any are found.
    pub fn failure(&mut self, action: &Action, scene: &Scene, site: &Span) -> Option<Answers> {
        let encounter = self.encounter(scene);
        let simplifier = self.simplifier(&encounter, action, TRIAL_FUEL);
        let fuel = simplifier.fuel;
        self.spend(PLAN_COST + self.ruleset.exprs.len() as u64);
        let mut plan = match Plan::of(simplifier, action) {
            Ok(plan) => plan,
            Err(problems) => {
                let gave_up = problems.0.iter().any(|problem| problem.code == Code::TooMuchWork);
                self.spend(if gave_up { fuel } else { PLAN_COST });
                let here = problems.0.iter().any(|problem| problem.span() == Some(site));
                return (here && !gave_up).then(Answers::new);
            }
        };
        let creatures = plan.order.iter().map(|target| Some(target.0)).chain([None]);
        let lasting: Vec<Lasting> = creatures
            .map(|undead| {
                let frame = plan.simplifier.frame(undead, &[]);
                let each = action.lasting.iter().map(|lasting| {
                    lasting.formulas().map(|formula| plan.simplifier.fold(formula, frame)).collect()
                });
                each.collect()
            })
            .collect();
        let (program, next) = (&plan.simplifier.program, IndexMap::default());
        let mut trial = Trial { program, site, fuel: plan.simplifier.fuel, turn: 0, next };
        let found = trial.play(&plan, &lasting);
        self.spend(fuel - trial.fuel);
        found
    }
}

impl Trial<'_> {
    fn play(&mut self, plan: &Plan, lasting: &[Lasting]) -> Option<Answers> {
        let action = plan.action;
        let last = |evaluator: &mut Evaluator, decision: &Decision, terms: &Lasting| {
            let (rounds, terms) =
                (action.lasting[decision.outcome].rounds, &terms[decision.outcome]);
            for (at, &term) in terms.iter().enumerate() {
                let value = evaluator.eval(term)?;
                rounds.filter(|_| at == 0).map(|expr| number(value, expr)).transpose()?;
            }
            Ok(())
        };
        self.next.insert(vec![None; self.program.slots.len()], Answers::new());
        for (place, terms) in lasting.iter().enumerate() {
            let step: Step = &|evaluator| {
                let Some(&(_, kind)) = plan.order.get(place) else {
                    let decisions = evaluator.afterwards(&plan.afterwards, &action.afterwards)?;
                    decisions.iter().try_for_each(|decision| last(evaluator, decision, terms))?;
                    return Ok(None);
                };
                let decision = evaluator.decide(&plan.kinds[kind], &action.rules)?;
                last(evaluator, &decision, terms)?;
                Ok(Some(decision))
            };
            let states = std::mem::take(&mut self.next);
            let mut states: Vec<_> = states.into_iter().collect();
            if states.len() > STATES {
                states.sort_unstable_by(|a, b| a.0.cmp(&b.0));
                let last = states.len() - 1;
                states = (0..STATES).map(|at| states[at * last / (STATES - 1)].clone()).collect();
            }
            for (state, mut answers) in states {
                if self.branch(step, state, &mut answers, usize::from(place > 0)) {
                    return Some(answers);
                }
            }
        }
        None
    }

    /// Follows the answers from `state`. If one way fails at the site, it is left in `answers`.
    fn branch(
        &mut self,
        step: Step,
        mut state: Slots,
        answers: &mut Answers,
        depth: usize,
    ) -> bool {
        let program = self.program;
        self.fuel = self.fuel.saturating_sub(8 + state.len() as u64);
        if self.fuel == 0 || depth > limits::NESTING {
            return false;
        }
        let mut evaluator = Evaluator { program, state: &mut state, fuel: &mut self.fuel };
        let (node, values) = match step(&mut evaluator) {
            Ok(decision) => {
                if let Some(decision) = decision {
                    decision.commit(program, &mut state);
                    self.next.entry(state).or_insert_with(|| answers.clone());
                }
                return false;
            }
            Err(Stop::Fault(fault)) => {
                return is_mistake(&fault) && program.ruleset.exprs[fault.expr].span == *self.site;
            }
            Err(Stop::Roll(node, dice)) => (&program.nodes[node], self.totals(dice, depth)),
            Err(Stop::Choose(node)) => {
                let node = &program.nodes[node];
                let NodeKind::Choice(_, variable) = node.kind else { return false };
                let Ok((default, options)) = evaluator.offer(node, variable) else { return false };
                (node, picks(default, &options))
            }
        };
        let Some(slot) = node.kind.slot() else { return false };
        let Some(variable) = program.slots[slot].variable else { return false };
        values.into_iter().any(|value| {
            state[slot] = Some(value);
            answers.push((variable, value));
            let failed = self.branch(step, state.clone(), answers, depth + 1);
            answers.truncate(answers.len() - usize::from(!failed));
            failed
        })
    }

    /// Both ends, and as many between as the depth allows.
    fn totals(&mut self, dice: Dice, depth: usize) -> Vec<Value> {
        let (least, most) = dice.totals().into_inner();
        let wanted = TOTALS[depth.min(1)];
        if most - least < wanted {
            return dice.totals().map(Value::whole).collect();
        }
        self.turn += 7;
        let (between, steps) = (most - least - 1, wanted - 2);
        let middle =
            (0..steps).map(|step| least + 1 + (self.turn + step * between / steps) % between);
        [least, most].into_iter().chain(middle).map(Value::whole).collect()
    }
}

/// The default, then each other word or each end of the numbers.
fn picks(default: Value, options: &Domain) -> Vec<Value> {
    let others = match *options {
        Domain::OneOf(ref words) => words.clone(),
        Domain::Numbers { least, most, .. } => {
            let ends = least.map(Number::ceil).into_iter().chain(most.map(Number::floor));
            ends.map(Value::whole).collect()
        }
        _ => Vec::new(),
    };
    let others = others.into_iter().filter(|&value| value != default && options.contains(value));
    [default].into_iter().chain(others).collect()
}

/// Whether the rules are at fault, and not the encounter or a limit on size.
fn is_mistake(fault: &Fault) -> bool {
    match fault.kind {
        FaultKind::Missing(_) | FaultKind::TooMuchWork | FaultKind::Overflow => false,
        FaultKind::BadDice(BadDice::Count(bad) | BadDice::Sides(bad) | BadDice::Kept(bad)) => {
            bad.as_whole().is_none_or(|whole| whole < 1)
        }
        _ => true,
    }
}

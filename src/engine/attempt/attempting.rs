//! An attempt under way, which stops whenever it has to ask something.
//!
//! Nothing is spent or recorded until a creature is wholly decided. So after an answer, that one
//! creature is simply decided again.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::record::Record;
use super::tabletop::{Pause, Tabletop};
use super::{Attempt, Question, Subject};
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::base::number::Number;
use crate::base::value::Value;
use crate::compile::Ruleset;
use crate::compile::ruleset::Scope;
use crate::engine::answers::{self, Request};
use crate::engine::driver::{Driver, Need, Wanted};
use crate::engine::eval::{Evaluated, number};
use crate::engine::plan::Plan;
use crate::engine::step::Decision;
use crate::input::Encounter;
use crate::state::Condition;
use crate::syntax::ast::Duration;

/// An attempt that stops with a question, and goes on once it has the answer.
pub struct Attempting<'a> {
    plan: Plan<'a>,
    state: Vec<Option<Value>>,
    tabletop: Tabletop,
    record: Record<'a>,
    /// What was asked last, until an answer is accepted.
    waiting: Option<Need>,
}

/// How far an attempt has come.
#[derive(Clone, Debug)]
pub enum Stage {
    Asks(Question),
    Done(Box<Attempt>),
}

impl<'a> Attempting<'a> {
    /// It asks for each choice, and with `real_dice` for each roll, that `request` does not give.
    pub fn new(
        ruleset: &'a Ruleset,
        encounter: &'a Encounter,
        request: &Request,
        seed: u64,
        real_dice: bool,
    ) -> Result<Self> {
        let action = ruleset.action(request.action.as_ref())?;
        let caster = encounter.caster(request.caster.as_ref())?;
        let tabletop = Tabletop {
            fuel: limits::ATTEMPT_WORK,
            given: answers::given(ruleset, action, request)?,
            real_dice,
            told: FxHashMap::default(),
            rng: answers::generator(seed, encounter.progress.actions),
            random: false,
            assumed: IndexSet::new(),
            used: Vec::new(),
        };
        let plan = Plan::new(ruleset, encounter, caster, action, None)?;
        let record = Record::new(&plan, encounter, seed);
        Ok(Self { plan, state: Vec::new(), tabletop, record, waiting: None })
    }

    /// Plays on to the next question or to the end. With no answer, it asks the same again.
    pub fn advance(&mut self) -> Result<Stage> {
        self.check_answer()?;
        match self.play() {
            Ok(attempt) => Ok(Stage::Done(Box::new(attempt))),
            Err(Pause::Unanswered(need)) => self.ask(need).map(Stage::Asks),
            Err(Pause::Fault(fault)) => Err(self.plan.simplifier.failed(&fault, self.in_hand())),
            Err(Pause::Problems(problems)) => Err(problems),
        }
    }

    /// Answers the last question. `None` leaves a roll to the seed, and a choice to its default.
    /// An answer that [`Wanted::allows`] does not allow makes the next `advance` fail, once.
    pub fn answer(&mut self, answer: Option<Value>) {
        if let Some(need) = &self.waiting {
            self.tabletop.told.insert(need.slot, answer);
        }
    }

    fn check_answer(&mut self) -> Result<()> {
        let Some(need) = self.waiting.take() else { return Ok(()) };
        let told = self.tabletop.told.get(&need.slot).copied().flatten();
        let Some(wrong) = told.filter(|&answer| !need.wanted.allows(answer)) else { return Ok(()) };
        self.tabletop.told.remove(&need.slot);
        let problem = match &need.wanted {
            Wanted::Roll(dice) => answers::impossible_roll(*dice, wrong),
            Wanted::Choice { options, .. } => {
                let name = self.plan.simplifier.program.slot_name(need.slot);
                Diagnostic::error(Code::BadValue, format!("`{name}` cannot be `{wrong}`"))
                    .help(format!("it must be {options}"))
            }
        };
        self.waiting = Some(need);
        Err(problem.into())
    }

    /// The undead that is being decided, or none once it is the turn of the `afterwards` lines.
    fn in_hand(&self) -> Option<usize> {
        self.plan.order.get(self.record.decided()).map(|target| target.0)
    }

    fn play(&mut self) -> Result<Attempt, Pause> {
        while let Some(&(undead, kind)) = self.plan.order.get(self.record.decided()) {
            let program = &self.plan.simplifier.program;
            self.state.resize(program.slots.len(), None);
            let decision = self.tabletop.follow(program, &mut self.state, |evaluator| {
                evaluator.decide(&self.plan.kinds[kind], &self.plan.action.rules)
            })?;
            let condition = self.condition(&decision, Some(undead))?;
            let used = std::mem::take(&mut self.tabletop.used);
            self.record.target(&mut self.plan, &mut self.state, &decision, condition, &used)?;
            decision.commit(&self.plan.simplifier.program, &mut self.state);
        }
        let program = &self.plan.simplifier.program;
        self.state.resize(program.slots.len(), None);
        let decisions = self.tabletop.follow(program, &mut self.state, |evaluator| {
            evaluator.afterwards(&self.plan.afterwards, &self.plan.action.afterwards)
        })?;
        let mut lines = Vec::new();
        for decision in decisions {
            let condition = self.condition(&decision, None)?;
            lines.push((decision, condition));
        }
        Ok(self.record.clone().finish(&mut self.plan, &mut self.state, lines, &self.tabletop)?)
    }

    /// The mark that a decision's outcome leaves, if it lasts.
    fn condition(
        &mut self,
        decision: &Decision,
        undead: Option<usize>,
    ) -> Result<Option<Condition>, Pause> {
        let (simplifier, outcome) = (&mut self.plan.simplifier, decision.outcome);
        let Some(lasts) = simplifier.program.ruleset.outcomes[outcome].lasts else {
            return Ok(None);
        };
        let (lasting, frame) = (&self.plan.action.lasting[outcome], simplifier.frame(undead, &[]));
        let terms: Vec<_> =
            lasting.formulas().map(|formula| simplifier.fold(formula, frame)).collect();
        let by = Some(simplifier.encounter.casters[simplifier.caster].label().into())
            .filter(|_| lasts != Duration::Final);
        self.state.resize(simplifier.program.slots.len(), None);
        let (rounds, memories) =
            self.tabletop.follow(&simplifier.program, &mut self.state, |evaluator| {
                let mut values = terms.iter().map(|&term| evaluator.eval(term));
                let rounds = lasting.rounds.zip(lasting.rounds.and_then(|_| values.next()));
                let rounds = rounds.map(|(expr, value)| number(value?, expr)).transpose()?;
                Ok((rounds, values.map(|value| value.map(Some)).collect::<Evaluated<Vec<_>>>()?))
            })?;
        let rounds_left = crate::state::rounds_at_first(lasts, rounds.map(Number::ceil));
        let condition = Condition { outcome, rounds_left, by, memories };
        Ok(rounds_left.is_none_or(|rounds| rounds > 0).then_some(condition))
    }

    /// The question for a need, unless the request should have answered it.
    fn ask(&mut self, need: Need) -> Result<Question> {
        let question = self.question(&need);
        if let Some(given) = self.tabletop.given_for(&need) {
            return Err(given.too_few(&question).into());
        }
        self.waiting = Some(need);
        Ok(question)
    }

    fn question(&mut self, need: &Need) -> Question {
        let program = &self.plan.simplifier.program;
        let variable = &program.ruleset.variables[need.variable];
        let owner = self.in_hand().filter(|_| variable.scope != Scope::Once);
        Question {
            name: program.slot_name(need.slot),
            about: owner.map(|undead| self.subject(undead, &need.wanted)),
            purpose: variable.span.comment(),
            wanted: need.wanted.clone(),
        }
    }

    fn subject(&mut self, undead: usize, wanted: &Wanted) -> Subject {
        let simplifier = &mut self.plan.simplifier;
        let mut facts = Vec::new();
        for (title, card) in &self.plan.action.cards {
            if let Ok(value) = simplifier.value(*card, Some(undead)) {
                facts.push((title.clone(), value));
            }
        }
        // A choice usually turns on what was just rolled.
        if matches!(wanted, Wanted::Choice { .. }) {
            facts.extend(simplifier.program.named(&self.tabletop.used));
        }
        Subject { label: simplifier.encounter.undead[undead].label(), facts }
    }
}

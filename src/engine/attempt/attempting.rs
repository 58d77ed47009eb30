//! An attempt under way, which stops whenever it has to ask something.
//!
//! Nothing is spent or recorded until a creature is wholly decided. So after an answer, that one
//! creature is simply decided again.

use super::Attempt;
use super::ahead::Lookout;
use super::record::Record;
use super::tabletop::{Pause, Tabletop};
use crate::base::{Result, Value};
use crate::compile::{Ruleset, Scope};
use crate::engine::{Driver, Intent, Need, Plan, Request, SlotId, Slots, Wanted, answers};
use crate::input::Encounter;

/// An attempt that stops with a question, and goes on once it has the answer.
pub struct Attempting<'a> {
    plan: Plan<'a>,
    state: Slots,
    tabletop: Tabletop,
    record: Record<'a>,
    /// With real dice, finds the roll to ask for first.
    lookout: Option<Lookout>,
    /// The slot that was asked about last, until it has an answer.
    asked: Option<SlotId>,
}

/// How far an attempt has come.
#[derive(Clone, Debug)]
pub enum Stage {
    Asks(OpenQuestion),
    Done(Box<Attempt>),
}

/// A roll or a choice that an attempt is waiting for.
#[derive(Clone, Debug)]
pub struct OpenQuestion {
    /// `check`, or `power for ghoul` if there is one for each kind.
    pub name: String,
    /// The creature whose own it is, unless they share it: `Ghoul 2, Turn DC 15, check 12`.
    pub about: Option<String>,
    /// The comment on the roll or choice in the rule file.
    pub purpose: Option<String>,
    pub wanted: Wanted,
    /// Every word of a choice, on offer now or not.
    pub words: Vec<Value>,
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
        let intent = Intent::of(ruleset, &encounter.state, request)?;
        let given = answers::given(ruleset, intent.action, request)?;
        let rng = answers::generator(seed, encounter.state.progress.actions);
        let tabletop = Tabletop::new(given, real_dice, rng);
        let likely = tabletop.given.iter().map(|given| (given.variable, given.values[0].0));
        let plan = Plan::to_play(ruleset, &encounter.state, &intent, likely.collect())?;
        let record = Record::new(&plan, encounter, seed, &request.used);
        let lookout = real_dice.then(|| Lookout::new(ruleset));
        Ok(Self {
            state: plan.program().blank_state(),
            plan,
            tabletop,
            record,
            lookout,
            asked: None,
        })
    }

    /// Plays on to the next question or to the end. With no answer, it asks the same again.
    pub fn advance(&mut self) -> Result<Stage> {
        match self.play() {
            Ok(attempt) => Ok(Stage::Done(Box::new(attempt))),
            Err(Pause::Unanswered(need)) => self.ask(need).map(Stage::Asks),
            Err(Pause::Fault(fault)) => Err(self.plan.simplifier.failed(&fault, self.in_hand())),
            Err(Pause::Problems(problems)) => Err(problems),
        }
    }

    /// Answers the last question, with a value that it allows. `None` leaves a roll to the seed,
    /// and a choice to its default.
    pub fn answer(&mut self, answer: Option<Value>) {
        if let Some(slot) = self.asked.take() {
            self.tabletop.told.insert(slot, answer);
        }
    }

    /// The undead that is being decided, or none once it is the turn of the `afterwards` lines.
    fn in_hand(&self) -> Option<usize> {
        self.plan.undead_at(self.record.decided())
    }

    fn play(&mut self) -> Result<Attempt, Pause> {
        let Self { plan, state, tabletop, record, .. } = self;
        for place in record.decided()..plan.order.len() {
            let decision = tabletop.follow(plan.program(), state, |it| plan.decide(it, place))?;
            record.target(plan, state, &decision, &std::mem::take(&mut tabletop.taken))?;
            decision.commit(plan.program(), state);
            tabletop.told.retain(|slot, _| !plan.program().own.contains(slot));
        }
        let lines = tabletop.follow(plan.program(), state, |it| plan.conclude(it))?;
        Ok(record.clone().finish(plan, state, &lines, tabletop)?)
    }

    /// The question to ask on coming to a need, unless the request should have answered that.
    fn ask(&mut self, mut need: Need) -> Result<OpenQuestion> {
        if self.tabletop.given_for(&need).is_none()
            && let (Wanted::Roll(_), Some(lookout)) = (&need.wanted, &mut self.lookout)
        {
            let place = self.record.decided();
            let sooner =
                lookout.sooner(&self.plan, place, &self.state, &self.tabletop, need.variable);
            need = sooner.unwrap_or(need);
        }
        let question = self.question(&need);
        if let Some(given) = self.tabletop.given_for(&need) {
            return Err(given.too_few(&question).into());
        }
        self.asked = Some(need.slot);
        Ok(question)
    }

    fn question(&mut self, need: &Need) -> OpenQuestion {
        let program = &self.plan.simplifier.program;
        let variable = &program.ruleset.variables[need.variable];
        let owner = self.in_hand().filter(|_| variable.scope != Scope::Once);
        OpenQuestion {
            name: program.slot_name(need.slot).to_string(),
            about: owner.map(|undead| self.subject(undead, &need.wanted)),
            purpose: variable.span.comment(),
            wanted: need.wanted.clone(),
            words: variable.options.clone(),
        }
    }

    /// A creature with its cards, and for a choice what has just been rolled and chosen for it.
    fn subject(&mut self, undead: usize, wanted: &Wanted) -> String {
        let simplifier = &mut self.plan.simplifier;
        let mut subject = simplifier.fight.undead[undead].label();
        for (title, card) in &self.plan.action.cards {
            if let Ok(value) = simplifier.value(*card, Some(undead)) {
                subject += &format!(", {title} {value}");
            }
        }
        if matches!(wanted, Wanted::Choice { .. }) {
            for (name, value) in simplifier.program.named(&self.tabletop.taken) {
                subject += &format!(", {name} {value}");
            }
        }
        subject
    }
}

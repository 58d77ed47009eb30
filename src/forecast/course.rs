//! What happens in a forecast, step by step, and which undead those steps tell apart.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::base::{Code, Diagnostic, Result, Span, limits};
use crate::compile::{Action, Clock, ExprId, ExprKind, Lasting, OutcomeId, Owner, Ruleset};
use crate::engine::{Cue, Intent, Request};
use crate::input::command::control::{self, Control};
use crate::input::command::uncommented;
use crate::input::reading::{self, is_any, is_comma};
use crate::input::{Act, Encounter, FightCommand, Verbs};
use crate::play::Play;
use crate::state::{CreatureId, Event, FightState};
use crate::syntax::ast::Members;

/// A fight as it is planned.
#[derive(Clone)]
pub struct Course {
    /// All who are ever there, each as it arrives.
    pub everyone: Encounter,
    pub steps: Vec<Step>,
    /// What looked like a mistake in those who arrive later.
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone)]
pub enum Step {
    /// These undead join the fight.
    Arrive(Range<usize>),
    /// The first of these that is allowed is taken. A `tactic` also passes over those with no target.
    Act { options: Vec<Request>, is_tactic: bool },
    /// Events that happen together, of which a round or a day is the only one.
    Events(Vec<Event>),
    /// The odds are taken.
    Look,
}

/// The time that is still to pass.
#[derive(Clone, Copy, Default)]
pub struct TimeAhead {
    rounds: i64,
    days: i64,
}

impl TimeAhead {
    pub fn on(self, clock: Clock) -> i64 {
        if clock == Clock::Days { self.days } else { self.rounds }
    }

    /// Adds the time of an event, so many `times`.
    pub fn add(&mut self, ruleset: &Ruleset, event: &Event, times: i64) {
        match (event, ruleset.day()) {
            (Event::Round, _) => self.rounds += times,
            (Event::Day, day) if day.clock == Clock::Rounds => self.rounds += times * day.ticks,
            (Event::Day, _) => self.days += times,
            _ => {}
        }
    }
}

impl Course {
    fn of(encounter: &Encounter) -> Self {
        Self {
            everyone: encounter.clone(),
            steps: vec![Step::Arrive(0..encounter.state.undead.len())],
            warnings: Vec::new(),
        }
    }

    /// In each of so many rounds, the first action of `request` that is allowed and has a target.
    pub fn of_rounds(
        ruleset: &Ruleset,
        encounter: &Encounter,
        request: &Request,
        rounds: u64,
    ) -> Result<Self> {
        if !(1..=limits::ROUNDS).contains(&rounds) {
            let problem =
                Diagnostic::error(Code::BadFlag, format!("cannot follow {rounds} rounds"));
            return Err(problem.help(format!("ask for 1 to {}", limits::ROUNDS)).into());
        }
        if let Some(roll) = request.rolls.first() {
            let problem =
                Diagnostic::error(Code::BadFlag, "a roll cannot be given for every round");
            return Err(problem.at(roll, "here").help("give it with `roll` in a plan").into());
        }
        let mut course = Self::of(encounter);
        let named = |action| Request { action: Some(action), ..request.clone() };
        let options = match request.action.as_ref().map(alternatives) {
            Some(names) if !names.is_empty() => names.into_iter().map(named).collect(),
            _ => vec![request.clone()],
        };
        let options = resolved(ruleset, &encounter.state, options)?;
        for _ in 0..rounds {
            let act = Step::Act { options: options.clone(), is_tactic: true };
            course.steps.extend([act, Step::Look, Step::Events(vec![Event::Round])]);
        }
        course.steps.pop();
        Ok(course)
    }

    /// A `script` of a fight's commands. The choices of `request` hold wherever it makes none.
    pub fn of_plan(
        ruleset: &Ruleset,
        encounter: &Encounter,
        request: &Request,
        script: &Span,
    ) -> Result<Self> {
        let mut course = Self::of(encounter);
        let verbs = Verbs::of(ruleset);
        let standing = Request { choices: request.choices.clone(), ..Request::default() };
        // Names are looked up in it, so it has what the plan marks and damages, but no dice and no time.
        let mut play = Play { encounter: encounter.clone(), seed: 0, pending: request.clone() };
        for line in script.text().lines().map(|line| uncommented(&script.locate(line))) {
            match control::read(ruleset, &verbs, &line)? {
                Some(Control::Add(phrase)) => {
                    let there = course.everyone.state.undead.len();
                    course.everyone = course.everyone.reinforced(ruleset, &phrase)?;
                    let arrivals = &course.everyone.state.undead;
                    let known = &mut play.encounter.state.undead;
                    known.extend_from_slice(&arrivals[there..]);
                    known.iter_mut().zip(arrivals).for_each(|(old, new)| old.number = new.number);
                    course.warnings.extend_from_slice(course.everyone.warnings());
                    course.steps.push(Step::Arrive(there..course.everyone.state.undead.len()));
                }
                Some(Control::Quit) => break,
                Some(control) if control.only_looks() => {}
                Some(_) => {
                    let problem =
                        Diagnostic::error(Code::BadCommand, "a plan cannot have this command");
                    return Err(problem.at(&line, "here").help("take this line out").into());
                }
                None if line.text().is_empty() => {}
                None => {
                    if course.command(ruleset, &verbs, &mut play, &line)? {
                        play.pending = standing.clone();
                    }
                }
            }
            if course.steps.len() as u64 > limits::PLAN_STEPS {
                let problem = Diagnostic::past_limit("a plan", limits::PLAN_STEPS, "steps", &line);
                return Err(problem.help("follow fewer rounds, or let a `new day` pass").into());
            }
        }
        if let [Step::Arrive(_)] = course.steps[..] {
            let problem = Diagnostic::error(Code::BadCommand, "nothing happens in this plan");
            return Err(problem
                .at(&script.slice(0..0), "here")
                .help("write a command a line, such as `turn` and `next`")
                .into());
        }
        course.steps.push(Step::Look);
        Ok(course)
    }

    /// Adds the steps of one line, and says whether it was an action.
    fn command(
        &mut self,
        ruleset: &Ruleset,
        verbs: &Verbs,
        play: &mut Play,
        line: &Span,
    ) -> Result<bool> {
        let first = &verbs.words(line)[0];
        if !verbs.has(first) {
            return Err(verbs
                .unknown(first, &["add"], "a plan has the commands of `rebuke play`")
                .into());
        }
        let words = verbs.words(line);
        let parts = words.split(|word| is_any(word, &["or"]));
        let acts: Vec<Act> = parts.map(|words| Act::read(ruleset, words)).collect();
        let is_action =
            |act: &Act| act.action.is_some() && ruleset.action(act.action.as_ref()).is_ok();
        let acts = match verbs.read(ruleset, &play.encounter.state, line)? {
            FightCommand::Act(_) if acts.len() > 1 && acts.iter().all(is_action) => acts,
            FightCommand::Act(act) => vec![act],
            FightCommand::Give(kind, values) => {
                return play.give(ruleset, kind, values).map(|()| false);
            }
            FightCommand::Events(events)
                if matches!(events[..], [Event::Round | Event::Day, ..]) =>
            {
                let steps =
                    events.into_iter().flat_map(|time| [Step::Look, Step::Events(vec![time])]);
                self.steps.extend(steps);
                return Ok(false);
            }
            FightCommand::Events(events) => {
                let is_telling =
                    |it: &&Event| !matches!(it, Event::Befall { .. } | Event::Set { .. });
                for event in events.iter().filter(is_telling) {
                    // If it fails, the forecast says so.
                    play.encounter.state.apply(ruleset, event).ok();
                }
                self.steps.push(Step::Events(events));
                return Ok(false);
            }
        };
        // `concentrate or turn as Jana` is all Jana's.
        let caster = acts.iter().find_map(|act| act.caster.clone());
        let request = |act: Act| play.request(Act { caster: act.caster.or(caster.clone()), ..act });
        let options =
            resolved(ruleset, &play.encounter.state, acts.into_iter().map(request).collect())?;
        self.steps.push(Step::Act { is_tactic: options.len() > 1, options });
        Ok(true)
    }

    fn cues(&self) -> impl Iterator<Item = &Cue> {
        let requests = self.steps.iter().flat_map(|step| match step {
            Step::Act { options, .. } => &options[..],
            _ => &[],
        });
        requests.filter_map(|request| request.cue.as_ref())
    }

    fn events(&self) -> impl Iterator<Item = &[Event]> {
        self.steps.iter().filter_map(|step| match step {
            Step::Events(events) => Some(&events[..]),
            _ => None,
        })
    }

    /// The actions that the first step to have any chooses among.
    pub fn first_options(&self) -> Vec<&Cue> {
        let options = self.steps.iter().find_map(|step| match step {
            Step::Act { options, .. } => Some(options),
            _ => None,
        });
        options.into_iter().flatten().filter_map(|request| request.cue.as_ref()).collect()
    }

    /// The indices of the actions that casters are to take.
    pub fn actions(&self) -> BTreeSet<usize> {
        self.cues().map(|cue| cue.action).collect()
    }

    pub fn time(&self, ruleset: &Ruleset) -> TimeAhead {
        let mut time = TimeAhead::default();
        self.events().flatten().for_each(|event| time.add(ruleset, event, 1));
        time
    }

    /// Whether it ever takes an outcome off by hand.
    pub fn clears(&self) -> bool {
        self.events().flatten().any(|event| matches!(event, Event::Clear { .. }))
    }

    /// Every formula that may be worked out on the way.
    pub fn formulas(&self, ruleset: &Ruleset) -> Vec<ExprId> {
        let taken = self.actions();
        let actions = ruleset.actions.iter().enumerate();
        let actions = actions.filter(|(index, it)| it.trigger.is_some() || taken.contains(index));
        let of_actions = actions.flat_map(|(_, action)| Action::formulas(action));
        of_actions.chain(between_attempts(ruleset)).collect()
    }

    /// The runs of like undead that no step tells apart. Those of the entries in `loners` are each alone.
    pub fn groups(&self, loners: &BTreeSet<usize>) -> Vec<Range<usize>> {
        let undead = &self.everyone.state.undead;
        let differ = |at: &usize| {
            let (before, next) = (&undead[at - 1], &undead[*at]);
            before.origin.entry != next.origin.entry
                || loners.contains(&next.origin.entry)
                || (&before.stats, &before.conditions) != (&next.stats, &next.conditions)
        };
        let mut edges: BTreeSet<usize> = (1..undead.len()).filter(differ).collect();
        edges.extend([0, undead.len()]);
        for aim in self.cues().filter_map(|cue| cue.aim.as_ref()) {
            let sides = aim.keys().flat_map(|&at| [at, at + 1]);
            edges.extend(sides.filter(|&at| at == 0 || aim.get(&(at - 1)) != aim.get(&at)));
        }
        for events in self.events() {
            let befallen = events.iter().filter_map(|event| event.who()?.as_undead());
            let befallen: BTreeSet<usize> = befallen.collect();
            let sides = befallen.iter().flat_map(|&at| [at, at + 1]);
            edges.extend(
                sides.filter(|&at| {
                    at == 0 || befallen.contains(&(at - 1)) != befallen.contains(&at)
                }),
            );
            let doer = events.iter().find_map(Event::doer).and_then(CreatureId::as_undead);
            edges.extend(doer.into_iter().flat_map(|at| [at, at + 1]));
        }
        let edges: Vec<usize> = edges.into_iter().collect();
        edges.array_windows().map(|&[start, end]| start..end).collect()
    }
}

/// The names in `concentrate, turn` or `concentrate or turn`.
pub fn alternatives(names: &Span) -> Vec<Span> {
    let words = reading::words(names);
    let names = words.split(|word| is_comma(word) || is_any(word, &["or"]));
    names.filter_map(Span::over).collect()
}

/// The formulas that events and time can work out.
pub fn between_attempts(ruleset: &Ruleset) -> impl Iterator<Item = ExprId> {
    let breakers = ruleset.outcomes.iter().flat_map(|outcome| &outcome.broken_by);
    let lasting = ruleset.actions.iter().take(1).flat_map(|action| &action.lasting);
    let stats = ruleset.stats.iter().map(|stat| stat.read);
    breakers.filter_map(|it| it.when).chain(lasting.flat_map(Lasting::formulas)).chain(stats)
}

/// The requests, with their names looked up among those in a `fight`.
fn resolved(ruleset: &Ruleset, fight: &FightState, requests: Vec<Request>) -> Result<Vec<Request>> {
    let resolve = |request: Request| {
        let Intent { action, caster, aim } = Intent::named(ruleset, fight, &request)?;
        let action = ruleset.actions.iter().position(|it| it.name == action.name).unwrap_or(0);
        Ok(Request { cue: Some(Cue { action, caster, aim }), ..request })
    };
    requests.into_iter().map(resolve).collect()
}

/// The first fact about the undead, or about the targets, that `roots` come to.
pub fn fact_in(ruleset: &Ruleset, roots: impl IntoIterator<Item = ExprId>) -> Option<ExprId> {
    let is_fact = |part: &ExprId| {
        matches!(ruleset.exprs[*part].kind, ExprKind::Fact(_, Members::Undead | Members::Targets))
    };
    ruleset.parts(roots).into_iter().find(is_fact)
}

/// Refuses rules under which what damage does to one creature, in the middle of an attempt, turns on
/// the others, or on an outcome of the caster's that damage to them breaks.
pub fn check_followable(ruleset: &Ruleset) -> Result<()> {
    let breakers = |outcome: OutcomeId| {
        ruleset.outcomes[outcome].broken_by.iter().filter(|it| it.event == "damage")
    };
    let by_damage = OutcomeId::each(&ruleset.outcomes).flat_map(|(id, _)| breakers(id));
    let health = [Owner::Undead, Owner::Caster].map(|side| ruleset.health(side));
    let health = health.into_iter().flatten().map(|health| ruleset.stats[health.stat].read);
    let formulas: Vec<ExprId> = by_damage.filter_map(|it| it.when).chain(health).collect();
    let is_fragile = |part: &ExprId| match ruleset.exprs[*part].kind {
        ExprKind::Carries { owner: Owner::Caster, outcome, .. } => {
            breakers(outcome).any(|it| it.by_caster)
        }
        _ => false,
    };
    let fragile = || ruleset.parts(formulas.iter().copied()).into_iter().find(is_fragile);
    let Some(cause) = fact_in(ruleset, formulas.iter().copied()).or_else(fragile) else {
        return Ok(());
    };
    let message =
        "the odds of a fight cannot follow damage that turns on what befalls the other undead";
    let help = "ask only about the creature itself here, or ask for the odds of one attempt";
    Err(Diagnostic::error(Code::CannotDepend, message)
        .at(&ruleset.exprs[cause].span, "here")
        .help(help)
        .into())
}

//! Compiles outcomes: how long they last, what breaks them and what they remember.

use indexmap::{IndexMap, IndexSet};

use super::compiler::{Compiler, View};
use super::definitions::Target;
use super::errors::{built_in, said_twice, undeclared};
use super::formula::Bindings;
use super::names::is_built_in;
use super::placement::{IN_AN_ATTEMPT, Placement};
use super::{
    Breaker, Clock, ExprId, ExprKind, FOLLOWERS_TIME, Lasting, Memory, Outcome, OutcomeId, Owner,
    Reads, Ruleset, Type, UNAFFECTED, Version, latest,
};
use crate::base::{Code, Diagnostic, Span, Word};
use crate::syntax::ast::{self, Clause, Duration, Field, Formula, Lasts, Name};

/// An outcome's clauses after every change. A change replaces the clauses of the sorts it gives.
#[derive(Default)]
struct Clauses<'a> {
    lasts: Option<(&'a Lasts, &'a Span)>,
    success: Option<(bool, &'a Span)>,
    broken_by: Vec<&'a (Clause, Span)>,
    ends: Vec<&'a (Clause, Span)>,
    memories: IndexMap<Word, Remembered<'a>>,
}

/// The versions of a `remembers` line.
struct Remembered<'a> {
    name: &'a Name,
    formulas: Vec<&'a Formula>,
    last_line: &'a Span,
}

impl<'a> Clauses<'a> {
    /// Merges `versions`, passing each clause that is said twice in one block to `report`.
    fn new(versions: &[Version<'a, ast::Outcome>], mut report: impl FnMut(Diagnostic)) -> Self {
        let mut merged = Self::default();
        for version in versions {
            for line @ (clause, span) in &version.item.clauses {
                let replace = |lines: &mut Vec<&'a (Clause, Span)>| {
                    lines.retain(|(_, span)| version.span.contains(span));
                    lines.push(line);
                    None
                };
                let earlier = match clause {
                    Clause::Lasts(time) => merged.lasts.replace((time, span)).map(|(_, old)| old),
                    Clause::Success(is) => merged.success.replace((*is, span)).map(|(_, old)| old),
                    Clause::BrokenBy { .. } => replace(&mut merged.broken_by),
                    Clause::Ends(_) => replace(&mut merged.ends),
                    Clause::Remembers { name, formula } => {
                        let new = Remembered { name, formulas: Vec::new(), last_line: span };
                        let memory = merged.memories.entry(name.word).or_insert(new);
                        memory.formulas.push(formula);
                        Some(std::mem::replace(&mut memory.last_line, span))
                    }
                };
                if let Some(first) = earlier.filter(|&it| it != span && version.span.contains(it)) {
                    report(said_twice(span, first));
                }
            }
        }
        merged
    }
}

impl<'a> Compiler<'a> {
    fn clauses(&self, id: OutcomeId) -> Clauses<'a> {
        let versions =
            self.merged.outcomes.get(&self.out.outcomes[id].name).filter(|_| id != UNAFFECTED);
        versions.map(|versions| Clauses::new(versions, drop)).unwrap_or_default()
    }

    /// Lists the outcomes' names, before any formula can use them.
    pub fn declare_outcomes(&mut self) {
        let blank = |name, span, description: &str| Outcome {
            name,
            span,
            description: description.to_owned(),
            lasts: None,
            clock: Clock::Rounds,
            tie: None,
            then: None,
            is_success: name != "unaffected",
            broken_by: Vec::new(),
            memories: Vec::new(),
            ends: Vec::new(),
        };
        self.out.outcomes.push(blank(Word::exact("unaffected"), None, ""));
        for (&word, versions) in &self.merged.outcomes {
            let name = &latest(versions).name;
            if is_built_in(word) {
                self.report(built_in(name).help("remove this outcome, or give it another name"));
                continue;
            }
            Clauses::new(versions, |problem| self.report(problem));
            let description = versions.iter().rev().find_map(|it| it.item.description.as_deref());
            self.out.outcomes.push(blank(word, Some(name.span.clone()), description.unwrap_or("")));
        }
    }

    /// Fills in each outcome as it stands outside any action.
    pub fn outcomes(&mut self) {
        for id in OutcomeId::below(self.out.outcomes.len()) {
            let clauses = self.clauses(id);
            let Lasting { rounds, memories } = self.lasting(id);
            let lasts = clauses.lasts.map(|(lasts, _)| lasts);
            let clock = self.clock(lasts);
            self.out.outcomes[id].clock = clock;
            self.out.outcomes[id].is_success &= clauses.success.is_none_or(|(is, _)| is);
            self.out.outcomes[id].tie = lasts.and_then(|it| Some(self.tie(it.tie.as_ref()?)));
            self.out.outcomes[id].then =
                lasts.and_then(|it| self.lasting_outcome(it.then.as_ref()?));
            self.out.outcomes[id].lasts = lasts.and_then(|lasts| match lasts.duration {
                Duration::Timed(_) => rounds.map(Duration::Timed),
                Duration::UntilNextTurn => Some(Duration::UntilNextTurn),
                Duration::Indefinitely => Some(Duration::Indefinitely),
                Duration::Final => Some(Duration::Final),
            });
            for ((&name, memory), &formula) in clauses.memories.iter().zip(&memories) {
                if name == "rounds_left" || name == clock.key() || name == "by" {
                    let message = format!("every lasting outcome already has `{name}`");
                    let problem = Diagnostic { message, ..built_in(memory.name) };
                    self.report(problem.help("give it another name"));
                }
                let ty = self.ty(formula).clone();
                self.out.outcomes[id].memories.push(Memory { name, ty, formula });
            }
            if let Some(&formula) = memories.get(clauses.memories.len()) {
                let name = Word::exact(FOLLOWERS_TIME);
                self.out.outcomes[id].memories.push(Memory { name, ty: Type::NUMBER, formula });
            }
            for (clause, _) in clauses.broken_by.iter().chain(&clauses.ends) {
                self.ending(id, clause);
            }
            let broken = clauses.broken_by.iter().map(|(_, line)| line);
            let mut lasting_lines = broken.chain(clauses.memories.values().map(|it| it.last_line));
            if let Some(line) = lasting_lines.next().filter(|_| !self.may_last(id)) {
                self.report(self.fleeting(id, line));
            }
        }
        self.check_followers();
    }

    fn ending(&mut self, id: OutcomeId, clause: &'a Clause) {
        match clause {
            &Clause::BrokenBy { ref events, by_caster, ref when } => {
                let condition = |when| self.placed(vec![when], &Type::TRUTH, Placement::Breaking);
                let when = when.as_ref().map(condition);
                let events = events.iter().filter(|event| event.word != "nothing");
                let breakers = events.map(|event| Breaker { event: event.word, by_caster, when });
                self.out.outcomes[id].broken_by.extend(breakers);
            }
            Clause::Ends(names) => {
                for name in names.iter().filter(|name| name.word != "nothing") {
                    let ended = self.lasting_outcome(name);
                    self.out.outcomes[id].ends.extend(ended);
                }
            }
            _ => {}
        }
    }

    /// An outcome's formulas in the current view.
    pub fn lasting(&mut self, id: OutcomeId) -> Lasting {
        let clauses = self.clauses(id);
        let rounds = self.time(id);
        let memories = clauses.memories.into_values().map(|memory| {
            let formula = self.replacing(memory.formulas, Bindings::default());
            self.check_place(formula, Placement::Lasting);
            formula
        });
        let mut memories: Vec<ExprId> = memories.collect();
        // Dice are rolled only in an attempt, so the time of what follows is rolled ahead.
        let follower =
            clauses.lasts.and_then(|(lasts, _)| self.out.outcome(lasts.then.as_ref()?.word));
        let followers_time = follower.and_then(|follower| self.time(follower));
        // An action's own changes must not alter how many memories there are.
        let is_kept = match self.view {
            View::Action(_) => self.out.outcomes[id].memories.len() > memories.len(),
            _ => followers_time.is_some_and(|time| self.out.exprs[time].reads.has(IN_AN_ATTEMPT)),
        };
        memories.extend(followers_time.filter(|_| is_kept));
        Lasting { rounds, memories }
    }

    fn time(&mut self, id: OutcomeId) -> Option<ExprId> {
        let Duration::Timed(time) = &self.clauses(id).lasts?.0.duration else { return None };
        Some(self.ticks(time))
    }

    pub fn outcome(&mut self, name: &Name) -> Option<OutcomeId> {
        let id = self.out.outcome(name.word);
        if let Some(declared) = id.and_then(|id| self.out.outcomes[id].span.clone()) {
            self.refer(&name.span, &declared);
        } else if id.is_none() {
            let problem = undeclared(Code::UnknownOutcome, "outcome", name)
                .help(format!("declare it with `outcome {}`", name.word))
                .suggest(&name.span, self.out.outcomes.iter().map(|outcome| outcome.name));
            self.report(problem);
        }
        id
    }

    /// Whether the outcome has a duration, or a mistake in its block may hide one.
    fn may_last(&self, id: OutcomeId) -> bool {
        let mut blocks =
            self.merged.outcomes.get(&self.out.outcomes[id].name).into_iter().flatten();
        self.clauses(id).lasts.is_some()
            || blocks.any(|block| self.merged.files[block.layer].is_broken_in(block.span))
    }

    fn fleeting(&self, id: OutcomeId, span: &Span) -> Diagnostic {
        let name = self.out.outcomes[id].name;
        let message = format!("`{name}` does not last, so no creature ever carries it");
        Diagnostic::error(Code::DoesNotLast, message)
            .at(span, "this needs it to last")
            .help(format!("say how long it lasts, as in `outcome {name} {{ lasts 10 rounds }}`"))
    }

    pub fn lasting_outcome(&mut self, name: &Name) -> Option<OutcomeId> {
        let id = self.outcome(name)?;
        if !self.may_last(id) {
            self.report(self.fleeting(id, &name.span));
            return None;
        }
        Some(id)
    }

    /// `undead is turned`.
    pub fn carries(&mut self, span: &Span, who: &Name, outcome: &Name, by_caster: bool) -> ExprId {
        let Some(outcome) = self.lasting_outcome(outcome) else { return self.mistake(span) };
        let is_caster = who.word == "caster";
        let owner = if is_caster { Owner::Caster } else { Owner::Undead };
        let kind = ExprKind::Carries { owner, outcome, by_caster };
        let expr = self.push(span, kind, &[], Type::TRUTH);
        self.reading(expr, if is_caster { Reads::ENCOUNTER } else { Reads::UNDEAD })
    }

    /// `turned.rounds_left`, or something that `turned` remembers.
    pub fn memory(&mut self, field @ Field { owner, member }: &Field) -> ExprId {
        let span = field.span();
        if self.out.outcome(owner.word).is_none() {
            let outcomes = self.out.outcomes.iter().map(|outcome| outcome.name.as_str());
            let message = format!("nothing called `{}` has stats", owner.word);
            let problem = Diagnostic::error(Code::UnknownName, message)
                .at(&owner.span, "not `caster`, `undead` or an outcome")
                .help("a stat begins with `caster.` or `undead.`")
                .suggest(&owner.span, ["caster", "undead", "this"].into_iter().chain(outcomes));
            return self.fail(&span, problem);
        }
        let Some(id) = self.lasting_outcome(owner) else { return self.mistake(&span) };
        let Clauses { memories, lasts, .. } = self.clauses(id);
        let time_left = self.clock(lasts.map(|(lasts, _)| lasts)).key();
        let index = memories.get_index_of(&member.word);
        let kind = ExprKind::Memory(id, index);
        let ty = if let Some(index) = index {
            let Remembered { name, formulas, .. } = &memories[index];
            self.refer(&member.span, &name.span);
            let compile =
                |it: &mut Self| (kind, it.replacing(formulas.clone(), Bindings::default()));
            let declared =
                self.as_declared(|it| it.once(Target::Memory(id, index), member, compile));
            declared.map_or(Type::UNKNOWN, |(_, formula)| self.ty(formula).clone())
        } else if member.word == time_left {
            Type::NUMBER.or(&Type::NONE)
        } else {
            let known = memories.keys().map(|name| name.as_str()).chain([time_left]);
            let message = format!("`{}` remembers no `{}`", owner.word, member.word);
            let problem = Diagnostic::error(Code::UnknownName, message);
            let problem = problem.at(&member.span, "not remembered").suggest(&member.span, known);
            return self.fail(&span, problem);
        };
        let expr = self.push(&span, kind, &[], ty);
        self.reading(expr, Reads::UNDEAD)
    }
}

impl Ruleset {
    /// The outcome with this name, if it is one that a creature can carry.
    pub(crate) fn lasting(&self, name: Word) -> Option<OutcomeId> {
        self.outcome(name).filter(|&id| self.outcomes[id].lasts.is_some())
    }

    /// The outcomes of several rule sets in the order declared, with the final ones last.
    pub(crate) fn outcomes_in_order(rulesets: &[&Self]) -> IndexSet<Word> {
        let declared = rulesets.iter().flat_map(|ruleset| ruleset.declared_outcomes());
        let (last, first): (Vec<_>, Vec<_>) =
            declared.partition(|outcome| outcome.lasts == Some(Duration::Final));
        first.iter().chain(&last).map(|outcome| outcome.name).collect()
    }

    pub(crate) fn not_lasting(&self, name: &Span) -> Diagnostic {
        let lasting = self.outcomes.iter().filter(|outcome| outcome.lasts.is_some());
        Diagnostic::no_such(Code::UnknownOutcome, "lasting outcome", name.text())
            .at(name, "not in these rules")
            .suggest(name, lasting.map(|outcome| outcome.name))
    }
}

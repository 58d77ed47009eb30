//! Compiles outcomes: how long they last, what breaks them and what they remember.

use indexmap::IndexMap;

use super::compiler::{Compiler, Context, Item};
use super::expr::{ExprId, ExprKind};
use super::merged::Version;
use super::merged_action::said_twice;
use super::placement::Place;
use super::ruleset::{Lasting, Memory, Outcome, OutcomeId, UNAFFECTED};
use super::stats::Owner;
use super::types::{Reads, Type};
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::base::value::Word;
use crate::syntax::ast::{self, Clause, Duration, Field, Formula, Name};

/// An outcome's clauses after every change. A change replaces the clauses of the sorts it gives.
#[derive(Default)]
pub struct Clauses<'a> {
    pub lasts: Option<(&'a Duration<Formula>, &'a Span)>,
    pub broken_by: Vec<&'a (Clause, Span)>,
    pub ends: Vec<&'a (Clause, Span)>,
    /// The versions of each memory's formula, and the last one's line.
    pub memories: IndexMap<Word, (Vec<&'a Formula>, &'a Name, &'a Span)>,
}

impl<'a> Clauses<'a> {
    /// Merges `versions`, passing each clause that is said twice in one block to `report`.
    pub fn new(versions: &[Version<'a, ast::Outcome>], mut report: impl FnMut(Diagnostic)) -> Self {
        let mut merged = Self::default();
        for version in versions {
            for line @ (clause, span) in &version.item.clauses {
                let replace = |lines: &mut Vec<&'a (Clause, Span)>| {
                    lines.retain(|(_, span)| version.span.contains(span));
                    lines.push(line);
                    None
                };
                let earlier = match clause {
                    Clause::Lasts(duration) => {
                        merged.lasts.replace((duration, span)).map(|old| old.1)
                    }
                    Clause::BrokenBy { .. } => replace(&mut merged.broken_by),
                    Clause::Ends(_) => replace(&mut merged.ends),
                    Clause::Remembers { name, formula } => {
                        let entry =
                            merged.memories.entry(name.word).or_insert((Vec::new(), name, span));
                        entry.0.push(formula);
                        Some(std::mem::replace(&mut entry.2, span)).filter(|_| entry.0.len() > 1)
                    }
                };
                if let Some(first) = earlier.filter(|first| version.span.contains(first)) {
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
            self.book.outcomes.get(&self.out.outcomes[id].name).filter(|_| id != UNAFFECTED);
        versions.map(|versions| Clauses::new(versions, drop)).unwrap_or_default()
    }

    /// Lists the outcomes' names, before any formula can use them.
    pub fn declare_outcomes(&mut self) {
        let blank = |name, span, description: &str| Outcome {
            name,
            span,
            description: description.to_owned(),
            lasts: None,
            broken_by: Vec::new(),
            memories: Vec::new(),
            ends: Vec::new(),
        };
        self.out.outcomes.push(blank(Word::exact("unaffected"), None, ""));
        for (&word, versions) in &self.book.outcomes {
            let span = &versions[versions.len() - 1].item.name.span;
            let description =
                versions.iter().rev().find_map(|version| version.item.description.as_deref());
            if super::formula::BUILT_IN_NAMES.contains(&word.as_str()) {
                let problem = Diagnostic::error(
                    Code::Duplicate,
                    format!("`{word}` already has a meaning in every rule set"),
                );
                self.report(
                    problem
                        .at(span, "built in")
                        .help("remove this outcome, or give it another name"),
                );
            } else {
                Clauses::new(versions, |problem| self.report(problem));
                self.out.outcomes.push(blank(word, Some(span.clone()), description.unwrap_or("")));
            }
        }
    }

    /// Fills in each outcome as it stands outside any action.
    pub fn outcomes(&mut self) {
        for id in 0..self.out.outcomes.len() {
            let (clauses, Lasting { rounds, memories }) = (self.clauses(id), self.lasting(id));
            self.out.outcomes[id].lasts = clauses.lasts.and_then(|(duration, _)| match duration {
                Duration::Rounds(_) => rounds.map(Duration::Rounds),
                Duration::UntilNextTurn => Some(Duration::UntilNextTurn),
                Duration::Indefinitely => Some(Duration::Indefinitely),
                Duration::Final => Some(Duration::Final),
            });
            for ((&name, (_, written, _)), formula) in clauses.memories.iter().zip(memories) {
                if name == "rounds_left" || name == "by" {
                    let problem = Diagnostic::error(
                        Code::Duplicate,
                        format!("every lasting outcome already has `{name}`"),
                    );
                    self.report(problem.at(&written.span, "built in").help("give it another name"));
                }
                let ty = self.ty(formula).clone();
                self.out.outcomes[id].memories.push(Memory { name, ty, formula });
            }
            for (clause, _) in clauses.broken_by.iter().chain(&clauses.ends) {
                self.ending(id, clause);
            }
            let needs_duration = clauses
                .broken_by
                .iter()
                .map(|line| &line.1)
                .chain(clauses.memories.values().map(|memory| memory.2))
                .next();
            if let Some(span) = needs_duration.filter(|_| !self.may_last(id)) {
                let problem = self.fleeting(id, span);
                self.report(problem);
            }
        }
    }

    fn ending(&mut self, id: OutcomeId, clause: &'a Clause) {
        match clause {
            Clause::BrokenBy { events, when } => {
                let when =
                    when.as_ref().map(|when| self.placed(when, &Type::TRUTH, Place::Breaking));
                let events = events.iter().filter(|event| event.word != "nothing");
                self.out.outcomes[id].broken_by.extend(events.map(|event| (event.word, when)));
            }
            Clause::Ends(names) => {
                let ended: Vec<_> = names
                    .iter()
                    .filter(|name| name.word != "nothing")
                    .filter_map(|name| self.lasting_outcome(name))
                    .collect();
                self.out.outcomes[id].ends.extend(ended);
            }
            _ => {}
        }
    }

    /// An outcome's formulas in the current view.
    pub fn lasting(&mut self, id: OutcomeId) -> Lasting {
        let clauses = self.clauses(id);
        let rounds = match clauses.lasts {
            Some((Duration::Rounds(rounds), _)) => {
                Some(self.placed(rounds, &Type::NUMBER, Place::Lasting))
            }
            _ => None,
        };
        let memories = clauses.memories.into_values().map(|(formulas, ..)| {
            let formula = self.replacing(formulas, Context::default());
            self.check_place(formula, Place::Lasting);
            formula
        });
        Lasting { rounds, memories: memories.collect() }
    }

    pub fn outcome(&mut self, name: &Name) -> Option<OutcomeId> {
        let id = self.out.outcome(name.word);
        if let Some(declared) = id.and_then(|id| self.out.outcomes[id].span.clone()) {
            self.refer(&name.span, &declared);
        } else if id.is_none() {
            let problem = Diagnostic::error(
                Code::UnknownOutcome,
                format!("there is no outcome `{}`", name.word),
            )
            .at(&name.span, "not declared")
            .help(format!("declare it with `outcome {}`", name.word));
            self.report(
                problem.suggest(&name.span, self.out.outcomes.iter().map(|outcome| outcome.name)),
            );
        }
        id
    }

    /// Whether the outcome has a duration, or a mistake in its block may hide one.
    fn may_last(&self, id: OutcomeId) -> bool {
        let mut blocks = self.book.outcomes.get(&self.out.outcomes[id].name).into_iter().flatten();
        self.clauses(id).lasts.is_some()
            || blocks.any(|block| self.book.files[block.layer].is_broken_in(block.span))
    }

    fn fleeting(&self, id: OutcomeId, span: &Span) -> Diagnostic {
        let name = self.out.outcomes[id].name;
        Diagnostic::error(
            Code::DoesNotLast,
            format!("`{name}` does not last, so no creature ever carries it"),
        )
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
    pub fn carries(
        &mut self,
        span: &Span,
        subject: &Name,
        outcome: &Name,
        by_caster: bool,
    ) -> ExprId {
        let Some(outcome) = self.lasting_outcome(outcome) else { return self.mistake(span) };
        let caster = subject.word == "caster";
        let owner = if caster { Owner::Caster } else { Owner::Undead };
        let expr =
            self.push(span, ExprKind::Carries { owner, outcome, by_caster }, &[], Type::TRUTH);
        self.reading(expr, if caster { Reads::ENCOUNTER } else { Reads::UNDEAD })
    }

    /// `turned.rounds_left`, or something that `turned` remembers.
    pub fn memory(&mut self, field: &Field) -> ExprId {
        let (span, Field { owner, member }) = (field.span(), field);
        if self.out.outcome(owner.word).is_none() {
            let outcomes = self.out.outcomes.iter().map(|outcome| outcome.name.as_str());
            let problem = Diagnostic::error(
                Code::UnknownName,
                format!("nothing called `{}` has stats", owner.word),
            )
            .at(&owner.span, "not `caster`, `undead` or an outcome")
            .help("a stat begins with `caster.` or `undead.`");
            return self.fail(
                &span,
                problem
                    .suggest(&owner.span, ["caster", "undead", "this"].into_iter().chain(outcomes)),
            );
        }
        let Some(id) = self.lasting_outcome(owner) else { return self.mistake(&span) };
        let memories = self.clauses(id).memories;
        let (index, ty) = if let Some((index, _, (formulas, name, _))) =
            memories.get_full(&member.word)
        {
            self.refer(&member.span, &name.span);
            let (_, declared) = self.as_declared(|this| {
                this.once(Item::Memory(id, index), member, |this| {
                    (ExprKind::Mistake, Some(this.replacing(formulas.clone(), Context::default())))
                })
            });
            (Some(index), declared.map_or(Type::UNKNOWN, |formula| self.ty(formula).clone()))
        } else if member.word == "rounds_left" {
            (None, Type::NUMBER.or(&Type::NONE))
        } else {
            let known = memories.keys().map(|name| name.as_str()).chain(["rounds_left"]);
            let problem = Diagnostic::error(
                Code::UnknownName,
                format!("`{}` remembers no `{}`", owner.word, member.word),
            );
            return self.fail(
                &span,
                problem.at(&member.span, "not remembered").suggest(&member.span, known),
            );
        };
        let expr = self.push(&span, ExprKind::Memory(id, index), &[], ty);
        self.reading(expr, Reads::UNDEAD)
    }
}

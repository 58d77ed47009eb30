//! Compiles outcomes: how long they last, what breaks them and what they remember.

use indexmap::IndexMap;

use super::compiler::Compiler;
use super::definitions::Target;
use super::errors::{built_in, said_twice, undeclared};
use super::formula::Bindings;
use super::names::is_built_in;
use super::placement::Placement;
use super::{
    ExprId, ExprKind, Lasting, Memory, Outcome, OutcomeId, Owner, Reads, Type, UNAFFECTED, Version,
    latest,
};
use crate::base::{Code, Diagnostic, Span, Word};
use crate::syntax::ast::{self, Clause, Duration, Field, Formula, Name};

/// An outcome's clauses after every change. A change replaces the clauses of the sorts it gives.
#[derive(Default)]
struct Clauses<'a> {
    lasts: Option<(&'a Duration<Formula>, &'a Span)>,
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
            self.out.outcomes[id].lasts = clauses.lasts.and_then(|(duration, _)| match duration {
                Duration::Rounds(_) => rounds.map(Duration::Rounds),
                Duration::UntilNextTurn => Some(Duration::UntilNextTurn),
                Duration::Indefinitely => Some(Duration::Indefinitely),
                Duration::Final => Some(Duration::Final),
            });
            for ((&name, memory), formula) in clauses.memories.iter().zip(memories) {
                if name == "rounds_left" || name == "by" {
                    let message = format!("every lasting outcome already has `{name}`");
                    let problem = Diagnostic { message, ..built_in(memory.name) };
                    self.report(problem.help("give it another name"));
                }
                let ty = self.ty(formula).clone();
                self.out.outcomes[id].memories.push(Memory { name, ty, formula });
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
    }

    fn ending(&mut self, id: OutcomeId, clause: &'a Clause) {
        match clause {
            Clause::BrokenBy { events, when } => {
                let condition = |when| self.placed(vec![when], &Type::TRUTH, Placement::Breaking);
                let when = when.as_ref().map(condition);
                let events = events.iter().filter(|event| event.word != "nothing");
                self.out.outcomes[id].broken_by.extend(events.map(|event| (event.word, when)));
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
        let rounds = match clauses.lasts {
            Some((Duration::Rounds(rounds), _)) => {
                Some(self.placed(vec![rounds], &Type::NUMBER, Placement::Lasting))
            }
            _ => None,
        };
        let memories = clauses.memories.into_values().map(|memory| {
            let formula = self.replacing(memory.formulas, Bindings::default());
            self.check_place(formula, Placement::Lasting);
            formula
        });
        Lasting { rounds, memories: memories.collect() }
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
        let memories = self.clauses(id).memories;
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
        } else if member.word == "rounds_left" {
            Type::NUMBER.or(&Type::NONE)
        } else {
            let known = memories.keys().map(|name| name.as_str()).chain(["rounds_left"]);
            let message = format!("`{}` remembers no `{}`", owner.word, member.word);
            let problem = Diagnostic::error(Code::UnknownName, message);
            let problem = problem.at(&member.span, "not remembered").suggest(&member.span, known);
            return self.fail(&span, problem);
        };
        let expr = self.push(&span, kind, &[], ty);
        self.reading(expr, Reads::UNDEAD)
    }
}

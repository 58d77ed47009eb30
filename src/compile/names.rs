//! Finds what the names and words in a formula mean.

use super::compiler::Compiler;
use super::errors::nothing_called;
use super::formula::Bindings;
use super::{ExprId, ExprKind, Owner, Reads, Type, latest};
use crate::base::{Code, Diagnostic, Span, Value, Word, near, quoted};
use crate::syntax::ast::{Field, Formula, FormulaKind, Name};

/// Whether `name` means the same in every rule set.
pub fn is_built_in(name: Word) -> bool {
    let values = ["original", "outcome", "unaffected", "yes", "no", "true", "false", "none"];
    let creatures = ["caster", "undead", "targets", "earlier", "this"];
    values.contains(&name.as_str()) || creatures.contains(&name.as_str())
}

impl<'a> Compiler<'a> {
    /// A formula that is compared with a value of type `other`, whose words it may name.
    pub fn beside(&mut self, other: &Type, it: &'a Formula, bindings: &mut Bindings<'a>) -> ExprId {
        if let FormulaKind::Text(text) = &*it.kind {
            let word = Word::new(text.text());
            if other.has_word(word) && !other.has_word(Word::exact(text.text())) {
                return self.constant(&it.span, Value::Word(word));
            }
        }
        let FormulaKind::Name(Name { word, span }) = &*it.kind else {
            return self.formula(it, bindings);
        };
        let text = span.text();
        if let Some(word) = [Word::exact(text), *word].into_iter().find(|&it| other.has_word(it)) {
            return self.offered_word(word, span);
        }
        let means_something = is_built_in(*word)
            || bindings.arguments.iter().any(|(parameter, _)| parameter == word)
            || self.merged.definitions.contains_key(word);
        if means_something || !other.can_be_word() {
            return self.formula(it, bindings);
        }
        if other.is_unknown() {
            return self.mistake(span);
        }
        let message = format!("`{text}` is not one of the possible values");
        let problem = Diagnostic::error(Code::UnknownWord, message)
            .at(span, format!("expected {}", other.describe()));
        let problem = if other.can_be(&Type::TEXT) {
            let quoted = format!("\"{text}\"");
            problem.help(format!("put free text in quotes: `{quoted}`")).guess(span, quoted)
        } else {
            problem.suggest(span, self.effort.spare(other.words()))
        };
        self.fail(span, problem)
    }

    /// A word that the other side of a comparison can be.
    fn offered_word(&mut self, word: Word, span: &Span) -> ExprId {
        if let Some(outcome) = self.merged.outcomes.get(&word) {
            self.refer(span, &latest(outcome).name.span);
        }
        if let Some(versions) = self.merged.definitions.get(&word) {
            let message = format!("`{word}` is both a definition and a word");
            let problem = Diagnostic::error(Code::Duplicate, message)
                .at(&versions[0].item.name.span, "defined here")
                .at(span, "this could mean either");
            self.report(problem.help("give the definition another name"));
        }
        self.constant(span, Value::Word(word))
    }

    /// Text in quotes is a table's code if one is spelt exactly so, and otherwise a word.
    pub fn text(&mut self, span: &Span, text: &Span) -> ExprId {
        let code = Word::exact(text.text());
        let word = if self.words.contains(&code) { code } else { Word::new(text.text()) };
        self.constant(span, Value::Word(word))
    }

    pub fn name(&mut self, name: &Name, bindings: &mut Bindings<'a>) -> ExprId {
        let Name { word, span } = name;
        if *word != span.text() && self.words.contains(&Word::exact(span.text())) {
            return self.constant(span, Value::Word(Word::exact(span.text())));
        }
        if let Some(&(_, argument)) = bindings.arguments.iter().find(|(name, _)| name == word) {
            return self.capture(argument, bindings.groups);
        }
        if let Some(history) = self.history(*word) {
            if history.parameters().is_none() {
                return self.named(name, &history);
            }
            let problem =
                Diagnostic::error(Code::WrongArguments, format!("`{word}` is a function"))
                    .at(span, "needs values in brackets");
            return self.fail(span, problem.help(format!("write `{word}(...)`")));
        }
        if *word == "original" {
            return self.original(span, bindings);
        }
        if *word == "outcome" {
            let outcomes = self.out.outcomes.iter().map(|outcome| Value::Word(outcome.name));
            let expr = self.push(span, ExprKind::Outcome, &[], Type::of(outcomes));
            return self.reading(expr, Reads::OUTCOME);
        }
        if self.out.outcome(*word).is_some() {
            self.outcome(name);
        } else if !self.words.contains(word) {
            return self.fail(span, self.unknown_name(name, bindings));
        }
        self.constant(span, Value::Word(*word))
    }

    fn unknown_name(&self, Name { word, span }: &Name, bindings: &Bindings) -> Diagnostic {
        let problem = nothing_called(span, "not declared");
        let stats: Vec<String> = [Owner::Undead, Owner::Caster]
            .into_iter()
            .filter_map(|owner| self.out.stat(owner, word.as_str()))
            .map(|id| format!("{}.{}", self.out.stats[id].owner, self.out.stats[id].name))
            .collect();
        if let Some(first) = stats.first() {
            let help = format!("say whose stat it is: {}", quoted(&stats, "or"));
            return problem.help(help).guess(span, first);
        }
        if self.merged.tables.contains_key(word) {
            return problem.help(format!("look a value up in the table with `{word}[...]`"));
        }
        let names = self.merged.definitions.keys().chain(&self.words).copied();
        let outcomes = self.out.outcomes.iter().map(|outcome| outcome.name);
        let parameters = bindings.arguments.iter().map(|(parameter, _)| *parameter);
        let known = names.chain(outcomes).chain(parameters).map(Word::as_str);
        let problem = problem.help(format!("declare it with `let {word} = ...`")).suggest(
            span,
            self.effort.spare(known.chain(["original", "outcome", "none", "undead", "caster"])),
        );
        // The slip may as well be in the declaration.
        let meant = problem.fix.as_ref().map(|fix| Word::exact(&fix.replacement));
        match meant.and_then(|meant| self.merged.definitions.get(&meant)) {
            Some(similar) if similar[0].span.is_in(&span.source) => {
                problem.at(&similar[0].item.name.span, "a similar name is declared here")
            }
            _ => problem,
        }
    }

    fn original(&mut self, span: &Span, bindings: &mut Bindings<'a>) -> ExprId {
        let Some(formula) = bindings.replaced.pop() else {
            let help = "`original` belongs in a `change`, where it stands for the formula before \
                the change";
            let problem = Diagnostic::error(Code::Misplaced, "there is no original formula here");
            return self.fail(span, problem.at(span, "nothing is being replaced").help(help));
        };
        let index = bindings.replaced.len();
        let outside_facts = self.groups.len() == bindings.groups;
        let known = bindings.originals.get(&index).copied().filter(|_| outside_facts);
        let expr = known.unwrap_or_else(|| self.formula(formula, bindings));
        if outside_facts {
            bindings.originals.insert(index, expr);
        }
        bindings.replaced.push(formula);
        self.wrap(span, ExprKind::Changed, &[expr])
    }

    pub fn field(&mut self, field: &Field) -> ExprId {
        let owner = match field.owner.word.as_str() {
            "caster" => Owner::Caster,
            "undead" | "this" => Owner::Undead,
            _ => return self.memory(field),
        };
        match self.out.stat(owner, field.member.word.as_str()) {
            Some(stat) => self.read_stat(stat, &field.span()),
            None => self.fail(&field.span(), self.unknown_stat(owner, field)),
        }
    }

    /// A field that must be one of an undead's stats, and the error's words if it is not.
    pub fn undeads_stat(&mut self, field: &Field, message: &str, help: &str) -> ExprId {
        let expr = self.field(field);
        match self.out.exprs[expr].kind {
            ExprKind::Stat(stat) if self.out.stats[stat].owner == Owner::Undead => expr,
            ExprKind::Mistake => expr,
            _ => {
                let problem = Diagnostic::error(Code::WrongScope, message).help(help);
                self.fail(&field.span(), problem.at(&field.span(), "not an undead's stat"))
            }
        }
    }

    fn unknown_stat(&self, owner: Owner, field: &Field) -> Diagnostic {
        let Name { word, span } = &field.member;
        let message = format!("the {owner} has no stat `{word}`");
        let problem = Diagnostic::error(Code::UnknownStat, message).at(span, "not declared");
        let own = self.effort.spare(&self.out.stats).filter(|stat| stat.owner == owner);
        let own: Vec<Word> = own.map(|stat| stat.name).collect();
        let other = if owner == Owner::Caster { Owner::Undead } else { Owner::Caster };
        if near(word.as_str(), &own).is_empty() && self.out.stat(other, word.as_str()).is_some() {
            let help = format!("did you mean `{other}.{word}`?");
            return problem.help(help).guess(&field.owner.span, other.to_string());
        }
        let line = format!("`stat {owner}.{word} = whole number`");
        let help = format!("declare it with {line}; `use abilities` brings in the common stats");
        problem.help(help).suggest(span, own)
    }
}

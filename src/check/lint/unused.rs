//! Names that nothing uses, and budgets that nothing spends.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::text::words;
use crate::base::{Code, Diagnostic, Span, Word, near, normalise};
use crate::compile::{ExprId, ExprKind, Rule, Ruleset};
use crate::syntax::ast::{Definition, DefinitionKind, ItemKind, Statement, StatementKind};

/// Something that the main file declares or changes.
struct OwnName {
    /// Its name as written, which is where references lead.
    span: Span,
    word: Word,
    noun: &'static str,
    changes: bool,
}

/// Whatever the main file declares and nothing names. What only such a thing uses is not reported.
pub fn names(ruleset: &Ruleset, errors: &[Diagnostic]) -> Vec<Diagnostic> {
    // A file with no action is there for others to `use`.
    if ruleset.actions.is_empty() || errors.len() > 50 {
        return Vec::new();
    }
    // That an inherited step speaks of a name gives a change to it no effect.
    let steps = ruleset.actions.iter().flat_map(|action| &action.sentences);
    let inherited: Vec<&Span> =
        steps.map(|step| &step.span).filter(|step| !step.is_in(&ruleset.source)).collect();
    let uses = ruleset.references.iter();
    let uses = uses.filter(|(used, _)| !inherited.iter().any(|step| step.contains(used)));
    let targets = uses.map(|(_, declared)| declared);
    let named: FxHashSet<usize> =
        targets.filter(|span| span.is_in(&ruleset.source)).map(|span| span.start).collect();
    let mut idle: Vec<OwnName> = ruleset.statements().flat_map(declared).collect();
    idle.retain(|item| !named.contains(&item.span.start));
    if idle.is_empty() {
        return Vec::new();
    }
    let indirect = used_indirectly(ruleset);
    idle.retain(|item| item.changes || !indirect.contains(item.word.as_str()));
    if !errors.is_empty() {
        keep_trusted(&mut idle, ruleset, errors);
    }
    idle.iter().map(unused).collect()
}

fn declared(statement: &Statement) -> Vec<OwnName> {
    let changes = statement.changes;
    let definition = |definition: &Definition, changes| OwnName {
        span: definition.name.span.clone(),
        word: definition.name.word,
        noun: definition.kind.unwrap_or(DefinitionKind::Let).noun(),
        changes,
    };
    let (span, word, noun) = match &statement.kind {
        StatementKind::Definition(item) => return vec![definition(item, changes)],
        StatementKind::Action(action) => {
            let changed = action.items.iter().filter_map(|item| match &item.kind {
                ItemKind::Definition(item) => Some(definition(item, true)),
                _ => None,
            });
            return changed.collect();
        }
        _ if changes => return Vec::new(),
        // Declaring a `type` says who is taken in.
        StatementKind::Stat(stat)
            if stat.falls_to.is_none() && stat.field.member.word != "type" =>
        {
            (stat.field.span(), stat.field.member.word, "stat")
        }
        StatementKind::Outcome(item) => (item.name.span.clone(), item.name.word, "outcome"),
        StatementKind::Table(item) => (item.name.span.clone(), item.name.word, "table"),
        _ => return Vec::new(),
    };
    vec![OwnName { span, word, noun, changes }]
}

/// Outcomes that a table or a choice gives, and what examples ask about or mark.
fn used_indirectly(ruleset: &Ruleset) -> FxHashSet<String> {
    let rules = ruleset.actions.iter().flat_map(|action| &action.rules);
    let given: FxHashSet<Word> = rules
        .flat_map(|rule| &rule.outcomes)
        .flat_map(|&it| ruleset.exprs[it].ty.words())
        .collect();
    let lines = ruleset.examples().flat_map(|example| &example.lines);
    let mut used: FxHashSet<String> = given.iter().map(Word::to_string).collect();
    for mut words in lines.map(|line| words(line.text()).map(normalise)) {
        if let Some("expect" | "mark") = words.next().as_deref() {
            used.extend(words);
        }
    }
    used
}

/// A mistake can hide a use, so keeps only names written once and like no word under an error.
fn keep_trusted(idle: &mut Vec<OwnName>, ruleset: &Ruleset, errors: &[Diagnostic]) {
    let mut written: FxHashMap<String, usize> = FxHashMap::default();
    let lines = ruleset.files.iter().flat_map(|file| file.source.text().lines());
    for word in lines.filter(|line| !line.trim_start().starts_with('#')).flat_map(words) {
        *written.entry(word.to_lowercase()).or_default() += 1;
    }
    let marked = errors.iter().flat_map(|error| error.labels.iter().take(2));
    let broken = ruleset.files.iter().flat_map(|file| &file.broken);
    let doubtful =
        marked.map(|label| &label.span).chain(broken).flat_map(|span| words(span.text()));
    let doubtful: Vec<&str> = doubtful.take(200).collect();
    idle.retain(|OwnName { word, .. }| {
        written.get(word.as_str()) == Some(&1)
            && doubtful.iter().all(|typed| near(typed, [word]).is_empty())
    });
}

fn unused(OwnName { span, word, noun, changes }: &OwnName) -> Diagnostic {
    if *changes {
        let help =
            "change a name that the rules still use; `rebuke show` prints them as they stand";
        return Diagnostic::warning(Code::Unused, format!("this change to `{word}` has no effect"))
            .at(span, "nothing that it applies to uses this")
            .help(help);
    }
    let (label, advice) = match *noun {
        "outcome" => ("no rule gives this", format!("give it in a rule, with `then {word}`")),
        "roll" => ("never rolled", "use it in a rule or a formula".to_owned()),
        "choice" => ("never asked", "use it in a rule or a formula".to_owned()),
        "budget" => ("never spent", format!("spend it in a rule, with `spend ... from {word}`")),
        "table" => ("never looked up", format!("look a value up in it with `{word}[...]`")),
        _ => ("this changes no result", "use it in a rule or a formula".to_owned()),
    };
    Diagnostic::warning(Code::Unused, format!("nothing uses the {noun} `{}`", span.text()))
        .at(span, label)
        .help(format!("{advice}, or remove it"))
}

/// Budgets that rules test and never spend, which so never run out.
pub fn budgets(ruleset: &Ruleset) -> Vec<Diagnostic> {
    let rules = || ruleset.actions.iter().flat_map(|action| &action.rules);
    let budget = |expr: ExprId| match ruleset.exprs[expr].kind {
        ExprKind::Named(id) if ruleset.definitions[id].kind == DefinitionKind::Budget => {
            Some((ruleset.definitions[id].name, &ruleset.exprs[expr].span))
        }
        _ => None,
    };
    let accounts = rules().flat_map(|rule| &rule.effects).flat_map(|effect| &effect.accounts);
    let spent: FxHashMap<Word, &Span> = accounts.filter_map(|&account| budget(account)).collect();
    let parts = ruleset.parts(rules().flat_map(Rule::formulas));
    let read: FxHashMap<Word, &Span> = parts.into_iter().rev().filter_map(budget).collect();
    let mut found = Vec::new();
    for OwnName { span, word, noun, .. } in ruleset.statements().flat_map(declared) {
        if let ("budget", Some(reader), None) = (noun, read.get(&word), spent.get(&word)) {
            let message = format!("the budget `{word}` is never spent");
            let help = format!(
                "add `, spend ... from {word}` after the outcome of each rule that uses it up"
            );
            let warning =
                Diagnostic::warning(Code::NeverSpent, message).at(&span, "this never runs out");
            found.push(warning.at(reader, "every creature finds it full").help(help));
        }
    }
    found
}

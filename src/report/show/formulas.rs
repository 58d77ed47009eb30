//! Writes what the versions of a formula come to, with each `original` put in its place.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::base::text::words;
use crate::base::{Span, Value, Word};
use crate::compile::merged_action::condition;
use crate::compile::{self, ActionLine, History, Merged, Ruleset};
use crate::syntax::ast::{Body, DefinitionKind, Formula, FormulaKind, ItemKind, Name};

/// The most versions that are put inside one another, well within the limit on brackets.
const DEEPEST: usize = 16;

/// Each `original` in `formula`, in the order written.
pub fn originals(formula: &Formula) -> Vec<&Span> {
    let parts: Vec<&Formula> = match &*formula.kind {
        FormulaKind::Name(name) if name.word == "original" => return vec![&name.span],
        FormulaKind::Not(inner) | FormulaKind::Negative(inner) => vec![inner],
        FormulaKind::Binary(_, left, right) => vec![left, right],
        FormulaKind::If(condition, then, otherwise) => vec![condition, then, otherwise],
        FormulaKind::Call { arguments, group, .. } => {
            arguments.iter().chain(group.iter().flat_map(|group| &group.filter)).collect()
        }
        FormulaKind::Lookup { keys, .. } => keys.iter().map(|(_, key)| key).collect(),
        FormulaKind::Dice { count, numbers, .. } => count.iter().chain(numbers).collect(),
        FormulaKind::Literal(_)
        | FormulaKind::Text(_)
        | FormulaKind::Name(_)
        | FormulaKind::Field(_)
        | FormulaKind::Carries { .. } => Vec::new(),
    };
    parts.into_iter().flat_map(originals).collect()
}

/// The text of `whole`, with `new` in place of each of `parts`.
fn spliced(whole: &Span, parts: &[&Span], new: &str) -> String {
    let source = whole.source.text();
    let mut text = String::new();
    let mut done = whole.start;
    for part in parts {
        text.extend([&source[done..part.start], new]);
        done = part.end;
    }
    text + &source[done..whole.end]
}

/// `text`, which stands for `old`, in brackets if it needs them to be a part of `new`.
fn bracketed(text: String, old: &Formula, new: &Formula) -> String {
    use FormulaKind::{Call, Dice, Literal, Lookup, Name};
    let counts_dice = |it: &&Span| it.source.text()[it.end..].trim_start().starts_with(['d', 'D']);
    let is_single =
        matches!(*old.kind, Literal(_) | Name(_) | Dice { .. } | Lookup { .. } | Call { .. });
    if is_single && !originals(new).iter().any(counts_dice) { text } else { format!("({text})") }
}

/// Writes formulas. An `original` that cannot be copied, since it is used twice and its dice must
/// be rolled once, or since it lies too deep, gets a definition of its own.
pub struct FormulaWriter {
    /// Every word in the rule set's files, and each name made up since.
    taken: FxHashSet<String>,
    /// The made-up definitions that are yet to be shown.
    pub extra: Vec<String>,
}

impl FormulaWriter {
    pub fn new(ruleset: &Ruleset) -> Self {
        let all = ruleset.files.iter().flat_map(|file| words(file.source.text()));
        let taken = all.filter(|word| word.contains('_')).map(str::to_lowercase).collect();
        Self { taken, extra: Vec::new() }
    }

    /// The last of `versions`. The first `kept` are shown elsewhere, and can stay `original`.
    /// `owner` is the definition that they are the body of.
    pub fn formula(
        &mut self,
        versions: &[&Formula],
        kept: usize,
        owner: Option<&History>,
    ) -> String {
        let is_options = owner.is_some_and(|owner| owner.kind() == DefinitionKind::Choice);
        let needs_name = |at: usize| {
            !is_options && (originals(versions[at]).len() > 1 || at.is_multiple_of(DEEPEST))
        };
        // A made-up definition replaces nothing, so it cannot hold an `original`.
        let kept = if (kept + 1..versions.len()).any(needs_name) { 0 } else { kept };
        let builds_on = |at: usize| !originals(versions[at]).is_empty();
        let first = (kept + 1..versions.len()).rfind(|&at| !builds_on(at)).unwrap_or(kept);
        let mut text = versions[first].span.text().to_owned();
        for at in first + 1..versions.len() {
            if needs_name(at) {
                text = self.name(&text, owner);
            } else if !is_options {
                text = bracketed(text, versions[at - 1], versions[at]);
            }
            text = spliced(&versions[at].span, &originals(versions[at]), &text);
        }
        text
    }

    /// Defines a new name as `text`, and gives the way to use it.
    fn name(&mut self, text: &str, owner: Option<&History>) -> String {
        let mut name = String::new();
        for number in self.extra.len() + 1.. {
            name = format!("original_{number}");
            if self.taken.insert(name.clone()) {
                break;
            }
        }
        name += &parameters(owner.and_then(History::parameters));
        let roll = owner.filter(|owner| owner.kind() == DefinitionKind::Roll);
        self.extra.push(match roll.and_then(History::scope) {
            Some((_, scope)) => format!("roll {name} = {text} {}", scope.text()),
            None => format!("let {name} = {text}"),
        });
        name
    }

    /// A line of an action, with each change to it put in place.
    pub fn action_line(&mut self, line: &ActionLine, merged: &Merged) -> String {
        let item = line.last(merged.files);
        let mut head = String::new();
        let mut rest = item.span.clone();
        match &item.kind {
            ItemKind::Definition(change) => {
                let mut history = merged.history(change.name.word).unwrap_or(History(vec![]));
                let kept = history.0.len();
                history.0.extend(line.definitions(merged.files));
                return self.definition(&history, kept);
            }
            // A step in its place needs no `change`, `before` or `after`.
            ItemKind::Step(step) => {
                head = format!("{} {}", step.keyword, step.name.word);
                let last_name = step.place.as_ref().map_or(&step.name, |place| &place.anchor);
                rest = last_name.span.after().to(&item.span);
            }
            _ => {}
        }
        let Some(condition) = condition(item) else { return head + rest.text() };
        let text = self.formula(&line.conditions(merged.files), 0, None);
        head + &spliced(&rest, &[&condition.span], &text)
    }

    /// One statement for the versions after the first `kept`, which are shown elsewhere.
    pub fn definition(&mut self, history: &History, kept: usize) -> String {
        let kind = history.kind();
        let before = History(history.0[..kept].to_vec());
        let own = History(history.0[kept..].to_vec());
        let mut text = String::from(if kept > 0 { "change " } else { "" });
        if own.0.iter().any(|version| version.kind.is_some()) {
            text += if kind == DefinitionKind::Let { "let" } else { kind.noun() };
            text += " ";
        }
        text += history.0[0].name.span.text();
        text += &parameters(own.0.iter().find_map(|version| version.parameters.as_deref()));
        let body = own.bodies().last().map(|body| match body {
            Body::Formula(_) => {
                self.formula(&history.formulas(), before.formulas().len(), Some(history))
            }
            Body::Numbers(numbers) => numbers.span.text().to_owned(),
            Body::Text(span) => span.text().to_owned(),
        });
        if let Some(body) = body {
            text += &format!(" = {body}");
        }
        if let Some((_, scope)) = own.scope().filter(|_| kind != DefinitionKind::Let) {
            text += &format!(" {}", scope.text());
        }
        if kind == DefinitionKind::Choice && !own.defaults().is_empty() {
            let default = self.formula(&history.defaults(), before.defaults().len(), None);
            text += &format!(", default {default}");
        }
        let options: IndexSet<Word> =
            own.0.iter().flat_map(|it| &it.offers).map(|it| it.0.word).collect();
        let listed = compile::options(&history.bodies()).unwrap_or_default();
        for option in options.into_iter().filter(|&it| listed.contains(&Value::Word(it))) {
            let when = self.formula(&history.offers(option), before.offers(option).len(), None);
            text += &format!(", {option} when {when}");
        }
        text
    }
}

fn parameters(names: Option<&[Name]>) -> String {
    let Some(names) = names else { return String::new() };
    format!("({})", names.iter().map(|name| name.word.as_str()).collect::<Vec<_>>().join(", "))
}

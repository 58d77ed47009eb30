//! One attempt, written out as a game master's working.

use indexmap::IndexMap;

use super::document::{Block, Document, Reasoning, TextLine, Tone};
use super::{Format, Terminal, names};
use crate::base::{Word, list, plural};
use crate::compile::Ruleset;
use crate::engine::attempt::HORDE;
use crate::engine::{Assumption, Attempt};

impl Attempt {
    /// The working as `rebuke run` prints it, without colour.
    pub fn to_text(&self, ruleset: &Ruleset) -> String {
        document(ruleset, self).write(Format::Terminal(Terminal::PLAIN))
    }
}

pub fn document(ruleset: &Ruleset, attempt: &Attempt) -> Document {
    let mut blocks = blocks(ruleset, attempt);
    if let Some(Block::Lines(result)) = blocks.last_mut().filter(|_| attempt.random) {
        result.push(TextLine::new(Tone::Faint, format!("Seed: {}", attempt.seed)));
    }
    let caster = names::caster(ruleset, &attempt.after, attempt.caster);
    let subtitle = format!("{caster}: {}", attempt.action);
    Document { title: ruleset.title().to_owned(), subtitle, blocks }
}

/// Each creature's working, then lines that say what it all came to.
pub fn blocks(ruleset: &Ruleset, attempt: &Attempt) -> Vec<Block> {
    let action = ruleset.actions.iter().find(|action| action.name == attempt.action);
    let mut blocks = Vec::new();
    let mut lines = Vec::new();
    if action.is_some_and(|action| !action.rules.is_empty()) {
        blocks.push(Block::Working(creatures(attempt)));
        lines = result(ruleset, attempt);
    }
    lines.extend(attempt.afterwards.iter().map(|line| TextLine::new(Tone::Plain, line)));
    lines.extend(assumed(&attempt.assumed));
    blocks.push(Block::Lines(lines));
    blocks
}

/// A closing line with the defaults and choices that a result rests on.
pub fn assumed(assumed: &[Assumption]) -> Option<TextLine> {
    // A game with many feats has many stats that are simply absent, and one mention does for them.
    let (absent, mut stated): (Vec<_>, Vec<_>) = assumed.iter().partition(|each| each.is_absent());
    let are_many = absent.len() > 3;
    if !are_many {
        stated = assumed.iter().collect();
    }
    let mut parts: Vec<String> = stated.iter().map(ToString::to_string).collect();
    if are_many {
        let names: Vec<&str> = absent.iter().map(|each| &*each.name).collect();
        parts.push(format!("0 or no for {}", names.join(", ")));
    }
    let line = TextLine::new(Tone::Faint, format!("Assumed: {}", parts.join(", ")));
    (!parts.is_empty()).then_some(line)
}

/// How many creatures each `final` outcome had already taken out of the fight.
pub fn gone(fates: impl Iterator<Item = Option<Word>>) -> IndexMap<Word, usize> {
    let mut counts = IndexMap::new();
    for fate in fates.flatten() {
        *counts.entry(fate).or_default() += 1;
    }
    counts
}

fn with_outcome(line: TextLine, outcome: Word) -> TextLine {
    line.and(if outcome == "unaffected" { Tone::Plain } else { Tone::Good }, outcome.as_str())
}

/// In a horde, like creatures are explained once, and those with no working are only counted.
fn creatures(attempt: &Attempt) -> Vec<Reasoning> {
    let is_horde = attempt.undead.len() > HORDE;
    let passed_over =
        (0..attempt.undead.len()).filter(|&index| attempt.undead[index].rule.is_none());
    let mut groups: IndexMap<_, Vec<usize>> = IndexMap::new();
    for index in attempt.order.iter().copied().chain(passed_over) {
        let shown_as = if is_horde { attempt.undead[index].like } else { index };
        groups.entry((shown_as, attempt.undead[index].already)).or_default().push(index);
    }
    let mut steps = Vec::new();
    let mut others = IndexMap::<_, usize>::new();
    for (&(first, already), members) in &groups {
        let creature = &attempt.undead[first];
        if let Some(fate) = already {
            let who = TextLine::new(Tone::Strong, names::group(&attempt.after, members));
            let summary = who.and(Tone::Plain, format!(": already {fate}"));
            steps.push(Reasoning { summary, lines: Vec::new() });
        } else if is_horde && creature.working.is_empty() {
            *others.entry((creature.outcome, creature.rule)).or_default() += members.len();
        } else {
            steps.push(explained(attempt, first, members));
        }
    }
    for ((outcome, rule), count) in others {
        let why =
            rule.map_or_else(|| " (not targets)".to_owned(), |rule| format!(" (rule {rule})"));
        let who = TextLine::new(Tone::Strong, plural(count, "other")).and(Tone::Plain, ": ");
        let summary = with_outcome(who, outcome).and(Tone::Plain, why);
        steps.push(Reasoning { summary, lines: Vec::new() });
    }
    steps
}

/// The working of the `first` of some like creatures.
fn explained(attempt: &Attempt, first: usize, members: &[usize]) -> Reasoning {
    let creature = &attempt.undead[first];
    let mut who = TextLine::new(Tone::Strong, names::group(&attempt.after, members));
    let mut lines = Vec::new();
    if creature.rule.is_none() {
        let why = format!(": not a target: {}", creature.working.join(", "));
        return Reasoning { summary: who.and(Tone::Plain, why), lines };
    }
    if members.len() > 1 {
        let note = format!("{} in all; the first is {}:", members.len(), creature.label);
        lines.push(TextLine::new(Tone::Faint, note).indented(1));
    } else if !creature.place.is_empty() {
        who = who.and(Tone::Plain, format!(" ({})", creature.place.join(", ")));
    }
    lines.extend(creature.working.iter().map(|line| TextLine::new(Tone::Plain, line).indented(1)));
    Reasoning { summary: with_outcome(who.and(Tone::Plain, ": "), creature.outcome), lines }
}

fn result(ruleset: &Ruleset, attempt: &Attempt) -> Vec<TextLine> {
    let mut counts = TextLine::new(Tone::Strong, "Result:");
    let present = || attempt.undead.iter().filter(|creature| creature.already.is_none());
    let mut joint = " ";
    let mut lines = Vec::new();
    // `unaffected` is declared first and reads best last.
    for outcome in ruleset.outcomes.iter().skip(1).chain(ruleset.outcomes.iter().take(1)) {
        let count = present().filter(|own| own.outcome == outcome.name).count();
        if count == 0 {
            continue;
        }
        counts = with_outcome(counts.and(Tone::Plain, format!("{joint}{count} ")), outcome.name);
        joint = ", ";
        if !outcome.description.is_empty() {
            let meaning = format!("{}: {}", outcome.name, outcome.description);
            lines.push(TextLine::new(Tone::Plain, meaning).indented(1));
        }
    }
    for (fate, count) in gone(attempt.undead.iter().map(|creature| creature.already)) {
        counts = counts.and(Tone::Plain, format!("{joint}{count} already {fate}"));
        joint = ", ";
    }
    if attempt.undead.is_empty() {
        counts = counts.and(Tone::Plain, " there are no undead");
    }
    lines.insert(0, counts);
    if !attempt.budgets.is_empty() {
        let left = list(attempt.budgets.iter().map(|(name, left)| format!("{name} {left}")), "and");
        lines.push(TextLine::new(Tone::Plain, format!("Left: {left}")));
    }
    lines
}

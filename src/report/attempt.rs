//! One attempt, written out as a game master's working.

use indexmap::IndexMap;

use super::document::{Block, Document, Reasoning, TextLine, Tone};
use super::{Format, Terminal, names};
use crate::base::{Number, Value, Word, list, plural, spaced};
use crate::compile::Ruleset;
use crate::engine::attempt::HORDE;
use crate::engine::{Assumption, Attempt, SlotName};

impl Attempt {
    /// The working as `rebuke run` prints it, without colour.
    pub fn to_text(&self, ruleset: &Ruleset) -> String {
        document(ruleset, self).write(Format::Terminal(Terminal::PLAIN))
    }
}

pub fn document(ruleset: &Ruleset, attempt: &Attempt) -> Document {
    let (working, lines) = parts(ruleset, attempt);
    let seed = attempt.random.then(|| format!("Seed: {}", attempt.seed));
    let notes = assumed(&attempt.assumed).into_iter().chain(seed).collect();
    let blocks = working.into_iter().chain([Block::Lines(lines), Block::Notes(notes)]).collect();
    let caster = names::caster(ruleset, &attempt.after, attempt.caster);
    let subtitle = format!("{caster}: {}", spaced(attempt.action));
    Document { title: ruleset.title().to_owned(), subtitle, blocks }
}

/// The same for a fight, which has told the result already. So that is only small print.
pub fn working(ruleset: &Ruleset, attempt: &Attempt) -> Vec<Block> {
    let (working, lines) = parts(ruleset, attempt);
    let lines = lines.iter().map(|line| line.text().trim_start().to_owned());
    let notes = Block::Notes(lines.chain(assumed(&attempt.assumed)).collect());
    working.into_iter().chain([notes]).collect()
}

/// Each creature's working, and the lines that say what it all came to.
fn parts(ruleset: &Ruleset, attempt: &Attempt) -> (Option<Block>, Vec<TextLine>) {
    let has_rules = has_rules(ruleset, attempt);
    let mut lines = if has_rules { result(ruleset, attempt) } else { Vec::new() };
    lines.extend(attempt.afterwards.iter().map(|line| TextLine::new(Tone::Plain, spaced(line))));
    (has_rules.then(|| Block::Working(creatures(attempt))), lines)
}

/// Whether its action decides anything about the undead.
pub fn has_rules(ruleset: &Ruleset, attempt: &Attempt) -> bool {
    ruleset.actions.iter().any(|action| action.name == attempt.action && !action.rules.is_empty())
}

/// A closing note with the defaults and choices that a result rests on.
pub fn assumed(assumed: &[Assumption]) -> Option<String> {
    // A game with many feats has many stats that are simply absent, and one mention does for them.
    let minor = assumed.iter().filter(|each| each.is_minor()).count();
    let are_many = minor > 2;
    let said = assumed.iter().filter(|each| !(are_many && each.is_minor()));
    let mut parts: Vec<String> = said.map(Assumption::in_words).collect();
    if are_many {
        parts.push(format!("the usual for {minor} other stats"));
    }
    (!parts.is_empty()).then(|| format!("Assumed: {}.", list(parts, "and")))
}

/// How many creatures each `final` outcome had already taken out of the fight.
pub fn gone(fates: impl Iterator<Item = Option<Word>>) -> IndexMap<Word, usize> {
    let mut counts = IndexMap::new();
    for fate in fates.flatten() {
        *counts.entry(fate).or_default() += 1;
    }
    counts
}

fn with_outcome(line: TextLine, outcome: &str) -> TextLine {
    line.and(if outcome == "unaffected" { Tone::Plain } else { Tone::Good }, spaced(outcome))
}

/// Like creatures are explained once. In a horde, those with no working are only counted.
fn creatures(attempt: &Attempt) -> Vec<Reasoning> {
    let is_horde = attempt.undead.len() > HORDE;
    let passed_over =
        (0..attempt.undead.len()).filter(|&index| attempt.undead[index].rule.is_none());
    let mut groups: IndexMap<_, Vec<usize>> = IndexMap::new();
    let mut first = None;
    for index in attempt.order.iter().copied().chain(passed_over) {
        first = first.filter(|&first| repeats(attempt, first, index)).or(Some(index));
        let shown_as = first.filter(|_| !is_horde).unwrap_or(attempt.undead[index].like);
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
            *others.entry((creature.in_words(), creature.rule)).or_default() += members.len();
        } else {
            steps.push(explained(attempt, first, members));
        }
    }
    for ((outcome, rule), count) in others {
        let why = rule.map_or("not targets".to_owned(), |rule| format!("rule: {}", spaced(rule)));
        let who = TextLine::new(Tone::Strong, plural(count, "other")).and(Tone::Plain, ": ");
        let summary = with_outcome(who, &outcome).and(Tone::Plain, format!(" ({why})"));
        steps.push(Reasoning { summary, lines: Vec::new() });
    }
    steps
}

/// Whether the working of the creature at `first` would do for another.
fn repeats(attempt: &Attempt, first: usize, other: usize) -> bool {
    let [one, two] = [first, other].map(|index| &attempt.undead[index]);
    let stats = |index: usize| &attempt.after.state.undead[index].stats;
    let is_hurt = one.damage != Number::ZERO || two.damage != Number::ZERO;
    one.like == two.like
        && two.answers.is_empty()
        && (one.rule.is_some() || one.working == two.working)
        && (!is_hurt || (one.damage == two.damage && stats(first) == stats(other)))
}

/// The working of the `first` of some like creatures.
fn explained(attempt: &Attempt, first: usize, members: &[usize]) -> Reasoning {
    let creature = &attempt.undead[first];
    let mut who = TextLine::new(Tone::Strong, names::group(&attempt.after, members));
    let mut lines = Vec::new();
    if creature.rule.is_none() {
        let why = format!(": not a target because {}", creature.working.join(", "));
        return Reasoning { summary: who.and(Tone::Plain, why), lines };
    }
    let is_beside = |&index: &usize| attempt.undead[index].place == creature.place;
    if !creature.place.is_empty() && members.iter().all(is_beside) {
        who = who.and(Tone::Plain, format!(" ({})", creature.place.join(", ")));
    }
    lines.extend(creature.working.iter().map(|line| TextLine::new(Tone::Plain, line).indented(1)));
    if let [_, .., last] = *members {
        let others = members.len() - 1;
        let mut note = match others {
            1 => format!("likewise {}", attempt.undead[last].label),
            _ => format!("likewise the other {others}"),
        };
        if !attempt.undead[last].left.is_empty() {
            note += &format!(", which leaves {}", amounts(&attempt.undead[last].left));
        }
        lines.push(TextLine::new(Tone::Plain, note).indented(1));
    }
    Reasoning { summary: with_outcome(who.and(Tone::Plain, ": "), &creature.in_words()), lines }
}

fn result(ruleset: &Ruleset, attempt: &Attempt) -> Vec<TextLine> {
    let mut counts = TextLine::new(Tone::Strong, "Result:");
    let present = || attempt.undead.iter().filter(|creature| creature.already.is_none());
    let mut joint = " ";
    let mut lines = Vec::new();
    // `unaffected` is declared first and reads best last.
    for outcome in ruleset.outcomes.iter().skip(1).chain(ruleset.outcomes.iter().take(1)) {
        let count = present().filter(|own| own.outcomes().any(|name| name == outcome.name)).count();
        if count == 0 {
            continue;
        }
        counts = counts.and(Tone::Plain, format!("{joint}{count} "));
        counts = with_outcome(counts, outcome.name.as_str());
        joint = ", ";
        if !outcome.description.is_empty() {
            let meaning = format!("{}: {}", spaced(outcome.name), outcome.description);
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
        lines.push(TextLine::new(Tone::Plain, format!("Left: {}", amounts(&attempt.budgets))));
    }
    lines
}

/// `power 2 and bonus 0`.
fn amounts(budgets: &[(SlotName, Value)]) -> String {
    let amount = |(SlotName { name, key }, left): &(SlotName, Value)| match key {
        Some(key) => format!("{} {left} (for {})", spaced(name), spaced(key.to_string())),
        None => format!("{} {left}", spaced(name)),
    };
    list(budgets.iter().map(amount), "and")
}

//! One attempt, written out as a game master's working.

use indexmap::IndexMap;

use super::style::{self, FAINT, PLAIN, STRONG, paint};
use crate::base::text::{list, plural};
use crate::base::value::Word;
use crate::compile::Ruleset;
use crate::engine::attempt::{Attempt, HORDE};

impl Attempt {
    /// The working as `rebuke run` prints it, without colour.
    pub fn to_text(&self, ruleset: &Ruleset) -> String {
        super::document::terminal::stripped(&text(ruleset, self))
    }
}

pub fn text(ruleset: &Ruleset, attempt: &Attempt) -> String {
    let mut out = style::heading(ruleset, &attempt.after, attempt.caster, attempt.action.as_str());
    out += &body(ruleset, attempt);
    out += &style::assumed(&attempt.assumed);
    if attempt.random {
        out += &format!(
            "{}\n",
            paint(FAINT, format!("Seed: {} (repeat these dice with --seed)", attempt.seed))
        );
    }
    out
}

/// Each creature's working, then what it all came to.
pub fn body(ruleset: &Ruleset, attempt: &Attempt) -> String {
    let has_targets = ruleset
        .actions
        .iter()
        .any(|action| action.name == attempt.action && !action.rules.is_empty());
    let mut out = String::new();
    if has_targets {
        out += &creatures(attempt);
        out += &summary(ruleset, attempt);
    }
    out.extend(attempt.afterwards.iter().map(|line| paint(PLAIN, line) + "\n"));
    out
}

fn creatures(attempt: &Attempt) -> String {
    let passed_over =
        (0..attempt.undead.len()).filter(|&index| attempt.undead[index].rule.is_none());
    let mut groups: IndexMap<usize, Vec<usize>> = IndexMap::new();
    for index in attempt.order.iter().copied().chain(passed_over) {
        let shown_as =
            if attempt.undead.len() > HORDE { attempt.undead[index].like } else { index };
        groups.entry(shown_as).or_default().push(index);
    }
    let (mut out, mut others) = (String::new(), IndexMap::<_, usize>::new());
    for (&first, members) in &groups {
        let creature = &attempt.undead[first];
        if creature.working.is_empty() && attempt.undead.len() > HORDE {
            *others.entry((creature.outcome, creature.rule)).or_default() += members.len();
            continue;
        }
        let name = paint(STRONG, style::group(&attempt.after, members));
        if creature.rule.is_none() {
            out += &format!(
                "\n{name}: {}\n",
                paint(PLAIN, format!("not a target: {}", creature.working.join(", ")))
            );
            continue;
        }
        let place = if creature.place.is_empty() || members.len() > 1 {
            String::new()
        } else {
            paint(PLAIN, format!(" ({})", creature.place.join(", ")))
        };
        out += &format!("\n{name}{place}: {}\n", style::outcome(creature.outcome));
        if members.len() > 1 {
            out += &format!(
                "  {}\n",
                paint(FAINT, format!("{} in all; the first is {}:", members.len(), creature.label))
            );
        }
        out.extend(creature.working.iter().map(|line| format!("  {}\n", paint(PLAIN, line))));
    }
    for ((outcome, rule), count) in others {
        let why = rule.map_or_else(|| "not targets".to_owned(), |rule| format!("rule {rule}"));
        out += &format!(
            "\n{}: {} ({why})\n",
            paint(STRONG, plural(count, "other")),
            style::outcome(outcome)
        );
    }
    out
}

fn summary(ruleset: &Ruleset, attempt: &Attempt) -> String {
    let count =
        |name: Word| attempt.undead.iter().filter(|creature| creature.outcome == name).count();
    // `unaffected` is declared first and reads best last.
    let outcomes = ruleset.outcomes.iter().skip(1).chain(&ruleset.outcomes[..1]);
    let counted: Vec<_> = outcomes
        .map(|outcome| (outcome, count(outcome.name)))
        .filter(|(_, count)| *count > 0)
        .collect();
    let counts: Vec<String> = counted
        .iter()
        .map(|(outcome, count)| format!("{count} {}", style::outcome(outcome.name)))
        .collect();
    let mut out = format!(
        "\n{} {}\n",
        paint(STRONG, "Result:"),
        if counts.is_empty() { "there are no undead".to_owned() } else { counts.join(", ") }
    );
    for (outcome, _) in counted.iter().filter(|(outcome, _)| !outcome.description.is_empty()) {
        out +=
            &format!("  {}\n", paint(PLAIN, format!("{}: {}", outcome.name, outcome.description)));
    }
    if !attempt.budgets.is_empty() {
        let left = list(attempt.budgets.iter().map(|(name, left)| format!("{name} {left}")), "and");
        out += &format!("{}\n", paint(PLAIN, format!("Left: {left}")));
    }
    out
}

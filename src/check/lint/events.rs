//! Any word can be an event, so a misspelt one would quietly never happen.

use indexmap::IndexMap;

use crate::base::{Code, Diagnostic, Span, near};
use crate::compile::Ruleset;
use crate::input::command::BUILT_IN_EVENTS;
use crate::syntax::ast::{Clause, Name, Statement, StatementKind};

/// How many of a rule set's own events are compared with each other.
const COMPARED: usize = 100;

pub fn near_misses(ruleset: &Ruleset) -> Vec<Diagnostic> {
    // A change may have replaced the line that named an event.
    let standing = ruleset.events();
    let mut own: IndexMap<&str, Vec<&Span>> = IndexMap::new();
    for event in ruleset.files.iter().flat_map(|file| &file.statements).flat_map(events) {
        if standing.contains(&event.word)
            && event.word != "nothing"
            && !BUILT_IN_EVENTS.contains(&event.word.as_str())
        {
            own.entry(event.word.as_str()).or_default().push(&event.span);
        }
    }
    let mut found = Vec::new();
    for (at, (&event, uses)) in own.iter().enumerate() {
        if ruleset.outcomes().any(|outcome| outcome.name == event) {
            let message = format!("getting the outcome `{event}` is not an event");
            let help = "use `on damage`, or `ends` in that outcome, or ask about it in an `afterwards` line";
            found.extend(uses.iter().map(|span| new_event(span, &message, help)));
            continue;
        }
        let mut known =
            BUILT_IN_EVENTS.iter().chain(&["nothing"]).chain(own.keys().take(at.min(COMPARED)));
        let Some(&meant) = known.find(|known| is_slip(event, known)) else { continue };
        let message = format!("`{event}` is not the event `{meant}`");
        let help = format!("did you mean `{meant}`?");
        found.extend(uses.iter().map(|span| new_event(span, &message, &help).guess(span, meant)));
    }
    found
}

fn new_event(span: &Span, message: &str, help: &str) -> Diagnostic {
    Diagnostic::warning(Code::MisspeltEvent, message)
        .at(span, "this makes a new event, which happens only when it is typed in a fight")
        .help(help)
}

fn events(statement: &Statement) -> Vec<&Name> {
    match &statement.kind {
        StatementKind::Stat(stat) => stat.resets.iter().collect(),
        StatementKind::Outcome(outcome) => {
            let lists = outcome.clauses.iter().filter_map(|(clause, _)| match clause {
                Clause::BrokenBy { events, .. } => Some(events),
                _ => None,
            });
            lists.flatten().collect()
        }
        StatementKind::Action(action) => action.trigger.iter().flat_map(|it| &it.events).collect(),
        _ => Vec::new(),
    }
}

/// `atack`, `attacked` and `moving` are slips.
/// `wound` for `round`, and `bell2` for `bell1`, are not.
fn is_slip(event: &str, known: &str) -> bool {
    let ending = event.strip_prefix(known.trim_end_matches('e'));
    let inflected =
        ending.is_some_and(|ending| ["s", "es", "ed", "ing", "ement"].contains(&ending));
    let alike = event.chars().next() == known.chars().next()
        && !event.ends_with(char::is_numeric)
        && !near(event, [known]).is_empty()
        && strsim::osa_distance(event, known) == 1;
    inflected || alike
}

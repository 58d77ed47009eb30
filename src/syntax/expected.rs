//! Puts a parse failure into a game master's words.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::Rule;
use super::lines::{IN_ACTION, IN_OUTCOME, TOP_LEVEL, first_word};
use super::parts::too_deep;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::text::{list, near, quoted};

/// A correct line for each keyword that begins one.
const MODELS: [(&str, &str); 30] = [
    ("ruleset", "ruleset \"Our table's rules\""),
    ("about", "about \"What these rules are for.\""),
    ("credit", "credit \"Where these rules come from.\""),
    ("extends", "extends \"other-rules.turn\""),
    ("use", "use \"shared.turn\""),
    ("bestiary", "bestiary \"monsters.csv\""),
    ("card", "card dc \"Turn DC\""),
    ("let", "let dc = 10 + undead.hd"),
    ("roll", "roll check = d20 for each undead"),
    ("budget", "budget power = 3 * caster.level once"),
    ("choice", "choice press = drive_off or hold for each undead, default hold"),
    ("stat", "stat undead.rank = whole number from 0 to 9, default 0"),
    ("outcome", "outcome turned \"flees\" { lasts 10 rounds }"),
    ("table", "table turning (hd down, level across) {"),
    ("action", "action turn {"),
    ("example", "example \"a lone ghoul\" {"),
    ("change", "change dc = original - 2"),
    ("remove", "remove rule held"),
    ("allow", "allow unused \"kept for variants\""),
    ("targets", "targets where undead.distance <= 30"),
    ("order", "order by undead.distance, undead.hd"),
    ("rule", "rule held: when check >= dc then turned, spend undead.hd from power"),
    ("require", "require trained: caster.level >= 2 else \"too low a level\""),
    ("otherwise", "otherwise unaffected"),
    ("afterwards", "afterwards cost: spend 1 from caster.attempts_left"),
    ("lasts", "lasts 10 rounds"),
    ("broken", "broken by attack or damage"),
    ("remembers", "remembers strength = caster.level"),
    ("ends", "ends turned"),
    ("final", "final"),
];

pub fn explain(error: &Error<Rule>, line: &Span, entry: Rule) -> Diagnostic {
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        return too_deep(&line.slice(0..1));
    };
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    if at == 0 {
        return unknown_keyword(line, entry);
    }
    let found = token(line, at);
    if found.text().starts_with(['"', '“', '”'])
        && !line.text()[at..].chars().skip(1).any(|c| "\"”".contains(c))
    {
        return Diagnostic::error("syntax", "this text has no closing quote")
            .at(&found, "it begins here")
            .help("end it with `\"` on the same line");
    }
    let keywords: Vec<String> = positives.iter().filter_map(|&rule| keyword(rule)).collect();
    if let Some(meant) = near(found.text(), &keywords).first().filter(|_| found.text().len() > 2) {
        return misspelt(&found, meant);
    }
    let wanted = wanted(positives);
    let problem = if found.text().is_empty() {
        let last =
            line.text().split_whitespace().next_back().map_or(found, |last| line.locate(last));
        Diagnostic::error("syntax", format!("{wanted} is missing at the end of this line"))
            .at(&last, format!("{wanted} should follow this"))
    } else {
        Diagnostic::error("syntax", format!("expected {wanted}, but found `{}`", found.text()))
            .at(&found, format!("expected {wanted}"))
    };
    let opening = first_word(line.text()).to_lowercase();
    match MODELS.iter().find(|(keyword, _)| *keyword == opening) {
        Some((_, model)) => problem.help(format!("such a line looks like `{model}`")),
        None => problem,
    }
}

/// The word or sign at an offset.
fn token(line: &Span, at: usize) -> Span {
    let rest = &line.text()[at..];
    let length = first_word(rest).len().max(rest.chars().next().map_or(0, char::len_utf8));
    line.slice(at..at + length)
}

fn misspelt(found: &Span, meant: &str) -> Diagnostic {
    Diagnostic::error("unknown-keyword", format!("`{}` is not a keyword", found.text()))
        .at(found, "misspelt?")
        .help(format!("did you mean `{meant}`?"))
        .guess(found, meant)
}

fn unknown_keyword(line: &Span, entry: Rule) -> Diagnostic {
    let found = token(line, 0);
    let (place, keywords) = match entry {
        Rule::in_action => ("in an action", [&IN_ACTION[..], &["change", "remove"]].concat()),
        Rule::in_outcome => ("in an outcome", IN_OUTCOME.to_vec()),
        _ => ("here", TOP_LEVEL.to_vec()),
    };
    if let Some(meant) = near(found.text(), &keywords).first() {
        return misspelt(&found, meant);
    }
    Diagnostic::error(
        "unknown-keyword",
        format!("a line cannot begin with `{}` {place}", found.text()),
    )
    .at(&found, "not expected here")
    .help(format!("begin it with {}", quoted(keywords, "or")))
}

fn keyword(rule: Rule) -> Option<String> {
    format!("{rule:?}").strip_prefix("kw_").map(str::to_owned)
}

/// What could have come next. Parts that only lengthen a finished formula go unmentioned.
fn wanted(rules: &[Rule]) -> String {
    let mut wanted: Vec<String> = Vec::new();
    let value = rules.iter().any(|rule| matches!(rule, Rule::formula | Rule::operand));
    for &rule in rules {
        let phrase = match rule {
            _ if value => "a number, a name or a formula",
            Rule::name | Rule::member => "a name",
            Rule::shipped => "a name with no quotes",
            Rule::string | Rule::prose => "text in quotes",
            Rule::field | Rule::owner => "a stat such as `undead.hd`",
            Rule::verdict => "an outcome",
            Rule::scope => "`once`, `for each undead`",
            Rule::sides => "a number of sides",
            Rule::group => "`undead`, `targets`, `earlier`",
            Rule::close => "`)`",
            Rule::close_square => "`]`",
            Rule::comma => "`,`",
            Rule::colon => "`:`",
            Rule::equals => "`=`",
            Rule::EOI => "the end of the line",
            Rule::kw_and | Rule::kw_or => continue,
            _ => &match keyword(rule) {
                Some(keyword) => format!("`{keyword}`"),
                None => continue,
            },
        };
        if !wanted.iter().any(|known| known == phrase) {
            wanted.push(phrase.to_owned());
        }
    }
    if wanted.is_empty() { "something else".to_owned() } else { list(wanted, "or") }
}

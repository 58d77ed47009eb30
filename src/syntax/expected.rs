//! Puts a parse failure into a game master's words.

use std::sync::LazyLock;

use pest::error::{Error, ErrorVariant, InputLocation};

use super::lines::{IN_ACTION, IN_OUTCOME, TOP_LEVEL};
use super::parts::too_deep;
use super::tokens::{code, first_word, is_one_of};
use super::{Rule, TokenKind};
use crate::base::text::words;
use crate::base::{Code, Diagnostic, Span, list, near, quoted};

/// A correct line for each keyword that begins one.
const MODELS: &str = r#"ruleset "Our table's rules"
about "What these rules are for."
credit "Where these rules come from."
extends "other-rules.turn"
use "shared.turn"
bestiary "monsters.csv"
card dc "Turn DC"
let dc = 10 + undead.hd
roll check = d20 for each undead
budget power = 3 * caster.level once
choice press = drive_off or hold for each undead, default hold
stat undead.rank = whole number from 0 to 9, default 0
unit turn = 60 rounds
outcome turned "flees" { lasts 10 rounds }
table turning (hd down, level across) {
action turn {
example "a lone ghoul" {
change dc = original - 2
remove rule held
allow unused "kept for variants"
targets where undead.distance <= 30
pick up to 3
order by undead.distance, undead.hd
rule held: when check >= dc then turned, spend undead.hd from power
always tried: set undead.tried to yes
require trained: caster.level >= 2 else "too low a level"
otherwise unaffected
afterwards cost: spend 1 from caster.attempts_left
step reach for targets: "Take the undead within {range} feet."
lasts 10 rounds
broken by attack or damage
remembers strength = caster.level
ends turned
no success
final"#;

/// Where the parser stopped in a statement, and what it could have taken there.
pub struct Failure<'a> {
    pub line: &'a Span,
    pub entry: Rule,
    /// The word or sign that it stopped at, which is empty at the end of the line.
    pub found: Span,
    wanted: Vec<Rule>,
}

pub fn explain(error: &Error<Rule>, line: &Span, entry: Rule) -> Diagnostic {
    Failure::new(error, line, entry)
        .map_or_else(|| too_deep(&line.slice(0..1)), |failure| failure.report())
}

impl<'a> Failure<'a> {
    pub fn new(error: &Error<Rule>, line: &'a Span, entry: Rule) -> Option<Self> {
        let ErrorVariant::ParsingError { positives, .. } = &error.variant else { return None };
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let rest = &line.text()[at..];
        let length = first_word(rest).len().max(rest.chars().next().map_or(0, char::len_utf8));
        Some(Self { line, entry, found: line.slice(at..at + length), wanted: positives.clone() })
    }

    pub fn wants(&self, rule: Rule) -> bool {
        self.wanted.contains(&rule)
    }

    /// The last word or sign that was read, or a closing quote.
    pub fn before(&self) -> Option<Span> {
        let last = code(self.read()).last()?;
        let span = self.line.locate(last.text);
        Some(match last.kind {
            TokenKind::Text => span.slice(last.text.len() - 1..last.text.len()),
            _ => span,
        })
    }

    /// The text that the parser got through.
    pub fn read(&self) -> &'a str {
        &self.line.text()[..self.found.start - self.line.start]
    }

    /// The rest of the statement, from where the parser stopped.
    pub fn rest(&self) -> Span {
        self.found.to(self.line)
    }

    /// Adds a correct line of the same kind as help.
    pub fn with_model(&self, problem: Diagnostic) -> Diagnostic {
        if self.entry == Rule::top_level && self.wants(Rule::kw_then) && !self.wants(Rule::kw_else)
        {
            let help = "a choice between two values looks like `if caster.level > 5 then 2 else 0`";
            return problem.help(help);
        }
        let model_of = |word| MODELS.lines().find(|line| is_one_of(word, &[first_word(line)]));
        let mut models = words(self.line.text()).map(model_of);
        let model = match (models.next().flatten(), models.next().flatten()) {
            (Some(first), Some(second)) if first.starts_with("change") => {
                format!("change {second}")
            }
            (Some(first), _) => first.to_owned(),
            (None, _) => return problem,
        };
        problem.help(format!("such a line looks like `{model}`"))
    }

    fn report(&self) -> Diagnostic {
        let Self { line, found, .. } = self;
        let Some(last) = self.before() else { return self.unknown_keyword() };
        if code(self.rest().text()).next().is_some_and(|next| next.kind == TokenKind::OpenText) {
            return Diagnostic::error(Code::Syntax, "this text has no closing quote")
                .at(found, "it begins here")
                .help("end it with `\"` on the same line");
        }
        let offered: Vec<String> = self.wanted.iter().filter_map(|&rule| keyword(rule)).collect();
        let word = found.text();
        if word.len() > 3
            && !is_one_of(word, keywords())
            && let Some(meant) = near(word, &offered).first()
        {
            return misspelt(found, meant);
        }
        let wanted = wanted(&self.wanted);
        let next_line = line.source.text()[last.end..found.start].contains('\n');
        let error = |message| Diagnostic::error(Code::Syntax, message);
        self.with_model(if word.is_empty() || (next_line && wanted == VALUE) {
            error(format!("{wanted} is missing at the end of this line"))
                .at(&last, "the line stops here")
        } else if self.wants(Rule::EOI) {
            error(format!("`{word}` cannot follow `{}`", last.text()))
                .at(found, "the line is complete before this")
        } else {
            error(format!("expected {wanted}, but found `{word}`"))
                .at(found, format!("this cannot follow `{}`", last.text()))
        })
    }

    fn unknown_keyword(&self) -> Diagnostic {
        let word = self.found.text();
        let keywords = openings(self.entry);
        if let Some(meant) = near(word, &keywords).first().filter(|meant| **meant != &word) {
            return misspelt(&self.found, meant);
        }
        let place = match self.entry {
            Rule::in_action => "in an action",
            Rule::in_outcome => "in an outcome",
            _ => "here",
        };
        Diagnostic::error(
            Code::UnknownKeyword,
            format!("a line cannot begin with `{word}` {place}"),
        )
        .at(&self.found, "not expected here")
        .help(format!("begin it with {}; a comment begins with `#`", quoted(keywords, "or")))
    }
}

pub fn misspelt(found: &Span, meant: &str) -> Diagnostic {
    Diagnostic::error(Code::UnknownKeyword, format!("`{}` is not a keyword", found.text()))
        .at(found, "misspelt?")
        .help(format!("did you mean `{meant}`?"))
        .guess(found, meant)
}

/// The keywords that can begin a line of this kind.
pub fn openings(entry: Rule) -> Vec<&'static str> {
    match entry {
        Rule::in_action => [&IN_ACTION[..], &["change", "remove"]].concat(),
        Rule::in_outcome => IN_OUTCOME.to_vec(),
        _ => TOP_LEVEL.to_vec(),
    }
}

/// Every keyword of the grammar.
pub fn keywords() -> &'static [&'static str] {
    static SPELT: LazyLock<Vec<String>> =
        LazyLock::new(|| Rule::all_rules().iter().filter_map(|&rule| keyword(rule)).collect());
    static KEYWORDS: LazyLock<Vec<&str>> =
        LazyLock::new(|| SPELT.iter().map(String::as_str).collect());
    &KEYWORDS
}

fn keyword(rule: Rule) -> Option<String> {
    format!("{rule:?}").strip_prefix("kw_").map(str::to_owned)
}

const VALUE: &str = "a number, a name or a formula";

/// What could have come next. Parts that only lengthen a finished formula go unmentioned.
fn wanted(rules: &[Rule]) -> String {
    let mut wanted: Vec<String> = Vec::new();
    let value = rules.iter().any(|rule| matches!(rule, Rule::formula | Rule::operand));
    for &rule in rules {
        let phrase = match rule {
            _ if value => VALUE,
            Rule::name | Rule::member => "a name",
            Rule::shipped => "a name with no quotes",
            Rule::string | Rule::prose | Rule::wording => "text in quotes",
            Rule::field | Rule::owner => "a stat such as `undead.hd`",
            Rule::verdict => "an outcome",
            Rule::scope => "`once`, `for each undead`",
            Rule::time_unit => "`rounds`",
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

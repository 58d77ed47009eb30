//! Statements as people really type them: in the ways of books and of other languages.

use super::{offer, parses, syntax};
use crate::base::text::words;
use crate::base::{Code, Diagnostic, Span, normalise};
use crate::syntax::expected::{Failure, keywords};
use crate::syntax::tokens::{QUOTES, code, first_word, is_letter, is_one_of};
use crate::syntax::{Rule, TokenKind};

/// The keywords of an action's named lines.
const STEPS: [&str; 4] = ["rule", "always", "require", "afterwards"];

pub fn recognise(failure: &Failure) -> Option<Diagnostic> {
    let habits = [
        comment,
        bare_definition,
        wrong_block,
        last_resort,
        nameless_rule,
        bad_name,
        unquoted,
        bare_range,
        rule_ending,
        nameless_requirement,
    ];
    habits.into_iter().find_map(|habit| habit(failure))
}

/// `// note` and `-- note`.
fn comment(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, found, .. } = failure;
    let stop = found.start - line.start;
    let place = (stop.saturating_sub(1)..=stop + 1)
        .find(|&at| matches!(line.text().get(at..at + 2), Some("//" | "--")))
        .map(|at| line.slice(at..at + 2))?;
    let problem = syntax(format!("`{}` does not begin a comment", place.text()))
        .at(&place, "write `#`")
        .help("a comment begins with `#`");
    // Below an unfinished statement, `// 2` may be meant to divide.
    let divides = failure.mended_by(&place, "/")
        && place.after().to(line).text().contains(|c: char| c.is_numeric() || c == '(');
    Some(offer(problem, &place, "#", begins_line(line, &place) && !divides))
}

/// Whether nothing of a statement comes before `place` on its line.
fn begins_line(statement: &Span, place: &Span) -> bool {
    let above = &statement.text()[..place.start - statement.start];
    above.rsplit('\n').next().is_some_and(|start| start.trim().is_empty())
}

/// `dc = 10`.
fn bare_definition(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, entry, .. } = failure;
    let (name, body) = line.text().split_once('=')?;
    let name = line.locate(name.trim_end());
    if name.text().is_empty()
        || !name.text().chars().all(|c| is_letter(c) || c == '.')
        || is_one_of(name.text(), keywords())
    {
        return None;
    }
    let has = |wanted: &str| code(body).any(|token| token.is_one_of(&[wanted]));
    let dice = code(body).any(|token| token.kind == TokenKind::Dice);
    let keyword = match entry {
        Rule::in_outcome => "remembers",
        _ if name.text().contains('.') => "stat",
        _ if *entry == Rule::in_action || has("original") => "change",
        _ if dice => "roll",
        _ if has("default") => "choice",
        _ if has("once") || has("each") => "budget",
        _ => "let",
    };
    let shown = name.text();
    let help = match keyword {
        "let" | "roll" => format!(
            "write `{keyword} {shown} = ...` for a new name, \
             or `change {shown} = ...` to replace one"
        ),
        _ => format!("write `{keyword} {shown} = ...`"),
    };
    let message = format!("`{keyword}` is missing before `{shown}`");
    let problem = Diagnostic::error(Code::UnknownKeyword, message);
    let problem = problem.at(&name, "a line begins with a keyword").help(help);
    Some(problem.guess(&line.slice(0..0), format!("{keyword} ")))
}

/// A good line in the wrong kind of block.
fn wrong_block(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, entry, .. } = failure;
    let homes = [Rule::top_level, Rule::in_action, Rule::in_outcome];
    let home = homes.into_iter().find(|&home| home != *entry && parses(home, line.text()))?;
    let (place, help) = match home {
        Rule::in_action => (
            "inside an action",
            "move it between an action's `{` and `}`; \
             in a house rule, put it in `change action turn { ... }`",
        ),
        Rule::in_outcome => ("inside an outcome", "move it between an outcome's `{` and `}`"),
        _ => {
            ("outside any block", "move it above the block, or close the block with `}` before it")
        }
    };
    let opening = line.locate(first_word(line.text()));
    Some(
        Diagnostic::error(Code::Misplaced, format!("this line belongs {place}"))
            .at(&opening, "not possible here")
            .help(help),
    )
}

/// `else` or `default` for `otherwise`.
fn last_resort(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, found, .. } = failure;
    let fits = is_one_of(found.text(), &["else", "default"]) && failure.begins_item("otherwise");
    (fits && begins_line(line, found)).then(|| {
        syntax(format!("expected `otherwise`, but found `{}`", found.text()))
            .at(found, "write `otherwise`")
            .help("an action ends with a line such as `otherwise unaffected`")
            .fix(found, "otherwise")
    })
}

/// `when ...`, `rule when ...` and `rule: when ...`.
fn nameless_rule(failure: &Failure) -> Option<Diagnostic> {
    const OPENING: &str = "rule my_rule: when";
    let Failure { line, found, entry, .. } = failure;
    let read = failure.read().trim().to_lowercase();
    let after_keyword = *entry == Rule::in_action && is_one_of(&read, &STEPS);
    let (keyword, fix) = match found.text().to_lowercase().as_str() {
        ":" if after_keyword => (read.as_str(), " my_rule:"),
        "when" | "if" if after_keyword => (read.as_str(), "my_rule: when"),
        "when" | "if" if begins_line(line, found) && failure.begins_item(OPENING) => {
            ("rule", OPENING)
        }
        _ => return None,
    };
    let noun = if keyword == "rule" { "rule" } else { "line" };
    let help = format!(
        "begin it `{keyword} my_rule:`, with a name of your own by which a house rule can change it"
    );
    let problem = syntax(format!("this {noun} has no name"));
    Some(
        problem
            .at(found, format!("`{keyword} NAME:` should come first"))
            .help(help)
            .guess(found, fix),
    )
}

impl Failure<'_> {
    /// Whether the rest is a line of this action, with `opening` for the word at the mistake.
    fn begins_item(&self, opening: &str) -> bool {
        let item = format!("{opening} {}", self.found.after().to(self.line).text());
        self.entry == Rule::in_action && parses(Rule::in_action, &item)
    }
}

/// `let hit dice = 2`, `let hit-dice = 2` and `let default = 2`.
fn bad_name(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, found, .. } = failure;
    let keyword = first_word(line.text());
    if !is_one_of(keyword, &["let", "roll", "budget", "choice"]) && !is_one_of(keyword, &STEPS) {
        return None;
    }
    let name = line.locate(line.text()[keyword.len()..].split_once(['=', ':'])?.0.trim());
    let plain = name.text().chars().all(|c| is_letter(c) || " -'".contains(c));
    if !plain
        || !name.contains(found)
        || words(name.text()).any(|word| ["when", "before", "after", keyword].contains(&word))
    {
        return None;
    }
    let (message, better) = match words(name.text()).collect::<Vec<_>>()[..] {
        [word] if word.starts_with(char::is_numeric) => {
            ("a name cannot begin with a digit".to_owned(), format!("my_{word}"))
        }
        [word] => (
            format!("`{word}` already has a meaning, so it cannot be a name"),
            format!("my_{word}"),
        ),
        _ => ("a name is one word".to_owned(), normalise(name.text())),
    };
    failure.mended_by(&name, &better).then(|| {
        syntax(message)
            .at(&name, "not a name")
            .help(format!("write `{better}`, here and wherever it is used"))
            .guess(&name, better)
    })
}

/// `extends ours.turn`, `ruleset Our rules` and `'text'`.
fn unquoted(failure: &Failure) -> Option<Diagnostic> {
    let line = failure.line;
    let keyword = first_word(line.text());
    let after_keyword = line.locate(line.text()[keyword.len()..].trim());
    let rest = failure.rest();
    let (text, inside) = if let Some(found) = in_single_quotes(&rest) {
        found
    } else if is_one_of(keyword, &["extends", "use", "bestiary"]) {
        (
            after_keyword.clone(),
            Some(after_keyword.text()).filter(|path| path.contains(['.', '/']))?,
        )
    } else if failure.wants(Rule::string) || failure.wants(Rule::prose) {
        (rest.clone(), rest.text())
    } else {
        return None;
    };
    let quoted = format!("\"{inside}\"");
    if inside.is_empty() || inside.contains(QUOTES) || !failure.mended_by(&text, &quoted) {
        return None;
    }
    let problem = syntax("this text needs double quotes")
        .at(&text, "not between `\"` and `\"`")
        .help(format!("write `{quoted}`"));
    // `'a' or b is 'c'` is two texts, and `about = 3` is no text at all.
    let one_text =
        !inside.contains(" '") && !inside.contains(" ‘") && !inside.starts_with(['=', ':']);
    Some(offer(
        problem,
        &text,
        &quoted,
        one_text && (text == after_keyword || text.text() != inside),
    ))
}

/// From the single quote that `rest` begins with to its last, and the text between them.
fn in_single_quotes(rest: &Span) -> Option<(Span, &str)> {
    let opened = rest.text().strip_prefix(['\'', '‘'])?;
    let (inside, after) = opened.rsplit_once(['\'', '’'])?;
    Some((rest.slice(0..rest.text().len() - after.len()), inside))
}

/// `stat caster.luck = 1 to 20`.
fn bare_range(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, found, .. } = failure;
    let values = line.locate(line.text().split_once('=')?.1.trim_start());
    let start = values.slice(0..0);
    let opening = "whole number from ";
    if found.text() != "to" || !values.contains(found) || !failure.mended_by(&start, opening) {
        return None;
    }
    let help =
        "write it like `whole number from 1 to 20`, or `number from 0 to 1` for fractions too";
    let problem = syntax("this range does not say what sort of number it holds")
        .at(&start.to(found), "`whole number from` should come first");
    Some(problem.help(help).guess(&start, opening))
}

/// `then turned and spend ...`, and `then turned else ...`.
fn rule_ending(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, found, entry, .. } = failure;
    if *entry != Rule::in_action || !failure.wants(Rule::EOI) {
        return None;
    }
    if is_one_of(found.text(), &["else", "otherwise"]) {
        let help = "the next rule is tried when this one does not fit, \
                    and last of all an `otherwise` line";
        let problem = syntax(format!("a rule has no `{}`", found.text()));
        return Some(problem.at(found, "the rule has ended before this").help(help));
    }
    let and = code(failure.read()).filter(|token| token.text == "and").last()?;
    let joint = line.slice(line.text()[..and.start].trim_end().len()..and.end());
    let problem = syntax("expected `,`, but found `and`")
        .at(&line.locate(and.text), "a comma comes before each effect");
    failure.mended_by(&joint, ",").then(|| failure.with_model(problem).fix(&joint, ","))
}

/// `require caster.level > 2 else "..."`, and the same for `afterwards`.
fn nameless_requirement(failure: &Failure) -> Option<Diagnostic> {
    let keyword = failure.line.locate(first_word(failure.line.text()));
    let gap = keyword.after();
    if !is_one_of(keyword.text(), &["require", "always", "afterwards"])
        || !failure.mended_by(&gap, " my_line:")
    {
        return None;
    }
    let problem = syntax("this line has no name").at(&keyword, "a name and `:` should follow this");
    Some(failure.with_model(problem).guess(&gap, " my_line:"))
}

//! Reports for what people really type: the ways of books, spreadsheets and other languages.

use pest::Parser;

use super::expected::{Failure, keywords};
use super::lines::{first_word, is_letter, is_one_of};
use super::{Grammar, Rule};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::text::{normalise, words};

pub fn recognise(failure: &Failure) -> Option<Diagnostic> {
    let habits = [
        comment,
        bare_definition,
        wrong_block,
        nameless_rule,
        foreign_sign,
        bad_name,
        unquoted,
        no_else,
        other_unit,
    ];
    habits.into_iter().find_map(|habit| habit(failure))
}

fn syntax(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("syntax", message)
}

/// `// note`.
fn comment(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, found, .. } = failure;
    let at = line
        .text()
        .match_indices("//")
        .map(|(at, _)| at)
        .find(|at| (found.start - line.start).abs_diff(*at) <= 1)?;
    let slashes = line.slice(at..at + 2);
    let problem = syntax("`//` does not begin a comment")
        .at(&slashes, "write `#`")
        .help("a comment begins with `#`; to divide and round down, write `floor(a / b)`");
    let alone = line.text()[..at].rsplit('\n').next().is_some_and(|start| start.trim().is_empty());
    Some(if alone { problem.fix(&slashes, "#") } else { problem.guess(&slashes, "#") })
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
    let has = |wanted: &str| words(body).any(|word| word.eq_ignore_ascii_case(wanted));
    let dice = words(body)
        .any(|word| Grammar::parse(Rule::die, word.trim_start_matches(char::is_numeric)).is_ok());
    let keyword = match entry {
        Rule::in_outcome => "remembers",
        _ if name.text().contains('.') => "stat",
        _ if *entry == Rule::in_action || has("original") => "change",
        _ if dice => "roll",
        _ if has("default") => "choice",
        _ if has("once") || has("each") => "budget",
        _ => "let",
    };
    let start = line.slice(0..0);
    let shown = name.text();
    let help = match keyword {
        "let" | "roll" => format!(
            "write `{keyword} {shown} = ...` for a new name, or `change {shown} = ...` to replace one"
        ),
        _ => format!("write `{keyword} {shown} = ...`"),
    };
    let problem =
        Diagnostic::error("unknown-keyword", format!("`{keyword}` is missing before `{shown}`"));
    Some(
        problem
            .at(&name, "a line begins with a keyword")
            .help(help)
            .guess(&start, format!("{keyword} ")),
    )
}

/// A good line in the wrong kind of block.
fn wrong_block(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, entry, .. } = failure;
    let homes = [Rule::top_level, Rule::in_action, Rule::in_outcome];
    let home = homes
        .into_iter()
        .find(|&home| home != *entry && Grammar::parse(home, line.text()).is_ok())?;
    let (place, help) = match home {
        Rule::in_action => (
            "inside an action",
            "move it between an action's `{` and `}`; in a house rule, put it in `change action turn { ... }`",
        ),
        Rule::in_outcome => ("inside an outcome", "move it between an outcome's `{` and `}`"),
        _ => {
            ("outside any block", "move it above the block, or close the block with `}` before it")
        }
    };
    let opening = line.locate(first_word(line.text()));
    Some(
        Diagnostic::error("misplaced", format!("this line belongs {place}"))
            .at(&opening, "not possible here")
            .help(help),
    )
}

/// `when ...`, `rule when ...` or `rule: when ...`, and `else` for `otherwise`.
fn nameless_rule(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, found, entry, .. } = failure;
    if *entry != Rule::in_action {
        return None;
    }
    let rest = Span::new(&line.source, found.start..line.end);
    let above = &line.text()[..found.start - line.start];
    let begins_line = above.rsplit('\n').next().is_some_and(|start| start.trim().is_empty());
    let parses_as = |opening: &str| {
        Grammar::parse(
            Rule::in_action,
            &format!("{opening} {}", &rest.text()[found.text().len()..]),
        )
        .is_ok()
    };
    if begins_line && is_one_of(found.text(), &["else", "default"]) && parses_as("otherwise") {
        let problem = syntax(format!("expected `otherwise`, but found `{}`", found.text()));
        return Some(
            problem
                .at(found, "write `otherwise`")
                .help("an action ends with a line such as `otherwise unaffected`")
                .fix(found, "otherwise"),
        );
    }
    let keyword = first_word(line.text()).to_lowercase();
    let after_keyword = is_one_of(above.trim(), &["rule", "require", "afterwards"]);
    let (keyword, fix) = match found.text().to_lowercase().as_str() {
        ":" if after_keyword => (keyword.as_str(), " my_rule:"),
        "when" | "if" if after_keyword => (keyword.as_str(), "my_rule: when"),
        "when" | "if"
            if begins_line
                && words(rest.text()).any(|word| word == "then")
                && parses_first_rule(&rest) =>
        {
            ("rule", "rule my_rule: when")
        }
        _ => return None,
    };
    let problem = syntax(format!(
        "this {} has no name",
        if keyword == "rule" { "rule" } else { "line" }
    ))
    .at(found, format!("`{keyword} NAME:` should come first"))
    .help(format!(
        "begin it `{keyword} my_rule:`, with a name of your own by which a house rule can change it"
    ));
    Some(problem.guess(found, fix))
}

/// Whether `text`, which begins with `when` or `if`, is a rule but for its name.
fn parses_first_rule(text: &Span) -> bool {
    let rest = &text.text()[first_word(text.text()).len()..];
    Grammar::parse(Rule::when_rule, &format!("rule a: when {rest}")).is_ok()
}

/// `%` and `^`.
fn foreign_sign(failure: &Failure) -> Option<Diagnostic> {
    let (found, before) = (&failure.found, failure.before()?);
    let problem = |message: &str| {
        Diagnostic::error("wrong-operator", message).at(found, "not a sign of this language")
    };
    let number = before.text();
    Some(match found.text() {
        "%" if number.starts_with(char::is_numeric) && before.end == found.start => problem(
            "a number cannot be a percentage",
        )
        .help(format!(
            "write `{number}/100` for that share, or `{number}` to compare it with a roll of `d%`"
        ))
        .guess(found, "/100"),
        "%" => problem("`%` does not give a remainder")
            .help("for what is left of `a` after dividing by `b`, write `a - b * floor(a / b)`"),
        "^" => problem("`^` does not raise to a power").help("multiply it out, as in `n * n`"),
        "?" => problem("`?` does not choose between two values")
            .help("write `if CONDITION then A else B`"),
        _ => return None,
    })
}

/// `let hit dice = 2`, `let hit-dice = 2` and `let default = 2`.
fn bad_name(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, found, .. } = failure;
    let keyword = first_word(line.text());
    if !is_one_of(keyword, &["let", "roll", "budget", "choice", "rule", "require", "afterwards"]) {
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
    let Failure { line, found, .. } = failure;
    let rest = Span::new(&line.source, found.start..line.end);
    let (text, inside) = if let Some(inside) = rest.text().strip_prefix(['\'', '‘']) {
        let (end, mark) = inside.rmatch_indices(['\'', '’']).next()?;
        (rest.slice(0..found.text().len() + end + mark.len()), &inside[..end])
    } else if is_one_of(first_word(line.text()), &["extends", "use", "bestiary"]) {
        let path = line.slice(first_word(line.text()).len()..line.text().len()).trimmed();
        path.text()
            .contains(['.', '/'])
            .then(|| (path.clone(), &line.source.text()[path.start..path.end]))?
    } else if failure.wants(Rule::string) || failure.wants(Rule::prose) {
        (rest.clone(), rest.text())
    } else {
        return None;
    };
    let quoted = format!("\"{inside}\"");
    if inside.is_empty() || inside.contains(['"', '“', '”']) || !failure.mended_by(&text, &quoted)
    {
        return None;
    }
    let problem = syntax("this text needs double quotes")
        .at(&text, "not between `\"` and `\"`")
        .help(format!("write `{quoted}`"));
    let after_keyword = line.text()[..text.start - line.start].trim() == first_word(line.text());
    Some(if after_keyword || text.text() != inside {
        problem.fix(&text, quoted)
    } else {
        problem.guess(&text, quoted)
    })
}

/// `if A then B`.
fn no_else(failure: &Failure) -> Option<Diagnostic> {
    let last = failure.before()?;
    let at_end = ["", ")", ","].contains(&failure.found.text());
    (at_end && failure.wants(Rule::kw_else) && failure.mended_by(&last.after(), " else 0")).then(
        || {
            syntax("this `if` has no `else`")
                .at(&last, "`else` should follow this")
                .help("say what it comes to when the condition does not hold, as in `else 0`")
                .guess(&last.after(), " else 0")
        },
    )
}

/// `lasts 1 minute`.
fn other_unit(failure: &Failure) -> Option<Diagnostic> {
    let found = &failure.found;
    let unit =
        is_one_of(found.text().trim_end_matches('s'), &["second", "minute", "hour", "day", "turn"]);
    (unit && failure.wants(Rule::kw_rounds)).then(|| {
        syntax(format!("time is counted in rounds, not in `{}`", found.text()))
            .at(found, "expected `rounds`")
            .help("write as many rounds as that is in your game, such as `lasts 10 rounds`")
    })
}

/// A bracket with no partner.
pub fn brackets(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, found, .. } = failure;
    let mut open = Vec::new();
    for (at, c) in super::parts::signs(line.text()) {
        let bracket = line.slice(at..at + 1);
        match c {
            '(' | '[' => open.push(bracket),
            ')' | ']' if open.pop().is_none() => {
                let problem = syntax(format!("this `{c}` closes nothing"))
                    .at(&bracket, "no bracket is open here")
                    .help("remove it, or add the bracket that it closes");
                return Some(problem.guess(&bracket, ""));
            }
            _ => {}
        }
    }
    let (opening, last) = (open.pop()?, failure.before()?);
    let closing = if opening.text() == "(" { ")" } else { "]" };
    let problem = syntax(format!("this `{}` is never closed", opening.text()))
        .at(&opening, "opened here")
        .help(format!("add `{closing}` where it should end"));
    let mends = opening.end < found.start && failure.mended_by(&last.after(), closing);
    Some(if mends {
        problem.at(&last, "it must be closed by here").guess(&last.after(), closing)
    } else {
        problem
    })
}

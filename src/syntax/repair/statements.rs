//! Statements as people really type them: in the ways of books and of other languages.

use pest::Parser;

use super::syntax;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::base::text::{normalise, words};
use crate::syntax::expected::{Failure, keywords};
use crate::syntax::tokens::{first_word, is_letter, is_one_of};
use crate::syntax::{Grammar, Rule};

pub fn recognise(failure: &Failure) -> Option<Diagnostic> {
    let habits = [
        comment,
        bare_definition,
        wrong_block,
        nameless_rule,
        bad_name,
        unquoted,
        other_unit,
        bare_range,
        rule_ending,
        nameless_requirement,
    ];
    habits.into_iter().find_map(|habit| habit(failure))
}

/// `// note` and `-- note`.
fn comment(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, found, .. } = failure;
    let marks = line.text().match_indices("//").chain(line.text().match_indices("--"));
    let (at, mark) =
        marks.into_iter().find(|(at, _)| (found.start - line.start).abs_diff(*at) <= 1)?;
    let place = line.slice(at..at + 2);
    let problem = syntax(format!("`{mark}` does not begin a comment"))
        .at(&place, "write `#`")
        .help("a comment begins with `#`");
    Some(if begins_line(line, at) { problem.fix(&place, "#") } else { problem.guess(&place, "#") })
}

/// Whether nothing comes before an offset in its line of a statement.
fn begins_line(statement: &Span, at: usize) -> bool {
    statement.text()[..at].rsplit('\n').next().is_some_and(|start| start.trim().is_empty())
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
        Diagnostic::error(Code::UnknownKeyword, format!("`{keyword}` is missing before `{shown}`"));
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
        Diagnostic::error(Code::Misplaced, format!("this line belongs {place}"))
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
    let begins_line = begins_line(line, above.len());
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

/// `stat caster.luck = 1 to 20`.
fn bare_range(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, found, .. } = failure;
    let values = line.locate(line.text().split_once('=')?.1.trim_start());
    let (start, opening) = (values.slice(0..0), "whole number from ");
    (found.text() == "to" && values.contains(found) && failure.mended_by(&start, opening)).then(|| {
        syntax("this range does not say what sort of number it holds")
            .at(&start.to(found), "`whole number from` should come first")
            .help("write it like `whole number from 1 to 20`, or `number from 0 to 1` for fractions too")
            .guess(&start, opening)
    })
}

/// `then turned and spend ...`, and `then turned else ...`.
fn rule_ending(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, found, entry, .. } = failure;
    if *entry != Rule::in_action || !failure.wants(Rule::EOI) {
        return None;
    }
    if is_one_of(found.text(), &["else", "otherwise"]) {
        let problem = syntax(format!("a rule has no `{}`", found.text()))
            .at(found, "the rule has ended before this");
        return Some(problem.help("the next rule is tried when this one does not fit, and last of all an `otherwise` line"));
    }
    let and =
        words(&line.text()[..found.start - line.start]).filter(|word| *word == "and").last()?;
    let and = line.locate(and);
    let joint = line.locate(line.text()[..and.start - line.start].trim_end()).after().to(&and);
    failure.mended_by(&joint, ",").then(|| {
        failure
            .with_model(
                syntax("expected `,`, but found `and`")
                    .at(&and, "a comma comes before each effect"),
            )
            .fix(&joint, ",")
    })
}

/// `require caster.level > 2 else "..."`, and the same for `afterwards`.
fn nameless_requirement(failure: &Failure) -> Option<Diagnostic> {
    let keyword = failure.line.locate(first_word(failure.line.text()));
    (is_one_of(keyword.text(), &["require", "afterwards"])
        && failure.mended_by(&keyword.after(), " my_line:"))
    .then(|| {
        failure
            .with_model(
                syntax("this line has no name").at(&keyword, "a name and `:` should follow this"),
            )
            .guess(&keyword.after(), " my_line:")
    })
}

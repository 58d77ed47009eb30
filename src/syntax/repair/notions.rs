//! Things that the language can say, said in some other way: each gets the way to say it.

use super::syntax;
use crate::base::{Diagnostic, Span};
use crate::syntax::expected::Failure;
use crate::syntax::tokens::{code, first_word, is_one_of};
use crate::syntax::{Rule, TokenKind};

const BY_ITSELF: &str = "give it an action of its own, such as `action shake_off each round { ... }` \
    or `action falter on attack caster { ... }`";
const UNTIL_AN_EVENT: &str = "write `lasts indefinitely`, and below it what ends the outcome, \
    as in `broken by dawn`; for a save, write an `action` that happens `each round`";
const DICE: &str = "write `4d6dl1` to drop the lowest, `2d20kh1` to keep the highest, `2d6ro<=2` to \
    reroll once, `2d4!` to explode, or `5d10cs>=7` to count";

pub fn recognise(failure: &Failure) -> Option<Diagnostic> {
    let habits = [
        until_something,
        by_itself,
        so_many_targets,
        no_outcome,
        other_dice,
        fudge_dice,
        two_doers,
    ];
    habits.into_iter().find_map(|habit| habit(failure))
}

/// `lasts until end of next turn`, and `lasts until the sun rises`.
fn until_something(failure: &Failure) -> Option<Diagnostic> {
    let line = failure.line;
    let tokens: Vec<_> = code(line.text()).collect();
    let [lasts, until, first, ..] = &tokens[..] else { return None };
    if !lasts.is_one_of(&["lasts"]) || !until.is_one_of(&["until"]) {
        return None;
    }
    let problem = syntax("an outcome cannot last until this");
    let Some(turn) = tokens.iter().find(|token| token.is_one_of(&["turn"])) else {
        let time = line.locate(first.text).to(line);
        return Some(problem.at(&time, "not a time").help(UNTIL_AN_EVENT));
    };
    let time = line.slice(first.start..turn.end());
    let help = "write `lasts until next turn`, which ends once its causer has acted again";
    let problem = problem.at(&time, "write `next turn`").help(help).guess(&time, "next turn");
    failure.mended_by(&time, "next turn").then_some(problem)
}

/// A line that begins `each round` or `on attack`, and `every round` in an action's heading.
fn by_itself(failure: &Failure) -> Option<Diagnostic> {
    let Failure { line, found, .. } = failure;
    if !is_one_of(found.text(), &["each", "every", "on", "whenever"]) {
        return None;
    }
    if found.start == line.start {
        let problem = syntax("what happens by itself is an action");
        return Some(problem.at(found, "a line cannot begin with this").help(BY_ITSELF));
    }
    let meant = if is_one_of(found.text(), &["every"]) { "each" } else { "on" };
    let is_heading = failure.wants(Rule::trigger) && failure.mended_by(found, meant);
    is_heading.then(|| {
        let problem = syntax(format!("expected `{meant}`, but found `{}`", found.text()));
        problem.at(found, format!("write `{meant}`")).help(BY_ITSELF).fix(found, meant)
    })
}

/// `targets up to 3`.
fn so_many_targets(failure: &Failure) -> Option<Diagnostic> {
    let keyword = keyword(failure);
    let is_meant = is_one_of(keyword.text(), &["targets"])
        && (is_one_of(failure.found.text(), &["up", "one", "any"])
            || failure.found.text().starts_with(char::is_numeric));
    is_meant.then(|| {
        let problem = syntax("how many are tried goes on a `pick` line")
            .at(&keyword, "this says only who can be")
            .help("write `pick up to 3`, and any `targets where ...` on a line of its own");
        if failure.mended_by(&keyword, "pick") { problem.guess(&keyword, "pick") } else { problem }
    })
}

fn keyword(failure: &Failure) -> Span {
    failure.line.locate(first_word(failure.line.text()))
}

/// `then deal 3 damage`, with no outcome before the effect.
fn no_outcome(failure: &Failure) -> Option<Diagnostic> {
    let joint =
        code(failure.read()).filter(|it| it.is_one_of(&["then", "otherwise"])).last()?.end();
    let effect = failure.line.locate(code(&failure.line.text()[joint..]).next()?.text);
    let gap = effect.slice(0..0);
    let is_effect = is_one_of(effect.text(), &["deal", "spend", "add", "set", "caster"]);
    (is_effect && failure.mended_by(&gap, "unaffected, ")).then(|| {
        syntax("an outcome must come before the effects")
            .at(&effect, "this is an effect")
            .help("name what becomes of the creature first, or write `unaffected,`")
            .guess(&gap, "unaffected, ")
    })
}

/// `4d6d1`, `2d6r1` and other dice rollers' signs, and `reroll 1s`.
fn other_dice(failure: &Failure) -> Option<Diagnostic> {
    let found = &failure.found;
    let before = failure.before()?;
    let follows_dice = code(failure.read()).any(|token| token.kind == TokenKind::Dice)
        && before.end == found.start
        && found.text().starts_with(char::is_alphabetic);
    follows_dice.then(|| {
        let problem = syntax(format!("`{}` means nothing after these dice", found.text()));
        problem.at(found, "not known here").help(DICE)
    })
}

/// `4dF`.
fn fudge_dice(failure: &Failure) -> Option<Diagnostic> {
    let dice = code(failure.line.text()).find(|token| token.is_one_of(&["df"]))?;
    let dice = failure.line.locate(dice.text);
    failure.mended_by(&dice, "d3").then(|| {
        syntax("a die has a number of sides")
            .at(&dice, "not a die")
            .help("a Fudge die is `d3 - 2`, so write `4d3 - 8` for four")
    })
}

/// `broken by attack by caster or stop`.
fn two_doers(failure: &Failure) -> Option<Diagnostic> {
    let is_meant = is_one_of(keyword(failure).text(), &["broken"])
        && is_one_of(failure.found.text(), &["or"])
        && is_one_of(failure.before()?.text(), &["caster"]);
    is_meant.then(|| {
        syntax("`by caster` comes after all of the line's events")
            .at(&failure.found, "no event can follow")
            .help("put an event that anyone may do on a `broken by` line of its own")
    })
}

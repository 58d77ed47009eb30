//! What the name under the cursor means, and where it comes from.

use serde::Serialize;

use super::glossary::{self, NameUse};
use super::{Category, cursor, file_name};
use crate::base::{Dice, Number, Span, Word, one_line};
use crate::check::Checked;
use crate::compile::{ExprId, ExprKind, Ruleset, heading};
use crate::engine::odds::spread::{Spread, constant};

/// The most lines shown of one statement.
const LINES: usize = 30;

/// What a name means.
#[derive(Clone, Debug, Serialize)]
pub struct Hover {
    /// The name that was asked about.
    pub span: Span,
    /// What it is.
    pub category: Category,
    /// Its declaration, then each change.
    pub statements: Vec<Quotation>,
    /// For a roll, its range and mean in sentences, with code in backticks.
    pub figures: Option<String>,
}

/// A statement about a name.
#[derive(Clone, Debug, Serialize)]
pub struct Quotation {
    /// Its text. A long one is cut short, and an action gives only its heading.
    pub text: String,
    /// The comment on it.
    pub comment: Option<String>,
    /// The name of its file, unless that is the checked one.
    pub file: Option<String>,
}

impl Hover {
    /// The statements under their comments, as the lines of a rule file.
    pub fn code(&self) -> String {
        let quoted = |Quotation { text, comment, file }: &Quotation| {
            let origin = file.iter().map(|file| format!("# From {file}:\n"));
            let comment = comment.iter().flat_map(|comment| textwrap::wrap(comment, 80));
            origin.chain(comment.map(|line| format!("# {line}\n"))).collect::<String>() + text
        };
        self.statements.iter().map(quoted).collect::<Vec<_>>().join("\n\n")
    }
}

/// Where the name at `offset` was last declared or changed. From a change, and from the `original`
/// in it, that is the statement before. From the name of a file, it is the start of that file.
pub fn definition(checked: &Checked, offset: usize) -> Option<Span> {
    let ruleset = &checked.ruleset;
    let cursor = cursor(checked, offset);
    if let Some((_, file)) = ruleset.links.iter().find(|(name, _)| name.contains(&cursor)) {
        return Some(Span::new(file, 0..0));
    }
    let entries = glossary::entries(ruleset);
    let (_, version) = glossary::find(ruleset, &entries, &cursor)?;
    Some(version.name.clone())
}

/// What the name at `offset` means.
pub fn hover(checked: &Checked, offset: usize) -> Option<Hover> {
    let ruleset = &checked.ruleset;
    let cursor = cursor(checked, offset);
    let entries = glossary::entries(ruleset);
    let (entry, _) = glossary::find(ruleset, &entries, &cursor)?;
    let quotation = |NameUse { whole, .. }: &NameUse| {
        let shown = if entry.category == Category::Action { heading(whole) } else { whole.clone() };
        let mut lines: Vec<&str> = shown.text().lines().take(LINES + 1).collect();
        if let Some(extra) = lines.get_mut(LINES) {
            *extra = "  # ...";
        }
        let file = (!whole.is_in(&ruleset.source)).then(|| file_name(&whole.source));
        Quotation { text: lines.join("\n"), comment: shown.comment(), file }
    };
    let roll = ruleset.names.get(&entry.name).filter(|_| entry.category == Category::Roll);
    Some(Hover {
        span: glossary::name_at(&cursor),
        category: entry.category,
        statements: entry.versions.iter().map(quotation).collect(),
        figures: roll.map(|&roll| range_and_mean(ruleset, entry.name, roll)),
    })
}

/// For the whole roll if it is known without an encounter, and otherwise for each set of dice in
/// it.
fn range_and_mean(ruleset: &Ruleset, name: Word, roll: ExprId) -> String {
    if let Some(spread) = Spread::of_formula(ruleset, roll) {
        return format!("Gives {}.", in_words(spread));
    }
    let mut sentences = Vec::new();
    for part in ruleset.parts([roll]) {
        let ExprKind::Dice(variable, notation) = ruleset.exprs[part].kind else { continue };
        if ruleset.variables[variable].name != name {
            continue;
        }
        let numbers = ruleset.exprs[part].args.iter().map(|&number| constant(ruleset, number));
        let numbers: Vec<_> = numbers.collect();
        let sentence = |opening: &str, count: Option<Number>| {
            let numbers = [count].into_iter().chain(numbers[1..].iter().copied());
            let dice = notation.dice(&numbers.collect::<Option<Vec<_>>>()?, false).ok()?;
            let dice = if opening.is_empty() { dice } else { Dice { kept: 1, ..dice } };
            Some(format!("{opening}`{dice}` gives {}.", in_words(Spread::of_dice(dice)?)))
        };
        sentences.extend(sentence("", numbers[0]).or_else(|| sentence("Each ", Some(Number::ONE))));
    }
    let varies = |&part: &ExprId| {
        use ExprKind::{Budget, Carries, Choice, Fact, Memory, Stat};
        let kind = ruleset.exprs[part].kind;
        matches!(kind, Stat(_) | Carries { .. } | Memory(..) | Budget(_) | Choice(_) | Fact(..))
    };
    if let Some(part) = ruleset.parts([roll]).into_iter().find(varies) {
        let text = one_line(ruleset.exprs[part].span.text()).replace('`', "'");
        sentences.push(format!("The total depends on `{text}`."));
    }
    sentences.join(" ")
}

fn in_words(Spread { least, most, mean }: Spread) -> String {
    let mean = format!("{:.3}", (mean * 1e3).round() / 1e3 + 0.0);
    let mean = mean.trim_end_matches('0').trim_end_matches('.');
    format!("{least} to {most}, with a mean of {mean}")
}

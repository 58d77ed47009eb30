//! What the name under the cursor means, and where it comes from.

use gen_lsp_types::{Contents, Hover, Location, MarkupContent, MarkupKind};

use super::glossary::{self, Entry, Kind, Written};
use super::problems::file_name;
use super::workspace::View;
use crate::base::dice::Dice;
use crate::base::source::Span;
use crate::base::text::one_line;
use crate::base::value::Word;
use crate::compile::Ruleset;
use crate::compile::expr::{ExprId, ExprKind};
use crate::compile::merged::heading;
use crate::engine::odds::spread::{Spread, numbers_of_dice};
use crate::syntax::ast::DefinitionKind;

/// The most lines shown of one statement.
const LINES: usize = 30;

pub fn definition(view: &View, cursor: &Span) -> Option<Location> {
    let ruleset = &view.checked.ruleset;
    if let Some((_, file)) = ruleset.links.iter().find(|(name, _)| name.contains(cursor)) {
        return view.location(&Span::new(file, 0..0));
    }
    view.location(&glossary::find(ruleset, &glossary::entries(ruleset), cursor)?.1.name)
}

pub fn hover(view: &View, cursor: &Span) -> Option<Hover> {
    let ruleset = &view.checked.ruleset;
    let entries = glossary::entries(ruleset);
    let (entry, _) = glossary::find(ruleset, &entries, cursor)?;
    let mut value = quotation(entry, cursor);
    if entry.kind == Kind::Definition(DefinitionKind::Roll)
        && let Some(&roll) = ruleset.names.get(&entry.name)
    {
        value += &format!("\n\n{}", range_and_mean(ruleset, entry.name, roll));
    }
    Some(Hover {
        contents: Contents::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value }),
        range: Some(view.range(&glossary::name_at(cursor))),
    })
}

/// Each statement about a name under its comment, in a block of code so that it all stays text.
fn quotation(entry: &Entry, cursor: &Span) -> String {
    let statement = |Written { whole, .. }: &Written| {
        let shown = if entry.kind == Kind::Action { heading(whole) } else { whole.clone() };
        let mut lines = Vec::new();
        if !whole.is_in(&cursor.source) {
            lines.push(format!("# From {}:", file_name(&whole.source)));
        }
        if let Some(comment) = shown.comment() {
            lines.extend(textwrap::wrap(&comment, 80).iter().map(|line| format!("# {line}")));
        }
        lines.extend(shown.text().lines().take(LINES).map(str::to_owned));
        lines.extend(shown.text().lines().nth(LINES).map(|_| "  # ...".to_owned()));
        lines.join("\n")
    };
    let code = entry.versions.iter().map(statement).collect::<Vec<_>>().join("\n\n");
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}turn\n{code}\n{fence}")
}

/// For the whole roll if it is known without an encounter, and otherwise for each set of dice in it.
fn range_and_mean(ruleset: &Ruleset, name: Word, roll: ExprId) -> String {
    if let Some(spread) = Spread::of_formula(ruleset, roll) {
        return format!("Gives {}.", in_words(spread));
    }
    let mut sentences = Vec::new();
    for part in ruleset.parts([roll]) {
        let keep = match ruleset.exprs[part].kind {
            ExprKind::Dice(variable, keep) if ruleset.variables[variable].name == name => keep,
            _ => continue,
        };
        let [count, Some(sides), kept] = numbers_of_dice(ruleset, part) else { continue };
        let sentence = |opening: &str, count: u32, kept: u32| {
            let dice = Dice { count, sides, kept: kept.min(count), keep };
            Some(format!("{opening}`{dice}` gives {}.", in_words(Spread::of_dice(dice)?)))
        };
        let together = count.zip(kept).and_then(|(count, kept)| sentence("", count, kept));
        sentences.extend(together.or_else(|| sentence("Each ", 1, 1)));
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
    format!(
        "{least} to {most}, with a mean of {}",
        mean.trim_end_matches('0').trim_end_matches('.')
    )
}

//! A sheet for the players: what the rules are, what a house rule changes, and the numbers to beat.

mod cards;
mod changes;
mod narrator;
mod tables;

use super::compare::verdict::verdict;
use super::document::{Block, Document, Point, Table, markdown};
use crate::base::{Licence, Value, capitalised, licences, list, plural};
use crate::compare::cards::Card;
use crate::compare::{Comparison, Contender, Matchup};
use crate::compile::{ExprId, ExprKind, Merged, Outcome, Ruleset};
use crate::syntax::ast::{Clause, Duration, File, StatementKind};
use narrator::{Narrator, plain};
use serde_json::{Value as Json, json};

/// The sheet for a comparison's last contender. One before it is the rule set that it changes.
pub fn document(comparison: &Comparison, cards: &[Card]) -> Document {
    let (own, parent) = comparison.matchup.contenders.split_last().expect("there is a rule set");
    let ruleset = &own.ruleset;
    let parent = parent.first().map(|parent| &parent.ruleset);
    let merged = ruleset.merged();
    let is_new = |file: &&File| {
        parent.is_some_and(|parent| {
            parent.files.iter().all(|old| old.source.text() != file.source.text())
        })
    };
    let (new, old): (Vec<&File>, Vec<&File>) =
        ruleset.files.iter().map(|file| &**file).partition(is_new);
    let mut blocks = Vec::new();
    if parent.is_some() {
        blocks.extend(abouts(&new));
        blocks.push(Block::Heading("What this house rule changes".to_owned()));
        blocks.extend(changes::blocks(ruleset, &merged, &new));
        blocks.extend(effect(comparison));
        blocks.push(Block::Heading("The rules that it builds on".to_owned()));
    }
    let described = abouts(&old);
    if described.is_empty() {
        // With no words from the author, the rules must speak for themselves.
        let own: Vec<&File> = old.into_iter().filter(|file| file.source.path().is_some()).collect();
        blocks.extend(changes::blocks(ruleset, &merged, &own));
    }
    blocks.extend(described);
    blocks.extend(actions(ruleset));
    blocks.extend([Block::Heading("Outcomes".to_owned()), outcomes(ruleset, &merged)]);
    let tables = tables::blocks(ruleset, &new);
    if !tables.is_empty() {
        blocks.push(Block::Heading("Tables".to_owned()));
    }
    blocks.extend(tables);
    if !cards.is_empty() {
        blocks.push(Block::Heading("Creatures".to_owned()));
        blocks.extend(cards::blocks(&comparison.matchup, cards));
    }
    blocks.push(Block::Notes(ruleset.credits().map(str::to_owned).collect()));
    blocks.extend(notices(&comparison.matchup));
    let subtitle = parent.map(|parent| format!("A house rule for {}", parent.title()));
    Document { title: ruleset.title().to_owned(), subtitle: subtitle.unwrap_or_default(), blocks }
}

/// What the licences of the rule files and of their monsters ask for.
fn notices(matchup: &Matchup) -> Option<Block> {
    let mut names: Vec<&str> = matchup.premises.bestiaries.iter().map(String::as_str).collect();
    for Contender { ruleset, .. } in &matchup.contenders {
        names.extend(ruleset.files.iter().map(|file| file.source.name()));
        names.extend(ruleset.bestiaries.iter().map(|source| source.name()));
    }
    let notice = |licence: Licence| format!("{}. {}", licence.title, licence.paragraphs.join(" "));
    let notices: Vec<String> = licences::of_files(&names).into_iter().map(notice).collect();
    (!notices.is_empty()).then_some(Block::Notices(notices))
}

fn abouts(files: &[&File]) -> Vec<Block> {
    let about = |kind: &StatementKind| match kind {
        StatementKind::About(text) => Some(Block::Paragraph(text.clone())),
        _ => None,
    };
    files.iter().flat_map(|file| &file.statements).filter_map(|own| about(&own.kind)).collect()
}

/// What the change does to the odds, if it shows against lone creatures.
fn effect(comparison: &Comparison) -> Vec<Block> {
    let points = verdict(comparison).points;
    if points.is_empty() {
        return Vec::new();
    }
    let opening = format!(
        "What that does to your chance against a lone creature{}:",
        caster(&comparison.matchup)
    );
    vec![Block::Paragraph(opening), Block::List(points)]
}

/// The caster's stats, to end a sentence.
fn caster(matchup: &Matchup) -> String {
    format!(", with {}", matchup.premises.caster.as_deref().unwrap_or("your own stats"))
}

fn actions(ruleset: &Ruleset) -> Option<Block> {
    let items =
        ruleset.actions.iter().filter(|action| !action.description.is_empty()).map(|action| {
            Point {
                opening: capitalised(&plain(action.name)) + ".",
                text: action.description.clone(),
            }
        });
    let items: Vec<_> = items.collect();
    (!items.is_empty()).then_some(Block::List(items))
}

fn outcomes(ruleset: &Ruleset, merged: &Merged) -> Block {
    let row = |outcome: &Outcome| {
        let mut effect = Vec::new();
        if !outcome.description.is_empty() {
            effect.push(capitalised(outcome.description.trim_end_matches('.')) + ".");
        }
        if !outcome.ends.is_empty() {
            let ended = outcome.ends.iter().map(|&id| plain(ruleset.outcomes[id].name));
            effect.push(format!("Ends being {}.", list(ended, "or")));
        }
        if effect.is_empty() && outcome.lasts == Some(Duration::Final) {
            effect.push("Is out of the fight.".to_owned());
        }
        let effect = effect.join(" ");
        [capitalised(&plain(outcome.name)), effect, lasts(ruleset, merged, outcome)]
    };
    let rows = ruleset.declared_outcomes().iter().map(row);
    Block::Table(Table::of_prose(["Outcome", "Effect", "Lasts"], rows))
}

/// The number that a formula is, by whatever names.
fn constant(ruleset: &Ruleset, expr: ExprId) -> Option<Value> {
    match ruleset.exprs[expr].kind {
        ExprKind::Constant(value) => Some(value),
        ExprKind::Named(_) | ExprKind::Changed => constant(ruleset, ruleset.exprs[expr].body()),
        _ => None,
    }
}

fn lasts(ruleset: &Ruleset, merged: &Merged, outcome: &Outcome) -> String {
    let narrator = Narrator { merged, original: "the usual" };
    let clauses = || {
        let versions = merged.outcomes.get(&outcome.name).into_iter().flatten().rev();
        versions.flat_map(|version| &version.item.clauses).map(|clause| &clause.0)
    };
    let time = match outcome.lasts {
        None => return "–".to_owned(),
        Some(Duration::Final) => "For good".to_owned(),
        Some(Duration::Indefinitely) => "No set time".to_owned(),
        Some(Duration::UntilNextTurn) => "Until your next turn".to_owned(),
        Some(Duration::Timed(rounds)) => {
            let written = clauses().find_map(|clause| match clause {
                Clause::Lasts(crate::syntax::ast::Lasts {
                    duration: Duration::Timed(time),
                    ..
                }) => Some(narrator.spelt_out(&time.count)),
                _ => None,
            });
            match constant(ruleset, rounds) {
                Some(rounds) => plural(rounds, "round"),
                None => format!("Rounds equal to {}", written.unwrap_or_default()),
            }
        }
    };
    let broken =
        outcome.broken_by.iter().map(|crate::compile::Breaker { event, when: test, .. }| {
            let test = clauses().filter(|_| test.is_some()).find_map(|clause| match clause {
                Clause::BrokenBy { events, when, .. }
                    if events.iter().any(|own| own.word == *event) =>
                {
                    when.as_ref()
                }
                _ => None,
            });
            plain(*event)
                + &test.map(|test| format!(" (if {})", narrator.formula(test))).unwrap_or_default()
        });
    if outcome.broken_by.is_empty() {
        time
    } else {
        format!("{time}; broken by {}", list(broken, "or"))
    }
}

/// The cards' values, and the whole sheet as Markdown.
pub fn json(matchup: &Matchup, sheet: &Document, cards: &[Card]) -> Json {
    let card = |card: &Card| {
        let undead = matchup.foes.iter().zip(&card.values).map(|(row, values)| {
            let values = values.iter().map(|value| match value {
                Ok(value) => json!(value),
                Err(gap) => json!({"gap": gap.problem.code}),
            });
            json!({"name": row.label, "values": values.collect::<Json>()})
        });
        json!({"label": card.label, "undead": undead.collect::<Json>()})
    };
    let cards: Json = cards.iter().map(card).collect();
    let markdown = markdown::text(sheet);
    json!({"ruleset": sheet.title, "levels": matchup.levels, "cards": cards, "markdown": markdown})
}

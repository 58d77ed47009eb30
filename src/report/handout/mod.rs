//! A sheet that teaches a player the rules: numbered steps, the outcomes, and the rolls needed.

mod cards;
mod changes;
mod creatures;
mod notation;
mod outcomes;
mod player;
mod rolls;
mod steps;
mod tables;
mod values;

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::document::{Block, Document, Point, markdown};
use crate::base::{
    Diagnostic, Licence, Result, Word, capitalised, diagnostic, licences, list, text,
};
use crate::compare::{Contender, Gap, GapKind, Matchup};
use crate::compile::{Action, Ruleset, Stat, Topic};
use crate::syntax::ast::{File, StatementKind, Wording};
use creatures::CreatureNumbers;
use notation::{plain, titled};
use player::{Player, character, player, stats_in_words};
use steps::{Instruction, Instructor};

/// A finished handout.
pub struct PlayersSheet {
    pub document: Document,
    pub warnings: Vec<Diagnostic>,
    levels: Vec<i64>,
    cards: Json,
}

impl PlayersSheet {
    /// The sheet for a matchup's last contender. One before it is the rule set that it changes.
    pub fn new(matchup: &Matchup, has_character: bool) -> Result<Self> {
        let (own, parent) = matchup.contenders.split_last().expect("there is a rule set");
        let ruleset = &*own.ruleset;
        let parent = parent.first().map(|parent| &*parent.ruleset);
        let chosen = ruleset.action(matchup.requests[0].action.as_ref())?;
        let is_new = |file: &&File| {
            let is_same = |old: &Arc<File>| old.source.text() == file.source.text();
            parent.is_some_and(|parent| !parent.files.iter().any(is_same))
        };
        let (new, old): (Vec<&File>, Vec<&File>) =
            ruleset.files.iter().map(|file| &**file).partition(is_new);
        let player = player(matchup, ruleset, has_character);
        let mut instructors = instructors(ruleset, chosen, &player);

        let (instructions, first_steps) = instructions(&mut instructors, chosen);
        let changes = changes::sentences(&mut instructors[0], &first_steps, &new);
        let outcomes = outcomes::points(&mut instructors);
        let terms = terms(&mut instructors, &first_steps);
        let cards = cards::of(matchup, ruleset, chosen);
        let numbers = CreatureNumbers::new(matchup, ruleset, chosen);
        let stats = stats_in_words(matchup, ruleset);
        let against = match ruleset.actions[0].name {
            first if first == chosen.name => "Creatures".to_owned(),
            _ => format!("Creatures: {}", plain(chosen.name)),
        };

        // A parent's description may no longer be true of a house rule.
        let mut blocks = abouts(if parent.is_some() { &new } else { &old });
        blocks.extend(section("What this house rule changes", bullets(changes)));
        blocks.extend(instructions);
        blocks.extend(section("Terms", bullets(terms)));
        blocks.extend(section("Outcomes", bullets(outcomes)));
        blocks
            .extend(section(&against, numbers.blocks(&cards, (!has_character).then_some(&stats))));
        blocks.extend(section("Tables", tables::blocks(&mut instructors, &new)));
        blocks.push(Block::Notes(ruleset.credits().map(str::to_owned).collect()));
        blocks.extend(notices(matchup, ruleset));

        let house_rule = parent.map(|parent| format!("A house rule for {}.", parent.title()));
        let subtitle = [house_rule, has_character.then(|| character(matchup, &stats))];
        let subtitle = subtitle.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Ok(Self {
            document: Document { title: ruleset.title().to_owned(), subtitle, blocks },
            warnings: warnings(matchup, ruleset, &numbers),
            levels: matchup.levels.clone(),
            cards: cards.iter().map(|card| card.json(matchup)).collect(),
        })
    }

    /// The cards' values, and the whole sheet as Markdown.
    pub fn json(&self) -> Json {
        let Self { document, levels, cards, .. } = self;
        let markdown = markdown::text(document);
        json!({"ruleset": document.title, "levels": levels, "cards": cards, "markdown": markdown})
    }
}

fn section(heading: &str, mut blocks: Vec<Block>) -> Vec<Block> {
    if !blocks.is_empty() {
        blocks.insert(0, Block::Heading(heading.to_owned()));
    }
    blocks
}

fn bullets(points: Vec<impl Into<Point>>) -> Vec<Block> {
    let points: Vec<Point> = points.into_iter().map(Into::into).collect();
    if points.is_empty() { Vec::new() } else { vec![Block::List(points)] }
}

fn abouts(files: &[&File]) -> Vec<Block> {
    let about = |kind: &StatementKind| match kind {
        StatementKind::About(text) => Some(Block::Paragraph(text.clone())),
        _ => None,
    };
    files.iter().flat_map(|file| &file.statements).filter_map(|own| about(&own.kind)).collect()
}

/// One for each action that the player can take, or must know to take another.
fn instructors<'a>(
    ruleset: &'a Ruleset,
    chosen: &Action,
    player: &'a Player,
) -> Vec<Instructor<'a>> {
    let mut all: Vec<_> =
        ruleset.actions.iter().map(|it| Instructor::new(ruleset, it, player)).collect();
    let mut wanted: Vec<Word> = Vec::new();
    for instructor in &mut all {
        if instructor.action.name == chosen.name || instructor.refusal().is_none() {
            wanted.extend(ruleset.lineage(instructor.action).map(|(name, _)| name));
        }
    }
    all.retain(|instructor| wanted.contains(&instructor.action.name));
    all
}

/// The first action and the chosen one in numbered steps, and each other in a paragraph.
/// Also gives the steps of the first.
fn instructions<'a>(
    instructors: &mut [Instructor<'a>],
    chosen: &Action,
) -> (Vec<Block>, Vec<Instruction<'a>>) {
    let mut blocks = Vec::new();
    let mut others = Vec::new();
    let mut first_steps = None;
    for instructor in instructors {
        let action = instructor.action;
        let name = titled(action.name);
        let steps = instructor.steps();
        let trigger = action.trigger.iter().map(|it| instructor.typeset(it.span.text()));
        let mut opening: Vec<_> = trigger.map(|when| format!("This happens {when}.")).collect();
        opening.push(action.description.clone());
        opening.extend(instructor.parent().map(|parent| {
            let but = if steps.is_empty() { "." } else { ", with these differences." };
            format!("It works like {}{but}", titled(parent))
        }));
        opening.retain(|text| !text.is_empty());
        if first_steps.is_some() && action.name != chosen.name {
            opening.extend(steps.into_iter().map(|step| step.text));
            others.push(Point { opening: name + ".", text: opening.join(" ") });
            continue;
        }
        let is_rule = |step: &&Instruction| action.rules.iter().any(|it| it.span == step.source);
        if steps.iter().filter(is_rule).count() > 1 {
            opening.push("The first “If” that fits a creature decides it.".to_owned());
        }
        blocks.push(Block::Heading(name));
        let refusal = instructor.refusal();
        blocks.extend(refusal.map(|why| Block::Lead(format!("You cannot do this: {why}."))));
        blocks.extend((!opening.is_empty()).then(|| Block::Paragraph(opening.join(" "))));
        blocks.push(Block::Steps(steps.iter().map(|step| step.text.clone()).collect()));
        first_steps.get_or_insert(steps);
    }
    blocks.extend(section("Other actions", bullets(others)));
    (blocks, first_steps.unwrap_or_default())
}

/// What each name in a formula on the sheet stands for, and each name in that.
fn terms(instructors: &mut [Instructor], steps: &[Instruction]) -> Vec<String> {
    let (first, others) = instructors.split_first_mut().expect("there is an action");
    let mut terms = Vec::new();
    for other in others {
        terms.extend(other.made_up_names());
        let unexplained = other.mentioned.iter().filter(|&&name| !other.explains(name));
        first.mentioned.extend(unexplained);
        first.has_formulas |= other.has_formulas;
    }
    let ruleset = first.ruleset;
    terms.extend(ruleset.stats.iter().filter_map(|stat| supply(first, stat, steps)));
    let mut next = 0;
    while let Some(&name) = first.mentioned.get_index(next) {
        next += 1;
        let is_told = |step: &Instruction| {
            step.sentence.is_some_and(|sentence| {
                let mut shown = sentence.wording.iter().filter_map(Wording::value);
                sentence.topics.contains(&Topic::Definition(name))
                    || shown.any(|&value| name == ruleset.exprs[value].span.text())
            })
        };
        match steps.iter().position(is_told) {
            _ if first.defined.contains(&name) => {}
            Some(at) if first.has_formulas => {
                terms.push(format!("{}: see step {}.", capitalised(&first.label(name)), at + 1));
            }
            Some(_) => {}
            None => terms.extend(first.definition(name).map(|term| term.text)),
        }
        terms.extend(first.made_up_names());
    }
    terms
}

/// What a stat starts at and when it is restored, if a step that is only a formula reads it.
fn supply(instructor: &mut Instructor, stat: &Stat, steps: &[Instruction]) -> Option<String> {
    let reads_it = |step: &Instruction| {
        let mut words = text::words(step.source.text());
        step.sentence.is_none() && words.any(|word| word.eq_ignore_ascii_case(stat.name.as_str()))
    };
    if stat.resets.is_empty() || !steps.iter().any(reads_it) {
        return None;
    }
    let full = instructor.values.written(*instructor.ruleset.exprs[stat.read].args.first()?);
    let (name, full) = (titled(stat.name), instructor.typeset(&full));
    Some(format!(
        "{name}: {full} at first, and again each {}.",
        list(stat.resets.iter().map(plain), "or")
    ))
}

/// What the licences of the rule files and of their monsters ask for, beyond the credits.
fn notices(matchup: &Matchup, ruleset: &Ruleset) -> Option<Block> {
    let mut names: Vec<&str> = matchup.premises.bestiaries.iter().map(String::as_str).collect();
    for Contender { ruleset, .. } in &matchup.contenders {
        names.extend(ruleset.files.iter().map(|file| file.source.name()));
        names.extend(ruleset.bestiaries.iter().map(|source| source.name()));
    }
    let notice = |Licence { title, mut paragraphs, .. }| {
        paragraphs.retain(|paragraph| ruleset.credits().all(|credit| credit != paragraph));
        (!paragraphs.is_empty()).then(|| format!("{title}. {}", paragraphs.join(" ")))
    };
    let notices: Vec<String> = licences::of_files(&names).into_iter().filter_map(notice).collect();
    (!notices.is_empty()).then_some(Block::Notices(notices))
}

/// Stale steps, a mistake in the rules or too much work, undead that nobody knows, and doubts about data.
fn warnings(matchup: &Matchup, ruleset: &Ruleset, numbers: &CreatureNumbers) -> Vec<Diagnostic> {
    let mut warnings = ruleset.stale_steps();
    let failure = numbers.gaps().find(|gap| matches!(gap.kind, GapKind::Mistake | GapKind::Work));
    warnings.extend(failure.map(Gap::warning));
    let count = matchup.contenders.len();
    warnings.extend(matchup.warnings(count - 1..count));
    diagnostic::sort(&mut warnings);
    warnings
}

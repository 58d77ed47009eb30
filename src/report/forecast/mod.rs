//! The odds of a fight: round by round, group by group, and for the casters.

pub mod data;

use super::counts::{are_counted, how_many};
use super::document::charts::{self, MOST_SERIES, Reading};
use super::document::{Block, Document, KeyEntry, Table, TextLine, Tone};
use super::figures::{chance, mean, mean_and_margin, method_in_words, notes};
use super::{Detail, names};
use crate::base::{Word, list, percent, plural, spaced};
use crate::compile::Ruleset;
use crate::engine::{Figure, Odds};
use crate::forecast::{Course, FightOdds, GroupOdds, RoundOdds};

/// The most rows in each table.
const ROUND_ROWS: usize = 30;
const GROUP_ROWS: usize = 40;

pub fn document(
    ruleset: &Ruleset,
    course: &Course,
    is_planned: bool,
    odds: &FightOdds,
    detail: Detail,
) -> Document {
    let rounds = plural(odds.rounds.len(), "round");
    let mut blocks = vec![Block::Heading("Round by round".to_owned())];
    if detail != Detail::Text && odds.rounds.len() > 1 {
        blocks.extend([by_round(odds), by_group(odds)]);
    }
    blocks.push(Block::Table(each_round(odds)));
    blocks.push(Block::Heading("Each group".to_owned()));
    blocks.extend(groups(odds).map(Block::Table));
    if odds.last().groups.len() > GROUP_ROWS {
        let note = format!("Those are the first {GROUP_ROWS} groups. JSON and CSV give them all.");
        blocks.push(Block::Notes(vec![note]));
    }
    blocks.push(Block::Heading("How many at the end".to_owned()));
    blocks.extend(how_many(&odds.at_the_end(), detail));
    if let Some(table) = casters(odds) {
        blocks.extend([Block::Heading("The caster".to_owned()), Block::Table(table)]);
    }
    blocks.insert(if detail == Detail::Text { blocks.len() } else { 0 }, summary(odds, &rounds));

    let mut small_print = notes(&odds.assumed, odds.method);
    small_print.insert(0, "Each round's figures are taken just after its actions.".to_owned());
    small_print.extend(odds.refusals.iter().map(|why| format!("In some or all fights, {why}.")));
    small_print.extend(fleeting(ruleset, course));
    blocks.push(Block::Notes(small_print));

    let method = method_in_words(odds.method, "fight");
    let what = if is_planned { "As planned".to_owned() } else { tactic(ruleset, course) };
    let subtitle = format!("{what}, for {rounds}, {method}");
    Document { title: ruleset.title().to_owned(), subtitle, blocks }
}

/// `Jana (level 3): concentrate, or else turn`.
fn tactic(ruleset: &Ruleset, course: &Course) -> String {
    let cues = course.first_options();
    let actions: Vec<String> =
        cues.iter().map(|cue| spaced(ruleset.actions[cue.action].name)).collect();
    let caster = names::caster(ruleset, &course.everyone, cues.first().map_or(0, |cue| cue.caster));
    format!("{caster}: {}", actions.join(", or else "))
}

/// A note on the outcomes that count in one attempt, but that nobody carries into a fight.
fn fleeting(ruleset: &Ruleset, course: &Course) -> Option<String> {
    let rules = course.actions().into_iter().flat_map(|action| &ruleset.actions[action].rules);
    let given: Vec<_> =
        rules.filter(|rule| rule.may_succeed).flat_map(|rule| &rule.outcomes).collect();
    let is_given = |name: Word| given.iter().any(|&&it| ruleset.exprs[it].ty.has_word(name));
    let outcomes = ruleset
        .outcomes
        .iter()
        .filter(|it| it.is_success && it.lasts.is_none() && is_given(it.name));
    let names: Vec<String> = outcomes.map(|outcome| spaced(outcome.name)).collect();
    (!names.is_empty()).then(|| {
        format!("Not counted, as no time is given for it to last: {}.", list(names, "and"))
    })
}

fn summary(odds: &FightOdds, rounds: &str) -> Block {
    let last = odds.last();
    let affected = mean_and_margin(&last.affected, odds.method);
    let all = chance(&last.all);
    let text = format!(" {affected} affected on average. The chance that all are is {all}.");
    let mut lines =
        vec![TextLine::new(Tone::Strong, format!("After {rounds}:")).and(Tone::Plain, text)];
    for caster in &last.casters {
        let ends = |(name, it): &(Word, Figure)| {
            format!("{} ends {}: {}", caster.name, spaced(name), chance(it))
        };
        lines.extend(caster.outcomes.iter().map(|own| TextLine::new(Tone::Plain, ends(own))));
    }
    Block::Lines(lines)
}

/// Each round with its number, or of many rounds the first, the last and some between.
fn shown(odds: &FightOdds) -> impl Iterator<Item = (usize, &RoundOdds)> {
    let (all, stride) = (odds.rounds.len(), odds.rounds.len().div_ceil(ROUND_ROWS));
    (1..).zip(&odds.rounds).filter(move |&(at, _)| at == 1 || at == all || at % stride == 0)
}

/// Whether outcomes get columns of their own.
fn names_outcomes(odds: &FightOdds) -> bool {
    shown(odds).any(|(_, round)| are_counted(&round.affected, &round.counts))
}

fn each_round(odds: &FightOdds) -> Table {
    let are_named = names_outcomes(odds);
    let outcomes = odds.last().counts.iter().filter(|_| are_named).map(|(name, _)| spaced(name));
    let headings = ["Round", "any affected", "all affected", "how many"].map(String::from);
    let caption = "The chance that any and that all are affected, and how many are on average";
    let mut table = Table::of_figures(caption, headings.into_iter().chain(outcomes));
    for (number, round) in shown(odds) {
        let counts = round.counts.iter().filter(|_| are_named).map(|(_, chances)| chances);
        let means = [&round.affected].into_iter().chain(counts).map(|it| mean(&Odds::mean(it)));
        let chances = [&round.affected[0].complement(), &round.all].map(chance);
        table.push(number.to_string(), chances.into_iter().chain(means));
    }
    table
}

/// The share of a group that carries an outcome, or with none any that counts.
fn share(group: &GroupOdds, outcome: Option<Word>) -> Option<Figure> {
    let own = |name| group.outcomes.iter().find(|own| own.0 == name).map(|own| &own.1);
    let carrying = outcome.map_or(Some(&group.affected), own)?;
    (group.present.to_f64() > 0.0).then(|| carrying.over(&group.present))
}

/// How each group ends, and for how long it carries each outcome.
fn groups(odds: &FightOdds) -> [Table; 2] {
    let last = odds.last();
    let are_named = names_outcomes(odds);
    let outcomes = last.counts.iter().filter(|_| are_named).map(|(name, _)| Some(*name));
    let columns: Vec<Option<Word>> = [None].into_iter().chain(outcomes).collect();
    let headings = columns.iter().map(|column| column.map_or("affected".to_owned(), spaced));
    let headings: Vec<String> = ["Undead".to_owned()].into_iter().chain(headings).collect();
    let mut ends = Table::of_figures("The share of each group at the end, on average", &headings);
    let mut times =
        Table::of_figures("The rounds that a creature spends so, on average", &headings);
    for (at, group) in last.groups.iter().enumerate().take(GROUP_ROWS) {
        let time = |&column: &Option<Word>| {
            let shares = odds.rounds.iter().filter_map(|round| share(&round.groups[at], column));
            shares.reduce(|sum, share| sum.plus(&share)).as_ref().map_or("-".to_owned(), mean)
        };
        let end =
            |&column: &Option<Word>| share(group, column).as_ref().map_or("-".to_owned(), chance);
        ends.push(&group.name, columns.iter().map(end));
        times.push(&group.name, columns.iter().map(time));
    }
    [ends, times]
}

fn casters(odds: &FightOdds) -> Option<Table> {
    let columns = |round: &RoundOdds| {
        let actions =
            round.actions.iter().map(|(name, it)| (format!("{} so far", spaced(name)), mean(it)));
        let mut columns: Vec<(String, String)> = actions.collect();
        for caster in &round.casters {
            let whose =
                if round.casters.len() > 1 { format!("{} ", caster.name) } else { String::new() };
            let heading = |name| format!("{whose}{}", spaced(name));
            columns.extend(caster.stats.iter().map(|(name, it)| (heading(name), mean(it))));
            columns.extend(caster.outcomes.iter().map(|(name, it)| (heading(name), chance(it))));
        }
        columns
    };
    let last = Some(columns(odds.last())).filter(|all| !all.is_empty())?;
    let headings = last.into_iter().map(|(heading, _)| heading);
    let caption = "On average, the actions taken and what is left";
    let mut table = Table::of_figures(caption, ["Round".to_owned()].into_iter().chain(headings));
    for (number, round) in shown(odds) {
        table.push(number.to_string(), columns(round).into_iter().map(|(_, cell)| cell));
    }
    Some(table)
}

/// A chart against the round, of the first of the named chances that `series` gives for each.
fn chart(
    title: &str,
    odds: &FightOdds,
    series: impl Fn(&RoundOdds) -> Vec<(String, Option<Figure>)>,
) -> Block {
    let drawn = |round| series(round).into_iter().take(MOST_SERIES);
    let mut readings = Vec::new();
    for (number, round) in shown(odds) {
        let mut heights = Vec::new();
        let mut detail = format!("Round {number}");
        for (name, chance) in drawn(round) {
            let height = chance.as_ref().map(Figure::to_f64);
            heights.push(height);
            detail.extend(height.map(|height| format!("\n{name}: {}", percent(height))));
        }
        readings.push(Reading { place: number as i64, heights, detail });
    }
    let key = KeyEntry::of_lines(drawn(odds.last()).map(|(name, _)| name));
    let chart = charts::lines(title, "round", &[0.0, 0.5, 1.0].map(percent), &readings);
    Block::Charts { charts: vec![chart], key }
}

fn by_round(odds: &FightOdds) -> Block {
    chart("The chance in each round", odds, |round| {
        let mut series = vec![
            ("Any affected".to_owned(), Some(round.affected[0].complement())),
            ("All affected".to_owned(), Some(round.all.clone())),
        ];
        for caster in &round.casters {
            for (outcome, chance) in &caster.outcomes {
                series.push((format!("{} {}", caster.name, spaced(outcome)), Some(chance.clone())));
            }
        }
        series
    })
}

fn by_group(odds: &FightOdds) -> Block {
    chart("The share of each group affected", odds, |round| {
        round.groups.iter().map(|group| (group.name.clone(), share(group, None))).collect()
    })
}

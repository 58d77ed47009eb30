//! The odds of a fight: round by round, group by group, and for the casters.

pub mod data;

use super::document::charts::{self, MOST_SERIES, Reading};
use super::document::{Block, Document, KeyEntry, Swatch, Table, TextLine, Tone};
use super::odds::{chance, how_many, margin_of_mean, mean, notes};
use super::{Detail, names};
use crate::base::{Word, capitalised, list, percent, plural, spaced};
use crate::compile::Ruleset;
use crate::engine::{Figure, Method, Odds};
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
    blocks.push(Block::Heading("How many at the end".to_owned()));
    blocks.extend(how_many(&odds.at_the_end(), detail));
    blocks.extend([Block::Heading("The caster".to_owned()), Block::Table(casters(odds))]);
    blocks.insert(if detail == Detail::Text { blocks.len() } else { 0 }, summary(odds, &rounds));

    let mut small_print = notes(&odds.assumed, odds.method);
    small_print.insert(0, "Each round's figures are taken just after its actions.".to_owned());
    small_print.extend(odds.refusals.iter().map(|why| format!("In some or all fights, {why}.")));
    small_print.extend(fleeting(ruleset, course));
    blocks.push(Block::Notes(small_print));

    let method = match odds.method {
        Method::Exact => "exact odds".to_owned(),
        Method::Sampled { trials, .. } => format!("odds sampled from {}", plural(trials, "fight")),
    };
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
    let mut affected = mean(&Odds::mean(&last.affected));
    if let Method::Sampled { trials, .. } = odds.method {
        affected += &format!(" ± {:.3}", margin_of_mean(&last.affected, trials));
    }
    let text = format!(
        " {affected} affected on average. The chance that all are is {}.",
        chance(&last.all)
    );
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

fn each_round(odds: &FightOdds) -> Table {
    let counted =
        |round: &'_ RoundOdds| if round.counts.len() > 1 { round.counts.len() } else { 0 };
    let outcomes = odds.last().counts[..counted(odds.last())].iter().map(|(name, _)| spaced(name));
    let headings = ["Round", "any affected", "all affected", "how many"].map(String::from);
    let caption = "The chance that any and that all are affected, and how many are on average";
    let mut table = Table::of_figures(caption, headings.into_iter().chain(outcomes));
    for (number, round) in shown(odds) {
        let counts = round.counts[..counted(round)].iter().map(|(_, chances)| chances);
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
    let several = last.counts.iter().filter(|_| last.counts.len() > 1);
    let columns: Vec<Option<Word>> =
        [None].into_iter().chain(several.map(|(name, _)| Some(*name))).collect();
    let headings = columns.iter().map(|column| column.map_or("affected".to_owned(), spaced));
    let headings: Vec<String> = ["Undead".to_owned()].into_iter().chain(headings).collect();
    let mut ends = Table::of_figures("The chance for each creature at the end", &headings);
    let mut times = Table::of_figures("The rounds that each spends so, on average", &headings);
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

fn casters(odds: &FightOdds) -> Table {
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
    let headings = columns(odds.last()).into_iter().map(|(heading, _)| heading);
    let caption = "On average, the actions taken and what is left";
    let mut table = Table::of_figures(caption, ["Round".to_owned()].into_iter().chain(headings));
    for (number, round) in shown(odds) {
        table.push(number.to_string(), columns(round).into_iter().map(|(_, cell)| cell));
    }
    table
}

/// A chart of some chances against the round.
fn chart(
    title: &str,
    odds: &FightOdds,
    names: &[String],
    chances: impl Fn(&RoundOdds) -> Vec<Option<Figure>>,
) -> Block {
    let reading = |(number, round): (usize, &RoundOdds)| {
        let heights: Vec<Option<f64>> =
            chances(round).iter().map(|it| it.as_ref().map(Figure::to_f64)).collect();
        let lines = names
            .iter()
            .zip(&heights)
            .filter_map(|(name, it)| Some(format!("\n{name}: {}", percent((*it)?))));
        Reading {
            place: number as i64,
            detail: format!("Round {number}{}", lines.collect::<String>()),
            heights,
        }
    };
    let readings: Vec<Reading> = shown(odds).map(reading).collect();
    let key =
        names.iter().enumerate().map(|(series, name)| KeyEntry::new(Swatch::Line { series }, name));
    let chart = charts::lines(title, "round", &[0.0, 0.5, 1.0].map(percent), &readings);
    Block::Charts { charts: vec![chart], key: key.collect() }
}

fn by_round(odds: &FightOdds) -> Block {
    let of_casters = |round: &RoundOdds| -> Vec<(String, Figure)> {
        let each = round.casters.iter().flat_map(|caster| {
            caster
                .outcomes
                .iter()
                .map(|(name, it)| (format!("{} {}", caster.name, spaced(name)), it.clone()))
        });
        each.take(MOST_SERIES - 2).collect()
    };
    let names = ["any affected", "all affected"].map(capitalised).into_iter();
    let names: Vec<String> =
        names.chain(of_casters(odds.last()).into_iter().map(|it| it.0)).collect();
    chart("The chance in each round", odds, &names, |round| {
        let undead = [round.affected[0].complement(), round.all.clone()];
        undead.into_iter().chain(of_casters(round).into_iter().map(|it| it.1)).map(Some).collect()
    })
}

fn by_group(odds: &FightOdds) -> Block {
    let names: Vec<String> =
        odds.last().groups.iter().take(MOST_SERIES).map(|it| it.name.clone()).collect();
    chart("The share of each group affected", odds, &names, |round| {
        round.groups.iter().take(MOST_SERIES).map(|group| share(group, None)).collect()
    })
}

//! A comparison for other programs: every cell, to full precision.

use serde_json::{Value as Json, json};

use super::{is_pair, nearest_to, verdict};
use crate::compare::changes::{changes, rise};
use crate::compare::{CellResult, Comparison, Figures, Gap};
use crate::report::figures::significant;
use crate::report::sheet;

/// One cell a row, which suits a pivot table. Each outcome's chance has a column.
pub fn csv(comparison: &Comparison) -> String {
    let matchup = &comparison.matchup;
    let outcomes = comparison.outcomes();
    let across = matchup.across();
    let mut header =
        vec!["ruleset", "undead", &across, "measure", "value", "change", "gap", "reason"];
    header.extend(outcomes.iter().map(|name| name.as_str()));
    header.extend(["assumed", "trials"]);
    let mut rows: Vec<Vec<String>> = vec![header.into_iter().map(String::from).collect()];
    let mut premises = matchup.premises.sentences();
    premises.extend(matchup.action().map(|name| format!("Action: {name}.")));
    premises.extend(matchup.rounds.map(|rounds| format!("Rounds: {rounds}.")));
    let number =
        |value: Option<f64>| value.map_or(String::new(), |it| significant(it, 12).to_string());
    for (index, contender) in matchup.contenders.iter().enumerate() {
        let name = if matchup.varied.is_some() { &contender.title } else { &contender.name };
        let stats: Vec<_> = comparison.assumed(index).iter().map(ToString::to_string).collect();
        let assumed = format!("{} {}", premises.join(" "), stats.join(", "));
        for (at, cell) in comparison.grid(index).iter().enumerate() {
            let figures = cell.as_ref().ok();
            let problem = cell.as_ref().err().map(|gap| &gap.problem);
            let first = comparison.grid(0)[at].as_ref().ok().filter(|_| index > 0);
            let mut row = vec![
                name.clone(),
                matchup.foes[at / matchup.levels.len()].label.clone(),
                matchup.levels[at % matchup.levels.len()].to_string(),
                matchup.measure.name().to_owned(),
                number(figures.map(|figures| figures.value)),
                number(first.zip(figures).map(|(first, own)| rise(first, own, |it| it.value))),
                problem.map_or("", |problem| problem.code.as_str()).to_owned(),
                problem.map_or("", |problem| &problem.message).to_owned(),
            ];
            row.extend(outcomes.iter().map(|&name| number(figures.map(|own| own.chance(name)))));
            row.push(assumed.trim().to_owned());
            row.push(figures.and_then(|it| it.trials).map(|it| it.to_string()).unwrap_or_default());
            rows.push(row);
        }
    }
    sheet::csv(&rows)
}

fn cell(level: i64, cell: &CellResult) -> Json {
    let figures = match cell {
        Ok(figures) => figures,
        Err(Gap { problem, .. }) => {
            let reason = &problem.message;
            return json!({"level": level, "value": null, "gap": problem.code, "reason": reason});
        }
    };
    let mut cell = json!({"level": level, "value": figures.value, "outcomes": {}});
    for outcome in &figures.outcomes {
        cell["outcomes"][outcome.name.as_str()] = outcome.chance.into();
    }
    for &(name, chance) in &figures.caster_outcomes {
        cell["caster_outcomes"][name.as_str()] = chance.into();
    }
    if let Some(trials) = figures.trials {
        cell["trials"] = trials.into();
    }
    if figures.caster_damage > 0.0 {
        cell["caster_damage"] = figures.caster_damage.into();
    }
    cell
}

fn foe(comparison: &Comparison, contender: usize, foe: usize) -> Json {
    let lowest = |can: fn(&Figures) -> bool| comparison.lowest(contender, foe, can).ok().flatten();
    let cells = comparison.matchup.levels.iter().zip(comparison.line(contender, foe));
    json!({
        "name": comparison.matchup.foes[foe].label,
        "lowest": {"affected": lowest(Figures::can_affect), "final": lowest(Figures::can_finish)},
        "cells": cells.map(|(level, own)| cell(*level, own)).collect::<Json>(),
    })
}

pub fn json(comparison: &Comparison, target: Option<f64>) -> Json {
    let matchup = &comparison.matchup;
    let means = comparison.means();
    let rulesets = matchup.contenders.iter().enumerate().map(|(index, contender)| {
        let undead = (0..matchup.foes.len()).map(|at| foe(comparison, index, at));
        json!({
            "name": contender.name,
            "title": contender.title,
            "assumed": comparison.assumed(index),
            "mean": means.as_ref().map(|means| means[index]),
            "undead": undead.collect::<Json>(),
        })
    });
    let mut body = json!({
        "measure": matchup.measure.name(),
        "varied": matchup.varied.as_ref().map(|varied| &varied.name),
        "across": matchup.across(),
        "action": matchup.action(),
        "rounds": matchup.rounds,
        "levels": matchup.levels,
        "assumed": matchup.premises.sentences(),
        "rulesets": rulesets.collect::<Json>(),
    });
    if let Some(target) = target {
        body["nearest"] =
            json!(nearest_to(comparison, target).map(|best| &matchup.contenders[best.0].name));
    }
    if is_pair(comparison) {
        body["verdict"] = verdict::verdict(comparison).lead.into();
        let changes = changes(comparison, |figures| figures.value).into_iter().map(|change| {
            json!({
                "undead": matchup.foes[change.foe].label,
                "level": change.level,
                "shift": change.shift,
                "before": change.before,
                "after": change.after,
            })
        });
        body["changes"] = changes.collect();
    }
    body
}

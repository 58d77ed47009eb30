//! A comparison for other programs: every cell, to full precision.

use serde_json::{Map, Value as Json, json};

use super::figures::significant;
use super::{is_pair, nearest_to, verdict};
use crate::compare::changes::{changes, rise};
use crate::compare::{Cell, Comparison, Figures};
use crate::report::sheet;

/// One cell a row, which suits a pivot table. Each outcome's chance has a column.
pub fn csv(comparison: &Comparison) -> String {
    let question = &comparison.question;
    let outcomes = comparison.outcomes();
    let mut header =
        vec!["ruleset", "undead", "level", "measure", "value", "change", "gap", "reason"];
    header.extend(outcomes.iter().map(|name| name.as_str()));
    header.push("assumed");
    let mut rows: Vec<Vec<String>> = vec![header.into_iter().map(String::from).collect()];
    let number =
        |value: Option<f64>| value.map_or(String::new(), |it| significant(it, 12).to_string());
    for (index, contender) in question.contenders.iter().enumerate() {
        let name = if question.varied.is_some() { &contender.title } else { &contender.name };
        let stats: Vec<_> = comparison.assumed(index).iter().map(ToString::to_string).collect();
        let assumed = format!("{} {}", question.assumed.sentences().join(" "), stats.join(", "));
        for (at, cell) in comparison.grid(index).iter().enumerate() {
            let figures = cell.as_ref().ok();
            let problem = cell.as_ref().err().map(|gap| &gap.problem);
            let first = comparison.grid(0)[at].as_ref().ok().filter(|_| index > 0);
            let mut row = vec![
                name.clone(),
                question.rows[at / question.levels.len()].label.clone(),
                question.levels[at % question.levels.len()].to_string(),
                question.measure.name().to_owned(),
                number(figures.map(|figures| figures.value)),
                number(first.zip(figures).map(|(first, own)| rise(first.value, own.value))),
                problem.map_or("", |problem| problem.code.as_str()).to_owned(),
                problem.map_or("", |problem| &problem.message).to_owned(),
            ];
            row.extend(outcomes.iter().map(|&name| number(figures.map(|own| own.chance(name)))));
            row.push(assumed.trim().to_owned());
            rows.push(row);
        }
    }
    sheet::csv(rows)
}

fn cell(level: i64, cell: &Cell) -> Json {
    match cell {
        Ok(figures) => {
            let outcomes =
                figures.outcomes.iter().map(|own| (own.name.to_string(), own.chance.into()));
            json!({"level": level, "value": figures.value, "outcomes": outcomes.collect::<Map<_, _>>()})
        }
        Err(gap) => {
            json!({"level": level, "value": null, "gap": gap.problem.code, "reason": gap.problem.message})
        }
    }
}

pub fn json(comparison: &Comparison, target: Option<f64>) -> Json {
    let (question, means) = (&comparison.question, comparison.means());
    let rulesets = question.contenders.iter().enumerate().map(|(index, contender)| {
        let undead = question.rows.iter().enumerate().map(|(at, row)| {
            let lowest = |can: fn(&Figures) -> bool| comparison.lowest(index, at, can).ok().flatten();
            let cells = question.levels.iter().zip(comparison.line(index, at));
            json!({
                "name": row.label,
                "lowest": {"affected": lowest(|own| own.affected > 0.0), "final": lowest(Figures::can_finish)},
                "cells": cells.map(|(level, own)| cell(*level, own)).collect::<Json>(),
            })
        });
        json!({
            "name": contender.name,
            "title": contender.title,
            "assumed": comparison.assumed(index),
            "mean": means.as_ref().map(|means| means[index]),
            "undead": undead.collect::<Json>(),
        })
    });
    let mut body = json!({
        "measure": question.measure.name(),
        "varied": question.varied.as_ref().map(|varied| &varied.name),
        "levels": question.levels,
        "assumed": question.assumed.sentences(),
        "rulesets": rulesets.collect::<Json>(),
    });
    if let Some(target) = target {
        body["nearest"] =
            json!(nearest_to(comparison, target).map(|best| &question.contenders[best.0].name));
    }
    if is_pair(comparison) {
        body["verdict"] = verdict::verdict(comparison).0.into();
        let changes = changes(comparison, |figures| figures.value).into_iter().map(|change| {
            let (undead, shift) = (&question.rows[change.row].label, format!("{:?}", change.shift).to_lowercase());
            json!({"undead": undead, "level": change.level, "shift": shift, "before": change.before, "after": change.after})
        });
        body["changes"] = changes.collect();
    }
    body
}

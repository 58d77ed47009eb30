//! The odds of a fight for other programs: every round, to full precision.

use serde_json::{Value as Json, json};

use crate::compile::Ruleset;
use crate::engine::{Figure, Method, Odds};
use crate::forecast::{FightOdds, RoundOdds};
use crate::report::json::Pairs;
use crate::report::odds::{margin, margin_of_mean};
use crate::report::sheet;

fn round(number: usize, round: &RoundOdds, method: Method) -> Json {
    let outcomes: Vec<_> =
        round.counts.iter().map(|(name, chances)| (*name, Odds::mean(chances))).collect();
    let groups = round.groups.iter().map(|it| {
        json!({"name": it.name, "present": it.present, "affected": it.affected, "outcomes": Pairs(&it.outcomes)})
    });
    let casters = round.casters.iter().map(
        |it| json!({"name": it.name, "outcomes": Pairs(&it.outcomes), "stats": Pairs(&it.stats)}),
    );
    let mut fields = json!({
        "round": number,
        "affected": round.affected,
        "all": round.all,
        "counts": Pairs(&round.counts),
        "means": {"affected": Odds::mean(&round.affected), "outcomes": Pairs(&outcomes), "hit_dice": round.hit_dice},
        "groups": groups.collect::<Json>(),
        "actions": Pairs(&round.actions),
        "casters": casters.collect::<Json>(),
    });
    if let Method::Sampled { trials, .. } = method {
        let margin = |chance: &Figure| margin(chance.to_f64(), trials);
        fields["margins"] = json!({
            "confidence": 0.95,
            "affected": round.affected.iter().map(margin).collect::<Json>(),
            "all": margin(&round.all),
            "mean_affected": margin_of_mean(&round.affected, trials),
        });
    }
    fields
}

pub fn json(ruleset: &Ruleset, odds: &FightOdds) -> Json {
    let mut body = json!({"ruleset": ruleset.title(), "method": "exact", "assumed": odds.assumed});
    if let Method::Sampled { trials, seed } = odds.method {
        body["method"] = "sampled".into();
        body["trials"] = trials.into();
        body["seed"] = seed.into();
    }
    body["rounds"] =
        (1..).zip(&odds.rounds).map(|(number, own)| round(number, own, odds.method)).collect();
    body
}

/// One figure a row, which suits a pivot table.
pub fn csv(odds: &FightOdds) -> String {
    let header = ["round", "figure", "who", "of", "count", "value", "method", "margin"];
    let mut rows = vec![header.map(String::from).to_vec()];
    for (number, round) in (1..).zip(&odds.rounds) {
        let mut add = |[figure, who, of, count]: [&str; 4], value: &Figure| {
            let (method, within) = match odds.method {
                Method::Sampled { trials, .. } if figure.ends_with("chance") => {
                    ("sampled", margin(value.to_f64(), trials).to_string())
                }
                Method::Sampled { .. } => ("sampled", String::new()),
                Method::Exact => ("exact", String::new()),
            };
            let row = [
                &*format!("{number}"),
                figure,
                who,
                of,
                count,
                &value.to_string(),
                method,
                &within,
            ]
            .map(String::from);
            rows.push(row.to_vec());
        };
        add(["all chance", "", "affected", ""], &round.all);
        let outcomes = round.counts.iter().map(|(name, chances)| (name.as_str(), chances));
        for (outcome, chances) in [("affected", &round.affected)].into_iter().chain(outcomes) {
            for (count, chance) in chances.iter().enumerate() {
                add(["count chance", "", outcome, &count.to_string()], chance);
            }
            add(["mean count", "", outcome, ""], &Odds::mean(chances));
        }
        for group in &round.groups {
            let outcomes = group.outcomes.iter().map(|(name, mean)| (name.as_str(), mean));
            for (of, mean) in [("present", &group.present), ("affected", &group.affected)]
                .into_iter()
                .chain(outcomes)
            {
                add(["mean count", &group.name, of, ""], mean);
            }
        }
        round
            .actions
            .iter()
            .for_each(|(name, mean)| add(["mean times taken", "", name.as_str(), ""], mean));
        for caster in &round.casters {
            caster
                .outcomes
                .iter()
                .for_each(|(name, it)| add(["caster chance", &caster.name, name.as_str(), ""], it));
            caster
                .stats
                .iter()
                .for_each(|(name, it)| add(["mean stat", &caster.name, name.as_str(), ""], it));
        }
    }
    sheet::csv(rows)
}

//! The odds of a fight for other programs: every round, to full precision.

use serde_json::{Value as Json, json};

use crate::compile::Ruleset;
use crate::engine::{Method, Odds};
use crate::forecast::{FightOdds, GroupOdds, RoundOdds};
use crate::report::figures::margin;
use crate::report::json::{Pairs, margins_of_counts};
use crate::report::sheet::FigureSheet;

fn round(number: usize, round: &RoundOdds, method: Method) -> Json {
    let outcomes: Vec<_> =
        round.counts.iter().map(|(name, chances)| (*name, Odds::mean(chances))).collect();
    let groups = round.groups.iter().map(|GroupOdds { name, present, affected, outcomes }| {
        json!({"name": name, "present": present, "affected": affected, "outcomes": Pairs(outcomes)})
    });
    let casters = round.casters.iter().map(
        |it| json!({"name": it.name, "outcomes": Pairs(&it.outcomes), "stats": Pairs(&it.stats)}),
    );
    let mut fields = json!({
        "round": number,
        "affected": round.affected,
        "all": round.all,
        "counts": Pairs(&round.counts),
        "means": {
            "affected": Odds::mean(&round.affected),
            "outcomes": Pairs(&outcomes),
            "hit_dice": round.hit_dice,
        },
        "groups": groups.collect::<Json>(),
        "actions": Pairs(&round.actions),
        "casters": casters.collect::<Json>(),
    });
    if let Method::Sampled { trials, .. } = method {
        fields["margins"] = margins_of_counts(&round.affected, trials);
        fields["margins"]["all"] = margin(round.all.to_f64(), trials).into();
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

pub fn csv(odds: &FightOdds) -> String {
    let mut sheet = FigureSheet::new(&["round", "figure", "who", "of", "count"], odds.method);
    for (number, round) in (1..).zip(&odds.rounds) {
        sheet.round = Some(number);
        sheet.add(["all chance", "", "affected", ""], &round.all);
        sheet.add_counts(&round.affected, &round.counts);
        for group in &round.groups {
            sheet.add(["mean count", &group.name, "present", ""], &group.present);
            sheet.add(["mean count", &group.name, "affected", ""], &group.affected);
            sheet.add_each("mean count", &group.name, &group.outcomes);
        }
        sheet.add_each("mean times taken", "", &round.actions);
        for caster in &round.casters {
            sheet.add_each("caster chance", &caster.name, &caster.outcomes);
            sheet.add_each("mean stat", &caster.name, &caster.stats);
        }
    }
    sheet.csv()
}

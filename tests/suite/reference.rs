//! The two reference rule sets, written again in plain Rust, against the rule files.
//!
//! Hit Dice are counted in halves here, so that everything is a whole number.

use proptest::prelude::*;
use rebuke::{Encounter, NoFiles, Request, Ruleset, Source};

use crate::oracle::{assert_odds, every_ending, runner};

#[derive(Clone, Debug)]
struct Caster {
    paladin: bool,
    negative: bool,
    level: i64,
    wisdom: i64,
    charisma: i64,
}

#[derive(Clone, Debug)]
struct Undead {
    half_dice: i64,
    resistance: i64,
    charisma: i64,
    distance: i64,
    sees: bool,
    bolstered: bool,
    /// The Charisma modifier of whoever turned it.
    turned: Option<i64>,
}

fn undead(most: usize) -> impl Strategy<Value = Vec<Undead>> {
    let half_dice = prop_oneof![1..=4_i64, 1..=13_i64];
    let resistance = prop_oneof![3 => Just(0), 1 => 0..=5_i64];
    let distance = prop::sample::select(vec![0, 10, 10, 20, 30, 31, 60, 61]);
    let conditions = (
        prop::bool::weighted(0.9),
        prop::bool::weighted(0.2),
        prop::option::weighted(0.3, -2..=4_i64),
    );
    let one = (half_dice, resistance, 1..=20_i64, distance, conditions).prop_map(
        |(half_dice, resistance, charisma, distance, (sees, bolstered, turned))| Undead {
            half_dice,
            resistance,
            charisma,
            distance,
            sees,
            bolstered,
            turned,
        },
    );
    prop::collection::vec(one, 0..=most)
}

fn caster(
    levels: std::ops::RangeInclusive<i64>,
    charisma: std::ops::RangeInclusive<i64>,
    paladins: f64,
) -> impl Strategy<Value = Caster> {
    (prop::bool::weighted(paladins), any::<bool>(), levels, 3..=18_i64, charisma).prop_map(
        |(paladin, negative, level, wisdom, charisma)| Caster {
            paladin,
            negative,
            level: level + if paladin { 3 } else { 0 },
            wisdom,
            charisma,
        },
    )
}

fn encounter(ruleset: &Ruleset, caster: &Caster, undead: &[Undead]) -> Encounter {
    let Caster { level, wisdom, charisma, .. } = caster;
    let (class, energy) = (
        if caster.paladin { "paladin" } else { "cleric" },
        if caster.negative { "negative" } else { "positive" },
    );
    let mut text = format!(
        "[caster]\nclass = '{class}'\nenergy = '{energy}'\nlevel = {level}\nwisdom = {wisdom}\ncharisma = {charisma}\n"
    );
    for Undead { half_dice, resistance, charisma, distance, sees, bolstered, turned } in undead {
        text += &format!(
            "[[undead]]\nhd = '{half_dice}/2'\nturn_resistance = {resistance}\ncharisma = {charisma}\n"
        );
        text += &format!("distance = {distance}\nsees_caster = {sees}\n");
        text += if *bolstered { "conditions.bolstered = {}\n" } else { "" };
        text.extend(
            turned.map(|modifier| {
                format!("conditions.turned = {{ turner_charisma = {modifier} }}\n")
            }),
        );
    }
    Encounter::new(ruleset, &Source::new("generated", &text), &NoFiles).unwrap()
}

fn level_check(
    action: &str,
    caster: &Caster,
    undead: &[Undead],
    mut d20: impl FnMut() -> i64,
    mut holds: impl FnMut() -> bool,
) -> Vec<&'static str> {
    let modifier = |score: i64| (score - 10).div_euclid(2);
    let level = caster.level - if caster.paladin { 3 } else { 0 };
    let size = |one: &Undead| {
        one.half_dice
            + 2 * (one.resistance
                + if one.resistance >= 4 { 2 } else { 0 }
                + if one.bolstered { 2 } else { 0 })
    };
    let wanted = |one: &Undead| {
        one.distance <= 60 && (action == "bolster" || one.turned.is_some() == (action == "dispel"))
    };
    let mut order: Vec<usize> = (0..undead.len()).filter(|&at| wanted(&undead[at])).collect();
    order.sort_by_key(|&at| (undead[at].distance, size(&undead[at])));
    let (mastered, driven_off) = match action {
        "bolster" => ("bolstered", "bolstered"),
        "dispel" => ("freed", "freed"),
        _ if caster.negative => ("commanded", "rebuked"),
        _ => ("destroyed", "turned"),
    };
    let (mut outcomes, mut power) = (vec!["unaffected"; undead.len()], 6 * level);
    for at in order {
        let one = &undead[at];
        let dc = 10
            + size(one) / 2
            + modifier(one.charisma)
            + one.turned.filter(|_| action == "dispel").unwrap_or(0);
        if size(one) > power {
            continue;
        }
        outcomes[at] = if size(one) <= level {
            mastered
        } else {
            match d20() + level + modifier(caster.charisma) - dc {
                5.. if action != "turn" || !holds() => driven_off,
                0.. if action == "turn" => "frozen",
                _ => continue,
            }
        };
        power -= size(one);
    }
    outcomes
}

/// `roll` takes a roll's name and its number of d6.
fn onn(
    caster: &Caster,
    undead: &[Undead],
    mut roll: impl FnMut(&'static str, i64) -> i64,
) -> Vec<&'static str> {
    const TABLE: [[i64; 5]; 6] = [
        [10, 7, 4, 4, 4],
        [13, 10, 7, 4, 4],
        [16, 13, 10, 7, 4],
        [19, 16, 13, 10, 7],
        [22, 19, 16, 13, 10],
        [0, 22, 19, 16, 13],
    ];
    let adjustment = |score: i64| {
        [(4, -2), (8, -1), (12, 0), (16, 1), (18, 2)]
            .into_iter()
            .find(|band| score <= band.0)
            .unwrap()
            .1
    };
    let needed = |at: usize| {
        TABLE[[0, 1, 2, 3, 3, 4, 5][undead[at].half_dice as usize / 2]][caster.level as usize - 1]
    };
    let mut order: Vec<usize> = (0..undead.len())
        .filter(|&at| undead[at].distance <= 30 && undead[at].sees && needed(at) > 0)
        .collect();
    order.sort_by_key(|&at| (undead[at].half_dice, undead[at].distance));
    let mut outcomes = vec!["unaffected"; undead.len()];
    let Some(&weakest) = order.first() else { return outcomes };
    let score = roll("check", 3) + adjustment(caster.wisdom);
    if score < needed(weakest) {
        return outcomes;
    }
    let mut power = 2 * roll("affected", 1 + adjustment(caster.charisma).max(0));
    let mut bonus = 2 * roll("extra", (score / needed(weakest) - 2).clamp(0, 2));
    for at in order.into_iter().filter(|&at| score >= needed(at)) {
        let cost = undead[at].half_dice;
        if score >= 2 * needed(at) && cost <= power + bonus {
            bonus -= (cost - power).max(0);
            outcomes[at] = "destroyed";
        } else if cost <= power || at == weakest {
            outcomes[at] = "turned";
        } else {
            continue;
        }
        power = (power - cost).max(0);
    }
    outcomes
}

fn outcomes(ruleset: &Ruleset, encounter: &Encounter, request: &Request) -> Vec<&'static str> {
    ruleset
        .run(encounter, request, 0)
        .unwrap()
        .undead
        .iter()
        .map(|creature| creature.outcome.as_str())
        .collect()
}

/// The faces of the d20s, and whether the player holds each time.
type Answers = (Vec<i64>, Vec<bool>);

fn actions() -> impl Strategy<Value = &'static str> {
    prop::sample::select(vec!["turn", "turn", "bolster", "dispel"])
}

#[test]
fn level_check_agrees_roll_by_roll() {
    let ua = Ruleset::shipped("ua").unwrap();
    let answers = (prop::collection::vec(1..=20_i64, 10), prop::collection::vec(any::<bool>(), 10));
    let test =
        |(action, mut caster, undead, (faces, holds)): (&str, Caster, Vec<Undead>, Answers)| {
            caster.negative |= action != "turn";
            let (mut face, mut hold) = (faces.iter().copied(), holds.iter().copied());
            let wanted = level_check(
                action,
                &caster,
                &undead,
                || face.next().unwrap(),
                || hold.next().unwrap(),
            );
            let faces: Vec<String> = faces.iter().map(i64::to_string).collect();
            let holds: Vec<&str> =
                holds.iter().map(|&hold| if hold { "hold" } else { "drive_off" }).collect();
            let request = Request::default()
                .action(action)
                .roll(&format!("check={}", faces.join(",")))
                .choose(&format!("press={}", holds.join(",")));
            assert_eq!(outcomes(&ua, &encounter(&ua, &caster, &undead), &request), wanted);
            Ok(())
        };
    runner(400).run(&(actions(), caster(1..=14, 6..=20, 0.2), undead(10), answers), test).unwrap();
}

#[test]
fn level_check_odds_agree_with_every_roll() {
    let ua = Ruleset::shipped("ua").unwrap();
    let test = |(action, mut caster, undead, hold): (&str, Caster, Vec<Undead>, bool)| {
        caster.negative |= action != "turn";
        let endings = every_ending(|dice| {
            (level_check(action, &caster, &undead, || dice.die(20), || hold), 0)
        });
        let request = Request::default().action(action).choose(if hold {
            "press=hold"
        } else {
            "press=drive_off"
        });
        let encounter = encounter(&ua, &caster, &undead);
        assert_odds(
            &endings,
            &ua.fractions(&encounter, &request).unwrap(),
            &ua.odds(&encounter, &request).unwrap(),
        );
        Ok(())
    };
    runner(120)
        .run(&(actions(), caster(1..=6, 6..=20, 0.2), undead(4), any::<bool>()), test)
        .unwrap();
}

#[test]
fn onn_agrees_roll_by_roll() {
    let rulesets = ["onn", "onn-extended"].map(|name| Ruleset::shipped(name).unwrap());
    let test = |(caster, undead, faces): (Caster, Vec<Undead>, Vec<i64>)| {
        let (mut faces, mut request) = (faces.into_iter(), Request::default());
        let wanted = onn(&caster, &undead, |name, count| {
            let total = faces.by_ref().take(count as usize).sum();
            request = std::mem::take(&mut request).roll(&format!("{name}={total}"));
            total
        });
        for ruleset in &rulesets {
            assert_eq!(outcomes(ruleset, &encounter(ruleset, &caster, &undead), &request), wanted);
        }
        Ok(())
    };
    runner(400)
        .run(&(caster(1..=5, 3..=18, 0.0), undead(12), prop::collection::vec(1..=6_i64, 8)), test)
        .unwrap();
}

#[test]
fn onn_odds_agree_with_every_roll() {
    let (ruleset, request) = (Ruleset::shipped("onn").unwrap(), Request::default());
    let test = |(caster, undead): (Caster, Vec<Undead>)| {
        let endings = every_ending(|dice| {
            (onn(&caster, &undead, |_, count| dice.dice(count, 6).iter().sum()), 0)
        });
        let encounter = encounter(&ruleset, &caster, &undead);
        assert_odds(
            &endings,
            &ruleset.fractions(&encounter, &request).unwrap(),
            &ruleset.odds(&encounter, &request).unwrap(),
        );
        Ok(())
    };
    runner(30).run(&(caster(1..=5, 3..=14, 0.0), undead(7)), test).unwrap();
}

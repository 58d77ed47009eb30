//! Sums, compounds, averaged blows and the sampler's memo, against rules played one die at a time.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use proptest::prelude::*;
use proptest::sample::select;
use rebuke::{Odds, Request};

use super::compiled;
use crate::oracle::{Ending, Odometer, assert_odds, every_ending, runner};

/// The two rolls that each creature makes, and the two that all share.
const ROLLS: [&str; 4] = ["ours", "theirs", "omen", "favour"];

/// What a creature's rules can read.
#[derive(Clone, Copy)]
struct Seen {
    rolls: [i64; 4],
    margin: i64,
    power: i64,
}

/// A formula, and the same in Rust.
type Twin<T, Of = Seen> = (&'static str, fn(Of) -> T);

const SECOND_TESTS: [Twin<bool>; 9] = [
    ("no", |_| false),
    ("margin >= -1", |it| it.margin >= -1),
    ("margin / 2 is -1", |it| it.margin == -2),
    ("abs(margin) is 2", |it| it.margin.abs() == 2),
    ("max(ours, theirs) is 2", |it| it.rolls[0].max(it.rolls[1]) == 2),
    ("ours * theirs + omen > 5", |it| it.rolls[0] * it.rolls[1] + it.rolls[2] > 5),
    ("ours is 3 or ours + theirs is 3", |it| it.rolls[0] == 3 || it.rolls[0] + it.rolls[1] == 3),
    ("ours is 2", |it| it.rolls[0] == 2),
    ("omen - favour + power > 2", |it| it.rolls[2] - it.rolls[3] + it.power > 2),
];
const AMOUNTS: [Twin<i64>; 6] = [
    ("margin", |it| it.margin),
    ("margin - 1", |it| it.margin - 1),
    ("floor(margin / 2)", |it| it.margin / 2),
    ("theirs", |it| it.rolls[1]),
    ("2 * omen", |it| 2 * it.rolls[2]),
    ("omen + favour + power", |it| it.rolls[2] + it.rolls[3] + it.power),
];
const COSTS: [Twin<i64>; 3] = [("0", |_| 0), ("2", |_| 2), ("favour", |it| it.rolls[3])];

/// Two rules over a sum of rolls, and whom they meet.
#[derive(Clone, Debug)]
struct Shape {
    /// What each roll is multiplied by in the `margin`.
    factors: [i64; 4],
    second_test: Twin<bool>,
    amount: Twin<i64>,
    cost: Twin<i64>,
    /// Whether the rule rolls hit points before it deals.
    rolls_health: bool,
    /// Hit Dice and hit points.
    undead: Vec<(i64, Option<i64>)>,
}

fn shapes() -> impl Strategy<Value = Shape> {
    let factors = prop::array::uniform4(select(&[-2, -1, -1, 0, 1, 1, 1, 3][..]));
    let formulas = (select(&SECOND_TESTS[..]), select(&AMOUNTS[..]), select(&COSTS[..]));
    let undead = prop::collection::vec((1..3_i64, prop::option::of(1..7_i64)), 1..3);
    (factors, formulas, prop::bool::weighted(0.2), undead).prop_map(
        |(factors, (second_test, amount, cost), rolls_health, undead)| Shape {
            factors,
            second_test,
            amount,
            cost,
            rolls_health,
            undead,
        },
    )
}

impl Shape {
    fn rules(&self, afterwards: &str) -> String {
        let terms = self.factors.iter().zip(ROLLS).filter(|(factor, _)| **factor != 0);
        let margin: String =
            terms.map(|(factor, roll)| format!(" + ({factor}) * {roll}")).collect();
        let health = if self.rolls_health { ", set undead.hp_left to 2 + toughness" } else { "" };
        let [second_test, amount, cost] = [self.second_test.0, self.amount.0, self.cost.0];
        format!(
            "stat undead.hp_left = whole number from 0, default none, takes damage until destroyed
            outcome turned\noutcome held {{ lasts 1 round }}\noutcome destroyed {{ final }}
            roll ours = d3 for each undead\nroll theirs = (undead.hd)d2 for each undead
            roll toughness = d2 for each undead
            roll omen = d4 once\nroll favour = d2 once\nroll vast = 20d1000kl10 once
            budget power = 3 once
            let margin = 1{margin}
            action turn {{
              rule one: when margin > 0 and power >= {cost}
                then turned, spend {cost} from power{health}, deal {amount} damage
              rule two: when {second_test} then held
              otherwise unaffected
              {afterwards}
            }}"
        )
    }

    fn undead(&self) -> String {
        let entry = |&(hd, health): &(i64, Option<i64>)| match health {
            Some(health) => format!("{{ hd = {hd}, hp_left = {health} }},"),
            None => format!("{{ hd = {hd} }},"),
        };
        self.undead.iter().map(entry).collect()
    }

    fn play(&self, dice: &mut Odometer) -> Ending {
        let [omen, favour] = [dice.die(4), dice.die(2)];
        let (mut outcomes, mut damage, mut power) = (Vec::new(), 0, 3);
        for &(hd, health) in &self.undead {
            let rolls = [dice.die(3), dice.dice(hd, 2).iter().sum(), omen, favour];
            let margin = 1 + (0..4).map(|at| self.factors[at] * rolls[at]).sum::<i64>();
            let seen = Seen { rolls, margin, power };
            outcomes.push(if margin > 0 && power >= self.cost.1(seen) {
                let health = if self.rolls_health { Some(2 + dice.die(2)) } else { health };
                power -= self.cost.1(seen);
                damage += self.amount.1(seen);
                let is_fatal = health.is_some_and(|health| self.amount.1(seen) >= health);
                if is_fatal { "destroyed" } else { "turned" }
            } else if self.second_test.1(seen) {
                "held"
            } else {
                "unaffected"
            });
        }
        (outcomes, damage)
    }
}

#[test]
fn exact_odds_are_those_of_every_face() {
    let check = |shape: Shape| {
        let (rules, encounter) = compiled(&shape.rules(""), &shape.undead());
        let request = Request::default();
        assert_odds(
            &every_ending(|dice| shape.play(dice)),
            &rules.fractions(&encounter, &request).unwrap(),
            &rules.odds(&encounter, &request).unwrap(),
        );
        Ok(())
    };
    runner(120).run(&shapes(), check).unwrap();
}

/// The last line has too many results for a graph, so the sample is taken with a memo.
#[test]
fn samples_come_near_them_with_a_graph_and_without() {
    let check = |shape: Shape| {
        let endings = every_ending(|dice| shape.play(dice));
        for afterwards in ["", "afterwards vast: when vast > 1 then caster becomes held"] {
            let (rules, encounter) = compiled(&shape.rules(afterwards), &shape.undead());
            assert_near(
                &endings,
                &rules.sample(&encounter, &Request::default(), TRIALS, 1).unwrap(),
            );
        }
        Ok(())
    };
    runner(30).run(&shapes(), check).unwrap();
}

const TRIALS: u64 = 2_000;

#[track_caller]
fn assert_near(endings: &BTreeMap<Ending, RBig>, sample: &Odds) {
    let near = |found: f64, value: &dyn Fn(&Ending) -> f64| {
        let moment = |power| -> f64 {
            endings.iter().map(|(it, chance)| chance.to_f64().value() * value(it).powi(power)).sum()
        };
        let error = ((moment(2) - moment(1).powi(2)).max(0.0) / TRIALS as f64).sqrt();
        assert!((found - moment(1)).abs() <= 5.0 * error + 1e-6, "{found} is not {}", moment(1));
    };
    for (index, creature) in sample.undead.iter().enumerate() {
        for outcome in ["unaffected", "turned", "held", "destroyed"] {
            let found = creature.chance(outcome).map_or(0.0, rebuke::Figure::to_f64);
            near(found, &|ending| f64::from(ending.0[index] == outcome));
        }
    }
    for (count, found) in sample.affected.iter().enumerate() {
        let affected = |ending: &Ending| ending.0.iter().filter(|it| **it != "unaffected").count();
        near(found.to_f64(), &|ending| f64::from(affected(ending) == count));
    }
    near(sample.damage.as_ref().map_or(0.0, rebuke::Figure::to_f64), &|ending| ending.1 as f64);
}

/// Formulas of `a`, `b` and `d`, which nothing else reads, and of `c`, which a later rule does.
const COMPOUNDS: [Twin<i64, [i64; 4]>; 11] = [
    ("max(a, b, d)", |[a, b, _, d]| a.max(b).max(d)),
    ("min(a, b) * c", |[a, b, c, _]| a.min(b) * c),
    ("if a is 3 then a + b else a", |[a, b, ..]| if a == 3 { a + b } else { a }),
    ("max(a + b, d) + undead.hd", |[a, b, _, d]| (a + b).max(d) + 1),
    ("abs(max(a, b) - d) + min(a, 2)", |[a, b, _, d]| (a.max(b) - d).abs() + a.min(2)),
    ("abs(max(a, b) - d * d)", |[a, b, _, d]| (a.max(b) - d * d).abs()),
    ("max(a, 2, d) * min(3, b)", |[a, b, _, d]| a.max(2).max(d) * b.min(3)),
    ("if a * b <= d * 2 then 3 else 0", |[a, b, _, d]| if a * b <= d * 2 { 3 } else { 0 }),
    (
        "if max(a, b) > 5 - d * d then 3 else 2",
        |[a, b, _, d]| if a.max(b) > 5 - d * d { 3 } else { 2 },
    ),
    ("floor(a * d / b) + 1", |[a, b, _, d]| a * d / b + 1),
    ("if a > d and b > 2 then 4 else 1", |[a, b, _, d]| if a > d && b > 2 { 4 } else { 1 }),
];

#[test]
fn a_formula_with_rolls_of_its_own_has_the_odds_of_every_face() {
    for (formula, twin) in COMPOUNDS {
        let (rules, encounter) = compiled(
            &format!(
                "outcome turned\noutcome held\nroll a = d3 for each undead\nroll b = 2d2 for each undead
                roll c = d2 for each undead\nroll d = d4 for each undead
                let score = {formula}\nbudget power = 5 once
                action turn {{
                  rule one: when score >= 3 and score <= power
                    then turned, spend score from power, deal score damage
                  rule two: when c is 1 then held
                  otherwise unaffected
                }}"
            ),
            "{ hd = 1, count = 2 }",
        );
        let endings = every_ending(|dice| {
            let (mut outcomes, mut power) = (Vec::new(), 5);
            for _ in 0..2 {
                let rolls = [dice.die(3), dice.die(2) + dice.die(2), dice.die(2), dice.die(4)];
                let is_turned = (3..=power).contains(&twin(rolls));
                power -= if is_turned { twin(rolls) } else { 0 };
                let otherwise = if rolls[2] == 1 { "held" } else { "unaffected" };
                outcomes.push(if is_turned { "turned" } else { otherwise });
            }
            (outcomes, 5 - power)
        });
        let request = Request::default();
        let fractions = rules.fractions(&encounter, &request).unwrap();
        assert_odds(&endings, &fractions, &rules.odds(&encounter, &request).unwrap());
        assert_near(&endings, &rules.sample(&encounter, &request, TRIALS, 1).unwrap());
    }
}

#[test]
fn each_kind_adds_its_own_dice_to_a_roll_in_a_formula() {
    for (formula, twin) in COMPOUNDS {
        let formula = formula.replace("undead.hd", "1");
        let (rules, encounter) = compiled(
            &format!(
                "outcome turned\nroll a = d3 for each undead\nroll b = 2d2 for each undead
                roll c = d2 for each undead\nroll d = d4 for each undead
                roll save = (undead.hd)d2 for each undead\nlet score = {formula}
                action turn {{ rule one: when c + score >= save + 3 then turned; otherwise unaffected }}"
            ),
            "{ hd = 1 }, { hd = 2 }",
        );
        let fractions = rules.fractions(&encounter, &Request::default()).unwrap();
        for (creature, hd) in fractions.undead.iter().zip(1..) {
            let endings = every_ending(|dice| {
                let rolls = [dice.die(3), dice.die(2) + dice.die(2), dice.die(2), dice.die(4)];
                rolls[2] + twin(rolls) >= (0..hd).map(|_| dice.die(2)).sum::<i64>() + 3
            });
            let chance = creature.chance("turned").map(ToString::to_string);
            assert_eq!(chance, endings.get(&true).map(ToString::to_string), "{formula}");
        }
    }
}

/// Tests of the rolls `a` and `b`, of what is left of a budget, and of how many have been turned.
const CONTESTS: [Twin<bool, [i64; 4]>; 7] = [
    ("a < power", |[a, _, power, _]| a < power),
    ("a + turned_so_far >= 4", |[a, _, _, so_far]| a + so_far >= 4),
    ("a is 6 or a * power > 9 + b", |[a, b, power, _]| a == 6 || a * power > 9 + b),
    ("b is not 5 and (a is 1 or a > b)", |[a, b, ..]| b != 5 && (a == 1 || a > b)),
    ("a is power or a > power + turned_so_far", |[a, _, power, n]| a == power || a > power + n),
    ("(if power > 4 then a else b) > power - 2", |[a, b, power, _]| {
        (if power > 4 { a } else { b }) > power - 2
    }),
    ("max(a, power) < b + 2 and b > 1", |[a, b, power, _]| a.max(power) < b + 2 && b > 1),
];

#[test]
fn a_roll_that_is_compared_with_what_changes_has_the_odds_of_every_face() {
    for (test, twin) in CONTESTS {
        // The second rule reads `b` whole, or not at all.
        for (amount, is_rolled) in [("1", false), ("b", true)] {
            let (rules, encounter) = compiled(
                &format!(
                    "outcome turned\noutcome held\nbudget power = 5 once
                    roll a = d6 for each undead\nroll b = d5 for each undead
                    let turned_so_far = count(earlier where outcome is turned)
                    action turn {{
                      rule one: when {test} then turned, spend 2 from power
                      otherwise held, deal {amount} damage
                    }}"
                ),
                "{ hd = 1, count = 2 }",
            );
            let endings = every_ending(|dice| {
                let (mut outcomes, mut turned, mut dealt) = (Vec::new(), 0, 0);
                for _ in 0..2 {
                    let [a, b] = [dice.die(6), dice.die(5)];
                    let is_turned = twin([a, b, 5 - 2 * turned, turned]);
                    turned += i64::from(is_turned);
                    dealt += if is_turned {
                        0
                    } else if is_rolled {
                        b
                    } else {
                        1
                    };
                    outcomes.push(if is_turned { "turned" } else { "held" });
                }
                (outcomes, dealt)
            });
            let request = Request::default();
            let fractions = rules.fractions(&encounter, &request).unwrap();
            assert_odds(&endings, &fractions, &rules.odds(&encounter, &request).unwrap());
        }
    }
}

#[test]
fn a_formula_of_several_rolls_fails_only_if_some_dice_come_to_its_fault() {
    let odds = |test: &str| {
        let (rules, encounter) = compiled(
            &format!(
                "outcome hit\nroll a = d3 for each undead\nroll b = d3 for each undead
                roll c = d3 for each undead
                action turn {{ rule won: when {test} then hit\notherwise unaffected }}"
            ),
            "{ hd = 1 }",
        );
        rules.odds(&encounter, &Request::default()).map_err(|problems| problems.0[0].code)
    };
    assert_eq!(odds("a / (b * c - 4) > 1").err(), Some(rebuke::Code::DivisionByZero));
    assert!(odds("a > 3 and 1 / (b * c - 4) > 1").is_ok());
}

#[test]
fn the_best_of_many_unlike_dice_is_no_great_work() {
    let (rules, encounter) = compiled(
        "outcome hit\nroll ours = max(max(d30, d40), max(d50, d60)) for each undead
        roll theirs = max(max(d30, d40), max(d50, d60)) for each undead
        action turn { rule won: when ours > theirs then hit\notherwise unaffected }",
        "{ hd = 1 }",
    );
    let won = rules.odds(&encounter, &Request::default()).unwrap().affected[1].to_f64();
    assert!((0.48..0.5).contains(&won), "{won}");
}

#[test]
fn states_that_multiply_are_refused_unless_each_budget_is_done_with_in_turn() {
    let odds = |order: &str| {
        let kinds = (1..=7).map(|hd| format!("{{ hd = {hd} }},")).collect::<String>();
        let (rules, encounter) = compiled(
            &format!(
                "outcome hit\nroll strength = d12 for each undead.hd
                budget power = strength for each undead.hd
                action turn {{ {order}\nrule won: when power >= 1 then hit, spend 1 from power
                otherwise unaffected }}"
            ),
            &kinds.repeat(12),
        );
        rules.odds(&encounter, &Request::default())
    };
    assert!(odds("order by undead.hd").is_ok());
    let refusal = odds("").unwrap_err().to_string();
    let ways = refusal.split("more than ").nth(1).unwrap().split(' ').next().unwrap();
    assert!(ways.parse::<u32>().unwrap() < 50_000, "{refusal}");
}

#[test]
fn six_large_rolls_for_each_creature_are_no_great_work() {
    let (rules, encounter) = compiled(
        "outcome hit\nroll ours = 20d6 + d100 + d20 for each undead
        roll theirs = 20d6 + d100 + d20 for each undead
        action turn { rule won: when ours > theirs then hit, deal ours - theirs damage
        rule drawn: when ours is theirs then unaffected\notherwise hit }",
        "{ hd = 1 }",
    );
    let odds = rules.fractions(&encounter, &Request::default()).unwrap();
    let drawn = odds.affected[0].to_f64();
    // The difference has a variance of about 1,850, so about 1 in 120 is a draw.
    assert!((0.008..0.009).contains(&drawn), "{drawn}");
}

#[test]
fn a_roll_that_is_given_stays_out_of_its_sum() {
    let (rules, encounter) = compiled(
        "outcome hit\nroll first = d6 once\nroll second = d6 once\nroll third = d6 once
        action turn { rule won: when first + second > third + 6 then hit\notherwise unaffected }",
        "{ hd = 1 }",
    );
    for (given, chance) in [("first=6", "5/12"), ("second=2", "1/36"), ("third=1", "5/12")] {
        let odds = rules.fractions(&encounter, &Request::default().roll(given)).unwrap();
        assert_eq!(odds.affected[1].to_string(), chance, "{given}");
    }
}

#[test]
fn a_shared_hand_keeps_the_roll_that_sized_it() {
    let (rules, encounter) = compiled(
        "outcome hit\nroll size = d2 once\nroll hand = (size)d2 once
        action turn { rule won: when hand >= 2 and highest_die(hand) is 1 then hit
        otherwise unaffected }",
        "{ hd = 1, count = 2 }",
    );
    let odds = rules.fractions(&encounter, &Request::default()).unwrap();
    assert_eq!(
        odds.affected.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["7/8", "0", "1/8"]
    );
}

#[test]
fn a_sample_keeps_the_roll_that_left_another_with_no_dice() {
    let (rules, encounter) = compiled(
        "outcome hit { lasts 1 round }\nroll size = d2 once\nroll extra = (size - 1)d2 once
        roll vast = 20d1000kl10 once
        action turn { rule won: when extra > 0 then hit\notherwise unaffected
        afterwards vast: when vast > 1 then caster becomes hit }",
        "{ hd = 1, count = 2 }",
    );
    let odds = rules.sample(&encounter, &Request::default(), 200, 1).unwrap();
    assert!(odds.affected[1].to_f64() == 0.0 && odds.affected[2].to_f64() > 0.3);
}

#[test]
fn a_sum_has_only_the_totals_that_its_dice_can_show() {
    let (rules, encounter) = compiled(
        "outcome hit\nroll few = d2 for each undead\nroll many = d2 for each undead
        action turn { rule won: when 1 / (few + 10 * many - 15) > 0 then hit\notherwise unaffected }",
        "{ hd = 1 }",
    );
    let odds = rules.fractions(&encounter, &Request::default()).unwrap();
    assert_eq!(odds.affected[1].to_string(), "1/2");
}

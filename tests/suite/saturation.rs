//! Exact odds try only one of the totals that give a budget more than enough, and lose nothing by it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rebuke::{Encounter, NoFiles, Request, Ruleset, Source};

const STARTS: [&str; 4] = ["first", "first + 2", "first + (0 - 3)", "first + second"];
const SCOPES: [&str; 2] = ["once", "for each undead.hd"];
const TESTS: [&str; 7] = [
    "yes",
    "undead.hd <= power",
    "power + bonus >= 2 * undead.hd",
    "power is 4",
    "power > bonus",
    "first > 5",
    "power + 1 < 6",
];
const EFFECTS: [&str; 7] = [
    "",
    ", spend up to undead.hd from power",
    ", spend undead.hd from power",
    ", spend undead.hd from power then bonus",
    ", spend up to 2 from bonus, spend up to 1 from power",
    ", spend up to second from power",
    ", deal max(0, power) damage",
];
const AFTERWARDS: [&str; 4] = [
    "",
    "afterwards left: when power >= 2 then caster becomes held",
    "afterwards exact: when power is 3 then caster becomes held",
    "afterwards both: when power + bonus < 3 then caster becomes held",
];

/// The exact odds as text, or none if some attempt fails.
fn odds(rules: &str, hit_dice: &[u8]) -> Option<String> {
    let rules = Ruleset::new(&Source::new("rules", rules), &[], &NoFiles).unwrap();
    let undead: String = hit_dice.iter().map(|hd| format!("[[undead]]\nhd = {hd}\n")).collect();
    let fight = Source::new("fight", &format!("[caster]\nlevel = 1\n{undead}"));
    let encounter = Encounter::new(&rules, &fight, &NoFiles).unwrap();
    rules.fractions(&encounter, &Request::default()).ok().map(|odds| format!("{odds:?}"))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    /// No brim is handed down through a product, so with `1 * ` every total is tried.
    #[test]
    fn the_odds_are_those_of_trying_every_total(
        start in prop::sample::select(&STARTS[..]),
        scope in prop::sample::select(&SCOPES[..]),
        [one, two] in prop::array::uniform2(prop::sample::select(&TESTS[..])),
        [this, that] in prop::array::uniform2(prop::sample::select(&EFFECTS[..])),
        afterwards in prop::sample::select(&AFTERWARDS[..]),
        hit_dice in prop::collection::vec(1..4_u8, 1..4),
    ) {
        let afterwards = if scope == "once" { afterwards } else { "" };
        let rules = |factor: &str| format!(
            "outcome turned\noutcome held {{ lasts 1 round }}
            roll first = 2d5 once\nroll second = d4 once
            budget power = {factor}({start}) {scope}\nbudget bonus = {factor}second once
            action turn {{
              rule one: when {one} then turned{this}
              rule two: when {two} then held{that}
              otherwise unaffected
              {afterwards}
            }}"
        );
        prop_assert_eq!(odds(&rules(""), &hit_dice), odds(&rules("1 * "), &hit_dice), "{}", rules(""));
    }
}

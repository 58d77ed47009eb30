//! Tables whose cells are dice or pairs, and whose headings are codes.

use serde_json::json;

use crate::support::{Folder, Ran};

const REACH: &str = "extends ose
table reach (level across) {
  | Level | 2   | 3     | 4 | 5    | 6     | 7   |
  | Dice  | 2D4 | 1d4+1 | 3 | d6–1 | never | d%  |
}
";

fn with(rules: &str, command: &str, level: u32) -> Ran {
    let command = format!("{command} ours.turn --caster 'level {level}' --vs '6 skeletons'");
    Folder::new().write("ours.turn", rules).rebuke(&command)
}

#[test]
fn a_rolled_cell_has_the_odds_of_its_dice() {
    let rules = format!("{REACH}change affected = rolled(reach[caster.level])");
    let odds = |rules: &str, level| with(rules, "odds --json --fractions", level).ok().json();
    for (level, dice) in [(2, "2d4"), (3, "1d4 + 1"), (5, "d6 - 1"), (7, "d100")] {
        let written = format!("extends ose\nchange affected = {dice}");
        assert_eq!(odds(&rules, level)["affected"], odds(&written, level)["affected"], "{dice}");
    }
    assert_eq!(odds(&rules, 4)["affected"], json!(["0", "0", "0", "1", "0", "0", "0"]));
    with(&rules, "run --roll affected=4", 3).ok().says("affected = 4 (d4) + 1 = 5");
    with(&rules, "run", 6).fails_with("not-a-number").complains("`never`");
}

#[test]
fn a_cell_is_rolled_only_by_asking_in_a_roll() {
    let bare = "extends ose\ntable reach (level down) {\n1+ | 2d4\n}\nchange affected = reach[caster.level]";
    with(bare, "run", 2).fails_with("wrong-type").complains("`rolled(...)`");
    with(&format!("{REACH}change cost = rolled(reach[2])"), "run", 2).fails_with("dice-in-formula");
    with("extends ose\nchange affected = rolled(fate)", "run", 2).fails_with("wrong-type");
}

#[test]
fn headings_can_be_codes_with_numbers_in_them() {
    let rules = "extends ose
table result (level across) {
  | Level  | L2 | L3 | L4 |
  | Result | T1 | T2 | D1 |
}
table many (code across) {
  | Code     | T1 | T2 | D1 |
  | Hit Dice | 1  | 2  | 5  |
}
change table many {
  | Code     | T2 |
  | Hit Dice | 3  |
}
change power = many[result[caster.level]]";
    for (level, affected) in [(2, 1), (3, 3), (4, 5)] {
        assert_eq!(
            with(rules, "odds --json --fractions", level).ok().json()["affected"][affected],
            "1"
        );
    }
}

#[test]
fn a_pair_that_a_roll_must_reach_is_not_taken_for_a_fraction() {
    let changed = |cell| format!("extends ose\nchange table turning {{\nLevel | 1\n1 | {cell}\n}}");
    for pair in ["7/11", "10/19", "6/12", "12/6"] {
        with(&changed(pair), "odds", 1).fails_with("odd-cell").complains("`of pairs`");
    }
    for fraction in ["1/2", "1/8", "3/2", "2/3", "7 1/2"] {
        with(&changed(fraction), "odds", 1).ok();
    }
}

#[test]
fn any_fraction_can_be_a_share_and_any_pair_can_be_divided() {
    let rules = |axes: &str, test: &str| {
        format!(
            "extends ose\ntable own (level down){axes} {{\n1+ | 7/12\n}}\nchange succeeds = {test}"
        )
    };
    for (axes, test) in [
        ("", "check >= 12 * own[1]"),
        ("", "check / 12 >= own[1]"),
        (" of pairs", "check >= part(own[1], 1)"),
    ] {
        let odds = with(&rules(axes, test), "odds --json --fractions", 1).ok().json();
        assert_eq!(odds["affected"][0], "5/12", "{test}");
    }
}

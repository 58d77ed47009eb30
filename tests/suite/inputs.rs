//! Kinds of fault that dice and turning tools have shipped, each as a small input and its value.

use serde_json::json;

use crate::support::{Folder, Ran};

/// Checks a variant of `ua` with `rules` in it, and an example of the `undead` and these `lines`.
fn example(rules: &str, undead: &str, lines: &str) -> Ran {
    let text = format!(
        "extends ua\n{rules}\nexample \"it\" {{\ncaster level 3, cha 9\nundead {undead}\n{lines}\n}}\n"
    );
    Folder::new().write("rules.turn", text).rebuke("check rules.turn")
}

/// Runs a rule set of its own, whose action has `lines` in it, against the `undead`.
fn game(command: &str, rules: &str, lines: &str, undead: &str) -> Ran {
    let text = format!(
        "use abilities\noutcome turned \"flees\"\n{rules}\naction turn {{\n{lines}\notherwise unaffected\n}}\n"
    );
    let encounter = format!("caster = {{ level = 1, wis = 2 }}\nundead = [{undead}]");
    let folder = Folder::new();
    folder.write("rules.turn", text).write("crypt.toml", encounter);
    folder.rebuke(&format!("{command} rules.turn crypt.toml --json"))
}

/// The chance that `condition` holds, for a roll `x` of `dice`.
fn chance(dice: &str, condition: &str) -> String {
    let (roll, rule) =
        (format!("roll x = {dice} once"), format!("rule r: when {condition} then turned"));
    let odds = game("odds --fractions", &roll, &rule, "{ hd = 1 }").ok().json();
    odds["affected"][1].as_str().unwrap().to_owned()
}

#[test]
fn a_fraction_is_not_a_whole_number() {
    let undead =
        r#"{ hd = "1/2" }, { hd = "½" }, { hd = 0.5 }, { hd = 1/2 }, { hd = ½ }, { hd = 1 }"#;
    let ran = game("run", "", "rule r: when undead.hd is 1 / 2 then turned", undead);
    assert_eq!(ran.outcomes(), [&["turned"; 5][..], &["unaffected"]].concat());
}

#[test]
fn a_decimal_is_exact() {
    let rule = "rule r: when undead.hd <= power then turned, spend undead.hd from power";
    let ran = game("run", "budget power = 1 once", rule, "{ hd = 0.2, count = 6 }");
    assert_eq!(ran.outcomes(), [&["turned"; 5][..], &["unaffected"]].concat());
}

#[test]
fn numbers_are_not_sorted_as_text() {
    let undead = r#"{ hd = "9" }, { hd = "21" }, { hd = "1/4" }"#;
    for (place, turned) in [2, 0, 1].into_iter().enumerate() {
        let lines =
            format!("order by undead.hd\nrule r: when count(earlier) is {place} then turned");
        let outcomes = game("run", "", &lines, undead).outcomes();
        assert_eq!(outcomes.iter().position(|outcome| outcome == "turned"), Some(turned));
    }
}

#[test]
fn a_modifier_rounds_down() {
    example("let bonus = modifier(caster.charisma)", "ghoul", "expect bonus -1").ok();
}

#[test]
fn a_dash_from_a_book_is_a_minus() {
    assert_eq!(chance("d20", "x − 2 >= 18"), "1/20");
    let table =
        "table t (hd down) {\n| HD | Cell |\n| 1–2 | — |\n| 3–4 | −2 |\n}\nlet cell = t[undead.hd]";
    example(table, "hd 1, 1 hd 4", "expect cell none, -2").ok();
}

#[test]
fn dice_can_be_in_capitals() {
    assert_eq!(chance("2D6", "x is 7"), "1/6");
}

#[test]
fn no_dice_come_to_nothing() {
    assert_eq!(chance("(1 - 1)d6", "x is 0"), "1");
}

#[test]
fn fewer_dice_than_none_are_an_error_at_that_roll() {
    let ran =
        game("run", "roll x = (1 - 2)d6 once", "rule r: when x > 0 then turned", "{ hd = 1 }");
    assert_eq!(ran.fails_with("bad-dice").json()["diagnostics"][0]["line"], 3);
}

#[test]
fn the_odds_know_which_dice_are_kept() {
    // The mean of a roll is the sum of the chances that it reaches each of 1 to 20.
    let undead: Vec<String> = (1..=20).map(|hd| format!("{{ hd = {hd} }}")).collect();
    let rule = "rule r: when x >= undead.hd then turned";
    let odds = game("odds", "roll x = 2d20kh1 once", rule, &undead.join(", ")).ok().json();
    let chances = odds["undead"].as_array().unwrap().iter();
    let mean: f64 = chances.map(|undead| undead["outcomes"]["turned"].as_f64().unwrap()).sum();
    assert!((mean - 553.0 / 40.0).abs() < 1e-9, "{mean}");
}

#[test]
fn tied_dice_are_kept_once_each() {
    // Three of the 64 throws are 4, 2 and 2, which keeps a 6 and not an 8.
    let chances = [2, 3, 4, 5, 6, 7, 8].map(|total| chance("3d4kh2", &format!("x is {total}")));
    assert_eq!(chances, ["1/64", "3/64", "7/64", "3/16", "1/4", "15/64", "5/32"]);
}

#[test]
fn percentile_dice_run_from_1_to_100() {
    assert_eq!(chance("d%", "x >= 1 and x <= 100"), "1");
    assert_eq!(chance("d%", "x is 1 or x is 100"), "1/50");
}

#[test]
fn hit_points_are_not_hit_dice() {
    example("", "hd 2d8+6, 1 hd 4+1", "expect undead.hd 2, 4").ok();
    game("run", "", "", "{ hd = \"22 (5d8)\" }").fails_with("bad-value");
}

#[test]
fn overlapping_rows_are_an_error_that_marks_both() {
    let table = "table t (hd down) {\n| HD | Cell |\n| 1-3 | 1 |\n| 3-4 | 2 |\n}";
    let ran = game("run", table, "rule r: when t[undead.hd] is 1 then turned", "{ hd = 3 }");
    let labels = &ran.fails_with("overlapping-keys").json()["diagnostics"][0]["labels"];
    assert_eq!([&labels[0]["line"], &labels[1]["line"]], [6, 5]);
}

#[test]
fn off_the_end_of_a_table_is_an_error() {
    let table = "table t (wisdom down) {\n| Wis | Bonus |\n| 3-8 | -1 |\n| 9+ | 0 |\n}";
    game("run", table, "rule r: when t[caster.wisdom] is 0 then turned", "{ hd = 1 }")
        .fails_with("off-table");
}

#[test]
fn a_range_that_became_a_date_is_an_error_that_says_so() {
    let table = "table t (hd down) {\n| HD | Cell |\n| 03-Apr | 1 |\n}";
    game("run", table, "rule r: when t[undead.hd] is 1 then turned", "{ hd = 3 }")
        .fails_with("date-as-key")
        .says("it was probably `3-4`");
}

/// The stats that `rules` find in a 5e monster with one special ability.
fn with_trait(rules: &str, name: &str) -> serde_json::Value {
    let monsters =
        json!([{"name": "Zz", "hit_dice": "5d8", "special_abilities": [{"name": name}]}]);
    let folder = Folder::new();
    folder.write("5e.json", monsters.to_string());
    let ran = folder.rebuke(&format!("bestiary {rules} --bestiary 5e.json --json")).ok();
    assert_eq!(ran.stderr, "");
    ran.json()["monsters"].as_array().unwrap().last().unwrap()["stats"].clone()
}

#[test]
fn a_trait_is_found_only_by_its_whole_name() {
    assert_eq!(with_trait("srd51", "Sneak Attack (1/Turn)"), json!({}));
    assert_eq!(with_trait("ua", "Sneak Attack (1/Turn)"), json!({"hd": 5}));
}

#[test]
fn one_games_stat_is_not_anothers() {
    assert_eq!(with_trait("srd51", "Turn Resistance"), json!({"turn_advantage": true}));
    assert_eq!(with_trait("ua", "Turn Resistance"), json!({"hd": 5}));
}

#[test]
fn a_table_can_be_pasted_with_tabs_or_as_markdown() {
    let tabs =
        "What Clerics Need\n\nUndead HD\tClr 1\tClr 2\n<1 HD\t10\t7\n1 HD\t13\t10\n3-4 HD\t-\t16\n";
    let markdown = "| Undead HD | Clr 1 | Clr 2 |\n|:---|:-:|--:|\n| <1 HD | 10 | 7 |\n\
        | 1 HD | 13 | 10 |\n| 3-4 HD | - | 16 |\n";
    let open = "Undead HD | Clr 1 | Clr 2\n--- | --- | ---\n<1 HD | 10 | 7\n1 HD | 13 | 10\n3-4 HD | - | 16\n";
    for rows in [tabs, markdown, open] {
        let rules = format!(
            "table t (hd down, level across) {{\n{rows}}}\nlet cell = t[hd: undead.hd, level: 1]"
        );
        example(&rules, "hd 1/2, 1 hd 1, 1 hd 4", "expect cell 10, 13, none").ok();
    }
}

#[test]
fn a_heading_that_compares_is_understood_or_refused() {
    let table = |low: &str, high: &str| {
        let rows = format!("| {low} | 1 |\n| {high} | 2 |");
        let rules = format!("table t (hd down) {{\n{rows}\n}}\nlet cell = t[undead.hd]");
        example(&rules, "hd 1, 1 hd 4, 1 hd 5, 1 hd 9", "expect cell 1, 1, 2, 2")
    };
    table("fewer than 5", "at least 5").ok();
    table("no more than 4", "greater than 4").ok();
    table("at most 4", "5 or over").ok();
    for unclear in ["5 or better", "not under 5", "larger than 4", "1,500"] {
        table("0-4", unclear).fails_with("bad-key");
    }
}

#[test]
fn the_first_row_of_a_table_of_words_is_no_title() {
    for [first, last] in [["yes", "no"], ["T", "T"]] {
        let rows = format!("| skeleton | {first} |\n| zombie | {last} |");
        let rules = format!("table t (kind down) {{\n{rows}\n}}\nlet cell = t[undead.kind]");
        example(&rules, "skeleton, zombie", &format!("expect cell {first}, {last}")).ok();
    }
}

#[test]
fn a_second_ghoul_is_one_more() {
    example("", "a ghoul at 10 and a second ghoul at 20", "expect undead.distance 10, 20").ok();
}

#[test]
fn a_unit_has_its_english_plural() {
    let rules = "unit century = 100 rounds\noutcome buried { lasts 2 centuries }";
    game("run", rules, "rule r: when yes then buried", "{ hd = 1 }").ok();
}

#[test]
fn yes_can_be_on_offer_only_sometimes() {
    for (level, outcome) in [(1, "turned"), (2, "unaffected")] {
        let choice =
            format!("choice c = yes or no once, default no, yes when caster.level >= {level}");
        let ran = game("run --choose c=yes", &choice, "rule r: when c then turned", "{ hd = 1 }");
        assert_eq!(ran.ok().outcomes(), [outcome]);
    }
}

#[test]
fn a_table_that_is_pasted_the_wrong_way_round_is_refused() {
    let check = |rows: &str| {
        let rules = format!("extends ose\nchange table turning {{\n{rows}\n}}");
        Folder::new().write("ours.turn", rules).rebuke("check ours.turn")
    };
    check("| Hit Dice | Level 3 |\n| 4 | 10 |").fails_with("wrong-axis");
    check("| Level | 4 HD |\n| 3 | 10 |").ok();
}

#[test]
fn a_game_that_is_extended_by_its_everyday_name_is_named() {
    Folder::new()
        .write("ours.turn", "extends bx")
        .rebuke("check ours.turn")
        .complains("called `ose`");
}

#[test]
fn taking_in_another_type_is_no_unused_stat() {
    let rules = "extends srd51\nstat undead.type = undead or fiend, default undead";
    Folder::new().write("ours.turn", rules).rebuke("check ours.turn --deny-warnings").ok();
}

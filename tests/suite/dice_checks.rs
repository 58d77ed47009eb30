//! The dice-aware checks: what they find, what they leave alone, and that their witnesses are real.

use rebuke::{Diagnostic, NoFiles, Source};

use crate::support::{Folder, files_in, project};

const BASICS: &str = "use abilities\noutcome turned \"flees\"\nroll check = d20 for each undead\n";

/// `BASICS` and `definitions`, with an action of these lines.
fn rules(definitions: &str, lines: &str) -> String {
    format!("{BASICS}{definitions}\naction turn {{\n{lines}\notherwise unaffected\n}}\n")
}

fn warnings(text: &str) -> Vec<Diagnostic> {
    let checked = rebuke::check(&Source::new("rules.turn", text), &NoFiles);
    assert!(checked.runnable, "{text}\n{:?}", rebuke::Problems(checked.diagnostics));
    let mut found = checked.diagnostics;
    // Only the command line spells a reproduction out as a command.
    if found.iter().any(|problem| problem.reproduction.is_some()) {
        let printed =
            Folder::new().write("rules.turn", text).rebuke("check rules.turn --json").json();
        for (problem, printed) in found.iter_mut().zip(printed["diagnostics"].as_array().unwrap()) {
            problem.help = printed["help"].as_str().map(str::to_owned);
        }
    }
    found.retain(|problem| problem.code != "unused");
    found
}

/// Asserts each warning's code and the text that it marks, which must be in the main file.
#[track_caller]
fn finds(text: &str, expected: &[(&str, &str)]) -> Vec<Diagnostic> {
    let found = warnings(text);
    let marks: Vec<_> =
        found.iter().map(|it| (it.code.as_str(), it.span().unwrap().text())).collect();
    assert_eq!(marks, expected, "{text}\n{:?}", rebuke::Problems(found.clone()));
    assert!(
        found.iter().all(|it| !it.is_error() && it.span().unwrap().source.name() == "rules.turn")
    );
    found
}

/// The arguments of the command at the end of a warning's help.
fn witness(warning: &Diagnostic) -> &str {
    warning.help.as_ref().unwrap().lines().last().unwrap().strip_prefix("rebuke ").unwrap()
}

/// Asserts one warning, and that its command fails in just that way. Gives the command.
#[track_caller]
fn can_fail(text: &str, code: &str, marked: &str) -> String {
    let found = finds(text, &[(code, marked)]);
    let message = found[0].message.strip_prefix("an attempt can fail: ").unwrap();
    Folder::new()
        .write("rules.turn", text)
        .rebuke(witness(&found[0]))
        .fails_with(code)
        .complains(message);
    witness(&found[0]).to_owned()
}

#[test]
fn every_shipped_rule_set_and_house_rule_is_clean_as_a_copy() {
    for path in [files_in("rulesets", "turn"), files_in("examples", "turn")].concat() {
        if !path.starts_with(project("rulesets/shared")) {
            finds(&std::fs::read_to_string(path).unwrap(), &[]);
        }
    }
}

#[test]
fn onn_without_its_allow_lines_has_its_edges_and_two_cells_out_of_reach() {
    let text = std::fs::read_to_string(project("rulesets/onn.turn")).unwrap();
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().starts_with("allow ")).collect();
    let (text, off, cell) = (lines.join("\n"), "off-table", ("unreachable-cell", "22"));
    let scores = [(off, "caster.wisdom"), (off, "caster.charisma")];
    let found =
        finds(&text, &[scores, [cell, cell], [(off, "row"), (off, "caster.level")]].concat());
    let folder = Folder::new();
    for warning in found.iter().filter(|warning| warning.code.as_str() == off) {
        folder.write("rules.turn", &text).rebuke(witness(warning)).fails_with(off);
    }
}

#[test]
fn a_dash_or_a_code_in_arithmetic_is_shown() {
    let table = "table needs (hd across) {\n| HD | <2 | 2-5 | >5 |\n| N | T | 9 | - |\n}\nlet needed = needs[undead.hd]";
    let guarded =
        "rule easy: when needed is T then turned\nrule beaten: when check >= needed then turned";
    assert!(can_fail(&rules(table, guarded), "not-a-number", "needed").contains("hd 6"));
    finds(&rules(table, &format!("targets where needed is not none\n{guarded}")), &[]);
}

#[test]
fn a_division_by_zero_comes_with_its_dice() {
    let line = "rule odd: when 60 / (check - 13) > 9 then turned";
    let command = can_fail(&rules("", line), "division-by-zero", "(check - 13)");
    assert_eq!(command, r#"run rules.turn --caster "level 1" --vs "hd 1" --roll check=13"#);
    let line = "rule odd: when check > caster.level / floor(undead.hd) or check > 0 then turned";
    assert!(can_fail(&rules("", line), "division-by-zero", "floor(undead.hd)").contains("hd 1/2"));
}

#[test]
fn a_failure_is_found_behind_conditions_choices_and_other_actions() {
    let text =
        "extends ua\nchange action dispel { change result = original + 4 / (caster.level - 7) }";
    let command = can_fail(text, "division-by-zero", "(caster.level - 7)");
    assert!(command.contains("--action dispel") && command.contains("is turned"), "{command}");
    let text = "extends ua\nchange action turn {
      rule push before routed: when press is hold and check == 20 then frozen, spend 2 * cost from power\n}";
    assert!(can_fail(text, "overspend", "2 * cost").contains("--choose press=hold"));
}

#[test]
fn overspending_may_take_several_creatures() {
    let text =
        rules("budget power = 3 once", "rule hit: when check > 5 then turned, spend 1 from power");
    assert_eq!(can_fail(&text, "overspend", "1").matches("--vs").count(), 4);
    let text = "extends ua\nchange action turn { remove require attempts }";
    can_fail(text, "overspend", "turn");
}

#[test]
fn fewer_than_no_dice_are_found_in_rolls_and_durations() {
    let line = "rule hit: when check + extra > 12 then turned";
    let text = rules("roll extra = (modifier(caster.charisma))d6 once", line);
    assert!(can_fail(&text, "bad-dice", "(modifier(caster.charisma))d6").contains("charisma 9"));
    let text = "extends ua\nchange roll flight_rounds = (caster.level - 2)d4 once";
    can_fail(text, "bad-dice", "(caster.level - 2)d4");
}

#[test]
fn what_no_table_will_see_is_left_alone() {
    let table = "table bonus (level across) {\n| Level | 1-10 | 11-20 |\n| Bonus | 0 | 1 |\n}";
    finds(&rules(table, "rule hit: when check + bonus[caster.level] > 9 then turned"), &[]);
    finds(
        &rules("roll many = (20 * caster.level)d6 once", "rule hit: when many > 9 then turned"),
        &[],
    );
    finds(&rules("", "rule hit: when check * caster.level / undead.hd > 9 then turned"), &[]);
}

#[test]
fn a_hidden_rule_is_proved_through_names_and_sums() {
    for hidden in
        ["margin >= 5", "result >= dc + 5 and undead.hd > 2", "dc - result < -1/2", "margin == 3"]
    {
        let text =
            format!("extends ua\nchange action turn {{ rule late: when {hidden} then turned }}");
        let found = finds(&text, &[("hidden-rule", hidden)]);
        assert!(found[0].message.contains("because `held` comes first"), "{}", found[0].message);
    }
    let lines = "rule low: when check < 8 then unaffected\nrule high: when check > 7 then turned";
    let found = finds(
        &rules("", &format!("{lines}\nrule last: when undead.hd > 2 then turned")),
        &[("hidden-rule", "undead.hd > 2")],
    );
    assert!(found[0].message.contains("`low` and `high` come first"));
}

#[test]
fn a_rule_that_can_apply_or_is_switched_off_is_left_alone() {
    finds("extends ua\nchange action turn { rule near: when margin >= -1 then frozen }", &[]);
    finds("extends ua\nchange action turn { rule huge: when undead.hd > 250 then frozen }", &[]);
    finds("extends ua\nlet harsh = no\nchange action turn { rule r: when harsh then frozen }", &[]);
    finds("extends ua\nchange cost = 0", &[]);
    // `held` is out of reach in the new action alone.
    finds(
        "extends ua\naction rout extends turn { change rout_margin = 0\nchange press = drive_off }",
        &[],
    );
}

#[test]
fn impossible_conditions_and_outcomes_are_proved() {
    finds(
        &rules("", "rule crit: when check > 20 then turned"),
        &[("impossible-rule", "check > 20")],
    );
    let lines =
        "targets where undead.distance <= 30\nrule far: when undead.distance > 40 then turned";
    finds(&rules("", lines), &[("impossible-rule", "undead.distance > 40")]);
    let lines = "require odd: caster.level < 1 else \"no\"\nrule hit: when check > 9 then turned";
    finds(&rules("", lines), &[("impossible-rule", "turn")]);
    let line = "rule hit: when check > 9 then (if check < 5 then slain else turned)";
    finds(&rules("outcome slain { final }", line), &[("unreachable-outcome", "slain")]);
}

#[test]
fn a_condition_that_always_fails_is_one_finding() {
    let lines = "rule a: when check / (caster.level - caster.level) > 1 then turned\nrule b: when check > 3 then turned";
    can_fail(&rules("", lines), "division-by-zero", "(caster.level - caster.level)");
}

#[test]
fn a_cell_is_out_of_reach_only_if_nothing_else_affects_the_creature() {
    let table = "table needs (level across) {\n| Level | 1 | 2 | 3+ |\n| Needs | 22 | 22 | 9 |\n}";
    let line = "rule hit: when check + caster.level >= needs[caster.level] then turned";
    finds(&rules(table, line), &[("unreachable-cell", "22")]);
    finds(&rules(table, &format!("{line}\nrule natural: when check == 20 then turned")), &[]);
    let table = "table most (roll across) {\n| Roll | 1-10 | 11-20 | 21+ |\n| HD | 1 | 3 | 5 |\n}";
    finds(
        &rules(table, "rule hit: when undead.hd <= most[check] then turned"),
        &[("unreachable-cell", "21+")],
    );
}

#[test]
fn a_variant_hears_of_what_it_causes_at_its_own_change() {
    finds("extends onn\nchange range = 60", &[]);
    finds("extends ose\nchange succeeds = check >= needed", &[("not-a-number", "needed")]);
    let found = finds("extends onn\nchange check = 2d6", &[("unreachable-cell", "2d6")]);
    assert!(found[0].labels.iter().any(|label| label.span.text() == "19"));
    finds("extends onn\nallow unreachable-cell \"meant\"\nchange check = 2d6", &[]);
    finds("extends onn\nchange turnable = yes", &[("not-a-number", "yes")]);
}

#[test]
fn only_a_half_that_changes_a_roll_is_an_unrounded_dc() {
    let found = finds(
        "extends pf1e\nchange dc = 10 + caster.level / 2",
        &[("unrounded-dc", "caster.level / 2")],
    );
    assert_eq!(found[0].message, "at level 5 this needs 13, not 12");
    let saves = |test: &str| {
        rules(
            "",
            &format!(
                "rule saved: when {test} then unaffected\nrule rest: when undead.hd < 9 then turned"
            ),
        )
    };
    for test in ["check >= 10 + caster.level / 2", "10 + caster.level / 2 - check <= 0"] {
        let found = finds(&saves(test), &[("unrounded-dc", "caster.level / 2")]);
        assert_eq!(found[0].message, "at level 5 this needs 13, not 12");
    }
    for test in [
        "check > 10 + caster.level / 2",
        "check >= 10 + ceil(caster.level / 2)",
        "undead.hd > caster.level / 2",
        "check >= 10 + 2 * caster.level / 2",
    ] {
        finds(&saves(test), &[]);
    }
}

#[test]
fn a_higher_level_that_does_worse_is_shown_with_both_chances() {
    let text = "extends ose\nchange table turning {\n| Level | 4 |\n| 5 | 11 |\n}";
    let found = warnings(text);
    let worse = found.iter().find(|warning| warning.code.as_str() == "higher-level-worse").unwrap();
    let labels: Vec<_> = worse.labels.iter().map(|it| (it.span.text(), it.text.as_str())).collect();
    assert_eq!(
        labels,
        [("11", "affected 8.33% of the time at level 5"), ("9", "but 27.78% at level 4")]
    );
    Folder::new().write("rules.turn", text).rebuke(witness(worse)).ok().says("8.33%");
    let text = "extends ua\nchange result = check - level";
    finds(text, &[("higher-level-worse", "check - level")]);
}

#[test]
fn a_mishap_that_grows_rarer_with_level_is_not_doing_worse() {
    let lines = "rule hit: when check + caster.level >= 18 + undead.hd then turned
      rule fumble: when check + caster.level < 9 then enraged";
    finds(&rules("outcome enraged \"attacks\"", lines), &[]);
}

#[test]
fn rules_built_to_be_hard_are_given_up_on_in_silence() {
    let flags: String =
        (0..40).map(|n| format!("stat undead.f{n} = yes or no, default no\n")).collect();
    let sum: String = (0..40).map(|n| format!("(if undead.f{n} then 2 else 0) + ")).collect();
    // No sum of twos is 41, but a proof would have to try each way that they can fall.
    finds(&rules(&flags, &format!("rule odd: when {sum}0 == 41 then turned")), &[]);
    let doubling: String = (1..60)
        .map(|n| format!("let x{n} = if check > {} then x{m} else 1 / x{m}\n", n % 20, m = n - 1))
        .collect();
    let text =
        rules(&format!("let x0 = undead.hd\n{doubling}"), "rule deep: when x59 > 1 then turned");
    finds(&text, &[]);
}

#[test]
fn a_rolled_cell_can_show_any_total() {
    let table = "table pool (level across) {\n| Level | 1-3 | 4+ |\n| Dice | 2d4 | 3d6+1 |\n}";
    let roll = format!("{table}\nroll strength = rolled(pool[caster.level]) once");
    finds(&rules(&roll, "rule hit: when undead.hd <= 3 and strength >= 5 then turned"), &[]);
}

#[test]
fn text_is_the_same_however_it_is_spelt() {
    let line =
        r#"rule both: when undead.kind is "Bone Lord" and undead.kind is "bone-lord" then turned"#;
    finds(&rules("", line), &[]);
    let pick = "let foe = if caster.level > 3 then \"Ghoul\" else \"Wight\"";
    let line = r#"rule both: when undead.kind is "ghoul" and undead.kind is foe then turned"#;
    finds(&rules(pick, line), &[]);
    let lines = "rule a: when undead.kind is \"Ghoul\" then turned\nrule b: when undead.kind is \"ghoul\" then turned";
    finds(&rules("", lines), &[("hidden-rule", "undead.kind is \"ghoul\"")]);
}

#[test]
fn a_cell_that_another_action_can_meet_is_within_reach() {
    let table = "table needs (level across) {\n| Level | 1 | 2+ |\n| Needs | 22 | 9 |\n}";
    let text = rules(table, "rule hit: when check >= needs[caster.level] then turned");
    finds(&text, &[("unreachable-cell", "22")]);
    let harder = "action strive {\nrule hit: when check + 5 >= needs[caster.level] then turned\notherwise unaffected\n}";
    finds(&format!("{text}{harder}"), &[]);
}

#[test]
fn a_part_of_a_fact_is_not_worked_out_alone() {
    let table = "table bonus (hd across) {\n| HD | <3 | 3+ |\n| Bonus | 0 | 1 |\n}";
    let line =
        "rule hit: when check - caster.level >= 9 + total(bonus[this.hd] among undead) then turned";
    finds(&rules(table, line), &[("higher-level-worse", "turn")]);
    let line = "rule hit: when any(undead where wave >= this.hd + caster.level / 2) then turned";
    let found = warnings(&rules("roll wave = d20 once", line));
    assert!(found.iter().all(|warning| warning.code.as_str() == "higher-level-worse"));
}

#[test]
fn a_reproduction_is_data_that_the_help_spells_out() {
    let text = rules("", "rule odd: when 60 / (check - 13) > undead.hd then turned");
    let found = finds(&text, &[("division-by-zero", "(check - 13)")]);
    let shown = found[0].reproduction.as_ref().unwrap();
    assert_eq!((&*shown.ruleset, &shown.action), ("rules.turn", &None));
    assert_eq!((&*shown.caster, &shown.undead[..]), ("level 1", &["hd 1".to_owned()][..]));
    assert_eq!(format!("{:?}", shown.presets), r#"[Roll("check=13")]"#);
}

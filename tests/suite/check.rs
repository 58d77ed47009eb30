//! `rebuke check`: its warnings, `allow`, and its flags.

use std::io::{BufRead, BufReader};
use std::sync::mpsc;
use std::time::Duration;

use crate::support::{Folder, files_in};

/// Each problem in `ours.turn`, as its line and its code.
fn found_in(folder: &Folder) -> Vec<String> {
    let json = folder.rebuke("check --json ours.turn").json();
    let problems = json["diagnostics"].as_array().unwrap().iter();
    problems.map(|found| format!("{} {}", found["line"], found["code"].as_str().unwrap())).collect()
}

fn found(text: &str) -> Vec<String> {
    found_in(Folder::new().write("ours.turn", text))
}

const NOTHING: [&str; 0] = [];
const ACTION: &str = "action turn { otherwise unaffected }\n";

#[test]
fn every_problem_comes_in_one_run_in_order() {
    let text = "extends ua\n\
        change dc = original - penatly\n\
        let penalty = 2\n\
        let spare = 4\n\
        budgte grace = 3 once\n\
        change range = grace x 10\n\
        change outcome frozen { broken by atack }\n\
        example \"one\" {\n  caster level 1\n  expcet dc 1\n}\n";
    let expected = [
        "2 unknown-name",
        "4 unused",
        "5 unknown-keyword",
        "6 wrong-operator",
        "7 misspelt-event",
        "10 unknown-command",
    ];
    assert_eq!(found(text), expected);
}

#[test]
fn a_lost_name_is_one_error_and_hides_no_other() {
    let text = "let = 2\nlet range = 3\nlet a = bonus + rnage\n";
    assert_eq!(found(text), ["1 syntax", "3 unknown-name"]);
}

#[test]
fn a_name_that_is_lost_or_has_a_misspelt_owner_is_one_error() {
    assert_eq!(found("let = 2\nlet ranger = 3\nlet a = range + ranger\n"), ["1 syntax"]);
    assert_eq!(found("stat casterr.zeal = number\nlet a = caster.zeal\n"), ["1 unknown-name"]);
}

#[test]
fn a_mistake_that_several_examples_meet_is_reported_once() {
    let shipped = std::fs::read_to_string(crate::support::project("rulesets/srd35.turn")).unwrap();
    let slipped = shipped.replacen("| -2  | -1  |", "| -2  | 1-  |", 1);
    let errors = found(&slipped).into_iter().filter(|found| found.ends_with("not-a-number"));
    assert_eq!(errors.count(), 1);
}

#[test]
fn only_the_top_of_an_unused_chain_is_reported() {
    let text = "extends ua\nroll luck = d6 once\nlet lucky = luck > 3\nstat undead.old = yes or no\n\
        outcome dazed\ntable t (n across) {\n| 1 | 2 |\n| 3 | 4 |\n}\n";
    assert_eq!(found(text), ["3 unused", "4 unused", "5 unused", "6 unused"]);
}

#[test]
fn a_change_that_changes_nothing_is_reported() {
    assert_eq!(found("extends ua\nchange range = 30\nchange in_range = yes\n"), ["2 unused"]);
}

#[test]
fn nothing_is_unused_in_a_file_for_use_or_in_a_parent() {
    assert_eq!(found("let spare = 1\noutcome dazed\nbudget power = 3 once\n"), NOTHING);
    let folder = Folder::new();
    folder.write("base.turn", format!("let spare = 1\n{ACTION}"));
    assert_eq!(found_in(folder.write("ours.turn", "extends \"base.turn\"\n")), NOTHING);
}

#[test]
fn an_outcome_that_only_a_table_gives_is_used() {
    let text = "outcome turned\ntable fate (level across) {\n| 1 | 2+ |\n| unaffected | turned |\n}\n\
        action turn { otherwise fate[caster.level] }\n";
    assert_eq!(found(text), NOTHING);
}

#[test]
fn events_of_ones_own_are_no_slips() {
    let events =
        |events: &str| found(&format!("outcome held {{ lasts 1 rounds; broken by {events} }}\n"));
    assert_eq!(events("wound or daylight or dawn or bell1 or bell2 or pray"), NOTHING);
    for slip in ["attacked", "moving", "damge", "sunrise or sunrsie"] {
        assert_eq!(events(slip), ["1 misspelt-event"], "{slip}");
    }
}

#[test]
fn a_rule_below_otherwise_is_reported() {
    let text = "outcome turned\naction turn {\n  otherwise unaffected\n  rule weak: when undead.hd < caster.level then turned\n}\n";
    assert_eq!(found(text), ["4 misplaced"]);
}

#[test]
fn gaps_are_told_from_headings_that_are_meant_to_be_apart() {
    let table = |keys: &str| {
        let cells = " - |".repeat(keys.split('|').count());
        found(&format!("table t (n across) {{\n| N | {keys} |\n| Value |{cells}\n}}\n"))
    };
    for keys in ["4 | 6 | 8 | 10 | 12", "1/4 | 1/2 | 1 | 2", "<1 | 1 | 2-3 | >3", "1 | 2 | 4 | 8"] {
        assert_eq!(table(keys), NOTHING, "{keys}");
    }
    for keys in ["1 | 2 | 3 | 5", "1-2 | 4", "<3 | >3"] {
        assert_eq!(table(keys), ["2 table-gap"], "{keys}");
    }
}

/// Spoils each number of a table that steps by 3 in turn.
#[test]
fn any_one_odd_cell_is_found_and_no_other_is_blamed() {
    for spoilt in 0..20 {
        let cell = |at: usize| 13 + 3 * (at / 5) - 3 * (at % 5) + if at == spoilt { 30 } else { 0 };
        let row = |row: usize| {
            let cells: String =
                (0..5).map(|column| format!(" {} |", cell(5 * row + column))).collect();
            format!("| {row} |{cells}\n")
        };
        let rows: String = (0..4).map(row).collect();
        let text =
            format!("table t (hd down, level across) {{\n| HD | 1 | 2 | 3 | 4 | 5 |\n{rows}}}\n");
        assert_eq!(found(&text), [format!("{} odd-cell", 3 + spoilt / 5)], "{text}");
    }
}

#[test]
fn a_house_rule_may_change_one_cell() {
    let text = "extends onn\nchange table turning {\n| HD | Clr 2 |\n| 2 HD | 12 |\n}\n";
    assert_eq!(found(text), NOTHING);
}

#[test]
fn allow_silences_one_code_in_one_place() {
    let text = format!("allow unused \"for variants\"\nlet a = 1\nlet b = 2\n{ACTION}");
    assert_eq!(found(&text), ["3 unused"]);
    let row = "table t (n down) {\n| 1-2 | 1 |\n  allow table-gap \"no such score\"\n| 4-5 | 2 |\n| 7+ | 3 |\n}\n";
    assert_eq!(found(row), ["5 table-gap"]);
}

#[test]
fn an_allow_that_does_nothing_is_reported() {
    let folder = Folder::new();
    for (lines, words) in [
        ("allow unsued \"x\"\nlet a = 1", "did you mean `unused`?"),
        ("allow unused \" \"\nlet a = 1", "gives no reason"),
        ("allow unknown-name \"x\"\nlet a = b", "an error cannot be allowed"),
        ("allow table-gap \"x\"", "silences nothing"),
    ] {
        folder.write("ours.turn", format!("{lines}\n{ACTION}"));
        folder.rebuke("check ours.turn").complains("warning: bad-allow").complains(words);
    }
}

#[test]
fn a_parents_idle_allow_is_not_the_variants_fault() {
    let folder = Folder::new();
    folder.write("base.turn", format!("allow unused \"for variants\"\nlet a = 1\n{ACTION}"));
    assert_eq!(
        found_in(folder.write("ours.turn", "extends \"base.turn\"\ncard a \"A\"\n")),
        NOTHING
    );
}

#[test]
fn warnings_fail_only_when_denied() {
    let folder = Folder::new();
    folder.write("ours.turn", format!("let a = 1\n{ACTION}"));
    folder.rebuke("check ours.turn").ok().says("ours.turn: 1 warning");
    folder.rebuke("check --deny-warnings ours.turn").exits(1).says("ours.turn: 1 error");
    assert_eq!(folder.rebuke("check --json ours.turn").ok().json()["checked"][0]["warnings"], 1);
}

#[test]
fn fix_mends_what_is_certain_and_keeps_line_ends() {
    let folder = Folder::new();
    folder.write("base.turn", "let a = 2 x 3\n");
    folder.write(
        "ours.turn",
        "extends \"base.turn\"\r\nlet b: a = 6 && a => 1\r\nlet c = aa\r\nchange a = a x 2 # é\r\n",
    );
    folder.rebuke("check ours.turn").exits(1).says("`rebuke check --fix` can mend 3 problems");
    folder
        .rebuke("check --fix ours.turn")
        .fails_with("unknown-name")
        .says("7 mistakes mended, 1 error");
    assert_eq!(folder.read("base.turn"), "let a = 2 * 3\n");
    let mended = "extends \"base.turn\"\r\nlet b = a is 6 and a >= 1\r\nlet c = aa\r\nchange a = original * 2 # é\r\n";
    assert_eq!(folder.read("ours.turn"), mended);
}

#[test]
fn an_encounter_is_checked_without_dice() {
    let folder = Folder::new();
    let encounter =
        |stats: &str| format!("[caster]\nlevel = 3\n{stats}\n[[undead]]\nkind = \"ghoul\"\n");
    folder.write("good.toml", encounter("charisma = 12")).write("bad.toml", encounter(""));
    folder.write("thief.toml", encounter("charisma = 12\nclass = \"thief\"\nwisdom = 9"));
    folder.rebuke("check ua good.toml").ok().says("good.toml under ua: no problems");
    folder
        .rebuke("check ua bad.toml")
        .fails_with("missing-stat")
        .says("bad.toml under ua: 1 error");
    folder.rebuke("check onn thief.toml").fails_with("refused");
    folder.rebuke("check good.toml").fails_with("bad-flag");
}

#[test]
fn watch_sees_a_parent_saved_by_renaming() {
    let folder = Folder::new();
    folder.write("ours.turn", "extends \"base.turn\"\n");
    let mut child = folder.command("check --watch ours.turn").spawn().unwrap();
    let (stdout, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
    std::thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
    let mut verdicts = std::iter::from_fn(|| lines.recv_timeout(Duration::from_mins(1)).ok())
        .filter(|line| line.starts_with("ours.turn"));
    let mut seen = vec![verdicts.next()];
    for text in ["let a = 1\n", "let a = b + c\n"] {
        folder.write("draft", text);
        std::fs::rename(folder.path("draft"), folder.path("base.turn")).unwrap();
        seen.push(verdicts.next());
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let seen: Vec<String> = seen.into_iter().flatten().collect();
    assert_eq!(seen, ["ours.turn: 1 error", "ours.turn: no problems", "ours.turn: 2 errors"]);
}

#[test]
fn no_table_that_ships_raises_an_alarm_as_a_plain_copy() {
    for path in files_in("rulesets", "turn") {
        // Without the rest of the file, only the tables are checked, which is quick.
        let text = std::fs::read_to_string(&path).unwrap().replace("allow ", "# allow ");
        let tables =
            text.split("\ntable ").skip(1).map(|rest| rest.split_inclusive('}').next().unwrap());
        let tables: String = tables.map(|table| format!("table {table}\n")).collect();
        assert_eq!(found(&tables), NOTHING, "{}", path.display());
    }
}

#[test]
fn a_warning_never_hides_a_failing_example() {
    let example = |name| {
        format!("example \"{name}\" {{\ncaster level 2, cha 10\nundead ghoul\nexpect dc 1\n}}\n")
    };
    let rules = "change dc = original + 1 / (caster.level - 2)\n";
    let folder = Folder::new();
    for allow in ["", "allow division-by-zero \"no such cleric\"\n"] {
        folder.write(
            "ours.turn",
            format!("extends ua\n{allow}{rules}{}{}", example("a"), example("b")),
        );
        let ran = folder.rebuke("check ours.turn").fails_with("division-by-zero").says("1 error");
        assert!(!ran.stdout.contains("passed"), "{}", ran.stdout);
    }
}

#[test]
fn another_actions_warning_never_hides_an_encounters_error() {
    let folder = Folder::new();
    let action =
        |name| format!("action {name} {{ targets where share > 1; otherwise unaffected }}\n");
    let share = "let top = 1\nlet share = 1 / (top - undead.hd)\n";
    folder.write("ours.turn", format!("{share}{}{}", action("turn"), action("again")));
    folder.write("crypt.toml", "caster.level = 1\nundead.hd = 1\n");
    folder
        .rebuke("check ours.turn crypt.toml")
        .exits(1)
        .says("crypt.toml under ours.turn: 1 error");
}

#[test]
fn lines_that_a_variant_replaced_raise_no_warning() {
    let folder = Folder::new();
    let base = "outcome turned { lasts 2 rounds; broken by sunrsie }\nroll check = d6 once\n\
        table needs (level across) {\n| Level | 1 | 2+ |\n| Needs | 5 | 3 |\n}\n\
        let needed = needs[caster.level]\nlet succeeds = check >= needed\n\
        action turn { rule hit: when succeeds then turned; otherwise unaffected }\n";
    let variant = "extends \"base.turn\"\nchange outcome turned { broken by sunrise }\n\
        change table needs {\n| Level | 1 |\n| Needs | 5, 6 |\n}\n\
        change succeeds = check >= part(needed, 1)\n";
    folder.write("base.turn", base).write("ours.turn", variant);
    assert_eq!(found_in(&folder), NOTHING);
    folder.write("ours.turn", variant.replace("part(needed, 1)", "needed"));
    assert_eq!(found_in(&folder), ["5 unhandled-code"]);
}

#[test]
fn a_misspelt_monster_is_pointed_out() {
    let folder = Folder::new();
    let rules = "extends ose\nchange action turn { targets where undead.kind is not \"wihgt\" }";
    folder
        .write("ours.turn", rules)
        .rebuke("check ours.turn")
        .ok()
        .complains("did you mean `wight`?");
}

#[test]
fn an_encounter_is_checked_for_what_the_rules_do_not_use() {
    let folder = Folder::new();
    folder.write(
        "e.toml",
        "[caster]\nlevel = 3\nimproved_turning = true\n[[undead]]\nkind = 'ghoul'",
    );
    assert_eq!(
        folder.rebuke("check ose e.toml --json").json()["diagnostics"][0]["code"],
        "unread-stat"
    );
}

#[test]
fn an_example_repeats_an_outcome_only_by_a_number() {
    let example = |times| {
        format!(
            "{ACTION}example \"e\" {{\ncaster level 1\nundead hd 1\ndo turn\nexpect unaffected x {times}\n}}"
        )
    };
    assert_eq!(found(&example("1")), NOTHING);
    for times in ["seven", "-3", "2"] {
        assert_eq!(found(&example(times)), ["6 example-failed"], "{times}");
    }
}

#[test]
fn an_action_that_happens_by_itself_hides_no_refusal() {
    let rules = "outcome turned { lasts 1 round }
        action turn { require able: caster.level > 3 else \"too low\"; otherwise turned }
        action shake_off each round { targets where undead is turned; otherwise unaffected }";
    let folder = Folder::new();
    folder.write("ours.turn", rules).write("e.toml", "[caster]\nlevel = 1\n[[undead]]\nhd = 1");
    folder.rebuke("check ours.turn e.toml").fails_with("refused").complains("too low");
}

#[test]
fn units_are_spelt_right_in_the_plural() {
    let rules = "unit turns = 6 rounds\nunit watch = 4 turns\noutcome held { lasts 1 eon }";
    let folder = Folder::new();
    folder.write("ours.turn", rules).rebuke("check ours.turn").complains("`turns` or `watches`");
}

#[test]
fn a_day_can_be_declared_in_the_plural() {
    let rules =
        "unit days = 10 rounds\noutcome held { lasts 2 days }\naction turn { otherwise held }
        example \"e\" {\ncaster level 1\nundead hd 1\ndo turn\nnew day\nexpect conditions held\n}";
    assert_eq!(found(rules), NOTHING);
}

#[test]
fn a_function_cannot_have_one_name_for_two_values() {
    let folder = Folder::new();
    folder.write("ours.turn", "extends ua\nlet both(a, a) = a + a\nchange dc = both(5, 6)");
    folder.rebuke("check ours.turn").complains("`a` is in the brackets twice");
}

//! Tables pasted from a page.

use crate::support::{Folder, Ran};

/// Checks rules with `tables`, in which `formula` must have each value at its caster's level.
fn looking_up(tables: &str, formula: &str, values: &[(u32, &str)]) -> Ran {
    let mut rules = format!("outcome turned\n{tables}\nlet it = {formula}\ncard it \"It\"\n");
    rules += "action turn {\notherwise turned\n}\n";
    for (level, value) in values {
        rules += &format!(
            "example \"{level}\" {{\ncaster level {level}\nundead hd 1\nexpect it {value}\n}}\n"
        );
    }
    Folder::new().write("ours.turn", rules).rebuke("check ours.turn")
}

#[track_caller]
fn gives(tables: &str, formula: &str, values: &[(u32, &str)]) {
    assert_eq!(looking_up(tables, formula, values).ok().stderr, "");
}

#[test]
fn of_open_headings_the_furthest_that_is_reached_counts() {
    let table = |row| format!("table t (n across) {{\nN | {row}\nIt | 1 | 2 | 3\n}}");
    let steps = [(1, "1"), (9, "1"), (10, "2"), (14, "2"), (15, "3"), (99, "3")];
    for row in ["0+ | 10+ | 15+", "<10 | 10 or more | over 14", "9 or less | <15 | up to 100"] {
        gives(&table(row), "t[caster.level]", &steps);
    }
    gives(&table("15+ | 0+ | 10+"), "t[caster.level - 1/2]", &[(10, "2"), (15, "3"), (16, "1")]);
    looking_up(&table("0+ | 10 | 15+"), "t[1]", &[]).fails_with("overlapping-keys");
    looking_up(&table("0+ | 10+ | >=10"), "t[1]", &[]).fails_with("duplicate");
    looking_up(&table("1 | 10 | 15"), "t[caster.level]", &[(12, "2")]).complains("as in `10+`");
}

#[test]
fn a_variant_changes_a_threshold_or_adds_one() {
    let folder = Folder::new();
    folder.write("base.turn", "extends ose\ntable t (n down) {\n0+ | 1\n10+ | 2\n}");
    let rules = "extends \"base.turn\"\nchange table t {\n0+ | 7\n5+ | 8\n}
        let it = 100 * t[4] + 10 * t[9] + t[10]
        example \"e\" {\ncaster level 1\nundead ghoul\nexpect it 782\n}";
    folder.write("ours.turn", rules).rebuke("check ours.turn").ok();
}

#[test]
fn codes_can_differ_only_in_letter_case() {
    let codes = "table code (level down) {\n1 | t\n2 | d\n3+ | D\n}";
    gives(codes, "code[caster.level] is D", &[(2, "no"), (3, "yes")]);
    gives(codes, "code[caster.level] is d", &[(2, "yes"), (3, "no")]);
    gives(codes, "code[caster.level] is T", &[(1, "yes"), (2, "no")]);
    let dice =
        format!("{codes}\ntable dice (code across) {{\nCode | T | d | D\nDice | 1 | 2 | 3\n}}");
    gives(&dice, "dice[code[caster.level]]", &[(1, "1"), (2, "2"), (3, "3")]);
    looking_up("table t (kind down) {\nGhoul | 1\nghoul | 2\n}", "1", &[]).fails_with("duplicate");
}

fn two_way(rows: &str) -> String {
    format!("table t (level down, hd across) {{\n{rows}\n}}")
}

#[test]
fn a_label_gets_no_warning_and_finds_its_row_or_column() {
    let column = two_way(
        "| Step | Such as | 1 | 2+ |\n| Step 1 | Creeper | 8 | 6 |\n| 2+ | Wailer, Howler | 10 | 9 |",
    );
    gives(&column, "t[level: caster.level, hd: 2] + 0", &[(1, "6"), (5, "9")]);
    gives(&column, "t[level: \"howler\", hd: caster.level] + 0", &[(1, "10"), (2, "9")]);
    gives(&column, "t[level: caster.level, hd: \"Such as\"] is Creeper", &[(1, "yes"), (2, "no")]);
    let row =
        two_way("| HD | 1 | 2+ |\n| Like | Creeper | Wailer |\n| 1 | 8 | 10 |\n| 2+ | 6 | 9 |");
    gives(&row, "t[level: caster.level, hd: \"wailer\"] + 0", &[(1, "10"), (2, "9")]);
    let codes = two_way("| Level | Boss | 1+ |\n| 1 | Never | 8 |\n| 2+ | Never | 6 |");
    looking_up(&codes, "t[level: 1, hd: 1] + 0", &[]).complains("no rule says what `Never` means");
}

#[test]
fn dice_in_the_corner_are_a_title_and_a_trailing_minus_is_or_less() {
    let values = [(1, "0"), (6, "0"), (7, "3"), (11, "5")];
    for corner in ["2d6", "**1d20**", "2d6 + Wis", "Roll"] {
        let down = format!("table t (n down) {{\n{corner} | Gain\n6- | 0\n7–9 | 3\n10+ | 5\n}}");
        gives(&down, "t[caster.level]", &values);
        let across =
            format!("table t (n across) {{\n{corner} | 6– | 7-9 | 10+\nGain | 0 | 3 | 5\n}}");
        gives(&across, "t[caster.level]", &values);
    }
    gives("table t (n down) {\n1d6 | few\n2d6 | many\n}", "t[\"1d6\"]", &[(1, "few")]);
}

#[test]
fn a_table_is_read_as_its_page_shows_it() {
    let body = "| 1 | 9 | - |\n| 2+ | 7 | 11 |";
    for rows in [
        format!("| | Might of the foe |\n| Level | 1 | 2+ |\n{body}"),
        format!("| Level | Hit Dice | |\n|---|---|---|\n| | 1 | 2+ |\n{body}"),
        format!("| Turning | HD | HD |\n| Level | 1 | 2+ |\n{body}"),
        format!("| <br/>Level | Hit<br>1 | Dice†<br />2&plus; |\n{body}"),
        "| **Level** | **1** | __2+__ |\n| <b>1</b> | **9** | &ndash; |\n| *2+* | 7&nbsp; | &#49;1 |".into(),
        "| Level | &lt;2 | &ge;2 |\n| 1 | 9 | \\- |\n| 2\\+ | 7 | [11](x.md) |".into(),
    ] {
        gives(&two_way(&rows), "t[level: caster.level, hd: 2]", &[(1, "none"), (2, "11")]);
        gives(&two_way(&rows), "t[level: caster.level, hd: 1]", &[(1, "9"), (2, "7")]);
    }
    let starred = "table t (n down) {\n1 | **D***\n2 | D\\*\n3+ | D**\n}";
    gives(starred, "t[caster.level] is \"D*\"", &[(1, "yes"), (2, "yes"), (3, "no")]);
}

#[test]
fn what_cannot_be_read_gets_one_message_with_the_cause() {
    for (rows, cause) in [
        ("<table><tr><th>L</th><th>1</th></tr>\n<tr><td>1</td><td>7</td></tr></table>", "in HTML"),
        ("| L || 1 || 2\n|-\n| 1 || 7 || 9", "a wiki's markup"),
        ("{| class=\"t\"\n! L !! 1 !! 2\n|-\n| 1 || 7 || 9\n|}", "a wiki's markup"),
        ("L\t1   2   3\n1\t7   9\t11\n2   5   7   9", "only spaces"),
        ("L  1  2\n1  7  9\n2  5  7", "only spaces"),
        ("L | Imp | Elf Orc\n1 | 7 | 9 | 11\n2 | 5 | 7 | 9", "this row has 3 cells"),
    ] {
        looking_up(&two_way(rows), "t[level: 1, hd: 1]", &[]).complains(cause).says("1 error\n");
    }
}

#[test]
fn a_sum_in_a_cell_is_told_what_to_keep() {
    let table = "table t (n down) {\n<9 | Your level – 2\n9+ | Your level + 2\n}";
    looking_up(table, "1 + t[caster.level]", &[])
        .fails_with("wrong-type")
        .complains("keep only its number");
}

#[test]
fn the_end_of_a_label_is_not_read_as_over_or_under() {
    for label in ["Cover", "Thunder"] {
        let table =
            format!("table t (n down) {{\n{label} 1 | 5\n{label} 2 | 6\n{label} over 2 | 7\n}}");
        gives(&table, "t[caster.level]", &[(1, "5"), (2, "6"), (3, "7")]);
    }
}

#[test]
fn a_heading_over_the_headings_can_be_pasted_with_tabs() {
    for corner in ["", "\t"] {
        let rows = format!("Level\tHit Dice\n{corner}1\t2\t3+\n1\t7\t9\t11\n2+\t5\t7\t9");
        let table = format!("table t (level down, hd across) {{\n{rows}\n}}");
        gives(&table, "t[level: caster.level, hd: 3]", &[(1, "11"), (2, "9")]);
    }
    let short = two_way("Level\tHit Dice\nLevel\t1\t2+\n1\t7\t9\t11\n2+\t5\t7\t9");
    looking_up(&short, "t[level: 1, hd: 1]", &[]).fails_with("ragged-row");
}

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
    looking_up(&table("1 | 10 | 15"), "t[caster.level]", &[(12, "2")]).fails_with("off-table");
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

//! `extends`, `use`, and the commands that list, show and start rule files.

use std::collections::BTreeSet;
use std::path::Path;

use crate::support::{Folder, Ran, files_in, project};

const GHOUL: &str = "--caster 'level 3, wis 10, cha 12' --vs ghoul";

/// The chance that a level 3 cleric affects a ghoul under the rule file `name`.
fn chance(folder: &Folder, name: &str) -> String {
    let json = folder.rebuke(&format!("odds {name} {GHOUL} --fractions --json")).ok().json();
    json["affected"][1].as_str().unwrap().to_owned()
}

fn check(text: &str) -> Ran {
    Folder::new().write("ours.turn", text).rebuke("check ours.turn")
}

/// A parent, changes to it, and the chance that they give.
const VARIANTS: [(&str, &str, &str); 16] = [
    ("ua", "", "1/2"),
    ("ua", "change dc = original - 2", "3/5"),
    ("ua", "change check = 2d20kh1", "3/4"),
    ("ua", "change check = original + d2", "23/40"),
    ("ua", "change margin = check - check", "1"),
    ("ua", "change let check = 10", "0"),
    ("ua", "change modifier(score) = original * 3", "1/2"),
    ("ua", "change dc = original + hardening\nchange hardening = 1", "2/5"),
    (
        "ua",
        "change action turn { rule fumble before routed: when check == 20 then unaffected }",
        "9/20",
    ),
    (
        "ua",
        "change action turn { change rule held: when original and check != 11 then frozen }",
        "9/20",
    ),
    ("ua", "change action turn { remove rule held }", "1/4"),
    ("ua", "change action turn { targets where original and undead.hd > 2 }", "0"),
    (
        "ua",
        "change stat undead.turn_resistance default 3\nchange action turn { otherwise frozen }",
        "1",
    ),
    ("onn", "change table turning {\n| HD | Clr 3 |\n| 3-4 | 11 |\n}", "1/2"),
    (
        "onn",
        "change table turning {\n| HD | 1 | 2 | 3 | 4 | 5 |\n| 7+ | - | - | 11 | 9 | 7 |\n}\nchange row = 8",
        "1/2",
    ),
    (
        "onn",
        "remove table turning\ntable turning (level down, hd across) {\n| L | 0+ |\n| 1+ | 18 |\n}",
        "1/216",
    ),
];

#[test]
fn each_change_takes_a_line_or_two() {
    for (parent, changes, wanted) in VARIANTS {
        let folder = Folder::new();
        folder.write("ours.turn", format!("extends {parent}\n{changes}"));
        assert_eq!(chance(&folder, "ours.turn"), wanted, "{changes}");
    }
}

#[test]
fn what_show_prints_is_the_same_rule_set() {
    for (parent, changes, wanted) in VARIANTS {
        let folder = Folder::new();
        let shown = folder
            .write("ours.turn", format!("extends {parent}\n{changes}"))
            .rebuke("show ours.turn")
            .ok()
            .stdout;
        assert_eq!(shown.contains("by ours.turn"), !changes.is_empty(), "{shown}");
        assert_eq!(chance(folder.write("flat.turn", shown), "flat.turn"), wanted, "{changes}");
    }
}

#[test]
fn show_marks_each_change_where_it_falls() {
    Folder::with_examples()
        .rebuke("show examples/house-rules/our-table.turn --set range=30")
        .ok()
        .says("# >> changed by --set: was let range = 60\nlet range = 30")
        .says("let dc = (10 + dc_hit_dice + modifier(undead.charisma)) - 2")
        .says("# >> added by examples/house-rules/our-table.turn\nrule fumble: when check == 1 then unaffected\nrule routed");
}

#[test]
fn files_build_on_files_from_their_own_folder() {
    let folder = Folder::new();
    folder.write("base/easy.turn", "extends ua\nuse \"luck.turn\"\nchange dc = original - luck");
    folder.write("base/luck.turn", "let luck = 1");
    folder.write("ours/easier.turn", "extends \"../base/easy.turn\"\nuse \"../base/luck.turn\"\nchange dc = original - luck\nchange luck = 2");
    assert_eq!(chance(&folder, "ours/easier.turn"), "7/10");
    assert_eq!(chance(&folder, "ours/easier.turn --set 'dc=original + 1' --set luck=3"), "3/4");
}

#[test]
fn a_change_to_the_dc_reaches_every_action() {
    let folder = Folder::new();
    folder.write("ours.turn", "extends ua\nchange dc = original - 2");
    for (action, dc) in [("bolster", 13), ("dispel", 16)] {
        let priest =
            "--caster 'level 3, cha 12, negative' --vs 'ghoul is turned, turned.turner_charisma 3'";
        folder
            .rebuke(&format!("run ours.turn {priest} --action {action}"))
            .ok()
            .says(&format!("= {dc} power"));
    }
}

#[test]
fn a_parents_examples_do_not_bind_a_variant() {
    check("extends ua\nchange dc = 30 + original").ok();
}

#[test]
fn a_failed_example_shows_both_sides_and_the_working() {
    check("extends ua\nexample \"hope\" {\ncaster level 3, cha 12\nundead ghoul\nroll check 6\ndo turn\nexpect frozen\n}")
        .fails_with("example-failed")
        .complains("expected: frozen happened: unaffected")
        .complains("margin = 10 (result) - 15 (dc) = -5");
    for wrong in [
        "expect dc 14",
        "expect odds affected 1/3, 2/3",
        "expect odds Ghoul turned 26%",
        "expect refused turn",
        "expect conditions frozen",
    ] {
        check(&format!(
            "extends ua\nexample \"hope\" {{\ncaster level 3, cha 12\nundead ghoul\n{wrong}\n}}"
        ))
        .fails_with("example-failed");
    }
}

#[test]
fn a_cycle_of_files_is_named_as_one() {
    let folder = Folder::new();
    folder.write("a.turn", "extends \"b.turn\"").write("b.turn", "extends \"a.turn\"");
    folder.rebuke("check a.turn").fails_with("cycle").complains("a.turn -> b.turn -> a.turn");
}

#[test]
fn nesting_stops_at_64_levels() {
    let nested = |depth: usize| {
        format!("extends ua\nchange range = {}60{}", "(".repeat(depth), ")".repeat(depth))
    };
    check(&nested(64)).ok();
    check(&nested(65)).fails_with("too-deep");
    let folder = Folder::new();
    folder.write("0.turn", "extends ua");
    for depth in 1..=65 {
        folder.write(
            &format!("{depth}.turn"),
            format!("extends \"{}.turn\"\nchange range = original + 1", depth - 1),
        );
    }
    assert_eq!(chance(&folder, "64.turn"), "1/2");
    folder.rebuke("check 65.turn").fails_with("too-deep");
}

#[test]
fn a_rule_file_stops_at_one_mebibyte() {
    let padded = |bytes: usize| format!("extends ua\n{}", "#".repeat(bytes - 11));
    check(&padded(1 << 20)).ok();
    check(&padded((1 << 20) + 1)).exits(1).complains("larger than 1 MiB");
}

#[test]
fn new_starts_files_that_work_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.rebuke("new crypt.toml").ok();
    let listed = folder.rebuke("list --json").ok().json();
    for name in
        listed["rulesets"].as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap())
    {
        let file = format!("{name}-ours.turn");
        folder.rebuke(&format!("new {file} --from {name}")).ok();
        assert_eq!(folder.rebuke(&format!("check {file}")).ok().stderr, "");
        let samples = ["# change", "#   rule", "# }"];
        let used: String = folder
            .read(&file)
            .lines()
            .map(|line| {
                if samples.iter().any(|sample| line.starts_with(sample)) {
                    &line[1..]
                } else {
                    line
                }
            })
            .flat_map(|line| [line, "\n"])
            .collect();
        folder.write("used.turn", used).rebuke("check used.turn").ok();
    }
    folder.rebuke("run ua-ours.turn crypt.toml").ok();
    folder.rebuke("run onn-ours.turn crypt.toml").ok();
    folder
        .write("mine.turn", "# precious")
        .rebuke("new mine.turn")
        .fails_with("unwritable")
        .complains("already there");
    assert_eq!(folder.read("mine.turn"), "# precious");
}

#[test]
fn list_help_and_completions() {
    let folder = Folder::new();
    folder
        .rebuke("list")
        .ok()
        .says("ua 3.5 SRD variant: level check turn, bolster, dispel, concentrate");
    folder.rebuke("completions bash").ok().says("--fractions");
    for command in ["", "run", "odds", "play", "check", "show", "new"] {
        folder.rebuke(&format!("{command} --help")).ok().says("Example");
    }
}

/// Each creature's outcome when `hit` is decided by `condition`, for 1, 2 and 3 Hit Dice.
fn hits(definitions: &str, condition: &str) -> Vec<String> {
    let folder = Folder::new();
    folder.write("ours.turn", format!("bestiary srd35\noutcome hit\n{definitions}\naction try {{\nrule r: when {condition} then hit\notherwise unaffected\n}}"));
    folder
        .rebuke("run ours.turn --caster 'level 1' --vs 'skeleton, ghoul, shadow' --json")
        .ok()
        .outcomes()
}

#[test]
fn this_means_the_same_in_a_formula_and_in_a_function() {
    let led = "any(undead where undead.hd > this.hd)";
    assert_eq!(hits("", led), ["hit", "hit", "unaffected"]);
    assert_eq!(hits(&format!("let led = {led}"), "count(undead where led) == 2"), ["hit"; 3]);
    assert_eq!(hits(&format!("let led(n) = {led}"), "count(undead where led(0)) == 2"), ["hit"; 3]);
    assert_eq!(
        hits("let above(n) = count(undead where undead.hd > n)", "above(undead.hd) == 1"),
        ["unaffected", "hit", "unaffected"]
    );
    check(
        "extends ua\nlet bigger = undead.hd > this.hd\nchange range = count(undead where bigger)",
    )
    .fails_with("misplaced");
}

#[test]
fn a_kind_matches_however_a_table_spells_it() {
    let table = "table foe (level down) {\n| 1+ | Ghoul |\n}";
    for condition in ["undead.kind is \"Ghoul\"", "foe[caster.level] is undead.kind"] {
        assert_eq!(hits(table, condition), ["unaffected", "hit", "unaffected"]);
    }
}

#[test]
fn what_could_be_read_two_ways_is_refused() {
    check("extends ua\nchange modifier(level) = original")
        .fails_with("misplaced")
        .complains("must keep the names");
    check("extends ua\nlet drive_off = 1")
        .fails_with("duplicate")
        .complains("both a definition and a word");
    check("extends ua\nstat undead.life = yes or no, takes damage until destroyed")
        .fails_with("misplaced");
}

#[test]
fn a_default_keeps_to_its_stats_range() {
    let folder = Folder::new();
    folder.write(
        "ours.turn",
        "extends ua\nchange stat undead.turn_resistance default undead.hd + 97",
    );
    folder
        .rebuke("run ours.turn --caster 'level 3, cha 12' --vs 'hd 4, cha 10'")
        .fails_with("out-of-range")
        .complains("`turn_resistance` cannot be 101");
}

#[test]
fn a_change_to_the_targets_reaches_every_action() {
    let folder = Folder::new();
    folder.write(
        "ours.turn",
        "extends ua\nchange action turn { targets where original and undead.sees_caster }",
    );
    for action in ["bolster", "dispel"] {
        let priest = "--caster 'level 3, cha 12, negative' --vs 'ghoul is turned, sees_caster no'";
        folder
            .rebuke(&format!("run ours.turn {priest} --action {action}"))
            .ok()
            .says("not a target because sees caster is no");
    }
}

#[test]
fn check_takes_a_setting_as_a_variant() {
    Folder::new().rebuke("check ua --set 'dc=original - 2'").ok();
    Folder::new().rebuke("check ua --set dcc=1").fails_with("nothing-to-change");
}

/// The names that a shipped file declares, with those of the files that it uses.
fn declared_in(path: &Path) -> BTreeSet<String> {
    const KEYWORDS: &str =
        "let roll budget choice stat table outcome action rule require afterwards";
    let text = std::fs::read_to_string(path).unwrap();
    let mut names = BTreeSet::new();
    for line in text.lines().take_while(|line| !line.starts_with("example ")) {
        let words: Vec<&str> = line.trim_start().split([' ', ':', '(']).collect();
        if words[0] == "use" {
            names.extend(declared_in(&project(&format!("rulesets/shared/{}.turn", words[1]))));
        } else if KEYWORDS.split(' ').any(|keyword| keyword == words[0]) {
            names.insert(words[1].to_owned());
        }
    }
    names
}

/// Users' house rules depend on these names, and may clash with a new one. A line may be added
/// here with care, but not taken away.
#[test]
fn the_shipped_names_stay() {
    let mut names = String::new();
    for path in files_in("rulesets", "turn") {
        for name in declared_in(&path) {
            names += &format!("{} {name}\n", path.file_stem().unwrap().display());
        }
    }
    insta::assert_snapshot!(names);
}

#[test]
fn a_variant_still_reaches_what_is_worked_out_in_a_shared_file() {
    check(
        "extends srd35
        change mastery = 1
        change class_level = 5
        change stat caster.phylactery default yes
        example \"ours\" {
          caster level 1, cha 10
          undead ghoul
          expect bonus 1
          expect level 9
        }",
    )
    .ok();
}

#[test]
fn one_line_limits_the_hit_dice_that_the_level_check_commands() {
    check(
        "extends ua
        change mastered = if caster.energy is negative and cost \
          + total(cost among undead where undead is commanded by caster) \
          + total(cost among earlier where outcome is commanded) > level then rebuked else original
        example \"ours\" {
          caster level 4, cha 10, negative
          undead 3 zombies
          do turn
          expect commanded, commanded, rebuked
        }",
    )
    .ok();
}

#[test]
fn dice_in_a_cell_are_one_part() {
    for (cell, part, mean) in [
        ("T 2d6", 2, "7"),
        ("T1d3+CL", 2, "2"),
        ("D+2D4-1", 2, "4"),
        ("d6*", 1, "7/2"),
        ("D4", 2, "4"),
        ("3 (1d8+2)", 2, "13/2"),
    ] {
        let rules = format!(
            "table t (level down) {{\n| L | Cell |\n| 1 | {cell} |\n}}\nroll n = rolled(part(t[1], {part})) once\naction try {{ otherwise unaffected, deal n }}"
        );
        let ran = Folder::new()
            .write("ours.turn", rules)
            .rebuke("odds ours.turn --caster 'level 1' --vs 'hd 1' --fractions --json");
        assert_eq!(ran.ok().json()["means"]["damage"], mean, "{cell}");
    }
}

#[test]
fn the_working_shows_a_rolled_duration() {
    let folder = Folder::new();
    folder.write("ours.turn", "extends ua\nchange roll flight_rounds = 3d4 once");
    let ran =
        folder.rebuke(&format!("run ours.turn {GHOUL} --roll check=20 --roll flight_rounds=7"));
    ran.ok().says("flight rounds: rolled 7 on 3d4 lasts 7 rounds");
}

#[test]
fn first_tries_are_put_right() {
    let rule = |rest: &str| {
        check(&format!(
            "extends ose\nchange action turn {{\nrule r before resisted: when {rest}\n}}"
        ))
    };
    rule("needed is D* and undead.hd > 1 then turned")
        .fails_with("syntax")
        .complains("write `\"D*\"`");
    rule("needed is - then turned").fails_with("syntax").complains("write `none`");
    rule("undead.distance <= 30 ft then turned").fails_with("syntax").complains("write just `30`");
    rule("undead.hd > 1 then turned or destroyed").fails_with("misplaced").complains("one outcome");
    let half = "stat undead.hp = whole number from 0, takes damage until gone\noutcome gone\nroll burn = d8 once\naction try { otherwise unaffected, deal burn / 2 }";
    check(half).ok().complains("warning: out-of-range").complains("round it with `floor(...)`");
}

#[test]
fn no_bonus_gets_past_a_dash_and_no_penalty_spoils_a_sure_result() {
    for (game, hopeless) in [("ose", "vampire"), ("bfrpg", "vampire"), ("onn", "hd 6")] {
        let chance = |change: &str, level: u8, undead: &str| {
            let folder = Folder::new();
            folder.write("ours.turn", format!("extends {game}\nchange check = original {change}"));
            let caster = format!("--caster 'level {level}, wis 10, cha 10'");
            let odds = folder.rebuke(&format!("odds ours.turn {caster} --vs '{undead}' --json"));
            odds.ok().json()["affected"][1].as_f64().unwrap()
        };
        assert!(chance("+ 30", 1, hopeless) < 1e-12, "{game}");
        assert!(game == "onn" || chance("- 30", 10, "skeleton") > 1.0 - 1e-12, "{game}");
    }
}

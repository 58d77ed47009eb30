//! `rebuke compare`: its cells against `odds`, its gaps, what it says of a change, and its sweeps.

use rebuke::{Encounter, NoFiles, Odds, Request, Ruleset, Source};
use serde_json::{Value as Json, json};

use crate::support::{Folder, Ran, files_in};

fn compare(arguments: &str) -> Ran {
    Folder::with_examples().rebuke(&format!("compare {arguments}"))
}

fn items(list: &Json) -> &[Json] {
    list.as_array().unwrap()
}

/// One field of each cell in a row.
fn row(json: &Json, ruleset: usize, row: usize, field: &str) -> Json {
    let cells = items(&json["rulesets"][ruleset]["undead"][row]["cells"]);
    cells.iter().map(|cell| cell[field].clone()).collect()
}

#[track_caller]
fn assert_near(found: &Json, expected: f64, place: &str) {
    let found = found.as_f64().unwrap_or_else(|| panic!("{place} has no value"));
    assert!((found - expected).abs() < 1e-11, "{place}: {found}, not {expected}");
}

/// The exact odds of an encounter that is read on its own, or the code of what stops them.
fn oracle(rules: &Ruleset, level: &Json, undead: &str) -> Result<Odds, &'static str> {
    let text =
        format!("caster = {{ level = {level}, wisdom = 14, charisma = 14 }}\nundead = [{undead}]");
    Encounter::new(rules, &Source::new("cell", &text), &NoFiles)
        .and_then(|encounter| rules.fractions(&encounter, &Request::default()))
        .map_err(|problems| problems.0[0].code.as_str())
}

#[test]
fn every_cell_of_every_game_and_house_rule_agrees_with_odds() {
    let files = [files_in("rulesets", "turn"), files_in("examples/house-rules", "turn")].concat();
    let files = files.iter().filter(|path| !path.parent().unwrap().ends_with("shared"));
    let (mut values, mut gaps) = (0, 0);
    for path in files {
        let source = Source::new("rules", &std::fs::read_to_string(path).unwrap());
        let rules = Ruleset::new(&source, &[], &NoFiles).unwrap();
        let arguments = format!("compare '{}' --alone --json", path.display());
        let json = Folder::new().rebuke(&arguments).ok().json();
        for undead in items(&json["rulesets"][0]["undead"]) {
            let name = undead["name"].as_str().unwrap();
            let stats = name.strip_suffix(" HD").map_or_else(
                || format!("{{ kind = \"{name}\" }}"),
                |hd| format!("{{ hd = {hd}, wisdom = 10, charisma = 10 }}"),
            );
            assert_eq!(items(&undead["cells"]).len(), 20);
            for cell in items(&undead["cells"]) {
                let place = format!("{} {name} {}", path.display(), cell["level"]);
                match oracle(&rules, &cell["level"], &stats) {
                    Ok(odds) => {
                        assert_near(&cell["value"], odds.affected[1].to_f64(), &place);
                        assert_eq!(cell["outcomes"].as_object().unwrap().len(), odds.counts.len());
                        for (outcome, counts) in &odds.counts {
                            assert_near(
                                &cell["outcomes"][outcome.as_str()],
                                counts[1].to_f64(),
                                &place,
                            );
                        }
                        values += 1;
                    }
                    Err(code) => {
                        assert_eq!(
                            (&cell["gap"], &cell["value"]),
                            (&code.into(), &Json::Null),
                            "{place}"
                        );
                        gaps += 1;
                    }
                }
            }
        }
    }
    assert!(values > 2000 && gaps > 100, "{values} values and {gaps} gaps");
}

#[test]
fn each_measure_of_a_group_agrees_with_the_odds_command() {
    let (folder, who) =
        (Folder::new(), "--caster 'level 6, wis 14, cha 12' --vs '4 skeletons, 2 wights'");
    for rules in ["ua", "srd52", "bfrpg"] {
        let odds = folder.rebuke(&format!("odds {rules} {who} --json")).ok().json();
        let number = |json: &Json| json.as_f64().unwrap_or(0.0);
        let destroyed = odds["counts"]["destroyed"][0].as_f64().map_or(0.0, |none| 1.0 - none);
        for (flag, expected) in [
            ("", number(&odds["means"]["affected"])),
            ("--measure affected", 1.0 - number(&odds["affected"][0])),
            ("--measure destroyed", destroyed),
            ("--measure damage", number(&odds["means"]["damage"])),
        ] {
            let json = folder.rebuke(&format!("compare {rules} {who} {flag} --json")).ok().json();
            assert_eq!(json["levels"], json!([6]));
            assert_near(&row(&json, 0, 0, "value")[0], expected, &format!("{rules} {flag}"));
        }
    }
}

#[test]
fn an_encounter_file_is_a_row_with_its_own_caster() {
    // The text's example: 113/80 creatures, of 2 Hit Dice but for the ghast's 3/80 at 4.
    let json = compare("ua onn examples/encounters/ghouls.toml --levels 3 --measure hd --json")
        .ok()
        .json();
    assert_near(&row(&json, 0, 0, "value")[0], 232.0 / 80.0, "ua");
    assert_eq!(json["assumed"], json!(["The encounter ghouls has its own caster, at each level."]));
}

#[test]
fn a_cell_without_odds_says_why_and_the_rest_goes_on() {
    let arguments = "onn ua --caster paladin --undead 'ghoul, wight' --levels 3,4";
    let json = compare(&format!("{arguments} --json")).ok().json();
    assert_eq!(row(&json, 0, 0, "gap"), json!(["refused", "refused"]));
    assert_eq!(row(&json, 0, 1, "gap"), json!(["unknown-kind", "unknown-kind"]));
    assert_eq!(row(&json, 1, 0, "value"), json!([null, 0.0]));
    compare(arguments)
        .ok()
        .says("Refused (x) in “3.5 SRD variant: level check”: ")
        .says("a paladin turns undead from 4th level");
    let csv = compare("onn --hd 1 --levels 6 --format csv").ok();
    csv.says("onn,1 HD,6,affected,,,off-table,table `turning` has no column for level 6");
    let lacking =
        compare("ua onn --measure frozen --action turn --hd 1 --levels 1 --json").ok().json();
    assert_eq!(row(&lacking, 1, 0, "gap"), json!(["unknown-outcome"]));
}

#[test]
fn a_mistake_in_the_rules_and_a_misspelt_creature_are_warnings() {
    let ran =
        compare("ua --alone --set 'dc=1/(level-2)' --undead 'wight, gohul' --levels 2-3 --json");
    let json = ran.ok().complains("warning: division-by-zero").says("did you mean `Ghoul`?").json();
    assert_eq!(row(&json, 0, 0, "value"), json!([null, 1.0]));
}

#[test]
fn the_lowest_level_is_not_never_where_a_gap_hides_it() {
    // From 5th level these rules need a challenge rating, which a plain creature lacks.
    compare("srd51 srd35 ua --hd 1").ok().says("Turn Undead 2 / ??").says("check 1 / 2");
    compare("srd51 srd35 ua --hd 1 --with 'cr 1'").ok().says("Turn Undead 2 / 8");
}

#[test]
fn a_variant_is_compared_with_its_parent() {
    let folder = Folder::new();
    let change = "extends ua\nchange dc = original + (if undead.hd >= 4 then 2 else -1)\nchange power = 3 * level + 1";
    folder.write("ours.turn", change);
    let arguments = "compare ours.turn --undead 'ghoul, wight, wraith' --levels 1-3";
    (folder.rebuke(arguments).ok())
        .says("Easier in 2 of 9 cases, harder in 3 and newly possible in 3.")
        .says("Easier by 5 points: Ghoul at levels 2-3. Ghoul at level 2 goes from 50% to 55%.")
        .says("Harder by 10 points: Wight at levels 2-3; Wraith at 3.")
        .says("Newly possible: Ghoul and Wight at level 1; Wraith at 2.")
        .says("Wraith 3 → 2 3 → 2");
    let json = folder.rebuke(&format!("{arguments} --json")).ok().json();
    let first =
        json!({"undead": "Ghoul", "level": 1, "shift": "possible", "before": 0.0, "after": 0.5});
    assert_eq!((&json["changes"][0], items(&json["changes"]).len()), (&first, 8));
    assert_eq!(json["rulesets"][1]["undead"][2]["lowest"], json!({"affected": 2, "final": null}));
    compare("ua --set 'power=level' --undead wight --levels 1-5")
        .ok()
        .says("No longer possible: Wight at levels 2-3.");
}

#[test]
fn it_says_so_when_nothing_changed_and_when_only_the_outcomes_did() {
    compare("ua --set flight_rounds=3").ok().says("these figures are of a fight");
    (compare("ua --set rout_margin=3 --undead ghoul --levels 2-4").ok())
        .says("These figures are the same, but what happens to the undead is not.")
        .says("Turned: more likely in 3 cases, by 10 points.");
    compare("ua --set range=1 --caster fighter").ok().says("There are no odds here to compare.");
}

#[test]
fn a_variants_own_stats_and_choices_do_not_trouble_its_parent() {
    let folder = Folder::new();
    folder.write(
        "ours.turn",
        "extends ua\nstat caster.relics = whole number, default 0\nstat undead.cursed = yes or no, default no\n\
         choice pray = yes or no once, default no\n\
         change dc = original - caster.relics - (if undead.cursed and pray then 1 else 0)",
    );
    let flags = "--caster 'relics 2' --undead 'wight cursed' --levels 3 --choose pray=yes";
    folder.rebuke(&format!("compare ours.turn {flags}")).ok().says("goes from 50% to 65%");
}

#[test]
fn a_final_outcome_is_found_by_the_rules_and_not_by_its_name() {
    let folder = Folder::new();
    folder.write(
        "light.turn",
        "stat undead.hp = whole number, default 4 * undead.hd, takes damage until dust\n\
         outcome dust { final }\nroll burn = d6 once\n\
         action shine { otherwise unaffected, deal burn + caster.level damage }",
    );
    // With no bestiary, it is tried on Hit Dice. 12 points need a 6 at level 6.
    let json = folder.rebuke("compare light.turn --json").ok().json();
    assert_eq!(json["rulesets"][0]["undead"][2]["name"], "3 HD");
    assert_eq!(json["rulesets"][0]["undead"][2]["lowest"]["final"], 6);
    folder.rebuke("compare light.turn").ok().says("Damage is dealt too");
    let damage = folder.rebuke("compare light.turn --measure damage --hd 9 --levels 2 --json");
    assert_near(&row(&damage.ok().json(), 0, 0, "value")[0], 5.5, "damage");
}

#[test]
fn vary_takes_lists_and_ranges() {
    for (vary, expected) in [
        ("dc=3-5", json!(["3", "4", "5"])),
        ("dc=-1 to 1, 7", json!(["-1", "0", "1", "7"])),
        ("dc=0..1 step 1/2", json!(["0", "1/2", "1"])),
        ("dc=original + -2..2 step 2", json!(["original - 2", "original + 0", "original + 2"])),
        ("dc=original -1..2", json!(["original -1", "original -2"])),
        ("dc=max(1, 2), original", json!(["max(1, 2)", "original"])),
        ("check=1..2d20kh1", json!(["1d20kh1", "2d20kh1"])),
        ("power=2..3 * level", json!(["2 * level", "3 * level"])),
    ] {
        let ran =
            Folder::new().rebuke(&format!("compare ua --vary '{vary}' --hd 3 --levels 1 --json"));
        let json = ran.ok().json();
        let names: Json =
            items(&json["rulesets"]).iter().map(|each| each["name"].clone()).collect();
        assert_eq!(names, expected, "{vary}");
    }
}

#[test]
fn vary_finds_the_value_nearest_to_a_target() {
    // d20 + 3 + 2 against DC 11 succeeds on a 6.
    for target in ["75%", "75", "0.75"] {
        let ran =
            compare(&format!("ua --vary dc=5..20 --undead wight --levels 3 --target {target}"));
        ran.ok().says("Nearest to 75%: dc = 11, with 75%.");
    }
}

#[test]
fn wrong_flags_and_grids_past_the_limits_are_refused() {
    let many = "ua ".repeat(101);
    for (arguments, code) in [
        ("ua --levels 1-101", "too-large"),
        ("ua --vary dc=1..999999999999", "too-large"),
        ("ua ua ua ua ua ua --levels 1-100 --hd 1-100", "too-large"),
        (&many, "too-large"),
        ("ua --levels 5-1", "bad-flag"),
        ("ua --levels 0", "bad-flag"),
        ("ua --levels ,", "bad-flag"),
        ("ua --hd many", "bad-flag"),
        ("ua --undead ''", "bad-flag"),
        ("ua --vary dc", "bad-flag"),
        ("ua --vary 'dc=1..5 step 0'", "bad-flag"),
        ("ua onn --vary dc=1,2", "bad-flag"),
        ("ua --measure destroy", "bad-flag"),
        ("ua --measure hd --target 50%", "bad-flag"),
        ("ua --choose press=hold,hold", "bad-flag"),
        ("crypt.toml", "bad-flag"),
        ("ua --levels 1 -o chart.png", "bad-flag"),
        ("ua onn --choose pres=hold", "unknown-name"),
        ("ua onn --action bolstre", "unknown-action"),
        ("ua --caster 'chr 3'", "unknown-key"),
        ("ua --caster 'cha 0'", "out-of-range"),
    ] {
        Folder::new().rebuke(&format!("compare {arguments}")).fails_with(code);
    }
}

#[test]
fn the_grid_fits_the_terminal_and_colour_adds_no_text() {
    let folder = Folder::with_examples();
    let run = |arguments: &str, columns: usize, colour: bool| {
        let mut command = folder.command(arguments);
        command.env("COLUMNS", columns.to_string()).envs(colour.then_some(("CLICOLOR_FORCE", "1")));
        Ran::of(&mut command, "").ok().stdout
    };
    for arguments in
        ["compare examples/house-rules/our-table.turn", "compare ua onn ose --measure hd"]
    {
        for columns in [50, 80] {
            let (plain, coloured) = (run(arguments, columns, false), run(arguments, columns, true));
            assert!(plain.lines().all(|line| line.chars().count() <= columns), "{plain}");
            assert!(coloured.contains("\x1b[48;5;"));
            assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
        }
    }
    let one_line = "Zombie    85 90 95  ●  ●  ●  ●  ●  ●  ●  ●  ●  ●  ●  ●  ●  ●  ●  ●  ●\n";
    assert!(run("compare ua", 80, false).contains(one_line));
}

#[test]
fn an_outcome_that_the_caster_gets_is_shown_and_measured() {
    let folder = Folder::new();
    folder.write(
        "tiring.turn",
        "outcome fled\noutcome tired { lasts 2 rounds }\nlet strain = 3\nroll check = d20 once\n\
         action turn {\n rule wins: when check > 10 then fled\n otherwise unaffected\n\
         afterwards effort: when check <= strain then caster becomes tired\n}",
    );
    let grid = "compare tiring.turn --hd 1 --levels 1-2";
    let json = folder.rebuke(&format!("{grid} --measure tired --json")).ok().json();
    assert_near(&row(&json, 0, 0, "value")[1], 0.15, "tired");
    folder.rebuke(&format!("{grid} --measure tired")).ok().says("leaves the caster tired");
    let changed = folder.rebuke(&format!("{grid} --set strain=5")).ok();
    changed.says("Caster tired: more likely in 2 cases, by 10 points.");

    let odds = "odds tiring.turn --caster 'level 1' --vs '1 HD' --fractions";
    folder.rebuke(odds).ok().says("The caster ends tired: 3/20");
    let json = folder.rebuke(&format!("{odds} --json")).ok().json();
    assert_eq!(json["caster_outcomes"], json!({"tired": "3/20"}));
}

#[test]
fn a_certainty_is_100_in_every_measure() {
    let folder = Folder::new();
    folder.write(
        "sure.turn",
        "outcome fled\noutcome burnt\nroll check = d(caster.level + 2) for each undead\n\
         action turn {\n rule high: when check > 2 then burnt\n otherwise fled\n}",
    );
    let grid = folder.rebuke("compare sure.turn --vs '3 x 1 HD' --measure all").ok();
    grid.says(&" 100".repeat(20));
}

#[test]
fn the_luck_of_a_sample_is_no_change_beside_a_real_one() {
    let folder = Folder::new();
    folder.write(
        "luck.turn",
        "outcome fled\nroll pool = 200d1000kh100 once\nroll luck = d20 once\nlet wins = luck > 10\n\
         action turn {\n rule high: when pool > 1 and wins then fled\n otherwise unaffected\n}",
    );
    let change = "--set 'wins=luck <= (if caster.level == 2 then 10 else 15)'";
    let grid = folder.rebuke(&format!("compare luck.turn --hd 1 --levels 1-3 {change}")).ok();
    grid.says("Sampled (≈)").says("Easier in 2 of 3 cases").says("   · +2");
}

#[test]
fn with_a_stat_across_the_notes_give_the_level_and_not_that_stat() {
    let across = |stat: &str| compare(&format!("ua --hd 2 --levels 5 --across {stat}")).ok();
    across("cha=8,9").says("Caster: level 5, wisdom 14. ");
    across("undead.wisdom=8,9")
        .says("Caster: level 5, wisdom 14, charisma 14. Undead given by Hit Dice: charisma 10.");
    assert_eq!(across("level=1-3").stdout, compare("ua --hd 2 --levels 1-3").ok().stdout);
}

#[test]
fn a_terminal_may_be_of_any_width() {
    use rebuke::{CompareRequest, Format, Report, Terminal, Workspace};
    let format = Format::Terminal(Terminal { width: usize::MAX, colour: false });
    let workspace = Workspace::new();
    let request = CompareRequest { rules: vec!["ua".into()], ..CompareRequest::default() };
    let grid = workspace.compare(&request).unwrap().finish().unwrap();
    assert!(grid.write(format).contains("Skeleton"));
    assert!(workspace.games().unwrap().write(format).contains("srd35"));
}

#[test]
fn hit_dice_that_are_not_given_are_not_counted_as_none_over_a_fight() {
    let folder = Folder::new();
    folder.write("sure.turn", "outcome fled { final }\naction turn {\n otherwise fled\n}");
    let odds = |undead| {
        let odds = format!("odds sure.turn --caster 'level 1' --vs \"{undead}\" --rounds 2 --json");
        folder.rebuke(&odds).ok().json()["rounds"][1]["means"]["hit_dice"].clone()
    };
    assert_eq!(odds("2 x 3 HD"), 6.0);
    assert!(odds("2 x 3 HD, 'Imp' at 5").is_null());
}

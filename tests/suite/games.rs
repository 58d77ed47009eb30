//! The shipped games and the example house rules, against their texts and against sums done here.

use serde_json::{Value as Json, json};

use crate::support::{Folder, files_in};

const GAMES: [&str; 8] = ["ua", "onn", "srd35", "srd51", "srd52", "pf1e", "ose", "bfrpg"];

fn odds(game: &str, caster: &str, undead: &str, flags: &str) -> Json {
    let command = format!("odds {game} --caster '{caster}' --vs '{undead}' --json {flags}");
    Folder::new().rebuke(&command).ok().json()
}

/// The first creature's chances, as fractions.
fn chances(game: &str, caster: &str, undead: &str) -> Json {
    odds(game, caster, undead, "--fractions")["undead"][0]["outcomes"].take()
}

/// Asserts that creature `index` has `outcome` in `hits` of `cases`.
#[track_caller]
fn assert_chance(odds: &Json, index: usize, outcome: &str, hits: usize, cases: usize) {
    let found = odds["undead"][index]["outcomes"][outcome].as_f64().unwrap_or(0.0);
    let expected = hits as f64 / cases as f64;
    assert!((found - expected).abs() < 1e-12, "{index} {outcome}: {found}, not {expected}");
}

/// The total of every way that some dice can fall.
fn totals(count: u32, sides: i32) -> Vec<i32> {
    let add_die = |sums: Vec<i32>, _| {
        sums.into_iter().flat_map(|sum| (1..=sides).map(move |face| sum + face)).collect()
    };
    (0..count).fold(vec![0], add_die)
}

/// Every way that a d20 and some other dice can fall together.
fn with_d20(count: u32, sides: i32) -> Vec<(i32, i32)> {
    totals(count, sides).into_iter().flat_map(|sum| (1..=20).map(move |d20| (d20, sum))).collect()
}

#[test]
fn the_published_chances_come_out() {
    for (game, caster, undead, turned) in [
        ("ose", "level 1", "skeleton", "7/12"),
        ("ose", "level 1", "zombie", "5/18"),
        ("ose", "level 1", "ghoul", "1/12"),
        ("srd35", "level 1, cha 10", "wight", "7/72"),
        ("srd51", "level 2, wis 18", "skeleton", "7/10"),
        ("srd51", "level 2, dc 14", "skeleton", "7/10"),
    ] {
        assert_eq!(chances(game, caster, undead)["turned"], turned, "{game}: {undead}");
    }
}

#[test]
fn the_three_examples_of_basic_fantasy_run_as_printed() {
    let turned = |undead: &str, check: u32, affected: u32| {
        let dice = format!("--roll check={check} --roll affected={affected}");
        let command = format!("run bfrpg --caster 'level 2' --vs '{undead}' {dice} --json");
        let outcomes = Folder::new().rebuke(&command).ok().outcomes();
        outcomes.iter().map(|outcome| outcome == "turned").collect::<Vec<_>>()
    };
    assert_eq!(turned("4 zombies", 15, 7), [true, true, true, false]);
    assert_eq!(turned("wight, 2 zombies", 20, 7), [true; 3]);
    assert_eq!(turned("wight, 2 zombies", 19, 7), [false, true, true]);
    assert_eq!(turned("3 zombies, wight", 20, 9), [true; 4]);
    assert_eq!(turned("3 zombies, wight", 20, 8), [true, true, true, false]);
}

#[test]
fn the_plain_names_work_wherever_the_source_has_stats() {
    const COMMON: &str = "skeleton, zombie, ghoul, wight, wraith, mummy, spectre, specter";
    for game in GAMES {
        let undead = match game {
            "onn" => "skeleton, ghoul".to_owned(),
            "ua" | "srd35" => format!("{COMMON}, ghast"),
            "ose" => format!("{COMMON}, vampire"),
            _ => format!("{COMMON}, ghast, vampire"),
        };
        let odds = odds(game, "level 5, wis 16, cha 14", &undead, "");
        assert_eq!(odds["undead"].as_array().unwrap().len(), undead.split(',').count());
        assert!(odds["affected"][0].as_f64().unwrap() < 1.0, "{game}");
    }
}

#[test]
fn each_game_has_its_own_ghoul() {
    let unaffected =
        GAMES.map(|game| chances(game, "level 2, wis 10, cha 10", "ghoul")["unaffected"].take());
    assert_eq!(unaffected, ["3/5", "103/108", "3/4", "11/20", "11/20", "17/20", "13/18", "17/20"]);
}

#[test]
fn a_template_has_no_hit_dice_until_it_is_given_some() {
    let folder = Folder::new();
    folder.rebuke("odds srd35 --caster 'level 9, cha 10' --vs vampire").fails_with("missing-stat");
    // 5 Hit Dice and +4 resistance need a check of 10.
    assert_eq!(chances("srd35", "level 9, cha 10", "vampire hd 5")["turned"], "11/20");
}

#[test]
fn a_fifth_edition_save_follows_wisdom_unless_it_is_listed() {
    for game in ["srd51", "srd52"] {
        assert_eq!(chances(game, "level 2, dc 14", "skeleton wis 18")["turned"], "9/20");
        assert_eq!(chances(game, "level 2, dc 14", "zombie")["turned"], "13/20");
    }
}

#[test]
fn a_ghast_shields_the_ghouls_near_it_at_any_range() {
    let undead = "ghoul at 0, ghoul at 30, ghoul at 75, ghoul at 110, ghast at 40, ghast at 140";
    let odds = odds("srd51", "level 2, dc 11", undead, "--set range=200");
    for (index, quarters) in [2, 1, 2, 1, 1, 1].into_iter().enumerate() {
        assert_chance(&odds, index, "turned", quarters, 4);
    }
}

#[test]
fn undead_need_no_kind() {
    for (game, stats, turned) in [
        ("ose", "hd 2", "7/12"),
        ("ose", "hd 2*", "5/18"),
        ("bfrpg", "hd 2", "3/10"),
        ("bfrpg", "hd 2, turns_as wight", "1/20"),
        ("srd35", "hd 2", "11/20"),
        ("srd51", "wis 8, turn_resistance 4", "1/2"),
        ("srd51", "wis_save -1, turn_advantage", "1/4"),
        ("srd52", "wisdom_save 2", "7/20"),
        ("pf1e", "will 2, channel_resistance 2", "3/10"),
        ("pf1e", "hd 2, wis 14", "1/4"),
    ] {
        let chances = chances(game, "level 2, wis 10, cha 10", &format!("\"It\" {stats}"));
        assert_eq!(chances["turned"], turned, "{game}: {stats}");
    }
}

#[test]
fn every_rule_set_and_house_rule_checks_clean() {
    let folder = Folder::with_examples();
    let mut names = Vec::new();
    for path in files_in("rulesets", "turn") {
        if path.parent().unwrap().ends_with("rulesets") {
            let name = path.file_stem().unwrap().to_str().unwrap();
            folder.write(&format!("copy/{name}.turn"), std::fs::read(&path).unwrap());
            names.extend([name.to_owned(), format!("copy/{name}.turn")]);
        }
    }
    let house_rules = files_in("examples/house-rules", "turn");
    let file = |path: &std::path::PathBuf| path.file_name().unwrap().display().to_string();
    names.extend(house_rules.iter().map(|path| format!("examples/house-rules/{}", file(path))));
    assert!(names.len() >= 2 * GAMES.len() + 6);
    let report = folder.rebuke(&format!("check --json {}", names.join(" "))).ok().json();
    assert_eq!(report["diagnostics"], json!([]));
}

#[test]
fn srd35_odds_match_every_roll_played_out() {
    let hit_dice = [4, 7, 1, 6, 2];
    let undead = "ghoul at 5, wraith at 10, skeleton at 15, ghast at 20, zombie at 25";
    let odds = odds("srd35", "level 4, cha 14", undead, "");
    let (cases, mut hits) = (with_d20(2, 6), [0; 5]);
    for (d20, damage) in &cases {
        let ceiling = 4 + (d20 + 2 - 10).div_euclid(3).clamp(-4, 4);
        let mut left = damage + 4 + 2;
        for (hits, hd) in hits.iter_mut().zip(hit_dice) {
            if hd <= ceiling && hd <= left {
                (left, *hits) = (left - hd, *hits + 1);
            }
        }
    }
    for (index, (hits, hd)) in hits.into_iter().zip(hit_dice).enumerate() {
        assert_chance(
            &odds,
            index,
            if hd <= 2 { "destroyed" } else { "turned" },
            hits,
            cases.len(),
        );
    }
}

#[test]
fn pf1e_channel_odds_match_every_roll_played_out() {
    // DC 15 against a zombie's Will of +3 and 12 hit points, with 4d6.
    let odds = odds("pf1e", "level 7, cha 14", "zombie", "--action channel");
    let cases = with_d20(4, 6);
    let destroys = |(d20, harm): &&(i32, i32)| (if d20 + 3 >= 15 { harm / 2 } else { *harm }) >= 12;
    assert_chance(&odds, 0, "destroyed", cases.iter().filter(destroys).count(), cases.len());
}

#[test]
fn srd52_sears_everyone_with_the_same_roll() {
    // DC 14 and 3d8. A shadow saves at +0 and takes double on its 27 hit points.
    let odds = odds("srd52", "level 5, wis 16", "shadow", "");
    let cases = with_d20(3, 8);
    let destroyed = cases.iter().filter(|(d20, burn)| *d20 < 14 && 2 * burn >= 27).count();
    assert_chance(&odds, 0, "destroyed", destroyed, cases.len());

    let command = "run srd52 --caster 'level 5, wis 16' --vs 'skeleton, zombie' --json";
    let ran = Folder::new().rebuke(&format!("{command} --roll save=1,1 --roll damage=13")).ok();
    assert_eq!(ran.outcomes(), ["destroyed", "turned"]);
}

#[test]
fn bfrpg_rolls_hit_points_that_are_not_given() {
    // A zombie survives only with 2d8 over 13d8. Of 8^13 rolls, 1, 13 and 91 total 13, 14 and 15.
    let over = |total| totals(2, 8).into_iter().filter(|&hp| hp > total).count();
    let survivals = over(13) + 13 * over(14) + 91 * over(15);
    let turned = &odds("bfrpg", "level 13", "zombie", "")["undead"][0]["outcomes"]["turned"];
    assert!((turned.as_f64().unwrap() * 8_f64.powi(15) - survivals as f64).abs() < 1e-6);
}

fn play(game: &str, caster: &str, undead: &str, script: &str) -> crate::support::Ran {
    let command = format!("play {game} --caster '{caster}' --vs '{undead}' --seed 1 --working");
    Folder::new().piping(&command, &script.replace("; ", "\n"))
}

#[test]
fn a_fight_in_each_game() {
    for (game, caster, undead, script, told) in [
        (
            "srd35",
            "level 3, cha 12",
            "2 ghouls at 20",
            "roll check 12; roll damage 4; turn; move Ghoul 1 to 5; next 10 rounds",
            &["2 turned", "Ghoul 1 is no longer turned", "Ghoul 2 is no longer turned"][..],
        ),
        (
            "srd51",
            "level 5, wis 16",
            "skeleton, vampire",
            "roll save 1, 1; turn; short rest; roll save 1; choose legendary submit; turn; damage Vampire 4",
            &["Skeleton: destroyed", "3 - 1 leaves 2", "Vampire: turned", "140 hit points left"],
        ),
        (
            "srd52",
            "level 5, wis 16",
            "ghoul",
            "roll save 1; roll damage 12; turn; next round; roll save 1; roll damage 10; turn",
            &["Ghoul: turned", "22 - 12 leaves 10", "Ghoul: destroyed"],
        ),
        (
            "pf1e",
            "level 3, cha 14",
            "wight",
            "roll save 7; turn; roll save 8; next round; roll save 8; roll damage 9; channel",
            &["Wight: turned", "Wight (save 8) freed", "26 - 4 leaves 22"],
        ),
        (
            "ose",
            "level 2",
            "3 skeletons",
            "roll affected 2; turn; next round; roll affected 2; turn",
            &["2 turned, 1 unaffected", "1 turned, 2 unaffected"],
        ),
        (
            "bfrpg",
            "level 1",
            "skeleton",
            "roll check 12; turn; next 60 rounds; roll check 13; turn",
            &["Caster is no longer thwarted", "1 turned"],
        ),
    ] {
        told.iter().fold(play(game, caster, undead, script).ok(), |ran, text| ran.says(text));
    }
}

#[test]
fn a_failure_in_basic_fantasy_refuses_the_next_attempt() {
    play("bfrpg", "level 1", "skeleton", "roll check 12; turn; next round; turn")
        .fails_with("refused");
}

#[test]
fn a_rest_lists_no_creatures() {
    let rested = play("srd52", "level 2, wis 10, attempts_left 0", "ghoul", "short rest").ok();
    assert!(!rested.says("attempts left is now 1").stdout.contains("not a target"));
}

/// The comment is what a player reads when asked for real dice.
#[test]
fn every_roll_and_choice_says_what_it_is_for() {
    for path in [files_in("rulesets", "turn"), files_in("examples/house-rules", "turn")].concat() {
        let text = std::fs::read_to_string(&path).unwrap();
        let lines: Vec<&str> = text.lines().collect();
        for pair in lines.windows(2) {
            let is_asked = pair[1].starts_with("roll ") || pair[1].starts_with("choice ");
            assert!(!is_asked || pair[0].starts_with("# "), "{}: {}", path.display(), pair[1]);
        }
    }
}

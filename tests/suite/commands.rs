//! Commands as people type them.

use crate::support::{Folder, Ran};

const CRYPT: &str = "examples/encounters/ghouls.toml";

#[track_caller]
fn means(typed: &str, meant: &str) {
    let folder = Folder::with_examples();
    assert_eq!(folder.rebuke(typed).ok().stdout, folder.rebuke(meant).ok().stdout, "{typed}");
}

/// Runs each command that `ran` offers, and gives them.
#[track_caller]
fn follow(folder: &Folder, ran: &Ran) -> Vec<String> {
    let printed = format!("{}{}", ran.stdout, ran.stderr);
    let offers = printed.lines().filter_map(|line| line.trim().strip_prefix("rebuke "));
    offers.map(str::to_owned).inspect(|offer| drop(folder.rebuke(offer).ok())).collect()
}

#[test]
fn a_game_is_found_by_the_name_that_people_know() {
    for (name, game) in [("5e", "srd51"), ("BX", "ose"), ("b/x", "ose"), ("pathfinder", "pf1e")] {
        means(&format!("show {name}"), &format!("show {game}"));
    }
    means("compare 3.5 'Basic Fantasy' --level 3", "compare srd35 bfrpg --level 3");
    let folder = Folder::new();
    folder.rebuke("show dnd").fails_with("unknown-ruleset").complains("say which: `srd35`");
    folder.rebuke("play bx --level 2 --vs ghoul --save fight.toml").ok();
    assert!(folder.read("fight.toml").contains("rules = \"ose\""));
    folder.write("b/x", "ruleset \"Ours\"\nextends ose").rebuke("show b/x").ok().says("Ours");
}

#[test]
fn the_level_and_the_undead_can_be_given_in_any_way() {
    let meant = "odds ose --caster 'level 4' --vs '3 ghouls'";
    means("odds bx --level 4 --undead '3 ghouls'", meant);
    means("odds bx '3 ghouls' --level 4", meant);
    means("odds bx 3 ghouls --caster 'level 1' --level 4", meant);
    means(&format!("odds {CRYPT} ua"), &format!("odds ua {CRYPT}"));
    means(
        &format!("run ua {CRYPT} --level 8 --seed 1"),
        &format!("run ua {CRYPT} --caster \"'Aldric' level 8, cha 12\" --seed 1"),
    );
    means("handout ose --vs ghoul --level 2", "handout ose --undead ghoul --levels 2");
}

#[test]
fn a_level_goes_to_the_caster_who_acts_and_is_saved() {
    let folder = Folder::with_examples();
    let priests = "ua examples/encounters/two-priests.toml";
    folder.rebuke(&format!("play {priests} --as Morg --level 9 --save fight.toml")).ok();
    let fight = folder.rebuke("play fight.toml --json").ok().json();
    assert_eq!(fight["casters"][1]["stats"]["level"], 9);
    assert_ne!(fight["casters"][0]["stats"]["level"], 9);
    folder.rebuke("odds fight.toml --as Morg").ok().says("Morg (level 9)");
    folder.rebuke("odds ose ghoul --level 1-5").exits(2).complains("`rebuke compare` takes");
    folder.rebuke("odds ose crypt.toml").fails_with("unreadable");
}

#[test]
fn a_slip_gets_the_command_that_was_meant() {
    let folder = Folder::with_examples();
    folder.rebuke("play ose ghoul --level 2 --save fight.toml").ok();
    for (typed, status, meant) in [
        ("odds ua '3 ghouls'", 2, "odds ua \"3 ghouls\" --caster \"level 3, wis 14, cha 14\""),
        ("run ose --level 2", 2, "run ose --level 2 --vs \"3 ghouls\""),
        ("ua", 2, "show ua"),
        ("help 5e", 0, "handout 5e"),
        ("ua dc", 2, "show ua dc"),
        ("ua show", 2, "show ua"),
        ("bx --level 3 --vs ghoul", 2, "run bx --level 3 --vs ghoul"),
        ("fight.toml", 2, "play fight.toml"),
        ("help dc", 0, "show ua dc"),
        ("show dc", 1, "show ua dc"),
        ("explain dc", 1, "show srd51 dc"),
        ("compare ua ghoul --level 3", 1, "compare ua --undead ghoul --level 3"),
        ("compare ua '3 ghouls' --level 3", 1, "compare ua --vs \"3 ghouls\" --level 3"),
    ] {
        let offers = follow(&folder, &folder.rebuke(typed).exits(status));
        assert!(offers.iter().any(|offer| offer == meant), "{typed}: {offers:?}");
    }
    folder.rebuke("oods").exits(2).complains("'odds'");
    folder.rebuke("help nonsense").exits(2).complains("nonsense");
}

#[test]
fn help_explains_whatever_it_is_asked_about() {
    means("help", "--help");
    means("help odds", "odds --help");
    means("help ua dc", "show ua dc");
    means("help missing-stat", "explain missing-stat");
}

#[test]
fn a_new_file_takes_any_name_as_it_is() {
    let folder = Folder::new();
    folder.write("PROFILE/PARENT.turn", "extends ua");
    let ran = folder.rebuke("new 'my rules.turn' --from PROFILE/PARENT.turn").ok();
    ran.says("try: rebuke check \"my rules.turn\"");
    folder.rebuke("check 'my rules.turn'").ok();
    if cfg!(unix) {
        folder.write("a\"b.turn", "extends ua");
        folder.rebuke("new ours.turn --from 'a\"b.turn'").fails_with("unwritable");
    }
}

#[test]
fn a_word_that_is_no_command_cannot_steer_the_terminal() {
    Folder::new().rebuke("a\u{202e}b run").exits(2).complains("`a\u{fffd}b` is not a command");
}

#[test]
fn a_folder_named_like_a_monster_is_no_encounter() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("ghouls")).unwrap();
    folder.rebuke("odds ua 3 ghouls --caster 'level 3, cha 12'").ok().says("Ghoul 1");
}

#[test]
fn help_with_a_game_is_also_given_as_json() {
    let json = Folder::new().rebuke("help ua --json").ok().json();
    assert!(json["advice"].as_str().unwrap().contains("rebuke show ua"));
}

#[test]
fn a_phrase_that_lacks_something_is_told_how_to_say_it() {
    let folder = Folder::new();
    folder.rebuke("odds ua --level 3 --vs ghoul").complains("`--caster \"charisma");
    let given = folder.rebuke("odds ua --caster 'level 3' --vs ghoul").fails_with("missing-stat");
    assert!(!given.stderr.contains("put it in"));
    folder.rebuke("odds ose --level 3 --vs 'hd 3 and hd 7'").complains("a second creature");
    folder.rebuke("odds ose --level 3 --vs 'hd 3 and 2 x hd 7'").ok().says("Undead 2-3");
}

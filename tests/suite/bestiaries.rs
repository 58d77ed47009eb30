//! The shipped bestiaries, and the user's own as they are really saved.

use serde_json::{Value as Json, json};

use crate::support::{Folder, Ran};

fn listing(rules: &str, file: &str, text: &str) -> Ran {
    Folder::new().write(file, text).rebuke(&format!("bestiary {rules} --bestiary {file} --json"))
}

/// The stats of each of the user's own monsters, by name.
fn own(ran: &Ran) -> Json {
    let monsters = ran.json()["monsters"].as_array().expect(&ran.stderr).clone();
    let own = monsters.iter().filter(|found| !found["file"].as_str().unwrap().contains("shipped"));
    own.map(|found| (found["name"].as_str().unwrap(), found["stats"].clone())).collect()
}

fn against(rules: &str, undead: &str, monsters: &str) -> Ran {
    Folder::new().write("ours.csv", monsters).rebuke(&format!(
        "run {rules} --caster 'level 3, cha 12, wis 12' --vs '{undead}' --bestiary ours.csv --json"
    ))
}

fn names(ran: &Ran) -> Vec<String> {
    let undead = ran.json()["undead"].as_array().expect(&ran.stderr).clone();
    undead.iter().map(|undead| undead["name"].as_str().unwrap().to_owned()).collect()
}

const OURS: &str = "name,also,hd,cha\nBone Knight,dread rider|bk,5,14\nKnight of Doom,,6,10\n";

#[test]
fn each_game_has_its_own_ghoul_and_a_variant_inherits_it() {
    let folder = Folder::new();
    folder.write("ours.turn", "extends onn");
    for (rules, stat, value) in [
        ("ua", "hd", 2),
        ("srd35", "turn_resistance", 2),
        ("onn", "hd", 3),
        ("ours.turn", "hd", 3),
        ("srd51", "wisdom", 10),
    ] {
        let listed = folder.rebuke(&format!("bestiary {rules} --json")).ok().json();
        let ghoul = listed["monsters"].as_array().unwrap().iter().find(|m| m["name"] == "Ghoul");
        assert_eq!(ghoul.unwrap()["stats"][stat], value, "{rules}");
    }
}

#[test]
fn every_shipped_bestiary_is_clean() {
    let folder = Folder::new();
    for rules in folder.rebuke("list --json").json()["rulesets"].as_array().unwrap() {
        let ran = folder.rebuke(&format!("bestiary {}", rules["name"])).ok().says("Skeleton");
        assert_eq!(ran.stderr, "");
    }
}

#[test]
fn a_kind_can_be_a_plural_or_another_name() {
    let undead = "mummies, LICHES, vampire spawn, specters, dread riders, knights of doom";
    let found = ["Mummy", "Lich", "Vampire Spawn", "Spectre", "Bone Knight", "Knight of Doom"];
    let monsters = format!("{OURS}Lich,,11,12\n");
    assert_eq!(names(&against("ua", undead, &monsters)), found);
}

#[test]
fn rules_see_a_kind_by_its_own_name() {
    let rules = "extends ua\nlet it = undead.kind is \"spectre\"\n\
        example \"e\" {\ncaster level 1\nundead specters, ghoul\nexpect it yes, no\n}";
    Folder::new().write("ours.turn", rules).rebuke("check ours.turn").ok();
}

#[test]
fn an_unknown_kind_gets_the_nearest_names() {
    against("ua", "2 gouls", OURS).fails_with("unknown-kind").says("did you mean `Ghoul`?");
    against("ua", "knight", OURS).says("`Bone Knight`").says("`Knight of Doom`");
    against("onn", "wraith", OURS).fails_with("unknown-kind").says("it has `Skeleton`, `Ghoul`");
}

#[test]
fn a_kind_that_a_game_lacks_can_stand_on_its_own_stats() {
    let ran =
        against("onn", "wraiths hd 4, crypt horror hd 2", OURS).ok().says("only the stats given");
    assert_eq!(names(&ran), ["Wraith", "crypt horror"]);
    assert_eq!(ran.json()["diagnostics"][0]["code"], "unknown-kind");
    against("ua", "goul hd 4 cha 12", OURS).fails_with("unknown-kind");
}

#[test]
fn the_users_monster_wins_also_under_its_other_names() {
    let ran = against("ua", "specter", "name,hd,cha\nSPECTRE,1,1").ok();
    assert_eq!((names(&ran), ran.outcomes()), (vec!["SPECTRE".into()], vec!["destroyed".into()]));
}

#[test]
fn each_way_of_saving_gives_the_same_monsters() {
    let clean = json!({
        "Bone Knight": {"hd": 5, "charisma": 14, "turn_resistance": 2},
        "Claw, \"Lesser\"": {"hd": "1/2", "charisma": 4},
    });
    let claw = "\"Claw, \"\"Lesser\"\"\"";
    for (file, text) in [
        ("a.csv", format!("name,hd,charisma,turn_resistance\nBone Knight,5,14,2\n{claw},1/2,4,")),
        ("a.csv", format!("\u{feff}Name;HD;Cha;Turn Resistance\r\nBone Knight;5;14;+2\r\n{claw};0,5;4;—\r\n")),
        ("a.csv", format!("sep=;\nname;hd;cha;resistance;a,b,c,d,e,name\nBone Knight;5;14;2\n{claw};½;4")),
        ("a.CSV", format!("Undead, by size,,,\n,,,\n,CR,Monster,Hit Dice,Cha,Resistance,,\n\n,Big,,,,\n,3,Bone\u{a0}Knight,5d12+3,14 (+2),2,,\n,,,,,\n,1,{claw},\"0,5\",4,n/a,,\n")),
        ("a.csv", format!("Notes, Creature, HD, Cha, Resistance\n\"a\nb, c\", \"Bone Knight\", 5, 14, 2\nNotes,Creature,HD,Cha,Resistance\n,{claw},.5,4")),
        ("a.tsv", "Our undead\nName\tHD\tCha\tResistance\nBone Knight\t5*\t14\t2\nClaw, \"Lesser\"\t1/2\t4\t\n".into()),
        ("a.md", "| Name | HD | Cha | Resistance |\n|---|---|---|---|\n| Bone Knight | 5 | 14 | 2 |\n| Claw, \"Lesser\" | ½ | 4 | - |".into()),
        ("a.toml", "[[undead]]\nname = 'Bone Knight'\nhd = 5\ncha = 14\nresistance = 2\n[[undead]]\nname = 'Claw, \"Lesser\"'\nhd = 0.5\ncha = 4".into()),
        ("a.toml", "title = Ours\n[Bone Knight]\nHit Dice = 5\nCha = 14\nTurn Resistance = +2\ntags = [a, b]\n[claw]\nname = Claw, \"Lesser\"\nhd = 1/2\ncha = 4".into()),
        ("a.txt", "[monsters]\n'Bone Knight' = { hd = 5, cha = 14, resistance = 2 }\n'Claw, \"Lesser\"' = { hd = 0.5, cha = 4 }".into()),
        ("a.json", r#"{"results": [{"name": "Bone Knight", "hd": 5, "cha": 14, "resistance": "2"}, {"Name": "Claw, \"Lesser\"", "hd": 0.5, "cha": 4, "resistance": null}]}"#.into()),
    ] {
        let ran = listing("ua", file, &text);
        assert_eq!((own(&ran), ran.stderr.as_str()), (clean.clone(), ""), "{text}");
    }
}

#[test]
fn the_5e_format_gives_its_undead_with_their_saves_and_traits() {
    let monsters = json!([
        {"name": "Toad", "type": "beast", "wisdom": 10},
        {"index": "ogress-ogress", "name": "Ogress, Ogress Form", "type": "undead", "wisdom": 15,
         "challenge_rating": 0.25, "hit_points": 30, "speed": {"walk": "30 ft."},
         "proficiencies": [
            {"value": 9, "proficiency": {"name": "Saving Throw: DEX"}},
            {"value": 7, "proficiency": {"name": "Saving Throw: WIS"}}],
         "special_abilities": [
            {"name": "Legendary Resistance", "usage": {"type": "per day", "times": 3}},
            {"name": "Turn Defiance", "desc": "Turn Resistance"}]},
        {"name": "Ogress, Owl Form", "type": "Undead",
         "proficiencies": [{"value": 2, "proficiency": {"name": "Saving Throw: CHA"}}],
         "special_abilities": [{"name": "Legendary Resistance (2/Day)"}]},
    ]);
    let ran = listing("srd51", "5e.json", &monsters.to_string());
    let ogress = json!({"wisdom": 15, "challenge_rating": "1/4", "hit_points": 30,
        "wisdom_save": 7, "legendary_resistance": 3, "turn_defiance": true});
    assert_eq!(
        own(&ran),
        json!({"Ogress": ogress, "Ogress, Owl Form": {"legendary_resistance": 2}})
    );
    assert_eq!(ran.stderr, "");
}

#[test]
fn a_column_that_is_nearly_read_is_pointed_out() {
    for heading in ["Turn Resistence", "Turn Res.", "TurnResistance", "Turn Resistance Bonus"] {
        let monsters = format!("name,hd,cha,hp,AC,Resistances,{heading}\nImp,2,9,9,12,fire,2");
        let ran = against("ua", "imp, 2 imps at 5", &monsters).ok().says("`turn_resistance`");
        assert_eq!(ran.json()["diagnostics"].as_array().unwrap().len(), 1);
        assert_eq!(ran.json()["diagnostics"][0]["code"], "unread-column");
        assert_eq!(against("ua", "imp resistance 1", &monsters).ok().stderr, "");
    }
    against("ua", "imp", "name,hd,Charsima\nImp,2,9")
        .fails_with("missing-stat")
        .says("`Charsima` is not read");
    against("srd51", "imp", "name,wis,cr,Turn Resistance\nImp,9,1,yes")
        .ok()
        .says("`turn_advantage`");
}

#[test]
fn a_bad_row_spoils_only_its_own_monster() {
    for (row, code, says) in [
        ("Imp,,02-Jan,9", "bad-value", "into a date"),
        ("Imp,,1/2/2027,9", "bad-value", "it was probably `1/2`"),
        ("Imp,,2027-03-04 00:00:00,9", "bad-value", "`3-4`"),
        ("Imp,,46389,9", "out-of-range", "into a date"),
        ("Imp,,#REF!,9", "bad-value", "a spreadsheet's formula"),
        ("Imp,,0,5,9", "bad-bestiary", "more cells than the header"),
        ("Imp,,1,9\nIMP,,2,9", "duplicate", "listed twice"),
    ] {
        let monsters = format!("{OURS}{row}");
        assert_eq!(against("ua", "bk", &monsters).ok().stderr, "");
        against("ua", "imp", &monsters).fails_with(code).says(says);
        let listed = listing("ua", "ours.csv", &monsters).fails_with(code);
        assert_eq!(own(&listed)["Bone Knight"]["hd"], 5);
    }
}

#[test]
fn a_bad_cell_is_marked_unless_nothing_reads_it() {
    let monsters = "name;wis;cha;hd\n\"X\nY\";?;9; lots ";
    let problem = &against("ua", "x y", monsters).exits(1).json()["diagnostics"];
    assert_eq!(problem.as_array().unwrap().len(), 1);
    assert_eq!([&problem[0]["line"], &problem[0]["column"], &problem[0]["end_column"]], [3, 9, 13]);
    against("ua", "x y hd 2", monsters).ok();
}

#[test]
fn what_has_two_meanings_is_refused() {
    against("ua", "imp", "name,HD,Hit Dice,cha\nImp,2,3d8,9").fails_with("duplicate");
    against("ua", "imp", "name,HD,Hit Dice,cha\nImp,2,2d8,9\nImp,2,2d8,9").ok();
    against("ua", "bk", &format!("{OURS}Black King,BK,9,9")).says("`Bone Knight` or `Black King`");
}

#[test]
fn a_file_that_is_no_bestiary_says_why() {
    for (file, text, says) in [
        ("a.csv", "", "no column of names"),
        ("a.csv", "Imp,2,9", "no column of names"),
        ("a.csv", "name,hd\n", "has no undead"),
        ("a.csv", "name,hd\n\"Imp,2\nElf,3", "this quote is never closed"),
        ("a.toml", "[[undead]]\nhd = 2", "has no name"),
        ("a.json", "[{\"name\": \"Imp\"},]", "trailing comma"),
        ("a.json", "[{\"name\": ", "ends too soon"),
        ("a.json", &"[".repeat(100_000), "ends too soon"),
        ("a.json", &("[".repeat(100_000) + &"]".repeat(100_000)), "has no name"),
    ] {
        listing("ua", file, text).fails_with("bad-bestiary").says(says);
    }
    listing("ua", "a.xlsx", "PK\x03\x04").fails_with("unreadable").says("save the sheet as CSV");
    listing("ua", "a.csv", &format!("name{}", ",".repeat(20_000))).fails_with("too-large");
    listing("ua", "a.csv", &format!("name\n{}", "a\n".repeat(100_001))).fails_with("too-large");
}

#[test]
fn an_encounter_finds_its_bestiary_beside_it() {
    let folder = Folder::new();
    let text = "bestiary = ours.csv\n[caster]\nlevel = 3\ncha = 12\n[undead]\nkind = bk";
    folder.write("tomb/ours.csv", OURS).write("tomb/crypt.toml", text);
    folder.rebuke("run ua tomb/crypt.toml --save after.toml").ok();
    assert_eq!(names(&folder.rebuke("run ua after.toml --json")), ["Bone Knight"]);
}

#[test]
fn a_strangers_encounter_cannot_have_another_file_shown() {
    let folder = Folder::new();
    folder.write("notes.txt", "SECRET plans\nSECRET too").write("ours.txt", OURS);
    folder.write("notes.md", "SECRET plans").write("broken.json", "{\"SECRET\" 1}");
    folder
        .write("keys.toml", "[SECRET]\ntoken = 'SECRET'")
        .write("twice.toml", "SECRET=1\nSECRET=2");
    folder.write("logins.csv", "name,password\nSECRET,SECRET");
    let absolute = folder.path("notes.txt").display().to_string();
    let mut paths = vec![("../notes.txt", "bad-bestiary"), (&absolute, "bad-bestiary")];
    let others =
        ["../notes.md", "../broken.json", "../keys.toml", "../twice.toml", "../logins.csv"];
    paths.extend(others.map(|path| (path, "bad-bestiary")));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&absolute, folder.path("link.csv")).unwrap();
        paths.push(("../link.csv", "bad-bestiary"));
    }
    for (path, code) in paths {
        let text = format!("bestiary = '{path}'\n[caster]\nlevel = 3\n[undead]\nkind = knight");
        let ran = folder.write("mail/e.toml", text).rebuke("run ua mail/e.toml").fails_with(code);
        assert!(!ran.stderr.contains("SECRET"), "{}", ran.stderr);
    }
    // A real bestiary can have any name.
    let fight = "--caster 'level 3, cha 12' --vs 'bone knight' --bestiary ours.txt";
    folder.rebuke(&format!("play ua {fight} --save fight.toml")).ok();
    folder.rebuke("play fight.toml").ok().says("Bone Knight");
}

#[test]
fn a_mistake_in_an_encounters_bestiary_is_placed_by_its_line() {
    let folder = Folder::new();
    folder.write("ours.csv", "name,hd\nElf,3\n\"Imp,2\nOrc,1");
    folder.write("e.toml", "bestiary = 'ours.csv'\n[caster]\nlevel = 3");
    folder.rebuke("run ua e.toml").fails_with("bad-bestiary").complains("line 3, column 1");
}

#[test]
fn a_variant_reads_the_shipped_challenge_rating_unless_it_has_its_own() {
    for (own, ratings) in
        [("", "1, 1/3, none"), ("stat undead.challenge_rating = number, default 9", "9, 9, 9")]
    {
        let rules = format!(
            "extends ua\n{own}\nlet it = undead.challenge_rating\nexample \"e\" {{
            caster level 1\nundead ghoul, skeleton, lich\nexpect it {ratings}\n}}"
        );
        Folder::new().write("ours.turn", rules).rebuke("check ours.turn").ok();
    }
}

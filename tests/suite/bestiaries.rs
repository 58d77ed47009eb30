//! The shipped bestiaries, and the user's own as they are really saved.

use serde_json::{Value as Json, json};

use crate::support::{Folder, Ran};

pub fn listing(rules: &str, file: &str, text: &str) -> Ran {
    Folder::new().write(file, text).rebuke(&format!("bestiary {rules} --bestiary {file} --json"))
}

/// The stats of each of the user's own monsters, by name.
pub fn own(ran: &Ran) -> Json {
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
fn a_column_that_is_nearly_read_stops_its_monster() {
    for heading in ["Turn Resistence", "Turn Res.", "turnresistance", "Resistance to Turning"] {
        let monsters =
            format!("name,hd,cha,hp,AC,Resistances,{heading}\nImp,2,9,9,12,fire,2\nElf,1,9,,,,0");
        let ran = against("ua", "imp, 2 imps at 5", &monsters).fails_with("unread-column");
        assert_eq!(
            ran.says("undead.turn_resistance also").json()["diagnostics"].as_array().unwrap().len(),
            1
        );
        assert_eq!(against("ua", "imp resistance 1, elf", &monsters).ok().stderr, "");
    }
    against("ua", "imp", "name,hd,Charsima\nImp,2,9").fails_with("unread-column");
    // Another game's stat may be meant for that game, unless it has a value that that game lacks.
    let imp = |cell: &str| {
        against("srd51", "imp", &format!("name,wis,cr,Turn Resistance\nImp,9,1,{cell}"))
    };
    assert_eq!(imp("2").ok().stderr, "");
    imp("yes").fails_with("unread-column").says("`turn_advantage`");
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
        ("a.yaml", "name: Imp\nhd: 2\n\nname: Elf\ncha: 9", "begin each with `- name:`"),
        ("a.md", "## Imp\n- **Hit Dice:** 2", "a table with a `Name` column"),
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

#[test]
fn every_layout_gives_the_same_saves_and_traits() {
    let expected = json!({"Ash Queen": {"wisdom": 15, "challenge_rating": 9, "hit_points": 70,
        "wisdom_save": 6, "legendary_resistance": 2, "turn_advantage": true}});
    let traits = json!([{"name": "Legendary Resistance (2/Day, or 3/Day in Lair)", "desc": "It may."},
        {"name": "Turn Resistance", "desc": "It has advantage against what turns undead."}]);
    let yaml = "name: Ash Queen\nhp: 70\ncr: '9'\nstats: [8, 9, 10, 11, 15, 13]\nsaves:\n  - wisdom: 6\n\
        traits:\n  - name: Legendary Resistance (2/Day)\n  - name: Turn Resistance\n    desc: É.\n";
    for (file, text) in [
        ("a.json", json!({"_meta": {"x": {"y": 1}}, "spell": [{"name": "Zap"}], "monster": [
            {"name": "Toad", "type": {"type": "beast", "tags": ["undead-eater"]}},
            {"name": "Ash Queen", "type": {"tags": ["royal"], "type": "undead"}, "wis": 15,
             "cr": {"cr": "9", "lair": "10"}, "hp": {"average": 70, "formula": "9d8 + 30"},
             "save": {"con": "+1", "wis": "+6"}, "trait": traits,
             "resist": [{"resist": ["slashing"], "note": "from magic weapons"}],
             "traitTags": ["Legendary Resistances", "Turn Resistance"], "savingThrowForced": ["wisdom"]}]}).to_string()),
        ("a.json", json!([{"pk": "ash-queen", "fields": {"name": "Ash Queen", "wisdom": 15, "cr": 9.0,
            "hit_points": 70, "wisdom_save": 6, "special_abilities_json": traits.to_string()}}]).to_string()),
        ("a.json", json!({"count": 1, "results": [{"name": "Ash Queen", "type": {"name": "Undead"},
            "ability_scores": {"wisdom": 15}, "modifiers": {"wisdom": 2}, "saving_throws": {"wisdom": 6},
            "challenge_rating_decimal": "9.000", "hit_points": 70, "traits": traits}]}).to_string()),
        ("a.json", json!([{"name": "Toad", "meta": "Tiny beast, unaligned"},
            {"name": "Ash Queen", "meta": "Medium undead, evil", "WIS": "15", "WIS_mod": "(+2)",
             "Hit Points": "70 (9d8 + 30)", "Challenge": "9 (5,000 XP)", "Saving Throws": "CON +1, WIS +6",
             "Traits": "<p><b>Legendary Resistance (2/Day).</b> It may.</p><p><b>Turn Resistance.</b></p>"}]).to_string()),
        ("a.json", json!({"Royal": {"Ash Queen": {"hitPoints": 70, "challengeRating": 9,
            "abilities": [{"ability": "wis", "score": 15, "save": 6}],
            "features": [{"Legendary Resistance (2/Day)": "It may."}, {"turn_resistance": "It is firm."}]}}}).to_string()),
        ("a.csv", "name,category,wis,cr,hp_average,save_wis,legendary resistance,traitTags_Turn Resistance,traitTags_Turn Immunity\n\
            Ash Queen,undead,15,9,70,6,2,1,NA\nToad,beast,9,0,1,0,0,0,0".into()),
        ("a.csv", "Name;Abilities;CR;HP;Saves;Special\nAsh Queen;Int 3, Wis 15;9;70;Wis +6;Turn resistance, legendary resistance 2/day".into()),
        ("a.toml", "['Ash Queen']\nwis = 15\ncr = 9\nhp = 70\nsaves = { wis = 6 }\n\
            traits = ['Turn Resistance', 'Legendary Resistance (2/Day)']".into()),
        ("a.yaml", yaml.into()),
        ("a.yml", format!("- {}", yaml.replace('\n', "\n  "))),
        ("a.md", format!("---\nname: Ashes\n---\nShe \"waits.\n\n```statblock\n{yaml}```\n")),
        ("a.md", format!("---\nstatblock: true\n{yaml}---\nShe waits.")),
    ] {
        let ran = listing("srd51", file, &text);
        assert_eq!((own(&ran), ran.stderr.as_str()), (expected.clone(), ""), "{text}");
    }
}

#[test]
fn a_list_can_give_a_stat_one_of_its_words_or_a_number() {
    let monsters = "name,Damage Vulnerabilities,immune_radiant,Special Qualities,hd\n\
        Imp,\"Cold, Radiant\",0,\"Darkvision 60 ft., +4 turn resistance\",1\nElf,,1,,1";
    let found = own(&listing("srd52", "a.csv", monsters));
    assert_eq!(
        [&found["Imp"]["radiant_damage"], &found["Elf"]["radiant_damage"]],
        ["vulnerable", "immune"]
    );
    assert_eq!(own(&listing("ua", "a.csv", monsters))["Imp"]["turn_resistance"], 4);
    let immune =
        listing("srd51", "a.json", r#"{"data": [{"name": "Imp", "conditionImmune": ["turned"]}]}"#);
    assert_eq!(own(&immune), json!({"Imp": {"turn_immunity": true}}));
}

#[test]
fn no_row_or_group_is_lost_and_no_subheading_is_a_monster() {
    let expected = json!({"Rat": {"hd": 2}, "Wisp": {"hd": 3}});
    for (file, text) in [
        ("a.csv", "Name,HD\nRat,2\nMonster,\nGhoul\nWisp,3"),
        ("a.csv", "MonsterName,HitDice\nRat,2\nWisp,3"),
        ("a.csv", "Name,Type,HD\nRat,Giant skeleton,2\nWisp,,3"),
        ("a.md", "```statblock\nname: Rat\nhd: 2\n```\n|Name|HD|\n|:-:|:-:|\n|Wisp|3|"),
        ("a.md", "| Name | HD |\n|-|-|\n| Rat | 2 |\n| - | - |\n| Wisp | 3 |\n|---|---|"),
        ("a.md", "| Name | HD |\n|-|-|\n| Rat | 2 |\nWisp | 3\n\nGhoul | or not"),
        (
            "a.md",
            "> | Name | HD |\n> |---|---|\n> | [[Rats\\|Rat]] | 2 |\n> | [[Wisps|Wisp]] | 3 |",
        ),
        (
            "a.json",
            r#"{"undead": [{"name": "Rat", "hd": 2}], "ghosts": [{"name": "Wisp", "hd": 3}]}"#,
        ),
    ] {
        assert_eq!(own(&listing("ua", file, text).ok()), expected, "{text}");
    }
    assert_eq!(own(&listing("ua", "a.csv", "Name,HD\nCreature,6")), json!({"Creature": {"hd": 6}}));
}

#[test]
fn traits_that_a_database_keeps_apart_join_their_monster() {
    let folder = Folder::new();
    let lich = json!([{"pk": "x_lich", "fields": {"name": "Lich", "ability_score_wisdom": 12, "saving_throw_wisdom": 5}}]);
    let traits = json!([{"pk": "t", "fields": {"name": "Turn Immunity", "parent": "x_lich"}}]);
    folder.write("c.json", lich.to_string()).write("t.json", traits.to_string());
    let both = folder.rebuke("bestiary srd51 --json --bestiary c.json --bestiary t.json").ok();
    let stats = json!({"wisdom": 12, "wisdom_save": 5, "turn_immunity": true});
    assert_eq!((&own(&both)["Lich"], both.stderr.as_str()), (&stats, ""));
    folder.rebuke("bestiary srd51 --bestiary c.json").ok().complains("have no traits");
    folder
        .rebuke("bestiary srd51 --bestiary t.json")
        .fails_with("bad-bestiary")
        .complains("monsters first");
}

#[test]
fn a_field_that_is_not_understood_is_refused_until_it_is_mapped() {
    let folder = Folder::new();
    let odds = |rules: &str| {
        folder.rebuke(&format!(
            "odds {rules} --caster 'level 4, wis 16' --vs imp --bestiary a.json --json --fractions"
        ))
    };
    for (field, heading) in [
        (json!({"combat": {"saves": {"wis": 8}}}), "combat: saves: wis"),
        (json!({"savingThrowBonuses": {"wisdom": "+8"}}), "savingThrowBonuses: wisdom"),
    ] {
        let mut imp = json!({"name": "Imp", "wis": 14, "cr": 3});
        imp.as_object_mut().unwrap().extend(field.as_object().unwrap().clone());
        let mapping = format!("change stat undead.wisdom_save also \"{heading}\"");
        folder
            .write("a.json", imp.to_string())
            .write("ours.turn", format!("extends srd51\n{mapping}"));
        odds("srd51").fails_with("unread-column").complains(&mapping);
        assert_eq!(odds("ours.turn").ok().json()["affected"][1], "1/5");
    }
    for field in [
        json!({"saves": ["wis"]}),
        json!({"wisSaveProficient": true}),
        json!({"powers": ["Turn Immunity"]}),
        json!({"notes": "Old; has turn immunity"}),
    ] {
        let text =
            format!("{{\"name\": \"Imp\", \"wis\": 14, \"cr\": 3, {}", &field.to_string()[1..]);
        folder.write("a.json", text);
        odds("srd51").exits(1);
    }
}

#[test]
fn a_layout_that_is_not_known_is_refused() {
    for (file, text, says) in [
        (
            "a.json",
            r#"[{"name": "Imp", "type": "npc", "system": {"x": 1}}]"#,
            "it has `type` and `system`",
        ),
        ("a.xml", "<?xml version=\"1.0\"?>\n<monster><name>Imp</name></monster>", "XML or HTML"),
        ("a.csv", "imp,cave,undead,2\nelf,wood,undead,3", "no column of names"),
        ("a.csv", "name,ac,hd\nImp,1,2\nFoe,hd,ac\nElf,3,4", "no column of names"),
        ("a.yaml", "- name: Imp\n  hd: a: b", "this YAML cannot be read"),
        ("a.yaml", "- &a {name: Imp, hd: 1}\n- *a", "an alias is not followed"),
        ("a.yaml", &"- ".repeat(10_000), "cannot be read"),
    ] {
        listing("ua", file, text).fails_with("bad-bestiary").says(says);
    }
}

#[test]
fn each_table_in_a_file_has_its_own_header() {
    let expected = json!({"Imp": {"hd": 2}, "Wraith": {"hd": 7}});
    let prose = "\"A line, of prose.\n".repeat(40);
    for (file, text) in [
        (
            "a.md",
            format!(
                "{prose}| Monster | AC | HD |\n|--|--|--|\n| **Imp** | 5 | 2 |\nSee [[a|b]].\n\n\
            | Loot | Gold |\n|--|--|\n| Urn | 9 |\n\n| HD | Creature |\n|:--|--:|\n| 7* | [[Wraith]] |"
            ),
        ),
        ("a.csv", "Monster,HD\nImp,2\n\nMonster,AC,HD\nWraith*,3,7\nTotal,3,9".into()),
        ("a.csv", "Monster,AC,HD\nImp,5,2\nCreature,Hit Dice,Armour\nWraith†,7,3".into()),
    ] {
        let ran = listing("ua", file, &text);
        assert_eq!((own(&ran), ran.stderr.as_str()), (expected.clone(), ""), "{text}");
    }
    let starred = against("ua", "wraith", "name,hd,cha\nWraith*,1,1").ok();
    assert_eq!(starred.outcomes(), ["destroyed"]);
}

#[test]
fn a_stat_block_that_cannot_be_read_spoils_only_its_monster() {
    let notes = "```statblock\nname: Imp\nhd: 2\n```\n```statblock\nname: Elf\nhd: a: b\n```";
    let ran = listing("ua", "a.md", notes).fails_with("bad-bestiary");
    assert_eq!(own(&ran), json!({"Imp": {"hd": 2}, "Elf": {}}));
}

#[test]
fn a_point_marks_thousands_where_a_comma_marks_decimals() {
    for (text, points) in [
        ("name;hp\nImp;1.000", 1000),
        ("name\thp\tx\nImp\t1.000\t0,5", 1000),
        ("name,hp,x\nImp,1.000,0.5", 1),
    ] {
        assert_eq!(own(&listing("srd51", "a.csv", text))["Imp"]["hit_points"], points, "{text}");
    }
}

#[test]
fn printed_hit_dice_are_added_up() {
    for (printed, dice) in [
        ("7d12 plus 2d8 (54 hp)", json!(9)),
        ("3d8+6+3", json!(3)),
        ("(2d8+4)", json!(2)),
        ("(11 HD; 7d8+4d10)", json!(11)),
        ("9 HD; 4d8+5d6+20", json!(9)),
        ("6d6+12+9 false life", json!(6)),
        ("¼ (1d2 hit points)", json!("1/4")),
        ("40 (6d8 + 2d6)", Json::Null),
        ("4+1+1", Json::Null),
    ] {
        assert_eq!(
            own(&listing("ua", "a.csv", &format!("name,hd\nImp,{printed}")))["Imp"]["hd"],
            dice,
            "{printed}"
        );
    }
}

const MIXED: &str =
    "name,type,hd,cha\nImp,Tiny fiend (devil),1,9\nElf,Humanoid,lots,9\nHusk,Undead,1,9\nWisp,,1,9";

#[test]
fn the_living_are_passed_over_unless_the_rules_list_their_type() {
    let ran = against("ua", "imp, elf, husk, wisp, \"Rex\" hd 2 type beast", MIXED).ok();
    assert_eq!(names(&ran.complains("`elf` is not undead")), ["Husk", "Wisp"]);
    assert_eq!(names(&against("ua", "imp hd 1 type undead", MIXED)), ["Imp"]);
    assert_eq!(own(&listing("ua", "a.csv", MIXED).ok()).as_object().unwrap().len(), 2);
    assert_eq!(names(&against("ua", "a, b", "name,type,hd,cha\nA,U,1,9\nB,M,1,9")), ["A"]);
    assert_eq!(
        names(&against("ua", "imp, elf", "name,undead,hd,cha\nImp,no,1,9\nElf,yes,1,9")),
        ["Elf"]
    );
    let races = "name,type,race,hd,cha\nA,monster,undead,1,9\nB,monster,humanoid (any race),1,9";
    assert_eq!(names(&against("ua", "a, b", races)), ["A"]);
    // No one here is said to be undead, so the column is about something else.
    assert_eq!(names(&against("ua", "imp", "name,type,hd,cha\nImp,Incorporeal,1,9")), ["Imp"]);

    let folder = Folder::new();
    let rules = "extends ua\nbestiary \"ours.csv\"\nstat undead.type = undead or fiend, default undead
        let it = undead.type\nexample \"e\" {\ncaster level 1\nundead imp, elf, wisp\nexpect it fiend, undead\n}";
    folder.write("ours.csv", MIXED).write("ours.turn", rules).rebuke("check ours.turn").ok();
}

#[test]
fn a_variants_own_types_keep_their_meaning() {
    let rules = "extends ua\nbestiary \"ours.csv\"\nstat undead.type = bony or misty, default bony
        let it = undead.type\nexample \"e\" {\ncaster level 1\nundead imp, ghoul, wight type misty\nexpect it misty, bony, misty\n}";
    let folder = Folder::new();
    folder
        .write("ours.csv", "name,type,hd\nImp,Misty,1")
        .write("ours.turn", rules)
        .rebuke("check ours.turn")
        .ok();
    let noted =
        "custom = ['type']\n[caster]\nlevel = 1\ncha = 9\n[undead]\nkind = ghoul\ntype = boss";
    assert_eq!(names(&folder.write("e.toml", noted).rebuke("run ua e.toml --json")), ["Ghoul"]);
}

#[test]
fn a_fight_saves_those_that_it_passes_over() {
    let folder = Folder::new();
    folder.write("ours.csv", MIXED);
    folder
        .rebuke(
            "run ua --caster 'level 3, cha 9' --vs 'imp, husk' --bestiary ours.csv --save e.toml",
        )
        .ok();
    assert_eq!(
        names(&folder.rebuke("run ua e.toml --json").complains("`imp` is not undead")),
        ["Husk"]
    );
}

#[test]
fn a_monster_that_is_like_another_gives_only_what_differs() {
    let monsters = "name,like,hd,resistance\nFen Chief,fen ghoul,,5\nFen Ghoul,Ghoul,3,\nGhoul,ghoul,,1\nSpecter,specter,1,";
    let stats = |hd, charisma, resistance| json!({"hd": hd, "charisma": charisma, "turn_resistance": resistance});
    let expected = json!({"Fen Chief": stats(3, 12, 5), "Fen Ghoul": stats(3, 12, 1), "Ghoul": stats(2, 12, 1), "Specter": stats(1, 15, 2)});
    assert_eq!(own(&listing("ua", "a.csv", monsters).ok()), expected);
    against("ua", "imp", "name,like,hd\nImp,gool,1").fails_with("unknown-kind").says("`gool`");
    against("ua", "imp", "name,like,hd\nImp,elf,1\nElf,imp,1")
        .fails_with("unknown-kind")
        .says("starts from itself");
    let copy = json!({"monster": [{"name": "Aunt", "_copy": {"name": "Wight", "source": "X",
        "_mod": {"trait": {"mode": "appendArr", "items": {"name": "Turn Immunity"}}}}}]});
    let aunt = &own(&listing("srd51", "a.json", &copy.to_string()))["Aunt"];
    assert_eq!([&aunt["wisdom"], &aunt["turn_immunity"]], [&json!(13), &json!(true)]);
}

#[test]
fn a_copy_with_changes_that_are_not_applied_is_refused() {
    let aunt = |key: &str, changes: Json| {
        let copy = json!({"monster": [{"name": "Aunt", "_copy": {"name": "Lich", key: changes}}]});
        listing("srd51", "a.json", &copy.to_string())
    };
    aunt("_trait", json!({"name": "Reduced Threat"})).fails_with("unread-column");
    aunt("_templates", json!([{"name": "Reduced Threat"}])).says("has a template");
    let without = |name: &str| aunt("_mod", json!({"trait": {"mode": "removeArr", "names": name}}));
    without("Turn Resistance").fails_with("unread-column");
    without("Rejuvenation").ok();
}

#[test]
fn a_stats_word_can_come_before_a_kind() {
    let rules = "extends ua\nstat undead.size = small or large or greater, default small\nlet it = undead.size
        example \"e\" {\ncaster level 1\nundead 2 large zombies, greater shadow, zombie
        expect it large, large, small, small\nexpect undead.hd 2, 2, 9, 2\n}";
    Folder::new().write("ours.turn", rules).rebuke("check ours.turn").ok();
}

#[test]
fn the_listing_names_the_columns_that_give_nothing() {
    let folder = Folder::new();
    folder
        .write("a.csv", "name,aka,type,hd,XP,Turn Resistance,Loot\nImp,Pest,undead,2,+2,none,urn");
    let ran = folder.rebuke("bestiary ua --bestiary a.csv").ok().says("also Pest");
    ran.says("find nothing in `XP`, `Turn Resistance` and `Loot`.");
}

#[test]
fn the_sheet_to_start_from_replaces_no_file() {
    let folder = Folder::new();
    folder.write("ours.csv", "name,hd\nBone Knight,5\n");
    folder.rebuke("bestiary ua --output ours.csv").fails_with("unwritable");
    assert!(folder.read("ours.csv").contains("Bone Knight"));
    folder.rebuke("bestiary ua --output ours.yaml").fails_with("bad-flag");
}

#[test]
fn the_sheet_to_start_from_is_read_back_as_the_same_monsters() {
    let folder = Folder::new();
    for rules in folder.rebuke("list --json").json()["rulesets"].as_array().unwrap() {
        let listing = format!("bestiary {}", rules["name"]);
        let folder = Folder::new();
        folder.rebuke(&format!("{listing} --output ours.csv")).ok();
        let shipped = folder.rebuke(&format!("{listing} --json")).json();
        let stats = |it: &Json| (it["name"].as_str().unwrap().to_owned(), it["stats"].clone());
        let shipped: Json = shipped["monsters"].as_array().unwrap().iter().map(stats).collect();
        assert_eq!(
            own(&folder.rebuke(&format!("{listing} --bestiary ours.csv --json")).ok()),
            shipped
        );
    }
    folder.rebuke("bestiary srd51 --format csv").says("name,like,also,").says(",0.25");
}

#[test]
fn a_folder_of_notes_is_one_bestiary() {
    let folder = Folder::new();
    folder.write("vault/a.md", "```statblock\nname: Imp\nhd: 2\ncha: 9\n```");
    folder.write(
        "vault/deep/b.md",
        "\u{feff}---\r\nstatblock: true\r\nname: Elf\r\nhd: 3\r\n---\r\n",
    );
    folder
        .write("vault/plans.md", "---\nname: Ghoul\n---")
        .write("vault/.trash/c.md", "```statblock\n:");
    let ran = folder.rebuke("bestiary ua --bestiary vault --json").ok();
    assert_eq!(own(&ran), json!({"Imp": {"hd": 2, "charisma": 9}, "Elf": {"hd": 3}}));
    folder.rebuke("run ua --caster 'level 3, cha 9' --vs imp --bestiary vault --save e.toml").ok();
    assert_eq!(names(&folder.rebuke("run ua e.toml --json")), ["Imp"]);
    folder.rebuke("odds ua e.toml -o vault/deep/b.md").complains("this command reads it");
    folder
        .write("empty/a.md", "Words")
        .rebuke("bestiary ua --bestiary empty")
        .complains("no note in this folder has a `statblock`");
}

#[test]
fn a_note_that_is_not_utf_8_spoils_its_folder_only_if_it_has_a_stat_block() {
    let folder = Folder::new();
    folder.write("vault/a.md", "```statblock\nname: Imp\nhd: 2\n```");
    folder.write("vault/diary.md", b"At the caf\xe9");
    let listing = "bestiary ua --bestiary vault --json";
    assert_eq!(own(&folder.rebuke(listing).ok()), json!({"Imp": {"hd": 2}}));
    folder.write("vault/b.md", b"```statblock\nname: F\xe9e\nhd: 2\n```");
    folder.rebuke("bestiary ua --bestiary vault").complains("b.md: it is not UTF-8");
}

#[test]
fn a_caster_of_two_classes_is_asked_for_one_level() {
    let ran = Folder::new().rebuke("odds ua --caster 'cleric 4 / champion 1' --vs ghoul");
    ran.fails_with("bad-value").complains("the one level that turns");
}

#[test]
fn turn_resistance_below_nothing_takes_off_hit_dice() {
    for rules in ["ua", "srd35"] {
        let odds = |undead: &str| {
            let command = format!("odds {rules} --caster 'level 3, cha 12' --vs '{undead}' --json");
            Folder::new().rebuke(&command).ok().json()["undead"][0]["outcomes"].clone()
        };
        assert_eq!(odds("hd 6 cha 10 resistance -2"), odds("hd 4 cha 10"));
        assert_eq!(odds("hd 1 cha 10 resistance -2"), odds("hd 0 cha 10"));
    }
}

#[test]
fn a_stat_block_can_build_on_another_monster_or_stand_in_a_callout() {
    let note = |block: &str| listing("srd51", "ours.md", &format!("```statblock\n{block}\n```"));
    for start in ["monster: Lich\nname: Lich", "monster: Lich", "extends: Lich\nname: Lich"] {
        let lich = &own(&note(&format!("{start}\ncr: 22")).ok())["Lich"];
        assert_eq!((&lich["wisdom_save"], &lich["challenge_rating"]), (&json!(9), &json!(22)));
    }
    let with = |key: &str| format!("extends: Ghoul\nname: Odd\n{key}:\n  - name: Turn Resistance");
    assert_eq!(own(&note(&with("traits+")).ok())["Odd"]["turn_advantage"], true);
    note(&with("traits-")).fails_with("unread-column");
    note("monster: Bone Thing\nwis: 12").fails_with("unknown-kind").says("no other monster");
    assert_eq!(own(&note("name: Imp\ncreature: undead\nwis: 12").ok())["Imp"]["wisdom"], 12);
    let quoted = "> > ```statblock\n> > name: Imp\n> > wis: 12\n> > ```\n\
        ```statblock\nmonster: Imp\nlayout: Basic\n```";
    assert_eq!(own(&listing("srd51", "ours.md", quoted).ok())["Imp"]["wisdom"], 12);
}

#[test]
fn a_type_that_only_mentions_the_undead_is_not_undead() {
    let sheet = "Name,HD,Type\nA,1,Undead dragon\nB,1,Dragon (undead)\nC,1,Non-undead
        D,1,Humanoid (undead hunter)\nE,1,Construct (not undead)
        F,1,Non-corporeal undead\nG,1,\"Medium, undead creature\"";
    let kept = own(&listing("ose", "ours.csv", sheet).ok());
    assert_eq!(kept.as_object().unwrap().keys().collect::<Vec<_>>(), ["A", "B", "F", "G"]);
}

//! What a cell says of a stat is read or stops its monster. It is never passed over in silence.

use serde_json::{Value as Json, json};

use crate::bestiaries::{listing, own};
use crate::support::{Folder, Ran};

/// Lists a monster that has what every game needs, and `cell` under `heading`.
fn with(rules: &str, heading: &str, cell: &str) -> Ran {
    listing(rules, "ours.csv", &format!("Name,HD,Wis,Cha,{heading}\nEel,4,10,10,\"{cell}\"\n"))
}

fn assert_read(rules: &str, stat: &str, value: &Json, heading: &str, cells: &[&str]) {
    for cell in cells {
        assert_eq!(&own(&with(rules, heading, cell).ok())["Eel"][stat], value, "{heading}: {cell}");
    }
}

#[test]
fn saves_are_read_however_they_are_parted() {
    let fifth =
        ["Con +5 Wis +4", "Con 5 Wis 4", "+5 Con +4 Wis", "Con +5 (Ex) and Wis +4", "1/2/3/0/4/6"];
    assert_read("srd51", "wisdom_save", &json!(4), "Saves", &fifth);
    let third = [
        "Fort +1 Ref +2 Will +9",
        "Fort 1 Ref 2 Will 9",
        "Fort: +1, Ref: –2 and Will: +9",
        "Fort - 1, Ref - 2, Will - 9",
        "Fort – +1, Will – +9",
        "1 Fort, 2 Ref, 9 Will",
        "Fort +1/Ref +2/Will +9",
        "Fort +1, Will +9 (+7 vs. fear)",
        "+1/+2/+9",
        "+1 +2 +9",
        "+1; —; +9",
    ];
    for heading in ["Saves", "Fort/Ref/Will"] {
        assert_read("pf1e", "will_save", &json!(9), heading, &third);
    }
    assert_read("pf1e", "will_save", &json!(0), "Saves", &["Fort +1 Ref +2 Will 0"]);
    let gap = listing("pf1e", "a.json", r#"[{"name": "Eel", "saves": [null, 2, 9]}, null]"#);
    assert_eq!(own(&gap)["Eel"]["will_save"], 9);
}

#[test]
fn a_quality_is_read_whatever_stands_beside_it() {
    let long = format!("{}turn resistance +4", "fast healing 5 ".repeat(50));
    let cells = [
        "Turn resistance +4 (Ex)",
        "turn resistance (+4)",
        "turn resistance+4",
        "+4 turn resistance (Su)",
        "DR 5/silver and +4 turn resistance",
        "SR 15 turn resistance +4",
        &long,
    ];
    assert_read("ua", "turn_resistance", &json!(4), "Special Qualities", &cells);
    let weak = ["fire and radiant", "radiant/fire", "cold, fire & radiant"];
    assert_read("srd52", "radiant_damage", &json!("vulnerable"), "Vulnerabilities", &weak);
    let described = ["Magic Resistance: within 30 feet", "- Magic Resistance - it has advantage"];
    assert_read("srd51", "magic_resistance", &json!(true), "Traits", &described);
    assert_read(
        "srd51",
        "magic_resistance",
        &json!(false),
        "Traits",
        &["Magic Resistance: false", "Magic Resistance (no)"],
    );
    assert_read("pf1e", "hit_points", &json!(102), "hp", &["102 (8d6+72); fast healing 5"]);
    assert_read(
        "ua",
        "desecrating_aura",
        &json!(true),
        "Special Attacks",
        &["Desecrating aura, spells"],
    );
    assert_read("bfrpg", "turns_as", &json!("wight"), "Traits", &["Turned as Wight"]);
    assert_read("bfrpg", "turns_as", &json!("wight"), "Turning", &["Wight"]);
}

#[test]
fn a_creature_with_no_intelligence_is_mindless() {
    assert_read("pf1e", "mindless", &json!(true), "Int", &["-", "—", "0", "none", "— (mindless)"]);
    assert_read("pf1e", "mindless", &json!(false), "Int", &["1", "10"]);
    assert_read("pf1e", "mindless", &Json::Null, "Int", &["", "n/a"]);
    assert_read("pf1e", "mindless", &json!(false), "Abilities", &["Str - 15, Int - 12"]);
    with("pf1e", "Int", "Ø").fails_with("unread-column").complains("say whether it is `mindless`");
    listing("pf1e", "a.csv", "name,like,int,wis\nEel,ghoul,-,-").fails_with("unread-column");
    let scores = ["Con —, Int —, Wis 10", "Con - Int - Wis 10", "15/14/-/-/10/10"];
    assert_read("pf1e", "mindless", &json!(true), "Abilities", &scores);
    let nulls = "- {name: A, stats: [17, 10, null, null, 10, 10]}\n- {name: B, int: null, wis: 10}\n- name: C\n  int:";
    let found = own(&listing("pf1e", "a.yaml", nulls).ok());
    assert_eq!(
        ["A", "B", "C"].map(|it| found[it]["mindless"].as_bool()),
        [Some(true), Some(true), None]
    );
    let sheet = "name,like,int,mindless\nSage,skeleton,12,\nHusk,ghoul,-,no";
    let found = own(&listing("pf1e", "a.csv", sheet).ok());
    assert_eq!([&found["Sage"]["mindless"], &found["Husk"]["mindless"]], [false, false]);
}

#[test]
fn what_only_looks_like_a_stat_stops_its_monster() {
    for (rules, heading, cell, stat) in [
        ("pf1e", "Saves", "F +1, R +2, W +9", "will_save"),
        ("pf1e", "Combat", "Fort +1, Ref +2, Will +9", "will_save"),
        ("pf1e", "Saves", "Will +3; +2 vs. channeled energy", "channel_resistance"),
        ("pf1e", "Defensive Abilities", "channel resist. +4", "channel_resistance"),
        ("ua", "SQ", "turn res. +2", "turn_resistance"),
        ("ua", "SQ", "+4 vs. turning", "turn_resistance"),
        ("ua", "SQ", "immunity to cold, electricity, and turning", "turn_immunity"),
        ("srd51", "Traits", "advantage on saves against being turned", "turn_advantage"),
        ("pf1e", "Willpower", "9", "will_save"),
        ("pf1e", "Notes", "Mindless", "mindless"),
        ("pf1e", "Description", "channel resistance +2", "channel_resistance"),
        ("ua", "SQ", "bolster allies (+2 turn resistance)", "turn_resistance"),
        ("ua", "Traits", "Cannot be turned, except by good clerics", "turn_immunity"),
        ("ua", "TR", "+2", "turn_resistance"),
        ("ua", "Turn Res.", "+2 HD", "turn_resistance"),
        ("ua", "Turn Res.", "yes", "turn_resistance"),
        ("ua", "Special", "+4 turn resistance", "turn_resistance"),
        ("ua", "SQ", "turn/rebuke resistance +4", "turn_resistance"),
        ("ua", "SQ", "darkvision 60 ft +4 turn resistance", "turn_resistance"),
        ("ua", "SQ", "turn resistance +4 against paladins", "turn_resistance"),
        ("ua", "SQ", "turn resistance +4 against level 5 clerics", "turn_resistance"),
        (
            "ua",
            "Notes",
            "It haunts the old mill and has turn resistance +4 there",
            "turn_resistance",
        ),
        ("ua", "Notes", "immune to turning", "turn_immunity"),
        ("ua", "Lore", "The miller swears to all comers that it can’t be turned.", "turn_immunity"),
        ("srd51", "Extras", "Turn Resistance, Undead Fortitude", "turn_advantage"),
        ("srd51", "Saving Throw Bonuses", "Con +5, Wis +4", "wisdom_save"),
        ("srd52", "Immunities", "cold fire necrotic poison radiant", "radiant_damage"),
        ("srd52", "Immunities", "all but fire and radiant", "radiant_damage"),
        ("bfrpg", "Notes", "counts as a wraith for turning", "turns_as"),
        ("bfrpg", "Traits", "Turning: see below", "turns_as"),
        ("bfrpg", "Notes", "Any cleric of the valley turns it (as a mummy).", "turns_as"),
    ] {
        let ran = with(rules, heading, cell).exits(1).complains(&format!("`{stat}`"));
        assert_eq!(own(&ran)["Eel"][stat], Json::Null, "{heading}: {cell}");
    }
    let titled = r#"[{"name": "Eel", "hd": 4, "traits": [{"name": "Turn Resistance +2"}]}]"#;
    listing("ua", "a.json", titled).fails_with("unread-column");
}

#[test]
fn what_only_shares_a_word_with_a_stat_does_not() {
    for (rules, heading, cell) in [
        ("ua", "Tr", "B"),
        ("ua", "Notes", "Paralysis, 1 turn"),
        ("srd51", "Actions", "Wail (Wis save DC 13), Shriek: Wis save DC 11"),
        ("srd51", "Traits", "Pack Tactics (advantage)"),
        ("pf1e", "Traits", "Create spawn (mindless), channel 3/day"),
        ("ua", "resist_nonmagical_attacks", "1"),
        ("pf1e", "SQ", "icy touch (2 Will)"),
        ("ua", "SQ", "Darkvision 60 ft., resistance to cold 10, spell resistance 18"),
        ("ua", "Resistances", "fire 10"),
        ("ua", "Notes", "It can be turned by a cleric, at 30 feet."),
        ("pf1e", "Feats", "Iron Will, Toughness"),
        ("pf1e", "Notes", "DC 14 Will save negates. It commands the mindless undead."),
        ("srd51", "Actions", "Each must make a DC 13 Wisdom saving throw, or take 7 damage."),
        ("srd52", "Resistances", "slashing from magic weapons"),
        ("bfrpg", "Notes", "If reduced to 0 hit points, it reforms in 1 turn."),
    ] {
        assert_eq!(with(rules, heading, cell).ok().stderr, "", "{heading}: {cell}");
    }
}

#[test]
fn an_item_that_stops_its_monster_can_be_mapped_or_overruled() {
    let folder = Folder::new();
    let mapping = "change stat undead.turn_immunity also \"Notes: immune to turning\"";
    folder.write("a.csv", "Name,HD,Cha,Notes\nEel,1,9,\"Slimy, immune to turning\"");
    folder.write("ours.turn", format!("extends ua\n{mapping}"));
    let run = |rules: &str, undead: &str| {
        folder.rebuke(&format!(
            "run {rules} --caster 'level 20, cha 30' --vs '{undead}' --bestiary a.csv --json"
        ))
    };
    run("ua", "eel").fails_with("unread-column").complains(mapping);
    assert_eq!(run("ours.turn", "eel").outcomes(), ["unaffected"]);
    assert_eq!(run("ua", "eel turn_immunity no").outcomes(), ["destroyed"]);
}

#[test]
fn hit_dice_that_are_one_number_or_another_are_no_fraction() {
    let hd = |cell: &str| listing("ose", "ours.csv", &format!("Name,HD\nEel,{cell}"));
    for either in ["7/8**", "7/8", "8 / 12", "7/8 HD", "7/8 (31 hp)"] {
        hd(either).fails_with("bad-value").says("this one creature");
    }
    for (fraction, value) in [("1 1/2*", "3/2"), ("3/4", "3/4"), ("9/2", "9/2")] {
        assert_eq!(own(&hd(fraction).ok())["Eel"]["hd"], value);
    }
}

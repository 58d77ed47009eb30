//! `rebuke handout`.

use serde_json::json;

use crate::support::{Folder, Ran, files_in};

#[test]
fn it_has_the_description_the_outcomes_the_cards_and_the_credit() {
    (Folder::new().rebuke("handout ua --undead 'ghoul, ghast'").ok())
        .says("The cleric makes a level check")
        .says("| Until your next turn; broken by attack or damage |")
        .says("| Turned | Flees. Ends being frozen. | 10 rounds |")
        .says("| Creature | Turn DC | | :-- | :-: | | Ghoul | 15 | | Ghast | 19 |")
        .says("Open Game Content");
}

#[test]
fn a_card_that_depends_on_the_level_is_a_table_of_the_levels_in_the_rules() {
    let folder = Folder::new();
    (folder.rebuke("handout onn --hd 1,6,7").ok())
        .says("| Creature | 1 | 2 | 3 | 4 | 5 | | :--")
        .says("| 1 HD | 13 | 10 | 7 | 4 | 4 | | 6 HD | – | 22 | 19 | 16 | 13 |")
        .says("These rules give no value for 7 HD.");
    let json = folder.rebuke("handout onn --hd 6 --levels 1,5,6 --json").ok().json();
    assert_eq!(json["cards"][0]["undead"][0]["values"], json!([null, 13, {"gap": "off-table"}]));
}

#[test]
fn it_says_in_words_what_a_house_rule_changes() {
    let folder = Folder::new();
    folder.write(
        "ours.turn",
        "extends ua\n# Faith comes easier.\nchange dc = original - bonus\nlet bonus = floor(caster.level / 2)\n\
         change check = 2d20kh1\nchange rout_margin = 3\nchange outcome turned { lasts 3 rounds }\n\
         change action turn {\n rule fumble before routed: when check == 1 and undead.hd > 2 then unaffected\n\
         remove rule overwhelmed\n}",
    );
    (folder.rebuke("handout ours.turn").ok())
        .says("- The Turn DC is lower by “bonus”. Faith comes easier.")
        .says("- “Check” is rolled as 2d20kh1, instead of d20.")
        .says("- “Rout margin” is 3, instead of 5.")
        .says("if “check” is 1 and the creature's Hit Dice is more than 2, the creature is unaffected")
        .says("the “overwhelmed” rule no longer applies.")
        .says("- “Bonus” is your level ÷ 2 rounded down.")
        .says("| 3 rounds |")
        .says("**Easier by");
    folder.rebuke("handout ua --set range=30").ok().says("- “Range” is 30, instead of 60.");
}

#[test]
fn a_rolled_duration_shows_its_dice() {
    Folder::new().rebuke("handout bfrpg --levels 1").ok().says("| Rounds equal to 2d4 × 60 |");
}

#[test]
fn changed_cells_stand_out() {
    let folder = Folder::new();
    folder.write(
        "ours.turn",
        "extends onn\nchange table turning {\n| HD | Clr 1 |\n| 6 HD | 18 |\n}",
    );
    folder.rebuke("handout ours.turn").ok().says("| 6 HD | **18** | 22 |");
    folder.rebuke("handout ours.turn -o sheet.html").ok();
    assert_eq!(folder.read("sheet.html").matches("<mark>").count(), 1);
}

#[test]
fn a_table_that_the_house_rule_no_longer_reads_is_left_out() {
    let sheet = |flags| Folder::new().rebuke(&format!("handout onn --hd 1 {flags}")).ok().stdout;
    assert!(sheet("").contains("**Turning (Hit Dice down, level across)**"));
    assert!(!sheet("--set needed=10").contains("**Turning"));
}

#[test]
fn every_shipped_rule_set_has_a_handout_with_no_source_code_in_it() {
    let files = [files_in("rulesets", "turn"), files_in("examples/house-rules", "turn")].concat();
    for path in files.iter().filter(|path| !path.parent().unwrap().ends_with("shared")) {
        let sheet =
            Folder::new().rebuke(&format!("handout '{}' --levels 1-4", path.display())).ok().stdout;
        // The licences' small print names files.
        let sheet = sheet.split("<sub>").next().unwrap();
        assert!(sheet.contains("## Outcomes"), "{sheet}");
        for code in ["caster.level", "undead.hd", "_", "==", "{"] {
            assert!(!sheet.contains(code), "`{code}` is in:\n{sheet}");
        }
    }
}

#[test]
fn a_game_with_no_description_has_its_rules_put_into_words() {
    let rules = "outcome hit\nroll check = d6 once\naction turn {\nrule r: when check > undead.hd then hit\notherwise unaffected\n}";
    let sheet = Folder::new().write("ours.turn", rules).rebuke("handout ours.turn").ok();
    sheet.says("if “check” is more than the creature's Hit Dice, the creature is hit");
}

#[test]
fn it_ends_with_the_notices_of_what_went_into_it() {
    let folder = Folder::new();
    folder.write("ours.turn", "extends ose");
    for format in ["markdown", "text", "html"] {
        let sheet =
            |rules| folder.rebuke(&format!("handout {rules} --levels 1 --format {format}")).ok();
        let open_game = sheet("ours.turn").says("1. Definitions").says("END OF LICENSE");
        assert!(!open_game.stdout.contains("Paizo"));
        assert!(!sheet("srd51").says("creativecommons").stdout.contains("END OF LICENSE"));
    }
}

#[test]
fn as_text_it_has_headings_and_fits_the_terminal() {
    let folder = Folder::new();
    let mut command = folder.command("handout ua --set range=30 --levels 1 --format text");
    command.env("COLUMNS", "70");
    let sheet = Ran::of(&mut command, "").ok().stdout;
    assert!(sheet.contains("\nWhat this house rule changes\n- “Range” is 30"), "{sheet}");
    assert!(sheet.lines().all(|line| line.chars().count() <= 70), "{sheet}");
}

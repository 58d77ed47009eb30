//! `rebuke handout`.

use serde_json::json;

use crate::support::{Folder, Ran, files_in};

fn text(arguments: &str) -> Ran {
    Folder::new().rebuke(&format!("handout {arguments} --format text")).ok()
}

#[test]
fn it_has_the_steps_the_outcomes_the_rolls_and_the_credit() {
    text("ua --caster 'level 3, cha 12' --undead 'skeleton, ghoul, ghast'")
        .says("Worked out for level 3, charisma 12:")
        .says("2. Attempts a day: 4.")
        .says("within 60 feet")
        .says("You have 9 Hit Dice to spend")
        .says("A creature of 1½ Hit Dice or fewer is destroyed")
        .says("roll d20 + 4.")
        .says("Lasts until your next turn; broken by attack or damage.")
        .says("Frozen Turned Destroyed Skeleton 6 1 – – no roll Ghoul 15 4 11+ 16+ – Ghast 19 6 15+ 20 –")
        .says("Open Game Content");
}

#[test]
fn the_roll_needed_is_the_least_with_which_run_affects_the_creature() {
    let folder = Folder::new();
    for (game, caster, others) in [
        ("ua", "level 4, cha 16, religion 5", ""),
        ("srd35", "paladin, level 6, cha 8", "--roll damage=12"),
        ("ose", "level 2", "--roll affected=12"),
        ("onn", "level 2, wis 17, cha 10", "--roll affected=6"),
        ("bfrpg", "level 4", "--roll affected=12"),
    ] {
        let sheet = text(&format!("{game} --caster '{caster}' --undead ghoul")).stdout;
        let row = sheet.lines().find(|line| line.starts_with("Ghoul ")).unwrap();
        let cells = row.split_whitespace().filter_map(|cell| cell.strip_suffix('+')?.parse().ok());
        let needed: i64 = cells.min().unwrap();
        for (roll, is_affected) in [(needed, true), (needed - 1, false)] {
            let others = if is_affected { others } else { "" };
            let run =
                format!("run {game} --caster '{caster}' --vs ghoul --roll check={roll} {others}");
            let ran = folder.rebuke(&format!("{run} --json")).ok().json();
            assert_eq!(ran["undead"][0]["outcome"] != "unaffected", is_affected, "{run}\n{ran}");
        }
    }
}

#[test]
fn the_roll_needed_is_the_check_and_not_the_dice_of_a_budget() {
    let folder = Folder::new();
    folder.write("ours.turn", "extends ua\nroll zeal = 2d6 once\nchange power = zeal");
    let sheet = folder.rebuke("handout ours.turn --level 3 --undead ghoul --format text").ok();
    sheet.says("Ghoul 15 4 10+ 15+").says("d20 of the check");
}

#[test]
fn a_save_shows_the_rolls_that_fail_and_any_other_dice() {
    text("srd51 --caster 'level 5, wis 16' --undead 'skeleton, ghast'")
        .says("against DC 14.")
        .says("Skeleton 14 15 – 1–14 Ghast, on 2d20 (keep the highest) 14 14 1–13 –");
}

#[test]
fn what_the_character_cannot_do_or_no_action_gives_is_left_out() {
    assert!(text("ua").stdout.contains("Bolstered."));
    let good = text("ua --caster 'level 3'").stdout;
    assert!(!good.contains("Bolster") && !good.contains("Rebuked."), "{good}");
    text("ua --caster 'level 3, negative'").says("Bolstered.").says("or fewer is commanded");
    text("ua --caster 'paladin, level 2'").says("You cannot do this: a paladin turns undead from");
    assert!(!text("ose --set fate=turned").stdout.contains("Destroyed."));
}

#[test]
fn the_roll_needed_at_any_level_is_a_table_of_the_levels_in_the_rules() {
    let folder = Folder::new();
    (folder.rebuke("handout onn --hd 1,6,7").ok())
        .says("| Creature | 1 | 2 | 3 | 4 | 5 | | :--")
        .says("| 1 HD | 12+ | 9+ | 6+ | any | any | | 6 HD | – | – | 18 | 15+ | 12+ |")
        .says("These rules give no value for 7 HD.");
    let json = folder.rebuke("handout onn --hd 6 --levels 1,5,6 --json").ok().json();
    assert_eq!(json["cards"][0]["undead"][0]["values"], json!([null, 13, {"gap": "off-table"}]));
}

#[test]
fn it_says_what_a_house_rule_changes() {
    let folder = Folder::new();
    folder.write(
        "ours.turn",
        "extends ua\n# Faith comes easier.\nchange dc = original - bonus\nlet bonus = floor(caster.level / 2)\n\
         change check = 2d20kh1\nchange rout_margin = 3\nchange outcome turned { lasts 3 rounds }\n\
         change action turn {\n rule fumble before routed: when check == 1 and undead.hd > 2 then unaffected\n\
         remove rule overwhelmed\n}",
    );
    (folder.rebuke("handout ours.turn").ok())
        .says("- Turn DC = the usual − bonus. Faith comes easier.")
        .says("- Check = 2d20 (keep the highest).")
        .says("If you beat the DC by 3 or more")
        .says("If check = 1 and its Hit Dice &gt; 2, the creature is unaffected.")
        .says("- The usual rule “overwhelmed” is gone. - Step 10 is the house rule's own.")
        .says("- Bonus = your level ÷ 2 (rounded down).")
        .says("Lasts 3 rounds;");
    let sheet = text("ua --set range=30").says("- Range = 30.").says("within 30 feet").stdout;
    assert!(!sheet.contains("Easier") && !sheet.contains("chance"), "{sheet}");
}

#[test]
fn a_rolled_duration_shows_its_dice() {
    text("bfrpg --levels 1").says("Lasts 2d4 turns.");
}

#[test]
fn a_card_that_is_not_the_roll_needed_has_a_column_for_each_level() {
    let folder = Folder::new();
    folder.write(
        "ours.turn",
        "extends ose\nlet dread = undead.hd * caster.level\ncard dread \"Dread\"",
    );
    let sheet = folder.rebuke("handout ours.turn --levels 1-3 --hd 2 --format text").ok();
    assert!(
        !sheet
            .says("Dread, by your level Creature 1 2 3 2 HD 2 4 6")
            .stdout
            .contains("Number needed")
    );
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
fn no_shipped_game_needs_a_formula_for_a_step() {
    for path in
        files_in("rulesets", "turn").iter().filter(|it| !it.parent().unwrap().ends_with("shared"))
    {
        let ran = text(&format!("'{}' --levels 3", path.display()));
        let sheet = ran.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(ran.stderr, "");
        for formula in ["see step", "Here,", "try only if", "Afterwards,", "Take the undead where"]
        {
            assert!(!sheet.contains(formula), "`{formula}` is in:\n{}", ran.stdout);
        }
    }
}

#[test]
fn a_game_with_no_steps_has_all_its_rules_as_formulas() {
    let rules = "about \"Ours.\"\noutcome hit\noutcome idle\nroll check = d6 once\n\
        # Half a die is none.\nlet toughness = floor(undead.hd)\nbudget power = 2 * caster.level once\n\
        action turn {\nrequire able: caster.level >= 2 else \"too green\"\norder by toughness descending\n\
        rule r: when check > toughness then hit, spend up to 1 from power\notherwise unaffected\n}";
    let folder = Folder::new();
    let sheet = (folder.write("ours.turn", rules).rebuke("handout ours.turn --format text").ok())
        .says("1. You can try only if your level ≥ 2 (if not: too green).")
        .says("2. Put them in order, lowest first, by toughness (but highest first).")
        .says("3. If check > toughness, the creature is hit, spend up to 1 from power.")
        .says("4. Otherwise the creature is unaffected.")
        .says("- Toughness = its Hit Dice (rounded down). Half a die is none.")
        .says("- Check = d6 once for the whole attempt.")
        .says("- Power = 2 × your level once");
    assert!(!sheet.stdout.contains("Idle"));
}

#[test]
fn a_creative_commons_attribution_is_given_once() {
    // The saving throw in 5.2 comes from 5.1, so it credits both.
    for (game, works) in [("srd51", 1), ("srd52", 2), ("bfrpg", 1)] {
        assert_eq!(text(game).stdout.matches("This work includes").count(), works, "{game}");
    }
    let folder = Folder::new();
    folder.write("ours.turn", "extends srd51\nbestiary bfrpg");
    folder.rebuke("handout ours.turn --level 3").ok().says("SRD 5.1").says("Chris Gonnerman");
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
    assert!(sheet.contains("\nWhat this house rule changes\n- Range = 30"), "{sheet}");
    assert!(sheet.lines().all(|line| line.chars().count() <= 70), "{sheet}");
}

#[test]
fn a_limit_that_has_no_sentence_is_still_told() {
    let folder = Folder::new();
    folder.write(
        "ours.turn",
        "extends ose\nstat caster.tries = whole number from 0, default 3, resets each day
        change action turn {
          require rested: caster.tries >= 1 else \"you are worn out\"
          afterwards tire: spend 1 from caster.tries
        }",
    );
    let sheet = folder.rebuke("handout ours.turn --format text").ok();
    sheet.says("Tries: 3 at first, and again each day.");
}

#[test]
fn a_card_that_a_house_rule_has_made_untrue_is_left_out() {
    let turning = "change table turning {\n| Result | 10-12 |\n| Level Plus | +1 |\n}";
    let both = format!("{turning}\nchange table check_for {{\n| Above | +1 |\n| Result | 10 |\n}}");
    for (game, change, is_shown) in [
        ("srd35", "", true),
        ("srd35", "change result = original + 2\nchange level = original + 1", true),
        ("srd35", "change overwhelmed = level >= 3 * hit_dice\nchange power = 9", true),
        ("srd35", &both, true),
        ("srd35", turning, false),
        ("srd35", "change most_powerful = original + 1", false),
        ("srd35", "change action turn { remove rule too_powerful }", false),
        (
            "srd35",
            "change action turn { change rule too_powerful: when check < 9 then unaffected }",
            false,
        ),
        ("srd35", "change most_powerful = level + 2", false),
        ("srd35", "change action turn { remove rule command }", true),
        ("srd51", "change action turn { remove rule legendary }", true),
        (
            "srd51",
            "change action turn { change rule saved: when saves then unaffected, deal 1 damage }",
            true,
        ),
        ("srd51", "change action turn { change rule saved: when save > 9 then unaffected }", false),
        ("srd51", "change action turn { change saves = save >= 11 }", false),
        ("pf1e", "change saves = save >= 11", false),
        ("pf1e", "change saves = original and caster.level < 9", true),
        ("srd51", "", true),
        ("srd51", "change dc = original + 1\nchange advantage = no", true),
        ("srd51", "change saves = save + undead.wisdom_save > dc", false),
        ("srd52", "change saves = original or save is 20", false),
    ] {
        let label = if game == "srd35" { "Check result needed" } else { "Saves on" };
        let folder = Folder::new();
        folder.write("ours.turn", format!("extends {game}\n{change}"));
        let handout = folder.rebuke("handout ours.turn --level 3 --json").ok().stdout;
        assert_eq!(handout.contains(&format!("\"{label}\"")), is_shown, "{change}");
        let listing = folder.rebuke("show ours.turn").ok().stdout;
        assert!(is_shown || !listing.contains("card needed"), "{change}");
    }
}

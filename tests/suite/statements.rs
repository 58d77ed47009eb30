//! Reports say nothing false of rules that the shipped games do not have.

use crate::support::{Folder, Ran};

const OUTCOMES: &str = "use abilities
bestiary srd35
roll check = d20 for each undead
outcome dazed { lasts 10 rounds }
outcome destroyed { final }
outcome very_angry { lasts 10 rounds; no success }";

/// Runs `command` on rules with these `definitions`, whose action has these `lines`.
fn report(command: &str, definitions: &str, lines: &str) -> Ran {
    let rules =
        format!("{OUTCOMES}\n{definitions}\naction turn {{\n{lines}\notherwise unaffected\n}}");
    Folder::new().write("ours.turn", rules).rebuke(&format!("{command} ours.turn")).ok()
}

#[test]
fn a_handout_promises_an_outcome_only_if_no_roll_can_stop_it() {
    let lines = "rule slay: when caster.level >= 3 then destroyed
        rule easy: when caster.level >= 2 then dazed
        rule hit: when check + save >= 21 then dazed";
    let ran =
        report("handout --levels 1-3 --undead ghoul", "roll save = d20 for each undead", lines);
    let ran = ran.says("D: dazed, De: destroyed, whatever the roll");
    let row = ran.stdout.lines().find(|line| line.contains("Ghoul")).unwrap();
    assert_eq!(
        row.split([' ', '|']).filter(|cell| !cell.is_empty()).collect::<Vec<_>>(),
        ["Ghoul", "any", "D", "De"]
    );
}

#[test]
fn a_handout_keeps_formulas_apart_and_names_as_they_are() {
    let definitions = "let ends = undead.hd\nstat caster.final = number, default 1";
    let lines = "rule hit: when check - max(5, ends) > caster.final then dazed";
    report("handout", definitions, lines).says("− (ends, at least 5) &gt; your final");
}

#[test]
fn a_comparison_tells_of_more_creatures_with_an_outcome() {
    let lines =
        "rule slay: when count(earlier) < slain then destroyed\nrule rest: when yes then dazed";
    report("compare --set slain=4 --vs '6 skeletons' --levels 1", "let slain = 1", lines)
        .says("Destroyed, for each creature: more likely in 1 case, by 50 points");
}

#[test]
fn more_harm_to_the_caster_is_harder() {
    let lines = "afterwards hurt: deal burn damage to caster";
    report("compare --set burn=5 --measure caster_damage --undead ghoul", "let burn = 1", lines)
        .says("Harder by 4 damage");
}

#[test]
fn a_fight_shows_a_lone_outcome_that_is_no_success() {
    let lines = "rule hit: when check >= 11 then very_angry";
    report("odds --caster 'level 1' --vs ghoul --rounds 2", "", lines)
        .says("very angry")
        .says("75%");
}

#[test]
fn where_there_are_no_undead_not_all_are_affected() {
    for rounds in ["", "--rounds 1"] {
        let command =
            format!("compare ose --levels 1 --vs 'd2-1 vampires' --measure all --json {rounds}");
        let json = Folder::new().rebuke(&command).ok().json();
        assert_eq!(json["rulesets"][0]["undead"][0]["cells"][0]["value"], 0.0);
    }
}

#[test]
fn an_outcome_has_one_colour_whichever_others_happen() {
    let colours = |level: u8| {
        let command = format!("odds ose --caster 'level {level}' --vs skeleton --chart 1");
        let svg = Folder::new().rebuke(&command).ok().stdout;
        ["#eed45a", "#db74b0"].map(|colour| svg.contains(colour))
    };
    // Turned at the first level, and destroyed at the ninth.
    assert_eq!([colours(1), colours(9)], [[true, false], [false, true]]);
}

#[test]
fn a_comparison_counts_and_names_only_what_it_measured() {
    let compare = |arguments: &str| Folder::new().rebuke(&format!("compare {arguments}"));
    compare("srd51 --set dc=original+2 --match cr --levels 1-8").ok().says("in 4 of 4 cases");
    compare("ua --levels 1 --vs ghoul --action bolster --rounds 2").ok().says("2 rounds (bolster)");
    compare("ua --levels 1 --vs ghoul --action concentrate,turn").fails_with("bad-flag");
    let sum = compare("ua srd51 --measure '2 * frozen' --undead ghoul --levels 3-5").ok();
    assert!(!sum.says("Not in these rules").stdout.contains("Lowest level"));
}

#[test]
fn the_working_gives_true_reasons_and_sums() {
    let run = "run --caster 'level 1' --vs 'hd 1/2' --roll check=20";
    let natural = "rule hit: when (if check == 20 then yes else check >= 25) then dazed";
    report(run, "", natural).says("dazed because check 20 is 20");
    report(run, "", "rule hit: when check / undead.hd > 9 then dazed").says("/ (1/2 (hd)) = 40");
    let halved = "outcome held { lasts check / 8 rounds }";
    report(run, halved, "rule hit: when yes then held").says("lasts 3 rounds");
}

#[test]
fn an_outcome_that_the_caster_breaks_is_not_said_to_stay() {
    let hidden = "outcome hidden { lasts 10 rounds; broken by damage by caster }";
    let sides = "--caster 'level 1, is hidden' --vs ghoul";
    let lines = "rule hit: when yes then dazed, deal 3 damage";
    report(&format!("run {sides}"), hidden, lines).says("Caster is no longer hidden");
    assert!(!report(&format!("odds {sides}"), hidden, lines).stdout.contains("ends hidden"));
}

#[test]
fn odds_give_a_value_to_the_dice_that_run_does() {
    let roll = "roll ours = (caster.level - 1)d4 + d20 once";
    let odds = "odds --caster 'level 1' --vs ghoul --roll ours=15 --json";
    assert_eq!(
        report(odds, roll, "rule hit: when ours >= 10 then dazed").json()["affected"][1],
        1.0
    );
    let some = Folder::new().rebuke("odds ose --level 1 --vs 'd4-1 skeletons' --roll check=9");
    assert_eq!(some.ok().stderr, "");
}

#[test]
fn a_save_that_cannot_be_failed_is_not_called_out_of_reach() {
    let table = "table saves (hd across) {\n| HD | <3 | 3+ |\n| Save | 9 | 1 |\n}";
    let lines = "rule saved: when check >= saves[undead.hd] then unaffected\nrule rest: when yes then dazed";
    report("check", table, lines).complains("every roll meets the 1");
}

#[test]
fn a_change_is_called_lost_only_if_both_lines_can_apply() {
    let check = |when: &str| {
        let lines = format!(
            "rule hit: when check > 10 then dazed
            afterwards calm: when caster.level < 3 then set caster.stress to caster.stress / 2
            afterwards fret: when {when} then set caster.stress to caster.stress * 2"
        );
        report("check", "stat caster.stress = number, default 1", &lines).stderr
    };
    assert!(check("caster.level > 1").contains("lost-change"));
    assert!(!check("caster.level >= 3").contains("lost-change"));
}

#[test]
fn a_handout_says_whom_its_numbers_are_for_and_what_a_limit_applies_to() {
    let sheet = |game: &str| {
        let ran = Folder::new().rebuke(&format!("handout {game}")).ok();
        ran.stdout.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let onn = sheet("onn");
    assert!(onn.contains("roll as many d6 as 1 + (your charisma adjustment, at least 0) for"));
    assert!(onn.find("For a character with wisdom 14").unwrap() < onn.find("Roll needed").unwrap());
    assert!(onn.contains("means that every roll will do"));
    assert!(sheet("srd35").contains("3 + your charisma modifier (at least 0 in all)"));
}

#[test]
fn a_comparison_does_not_take_an_unknown_chance_for_none() {
    let hidden = "outcome hidden { lasts 10 rounds; broken by damage by caster }\nlet blow = 0";
    let lines = "rule hit: when check > 10 then dazed, deal blow damage";
    let compare = "compare --set blow=3 --caster 'level 1, is hidden' --vs ghoul";
    let rules = format!("{OUTCOMES}\n{hidden}\naction turn {{ {lines}; otherwise unaffected }}");
    let folder = Folder::new();
    folder.write("ours.turn", rules);
    folder.rebuke(&format!("{compare} ours.turn --measure hidden")).fails_with("bad-flag");
    let over_a_round = format!("{compare} --measure hidden --rounds 1");
    report(&over_a_round, hidden, lines).says("leaves the caster hidden").says("100% to 50%");
}

#[test]
fn a_comparison_tells_of_a_cost_to_the_caster_of_any_size() {
    let lines = "rule hit: when shared > 2 - bold then dazed
        afterwards cost: when shared <= bold then caster becomes dazed";
    report("compare --set bold=1 --levels 1 --hd 1", "let bold = 0\nroll shared = d4 once", lines)
        .says("Easier by 25 points")
        .says("Caster dazed: more likely in 1 case, by 25 points");
}

#[test]
fn the_odds_of_a_fight_say_what_they_are_of() {
    let luck = "stat caster.luck = number, default none\nroll shared = d2 once";
    let lines = "rule hit: when check > 10 then dazed
        afterwards blessed: when shared == 2 then set caster.luck to 4";
    let odds = report("odds --level 1 --vs '3 ghouls' --rounds 2", luck, lines);
    assert!(!odds.says("The share of each group at the end").stdout.contains("luck"));
    report("compare --levels 1 --hd 1 --rounds 2", luck, lines)
        .says("leaves a lone creature affected");
}

#[test]
fn a_creature_that_is_seldom_there_has_a_wider_margin() {
    let odds = "odds --level 1 --vs '3d6 ghouls' --trials 10000 --seed 1 --json";
    let odds = report(odds, "", "rule hit: when check > 10 then dazed").json();
    let margin = |at: usize| odds["undead"][at]["margins"]["dazed"].as_f64().unwrap();
    assert!(margin(0) < 0.011 && margin(17) > 0.1, "{} and {}", margin(0), margin(17));
}

#[test]
fn a_fight_says_how_things_stand_when_an_outcome_has_come_and_gone() {
    let rules = "outcome held { lasts until next turn then shaken }\noutcome shaken { lasts 1 day }
        outcome praying { lasts indefinitely }\noutcome calm { lasts while caster is praying }
        action turn { otherwise held }\naction wait { otherwise unaffected }
        action soothe { otherwise calm }";
    let folder = Folder::new();
    folder.write("ours.turn", rules);
    let play = |script| folder.piping("play ours.turn --level 1 --vs '1 HD'", script).ok();
    play("turn\nnext\nwait").says("Undead no longer held; Undead now shaken");
    play("soothe").says("Undead calm and at once no longer calm");
    assert!(!play("turn\nnew day").says("no longer held").stdout.contains("is now"));
}

#[test]
fn a_verdict_counts_only_cases_with_odds_and_sees_dice_that_now_fall_together() {
    let folder = Folder::new();
    let matched = "compare srd51 --set dc=original+2 --undead all --match cr --levels 1-10";
    folder.rebuke(matched).ok().says("Easier in 9 of 9 cases");
    folder.write("ours.turn", "extends ua\nchange check once");
    let together = folder.rebuke("compare ours.turn --vs '3 ghouls' --levels 4").ok();
    let text = together.says("Frozen: less likely").stdout;
    assert!(!text.contains("instead") && !text.contains("no change"), "{text}");
}

#[test]
fn the_working_says_that_damage_finished_a_creature_which_saved() {
    let channel = "run pf1e --action channel --caster 'level 9, cha 16' --vs skeleton";
    let ran = Folder::new().rebuke(&format!("{channel} --roll save=20 --roll damage=20")).ok();
    ran.says("damaged because save 20").says("leaves 0\n  so it is destroyed");
}

#[test]
fn an_error_names_its_real_cause() {
    let check = |rules: &str| Folder::new().write("ours.turn", rules).rebuke("check ours.turn");
    check("extends pf1e\nremove action round_save").complains("another action extends it");
    assert!(
        !check("extends ose\nchange power = 1 1/2").fails_with("syntax").stderr.contains("twice")
    );
}

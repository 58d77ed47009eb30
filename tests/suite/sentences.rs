//! `step` lines: an author's own sentences for the handout.

use rebuke::{NoFiles, Source, check, ide};

use crate::generator::{Failures, Generated};
use crate::support::{Folder, Ran};

const GAME: &str = r#"use abilities
bestiary srd35
let range = 30
let near = undead.distance <= range
let dc = 10 + undead.hd
roll check = d20 for each undead
let result = check + caster.level + modifier(caster.charisma)
outcome turned "flees" { lasts 10 rounds }
outcome destroyed { final }
action turn {
  targets where near
  rule smite: when check == 20 then destroyed
  rule beaten: when result >= dc then turned
  otherwise unaffected
  step reach for targets: "You reach {range} feet."
  step roll: "Roll {result}."
  step smite for smite: "A natural 20 destroys."
  step beat for beaten, otherwise:
    "Reach {dc}"
    "to turn it."
}
"#;

/// A folder with the game, and `changes` to it as `ours.turn`.
fn variant(changes: &str) -> Folder {
    let folder = Folder::new();
    folder.write("game.turn", GAME).write("ours.turn", format!("extends \"game.turn\"\n{changes}"));
    folder
}

fn sheet(folder: &Folder, arguments: &str) -> Ran {
    folder.rebuke(&format!("handout {arguments} --undead ghoul --format text")).ok()
}

#[test]
fn values_are_worked_out_as_far_as_the_character_allows() {
    let folder = variant("");
    sheet(&folder, "game.turn")
        .says("1. You reach 30 feet. 2. Roll d20 + your level + your charisma modifier.")
        .says("4. Reach 10 + its Hit Dice to turn it.");
    sheet(&folder, "game.turn --level 3").says("Roll d20 + 3 + your charisma modifier.");
    sheet(&folder, "game.turn --caster 'level 3, cha 14'").says("Roll d20 + 5.");
    sheet(&folder, "game.turn --caster 'level 1, cha 6'").says("Roll d20 − 1.");
    sheet(&folder, "game.turn --caster 'level 1, cha 8'").says("Roll d20.");
}

#[test]
fn a_change_flows_into_the_sentences() {
    let folder =
        variant("change range = 2 * original\nchange dc = original - 2\nchange check = 2d20kh1");
    sheet(&folder, "ours.turn --caster 'level 3, cha 10'")
        .says("You reach 60 feet.")
        .says("Roll 2d20 (keep the highest) + 3.")
        .says("Reach 8 + its Hit Dice");
    variant("change range = 5\nchange dc = 3").rebuke("check ours.turn").says("no problems");
}

#[test]
fn brackets_keep_the_meaning() {
    for (formula, printed) in [
        ("20 - (undead.hd - caster.level)", "Reach 23 − its Hit Dice to"),
        ("2 * (original + 1)", "Reach 2 × (11 + its Hit Dice) to"),
        ("12 / (2 * undead.hd)", "Reach 12 ÷ (2 × its Hit Dice) to"),
        ("1 + floor(original / 2)", "Reach 1 + ((10 + its Hit Dice) ÷ 2, rounded down) to"),
        (
            "9 + (if undead.hd > 3 then 2 else 0)",
            "Reach 9 + (2 if its Hit Dice > 3, otherwise 0) to",
        ),
        ("if caster.level > 2 then undead.hd else 9", "Reach its Hit Dice to"),
    ] {
        sheet(&variant(&format!("change dc = {formula}")), "ours.turn --level 3").says(printed);
    }
}

#[test]
fn a_stat_that_no_step_explains_is_not_taken_for_its_default() {
    let folder = variant(
        "stat caster.relics = whole number, default 0\nchange dc = original - caster.relics",
    );
    sheet(&folder, "ours.turn").says("Reach 10 + its Hit Dice − your relics to");
    sheet(&folder, "ours.turn --caster 'relics 3'").says("Reach 7 + its Hit Dice to");
}

#[test]
fn a_variant_adds_replaces_and_removes_steps() {
    let folder = variant(
        "change action turn {\nstep pray before reach: \"Pray.\"\nremove step roll\n\
         change step reach: \"Shout {range} feet.\"\ntargets where original and undead.sees_caster\n}",
    );
    sheet(&folder, "ours.turn").says("1. Pray. 2. Shout 30 feet. 3. A natural 20 destroys.");
    folder.rebuke("check ours.turn").says("no problems");
    variant("change action turn { change step raech: \"x\" }")
        .rebuke("check ours.turn")
        .fails_with("nothing-to-change")
        .complains("did you mean `reach`");
}

#[test]
fn a_stale_step_is_reported_and_gives_way_to_formulas() {
    for (change, formula) in [
        ("change action turn { targets where undead.hd < 5 }", "where its Hit Dice < 5."),
        ("change near = undead.distance < 2 * range", "Near = its distance < 2 × 30."),
    ] {
        let folder = variant(change);
        folder
            .rebuke("check ours.turn")
            .ok()
            .complains("stale-step")
            .complains("step `reach`")
            .says("1 warning");
        assert!(!sheet(&folder, "ours.turn").says(formula).stdout.contains("You reach"));
    }
}

#[test]
fn only_the_handout_warns_a_house_rule_that_has_no_steps() {
    let folder = Folder::new();
    folder.write("ours.turn", "extends ua\nchange action turn { order by undead.hd }");
    folder.rebuke("check --deny-warnings ours.turn").ok();
    let ran =
        sheet(&folder, "ours.turn").complains("stale-step").says("lowest first, by its Hit Dice.");
    assert!(!ran.stdout.contains("nearest first"), "{}", ran.stdout);
}

#[test]
fn a_new_rule_is_printed_in_its_place_and_a_removed_one_takes_its_step_along() {
    let folder = variant(
        "change action turn {\nremove rule smite\n# Bad luck.\n\
         rule fumble before beaten: when result < 5 then unaffected\n}",
    );
    folder.rebuke("check ours.turn").says("no problems");
    sheet(&folder, "ours.turn")
        .says("3. If result < 5, the creature is unaffected. Bad luck. 4. Reach")
        .says("Result: see step 2.");
}

#[test]
fn a_roll_that_is_made_less_often_outdates_the_step_that_shows_it() {
    variant("change check once").rebuke("check ours.turn").complains("step `roll`");
    let restated = variant("change check = d20 + 1 for each undead").rebuke("check ours.turn");
    assert!(!restated.stderr.contains("step `roll`"), "{}", restated.stderr);
}

#[test]
fn a_step_about_dice_that_are_no_longer_rolled_goes_and_otherwise_stays_last() {
    let folder = variant(
        "change action turn {\nremove rule smite\nremove rule beaten\n\
         rule weak: when undead.hd < 3 then turned\n}",
    );
    sheet(&folder, "ours.turn")
        .says("feet. 2. If its Hit Dice < 3, the creature is turned. 3. Otherwise the creature");
}

#[test]
fn show_gives_a_file_with_the_same_steps() {
    let folder = variant(
        "change near = undead.hd < 5\nchange action turn {\nremove rule smite\n\
         change step beat: \"Make {dc}.\"\nstep pray before roll: \"Pray.\"\n}",
    );
    let shown = folder.rebuke("show ours.turn").ok().says("# >> outdated by ours.turn: step reach");
    folder.write("flat.turn", &shown.stdout);
    let steps = "1. Pray. 2. Roll d20 + 3 + your charisma modifier. 3. Take the undead where near.";
    sheet(&folder, "flat.turn --level 3").says(steps).says("4. Make 10 + its Hit Dice.");
}

#[test]
fn mistakes_in_a_step_are_found() {
    for (step, code, words) in [
        ("step x: \"In {rnage}.\"", "unknown-name", "did you mean `range`"),
        ("step x for beatn: \"Go.\"", "unknown-name", "did you mean `beaten`"),
        ("step x for undead.foo: \"Go.\"", "unknown-stat", "foo"),
        ("step x: \"In {range.\"", "syntax", "no partner"),
        ("step x: \"In {{range}}.\"", "syntax", "no partner"),
        ("step x: \"In range}.\"", "syntax", "no partner"),
        ("step x: \"In {}.\"", "syntax", "no formula"),
        ("step x: \"In {range +}.\"", "syntax", "no formula"),
        ("step reach: \"Again.\"", "duplicate", "reach"),
    ] {
        let folder = variant(&format!("change action turn {{\n{step}\n}}"));
        folder.rebuke("check ours.turn").fails_with(code).complains(words);
    }
}

#[test]
fn braces_in_other_text_and_a_name_like_the_keyword_keep_their_meaning() {
    let folder = variant(
        "about \"Use {range} and }{.\"\nlet step = 3\nbudget power =\n  step once\nchange dc =\n  step + power",
    );
    sheet(&folder, "ours.turn").says("Use {range} and }{.").says("Reach 6 to");
}

#[test]
fn a_step_is_tidied_coloured_completed_and_followed() {
    let untidy = "action turn {\nstep a  for x,y :\n\"{ x }  é\"\n\"b\"\n}";
    let tidy = "action turn {\n  step a for x, y:\n    \"{ x }  é\"\n    \"b\"\n}\n";
    assert_eq!(ide::format(&Source::new("a", untidy)).unwrap(), tidy);

    let source = Source::new("game", GAME);
    let at = GAME.find("{range}").unwrap() + 1;
    let colour = ide::highlight(&source).into_iter().find(|colour| colour.start == at).unwrap();
    assert_eq!((&GAME[at..colour.end], colour.class), ("range", ide::HighlightClass::Name));
    let checked = check(&source, &NoFiles);
    assert_eq!(ide::hover(&checked, at + 1).unwrap().statements[0].text, "let range = 30");
    let topic = GAME.find("for beaten").unwrap() + 5;
    assert!(ide::hover(&checked, topic).unwrap().statements[0].text.starts_with("rule beaten"));
    let offered = |offset| ide::complete(&checked, offset).items.into_iter().map(|item| item.label);
    assert!(offered(at + 2).any(|label| label == "range"));
    assert!(offered(topic).any(|label| label == "beaten"));
    assert_eq!(offered(at - 2).count(), 0);
}

#[test]
fn generated_rule_files_have_handouts_with_none_of_the_language_left_in() {
    for seed in 0..25 {
        let folder = Generated::new(seed, Failures::Never).folder();
        let ran = folder.rebuke("handout variant.turn --level 2 --hd 1,2 --with 'side 0'").ok();
        for code in ["caster.", "undead.hd", "==", "{base}"] {
            assert!(!ran.stdout.contains(code), "seed {seed}: `{code}` is in:\n{}", ran.stdout);
        }
    }
}

/// The handout of a house rule for one character, on one line, and its warnings.
fn of_house_rule(rules: &str) -> (String, String) {
    let handout =
        "handout ours.turn --caster 'level 4, cha 12, wis 12' --undead ghoul --format text";
    let ran = Folder::new().write("ours.turn", rules).rebuke(handout).ok();
    (ran.stdout.split_whitespace().collect::<Vec<_>>().join(" "), ran.stderr)
}

#[test]
fn a_house_rule_leaves_no_sentence_standing_that_it_has_made_false() {
    let near_miss = "outcome slowed { lasts 1 round }
        change action turn { rule near_miss after held: when margin >= -2 then slowed }";
    for (game, change, old, new) in [
        ("ua", near_miss, "If you fall short", "Otherwise the creature is unaffected"),
        ("ua", "change check once", "roll d20 + 5", "Check = d20 once for the whole attempt"),
        ("bfrpg", "change unit turn = 10 rounds", "60 rounds", "A turn = 10 rounds"),
        ("bfrpg", "change outcome turned { lasts 10 rounds }", "2d4", "Lasts 10 rounds"),
        ("bfrpg", "change outcome turned { broken by attack }", "stay away", "A turn = 60 rounds"),
        ("srd52", "remove action short_rest", "restores one use", "Short rest is gone"),
        ("pf1e", "change action round_save each day {}", "again each round", "happens each day"),
        (
            "srd51",
            "change stat caster.attempts_left resets each long_rest",
            "short or long",
            "each long rest",
        ),
    ] {
        assert!(of_house_rule(&format!("extends {game}")).0.contains(old), "{game} lacks {old}");
        let (sheet, warnings) = of_house_rule(&format!("extends {game}\n{change}"));
        assert!(!sheet.contains(old) && sheet.contains(new), "{change}\n{sheet}");
        assert!(warnings.contains("stale-step"), "{change}");
    }
}

#[test]
fn a_roll_that_is_used_again_is_not_rolled_again() {
    let (sheet, _) = of_house_rule("extends ose\nchange power = affected + check - 7");
    assert!(sheet.contains("roll 2d6 + check − 7"), "{sheet}");
}

#[test]
fn the_creatures_table_has_the_usual_cost_and_owns_up_to_other_dice() {
    let dear = "change action turn {
        rule smite after resisted: when check == 12 and 5 * cost <= power then destroyed, spend 5 * cost from power }";
    let (sheet, _) = of_house_rule(&format!("extends ose\n{dear}"));
    assert!(sheet.contains("Ghoul T 2 "), "{sheet}");
    assert!(
        of_house_rule("extends ua\nchange check = d20 - d4").0.contains("only if another roll")
    );
    assert!(!of_house_rule("extends ua").0.contains("only if another roll"));
}

#[test]
fn a_feat_that_no_longer_adds_attempts_is_not_spoken_of() {
    for (game, feat) in
        [("ua", "Extra Turning"), ("srd35", "Extra Turning"), ("pf1e", "Extra Channel")]
    {
        let folder = Folder::new();
        folder.write(
            "ours.turn",
            format!("extends {game}\nchange stat caster.attempts_per_day default 2"),
        );
        folder.rebuke(&format!("handout {game} --level 3")).ok().says(feat);
        let ours = folder.rebuke("handout ours.turn --level 3").ok().says("a day: 2.");
        assert!(!ours.stdout.contains(feat), "{}", ours.stdout);
    }
}

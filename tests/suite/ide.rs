//! The library's help for editors. In these files `‸` marks the cursor.

use rebuke::ide::{self, Category, HighlightClass};
use rebuke::{Checked, Encounter, NoFiles, Number, Request, Ruleset, Source};

use crate::generator::{Failures, Generated};
use crate::mutation::shipped;
use crate::support::files_in;

fn check(text: &str) -> Checked {
    rebuke::check(&Source::new("ours.turn", text), &NoFiles)
}

/// Each coloured stretch of `text`, after the first two letters of its class.
fn colours(text: &str) -> String {
    let shown = ide::highlight(&Source::new("ours.turn", text)).into_iter().map(|token| {
        format!("{}:{}", &format!("{:?}", token.class)[..2], &text[token.start..token.end])
    });
    shown.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_word_is_coloured_by_the_part_that_it_plays() {
    for (text, expected) in [
        (
            "roll damage = 2d20kh1 + (n)d8-3 once # \"a\"",
            "Ke:roll Na:damage Op:= Di:2d20kh1 Op:+ Pu:( Na:n Pu:) Di:d8 Op:- Nu:3 Ke:once Co:# \"a\"",
        ),
        (
            "let d6x = max(-1, 1/2, .5, ½, undead.hd) is not none",
            "Ke:let Na:d6x Op:= Na:max Pu:( Nu:-1 Pu:, Nu:1 Op:/ Nu:2 Pu:, Nu:.5 Pu:, Nu:½ Pu:, \
             Na:undead.hd Pu:) Ke:is Ke:not Ke:none",
        ),
        ("action turn “a # b” {}", "Ke:action Na:turn Te:“a # b” Pu:{ Pu:}"),
        (
            "table t (n down) {\n1-2\tD#|+3|# c\n}",
            "Ke:table Na:t Pu:( Na:n Ke:down Pu:) Pu:{ Ce:1-2 Ce:D# Pu:| Nu:+3 Pu:| Co:# c Pu:}",
        ),
        ("example \"\" { roll a 12 }", "Ke:example Te:\"\" Pu:{ Ke:roll Na:a Nu:12 Pu:}"),
        ("let a = (2d6 if 1.5 \"b #", "Ke:let Na:a Op:= Pu:( Di:2d6 Ke:if Nu:1.5 Te:\"b #"),
    ] {
        assert_eq!(colours(text), expected);
    }
}

#[test]
fn colours_cover_a_file_wherever_it_is_cut_off() {
    for whole in shipped() {
        for end in (1..=6).map(|sixth| whole.floor_char_boundary(whole.len() * sixth / 6)) {
            let text = &whole[..end];
            let mut done = 0;
            for token in ide::highlight(&Source::new("ours.turn", text)) {
                assert_eq!(text[done..token.start].replace(';', "").trim(), "");
                let shown = &text[token.start..token.end];
                assert!(!shown.is_empty() && !shown.contains('\n'));
                if token.class == HighlightClass::Number {
                    assert!(Number::parse(shown).is_some(), "{shown}");
                }
                done = token.end;
            }
            assert_eq!(text[done..].trim(), "");
        }
    }
}

#[test]
fn any_offset_has_an_answer() {
    let text = "\nroll check = d20 once # Luck.\ncard a \"💀\"\nlet a = check";
    let checked = check(text);
    for offset in [0, text.find('💀').unwrap() + 1] {
        assert!(ide::hover(&checked, offset).is_none());
        assert!(ide::definition(&checked, offset).is_none());
    }
    assert!(ide::complete(&checked, text.find('💀').unwrap() + 1).items.is_empty());
    assert_eq!(ide::complete(&checked, usize::MAX).typed.text(), "check");
    let hover = serde_json::to_value(ide::hover(&checked, usize::MAX)).unwrap();
    let expected = serde_json::json!({
        "span": {"file": "ours.turn", "start": text.len() - 5, "end": text.len()},
        "category": "roll",
        "statements": [{"text": "roll check = d20 once", "comment": "Luck.", "file": null}],
        "figures": "Gives 1 to 20, with a mean of 10.5.",
    });
    assert_eq!(hover, expected);
}

#[test]
fn an_inherited_statement_is_offered_as_a_change() {
    let found =
        ide::definitions(&check("extends onn-extended\nchange steps_down = 1\nlet own = 1"));
    let named = |name: &str| found.iter().find(|inherited| inherited.name == name);
    let pattern = named("pattern").unwrap();
    assert_eq!(pattern.category, Category::Formula);
    assert_eq!(pattern.change, Some(pattern.span.text().replacen("let", "change", 1) + "\n"));
    assert!(pattern.comment.as_ref().unwrap().starts_with("The number rises"));
    assert_eq!(named("needed").unwrap().change.as_deref(), Some("change needed = original\n"));
    assert_eq!(named("steps_down").unwrap().change, None);
    assert!(named("own").is_none());

    let found = ide::definitions(&check("extends ua"));
    let held = found.iter().find(|inherited| inherited.name == "rule held").unwrap();
    assert_eq!(held.action.as_deref(), Some("turn"));
    let expected = format!("change action turn {{\n  change {}\n}}\n", held.span.text());
    assert_eq!(held.change, Some(expected));
}

#[test]
fn an_inherited_pick_is_not_added_to_twice() {
    struct Parent;
    impl rebuke::Loader for Parent {
        fn load(&self, path: &str, _: &Source) -> Result<std::sync::Arc<Source>, String> {
            let lines = "change action turn { pick up to 1 }\naction more extends turn { pick up to original + 1 }";
            Ok(Source::new(path, &format!("extends srd51\n{lines}")))
        }
    }
    let checked = rebuke::check(&Source::new("ours.turn", "extends \"parent.turn\""), &Parent);
    let changes: String =
        ide::definitions(&checked).into_iter().filter_map(|it| it.change).collect();
    assert!(changes.contains("pick up to original\n"), "{changes}");
}

/// The exact odds of a small encounter under the rules in `text`.
fn odds(text: &str) -> Vec<String> {
    let rules = Ruleset::new(&Source::new("ours.turn", text), &[], &NoFiles).expect(text);
    let encounter = "caster = { level = 5, charisma = 14, wisdom = 14 }\n\
        undead = [{ kind = \"skeleton\" }, { kind = \"ghoul\" }]";
    let encounter = Encounter::new(&rules, &Source::new("crypt", encounter), &NoFiles).unwrap();
    let odds = rules.fractions(&encounter, &Request::default()).unwrap();
    odds.affected.iter().map(ToString::to_string).collect()
}

#[test]
fn taking_over_all_that_a_shipped_game_has_changes_nothing() {
    for path in files_in("rulesets", "turn") {
        if path.parent().unwrap().ends_with("shared") {
            continue;
        }
        let variant = format!("extends {}\n", path.file_stem().unwrap().display());
        let changes: Vec<String> = ide::definitions(&check(&variant))
            .into_iter()
            .map(|inherited| inherited.change.expect(&inherited.name))
            .collect();
        assert!(changes.len() > 15, "{variant}");
        // No change mends another, so if they compile together then each does alone.
        assert_eq!(odds(&(variant.clone() + &changes.concat())), odds(&variant));
    }
}

#[test]
fn each_change_compiles_in_a_variant_that_has_changes_of_its_own() {
    for seed in 0..3 {
        let files = Generated::new(seed, Failures::Never);
        let checked = rebuke::check(&files.sources()[1], &files);
        assert!(checked.runnable, "{files}");
        for change in ide::definitions(&checked).into_iter().filter_map(|found| found.change) {
            let source = Source::new("variant.turn", &format!("{}\n{change}", files.variant));
            Ruleset::new(&source, &[], &files).expect(&change);
        }
    }
}

#[test]
fn pasted_rows_become_a_tidy_table() {
    for (pasted, tidy) in [
        ("\t1\t2\r\nGhoul \t\tD#\r\n\r\n", "|       | 1 | 2  |\n| Ghoul |   | D# |\n"),
        (
            "Turning\nHD|Needs\n--|--:\n1|7",
            "Turning\n| HD | Needs |\n|----|------:|\n| 1  | 7     |\n",
        ),
    ] {
        assert_eq!(ide::pasted_table(pasted).as_deref(), Some(tidy));
    }
    for pasted in [
        "",
        "a || b",
        "\tlet a = 1\n\tlet b = 2",
        "let a = 1\t# One.\nlet b = 2\t# Two.",
        "table t (n down) {\n|1|2|\n|3|4|\n}",
    ] {
        assert_eq!(ide::pasted_table(pasted), None, "{pasted}");
    }
}

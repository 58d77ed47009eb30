//! What `show` prints behaves as the original does.

use rebuke::Request;
use serde_json::{Value as Json, json};

use crate::generator::{Failures, Generated};
use crate::support::{Folder, files_in, project};

const PARTY: &str =
    "--caster 'level 5, cha 14, wis 16' --vs '2 skeletons, zombie at 20, ghoul at 10, wight'";

/// The exact odds and a seeded run, or for each the codes of the errors that stop it.
fn behaviour(folder: &Folder, rules: &str, arguments: &str) -> Vec<Json> {
    let result = |command: &str| {
        let ran = folder.rebuke(&format!("{command} {rules} {arguments} --json"));
        if ran.code == Some(0) {
            // The working quotes formulas, in which a written-out `original` gains brackets.
            let mut result = ran.json();
            let undead = result.get_mut("undead").and_then(Json::as_array_mut);
            undead.into_iter().flatten().for_each(|creature| creature["working"] = Json::Null);
            return result;
        }
        let codes = ran.json()["diagnostics"].as_array().unwrap().clone();
        json!({"errors": codes.iter().map(|problem| &problem["code"]).collect::<Vec<_>>()})
    };
    ["odds --fractions", "run --seed 1"].map(result).to_vec()
}

/// Saves what `show` prints for `rules` as `flat`, and gives that text.
#[track_caller]
fn assert_same(folder: &Folder, rules: &str, flat: &str, arguments: &str) -> String {
    let shown = folder.rebuke(&format!("show {rules}")).ok().stdout;
    let original = behaviour(folder, rules, arguments);
    assert!(original[0]["affected"].is_array(), "{rules} does not run: {}", original[0]);
    assert_eq!(behaviour(folder.write(flat, &shown), flat, arguments), original, "{shown}");
    shown
}

#[test]
fn shipped_games_and_example_house_rules_are_shown_as_they_run() {
    let folder = Folder::with_examples();
    let paths = [files_in("rulesets", "turn"), files_in("examples/house-rules", "turn")].concat();
    for path in paths.iter().filter(|path| !path.starts_with(project("rulesets/shared"))) {
        let name = path.strip_prefix(project("")).unwrap().to_str().unwrap();
        let party = "--caster 'level 5, cha 14, wis 16' --vs '2 skeletons, ghoul'";
        assert_same(&folder, name, "flat.turn", party);
    }
}

#[test]
fn generated_variants_are_shown_as_they_run() {
    let mut compared = 0;
    for seed in 0..40 {
        let generated = Generated::new(seed, Failures::Never);
        if let [_, (variant, encounter)] = &generated.compiled()[..]
            && variant.run(encounter, &Request::default(), 1).is_ok()
        {
            let folder = generated.folder();
            folder.write("variant.turn", format!("ruleset \"Ours\"\n{}", generated.variant));
            println!("seed {seed}");
            assert_same(&folder, "variant.turn", "flat.turn", "encounter.toml");
            compared += 1;
        }
    }
    assert!(compared >= 20, "only {compared} variants ran");
}

/// Shows a variant of `parent` in which each of `layers` is a file over the one before.
#[track_caller]
fn layered(parent: &str, layers: &[&str], action: &str) -> String {
    let folder = Folder::new();
    folder.write("0.turn", format!("extends {parent}"));
    for (below, layer) in layers.iter().enumerate() {
        let text = format!("ruleset \"Ours\"\nextends \"{below}.turn\"\n{layer}");
        folder.write(&format!("{}.turn", below + 1), text);
    }
    let arguments = format!("{PARTY} --action {action}");
    assert_same(&folder, &format!("{}.turn", layers.len()), "flat.turn", &arguments)
}

#[test]
fn a_word_that_a_change_takes_away_is_still_known() {
    assert!(layered("ose", &["change needed = 7"], "turn").contains("\nchange needed = 7\n"));
    layered("ua", &["change press = hold, default hold"], "turn");
    let table = "table own (hd across) {\n| HD | <2 | 2+ |\n| Needs | X | 9 |\n}
        change succeeds = own[undead.hd] is X or check >= own[undead.hd]";
    layered("ose", &[table, "change table own {\n| HD | <2 |\n| Needs | 5 |\n}"], "turn");
}

#[test]
fn original_is_replaced_only_where_it_is_a_name() {
    let change = "change action turn {
        change require class: original and undead_count > 0 else \"the original rule\"
    }
    let undead_count = count(undead)
    change dc = if undead.kind is \"original\" then 0 # the original
        else original";
    let shown = layered("ua", &[change], "turn");
    for kept in ["\"the original rule\"", "is \"original\" then 0 # the original\n"] {
        assert!(shown.contains(kept), "{shown}");
    }
}

#[test]
fn an_original_that_is_used_twice_is_rolled_once() {
    let twice = "change check = 2 * original - original";
    layered("ose", &[twice], "turn");
    layered("ose", &["change check = original - 1", twice, twice], "turn");
    let local = |line: &str| format!("change action turn {{ {line} }}");
    layered("ose", &[&local("change check = original + 1"), &local(twice)], "turn");
}

#[test]
fn many_layers_stay_short_and_shallow() {
    let doubling = "change dc = max(original, original - 1)";
    assert_eq!(layered("ua", &[doubling; 8], "turn").matches(" = max(original").count(), 8);
    layered("ua", &["change dc = 1 + (original - 1)"; 40], "turn");
}

#[test]
fn changes_of_every_sort_are_shown_as_they_run() {
    let proficiency = "table proficiency {\n| Level | 5-8 |\n| Bonus | +9 |\n}";
    let cases: [(&str, &[&str]); 7] = [
        ("srd51", &[&format!("change {proficiency}")]),
        ("srd51", &["remove table proficiency\ntable proficiency (level down) {\n1+\t7\n}"]),
        (
            "ua",
            &[
                "use \"hit_points\"\nchange modifier(score) = original + 1",
                "change modifier = 2 * original",
            ],
        ),
        ("ua", &["roll luck = d4 once\nchange dc = original - luck"]),
        ("ua", &["change dc = original", "change dc = 2 * original - 12"]),
        (
            "ua",
            &[
                "change action turn { change check once }",
                "change action turn { change check = d12 }",
            ],
        ),
        ("ose", &["change let check = 9\nchange action turn { change roll check = d12 }"]),
    ];
    for (parent, layers) in cases {
        layered(parent, layers, "turn");
    }
}

#[test]
fn a_bestiary_is_named_from_the_main_file() {
    let folder = Folder::new();
    folder.write("base/lists/ours.csv", "name,hd\nHusk,2\n");
    folder.write("base/rules.turn", "extends ose\nbestiary \"lists/ours.csv\"");
    folder.write("ours/main.turn", "ruleset \"Ours\"\nextends \"../base/rules.turn\"");
    let shown =
        assert_same(&folder, "ours/main.turn", "ours/flat.turn", "--caster 'level 1' --vs husk");
    assert!(shown.contains("bestiary \"../base/lists/ours.csv\""), "{shown}");
}

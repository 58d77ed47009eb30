//! No command destroys a file, and a save goes where the user meant.

use std::collections::BTreeMap;

use crate::generator::{Failures, Generated};
use crate::support::Folder;

const CRYPT: &str = "bestiary = \"own.csv\"\n[caster]\nlevel = 3\ncharisma = 12\n\
    [[undead]]\nkind = \"ghoul\"\ncount = 2\n";
const INPUTS: [(&str, &str); 5] = [
    ("parent.turn", "extends ua\nbestiary \"theirs.csv\"\n"),
    ("ours.turn", "extends \"parent.turn\"\nchange dc = original - 2\n"),
    ("theirs.csv", "name,hd,cha\nRattler,1,3\n"),
    ("own.csv", "name,hd,cha\nMoaner,2,5\n"),
    ("crypt.toml", CRYPT),
];

fn with_inputs() -> Folder {
    let folder = Folder::new();
    for (name, text) in INPUTS {
        folder.write(name, text);
    }
    folder
}

#[track_caller]
fn assert_untouched(folder: &Folder) {
    for (name, text) in INPUTS {
        assert_eq!(folder.read(name), text, "{name}");
    }
}

#[test]
fn no_result_or_save_replaces_an_input() {
    let folder = with_inputs();
    for (name, _) in INPUTS {
        for command in
            ["odds ours.turn crypt.toml -o", "compare ours.turn crypt.toml --levels 3 -o"]
        {
            folder.rebuke(&format!("{command} {name}")).fails_with("unwritable");
        }
    }
    folder.rebuke("handout ours.turn --levels 3 -o ours.turn").fails_with("unwritable");
    for name in ["parent.turn", "ours.turn", "theirs.csv", "own.csv"] {
        for command in ["run", "play"] {
            let arguments = format!("{command} ours.turn crypt.toml --save {name}");
            folder.rebuke(&arguments).fails_with("unwritable");
        }
        folder
            .piping("play ours.turn crypt.toml", &format!("save {name}"))
            .fails_with("unwritable");
    }
    // A rule file is kept even if the command has no use for it.
    folder.rebuke("run ua crypt.toml --save ours.turn").fails_with("unwritable");
    assert_untouched(&folder);
}

#[cfg(unix)]
#[test]
fn an_input_is_known_by_any_path() {
    let folder = with_inputs();
    folder.write("sub/note", "");
    std::os::unix::fs::symlink("own.csv", folder.path("soft.txt")).unwrap();
    std::fs::hard_link(folder.path("own.csv"), folder.path("hard.txt")).unwrap();
    let whole = folder.path("own.csv");
    for name in ["./own.csv", "sub/../own.csv", "soft.txt", "hard.txt", whole.to_str().unwrap()] {
        folder.rebuke(&format!("odds ua crypt.toml -o {name}")).fails_with("unwritable");
    }
    assert_untouched(&folder);
}

#[test]
fn a_script_is_an_input_too() {
    let folder = with_inputs();
    folder.write("script.txt", "turn\n");
    let script = std::fs::File::open(folder.path("script.txt")).unwrap();
    let mut command = folder.command("play ua crypt.toml --save script.txt");
    assert_eq!(command.stdin(script).output().unwrap().status.code(), Some(1));
    assert_eq!(folder.read("script.txt"), "turn\n");
}

#[test]
fn nobody_is_dropped_from_a_file_unasked() {
    let folder = with_inputs();
    for flags in ["--vs '4 zombies'", "--caster 'level 9, cha 10'"] {
        for command in ["run", "play"] {
            let arguments = format!("{command} ua crypt.toml {flags} --save ./crypt.toml");
            folder.rebuke(&arguments).fails_with("unwritable");
        }
        let arguments = format!("play ua crypt.toml {flags}");
        folder.piping(&arguments, "save crypt.toml").fails_with("unwritable");
        folder.piping(&arguments, "save other.toml").ok();
    }
    assert_untouched(&folder);

    folder.write("party.toml", "[caster]\nlevel = 3\ncharisma = 12\n");
    folder.rebuke("play ua party.toml --vs '4 zombies' --save party.toml").ok();
    assert!(folder.read("party.toml").contains("count = 4"));
}

#[test]
fn no_command_changes_a_file_that_it_read() {
    const FILES: [&str; 3] = ["rules.turn", "variant.turn", "encounter.toml"];
    for seed in 0..4 {
        let folder = Generated::new(seed, Failures::Never).folder();
        let contents = || BTreeMap::from(FILES.map(|name| (name, folder.read(name))));
        let before = contents();
        let mut commands = vec![
            "check variant.turn encounter.toml".to_owned(),
            "fmt --check rules.turn variant.turn".to_owned(),
            "show variant.turn".to_owned(),
            "bestiary variant.turn".to_owned(),
            "new variant.turn --from rules.turn".to_owned(),
            "play variant.turn encounter.toml".to_owned(),
            "run variant.turn encounter.toml --save rules.turn".to_owned(),
            "handout variant.turn --levels 1 --hd 1 -o rules.turn".to_owned(),
        ];
        commands.extend(FILES.map(|name| format!("odds variant.turn encounter.toml -o {name}")));
        for command in commands {
            let ran = folder.piping(&command, "turn\nsave variant.turn\nsave rules.turn\n");
            assert!(matches!(ran.code, Some(0 | 1)), "seed {seed}: {command}\n{}", ran.stderr);
            assert_eq!(contents(), before, "seed {seed}: {command}");
        }
    }
}

#[cfg(unix)]
#[test]
fn links_lead_to_what_is_written() {
    let folder = with_inputs();
    folder.write("kept/note", "");
    std::os::unix::fs::symlink("kept/fight.toml", folder.path("link.toml")).unwrap();
    folder.rebuke("run ua crypt.toml --save link.toml").ok();
    assert!(folder.path("link.toml").is_symlink());
    assert!(folder.read("kept/fight.toml").contains("[fight]"));

    folder.write("one.turn", "extends     ua\n");
    std::fs::hard_link(folder.path("one.turn"), folder.path("two.turn")).unwrap();
    folder.rebuke("fmt one.turn").ok();
    assert_eq!(folder.read("two.turn"), "extends ua\n");

    std::os::unix::fs::symlink("circle.toml", folder.path("circle.toml")).unwrap();
    folder.rebuke("run ua crypt.toml --save circle.toml").fails_with("unwritable");
}

#[cfg(target_os = "linux")]
#[test]
fn a_fight_is_saved_though_its_output_cannot_be_written() {
    let folder = with_inputs();
    folder.write("script.txt", "next 3 rounds\n");
    let ran = folder
        .command("play ua crypt.toml --save fight.toml")
        .stdin(std::fs::File::open(folder.path("script.txt")).unwrap())
        .stdout(std::fs::File::options().write(true).open("/dev/full").unwrap())
        .output()
        .unwrap();
    assert_eq!(ran.status.code(), Some(1));
    assert_eq!(String::from_utf8_lossy(&ran.stderr).matches("error: unwritable").count(), 1);
    assert!(folder.read("fight.toml").contains("round = 4"));
}

#[test]
fn a_saved_fight_resumes_under_its_own_rules() {
    let folder = with_inputs();
    folder.write("saves/note", "");
    folder.rebuke("play ours.turn crypt.toml --set power=20 --save saves/fight.toml").ok();
    assert!(
        folder.read("saves/fight.toml").contains("rules = \"../ours.turn\"\nset = [\"power=20\"]")
    );

    // A 9 holds a ghoul only with the house rule's lower DC.
    let script = "roll check 9, 9\nturn";
    let resumed = folder.piping("play saves/fight.toml --json", script).ok();
    assert_eq!(resumed.stderr, "");
    let attempt = &resumed.json()["attempts"][0];
    assert_eq!(attempt["undead"][0]["outcome"], "frozen");
    assert_eq!(attempt["budgets"]["power"], 12);

    let same = folder.rebuke("run ./ours.turn saves/fight.toml --set power=20").ok();
    assert_eq!(same.stderr, "");
    for other in ["play ua", "run ours.turn", "odds parent.turn --set power=20"] {
        let ran = folder.rebuke(&format!("{other} saves/fight.toml --json")).ok();
        assert_eq!(ran.json()["diagnostics"][0]["code"], "other-rules", "{other}");
    }
    folder.rebuke("play crypt.toml").fails_with("unknown-ruleset");
}

#[test]
fn a_saved_fight_can_name_only_a_rule_file() {
    let folder = with_inputs();
    folder.write("notes.txt", "the vault's password is swordfish\n");
    folder.write("fight.toml", format!("{CRYPT}[fight]\nrules = \"./notes.txt\"\n"));
    let ran = folder.rebuke("play fight.toml").exits(1);
    assert!(!ran.stderr.contains("swordfish"), "{}", ran.stderr);
}

#[test]
fn a_word_of_the_rules_means_the_same_at_the_prompt_and_in_an_example() {
    for (word, line) in [
        ("save", "save Husk"),
        ("status", "status Husk"),
        ("undo", "undo"),
        ("quit", "quit Husk"),
        ("mark", "do mark Husk"),
        ("next", "do next"),
        ("second_wind", "second wind Husk"),
    ] {
        let folder = Folder::new();
        let rules = format!(
            "outcome dazed {{ lasts indefinitely; broken by {word} }}\n\
             action turn {{ otherwise dazed }}\n\
             example \"it ends\" {{\n  caster level 1\n  undead Husk hd 1\n  do turn\n  {line}\n  \
             expect conditions none\n}}\n"
        );
        folder.write("r.turn", rules).rebuke("check r.turn").ok();
        let play = "play r.turn --caster 'level 1' --vs 'Husk hd 1' --json";
        let script = format!("turn\n{line}\n/save kept\nsave kept.toml\n");
        let fight = folder.piping(play, &script).ok().json();
        assert_eq!(fight["attempts"].as_array().unwrap().len(), 1, "{word}");
        assert_eq!(fight["undead"][0]["conditions"], serde_json::json!({}), "{word}");
        assert!(!folder.path("Husk").exists());
        assert_eq!(folder.read("kept"), folder.read("kept.toml"));
    }
}

#[test]
fn a_rewritten_file_keeps_its_byte_order_mark_and_line_ends() {
    let folder = Folder::new();
    folder.write("r.turn", "\u{feff}extends   ua\r\nchange range = 10 x caster.level\r\n");
    folder.rebuke("check --fix r.turn").ok();
    folder.rebuke("fmt r.turn").ok();
    assert_eq!(folder.read("r.turn"), "\u{feff}extends ua\r\nchange range = 10 * caster.level\r\n");
}

#[test]
fn a_save_that_cannot_succeed_is_refused_before_the_fight() {
    let folder = with_inputs();
    let ran = folder.piping("play ua crypt.toml --save no/f.toml", "turn").fails_with("unwritable");
    assert_eq!(ran.stdout, "");
    folder.rebuke("compare ua --levels 1 -o crypt.toml").fails_with("unwritable");
    assert_untouched(&folder);
}

#[test]
fn a_saved_change_is_made_once_however_often_it_is_given() {
    let folder = with_inputs();
    for start in ["ua crypt.toml", "f.toml"] {
        folder.rebuke(&format!("play {start} --set 'dc=original - 2' --save f.toml")).ok();
    }
    assert!(folder.read("f.toml").contains("set = [\"dc=original - 2\"]\n"));
}

#[cfg(unix)]
#[test]
fn a_save_never_resumes_under_other_rules_than_its_own() {
    let folder = with_inputs();
    let link = |target: &str, name: &str| {
        std::os::unix::fs::symlink(folder.path(target), folder.path(name)).unwrap();
    };
    let outcome = |file: &str| {
        let fight = folder.piping(&format!("play {file} --json"), "roll check 2, 2\nturn").ok();
        fight.json()["attempts"][0]["undead"][0]["outcome"].clone()
    };
    // Through the link, the parent is the one beside the link.
    folder
        .write("library/v.turn", "extends \"base.turn\"")
        .write("library/base.turn", "extends ua");
    folder.write("own/base.turn", "extends ua\nchange dc = 0");
    link("library/v.turn", "own/v.turn");
    folder.write("deep/er/note", "");
    link("deep/er/fight.toml", "latest.toml");
    folder.rebuke("play own/v.turn crypt.toml --save latest.toml").ok();
    assert_eq!(outcome("latest.toml"), "turned");
    assert_eq!(outcome("deep/er/fight.toml"), "turned");

    folder
        .write("ua", "extends ua\nchange dc = 0")
        .rebuke("play ./ua crypt.toml --save f.toml")
        .ok();
    folder.rebuke("play f.toml").fails_with("unreadable");
    assert_eq!(folder.rebuke("play ./ua f.toml").ok().stderr, "");
}

//! Encounters as people type them, in files and in phrases.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rebuke::{Encounter, NoFiles, Request, Ruleset, Source};

use crate::support::{Folder, Ran, files_in};

const CLEAN: &str = r#"[caster]
name = "Jana"
level = 3
charisma = 12

[[undead]]
name = "Old Bob"
hd = "1/2"
charisma = 10
distance = 30
sees_caster = true

[[undead]]
kind = "ghoul"
hd = "4+1"
conditions.bolstered = {}
"#;

fn run(text: &str) -> Ran {
    Folder::new().write("crypt.toml", text).rebuke("run ua crypt.toml --seed 1")
}

/// The code of the first problem in an encounter, the text that it marks, and its whole report.
fn problem(text: &str) -> (&'static str, String, String) {
    let rules = Ruleset::shipped("ua").unwrap();
    let problems = Encounter::new(&rules, &Source::new("crypt", text), &NoFiles).unwrap_err();
    let first = &problems.0[0];
    (first.code.as_str(), first.span().unwrap().text().to_owned(), problems.to_string())
}

#[test]
fn each_way_of_typing_gives_the_clean_result_and_can_be_saved() {
    let rules = Ruleset::shipped("ua").unwrap();
    let attempt = |text: &str| {
        let encounter = Encounter::new(&rules, &Source::new("crypt", text), &NoFiles).unwrap();
        let odds = rules.fractions(&encounter, &Request::default()).unwrap();
        let names = rules.run(&encounter, &Request::default(), 1).unwrap().undead;
        let names: Vec<_> = names.iter().map(|undead| undead.label.clone()).collect();
        (format!("{:?} {names:?}", odds.affected), encounter.to_toml(&rules))
    };
    let clean = attempt(CLEAN).0;
    for (from, to) in [
        ("[caster]", "[ Caster ]"),
        ("[caster]", "\u{feff}[[CASTER]]"),
        ("[[undead]]", "[undead]"),
        ("[[undead]]", "[Undead]  # who"),
        ("\n", "\r\n"),
        ("hd =", "Hit Dice ="),
        ("hd =", "“Hit Dice” ="),
        ("hd =", "HD:"),
        ("charisma", "Cha."),
        ("\"1/2\"", "1/2"),
        ("\"1/2\"", "½ # tiny"),
        ("\"1/2\"", "0,5"),
        ("\"1/2\"", "1⁄2 HD"),
        ("\"4+1\"", "4 + 1*"),
        ("\"4+1\"", "4d12+1 (27 hp)"),
        ("30", "3e1"),
        ("30", "3_0.0"),
        ("30", "0x1E"),
        ("30", "0b11110"),
        ("30", "+300E-1"),
        ("\"1/2\"", "5e-1"),
        ("level = 3", "level = 0o3"),
        ("= {}", "= { rounds_left = 1e1 }"),
        ("30", "30 ft."),
        ("30", "30’"),
        ("12", "\"12 (+1)\""),
        ("true", "True"),
        ("true", "YES"),
        ("\"ghoul\"", "Ghouls"),
        ("\"ghoul\"", "‘ghoul’"),
        ("\"Old Bob\"", "Old\u{a0}Bob"),
        ("\"Old Bob\"", "“Old Bob”"),
        ("\"Old Bob\"", "\"Old Bob”"),
        (" = ", "\u{a0}=\u{a0}"),
        ("sees_caster", "sees–caster"),
        ("conditions.bolstered = {}", "Conditions = [Bolstered]"),
        ("conditions.bolstered = {}", "conditions.bolstered = { rounds left: 10, by = Jana }"),
    ] {
        let (result, saved) = attempt(&CLEAN.replace(from, to));
        assert_eq!(result, clean, "{to}");
        assert_eq!(attempt(&saved).0, clean, "{saved}");
        assert!(saved.parse::<toml::Table>().is_ok(), "{saved}");
    }
}

#[test]
fn mending_one_line_leaves_the_others_as_they_are() {
    let notes = "custom = [\n  \"notes\", # a = b\n]\n";
    let text = CLEAN.replace("level = 3", "level = 3\nnotes = \"\"\"\n[undead]\nhd = “x\n\"\"\"");
    let typed = format!("{notes}{}", text.replace("\"1/2\"", "1/2"));
    assert_eq!(run(&typed).ok().stdout, run(CLEAN).stdout);
    let folder = Folder::new();
    folder.write("crypt.toml", typed).rebuke("run ua crypt.toml --save after.toml").ok();
    assert!(folder.read("after.toml").contains("\n[undead]\nhd = “x\n"));
}

#[test]
fn what_is_unclear_is_marked_in_the_users_own_text() {
    let typed = CLEAN.replace("\"Jana\"", "“Jana”").replace("[[undead]]", "[undead]");
    for (from, to, code, marked, says) in [
        ("30", "inf", "bad-value", "inf", "not a number"),
        ("30", "1e99", "bad-value", "1e99", "not a number"),
        ("30", "[30", "bad-toml", "", "a bracket is not closed"),
        ("[caster]", "[caster", "bad-toml", "", "not a heading"),
        ("30", "9 m", "bad-value", "9 m", "`ft`"),
        ("30", "1,200", "bad-value", "1,200", "decimals or thousands"),
        ("\"4+1\"", "3–4", "bad-value", "3–4", "this is a range"),
        ("\"4+1\"", "04-Mar", "bad-value", "04-Mar", "into a date"),
        ("12", "+1", "bad-value", "+1", "looks like a modifier"),
        ("true", "Maybe", "bad-value", "Maybe", "`yes` or `no`"),
        ("distance", "Turn Resistence", "unknown-key", "Turn Resistence", "`turn_resistance`?"),
        ("distance = 30", "Hit Dice = 2", "duplicate", "Hit Dice", "given twice"),
        ("distance = 30", "hd = 2", "duplicate", "hd", "`[[undead]]`"),
        ("distance = 30", "bestiary = a.csv", "unknown-key", "bestiary", "top of the file"),
        ("\"ghoul\"", "gohul", "unknown-kind", "gohul", "`Ghoul`?"),
        ("30", "30, count = 2", "bad-toml", "", "a line of its own"),
        ("30", "", "bad-toml", "", "a value is missing"),
        ("\"Old Bob\"", "\"Old Bob", "bad-toml", "", "a quote is not closed"),
        ("\"Old Bob\"", "\"C:\\My\"", "bad-toml", "", "single quotes"),
    ] {
        let (found, text, report) = problem(&typed.replace(from, to));
        assert_eq!(found, code, "{report}");
        assert!(report.contains(says) && (marked.is_empty() || text == marked), "{report}");
    }
}

/// The encounter that two phrases are saved as, on one line.
fn phrased(caster: &str, undead: &str) -> String {
    let folder = Folder::new();
    let mut command = folder.command("play ua --save crypt.toml");
    Ran::of(command.args(["--caster", caster, "--vs", undead]), "").ok();
    let saved: toml::Table = folder.read("crypt.toml").parse().unwrap();
    let creatures = [&saved["caster"]].into_iter().chain(saved["undead"].as_array().unwrap());
    let stats = creatures.map(|creature| {
        let stats = creature.as_table().unwrap().iter();
        let mut stats: Vec<_> = stats.map(|(key, value)| format!("{key}={value}")).collect();
        stats.sort();
        stats.join(" ").replace('"', "")
    });
    stats.collect::<Vec<_>>().join("; ")
}

#[test]
fn undead_can_be_described_in_many_ways() {
    for (phrase, meaning) in [
        (
            "3 ghouls at 10 ft and a ghast at 20",
            "count=3 distance=10 kind=ghouls; distance=20 kind=ghast",
        ),
        (
            "3x ghoul; wight x2 & two liches",
            "count=3 kind=ghoul; count=2 kind=wight; count=2 kind=liches",
        ),
        ("3×ghoul (20ft) + ghast @5", "count=3 distance=20 kind=ghoul; distance=5 kind=ghast"),
        ("2 HD, 4+1 HD", "hd=2; hd=4+1"),
        ("3 2HD skeletons 30 feet away", "count=3 distance=30 hd=2 kind=skeletons"),
        ("ghoul, 4 HD, 10', 1 HD wight", "distance=10 hd=4 kind=ghoul; hd=1 kind=wight"),
        ("3 hd 2 cha 12, 2 hd 12 cha", "charisma=12 count=3 hd=2; charisma=12 hd=2"),
        ("hd 1 1/2, 'Old Bob' hd 4 + 1", "hd=1 1/2; hd=4 + 1 name=Old Bob"),
        (
            "ghoul with cha 14 (+2) and turn resistance +4",
            "charisma=14 kind=ghoul turn_resistance=+4",
        ),
        ("vampire spawn not sees caster", "kind=vampire spawn sees_caster=no"),
        (
            "mummies are turned and bolstered",
            "conditions={ turned = {}, bolstered = {} } kind=mummies",
        ),
    ] {
        assert_eq!(phrased("level 3", phrase), format!("level=3; {meaning}"));
    }
}

#[test]
fn a_caster_can_be_described_in_many_ways() {
    for (phrase, meaning) in [
        ("level 3 paladin", "class=paladin level=3"),
        ("3rd level", "level=3"),
        ("a 3rd-level cleric with 12 cha", "charisma=12 class=cleric level=3"),
        ("cleric 3 cha 12", "charisma=12 class=cleric level=3"),
        (
            "'Jana' LVL3, Cha: 12 and negative energy",
            "charisma=12 energy=negative level=3 name=Jana",
        ),
        ("third level divine champion", "class=divine champion level=3"),
    ] {
        assert_eq!(phrased(phrase, "ghoul"), format!("{meaning}; kind=ghoul"));
    }
}

#[test]
fn an_unclear_phrase_is_explained() {
    let folder = Folder::new();
    for (caster, undead, says) in [
        ("level 3", "1d0 ghouls", "can be dice, such as"),
        ("level 3", "3 ghouls at 10, 15, 20", "does not say what the undead are"),
        ("level 3", "ghoul at 1,000", "does not say what the undead are"),
        ("level 3", "skeleton at 10 ghoul at 20", "put a comma before the next creature"),
        ("level 3", "ghoul at 3 m", "give `distance` in `ft`"),
        ("level 3", "ghoul at", "`at` needs a value"),
        ("level 3 palladin", "ghoul", "did you mean `paladin`?"),
        ("Jana, level 3", "ghoul", "a name goes in quotes"),
        ("level 3, cha +2", "ghoul", "looks like a modifier"),
    ] {
        folder
            .rebuke(&format!("run ua --caster '{caster}' --vs '{undead}'"))
            .exits(1)
            .complains(says);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let caster = "[caster]\nlevel = 3\n[[undead]]\nhd = 1\n";
    run(&format!("{caster}count = 10001")).fails_with("too-large");
    run(&format!("{caster}count = 9223372036854775807")).fails_with("too-large");
    run(&format!("{caster}count = 99999999999999999999999")).fails_with("bad-value");
    run(&format!("{caster}x = {}", "[".repeat(100_000))).complains("nested too deeply");
    run(&format!("{caster}{}x = 1", "x.".repeat(10_000))).complains("nested too deeply");
    run(&format!("{caster}name = {}", "x".repeat(501))).fails_with("too-large");
    run(&"[[undead]]\n".repeat(250_001)).fails_with("too-large");
    run(&format!("{caster}{}", "“x.".repeat(100_000))).fails_with("bad-toml");
    run(&"#".repeat((16 << 20) + 1)).fails_with("unreadable").complains("larger than 16 MiB");
    let keys: String = (0..5_000).map(|number| format!("key{number} = 1\n")).collect();
    for text in [format!("{caster}{keys}"), format!("{keys}{caster}")] {
        let ran = Folder::new().write("crypt.toml", text).rebuke("run ua crypt.toml --json");
        assert_eq!(ran.exits(1).json()["diagnostics"].as_array().unwrap().len(), 200);
    }
}

const PIECES: &[&str] = &[
    "[undead]",
    "[[caster]]",
    "hd",
    "kind",
    "conditions",
    "Hit Dice",
    " = ",
    ":",
    ".",
    ",",
    "\n",
    "\n",
    "\"",
    "'",
    "“",
    "”",
    "\"\"\"",
    "\\",
    "[",
    "]",
    "{",
    "}",
    "#",
    "½",
    "3",
    "ghoul",
    "\u{a0}",
    " ",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_read_or_marked(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..20)) {
        static RULES: std::sync::LazyLock<Ruleset> =
            std::sync::LazyLock::new(|| Ruleset::shipped("onn").unwrap());
        let source = Source::new("crypt", &format!("[caster]\nlevel = 1\n[undead]\n{}", pieces.concat()));
        match Encounter::new(&RULES, &source, &NoFiles) {
            Ok(encounter) => {
                let saved = Source::new("saved", &encounter.to_toml(&RULES));
                prop_assert!(Encounter::new(&RULES, &saved, &NoFiles).is_ok());
            }
            Err(problems) => prop_assert!(problems.0.iter().all(|problem| problem.span().is_some())),
        }
    }
}

#[test]
fn valid_toml_keeps_its_meaning() {
    let notes = r#"
        a = """one "" two""""
        'b = c' = [ [1, 2], # ]
            "x, \"y\" \u00e9", '\', { d.e = 1979-05-27 07:32:00, "" = -inf },
        ]
        f . "g:#" = ''' [undead]
        '''
    "#;
    let text = format!(
        "custom = ['notes']\n[caster.conditions]\n[caster]\nlevel = 3\n[[undead]]\nhd = 1\n\
        [[undead.notes]]{notes}"
    );
    let rules = Ruleset::shipped("ose").unwrap();
    let encounter = Encounter::new(&rules, &Source::new("crypt", &text), &NoFiles).unwrap();
    let undead = |text: &str| text.parse::<toml::Table>().unwrap()["undead"].clone();
    assert_eq!(undead(&encounter.to_toml(&rules)), undead(&text));
}

#[test]
fn toml_that_would_fill_the_memory_is_refused_before_it_is_parsed() {
    let rules = Ruleset::shipped("ose").unwrap();
    for (start, part) in [("a=[", "[],"), ("", "[[a]]\n")] {
        let source = Source::new("crypt", &(start.to_owned() + &part.repeat(200_000)));
        let problems = Encounter::new(&rules, &source, &NoFiles).unwrap_err();
        assert_eq!(problems.0[0].code.as_str(), "too-large", "{part}");
    }
}

#[test]
fn the_largest_fight_fits_in_a_file() {
    let entry = "\n[[undead]]\nname = 'Bob'\nkind = 'ghoul'\ncount = 1\nhd = 2\nwis = 9\ncha = 9\n\
        at = 5\nconditions.turned = { rounds_left = 7, by = 'Caster', turner_charisma = 3 }\n\
        conditions.bolstered = { rounds_left = 7, by = 'Caster' }\n";
    let source = Source::new("crypt", &format!("[caster]\nlevel = 3\n{}", entry.repeat(10_000)));
    Encounter::new(&Ruleset::shipped("ua").unwrap(), &source, &NoFiles).unwrap();
}

#[test]
fn what_only_another_game_uses_is_pointed_out_once() {
    let warnings = |arguments: &str, file: &str| {
        let ran = Folder::new().write("e.toml", file).rebuke(&format!("odds {arguments} --json"));
        let found = ran.ok().json()["diagnostics"].as_array().unwrap().clone();
        found.iter().map(|found| found["message"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(
        warnings("ose --caster 'level 3, sun' --vs 'ghoul resistance 4, ghoul resistance 2'", ""),
        ["these rules do not use `sun_domain` or `turn_resistance`"]
    );
    let shared = "[caster]\nlevel = 3\nwis = 15\ncha = 12\nphylactery = no\n\
        [[undead]]\nhd = 2\nwis = 9\ncr = 1\nhp = 13\nresistance = 0\nhears_caster = yes\n";
    assert!(warnings("ose e.toml", shared).is_empty());
    let held = format!("{shared}will = 5\nconditions.frozen = {{}}");
    assert_eq!(warnings("ose e.toml", &held), ["these rules do not use `will_save` or `frozen`"]);
    assert!(warnings("ose e.toml", &format!("custom = ['will', 'frozen']\n{held}")).is_empty());
}

#[test]
fn the_vocabulary_has_every_key_of_every_shipped_game() {
    let bare = "outcome anything { final }";
    let bare = Ruleset::new(&Source::new("bare", bare), &[], &NoFiles).unwrap();
    let warnings = |owner: &str, line: &str| {
        let text = format!("[[caster]]\n[[{owner}]]\n{line}");
        match Encounter::new(&bare, &Source::new("crypt", &text), &NoFiles) {
            Ok(encounter) => encounter.warnings().len(),
            Err(problems) => panic!("rulesets/shared/vocabulary.txt lacks this:\n{problems}"),
        }
    };
    let mut stats = 0;
    for path in files_in("rulesets", "turn").iter().filter(|path| !path.ends_with("core.turn")) {
        let text = std::fs::read_to_string(path).unwrap();
        let code: Vec<&str> = text.lines().map(|line| line.split('#').next().unwrap()).collect();
        for statement in code.join("\n").replace("\n ", " ").lines() {
            let words: Vec<&str> = statement.split_whitespace().collect();
            if words.first() == Some(&"outcome") {
                warnings("undead", &format!("conditions.{} = {{}}", words[1]));
                for pair in words.windows(2).filter(|pair| pair[0] == "remembers") {
                    warnings("undead", &format!("conditions.anything.{} = 0", pair[1]));
                }
            } else if words.first() == Some(&"stat") {
                stats += 1;
                let (owner, name) = words[1].split_once('.').unwrap();
                let clause =
                    |word| statement.split(',').find_map(|part| part.trim().strip_prefix(word));
                for key in clause("also ").unwrap_or(name).split(" or ").chain([name]) {
                    warnings(owner, &format!("{key} = 0"));
                }
                if let Some(usual @ ("yes" | "no" | "0")) = clause("default ") {
                    assert_eq!(warnings(owner, &format!("{name} = {usual}")), 0, "{statement}");
                }
            }
        }
    }
    assert!(stats > 30);
}

/// Formulas whose values are easily taken for others once they are written down.
const AWKWARD: &str = r#"none|"none"|12|"12"|-7/2|"1/2"|"007"|"3e1"|yes|no|"yes"|"true"|"y"|codes[1]|codes[2]|codes[3]|codes[coin + 3]|undead.title|undead.motto|undead.kind"#;
const TEXTS: &[&str] = &["none", "12", "007", "yes", "T", "a.b", "wight", "-"];
const REMEMBERING: &str = "bestiary ose
stat undead.title = text
stat undead.motto = text, default none
table codes (n across) {
  | n    | 1 | 2  | 3    | 4 | 5  |
  | Code | 7 | D* | True | N | no |
}
roll coin = d2 for each undead
outcome marked {
  lasts 3 rounds
";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_saved_fight_reopens_in_the_same_state(
        [a, b, c] in prop::array::uniform3(prop::sample::select(AWKWARD.split('|').collect::<Vec<_>>())),
        [name, title, new] in prop::array::uniform3(prop::sample::select(TEXTS)),
        stat in prop::sample::select(&["title", "motto"][..]),
        seed in any::<u64>(),
    ) {
        let folder = Folder::new();
        let memories = format!("remembers a = {a}\nremembers b = {b}\nremembers c = if coin is 1 then {c} else none");
        let lines = format!("rule r: when coin is 1 then marked, set undead.kind to \"{title}x\"\notherwise marked");
        folder.write("rules.turn", format!("{REMEMBERING}{memories}\n}}\naction turn {{\n{lines}\n}}"));
        let fight = format!(
            "play rules.turn --caster \"'{name}' level 3\" --vs \"3 ghouls title '{title}'\" \
            --seed {seed} --save fight.toml --json"
        );
        let played = folder.piping(&fight, &format!("set Ghoul 2 {stat} {new}\nturn\nnext")).ok().json();
        let reopened = folder.rebuke("play rules.turn fight.toml --json").ok().json();
        for part in ["casters", "undead", "round", "seed"] {
            prop_assert_eq!(&played[part], &reopened[part]);
        }
    }
}

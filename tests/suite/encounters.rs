//! Encounters as people type them, in files and in phrases.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rebuke::{Encounter, NoFiles, Request, Ruleset, Source};

use crate::support::{Folder, Ran};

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
            "charisma=14 kind=ghoul turn_resistance=4",
        ),
        ("vampire spawn not sees caster", "kind=vampire spawn sees_caster=no"),
        (
            "mummies are turned and bolstered",
            "conditions={ bolstered = {}, turned = {} } kind=mummies",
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
        ("level 3", "1d6 ghouls", "roll the dice first"),
        ("level 3", "3 ghouls at 10, 15, 20", "does not say what the undead are"),
        ("level 3", "ghoul at 1,000", "does not say what the undead are"),
        ("level 3", "skeleton at 10 ghoul at 20", "put a comma before the next creature"),
        ("level 3", "ghoul at 3 m", "give `distance` in `ft`"),
        ("level 3", "ghoul at", "`at` needs a value"),
        ("level 3 palladin", "ghoul", "did you mean `paladin`?"),
        ("Jana, level 3", "ghoul", "a name goes in quotes"),
        ("level 3, cha +2", "ghoul", "looks like a modifier"),
    ] {
        folder.rebuke(&format!("run ua --caster '{caster}' --vs '{undead}'")).exits(1).says(says);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let caster = "[caster]\nlevel = 3\n[[undead]]\nhd = 1\n";
    run(&format!("{caster}count = 10001")).fails_with("too-large");
    run(&format!("{caster}count = 9223372036854775807")).fails_with("too-large");
    run(&format!("{caster}count = 99999999999999999999999")).fails_with("bad-value");
    run(&format!("{caster}x = {}", "[".repeat(100_000))).says("nested too deeply");
    run(&format!("{caster}{}x = 1", "x.".repeat(10_000))).says("nested too deeply");
    run(&format!("{caster}name = {}", "x".repeat(501))).fails_with("too-large");
    run(&"[[undead]]\n".repeat(250_001)).fails_with("too-large");
    run(&format!("{caster}{}", "“x.".repeat(100_000))).fails_with("bad-toml");
    run(&"#".repeat((16 << 20) + 1)).fails_with("unreadable").says("larger than 16 MiB");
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
fn a_long_file_reads_the_same_as_if_it_could_not_be_cut() {
    let horde = |middle: &str| {
        let entry = |n| format!("[[undead]]\nname = 'é{n}'\nhd = {}\ncharisma = 10\n", n % 5 + 1);
        let half: String = (0..150).map(entry).collect();
        format!(
            "custom = ['note', 'loot']\n[caster]\nlevel = 3\ncharisma = 12\n{half}{middle}\n{half}"
        )
    };
    let quoted = format!("note = \'\'\'\n{}\'\'\'", "[[undead]]\nhd = 1\n".repeat(500));
    let gems = "[[undead.loot]]\nworth = 1\n".repeat(500);
    for middle in [
        "",
        "[fight]\nround = 2",
        "[caster]\nlevel = 9",
        "[[caster]]\nlevel = 9",
        "[undead.conditions.turned]",
        "hd = 1",
        "wis = x y",
        &quoted,
        &gems,
    ] {
        let read = |text: String| {
            let ran = Folder::new().write("e.toml", text).rebuke("run ua e.toml --seed 1 --json");
            let json = ran.json();
            (json["undead"].clone(), json["diagnostics"][0]["line"].clone())
        };
        // A file is cut only before a heading that begins its line.
        assert_eq!(read(horde(middle)), read(horde(middle).replace("\n[[", "\n [[")));
    }
}

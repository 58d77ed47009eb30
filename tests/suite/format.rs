//! `rebuke fmt`: what it makes of untidy files, and its promises on any file.

use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use rebuke::{NoFiles, Source, ide};

use crate::mutation::tokens;
use crate::support::{Folder, files_in, project};

fn tidied(text: &str) -> String {
    let folder = Folder::new();
    folder.write("a.turn", text).rebuke("fmt a.turn").ok();
    folder.rebuke("fmt --check a.turn").ok();
    folder.read("a.turn")
}

fn rule_files() -> Vec<PathBuf> {
    [files_in("rulesets", "turn"), files_in("examples", "turn")].concat()
}

#[test]
fn every_shipped_and_example_rule_file_is_tidy() {
    let folder = Folder::new();
    let ran = folder.command("fmt --check").args(rule_files()).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    folder.rebuke("new ours.turn").ok();
    folder.rebuke("fmt --check ours.turn").ok();
}

#[test]
fn signs_get_their_spaces() {
    for (written, tidy) in [
        ("let  a=1+2*( 3 -b )", "let a = 1 + 2 * (3 - b)"),
        ("let f ( x,y )=max( - x ,y/2,-1/2,1 /2)", "let f(x, y) = max(-x, y / 2, -1/2, 1 / 2)"),
        ("let a=t [ hd :1,level:2 ]is  not none", "let a = t[hd: 1, level: 2] is not none"),
        ("let a=not(b)and(c)", "let a = not (b) and (c)"),
        ("let a = d  (6)", "let a = d (6)"),
        ("roll r=2 d20 kh 1+( n ) d( s )+d% once", "roll r = 2d20kh1 + (n)d(s) + d% once"),
        ("roll r=n  d6 keep  highest  2 once", "roll r = n d6 keep highest 2 once"),
        ("card  dc\t\"a  #  b\"", "card dc \"a  #  b\""),
        ("outcome o{lasts 1 round;ends p;}", "outcome o { lasts 1 round; ends p }"),
        ("outcome o {  }", "outcome o {}"),
        ("example \"x\"{undead \"A  ,b\"  hd 1 ,b}", "example \"x\" { undead \"A  ,b\" hd 1, b }"),
    ] {
        assert_eq!(tidied(written), format!("{tidy}\n"));
    }
}

#[test]
fn line_breaks_groups_and_comments_stay() {
    let written = "

  # Above.


let a = max(1,   # One.
# Inside.
min(2,
3)
) # After.
let b = a is # Between.
not 2
action turn {# Beside the brace.

\trule r:when a
then turned


      # Last.

   }#Closed.
outcome o { final
}
# The end.";
    let tidy = "# Above.

let a = max(1,  # One.
  # Inside.
  min(2,
    3)
)             # After.
let b = a is  # Between.
  not 2
action turn {  # Beside the brace.

  rule r: when a
    then turned

  # Last.
}  #Closed.
outcome o {
  final
}
# The end.
";
    assert_eq!(tidied(written), tidy);
}

#[test]
fn a_table_pasted_with_tabs_keeps_its_title_and_empty_corner() {
    let written = "table t(hd down,level across){\nTurning  Undead\n\t1\t2-3\nSkeleton\t7\tT # Easy.\n屍鬼\t11\tD#\n}";
    let tidy = "table t (hd down, level across) {
  Turning  Undead
  |          | 1  | 2-3 |
  | Skeleton | 7  | T   |  # Easy.
  | 屍鬼     | 11 | D#  |
}
";
    assert_eq!(tidied(written), tidy);
}

#[test]
fn a_markdown_table_keeps_its_dashes() {
    let written = "change table t {HD|Needs|Or\n:--|--:|---\nallow gap  \"why\"\n|1||-|#Blank.\n}";
    let tidy = "change table t {
  | HD | Needs | Or |
  |:---|------:|----|
  allow gap \"why\"
  | 1  |       | -  |  #Blank.
}
";
    assert_eq!(tidied(written), tidy);
}

#[test]
fn the_example_in_the_docs_becomes_what_they_show() {
    let page = std::fs::read_to_string(project("docs/editors.md")).unwrap();
    let block =
        |name| page.split("```turn file=").find_map(|b| b.strip_prefix(name)?.split("```").next());
    assert_eq!(tidied(block("ours.turn\n").unwrap()), block("tidied.turn\n").unwrap());
}

#[test]
fn line_ends_stay_and_a_tidy_file_is_not_written() {
    assert_eq!(tidied("let a=1\r\n\r\nlet b=2"), "let a = 1\r\n\r\nlet b = 2\r\n");
    assert_eq!(tidied("\u{feff}let a = 1\n"), "\u{feff}let a = 1\n");
    assert_eq!(tidied(""), "");
}

#[test]
fn a_byte_order_mark_stays() {
    let source = Source::new("a.turn", "\u{feff}let a=1\r\n");
    assert_eq!(source.with_line_ends(&ide::format(&source).unwrap()), "\u{feff}let a = 1\r\n");
}

#[test]
fn check_reports_and_changes_nothing() {
    let folder = Folder::new();
    folder.write("a.turn", "let a = 1\nlet b=2\n");
    let ran = folder.rebuke("fmt --check a.turn --json").fails_with("not-formatted");
    assert_eq!(ran.json()["diagnostics"][0]["line"], 2);
    assert_eq!(folder.read("a.turn"), "let a = 1\nlet b=2\n");
}

#[test]
fn a_file_with_syntax_errors_is_left_alone_and_the_others_are_tidied() {
    let folder = Folder::new();
    folder.write("bad.turn", "let  a = (1\n").write("good.turn", "let  a = 1\n");
    folder
        .rebuke("fmt bad.turn lost.turn good.turn")
        .fails_with("unreadable")
        .complains("bad.turn:1");
    assert_eq!(folder.read("bad.turn"), "let  a = (1\n");
    assert_eq!(folder.read("good.turn"), "let a = 1\n");
}

#[test]
fn a_file_that_would_outgrow_the_limit_is_left_alone() {
    let text = format!("table t (n down) {{\n{}|1\n{}}}\n", "x".repeat(200), "1|1\n".repeat(5_100));
    let folder = Folder::new();
    folder.write("a.turn", &text).rebuke("fmt a.turn").fails_with("cannot-format");
    assert_eq!(folder.read("a.turn"), text);
}

#[test]
fn a_file_that_would_be_read_differently_is_left_alone() {
    // Without its `;`, the first line would run on into the second.
    let text = "outcome o {\n  ends by;\n  final\n}\n";
    let folder = Folder::new();
    folder.write("a.turn", text).rebuke("fmt a.turn").fails_with("cannot-format");
    assert_eq!(folder.read("a.turn"), text);
}

/// Runs `test` on a real rule file with a seeded supply of random numbers, several times over.
fn on_rule_files(test: impl Fn(&str, &str, &mut dyn FnMut(usize) -> usize)) {
    let config =
        Config { cases: 24, failure_persistence: None, max_shrink_iters: 0, ..Config::default() };
    let inputs = (prop::sample::select(rule_files()), prop::collection::vec(any::<u16>(), 997));
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
        .run(&inputs, |(path, numbers)| {
            let mut numbers = numbers.iter().cycle();
            let name = path.strip_prefix(project("")).unwrap().to_str().unwrap();
            let text = std::fs::read_to_string(&path).unwrap();
            test(name, &text, &mut |below| usize::from(*numbers.next().unwrap()) % below);
            Ok(())
        })
        .unwrap();
}

/// `text` with each space that is outside quotes, comments and tables replaced by `blank(before)`.
fn respaced(text: &str, mut blank: impl FnMut(&str) -> String) -> String {
    let mut out = String::new();
    for line in text.lines() {
        let (line, mut quoted) = (line.trim_start(), false);
        out += &blank("");
        for (at, c) in line.char_indices() {
            quoted ^= c == '"';
            if !quoted && (c == '#' || line.contains('|')) {
                out += &line[at..];
                break;
            }
            out += &if c == ' ' && !quoted { blank(&line[..at]) } else { c.to_string() };
        }
        out.push('\n');
    }
    out
}

#[test]
fn however_a_file_is_spaced_it_comes_back_the_same() {
    on_rule_files(|_, text, random| {
        let inside_keep = |before: &str| before.to_lowercase().ends_with("keep");
        let messy = respaced(text, |before| {
            [" ", "  ", "\t", " \u{a0}"][if inside_keep(before) { 0 } else { random(4) }].into()
        });
        assert_eq!(tidied(&messy.replace(" |\n", "|\n").replace("  |", "|")), text);
    });
}

/// The named statements of a file, each with its tokens. Every statement must parse.
fn meaning(text: &str) -> Vec<Vec<String>> {
    let source = Source::new("a.turn", text);
    ide::format(&source).unwrap();
    let symbols = ide::outline(&rebuke::check(&source, &NoFiles));
    assert!(!symbols.is_empty());
    let words = |text: &str| tokens(text).into_iter().map(|at| text[at].to_owned()).collect();
    let all = symbols.iter().flat_map(|symbol| [symbol].into_iter().chain(&symbol.children));
    all.map(|symbol| words(symbol.span.text())).collect()
}

#[test]
fn comments_and_meaning_survive_any_line_breaks() {
    on_rule_files(|name, text, random| {
        let mut notes = 0;
        let mut note = || {
            notes += 1;
            format!(" # note {notes} }} ;\"\n")
        };
        let breakable = |before: &str| {
            let formula = ["let ", "rule ", "change "].iter().any(|word| before.starts_with(word));
            formula && [" +", " *", " and", " then"].iter().any(|word| before.ends_with(word))
        };
        let messy = respaced(text, |before| match random(6) {
            0 if before.is_empty() => note(),
            1 if before.is_empty() => "\n\n".into(),
            0..3 if breakable(before) => note(),
            _ => " ".into(),
        });
        let tidy = tidied(&messy);
        let printed = |text: &str| text.split_whitespace().collect::<String>();
        assert_eq!(printed(&tidy), printed(&messy));
        assert_eq!(meaning(&tidy), meaning(text), "{name}");
        // A shared file cannot be played alone.
        if name.contains("shared") {
            return;
        }
        let folder = Folder::with_examples();
        let command = format!(
            "odds {name} --json --caster 'level 4, cha 14, wis 14' --vs '2 skeletons, ghoul'"
        );
        let odds = || folder.rebuke(&command).ok().json()["affected"].take();
        let before = odds();
        assert!(before.is_array());
        folder.write(name, tidy);
        assert_eq!(odds(), before);
    });
}

#[test]
fn a_damaged_file_is_tidied_for_good_or_left_alone() {
    on_rule_files(|_, text, random| {
        let mut letters: Vec<char> = text.chars().collect();
        let at = random(letters.len());
        letters.insert(at, ['\n', ';', '#', '{', '}', '|', '\t', '"', '(', 'é'][random(10)]);
        let (folder, damaged) = (Folder::new(), String::from_iter(letters));
        if folder.write("a.turn", &damaged).rebuke("fmt a.turn").code == Some(0) {
            folder.rebuke("fmt --check a.turn").ok();
        } else {
            folder.rebuke("check a.turn").exits(1);
            assert_eq!(folder.read("a.turn"), damaged);
        }
    });
}

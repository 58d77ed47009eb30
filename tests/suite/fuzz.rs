//! Random and pathological rule files, none of which may cause a panic or a hang.
//!
//! `FUZZ=100000 cargo test --test suite fuzz` tries more.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rebuke::{NoFiles, Problems, Source};

use crate::mutation::tokens;
use crate::support::Folder;

/// A grammar of files that mostly parse. Each capital letter stands for one of its alternatives.
const GRAMMAR: &[(char, &str)] = &[
    (
        'S',
        "let N = F¦let f(x) = F¦roll N = D + F W¦budget N = F W¦change N = F¦change N W¦\
        choice N = yes or no W, default B¦choice N = whole number from F to F W, default F¦\
        stat undead.N = V¦change stat caster.level = V¦card N \"n\"¦allow unused \"\"¦\
        outcome N {\nC\nC\n}¦change outcome turned { C }¦remove table t¦remove action turn¦\
        change table t {\n|x|K|\n|K|L|\n}¦table N (n across) {\n|K|K|K|\n|L|L|L|\n}¦\
        action N extends turn {\nI\n}¦change action turn {\nI\nI\n}¦change action turn { I }¦\
        example \"e\" {\ncaster level 2\nundead 2 hd 1\nE\nE\n}",
    ),
    ('N', "a¦b¦c¦dc¦power¦check¦é¦turned"),
    ('W', "once¦once¦for each undead¦for each undead.hd"),
    ('D', "d6¦2d4kh1¦(F)d4¦d(F)¦rolled(F)"),
    (
        'F',
        "0¦1¦-2¦½¦999999999999999999¦dc¦check¦power¦undead.hd¦caster.level¦N¦original¦F + F¦F * F¦\
        F / F¦(if B then F else F)¦floor(F)¦max(F, F)¦f(F)¦t[hd: F, level: F]¦N[F]¦part(F, F)¦\
        count(G)¦highest(F among G)¦this.hd¦turned.rounds_left¦none",
    ),
    ('B', "yes¦no¦F >= F¦F is F¦not B¦B and B¦undead is turned¦any(G)¦outcome is turned"),
    ('G', "undead¦targets¦earlier¦earlier where B"),
    (
        'V',
        "number¦text¦yes or no¦a or b, default a¦whole number from 0 to 3, default F¦\
        number, default 1, resets each day, takes damage until turned",
    ),
    ('C', "lasts F rounds¦final¦lasts until next turn¦broken by N when B¦remembers N = F¦ends N"),
    ('K', "1¦2¦3-4¦<1¦5+¦>999999999999999999¦1/2¦Ghoul¦2*¦3-Apr¦"),
    ('L', "1¦4¦7¦-¦\u{54}¦7*¦1d4¦-999999999999999999¦turned¦"),
    (
        'I',
        "rule N: when B then O¦rule N before hit: when B then O¦change rule hit: when B then O¦\
        remove rule hit¦targets where B¦order by F¦otherwise O¦change N = F¦\
        require N: B else \"no\"¦afterwards N: caster becomes turned",
    ),
    (
        'O',
        "turned¦unaffected¦F¦turned, spend F from power¦turned, deal F¦turned, set undead.hd to F",
    ),
    ('E', "do turn¦expect N 1¦expect odds affected 1¦roll check 3¦next round¦expect turned x 2"),
];

const BASE: &str = "outcome turned { lasts 2 rounds }\nroll check = d6 once\nbudget power = 3 once\n\
    table t (hd down, level across) {\n|x|1|2+|\n|<2|4|1|\n|2+|7|4|\n}\n\
    let dc = t[hd: undead.hd, level: caster.level]\n\
    action turn {\nrule hit: when check >= dc then turned, spend up to 1 from power\notherwise unaffected\n}\n";

/// Pieces that no sane file has.
const JUNK: &str = "{¦}¦(¦)¦[¦\"¦“¦'¦’¦#¦;¦|¦\n¦\t¦\u{200b}¦\u{a0}¦\u{202e}¦İ¦😀¦—¦=¦:¦,¦.¦%¦//¦if¦when¦d¦to¦allow";

fn expand(symbol: char, depth: usize, rng: &mut impl RngExt) -> String {
    let Some((_, choices)) =
        GRAMMAR.iter().find(|rule| rule.0 == symbol && "SNWDFBGVCKLIOE".contains(symbol))
    else {
        return symbol.to_string();
    };
    let choices: Vec<&str> = choices.split('¦').collect();
    let choice = if depth > 5 { choices[0] } else { choices.choose(rng).unwrap() };
    choice.chars().map(|symbol| expand(symbol, depth + 1, rng)).collect()
}

fn random_file(rng: &mut impl RngExt) -> String {
    let mut text: String =
        (0..rng.random_range(1..4)).map(|_| expand('S', 0, rng) + "\n").collect();
    let junk: Vec<&str> = JUNK.split('¦').collect();
    for _ in 0..rng.random_range(-3..4) {
        let Some(token) = tokens(&text).choose(rng).cloned() else { break };
        let end = if rng.random() { token.end } else { token.start };
        text.replace_range(token.start..end, junk.choose(rng).unwrap());
    }
    if rng.random() { text + BASE } else { BASE.to_owned() + text.trim_end() }
}

/// Checks a file and renders every report. Gives whether it compiled.
fn survives(text: &str) -> bool {
    let checked = rebuke::check(&Source::new("random.turn", text), &NoFiles);
    assert!(checked.runnable || checked.diagnostics.iter().any(rebuke::Diagnostic::is_error));
    for problem in &checked.diagnostics {
        let report = Problems(vec![problem.clone()]).to_string();
        assert!(report.contains(problem.code.as_str()) && problem.span().is_some(), "{report}");
    }
    checked.runnable
}

#[test]
fn no_random_file_causes_a_panic() {
    let files = std::env::var("FUZZ").map_or(250, |count| count.parse().unwrap());
    let (mut compiled, mut finds) = (0, Vec::new());
    for seed in 0..files {
        let text = random_file(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        match std::panic::catch_unwind(|| survives(&text)) {
            Ok(runnable) => compiled += u64::from(runnable),
            Err(_) => finds.push(text.replace(BASE, "")),
        }
    }
    assert!(finds.is_empty(), "{:#?}", &finds[..finds.len().min(10)]);
    assert!(compiled > files / 50, "only {compiled} files reached the later checks");
}

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn what_would_take_for_ever_is_refused() {
    let doubling = repeated(60, |n| format!("let f{}(x) = f{n}(x) + f{n}(x)\n", n + 1));
    for (text, code) in [
        // Each `d(` could be read as a die or as a function.
        (format!("roll a = {}1 1{} once", "d(".repeat(60), ")".repeat(60)), "syntax"),
        (format!("let a = {}1{}", "(".repeat(5_000), ")".repeat(5_000)), "too-deep"),
        (format!("let a = {}1", "if no then 1 else ".repeat(1_000)), "too-deep"),
        (format!("let f0(x) = x\n{doubling}"), "too-deep"),
        (repeated(1_000, |n| format!("let a{n} = a{}\n", n + 1)) + "let a1000 = 1", "too-deep"),
        (repeated(201, |n| format!("action a{n} {{ otherwise unaffected }}\n")), "too-large"),
        (repeated(201, |n| format!("outcome a{n}\n")), "too-large"),
        (repeated(101, |_| "bestiary srd35\n".to_owned()), "too-large"),
        ("#".repeat((1 << 20) + 1), "unreadable"),
    ] {
        Folder::new()
            .write("big.turn", text)
            .rebuke("check big.turn")
            .fails_with(code)
            .says("big.turn: 1 error");
    }
}

#[test]
fn nesting_up_to_the_limit_is_fine() {
    let folder = Folder::new();
    folder.write("0.turn", format!("let a = {}1{}\n", "max(1, ".repeat(64), ")".repeat(64)));
    for n in 1..=65 {
        folder.write(
            &format!("{n}.turn"),
            format!("extends \"{}.turn\"\nchange a = original + 1\n", n - 1),
        );
    }
    folder.rebuke("check 64.turn").ok();
    folder.rebuke("check 65.turn").fails_with("too-deep").says("1 error");
    folder.write("0.turn", "extends \"2.turn\"\n");
    folder
        .rebuke("check 2.turn")
        .fails_with("cycle")
        .complains("2.turn -> 1.turn -> 0.turn -> 2.turn")
        .says("1 error");
}

#[test]
fn thousands_of_mistakes_are_all_counted() {
    let text = repeated(1_000, |n| format!("let a{n} = missing_{n};let b{n} = 1 1\n"));
    Folder::new().write("big.turn", text).rebuke("check big.turn").exits(1).says("2000 errors");
}

#[test]
fn a_long_block_needs_no_indenting() {
    let (lets, changes) = (
        repeated(400, |n| format!("let a{n} = 1\n")),
        repeated(400, |n| format!("change a{n} = 2\n")),
    );
    assert!(survives(&format!("{lets}action turn {{\n{changes}otherwise unaffected\n}}")));
}

#[test]
fn warnings_never_crowd_out_an_error() {
    let text = repeated(60, |n| format!("let spare{n} = 1\n")) + "action turn { otherwise fled }\n";
    Folder::new()
        .write("big.turn", text)
        .rebuke("check big.turn")
        .fails_with("unknown-outcome")
        .complains("and 11 more problems");
}

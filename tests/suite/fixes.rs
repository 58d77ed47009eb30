//! No fix loses anything that the author wrote.
//!
//! `MUTANTS=5000 cargo test --test suite fixes` tries more mistakes.

use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rebuke::{Fix, NoFiles, Ruleset, Source};

use crate::generator::{Failures, Generated};
use crate::mutation::{mutants, mutate, shipped, tokens};
use crate::support::Folder;

#[test]
fn a_number_against_a_name_is_left_for_the_author() {
    for formula in ["2caster.level", "½undead.hd", "1/2undead.hd"] {
        let text = format!("extends ua\nchange cost = {formula}\n");
        let folder = Folder::new();
        folder
            .write("a.turn", &text)
            .rebuke("check --fix a.turn")
            .exits(1)
            .complains("to multiply");
        assert_eq!(folder.read("a.turn"), text);
    }
}

/// What this language has, and what people type for it.
const HABITS: [(&str, &[&str]); 10] = [
    ("*", &["x", " x ", "times"]),
    ("is", &["="]),
    (">=", &["=>"]),
    ("and", &["&&", "&"]),
    ("not", &["!"]),
    ("then", &["->", ":", ","]),
    ("when", &["if"]),
    ("=", &[":", ":=", "is", "=="]),
    (",", &[" and"]),
    ("else", &["otherwise"]),
];

/// A slip of the fingers, a habit from elsewhere, or two words run together.
fn mistake(text: &str, pieces: &[Range<usize>], rng: &mut impl RngExt) -> (Range<usize>, String) {
    let at = rng.random_range(1..pieces.len() - 1);
    let this = pieces[at].clone();
    let piece = &text[this.clone()];
    let number = ["2", "½", "1/2", "0.5", "10"].choose(rng).unwrap();
    let habits = HABITS.iter().find(|(right, _)| *right == piece);
    match (rng.random_range(0..6), habits) {
        (0, _) => (this, format!("{number}{piece}")),
        (1, _) => (this, format!("{piece}{number}")),
        (2, _) => (pieces[at - 1].end..pieces[at + 1].start, String::new()),
        (3 | 4, Some((_, typed))) => (this, (*typed.choose(rng).unwrap()).to_owned()),
        _ => mutate(text, pieces, rng),
    }
}

/// The certain fixes for a text, which are none if it compiles.
fn fixes(text: &str) -> Result<(), Vec<Fix>> {
    let compiled = Ruleset::new(&Source::new("mutant.turn", text), &[], &NoFiles);
    compiled.map(drop).map_err(|problems| {
        problems.0.into_iter().filter_map(|problem| problem.fix).filter(|f| f.certain).collect()
    })
}

fn words(text: &str) -> Vec<&str> {
    tokens(text).into_iter().map(|at| &text[at]).collect()
}

fn digits(text: &str) -> String {
    words(text).concat().matches(char::is_numeric).collect()
}

#[test]
fn a_certain_fix_keeps_every_number_and_gives_back_what_was_meant() {
    let mut files = shipped();
    files.extend((0..30).map(|seed| Generated::new(seed, Failures::Never).rules));
    files.retain(|text| fixes(text).is_ok());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut restored = 0;
    let mut wrong = Vec::new();
    for _ in 0..mutants(400) {
        let text = files.choose(&mut rng).unwrap();
        let (place, new) = mistake(text, &tokens(text), &mut rng);
        let mutant = [&text[..place.start], &new, &text[place.end..]].concat();
        for Fix { span, replacement, .. } in fixes(&mutant).err().unwrap_or_default() {
            let fixed = [&mutant[..span.start], &replacement, &mutant[span.end..]].concat();
            // A file that still has an error is still the author's to mend. One that has none must
            // say what it said before the mistake, with every name in its place.
            let same = words(&fixed) == words(text);
            // The mistake may itself have given a rule another name, as in `rule heldwhen`.
            let is_new = |word: &&str| !text.contains(word) && words(&mutant).contains(word);
            let renamed = words(&fixed).iter().any(is_new);
            restored += usize::from(same);
            if digits(&fixed) != digits(&mutant) || (!same && !renamed && fixes(&fixed).is_ok()) {
                let line = span.source.position(span.start).0 - 1;
                wrong.push(
                    [text, &mutant, &fixed].map(|text| text.lines().nth(line).map(str::to_owned)),
                );
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(restored >= 10, "only {restored} mistakes were mended");
}

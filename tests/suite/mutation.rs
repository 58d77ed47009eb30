//! Makes one mistake at a time in each shipped rule file, and sees how well it is reported.
//!
//! `MUTANTS=5000 cargo test --test suite mutation -- --nocapture` makes more, and lists the misses.

use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rebuke::{Diagnostic, NoFiles, Source};

use crate::support::files_in;

/// Each word, number, text in quotes and sign, outside comments.
pub fn tokens(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let until = |stop: &dyn Fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
        let length = match first {
            '#' => until(&|c| c == '\n'),
            '"' => rest[1..].find('"').map_or(1, |end| end + 2),
            '<' | '>' | '=' | '!' if rest[1..].starts_with('=') => 2,
            _ => until(&|c| !c.is_alphanumeric() && c != '_').max(first.len_utf8()),
        };
        if first != '#' && !first.is_whitespace() {
            found.push(at..at + length);
        }
        at += length;
    }
    found
}

/// The text of each shipped rule file but the built-in stats, which no file can declare again.
pub fn shipped() -> Vec<String> {
    let mut paths = files_in("rulesets", "turn");
    paths.retain(|path| !path.ends_with("core.turn"));
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// A place in `text`, and what to put there: one of `pieces` gone, doubled, swapped or misspelt.
pub fn mutate(
    text: &str,
    pieces: &[Range<usize>],
    rng: &mut impl RngExt,
) -> (Range<usize>, String) {
    let at = rng.random_range(0..pieces.len() - 1);
    let (this, next) = (pieces[at].clone(), pieces[at + 1].clone());
    let (piece, gap) = (&text[this.clone()], &text[this.end..next.start]);
    match rng.random_range(0..4) {
        0 => (this, String::new()),
        1 => (this, format!("{piece} {piece}")),
        2 if !gap.contains('\n') => (this.start..next.end, format!("{}{gap}{piece}", &text[next])),
        3 if piece.len() > 1 && piece.chars().all(|c| c.is_ascii_alphabetic() || c == '_') => {
            let (mut letters, at) = (piece.as_bytes().to_vec(), rng.random_range(1..piece.len()));
            match rng.random_range(0..4) {
                0 => letters.swap(at - 1, at),
                1 => drop(letters.remove(at)),
                2 => letters.insert(at, letters[at]),
                _ => letters[at] = rng.random_range(b'a'..=b'z'),
            }
            (this, String::from_utf8(letters).unwrap())
        }
        _ => mutate(text, pieces, rng),
    }
}

fn errors(text: &str) -> Vec<Diagnostic> {
    let mut found = rebuke::check(&Source::new("mutant.turn", text), &NoFiles).diagnostics;
    found.retain(Diagnostic::is_error);
    found
}

/// Whether `error` is on the line with the mistake, or names a word that was there before.
fn is_apt(error: &Diagnostic, line: usize, removed: &str) -> bool {
    let on_line = error.span().is_some_and(|span| {
        (span.source.position(span.start).0..=span.source.position(span.end).0).contains(&line)
    });
    let quoted: String =
        error.message.split('`').skip(1).step_by(2).flat_map(|text| [text, " "]).collect();
    let named =
        tokens(&quoted).into_iter().any(|token| quoted[token].eq_ignore_ascii_case(removed));
    on_line || named
}

pub fn mutants(default: usize) -> usize {
    std::env::var("MUTANTS").map_or(default, |count| count.parse().unwrap())
}

#[test]
fn one_wrong_token_gives_one_apt_error() {
    let (files, mut rng) = (shipped(), Xoshiro256PlusPlus::seed_from_u64(1));
    let files: Vec<_> = files.iter().map(|text| (text, tokens(text))).collect();
    let (mut rejected, mut apt) = (0, 0);
    // In a smaller sample, luck outweighs a change in the checker.
    for _ in 0..mutants(1_500) {
        let (text, pieces) = files.choose_weighted(&mut rng, |file| file.1.len()).unwrap();
        let (place, new) = mutate(text, pieces, &mut rng);
        let mutant = [&text[..place.start], &new, &text[place.end..]].concat();
        let (line, found) = (text[..place.start].matches('\n').count() + 1, errors(&mutant));
        let good = matches!(&found[..], [only] if is_apt(only, line, &text[place.clone()]));
        rejected += usize::from(!found.is_empty());
        apt += usize::from(good);
        if !good && !found.is_empty() {
            println!(
                "MISS {line} `{}` -> `{new}`: {}",
                &text[place],
                mutant.lines().nth(line - 1).unwrap_or("").trim()
            );
            for error in found.iter().take(3) {
                let line = error.span().map_or(0, |span| span.source.position(span.start).0);
                println!("    {line}/{} {}: {}", found.len(), error.code, error.message);
            }
        }
    }
    println!("{apt} of {rejected} rejected mistakes got exactly one apt error");
    assert!(rejected > 0 && 100 * apt >= 95 * rejected);
}

#[test]
fn one_wrong_line_gives_few_errors() {
    let (files, mut rng) = (shipped(), Xoshiro256PlusPlus::seed_from_u64(2));
    let (mut rejected, mut single) = (0, 0);
    for _ in 0..mutants(150) / 5 {
        let mut lines: Vec<&str> = files.choose(&mut rng).unwrap().lines().collect();
        lines.retain(|line| !tokens(line).is_empty());
        let at = rng.random_range(1..lines.len());
        match rng.random_range(0..3) {
            0 => drop(lines.remove(at)),
            1 => lines.insert(at, lines[at]),
            _ => lines.swap(at - 1, at),
        }
        let found = errors(&lines.join("\n"));
        rejected += usize::from(!found.is_empty());
        single += usize::from(found.len() == 1);
    }
    println!("{single} of {rejected} rejected mistakes in whole lines got exactly one error");
    assert!(rejected > 0 && 2 * single > rejected);
}

//! The odds of a whole fight: rebuke's whole process beside the computation of icepool and Storm,
//! and its sampling beside a hand-written loop.

use std::path::Path;
use std::process::Stdio;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value as Json, json};

use crate::peers::{ask, beside, python};
use crate::support::{command, header, ms, row, time, time_process};

/// Each kind in the order tried, with its cost and its Turn DC.
const KINDS: [(&str, i64, i64); 4] =
    [("ghouls", 4, 15), ("wights", 4, 16), ("wraiths", 7, 19), ("mummies", 8, 20)];
/// The caster's level, each kind's number, and the rounds. The caster has Charisma 18.
const FIGHTS: [(i64, [i64; 4], i64); 2] = [(6, [10, 8, 6, 4], 7), (5, [6, 5, 4, 3], 5)];
const TRIALS: u64 = 300_000;

/// A group's size and cost, and the faces of the d20 that freeze one and that turn one.
type Group = [i64; 4];

pub fn measure() {
    let python = python();
    let here = Path::new(".");
    header(&["Fight", "rebuke", "Storm", "icepool", "Sampled fights a second", "rebuke / by hand"]);
    for (level, sizes, rounds) in FIGHTS {
        let each = || KINDS.into_iter().zip(sizes);
        let undead: Vec<String> =
            each().map(|((kind, ..), size)| format!("{size} {kind}")).collect();
        let odds = format!(
            "odds ua --caster 'level {level}, cha 18' --vs '{}' --rounds {rounds} --json",
            undead.join(", ")
        );
        let reaching = |dc: i64| (21 + level + 4 - dc).clamp(0, 20);
        let group =
            |((_, cost, dc), size)| [size, cost, reaching(dc) - reaching(dc + 5), reaching(dc + 5)];
        let groups: Vec<Group> = each().map(group).collect();

        let theirs = ask(
            &python,
            "fights",
            &json!({"rounds": rounds, "power": 3 * level, "groups": groups}),
        );
        let output = command(here, &odds).stdout(Stdio::piped()).output().unwrap();
        let ours: Json = serde_json::from_slice(&output.stdout).unwrap();
        let mean = ours["rounds"][rounds as usize - 1]["means"]["affected"].as_f64().unwrap();
        let exact = time_process(here, &odds);
        let [storm, icepool] = ["storm", "icepool"].map(|peer| {
            assert!(
                (theirs[peer]["mean"].as_f64().unwrap() - mean).abs() < 1e-4,
                "{peer}: {theirs}"
            );
            beside(theirs[peer]["ms"].as_f64().unwrap(), exact)
        });

        let mut sample = command(here, &format!("{odds} --trials {TRIALS}"));
        let sampled =
            time(|| assert!(sample.env("RAYON_NUM_THREADS", "1").status().unwrap().success()));
        let by_hand = time(|| by_hand(&groups, 3 * level, rounds));
        row(&[
            &format!("Level {level}, {}, {rounds} rounds", undead.join(", ")),
            &ms(exact),
            &storm,
            &icepool,
            &format!("{:.0}", TRIALS as f64 / sampled * 1e3),
            &format!("{:.1}", sampled / by_hand),
        ]);
    }
}

/// By round, how often each number was affected.
fn by_hand(groups: &[Group], power: i64, rounds: i64) -> Vec<[u64; 64]> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut counts = vec![[0; 64]; rounds as usize];
    for _ in 0..TRIALS {
        let mut turned = [0; KINDS.len()];
        for counts in &mut counts {
            let (mut left, mut frozen) = (power, 0);
            for (&[size, cost, freeze, turn], turned) in groups.iter().zip(&mut turned) {
                for _ in *turned..size {
                    if left < cost {
                        break;
                    }
                    let face = rng.random_range(0..20);
                    *turned += i64::from(face < turn);
                    frozen += i64::from((turn..turn + freeze).contains(&face));
                    left -= cost * i64::from(face < turn + freeze);
                }
            }
            counts[(turned.iter().sum::<i64>() + frozen) as usize] += 1;
        }
    }
    counts
}

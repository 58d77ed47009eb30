//! `odds` against every attempt that `run` can play.

use std::collections::{BTreeMap, BTreeSet};

use rebuke::{Attempt, Code, Encounter, Request, Ruleset};

use crate::generator::{Failures, Generated};
use crate::support::Folder;

/// With more attempts than this to try, a case is passed over.
const ATTEMPTS: usize = 120;

/// For each roll, the totals that it has shown so far.
type Totals<'a> = BTreeMap<&'a str, String>;

enum Survey {
    SomeFail,
    AllSucceed(Vec<Attempt>),
    TooMany,
}

/// Each way that some dice can fall, such as `1+2`.
fn hands(count: i64, highest: i64) -> Vec<String> {
    let ending_in = |face: i64| match count {
        1 => vec![face.to_string()],
        _ => hands(count - 1, face).iter().map(|lower| format!("{lower}+{face}")).collect(),
    };
    (1..=highest).flat_map(ending_in).collect()
}

/// Plays every attempt. Each roll's totals end in one that no dice show, so an attempt that needs
/// one more says which roll that is and what it can show.
fn survey(rules: &Ruleset, encounter: &Encounter, text: &str) -> Survey {
    let play = |totals: &Totals| {
        let give = |request: Request, (name, shown)| request.roll(&format!("{name}={shown}-1"));
        rules.run(encounter, &totals.iter().fold(Request::default(), give), 0)
    };
    let is_known = |name: &&str| {
        let played = play(&Totals::from([(*name, String::new())]));
        played.err().is_none_or(|problems| problems.0[0].code != Code::UnknownName)
    };
    let lines = text.lines().map(|line| line.trim_start_matches("change "));
    let names = lines.filter_map(|line| line.strip_prefix("roll ")?.split(' ').next());
    let mut waiting: Vec<Totals> =
        vec![names.filter(is_known).map(|name| (name, String::new())).collect()];
    let mut attempts = Vec::new();
    while let Some(totals) = waiting.pop() {
        match play(&totals).map_err(|mut problems| problems.0.remove(0)) {
            Ok(attempt) => attempts.push(attempt),
            Err(problem) if problem.code == Code::ImpossibleRoll => {
                let label = &problem.labels[0];
                let (name, _) = label.span.source.text().split_once('=').unwrap();
                let ends: Vec<i64> = label.text.split(' ').flat_map(str::parse).collect();
                let results: Vec<String> = match ends[..] {
                    [least, most] => (least..=most).map(|total| total.to_string()).collect(),
                    [count, _, sides] => hands(count, sides),
                    // Dice that explode cannot stop on this total.
                    _ => Vec::new(),
                };
                for total in results {
                    let mut more = totals.clone();
                    *more.get_mut(name).unwrap() += &format!("{total},");
                    waiting.push(more);
                }
            }
            Err(_) => return Survey::SomeFail,
        }
        if attempts.len() > ATTEMPTS {
            return Survey::TooMany;
        }
    }
    Survey::AllSucceed(attempts)
}

#[test]
fn odds_fail_exactly_when_some_run_can() {
    let mut failing = 0;
    let mut succeeding = 0;
    for seed in 0..120 {
        let generated = Generated::new(seed, Failures::Allowed);
        for (rules, encounter) in generated.compiled() {
            let odds = rules.odds(&encounter, &Request::default());
            let sample = rules.sample(&encounter, &Request::default(), 1, seed);
            assert_eq!(sample.is_err(), odds.is_err(), "{generated}");
            match survey(&rules, &encounter, &generated.to_string()) {
                Survey::SomeFail => {
                    assert!(odds.is_err(), "{generated}");
                    failing += 1;
                }
                Survey::AllSucceed(attempts) => {
                    let odds = odds.unwrap_or_else(|problems| panic!("{problems}\n{generated}"));
                    for (index, creature) in odds.undead.iter().enumerate() {
                        let played: BTreeSet<_> = attempts
                            .iter()
                            .flat_map(|attempt| attempt.undead[index].outcomes())
                            .collect();
                        let possible = creature.outcomes.iter().map(|(name, _)| *name).collect();
                        assert_eq!(played, possible, "{generated}");
                    }
                    succeeding += 1;
                }
                Survey::TooMany => {}
            }
        }
    }
    assert!(failing >= 10 && succeeding >= 40, "{failing} fail and {succeeding} succeed");
}

#[test]
fn a_stat_that_only_another_choice_needs_is_missed_by_neither() {
    let folder = Folder::new();
    folder.write(
        "rules.turn",
        "outcome held\nstat undead.will = whole number\nchoice way = soft or hard once, default soft
        action turn { rule firm: when way is hard and undead.will > 2 then held; otherwise unaffected }",
    );
    for job in ["run", "odds"] {
        let command = format!("{job} rules.turn --caster 'level 1' --vs '1 HD'");
        folder.rebuke(&command).ok();
        folder.rebuke(&format!("{command} --choose way=hard")).fails_with("missing-stat");
    }
    let fight = folder.piping("play rules.turn --caster 'level 1' --vs '1 HD'", "turn\nhard\n");
    fight.fails_with("missing-stat");
}

//! The checker never panics, and exact odds never contradict it.
//!
//! `SEEDS=0..5000 cargo test --test suite checker_claims` tries more.

use std::sync::Arc;

use rebuke::{Code, Diagnostic, Encounter, Loader, NoFiles, Odds, Request, Ruleset, Source};

use crate::generator::{Failures, Generated};

/// The encounters that each claim is tried against.
const ENCOUNTERS: u64 = 5;

/// The two generated rule files, of which one is being checked.
struct Trial {
    files: [Arc<Source>; 2],
    checked: usize,
    encounters: Vec<String>,
}

impl Loader for Trial {
    fn load(&self, path: &str, _: &Source) -> Result<Arc<Source>, String> {
        Ok(Arc::clone(self.files.iter().find(|file| file.name() == path).unwrap()))
    }
}

impl Trial {
    /// For each encounter, the odds of an action once `changes` are laid over the rules.
    fn odds(&self, changes: &str, action: &str) -> Vec<rebuke::Result<Odds>> {
        let parent = self.files[self.checked].name();
        let text = format!("extends \"{parent}\"\noutcome probe {{ lasts 1 round }}\n{changes}");
        let rules = Ruleset::new(&Source::new("probe.turn", &text), &[], self).unwrap();
        let odds = |text: &String| {
            let encounter = Encounter::new(&rules, &Source::new("crypt", text), &NoFiles).unwrap();
            rules.fractions(&encounter, &Request::default().action(action))
        };
        self.encounters.iter().map(odds).collect()
    }

    /// Whether anyone can come to `outcome` once `line` is put in the action.
    fn can_give(&self, action: &str, line: &str, outcome: &str) -> bool {
        let all = self.odds(&format!("change action {action} {{ {line} }}"), action);
        all.iter().flatten().any(|odds| {
            let undead = odds.undead.iter().flat_map(|creature| &creature.outcomes);
            let mut chances = undead.chain(&odds.afterwards);
            chances.any(|(name, chance)| *name == outcome && chance.to_f64() > 0.0)
        })
    }

    /// Whether renaming a heading that is said to be out of reach makes an attempt fail.
    fn comes_to(&self, warning: &Diagnostic) -> bool {
        let marked = warning.labels.iter().find(|label| label.text == "this is never looked up");
        let heading = &marked.unwrap().span;
        let mut text = heading.source.text().to_owned();
        text.replace_range(heading.start..heading.end, "nobody");
        let renamed = Source::new(heading.source.name(), &text);
        let pick = |file: &Arc<Source>| {
            Arc::clone(if file.name() == renamed.name() { &renamed } else { file })
        };
        let files = self.files.each_ref().map(pick);
        let without = Self { files, checked: self.checked, encounters: self.encounters.clone() };
        if Ruleset::new(&without.files[self.checked], &[], &without).is_err() {
            // The variant changes a cell under this heading.
            return false;
        }
        let mut pairs = self.odds("", "turn").into_iter().zip(without.odds("", "turn"));
        pairs.any(|(before, after)| before.is_ok() && after.is_err())
    }

    /// Whether the odds contradict a warning, if it is one that says "never".
    fn contradicts(&self, warning: &Diagnostic) -> Option<bool> {
        let message = warning.message.as_str();
        let name = message.rsplit('`').nth(1).unwrap_or_default();
        Some(match warning.code {
            Code::UnreachableOutcome => self.can_give("turn", "", name),
            // `dice_proofs.rs` tries what is said of cells, which takes a table that it knows.
            Code::UnreachableCell if message.contains("come to") => self.comes_to(warning),
            Code::HiddenRule | Code::ImpossibleRule => {
                if message.ends_with("is always refused") {
                    self.odds("", name).iter().any(Result::is_ok)
                } else if message.ends_with("never has a target") {
                    self.can_give(name, "rule any before first: when yes then probe", "probe")
                } else if message.starts_with("`afterwards`") {
                    let line = format!(
                        "change afterwards {name}: when original then caster becomes probe"
                    );
                    self.can_give("turn", &line, "probe")
                } else {
                    let rule = message.split('`').nth(1).unwrap();
                    let action = if rule == "sooner" { "again" } else { "turn" };
                    self.can_give(
                        action,
                        &format!("change rule {rule}: when original then probe"),
                        "probe",
                    )
                }
            }
            _ => return None,
        })
    }
}

/// Checks both files of a seed, and gives how many claims stood the test.
fn claims_upheld(seed: u64, generated: &Generated) -> usize {
    let others = (1..ENCOUNTERS).map(|step| Generated::new(seed + step, Failures::Never).encounter);
    let encounters = others.chain([generated.encounter.clone()]).collect();
    let mut trial = Trial { files: generated.sources(), checked: 0, encounters };
    let mut upheld = 0;
    for checked in 0..2 {
        trial.checked = checked;
        for warning in rebuke::check(&trial.files[checked], &trial).diagnostics {
            match trial.contradicts(&warning) {
                Some(true) => panic!("the odds contradict: {}", warning.message),
                Some(false) => upheld += 1,
                None => {}
            }
        }
    }
    upheld
}

#[test]
fn no_generated_file_causes_a_panic_or_a_false_never() {
    let seeds = std::env::var("SEEDS").unwrap_or("0..24".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let mut upheld = 0;
    let mut failed = Vec::new();
    for seed in seeds.clone() {
        let failures = if seed % 3 == 0 { Failures::Allowed } else { Failures::Never };
        let generated = Generated::new(seed, failures);
        match std::panic::catch_unwind(|| claims_upheld(seed, &generated)) {
            Ok(count) => upheld += count,
            Err(_) => failed.push(format!("seed {seed}:\n{generated}")),
        }
    }
    println!("{upheld} claims upheld");
    assert!(failed.is_empty(), "{} failed, the first with {}", failed.len(), failed[0]);
    assert!(upheld > seeds.count() / 2, "only {upheld} claims were tried");
}

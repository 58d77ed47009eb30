//! Generated rule sets, small enough to play through. What is proved never to happen must not.

use std::cell::Cell;
use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use rebuke::{Diagnostic, Encounter, NoFiles, Request, Ruleset, Source};

use crate::oracle::runner;

/// `edge` has a default outside its own range, and `cell` can be a code, a dash or off the table.
const DECLARATIONS: &str = "change stat caster.level = whole number from 1 to 3
stat undead.size = whole number from -1 to 2
stat undead.edge = whole number from 0 to 0, default undead.size + 1
stat undead.sort = old or young, default old
outcome hit
outcome slain
roll check = d4 for each undead
budget pool = caster.level + 1 once
table needs (size across) {
| Size | 0 | 1 | 2 | 3 |
| Needs | 2 | 6 | - | T |
}
let cell = needs[undead.size + caster.level - 1]
let margin = check + caster.level - undead.size
let hits = count(earlier where outcome is hit)
";
const NUMBERS: [&str; 14] = [
    "0",
    "1",
    "2",
    "5",
    "1/2",
    "check",
    "check",
    "margin",
    "margin",
    "caster.level",
    "undead.size",
    "undead.edge",
    "pool",
    "hits",
];
const TESTS: [&str; 6] = [
    "cell is none",
    "cell is T",
    "cell is not 2",
    "undead.sort is old",
    "check >= cell",
    "check + caster.level < cell",
];

fn fill(
    forms: &'static [&'static str],
    parts: [BoxedStrategy<String>; 3],
) -> BoxedStrategy<String> {
    (select(forms), parts)
        .prop_map(|(form, [a, b, c])| form.replace('A', &a).replace('B', &b).replace('C', &c))
        .boxed()
}

fn number(depth: u32) -> BoxedStrategy<String> {
    const FORMS: &[&str] = &[
        "(A + B)",
        "(A - B)",
        "(A * B)",
        "(A / B)",
        "(-A)",
        "floor(A / 2)",
        "ceil(A / 3)",
        "round(A / 2)",
        "abs(A - B)",
        "min(A, B)",
        "max(A, B)",
        "clamp(A, B, 3)",
        "(if C then A else B)",
    ];
    let leaf = select(&NUMBERS[..]).prop_map(str::to_owned).boxed();
    let Some(depth) = depth.checked_sub(1) else { return leaf };
    prop_oneof![leaf, fill(FORMS, [number(depth), number(depth), comparison(0)])].boxed()
}

fn comparison(depth: u32) -> BoxedStrategy<String> {
    const FORMS: &[&str] = &["A < B", "A <= B", "A > B", "A >= B", "A == B", "A != B"];
    let compared = fill(FORMS, [number(depth), number(0), number(0)]);
    prop_oneof![4 => compared, 1 => select(&TESTS[..]).prop_map(str::to_owned)].boxed()
}

fn condition() -> BoxedStrategy<String> {
    const FORMS: &[&str] = &["A", "A", "A", "not (A)", "A and B", "A or B", "(A or B) and C"];
    fill(FORMS, [comparison(2), comparison(1), comparison(0)])
}

fn rule_set() -> impl Strategy<Value = String> {
    const ENDS: &[&str] = &[
        "when A then hit, spend up to 2 from pool",
        "when A then unaffected",
        "when A then hit",
        "when A then (if B then slain else hit)",
    ];
    let targets = select(
        &["yes", "yes", "cell is not none and cell is not T", "undead.size < caster.level"][..],
    );
    let rules = prop::collection::vec(fill(ENDS, [condition(), comparison(1), number(0)]), 2..6);
    (targets, rules).prop_map(|(targets, rules)| {
        let rules: String =
            rules.iter().enumerate().map(|(at, rule)| format!("rule r{at}: {rule}\n")).collect();
        format!(
            "{DECLARATIONS}action try {{\ntargets where {targets}\n{rules}otherwise unaffected\n}}"
        )
    })
}

/// Each rule and outcome that a creature comes to, and `cell N` for one affected with that cell.
fn everything_that_happens(ruleset: &Ruleset) -> BTreeSet<String> {
    let mut seen = BTreeSet::new();
    for (level, size, extra) in
        (1..=3).flat_map(|level| (-1..=2_i64).map(move |size| (level, size))).flat_map(
            |(level, size)| ["", ", edge = 0, sort = 'young'"].map(|extra| (level, size, extra)),
        )
    {
        let text = format!(
            "caster = {{ level = {level} }}\nundead = [{{ count = 2, size = {size}{extra} }}]"
        );
        let encounter = Encounter::new(ruleset, &Source::new("crypt", &text), &NoFiles).unwrap();
        for faces in ["1,4", "2,1", "3,2", "4,3", "4,4", "1,1"] {
            let request = Request::default().roll(&format!("check={faces}"));
            for creature in ruleset.run(&encounter, &request, 0).iter().flat_map(|it| &it.undead) {
                seen.extend(creature.rule.map(|rule| rule.to_string()));
                seen.insert(creature.outcome.to_string());
                if let (Some(cell), true) =
                    ([2, 6].get((size + level - 1) as usize), creature.outcome != "unaffected")
                {
                    seen.insert(format!("cell {cell}"));
                }
            }
        }
    }
    seen
}

/// What a warning says never happens, as [`everything_that_happens`] would name it.
fn denied(warning: &Diagnostic) -> Option<String> {
    match warning.code.as_str() {
        "hidden-rule" | "impossible-rule" | "unreachable-outcome" => {
            warning.message.split('`').nth(1).map(str::to_owned)
        }
        "unreachable-cell" => Some(format!("cell {}", warning.span()?.text())),
        _ => None,
    }
}

#[test]
fn what_is_proved_never_to_happen_never_does() {
    let cases = std::env::var("PROPTEST_CASES").map_or(120, |cases| cases.parse().unwrap());
    let proofs = Cell::new(0);
    let outcome = runner(cases).run(&rule_set(), |text| {
        let checked = rebuke::check(&Source::new("rules.turn", &text), &NoFiles);
        let claims: Vec<String> = checked.diagnostics.iter().filter_map(denied).collect();
        if checked.runnable && !claims.is_empty() {
            let seen = everything_that_happens(&checked.ruleset);
            for claim in &claims {
                prop_assert!(!seen.contains(claim), "`{claim}` happens in\n{text}");
            }
            proofs.set(proofs.get() + claims.len());
        }
        Ok(())
    });
    outcome.unwrap();
    println!("{} proofs", proofs.get());
    assert!(proofs.get() > cases as usize / 3, "only {} proofs were tested", proofs.get());
}

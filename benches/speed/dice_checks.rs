//! A check of rule sets that keep the dice-aware checks busy.

use rebuke::{NoFiles, Source};

use crate::support::{header, ms, row, time};

/// A rule set of `size` actions, each with a table, a hidden rule, a cell out of reach and a failure.
fn flawed(size: usize) -> String {
    let action = |n| {
        format!(
            "table t{n} (hd across) {{\n| HD | <3 | 3-5 | 6 |\n| Needs | 7 | 9 | 30 |\n}}
roll r{n} = 2d6 for each undead
let margin{n} = r{n} + min(caster.level, 5) - t{n}[floor(undead.hd)]
action a{n} {{
  rule good: when margin{n} >= 0 then turned
  rule better: when margin{n} >= 5 then turned
  otherwise unaffected
}}\n"
        )
    };
    "outcome turned \"flees\"\n".to_owned() + &(0..size).map(action).collect::<String>()
}

/// One action of `size` rules, each of which the prover must weigh against all above it.
fn long(size: usize) -> String {
    let rule = |n| {
        format!(
            "rule r{n}: when check + caster.level == undead.hd + {n} or check == {n} then turned\n"
        )
    };
    let rules: String = (0..size).map(rule).collect();
    format!(
        "outcome turned \"flees\"\nroll check = d20 once\naction turn {{\n{rules}otherwise unaffected\n}}"
    )
}

pub fn measure() {
    header(&["Rule set", "10", "100", "1,000"]);
    for (name, write) in [("Flawed actions", flawed as fn(usize) -> String), ("Rules", long)] {
        let [small, medium, large] = [10, 100, 1_000].map(|size| {
            let source = Source::new("large.turn", &write(size));
            ms(time(|| assert!(rebuke::check(&source, &NoFiles).runnable)))
        });
        row(&[&name, &small, &medium, &large]);
    }
}

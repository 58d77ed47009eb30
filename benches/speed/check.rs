//! A full check of each shipped rule set, and of rule files that grow tenfold.

use std::path::Path;

use rebuke::{NoFiles, Source};

use crate::support::{header, ms, row, time, time_process};

/// A rule set with `size` formulas, rules and table rows, and a tenth as many examples.
fn rules(size: usize) -> String {
    let each = |line: &dyn Fn(usize) -> String| (1..=size).map(line).collect::<String>();
    let rows = each(&|n| format!("| {n} | {} | {} |\n", n % 7 + 4, n % 7 + 1));
    let formulas = each(&|n| format!("let needs_{n} = needs[row: {n}, level: caster.level]\n"));
    let rules =
        each(&|n| format!("rule r{n}: when undead.hd is {n} and check >= needs_{n} then turned\n"));
    let example = "example \"a DC\" {\ncaster level 1\nundead hd 1\nexpect needs_1 5\n}\n";
    format!(
        "outcome turned\nroll check = d20 for each undead\n{formulas}\
        table needs (row down, level across) {{\n| Row | 1 | 2+ |\n{rows}}}\n\
        action turn {{\n{rules}otherwise unaffected\n}}\n{}",
        example.repeat(size / 10)
    )
}

/// A file with `size` unknown names and as many lines that cannot be read.
fn mistakes(size: usize) -> String {
    (0..size).map(|n| format!("let a{n} = missing_{n}\nlet b{n} = 1 +* 2\n")).collect()
}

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

pub fn measure() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files =
        std::fs::read_dir(root.join("rulesets")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<String> =
        files.filter_map(|name| Some(name.to_str()?.strip_suffix(".turn")?.to_owned())).collect();
    names.sort();
    header(&["Command", "Time"]);
    for name in names {
        row(&[&format!("`check {name}`"), &ms(time_process(root, &format!("check {name}")))]);
    }

    println!();
    header(&["File", "Size", "Time", "Ten times the size", "Ratio"]);
    for (name, file, size) in [
        ("Rules", rules as fn(_) -> _, 10),
        ("Rules", rules, 100),
        ("Flawed actions", flawed, 20),
        ("Mistakes", mistakes, 2_000),
    ] {
        let [small, large] = [size, 10 * size].map(|size| {
            let source = Source::new("big.turn", &file(size));
            time(|| rebuke::check(&source, &NoFiles).diagnostics.len())
        });
        row(&[&name, &size, &ms(small), &ms(large), &format!("{:.1}", large / small)]);
    }
}

//! The catalogue under `codes/`: each code has a page, whose examples do what they say.
//!
//! After adding or changing a page, run `INSTA_UPDATE=always cargo test --test suite codes`, which
//! writes its snapshot and `docs/diagnostics.md`. Then read the snapshot.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::support::{Folder, Ran, project};

/// Codes that no short example can give: it takes Ctrl-C at a terminal.
const WITHOUT_EXAMPLES: &[&str] = &["cancelled"];

fn entries() -> Vec<Json> {
    Folder::new().rebuke("explain --json").ok().json()["codes"].as_array().unwrap().clone()
}

fn text<'a>(json: &'a Json, key: &str) -> &'a str {
    json[key].as_str().unwrap_or("")
}

fn blocks<'a>(entry: &'a Json, example: &str) -> &'a [Json] {
    entry[example].as_array().unwrap()
}

/// Writes the files among `blocks` and runs the last command.
fn run(blocks: &[Json]) -> Ran {
    let (folder, mut command) = (Folder::new(), "check rules.turn");
    for block in blocks {
        match text(block, "file") {
            "" => command = text(block, "text").strip_prefix("rebuke ").unwrap(),
            name => drop(folder.write(name, text(block, "text"))),
        }
    }
    folder.rebuke(command)
}

#[test]
fn each_wrong_example_gives_its_code_alone() {
    let mut faults = Vec::new();
    for entry in entries().iter().filter(|entry| !WITHOUT_EXAMPLES.contains(&text(entry, "code"))) {
        let (code, wrong) = (text(entry, "code"), blocks(entry, "wrong"));
        let report = run(wrong).stderr;
        let headings = report.lines().filter_map(|line| {
            line.strip_prefix("error: ").or_else(|| line.strip_prefix("warning: "))
        });
        if headings.collect::<BTreeSet<_>>() != BTreeSet::from([code]) {
            faults.push(format!("{code} gave:\n{report}"));
            continue;
        }
        let input: String = wrong.iter().map(|block| text(block, "text")).collect();
        insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false, snapshot_path => "snapshots/codes"}, {
            insta::assert_snapshot!(code, format!("{input}\n{report}"));
        });
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_right_example_is_clean() {
    let mut faults = Vec::new();
    for entry in entries().iter().filter(|entry| !WITHOUT_EXAMPLES.contains(&text(entry, "code"))) {
        let ran = run(&[blocks(entry, "wrong"), blocks(entry, "right")].concat());
        if ran.code != Some(0) || !ran.stderr.is_empty() {
            faults.push(format!("{} gave:\n{}", entry["code"], ran.stderr));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_reference_page_is_up_to_date() {
    let mut page = "# Errors and warnings\n\n\
        Each report begins with a code, and `rebuke explain CODE` prints its section of this page.\n\
        A right example shows only what differs from the wrong one. This page is made from the files\n\
        under [`codes/`](../codes) by `INSTA_UPDATE=always cargo test --test suite codes`.\n"
        .to_owned();
    for entry in entries() {
        let [code, title, explanation] =
            ["code", "title", "explanation"].map(|key| text(&entry, key));
        page += &format!("\n## {code}\n\n**{title}.**\n{explanation}\n");
        for (example, heading) in [("wrong", "Wrong"), ("right", "Right")] {
            for (at, block) in blocks(&entry, example).iter().enumerate() {
                let named = blocks(&entry, "wrong").len() > 1;
                page += &match (text(block, "file"), at) {
                    (file, 0) if file.is_empty() || !named => format!("\n{heading}:\n"),
                    (file, 0) => format!("\n{heading}, in `{file}`:\n"),
                    ("", _) => String::new(),
                    (file, _) => format!("\nIn `{file}`:\n"),
                };
                page += &format!("\n```{}\n{}```\n", text(block, "language"), text(block, "text"));
            }
        }
    }
    let path = project("docs/diagnostics.md");
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(&path, &page).unwrap();
    }
    let stale = "run `INSTA_UPDATE=always cargo test --test suite codes`";
    assert!(std::fs::read_to_string(path).is_ok_and(|found| found == page), "{stale}");
}

#[test]
fn explain_shows_one_code_or_lists_them_all() {
    let folder = Folder::new();
    folder.rebuke("explain Missing-Scope").ok().says("Wrong: roll check = d20 Right: roll check");
    folder.rebuke("explain").ok().says("cycle Something depends on itself");
    folder.rebuke("explain cylce").fails_with("unknown-name").complains("did you mean `cycle`?");
}

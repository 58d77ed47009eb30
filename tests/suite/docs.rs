//! Runs the examples in the README and under `docs/`, each page in a folder of its own.
//!
//! What follows a code fence says what the block is:
//! - `turn`: a whole rule file, which must check without errors.
//! - `turn extends=ua`: the same, once that line is put above it.
//! - `turn excerpt=PATH`: lines that must all be in that file of the project.
//! - `turn wrong`: a mistake, shown on purpose.
//! - any language with `file=NAME`: a file for the commands below it.
//! - `toml rules=ua`: an encounter, which the workbench offers to play under those rules.
//! - `console`: `$ rebuke ...` commands with their output, in which `...` stands for any lines.

use crate::support::{Folder, files_in, project};

#[test]
fn every_example_in_the_docs_works() {
    let pages = [vec![project("README.md")], files_in("docs", "md")].concat();
    let mut blocks = 0;
    // `codes.rs` runs the examples of the reference page.
    for page in pages.iter().filter(|page| !page.ends_with("diagnostics.md")) {
        let (text, folder) = (std::fs::read_to_string(page).unwrap(), Folder::with_examples());
        for block in text.split("\n```").skip(1).step_by(2) {
            let (info, body) = block.split_once('\n').unwrap_or((block, ""));
            println!("{}: ```{info}\n{body}", page.display());
            run_block(&folder, info, &format!("{body}\n"));
            blocks += 1;
        }
    }
    assert!(blocks > 0);
}

fn run_block(folder: &Folder, info: &str, body: &str) {
    let option = |key: &str| info.split(' ').find_map(|word| word.strip_prefix(key));
    if let Some(name) = option("file=") {
        folder.write(name, body);
    }
    if let Some(path) = option("excerpt=") {
        let whole = std::fs::read_to_string(project(path)).unwrap();
        for line in body.lines().filter(|line| line.trim() != "...") {
            assert!(whole.contains(line), "`{line}` is not in {path}");
        }
    } else if info.starts_with("turn") && option("wrong").is_none() {
        let parent = option("extends=").map(|name| format!("extends {name}\n"));
        folder
            .write("block.turn", parent.unwrap_or_default() + body)
            .rebuke("check block.turn")
            .ok();
    } else if info == "console" {
        for command in format!("\n{body}").split("\n$ rebuke ").skip(1) {
            let (command, expected) = command.split_once('\n').unwrap_or((command, ""));
            let (command, input) = command
                .split_once(" < ")
                .map_or((command, String::new()), |(command, file)| (command, folder.read(file)));
            let ran = folder.piping(command, &input);
            assert_eq!(ran.code != Some(0), expected.contains("error: "), "{}", ran.stderr);
            let printed = ran.stderr + &ran.stdout;
            assert!(matches(&lines(expected), &lines(&printed)), "it printed:\n{printed}");
        }
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

fn matches(expected: &[&str], printed: &[&str]) -> bool {
    match expected {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

#[test]
fn every_link_in_the_docs_leads_somewhere() {
    for page in [vec![project("README.md")], files_in("docs", "md")].concat() {
        let text = std::fs::read_to_string(&page).unwrap();
        let prose = text.split("```").step_by(2).collect::<String>();
        for link in prose
            .split("](")
            .skip(1)
            .filter(|link| !link.starts_with(['#']) && !link.starts_with("http"))
        {
            let path = link.split([')', '#']).next().unwrap();
            assert!(page.with_file_name(path).exists(), "{} links to {path}", page.display());
        }
    }
}

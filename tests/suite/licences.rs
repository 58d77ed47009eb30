//! The notices that travel with the shipped content.

use toml::{Table, Value};

use crate::support::{Folder, files_in, project};

/// One source in `licences.toml`.
struct ListedWork {
    licence: String,
    files: Vec<String>,
    notices: Vec<String>,
}

fn works() -> Vec<ListedWork> {
    let register: Table =
        std::fs::read_to_string(project("licences.toml")).unwrap().parse().unwrap();
    let texts = |list: Option<&Value>| -> Vec<String> {
        list.map(|list| list.clone().try_into().unwrap()).unwrap_or_default()
    };
    let mut works = Vec::new();
    for licence in register["licence"].as_array().unwrap() {
        for work in licence["work"].as_array().unwrap() {
            works.push(ListedWork {
                licence: licence["title"].as_str().unwrap().to_owned(),
                files: texts(work.get("files")),
                notices: texts(work.get("notices")),
            });
        }
    }
    works
}

#[test]
fn every_shipped_file_has_one_entry() {
    let mut listed: Vec<String> = works().into_iter().flat_map(|work| work.files).collect();
    let mut shipped: Vec<String> = files_in("rulesets", "*")
        .iter()
        .map(|path| path.file_name().unwrap().display().to_string())
        .collect();
    listed.sort();
    shipped.sort();
    assert_eq!(listed, shipped, "licences.toml must list each file under rulesets/ once");
}

#[test]
fn each_credit_agrees_with_its_licence() {
    let listed = Folder::new().rebuke("list --json").ok().json();
    let works = works();
    for ruleset in listed["rulesets"].as_array().unwrap() {
        let file = format!("{}.turn", ruleset["name"].as_str().unwrap());
        let work = works.iter().find(|work| work.files.contains(&file)).unwrap();
        let credit = ruleset["credits"][0].as_str().unwrap();
        if work.licence.starts_with("Open Game") {
            assert!(credit.contains(&work.licence), "{file}");
        } else {
            assert_eq!(work.notices, [credit], "{file}");
        }
    }
}

#[test]
fn open_game_content_uses_no_reserved_name() {
    const RESERVED: [&str; 7] = [
        "Wizards of the Coast",
        "D&D",
        "Unearthed Arcana",
        "Pathfinder",
        "Paizo",
        "Old-School Essentials",
        "Necrotic Gnome",
    ];
    let open = works().into_iter().filter(|work| work.licence.starts_with("Open Game"));
    let open: Vec<String> = open.flat_map(|work| work.files).collect();
    let mut paths = files_in("rulesets", "*");
    paths.retain(|path| open.iter().any(|file| path.ends_with(file)));
    assert_eq!(paths.len(), open.len());
    for path in [paths, files_in("examples/house-rules", "turn")].concat() {
        let text = std::fs::read_to_string(&path).unwrap();
        for name in RESERVED {
            assert!(!text.contains(name), "{} names {name}", path.display());
        }
    }
}

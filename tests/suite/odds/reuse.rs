//! A grid reuses cells from the level before and from the grid before, and is no different for it.

use rebuke::Workspace;
use serde_json::{Value as Json, json};

fn compared(workspace: &Workspace, request: &Json) -> Json {
    let job = workspace.compare(&serde_json::from_value(request.clone()).unwrap()).unwrap();
    json!(job.finish().unwrap())
}

#[test]
fn each_level_is_as_it_would_be_alone() {
    for game in ["onn-extended", "bfrpg", "srd52"] {
        let lines = |levels: &str| {
            let opponents = json!({"levels": levels, "undead": ["zombie, wight"]});
            let grid = compared(
                &Workspace::new(),
                &json!({"rules": [game], "opponents": opponents, "alone": true}),
            );
            grid["rulesets"][0]["undead"].clone()
        };
        let together = lines("10..17");
        for (at, level) in (10..=17).enumerate() {
            let alone = lines(&level.to_string());
            for foe in 0..2 {
                assert_eq!(together[foe]["cells"][at], alone[foe]["cells"][0], "{game} {level}");
            }
        }
    }
}

#[test]
fn a_workspace_that_has_compared_before_sees_every_change() {
    let mut files = [
        ("ours.turn", "extends \"theirs.turn\"\nchange dc = original + 1"),
        ("theirs.turn", "extends ua\nchange dc = original + 1"),
        ("ours.csv", "name,hd,charisma\nHusk,2,10"),
    ];
    let mut request = json!({
        "rules": ["ours.turn"],
        "opponents": {"levels": "2..3", "undead": ["husk"], "bestiaries": ["ours.csv"]},
    });
    let filled = |files: &[(&str, &str)]| {
        let mut workspace = Workspace::new();
        for (name, text) in files {
            workspace.put(name, text);
        }
        workspace
    };
    let mut used = filled(&files);
    let mut last = compared(&used, &request);
    assert_eq!(compared(&used, &request), last);
    let mut check = |used: &Workspace, files: &[(&str, &str)], request: &Json| {
        let fresh = compared(&filled(files), request);
        assert_eq!(compared(used, request), fresh);
        assert_ne!(std::mem::replace(&mut last, fresh.clone()), fresh);
    };
    let edits = [
        "extends \"theirs.turn\"\nchange dc = original + 2",
        "extends ua\nchange dc = original - 3",
        "name,hd,charisma\nHusk,3,16",
    ];
    for (at, text) in edits.into_iter().enumerate() {
        files[at].1 = text;
        used.put(files[at].0, text);
        check(&used, &files, &request);
    }
    request["opponents"]["levels"] = "3..4".into();
    check(&used, &files, &request);
    request["measure"] = "turned".into();
    check(&used, &files, &request);
}

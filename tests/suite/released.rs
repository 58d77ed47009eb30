//! The project's two promises: what follows the released manual keeps working, and what a release
//! saved opens whole in every later one.
//!
//! Each folder under `tests/released/` is named for a format. Its `jobs.txt` lists commands, and
//! its `results.jsonl` has what that release gave for each. Its `saved-*.toml` were written by that
//! release. Never edit one to make a test pass. To record the results of a new folder, run this
//! test with `RECORD_WITH` set to the released binary.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value as Json, json};

use crate::support::{Folder, Ran, files_in, project};

/// Fields whose wording may change.
const PROSE: [&str; 6] = ["working", "title", "ruleset", "verdict", "diagnostics", "warnings"];
/// Objects whose keys are data, so that one more key is another result.
const CLOSED: [&str; 3] = ["outcomes", "counts", "conditions"];

/// Each file that the changelog tells its author to change, and the line that it says to add.
const UPGRADES: [(&str, &str); 1] = [("games/pf1e.turn", "change action round_save on nothing {}")];

/// What `binary` gives for one line of `jobs.txt`, without its prose.
fn result(binary: &Path, folder: &Path, job: &str) -> Json {
    let (arguments, input) = match job.split_once(" < ") {
        Some((arguments, script)) => (arguments, fs::read_to_string(folder.join(script)).unwrap()),
        None => (job, String::new()),
    };
    let mut command = Command::new(binary);
    command.args(shlex::split(arguments).unwrap()).arg("--json").current_dir(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let ran = Ran::of(&mut command, &input);
    assert_eq!(ran.code, Some(0), "{job}\n{}", ran.stderr);
    let mut result = ran.json();
    if job.starts_with("play") && !job.contains("--seed") {
        assert!(result["seed"].as_u64().unwrap() < 100, "{job} did not take up the saved seed");
    }
    remove_prose(&mut result);
    result
}

fn remove_prose(json: &mut Json) {
    match json {
        Json::Object(fields) => {
            fields.retain(|key, _| !PROSE.contains(&key.as_str()));
            fields.values_mut().for_each(remove_prose);
        }
        Json::Array(items) => items.iter_mut().for_each(remove_prose),
        _ => {}
    }
}

/// Each place under `path` where `now` does not hold what was `released`.
fn differences(path: &str, released: &Json, now: &Json) -> Vec<String> {
    let field = path.rsplit('.').next().unwrap();
    let holds = match (released, now) {
        (Json::Object(old), Json::Object(new))
            if old.keys().all(|key| new.contains_key(key))
                && (old.len() == new.len() || !CLOSED.contains(&field)) =>
        {
            let within = |key| differences(&format!("{path}.{key}"), &old[key], &new[key]);
            return old.keys().flat_map(within).collect();
        }
        (Json::Array(old), Json::Array(new)) if field == "assumed" => {
            old.iter().all(|assumption| new.contains(assumption))
        }
        (Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
            let within = |at| differences(&format!("{path}[{at}]"), &old[at], &new[at]);
            return (0..old.len()).flat_map(within).collect();
        }
        (Json::Number(old), Json::Number(new)) if old.is_f64() => {
            (old.as_f64().unwrap() - new.as_f64().unwrap()).abs() < 1e-12
        }
        _ => released == now,
    };
    if holds { Vec::new() } else { vec![format!("{path}: was {released}, is {now}")] }
}

#[test]
fn format_1_gives_the_results_that_it_was_released_with() {
    let folder = project("tests/released/1");
    let jobs = fs::read_to_string(folder.join("jobs.txt")).unwrap();
    let jobs: Vec<&str> =
        jobs.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let record = folder.join("results.jsonl");
    if let (Some(binary), false) = (std::env::var_os("RECORD_WITH"), record.exists()) {
        let line = |job: &&str| format!("{}\n", result(binary.as_ref(), &folder, job));
        fs::write(&record, jobs.iter().map(line).collect::<String>()).unwrap();
    }
    let recorded = fs::read_to_string(record).unwrap();
    assert_eq!(recorded.lines().count(), jobs.len());
    let copy = Folder::new();
    for path in files_in("tests/released/1", "*") {
        copy.write(path.strip_prefix(&folder).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
    }
    for (file, line) in UPGRADES {
        assert!(fs::read_to_string(project("CHANGELOG.md")).unwrap().contains(line));
        copy.write(file, format!("{}{line}\n", copy.read(file)));
    }
    let mut broken = Vec::new();
    for (job, released) in jobs.iter().zip(recorded.lines()) {
        let now = result(env!("CARGO_BIN_EXE_rebuke").as_ref(), &copy.path(""), job);
        broken.extend(differences(&format!("`{job}` "), &released.parse().unwrap(), &now));
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn only_additions_are_allowed() {
    let released = json!({"by": null, "assumed": ["a"], "order": [0, 1], "conditions": {}});
    let changed = |key: &str, value: Json| {
        let mut now = released.clone();
        now[key] = value;
        !differences("", &released, &now).is_empty()
    };
    assert!(!changed("new", json!(1)));
    assert!(!changed("assumed", json!(["b", "a"])));
    assert!(changed("assumed", json!(["b"])));
    assert!(changed("by", json!("Jana")));
    assert!(changed("order", json!([1, 0])));
    assert!(changed("order", json!([0, 1, 2])));
    assert!(changed("conditions", json!({"turned": {}})));
}

//! Everyday commands, and hordes in every shipped rule set, each as a whole process.

use std::path::Path;
use std::process::Command;

use rebuke::{Encounter, NoFiles, Request, Ruleset, Source};

use crate::horde::{Horde, MONSTERS};
use crate::support::{command, header, ms, row, time, time_process};

pub fn measure() {
    header(&["Command", "Time"]);
    for arguments in [
        "run ua examples/encounters/ghouls.toml",
        "run onn examples/encounters/jana.toml",
        "odds ua examples/encounters/ghouls.toml",
        "odds onn examples/encounters/jana.toml --fractions",
        "play ua examples/encounters/two-priests.toml",
        "show examples/house-rules/our-table.turn",
        "list",
    ] {
        row(&[
            &format!("`{arguments}`"),
            &ms(time_process(Path::new(env!("CARGO_MANIFEST_DIR")), arguments)),
        ]);
    }
    println!();
    hordes();
    println!();
    refusal();
}

/// The slowest of several levels, over every monster that the rule set can face at that level.
fn hordes() {
    let folder = tempfile::tempdir().unwrap();
    let listed =
        Command::new(env!("CARGO_BIN_EXE_rebuke")).args(["list", "--json"]).output().unwrap();
    let listed: serde_json::Value = serde_json::from_slice(&listed.stdout).unwrap();
    header(&["Rule set", "`odds`, 200", "`odds`, 10,000", "Memory", "`run`, 10,000", "Memory"]);
    for name in
        listed["rulesets"].as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap())
    {
        let (ruleset, mut worst) = (Ruleset::shipped(name).unwrap(), [0.0_f64; 5]);
        for level in [2, 5, 11, 20] {
            let works = |monster: &crate::horde::Monster| {
                let text = Source::new("one", &Horde::new(level, 1, &[*monster], 5, 1).toml(true));
                Encounter::new(&ruleset, &text, &NoFiles)
                    .and_then(|one| ruleset.odds(&one, &Request::default()))
                    .is_ok()
            };
            let monsters: Vec<_> = MONSTERS.into_iter().filter(works).collect();
            if monsters.is_empty() {
                continue;
            }
            for count in [200, 10_000] {
                std::fs::write(
                    folder.path().join(format!("{count}.toml")),
                    Horde::new(level, count, &monsters, 30, 3).toml(true),
                )
                .unwrap();
            }
            let [small, odds, run] = [("odds", 200), ("odds", 10_000), ("run", 10_000)]
                .map(|(job, count)| format!("{job} {name} {count}.toml --json"));
            let at = folder.path();
            let found = [
                time_process(at, &small),
                time_process(at, &odds),
                megabytes(at, &odds),
                time_process(at, &run),
                megabytes(at, &run),
            ];
            worst = std::array::from_fn(|column| worst[column].max(found[column]));
        }
        let memory = |megabytes: f64| format!("{megabytes:.0} MB");
        row(&[
            &format!("`{name}`"),
            &ms(worst[0]),
            &ms(worst[1]),
            &memory(worst[2]),
            &ms(worst[3]),
            &memory(worst[4]),
        ]);
    }
}

/// A budget for each kind, in nearest-first order, which is past the limit on exact work.
fn refusal() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("rules.turn"),
        "extends ua\nchange power = 60 for each undead.kind",
    )
    .unwrap();
    let monsters: Vec<_> = MONSTERS[2..9].to_vec();
    std::fs::write(
        folder.path().join("horde.toml"),
        Horde::new(8, 200, &monsters, 60, 1).toml(true),
    )
    .unwrap();
    header(&["Refusing a job past the limit", "Time", "Memory"]);
    for arguments in ["odds rules.turn horde.toml", "odds rules.turn horde.toml --fractions"] {
        let refuse = || {
            assert_eq!(command(folder.path(), arguments).output().unwrap().status.code(), Some(1));
        };
        row(&[
            &format!("`{arguments}`"),
            &ms(time(refuse)),
            &format!("{:.0} MB", megabytes(folder.path(), arguments)),
        ]);
    }
}

/// The peak resident memory of a process, which Python can ask the system for.
fn megabytes(folder: &Path, arguments: &str) -> f64 {
    const PEAK: &str = "import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)";
    let mut python = Command::new("python3");
    python
        .args(["-c", PEAK, env!("CARGO_BIN_EXE_rebuke")])
        .args(shlex::split(arguments).unwrap())
        .current_dir(folder);
    let peak: f64 =
        String::from_utf8(python.output().unwrap().stdout).unwrap().trim().parse().unwrap();
    peak / if cfg!(target_os = "macos") { 1e6 } else { 1e3 }
}

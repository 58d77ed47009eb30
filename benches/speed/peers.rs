//! Exact odds beside dyce, icepool and xdy. Each peer's figures are checked against ours.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rebuke::{Odds, Request, Ruleset};
use serde_json::{Value as Json, json};

use crate::horde::{Horde, MONSTERS, rules};
use crate::support::{header, ms, row, time, time_process};

const SAVES: &str = "use abilities
outcome turned
roll save = d20 for each undead
action turn {
  rule failed: when save + modifier(undead.charisma) < 14 then turned
  otherwise unaffected
}";

pub fn measure() {
    let (python, ua, request) = (python(), Ruleset::shipped("ua").unwrap(), Request::default());
    let folder = tempfile::tempdir().unwrap();
    header(&["Work", "rebuke", "dyce", "dyce, pruned", "icepool"]);
    let mixes =
        [(3, "mixed", &MONSTERS[..]), (10, "mixed", &MONSTERS[..]), (8, "strong", &MONSTERS[3..])];
    for (count, (level, mix, monsters)) in
        [200, 2_000].into_iter().flat_map(|count| mixes.map(|mix| (count, mix)))
    {
        let horde = Horde::new(level, count, monsters, 60, level as u64);
        let undead: Vec<_> = horde
            .undead
            .iter()
            .map(|&((_, hd, resistance, charisma), distance)| [hd, resistance, charisma, distance])
            .collect();
        let theirs = ask(
            &python,
            "peers",
            &json!({"rule": "check", "level": level, "charisma": 14, "undead": undead}),
        );
        let encounter = horde.encounter(&ua);
        std::fs::write(folder.path().join("horde.toml"), horde.toml(false)).unwrap();
        let (how, ours) = if count == 200 {
            ("computation", time(|| ua.odds(&encounter, &request).unwrap()))
        } else {
            ("whole process", time_process(folder.path(), "odds ua horde.toml --json"))
        };
        compare(
            &format!("Level check, level {level}, {count} {mix} undead, {how}"),
            ours,
            &ua.odds(&encounter, &request).unwrap(),
            &theirs,
        );
    }
    let saves = rules(SAVES);
    for (kinds, monsters) in [("mixed", &MONSTERS[..]), ("alike", &MONSTERS[2..3])] {
        let horde = Horde::new(5, 100, monsters, 30, 1);
        let bonuses: Vec<i64> =
            horde.undead.iter().map(|creature| (creature.0.3 - 10).div_euclid(2)).collect();
        let (theirs, encounter) = (
            ask(&python, "peers", &json!({"rule": "saves", "dc": 14, "saves": bonuses})),
            horde.encounter(&saves),
        );
        let odds = || saves.odds(&encounter, &request).unwrap();
        compare(&format!("100 saving throws, {kinds}"), time(odds), &odds(), &theirs);
    }
    println!();
    dice();
}

fn compare(work: &str, ours: f64, odds: &Odds, theirs: &Json) {
    let [dyce, pruned, icepool] = ["dyce", "pruned", "icepool"].map(|program| {
        let Some(peer) = theirs.get(program) else { return String::new() };
        assert_agree(odds, peer, &format!("{program}, {work}"));
        beside(peer["ms"].as_f64().unwrap(), ours)
    });
    row(&[&work, &ms(ours), &dyce, &pruned, &icepool]);
}

/// Checks a peer's counts, its mean number affected, and any mean damage.
pub fn assert_agree(odds: &Odds, peer: &Json, work: &str) {
    let counts = odds.counts.iter().filter(|_| odds.counts.len() > 1);
    let counts = counts.map(|(outcome, chances)| (outcome.as_str(), chances));
    for (tally, chances) in counts.chain([("affected", &odds.affected)]) {
        for (count, chance) in chances.iter().enumerate() {
            let theirs = peer[tally][count.to_string()].as_f64().unwrap_or(0.0);
            assert!((theirs - chance.to_f64()).abs() < 1e-12, "{work}: {tally} differs");
        }
    }
    let damage = odds.damage.as_ref().map(|damage| (&peer["damage"]["0"], damage.to_f64()));
    for (theirs, ours) in
        damage.into_iter().chain([(&peer["mean"], Odds::mean(&odds.affected).to_f64())])
    {
        assert!((theirs.as_f64().unwrap() - ours).abs() < 1e-9, "{work}: a mean differs");
    }
}

/// A peer's time, and how many times ours that is.
pub fn beside(theirs: f64, ours: f64) -> String {
    let ratio = theirs / ours;
    format!("{} ({ratio:.*}x)", ms(theirs), usize::from(ratio < 10.0))
}

/// The chance of reaching a total, for which each side needs the whole distribution.
fn dice() {
    header(&["Dice", "rebuke", "as fractions", "xdy"]);
    for (ours, theirs, least) in
        [("100d6", "100D6", 360), ("20d20kh10", "20D20 drop lowest 10", 160)]
    {
        let ruleset = rules(&format!(
            "outcome hit\nroll dice = {ours} once\naction try {{\nrule hit: when dice >= {least} then hit\notherwise unaffected\n}}"
        ));
        let (encounter, request) =
            (Horde::new(1, 1, &MONSTERS, 5, 1).encounter(&ruleset), Request::default());
        let evaluator = xdy::Evaluator::new(xdy::compile(theirs).unwrap());
        let build = || {
            evaluator
                .plan_distribution([])
                .unwrap()
                .build(xdy::Budget::UNLIMITED, &xdy::Unobserved)
                .unwrap()
        };
        let odds = || ruleset.odds(&encounter, &request).unwrap();
        assert!((build().cdf(least - 1).to_f64() - odds().affected[0].to_f64()).abs() < 1e-12);
        let (floats, fractions, peer) =
            (time(odds), time(|| ruleset.fractions(&encounter, &request).unwrap()), time(build));
        row(&[&ours, &ms(floats), &ms(fractions), &beside(peer, floats)]);
    }
}

/// A Python with the peers installed, kept under `target`.
pub fn python() -> PathBuf {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
    let python = home.join(if cfg!(windows) { "Scripts/python" } else { "bin/python" });
    let run = |command: &mut Command| {
        assert!(command.status().is_ok_and(|status| status.success()), "failed: {command:?}");
    };
    if !home.exists() {
        run(Command::new("python3").args(["-m", "venv"]).arg(&home));
    }
    run(Command::new(&python).args([
        "-m",
        "pip",
        "install",
        "-q",
        "--disable-pip-version-check",
        "-r",
        "benches/peers/requirements.txt",
    ]));
    python
}

/// What a script in `benches/peers` makes of a job.
pub fn ask(python: &Path, script: &str, job: &Json) -> Json {
    let mut peers = Command::new(python)
        .args(["-B", &format!("benches/peers/{script}.py")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    peers.stdin.take().unwrap().write_all(job.to_string().as_bytes()).unwrap();
    serde_json::from_slice(&peers.wait_with_output().unwrap().stdout).unwrap()
}

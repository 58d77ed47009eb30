//! The library does every job over files in memory, and gives what the command line gives.

use rebuke::{
    CheckRequest, Code, CompareRequest, Fight, Format, Job, OddsRequest, OneThread, Report,
    RunRequest, Slice, Step, Threads, Workspace,
};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::support::Folder;

const FILES: [(&str, &str); 4] = [
    ("shared/easier.turn", "change dc = original - 2\n"),
    ("rules/ours.turn", "extends ua\nuse \"../shared/easier.turn\"\nbestiary \"own.csv\"\n"),
    ("rules/own.csv", "name,hd,cha\nRattler,2,10\n"),
    ("crypt.toml", "[caster]\nlevel = 3\ncha = 12\n[[undead]]\nkind = \"rattler\"\ncount = 3\n"),
];

fn workspace() -> Workspace<'static> {
    let mut workspace = Workspace::new();
    for (name, text) in FILES {
        workspace.put(name, text);
    }
    workspace
}

/// A request about the crypt under our rules, with `more` fields.
fn request<T: DeserializeOwned>(mut more: Json) -> T {
    more["rules"] = json!({"name": "rules/ours.turn"});
    more["sides"] = json!({"file": "crypt.toml"});
    serde_json::from_value(more).unwrap()
}

fn ours() -> Vec<String> {
    vec!["rules/ours.turn".to_owned()]
}

struct Four;

impl Threads for Four {
    fn count(&self) -> usize {
        4
    }

    fn run(&self, work: &(dyn Fn() + Sync)) {
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(work))));
    }
}

/// A job's JSON, and its progress after each slice but the last.
fn in_slices<T: Report>(mut job: Job<T>, threads: &dyn Threads) -> (String, Vec<f64>) {
    let mut progress = Vec::new();
    loop {
        match job.advance(threads).unwrap() {
            Slice::Done(result) => return (result.write(Format::Json), progress),
            Slice::More(rest) => job = rest,
        }
        progress.push(job.progress());
    }
}

#[test]
fn files_in_memory_give_what_files_on_disk_give() {
    let (workspace, folder) = (workspace(), Folder::new());
    for (name, text) in FILES {
        folder.write(name, text);
    }
    let printed = |arguments: &str| folder.rebuke(&format!("{arguments} --json")).ok().stdout;

    let run: RunRequest = request(json!({"seed": 7}));
    let played = workspace.run(&run).unwrap().write(Format::Json);
    assert_eq!(played, printed("run rules/ours.turn crypt.toml --seed 7"));

    let odds: OddsRequest = request(json!({"fractions": true}));
    let odds = workspace.odds(&odds).unwrap().finish().unwrap().write(Format::Json);
    assert_eq!(odds, printed("odds rules/ours.turn crypt.toml --fractions"));

    let compare = CompareRequest { rules: ours(), ..CompareRequest::default() };
    let compared = workspace.compare(&compare).unwrap().finish().unwrap().write(Format::Json);
    assert_eq!(compared, printed("compare rules/ours.turn"));
}

#[test]
fn a_job_comes_to_the_same_in_slices_on_any_threads() {
    let workspace = workspace();
    let compare = CompareRequest { rules: ours(), ..CompareRequest::default() };
    let (alone, progress) = in_slices(workspace.compare(&compare).unwrap(), &OneThread);
    assert!(progress.len() > 1 && progress.is_sorted() && progress[0] > 0.0, "{progress:?}");
    assert_eq!(in_slices(workspace.compare(&compare).unwrap(), &Four).0, alone);

    let sample: OddsRequest = request(json!({"trials": 1_200_000, "seed": 3}));
    let (alone, progress) = in_slices(workspace.odds(&sample).unwrap(), &OneThread);
    assert!(progress.iter().any(|done| (0.1..1.0).contains(done)), "{progress:?}");
    assert_eq!(in_slices(workspace.odds(&sample).unwrap(), &Four).0, alone);
}

#[test]
fn a_fix_is_given_back_and_changes_no_file() {
    let mut workspace = workspace();
    workspace.put("shared/easier.turn", "change range = 10 x caster.level\r\n");
    let fix = CheckRequest { rules: ours(), fix: true, ..CheckRequest::default() };
    let fixed = workspace.check(&fix).unwrap();
    assert!(fixed.diagnostics.is_empty(), "{:?}", fixed.diagnostics);
    assert_eq!(fixed.edits.len(), 1);
    assert_eq!(fixed.edits[0].file, "shared/easier.turn");
    assert_eq!(fixed.edits[0].text, "change range = 10 * caster.level\r\n");

    let again = workspace.check(&CheckRequest { fix: false, ..fix }).unwrap();
    assert_eq!(again.diagnostics[0].code, Code::WrongOperator);
}

#[track_caller]
fn asked(step: rebuke::Result<Step>) -> String {
    match step.unwrap() {
        Step::Asks(question) => question.prompt,
        _ => panic!("nothing was asked"),
    }
}

fn standing(fight: &Fight) -> String {
    fight.write(Format::Json)
}

#[test]
fn a_fight_stops_with_a_question_and_resumes_with_the_answer() {
    let mut workspace = workspace();
    let mut fight = workspace.fight(&request(json!({"real_dice": true}))).unwrap();
    let before = standing(&fight);

    assert_eq!(asked(fight.command("turn")), "Rattler 1, Turn DC 10: your d20?");
    assert_eq!(fight.answer("0").err().unwrap().0[0].code, Code::ImpossibleRoll);
    assert_eq!(asked(fight.answer("6")), "Rattler 2, Turn DC 10: your d20?");
    assert_eq!(standing(&fight), before);
    fight.call_off();
    assert!(fight.question().is_none() && fight.answer("6").is_err());

    asked(fight.command("turn"));
    asked(fight.answer("6"));
    asked(fight.answer("1"));
    assert!(asked(fight.answer("20")).ends_with("drive_off or hold? [drive_off]"));
    let Ok(Step::Done(reply)) = fight.answer("") else { panic!("the action is not done") };
    let outcomes = reply.attempt().unwrap().undead.iter().map(|each| each.outcome.as_str());
    assert_eq!(outcomes.collect::<Vec<_>>(), ["frozen", "unaffected", "turned"]);

    workspace.put("saves/one.toml", &fight.saved(&workspace, "saves/one.toml").unwrap());
    let resume = serde_json::from_value(json!({"sides": {"file": "saves/one.toml"}})).unwrap();
    assert_eq!(standing(&workspace.fight(&resume).unwrap()), standing(&fight));

    assert!(fight.command("undo").is_ok());
    assert_eq!(standing(&fight), before);
}

#[test]
fn a_workspace_in_memory_reads_nothing_else() {
    let mut workspace = workspace();
    let manifest = crate::support::project("Cargo.toml");
    assert_eq!(workspace.file(manifest.to_str().unwrap()).unwrap_err().0[0].code, Code::Unreadable);
    workspace.remove("./rules/../shared/easier.turn");
    let problems = workspace.ruleset(&"rules/ours.turn".into()).unwrap_err();
    assert_eq!(problems.0[0].message, "cannot read `../shared/easier.turn`");
}

//! `rebuke run`, and what every command shares: flags, exit codes, colour and pipes.

use crate::support::{Folder, Ran};

const GHOULS: &str = "ua examples/encounters/ghouls.toml";
const JANA: &str = "onn examples/encounters/jana.toml";

fn run(arguments: &str) -> Ran {
    Folder::with_examples().rebuke(&format!("run {arguments}"))
}

#[test]
fn the_unearthed_arcana_example() {
    let arguments = format!("{GHOULS} --roll check=12,6,16 --choose press=hold");
    let ran = run(&format!("{arguments} --json")).ok();
    assert_eq!(ran.outcomes(), ["frozen", "unaffected", "frozen", "unaffected"]);
    assert_eq!(ran.json()["budgets"]["power"], 1);
    assert_eq!(ran.json()["format"], 1);
    insta::assert_snapshot!(run(&arguments).ok().stdout);
}

#[test]
fn the_onn_example() {
    let arguments = format!("{JANA} --roll check=13 --roll affected=12");
    let ran = run(&format!("{arguments} --json")).ok();
    assert_eq!(ran.outcomes(), [vec!["destroyed"; 7], vec!["turned", "unaffected"]].concat());
    assert_eq!(ran.json()["budgets"]["power"], 2);
    insta::assert_snapshot!(run(&arguments).ok().stdout);
}

#[test]
fn a_seed_gives_the_same_dice_in_every_release() {
    let json = run(&format!("{GHOULS} --seed 1 --set 'power=99' --json")).ok().json();
    let faces: Vec<_> = json["undead"]
        .as_array()
        .unwrap()
        .iter()
        .map(|creature| creature["answers"][0]["value"].as_i64().unwrap())
        .collect();
    assert_eq!(faces, [3, 2, 18, 19]);
}

#[test]
fn a_drawn_seed_is_printed_and_repeats_the_attempt() {
    let first = run(&format!("{JANA} --json")).ok();
    let seed = first.json()["seed"].as_u64().unwrap();
    assert!(seed < 1 << 53);
    assert_eq!(run(&format!("{JANA} --json --seed {seed}")).stdout, first.stdout);
    run(JANA).ok().says("Seed: ");
}

#[test]
fn given_values_are_checked() {
    for (flags, code, words) in [
        ("--roll chek=12", "unknown-name", "did you mean `check`?"),
        ("--roll check=21", "impossible-roll", "d20 cannot show 21"),
        ("--roll check=0", "impossible-roll", "not from 1 to 20"),
        ("--roll check=12", "too-few-values", "for Ghoul 2, Turn DC 15"),
        ("--roll check=1.5", "bad-value", "a whole number"),
        ("--roll check", "bad-flag", "check=12,6,16"),
        ("--choose press=flee", "bad-value", "`drive_off` or `hold`"),
        (
            "--roll check=20,20 --choose press=hold,hold --set power=99",
            "too-few-values",
            "another value",
        ),
        ("--action dispell", "unknown-action", "did you mean `dispel`?"),
        ("--as Aldrich", "unknown-creature", "did you mean `Aldric`?"),
        ("--set dcc=1", "nothing-to-change", "did you mean `dc`?"),
        ("--set dc=yes", "wrong-type", "must stay a number"),
        ("--set dc", "bad-flag", "a name, `=` and a formula"),
        ("--set 'dc=1/(level-3)'", "division-by-zero", "which is 0"),
        ("--set 'dc=9000000000000000000*9'", "overflow", "too large"),
        ("--set 'check=(level-4)d6'", "bad-dice", "cannot roll -1 dice"),
        ("--set check=201d6", "bad-dice", "0 to 200"),
        ("--set check=d1001", "bad-dice", "1 to 1000"),
    ] {
        run(&format!("{GHOULS} {flags}")).fails_with(code).complains(words);
    }
}

#[test]
fn leftover_values_are_reported() {
    let ran =
        run(&format!("{GHOULS} --roll check=12,12,3,4 --json")).ok().says("3 and 4 went unused");
    assert_eq!(ran.json()["diagnostics"][0]["severity"], "warning");
}

#[test]
fn choices_are_taken_in_order_and_otherwise_assumed() {
    let ran = run(&format!("{GHOULS} --roll check=20,20 --choose press=hold,drive_off --json"));
    assert_eq!(ran.outcomes()[..2], ["frozen", "turned"]);
    run(&format!("{GHOULS} --roll check=20,20")).ok().says("energy positive, press drive off");
}

#[test]
fn an_attempt_can_be_refused() {
    for (arguments, why) in [
        ("ua --caster 'paladin, level 3, cha 14'", "from 4th level"),
        ("ua --caster 'wizard, level 3, cha 14'", "only clerics and paladins"),
        ("ua --caster 'level 3, cha 14' --action bolster", "negative energy"),
        ("onn --caster 'paladin, level 3, cha 14, wis 10'", "Divine Champions"),
    ] {
        let ran = run(&format!("{arguments} --vs ghoul --json")).fails_with("refused").says(why);
        assert_eq!(ran.json()["diagnostics"][0]["code"], "refused");
    }
}

#[test]
fn onn_never_guesses_past_its_table() {
    let jana = "--caster 'level 6, wis 10, cha 10' --vs skeleton";
    run(&format!("onn {jana}")).fails_with("off-table").complains("no column for level 6");
    run("onn --caster 'level 5, wis 10, cha 10' --vs 'hd 7'")
        .fails_with("off-table")
        .complains("no row for hd 7");
    assert_eq!(
        run(&format!("onn-extended {jana} --roll check=8 --json")).outcomes(),
        ["destroyed"]
    );
}

#[test]
fn every_missing_stat_is_found_before_any_dice() {
    let ran =
        run("ua --caster 'level 3' --vs '\"Near\" hd 4, \"Far\" cha 10' --roll check=99 --json")
            .fails_with("missing-stat");
    assert!(!ran.stderr.contains("99"));
    ran.says("Caster has no `charisma`").says("Near has no `charisma`").says("Far has no `hd`");
    run("onn --caster 'level 3, cha 10' --vs skeleton")
        .fails_with("missing-stat")
        .complains("or give `wisdom_adjustment`");
}

#[test]
fn the_working_says_why_a_creature_was_passed_over() {
    run("ua --caster 'level 3, cha 12' --vs 'ghoul at 61, wight is turned, zombie is destroyed'")
        .ok()
        .says("Ghoul: not a target because distance 61 is more than range 60")
        .says("Wight: not a target because it is turned")
        .says("Zombie: already destroyed");
}

#[test]
fn the_working_never_causes_a_roll() {
    let json = run(&format!("{JANA} --roll check=3 --json")).ok().json();
    let answers: Vec<_> = json["undead"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|creature| creature["answers"].as_array().unwrap())
        .collect();
    assert_eq!(answers.len(), 1, "{answers:?}");
}

#[test]
fn a_horde_is_summarised() {
    let ran = run("ua --caster 'level 8, cha 14' --vs '9000 skeletons at 30, 900 wights at 10, 100 ghouls at 90' --seed 1").ok();
    assert!(ran.stdout.lines().count() < 80, "{}", ran.stdout);
    ran.says("Ghoul 1-100: not a target");
}

#[test]
fn colour_follows_the_terminal() {
    let folder = Folder::with_examples();
    let coloured = |variable: &str, arguments: &str| {
        let ran = Ran::of(folder.command(arguments).env(variable, "1"), "");
        (ran.stdout + &ran.stderr).contains('\x1b')
    };
    for arguments in [format!("run {GHOULS}"), format!("run {GHOULS} --roll check=0")] {
        assert!(coloured("CLICOLOR_FORCE", &arguments));
        assert!(!coloured("NO_COLOR", &arguments) && !coloured("UNRELATED", &arguments));
    }
}

#[test]
fn a_name_cannot_command_the_terminal() {
    let folder = Folder::new();
    folder.write("e.toml", "[caster]\nname = \"\\u001b]0;x\\u0007\"\nlevel = 3\nwisdom = 12\ncharisma = 12\n[[undead]]\nname = \"\\u001b[2J\\r\"\nhd = 2\ncharisma = 9");
    for arguments in ["run ua e.toml", "odds ua e.toml", "play ua e.toml", "run onn e.toml"] {
        let ran = Ran::of(folder.command(arguments).env("CLICOLOR_FORCE", "1"), "turn\nstatus\n");
        let ran = ran.ok();
        let printed = ran.stdout + &ran.stderr;
        assert!(printed.contains("\u{fffd}[2J"), "{printed:?}");
        assert!(
            !["\x1b[2J", "\x1b]", "\x07", "\r"].iter().any(|code| printed.contains(code)),
            "{printed:?}"
        );
    }
}

#[test]
fn a_closed_pipe_is_no_crash() {
    let folder = Folder::new();
    let mut child = folder
        .command("run ua --caster 'level 3, cha 12' --vs '10000 ghouls' --json")
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn wrong_usage_exits_with_2() {
    for arguments in [
        "",
        "run",
        "run ua",
        "run ua a.toml --seed x",
        "odds ua a.toml --trials 0",
        "odds ua a.toml --trials 9 --fractions",
        "new notes.txt",
    ] {
        Folder::new().rebuke(arguments).exits(2);
    }
    run("ua nowhere.toml").fails_with("unreadable").complains("no such file");
    run("uaa examples/encounters/ghouls.toml")
        .fails_with("unknown-ruleset")
        .complains("did you mean `ua`?");
}

#[test]
fn an_empty_rule_file_is_named_as_the_cause() {
    let folder = Folder::with_examples();
    folder.write("ours.turn", "");
    folder.rebuke("run ours.turn examples/encounters/jana.toml").fails_with("unknown-action");
}

#[test]
fn an_encounter_stops_at_100_casters() {
    let run = |casters| {
        let text = "[[caster]]\nlevel = 1\n".repeat(casters);
        Folder::new().write("e.toml", text).rebuke("run ose e.toml")
    };
    run(100).ok();
    run(101).fails_with("too-large").complains("100 casters");
}

#[test]
fn creatures_that_were_already_gone_are_said_to_be() {
    let folder = Folder::new();
    for count in [2, 200] {
        let first = format!("run ose --caster 'level 11' --vs '{count} skeletons' --seed 1");
        let destroyed = folder.rebuke(&format!("{first} --save after.toml --json")).ok().outcomes();
        let gone = destroyed.iter().filter(|outcome| *outcome == "destroyed").count();
        let said = format!("{gone} already destroyed");
        for command in ["run ose after.toml --seed 1", "odds ose after.toml"] {
            folder.rebuke(command).ok().says(&said);
            let json = folder.rebuke(&format!("{command} --json")).ok().json();
            assert_eq!(json["undead"][0]["already"], "destroyed");
        }
    }
    let played = folder
        .piping("play ose --caster 'level 11' --vs '2 skeletons' --seed 1", "turn\nturn\nodds\n");
    let played = played.ok().says("No targets; 2 already destroyed").says("(already destroyed) - ");
    assert!(!played.stdout.contains("2 unaffected"));
}

#[test]
fn the_working_says_each_thing_once_and_in_words() {
    let folder = Folder::new();
    let ran = folder.rebuke("run ose '7 skeletons' --level 1 --roll check=4").ok();
    let ran = ran.says("unaffected because check 4 is less than needed 7 (rule: resisted)");
    assert_eq!(ran.says("likewise the other 6").stdout.matches("because").count(), 1);
    // Those with dice of their own keep their own working.
    let saves = folder.rebuke("run 5e '2 ghouls' --caster 'level 2, wis 14' --roll save=3,4").ok();
    let saves = saves.says("rolled 3 on d20").says("rolled 4 on d20");
    let assumed = saves.stdout.lines().find(|line| line.starts_with("Assumed:")).unwrap();
    assert!(assumed.len() < 80 && !assumed.contains(['(', '_', '=']), "{assumed}");
}

#[test]
fn the_default_of_a_number_is_stated() {
    let rules = "extends ua\nchoice effort = whole number from 0 to 9 once, default level - 1\n\
        change dc = original - effort";
    let folder = Folder::new();
    let run = "run ours.turn ghoul --caster 'level 3, cha 12'";
    folder.write("ours.turn", rules).rebuke(run).ok().says("effort 2");
}

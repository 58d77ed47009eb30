//! `rebuke odds`.

mod reuse;
mod shortcuts;

use rebuke::{Encounter, NoFiles, Request, Ruleset, Source};
use serde_json::{Value as Json, json};

use crate::support::{Folder, Ran};

const GHOULS: &str = "ua examples/encounters/ghouls.toml";
const JANA: &str = "onn examples/encounters/jana.toml";

fn odds(arguments: &str) -> Ran {
    Folder::with_examples().rebuke(&format!("odds {arguments}"))
}

fn floats(list: &Json) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|chance| chance.as_f64().unwrap()).collect()
}

#[test]
fn the_unearthed_arcana_fractions() {
    let json = odds(&format!("{GHOULS} --fractions --json")).ok().json();
    assert_eq!(json["method"], "exact");
    assert_eq!(json["affected"], json!(["7/80", "33/80", "1/2", "0", "0"]));
    assert_eq!(
        json["undead"][3],
        json!({"name": "Ghast", "outcomes": {"unaffected": "77/80", "frozen": "1/32", "turned": "1/160"}})
    );
    assert_eq!(
        json["means"],
        json!({"affected": "113/80", "outcomes": {"frozen": "23/32", "turned": "111/160"}, "hit_dice": "29/10", "damage": null})
    );
    insta::assert_snapshot!(odds(GHOULS).ok().stdout);
}

#[test]
fn the_onn_fractions() {
    let json = odds(&format!("{JANA} --fractions --json")).ok().json();
    assert_eq!(
        [&json["affected"][0], &json["undead"][7]["outcomes"]["turned"], &json["affected"][9]],
        ["5/108", "15/64", "7/72"]
    );
}

#[test]
fn a_shared_roll_can_be_given() {
    let json =
        odds(&format!("{JANA} --roll check=13 --roll affected=12 --fractions --json")).ok().json();
    assert_eq!(json["affected"][8], "1");
    odds(&format!("{JANA} --roll check=13")).ok().says("and check ").says(" 13.");
    odds(&format!("{JANA} --roll check=19")).fails_with("impossible-roll");
    odds(&format!("{GHOULS} --roll check=13"))
        .fails_with("bad-flag")
        .complains("rolled more than once");
}

#[test]
fn one_choice_serves_for_all() {
    let json = odds(&format!("{GHOULS} --choose press=hold --fractions --json")).ok().json();
    assert_eq!(json["undead"][0]["outcomes"], json!({"unaffected": "1/2", "frozen": "1/2"}));
    odds(&format!("{GHOULS} --choose press=hold,drive_off")).fails_with("bad-flag");
}

#[test]
fn a_fault_on_any_roll_is_an_error() {
    for flags in ["", "--trials 1"] {
        odds(&format!("{GHOULS} --set 'margin=1 / (check - 7)' {flags}"))
            .fails_with("division-by-zero");
    }
}

#[test]
fn damage_and_consequences_for_the_caster() {
    let folder = Folder::new();
    folder.write("ours.turn", "extends onn\noutcome shaken { lasts 1 round }\nchange action turn {\nchange rule resisted: when original then unaffected, deal 2\nafterwards backlash: when check <= 4 then caster becomes shaken\n}");
    let command = "odds ours.turn --caster 'level 1, wis 10, cha 10' --vs '2 skeletons'";
    let json = folder.rebuke(&format!("{command} --fractions --json")).ok().json();
    assert_eq!(
        [&json["undead"][0]["damage"], &json["means"]["damage"], &json["afterwards"]["backlash"]],
        ["40/27", "80/27", "1/54"]
    );
    let sampled = folder.rebuke(&format!("{command} --trials 20000 --seed 1 --json")).ok().json();
    assert!((sampled["means"]["damage"].as_f64().unwrap() - 80.0 / 27.0).abs() < 0.05);
    assert!((sampled["afterwards"]["backlash"].as_f64().unwrap() - 1.0 / 54.0).abs() < 0.005);
}

#[test]
fn a_hordes_floats_sum_to_one_and_match_its_fractions() {
    let horde =
        "ua --caster 'level 3, cha 12' --vs '150 ghouls, 100 zombies at 5' --set power=9999 --json";
    let (near, exact) = (
        floats(&odds(horde).ok().json()["affected"]),
        odds(&format!("{horde} --fractions")).ok().json(),
    );
    assert!((near.iter().sum::<f64>() - 1.0).abs() < 1e-12);
    for (near, exact) in near.iter().zip(exact["affected"].as_array().unwrap()) {
        let exact: dashu_ratio::RBig = exact.as_str().unwrap().parse().unwrap();
        assert!((near - exact.to_f64().value()).abs() < 1e-12);
    }
}

#[test]
fn a_hordes_tables_stay_short() {
    let ran =
        odds("ua --caster 'level 3, cha 12' --vs '1000 ghouls, 500 wights at 5' --set power=1200")
            .ok();
    assert!(ran.stdout.lines().count() < 50, "{}", ran.stdout);
}

#[test]
fn a_sample_is_within_its_margins_and_says_that_it_is_one() {
    let exact = floats(&odds(&format!("{JANA} --json")).json()["affected"]);
    let (mut outside, mut figures) = (0, 0);
    for seed in 0..10 {
        let json = odds(&format!("{JANA} --trials 5000 --seed {seed} --json")).ok().json();
        assert_eq!(json["method"], "sampled");
        for ((sampled, margin), exact) in
            floats(&json["affected"]).iter().zip(floats(&json["margins"]["affected"])).zip(&exact)
        {
            outside += usize::from((sampled - exact).abs() > margin);
            figures += 1;
        }
    }
    assert!(outside * 10 <= figures, "{outside} of {figures}");
    odds(&format!("{JANA} --trials 100")).ok().says("Sampled, not exact").says("Seed: ");
    odds(&format!("{JANA} --trials 100 --format csv")).ok().says(",sampled,");
}

#[test]
fn a_seed_gives_one_sample_on_any_number_of_threads() {
    let folder = Folder::with_examples();
    // The second has dice too many to add up, so that each trial runs the evaluator.
    for job in [
        format!("{GHOULS} --trials 200000"),
        "ua --caster 'level 3, cha 12' --vs '9999 ghouls' --set check=200d1000kl100 --trials 60"
            .to_owned(),
    ] {
        let sample = |threads| {
            Ran::of(
                folder
                    .command(&format!("odds {job} --seed 9 --json"))
                    .env("RAYON_NUM_THREADS", threads),
                "",
            )
            .ok()
            .stdout
        };
        assert_eq!(sample("1"), sample("3"));
    }
}

#[test]
fn sampling_with_the_plain_evaluator_is_right() {
    let job = "ua --caster 'level 3, cha 12' --vs '2 ghouls' --set 'check=d20 + 0 * 200d1000kl100'";
    let json = odds(&format!("{job} --trials 400 --seed 1 --json")).ok().json();
    for (sampled, exact) in floats(&json["affected"]).iter().zip([0.25, 0.5, 0.25]) {
        assert!((sampled - exact).abs() < 0.08, "{json}");
    }
    odds(job)
        .fails_with("too-much-work")
        .complains("200d1000kl100 has too many results")
        .complains("--vs \"2 ghouls\"")
        .complains("--trials 100000");
}

#[test]
fn csv_has_a_figure_a_row_and_no_formulas() {
    let ran =
        odds("ua --caster 'level 3, cha 12' --vs '\"=cmd()\" hd 4, cha 12' --format csv").ok();
    ran.says("figure,creature,outcome,count,value,method,margin")
        .says("chance,'=cmd(),frozen,,0.25,exact,")
        .says("count chance,,affected,1,0.5,exact,");
}

fn compiled(rules: &str, undead: &str) -> (Ruleset, Encounter) {
    let rules = Ruleset::new(&Source::new("rules", rules), &[], &NoFiles).unwrap();
    let text = format!("caster.level = 1\nundead = [{undead}]");
    let encounter = Encounter::new(&rules, &Source::new("fight", &text), &NoFiles).unwrap();
    (rules, encounter)
}

/// A folder with `ours.turn`, and the arguments that set it against four undead.
fn ours(rules: &str) -> (Folder, &'static str) {
    let folder = Folder::new();
    folder.write("ours.turn", rules);
    (folder, "ours.turn --caster 'level 1' --vs '4 husks hd 1'")
}

#[test]
fn a_duration_or_a_memory_that_can_fail_fails_the_odds() {
    let lines = [
        "outcome held { lasts 6 / (caster.level - 1) rounds }\naction turn { otherwise held }",
        "outcome held { lasts 6 / (die - 3) rounds }\naction turn { otherwise held }",
        "outcome held { lasts 1 round; remembers grip = 6 / (die - 3) }\naction turn { otherwise held }",
        "outcome held { lasts 6 / (die - 3) rounds }\naction turn { afterwards strain: caster becomes held }",
    ];
    for line in lines {
        let (folder, job) = ours(&format!("roll die = d4 once\n{line}"));
        folder.rebuke(&format!("run {job} --roll die=3")).fails_with("division-by-zero");
        for flags in ["", "--fractions", "--trials 1"] {
            folder.rebuke(&format!("odds {job} {flags}")).fails_with("division-by-zero");
        }
    }
}

#[test]
fn dice_in_a_duration_that_cannot_fail_cost_the_odds_nothing() {
    let (folder, job) = ours(
        "roll check = d20 for each undead\nroll time = 200d1000kh100 + 9d100 + 9d100 for each undead
        outcome held { lasts time / 2 rounds }
        action turn {\nrule made: when check > 10 then held\notherwise unaffected\n}",
    );
    assert_eq!(
        folder.rebuke(&format!("odds {job} --fractions --json")).ok().json()["affected"][4],
        "1/16"
    );
}

#[test]
fn a_formula_that_others_share_is_worked_out_once() {
    let lets = (0..40).map(|n| format!("let a{} = max(a{n}, a{n} - 1)\n", n + 1));
    let stats = (0..40).map(|n| {
        format!("stat undead.s{} = number, default max(undead.s{n}, undead.s{n} - 1)\n", n + 1)
    });
    let (folder, job) = ours(&format!(
        "outcome held\nroll a0 = d20 for each undead\nstat undead.s0 = number, default 10\n{}\
        action turn {{\nrule made: when a40 > undead.s40 then held\notherwise unaffected\n}}",
        lets.chain(stats).collect::<String>()
    ));
    let played = folder.rebuke(&format!("run {job} --roll a0=10,11,1,20 --json")).ok().outcomes();
    assert_eq!(played, ["unaffected", "held", "unaffected", "held"]);
    assert_eq!(
        folder.rebuke(&format!("odds {job} --fractions --json")).ok().json()["affected"][4],
        "1/16"
    );
    folder.rebuke(&format!("odds {job} --trials 1000")).ok();
}

#[test]
fn running_out_of_the_stat_that_takes_damage_is_its_outcome_by_any_road() {
    let health = "stat undead.hp = whole number from 0, default 3, takes damage until dust
        outcome dust { final }\noutcome held";
    for effect in
        ["deal 3", "spend 3 from undead.hp", "spend up to 9 from undead.hp", "set undead.hp to 0"]
    {
        let text = format!("{health}\naction turn {{ otherwise held, {effect} }}");
        let (rules, encounter) = compiled(&text, "{ hd = 1 }");
        let request = Request::default();
        assert_eq!(rules.odds(&encounter, &request).unwrap().undead[0].outcomes[0].0, "dust");
        let first = rules.run(&encounter, &request, 0).unwrap();
        assert_eq!(first.undead[0].outcome, "dust", "{effect}");
        assert_eq!(first.undead[0].already, None);
        assert_eq!(
            rules.run(&first.after, &request, 0).unwrap().undead[0].already.unwrap(),
            "dust"
        );
        assert_eq!(rules.odds(&first.after, &request).unwrap().undead[0].already.unwrap(), "dust");
    }
    let spare = "stat undead.full = whole number, default 3\n\
                 stat undead.hp = whole number from 0, default undead.full, takes damage until dust\n\
                 outcome dust { final }\noutcome held\naction turn { otherwise held }";
    let (rules, encounter) = compiled(spare, "{ hp = 0 }, { full = 0 }, { hp = 1 }");
    let odds = rules.odds(&encounter, &Request::default()).unwrap();
    let gone: Vec<bool> = odds.undead.iter().map(|creature| creature.already.is_some()).collect();
    assert_eq!(gone, [true, true, false]);
    let (folder, job) = ours(&format!("{health}\naction turn {{ otherwise held }}"));
    folder.piping(&format!("play {job}"), "set undead hp 0\nturn").ok().says("already dust");
}

#[test]
fn real_dice_are_asked_for_as_declared_and_only_if_they_can_be_needed() {
    let asked = |undead: &str, totals: &str| {
        let command = format!("play ose --real-dice --caster 'level 2' --vs '{undead}'");
        let ran = Folder::new().piping(&command, &format!("turn\n{totals}")).ok();
        let questions = ran.stdout.lines().filter(|line| line.contains("your 2d6?"));
        questions.map(|line| line.starts_with("check")).collect::<Vec<_>>()
    };
    // Skeletons come first and need no check, but the ghouls after them do.
    assert_eq!(asked("2 skeletons, 2 ghouls", "9\n4"), [true, false]);
    assert_eq!(asked("2 skeletons", "4"), [false]);
    assert_eq!(asked("2 ghouls", "2"), [true]);
}

/// Linux lists a process's threads.
#[cfg(target_os = "linux")]
#[test]
fn a_sample_takes_as_many_threads_as_it_is_told_to() {
    let folder = Folder::with_examples();
    let mut endless = folder.command(&format!("odds {GHOULS} --trials 10000000000"));
    let mut child = endless.env("RAYON_NUM_THREADS", "7").spawn().unwrap();
    let threads = || std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count();
    let has_seven = (0..6_000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        threads() == 7
    });
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(has_seven);
}

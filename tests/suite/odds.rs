//! `rebuke odds`.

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
    odds(&format!("{JANA} --roll check=13")).ok().says("check = 13");
    odds(&format!("{JANA} --roll check=19")).fails_with("impossible-roll");
    odds(&format!("{GHOULS} --roll check=13")).fails_with("bad-flag").says("rolled more than once");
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
        .says("200d1000kl100 has too many results")
        .says("--vs \"2 ghouls\"")
        .says("--trials 100000");
}

#[test]
fn csv_has_a_figure_a_row_and_no_formulas() {
    let ran =
        odds("ua --caster 'level 3, cha 12' --vs '\"=cmd()\" hd 4, cha 12' --format csv").ok();
    ran.says("figure,creature,outcome,count,value,method,margin")
        .says("chance,'=cmd(),frozen,,0.25,exact,")
        .says("count chance,,affected,1,0.5,exact,");
}

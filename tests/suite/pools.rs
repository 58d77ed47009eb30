//! Dice that are dropped, rerolled, exploded or counted, and questions about their faces.

use std::collections::BTreeMap;

use rebuke::{Encounter, NoFiles, Request, Ruleset, Source};

use crate::oracle::{Odometer, every_ending};
use crate::support::Folder;

/// Rules under which a lone undead is `hit` if `formula` comes to `wanted`, and takes it as damage.
fn rules(dice: &str, formula: &str) -> String {
    format!(
        "outcome hit\nlet wanted = 0\nroll pool = {dice} once\nlet asked = {formula}\n\
         action turn {{\n  rule equal: when asked is wanted then hit, deal asked damage\n  \
         otherwise unaffected, deal asked damage\n}}\n"
    )
}

/// Asserts that each value of `formula` has the chance that `by_hand` gives it, and no other has any.
#[track_caller]
fn assert_chances(dice: &str, formula: &str, by_hand: impl FnMut(&mut Odometer) -> i64) {
    let chances = every_ending(by_hand);
    let source = Source::new("rules", &rules(dice, formula));
    let most = *chances.keys().last().unwrap();
    let compile = |wanted: i64| {
        let rules = Ruleset::new(&source, &[format!("wanted={wanted}")], &NoFiles).unwrap();
        let fight = Source::new("fight", "caster.level = 2\nundead = [{ hd = 1 }]");
        let encounter = Encounter::new(&rules, &fight, &NoFiles).unwrap();
        (rules, encounter)
    };
    for wanted in (0..most.min(14)).chain(most - 2..=most + 1).filter(|&wanted| wanted >= 0) {
        let (rules, encounter) = compile(wanted);
        let exact = rules.fractions(&encounter, &Request::default()).unwrap();
        let exact = exact.undead[0].chance("hit").map(ToString::to_string);
        assert_eq!(exact, chances.get(&wanted).map(ToString::to_string), "{dice}: {wanted}");
        let near = rules.odds(&encounter, &Request::default()).unwrap();
        let near = near.undead[0].chance("hit").map_or(0.0, rebuke::Figure::to_f64);
        let chance = chances.get(&wanted).map_or(0.0, |chance| chance.to_f64().value());
        assert!((near - chance).abs() < 1e-12, "{dice}: {wanted}");
    }
    let (rules, encounter) = compile(0);
    let mut seen = BTreeMap::<i64, f64>::new();
    for seed in 0..400 {
        let attempt = rules.run(&encounter, &Request::default(), seed).unwrap();
        *seen.entry(attempt.undead[0].damage.to_string().parse().unwrap()).or_default() += 0.0025;
    }
    for (value, share) in seen {
        assert!((share - chances[&value].to_f64().value()).abs() < 0.09, "{dice}: {value}");
    }
}

fn sorted(mut faces: Vec<i64>) -> Vec<i64> {
    faces.sort_unstable();
    faces
}

fn rerolled(dice: &mut Odometer, sides: i64, again: impl Fn(i64) -> bool) -> i64 {
    let face = dice.die(sides);
    if again(face) { dice.die(sides) } else { face }
}

/// The faces of one die that shows `first`, and is thrown `depth` times at most.
fn exploded(dice: &mut Odometer, first: i64, sides: i64, depth: usize) -> Vec<i64> {
    let mut faces = vec![first];
    while faces.len() < depth && faces.last() == Some(&sides) {
        faces.push(dice.die(sides));
    }
    faces
}

fn exploded_total(dice: &mut Odometer, sides: i64, depth: usize) -> i64 {
    let first = dice.die(sides);
    exploded(dice, first, sides, depth).iter().sum()
}

#[test]
fn dice_are_dropped_and_kept() {
    for dice in ["4d6dl1", "4d6 drop lowest", "4d6k3", "4D6DL(caster.level - 1)"] {
        assert_chances(dice, "pool", |dice| sorted(dice.dice(4, 6))[1..].iter().sum());
    }
    assert_chances("2d20dh1", "pool", |dice| sorted(dice.dice(2, 20))[0]);
    assert_chances("3d4 drop highest 2", "pool", |dice| sorted(dice.dice(3, 4))[0]);
    assert_chances("2d4dl5", "pool", |_| 0);
}

#[test]
fn dice_are_rerolled_once() {
    let two = |again: fn(i64) -> bool| {
        move |dice: &mut Odometer| rerolled(dice, 6, again) + rerolled(dice, 6, again)
    };
    for dice in ["2d6ro<=2", "2d6ro<3", "2d6 reroll 2 or less", "2d6 reroll caster.level or lower"]
    {
        assert_chances(dice, "pool", two(|face| face <= 2));
    }
    assert_chances("2d6ro1", "pool", two(|face| face == 1));
    assert_chances("2d6ro>4", "pool", two(|face| face > 4));
    assert_chances("2d6ro<=9", "pool", two(|_| true));
    assert_chances("3d4ro1dl1", "pool", |dice| {
        sorted((0..3).map(|_| rerolled(dice, 4, |face| face == 1)).collect())[1..].iter().sum()
    });
    assert_chances("3d4kl2ro1", "pool", |dice| {
        sorted((0..3).map(|_| rerolled(dice, 4, |face| face == 1)).collect())[..2].iter().sum()
    });
}

/// The depths are the least at which `count / sides^depth` is under one in a billion.
#[test]
fn dice_explode_to_a_stated_depth() {
    assert_chances("d6!", "pool", |dice| exploded_total(dice, 6, 12));
    for dice in ["2d4!", "2d4 exploding"] {
        assert_chances(dice, "pool", |dice| {
            exploded_total(dice, 4, 16) + exploded_total(dice, 4, 16)
        });
    }
    assert_chances("2d2!", "pool", |dice| {
        exploded_total(dice, 2, 31) + exploded_total(dice, 2, 31)
    });
    assert_chances("2d3!kh1", "pool", |dice| {
        exploded_total(dice, 3, 20).max(exploded_total(dice, 3, 20))
    });
    assert_chances("d4ro1!", "pool", |dice| {
        let first = rerolled(dice, 4, |face| face == 1);
        exploded(dice, first, 4, 16).iter().sum()
    });
    assert_chances("d4", "if pool!=2 then 1 else 0", |dice| i64::from(dice.die(4) != 2));
}

#[test]
fn dice_are_counted() {
    let count = |faces: Vec<i64>, test: fn(i64) -> bool| {
        faces.into_iter().filter(|&face| test(face)).count() as i64
    };
    for dice in ["4d10cs>=7", "4d10cs>6", "4d10 count 7 or more"] {
        assert_chances(dice, "pool", |dice| count(dice.dice(4, 10), |face| face >= 7));
    }
    assert_chances("3d6cs=6", "pool", |dice| count(dice.dice(3, 6), |face| face == 6));
    assert_chances("3d6cs>6", "pool", |_| 0);
    assert_chances("3d6cs<=6", "pool", |_| 3);
    for (dice, test) in
        [("2d4!cs>=3", (|face| face >= 3) as fn(i64) -> bool), ("2d4!cs1", |face| face == 1)]
    {
        assert_chances(dice, "pool", |dice| {
            let mut one = || {
                let first = dice.die(4);
                count(exploded(dice, first, 4, 16), test)
            };
            one() + one()
        });
    }
}

#[test]
fn the_faces_of_a_roll_can_be_asked_about() {
    let sixes = |faces: &[i64]| faces.iter().filter(|&&face| face == 6).count() as i64;
    assert_chances("3d6", "showing(pool, 6)", |dice| sixes(&dice.dice(3, 6)));
    assert_chances("3d6 + 1", "highest_die(pool) + lowest_die(pool)", |dice| {
        let faces = sorted(dice.dice(3, 6));
        faces[0] + faces[2]
    });
    assert_chances("2d6 + 1", "if matching(pool) >= 2 then 2 * pool else pool", |dice| {
        let faces = dice.dice(2, 6);
        (faces[0] + faces[1] + 1) * if faces[0] == faces[1] { 2 } else { 1 }
    });
    assert_chances("3d6ro1kl2", "pool + showing(pool, 6)", |dice| {
        let faces = sorted((0..3).map(|_| rerolled(dice, 6, |face| face == 1)).collect());
        faces[0] + faces[1] + sixes(&faces)
    });
    assert_chances("4d6cs>=5", "pool + showing(pool, 6)", |dice| {
        let faces = dice.dice(4, 6);
        faces.iter().filter(|&&face| face >= 5).count() as i64 + sixes(&faces)
    });
    assert_chances("(caster.level - 2)d6", "highest_die(pool) + matching(pool)", |_| 0);
}

#[test]
fn real_dice_that_are_asked_about_are_given_one_by_one() {
    let folder = Folder::new();
    folder.write("rules.turn", rules("2d6 + 1", "if matching(pool) is 2 then 0 else pool"));
    let run = |rest: &str| {
        folder.rebuke(&format!("run rules.turn --caster 'level 1' --vs '1 HD' {rest}"))
    };
    run("--roll pool=4+4").ok().says("hit").says("4+4");
    let json = run("--roll pool=5+2 --json").ok().json();
    assert_eq!(json["undead"][0]["damage"], 8);
    run("--roll pool=8").fails_with("impossible-roll").complains("give each one's face");
    run("--roll pool=1+7").exits(1).complains("not 2 faces from 1 to 6");
}

#[test]
fn misused_dice_get_one_error_that_says_what_to_write() {
    for (dice, formula, advice) in [
        ("4d6dl1kh2", "pool", "keep one of them"),
        ("4d6kh3cs>=5", "pool", "showing(ROLL, 6)"),
        ("d1!", "pool", "a whole number from 2"),
        ("2d6!", "showing(pool, 6)", "count them instead"),
        ("d6 + d8", "matching(pool)", "a `roll` of its own"),
        ("2d6", "pool + matching(wanted)", "roll check = 2d6 once"),
        ("2d6", "showing(pool)", "showing(check, 6)"),
    ] {
        let problems = Ruleset::new(&Source::new("rules", &rules(dice, formula)), &[], &NoFiles);
        let [problem] = &problems.unwrap_err().0[..] else { panic!("{dice}, {formula}") };
        assert!(problem.help.as_ref().unwrap().contains(advice), "{problem:?}");
    }
}

#[test]
fn names_that_look_like_dice_or_questions_keep_their_meaning() {
    let own = "let d20roll = 3\nlet matching(a) = a + d20roll\n".to_owned()
        + &rules("d4", "matching(pool)");
    let folder = Folder::new();
    folder.write("rules.turn", &own);
    let output =
        folder.rebuke("run rules.turn --caster 'level 1' --vs '1 HD' --roll pool=2 --json");
    assert_eq!(output.ok().json()["undead"][0]["damage"], 5);
}

#[test]
fn dice_are_formatted_as_they_are_usually_written() {
    let tidy = [
        "4d6dl1",
        "4d6 drop lowest 2",
        "2d6ro<=2",
        "2d6 reroll 2 or less",
        "2d4!",
        "2d4 exploding",
        "5d10!cs>=caster.level",
        "5d10 count caster.level or more",
        "2d20k(caster.level)",
        "2d20 keep highest (caster.level)",
    ];
    let folder = Folder::new();
    for dice in tidy {
        folder.write("rules.turn", rules(&dice.replace(' ', "  "), "pool"));
        folder.rebuke("fmt rules.turn").ok();
        assert_eq!(folder.read("rules.turn"), rules(dice, "pool"));
    }
}

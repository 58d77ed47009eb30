//! Picked targets, several outcomes at once, options that come and go, and the caster as a subject.
//! Each rule is also played by hand with every face, which is what its odds must come to.

use std::collections::{BTreeMap, BTreeSet};

use dashu_ratio::RBig;
use rebuke::{Encounter, Figure, NoFiles, Odds, Request, Ruleset, Source};

use crate::oracle::{Odometer, every_ending};
use crate::support::Folder;

/// A creature's outcomes, and whether they count.
type Fared = (Vec<&'static str>, bool);

const SHARED: &str = "stat undead.side = whole number, default 0
    stat undead.tried = yes or no, default no
    stat caster.hp = whole number from 0, default 3, takes damage until down
    stat caster.faith = whole number from 0, default 2
    outcome hit { lasts 2 rounds }
    outcome slow { lasts 1 round }
    outcome grazed { no success }
    outcome down { final }
    outcome shaken { lasts 1 round }
    roll check = d3 for each undead\n";

/// Each creature's Hit Dice and side.
const UNDEAD: [(i64, i64); 4] = [(1, 0), (2, 1), (1, 1), (2, 0)];

/// How an attempt ends.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord, Debug)]
struct Played {
    /// Each creature's outcomes, and whether it counts as affected.
    undead: [(Vec<&'static str>, bool); 4],
    casters_damage: i64,
    casters_outcomes: Vec<&'static str>,
}

impl Played {
    fn give(&mut self, undead: usize, outcome: &'static str) {
        self.undead[undead].0.push(outcome);
        self.undead[undead].1 |= outcome != "grazed";
    }

    /// Whoever rolls above its Hit Dice is hit.
    fn trying(targets: impl IntoIterator<Item = usize>, dice: &mut Odometer) -> Self {
        let mut played = Self::default();
        for undead in targets {
            if dice.die(3) > UNDEAD[undead].0 {
                played.give(undead, "hit");
            }
        }
        played
    }
}

fn encounter() -> String {
    let undead = UNDEAD.iter().zip("ABCD".chars());
    let undead = undead
        .map(|((hd, side), name)| format!("{{ name = '{name}', hd = {hd}, side = {side} }},"));
    format!("caster.level = 2\nundead = [{}]", undead.collect::<String>())
}

/// Asserts that exact odds, a sample and played attempts all agree with `by_hand`.
#[track_caller]
fn assert_agree(rules: &str, request: &Request, by_hand: impl FnMut(&mut Odometer) -> Played) {
    let endings = every_ending(by_hand);
    let rules = Ruleset::new(&Source::new("rules", &format!("{SHARED}{rules}")), &[], &NoFiles);
    let rules = rules.unwrap_or_else(|problems| panic!("{problems}"));
    let encounter = Encounter::new(&rules, &Source::new("fight", &encounter()), &NoFiles).unwrap();
    assert_figures(&endings, &rules.fractions(&encounter, request).unwrap(), 0.0);
    assert_figures(&endings, &rules.odds(&encounter, request).unwrap(), 1e-12);
    assert_figures(&endings, &rules.sample(&encounter, request, 20_000, 1).unwrap(), 0.04);
    let possible: BTreeSet<_> = endings.keys().map(|played| played.undead.clone()).collect();
    for seed in 0..30 {
        let attempt = rules.run(&encounter, request, seed).unwrap();
        let undead = [0, 1, 2, 3].map(|index| {
            let creature = &attempt.undead[index];
            let names = creature.outcomes().map(rebuke::Word::as_str);
            (names.filter(|&name| name != "unaffected").collect(), creature.is_affected)
        });
        assert!(possible.contains(&undead), "{undead:?}");
    }
}

#[track_caller]
fn assert_figures(endings: &BTreeMap<Played, RBig>, odds: &Odds, margin: f64) {
    let agree = |found: Option<&Figure>, value: &dyn Fn(&Played) -> i64| {
        let terms = endings.iter().map(|(played, chance)| chance * RBig::from(value(played)));
        let wanted = terms.fold(RBig::ZERO, |sum, term| sum + term);
        if margin == 0.0 {
            assert_eq!(found.map_or("0".to_owned(), ToString::to_string), wanted.to_string());
        }
        let gap = found.map_or(0.0, Figure::to_f64) - wanted.to_f64().value();
        assert!(gap.abs() <= margin + 1e-15, "{found:?} is not {wanted}");
    };
    let how_many = |played: &Played, test: &dyn Fn(&Fared) -> bool| {
        played.undead.iter().filter(|creature| test(creature)).count()
    };
    for count in 0..=UNDEAD.len() {
        agree(odds.affected.get(count), &|it| (how_many(it, &|own| own.1) == count).into());
        for (name, chances) in &odds.counts {
            let has_it = |own: &(Vec<&str>, bool)| own.0.contains(&name.as_str());
            agree(chances.get(count), &|it| (how_many(it, &has_it) == count).into());
        }
    }
    for (index, creature) in odds.undead.iter().enumerate() {
        agree(creature.chance("unaffected"), &|it| it.undead[index].0.is_empty().into());
        for name in ["hit", "slow", "grazed"] {
            agree(creature.chance(name), &|it| it.undead[index].0.contains(&name).into());
        }
    }
    let hit_dice = |it: &Played| {
        it.undead.iter().zip(UNDEAD).map(|(own, (hd, _))| hd * i64::from(own.1)).sum()
    };
    agree(odds.hit_dice.as_ref(), &hit_dice);
    agree(odds.caster_damage.as_ref(), &|it| it.casters_damage);
    for name in ["down", "shaken"] {
        let found = odds.caster_outcomes.iter().find(|(own, _)| *own == name).map(|own| &own.1);
        agree(found, &|it| it.casters_outcomes.contains(&name).into());
    }
}

fn action(lines: &str) -> String {
    format!(
        "action turn {{\n{lines}\nrule beats: when check > undead.hd then hit\notherwise unaffected\n}}"
    )
}

#[test]
fn so_many_are_picked_in_order_or_by_name() {
    let two = action("pick up to caster.level\norder by undead.hd descending");
    assert_agree(&two, &Request::default(), |dice| Played::trying([1, 3], dice));
    assert_agree(&two, &Request::default().pick("C, D, A"), |dice| Played::trying([2, 3], dice));
    assert_agree(&two, &Request::default().pick("A"), |dice| Played::trying([0], dice));
    assert_agree(&action("pick 0"), &Request::default(), |_| Played::default());
}

#[test]
fn a_rolled_number_are_picked() {
    let rules = action("pick up to number\ntargets where undead.hd + undead.side < 3")
        + "\nroll number = d4 - 1 once";
    assert_agree(&rules, &Request::default(), |dice| {
        let number = dice.die(4) - 1;
        Played::trying([0, 2, 3].into_iter().take(number as usize), dice)
    });
    assert_agree(&rules, &Request::default().pick("D, B, A"), |dice| {
        let number = dice.die(4) - 1;
        Played::trying([3, 0].into_iter().take(number as usize), dice)
    });
}

#[test]
fn one_kind_is_picked() {
    let rules = action("pick one undead.side");
    assert_agree(&rules, &Request::default(), |dice| Played::trying([0, 3], dice));
    assert_agree(&rules, &Request::default().pick("C, A, B"), |dice| Played::trying([2, 1], dice));
    assert_agree(&action("pick 1 of one undead.side"), &Request::default(), |dice| {
        Played::trying([0], dice)
    });
}

#[test]
fn facts_are_about_those_who_were_picked() {
    let rules =
        "action turn { pick 2; rule all: when count(targets) is 2 then hit; otherwise slow }";
    assert_agree(rules, &Request::default(), |_| {
        let mut played = Played::default();
        played.give(0, "hit");
        played.give(1, "hit");
        played
    });
    let rules = "roll reach = d2 once\nroll number = d2 once\naction turn {
        targets where undead.hd <= reach
        pick up to number
        otherwise (if any(earlier) then slow else hit)
        afterwards strain: when count(earlier) is 2 then caster becomes shaken
    }";
    assert_agree(rules, &Request::default(), |dice| {
        let reach = dice.die(2);
        let targets = (0..4).filter(|&undead| UNDEAD[undead].0 <= reach).take(dice.die(2) as usize);
        let mut played = Played::default();
        for (undead, outcome) in targets.zip(["hit", "slow"]) {
            played.give(undead, outcome);
            played.casters_outcomes.extend(Some("shaken").filter(|_| outcome == "slow"));
        }
        played
    });
}

#[test]
fn a_rule_gives_several_outcomes_and_some_are_no_success() {
    let rules = "action turn {
        rule strong: when check is 3 and not any(earlier where outcome is slow)
          then hit and (if undead.hd is 1 then slow else unaffected) and grazed
        rule weak: when check is 2 then grazed
        rule odd: when undead.side is 1 then hit, no success
        otherwise unaffected
    }";
    assert_agree(rules, &Request::default(), |dice| {
        let mut played = Played::default();
        for (undead, (hd, side)) in UNDEAD.into_iter().enumerate() {
            let check = dice.die(3);
            if check == 3 && !played.undead.iter().any(|own| own.0.contains(&"slow")) {
                let outcomes = ["hit", "slow", "grazed"].into_iter();
                outcomes
                    .filter(|&it| it != "slow" || hd == 1)
                    .for_each(|it| played.give(undead, it));
            } else if check == 2 {
                played.give(undead, "grazed");
            } else if side == 1 {
                played.undead[undead].0.push("hit");
            }
        }
        played
    });
}

#[test]
fn an_option_is_on_offer_only_when_it_can_be_paid_for() {
    let rules = "budget points = 5 once
        choice buy = slay or scare or pass for each undead, default slay,
          slay when 2 * undead.hd < points, scare when undead.hd < points
        action turn {
          rule miss: when check is 1 or buy is pass then unaffected
          rule slain: when buy is slay then hit, spend undead.hd from points
          otherwise slow
          always effort: spend up to 1 from points
        }";
    for wish in ["slay", "scare"] {
        assert_agree(rules, &Request::default().choose(&format!("buy={wish}")), |dice| {
            let mut played = Played::default();
            let mut points = 5;
            for (undead, (hd, _)) in UNDEAD.into_iter().enumerate() {
                if dice.die(3) > 1 && hd < points {
                    let slays = wish == "slay" && 2 * hd < points;
                    played.give(undead, if slays { "hit" } else { "slow" });
                    points -= if slays { hd } else { 0 };
                }
                points = (points - 1).max(0);
            }
            played
        });
    }
    let folder = Folder::new();
    folder.write("rules.turn", format!("{SHARED}{rules}")).write("fight.toml", encounter());
    let fight = folder
        .piping("play rules.turn fight.toml", "roll check 2, 2, 2, 2\nturn\nslay\nscare\nslay\n");
    fight.complains("it must be `scare` or `pass`");
}

#[test]
fn rules_hurt_the_caster() {
    let rules = "roll sting = d2 once\naction turn {
        rule fumble: when check is 1 then unaffected, deal undead.hd damage to caster
        rule strain: when check is 2 and undead.side is 1 then hit, caster becomes shaken, spend 1 from caster.faith
        otherwise unaffected
        afterwards pride: when not any(earlier where outcome is hit) then deal sting - 1 damage to caster
    }";
    assert_agree(rules, &Request::default(), |dice| {
        let mut played = Played::default();
        for (undead, (hd, side)) in UNDEAD.into_iter().enumerate() {
            match dice.die(3) {
                1 => played.casters_damage += hd,
                2 if side == 1 => played.give(undead, "hit"),
                _ => {}
            }
        }
        if played.undead.iter().any(|own| own.1) {
            played.casters_outcomes = vec!["shaken"];
        } else {
            played.casters_damage += dice.die(2) - 1;
        }
        if played.casters_damage >= 3 {
            played.casters_outcomes = vec!["down"];
        }
        played
    });
    let folder = Folder::new();
    folder.write("rules.turn", format!("{SHARED}{rules}")).write("fight.toml", encounter());
    let play = |script: &str| folder.piping("play rules.turn fight.toml --json", script);
    let caster =
        play("roll check 1, 2, 2, 3\nturn\ndamage Caster 1\n").ok().json()["casters"][0].clone();
    assert_eq!((&caster["stats"]["hp"], &caster["stats"]["faith"]), (&1.into(), &0.into()));
    assert_eq!(caster["conditions"]["shaken"]["rounds_left"], 1);
    assert!(play("damage Caster 3\nturn\n").exits(1).stdout.contains("the caster is down"));
    let compared =
        folder.rebuke("compare rules.turn --hd 2 --levels 2 --measure caster_damage --format csv");
    compared.ok().says("caster_damage,1.16666");
}

#[test]
fn a_fight_takes_the_names_of_targets_only_where_the_rules_allow() {
    let folder = Folder::new();
    folder.write(
        "any.turn",
        SHARED.to_owned() + &action("pick any\nalways mark: set undead.tried to yes"),
    );
    folder.write("all.turn", SHARED.to_owned() + &action("")).write("fight.toml", encounter());
    let fight = folder
        .piping("play any.turn fight.toml --json", "roll check 1, 3\nturn on D and B\n")
        .ok()
        .json();
    assert_eq!(fight["attempts"][0]["order"], serde_json::json!([3, 1]));
    let tried: Vec<_> = (0..4).map(|at| fight["undead"][at]["stats"]["tried"] == true).collect();
    assert_eq!(tried, [false, true, false, true]);
    folder.rebuke("run any.turn fight.toml --pick A").ok().says("not picked");
    folder.rebuke("run any.turn fight.toml --pick Caster").fails_with("unknown-creature");
    folder.rebuke("odds all.turn fight.toml --pick A").exits(1).complains("`pick any`");
}

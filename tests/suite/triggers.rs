//! What happens by itself in a fight: saves each round, ties between outcomes, and the passing of time.

use rebuke::{Fight, FightRequest, Rules, Sides, Step, Workspace};
use serde_json::{Value as Json, json};

use crate::oracle::{Odometer, every_ending};
use crate::support::Folder;

const SPELL: &str = "roll save = d2 for each undead\nroll nerve = d2 once
    stat caster.blow = number, default 0, records damage
    outcome concentrating { lasts indefinitely }
    outcome held { lasts 3 rounds while caster is concentrating then dazed }
    outcome dazed { lasts 1 round }
    action turn { otherwise held; afterwards focus: caster becomes concentrating }
    action struggle each round {
      targets where undead is held by caster
      rule saved: when save is 2 then undead is no longer held
      otherwise unaffected
    }
    action falter on damage caster {
      require busy: caster is concentrating else \"not concentrating\"
      afterwards lapse: when nerve < caster.blow then caster is no longer concentrating
    }";

const CRYPT: &str = "caster = [{ name = 'Jo', level = 2 }, { name = 'Kim', level = 1 }]
    undead = [{ name = 'A', hd = 1 }, { name = 'B', hd = 2 }]";

fn begin(rules: &str, real_dice: bool) -> Fight {
    let mut workspace = Workspace::new();
    workspace.put("rules.turn", rules);
    workspace.put("crypt.toml", CRYPT);
    let request = FightRequest {
        rules: Rules { name: "rules.turn".into(), settings: Vec::new() },
        sides: Sides { file: Some("crypt.toml".into()), ..Sides::default() },
        real_dice,
        ..FightRequest::default()
    };
    workspace.fight(&request).unwrap_or_else(|problems| panic!("{problems}"))
}

/// What each undead carries, with the time that it has left.
fn carried(fight: &Json) -> Vec<String> {
    let of_creature = |creature: &Json| {
        let conditions = creature["conditions"].as_object().unwrap().iter();
        let conditions = conditions.map(|(name, own)| match own.get("days_left") {
            Some(days) => format!("{name} {days}d"),
            None => format!("{name} {}", own["rounds_left"]),
        });
        conditions.collect::<Vec<_>>().join(", ")
    };
    fight["undead"].as_array().unwrap().iter().map(of_creature).collect()
}

/// Asserts what the undead carry after each command.
#[track_caller]
fn assert_story(rules: &str, story: &[(&str, [&str; 2])]) {
    let mut fight = begin(rules, false);
    for (command, wanted) in story {
        fight.command(command).unwrap_or_else(|problems| panic!("{command}: {problems}"));
        assert_eq!(carried(&json!(fight)), wanted, "after `{command}`");
    }
}

#[test]
fn a_spell_that_is_played_with_every_face_goes_as_it_does_by_hand() {
    let script = ["turn", "next", "damage Kim 2", "damage Jo 2", "next", "next", "next"];
    let played = every_ending(|dice| {
        let mut fight = begin(SPELL, true);
        let after = |command| {
            let mut step = fight.command(command).unwrap();
            while let Step::Asks(_) = step {
                step = fight.answer(&dice.die(2).to_string()).unwrap();
            }
            carried(&json!(fight))
        };
        script.map(after)
    });
    let by_hand = every_ending(|dice: &mut Odometer| {
        // Each creature's outcome and its rounds left.
        let mut undead = [None; 2];
        script.map(|command| {
            let loses = command == "damage Jo 2" && dice.die(2) < 2;
            for own in &mut undead {
                *own = match (command, *own) {
                    ("turn", _) => Some(("held", 3)),
                    ("next", Some(("held", 1))) => Some(("dazed", 1)),
                    ("next", Some(("held", left))) if dice.die(2) < 2 => Some(("held", left - 1)),
                    ("next", _) => None,
                    (_, Some(("held", _))) if loses => Some(("dazed", 1)),
                    (_, same) => same,
                };
            }
            let in_words =
                |own: Option<(&str, i32)>| own.map(|(name, left)| format!("{name} {left}"));
            undead.map(|own| in_words(own).unwrap_or_default()).to_vec()
        })
    });
    assert_eq!(played, by_hand);
    assert!(played.len() > 10);
}

#[test]
fn given_dice_serve_several_rounds_and_the_rest_wait() {
    let story = [
        ("turn", ["held 3", "held 3"]),
        ("roll save 1, 1, 2, 1, 2, 1", ["held 3", "held 3"]),
        ("next 2 rounds", ["", "held 1"]),
        ("turn as Kim", ["held 3", "held 3"]),
        ("roll save 1, 2", ["held 3", "held 3"]),
        ("next", ["held 2", ""]),
        ("undo", ["held 3", "held 3"]),
        ("clear Jo concentrating", ["held 3", "held 3"]),
        ("clear Kim concentrating", ["dazed 1", "dazed 1"]),
    ];
    assert_story(SPELL, &story);
}

#[test]
fn an_event_knows_who_did_it_and_to_whom() {
    let rules = "outcome turned { lasts 9 rounds; broken by attack by caster }
        outcome angry { lasts 8 rounds }\noutcome burnt { lasts 7 rounds }\noutcome stirred { lasts 6 rounds }
        outcome praying { lasts indefinitely; broken by curse by caster }
        outcome calm { lasts while caster is praying }
        action turn { otherwise turned }
        action pray { otherwise calm; afterwards begin: caster becomes praying }
        action smite { pick 1; otherwise unaffected, deal 1 }
        action anger on poke by caster { otherwise angry }
        action burn on attack caster by undead { otherwise burnt }
        action stir on damage { otherwise stirred, deal 1 }";
    let story = [
        ("turn as Kim", ["turned 9", "turned 9"]),
        ("attack A", ["turned 9", "turned 9"]),
        ("attack A by Jo", ["turned 9", "turned 9"]),
        ("attack all by Kim", ["", ""]),
        ("poke A", ["", ""]),
        ("poke A by Jo", ["angry 8", ""]),
        ("attack Jo", ["angry 8", ""]),
        ("attack Jo by B", ["angry 8", "burnt 7"]),
        ("smite B", ["angry 8", "burnt 7, stirred 6"]),
        ("new day", ["", ""]),
        ("pray", ["calm null", "calm null"]),
        ("curse A by Kim", ["calm null", "calm null"]),
        ("curse Jo", ["calm null", "calm null"]),
        ("curse A by Jo", ["", ""]),
    ];
    assert_story(rules, &story);
}

#[test]
fn no_creature_is_tried_twice_for_one_round_and_it_is_nobodys_turn() {
    let rules = "stat undead.marks = whole number, default 0
        outcome frozen { lasts until next turn }\noutcome marked { lasts undead.marks + 1 rounds }
        action tick each round { otherwise marked, set undead.marks to undead.marks + 1 }
        action turn { otherwise frozen }";
    let story = [
        ("do", ["frozen 1", "frozen 1"]),
        ("next", ["frozen 0, marked 1", "frozen 0, marked 1"]),
        ("next", ["marked 2", "marked 2"]),
        ("new day", ["", ""]),
    ];
    assert_story(rules, &story);
}

const CONTROL: &str = "unit turn = 10 rounds\nunit week = 7 days\nroll flight = d2 + 3 once
    outcome bound { lasts 1 week then held }
    outcome held { lasts caster.level turns then fled }
    outcome fled { lasts flight rounds }
    action turn { otherwise (if undead.hd is 1 then bound else held) }";

#[test]
fn days_and_rounds_are_counted_apart() {
    let story = [
        ("roll flight 2", ["", ""]),
        ("turn", ["bound 7d", "held 20"]),
        ("next 1 turn", ["bound 7d", "held 10"]),
        ("next 11", ["bound 7d", "fled 4"]),
        ("mark B held for 3 turns", ["bound 7d", "held 30, fled 4"]),
        ("next six days", ["bound 1d", ""]),
        ("new day", ["held 20", ""]),
    ];
    assert_story(CONTROL, &story);
    let refusal = begin(CONTROL, false).command("mark A bound for 3 rounds").err().unwrap();
    assert!(refusal.to_string().contains("counted in days"), "{refusal}");
}

#[test]
fn a_day_of_so_many_rounds_passes_as_those_rounds_would() {
    for day in 1..=30 {
        let rules = format!("{CONTROL}\nunit day = {day} rounds");
        let after = |commands: &[&str]| {
            let mut fight = begin(&rules, false);
            for command in ["roll flight 2", "turn"].iter().chain(commands) {
                fight.command(command).unwrap();
            }
            carried(&json!(fight))
        };
        assert_eq!(after(&["new day"]), after(&vec!["next"; day]), "{day}");
    }
}

#[test]
fn a_saved_fight_goes_on_as_an_unbroken_one_would() {
    for rules in [SPELL, CONTROL] {
        let folder = Folder::new();
        folder.write("rules.turn", rules).write("crypt.toml", CRYPT);
        for seed in 0..4 {
            let play = |rest: &str, script| {
                folder.piping(&format!("play {rest} --json"), script).ok().json()
            };
            let start = format!("rules.turn crypt.toml --seed {seed}");
            let unbroken = play(&start, "turn\nnext\nnext\nnext 19\n");
            play(&format!("{start} --save saved.toml"), "turn\nnext\n");
            let resumed = play("saved.toml", "next\nnext 19\n");
            assert_eq!(resumed["undead"], unbroken["undead"]);
        }
    }
}

#[test]
fn a_house_rule_can_stop_an_action_from_happening_by_itself() {
    let folder = Folder::new();
    folder.write("manual.turn", "extends pf1e\nchange action round_save on nothing {}");
    let after = |rules: &str| {
        let command = format!("play {rules} --caster 'level 1, cha 10' --vs ghoul --json");
        carried(&folder.piping(&command, "roll save 1\nturn\nroll save 20\nnext\n").ok().json())
    };
    assert_eq!(after("pf1e"), [""]);
    assert_eq!(after("manual.turn"), ["turned 9"]);
}

#[test]
fn what_is_added_builds_up_to_the_stats_limit_and_damage_stops_at_its_least() {
    let rules = "stat caster.stress = whole number from 0 to 9, default 0
        stat caster.hp = whole number from 1, default 4, takes damage until out
        outcome out { lasts indefinitely }
        roll strain = d2 for each undead
        action turn {
          otherwise unaffected, add strain to caster.stress, deal strain damage to caster
          afterwards effort: add 1 to caster.stress
          afterwards more: add 2 to caster.stress
        }
        example \"twice\" {
          caster level 1
          undead 2 x hd 1
          roll strain 1, 1
          turn
          expect caster.stress 5
          expect caster is not out
          roll strain 1, 2
          turn
          expect caster.stress 9
          expect caster.hp 1
          expect caster is out
        }";
    let folder = Folder::new();
    folder.write("rules.turn", rules).rebuke("check rules.turn").ok().says("1 example");
    let odds = "odds rules.turn --caster 'level 1' --vs '2 x hd 1'";
    folder.rebuke(odds).ok().says("75%");
}

#[test]
fn the_outcome_for_having_no_hit_points_outlasts_its_tie() {
    let rules = "stat undead.life = number from 0, default 3, takes damage until down
        outcome praying { lasts indefinitely }
        outcome dazed { lasts while caster is praying }
        outcome down { lasts while caster is praying then dazed }
        action turn { otherwise unaffected }";
    let folder = Folder::new();
    folder.write("rules.turn", rules);
    let play = "play rules.turn --caster 'level 1' --vs 'hd 1' --json";
    let fight = folder.piping(play, "damage all 5\nnext").ok().json();
    let carried = fight["undead"][0]["conditions"].as_object().unwrap();
    assert_eq!(carried.keys().collect::<Vec<_>>(), ["down"]);
}

#[test]
fn an_undone_attempt_is_left_out_after_an_action_that_happened_by_itself() {
    let rules = "action turn { otherwise unaffected }
        action linger each round { otherwise unaffected }";
    let folder = Folder::new();
    folder.write("rules.turn", rules);
    for (ending, attempts) in [("undo", 1), ("undo\nredo", 2), ("undo\nnext\nturn\nturn", 3)] {
        let play = "play rules.turn --caster 'level 1' --vs 'hd 1' --json";
        let fight = folder.piping(play, &format!("turn\nnext\nturn\n{ending}")).ok().json();
        assert_eq!(fight["attempts"].as_array().unwrap().len(), attempts, "{ending}");
    }
}

#[test]
fn why_explains_an_action_that_happened_by_itself() {
    let fight = "play pf1e --caster 'level 5, cha 16' --vs '2 skeletons, 3 ghouls'";
    let script = "roll save 1, 1, 20, 1, 1\nturn\nroll save 19, 2\nnext\nwhy";
    let ran = Folder::new().piping(fight, script).ok();
    let why = ran.stdout.rsplit("> why").next().unwrap();
    let summaries: Vec<&str> = why.lines().filter(|line| line.starts_with(['G', 'S'])).collect();
    assert_eq!(summaries, ["Ghoul 2: freed", "Ghoul 3: unaffected"], "{why}");
    assert!(why.contains("round save:") && why.contains("save: rolled 19 on d20"), "{why}");
}

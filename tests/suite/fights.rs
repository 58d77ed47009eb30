//! `rebuke play` and `--save`.

use serde_json::{Value as Json, json};

use crate::support::Folder;

const GHOULS: &str = "ua examples/encounters/ghouls.toml";
const PRIESTS: &str = "ua examples/encounters/two-priests.toml";
const OPENING: &str = "roll check 12, 6, 16\nchoose press hold\nturn\n";

fn play(arguments: &str, script: &str) -> Json {
    Folder::with_examples().piping(&format!("play {arguments} --seed 1 --json"), script).ok().json()
}

/// What each undead carries.
fn carried(fight: &Json) -> Vec<String> {
    let names = |creature: &Json| {
        creature["conditions"].as_object().unwrap().keys().cloned().collect::<Vec<_>>().join("+")
    };
    fight["undead"].as_array().unwrap().iter().map(names).collect()
}

#[test]
fn concentration_holds_for_ten_rounds_and_an_attack_breaks_it() {
    assert_eq!(
        carried(&play(GHOULS, &format!("{OPENING}next\nconcentrate"))),
        ["frozen", "", "frozen", ""]
    );
    let mut script = format!("{OPENING}attack Ghoul 1\n");
    for _ in 1..=10 {
        script += "next\nconcentrate\n";
        assert_eq!(carried(&play(GHOULS, &script)), ["", "", "frozen", ""]);
    }
    let after = play(GHOULS, &format!("{script}next\nconcentrate"));
    assert_eq!(carried(&after), [""; 4]);
    assert_eq!(after["casters"][0]["stats"]["attempts_left"], 3);
}

#[test]
fn a_missed_round_ends_the_hold_and_distance_does_not() {
    assert_eq!(carried(&play(GHOULS, &format!("{OPENING}next\nnext\nconcentrate"))), [""; 4]);
    let moved =
        play(GHOULS, &format!("{OPENING}move ghouls to 500 ft\ndamage Ghoul 3\nnext\nconcentrate"));
    assert_eq!(carried(&moved), ["frozen", "", "", ""]);
}

#[test]
fn a_caster_concentrates_only_on_its_own() {
    let script = "roll check 10, 1, 1\nturn as Jana\nnext\nconcentrate as Morg\n";
    let fight = play(PRIESTS, script);
    assert_eq!(fight["attempts"][1]["undead"][0]["outcome"], "unaffected");
    assert_eq!(carried(&fight), ["frozen", "", ""]);
}

#[test]
fn a_second_attempt_meets_the_ghast_at_dc_19() {
    let script = format!("{OPENING}mark ghouls destroyed\nnext\ndice ask\nturn\n15\n");
    let ran = Folder::with_examples().piping(&format!("play {GHOULS}"), &script).ok();
    ran.says("Ghast, Turn DC 19: your d20? 15").says("Ghast frozen");
}

#[test]
fn a_bolstered_ghoul_is_dc_17_however_often_and_for_ten_rounds() {
    let once = "roll check 20, 1, 1\nbolster as Morg\n";
    for (script, dc) in [
        (once.to_owned(), 17),
        (once.repeat(2), 17),
        (format!("{once}next 9 rounds\n"), 17),
        (format!("{once}next 10\n"), 15),
    ] {
        let script =
            format!("{script}mark Ghoul 2, Ghoul 3 destroyed\ndice ask\nturn as Jana\n1\n");
        Folder::with_examples()
            .piping(&format!("play {PRIESTS}"), &script)
            .ok()
            .says(&format!("Ghoul 1, Turn DC {dc}: your d20?"));
    }
}

#[test]
fn a_dispel_adds_the_turners_charisma() {
    // DC 15 + 3, beaten by 5 with level 5 and +2, needs a 16.
    let fight = play(
        PRIESTS,
        "roll check 20, 20, 1\nturn as Jana\nnext\nroll check 15, 16\ndispel as Morg",
    );
    assert_eq!(carried(&fight), ["turned", "", ""]);
    assert_eq!(
        fight["undead"][0]["conditions"]["turned"],
        json!({"rounds_left": 9, "by": "Jana", "turner_charisma": 3})
    );
}

#[test]
fn an_encounter_can_state_conditions() {
    let folder = Folder::new();
    let fight = |condition: &str| {
        format!(
            "[caster]\nlevel = 3\ncharisma = 12\nenergy = 'negative'\n[[undead]]\nkind = 'ghoul'\n{condition}"
        )
    };
    folder.write("e.toml", fight("conditions.turned = { turner_charisma = 3 }\nconditions.bolstered = { rounds_left = 2 }"));
    folder
        .piping("play ua e.toml", "")
        .ok()
        .says("turned (10 rounds left, turner charisma 3); bolstered (2 rounds left)");
    folder.rebuke("run ua e.toml --action dispel").ok().says("+ 3 (turner charisma) = 20");
    folder
        .write("e.toml", fight("conditions.turned = {}"))
        .rebuke("run ua e.toml --action dispel")
        .fails_with("missing-stat")
        .complains("turner_charisma");
    assert_eq!(
        folder
            .write("e.toml", fight("conditions.frozen = {}"))
            .rebuke("run ua e.toml --action concentrate --json")
            .outcomes(),
        ["frozen"]
    );
}

#[test]
fn the_last_attempt_of_the_day() {
    let script = format!("{}turn\nconcentrate\nnew day\nturn\n", "turn\n".repeat(4));
    let ran = Folder::with_examples()
        .piping(&format!("play {GHOULS} --json"), &script)
        .fails_with("refused")
        .says("no turning attempts are left today");
    let fight = ran.json();
    assert_eq!(
        (
            fight["attempts"].as_array().unwrap().len(),
            fight["diagnostics"].as_array().unwrap().len()
        ),
        (6, 1)
    );
    assert_eq!(fight["casters"][0]["stats"]["attempts_left"], 3);
}

#[test]
fn a_choice_is_asked_only_when_it_arises() {
    let folder = Folder::with_examples();
    let ran =
        folder.piping(&format!("play {GHOULS} --real-dice"), "turn\n12\n6\n16\nhold\nstatus").ok();
    assert_eq!(ran.stdout.matches("drive_off or hold?").count(), 1);
    ran.says("Ghoul 3 distance 20 frozen (until Aldric's next turn");
    assert_eq!(
        carried(&play(GHOULS, "roll check 20, 20\nturn\nnext")),
        ["turned", "turned", "", ""]
    );
}

#[test]
fn a_mistyped_command_is_explained_and_changes_nothing() {
    let before = play(GHOULS, OPENING);
    for (command, words) in [
        ("atack Ghoul 1", "did you mean `attack`?"),
        ("attack Ghoul", "which `Ghoul`?"),
        ("attack Ghoul 1, Gast", "did you mean `Ghast`?"),
        ("attack Ghoul 9", "Ghoul 3"),
        ("move Ghoul 1 to far", "must be a number"),
        ("set Ghast charisma 0", "from 1 to 100"),
        ("mark Ghast frozn", "did you mean `frozen`?"),
        ("next -1", "next [3 rounds]"),
        ("turn as Nobody", "no caster"),
        ("dispel", "negative energy"),
        ("roll check 12\nturn", "another value"),
        ("dice ask\nturn\n12\n21", "cannot show 21"),
        ("save", "name the file"),
    ] {
        let ran = Folder::with_examples()
            .piping(&format!("play {GHOULS} --seed 1 --json"), &format!("{OPENING}{command}"))
            .exits(1)
            .says(words);
        assert_eq!(
            [&ran.json()["undead"], &ran.json()["casters"]],
            [&before["undead"], &before["casters"]],
            "{command}"
        );
    }
}

#[test]
fn a_script_can_have_comments_blank_lines_and_any_line_ends() {
    let script = "\u{feff}# Round 1\n\nDICE ASK\nTurn  # at last\n12\n\n6\n16\nHold\n";
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(play(GHOULS, &script.replace('\n', end)), play(GHOULS, OPENING));
    }
}

#[test]
fn undo_takes_back_a_change_and_its_dice() {
    let script = "turn as Jana\nnext\nattack all\nturn as Morg\n";
    assert_eq!(
        play(PRIESTS, &format!("{script}new day\nundo\nundo\nundo\nattack all\nturn as Morg")),
        play(PRIESTS, script)
    );
}

#[test]
fn a_fight_saved_and_reopened_at_every_step_goes_on_the_same() {
    let steps = [
        "turn as Jana",
        "next",
        "concentrate as Jana",
        "bolster as Morg",
        "move Ghoul 2 to 45",
        "next",
        "dispel as Morg",
        "turn as Jana",
        "damage Ghoul 3",
        "next",
        "set Ghoul 1 hd 3+1",
        "set Ghoul 1 Hit Dice to 4+1",
        "concentrate as Jana",
        "turn as Morg",
        "next 7",
        "turn as Jana",
        "new day",
        "turn as Jana",
    ];
    let folder = Folder::with_examples();
    for seed in 1..=4 {
        let unbroken = folder
            .piping(&format!("play {PRIESTS} --seed {seed} --json"), &steps.join("\n"))
            .ok()
            .json();
        let (mut attempts, mut last) = (
            Vec::new(),
            folder
                .piping(&format!("play {PRIESTS} --seed {seed} --save fight.toml --json"), "")
                .ok()
                .json(),
        );
        for step in steps {
            last = folder.piping("play ua fight.toml --save fight.toml --json", step).ok().json();
            attempts.extend(last["attempts"].as_array().unwrap().clone());
        }
        last["attempts"] = attempts.into();
        assert_eq!(last, unbroken);
    }
}

#[test]
fn a_saved_change_is_made_again_only_if_another_came_after_it() {
    let folder = Folder::new();
    let saved = |arguments: &str| {
        folder.piping(&format!("play {arguments} --save f.toml"), "next").ok();
        let file: toml::Table = folder.read("f.toml").parse().unwrap();
        file["fight"]["set"].to_string()
    };
    saved("ua --caster 'level 3, cha 12' --vs ghoul --set dc=5");
    assert_eq!(saved("f.toml --set dc=5"), r#"["dc=5"]"#);
    assert_eq!(saved("f.toml --set dc=30"), r#"["dc=5", "dc=30"]"#);
    assert_eq!(saved("f.toml --set dc=5 --set dc=30"), r#"["dc=5", "dc=30"]"#);
    assert_eq!(saved("f.toml --set dc=5"), r#"["dc=5", "dc=30", "dc=5"]"#);
}

#[test]
fn rounds_that_add_up_to_a_day_are_still_rounds() {
    let folder = Folder::new();
    folder.write("ours.turn", "extends ua\nunit day = 10 rounds");
    let play = "play ours.turn --caster 'level 3, cha 12' --vs ghoul";
    folder.piping(play, "next 10").ok().says("Round 11");
}

#[test]
fn a_creature_is_not_moved_by_a_distance_as_if_to_it() {
    let play = "play ua --caster 'level 3, cha 12' --vs 'ghoul at 40'";
    Folder::new().piping(play, "move ghoul by 10").fails_with("bad-command");
}

#[test]
fn a_causer_who_is_nearly_a_caster_is_pointed_out() {
    let warnings = |by: &str| {
        let text = format!(
            "caster = {{ name = 'Jana Smith', level = 3, cha = 12 }}\n\
            undead = {{ kind = 'ghoul', conditions.turned = {{ by = '{by}' }} }}"
        );
        Folder::new().write("e.toml", text).rebuke("run ua e.toml").ok().stderr
    };
    assert!(warnings("Jana").contains("did you mean `Jana Smith`?"));
    assert_eq!(warnings("jana smith") + &warnings("Morg"), "");
}

#[test]
fn saving_finds_no_comment_in_curly_quotes() {
    let folder = Folder::new();
    folder.write(
        "e.toml",
        "[caster]\nlevel = 3\ncha = 9\n[undead]\nkind = ghoul\nname = “Ghoul #2”\n",
    );
    folder.piping("play ua e.toml --save e.toml", "next").ok();
    assert_eq!(folder.read("e.toml").matches('#').count(), 1);
}

#[test]
fn saving_keeps_comments_spellings_and_line_ends() {
    let folder = Folder::new();
    let written = "# The crypt\ncustom = ['lair']\n\n[caster] # ours\nLevel = 3 # for now\ncha = 12\n\n# The pack\n[[undead]]\nkind = 'ghoul'\n# all of them\ncount = 3 # or so\nlair = 'well'\nDistance = '10 ft' # close\n\n[[undead]]\nkind = 'wight'\n# held\nconditions.frozen = {} # by Jana\n\n# The end\n";
    folder.write("e.toml", written.replace('\n', "\r\n"));
    folder.piping("play ua e.toml --seed 1 --save e.toml", "attack Wight\nroll check 20, 1, 12, 1\nchoose press drive_off\nturn\nmove Ghoul 1 to 40").ok();
    let saved = folder.read("e.toml");
    assert_eq!(saved.matches('\n').count(), saved.matches("\r\n").count());
    for comment in written.lines().filter_map(|line| Some(&line[line.find('#')?..])) {
        assert!(saved.contains(comment), "{comment} is lost from\n{saved}");
    }
    insta::assert_snapshot!(saved.replace('\r', ""));
}

#[test]
fn any_form_of_encounter_can_be_saved() {
    let folder = Folder::new();
    folder.write("inline.toml", "# ours\ncaster = { level = 3, charisma = 12 }\n# theirs\nundead = [\n# pack\n{ kind = 'ghoul', count = 2, conditions = { bolstered = {} } }, # hungry\n]");
    folder.write("dotted.toml", "# ours\ncaster.level = 3\ncaster.charisma = 12\n# theirs\n[undead]\nkind = 'ghoul' # pack\ncount = 2\nconditions = ['bolstered'] # hungry");
    folder.write("sections.toml", "# ours\n[[Caster]]\nlevel = 3\ncharisma = 12\n# theirs\n[[UNDEAD]]\nkind = 'ghoul'\ncount = 2\n# pack\n[UNDEAD.conditions.bolstered]\nrounds_left = 10 # hungry");
    for input in [
        "inline.toml",
        "dotted.toml",
        "sections.toml",
        "--caster 'level 3, cha 12' --vs '2 ghouls is bolstered'",
    ] {
        folder
            .rebuke(&format!("run ua {input} --roll check=20 --save out/../saved.toml"))
            .fails_with("unwritable");
        folder.rebuke(&format!("run ua {input} --roll check=20 --save saved.toml")).ok();
        let fight = folder.piping("play ua saved.toml --json", "").ok().json();
        assert_eq!(
            carried(&fight),
            ["turned+bolstered", "bolstered"],
            "{}",
            folder.read("saved.toml")
        );
        assert_eq!(fight["casters"][0]["stats"]["attempts_left"], 3);
        let saved = folder.read("saved.toml");
        assert!(
            input.starts_with('-')
                || ["# ours", "# theirs", "# pack", "# hungry"]
                    .iter()
                    .all(|comment| saved.contains(comment)),
            "{saved}"
        );
    }
}

#[test]
fn a_failed_attempt_saves_nothing() {
    let folder = Folder::with_examples();
    folder
        .write("old.toml", "# precious")
        .rebuke(&format!("run {GHOULS} --roll check=12 --save old.toml"))
        .exits(1);
    assert_eq!(folder.read("old.toml"), "# precious");
}

#[test]
fn a_saved_fight_still_finds_its_bestiary() {
    let folder = Folder::new();
    folder.write("monsters/ours.csv", "name,hd,charisma\nBone Hound,2,6").write("saves/.keep", "");
    folder.rebuke("run ua --caster 'level 3, cha 12' --vs '2 bone hounds' --bestiary monsters/ours.csv --save saves/a.toml").ok();
    folder.rebuke("run ua saves/a.toml --save b.toml").ok();
    folder.rebuke("run ua b.toml").ok().says("Bone Hound 1");
}

#[test]
fn a_split_group_keeps_the_sections_under_it() {
    let folder = Folder::new();
    for sections in [
        "[undead.conditions]\nbolstered = {}",
        "[undead.conditions.bolstered]\n[undead.loot]\ngold = 3\n[[undead.loot.gems]]\nworth = 5",
    ] {
        folder.write("e.toml", format!("custom = ['loot']\n[caster]\nlevel = 3\ncharisma = 12\n[[undead]]\nkind = 'ghoul'\ncount = 2\n{sections}"));
        folder.rebuke("run ua e.toml --roll check=20 --save e.toml").ok();
        assert_eq!(
            carried(&folder.piping("play ua e.toml --json", "").ok().json()),
            ["turned+bolstered", "bolstered"]
        );
        assert_eq!(
            folder.read("e.toml").matches("worth = 5").count(),
            2 * sections.matches("worth").count()
        );
    }
}

#[test]
fn whatever_rules_change_is_the_same_after_reopening() {
    let folder = Folder::new();
    folder.write("monsters.csv", "name,hd,luck,tag\nImp,4+1*,3,12").write(
        "ours.turn",
        "bestiary \"monsters.csv\"
        stat undead.luck = whole number from 0, default 0, resets each day
        stat undead.tag = text
        outcome hit { lasts caster.level rounds; remembers label = undead.tag }
        action drain { otherwise hit, spend 1 from undead.hd, spend 1 from undead.luck }",
    );
    let start = "play ours.turn --caster 'level 2' --vs imp --seed 1 --json";
    for (script, luck) in [("drain", 2), ("drain\nnew day", 3)] {
        let unbroken = folder.piping(&format!("{start} --save e.toml"), script).ok().json();
        let stats = &unbroken["undead"][0]["stats"];
        assert_eq!(
            [&stats["hd"], &stats["hd_plus"], &stats["hd_stars"], &stats["luck"]],
            [3, 1, 1, luck]
        );
        assert_eq!(
            folder.piping("play ours.turn e.toml --json", "").ok().json()["undead"],
            unbroken["undead"]
        );
    }
}

#[test]
fn a_memory_follows_from_a_named_causer_and_is_never_guessed() {
    let folder = Folder::with_examples();
    let dispel = |mark: &str| {
        folder.piping(
            &format!("play {PRIESTS}"),
            &format!("{mark}\ndice ask\ndispel as Morg\n1\nstatus"),
        )
    };
    dispel("mark Ghoul 1 turned by Jana for 3 rounds")
        .ok()
        .says("Turn DC 18: your d20?")
        .says("turned by Jana (3 rounds left)");
    dispel("mark Ghoul 1 turned").fails_with("missing-stat");
}

#[test]
fn a_hold_ends_after_ten_runs_of_concentration() {
    let folder = Folder::new();
    folder
        .rebuke("run ua --caster 'level 3, cha 12' --vs ghoul --roll check=12 --save e.toml")
        .ok();
    let concentrate = |_| {
        folder
            .rebuke("run ua e.toml --action concentrate --save e.toml --json")
            .outcomes()
            .remove(0)
    };
    assert_eq!(
        (0..12).map(concentrate).collect::<Vec<_>>(),
        [vec!["frozen"; 10], vec!["freed", "unaffected"]].concat()
    );
}

#[test]
fn a_creatures_own_roll_is_asked_for_only_once_it_is_needed() {
    let rules = "extends ua\nroll burn = d6 for each undead\nroll hit = d20 for each undead\n\
        action smite {\n  rule burns: when hit >= 19 and burn >= 2 then destroyed\n  otherwise unaffected\n}";
    let folder = Folder::new();
    let play = "play r.turn --caster 'level 1' --vs '2 ghouls' --real-dice";
    folder.write("r.turn", rules).piping(play, "smite\n3\n19\n6").ok().says(" destroyed");
}

#[test]
fn the_status_of_a_horde_joins_all_that_are_alike() {
    let play = "play srd51 --caster 'level 2, wis 16' --vs '400 skeletons, wight' --seed 1";
    let ran = Folder::new().piping(play, "turn\nstatus").ok();
    let status: Vec<&str> = ran.stdout.rsplit("> status").next().unwrap().trim().lines().collect();
    assert_eq!(status.len(), 5, "{status:#?}");
    assert!(status[4].starts_with("Wight"), "{status:#?}");
}

const CRYPT: &str = "play srd35 --caster \"'Jana' level 3, cha 12\" --seed 1 \
    --vs \"12 skeletons at 20, 3 ghouls at 30, 2 mummies 'Bone Knight' at 40\"";

/// What the last command of `script` printed.
fn last_reply(arguments: &str, script: &str) -> String {
    let printed = Folder::with_examples().piping(arguments, script).ok().stdout;
    printed.rsplit_once("> ").unwrap().1.split_once('\n').unwrap().1.trim().to_owned()
}

#[test]
fn an_action_is_answered_in_two_lines_and_explained_on_request() {
    let fight = "play srd35 --caster \"'Jana' level 3, cha 10\" --vs '12 skeletons, 3 ghouls'";
    let turn = "roll check 10\nroll damage 4\nturn";
    assert_eq!(
        last_reply(fight, turn),
        "7 skeletons destroyed; 5 skeletons and 3 ghouls still up; Jana has 2 attempts left\n\
         Rolled 10 (check) and 4 (damage); destroyed: Skeleton 1-7"
    );
    let why = last_reply(fight, &format!("{turn}\nnext\nwhy"));
    assert!(why.starts_with("Skeleton 1-7: destroyed") && why.contains("rolled 4 on 2d6"), "{why}");
    assert!(last_reply(&format!("{fight} --working"), turn).ends_with(&why));
    Folder::new().piping(fight, &format!("{turn}\nundo\nwhy")).fails_with("bad-command");
}

#[test]
fn creatures_are_named_as_people_name_them() {
    for (who, meant) in [
        ("Skeleton 8-10", "Skeleton 8-10"),
        ("skeletons 1, 3 and 5–6", "Skeleton 1, 3 and 5-6"),
        ("Ghoul 1 and 3, 2 skeletons", "Ghoul 1 and 3 and Skeleton 1-2"),
        ("skel 12", "Skeleton 12"),
        ("ghoul two", "Ghoul 2"),
        ("the third ghoul", "Ghoul 3"),
        ("a ghoul", "Ghoul 1"),
        ("a dozen skeletons", "Skeleton 1-12"),
        ("11 x Skeleton", "Skeleton 1-11"),
        ("all the ghouls", "Ghoul 1-3"),
        ("knights", "Bone Knight 1-2"),
        ("bone kni 2", "Bone Knight 2"),
        ("jan", "Jana"),
    ] {
        assert_eq!(last_reply(CRYPT, &format!("attack {who}")), format!("{meant}: attacked"));
    }
    // A number after a plural is the amount.
    assert_eq!(last_reply(CRYPT, "damage ghouls 2"), "Ghoul 1-3: damaged");
    for nobody in
        ["Skeleton 11-13", "four ghouls", "0 ghouls", "ghoul", "sk", "Ghoul 1 and 9", "the"]
    {
        Folder::new().piping(CRYPT, &format!("attack {nobody}")).fails_with("unknown-creature");
    }
}

#[test]
fn kill_takes_those_that_are_still_up() {
    let script = "mark Ghoul 1 turned for 3 rounds\nkill a ghoul\nkill one ghoul";
    assert!(last_reply(CRYPT, script).starts_with("Ghoul 3: destroyed\n"));
    assert!(last_reply(CRYPT, &format!("{script}\nkill ghoul")).starts_with("Ghoul 1: destroyed"));
    assert!(last_reply(CRYPT, "kill all").ends_with("\nNo undead are left"));
    Folder::new().piping(CRYPT, "kill Ghoul 1\nkill Ghoul 1").fails_with("bad-command");
}

#[test]
fn a_rule_set_keeps_its_own_word_for_any_newer_command() {
    let folder = Folder::new();
    for word in ["kill", "add", "log", "why", "redo"] {
        folder.write("r.turn", format!("extends ose\naction {word} extends turn {{}}"));
        let script = format!("{word}\n/add zombie");
        let fight = folder.piping("play r.turn ghoul --level 9 --json", &script).ok().json();
        assert_eq!(fight["attempts"][0]["action"], word);
        assert_eq!(fight["undead"][1]["name"], "Zombie");
    }
}

#[test]
fn reinforcements_are_turned_saved_and_taken_back_like_the_rest() {
    let folder = Folder::with_examples();
    let script = format!("{OPENING}add 4 zombies at 30, a ghast at 5\nkill Zombie 2\n");
    let play_on = |file: &str, script: &str| {
        folder.piping(&format!("play ua {file} --seed 1 --json --save f.toml"), script).ok().json()
    };
    let whole = play_on("examples/encounters/ghouls.toml", &format!("{script}next\nturn"));
    let labels = whole["undead"].as_array().unwrap().iter().map(|each| each["label"].clone());
    assert_eq!(labels.skip(3).step_by(5).collect::<Vec<_>>(), ["Ghast 1", "Ghast 2"]);
    assert_eq!(whole["attempts"][1]["order"][0], 8);
    assert_eq!(whole["undead"][4]["stats"]["distance"], 30);
    play_on("examples/encounters/ghouls.toml", &script);
    assert_eq!(play_on("f.toml", "next\nturn")["undead"], whole["undead"]);
    assert_eq!(play(GHOULS, "add ghast\nundo"), play(GHOULS, ""));
    let refused = |line| folder.piping(&format!("play {GHOULS}"), line);
    refused("add 2 gouls").fails_with("unknown-kind");
    refused("add 9999999 ghouls").fails_with("too-large");
    refused("add").fails_with("bad-command");
}

#[test]
fn redo_follows_undo_and_the_log_has_what_stands() {
    let script = "turn\nkill Ghast\nnext\nturn\n";
    let again = format!("{script}undo\nundo\nundo\nundo\nredo\nredo\nredo\nredo");
    assert_eq!(play(GHOULS, &again), play(GHOULS, script));
    assert_eq!(play(GHOULS, "turn\nturn\nundo\nnext\nturn"), play(GHOULS, "turn\nnext\nturn"));
    Folder::new().piping(CRYPT, "next\nundo\nkill a ghoul\nredo").fails_with("bad-command");
    let log = last_reply(CRYPT, "attack Ghoul 1\nnext\nstatus\nattack Ghoul 2\nnext\nundo\nlog");
    let rows: Vec<&str> = log.lines().skip(1).collect();
    assert!(rows.len() == 3 && rows[2].starts_with("2 ") && rows[2].ends_with("Ghoul 2: attacked"));
}

#[test]
fn the_dice_prompt_takes_each_die_and_steps_back() {
    let real = "srd35 --caster 'level 3, cha 12' --vs '9 skeletons' --real-dice";
    let plain = play(real, "turn\n10\n3");
    for answers in [
        "10\n1+2",
        "10\n1 2",
        "10\n1, 2",
        "19\nundo\n10\n3",
        "undo\nturn\n10\n3",
        "19\nback\n10\n3",
    ] {
        assert_eq!(play(real, &format!("turn\n{answers}")), plain, "{answers}");
    }
    for word in ["quit", "exit"] {
        assert_eq!(play(real, &format!("turn\n10\n{word}\nnext")), play(real, ""));
    }
    let folder = Folder::new();
    for wrong in ["1 7", "1 1 1"] {
        let ran = folder.piping(&format!("play {real}"), &format!("turn\n10\n{wrong}"));
        ran.fails_with("impossible-roll");
    }
    folder.write("r.turn", "extends ose\nchange affected = 2d4!");
    let exploding = "play r.turn skeleton --level 9 --real-dice";
    folder.piping(exploding, "turn\n4 2 3").ok().says("9 (affected)");
    folder.piping(exploding, "turn\n4 2").fails_with("impossible-roll");
    // A script need not answer a choice.
    assert_eq!(play(GHOULS, "dice ask\nturn\n20\nhold\n20\nundo")["attempts"], json!([]));
}

#[test]
fn a_verb_in_a_script_is_a_command_unless_it_is_exactly_an_option() {
    let folder = Folder::new();
    let play = |option: &str, script: &str| {
        let rules = format!(
            "ruleset \"R\"\noutcome cowed\noutcome shaken\n\
             choice how = {option} or low once, default low\n\
             action turn {{\n  rule a: when how is low then cowed\n  otherwise shaken\n}}"
        );
        folder.write("r.turn", rules);
        let fight = folder.piping("play r.turn --level 1 --vs 'hd 1' --json", script).ok().json();
        let attempts = fight["attempts"].as_array().unwrap().iter();
        attempts.map(|attempt| attempt["undead"][0]["outcome"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(play("turned", "turn\nturn"), ["cowed", "cowed"]);
    assert_eq!(play("turned", "turn\nturne"), ["shaken"]);
    assert_eq!(play("logged", "turn\nlog"), ["cowed"]);
    assert_eq!(play("undone", "turn\nundo"), [""; 0]);
    assert_eq!(play("status", "turn\nstatus"), ["shaken"]);
}

#[test]
fn status_leaves_out_what_does_not_matter() {
    let status = |fight: &str| last_reply(&format!("play {fight}"), "status");
    let fallen = last_reply(CRYPT, "move Skeleton 1 to 5\nkill Skeleton 1-3\nstatus");
    assert!(fallen.lines().last().unwrap().starts_with("Skeleton 1-3 "), "{fallen}");
    assert!(!status("ose 'ghoul at 30' --level 2").contains("distance"));
    assert!(!status("srd51 ghoul --caster 'level 2, wis 12'").contains("legendary"));
    assert!(status("srd51 vampire --caster 'level 2, wis 12'").contains("3 legendary"));
    assert!(!status("srd35 ghoul --caster 'level 2, cha 12'").contains("greater"));
    assert!(status("srd35 ghoul --caster 'level 2, cha 12, sun domain'").contains("1 greater"));
}

#[test]
fn a_script_ends_at_a_line_that_is_too_long() {
    let script = format!("next\n#{}next\nnext\n", " ".repeat(1 << 20));
    let ran = Folder::with_examples().piping(&format!("play {GHOULS} --json"), &script);
    assert_eq!(ran.fails_with("too-large").complains("script line 2").json()["round"], 2);
}

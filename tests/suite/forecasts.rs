//! The odds of a whole fight, against `play` with every face and with many seeds.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rebuke::{
    Code, Encounter, Fight, FightRequest, ForecastRequest, NoFiles, Problems, Request, Rules,
    Ruleset, Sides, Source, Step, Wants, Workspace,
};
use serde_json::{Value as Json, json};

use crate::generator::{Failures, Generated};
use crate::oracle::Odometer;
use crate::support::Folder;

/// Rules, an encounter and a plan.
struct Case {
    workspace: Workspace<'static>,
    plan: Vec<String>,
    text: String,
}

/// By round, the chance of each count of each outcome on the undead, and of each outcome on a caster.
type Tallies = Vec<BTreeMap<String, RBig>>;

impl Case {
    fn new(rules: &str, encounter: &str, plan: &[&str]) -> Self {
        let mut workspace = Workspace::new();
        let files =
            [("rules.turn", rules), ("crypt.toml", encounter), ("plan.txt", &plan.join("\n"))];
        for (name, text) in &files {
            workspace.put(name, text);
        }
        let text = files.map(|(_, text)| text).join("\n\n");
        Self { workspace, plan: plan.iter().map(ToString::to_string).collect(), text }
    }

    fn setting() -> (Rules, Sides) {
        let rules = Rules { name: "rules.turn".into(), settings: Vec::new() };
        (rules, Sides { file: Some("crypt.toml".into()), ..Sides::default() })
    }

    fn fight(&self, real_dice: bool, seed: u64) -> Fight {
        let (rules, sides) = Self::setting();
        let request =
            FightRequest { rules, sides, real_dice, seed: Some(seed), ..FightRequest::default() };
        self.workspace.fight(&request).unwrap()
    }

    fn forecast(&self, trials: Option<u64>) -> Result<Tallies, Problems> {
        let (rules, sides) = Self::setting();
        let (plan, fractions) = (Some("plan.txt".to_owned()), trials.is_none());
        let request =
            ForecastRequest { rules, sides, plan, fractions, trials, ..ForecastRequest::default() };
        let odds = json!(self.workspace.forecast(&request)?.finish()?);
        let number = |figure: &Json| match figure.as_str() {
            Some(fraction) => fraction.parse().unwrap(),
            None => RBig::simplest_from_f64(figure.as_f64().unwrap()).unwrap(),
        };
        let tally =
            |round: &Json| {
                let mut tally = BTreeMap::new();
                for (outcome, chances) in round["counts"].as_object().unwrap() {
                    let each = chances.as_array().unwrap().iter().enumerate().skip(1);
                    tally.extend(
                        each.map(|(count, chance)| (format!("{count} {outcome}"), number(chance))),
                    );
                }
                for (at, caster) in round["casters"].as_array().unwrap().iter().enumerate() {
                    let each = caster["outcomes"].as_object().unwrap().iter();
                    tally.extend(each.map(|(outcome, chance)| {
                        (format!("caster {at} {outcome}"), number(chance))
                    }));
                }
                tally.retain(|_, chance| !chance.is_zero());
                tally
            };
        Ok(odds["rounds"].as_array().unwrap().iter().map(tally).collect())
    }

    /// Plays every face, unless that takes more than so many `plays` or the rules go wrong.
    fn brute_force(&self, mut plays: usize) -> Option<Tallies> {
        let mut standings =
            BTreeMap::from([(json!(self.fight(true, 0)).to_string(), (Vec::new(), RBig::ONE))]);
        let mut tallies = Vec::new();
        let mut look = |standings: &BTreeMap<String, (Vec<Vec<String>>, RBig)>| {
            let mut tally = BTreeMap::new();
            for (standing, (_, chance)) in standings {
                add_standing(&mut tally, &standing.parse().unwrap(), chance);
            }
            tallies.push(tally);
        };
        for command in &self.plan {
            if passes_time(command) {
                look(&standings);
            }
            for (history, so_far) in std::mem::take(&mut standings).into_values() {
                let mut fight = self.fight(true, 0);
                for lines in &history {
                    fight.command(&lines[0]).ok();
                    lines[1..].iter().for_each(|answer| drop(fight.answer(answer).unwrap()));
                }
                let mut dice = Odometer::default();
                loop {
                    plays = plays.checked_sub(1)?;
                    let before = fight.changes();
                    let (lines, chance) = play(&mut fight, command, &mut dice)?;
                    let way = ([&history[..], &[lines]].concat(), RBig::ZERO);
                    standings.entry(json!(fight).to_string()).or_insert(way).1 += chance * &so_far;
                    if fight.changes() > before {
                        fight.command("/undo").unwrap();
                    }
                    if !dice.advance() {
                        break;
                    }
                }
            }
        }
        look(&standings);
        Some(tallies)
    }

    /// Plays with so many seeds, unless the rules go wrong.
    fn by_seeds(&self, seeds: u64) -> Option<Tallies> {
        let rounds = 1 + self.plan.iter().filter(|command| passes_time(command)).count();
        let mut tallies = vec![BTreeMap::new(); rounds];
        let share = RBig::ONE / RBig::from(seeds);
        for seed in 0..seeds {
            let mut fight = self.fight(false, seed);
            let mut tallies = tallies.iter_mut();
            for command in &self.plan {
                if passes_time(command) {
                    add_standing(tallies.next()?, &json!(fight), &share);
                }
                play(&mut fight, command, &mut Odometer::default())?;
            }
            add_standing(tallies.next()?, &json!(fight), &share);
        }
        Some(tallies)
    }
}

fn passes_time(command: &str) -> bool {
    ["next", "new day"].contains(&command)
}

fn add_standing(tally: &mut BTreeMap<String, RBig>, standing: &Json, chance: &RBig) {
    let carried = |side: &str| {
        let creatures = standing[side].as_array().unwrap().iter().enumerate();
        creatures.flat_map(|(at, it)| {
            it["conditions"].as_object().unwrap().keys().map(move |name| (at, name))
        })
    };
    let mut counts = BTreeMap::<&String, usize>::new();
    carried("undead").for_each(|(_, outcome)| *counts.entry(outcome).or_default() += 1);
    let of_undead = counts.iter().map(|(outcome, count)| format!("{count} {outcome}"));
    for key in
        of_undead.chain(carried("casters").map(|(at, outcome)| format!("caster {at} {outcome}")))
    {
        *tally.entry(key).or_default() += chance;
    }
}

/// Plays a command with the usual choices. It gives what was typed, and the chance of those dice.
fn play(fight: &mut Fight, command: &str, dice: &mut Odometer) -> Option<(Vec<String>, RBig)> {
    let (mut lines, mut chance) = (vec![command.to_owned()], RBig::ONE);
    let mut step = fight.command(command);
    while let Ok(Step::Asks(question)) = step {
        let mut answer = String::new();
        if let Wants::Roll { dice: text, least, most, faces, .. } = question.wants {
            let totals = faces.is_none().then(|| totals(&text, least, most))?;
            let (total, own) = &totals[dice.die(totals.len() as i64) as usize - 1];
            (answer, chance) = (total.to_string(), chance * own);
        }
        step = fight.answer(&answer);
        lines.push(answer);
    }
    step.err().is_none_or(|problems| problems.0[0].code == Code::Refused).then_some((lines, chance))
}

/// Each total that some dice can show, with its chance.
fn totals(dice: &str, least: i64, most: i64) -> Vec<(i64, RBig)> {
    if let Some(sides) =
        dice.trim_start_matches('1').strip_prefix('d').and_then(|it| it.parse::<i64>().ok())
    {
        return (1..=sides).map(|face| (face, RBig::ONE / RBig::from(sides))).collect();
    }
    let rules = format!(
        "outcome hit\nroll it = {dice} once\naction turn {{ rule is_it: when it == undead.hd - 1 then hit; otherwise unaffected }}"
    );
    let rules = Ruleset::new(&Source::new("dice", &rules), &[], &NoFiles).unwrap();
    let undead: Vec<String> =
        (least..=most).map(|total| format!("{{ hd = {} }}", total + 1)).collect();
    let encounter =
        Source::new("totals", &format!("caster.level = 1\nundead = [{}]", undead.join(", ")));
    let odds = rules
        .fractions(&Encounter::new(&rules, &encounter, &NoFiles).unwrap(), &Request::default())
        .unwrap();
    let each = (least..).zip(&odds.undead);
    each.filter_map(|(total, it)| Some((total, it.chance("hit")?.to_string().parse().unwrap())))
        .collect()
}

/// Asserts that no chance in a sample of so many `trials` is further off than luck explains.
#[track_caller]
fn assert_near(sample: &Tallies, truth: &Tallies, trials: u64, text: &str) {
    assert_eq!(sample.len(), truth.len());
    for (round, (sample, truth)) in sample.iter().zip(truth).enumerate() {
        for key in sample.keys().chain(truth.keys()) {
            let [seen, real] =
                [sample, truth].map(|it| it.get(key).map_or(0.0, |it| it.to_f64().value()));
            let luck = 5.0 * (real * (1.0 - real) / trials as f64).sqrt() + 3.0 / trials as f64;
            assert!(
                (seen - real).abs() <= luck,
                "round {round}, {key}: {seen} is not {real}\n{text}"
            );
        }
    }
}

/// Small dice, with a budget, an order, facts, a hold, a tie, damage, picks and things that happen by themselves.
const BUSY: &str = "use hit_points
    stat undead.distance = number from 0, default 10
    stat caster.tries = whole number from 0, default 2, resets each day
    stat caster.hp = whole number from 0, default 3, takes damage until down
    roll check = d3 for each undead\nroll span = d2 once\nroll save = d2 for each undead
    budget power = 1 + span once
    outcome turned { lasts span rounds then shaken; broken by attack or move closer; remembers left = power }
    outcome shaken { lasts 1 round; no success }
    outcome held { lasts until next turn; broken by damage }
    outcome calm { lasts while caster is praying; broken by attack by caster }
    outcome praying { lasts indefinitely; broken by damage by caster }\noutcome down { lasts 1 day; ends praying }
    outcome destroyed { final }
    action turn {
      require able: caster.tries >= 1 and caster is not down else \"no\"
      targets where undead is not turned
      order by undead.distance
      rule big: when undead.hd > power then unaffected
      rule led: when check == 3 and count(undead where undead is turned) < 2 then turned, spend undead.hd from power
      rule hit: when check >= 2 or undead is shaken then held, spend undead.hd from power
      otherwise unaffected, deal 1 damage to caster
      afterwards tire: spend 1 from caster.tries
    }
    action hold { targets where undead is held by caster; otherwise held }
    action smite { pick up to 2; otherwise unaffected, deal save damage }
    action pray {
      rule soothed: when save == 2 and not any(undead where undead.hd > this.hd and undead is not calm) then calm
      otherwise unaffected
      afterwards begin: caster becomes praying
    }
    action rally each round {
      targets where undead is turned by caster
      rule back: when save > turned.left then undead is no longer turned
      otherwise unaffected
    }
    action falter on damage caster { afterwards lapse: when span == 1 then caster is no longer praying }
    action scorch on attack caster by undead { otherwise unaffected, deal 1 damage }";

const CRYPT: &str = "caster = [{ name = 'Jo', level = 2 }, { name = 'Kim', level = 1 }]
    undead = [{ name = 'Imp', hd = 1, hp = 2, count = 2 }, { name = 'Boss', hd = 2, hp = 3, distance = 5 }]";

fn some_plan<'a>(commands: &[&'a str], length: usize, seed: u64) -> Vec<&'a str> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let line = |_| if rng.random_bool(0.3) { "next" } else { *commands.choose(&mut rng).unwrap() };
    [commands[0]].into_iter().chain((1..length).map(line)).collect()
}

#[test]
fn any_plan_has_the_odds_of_playing_it_with_every_face() {
    let commands = [
        "turn",
        "turn as Kim",
        "hold",
        "hold as Kim",
        "smite",
        "smite Boss, imps",
        "pray",
        "pray as Kim",
        "new day",
        "attack Imp 1",
        "attack imps by Jo",
        "attack Jo by Boss",
        "damage Jo 1",
        "damage Imp 2 1",
        "move imps to 1",
        "mark Boss turned",
        "clear imps held",
        "add \"Imp\" hd 1 hp 1",
    ];
    let mut compared = 0;
    for seed in 0..seeds_or(14) {
        let case = Case::new(BUSY, CRYPT, &some_plan(&commands, 5, seed));
        let Some(truth) = case.brute_force(900) else { continue };
        assert_eq!(case.forecast(None).unwrap(), truth, "{:?}", case.plan);
        assert_near(&case.forecast(Some(2_000)).unwrap(), &truth, 2_000, &case.plan.join("\n"));
        compared += 1;
    }
    assert!(compared >= 5, "only {compared} plans were played out");
}

const STEALTH: &str = "use hit_points
    roll check = d3 for each undead
    outcome hit\noutcome destroyed { final }
    outcome hidden { lasts 10 rounds; broken by damage by caster }
    outcome calm { lasts while caster is hidden }
    action hide { otherwise calm; afterwards slip: caster becomes hidden }
    action turn { rule struck: when check == 3 then hit, deal 1 damage; otherwise unaffected }
    action snipe { otherwise hit, deal 1 damage; afterwards slip: caster becomes hidden }";

#[test]
fn a_blow_breaks_what_the_caster_who_deals_it_has() {
    for plan in [&["hide", "turn", "next", "turn as Kim"][..], &["hide", "snipe", "next", "turn"]] {
        let case = Case::new(STEALTH, CRYPT, plan);
        let truth = case.brute_force(2_000).unwrap();
        assert_eq!(truth[1]["caster 0 hidden"].to_string(), "8/27");
        assert_eq!(case.forecast(None).unwrap(), truth, "{plan:?}");
        assert_near(&case.forecast(Some(2_000)).unwrap(), &truth, 2_000, &case.text);
    }
}

#[test]
fn damage_that_turns_on_what_an_earlier_blow_broke_is_refused() {
    let held = "outcome held { lasts 2 rounds; broken by damage when caster is not hidden }";
    let case = Case::new(&format!("{STEALTH}\n{held}"), CRYPT, &["hide", "turn"]);
    assert_eq!(case.forecast(None).unwrap_err().0[0].code, Code::CannotDepend);
}

/// Asserts that a plan has the odds of playing it, and gives those of its last round.
#[track_caller]
fn at_the_end(rules: &str, plan: &[&str]) -> Vec<String> {
    let case =
        Case::new(&format!("use hit_points\noutcome destroyed {{ final }}\n{rules}"), CRYPT, plan);
    let mut truth = case.brute_force(2_000).unwrap();
    assert_eq!(case.forecast(None).unwrap(), truth);
    truth.pop().unwrap().iter().map(|(what, chance)| format!("{what}: {chance}")).collect()
}

#[test]
fn a_fallen_casters_aura_stops_but_saves_go_on_and_the_last_blow_is_answered() {
    let rules = "outcome slain { final }\noutcome held { lasts 9 rounds }
        stat caster.hp = whole number from 0, default 1, takes damage until slain
        action turn { pick up to 1; otherwise held }
        action struggle each round { targets where undead is held; otherwise undead is no longer held }
        action aura each round { targets where undead is not held; otherwise destroyed }";
    let fall = ["turn", "damage Jo 1", "damage Kim 1"];
    let slain = ["caster 0 slain: 1", "caster 1 slain: 1"];
    assert_eq!(at_the_end(rules, &[&fall[..], &["next", "next"]].concat()), slain);
    assert_eq!(at_the_end(rules, &["damage Jo 1", "next"])[0], "3 destroyed: 1");
    let calling =
        "action call each round { otherwise unaffected; afterwards toll: deal 1 damage to caster }";
    let fallen =
        at_the_end(&format!("{rules}\n{calling}"), &["damage Jo 1", "damage Kim 1", "next"]);
    assert_eq!(fallen, slain);
    let martyr = format!("{rules}\naction burst on damage caster {{ otherwise destroyed }}");
    assert_eq!(at_the_end(&martyr, &["damage Jo 1"])[0], "3 destroyed: 1");
}

#[test]
fn an_outcome_that_lasts_no_time_is_followed_at_once() {
    let rules = "roll span = d2 once
        outcome turned { lasts (span - 1) rounds then shaken }\noutcome shaken { lasts 5 rounds }
        action turn { otherwise turned; afterwards strain: caster becomes turned }";
    assert_eq!(at_the_end(rules, &["turn", "next"]), ["3 shaken: 1", "caster 0 shaken: 1"]);
    assert!(at_the_end(rules, &["turn"]).contains(&"3 shaken: 1/2".to_owned()));
}

#[test]
fn a_name_in_a_plan_passes_over_those_that_it_has_killed() {
    let rules = "outcome held { lasts 9 rounds }\naction turn { pick up to 1; otherwise held }";
    assert_eq!(at_the_end(rules, &["kill an imp", "kill an imp"]), ["2 destroyed: 1"]);
    assert_eq!(at_the_end(rules, &["kill Imp 1", "turn imp"]), ["1 destroyed: 1", "1 held: 1"]);
    assert_eq!(at_the_end(rules, &["damage an imp 5", "damage an imp 5"]), ["2 destroyed: 1"]);
    let slaying = "outcome held { lasts 9 rounds }\naction turn { otherwise destroyed }";
    assert_eq!(at_the_end(slaying, &["turn", "mark imps held"]), ["3 destroyed: 1"]);
    let more = ["kill Boss", "add \"Boss\" hd 2 hp 3", "kill a boss"];
    assert_eq!(at_the_end(rules, &more), ["2 destroyed: 1"]);
}

/// How many cases to try. `SEEDS` asks for a longer run.
fn seeds_or(usual: u64) -> u64 {
    std::env::var("SEEDS").map_or(usual, |seeds| seeds.parse().unwrap())
}

#[test]
fn generated_rules_have_the_odds_of_playing_them() {
    let (mut exact, mut near) = (0, 0);
    for seed in 0..seeds_or(16) {
        let generated = Generated::new(seed, Failures::Never);
        if generated.compiled().is_empty() {
            continue;
        }
        let probe = Case::new(&generated.rules, &generated.encounter, &[]);
        let actions: Vec<String> = probe
            .fight(false, 0)
            .view()
            .actions
            .iter()
            .map(|it| format!("do {}", it.name))
            .collect();
        let events = ["attack all", "damage all 1", "move all to 5", "new day", "attack caster"];
        let commands: Vec<&str> =
            actions.iter().chain(&actions).map(String::as_str).chain(events).collect();
        let case =
            Case::new(&generated.rules, &generated.encounter, &some_plan(&commands, 4, seed));
        let Ok(odds) = case.forecast(None) else { continue };
        if let Some(truth) = case.brute_force(600) {
            assert_eq!(odds, truth, "seed {seed}\n{}", case.text);
            exact += 1;
        } else if let Some(played) = case.by_seeds(40) {
            assert_near(&played, &odds, 40, &format!("seed {seed}\n{}", case.text));
            near += 1;
        }
    }
    assert!(exact >= 3 && exact + near >= 9, "{exact} were played out, and {near} with seeds");
}

#[test]
fn groups_of_random_size_have_the_odds_of_rolling_them() {
    let crypt = CRYPT.replace("count = 2", "count = '1d4-1'");
    let case = Case::new(
        BUSY,
        &crypt,
        &["turn", "next", "add d2 \"Rat\" hd 1 hp 1", "turn as Kim", "smite"],
    );
    assert_near(&case.by_seeds(300).unwrap(), &case.forecast(None).unwrap(), 300, "");
}

#[test]
fn a_cleric_who_keeps_trying_turns_a_skeleton() {
    let folder = Folder::new();
    let odds = folder
        .rebuke("odds ose --caster 'level 1' --vs skeleton --rounds 3 --fractions --json")
        .ok()
        .json();
    let turned: Vec<&Json> =
        odds["rounds"].as_array().unwrap().iter().map(|it| &it["affected"][1]).collect();
    assert_eq!(turned, ["7/12", "119/144", "1603/1728"]);
    folder
        .rebuke("odds ua --caster 'paladin, level 2, cha 12' --vs ghoul --rounds 2")
        .ok()
        .says("from 4th level");
}

#[test]
fn a_tactic_takes_the_first_action_that_has_a_target() {
    let folder = Folder::new();
    let odds = |flags| {
        let command = format!(
            "odds ua --caster 'level 3, cha 12' --vs ghoul --choose press=hold --fractions --json {flags}"
        );
        folder.rebuke(&command).ok().json()
    };
    let held = odds("--rounds 2 --action concentrate,turn");
    assert_eq!(held["rounds"][1]["affected"], json!(["1/4", "3/4"]));
    assert_eq!(held["rounds"][1]["actions"], json!({"turn": "3/2", "concentrate": "1/2"}));
    folder.write(
        "plan.txt",
        "\u{feff}Turn\r\n\r\nnext # a round\r\nconcentrate or turn\r\nstatus\r\n",
    );
    assert_eq!(odds("--plan plan.txt")["rounds"], held["rounds"]);
    folder
        .write("plan.txt", "# to do")
        .rebuke("odds ose --caster 'level 1' --vs ghoul --plan plan.txt")
        .fails_with("bad-command");
    folder
        .write("plan.txt", "turn\nundo")
        .rebuke("odds ose --caster 'level 1' --vs ghoul --plan plan.txt")
        .fails_with("bad-command");
}

#[test]
fn one_attempt_on_a_random_group_mixes_the_odds_of_each_size() {
    let folder = Folder::new();
    let odds = |undead: &str, flags: &str| {
        folder
            .rebuke(&format!("odds ua --caster 'level 3, cha 12' --vs '{undead}' --json {flags}"))
            .ok()
            .json()
    };
    let chance = |odds: &Json, count: usize| {
        odds["affected"][count].as_str().map_or(RBig::ZERO, |it| it.parse().unwrap())
    };
    let mixed = odds("2d2 ghouls, ghast", "--fractions");
    let sizes = [(2, 1), (3, 2), (4, 1)]
        .map(|(size, ways)| (odds(&format!("{size} ghouls, ghast"), "--fractions"), ways));
    let sampled = odds("2d2 ghouls, ghast", "--trials 40000 --seed 1");
    assert_eq!(mixed["affected"].as_array().unwrap().len(), 6);
    for count in 0..6 {
        let sum = sizes
            .iter()
            .fold(RBig::ZERO, |sum, (odds, ways)| sum + chance(odds, count) * RBig::from(*ways));
        assert_eq!(chance(&mixed, count), sum / RBig::from(4));
        assert!(
            (sampled["affected"][count].as_f64().unwrap() - chance(&mixed, count).to_f64().value())
                .abs()
                < 0.015
        );
    }
}

#[test]
fn a_random_group_is_rolled_once_and_saved_as_it_fell() {
    let folder = Folder::new();
    folder.write(
        "crypt.toml",
        "[caster]\nlevel = 1\n\n[[undead]]\nkind = 'skeleton'\nCount = '3D6'\n",
    );
    let size =
        |arguments: &str| folder.rebuke(arguments).ok().json()["undead"].as_array().unwrap().len();
    let sizes: Vec<usize> = (0..6)
        .map(|seed| size(&format!("run ose crypt.toml --seed {seed} --json --save {seed}.toml")))
        .collect();
    assert!(
        sizes.iter().all(|size| (3..=18).contains(size))
            && sizes.iter().any(|size| *size != sizes[0])
    );
    assert_eq!(size("run ose 0.toml --seed 3 --json"), sizes[0]);
    assert_eq!(size("play ose crypt.toml --seed 1 --json"), sizes[1]);
}

#[test]
fn a_comparison_goes_on_to_a_group_or_a_fight_until_the_change_shows() {
    let folder = Folder::new();
    let compare = |change: &str| {
        folder
            .write("ours.turn", format!("extends ose\n{change}"))
            .rebuke("compare ours.turn --levels 1-4")
            .ok()
    };
    compare("ruleset \"Ours\"").says("Nothing changed");
    compare("change action turn { order by undead.hd descending }")
        .says("are of a group")
        .says("arder");
    compare("change outcome turned { lasts 1 round }").says("are of a fight").says("arder");
    let json =
        folder.rebuke("compare ose --undead skeleton --levels 1 --rounds 2 --json").ok().json();
    assert!((json["rulesets"][0]["mean"].as_f64().unwrap() - 119.0 / 144.0).abs() < 1e-12);
}

#[test]
fn a_grid_takes_sums_any_stat_every_monster_and_equal_foes() {
    let folder = Folder::new();
    let rows = |flags: &str| {
        folder.rebuke(&format!("compare ua --json {flags}")).ok().json()["rulesets"][0]["undead"]
            .clone()
    };
    let values = |flags: &str| -> Vec<Option<f64>> {
        rows(flags)[0]["cells"]
            .as_array()
            .unwrap()
            .iter()
            .map(|cell| cell["value"].as_f64())
            .collect()
    };
    assert_eq!(
        values("--undead ghoul --levels 3 --caster 'cha 12' --measure 'frozen + 3 * turned'"),
        [Some(1.0)]
    );
    let at = |charisma| values(&format!("--undead ghoul --levels 3 --caster 'cha {charisma}'"))[0];
    assert_eq!(values("--undead ghoul --levels 3 --across cha=10,18"), [at(10), at(18)]);
    assert_eq!(
        values("--hd 2 --levels 1-3 --match hd").iter().map(Option::is_some).collect::<Vec<_>>(),
        [false, true, false]
    );
    assert!(rows("--undead all --levels 5").as_array().unwrap().len() > 20);
    folder
        .rebuke("compare ua --measure 'turned + destoyed'")
        .fails_with("bad-flag")
        .complains("destroyed");
    folder
        .rebuke("compare ua --vs '30 ghouls' --levels 3 --set check=200d1000kh100")
        .ok()
        .says("Sampled (≈)");
}

#[test]
fn a_report_says_when_it_leaves_groups_out() {
    let groups: Vec<String> = (1..=41).map(|feet| format!("skeleton at {feet}")).collect();
    let odds = format!("odds ua --caster 'level 1, cha 10' --vs '{}'", groups.join(", "));
    let report = Folder::new().rebuke(&format!("{odds} --rounds 1 --trials 10 --seed 1")).ok();
    report.says("Those are the first 40 groups");
}

#[test]
fn a_fight_is_sampled_however_many_states_an_attempt_has() {
    let folder = Folder::new();
    folder.write(
        "kinds.turn",
        "outcome hit { final }\nroll strength = d4 for each undead.hd
        roll vast = 200d1000kh100 once\nbudget power = strength for each undead.hd
        action turn {
          rule won: when vast > 0 and power >= 1 then hit, spend 1 from power
          otherwise unaffected
        }",
    );
    let kinds: String = (1..=10).map(|hd| format!("{{ hd = {hd} }},")).collect();
    folder.write("e.toml", format!("caster.level = 1\nundead = [{}]", kinds.repeat(4)));
    let odds = folder.rebuke("odds kinds.turn e.toml --rounds 2 --trials 500 --seed 1 --json");
    let rounds = odds.ok().json()["rounds"].clone();
    // Each kind loses d4 of its four, and then the lesser of d4 and those that are left.
    for (round, exact) in [(0, 25.0), (1, 37.5)] {
        let mean = rounds[round]["means"]["affected"].as_f64().unwrap();
        assert!((mean - exact).abs() < 0.7, "{mean}");
    }
}

#[test]
fn a_resumed_fight_rolls_its_reinforcements_as_an_unbroken_one_does() {
    let folder = Folder::new();
    let add = "add 1d100 zombies";
    let script = format!("kill Skeleton 1\nnext\nsave fight.toml\n{add}");
    let unbroken = folder.piping("play ose --level 3 --vs '2 skeletons' --seed 1", &script).ok();
    let joined = unbroken.stdout.lines().find(|line| line.contains("join")).unwrap();
    folder.piping("play fight.toml", add).ok().says(joined);
}

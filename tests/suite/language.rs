//! What the language's constructs mean.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rebuke::{Code, Encounter, Loader, NoFiles, Request, Ruleset, Source};

use crate::support::{Folder, Ran};

fn check(rules: &str) -> Ran {
    Folder::new().write("ours.turn", rules).rebuke("check ours.turn")
}

#[test]
fn this_is_the_creature_just_outside_the_nearest_brackets() {
    let rules = "let outranked = count(undead where any(undead where undead.hd > this.hd))
        let below = count(undead where undead.hd < this.hd and any(undead where undead.hd < this.hd))
        action turn { otherwise unaffected }
        example \"three sizes\" {
          caster level 1
          undead \"A\" hd 1, \"B\" hd 2, \"C\" hd 3
          expect outranked 2
          expect below 0, 0, 1
        }";
    check(rules).ok();
}

/// A formula written out in place, and the same with parts of it named by `let` lines.
struct Twins {
    inline: String,
    named: String,
}

/// A number about a creature. Only inside a fact's brackets can it mention `this`.
fn twins(
    random: &mut Xoshiro256PlusPlus,
    depth: u32,
    in_fact: bool,
    lets: &mut Vec<String>,
) -> Twins {
    let shape = if depth == 0 { 0 } else { random.random_range(1..6) };
    if shape == 0 {
        let leaf = ["undead.hd", "2", "this.hd"][random.random_range(0..2 + usize::from(in_fact))];
        return Twins { inline: leaf.into(), named: leaf.into() };
    }
    let inside = shape == 1 || shape == 2;
    let left = twins(random, depth - 1, inside || (in_fact && shape != 3), lets);
    let right = twins(random, depth - 1, inside || (in_fact && shape != 3), lets);
    let join = |a: &str, b: &str| match shape {
        1 => format!("count(undead where {a} > {b})"),
        2 => format!("total({a} among undead where {b} != this.hd)"),
        _ => format!("({a} + 2 * {b})"),
    };
    let inline = join(&left.inline, &right.inline);
    let name = format!("part_{}", lets.len());
    let (definition, named) = match shape {
        4 => (
            format!("{name}(a, b) = {}", join("a", "b")),
            format!("{name}({}, {})", left.named, right.named),
        ),
        5 => return Twins { inline, named: join(&left.named, &right.named) },
        _ => (format!("{name} = {}", join(&left.named, &right.named)), name),
    };
    lets.push(format!("let {definition}\n"));
    Twins { inline, named }
}

#[test]
fn writing_a_name_out_in_place_changes_nothing() {
    let undead =
        "caster = { level = 1 }\nundead = [{ hd = 1 }, { hd = 2 }, { hd = 3 }, { hd = 5 }]";
    for seed in 0..200 {
        let mut lets = Vec::new();
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let Twins { inline, named } = twins(random, 3, false, &mut lets);
        let rule = format!("rule same: when {inline} == {named} then same");
        let text = format!(
            "outcome same\n{}action turn {{ {rule}; otherwise unaffected }}",
            lets.concat()
        );
        let rules = Ruleset::new(&Source::new("ours", &text), &[], &NoFiles).unwrap();
        let encounter = Encounter::new(&rules, &Source::new("crypt", undead), &NoFiles).unwrap();
        let attempt = rules.run(&encounter, &Request::default(), 1).unwrap();
        assert!(attempt.undead.iter().all(|each| each.outcome == "same"), "{text}");
    }
}

#[test]
fn every_formula_of_a_rule_sees_the_budget_before_that_rule() {
    let rules = "outcome turned { lasts power rounds }
        outcome destroyed { final }
        stat undead.hp = whole number from 0, default 20, takes damage until destroyed
        budget power = 5 once
        action turn {
          rule hit: when power >= 2 then turned, spend 2 from power, deal power damage
          otherwise unaffected
        }
        example \"5, then 3\" {
          caster level 1
          undead \"A\" hd 1, \"B\" hd 1, \"C\" hd 1
          do turn
          expect turned, turned, unaffected
          expect undead.hp 15, 17, 20
          expect power 1
          next 3 rounds
          expect conditions turned, none, none
          next 2 rounds
          expect conditions none x 3
        }";
    check(rules).ok();
}

const PICK: &str = "bestiary ose
outcome turned
table needs (kind across) {
  | Kind  | Zombie | Wight |
  | Needs | 7      | 9     |
}
choice pick = zombie or OPTION once, default zombie
roll check = 2d6 once
action turn {
  rule hit: when undead.kind is pick and check >= needs[pick] then turned
  otherwise unaffected
}";

#[test]
fn an_option_that_is_a_slip_for_a_heading_is_reported() {
    let slip = check(&PICK.replace("OPTION", "wihgt")).fails_with("unknown-word");
    slip.complains("`wihgt` matches no heading of table `needs`")
        .complains("did you mean `wight`?");
    check(&PICK.replace("OPTION", "wight")).ok();
    // A rule that singles an option out shows that it is meant.
    check(&PICK.replace("OPTION", "fight").replace("when ", "when pick is not fight and ")).ok();
}

/// A loader that must not be asked.
struct Untouched;

impl Loader for Untouched {
    fn load(&self, path: &str, _: &Source) -> Result<Arc<Source>, String> {
        panic!("asked for {path}")
    }
}

#[test]
fn only_rule_files_are_asked_for() {
    for keyword in ["use", "extends"] {
        for path in ["../notes.txt", "/notes", "ours.turn.bak", ".turn", "ours.turn/..", "ours.csv"]
        {
            let source = Source::new("ours", &format!("{keyword} \"{path}\""));
            let problems = Ruleset::new(&source, &[], &Untouched).unwrap_err();
            assert_eq!(problems.0[0].code, Code::Unreadable, "{keyword} {path}");
        }
    }
    let folder = Folder::new();
    folder.write("Luck.TURN", "let luck = 1").write("ours.TSV", "name\thd\nHusk\t2\n");
    let rules =
        "extends \"ua\"\nuse \"Luck.TURN\"\nbestiary \"ours.TSV\"\nchange dc = original - luck";
    folder.write("ours.turn", rules).rebuke("check ours.turn").ok();
}

#[cfg(unix)]
#[test]
fn a_link_cannot_pass_another_file_off_as_rules() {
    let folder = Folder::new();
    folder.write("notes.txt", "my private diary").write("real.turn", "let luck = 1");
    for (target, link) in [("notes.txt", "a.turn"), ("notes.txt", "a.csv"), ("real.turn", "b.turn")]
    {
        std::os::unix::fs::symlink(folder.path(target), folder.path(link)).unwrap();
    }
    for line in ["use \"a.turn\"", "extends \"a.turn\"", "use \"notes.txt\""] {
        let ran =
            folder.write("ours.turn", line).rebuke("check ours.turn").fails_with("unreadable");
        assert!(!(ran.stderr + &ran.stdout).contains("diary"));
    }
    for name in ["a.csv", "notes.txt"] {
        folder.write("ours.turn", format!("extends ua\nbestiary \"{name}\""));
        let ran = folder.rebuke("bestiary ours.turn").fails_with("bad-bestiary");
        assert!(!(ran.stderr + &ran.stdout).contains("diary"));
    }
    folder.write("ours.turn", "use \"b.turn\"").rebuke("check ours.turn").ok();
}

#[test]
fn a_rule_set_lists_its_actions_and_outcomes_on_any_thread() {
    fn shared<T: Send + Sync>(value: T) -> T {
        value
    }
    let rules = shared(Ruleset::shipped("ose").unwrap());
    let actions: Vec<_> = rules.actions().map(|each| (each.name, each.description)).collect();
    assert_eq!(actions, [("turn", "Turn the undead.")]);
    let outcomes: Vec<_> = rules.outcomes().map(|each| each.name).collect();
    assert_eq!(outcomes, ["unaffected", "turned", "destroyed"]);
}

#[test]
fn a_variant_keeps_a_name_that_its_parent_has_gained() {
    let odds = |rules: &str, caster: &str| {
        let folder = Folder::new();
        let arguments = format!("odds r.turn --caster '{caster}' --vs ghoul --fractions --json");
        folder.write("r.turn", rules).rebuke(&arguments).ok().json()["affected"][1].clone()
    };
    // The feat is the variant's own, and so adds its 3 and not the shipped level as well.
    let feat = "extends ua\nstat caster.improved_turning = yes or no, default no\n\
        change dc = original - (if caster.improved_turning then 3 else 0)";
    assert_eq!(odds(feat, "level 3, cha 12, improved turning"), "13/20");
    let spelling = "extends ua\nstat caster.faith = whole number, also religion\n\
        change dc = original - caster.faith";
    assert_eq!(odds(spelling, "level 3, cha 12, religion 5"), "3/4");
    assert_eq!(odds("extends ua", "level 3, cha 12, religion 5"), "3/5");

    let gained = std::fs::read_to_string(crate::support::project("rulesets/shared/gained.toml"));
    for (file, names) in gained.unwrap().parse::<toml::Table>().unwrap() {
        let mut rules = format!(
            "extends {}\n",
            file.replace("turning_feats", "srd35").trim_end_matches(".turn")
        );
        let plain = odds(&rules, "level 3, cha 12");
        for name in names.as_array().unwrap().iter().filter_map(toml::Value::as_str) {
            let line =
                if name.contains('.') { "stat NAME = number, default 7" } else { "let NAME = 7" };
            rules += &(line.replace("NAME", name) + "\n");
        }
        assert_eq!(odds(&rules, "level 3, cha 12"), plain, "{rules}");
    }
    let folder = Folder::new();
    let shown =
        folder.write("r.turn", "extends srd35\nstat undead.cr = text").rebuke("show r.turn");
    folder.write("shown.turn", shown.stdout).rebuke("check shown.turn").ok();
    folder.rebuke("show hit_points").ok().says("takes damage");
    let taken = "extends ua\nlet dc = 7";
    Folder::new().write("r.turn", taken).rebuke("check r.turn").fails_with("duplicate");
}

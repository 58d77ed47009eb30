//! Generated rule sets, which use every sort of state that the odds engine tries to shrink, against
//! an interpreter that knows nothing of folding, grouping or memoising.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use dashu_ratio::RBig;
use proptest::prelude::*;
use rebuke::{Encounter, NoFiles, Request, Ruleset, Source};

use crate::oracle::{Ending, Odometer, assert_odds, every_ending, runner};

const DECLARATIONS: &str = "stat undead.side = whole number
stat undead.hp = whole number, default 4, takes damage until gone
outcome hit { lasts own - 1 rounds }
outcome gone { final }
outcome winded { lasts shared - 1 rounds }
roll own = d3 for each undead
roll best = (1 + undead.side)d2kh1 for each undead
roll shared = d4 once
roll more = (floor(shared / 2))d2 once
roll by_side = d2 for each undead.side
budget pool = more + 2 once
budget plenty = 12 once
budget purse = 1 + by_side for each undead.side
choice bid = whole number from 0 to 9 for each undead, default min(pool, undead.hd)
let hits = count(earlier where outcome is hit)
let kin_hit = total(undead.hd among earlier where outcome is not unaffected and undead.side == this.side)
let strongest = highest(undead.hd - shared among targets)
let beaten = count(earlier where shared > undead.hd)
";
const NAMES: [&str; 14] = [
    "undead.hd",
    "own",
    "best",
    "shared",
    "more",
    "by_side",
    "pool",
    "purse",
    "plenty",
    "bid",
    "hits",
    "kin_hit",
    "strongest",
    "beaten",
];

#[derive(Clone, Debug)]
enum Formula {
    Number(i64),
    Name(&'static str),
    /// A comparison or `and` gives 1 or 0 here, and yes or no in the rule file.
    Apply(&'static str, Box<(Formula, Formula)>),
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Name(name) => write!(f, "{name}"),
            Self::Apply("min", sides) => write!(f, "min({}, {})", sides.0, sides.1),
            Self::Apply(sign, sides) => write!(f, "({} {sign} {})", sides.0, sides.1),
        }
    }
}

fn apply(
    signs: &'static [&'static str],
    left: impl Strategy<Value = Formula>,
    right: impl Strategy<Value = Formula>,
) -> impl Strategy<Value = Formula> {
    (prop::sample::select(signs), left, right)
        .prop_map(|(sign, left, right)| Formula::Apply(sign, Box::new((left, right))))
}

fn number() -> impl Strategy<Value = Formula> {
    let leaf = || prop_oneof![1 => (0..4_i64).prop_map(Formula::Number), 4 => prop::sample::select(&NAMES[..]).prop_map(Formula::Name)];
    prop_oneof![2 => leaf(), 1 => apply(&["+", "-", "*", "min"], leaf(), leaf())]
}

fn condition() -> impl Strategy<Value = Formula> {
    let comparison = || {
        apply(
            &["<", ">=", "==", "!="],
            number(),
            prop_oneof![(0..4_i64).prop_map(Formula::Number), number()],
        )
    };
    prop_oneof![2 => comparison(), 1 => apply(&["and", "or"], comparison(), comparison())]
}

/// A condition, an outcome, and an effect with its amount.
type Rule = (Formula, &'static str, &'static str, Formula);

/// An action whose damage reads out each creature's state, as in [`Aftermath::states`].
const PROBE: &str = "action probe {
rule marked: when undead is hit then unaffected, deal undead.hp + 100 * hit.rounds_left
otherwise unaffected, deal undead.hp
}";
const STRAIN: &str = "afterwards strain: when hits < 2 then caster becomes winded\n";

/// All that an attempt comes to.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Aftermath {
    ending: Ending,
    /// For each creature that is not gone, its hit points plus 100 for each round that it is hit.
    states: Vec<Option<i64>>,
    winded: bool,
}

fn text(rules: &[Rule], strains: bool) -> String {
    let rule = |(at, (when, outcome, effect, amount)): (usize, &Rule)| {
        let effect = match *effect {
            "" => String::new(),
            "deal" => format!(", deal max(0, {amount})"),
            from => format!(", spend up to max(0, {amount}) from {from}"),
        };
        format!("rule r{at}: when {when} then {outcome}{effect}\n")
    };
    format!(
        "{DECLARATIONS}action try {{\norder by undead.hd descending\n{}otherwise unaffected\n{}}}\n{PROBE}",
        rules.iter().enumerate().map(rule).collect::<String>(),
        if strains { STRAIN } else { "" }
    )
}

struct Interpreter<'a> {
    dice: &'a mut Odometer,
    /// Hit Dice and side.
    undead: &'a [(i64, i64)],
    earlier: Vec<(usize, &'static str)>,
    current: usize,
    known: HashMap<(&'static str, i64), i64>,
}

impl Interpreter<'_> {
    fn key(&self, name: &'static str) -> (&'static str, i64) {
        match name {
            "own" | "best" => (name, self.current as i64),
            "by_side" | "purse" => (name, self.undead[self.current].1),
            _ => (name, 0),
        }
    }

    fn name(&mut self, name: &'static str) -> i64 {
        let ((hd, side), undead, earlier) =
            (self.undead[self.current], self.undead, self.earlier.clone());
        if let Some(&known) = self.known.get(&self.key(name)) {
            return known;
        }
        let lasting = match name {
            "undead.hd" => return hd,
            "bid" => return self.name("pool").min(hd),
            "hits" => return earlier.iter().filter(|one| one.1 == "hit").count() as i64,
            "kin_hit" => {
                return earlier
                    .iter()
                    .filter(|one| one.1 != "unaffected" && undead[one.0].1 == side)
                    .map(|one| undead[one.0].0)
                    .sum();
            }
            "strongest" => {
                return undead.iter().map(|one| one.0).max().unwrap() - self.name("shared");
            }
            "beaten" => {
                return earlier.iter().filter(|one| self.name("shared") > undead[one.0].0).count()
                    as i64;
            }
            "own" => self.dice.die(3),
            "best" => self.dice.dice(1 + side, 2).into_iter().max().unwrap(),
            "shared" => self.dice.die(4),
            "by_side" => self.dice.die(2),
            "plenty" => 12,
            "pool" => self.name("more") + 2,
            "purse" => 1 + self.name("by_side"),
            _ => {
                let count = self.name("shared") / 2;
                self.dice.dice(count, 2).iter().sum()
            }
        };
        self.known.insert(self.key(name), lasting);
        lasting
    }

    fn value(&mut self, formula: &Formula) -> i64 {
        let (sign, sides) = match formula {
            Formula::Number(number) => return *number,
            Formula::Name(name) => return self.name(name),
            Formula::Apply(sign, sides) => (*sign, sides),
        };
        let (left, right) = (self.value(&sides.0), self.value(&sides.1));
        match sign {
            "+" => left + right,
            "-" => left - right,
            "*" | "and" => left * right,
            "min" => left.min(right),
            "or" => left.max(right),
            "<" => (left < right).into(),
            ">=" => (left >= right).into(),
            "==" => (left == right).into(),
            _ => (left != right).into(),
        }
    }

    fn play(mut self, rules: &[Rule], strains: bool) -> Aftermath {
        let mut order: Vec<usize> = (0..self.undead.len()).collect();
        order.sort_by_key(|&at| -self.undead[at].0);
        let (mut outcomes, mut damage) = (vec!["unaffected"; order.len()], 0);
        let mut states = vec![Some(4); order.len()];
        for at in order {
            self.current = at;
            if let Some((_, outcome, effect, amount)) =
                rules.iter().find(|rule| self.value(&rule.0) == 1)
            {
                let mut amount = self.value(amount).max(0);
                outcomes[at] = if *effect == "deal" && amount >= 4 { "gone" } else { outcome };
                let dealt = if *effect == "deal" { amount } else { 0 };
                damage += dealt;
                states[at] = match outcomes[at] {
                    "gone" => None,
                    "hit" => Some(4 - dealt + 100 * (self.name("own") - 1)),
                    _ => Some(4 - dealt),
                };
                for budget in effect.split(" then ").filter(|name| NAMES.contains(name)) {
                    let (left, paid) = (self.name(budget), self.name(budget).min(amount));
                    self.known.insert(self.key(budget), left - paid);
                    amount -= paid;
                }
            }
            self.earlier.push((at, outcomes[at]));
        }
        let winded = strains && self.name("hits") < 2 && self.name("shared") > 1;
        Aftermath { ending: (outcomes, damage), states, winded }
    }
}

#[test]
fn odds_agree_with_every_roll_and_samples_with_the_odds() {
    let effects = prop::sample::select(vec![
        "",
        "deal",
        "pool",
        "purse",
        "pool then purse",
        "plenty",
        "plenty then pool",
    ]);
    let rule = (
        condition(),
        prop::sample::select(vec!["hit", "hit", "gone", "unaffected"]),
        effects,
        number(),
    );
    let test = |(rules, undead, strains): (Vec<Rule>, Vec<(i64, i64)>, bool)| {
        let ruleset =
            Ruleset::new(&Source::new("generated", &text(&rules, strains)), &[], &NoFiles).unwrap();
        let listed: String = undead
            .iter()
            .map(|(hd, side)| format!("[[undead]]\nhd = {hd}\nside = {side}\n"))
            .collect();
        let encounter = Encounter::new(
            &ruleset,
            &Source::new("generated", &format!("caster.level = 1\n{listed}")),
            &NoFiles,
        )
        .unwrap();
        let aftermaths = every_ending(|dice| {
            Interpreter {
                dice,
                undead: &undead,
                earlier: Vec::new(),
                current: 0,
                known: HashMap::new(),
            }
            .play(&rules, strains)
        });
        let mut endings = BTreeMap::<Ending, RBig>::new();
        let mut winded = RBig::ZERO;
        for (aftermath, chance) in &aftermaths {
            *endings.entry(aftermath.ending.clone()).or_default() += chance;
            winded += chance * RBig::from(u8::from(aftermath.winded));
        }
        let request = Request::default();
        let odds = ruleset.odds(&encounter, &request).unwrap();
        let fractions = ruleset.fractions(&encounter, &request).unwrap();
        assert_odds(&endings, &fractions, &odds);
        let found = fractions.caster_outcomes.first().map(|(_, chance)| chance.to_string());
        assert_eq!(found.unwrap_or("0".to_owned()), winded.to_string());

        let played = ruleset.run(&encounter, &request, 5).unwrap();
        let outcomes: Vec<&str> = played.undead.iter().map(|it| it.outcome.as_str()).collect();
        let probed = ruleset.run(&played.after, &Request::default().action("probe"), 5).unwrap();
        let states: Vec<Option<i64>> =
            probed.undead.iter().map(|it| it.rule.and(it.damage.as_whole())).collect();
        assert!(aftermaths.keys().any(|it| it.ending.0 == outcomes && it.states == states));

        // Five standard errors of a chance of one half.
        let sample = ruleset.sample(&encounter, &request, 2_500, 1).unwrap();
        let found = sample.caster_outcomes.first().map_or(0.0, |(_, chance)| chance.to_f64());
        assert!((found - winded.to_f64().value()).abs() < 0.05);
        for (sampled, exact) in sample.affected.iter().zip(&odds.affected) {
            assert!((sampled.to_f64() - exact.to_f64()).abs() < 0.05);
        }
        for (sampled, exact) in sample.undead.iter().zip(&odds.undead) {
            for (outcome, chance) in &sampled.outcomes {
                assert!(
                    (chance.to_f64() - exact.chance(outcome.as_str()).unwrap().to_f64()).abs()
                        < 0.05
                );
            }
        }
        Ok(())
    };
    let cases = (
        prop::collection::vec(rule, 1..=3),
        prop::collection::vec((1..=3_i64, 0..=1_i64), 1..=3),
        prop::bool::weighted(0.3),
    );
    runner(100).run(&cases, test).unwrap();
}

#[test]
fn kept_dice_agree_with_every_roll() {
    let test = |(count, sides, kept, highest, least): (i64, i64, i64, bool, i64)| {
        let dice = format!("{count}d{sides}k{}{kept}", if highest { 'h' } else { 'l' });
        let rules = format!(
            "outcome hit\nroll dice = {dice} once\naction try {{\nrule r: when dice >= {least} then hit, deal dice * dice\notherwise unaffected\n}}"
        );
        let ruleset = Ruleset::new(&Source::new("generated", &rules), &[], &NoFiles).unwrap();
        let encounter = Encounter::new(
            &ruleset,
            &Source::new("one", "caster.level = 1\nundead.hd = 1"),
            &NoFiles,
        )
        .unwrap();
        let endings = every_ending(|odometer| {
            let mut faces = odometer.dice(count, sides);
            faces.sort_by_key(|&face| if highest { -face } else { face });
            let total: i64 = faces.iter().take(kept as usize).sum();
            if total >= least { (vec!["hit"], total * total) } else { (vec!["unaffected"], 0) }
        });
        let request = Request::default();
        assert_odds(
            &endings,
            &ruleset.fractions(&encounter, &request).unwrap(),
            &ruleset.odds(&encounter, &request).unwrap(),
        );
        Ok(())
    };
    runner(150).run(&(0..=5_i64, 1..=6_i64, 0..=6_i64, any::<bool>(), 0..=12_i64), test).unwrap();
}

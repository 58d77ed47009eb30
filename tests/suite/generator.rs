//! Seeded rule files that between them use every construct of the language.
//!
//! Each seed gives a rule file, a variant of it and an encounter for both. Dice are tiny and the
//! undead are few, so that trying every roll is quick.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rebuke::{Encounter, Loader, NoFiles, Ruleset, Source};

use crate::support::{Folder, project};

/// Whether formulas can fail as they run: by dividing by 0, missing a table, overspending and so on.
#[derive(Clone, Copy, PartialEq)]
pub enum Failures {
    Never,
    Allowed,
}

/// The files of one seed. It prints as all three, for the message of a failed assertion.
pub struct Generated {
    /// `rules.turn`. Its first action is `turn`, and its own event is `prayer`.
    pub rules: String,
    /// `variant.turn`, which extends `rules.turn`.
    pub variant: String,
    /// `encounter.toml`, with one caster and one to three undead.
    pub encounter: String,
}

impl Generated {
    pub fn new(seed: u64, failures: Failures) -> Self {
        let mut author = Author::new(seed, failures);
        Self { rules: author.rules(), variant: author.variant(), encounter: author.encounter() }
    }

    /// The rules and then the variant, to be compiled with `self` as the loader.
    pub fn sources(&self) -> [Arc<Source>; 2] {
        [Source::new("rules.turn", &self.rules), Source::new("variant.turn", &self.variant)]
    }

    /// The rules and then the variant, each with the encounter, leaving out any that does not compile.
    pub fn compiled(&self) -> Vec<(Ruleset, Encounter)> {
        let with_encounter = |rules: Ruleset| {
            let source = Source::new("encounter.toml", &self.encounter);
            let encounter = Encounter::new(&rules, &source, &NoFiles);
            (rules, encounter.unwrap_or_else(|problems| panic!("{problems}\n{self}")))
        };
        let compile = |source: &Arc<Source>| Ruleset::new(source, &[], self).ok();
        self.sources().iter().filter_map(compile).map(with_encounter).collect()
    }

    /// A new folder with the three files in it.
    pub fn folder(&self) -> Folder {
        let folder = Folder::new();
        folder.write("rules.turn", &self.rules).write("variant.turn", &self.variant);
        folder.write("encounter.toml", &self.encounter);
        folder
    }
}

impl Loader for Generated {
    fn load(&self, _: &str, _: &Source) -> Result<Arc<Source>, String> {
        Ok(Source::new("rules.turn", &self.rules))
    }
}

impl fmt::Display for Generated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n--------\n{}\n--------\n{}", self.rules, self.variant, self.encounter)
    }
}

/// A set of the things below: what a formula may read where it stands.
type Reach = u16;
const UNDEAD: Reach = 1;
const TARGETS: Reach = 2;
const SHARED_DICE: Reach = 4;
const OWN_DICE: Reach = 8;
const BUDGETS: Reach = 16;
const EARLIER: Reach = 32;
const OUTCOME: Reach = 64;
const THIS: Reach = 128;
const PARAMETER: Reach = 256;
const IN_A_LASTING_OUTCOME: Reach = UNDEAD | TARGETS | SHARED_DICE | OWN_DICE | BUDGETS;
const IN_A_RULE: Reach = IN_A_LASTING_OUTCOME | EARLIER;
const AFTERWARDS: Reach = TARGETS | SHARED_DICE | BUDGETS | EARLIER;

const STATS: &str = r#"stat caster.uses = whole number from 0 to 9, default 2, resets each day or prayer
stat caster.zeal = number from 0, default caster.level / 2, also fervour or "holy fire"
stat caster.motto = text, default none
stat caster.blood = whole number from 0, default 3, takes damage until faint
stat caster.blow = number, default 0, records damage
stat undead.side = whole number from 0 to 1
stat undead.rank = minion or leader, default minion
stat undead.warded = yes or no, default no
stat undead.reach = number from 0, default 5, unit ft or feet
stat undead.marks = whole number from 0 to 9, default 1, resets each round
stat undead.hp = whole number from 0, default 2 + ceil(undead.hd), takes damage until gone
"#;

/// A name that formulas can use once it is declared.
#[derive(Clone)]
struct Declared {
    keyword: &'static str,
    name: String,
    /// What its formula may read, in the rules and in the variant.
    reach: Reach,
    /// What a formula reads by using it.
    reads: Reach,
}

/// Writes the files of one seed.
struct Author {
    random: Xoshiro256PlusPlus,
    failures: Failures,
    numbers: Vec<Declared>,
    /// Which optional parts the rules have so far, such as each table.
    extras: BTreeSet<&'static str>,
}

impl Author {
    fn new(seed: u64, failures: Failures) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { random, failures, numbers: Vec::new(), extras: BTreeSet::new() }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.random_range(0..limit)
    }

    fn one_in(&mut self, cases: usize) -> bool {
        self.below(cases) == 0
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    /// `text` one time in `cases`, and otherwise nothing.
    fn sometimes(&mut self, cases: usize, text: &str) -> String {
        if self.one_in(cases) { text.to_owned() } else { String::new() }
    }

    /// Whether to leave out a guard against failure here.
    fn careless(&mut self) -> bool {
        self.failures == Failures::Allowed && self.one_in(4)
    }

    /// Fills each slot of a template with a new formula that keeps within `reach`: `$n` is a number,
    /// `$c` a condition, `$w` a small whole number, `$p` 1 or 2, `$k` a digit, `$o` an outcome and `$s`
    /// the sign of a comparison.
    fn fill(&mut self, template: &str, reach: Reach, depth: usize) -> String {
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (slot, rest) = piece.split_at(1);
            text += &match slot {
                "n" => self.number(reach, depth),
                "c" => self.condition(reach, depth),
                "w" => self.whole(reach, depth, 0, 3),
                "p" => self.whole(reach, depth, 1, 2),
                "o" => self.pick(&["hit", "hit", "held", "gone", "unaffected"]).to_owned(),
                "k" => self.below(5).to_string(),
                "s" => self.pick(&["<", "<=", ">", ">=", ">=", "==", "!=", "is", "is not"]).into(),
                _ => panic!("no slot `{slot}`"),
            };
            text += rest;
        }
        text
    }

    fn fill_one(&mut self, templates: &[&str], reach: Reach, depth: usize) -> String {
        let template = self.pick(templates);
        self.fill(template, reach, depth)
    }

    fn leaf(&mut self, reach: Reach) -> String {
        let fits = |declared: &&Declared| declared.reads & !reach == 0;
        let names: Vec<_> = self.numbers.iter().filter(fits).map(|one| one.name.clone()).collect();
        if !names.is_empty() && self.one_in(2) {
            return self.pick(&names);
        }
        let mut options = vec!["$k", "$k", "caster.level", "caster.level"];
        options.push(self.pick(&["caster.uses", "caster.zeal", "0.5", "½", "3/2"]));
        if reach & UNDEAD != 0 {
            options.extend(["undead.hd", "undead.hd", "undead.side"]);
            options.push(self.pick(&[
                "undead.hp",
                "undead.marks",
                "undead.hd_plus",
                "(if undead is held then held.grip else 0)",
                "(if undead is hit then 1 else undead.hd_stars)",
            ]));
        }
        if reach & THIS != 0 {
            options.extend(["this.hd", "this.hd", "this.side"]);
        }
        if reach & PARAMETER != 0 {
            options.extend(["n"; 6]);
        }
        self.fill_one(&options, reach, 0)
    }

    fn number(&mut self, reach: Reach, depth: usize) -> String {
        if depth == 0 || self.one_in(3) {
            return self.leaf(reach);
        }
        if self.one_in(5) {
            return self.fact(&["count", "total", "highest", "lowest"], reach, depth - 1);
        }
        let mut options = vec!["($n + $n)", "($n + $n)", "($n - $n)", "($n * $n)", "(-$n)"];
        options.extend(["min($n, $n)", "max($n, $n, $k)", "clamp($n, 1, 3)", "abs($n - 2)"]);
        options.extend(["floor($n / 2)", "ceil($n / 2)", "round($n / 3)", "($n / (1 + abs($n)))"]);
        options.extend(["(if $c then $n else $n)", "(if $c then $k else if $c then $n else $k)"]);
        for extra in self.extras.clone() {
            options.extend(match extra {
                "boost" => &["boost($n)", "boost($n)"][..],
                "bonus" => &["bonus[$w]", "bonus[score: floor($n)]"],
                "needs" => &["needed($w, $p)", "needed($w, caster.level)"],
                "marks" => &["part(starred[$w], 1)"],
                "steps" => &["steps[$w]"],
                "hand" if reach & SHARED_DICE != 0 => &[
                    "hand",
                    "showing(hand, $k)",
                    "matching(hand)",
                    "highest_die(hand)",
                    "lowest_die(hand)",
                ],
                "pairs" => &["part(pairs[$p], 1)", "part(pairs[$p], 2)"],
                "ranks" if reach & UNDEAD != 0 => &["ranks[undead.rank]"],
                _ => &[],
            });
        }
        if self.careless() {
            options = vec!["($n / $n)", "($k / ($n - 1))", "clamp($n, $n, $n)"];
            if self.extras.contains("needs") {
                options.extend(["needs[hd: $w, level: $p]", "needed($n, $n)"]);
            }
            if reach & UNDEAD != 0 {
                options.extend(["held.grip", "hit.rounds_left"]);
            }
        }
        self.fill_one(&options, reach, depth - 1)
    }

    /// A whole number from `least` to `most`, unless the author is careless.
    fn whole(&mut self, reach: Reach, depth: usize, least: i32, most: i32) -> String {
        let number = self.number(reach, depth);
        if self.careless() {
            format!("min({number}, {})", most + 1)
        } else {
            format!("clamp(floor({number}), {least}, {most})")
        }
    }

    fn fact(&mut self, names: &[&str], reach: Reach, depth: usize) -> String {
        let mut groups = vec!["undead"];
        if reach & TARGETS != 0 && !self.extras.contains("rolled targets") {
            groups.push("targets");
        }
        if reach & EARLIER != 0 {
            groups.extend(["earlier"; 2]);
        }
        let group = self.pick(&groups);
        let mut inside = UNDEAD | reach & (TARGETS | SHARED_DICE | PARAMETER);
        if reach & UNDEAD != 0 {
            inside |= THIS;
        }
        if group == "earlier" {
            inside |= OUTCOME;
        }
        let narrowing = self.fill_one(&["", " where $c", " where $c"], inside, depth);
        let group = format!("{group}{narrowing}");
        match self.pick(names) {
            name @ ("count" | "any") => format!("{name}({group})"),
            "all" => format!("all({} among {group})", self.condition(inside, depth)),
            name => {
                let fact = format!("{name}({} among {group})", self.number(inside, depth));
                if name == "total" || self.careless() {
                    fact
                } else {
                    format!("(if {fact} is none then 0 else {fact})")
                }
            }
        }
    }

    fn condition(&mut self, reach: Reach, depth: usize) -> String {
        if reach & OUTCOME != 0 && self.one_in(2) {
            return self.fill_one(&["outcome is $o", "outcome is not $o"], reach, 0);
        }
        if depth > 0 && self.one_in(8) {
            return self.fact(&["any", "all"], reach, depth - 1);
        }
        if depth > 0 && self.one_in(4) {
            return self.fill_one(&["($c and $c)", "($c or $c)", "(not $c)"], reach, depth - 1);
        }
        if !self.one_in(4) {
            return self.fill_one(&["$n $s $n", "$n $s $k"], reach, depth);
        }
        let mut options = vec!["caster is shaken", "caster.motto is not \"the original # one\""];
        options.push(self.pick(&["yes", "no", "true", "false"]));
        if reach & UNDEAD != 0 {
            options.extend(["undead.warded", "undead.rank is leader", "undead.kind is \"ghoul\""]);
            options.extend(["undead is hit", "undead is not held", "undead is held by caster"]);
        }
        if self.extras.contains("needs") {
            options
                .extend(["needs[level: $p, hd: $w] is T", "needs[hd: $w, level: $p] is not none"]);
        }
        if self.extras.contains("marks") {
            options.extend(["part(starred[$w], 2) is \"*\"", "starred[$w] is \"2*\""]);
        }
        if self.extras.contains("press") && reach & IN_A_RULE == IN_A_RULE {
            options.extend(["press is flee", "press is not hold"]);
        }
        self.fill_one(&options, reach, depth.saturating_sub(1))
    }

    fn tables(&mut self) -> String {
        let tables = [
            (
                "bonus",
                "table bonus (score across) {\n  | Score | 0 or less | 1-2 | 3+ |\n  | Bonus | -1 | +$k | $k |\n}\n",
            ),
            (
                "needs",
                "table needs (hd down, level across) {\n  | Undead | Clr 1 | Clr 2 or more |\n  |---|---|---|\n  | <1 HD | $k | T |\n  | 1 to 2 HD | $k | $k |\n  | 3+ HD | - | $k |\n}\n\
              let needed(hd, level) = if needs[hd: hd, level: level] is T then 0\n  else if needs[hd: hd, level: level] is none then 9 else needs[hd: hd, level: level]\n",
            ),
            (
                "marks",
                "table starred (step down) {\n  Step\tCell\n  <=0\t$k\n  1st\t2*\n  2-3\t$k, $k\n}\n",
            ),
            (
                "pairs",
                "table pairs (step across) of pairs {\n  | Step | 1 | 2 |\n  | Needs | 1/3 | 2/4 |\n}\n",
            ),
            (
                "ranks",
                "table ranks (rank down) {\n  | Rank | Worth |\n  | Minion | $k |\n  | Leader | 1/2 |\n}\n",
            ),
            (
                "steps",
                "table steps (points at least across) {\n  | Points | 0 | 2 |\n  | Gives | $k | $k |\n}\n",
            ),
            (
                "pools",
                "table pools (step across) {\n  | Step | 1 | 2 |\n  | Dice | 1d2+1 | $k |\n}\n",
            ),
        ];
        let mut text = String::new();
        for (name, table) in tables {
            if self.one_in(3) {
                text += &self.fill(table, 0, 0);
                self.extras.insert(name);
            }
        }
        text
    }

    fn dice(&mut self, reach: Reach) -> String {
        let mut options = vec!["d2", "d3", "d3", "d4", "2d2", "d3 + $n", "d2 - d2", "2d2kh1"];
        options.extend(["2d2kl1", "2d2 keep highest", "($p - 1)d3", "($p)d2", "d($p + 1)"]);
        options.push(self.pick(&[
            "3d2dl1",
            "2d2 drop highest",
            "d3ro<=($p)",
            "2d2 reroll 1 or less",
        ]));
        options.push(self.pick(&["2d3cs>=2", "2d2 count ($p) or more", "d3k1", "d8!", "d%"]));
        if self.extras.contains("pools") {
            options.extend(["rolled(pools[$p])"; 8]);
        }
        self.fill_one(&options, reach, 0)
    }

    /// Declares one more number, with a keyword such as `roll`.
    fn definition(&mut self, keyword: &'static str) -> String {
        let name = format!("{keyword}_{}", self.numbers.len());
        let has_own_dice = self.numbers.iter().any(|one| one.reads & OWN_DICE != 0);
        let scopes = if keyword == "roll" && has_own_dice { 3 } else { 6 };
        let (scope, mut reach, mut reads) = match self.below(scopes) {
            0 | 1 => ("once", TARGETS | SHARED_DICE, SHARED_DICE),
            2 => ("for each undead.side", SHARED_DICE, UNDEAD | SHARED_DICE | OWN_DICE),
            _ => ("for each undead", IN_A_LASTING_OUTCOME, OWN_DICE),
        };
        let formula = match keyword {
            "let" => {
                reach =
                    self.pick(&[0, UNDEAD, UNDEAD | TARGETS, SHARED_DICE, IN_A_RULE, IN_A_RULE]);
                reads = 0;
                self.number(reach, 2)
            }
            "roll" => format!("{} {scope}", self.dice(reach)),
            "budget" => {
                reads |= BUDGETS;
                self.fill(&format!("$k + $w {scope}"), reach, 1)
            }
            _ => self.fill(&format!("whole number from 0 to 3 {scope}, default $w"), reach, 1),
        };
        let line = format!("{keyword} {name} = {formula}\n");
        self.numbers.push(Declared { keyword, name, reach, reads: reads | reach });
        line
    }

    fn outcomes(&mut self) -> String {
        let lasts = [
            "lasts $p rounds",
            "lasts 1 round",
            "lasts until next turn",
            "lasts indefinitely",
            "lasts $p turns then shaken",
            "lasts 1 day",
            "lasts while caster is not shaken",
        ];
        let breaks = [
            "",
            "broken by attack or damage",
            "broken by prayer or day",
            "broken by round when $c",
            "broken by move closer",
            "broken by attack or damage by caster",
            "broken by move when undead.reach < 10",
        ];
        let mut text = String::new();
        for (heading, more) in [
            ("hit \"flees; the original {text} # stays\"", ["no success", "ends held"]),
            ("held", ["remembers grip = $n", "remembers grip = caster.level"]),
        ] {
            let lines = [
                self.fill_one(&lasts, IN_A_LASTING_OUTCOME, 1),
                self.fill_one(&breaks, UNDEAD, 1),
                // A memory cannot read itself, so it keeps away from the undead.
                self.fill_one(&more, 0, 1),
            ];
            text += &format!("outcome {heading} {{\n  {}\n}}\n", lines.join("\n  "));
        }
        text + "outcome gone { final }\n\
            outcome shaken \"is shaken\" { lasts 2 rounds; broken by damage by caster }\n\
            outcome faint { lasts indefinitely }\nunit turn = 2 rounds\n"
    }

    /// An outcome and its effects.
    fn verdict(&mut self) -> String {
        let mut text = self.fill_one(
            &["$o", "$o", "$o", "(if $c then $o else $o)", "$o and $o"],
            IN_A_RULE,
            1,
        );
        let budgets = self.numbers.iter().filter(|one| one.keyword == "budget");
        let budgets: Vec<String> = budgets.map(|one| one.name.clone()).collect();
        let mut effects = vec![String::new(); 2];
        let on_stats = [
            "deal $w damage",
            "deal $p",
            self.pick(&[
                "set undead.marks to $w",
                "add $w to undead.marks",
                "add $w to caster.zeal",
            ]),
            "spend up to $w from undead.marks",
            self.pick(&[
                "deal $w damage to caster",
                "caster becomes shaken",
                "spend up to 1 from caster.zeal",
            ]),
            self.pick(&["no success", "undead is no longer held", "caster is no longer shaken"]),
        ];
        effects.extend(on_stats.map(|effect| format!(", {effect}")));
        for budget in &budgets {
            let amount =
                if self.careless() { "$w".to_owned() } else { format!("min($w, {budget})") };
            effects.push(format!(", spend {amount} from {budget}"));
            effects.push(format!(", spend up to $w from {budget}, deal $w"));
            effects.push(format!(", spend up to $w from {}", budgets.join(" then ")));
        }
        let effect = self.pick(&effects);
        text += &self.fill(&effect, IN_A_RULE, 1);
        text
    }

    fn rule(&mut self, heading: &str) -> String {
        let condition = self.condition(IN_A_RULE, 2);
        let gap = self.pick(&[" ", " ", "\n    "]);
        format!("  {heading}: when {condition}{gap}then {}\n", self.verdict())
    }

    fn afterwards(&mut self, heading: &str) -> String {
        let condition = self.fill_one(&["", "when $c then "], AFTERWARDS, 1);
        let spend = if self.careless() {
            "spend $w from caster.uses"
        } else {
            "spend up to 1 from caster.uses"
        };
        let zeal = self.pick(&["set caster.zeal to $w", "add $w to caster.zeal"]);
        let effects = [spend, zeal, "caster becomes shaken", "deal $w to caster"];
        format!("  {heading}: {condition}{}\n", self.fill_one(&effects, AFTERWARDS, 1))
    }

    /// Each line of `templates` one time in `cases`, filled in.
    fn some_lines(&mut self, cases: usize, templates: &[(&str, Reach)]) -> String {
        let mut text = String::new();
        for &(template, reach) in templates {
            if self.one_in(cases) {
                text += &self.fill(template, reach, 1);
                text += "\n";
            }
        }
        text
    }

    fn rules(&mut self) -> String {
        let mut text = self.some_lines(
            4,
            &[
                ("ruleset \"Trial $k\"", 0),
                ("about \"The original rules, # and all.\"\n  \"They go on; here.\"", 0),
                ("credit \"Nobody's {own} work\"", 0),
                ("# A comment with \"quotes\", a { and the word original.", 0),
            ],
        );
        text += &self.sometimes(8, "use abilities\n");
        text += &self.sometimes(16, "bestiary onn\n");
        text += STATS;
        text += &self.tables();
        if self.one_in(3) {
            text += &self.fill("let boost(n) = n + $n # one argument\n", PARAMETER, 2);
            self.extras.insert("boost");
        }
        text += &self.fill("let base = $k\ncard base \"Base\"\n", 0, 0);
        self.numbers.push(Declared { keyword: "let", name: "base".into(), reach: 0, reads: 0 });
        if self.one_in(6) {
            text += "roll hand = 2d2 once\n";
            self.extras.insert("hand");
        }
        text += &self.definition("roll");
        for keyword in ["let", "roll", "budget", "choice", "budget", "let"] {
            if self.one_in(2) {
                text += &self.definition(keyword);
            }
        }
        if self.one_in(4) {
            let choice =
                "choice press = flee or hold for each undead, default if $c then flee else hold\n";
            let choice = choice.replace('\n', self.pick(&["\n", ", hold when $c\n"]));
            text += &self.fill(&choice, IN_A_RULE, 1);
            self.extras.insert("press");
        }
        text += &self.outcomes();
        text += &self.actions();
        // An action that leaves its targets to the dice cannot ask about `targets`.
        let asks = ["among targets", "(targets"].iter().any(|fact| text.contains(fact));
        if !asks && !self.extras.contains("pick") && self.one_in(2) {
            let lines =
                ["  pick up to number\n", "  pick 2\n  targets where undead.side < number\n"];
            let line = lines[self.below(if self.extras.contains("targets") { 1 } else { 2 })];
            text = text.replace("  rule first:", &format!("{line}  rule first:"));
            text += "roll number = d2 once\n";
            self.extras.extend(["pick", "rolled targets"]);
        }
        text + &self.sometimes(8, "example \"a plain number\" {\n  caster level 1\n  undead 2 HD, side 0\n  expect caster.uses 2\n}\n")
    }

    /// What the order of the targets may read.
    fn in_the_order(&self) -> Reach {
        if self.extras.contains("pick") { UNDEAD } else { UNDEAD | TARGETS }
    }

    fn actions(&mut self) -> String {
        let mut text = "action turn \"Turn them.\" {\n".to_owned();
        text += "  require able: caster.uses > 0 else \"no uses are left\"\n";
        text += &self.some_lines(
            3,
            &[("  require willing: caster.level > 1 or $c else \"the original reason\"", 0)],
        );
        if self.one_in(2) {
            text += &self.fill("  targets where undead.side == 0 or $c\n", UNDEAD, 1);
            self.extras.insert("targets");
        }
        let orders = [
            "",
            "  order by $n\n",
            "  order by undead.hd descending\n",
            "  order by $c, $n descending\n",
        ];
        if self.one_in(4) {
            let picks = ["any", "up to $p", "$p of one undead.side", "one undead.side", "one"];
            text += &format!("  pick {}\n", self.fill_one(&picks, 0, 1));
            self.extras.insert("pick");
        }
        text += &self.fill_one(&orders, self.in_the_order(), 1);
        text += &self.rule("rule first");
        text += &self.sometimes(16, "  allow impossible-rule \"it is a trial\"\n");
        text += &self.rule("rule second");
        if self.one_in(2) {
            text += &self.rule("rule third");
        }
        text += &format!("  otherwise {}\n", self.verdict());
        text += &self.some_lines(6, &[("  always tried: set undead.marks to $w", IN_A_RULE)]);
        text += &self.afterwards("afterwards tire");
        text += "  step start for tire, otherwise, undead.warded: \"Begin with {base}.\"\n";
        text += "}\n";
        if self.one_in(3) {
            let triggers =
                ["each round", "each day", "on attack or prayer by caster", "on damage caster"];
            text += &format!("action stir {} {{\n", self.pick(&triggers));
            text += "  rule up: when undead is held then undead is no longer held\n";
            text += &format!("  otherwise {}\n}}\n", self.verdict());
        }
        if self.one_in(3) {
            text +=
                &self.fill("action again extends turn {\n  change base = original + $k\n", 0, 0);
            text += &self.rule("rule sooner before first");
            text += "}\n";
            self.extras.insert("again");
        }
        text
    }

    /// Changes the number at `index`, in terms of those declared before it.
    fn change(&mut self, index: usize) -> String {
        let later = self.numbers.split_off(index);
        let Declared { keyword, name, reach, .. } = &later[0];
        let dice = self.dice(*reach);
        let changes = match *keyword {
            "let" if reach & SHARED_DICE != 0 && self.one_in(3) => {
                vec![format!("roll {name} = d2 once")]
            }
            "let" => vec![format!("{name} = original + $n"), format!("{name} = $n")],
            "roll" => vec![
                format!("{name} = {dice}"),
                format!("{name} = original + $k"),
                format!("let {name} = $k"),
                format!("roll {name} = d3 once"),
            ],
            "budget" => vec![format!("{name} = original + $w")],
            _ => vec![format!("{name} default $w")],
        };
        let mut change = self.pick(&changes);
        if *keyword == "roll" && *reach == SHARED_DICE && self.one_in(2) {
            change = format!("{name} once");
        }
        let line = self.fill(&format!("change {change}\n"), *reach, 1);
        self.numbers.extend(later);
        line
    }

    fn variant(&mut self) -> String {
        let mut text = "extends \"rules.turn\"\n".to_owned();
        for index in 0..self.numbers.len() {
            if self.one_in(4) {
                text += &self.change(index);
            }
        }
        text += &self.some_lines(
            6,
            &[
                ("about \"Not the original.\"", 0),
                ("change stat undead.rank = original or champion", 0),
                ("change stat caster.uses default 3", 0),
                ("change outcome hit { lasts $p rounds }", IN_A_LASTING_OUTCOME),
                ("change outcome held { broken by nothing }", 0),
                ("remove card base", 0),
                ("change unit turn = 3 rounds", 0),
            ],
        );
        for (extra, change) in [
            ("boost", "change boost(n) = original + $k\n"),
            ("press", "change press default hold\n"),
            ("needs", "change table needs {\n  | Undead | Clr 1 |\n  | 3+ HD | $k |\n}\n"),
            (
                "bonus",
                "remove table bonus\ntable bonus (score down) {\n  | Score | Bonus |\n  | <2 | $k |\n  | 2+ | $k |\n}\n",
            ),
            ("again", "remove action again\n"),
        ] {
            if self.extras.contains(extra) && self.one_in(3) {
                text += &self.fill(change, 0, 0);
            }
        }
        text + &self.action_change()
    }

    fn action_change(&mut self) -> String {
        let mut text = "change action turn {\n".to_owned();
        text += &match self.below(5) {
            0 => self.rule("rule added after first"),
            1 => self.rule("rule added"),
            2 => self.rule("change rule first"),
            3 => self.fill("  change rule second: when original and $c then $o\n", IN_A_RULE, 1),
            _ => "  remove rule second\n".to_owned(),
        };
        text += &match self.below(8) {
            0 => self.afterwards("change afterwards tire"),
            1 => self.afterwards("afterwards rest before tire"),
            2 => "  remove afterwards tire\n".to_owned(),
            3 => "  remove require able\n".to_owned(),
            4 => "  change require able: original or caster.level > 2 else \"spent\"\n".to_owned(),
            _ => String::new(),
        };
        if self.extras.contains("targets") && self.one_in(3) {
            text += &self.fill("  targets where original and (undead.hd < 3 or $c)\n", UNDEAD, 1);
        }
        text += &self.some_lines(
            5,
            &[("  order by $n descending", self.in_the_order()), ("  otherwise $o", 0)],
        );
        text + "}\n"
    }

    fn encounter(&mut self) -> String {
        let mut text = format!("[caster]\nlevel = {}\n", 1 + self.below(4));
        text += &self.sometimes(8, "conditions = [\"shaken\"]\n");
        let mut room = 1 + self.below(3);
        while room > 0 {
            let count = 1 + self.below(room);
            room -= count;
            let hd = self.pick(&["1", "1", "2", "3", "0.5", "\"2+1*\""]);
            text +=
                &format!("\n[[undead]]\ncount = {count}\nhd = {hd}\nside = {}\n", self.below(2));
            text += &self.sometimes(4, "rank = \"leader\"\n");
            text += &self.sometimes(4, "warded = true\n");
            text += &self.sometimes(8, "conditions.held = { grip = 2 }\n");
        }
        text
    }
}

#[test]
fn nearly_all_compile_and_only_careless_ones_fail() {
    let mut refused = Vec::new();
    let mut failed = 0;
    for seed in 0..60 {
        let failures = if seed % 3 == 0 { Failures::Allowed } else { Failures::Never };
        let generated = Generated::new(seed, failures);
        for source in generated.sources() {
            refused.extend(Ruleset::new(&source, &[], &generated).err());
        }
        for (rules, encounter) in generated.compiled() {
            let Err(problems) = rules.fractions(&encounter, &rebuke::Request::default()) else {
                continue;
            };
            let is_refusal = problems.0[0].code == rebuke::Code::Refused;
            assert!(is_refusal || failures == Failures::Allowed, "{problems}\n{generated}");
            failed += usize::from(!is_refusal);
        }
    }
    let refused: Vec<String> = refused.iter().map(ToString::to_string).collect();
    assert!(refused.len() <= 6, "{} of 120 do not compile:\n{}", refused.len(), refused.join("\n"));
    assert!((2..30).contains(&failed), "{failed} of 40 careless rule sets fail");
}

#[test]
fn every_construct_appears() {
    let all: String =
        (0..200).map(|seed| Generated::new(seed, Failures::Never).to_string()).collect();
    let used: BTreeSet<&str> = all.split(|letter: char| !letter.is_alphabetic()).collect();
    let grammar = std::fs::read_to_string(project("grammar/turn.pest")).unwrap();
    let keywords = grammar.lines().filter_map(|line| line.strip_prefix("kw_")?.split(' ').next());
    let keywords: Vec<&str> = keywords.collect();
    assert!(keywords.len() > 50);
    let missing: Vec<_> = keywords.iter().filter(|keyword| !used.contains(*keyword)).collect();
    assert!(missing.is_empty(), "{missing:?}");
    let dice =
        ["d%", "kh1", "kl1", "k1", "dl1", "drop highest", "ro<=", "reroll", "!", "cs>=", " count "];
    let functions = ["showing(", "matching(", "highest_die(", "lowest_die(", "rolled(", "part("];
    for construct in
        dice.into_iter().chain(functions).chain(["move closer", "no longer", "up to number"])
    {
        assert!(all.contains(construct), "{construct}");
    }
}

#[test]
fn the_command_reads_the_files() {
    Generated::new(1, Failures::Never).folder().rebuke("odds variant.turn encounter.toml").ok();
}

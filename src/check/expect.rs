//! The `expect` lines of an example.

use std::collections::BTreeSet;

use dashu_ratio::RBig;

use crate::base::{
    Code, Diagnostic, Number, Problems, Result, Span, Value, Word, limits, normalise,
};
use crate::compile::{ExprId, OutcomeId, Owner, Reads, Ruleset};
use crate::engine::{Attempt, Figure, Resolution, Simplifier};
use crate::input::Act;
use crate::input::command::who;
use crate::input::reading::{self, is_any, is_comma, unquoted};
use crate::play::Play;
use crate::syntax::ast::Example;

/// An example's fight, part of the way through.
pub struct Rehearsal<'a> {
    pub ruleset: &'a Ruleset,
    pub example: &'a Example,
    pub play: Play,
    /// The latest action.
    pub last: Option<Attempt>,
}

/// The items of a list with commas, each `ITEM x 3` written out.
fn items(words: &[Span]) -> Vec<Span> {
    let repeated = words.split(is_comma).filter(|item| !item.is_empty()).flat_map(|item| {
        let (item, times) = match item {
            [item @ .., sign, times]
                if !item.is_empty()
                    && ["x", "X", "×"].contains(&sign.text())
                    && let Ok(times) = times.text().parse() =>
            {
                (item, times)
            }
            _ => (item, 1),
        };
        std::iter::repeat_n(unquoted(&item[0].to(&item[item.len() - 1])), times)
    });
    repeated.take(limits::CREATURES + 2).collect()
}

fn is_value(expected: &Span, value: &Value) -> bool {
    reading::loose(expected.text()) == *value || Value::of_cell(expected.text()) == *value
}

/// Whether two lists such as `dazed and fleeing` have the same outcomes.
fn are_the_same(expected: &Span, found: &impl AsRef<str>) -> bool {
    let set = |text: &str| text.split(" and ").map(normalise).collect::<BTreeSet<_>>();
    set(expected.text()) == set(found.as_ref())
}

/// Whether a chance is exactly the fraction given, or rounds to the percentage given.
fn is_chance(expected: &Span, chance: &Figure) -> bool {
    let text = expected.text();
    if let Some(percent) = text.strip_suffix('%') {
        let places =
            percent.split_once('.').map_or(0, |(_, decimals)| decimals.trim().len().min(12)) as i32;
        return Number::parse(percent).is_some_and(|percent| {
            (percent.to_f64() - chance.to_f64() * 100.0).abs() <= 0.5 * 10_f64.powi(-places) + 1e-12
        });
    }
    let short = Number::parse(text).map(|number| number.to_string());
    chance.to_string() == short.unwrap_or_else(|| text.replace(' ', ""))
}

fn unreadable(line: &Span, help: &str) -> Problems {
    Diagnostic::error(Code::BadCommand, "this does not say what to expect")
        .at(line, "cannot be read")
        .help(help)
        .into()
}

impl Rehearsal<'_> {
    pub fn expect(&self, line: &Span) -> Result<()> {
        let words = reading::words(line);
        let [_, subject, rest @ ..] = &words[..] else {
            return Err(unreadable(
                line,
                "list each creature's outcome, or give a name and its value: `expect dc 15`",
            ));
        };
        let (ruleset, word) = (self.ruleset, Word::new(subject.text()));
        match word.as_str() {
            "odds" => self.odds(line, rest),
            "caster" => self.casters_outcome(line, rest),
            "refused" => self.refused(line, rest),
            "conditions" => {
                let carried = self.play.encounter.state.undead.iter().map(|creature| {
                    let names: Vec<&str> = creature
                        .conditions
                        .iter()
                        .map(|condition| ruleset.outcomes[condition.outcome].name.as_str())
                        .collect();
                    if names.is_empty() { "none".to_owned() } else { names.join(" and ") }
                });
                self.compare(line, &items(rest), &carried.collect::<Vec<_>>(), are_the_same)
            }
            _ if ruleset.outcome(word).is_some() => {
                let outcomes = self.last_attempt(line)?.undead.iter().map(Resolution::in_words);
                self.compare(line, &items(&words[1..]), &outcomes.collect::<Vec<_>>(), are_the_same)
            }
            _ => self.compare(line, &items(rest), &self.values(line, subject)?, is_value),
        }
    }

    /// The action as it would go from here.
    fn attempt(&self, act: Act) -> Result<Attempt> {
        self.ruleset.run(&self.play.encounter, &self.play.request(act), self.play.seed)
    }

    fn last_attempt(&self, line: &Span) -> Result<&Attempt> {
        self.last.as_ref().ok_or_else(|| {
            unreadable(line, "no action has been taken yet; put `do turn` above this line")
        })
    }

    fn compare<T: std::fmt::Display>(
        &self,
        line: &Span,
        expected: &[Span],
        found: &[T],
        matches: impl Fn(&Span, &T) -> bool,
    ) -> Result<()> {
        let wrong = expected.iter().zip(found).find(|(expected, found)| !matches(expected, found));
        if wrong.is_none() && expected.len() == found.len() {
            return Ok(());
        }
        let joined = |items: Vec<String>| {
            if items.is_empty() { "nothing".to_owned() } else { items.join(", ") }
        };
        let (place, label) = wrong.map_or_else(
            || (line, format!("{} expected, but there are {}", expected.len(), found.len())),
            |(expected, found)| (expected, format!("this was {found}")),
        );
        let expected =
            joined(expected.iter().take(40).map(|item| item.text().to_owned()).collect());
        Err(self.failure(
            place,
            &label,
            &expected,
            &joined(found.iter().take(40).map(T::to_string).collect()),
        ))
    }

    fn failure(&self, place: &Span, label: &str, expected: &str, found: &str) -> Problems {
        let mut help = vec![format!("expected: {expected}"), format!("happened: {found}")];
        for creature in self
            .last
            .iter()
            .flat_map(Attempt::in_order)
            .filter(|creature| !creature.working.is_empty())
        {
            help.push(format!("{}: {}", creature.label, creature.in_words()));
            help.extend(creature.working.iter().map(|line| format!("  {line}")));
        }
        let message =
            format!("the example \"{}\" does not come out as expected", self.example.title);
        Diagnostic::error(Code::ExampleFailed, message)
            .at(place, label)
            .help(help.join("\n"))
            .into()
    }

    /// The value of a definition or a stat: one, or one for each creature that it depends on.
    fn values(&self, line: &Span, subject: &Span) -> Result<Vec<Value>> {
        let ruleset = self.ruleset;
        let encounter = &self.play.encounter;
        let last = self.last.as_ref();
        let action = ruleset
            .actions
            .iter()
            .find(|action| last.is_none_or(|attempt| attempt.action == action.name));
        let (owner, name) = subject.text().split_once('.').unwrap_or(("", subject.text()));
        let (owner, name) = (normalise(owner), Word::new(name));
        let expr: Option<ExprId> = match owner.as_str() {
            "" => action.and_then(|action| ruleset.named(action, name)),
            "caster" => {
                ruleset.stat(Owner::Caster, name.as_str()).map(|stat| ruleset.stats[stat].read)
            }
            _ => ruleset
                .stat(Owner::Undead, name.as_str())
                .filter(|_| owner == "undead")
                .map(|stat| ruleset.stats[stat].read),
        };
        let Some(expr) = expr else {
            let names = ruleset
                .names
                .keys()
                .chain(ruleset.outcomes.iter().map(|outcome| &outcome.name))
                .map(Word::to_string);
            let stats = ruleset.stats.iter().map(|stat| format!("{}.{}", stat.owner, stat.name));
            let problem = Diagnostic::error(
                Code::UnknownName,
                format!("nothing is called `{}`", subject.text()),
            )
            .at(subject, "not an outcome, a definition or a stat")
            .help("expect outcomes, a name and its values, `conditions`, `odds` or `refused`");
            let stat =
                |owner| ruleset.stat(owner, name.as_str()).map(|_| format!("{owner}.{name}"));
            if let Some(stat) = stat(Owner::Undead).or_else(|| stat(Owner::Caster)) {
                let problem = Diagnostic::error(Code::UnknownName, format!("whose `{name}`?"))
                    .at(subject, "a stat needs its owner")
                    .help(format!("write `{stat}`"));
                return Err(problem.guess(subject, stat).into());
            }
            return Err(problem
                .suggest(
                    subject,
                    names.chain(stats).chain(["odds", "conditions", "refused"].map(String::from)),
                )
                .into());
        };
        let reads = ruleset.exprs[expr].reads;
        let changing = reads.has(Reads::DICE.and(Reads::BUDGET).and(Reads::EARLIER));
        if changing && !reads.has(Reads::UNDEAD) {
            let unknown =
                || self.failure(subject, "a roll that it needs was never made", "a value", "none");
            return Ok(vec![*self.last_attempt(line)?.values.get(&name).ok_or_else(unknown)?]);
        }
        if changing {
            return Err(unreadable(
                line,
                "this differs by creature and depends on dice; expect the outcomes instead",
            ));
        }
        let mut simplifier = Simplifier::new(
            ruleset,
            &encounter.state,
            last.map_or(0, |attempt| attempt.caster),
            action,
        );
        if reads.has(Reads::UNDEAD) {
            return (0..encounter.state.undead.len())
                .map(|index| simplifier.value(expr, Some(index)))
                .collect();
        }
        Ok(vec![simplifier.value(expr, None)?])
    }

    /// `is [not] OUTCOME`, of the caster who acted last.
    fn casters_outcome(&self, line: &Span, words: &[Span]) -> Result<()> {
        let (is_expected, name) = match words {
            [is, name] if is_any(is, &["is"]) => (true, name),
            [is, not, name] if is_any(is, &["is"]) && is_any(not, &["not"]) => (false, name),
            _ => {
                return Err(unreadable(
                    line,
                    "write `expect caster is shaken`, or `is not shaken`",
                ));
            }
        };
        let caster = self.last.as_ref().map_or(0, |attempt| attempt.caster);
        let caster = &self.play.encounter.state.casters[caster];
        if caster.condition(self.outcome(name)?).is_some() == is_expected {
            return Ok(());
        }
        let mut sides = [name.text().to_owned(), format!("not {}", name.text())];
        sides.rotate_left(usize::from(!is_expected));
        Err(self.failure(name, &format!("the caster is {}", sides[1]), &sides[0], &sides[1]))
    }

    fn outcome(&self, name: &Span) -> Result<OutcomeId> {
        let word = Word::new(name.text());
        self.ruleset.outcome(word).ok_or_else(|| {
            let problem = Diagnostic::no_such(Code::UnknownOutcome, "outcome", word);
            let known = self.ruleset.outcomes.iter().map(|outcome| outcome.name);
            problem.at(name, "not declared").suggest(name, known).into()
        })
    }

    fn refused(&self, line: &Span, words: &[Span]) -> Result<()> {
        match self.attempt(Act::read(self.ruleset, words)) {
            Ok(_) => Err(self.failure(line, "the attempt was allowed", "a refusal", "an attempt")),
            Err(problems) if problems.0.iter().all(|problem| problem.code == Code::Refused) => {
                Ok(())
            }
            Err(problems) => Err(problems),
        }
    }

    /// `[ACTION] affected P0, P1`, `[ACTION] OUTCOME 2: P` or `[ACTION] WHO OUTCOME P, OUTCOME P`.
    fn odds(&self, line: &Span, words: &[Span]) -> Result<()> {
        const FORMS: &str = "write `expect odds affected 1/4, 3/4`, \
            `expect odds affected 2: 1/2` or `expect odds Ghoul 1 turned 1/4`";
        let ruleset = self.ruleset;
        let encounter = &self.play.encounter;
        let is_action = |word: &Span| {
            ruleset.actions.iter().any(|action| action.name == Word::new(word.text()))
        };
        let (action, words) = words.split_at(usize::from(words.first().is_some_and(is_action)));
        let [subject, rest @ ..] = words else { return Err(unreadable(line, FORMS)) };
        let odds = ruleset.fractions(encounter, &self.play.request(Act::read(ruleset, action)))?;
        let [never, always] =
            [RBig::ZERO, RBig::ONE].map(|chance| Figure::Fraction(Box::new(chance)));
        let counted = Word::new(subject.text());
        if counted == "affected" || ruleset.outcome(counted).is_some() {
            let mut chances = match odds.counts.iter().find(|count| count.0 == counted) {
                Some(count) => count.1.clone(),
                None if counted == "affected" => odds.affected,
                None if counted == "unaffected" => odds.affected.into_iter().rev().collect(),
                None => vec![always],
            };
            if let [count, chance] = rest
                && let Ok(count) = count.text().parse::<usize>()
            {
                return self.compare(
                    line,
                    std::slice::from_ref(chance),
                    &[chances.get(count).unwrap_or(&never).clone()],
                    is_chance,
                );
            }
            let expected = items(rest);
            chances.resize(chances.len().max(expected.len()), never.clone());
            while chances.len() > expected.len() && chances.pop_if(|last| *last == never).is_some()
            {
            }
            return self.compare(line, &expected, &chances, is_chance);
        }
        let (who, rest) = who::creatures(&encounter.state, words)?;
        for pair in rest.split(is_comma) {
            let [outcome, chance] = pair else { return Err(unreadable(line, FORMS)) };
            let name = ruleset.outcomes[self.outcome(outcome)?].name;
            for one in &who {
                let creature = one
                    .as_undead()
                    .map(|index| &odds.undead[index])
                    .ok_or_else(|| unreadable(line, FORMS))?;
                self.compare(
                    line,
                    std::slice::from_ref(chance),
                    &[creature.chance(name.as_str()).unwrap_or(&never).clone()],
                    is_chance,
                )?;
            }
        }
        Ok(())
    }
}

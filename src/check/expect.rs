//! The `expect` lines of an example.

use std::collections::BTreeSet;
use std::fmt::Display;

use dashu_ratio::RBig;

use crate::base::{
    Code, Diagnostic, Number, Problems, Result, Span, Value, Word, limits, normalise,
};
use crate::compile::{Action, CHANGING, ExprId, OutcomeId, Owner, Reads, Ruleset, nothing_called};
use crate::engine::{Attempt, Figure, Resolution, Simplifier};
use crate::input::Act;
use crate::input::command::who;
use crate::input::reading::{self, is_any, is_comma, unquoted};
use crate::play::Play;
use crate::state::Creature;
use crate::syntax::ast::Example;

/// The most items of a list that a failure shows.
const SHOWN: usize = 40;
const ODDS_FORMS: &str = "write `expect odds affected 1/4, 3/4`, \
    `expect odds affected 2: 1/2` or `expect odds Ghoul 1 turned 1/4`";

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

/// The first items of a list, for a failure to show.
fn listed(items: impl Iterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.take(SHOWN).map(|item| item.to_string()).collect();
    if items.is_empty() { "nothing".to_owned() } else { items.join(", ") }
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
            let help = "list each creature's outcome, or give a name and its value: `expect dc 15`";
            return Err(unreadable(line, help));
        };
        let word = Word::new(subject.text());
        match word.as_str() {
            "odds" => self.odds(line, rest),
            "caster" => self.casters_outcome(line, rest),
            "refused" => self.refused(line, rest),
            "conditions" => {
                let carried = self.play.encounter.state.undead.iter().map(|it| self.carried(it));
                self.compare(line, &items(rest), &carried.collect::<Vec<_>>(), are_the_same)
            }
            _ if self.ruleset.outcome(word).is_some() => {
                let outcomes = self.last_attempt(line)?.undead.iter().map(Resolution::in_words);
                self.compare(line, &items(&words[1..]), &outcomes.collect::<Vec<_>>(), are_the_same)
            }
            _ => self.compare(line, &items(rest), &self.values(line, subject)?, is_value),
        }
    }

    /// The outcomes that a creature carries, such as `turned and bolstered`.
    fn carried(&self, creature: &Creature) -> String {
        let outcomes = creature.conditions.iter().map(|it| &self.ruleset.outcomes[it.outcome]);
        let names: Vec<&str> = outcomes.map(|outcome| outcome.name.as_str()).collect();
        if names.is_empty() { "none".to_owned() } else { names.join(" and ") }
    }

    /// The caster who acted last, or else the first.
    fn caster(&self) -> usize {
        self.last.as_ref().map_or(0, |attempt| attempt.caster)
    }

    fn last_attempt(&self, line: &Span) -> Result<&Attempt> {
        self.last.as_ref().ok_or_else(|| {
            unreadable(line, "no action has been taken yet; put `do turn` above this line")
        })
    }

    fn compare<T: Display>(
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
        let (place, label) = match wrong {
            Some((expected, found)) => (expected, format!("this was {found}")),
            None => (line, format!("{} expected, but there are {}", expected.len(), found.len())),
        };
        let expected = listed(expected.iter().map(Span::text));
        Err(self.failure(place, &label, &expected, &listed(found.iter())))
    }

    fn failure(&self, place: &Span, label: &str, expected: &str, found: &str) -> Problems {
        let mut help = vec![format!("expected: {expected}"), format!("happened: {found}")];
        let creatures = self.last.iter().flat_map(Attempt::in_order);
        for creature in creatures.filter(|creature| !creature.working.is_empty()) {
            help.push(format!("{}: {}", creature.label, creature.in_words()));
            help.extend(creature.working.iter().map(|line| format!("  {line}")));
        }
        let title = &self.example.title;
        let message = format!("the example \"{title}\" does not come out as expected");
        let problem = Diagnostic::error(Code::ExampleFailed, message).at(place, label);
        problem.help(help.join("\n")).into()
    }

    /// The value of a definition or a stat: one, or one for each creature that it depends on.
    fn values(&self, line: &Span, subject: &Span) -> Result<Vec<Value>> {
        let is_last =
            |action: &&Action| self.last.as_ref().is_none_or(|it| it.action == action.name);
        let action = self.ruleset.actions.iter().find(is_last);
        let (name, expr) = self.named(subject, action)?;
        let reads = self.ruleset.exprs[expr].reads;
        if reads.has(CHANGING) && reads.has(Reads::UNDEAD) {
            let help = "this differs by creature and depends on dice; expect the outcomes instead";
            return Err(unreadable(line, help));
        }
        if reads.has(CHANGING) {
            let unknown =
                || self.failure(subject, "a roll that it needs was never made", "a value", "none");
            return Ok(vec![*self.last_attempt(line)?.values.get(&name).ok_or_else(unknown)?]);
        }
        let state = &self.play.encounter.state;
        let mut simplifier = Simplifier::new(self.ruleset, state, self.caster(), action);
        if reads.has(Reads::UNDEAD) {
            return (0..state.undead.len()).map(|at| simplifier.value(expr, Some(at))).collect();
        }
        Ok(vec![simplifier.value(expr, None)?])
    }

    /// The name and the formula of the stat at `subject`, or of a definition as `action` sees it.
    fn named(&self, subject: &Span, action: Option<&Action>) -> Result<(Word, ExprId)> {
        let ruleset = self.ruleset;
        let (owner, name) = subject.text().split_once('.').unwrap_or(("", subject.text()));
        let name = Word::new(name);
        let stat = |owner| Some(ruleset.stats[ruleset.stat(owner, name.as_str())?].read);
        let expr = match normalise(owner).as_str() {
            "" => action.and_then(|action| ruleset.named(action, name)),
            "caster" => stat(Owner::Caster),
            "undead" => stat(Owner::Undead),
            _ => None,
        };
        if let Some(expr) = expr {
            return Ok((name, expr));
        }
        if let Some(owner) =
            [Owner::Undead, Owner::Caster].into_iter().find(|&it| stat(it).is_some())
        {
            let problem = Diagnostic::error(Code::UnknownName, format!("whose `{name}`?"))
                .at(subject, "a stat needs its owner")
                .help(format!("write `{owner}.{name}`"));
            return Err(problem.guess(subject, format!("{owner}.{name}")).into());
        }
        let outcomes = ruleset.outcomes.iter().map(|outcome| &outcome.name);
        let mut known: Vec<_> = ruleset.names.keys().chain(outcomes).map(Word::to_string).collect();
        known.extend(ruleset.stats.iter().map(|stat| format!("{}.{}", stat.owner, stat.name)));
        known.extend(["odds", "conditions", "refused"].map(String::from));
        let problem = nothing_called(subject, "not an outcome, a definition or a stat")
            .help("expect outcomes, a name and its values, `conditions`, `odds` or `refused`");
        Err(problem.suggest(subject, known).into())
    }

    /// `is [not] OUTCOME`, of the caster who acted last.
    fn casters_outcome(&self, line: &Span, words: &[Span]) -> Result<()> {
        const FORMS: &str = "write `expect caster is shaken`, or `is not shaken`";
        let (is_expected, name) = match words {
            [is, name] if is_any(is, &["is"]) => (true, name),
            [is, not, name] if is_any(is, &["is"]) && is_any(not, &["not"]) => (false, name),
            _ => return Err(unreadable(line, FORMS)),
        };
        let caster = &self.play.encounter.state.casters[self.caster()];
        if caster.condition(self.outcome(name)?).is_some() == is_expected {
            return Ok(());
        }
        let said = |is: bool| format!("{}{}", if is { "" } else { "not " }, name.text());
        let found = said(!is_expected);
        Err(self.failure(name, &format!("the caster is {found}"), &said(is_expected), &found))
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
        let request = self.play.request(Act::read(self.ruleset, words));
        match self.ruleset.run(&self.play.encounter, &request, self.play.seed) {
            Ok(_) => Err(self.failure(line, "the attempt was allowed", "a refusal", "an attempt")),
            Err(problems) if problems.0.iter().all(|problem| problem.code == Code::Refused) => {
                Ok(())
            }
            Err(problems) => Err(problems),
        }
    }

    /// `[ACTION] affected P0, P1`, `[ACTION] OUTCOME 2: P` or `[ACTION] WHO OUTCOME P, OUTCOME P`.
    fn odds(&self, line: &Span, words: &[Span]) -> Result<()> {
        let ruleset = self.ruleset;
        let encounter = &self.play.encounter;
        let is_action = |word: &Span| {
            ruleset.actions.iter().any(|action| action.name == Word::new(word.text()))
        };
        let (action, words) = words.split_at(usize::from(words.first().is_some_and(is_action)));
        let [subject, rest @ ..] = words else { return Err(unreadable(line, ODDS_FORMS)) };
        let odds = ruleset.fractions(encounter, &self.play.request(Act::read(ruleset, action)))?;
        let counted = Word::new(subject.text());
        if counted == "affected" || ruleset.outcome(counted).is_some() {
            let chances = match odds.counts.iter().find(|count| count.0 == counted) {
                Some(count) => count.1.clone(),
                None if counted == "affected" => odds.affected,
                None if counted == "unaffected" => odds.affected.into_iter().rev().collect(),
                None => vec![exactly(RBig::ONE)],
            };
            return self.counts(line, rest, chances);
        }
        let (who, rest) = who::creatures(&encounter.state, words)?;
        for pair in rest.split(is_comma) {
            let [outcome, chance] = pair else { return Err(unreadable(line, ODDS_FORMS)) };
            let name = ruleset.outcomes[self.outcome(outcome)?].name;
            for one in &who {
                let index = one.as_undead().ok_or_else(|| unreadable(line, ODDS_FORMS))?;
                self.chance(line, chance, odds.undead[index].chance(name.as_str()))?;
            }
        }
        Ok(())
    }

    /// `P0, P1` or `2: P`, given the `chances` of each count.
    fn counts(&self, line: &Span, words: &[Span], mut chances: Vec<Figure>) -> Result<()> {
        if let [count, chance] = words
            && let Ok(count) = count.text().parse::<usize>()
        {
            return self.chance(line, chance, chances.get(count));
        }
        // Counts at the end that have no chance can be listed or left out.
        let expected = items(words);
        let never = exactly(RBig::ZERO);
        let possible = chances.iter().rposition(|chance| *chance != never).map_or(0, |at| at + 1);
        chances.resize(possible.max(expected.len()), never);
        self.compare(line, &expected, &chances, is_chance)
    }

    /// Compares one chance. What the odds do not list has none.
    fn chance(&self, line: &Span, expected: &Span, found: Option<&Figure>) -> Result<()> {
        let found = found.cloned().unwrap_or_else(|| exactly(RBig::ZERO));
        self.compare(line, std::slice::from_ref(expected), &[found], is_chance)
    }
}

fn exactly(chance: RBig) -> Figure {
    Figure::Fraction(Box::new(chance))
}

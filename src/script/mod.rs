//! The commands that carry a fight on. The prompt, piped scripts and `example` blocks share them.

pub mod who;

use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::number::Number;
use crate::base::source::Span;
use crate::base::text::{list, normalise};
use crate::base::value::Word;
use crate::compile::Ruleset;
use crate::compile::stats::Owner;
use crate::engine::answers::{self, Player, Request};
use crate::engine::attempt::Attempt;
use crate::engine::fight::Ended;
use crate::input::phrase::{self, unquoted};
use crate::input::{Encounter, validate};
use crate::syntax::ast::DefinitionKind;
use who::Someone;

/// Each command's first word, its form, and what it does.
pub const COMMANDS: [(&str, &str, &str); 11] = [
    ("do", "[do] ACTION [as CASTER]", "take an action"),
    ("roll", "roll NAME 12, 6", "give the dice for the next action"),
    ("choose", "choose NAME hold", "give the choices for the next action"),
    ("attack", "attack WHO", "attack a creature"),
    ("damage", "damage WHO 5", "damage a creature"),
    ("move", "move WHO to 30", "change a creature's distance"),
    ("set", "set WHO STAT VALUE", "change any stat"),
    (
        "mark",
        "mark WHO OUTCOME [by CASTER] [for 3 rounds]",
        "give a creature an outcome, such as destroyed",
    ),
    ("clear", "clear WHO OUTCOME", "take an outcome off a creature"),
    ("next", "next [3 rounds]", "go on to the next round"),
    ("new", "new day", "end all that is timed, and restore daily stats"),
];

/// The most rounds that one command can pass.
const ROUNDS: i64 = 1_000;

/// A fight under way.
#[derive(Clone)]
pub struct Fight<'a> {
    pub ruleset: &'a Ruleset,
    pub encounter: Encounter,
    pub seed: u64,
    /// The dice and choices given for the next action.
    pub pending: Request,
}

/// What a command did.
pub enum Happened {
    Attempt(Box<Attempt>),
    /// Sentences that tell of it.
    Notes(Vec<String>),
}

impl Fight<'_> {
    /// Carries out one command. If it fails, the fight is as it was. `others` are the caller's own
    /// commands, which a mistyped one may have meant.
    pub fn command(
        &mut self,
        line: &Span,
        others: &[&str],
        player: Option<&mut dyn Player>,
    ) -> Result<Happened> {
        let mut words = phrase::words(line);
        // A name with an underscore can be typed as two words.
        if let [first, second, ..] = &words[..]
            && let both = first.to(second)
            && self.verbs().any(|verb| verb == normalise(both.text()))
        {
            words.splice(..2, [both]);
        }
        let Some((first, rest)) = words.split_first() else {
            return Ok(Happened::Notes(Vec::new()));
        };
        let verb = normalise(first.text());
        let is_action = self.ruleset.actions.iter().any(|action| action.name == verb.as_str());
        if verb == "do" || (is_action && COMMANDS.iter().all(|command| command.0 != verb)) {
            let request = self.request(if verb == "do" { rest } else { &words })?;
            let attempt = self.ruleset.run_with(&self.encounter, &request, self.seed, player)?;
            (self.encounter, self.pending) = (attempt.after.clone(), Request::default());
            return Ok(Happened::Attempt(Box::new(attempt)));
        }
        let mut next = Command {
            fight: self.clone(),
            line,
            verb: &verb,
            notes: Vec::new(),
            ended: Ended::default(),
        };
        match verb.as_str() {
            "roll" | "choose" => next.give(rest)?,
            "damage" => next.damage(rest)?,
            "move" | "set" => next.set(rest)?,
            "mark" | "clear" => next.mark(rest)?,
            "next" => next.rounds(rest)?,
            "new" if matches!(rest, [day] if normalise(day.text()) == "day") => next.day()?,
            "new" => return Err(next.usage()),
            "attack" => next.event(rest)?,
            event if self.events().any(|known| known == event) => next.event(rest)?,
            _ => return Err(self.unknown(first, others).into()),
        }
        *self = next.fight;
        next.notes.extend(next.ended.lines());
        Ok(Happened::Notes(next.notes))
    }

    /// The pending dice and choices, for the action in `ACTION [as CASTER]`.
    pub fn request(&self, words: &[Span]) -> Result<Request> {
        let at = words
            .iter()
            .position(|word| word.text().eq_ignore_ascii_case("as"))
            .unwrap_or(words.len());
        let join = |words: &[Span]| Some(unquoted(&words.first()?.to(words.last()?)));
        let caster =
            words.get(at + 1..).map(|name| join(name).unwrap_or_else(|| words[at].clone()));
        let pending = self.pending.clone();
        let (action, caster) = (join(&words[..at]).or(pending.action), caster.or(pending.caster));
        let request = Request { action, caster, ..pending };
        self.ruleset.action(request.action.as_ref()).map(|_| request)
    }

    /// The rule set's own events, each of which is a command.
    pub fn events(&self) -> impl Iterator<Item = Word> {
        let built_in = |event: &Word| {
            *event == "round"
                || *event == "day"
                || COMMANDS.iter().any(|command| *event == command.0)
        };
        self.ruleset.events().into_iter().filter(move |event| !built_in(event))
    }

    /// Every word that can begin a command.
    pub fn verbs(&self) -> impl Iterator<Item = &'static str> {
        let actions = self.ruleset.actions.iter().map(|action| action.name);
        actions.chain(self.events()).map(Word::as_str).chain(COMMANDS.map(|command| command.0))
    }

    fn unknown(&self, word: &Span, others: &[&str]) -> Diagnostic {
        let problem = Diagnostic::error(
            Code::UnknownCommand,
            format!("there is no command `{}`", word.text()),
        );
        let verbs: Vec<&str> = self.verbs().collect();
        let problem = if others.contains(&"help") {
            problem.help("`help` lists the commands")
        } else {
            problem
        };
        problem.at(word, "not a command or an action").suggest(word, verbs.iter().chain(others))
    }
}

/// A command other than an action, working on a copy of the fight.
struct Command<'c, 'a> {
    fight: Fight<'a>,
    line: &'c Span,
    verb: &'c str,
    notes: Vec<String>,
    ended: Ended,
}

impl Command<'_, '_> {
    fn usage(&self) -> Problems {
        let form = COMMANDS
            .iter()
            .find(|command| command.0 == self.verb)
            .map_or_else(|| format!("{} [WHO]", self.verb), |command| command.1.to_owned());
        Diagnostic::error(Code::BadCommand, format!("this is not how `{}` is written", self.verb))
            .at(self.line, "cannot be read")
            .help(format!("write `{form}`"))
            .into()
    }

    /// The creatures that `words` begin with, and the words after them but for a `to` or a `for`.
    fn who<'w>(&self, words: &'w [Span]) -> Result<(Vec<Someone>, &'w [Span])> {
        if words.is_empty() {
            return Err(self.usage());
        }
        let (who, rest) = who::creatures(&self.fight.encounter, words)?;
        let filler = rest.first().is_some_and(|word| {
            ["to", "for", "by", "as"].contains(&normalise(word.text()).as_str())
        });
        Ok((who, &rest[usize::from(filler)..]))
    }

    fn note(&mut self, who: &[Someone], what: &str) {
        let names =
            who.iter().map(|&(owner, index)| self.fight.encounter.side(owner)[index].label());
        self.notes.push(format!("{}: {what}", list(names, "and")));
    }

    fn befall(&mut self, who: &[Someone], event: &str) -> Result<()> {
        for &(owner, index) in who {
            let broken = self.fight.encounter.befall(
                self.fight.ruleset,
                owner,
                index,
                Word::exact(event),
            )?;
            self.ended.add(&self.fight.encounter.side(owner)[index], broken);
        }
        Ok(())
    }

    fn give(&mut self, words: &[Span]) -> Result<()> {
        let values = words
            .first()
            .zip(words.last())
            .map(|(first, last)| first.to(last))
            .ok_or_else(|| self.usage())?;
        let (ruleset, pending) = (self.fight.ruleset, &mut self.fight.pending);
        let (kind, given) = if self.verb == "roll" {
            (DefinitionKind::Roll, &mut pending.rolls)
        } else {
            (DefinitionKind::Choice, &mut pending.choices)
        };
        let name = |line: &Span| phrase::words(line).first().map(|name| normalise(name.text()));
        let mut readings = ruleset
            .actions
            .iter()
            .map(|action| answers::read(ruleset, action, &values, kind).map(drop));
        readings
            .next()
            .unwrap_or(Ok(()))
            .or_else(|problems| readings.find(Result::is_ok).unwrap_or(Err(problems)))?;
        given.retain(|earlier| name(earlier) != name(&values));
        given.push(values);
        Ok(())
    }

    fn event(&mut self, words: &[Span]) -> Result<()> {
        let everyone = words.is_empty() && self.verb != "attack";
        let (who, rest) =
            if everyone { (self.fight.encounter.everyone(), words) } else { self.who(words)? };
        if !rest.is_empty() {
            return Err(self.usage());
        }
        self.note(&who, if self.verb == "attack" { "attacked" } else { self.verb });
        self.befall(&who, self.verb)
    }

    fn damage(&mut self, words: &[Span]) -> Result<()> {
        let (ruleset, (who, rest)) = (self.fight.ruleset, self.who(words)?);
        let counts = ruleset.stats.iter().any(|stat| stat.falls_to.is_some());
        let amount = match rest {
            [] if !counts => Some(Number::ONE),
            [amount] => Number::parse(amount.text())
                .filter(|amount| amount.as_whole().is_some_and(|amount| amount > 0)),
            _ => None,
        };
        let amount = amount.ok_or_else(|| self.usage())?;
        self.befall(&who, "damage")?;
        for &(owner, index) in &who {
            let encounter = &mut self.fight.encounter;
            let left = if owner == Owner::Undead {
                encounter.wound(ruleset, index, amount)?
            } else {
                None
            };
            let fate = encounter.side(owner)[index]
                .fate(ruleset)
                .map(|fate| format!(", {}", ruleset.outcomes[fate].name));
            let left = left.map(|(stat, left)| format!(", {} {left}", ruleset.stats[stat].name));
            self.note(
                &[(owner, index)],
                &format!("damaged{}{}", left.unwrap_or_default(), fate.unwrap_or_default()),
            );
        }
        Ok(())
    }

    fn set(&mut self, words: &[Span]) -> Result<()> {
        let (ruleset, (who, rest)) = (self.fight.ruleset, self.who(words)?);
        let key = |length: usize| rest[0].to(&rest[length.max(1) - 1]);
        let is_stat = |&length: &usize| {
            who.iter().any(|one| ruleset.stat(one.0, &normalise(key(length).text())).is_some())
        };
        let length = if self.verb == "move" {
            0
        } else {
            (1..rest.len().min(4)).rfind(is_stat).unwrap_or(1)
        };
        let value = match rest.get(length..) {
            Some([to, first, ..]) if phrase::is_any(to, &["to"]) => first,
            Some([first, ..]) => first,
            _ => return Err(self.usage()),
        };
        let (key, value) = (&key(length), unquoted(&value.to(self.line)).into());
        let name = if self.verb == "move" { "distance".to_owned() } else { normalise(key.text()) };
        for &(owner, index) in &who {
            let Some(stat) =
                ruleset.stat(owner, &name).filter(|&stat| ruleset.stats[stat].name != "kind")
            else {
                let known = ruleset
                    .stats
                    .iter()
                    .filter(|stat| stat.owner == owner && stat.name != "kind")
                    .map(|stat| stat.name);
                let problem = Diagnostic::error(
                    Code::UnknownStat,
                    format!("the {owner} has no `{name}` that can be changed"),
                )
                .at(key, "here");
                return Err(if self.verb == "move" {
                    problem.help("distances are measured from the caster, so move the undead")
                } else {
                    problem.suggest(key, known)
                }
                .into());
            };
            let creature = &mut self.fight.encounter.side_mut(owner)[index];
            validate::assign(ruleset, stat, &value, |stat, value| creature.set(stat, Some(value)))?;
        }
        self.note(&who, &format!("{name} {}", value.text()));
        if name == "distance" { self.befall(&who, "move") } else { Ok(()) }
    }

    fn mark(&mut self, words: &[Span]) -> Result<()> {
        let (ruleset, (who, [name, rest @ ..])) = (self.fight.ruleset, self.who(words)?) else {
            return Err(self.usage());
        };
        let (by, rounds) = self.cause_and_time(rest)?;
        let lasting = ruleset
            .outcomes
            .iter()
            .filter(|outcome| outcome.lasts.is_some())
            .map(|outcome| outcome.name);
        let Some(outcome) = lasting
            .clone()
            .find(|&known| known == Word::new(name.text()))
            .and_then(|name| ruleset.outcome(name))
        else {
            let problem = Diagnostic::error(
                Code::UnknownOutcome,
                format!("there is no lasting outcome `{}`", name.text()),
            );
            return Err(problem.at(name, "not in these rules").suggest(name, lasting).into());
        };
        for &(owner, index) in &who {
            if self.verb == "mark" {
                self.fight.encounter.mark(ruleset, (owner, index), outcome, by, rounds);
            } else {
                self.fight.encounter.side_mut(owner)[index]
                    .conditions
                    .retain(|condition| condition.outcome != outcome);
            }
        }
        self.note(
            &who,
            &format!(
                "{}{}",
                if self.verb == "mark" { "" } else { "not " },
                ruleset.outcomes[outcome].name
            ),
        );
        Ok(())
    }

    /// Reads `[by CASTER] [for 3 rounds]`.
    fn cause_and_time(&self, words: &[Span]) -> Result<(Option<usize>, Option<i64>)> {
        let (cause, time) = words.split_at(
            words.iter().position(|word| phrase::is_any(word, &["for"])).unwrap_or(words.len()),
        );
        let by = match cause {
            [] => None,
            [by, first, ..] if phrase::is_any(by, &["by"]) => Some(
                self.fight.encounter.caster(Some(&unquoted(&first.to(&cause[cause.len() - 1]))))?,
            ),
            _ => return Err(self.usage()),
        };
        Ok((by, time.get(1..).map(|count| self.count_of_rounds(count)).transpose()?))
    }

    /// Reads `[3] [rounds]`.
    fn count_of_rounds(&self, words: &[Span]) -> Result<i64> {
        let unit = words.last().is_some_and(|word| phrase::is_any(word, &["round", "rounds"]));
        let count = match &words[..words.len() - usize::from(unit)] {
            [] => Some(1),
            [count] => count.text().parse().ok().filter(|count| (1..=ROUNDS).contains(count)),
            _ => None,
        };
        count.ok_or_else(|| self.usage())
    }

    fn rounds(&mut self, words: &[Span]) -> Result<()> {
        for _ in 0..self.count_of_rounds(words)? {
            self.fight.encounter.next_round(self.fight.ruleset, &mut self.ended)?;
        }
        self.notes.push(format!("Round {}", self.fight.encounter.progress.rounds_past + 1));
        Ok(())
    }

    fn day(&mut self) -> Result<()> {
        self.notes.push("A new day".to_owned());
        self.fight.encounter.new_day(self.fight.ruleset, &mut self.ended)
    }
}

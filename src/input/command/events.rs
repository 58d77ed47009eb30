//! Reads what follows the first word of a command other than an action.

use super::{COMMANDS, joined, misused, who};
use crate::base::{Code, Diagnostic, Number, Problems, Result, Span, Word, normalise};
use crate::compile::{OutcomeId, Owner, Period, Ruleset, StatId};
use crate::input::reading::{is_any, numeral, unquoted};
use crate::input::validate;
use crate::state::{Creature, CreatureId, Event, FightState};
use crate::syntax::ast::Duration;

/// The most rounds or days that one command can pass, and the most times the number of creatures.
const TICKS: i64 = 100_000;
const CREATURE_TICKS: i64 = 10_100_000;
/// The most words in the name of a stat.
const STAT_WORDS: usize = 3;

#[derive(Clone, Copy)]
pub struct EventReader<'a> {
    pub ruleset: &'a Ruleset,
    pub state: &'a FightState,
    pub line: &'a Span,
    pub verb: &'a str,
}

impl EventReader<'_> {
    pub fn misused(&self) -> Problems {
        let usage = COMMANDS.iter().find(|command| command.verb == self.verb);
        let form = usage.map_or_else(|| format!("{} [WHO]", self.verb), |usage| usage.form.into());
        misused(self.verb, &form, self.line)
    }

    /// From the first of `words` to the last. There must be some.
    pub fn all_of(&self, words: &[Span]) -> Result<Span> {
        Span::over(words).ok_or_else(|| self.misused())
    }

    /// The creatures that `words` begin with, and the words after them but for a `to` or the like.
    fn who<'w>(&self, words: &'w [Span]) -> Result<(Vec<CreatureId>, &'w [Span])> {
        self.all_of(words)?;
        // `two ghouls` are those still up, and `clear two ghouls turned` those that carry most.
        let rank = |creature: &Creature| match self.verb {
            "clear" => Some(usize::MAX - creature.conditions.len()),
            _ => who::still_up(self.ruleset, creature),
        };
        let (who, rest) = who::likeliest(self.state, words, &rank)?;
        // To change a stat `by` an amount is not to change it to that.
        let changes_a_stat = ["move", "set"].contains(&self.verb);
        Ok((
            who,
            after_any(rest, if changes_a_stat { &["to"] } else { &["to", "for", "by", "as"] }),
        ))
    }

    /// `words` without any `by WHO` at their end, and that creature.
    fn doer<'w>(&self, words: &'w [Span]) -> Result<(&'w [Span], Option<CreatureId>)> {
        let is_doer = |at: &usize| {
            is_any(&words[*at], &["by"])
                && words.get(at + 1).is_some_and(|it| numeral(it).is_none())
        };
        let Some(at) = (0..words.len()).rfind(is_doer) else { return Ok((words, None)) };
        match who::creatures(self.state, &words[at + 1..])? {
            (doers, []) if doers.len() == 1 => Ok((&words[..at], Some(doers[0]))),
            _ => Err(self.misused()),
        }
    }

    /// `[WHO] [by WHO]`.
    pub fn event(&self, words: &[Span]) -> Result<Vec<Event>> {
        let (words, by) = self.doer(words)?;
        if words.is_empty() && self.verb == "attack" {
            return Err(self.misused());
        }
        let name = Word::exact(self.verb);
        let (who, rest) = if words.is_empty() {
            (self.state.creatures().collect(), words)
        } else {
            self.who(words)?
        };
        if !rest.is_empty() {
            return Err(self.misused());
        }
        Ok(who.into_iter().map(|who| Event::Befall { who, name, by }).collect())
    }

    /// `WHO 5`. Under rules with no hit points, the amount can be left out.
    pub fn damage(&self, words: &[Span]) -> Result<Vec<Event>> {
        let (words, by) = self.doer(words)?;
        let (who, rest) = self.who(words)?;
        let has_hit_points = who.iter().any(|who| self.ruleset.health(who.owner).is_some());
        let amount = match rest {
            [] if !has_hit_points => Some(1),
            [amount] => numeral(amount).and_then(|amount| Number::parse(amount.text())?.as_whole()),
            _ => None,
        };
        let amount = amount.filter(|&amount| amount > 0).ok_or_else(|| self.misused())?;
        let amount = Number::whole(amount);
        Ok(who.into_iter().map(|who| Event::Damage { who, amount, by }).collect())
    }

    /// `WHO to 30`.
    pub fn movement(&self, words: &[Span]) -> Result<Vec<Event>> {
        let (who, value) = self.who(words)?;
        self.assignment(who, "distance", value, |owner| {
            let help = "distances are measured from the caster, so move the undead";
            no_such_stat(owner, "distance", &value[0]).help(help)
        })
    }

    /// `WHO STAT VALUE`.
    pub fn set(&self, words: &[Span]) -> Result<Vec<Event>> {
        let (who, rest) = self.who(words)?;
        let is_stat = |length: &usize| {
            let name = normalise(rest[0].to(&rest[length - 1]).text());
            who.iter().any(|one| self.ruleset.stat(one.owner, &name).is_some())
        };
        let length = (1..rest.len().min(STAT_WORDS + 1)).rfind(is_stat).unwrap_or(1);
        let (key, value) = rest.split_at_checked(length).ok_or_else(|| self.misused())?;
        let key = self.all_of(key)?;
        let name = normalise(key.text());
        self.assignment(who, &name, value, |owner| {
            let known = self.changeable(owner).map(|id| self.ruleset.stats[id].name);
            no_such_stat(owner, &name, &key).suggest(&key, known)
        })
    }

    /// The stats that a fight can change, which are all but what a creature is.
    fn changeable(&self, owner: Owner) -> impl Iterator<Item = StatId> {
        let kind = self.ruleset.known.kind;
        let stats = StatId::each(&self.ruleset.stats);
        stats.filter(move |&(id, stat)| stat.owner == owner && Some(id) != kind).map(|(id, _)| id)
    }

    fn assignment(
        &self,
        who: Vec<CreatureId>,
        name: &str,
        value: &[Span],
        unknown: impl Fn(Owner) -> Diagnostic,
    ) -> Result<Vec<Event>> {
        let value = if value.len() > 1 { after_any(value, &["to"]) } else { value };
        if value.len() > 1 && is_any(&value[0], &["by"]) {
            return Err(self.misused());
        }
        let value = unquoted(&self.all_of(value)?).into();
        let mut events = Vec::new();
        for who in who {
            let owner = who.owner;
            let stat = self.ruleset.stat(owner, name);
            let stat = stat.filter(|&stat| self.changeable(owner).any(|id| id == stat));
            let stat = stat.ok_or_else(|| unknown(owner))?;
            validate::assign(self.ruleset, stat, &value, |stat, value| {
                events.push(Event::Set { who, stat, value });
            })?;
        }
        Ok(events)
    }

    /// `WHO OUTCOME [by CASTER] [for 3 rounds]`.
    pub fn mark(&self, words: &[Span]) -> Result<Vec<Event>> {
        let (mut who, [name, rest @ ..]) = self.who(words)? else { return Err(self.misused()) };
        let end = rest.iter().position(|word| is_any(word, &["for"])).unwrap_or(rest.len());
        let by = match &rest[..end] {
            [] => None,
            [by, caster @ ..] if is_any(by, &["by"]) && !caster.is_empty() => {
                Some(self.state.caster(joined(caster).as_ref())?)
            }
            _ => return Err(self.misused()),
        };
        let outcome = self.lasting(name)?;
        let clock = self.ruleset.outcomes[outcome].clock;
        let time = rest.get(end + 1..).map(|time| self.time(time)).transpose()?;
        if time.is_some_and(|time| time.clock != clock) {
            let message = format!("`{}` is counted in {}s", name.text(), clock.tick());
            let help =
                "to mix rounds and days, the rules need a line such as `unit day = 14400 rounds`";
            return Err(Diagnostic::error(Code::BadCommand, message)
                .at(self.line, "here")
                .help(help)
                .into());
        }
        let time = time.map(|time| time.ticks);
        who.retain(|&who| self.state[who].can_receive(self.ruleset, outcome));
        Ok(who.into_iter().map(|who| Event::Mark { who, outcome, by, time }).collect())
    }

    /// `WHO`, who gets the outcome of having no hit points, or else the first `final` one.
    pub fn kill(&self, words: &[Span]) -> Result<Vec<Event>> {
        let (mut who, []) = self.who(words)? else { return Err(self.misused()) };
        who.retain(|&who| self.state[who].fate(self.ruleset).is_none());
        if who.is_empty() {
            let problem = Diagnostic::error(Code::BadCommand, "they are out of the fight already");
            return Err(problem.at(self.line, "here").help("`status` shows who is left").into());
        }
        let first = OutcomeId::find(&self.ruleset.outcomes, |it| it.lasts == Some(Duration::Final));
        let kill = |who: CreatureId| {
            let outcome = self.ruleset.health(who.owner).map(|health| health.outcome).or(first);
            let outcome = outcome.ok_or_else(|| {
                Diagnostic::error(Code::UnknownOutcome, "these rules have no `final` outcome")
                    .at(self.line, "here")
                    .help("give them one, as in `outcome slain { final }`, or use `mark`")
            })?;
            Ok(Event::Mark { who, outcome, by: None, time: None })
        };
        who.into_iter().map(kill).collect()
    }

    /// `WHO OUTCOME`.
    pub fn clear(&self, words: &[Span]) -> Result<Vec<Event>> {
        let (who, [name]) = self.who(words)? else { return Err(self.misused()) };
        let outcome = self.lasting(name)?;
        Ok(who.into_iter().map(|who| Event::Clear { who, outcome }).collect())
    }

    fn lasting(&self, name: &Span) -> Result<OutcomeId> {
        let found = self.ruleset.lasting(Word::new(name.text()));
        found.ok_or_else(|| self.ruleset.not_lasting(name).into())
    }

    /// The words before the unit that ends them, which is the round if none does.
    fn unit<'w>(&self, words: &'w [Span]) -> Result<(&'w [Span], Period)> {
        Ok(match words {
            [count @ .., unit] if numeral(unit).is_none() => (count, self.ruleset.unit(unit)?),
            _ => (words, Period::ROUND),
        })
    }

    /// `[3] [rounds]`, in any of the rules' units.
    fn time(&self, words: &[Span]) -> Result<Period> {
        let (count, unit) = self.unit(words)?;
        let count = match count {
            [] => Some(1),
            [count] => numeral(count).and_then(|count| count.text().parse().ok()),
            _ => None,
        };
        count.and_then(|count| unit.times(count)).ok_or_else(|| self.misused())
    }

    /// The rounds in some time, or the days if its unit is made of days.
    pub fn next(&self, words: &[Span]) -> Result<Vec<Event>> {
        let time = self.time(words)?;
        let (unit, day) = (self.unit(words)?.1, self.ruleset.day());
        let is_days = unit.clock == day.clock && unit.ticks % day.ticks == 0;
        let (event, count) =
            if is_days { (Event::Day, time.ticks / day.ticks) } else { (Event::Round, time.ticks) };
        let most = TICKS.min(CREATURE_TICKS / self.state.creatures().count() as i64);
        if count > most {
            let problem =
                Diagnostic::past_limit("one command", most as usize, "rounds or days", self.line);
            return Err(problem.help("let it pass in parts, or type `new day`").into());
        }
        Ok(vec![event; count as usize])
    }

    /// `day`.
    pub fn day(&self, words: &[Span]) -> Result<Vec<Event>> {
        match words {
            [day] if is_any(day, &["day"]) => Ok(vec![Event::Day]),
            _ => Err(self.misused()),
        }
    }
}

/// `words` without the first, if that is one of `fillers`.
pub fn after_any<'w>(words: &'w [Span], fillers: &[&str]) -> &'w [Span] {
    match words {
        [first, rest @ ..] if is_any(first, fillers) => rest,
        _ => words,
    }
}

fn no_such_stat(owner: Owner, name: &str, place: &Span) -> Diagnostic {
    let message = format!("the {owner} has no `{name}` that can be changed");
    Diagnostic::error(Code::UnknownStat, message).at(place, "here")
}

//! Rule sets side by side: the odds of each, at each caster level, against each of some undead.
//!
//! A [`Lineup`] says who is tried, and each [`Contender`] reads it with its own stats. Every
//! [`Cell`] comes from [`Ruleset::odds`] and needs no other, so a caller can share them among threads.

pub mod cards;
mod cell;
pub mod changes;
pub mod contenders;
pub mod lineup;
mod reader;
pub mod sweep;

pub use cell::{Cell, Figures, Gap, GapKind, Measure};
use indexmap::IndexSet;
use lineup::{Lineup, Row};

use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::compile::Ruleset;
use crate::engine::assumption::Assumption;

use crate::base::limits;
use crate::base::source::Span;
use crate::base::value::Word;
use crate::engine::answers::{self, Request};
use crate::syntax::ast::{DefinitionKind, Duration};

/// A rule set in a comparison.
pub struct Contender {
    /// Short, for a column's heading.
    pub name: String,
    pub title: String,
    pub ruleset: Ruleset,
    /// The changes that were laid over its file.
    pub settings: Vec<String>,
}

/// A definition that is swept.
pub struct Varied {
    pub name: String,
    /// The title of the rules that it is in.
    pub within: String,
}

/// Everything that is settled before any odds are worked out.
pub struct Question {
    pub contenders: Vec<Contender>,
    /// Set if the contenders are the values of `--vary`.
    pub varied: Option<Varied>,
    pub levels: Vec<i64>,
    pub rows: Vec<Row>,
    pub measure: Measure,
    pub assumed: lineup::Assumed,
    /// By contender, the part of the request that it has words for.
    pub requests: Vec<Request>,
    /// The names of the user's own files of monsters.
    pub bestiaries: Vec<String>,
    /// By contender, then row.
    encounters: Vec<lineup::Encounters>,
}

/// A question with its answers.
pub struct Comparison {
    pub question: Question,
    /// By contender, then row, then level.
    cells: Vec<Cell>,
}

impl Question {
    /// With no `measure`, the chance to affect one creature, or the number affected in a group.
    pub fn new(
        contenders: Vec<Contender>,
        lineup: &Lineup,
        request: &Request,
        measure: Option<&Span>,
    ) -> Result<Self> {
        let rulesets: Vec<&Ruleset> = contenders.iter().map(|each| &each.ruleset).collect();
        let requests = requests(&rulesets, request)?;
        let lineup::Cast { levels, rows, encounters, assumed } = lineup.cast(&rulesets)?;
        let measure = match measure {
            Some(name) => Measure::named(name, &rulesets)?,
            None if rows.iter().any(|row| row.is_group) => Measure::Creatures,
            None => Measure::Affected,
        };
        let bestiaries = lineup.bestiaries.iter().map(|file| file.name().to_owned()).collect();
        Ok(Self {
            contenders,
            bestiaries,
            varied: None,
            levels,
            rows,
            measure,
            assumed,
            requests,
            encounters,
        })
    }

    /// The action's name, if one was asked for.
    pub fn action(&self) -> Option<&str> {
        self.requests[0].action.as_ref().map(Span::text)
    }

    /// How many cells there are.
    pub fn size(&self) -> usize {
        self.contenders.len() * self.rows.len() * self.levels.len()
    }

    /// Works out one of the cells.
    pub fn cell(&self, index: usize) -> Cell {
        let (line, level) = (index / self.levels.len(), self.levels[index % self.levels.len()]);
        let (contender, row) = (line / self.rows.len(), line % self.rows.len());
        let ruleset = &self.contenders[contender].ruleset;
        let encounter = self.encounters[contender][row].as_ref().map_err(Gap::clone)?;
        let request = &self.requests[contender];
        let caster = encounter.caster(request.caster.as_ref())?;
        let odds = ruleset.odds(&lineup::at_level(ruleset, encounter, caster, level)?, request)?;
        Figures::new(ruleset, odds, self.measure)
    }

    /// Takes every [`Self::cell`], in order. It fails if they show that a flag was wrong.
    pub fn answered(self, cells: Vec<Cell>) -> Result<Comparison> {
        let mut problems = cells.iter().filter_map(|cell| Some(&*cell.as_ref().err()?.problem));
        match problems.find(|problem| matches!(problem.code, Code::BadFlag | Code::UnknownCreature))
        {
            Some(problem) => Err(problem.clone().into()),
            None => Ok(Comparison { question: self, cells }),
        }
    }
}

/// Refuses a grid that nobody could read.
pub fn within_limit(contenders: usize, rows: usize, levels: usize) -> Result<()> {
    if contenders <= limits::CONTENDERS && contenders * rows * levels <= limits::GRID_CELLS {
        return Ok(());
    }
    let message = if contenders > limits::CONTENDERS {
        format!("a comparison can have at most {} rule sets", limits::CONTENDERS)
    } else {
        format!(
            "{contenders} x {rows} x {levels} rule sets, undead and levels make more than {} cells",
            limits::GRID_CELLS
        )
    };
    Err(Diagnostic::error(Code::TooLarge, message).help("ask for fewer of them at a time").into())
}

/// An action or a choice must be in some rule set. One that lacks a choice goes without it.
fn requests(rulesets: &[&Ruleset], request: &Request) -> Result<Vec<Request>> {
    fn somewhere<T>(results: impl Iterator<Item = Result<T>>) -> Result<()> {
        results.map(|result| result.map(drop)).reduce(Result::or).unwrap_or(Ok(()))
    }
    let action = request.action.as_ref();
    let read = |ruleset: &Ruleset, line| {
        answers::read(ruleset, ruleset.action(action)?, line, DefinitionKind::Choice)
    };
    somewhere(rulesets.iter().map(|ruleset| ruleset.action(action)))?;
    for line in &request.choices {
        somewhere(rulesets.iter().map(|ruleset| read(ruleset, line)))?;
    }
    let own = |ruleset: &&Ruleset| {
        let choices = request.choices.iter().filter(|line| read(ruleset, line).is_ok());
        Request { choices: choices.cloned().collect(), ..request.clone() }
    };
    Ok(rulesets.iter().map(own).collect())
}

impl Comparison {
    /// One contender's cells, row by row.
    pub fn grid(&self, contender: usize) -> &[Cell] {
        let size = self.question.rows.len() * self.question.levels.len();
        &self.cells[contender * size..][..size]
    }

    /// One row's cells, level by level.
    pub fn line(&self, contender: usize, row: usize) -> &[Cell] {
        let size = self.question.levels.len();
        &self.grid(contender)[row * size..][..size]
    }

    /// The largest value that the measure takes, or 1 for a chance.
    pub fn ceiling(&self) -> f64 {
        let values = self.cells.iter().flatten().map(|figures| figures.value);
        values.fold(if self.question.measure.is_chance() { 1.0 } else { 0.0 }, f64::max)
    }

    /// Each outcome that happens somewhere, in the order declared, with the final ones last.
    pub fn outcomes(&self) -> Vec<Word> {
        let happen: IndexSet<Word> = (self.cells.iter().flatten())
            .flat_map(|figures| figures.outcomes.iter().map(|outcome| outcome.name))
            .collect();
        let declared = self.question.contenders.iter().flat_map(|each| &each.ruleset.outcomes);
        let (last, first): (Vec<_>, Vec<_>) = declared
            .filter(|outcome| happen.contains(&outcome.name))
            .partition(|outcome| outcome.lasts == Some(Duration::Final));
        let names: IndexSet<Word> = first.iter().chain(&last).map(|outcome| outcome.name).collect();
        names.into_iter().collect()
    }

    /// The lowest level at which something `can` happen to a row, unless a gap leaves it unknown.
    pub fn lowest(
        &self,
        contender: usize,
        row: usize,
        can: impl Fn(&Figures) -> bool,
    ) -> Result<Option<i64>, &Gap> {
        let line = self.line(contender, row);
        let is_empty = line.iter().all(Result::is_err);
        for (cell, &level) in line.iter().zip(&self.question.levels) {
            match cell {
                Ok(figures) if can(figures) => return Ok(Some(level)),
                Err(gap) if is_empty || !gap.rules_out() => return Err(gap),
                _ => {}
            }
        }
        Ok(None)
    }

    /// The measure's mean over the places where every contender has a value.
    pub fn means(&self) -> Option<Vec<f64>> {
        let grids = || (0..self.question.contenders.len()).map(|contender| self.grid(contender));
        let shared: Vec<usize> =
            (0..self.grid(0).len()).filter(|&at| grids().all(|grid| grid[at].is_ok())).collect();
        let mean = |grid: &[Cell]| {
            let values = shared.iter().flat_map(|&at| &grid[at]).map(|figures| figures.value);
            values.sum::<f64>() / shared.len() as f64
        };
        (!shared.is_empty()).then(|| grids().map(mean).collect())
    }

    /// The defaults and choices that a contender's odds rest on.
    pub fn assumed(&self, contender: usize) -> Vec<&Assumption> {
        let all = self.grid(contender).iter().flatten().flat_map(|figures| &figures.assumed);
        all.collect::<IndexSet<_>>().into_iter().collect()
    }

    /// Mistakes in the rules that some cell came to, undead that nobody knows, and doubts about data.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let contenders = 0..self.question.contenders.len();
        let faults = contenders.clone().filter_map(|contender| {
            let mut gaps = self.grid(contender).iter().filter_map(|cell| cell.as_ref().err());
            gaps.find(|gap| gap.kind() == GapKind::Mistake)
        });
        let strangers = (0..self.question.rows.len()).filter_map(|row| {
            let gaps = contenders.clone().map(|contender| {
                self.line(contender, row)[0]
                    .as_ref()
                    .err()
                    .filter(|gap| gap.kind() == GapKind::Kind)
            });
            gaps.reduce(Option::and)?
        });
        let mut warnings: Vec<Diagnostic> = (faults.chain(strangers))
            .map(|gap| Diagnostic { severity: crate::Severity::Warning, ..(*gap.problem).clone() })
            .collect();
        let encounters = self.question.encounters.iter().flatten().flatten();
        let mut lists: Vec<_> = encounters.map(|encounter| &encounter.warnings).collect();
        lists.dedup_by(|a, b| std::sync::Arc::ptr_eq(a, b));
        warnings.extend(lists.into_iter().flat_map(|list| list.iter().cloned()));
        crate::base::diagnostic::sort(&mut warnings);
        warnings
    }
}

//! Rule sets side by side: the odds of each, at each caster level, against each of some undead.
//!
//! [`Opponents`] say who is tried, and each [`Contender`] reads them with its own stats. That makes
//! a [`Matchup`]. A [`Workload`] finds the exact odds of its cells, which make it a [`Comparison`].

mod axis;
mod cell;
pub mod changes;
pub mod contenders;
mod foes;
pub mod kept;
mod measure;
mod opponents;
mod sweep;
mod task;
mod workload;
mod written;

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;

use crate::base::{Code, Diagnostic, Result, Span, Word, diagnostic, limits};
use crate::compile::Ruleset;
use crate::engine::{Assumption, Request, answers};
use crate::forecast::alternatives;
use crate::syntax::ast::DefinitionKind;
use crate::syntax::tokens::code;
use axis::{SomeStat, StatAcross};
pub use cell::{CellResult, Figures, Gap, GapKind};
pub use foes::Foe;
pub use measure::Measure;
use opponents::{Meetings, SidesAssumed};
pub use opponents::{Opponents, USUAL};
pub use task::{CellTask, SLICE_WORK};
pub use workload::{Workload, locked};

/// A rule set in a comparison.
#[derive(Clone)]
pub struct Contender {
    /// Short, for a column's heading.
    pub name: String,
    pub title: String,
    pub ruleset: Arc<Ruleset>,
    /// The changes that were laid over its file.
    pub settings: Vec<String>,
}

/// A definition that is swept.
#[derive(Clone)]
pub struct Varied {
    pub name: String,
    /// The title of the rules that it is in.
    pub within: String,
}

/// Everything that is settled before any odds are worked out.
#[derive(Clone)]
pub struct Matchup {
    pub contenders: Vec<Contender>,
    /// Set if the contenders are the values of one definition.
    pub varied: Option<Varied>,
    /// What runs across: the caster's levels, or the values of the `axis`.
    pub levels: Vec<i64>,
    pub axis: Option<StatAcross>,
    /// The undead's stat that must be the caster's level.
    pub matched: Option<SomeStat>,
    /// The rounds of a fight, in place of one attempt.
    pub rounds: Option<u64>,
    /// Why these figures are not those that were asked for.
    pub remark: Option<&'static str>,
    pub foes: Vec<Foe>,
    pub measure: Measure,
    pub premises: SidesAssumed,
    /// By contender, the part of the request that it has words for.
    pub requests: Vec<Request>,
}

/// A matchup with its odds.
pub struct Comparison {
    pub matchup: Matchup,
    /// By contender, then foe, then level.
    cells: Vec<CellResult>,
}

impl Matchup {
    /// With no `measure`, the chance to affect one creature, or the number affected in a group.
    pub fn new(
        contenders: Vec<Contender>,
        Meetings { levels, foes, premises }: Meetings,
        request: &Request,
        measure: Option<&Span>,
    ) -> Result<Self> {
        let rulesets: Vec<&Ruleset> = contenders.iter().map(|each| &*each.ruleset).collect();
        let requests = requests(&rulesets, request)?;
        let measure = match measure {
            Some(name) => Measure::named(name, &rulesets)?,
            None if foes.iter().any(Foe::is_group) => Measure::Creatures,
            None => Measure::Affected,
        };
        Ok(Self {
            contenders,
            varied: None,
            axis: None,
            matched: None,
            rounds: None,
            remark: None,
            levels,
            foes,
            measure,
            premises,
            requests,
        })
    }

    pub fn rulesets(&self) -> Vec<&Ruleset> {
        self.contenders.iter().map(|each| &*each.ruleset).collect()
    }

    pub fn has_groups(&self) -> bool {
        self.foes.iter().any(Foe::is_group)
    }

    /// Whether the contenders' rules say anything different.
    pub fn rules_differ(&self) -> bool {
        let said = |contender: &Contender| -> Vec<Vec<String>> {
            let statements = contender.ruleset.files.iter().flat_map(|file| &file.statements);
            let rules = statements.filter(|statement| statement.kind.is_a_rule());
            rules
                .map(|it| code(it.span.text()).map(|token| token.text.to_owned()).collect())
                .collect()
        };
        let first = said(&self.contenders[0]);
        self.contenders[1..].iter().any(|other| said(other) != first)
    }

    /// The action's name, if one was asked for.
    pub fn action(&self) -> Option<&str> {
        self.requests[0].action.as_ref().map(Span::text)
    }

    /// Refuses a choice among actions, which only a fight can make.
    pub fn check_action(&self) -> Result<()> {
        match &self.requests[0].action {
            Some(names) if self.rounds.is_none() && alternatives(names).len() > 1 => {
                let problem = Diagnostic::error(Code::BadFlag, "one attempt takes only one action");
                Err(problem.at(names, "several").help("say how many rounds to follow").into())
            }
            _ => Ok(()),
        }
    }

    /// How many cells there are.
    pub fn size(&self) -> usize {
        self.contenders.len() * self.foes.len() * self.levels.len()
    }

    /// The undead that none of some `contenders` know, and doubts about their data.
    pub fn warnings(&self, contenders: Range<usize>) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        let mut seen = IndexSet::new();
        for foe in &self.foes {
            let encounters = &foe.encounters[contenders.clone()];
            if let [.., Err(gap)] = encounters
                && encounters.iter().all(Result::is_err)
            {
                warnings.push(gap.warning());
            }
            // Encounters that were read together share their warnings.
            for encounter in encounters.iter().flatten() {
                if seen.insert(Arc::as_ptr(&encounter.warnings)) {
                    warnings.extend_from_slice(&encounter.warnings);
                }
            }
        }
        warnings
    }

    /// Takes every cell, in order. It fails if they show that the request was wrong.
    pub fn answered(mut self, mut cells: Vec<CellResult>) -> Result<Comparison> {
        let is_wrong =
            |gap: &&Gap| matches!(gap.problem.code, Code::BadFlag | Code::UnknownCreature);
        if let Some(gap) = gaps(&cells).find(is_wrong) {
            return Err((*gap.problem).clone().into());
        }
        if self.matched.is_some() {
            self.drop_the_unmatched(&mut cells);
        }
        // An outcome that only the caster ever gets is measured on the caster.
        if let Measure::Outcome(name) = self.measure
            && cells.iter().flatten().all(|own| own.outcome(name).is_none())
            && (cells.iter().flatten().any(|own| own.casters_chance(name) > 0.0)
                || self.contenders.iter().any(|it| is_given_to_casters(&it.ruleset, name)))
        {
            self.measure = Measure::CasterOutcome(name);
            cells.iter_mut().flatten().for_each(|own| own.value = own.casters_chance(name));
        }
        Ok(Comparison { matchup: self, cells })
    }
}

fn is_given_to_casters(ruleset: &Ruleset, outcome: Word) -> bool {
    let lines = ruleset.actions.iter().flat_map(|action| &action.afterwards);
    lines.flat_map(|line| &line.outcomes).any(|&given| ruleset.exprs[given].ty.has_word(outcome))
}

pub fn gaps(cells: &[CellResult]) -> impl Iterator<Item = &Gap> {
    cells.iter().filter_map(|cell| cell.as_ref().err())
}

/// Refuses a grid that nobody could read.
pub fn within_limit(contenders: usize, foes: usize, levels: usize) -> Result<()> {
    if contenders <= limits::CONTENDERS && contenders * foes * levels <= limits::GRID_CELLS {
        return Ok(());
    }
    let message = if contenders > limits::CONTENDERS {
        format!("a comparison can have at most {} rule sets", limits::CONTENDERS)
    } else {
        format!(
            "{contenders} x {foes} x {levels} rule sets, undead and levels make more than {} cells",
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
    let action = request.action.as_ref().and_then(|names| alternatives(names).pop());
    let action = action.as_ref();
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
    /// One contender's cells, foe by foe.
    pub fn grid(&self, contender: usize) -> &[CellResult] {
        let size = self.matchup.foes.len() * self.matchup.levels.len();
        &self.cells[contender * size..][..size]
    }

    /// One foe's cells, level by level.
    pub fn line(&self, contender: usize, foe: usize) -> &[CellResult] {
        let size = self.matchup.levels.len();
        &self.grid(contender)[foe * size..][..size]
    }

    /// Those of every cell that has any.
    pub fn figures(&self) -> impl Iterator<Item = &Figures> {
        self.cells.iter().flatten()
    }

    /// The largest value that the measure takes, or 1 for a chance.
    pub fn ceiling(&self) -> f64 {
        let values = self.figures().map(|figures| figures.value);
        values.fold(if self.matchup.measure.is_chance() { 1.0 } else { 0.0 }, f64::max)
    }

    /// Each outcome that happens somewhere, in the order declared, with the final ones last.
    pub fn outcomes(&self) -> Vec<Word> {
        let all = self.figures().flat_map(|figures| &figures.outcomes);
        let happen: IndexSet<Word> = all.map(|outcome| outcome.name).collect();
        let declared = Ruleset::outcomes_in_order(&self.matchup.rulesets());
        declared.into_iter().filter(|name| happen.contains(name)).collect()
    }

    /// Each outcome that the caster gets somewhere.
    pub fn caster_outcomes(&self) -> IndexSet<Word> {
        let all = self.figures().flat_map(|figures| &figures.caster_outcomes);
        let unsettled: IndexSet<&Word> = self.figures().flat_map(|it| &it.unsettled).collect();
        all.map(|(name, _)| *name).filter(|name| !unsettled.contains(name)).collect()
    }

    /// The lowest level at which something `can` happen to a foe, unless a gap leaves it unknown.
    pub fn lowest(
        &self,
        contender: usize,
        foe: usize,
        can: impl Fn(&Figures) -> bool,
    ) -> Result<Option<i64>, &Gap> {
        let line = self.line(contender, foe);
        let is_empty = line.iter().all(Result::is_err);
        for (cell, &level) in line.iter().zip(&self.matchup.levels) {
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
        let grids = || (0..self.matchup.contenders.len()).map(|contender| self.grid(contender));
        let shared: Vec<usize> =
            (0..self.grid(0).len()).filter(|&at| grids().all(|grid| grid[at].is_ok())).collect();
        let mean = |grid: &[CellResult]| {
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

    /// Mistakes in the rules that some cell came to, and the matchup's own warnings.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let contenders = 0..self.matchup.contenders.len();
        let mistake = |each| gaps(self.grid(each)).find(|gap| gap.kind == GapKind::Mistake);
        let mut warnings: Vec<_> =
            contenders.clone().filter_map(mistake).map(Gap::warning).collect();
        warnings.extend(self.matchup.warnings(contenders));
        diagnostic::sort(&mut warnings);
        warnings
    }
}

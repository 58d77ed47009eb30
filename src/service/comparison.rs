//! Rule sets side by side.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize, Serializer};

use super::job::Work;
use super::{Job, Threads, Workspace};
use crate::base::{Code, Diagnostic, Fuel, Number, Result, Source, Span, limits};
pub use crate::compare::Opponents;
use crate::compare::changes::shows_a_change;
use crate::compare::contenders::Entrants;
use crate::compare::kept::{KeptCells, LineKey};
use crate::compare::{
    self, CellResult, CellTask, Comparison, Matchup, Measure, USUAL, Workload, locked,
};
use crate::engine::Request;
use crate::input::Roster;
use crate::report::compare::{data, document};
use crate::report::document::Document;
use crate::report::{Detail, Report};

/// What to compare.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CompareRequest {
    /// The [names](super::Rules::name) of rule sets. A variant on its own is compared with its parent.
    pub rules: Vec<String>,
    /// Changes to each of them, as in [`Rules::settings`](super::Rules::settings).
    pub settings: Vec<String>,
    /// Values to try for one definition: `range=30,60`, or `dc=original + -3..3`.
    pub vary: Option<String>,
    /// Whether to leave out a lone variant's parent.
    pub alone: bool,
    /// The caster, and the undead that are tried one at a time.
    pub opponents: Opponents,
    /// Groups to try whole: `3 ghouls at 10, ghast at 20`.
    pub groups: Vec<String>,
    /// Encounter files to try whole.
    pub encounters: Vec<String>,
    /// The rounds of a fight to follow, in place of one attempt.
    pub rounds: Option<u64>,
    /// A stat to run across in place of the level, with its values: `charisma=8-18`.
    pub across: Option<String>,
    /// A stat of the undead, such as `cr`. Only cases in which it is the caster's level are kept.
    pub matching: Option<String>,
    /// `affected`, `all`, an outcome, a sum of outcomes, or the average `creatures`, `hd`, `damage`,
    /// `caster_damage`, `rounds` or `attempts`.
    pub measure: Option<String>,
    /// A figure such as `50%`. The result names the rule set whose average is nearest to it.
    pub target: Option<String>,
    /// The action, who takes it, and what the player always chooses.
    pub attempt: Request,
}

/// The odds of each rule set, at each level, against each of some undead.
pub struct CompareResult {
    comparison: Comparison,
    target: Option<f64>,
    warnings: Vec<Diagnostic>,
}

impl Workspace<'_> {
    /// Starts a comparison.
    ///
    /// # Errors
    /// If a rule set has mistakes, or the request cannot be read or asks for too many cells.
    pub fn compare(&self, request: &CompareRequest) -> Result<Job<CompareResult>> {
        compare::within_limit(request.rules.len(), 1, 1)?;
        let sources = request.rules.iter().map(|name| self.rule_file(name));
        let sources = sources.collect::<Result<Vec<_>>>()?;
        let entrants = Entrants { settings: &request.settings, loader: self };
        let mut varied = None;
        let contenders = if let Some(vary) = &request.vary {
            let (definition, values) = entrants.swept(&sources, &Span::typed("--vary", vary))?;
            varied = Some(definition);
            values
        } else {
            entrants.side_by_side(&sources, request.alone)?
        };

        let bestiaries = self.files(&request.opponents.bestiaries)?;
        let mut files = Vec::new();
        for source in self.files(&request.encounters)? {
            let roster = Roster::of_toml(&source, self)?;
            files.push((source, roster));
        }
        let meetings =
            request.opponents.read(&contenders, bestiaries.clone(), &request.groups, &files)?;
        let measure = request.measure.as_ref().map(|name| Span::typed("--measure", name));
        let mut matchup = Matchup::new(contenders, meetings, &request.attempt, measure.as_ref())?;
        matchup.varied = varied;
        matchup.rounds = request.rounds;
        matchup.measure.check(request.rounds.is_some())?;
        matchup.check_action()?;
        if let Some(across) = &request.across {
            matchup.put_across(&Span::typed("--across", across))?;
        }
        if let Some(stat) = &request.matching {
            matchup.match_on(&Span::typed("--match", stat))?;
        }

        let target = request.target.as_ref().map(|text| target(text, matchup.measure));
        let asked = format!("{request:?}");
        Ok(Job::new(Comparing {
            target: target.transpose()?,
            others: other_views(request, &matchup, bestiaries),
            grid: Some(GridWork::new(matchup, &asked, &self.kept)),
            first: None,
            asked,
            kept: Arc::clone(&self.kept),
        }))
    }
}

/// The matchups in which a change may show if it does not in `matchup`. The last is tried first.
fn other_views(
    request: &CompareRequest,
    matchup: &Matchup,
    bestiaries: Vec<Arc<Source>>,
) -> Vec<Matchup> {
    let is_particular =
        request.rounds.is_some() || request.measure.is_some() || request.target.is_some();
    if is_particular || !matchup.rules_differ() {
        return Vec::new();
    }
    let mut views = vec![Matchup {
        rounds: Some(USUAL.rounds),
        measure: Measure::Rounds,
        remark: Some("One attempt shows no change, so these figures are of a fight."),
        ..matchup.clone()
    }];
    let Opponents { undead, hd, .. } = &request.opponents;
    let are_usual = undead.is_empty()
        && hd.is_none()
        && request.groups.is_empty()
        && request.encounters.is_empty();
    if are_usual
        && matchup.axis.is_none()
        && matchup.matched.is_none()
        && let Ok(group) = request.opponents.read(
            &matchup.contenders,
            bestiaries,
            std::slice::from_ref(&USUAL.group),
            &[],
        )
    {
        views.push(Matchup {
            foes: group.foes,
            premises: group.premises,
            measure: Measure::Creatures,
            remark: Some("A lone creature shows no change, so these figures are of a group."),
            ..matchup.clone()
        });
    }
    views
}

/// Reads `50%` or `2.5` as a value of `measure`.
fn target(text: &str, measure: Measure) -> Result<f64> {
    let wrong = |message: &str, help: &str| {
        let problem = Diagnostic::error(Code::BadFlag, message);
        Err(problem.at(&Span::typed("--target", text), "here").help(help).into())
    };
    let is_percent = text.contains('%');
    let figure = Number::parse(text.trim().trim_end_matches('%')).map(Number::to_f64);
    let Some(figure) = figure.filter(|figure| *figure >= 0.0) else {
        return wrong("the target is not a figure", "give one such as 50% or 2.5");
    };
    if is_percent && !measure.is_chance() {
        let help = "give a plain number, or measure `affected`";
        return wrong("the target is a chance, but an average is measured", help);
    }
    // For a chance, 0.5 and 50 can only mean the same.
    Ok(if measure.is_chance() && (is_percent || figure > 1.0) { figure / 100.0 } else { figure })
}

/// Works out a grid, and others if it shows no change, and then makes a result of one.
struct Comparing {
    grid: Option<GridWork>,
    others: Vec<Matchup>,
    /// The grid that was asked for, while others are tried.
    first: Option<Comparison>,
    /// The whole request, as text.
    asked: String,
    target: Option<f64>,
    /// Where cells are kept from one grid to the next.
    kept: Arc<Mutex<KeptCells>>,
}

/// A grid that is being worked out.
struct GridWork {
    matchup: Matchup,
    /// What each of its lines depends on.
    keys: Vec<LineKey>,
    workload: Workload,
    /// The cell that the caller's own thread is in the middle of.
    paused: Option<CellTask>,
}

impl GridWork {
    fn new(matchup: Matchup, asked: &str, kept: &Mutex<KeptCells>) -> Self {
        let keys = LineKey::all(&matchup, asked);
        let known = locked(kept).known(&keys, &matchup);
        Self {
            matchup,
            keys,
            workload: Workload::new(known, Fuel::new(limits::GRID_WORK)),
            paused: None,
        }
    }

    fn advance(&mut self, threads: &dyn Threads) -> Option<Vec<CellResult>> {
        let Self { matchup, workload, paused, .. } = self;
        if let Some(task) = paused {
            if workload.go_on(matchup, task) {
                *paused = None;
            }
        } else if threads.count() == 1 {
            *paused = workload.work(matchup);
        } else {
            // A borrowed thread cannot keep a cell for the next slice, so it sees it through.
            threads.run(&|| {
                let Some(mut task) = workload.work(matchup) else { return };
                while !workload.go_on(matchup, &mut task) {}
            });
        }
        let was_sampling = workload.is_sampling();
        let cells = workload.settle();
        if workload.is_sampling() != was_sampling {
            *paused = None;
        }
        cells
    }
}

impl Work for Comparing {
    type Output = CompareResult;

    fn advance(&mut self, threads: &dyn Threads) -> Result<Option<CompareResult>> {
        let mut grid = self.grid.take().expect("a job ends with its result");
        let Some(cells) = grid.advance(threads) else {
            self.grid = Some(grid);
            return Ok(None);
        };
        // Kept cells cost no fuel, which must not decide what a later grid leaves out.
        if grid.workload.is_light() && self.first.is_none() {
            *locked(&self.kept) = KeptCells::new(grid.keys, &cells, grid.matchup.levels.len());
        }
        let mut comparison = grid.matchup.answered(cells)?;
        if (self.first.is_some() || !self.others.is_empty()) && !shows_a_change(&comparison) {
            let first = self.first.take().unwrap_or(comparison);
            if let Some(other) = self.others.pop().filter(|_| first.means().is_some()) {
                self.grid = Some(GridWork::new(other, &self.asked, &self.kept));
                self.first = Some(first);
                return Ok(None);
            }
            comparison = first;
        }
        let warnings = comparison.warnings();
        Ok(Some(CompareResult { comparison, target: self.target, warnings }))
    }

    fn progress(&self) -> f64 {
        self.grid.as_ref().map_or(1.0, |grid| grid.workload.progress())
    }
}

impl Report for CompareResult {
    fn document(&self, detail: Detail) -> Document {
        document(&self.comparison, self.target, detail)
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.warnings
    }

    fn csv(&self) -> Option<String> {
        Some(data::csv(&self.comparison))
    }
}

impl Serialize for CompareResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        data::json(&self.comparison, self.target).serialize(serializer)
    }
}

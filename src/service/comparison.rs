//! Rule sets side by side.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize, Serializer};

use super::job::Work;
use super::{Job, Threads, Workspace};
use crate::base::{Code, Diagnostic, Fuel, Number, Result, Span, limits};
pub use crate::compare::Opponents;
use crate::compare::contenders::Entrants;
use crate::compare::kept::{KeptCells, LineKey};
use crate::compare::{self, CellTask, Comparison, Matchup, Measure, Workload, locked};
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
    /// `affected`, an outcome, or the average `creatures`, `hd` or `damage`.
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
        let meetings = request.opponents.read(&contenders, bestiaries, &request.groups, &files)?;
        let measure = request.measure.as_ref().map(|name| Span::typed("--measure", name));
        let mut matchup = Matchup::new(contenders, meetings, &request.attempt, measure.as_ref())?;
        matchup.varied = varied;

        let target = request.target.as_ref().map(|text| target(text, matchup.measure));
        let target = target.transpose()?;
        let keys = LineKey::all(&matchup, &format!("{request:?}"));
        let known = locked(&self.kept).known(&keys, &matchup);
        Ok(Job::new(Cells {
            asked: Some((matchup, keys)),
            target,
            workload: Workload::new(known, Fuel::new(limits::GRID_WORK)),
            paused: None,
            kept: Arc::clone(&self.kept),
        }))
    }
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

/// Works out a grid's cells, and then makes a result of them.
struct Cells {
    /// The matchup, and what each of its lines depends on.
    asked: Option<(Matchup, Vec<LineKey>)>,
    target: Option<f64>,
    workload: Workload,
    /// The cell that the caller's own thread is in the middle of.
    paused: Option<CellTask>,
    /// Where cells are kept from one grid to the next.
    kept: Arc<Mutex<KeptCells>>,
}

impl Work for Cells {
    type Output = CompareResult;

    fn advance(&mut self, threads: &dyn Threads) -> Result<Option<CompareResult>> {
        let (matchup, keys) = self.asked.take().expect("a job ends with its result");
        let workload = &self.workload;
        if let Some(task) = &mut self.paused {
            if workload.go_on(&matchup, task) {
                self.paused = None;
            }
        } else if threads.count() == 1 {
            self.paused = workload.work(&matchup);
        } else {
            // A borrowed thread cannot keep a cell for the next slice, so it sees it through.
            threads.run(&|| {
                let Some(mut task) = workload.work(&matchup) else { return };
                while !workload.go_on(&matchup, &mut task) {}
            });
        }
        let Some(cells) = self.workload.settle() else {
            self.asked = Some((matchup, keys));
            return Ok(None);
        };
        // Kept cells cost no fuel, which must not decide what a later grid leaves out.
        if self.workload.is_light() {
            *locked(&self.kept) = KeptCells::new(keys, &cells, matchup.levels.len());
        }
        let comparison = matchup.answered(cells)?;
        let warnings = comparison.warnings();
        Ok(Some(CompareResult { comparison, target: self.target, warnings }))
    }

    fn progress(&self) -> f64 {
        self.workload.progress()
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

//! A compiled rule set.

mod action;

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::time::Units;
use super::{Clock, Expr, ExprId, ExprKind, LookupTable, Merge, Merged, Owner, Stat, StatId, Type};
use crate::base::{Code, Diagnostic, Result, Source, Span, Value, Word, id};
use crate::syntax::ast::{DefinitionKind, Duration, Example, File, Statement, StatementKind};
pub use action::{Action, Effect, EffectKind, Lasting, Legacy, Pick, Requirement, Rule, Trigger};

id! {
    /// An index into `Ruleset::definitions`.
    DefinitionId
}

id! {
    /// An index into `Ruleset::variables`.
    VariableId
}

id! {
    /// An index into `Ruleset::outcomes`.
    OutcomeId
}

/// The one outcome that every rule set has.
pub const UNAFFECTED: OutcomeId = OutcomeId(0);

/// About as many parts as an action's formulas have.
const USUAL_PARTS: usize = 200;

/// A game's rules with every name and type checked, ready to run.
#[derive(Debug)]
pub struct Ruleset {
    /// The main file.
    pub(crate) source: Arc<Source>,
    /// The file that the main one extends.
    pub(crate) parent: Option<Arc<Source>>,
    /// Every file that went into it, each after those that it builds on.
    pub(crate) files: Vec<Arc<File>>,
    /// Which statements of `files` stand, and which lines each action has.
    pub(crate) merge: Merge,
    /// Each name of another file, and the file that it led to.
    pub(crate) links: Vec<(Span, Arc<Source>)>,
    /// Later ones win.
    pub(crate) bestiaries: Vec<Arc<Source>>,
    pub(crate) stats: Vec<Stat>,
    pub(crate) known: KnownStats,
    pub(crate) units: Units,
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) tables: Vec<LookupTable>,
    pub(crate) actions: Vec<Action>,
    pub(crate) exprs: Vec<Expr>,
    pub(crate) definitions: Vec<Definition>,
    pub(crate) variables: Vec<Variable>,
    /// Each definition but functions, as it stands outside any action.
    pub(crate) names: FxHashMap<Word, ExprId>,
    /// Each use of a name, and the name in the statement that last declared or changed it.
    pub(crate) references: Vec<(Span, Span)>,
}

/// The stats that the core knows by name. A rule set that compiles has all but the distances.
#[derive(Clone, Copy, Debug, Default)]
pub struct KnownStats {
    /// The caster's. The others are an undead's.
    pub level: Option<StatId>,
    pub hd: Option<StatId>,
    pub hd_plus: Option<StatId>,
    pub hd_stars: Option<StatId>,
    pub kind: Option<StatId>,
    pub distance: Option<StatId>,
    /// Few rule sets give the caster one.
    pub casters_distance: Option<StatId>,
}

impl KnownStats {
    /// Whether a change to `stat` is a move.
    pub fn is_distance(&self, stat: StatId) -> bool {
        [self.distance, self.casters_distance].contains(&Some(stat))
    }
}

/// An action or an outcome, as a list would show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Described<'a> {
    /// Its name in the rules.
    pub name: &'a str,
    /// The text after its name, which may be empty.
    pub description: &'a str,
}

/// A `let`, `roll`, `budget` or `choice`. An action with its own changes has its own copies.
#[derive(Debug)]
pub struct Definition {
    pub name: Word,
    pub kind: DefinitionKind,
    /// The statement that last declared or changed it.
    pub span: Span,
}

/// A roll, budget or choice: something with a value of its own in each attempt.
#[derive(Debug)]
pub struct Variable {
    pub name: Word,
    pub kind: DefinitionKind,
    pub span: Span,
    pub scope: Scope,
    /// The words that a choice offers. Empty for a choice of a number.
    pub options: Vec<Value>,
    /// Whether a choice of a number must be whole.
    pub whole: bool,
    /// Whether a formula asks about the faces of a roll's dice.
    pub by_face: bool,
    /// Whether the compiler added it, so that no report names it.
    pub is_implied: bool,
}

impl Variable {
    pub fn new(name: Word, kind: DefinitionKind, span: &Span, scope: Scope) -> Self {
        let span = span.clone();
        let options = Vec::new();
        Self { name, kind, span, scope, options, whole: false, by_face: false, is_implied: false }
    }
}

/// How many values a variable has in one attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Once,
    EachUndead,
    /// For each value of this stat.
    EachValue(ExprId),
}

/// What can become of a creature.
#[derive(Debug)]
pub struct Outcome {
    pub name: Word,
    /// Its name where last declared or changed. `unaffected` has none.
    pub span: Option<Span>,
    pub description: String,
    /// With no duration, it leaves no mark on the creature.
    pub lasts: Option<Duration<ExprId>>,
    /// What its time is counted in.
    pub clock: Clock,
    /// The condition after `while`.
    pub tie: Option<ExprId>,
    /// What follows when its time is up, or its tie no longer holds.
    pub then: Option<OutcomeId>,
    /// Whether a creature that gets it counts as affected.
    pub is_success: bool,
    pub broken_by: Vec<Breaker>,
    pub memories: Vec<Memory>,
    /// The lasting outcomes that it takes off a creature.
    pub ends: Vec<OutcomeId>,
}

/// An event that ends an outcome.
#[derive(Debug)]
pub struct Breaker {
    pub event: Word,
    /// Whether the caster who caused the outcome must be the one who does it.
    pub by_caster: bool,
    pub when: Option<ExprId>,
}

/// The memory in which an outcome keeps the time that was rolled for the one that follows it.
pub const FOLLOWERS_TIME: &str = "then_lasts";

/// A value that a lasting outcome keeps.
#[derive(Debug)]
pub struct Memory {
    pub name: Word,
    pub ty: Type,
    /// Its formula outside any action.
    pub formula: ExprId,
}

impl Ruleset {
    /// Its actions. The first is the default.
    pub fn actions(&self) -> impl Iterator<Item = Described<'_>> {
        let all = self.actions.iter();
        all.map(|each| Described { name: each.name.as_str(), description: &each.description })
    }

    /// Its outcomes, beginning with `unaffected`.
    pub fn outcomes(&self) -> impl Iterator<Item = Described<'_>> {
        let all = self.outcomes.iter();
        all.map(|each| Described { name: each.name.as_str(), description: &each.description })
    }

    /// The syntax trees of the statements that stand, by sort and by name.
    pub(crate) fn merged(&self) -> Merged<'_> {
        Merged::of(&self.files, &self.merge)
    }

    /// The statements of the main file.
    pub(crate) fn statements(&self) -> impl Iterator<Item = &Statement> {
        let main = self.files.iter().filter(|file| Arc::ptr_eq(&file.source, &self.source));
        main.flat_map(|file| &file.statements)
    }

    fn main_statements(&self) -> impl Iterator<Item = &StatementKind> {
        self.statements().map(|statement| &statement.kind)
    }

    /// The title after `ruleset`, or else the file's name.
    pub fn title(&self) -> &str {
        let title = self.main_statements().find_map(|kind| match kind {
            StatementKind::Title(title) => Some(title.as_str()),
            _ => None,
        });
        title.unwrap_or(self.source.name())
    }

    /// The main file's `about` paragraphs.
    pub fn about(&self) -> impl Iterator<Item = &str> {
        self.main_statements().filter_map(|kind| match kind {
            StatementKind::About(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// The `credit` paragraphs of every file that went into it.
    pub fn credits(&self) -> impl Iterator<Item = &str> {
        let statements = self.files.iter().flat_map(|file| &file.statements);
        statements.filter_map(|statement| match &statement.kind {
            StatementKind::Credit(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// The main file's examples. A parent's do not bind a variant.
    pub(crate) fn examples(&self) -> impl Iterator<Item = &Example> {
        self.main_statements().filter_map(|kind| match kind {
            StatementKind::Example(example) => Some(example),
            _ => None,
        })
    }

    /// The action named at `name`, or with no name the first.
    pub(crate) fn action(&self, name: Option<&Span>) -> Result<&Action> {
        let Some(name) = name else {
            let message = format!("`{}` has no action to run", self.source.name());
            let help = "add `action turn { ... }`, or build on a rule set with `extends`";
            let problem = Diagnostic::error(Code::UnknownAction, message).help(help);
            return self.actions.first().ok_or(problem.into());
        };
        let word = Word::new(name.text());
        self.actions.iter().find(|action| action.name == word).ok_or_else(|| {
            Diagnostic::no_such(Code::UnknownAction, "action", name.text())
                .at(name, "not in this rule set")
                .suggest(&name.trimmed(), self.actions.iter().map(|action| action.name))
                .into()
        })
    }

    /// Its outcomes but `unaffected`.
    pub(crate) fn declared_outcomes(&self) -> &[Outcome] {
        &self.outcomes[UNAFFECTED.0 + 1..]
    }

    pub(crate) fn outcome(&self, name: Word) -> Option<OutcomeId> {
        OutcomeId::find(&self.outcomes, |outcome| outcome.name == name)
    }

    /// The stat with this name or other spelling, given in comparable form.
    pub(crate) fn stat(&self, owner: Owner, name: &str) -> Option<StatId> {
        let find = |test: &dyn Fn(&Stat) -> bool| {
            StatId::find(&self.stats, |stat| stat.owner == owner && test(stat))
        };
        find(&|stat| stat.name == name)
            .or_else(|| find(&|stat| stat.also.iter().any(|also| *also == name)))
    }

    /// A definition as `action` sees it.
    pub(crate) fn named(&self, action: &Action, name: Word) -> Option<ExprId> {
        action.names.get(&name).or_else(|| self.names.get(&name)).copied()
    }

    /// `roots` and all their parts, each once.
    pub(crate) fn parts(&self, roots: impl IntoIterator<Item = ExprId>) -> Vec<ExprId> {
        let mut seen = FxHashSet::with_capacity_and_hasher(USUAL_PARTS, FxBuildHasher);
        let mut found: Vec<ExprId> = roots.into_iter().filter(|&root| seen.insert(root)).collect();
        let mut next = 0;
        while let Some(&expr) = found.get(next) {
            found.extend(self.exprs[expr].args.iter().filter(|&&arg| seen.insert(arg)));
            next += 1;
        }
        found
    }

    /// The rolls, budgets and choices that `action` can come to.
    pub(crate) fn variables_of(&self, action: &Action) -> Vec<VariableId> {
        let variable = |expr: ExprId| match self.exprs[expr].kind {
            ExprKind::Dice(id, _) | ExprKind::Budget(id) | ExprKind::Choice(id) => Some(id),
            _ => None,
        };
        let lasting = action.lasting.iter().flat_map(Lasting::formulas);
        let roots =
            action.rules.iter().chain(&action.afterwards).flat_map(Rule::formulas).chain(lasting);
        let mut found: Vec<_> = self.parts(roots).into_iter().filter_map(variable).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

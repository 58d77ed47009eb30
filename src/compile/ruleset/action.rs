//! A compiled action, and its lines.

use rustc_hash::FxHashMap;

use crate::base::{Span, Word};
use crate::compile::{ExprId, OutcomeId, Owner, Sentence};

/// Something that a caster can attempt.
#[derive(Debug)]
pub struct Action {
    pub name: Word,
    pub span: Span,
    pub description: String,
    /// With one, it happens by itself and is no turn of the caster's.
    pub trigger: Option<Trigger>,
    pub requirements: Vec<Requirement>,
    pub targets: ExprId,
    pub pick: Option<Pick>,
    /// Each key, and whether it is descending.
    pub order: Vec<(ExprId, bool)>,
    /// The last is `otherwise`. An action that only concerns the caster has none.
    pub rules: Vec<Rule>,
    pub afterwards: Vec<Rule>,
    /// By outcome, its formulas as this action's changes leave them.
    pub lasting: Vec<Lasting>,
    /// Each card's label and value.
    pub cards: Vec<(String, ExprId)>,
    /// Its own `step` lines, in order.
    pub sentences: Vec<Sentence>,
    /// The definitions that it uses, where its changes make them differ from `Ruleset::names`.
    pub names: FxHashMap<Word, ExprId>,
}

/// The events that set an action off.
#[derive(Debug)]
pub struct Trigger {
    /// Where that is written.
    pub span: Span,
    pub events: Vec<Word>,
    /// Whom the event must befall.
    pub object: Owner,
    /// Who must do it.
    pub doer: Option<Owner>,
}

/// Whom the action of a caster with a `final` outcome can still reach.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Legacy {
    Nothing,
    /// The undead that carry the caster's outcomes, so that their saves go on.
    Bound,
    /// Anyone, as it answers what befalls the caster, such as the last blow.
    All,
}

/// A `pick` line: the player can name the targets, within these limits.
#[derive(Debug)]
pub struct Pick {
    pub span: Span,
    pub most: Option<ExprId>,
    /// The stat in which all must be like the first.
    pub alike: Option<ExprId>,
}

/// A `require` line.
#[derive(Debug)]
pub struct Requirement {
    pub condition: ExprId,
    pub refusal: String,
}

/// A `rule`, the `otherwise`, or an `afterwards` line.
#[derive(Debug)]
pub struct Rule {
    pub name: Word,
    pub span: Span,
    pub when: ExprId,
    /// All that the creature gets, which for an `afterwards` line is the caster.
    pub outcomes: Vec<ExprId>,
    /// The outcomes that it takes off that creature.
    pub sheds: Vec<OutcomeId>,
    pub effects: Vec<Effect>,
    /// It is false after `no success`.
    pub may_succeed: bool,
    /// Whether the compiler added it. Such a rule passes a creature over as no target.
    pub is_implied: bool,
}

/// A change that a rule makes to a budget or a stat.
#[derive(Debug)]
pub struct Effect {
    pub kind: EffectKind,
    pub amount: ExprId,
    /// The budgets and stats that it changes, in order.
    pub accounts: Vec<ExprId>,
}

/// What an effect does with its amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EffectKind {
    Spend,
    SpendUpTo,
    Add,
    Set,
    /// Its one account is the stat that `takes damage`, if there is one.
    Deal,
}

/// The formulas of an outcome's duration and memories.
#[derive(Debug)]
pub struct Lasting {
    pub rounds: Option<ExprId>,
    pub memories: Vec<ExprId>,
}

impl Action {
    /// Every formula that an attempt can work out.
    pub fn formulas(&self) -> impl Iterator<Item = ExprId> {
        let lines = self.rules.iter().chain(&self.afterwards).flat_map(Rule::formulas);
        let lasting = self.lasting.iter().flat_map(Lasting::formulas);
        let conditions = self.requirements.iter().map(|requirement| requirement.condition);
        let order = self.order.iter().map(|key| key.0);
        let pick = self.pick.iter().flat_map(|pick| pick.most.into_iter().chain(pick.alike));
        lines.chain(lasting).chain(conditions).chain(order).chain(pick).chain([self.targets])
    }

    /// What is left of it once its caster has a `final` outcome.
    pub fn legacy(&self) -> Legacy {
        let is_time = |event: &Word| *event == "round" || *event == "day";
        match &self.trigger {
            Some(it) if it.object == Owner::Caster && !it.events.iter().any(is_time) => Legacy::All,
            Some(_) if !self.rules.is_empty() => Legacy::Bound,
            _ => Legacy::Nothing,
        }
    }

    /// Whether who is a target turns on a roll or a choice.
    pub fn rolls_for_targets(&self) -> bool {
        self.rules.first().is_some_and(|rule| rule.is_implied)
    }
}

impl Rule {
    /// A line that does nothing yet.
    pub fn new(name: Word, span: &Span, when: ExprId) -> Self {
        Self {
            name,
            span: span.clone(),
            when,
            outcomes: Vec::new(),
            sheds: Vec::new(),
            effects: Vec::new(),
            may_succeed: true,
            is_implied: false,
        }
    }

    pub fn implied(name: Word, span: &Span, when: ExprId) -> Self {
        Self { is_implied: true, ..Self::new(name, span, when) }
    }

    /// The formulas that decide which outcomes it gives: its condition, then those.
    pub fn deciding(&self) -> impl Iterator<Item = ExprId> {
        [self.when].into_iter().chain(self.outcomes.iter().copied())
    }

    pub fn formulas(&self) -> impl Iterator<Item = ExprId> {
        let effects = self.effects.iter();
        let parts = effects.flat_map(|effect| effect.accounts.iter().chain([&effect.amount]));
        self.deciding().chain(parts.copied())
    }
}

impl Lasting {
    pub fn formulas(&self) -> impl Iterator<Item = ExprId> {
        self.rounds.into_iter().chain(self.memories.iter().copied())
    }
}

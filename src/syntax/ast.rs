//! A rule file as it was written.

use std::sync::Arc;

use super::lines::Segment;
use crate::base::dice::Notation;
use crate::base::{Source, Span, Value, Word};

/// A parsed rule file. Statements with syntax errors are left out, and listed in `broken`.
#[derive(Debug)]
pub struct File {
    pub source: Arc<Source>,
    pub statements: Vec<Statement>,
    pub allows: Vec<Allow>,
    pub broken: Vec<Span>,
    /// The whole file as it was cut, mistakes and all.
    pub segments: Vec<Segment>,
}

impl File {
    /// Whether a line inside `block` could not be read.
    pub fn is_broken_in(&self, block: &Span) -> bool {
        let first = self.broken.partition_point(|line| line.start < block.start);
        self.broken.get(first).is_some_and(|line| block.contains(line))
    }
}

/// A name in its comparable form, and where it was written.
#[derive(Clone, Debug)]
pub struct Name {
    pub word: Word,
    pub span: Span,
}

/// `allow CODE "reason"`: silences a warning in the statement, rule or row below it.
#[derive(Debug)]
pub struct Allow {
    pub span: Span,
    pub code: Span,
    pub reason: String,
    pub covers: Span,
}

/// A statement at the top level. `span` includes its block.
#[derive(Debug)]
pub struct Statement {
    pub span: Span,
    /// Whether it begins with `change`.
    pub changes: bool,
    pub kind: StatementKind,
}

#[derive(Debug)]
pub enum StatementKind {
    Title(String),
    About(String),
    Credit(String),
    Extends(Reference),
    Use(Reference),
    Bestiary(Reference),
    Card { name: Name, label: String },
    Remove(Removal),
    Definition(Definition),
    Stat(Box<Stat>),
    Unit(Unit),
    Outcome(Outcome),
    Table(Table),
    Action(Action),
    Example(Example),
}

/// Another file: a path in quotes, or the bare name of a shipped one.
#[derive(Debug)]
pub struct Reference {
    /// The name, without its quotes.
    pub span: Span,
    pub quoted: bool,
}

/// `remove KEYWORD NAME`.
#[derive(Debug)]
pub struct Removal {
    pub keyword: Name,
    pub name: Name,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum DefinitionKind {
    Let,
    Roll,
    Budget,
    Choice,
}

impl DefinitionKind {
    /// What messages call it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Let => "formula",
            Self::Roll => "roll",
            Self::Budget => "budget",
            Self::Choice => "choice",
        }
    }
}

/// A `let`, `roll`, `budget` or `choice`. A change leaves out the parts that it keeps.
#[derive(Debug)]
pub struct Definition {
    pub span: Span,
    pub kind: Option<DefinitionKind>,
    pub name: Name,
    pub parameters: Option<Vec<Name>>,
    pub body: Option<Body>,
    pub scope: Option<(Scope, Span)>,
    pub default: Option<Formula>,
    /// Each option of a choice that is not always there, and when it is.
    pub offers: Vec<(Name, Formula)>,
}

/// What follows the `=` of a definition or a stat. A list of words parses as a formula with `or`.
#[derive(Debug)]
pub enum Body {
    Formula(Formula),
    Numbers(Box<Numbers>),
    Text(Span),
}

/// `whole number from 1 to 20`.
#[derive(Debug)]
pub struct Numbers {
    pub span: Span,
    pub whole: bool,
    pub least: Option<Formula>,
    pub most: Option<Formula>,
}

#[derive(Debug)]
pub enum Scope {
    Once,
    EachUndead,
    EachValue(Field),
}

/// `owner.member`, such as `caster.level` or `turned.rounds_left`.
#[derive(Debug)]
pub struct Field {
    pub owner: Name,
    pub member: Name,
}

impl Field {
    pub fn span(&self) -> Span {
        self.owner.span.to(&self.member.span)
    }
}

#[derive(Debug)]
pub struct Stat {
    pub field: Field,
    pub body: Option<Body>,
    pub default: Option<Formula>,
    pub also: Vec<Name>,
    pub units: Vec<Span>,
    pub resets: Vec<Name>,
    /// The outcome of `takes damage until OUTCOME`.
    pub falls_to: Option<Name>,
    pub records_damage: bool,
}

/// `unit turn = 60 rounds`.
#[derive(Debug)]
pub struct Unit {
    pub name: Name,
    pub length: Time,
}

#[derive(Debug)]
pub struct Outcome {
    pub name: Name,
    pub description: Option<String>,
    pub clauses: Vec<(Clause, Span)>,
}

/// A line in an outcome's block.
#[derive(Debug)]
pub enum Clause {
    Lasts(Lasts),
    BrokenBy {
        events: Vec<Name>,
        by_caster: bool,
        when: Option<Formula>,
    },
    Remembers {
        name: Name,
        formula: Formula,
    },
    Ends(Vec<Name>),
    /// `success`, or `no success`.
    Success(bool),
}

/// `lasts 3 turns while caster is praying then turned`, or `final`.
#[derive(Debug)]
pub struct Lasts {
    pub duration: Duration<Time>,
    pub tie: Option<Formula>,
    pub then: Option<Name>,
}

/// `level turns`.
#[derive(Debug)]
pub struct Time {
    pub count: Formula,
    pub unit: Name,
}

/// How long an outcome stays on a creature. `F` is the formula for its time.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Duration<F> {
    Timed(F),
    UntilNextTurn,
    Indefinitely,
    /// For good, and the creature takes no further part.
    Final,
}

#[derive(Debug)]
pub struct Table {
    pub name: Name,
    pub down: Option<Name>,
    pub across: Option<Name>,
    /// The axes whose numbers each mean "at least".
    pub thresholds: Vec<Word>,
    pub pairs: bool,
    /// Every row but Markdown's `---` row.
    pub rows: Vec<Row>,
}

#[derive(Debug)]
pub struct Row {
    pub span: Span,
    pub cells: Vec<Span>,
}

#[derive(Debug)]
pub struct Action {
    pub name: Name,
    pub extends: Option<Name>,
    pub trigger: Option<Trigger>,
    pub description: Option<String>,
    pub items: Vec<Item>,
}

/// `each round`, or `on attack caster by undead`: what sets an action off by itself.
#[derive(Debug)]
pub struct Trigger {
    pub span: Span,
    pub events: Vec<Name>,
    /// Whom the event must befall. `each round` is the round that befalls each caster.
    pub object: Owner,
    /// Who must do it.
    pub doer: Option<Owner>,
}

/// A side of a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Caster,
    Undead,
}

/// A line in an action's block.
#[derive(Debug)]
pub struct Item {
    pub span: Span,
    pub changes: bool,
    pub kind: ItemKind,
}

impl Item {
    /// If it is a `step`, the names after its `for`, and its text.
    pub fn as_sentence(&self) -> Option<(&[Formula], &[Wording<Formula>])> {
        match &self.kind {
            ItemKind::Step(ActionStep { kind: StepKind::Sentence { topics, wording }, .. }) => {
                Some((topics, wording))
            }
            _ => None,
        }
    }
}

#[derive(Debug)]
pub enum ItemKind {
    Targets(Formula),
    /// `pick up to MOST of one ALIKE`.
    Pick {
        most: Option<Formula>,
        alike: Option<Field>,
    },
    /// Each key, and whether it is `descending`.
    Order(Vec<(Formula, bool)>),
    Otherwise(Verdict),
    Step(ActionStep),
    Remove(Removal),
    Definition(Definition),
}

/// A named line of an action, which a variant can change or remove.
#[derive(Debug)]
pub struct ActionStep {
    /// `rule`, `always`, `require`, `afterwards` or `step`.
    pub keyword: Word,
    pub name: Name,
    pub place: Option<Place>,
    pub kind: StepKind,
}

#[derive(Debug)]
pub enum StepKind {
    Require { condition: Formula, refusal: String },
    Rule { when: Formula, verdict: Verdict },
    Always(Vec<Effect>),
    Afterwards { when: Option<Formula>, effects: Vec<Effect> },
    Sentence { topics: Vec<Formula>, wording: Vec<Wording<Formula>> },
}

/// A stretch of a `step`'s text. `F` is a formula.
#[derive(Debug)]
pub enum Wording<F> {
    Words(String),
    /// What stood in braces.
    Value(F),
}

impl<F> Wording<F> {
    pub fn value(&self) -> Option<&F> {
        if let Self::Value(formula) = self { Some(formula) } else { None }
    }
}

/// `before NAME` or `after NAME`.
#[derive(Debug)]
pub struct Place {
    pub after: bool,
    pub anchor: Name,
}

#[derive(Debug)]
pub struct Verdict {
    /// With none, it only takes an outcome off.
    pub outcome: Option<Formula>,
    pub effects: Vec<Effect>,
}

#[derive(Debug)]
pub struct Effect {
    pub span: Span,
    pub kind: EffectKind,
}

#[derive(Debug)]
pub enum EffectKind {
    Spend {
        amount: Formula,
        up_to: bool,
        from: Vec<Formula>,
    },
    Add {
        amount: Formula,
        stat: Formula,
    },
    Set {
        stat: Formula,
        value: Formula,
    },
    Deal(Formula, Owner),
    /// `caster becomes shaken`.
    Becomes(Name),
    /// `caster is no longer shaken`.
    Sheds(Owner, Name),
    NoSuccess,
}

/// An `example` block. Its lines are commands, which are read when it runs.
#[derive(Clone, Debug)]
pub struct Example {
    pub title: String,
    pub heading: Span,
    pub lines: Vec<Span>,
}

#[derive(Debug)]
pub struct Formula {
    pub span: Span,
    pub kind: Box<FormulaKind>,
}

#[derive(Debug)]
pub enum FormulaKind {
    Literal(Value),
    /// Text in quotes, without them.
    Text(Span),
    Name(Name),
    Field(Field),
    /// `undead is turned`, with `by caster` if `by_caster`.
    Carries {
        subject: Name,
        outcome: Name,
        by_caster: bool,
    },
    Not(Formula),
    Negative(Formula),
    Binary(Operator, Formula, Formula),
    If(Formula, Formula, Formula),
    Call {
        name: Name,
        arguments: Vec<Formula>,
        group: Option<Group>,
    },
    Lookup {
        table: Name,
        keys: Vec<(Option<Name>, Formula)>,
    },
    Dice {
        count: Option<Formula>,
        notation: Notation,
        /// The sides, and then the notation's other numbers.
        numbers: Vec<Formula>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    AtMost,
    More,
    AtLeast,
    Is,
    IsNot,
    And,
    Or,
}

impl Operator {
    pub fn compares(self) -> bool {
        use Operator::{AtLeast, AtMost, Is, IsNot, Less, More};
        matches!(self, Less | AtMost | More | AtLeast | Is | IsNot)
    }
}

/// `targets where ...`, inside a fact about a group.
#[derive(Debug)]
pub struct Group {
    pub members: Members,
    pub filter: Option<Formula>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Members {
    Undead,
    Targets,
    Earlier,
}

impl StatementKind {
    /// Whether it can change what happens, as a title or an example cannot.
    pub fn is_a_rule(&self) -> bool {
        use StatementKind::{About, Credit, Example, Extends, Title};
        !matches!(self, Title(_) | About(_) | Credit(_) | Example(_) | Extends { .. })
    }
}

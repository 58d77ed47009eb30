//! Declared stats, and the values that each may have.

use std::fmt;

use rustc_hash::FxHashMap;

use super::compiler::Compiler;
use super::definitions::Target;
use super::errors::misplaced;
use super::expr::stat_bit;
use super::placement::Placement;
use super::ruleset::KnownStats;
use super::{ExprId, ExprKind, OutcomeId, Reads, Ruleset, Type, Version, latest};
use crate::base::{
    Code, Diagnostic, Number, Problems, Result, Span, Value, Word, id, near, quoted,
};
use crate::syntax::ast::{self, Body, Formula, FormulaKind, Name, Operator, Owner};

id! {
    /// An index into `Ruleset::stats`.
    StatId
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Caster { "caster" } else { "undead" })
    }
}

/// Something that a creature has, which encounters and bestiaries give.
#[derive(Debug)]
pub struct Stat {
    pub owner: Owner,
    pub name: Word,
    /// Its full name where last declared or changed.
    pub span: Span,
    pub domain: Domain,
    /// Whether its default is `none`, so that a creature can go without.
    pub optional: bool,
    /// Its other spellings, in comparable form.
    pub also: Vec<Word>,
    /// What may follow a number, such as `ft`.
    pub units: Vec<String>,
    /// The events that put it back to its default.
    pub resets: Vec<Word>,
    /// For the stat that `takes damage`, the outcome of running out.
    pub falls_to: Option<OutcomeId>,
    /// Whether it is set to the amount whenever its creature is damaged.
    pub records_damage: bool,
    /// The formula that reads it, outside any action.
    pub read: ExprId,
}

/// A creature's stat that takes damage, and the outcome of running out of it.
#[derive(Clone, Copy)]
pub struct Health {
    pub stat: StatId,
    pub outcome: OutcomeId,
}

impl Ruleset {
    pub(crate) fn health(&self, owner: Owner) -> Option<Health> {
        let mut stats = StatId::each(&self.stats).filter(|(_, stat)| stat.owner == owner);
        stats.find_map(|(id, stat)| Some(Health { stat: id, outcome: stat.falls_to? }))
    }
}

/// The values that a stat may have.
#[derive(Clone, Debug)]
pub enum Domain {
    Numbers {
        whole: bool,
        least: Option<Number>,
        most: Option<Number>,
    },
    /// One of these words, or `yes or no`.
    OneOf(Vec<Value>),
    Text,
    /// Its declaration has a mistake.
    Unknown,
}

impl Domain {
    pub fn contains(&self, value: Value) -> bool {
        match (self, value) {
            (&Self::Numbers { whole, least, most }, Value::Number(number)) => {
                (!whole || number.as_whole().is_some())
                    && least.is_none_or(|least| least <= number)
                    && most.is_none_or(|most| number <= most)
            }
            (Self::OneOf(options), _) => options.contains(&value),
            (Self::Text, Value::Word(_)) | (Self::Unknown, _) => true,
            _ => false,
        }
    }

    pub fn ty(&self) -> Type {
        match self {
            Self::Numbers { .. } => Type::NUMBER,
            Self::OneOf(options) => Type::of(options.iter().copied()),
            Self::Text => Type::TEXT,
            Self::Unknown => Type::UNKNOWN,
        }
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbers { whole, least, most } => {
                f.write_str(if *whole { "a whole number" } else { "a number" })?;
                match (least, most) {
                    (Some(least), Some(most)) => write!(f, " from {least} to {most}"),
                    (Some(least), None) => write!(f, " of {least} or more"),
                    (None, Some(most)) => write!(f, " up to {most}"),
                    (None, None) => Ok(()),
                }
            }
            Self::OneOf(options) => f.write_str(&quoted(options, "or")),
            Self::Text | Self::Unknown => f.write_str("a word"),
        }
    }
}

impl Stat {
    /// Everything but `falls_to` and `read`, which need other names.
    pub fn new(versions: &[Version<ast::Stat>], problems: &mut Problems) -> Self {
        let items = || versions.iter().map(|version| version.item);
        let field = &latest(versions).field;
        let Name { word: owner, span } = &field.owner;
        if *owner != "caster" && *owner != "undead" {
            let message = format!("a stat belongs to `caster` or `undead`, not `{owner}`");
            let problem = Diagnostic::error(Code::UnknownName, message).at(span, "neither");
            problems.push(problem.suggest(span, ["caster", "undead"]));
        }
        let units = items().flat_map(|item| &item.units);
        let bodies: Vec<&Body> = items().filter_map(|item| item.body.as_ref()).collect();
        let default = items().rev().find_map(|item| item.default.as_ref());
        let resets = items().rev().map(|item| &item.resets).find(|events| !events.is_empty());
        Self {
            owner: if *owner == "caster" { Owner::Caster } else { Owner::Undead },
            name: field.member.word,
            span: field.span(),
            domain: problems.keep(domain(&bodies, &field.span())).unwrap_or(Domain::Unknown),
            optional: default
                .is_some_and(|it| matches!(*it.kind, FormulaKind::Literal(Value::None))),
            also: items().flat_map(|item| &item.also).map(|name| name.word).collect(),
            units: units.map(|unit| unit.text().to_lowercase()).collect(),
            resets: resets.into_iter().flatten().map(|name| name.word).collect(),
            falls_to: None,
            records_damage: items().any(|item| item.records_damage),
            read: ExprId::default(),
        }
    }

    fn takes_any_amount(&self) -> bool {
        match self.domain {
            Domain::Numbers { whole, least, most } => {
                !whole && least <= Some(Number::ZERO) && most.is_none()
            }
            Domain::Unknown => true,
            Domain::OneOf(_) | Domain::Text => false,
        }
    }

    /// Whether a creature may have this value.
    pub fn allows(&self, value: Value) -> bool {
        self.domain.contains(value) || (self.optional && value == Value::None)
    }
}

/// What the last of `bodies` allows.
fn domain(bodies: &[&Body], name: &Span) -> Result<Domain> {
    match bodies.last() {
        Some(Body::Text(_)) => Ok(Domain::Text),
        Some(Body::Numbers(numbers)) => {
            let end = |end: &Option<Formula>| end.as_ref().map(plain_number).transpose();
            let (least, most) = (end(&numbers.least)?, end(&numbers.most)?);
            if least.zip(most).is_some_and(|(least, most)| least > most) {
                return Err(bad_values(&numbers.span, "this range runs backwards").into());
            }
            Ok(Domain::Numbers { whole: numbers.whole, least, most })
        }
        Some(Body::Formula(formula)) if formula.span.text().eq_ignore_ascii_case("number") => {
            Ok(Domain::Numbers { whole: false, least: None, most: None })
        }
        Some(Body::Formula(Formula { span, .. })) if is_sort(span.text()) => {
            Err(bad_values(span, &format!("`{}` is not a sort of stat", span.text())).into())
        }
        Some(Body::Formula(_)) => options(bodies).map(Domain::OneOf),
        None => Err(bad_values(name, "this stat does not say what values it can have").into()),
    }
}

/// Whether a lone word is meant as a sort of value, and not as the only word that a stat can be.
fn is_sort(word: &str) -> bool {
    let sorts = ["number", "text", "integer", "whole", "boolean", "string"];
    ["int", "bool"].contains(&word) || !near(word, sorts).is_empty()
}

fn plain_number(formula: &Formula) -> Result<Number> {
    let message = "the ends of a stat's range must be plain numbers";
    Number::parse(formula.span.text()).ok_or_else(|| bad_values(&formula.span, message).into())
}

fn bad_values(span: &Span, message: &str) -> Diagnostic {
    let help = "after `=`, write something like `whole number from 1 to 20`, `number from 0`, \
        `yes or no`, `small or large` or `text`";
    Diagnostic::error(Code::BadValue, message).at(span, "here").help(help)
}

/// The options in `a or b or c`, the last of `bodies`. `original` stands for the one before.
pub fn options(bodies: &[&Body]) -> Result<Vec<Value>> {
    let Some((Body::Formula(formula), earlier)) = bodies.split_last() else {
        return Ok(Vec::new());
    };
    let mut found = Vec::new();
    let mut inherited = 0;
    let mut waiting = vec![formula];
    while let Some(formula) = waiting.pop() {
        let new = match &*formula.kind {
            FormulaKind::Binary(Operator::Or, left, right) => {
                waiting.extend([right, left]);
                continue;
            }
            FormulaKind::Name(name)
                if name.word == "original" && !earlier.is_empty() && found.is_empty() =>
            {
                found = options(earlier)?;
                inherited = found.len();
                continue;
            }
            FormulaKind::Name(name) => Value::Word(name.word),
            FormulaKind::Text(text) => Value::Word(Word::new(text.text())),
            FormulaKind::Literal(value) => *value,
            _ => return Err(bad_values(&formula.span, "this is not a list of words").into()),
        };
        if found[..inherited].contains(&new) {
            let message = format!("the rules that this builds on already have `{new}`");
            let problem = Diagnostic::error(Code::Duplicate, message).at(&formula.span, "here");
            return Err(problem
                .help(format!("leave it out; they list {}", quoted(&found[..inherited], "and")))
                .into());
        }
        if found.contains(&new) || matches!(new, Value::Word(word) if word == "original") {
            let message = format!("`{new}` cannot be listed here");
            let problem = Diagnostic::error(Code::Duplicate, message).at(&formula.span, "here");
            return Err(problem.help("list each word once, with `original` first").into());
        }
        found.push(new);
    }
    Ok(found)
}

impl Compiler<'_> {
    /// Fills in what [`Stat::new`] left out, and finds the stats that the core knows by name.
    pub fn stats(&mut self) {
        let mut spellings: FxHashMap<_, StatId> = FxHashMap::default();
        for (id, versions) in StatId::each(self.merged.stats.values()) {
            let owner = self.out.stats[id].owner;
            let name =
                Name { word: self.out.stats[id].name, span: self.out.stats[id].span.clone() };
            self.out.stats[id].read = self.read_stat(id, &name.span);
            if self.out.stats[id].records_damage && !self.out.stats[id].takes_any_amount() {
                let help = "write `= number from 0, default 0, records damage`";
                self.report(misplaced(
                    &name.span,
                    "this stat cannot hold every amount of damage",
                    help,
                ));
            }
            let aliases = versions.iter().flat_map(|version| &version.item.also);
            for Name { word, span } in aliases.chain([&name]) {
                if let Some(other) = spellings.insert((owner, *word), id).filter(|&it| it != id) {
                    let message = format!("`{word}` could mean two stats");
                    let problem = Diagnostic::error(Code::Duplicate, message)
                        .at(span, "this one")
                        .at(&self.out.stats[other].span, "or this one");
                    self.report(problem.help("give each spelling to one stat only"));
                }
            }
            if let Some(outcome) = versions.iter().rev().find_map(|it| it.item.falls_to.as_ref()) {
                self.take_damage(id, outcome);
            }
        }
        let undead = |name| self.out.stat(Owner::Undead, name);
        self.out.known = KnownStats {
            level: self.out.stat(Owner::Caster, "level"),
            hd: undead("hd"),
            hd_plus: undead("hd_plus"),
            hd_stars: undead("hd_stars"),
            kind: undead("kind"),
            distance: undead("distance"),
            casters_distance: self.out.stat(Owner::Caster, "distance"),
        };
    }

    fn take_damage(&mut self, id: StatId, outcome: &Name) {
        let stat = &self.out.stats[id];
        let problem = |text| Diagnostic::error(Code::Misplaced, text).at(&stat.span, "this cannot");
        if let Some(first) = self.out.health(stat.owner).map(|it| &self.out.stats[it.stat]) {
            let problem = problem("only one of a creature's stats can take damage")
                .at(&first.span, "this does");
            self.report(problem.help("use that one, or remove `takes damage` here"));
        } else if !stat.domain.contains(Value::Number(stat.floor())) {
            let problem = problem("only a number that can run out can take damage");
            self.report(
                problem.help("make it a `whole number from 0`, or remove `takes damage` here"),
            );
        }
        self.out.stats[id].falls_to = self.outcome(outcome);
    }

    /// A use of a stat.
    pub fn read_stat(&mut self, id: StatId, span: &Span) -> ExprId {
        let (&word, versions) = self.merged.stats.get_index(id.0).expect("each stat has an entry");
        self.refer(span, &latest(versions).field.span());
        let stat = &self.out.stats[id];
        let owner = stat.owner;
        let ty = if stat.optional { stat.domain.ty().or(&Type::NONE) } else { stat.domain.ty() };
        let defaults: Vec<_> = versions.iter().filter_map(|it| it.item.default.as_ref()).collect();
        let mut default = None;
        if !defaults.is_empty() {
            let asked = Name { word, span: span.clone() };
            let compiled = self.once(Target::Default(id), &asked, |this| {
                let default = this.default(defaults, &ty);
                (ExprKind::Stat(id), this.checked_default(id, default))
            });
            default = compiled.map(|(_, default)| default);
        }
        let read = self.push(span, ExprKind::Stat(id), default.as_slice(), ty);
        let expr = &mut self.out.exprs[read];
        expr.reads = Reads::ENCOUNTER;
        if owner == Owner::Undead {
            expr.reads = Reads::undead_stat(id);
            expr.stats |= stat_bit(id);
        }
        read
    }

    fn checked_default(&mut self, id: StatId, default: ExprId) -> ExprId {
        let stat = &self.out.stats[id];
        let place = Placement::Default(stat.owner);
        let span = self.out.exprs[default].span.clone();
        if let ExprKind::Constant(value @ Value::Number(_)) = self.out.exprs[default].kind
            && !stat.allows(value)
        {
            let message = format!("`{}` must be {}", stat.name, stat.domain);
            let problem = Diagnostic::error(Code::OutOfRange, message);
            let problem = problem.at(&span, "its default is not");
            self.report(problem.help("change the default or the range"));
        }
        if self.check_place(default, place) { default } else { self.mistake(&span) }
    }
}

//! Declared stats: their spellings, their defaults and what damage does to them.

use std::fmt;

use rustc_hash::FxHashMap;

use super::compiler::Compiler;
use super::definitions::Target;
use super::domain::{self, Domain};
use super::errors::misplaced;
use super::expr::stat_bit;
use super::placement::Placement;
use super::ruleset::KnownStats;
use super::{ExprId, ExprKind, OutcomeId, Reads, Ruleset, Type, Version, latest};
use crate::base::{Code, Diagnostic, Number, Problems, Span, Value, Word, id, near};
use crate::syntax::ast::{self, Body, FormulaKind, Name, Owner};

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
        let is_casters = !near(owner.as_str(), ["caster"]).is_empty();
        let units = items().flat_map(|item| &item.units);
        let bodies: Vec<&Body> = items().filter_map(|item| item.body.as_ref()).collect();
        let default = items().rev().find_map(|item| item.default.as_ref());
        let resets = items().rev().map(|item| &item.resets).find(|events| !events.is_empty());
        Self {
            owner: if is_casters { Owner::Caster } else { Owner::Undead },
            name: field.member.word,
            span: field.span(),
            domain: problems
                .keep(domain::allowed(&bodies, &field.span()))
                .unwrap_or(Domain::Unknown),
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

impl Compiler<'_> {
    /// Fills in what [`Stat::new`] left out, and finds the stats that the core knows by name.
    pub fn stats(&mut self) {
        let mut spellings: FxHashMap<_, StatId> = FxHashMap::default();
        for (id, versions) in StatId::each(self.merged.stats.values()) {
            let stat = &self.out.stats[id];
            let owner = stat.owner;
            let name = Name { word: stat.name, span: stat.span.clone() };
            if stat.records_damage && !stat.takes_any_amount() {
                let message = "this stat cannot hold every amount of damage";
                let help = "write `= number from 0, default 0, records damage`";
                self.report(misplaced(&name.span, message, help));
            }
            self.out.stats[id].read = self.read_stat(id, &name.span);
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
            let help = "make it a `whole number from 0`, or remove `takes damage` here";
            self.report(problem.help(help));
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

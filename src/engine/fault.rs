//! What can go wrong while rules run, and how to say so.

use rustc_hash::FxHashSet;

use crate::base::{BadDice, Code, Diagnostic, Number, Span, Value, Word, list, one_line, quoted};
use crate::compile::{
    Action, Domain, ExprId, ExprKind, LookupTable, Outcome, Owner, Reads, Ruleset, Stat, StatId,
    TableId,
};
use crate::state::{Creature, FightState, Origin};

/// Something that went wrong in a formula.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The formula to blame.
    pub expr: ExprId,
    pub kind: FaultKind,
}

/// What went wrong.
#[derive(Clone, Debug)]
pub enum FaultKind {
    NotANumber(Value),
    NotYesOrNo(Value),
    NotAnOutcome(Value),
    DivisionByZero,
    Overflow,
    OffTable {
        table: TableId,
        axis: usize,
        key: Value,
    },
    BadDice(BadDice),
    /// Less than nothing is spent or dealt.
    Negative(Number),
    Overspend {
        amount: Number,
        left: Number,
        account: ExprId,
    },
    /// A stat or a choice would get a value that it cannot have.
    NotAllowed {
        name: Word,
        value: Value,
        allowed: Domain,
    },
    /// The undead at this index lacks a stat, or with no index the caster does.
    Missing(Option<usize>),
    TooMuchWork,
}

impl FaultKind {
    /// A stat would get a value that it cannot have.
    pub fn of_stat(stat: &Stat, value: Value) -> Self {
        Self::NotAllowed { name: stat.name, value, allowed: stat.domain.clone() }
    }
}

impl Fault {
    /// The report, which marks the formula and the `undead` that was being decided.
    pub fn report(
        &self,
        ruleset: &Ruleset,
        fight: &FightState,
        caster: usize,
        undead: Option<usize>,
    ) -> Diagnostic {
        let creature = |undead: Option<usize>| match undead {
            Some(index) => &fight.undead[index],
            None => &fight.casters[caster],
        };
        let span = &ruleset.exprs[self.expr].span;
        let text = one_line(span.text());
        let about = creature(undead.filter(|_| ruleset.exprs[self.expr].reads.has(Reads::UNDEAD)));
        let this = if text.len() > 40 { "this".to_owned() } else { format!("`{text}`") };
        let wrong = |code, value: &Value, wanted: &str| {
            let problem = Diagnostic::error(code, format!("{this} is `{value}`, not {wanted}"));
            problem.at(span, format!("this is `{value}`"))
        };
        let problem = match &self.kind {
            FaultKind::Missing(lacking) => return missing(ruleset, self.expr, creature(*lacking)),
            FaultKind::NotANumber(value) => {
                let help = "deal with that case first, in `targets` or in an earlier rule";
                wrong(Code::NotANumber, value, "a number")
                    .help(format!("{help}: `when ... is {value} then ...`"))
            }
            FaultKind::NotYesOrNo(value) => {
                wrong(Code::NotYesOrNo, value, "yes or no").help("compare it with `is`")
            }
            FaultKind::NotAnOutcome(value) => wrong(Code::NotAnOutcome, value, "an outcome")
                .help("deal with that case in an earlier rule"),
            FaultKind::DivisionByZero => Diagnostic::error(
                Code::DivisionByZero,
                format!("cannot divide by {this}, which is 0"),
            )
            .at(span, "this is 0")
            .help(format!("deal with 0 first, or divide by `max(1, {text})`")),
            FaultKind::Overflow => {
                Diagnostic::error(Code::Overflow, "a number has grown too large to keep exactly")
                    .at(span, "in this formula")
                    .help("numbers, and the top and bottom of a fraction, can have up to 18 digits")
            }
            FaultKind::OffTable { table, axis, key } => {
                off_table(&ruleset.tables[*table], *axis, *key, span, &about.label())
            }
            FaultKind::BadDice(bad) => bad.diagnostic(span),
            FaultKind::Negative(amount) => {
                Diagnostic::error(Code::NegativeAmount, format!("cannot spend or deal {amount}"))
                    .at(span, "this is less than nothing")
                    .help(format!("write `max(0, {text})`"))
            }
            FaultKind::Overspend { amount, left, account } => {
                let account = ruleset.exprs[*account].span.text();
                let message =
                    format!("cannot spend {amount} from `{account}`, which has {left} left");
                Diagnostic::error(Code::Overspend, message)
                    .at(span, format!("this is {amount}"))
                    .help(format!("first test that `{text} <= {account}`, or write `spend up to`"))
            }
            FaultKind::NotAllowed { name, value, allowed } => {
                let rounded = value.as_number().map(|number| Value::whole(number.floor()));
                let roundable = rounded.is_some_and(|rounded| allowed.contains(rounded));
                let advice = if roundable { "; round it with `floor(...)`" } else { "" };
                Diagnostic::error(Code::OutOfRange, format!("`{name}` cannot be {value}"))
                    .at(span, "here")
                    .help(format!("it must be {allowed}{advice}"))
            }
            FaultKind::TooMuchWork => {
                let message = "these rules take too long to work out for this encounter";
                let help = "use fewer different creatures, \
                    or simplify the facts about groups and the functions";
                Diagnostic::error(Code::TooMuchWork, message)
                    .at(span, "the limit was reached here")
                    .help(help)
            }
        };
        problem.at(&about.origin.span, format!("for {}", about.label()))
    }
}

fn off_table(table: &LookupTable, axis: usize, key: Value, span: &Span, who: &str) -> Diagnostic {
    let line = if table.axes.len() == 1 { "entry" } else { ["row", "column"][axis] };
    let (name, axis) = (table.name, &table.axes[axis]);
    let headings = list(axis.keys.iter().map(|key| key.span.text()), "and");
    let help = match key.as_number().and_then(|number| axis.step_below(number)) {
        Some(step) => format!("if each means \"at least\", put `+` after it, as in `{step}+`"),
        None => format!("a house rule can add to it with `change table {name}`"),
    };
    Diagnostic::error(
        Code::OffTable,
        format!("table `{name}` has no {line} for {} {key}", axis.name),
    )
    .at(span, format!("this is {key}"))
    .help(format!("{who} needs it, but the table has only {headings}; {help}"))
}

/// Whether the usual action reads a stat other than by way of another stat's default.
fn is_read_directly(ruleset: &Ruleset, stat: StatId) -> bool {
    let mut waiting: Vec<ExprId> =
        ruleset.actions.iter().take(1).flat_map(Action::formulas).collect();
    let mut seen = FxHashSet::default();
    while let Some(part) = waiting.pop() {
        match ruleset.exprs[part].kind {
            ExprKind::Stat(read) if read == stat => return true,
            ExprKind::Stat(_) => {}
            _ => waiting.extend(ruleset.exprs[part].args.iter().filter(|&&arg| seen.insert(arg))),
        }
    }
    false
}

fn missing(ruleset: &Ruleset, expr: ExprId, creature: &Creature) -> Diagnostic {
    let Origin { span, is_toml, .. } = &*creature.origin;
    let lacks = |what: &str| {
        let message = format!("{} has no `{what}`, which these rules need", creature.name);
        Diagnostic::error(Code::MissingStat, message).at(span, format!("`{what}` is missing here"))
    };
    match ruleset.exprs[expr].kind {
        ExprKind::Memory(outcome, memory) => {
            let Outcome { name, memories, clock, .. } = &ruleset.outcomes[outcome];
            let key = memory.map_or(clock.key(), |at| memories[at].name.as_str());
            if creature.condition(outcome).is_none() {
                let who = creature.label();
                let message = format!("{who} is not {name}, so it has no `{name}.{key}`");
                let help = format!(
                    "this is about an undead, never the caster; first test that `undead is {name}`"
                );
                return Diagnostic::error(Code::MissingStat, message)
                    .at(&ruleset.exprs[expr].span, "needed here")
                    .at(span, "for this creature")
                    .help(help);
            }
            let line = if *is_toml {
                format!("conditions.{name} = {{ {key} = ... }}")
            } else {
                format!("{name}.{key} ...")
            };
            lacks(&format!("{name}.{key}")).help(format!("state it with `{line}`"))
        }
        ExprKind::Stat(id) => {
            let Stat { owner, name, domain, .. } = &ruleset.stats[id];
            let sign = if *is_toml { " =" } else { "" };
            let mut help = format!("add `{name}{sign} ...` with {domain}");
            // It may be needed only for the default of another stat.
            let would_do = |other: &&Stat| {
                other.name != *name
                    && other.resets.is_empty()
                    && other.falls_to.is_none()
                    && ruleset.parts([other.read]).contains(&expr)
                    && !is_read_directly(ruleset, id)
            };
            let others: Vec<Word> =
                ruleset.stats.iter().filter(would_do).map(|it| it.name).collect();
            if !others.is_empty() {
                help += &format!(", or give {}", quoted(others, "or"));
            }
            let caster_lacks = (*owner == Owner::Caster).then_some(*name);
            Diagnostic { caster_lacks, ..lacks(name.as_str()).help(help) }
        }
        _ => lacks(ruleset.exprs[expr].span.text()),
    }
}

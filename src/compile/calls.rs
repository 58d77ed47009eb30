//! Calls of built-in and declared functions, and look-ups in tables.

use super::compiler::Compiler;
use super::definitions::Target;
use super::errors::undeclared;
use super::formula::Bindings;
use super::{ExprId, ExprKind, Fact, History, Op, TableId, Type};
use crate::base::dice::HandQuestion;
use crate::base::{Code, Diagnostic, Span, Value, Word, plural, quoted};
use crate::syntax::ast::{Formula, Group, Name};

/// Each built-in function, a model call, and how many values it takes (0 for two or more).
pub const FUNCTIONS: [(&str, &str, Op, usize); 13] = [
    ("floor", "floor(level / 2)", Op::Floor, 1),
    ("ceil", "ceil(level / 2)", Op::Ceil, 1),
    ("round", "round(level / 2)", Op::Round, 1),
    ("abs", "abs(margin)", Op::Abs, 1),
    ("min", "min(level, 10)", Op::Min, 0),
    ("max", "max(level, 1)", Op::Max, 0),
    ("clamp", "clamp(margin, -4, 4)", Op::Clamp, 3),
    ("part", "part(cell, 1)", Op::Part, 2),
    ("rolled", "rolled(cell)", Op::OfDice(0), 1),
    ("showing", "showing(check, 6)", Op::Ask(HandQuestion::Showing), 2),
    ("matching", "matching(check)", Op::Ask(HandQuestion::Matching), 1),
    ("highest_die", "highest_die(check)", Op::Ask(HandQuestion::Highest), 1),
    ("lowest_die", "lowest_die(check)", Op::Ask(HandQuestion::Lowest), 1),
];

/// Each fact about a group, and a model call.
pub const FACTS: [(&str, &str, Fact); 6] = [
    ("count", "count(targets where undead.hd > 2)", Fact::Total),
    ("total", "total(undead.hd among targets)", Fact::Total),
    ("highest", "highest(undead.hd among targets)", Fact::Highest),
    ("lowest", "lowest(undead.hd among targets)", Fact::Lowest),
    ("any", "any(earlier where outcome is unaffected)", Fact::Any),
    ("all", "all(undead.hd <= 2 among targets)", Fact::All),
];

pub const TO_ROLL_A_CELL: &str = "to roll a cell's dice, write `rolled(...)` in a `roll`";
/// What spreadsheets call some of them.
const SYNONYMS: [(&str, &str); 6] = [
    ("sum", "total"),
    ("rounddown", "floor"),
    ("int", "floor"),
    ("roundup", "ceil"),
    ("ceiling", "ceil"),
    ("countif", "count"),
];

fn built_in_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|function| function.0).chain(FACTS.iter().map(|fact| fact.0))
}

/// Whether a rule set cannot have a function of this name. A question about dice gives way to one.
pub fn is_built_in(name: Word) -> bool {
    let gives_way = FUNCTIONS.iter().any(|it| name == it.0 && matches!(it.2, Op::Ask(_)));
    !gives_way && built_in_names().any(|known| name == known)
}

fn wrong_arguments(span: &Span, message: String, model: &str) -> Diagnostic {
    Diagnostic::error(Code::WrongArguments, message)
        .at(span, "here")
        .help(format!("write it like `{model}`"))
}

impl<'a> Compiler<'a> {
    pub fn function(
        &mut self,
        span: &Span,
        name: &Name,
        arguments: &'a [Formula],
        group: Option<&'a Group>,
        bindings: &mut Bindings<'a>,
    ) -> ExprId {
        let word = name.word;
        if let Some(&(_, model, fact)) = FACTS.iter().find(|fact| word == fact.0) {
            let fits = match word.as_str() {
                "count" => arguments.is_empty(),
                "any" => arguments.len() <= 1,
                _ => arguments.len() == 1,
            };
            let Some(group) = group.filter(|_| fits) else {
                let message = format!("`{word}` is a fact about a group");
                return self.fail(span, wrong_arguments(span, message, model));
            };
            return self.fact(span, fact, arguments.first(), group, bindings);
        }
        let history = self.history(word).unwrap_or(History(Vec::new()));
        let is_own = history.parameters().is_some() && !is_built_in(word);
        let built_in = FUNCTIONS.iter().find(|function| word == function.0 && !is_own);
        let (wanted, model) = match (built_in, history.parameters()) {
            (Some(&(_, model, _, wanted)), _) => (wanted, model.to_owned()),
            (None, Some(names)) => {
                let listed: Vec<&str> = names.iter().map(|name| name.word.as_str()).collect();
                (names.len(), format!("{word}({})", listed.join(", ")))
            }
            (None, None) => return self.fail(&name.span, self.unknown_function(name)),
        };
        let fits = if wanted == 0 { arguments.len() >= 2 } else { arguments.len() == wanted };
        if group.is_some() || !fits {
            let count = if wanted == 0 { "two or more values" } else { &plural(wanted, "value") };
            let problem = wrong_arguments(span, format!("`{word}` takes {count}"), &model);
            let of_group = "for a group, use `highest`, `lowest`, `total`, `count`, `any` or `all`";
            return self.fail(span, if group.is_some() { problem.help(of_group) } else { problem });
        }
        match built_in.map(|&(_, _, op, _)| op) {
            Some(Op::Part) => self.part(span, arguments, bindings),
            Some(Op::OfDice(_)) => self.rolled(span, &arguments[0], bindings),
            Some(Op::Ask(question)) => self.about_hand(span, question, arguments, bindings),
            Some(op) => self.apply(span, op, arguments, bindings),
            None => {
                let args: Vec<_> = arguments.iter().map(|it| self.formula(it, bindings)).collect();
                self.call(name, &history, &args, span)
            }
        }
    }

    fn unknown_function(&self, name: &Name) -> Diagnostic {
        let Name { word, span } = name;
        let problem = undeclared(Code::UnknownName, "function", name);
        if self.merged.tables.contains_key(word) {
            problem.help(format!("a table is looked up with square brackets: `{word}[...]`"))
        } else if self.merged.definitions.contains_key(word) {
            problem.help(format!("`{word}` takes no brackets; to multiply, write `{word} * (...)`"))
        } else if let Some((_, ours)) = SYNONYMS.iter().find(|(theirs, _)| word == theirs) {
            problem.help(format!("here it is called `{ours}`")).guess(span, *ours)
        } else {
            let definitions = self.effort.spare(&self.merged.definitions);
            let declared = definitions.filter(|(_, all)| all[0].item.parameters.is_some());
            problem.suggest(span, declared.map(|(name, _)| name.as_str()).chain(built_in_names()))
        }
    }

    /// Writes out a declared function's body with `args` for its parameters, in the call `at`.
    pub fn call(
        &mut self,
        name: &Name,
        called: &History<'a>,
        args: &[ExprId],
        at: &Span,
    ) -> ExprId {
        self.refer(&name.span, &called.last().name.span);
        let formulas = called.formulas();
        if formulas.is_empty() {
            return self.mistake(at);
        }
        let names = called.parameters().into_iter().flatten().map(|name| name.word);
        let arguments = names.zip(args.iter().copied()).collect();
        let bindings = Bindings { arguments, groups: self.groups.len(), ..Bindings::default() };
        let target = Target::Definition(name.word);
        match self.guarded(target, name, |this| this.replacing(formulas, bindings)) {
            Some(body) => self.wrap(at, ExprKind::Call(name.word), &[&[body], args].concat()),
            None => self.mistake(at),
        }
    }

    fn part(&mut self, span: &Span, given: &'a [Formula], bindings: &mut Bindings<'a>) -> ExprId {
        let cell = self.formula(&given[0], bindings);
        let which = self.typed(&given[1], &Type::NUMBER, bindings);
        let ty = self.ty(cell);
        if !ty.can_be_word() {
            let message = "`part` divides a table's cell, but this is a single value";
            let help = "if cells such as `10/19` are pairs and not fractions, add `of pairs` after \
                the table's axes";
            let problem = Diagnostic::error(Code::WrongType, message)
                .at(&given[0].span, format!("this is {}", ty.describe()));
            return self.fail(span, problem.help(help));
        }
        let parts = ty.parts().or(&Type::NUMBER).or(&Type::NONE);
        let ty = if ty.is_unknown() { Type::UNKNOWN } else { parts };
        self.push(span, ExprKind::Apply(Op::Part), &[cell, which], ty)
    }

    pub fn lookup(
        &mut self,
        span: &Span,
        name: &Name,
        keys: &'a [(Option<Name>, Formula)],
        bindings: &mut Bindings<'a>,
    ) -> ExprId {
        let word = name.word;
        let Some(id) = self.merged.tables.get_index_of(&word).map(TableId) else {
            let problem = undeclared(Code::UnknownName, "table", name)
                .help(format!("declare it with `table {word} (...) {{ ... }}`"))
                .suggest(&name.span, self.effort.spare(self.merged.tables.keys()));
            return self.fail(span, problem);
        };
        self.refer(&name.span, &self.out.tables[id].span.clone());
        let values: Vec<ExprId> = keys.iter().map(|(_, key)| self.formula(key, bindings)).collect();
        let axes: Vec<Word> = self.out.tables[id].axes.iter().map(|axis| axis.name).collect();
        if axes.is_empty() {
            return self.mistake(span);
        }
        let names = || keys.iter().map(|(axis, _)| axis.as_ref());
        if let Some(axis) = names().flatten().find(|axis| !axes.contains(&axis.word)) {
            let message = format!("table `{word}` has no axis `{}`", axis.word);
            let problem =
                Diagnostic::error(Code::WrongAxis, message).at(&axis.span, "not one of its axes");
            return self.fail(span, problem.suggest(&axis.span, &axes));
        }
        let place = |axis: &Word| {
            names().position(|name| name.map_or(axes.len() == 1, |name| name.word == *axis))
        };
        let args: Vec<ExprId> = axes.iter().filter_map(place).map(|at| values[at]).collect();
        if args.len() != axes.len() || keys.len() != axes.len() {
            let model: Vec<String> = axes.iter().map(|axis| format!("{axis}: ...")).collect();
            let message = format!("table `{word}` is looked up by {}", quoted(&axes, "and"));
            let problem = Diagnostic::error(Code::WrongAxis, message)
                .at(span, "name each axis once")
                .help(format!("write `{word}[{}]`", model.join(", ")));
            return self.fail(span, problem);
        }
        for (axis, &arg) in args.iter().enumerate() {
            self.check_key(id, axis, arg);
        }
        self.push(span, ExprKind::Apply(Op::Lookup(id)), &args, self.out.tables[id].ty.clone())
    }

    /// A key must be able to match some heading.
    fn check_key(&mut self, table: TableId, axis: usize, key: ExprId) {
        let axis = &self.out.tables[table].axes[axis];
        let ty = self.ty(key);
        let numbered = axis.keys.iter().any(|key| !key.ranges.is_empty());
        let fits = (numbered && ty.can_be(&Type::NUMBER))
            || (!axis.named.is_empty() && ty.can_be(&Type::TEXT))
            || (ty.can_be(&Type::TRUTH) && axis.find(Value::YES).is_some())
            || ty.words().any(|word| axis.find(Value::Word(word)).is_some());
        if !fits {
            let wanted =
                if numbered { Type::NUMBER } else { Type::of(axis.names().map(Value::Word)) };
            self.mismatch(key, &wanted.describe());
        }
    }
}

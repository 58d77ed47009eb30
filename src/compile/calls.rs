//! Formulas with brackets: built-in and declared functions, facts about groups, and look-ups.

use super::compiler::{Compiler, Context, Item};
use super::definitions::History;
use super::expr::{ExprId, ExprKind, Fact, Op};
use super::placement::Place;
use super::types::{Reads, Type};
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::dice::Keep;
use crate::base::source::Span;
use crate::base::text::{plural, quoted};
use crate::base::value::{Value, Word};
use crate::syntax::ast::{Formula, Group, Members, Name, Operator};

/// Each built-in function, a model call, and how many values it takes (0 for two or more).
pub const FUNCTIONS: [(&str, &str, Op, usize); 9] = [
    ("floor", "floor(level / 2)", Op::Floor, 1),
    ("ceil", "ceil(level / 2)", Op::Ceil, 1),
    ("round", "round(level / 2)", Op::Round, 1),
    ("abs", "abs(margin)", Op::Abs, 1),
    ("min", "min(level, 10)", Op::Min, 0),
    ("max", "max(level, 1)", Op::Max, 0),
    ("clamp", "clamp(margin, -4, 4)", Op::Clamp, 3),
    ("part", "part(cell, 1)", Op::Part, 2),
    ("rolled", "rolled(cell)", Op::OfDice(0), 1),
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

pub fn is_built_in(name: Word) -> bool {
    built_in_names().any(|known| name == known)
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
        context: &mut Context<'a>,
    ) -> ExprId {
        let word = name.word;
        if let Some(&(_, model, fact)) = FACTS.iter().find(|fact| word == fact.0) {
            let fits = match word.as_str() {
                "count" => arguments.is_empty(),
                "any" => arguments.len() <= 1,
                _ => arguments.len() == 1,
            };
            return match group.filter(|_| fits) {
                Some(group) => self.fact(span, fact, arguments.first(), group, context),
                None => self.fail(
                    span,
                    wrong_arguments(span, format!("`{word}` is a fact about a group"), model),
                ),
            };
        }
        let history = self.history(word).filter(|history| history.parameters().is_some());
        let built_in = FUNCTIONS.iter().find(|function| word == function.0);
        let (wanted, model) = match (built_in, history.as_ref().and_then(History::parameters)) {
            (Some(function), _) => (function.3, function.1.to_owned()),
            (_, Some(names)) => {
                let listed: Vec<&str> = names.iter().map(|name| name.word.as_str()).collect();
                (names.len(), format!("{word}({})", listed.join(", ")))
            }
            _ => return self.unknown_function(name),
        };
        if group.is_some()
            || if wanted == 0 { arguments.len() < 2 } else { arguments.len() != wanted }
        {
            let count =
                if wanted == 0 { "two or more values".to_owned() } else { plural(wanted, "value") };
            let problem = wrong_arguments(span, format!("`{word}` takes {count}"), &model);
            let of_group = "for a group, use `highest`, `lowest`, `total`, `count`, `any` or `all`";
            return self.fail(span, if group.is_some() { problem.help(of_group) } else { problem });
        }
        match (built_in, history) {
            (Some((_, _, Op::Part, _)), _) => self.part(span, arguments, context),
            (Some((_, _, Op::OfDice(_), _)), _) => self.rolled(span, &arguments[0], context),
            (Some(&(_, _, op, _)), _) => {
                self.apply(span, op, &Vec::from_iter(arguments), &Type::NUMBER, context)
            }
            (_, history) => {
                let args: Vec<ExprId> =
                    arguments.iter().map(|argument| self.formula(argument, context)).collect();
                history.map_or(args[0], |history| self.call(name, &history, &args, span))
            }
        }
    }

    fn unknown_function(&mut self, Name { word, span }: &Name) -> ExprId {
        let problem =
            Diagnostic::error(Code::UnknownName, format!("there is no function `{word}`"))
                .at(span, "not declared");
        let declared = self
            .book
            .effort
            .spare(&self.book.definitions)
            .filter(|(_, versions)| versions[0].item.parameters.is_some());
        let problem = if self.book.tables.contains_key(word) {
            problem.help(format!("a table is looked up with square brackets: `{word}[...]`"))
        } else if self.book.definitions.contains_key(word) {
            problem.help(format!("`{word}` takes no brackets; to multiply, write `{word} * (...)`"))
        } else if let Some((_, ours)) = SYNONYMS.iter().find(|(theirs, _)| word == theirs) {
            problem.help(format!("here it is called `{ours}`")).guess(span, *ours)
        } else {
            problem.suggest(span, declared.map(|(name, _)| name.as_str()).chain(built_in_names()))
        };
        self.fail(span, problem)
    }

    /// Writes out a declared function's body with `args` for its parameters.
    pub fn call(
        &mut self,
        name: &Name,
        history: &History<'a>,
        args: &[ExprId],
        span: &Span,
    ) -> ExprId {
        self.refer(&name.span, &history.last().name.span);
        let formulas = history.formulas();
        if formulas.is_empty() {
            return self.mistake(span);
        }
        let groups = self.groups.len();
        let names = history.parameters().into_iter().flatten();
        let parameters = names.zip(args).map(|(name, &arg)| (name.word, arg, groups));
        let context = Context { parameters: parameters.collect(), groups, ..Context::default() };
        let body = self
            .guarded(Item::Definition(name.word), name, |this| this.replacing(formulas, context));
        let Some(body) = body else { return self.mistake(span) };
        let ty = self.ty(body).clone();
        self.push(span, ExprKind::Call(name.word), &[&[body], args].concat(), ty)
    }

    fn part(&mut self, span: &Span, arguments: &'a [Formula], context: &mut Context<'a>) -> ExprId {
        let args = [self.formula(&arguments[0], context), self.formula(&arguments[1], context)];
        self.expect(args[1], &Type::NUMBER);
        let cell = self.ty(args[0]);
        if !cell.can_be_word() {
            let problem = Diagnostic::error(Code::WrongType, "`part` divides a table's cell, but this is a single value")
                .at(&arguments[0].span, format!("this is {}", cell.describe()))
                .help("if cells such as `10/19` are pairs and not fractions, add `of pairs` after the table's axes");
            return self.fail(span, problem);
        }
        let parts = cell.parts();
        let ty =
            if cell.is_unknown() { Type::UNKNOWN } else { parts.or(&Type::NUMBER).or(&Type::NONE) };
        self.push(span, ExprKind::Apply(Op::Part), &args, ty)
    }

    /// Rolls the dice that a cell prints, and adds its plus.
    fn rolled(&mut self, span: &Span, cell: &'a Formula, context: &mut Context<'a>) -> ExprId {
        let roll = match self.enclosing_roll(span, context) {
            Ok(roll) => roll,
            Err(mistake) => return mistake,
        };
        let cell = self.formula(cell, context);
        if !self.ty(cell).can_be(&Type::NUMBER) && !self.ty(cell).can_be_dice() {
            self.mismatch(cell, "a table's cell with dice in it");
        }
        let [count, sides, plus] = [0, 1, 2]
            .map(|at| self.push(span, ExprKind::Apply(Op::OfDice(at)), &[cell], Type::NUMBER));
        let dice =
            self.push(span, ExprKind::Dice(roll, Keep::Highest), &[count, sides], Type::NUMBER);
        let dice = self.scoped(dice, roll, Reads::DICE);
        self.push(span, ExprKind::Apply(Op::Binary(Operator::Add)), &[dice, plus], Type::NUMBER)
    }

    /// Brings `expr`, which was written inside `groups` facts, into those that are open now.
    pub fn capture(&mut self, mut expr: ExprId, groups: usize) -> ExprId {
        for level in groups..self.groups.len() {
            self.groups[level].push(expr);
            let (span, ty) = (self.out.exprs[expr].span.clone(), self.ty(expr).clone());
            expr = self.push(&span, ExprKind::Captured(self.groups[level].len() - 1), &[], ty);
        }
        expr
    }

    fn fact(
        &mut self,
        span: &Span,
        fact: Fact,
        value: Option<&'a Formula>,
        group: &'a Group,
        context: &mut Context<'a>,
    ) -> ExprId {
        let truth = matches!(fact, Fact::Any | Fact::All);
        let sort = if truth { Type::TRUTH } else { Type::NUMBER };
        self.groups.push(Vec::new());
        let parts = [
            (group.filter.as_ref(), Value::YES, &Type::TRUTH),
            (value, if truth { Value::YES } else { Value::whole(1) }, &sort),
        ];
        let mut args = Vec::from(parts.map(|(formula, absent, sort)| {
            let expr = match formula {
                Some(formula) => self.formula(formula, context),
                None => self.constant(span, absent),
            };
            self.expect(expr, sort)
        }));
        let captured = self.groups.pop().unwrap_or_default();
        let earlier = group.members == Members::Earlier;
        if !args.iter().all(|&arg| self.check_place(arg, Place::Group(group.members)))
            || (earlier && !captured.iter().all(|&arg| self.check_place(arg, Place::Captured)))
        {
            return self.mistake(span);
        }
        let reads_of = |args: &[ExprId]| {
            args.iter().fold(Reads::NOTHING, |reads, &arg| reads.and(self.out.exprs[arg].reads))
        };
        let members = match group.members {
            Members::Undead => Reads::ENCOUNTER,
            Members::Targets => Reads::ENCOUNTER.and(Reads::TARGETS),
            Members::Earlier => Reads::ENCOUNTER.and(Reads::EARLIER),
        };
        let reads = reads_of(&args)
            .without(Reads::UNDEAD.and(Reads::OUTCOME))
            .and(reads_of(&captured))
            .and(members);
        args.extend(captured);
        let ty =
            if matches!(fact, Fact::Highest | Fact::Lowest) { sort.or(&Type::NONE) } else { sort };
        let expr = self.push(span, ExprKind::Fact(fact, group.members), &args, ty);
        self.out.exprs[expr].reads = reads;
        expr
    }

    pub fn lookup(
        &mut self,
        span: &Span,
        name: &Name,
        keys: &'a [(Option<Name>, Formula)],
        context: &mut Context<'a>,
    ) -> ExprId {
        let Some(id) = self.book.tables.get_index_of(&name.word) else {
            let problem =
                Diagnostic::error(Code::UnknownName, format!("there is no table `{}`", name.word))
                    .at(&name.span, "not declared")
                    .help(format!("declare it with `table {} (...) {{ ... }}`", name.word));
            return self.fail(
                span,
                problem.suggest(&name.span, self.book.effort.spare(self.book.tables.keys())),
            );
        };
        let table = &self.out.tables[id];
        let (declared, ty) = (table.span.clone(), table.ty.clone());
        let axes: Vec<Word> = table.axes.iter().map(|axis| axis.name).collect();
        self.refer(&name.span, &declared);
        let values: Vec<ExprId> =
            keys.iter().map(|(_, formula)| self.formula(formula, context)).collect();
        if axes.is_empty() {
            return self.mistake(span);
        }
        let names = || keys.iter().map(|key| key.0.as_ref());
        if let Some(axis) = names().flatten().find(|axis| !axes.contains(&axis.word)) {
            let problem = Diagnostic::error(
                Code::WrongAxis,
                format!("table `{}` has no axis `{}`", name.word, axis.word),
            );
            return self.fail(
                span,
                problem.at(&axis.span, "not one of its axes").suggest(&axis.span, &axes),
            );
        }
        let place = |axis: &Word| {
            names().position(|name| name.map_or(axes.len() == 1, |name| name.word == *axis))
        };
        let args: Option<Vec<ExprId>> =
            axes.iter().map(|axis| Some(values[place(axis)?])).collect();
        let Some(args) = args.filter(|_| keys.len() == axes.len()) else {
            let model: Vec<String> = axes.iter().map(|axis| format!("{axis}: ...")).collect();
            let problem = Diagnostic::error(
                Code::WrongAxis,
                format!("table `{}` is looked up by {}", name.word, quoted(&axes, "and")),
            )
            .at(span, "name each axis once")
            .help(format!("write `{}[{}]`", name.word, model.join(", ")));
            return self.fail(span, problem);
        };
        for (axis, &arg) in args.iter().enumerate() {
            self.check_key(id, axis, arg);
        }
        self.push(span, ExprKind::Apply(Op::Lookup(id)), &args, ty)
    }

    /// A key must be able to match some heading.
    fn check_key(&mut self, table: usize, axis: usize, key: ExprId) {
        let (axis, ty) = (&self.out.tables[table].axes[axis], self.ty(key));
        let numbered = axis.keys.iter().any(|key| !key.ranges.is_empty());
        let named = axis.keys.iter().any(|key| !key.names.is_empty());
        let fits = (numbered && ty.can_be(&Type::NUMBER))
            || (named && ty.can_be(&Type::TEXT))
            || (ty.can_be(&Type::TRUTH) && axis.find(Value::YES).is_some())
            || ty.words().any(|word| axis.find(Value::Word(word)).is_some());
        if !fits {
            let names = Type::of(
                axis.keys.iter().flat_map(|key| &key.names).map(|&name| Value::Word(name)),
            );
            self.mismatch(key, &if numbered { Type::NUMBER } else { names }.describe());
        }
    }
}

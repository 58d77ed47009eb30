//! Resolves the names in a formula and checks its types.

use super::calls::TO_ROLL_A_CELL;
use super::compiler::{Compiler, Context};
use super::expr::{ExprId, ExprKind, Op};
use super::ruleset::VariableId;
use super::stats::Owner;
use super::types::{Reads, Type};
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::dice::Keep;
use crate::base::limits;
use crate::base::source::Span;
use crate::base::text::near;
use crate::base::value::{Value, Word};
use crate::syntax::ast::{Field, Formula, FormulaKind, Name, Operator};

/// Names that mean the same in every rule set.
pub const BUILT_IN_NAMES: [&str; 13] = [
    "original",
    "outcome",
    "unaffected",
    "caster",
    "undead",
    "targets",
    "earlier",
    "this",
    "yes",
    "no",
    "true",
    "false",
    "none",
];

impl<'a> Compiler<'a> {
    pub fn formula(&mut self, formula: &'a Formula, context: &mut Context<'a>) -> ExprId {
        if self.depth > limits::FORMULA_DEPTH || self.out.exprs.len() > limits::FORMULA_PARTS {
            return self.outgrown(&formula.span);
        }
        self.depth += 1;
        let span = &formula.span;
        let expr = match &*formula.kind {
            FormulaKind::Literal(value) => self.constant(span, *value),
            FormulaKind::Text(text) => self.text(span, text),
            FormulaKind::Name(name) => self.name(name, context),
            FormulaKind::Field(field) if field.owner.word == "this" => self.this(field, context),
            FormulaKind::Field(field) => self.field(field),
            FormulaKind::Carries { subject, outcome, by_caster } => {
                self.carries(span, subject, outcome, *by_caster)
            }
            FormulaKind::Not(inner) => self.apply(span, Op::Not, &[inner], &Type::TRUTH, context),
            FormulaKind::Negative(inner) => {
                self.apply(span, Op::Negate, &[inner], &Type::NUMBER, context)
            }
            FormulaKind::Binary(operator, left, right) => {
                self.binary(span, *operator, [left, right], context)
            }
            FormulaKind::If(condition, then, otherwise) => {
                self.conditional(span, [condition, then, otherwise], context)
            }
            FormulaKind::Call { name, arguments, group } => {
                self.function(span, name, arguments, group.as_ref(), context)
            }
            FormulaKind::Lookup { table, keys } => self.lookup(span, table, keys, context),
            FormulaKind::Dice { count, sides, keep } => {
                self.dice(span, count.as_ref(), sides, keep.as_ref(), context)
            }
        };
        self.depth -= 1;
        expr
    }

    /// A formula that replaces none, and must be a number or must be yes or no.
    pub fn typed(&mut self, formula: &'a Formula, sort: &Type) -> ExprId {
        let expr = self.formula(formula, &mut Context::default());
        self.expect(expr, sort)
    }

    pub fn expect(&mut self, expr: ExprId, sort: &Type) -> ExprId {
        if !self.ty(expr).can_be(sort) {
            self.mismatch(expr, &sort.describe());
        }
        expr
    }

    pub fn mismatch(&mut self, expr: ExprId, wanted: &str) {
        let expr = &self.out.exprs[expr];
        let found = expr.ty.describe();
        let shown = if expr.span.text().len() > 40 {
            "this".to_owned()
        } else {
            format!("`{}`", expr.span.text())
        };
        let help = match (expr.kind, expr.ty.can_be(&Type::TRUTH)) {
            (ExprKind::Apply(Op::Binary(_)), true) => {
                "compare two things at a time, as in `1 <= x and x <= 5`"
            }
            (_, true) => "to count it, write `(if ... then 1 else 0)`",
            _ if wanted == Type::TRUTH.describe() => {
                "compare it with something, using `is` or a sign such as `>=`"
            }
            _ if expr.ty.can_be_dice() => TO_ROLL_A_CELL,
            _ => "check that this is the name that you meant",
        };
        let problem = Diagnostic::error(Code::WrongType, format!("{shown} must be {wanted} here"));
        self.report(problem.at(&expr.span, format!("this is {found}")).help(help));
    }

    /// An operation whose operands and result are all of one sort.
    pub fn apply(
        &mut self,
        span: &Span,
        op: Op,
        operands: &[&'a Formula],
        sort: &Type,
        context: &mut Context<'a>,
    ) -> ExprId {
        let mut args = Vec::new();
        for operand in operands {
            let arg = self.formula(operand, context);
            args.push(self.expect(arg, sort));
        }
        self.push(span, ExprKind::Apply(op), &args, sort.clone())
    }

    fn binary(
        &mut self,
        span: &Span,
        operator: Operator,
        sides: [&'a Formula; 2],
        context: &mut Context<'a>,
    ) -> ExprId {
        use Operator::{And, AtLeast, AtMost, Is, IsNot, Less, More, Or};
        let op = Op::Binary(operator);
        match operator {
            And | Or => self.apply(span, op, &sides, &Type::TRUTH, context),
            Is | IsNot => {
                let left = self.formula(sides[0], context);
                let ty = self.ty(left).clone();
                let right = self.beside(&ty, sides[1], context);
                if !ty.can_equal(self.ty(right)) {
                    self.mismatch(right, &ty.describe());
                }
                self.push(span, ExprKind::Apply(op), &[left, right], Type::TRUTH)
            }
            Less | AtMost | More | AtLeast => {
                let expr = self.apply(span, op, &sides, &Type::NUMBER, context);
                self.out.exprs[expr].ty = Type::TRUTH;
                expr
            }
            _ => self.apply(span, op, &sides, &Type::NUMBER, context),
        }
    }

    /// A formula that is compared with a value of type `other`, whose words it may name.
    pub fn beside(
        &mut self,
        other: &Type,
        formula: &'a Formula,
        context: &mut Context<'a>,
    ) -> ExprId {
        let name = match &*formula.kind {
            FormulaKind::Name(name) => name,
            FormulaKind::Text(text)
                if !other.has_word(Word::exact(text.text()))
                    && other.has_word(Word::new(text.text())) =>
            {
                return self.constant(&formula.span, Value::Word(Word::new(text.text())));
            }
            _ => return self.formula(formula, context),
        };
        let spelt = [Word::exact(name.span.text()), name.word];
        if let Some(word) = spelt.into_iter().find(|&word| other.has_word(word)) {
            if let Some(outcome) = self.book.outcomes.get(&word) {
                self.refer(&name.span, &outcome[outcome.len() - 1].item.name.span);
            }
            if let Some(versions) = self.book.definitions.get(&word) {
                let problem = Diagnostic::error(
                    Code::Duplicate,
                    format!("`{word}` is both a definition and a word"),
                )
                .at(&versions[0].item.name.span, "defined here")
                .at(&name.span, "this could mean either")
                .help("give the definition another name");
                self.report(problem);
            }
            return self.constant(&name.span, Value::Word(word));
        }
        if self.means_something(name, context) || !other.can_be_word() {
            return self.formula(formula, context);
        }
        if other.is_unknown() {
            return self.mistake(&name.span);
        }
        let text = name.span.text();
        let problem = Diagnostic::error(
            Code::UnknownWord,
            format!("`{text}` is not one of the possible values"),
        );
        let problem = problem.at(&name.span, format!("expected {}", other.describe()));
        let problem = if other.can_be(&Type::TEXT) {
            problem
                .help(format!("put free text in quotes: `\"{text}\"`"))
                .guess(&name.span, format!("\"{text}\""))
        } else {
            problem.suggest(&name.span, self.book.effort.spare(other.words()))
        };
        self.fail(&name.span, problem)
    }

    fn means_something(&self, name: &Name, context: &Context) -> bool {
        BUILT_IN_NAMES.contains(&name.word.as_str())
            || context.parameters.iter().any(|parameter| parameter.0 == name.word)
            || self.book.definitions.contains_key(&name.word)
    }

    fn conditional(
        &mut self,
        span: &Span,
        parts: [&'a Formula; 3],
        context: &mut Context<'a>,
    ) -> ExprId {
        let args = parts.map(|part| self.formula(part, context));
        self.expect(args[0], &Type::TRUTH);
        let (then, otherwise) = (self.ty(args[1]), self.ty(args[2]));
        let mut ty = then.or(otherwise);
        if ty.can_be(&Type::TRUTH) && !then.is_like(otherwise) {
            self.mismatch(args[2], &then.describe());
            ty = Type::UNKNOWN;
        }
        self.push(span, ExprKind::Apply(Op::If), &args, ty)
    }

    /// Text in quotes is a table's code if one is spelt exactly so, and otherwise a word.
    fn text(&mut self, span: &Span, text: &Span) -> ExprId {
        let code = Word::exact(text.text());
        self.constant(
            span,
            Value::Word(if self.words.contains(&code) { code } else { Word::new(text.text()) }),
        )
    }

    fn name(&mut self, name: &Name, context: &mut Context<'a>) -> ExprId {
        let Name { word, span } = name;
        let code = Word::exact(span.text());
        if code != *word && self.words.contains(&code) {
            return self.constant(span, Value::Word(code));
        }
        if let Some(&(_, argument, groups)) =
            context.parameters.iter().find(|parameter| parameter.0 == *word)
        {
            return self.capture(argument, groups);
        }
        if let Some(history) = self.history(*word) {
            if history.parameters().is_none() {
                return self.named(name, &history);
            }
            let problem =
                Diagnostic::error(Code::WrongArguments, format!("`{word}` is a function"));
            return self.fail(
                span,
                problem.at(span, "needs values in brackets").help(format!("write `{word}(...)`")),
            );
        }
        if *word == "original" {
            return self.original(span, context);
        }
        if *word == "outcome" {
            let outcomes =
                Type::of(self.out.outcomes.iter().map(|outcome| Value::Word(outcome.name)));
            let expr = self.push(span, ExprKind::Outcome, &[], outcomes);
            return self.reading(expr, Reads::OUTCOME);
        }
        if self.out.outcome(*word).is_some() {
            self.outcome(name);
        } else if !self.words.contains(word) {
            let problem = self.unknown_name(name, context);
            return self.fail(span, problem);
        }
        self.constant(span, Value::Word(*word))
    }

    fn unknown_name(&self, Name { word, span }: &Name, context: &Context) -> Diagnostic {
        let problem =
            Diagnostic::error(Code::UnknownName, format!("nothing is called `{}`", span.text()))
                .at(span, "not declared");
        let stats: Vec<String> = [Owner::Undead, Owner::Caster]
            .into_iter()
            .filter_map(|owner| self.out.stat(owner, word.as_str()))
            .map(|id| format!("{}.{}", self.out.stats[id].owner, self.out.stats[id].name))
            .collect();
        if let Some(first) = stats.first() {
            return problem
                .help(format!("say whose stat it is: {}", crate::base::text::quoted(&stats, "or")))
                .guess(span, first);
        }
        if self.book.tables.contains_key(word) {
            return problem.help(format!("look a value up in the table with `{word}[...]`"));
        }
        let problem = problem.help(format!("declare it with `let {word} = ...`"));
        let names = self.book.definitions.keys().chain(&self.words).copied();
        let outcomes = self.out.outcomes.iter().map(|outcome| outcome.name);
        let parameters = context.parameters.iter().map(|parameter| parameter.0);
        let known = names.chain(outcomes).chain(parameters).map(Word::as_str);
        let problem = problem
            .suggest(span, self.book.effort.spare(known.chain(["original", "outcome", "none"])));
        // The slip may as well be in the declaration.
        let similar = problem
            .fix
            .as_ref()
            .and_then(|fix| self.book.definitions.get(&Word::exact(&fix.replacement)));
        match similar
            .map(|versions| &versions[0].item.name.span)
            .filter(|name| name.is_in(&span.source))
        {
            Some(declared) => problem.at(declared, "a similar name is declared here"),
            None => problem,
        }
    }

    fn original(&mut self, span: &Span, context: &mut Context<'a>) -> ExprId {
        let Some(formula) = context.replaced.pop() else {
            let problem = Diagnostic::error(Code::Misplaced, "there is no original formula here")
                .at(span, "nothing is being replaced")
                .help("`original` belongs in a `change`, where it stands for the formula before the change");
            return self.fail(span, problem);
        };
        let (index, reusable) = (context.replaced.len(), self.groups.len() == context.groups);
        let known = context.originals.get(&index).copied().filter(|_| reusable);
        let expr = known.unwrap_or_else(|| self.formula(formula, context));
        context.originals.extend(reusable.then_some((index, expr)));
        context.replaced.push(formula);
        let ty = self.ty(expr).clone();
        self.push(span, ExprKind::Changed, &[expr], ty)
    }

    pub fn field(&mut self, field: &Field) -> ExprId {
        let span = field.span();
        let owner = match field.owner.word.as_str() {
            "caster" => Owner::Caster,
            "undead" | "this" => Owner::Undead,
            _ => return self.memory(field),
        };
        let Some(stat) = self.out.stat(owner, field.member.word.as_str()) else {
            let problem = self.unknown_stat(owner, field);
            return self.fail(&span, problem);
        };
        self.read_stat(stat, &span)
    }

    /// `this.hd`: the stat as it is outside every fact in the formula being compiled.
    fn this(&mut self, field: &Field, context: &Context) -> ExprId {
        if self.groups.len() == context.groups {
            let problem = Diagnostic::error(Code::Misplaced, "`this` belongs inside the brackets of a fact about a group")
                .at(&field.owner.span, "not inside one")
                .help("outside one, write `undead`; to compare two creatures in a formula of its own, make it a function and pass it `this.hd`");
            return self.fail(&field.span(), problem);
        }
        let stat = self.field(field);
        self.capture(stat, context.groups)
    }

    fn unknown_stat(&self, owner: Owner, field: &Field) -> Diagnostic {
        let Name { word, span } = &field.member;
        let problem =
            Diagnostic::error(Code::UnknownStat, format!("the {owner} has no stat `{word}`"));
        let problem = problem.at(span, "not declared");
        let own = self.book.effort.spare(&self.out.stats).filter(|stat| stat.owner == owner);
        let own: Vec<Word> = own.map(|stat| stat.name).collect();
        let other = if owner == Owner::Caster { Owner::Undead } else { Owner::Caster };
        if near(word.as_str(), &own).is_empty() && self.out.stat(other, word.as_str()).is_some() {
            return problem
                .help(format!("did you mean `{other}.{word}`?"))
                .guess(&field.owner.span, other.to_string());
        }
        let declare = format!(
            "declare it with `stat {owner}.{word} = whole number`; `use abilities` brings in the common stats"
        );
        problem.help(declare).suggest(span, own)
    }

    /// The roll that the dice at `span` belong to, or else a mistake to stand in for them.
    pub fn enclosing_roll(&mut self, span: &Span, context: &Context) -> Result<VariableId, ExprId> {
        let Some(roll) = context.roll.filter(|_| self.groups.is_empty()) else {
            let problem = Diagnostic::error(Code::DiceInFormula, "dice can appear only in a roll")
                .at(span, "is this rolled once, or for each undead?")
                .help(format!(
                    "give them a line of their own, as in `roll my_roll = {} once`, and use that name here",
                    span.text()
                ));
            let problem = match self.as_roll(span) {
                Some((keyword, name)) => problem.guess(&keyword, "roll").help(format!(
                    "write `roll {name} = ...`, and end the line with `once` or `for each undead`"
                )),
                None => problem,
            };
            return Err(self.fail(span, problem));
        };
        Ok(roll)
    }

    /// If `dice` are in a `let`, that keyword and the name, which could as well be a roll's.
    fn as_roll(&self, dice: &Span) -> Option<(Span, Word)> {
        let name = self.open.last()?.2.word;
        let definition = self.history(name)?.last();
        let keyword = definition.span.slice(0..3);
        let plain = keyword.text() == "let" && definition.parameters.is_none();
        (plain && self.groups.is_empty() && definition.span.contains(dice))
            .then_some((keyword, name))
    }

    fn dice(
        &mut self,
        span: &Span,
        count: Option<&'a Formula>,
        sides: &'a Formula,
        keep: Option<&'a (Keep, Option<Formula>)>,
        context: &mut Context<'a>,
    ) -> ExprId {
        let roll = match self.enclosing_roll(span, context) {
            Ok(roll) => roll,
            Err(mistake) => return mistake,
        };
        let mut number = |this: &mut Self, formula: Option<&'a Formula>| match formula {
            Some(formula) => {
                let expr = this.formula(formula, context);
                this.expect(expr, &Type::NUMBER)
            }
            None => this.constant(span, Value::whole(1)),
        };
        let mut args = vec![number(self, count), number(self, Some(sides))];
        args.extend(keep.map(|(_, kept)| number(self, kept.as_ref())));
        let written = |at: usize| match self.out.exprs[args[at]].kind {
            ExprKind::Constant(Value::Number(number)) => Some(number),
            _ => None,
        };
        let kept = (args.len() > 2).then(|| written(2)).flatten();
        if let Err(problem) = crate::base::dice::check(written(0), written(1), kept) {
            return self.fail(span, problem.diagnostic(span));
        }
        let kind = ExprKind::Dice(roll, keep.map_or(Keep::Highest, |keep| keep.0));
        let expr = self.push(span, kind, &args, Type::NUMBER);
        self.scoped(expr, roll, Reads::DICE)
    }
}

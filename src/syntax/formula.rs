//! Builds formulas from the grammar's flat lists of operands and operators.

use std::iter::Peekable;

use super::Rule;
use super::ast::{Formula, FormulaKind, Group, Members, Operator};
use super::parts::{Part, Parts, too_deep};
use super::repair::padded;
use crate::base::{Code, Diagnostic, Number, Result, Span, Value, limits};

/// How tightly each kind of operator binds.
const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARE: u8 = 4;
const ADD: u8 = 5;
const MULTIPLY: u8 = 6;
const SIGN: u8 = 7;

pub fn formula(part: &Part) -> Result<Formula> {
    Depth::default().formula(part)
}

/// How far down in a formula we are: in brackets and `if`s, and in operators above them.
#[derive(Clone, Copy, Default)]
struct Depth {
    nesting: usize,
    steps: usize,
}

fn node(span: Span, kind: FormulaKind) -> Formula {
    Formula { span, kind: Box::new(kind) }
}

impl Depth {
    fn formula(self, part: &Part) -> Result<Formula> {
        let operators = part.parts().filter(|part| part.rule() != Rule::operand).count();
        let inner = Self { nesting: self.nesting + 1, steps: self.steps + operators };
        if self.nesting > limits::NESTING || inner.steps > limits::FORMULA_DEPTH {
            return Err(too_deep(&part.span().slice(0..1)).into());
        }
        inner.climb(&mut part.parts().peekable(), OR)
    }

    /// Reads operands for as long as the operators between them bind at least as tightly as
    /// `least`.
    fn climb(self, parts: &mut Peekable<Parts>, least: u8) -> Result<Formula> {
        let first = parts.next().expect("the grammar puts an operand after each operator");
        let mut left = match first.rule() {
            Rule::operand => self.operand(&first)?,
            Rule::positive => self.climb(parts, SIGN)?,
            rule => {
                let not = rule == Rule::kw_not;
                let inner = self.climb(parts, if not { NOT } else { SIGN })?;
                let span = first.span().to(&inner.span);
                node(span, if not { FormulaKind::Not(inner) } else { FormulaKind::Negative(inner) })
            }
        };
        while let Some(sign) = parts.peek() {
            let (operator, binding) = operator(sign)?;
            if binding < least {
                break;
            }
            parts.next();
            let right = self.climb(parts, binding + 1)?;
            left = node(left.span.to(&right.span), FormulaKind::Binary(operator, left, right));
        }
        Ok(left)
    }

    fn operand(self, part: &Part) -> Result<Formula> {
        let mut parts = part.parts();
        let first = parts.first();
        if first.rule() == Rule::dice {
            return self.dice(part.span(), None, &first);
        }
        let mut next = parts.next();
        let mut atom = match next.take_if(|next| next.rule() != Rule::dice) {
            Some(brackets) => self.applied(&first, &brackets)?,
            None => self.atom(&first)?,
        };
        if let Some(dice) = next.or_else(|| parts.next()) {
            atom = self.dice(part.span(), Some(atom), &dice)?;
        }
        Ok(atom)
    }

    fn atom(self, part: &Part) -> Result<Formula> {
        let span = part.span();
        let kind = match part.rule() {
            Rule::number | Rule::sides => FormulaKind::Literal(number(&span)?),
            Rule::percent => FormulaKind::Literal(Value::whole(100)),
            Rule::string => FormulaKind::Text(part.unquoted()),
            Rule::bracketed => *self.formula(&part.parts().need(Rule::formula))?.kind,
            Rule::conditional => return self.conditional(part),
            Rule::carries => return Ok(carries(part)),
            _ => return Ok(place(part)),
        };
        Ok(node(span, kind))
    }

    fn conditional(self, part: &Part) -> Result<Formula> {
        let steps = self.steps + part.parts().every(&[Rule::kw_if]).count();
        let inner = Self { steps, ..self };
        let pieces = part.parts().every(&[Rule::formula]).map(|piece| inner.formula(&piece));
        let mut pieces = pieces.collect::<Result<Vec<_>>>()?;
        let mut chain = pieces.pop().expect("the grammar demands an `else`");
        while let (Some(then), Some(condition)) = (pieces.pop(), pieces.pop()) {
            chain = node(condition.span.to(&chain.span), FormulaKind::If(condition, then, chain));
        }
        Ok(Formula { span: part.span(), ..chain })
    }

    /// A name followed by arguments or by a table's keys.
    fn applied(self, name: &Part, brackets: &Part) -> Result<Formula> {
        let span = name.span().to(&brackets.span());
        if brackets.rule() == Rule::keys {
            let keys = brackets.parts().every(&[Rule::key]).map(|key| {
                let mut parts = key.parts();
                let axis = parts.seek(Rule::axis_name).map(|axis| axis.name());
                Ok((axis, self.formula(&parts.need(Rule::formula))?))
            });
            let keys = keys.collect::<Result<_>>()?;
            return Ok(node(span, FormulaKind::Lookup { table: name.name(), keys }));
        }
        let arguments = brackets.parts().every(&[Rule::formula]).map(|part| self.formula(&part));
        let arguments = arguments.collect::<Result<_>>()?;
        let group = brackets.parts().seek(Rule::group).map(|part| self.group(&part)).transpose()?;
        Ok(node(span, FormulaKind::Call { name: name.name(), arguments, group }))
    }

    fn group(self, part: &Part) -> Result<Group> {
        let mut parts = part.parts();
        let members = match parts.first().rule() {
            Rule::kw_undead => Members::Undead,
            Rule::kw_targets => Members::Targets,
            _ => Members::Earlier,
        };
        let filter = parts.seek(Rule::formula).map(|part| self.formula(&part)).transpose()?;
        Ok(Group { members, filter })
    }

    fn dice(self, span: Span, count: Option<Formula>, dice: &Part) -> Result<Formula> {
        let mut parts = dice.parts();
        let sides = self.atom(&parts.first().parts().first())?;
        let (notation, mut numbers) = super::dice::notation(parts, |part| self.atom(part))?;
        numbers.insert(0, sides);
        Ok(node(span, FormulaKind::Dice { count, notation, numbers }))
    }
}

/// A name or a field, as a formula.
pub fn place(part: &Part) -> Formula {
    let kind = if part.rule() == Rule::field {
        FormulaKind::Field(part.field())
    } else {
        let name = part.name();
        match name.word.as_str() {
            "yes" | "true" => FormulaKind::Literal(Value::YES),
            "no" | "false" => FormulaKind::Literal(Value::NO),
            "none" => FormulaKind::Literal(Value::None),
            _ => FormulaKind::Name(name),
        }
    };
    node(part.span(), kind)
}

fn carries(part: &Part) -> Formula {
    let mut parts = part.parts();
    let negated = parts.has(Rule::kw_not);
    let by_caster = parts.has(Rule::kw_by);
    let subject = parts.first().name();
    let outcome = parts.need(Rule::name).name();
    let test = node(part.span(), FormulaKind::Carries { subject, outcome, by_caster });
    if negated { node(part.span(), FormulaKind::Not(test)) } else { test }
}

fn number(span: &Span) -> Result<Value> {
    let too_large = || {
        Diagnostic::error(Code::Overflow, "this number has too many digits")
            .at(span, "too long to keep exactly")
            .help("numbers can have up to 18 digits")
    };
    Ok(Value::Number(Number::parse(span.text()).ok_or_else(too_large)?))
}

fn operator(sign: &Part) -> Result<(Operator, u8)> {
    Ok(match sign.rule() {
        Rule::kw_or => (Operator::Or, OR),
        Rule::kw_and => (Operator::And, AND),
        Rule::same => (Operator::Is, COMPARE),
        Rule::differs => (Operator::IsNot, COMPARE),
        Rule::less => (Operator::Less, COMPARE),
        Rule::at_most => (Operator::AtMost, COMPARE),
        Rule::more => (Operator::More, COMPARE),
        Rule::at_least => (Operator::AtLeast, COMPARE),
        Rule::plus => (Operator::Add, ADD),
        Rule::minus => (Operator::Subtract, ADD),
        Rule::times => (Operator::Multiply, MULTIPLY),
        Rule::over => (Operator::Divide, MULTIPLY),
        _ => return Err(slip(&sign.span()).into()),
    })
}

/// An operator from another notation.
pub fn slip(sign: &Span) -> Diagnostic {
    let (meaning, right) = match sign.text() {
        "=" => ("compare two things", "is"),
        "=>" => ("say \"at least\"", ">="),
        "=<" => ("say \"at most\"", "<="),
        "<>" => ("say that two things differ", "is not"),
        "&&" => ("ask for both", "and"),
        "||" => ("ask for either", "or"),
        _ => ("multiply", "*"),
    };
    Diagnostic::error(Code::WrongOperator, format!("`{}` does not {meaning} here", sign.text()))
        .at(sign, format!("write `{right}`"))
        .help(format!("to {meaning}, write `{right}`"))
        .fix(sign, padded(sign, right))
}

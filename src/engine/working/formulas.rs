//! Writes a formula with its values put in.

use super::Tracer;
use crate::base::{Value, list, spaced};
use crate::compile::{DefinitionId, Expr, ExprId, ExprKind, Op, Reads, TableId, Type};
use crate::engine::Evaluator;
use crate::syntax::ast::Operator;

/// Part of a line of working.
pub(super) struct Piece {
    pub text: String,
    binding: Binding,
    /// Whether it is a value with one note, such as `12 (d20)`, and so needs no result after it.
    shows_result: bool,
    /// What it is called, if it is a name or a stat.
    name: Option<String>,
}

/// How tightly a piece holds together, the loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    /// A function in words, such as `the lower of 3 and 4`.
    Phrase,
    Sum,
    Product,
    /// A value with a note that explains it.
    Call,
    /// A single value, which needs no line to explain it.
    Single,
}

impl Piece {
    fn new(text: String, binding: Binding) -> Self {
        Self { text, binding, shows_result: false, name: None }
    }

    fn noted(value: Value, note: &str, binding: Binding) -> Self {
        Self { text: format!("{value} ({note})"), binding, shows_result: true, name: None }
    }

    /// Its text, in brackets unless it binds at least so tightly.
    fn within(&self, binding: Binding) -> String {
        if self.binding < binding { format!("({})", self.text) } else { self.text.clone() }
    }
}

impl Tracer<'_, '_> {
    /// A formula with its values put in. Each name in it gets a line of its own first.
    pub(super) fn piece(&mut self, id: ExprId) -> Piece {
        let has_room = self.show_one();
        let id = self.source(id);
        let Some(value) = self.peek(id).filter(|_| has_room) else {
            return Piece::new("...".to_owned(), Binding::Single);
        };
        let Expr { kind, args, ty, .. } = self.expr(id);
        match *kind {
            ExprKind::Constant(_) => return Piece::new(value.to_string(), Binding::Single),
            ExprKind::Dice(..) => {
                let dice = self.dice(id).unwrap_or("no dice".to_owned());
                return Piece::noted(value, &dice, Binding::Call);
            }
            ExprKind::Apply(Op::Lookup(table)) => {
                return Piece::noted(value, &self.lookup(table, args), Binding::Call);
            }
            ExprKind::Apply(Op::Ask(_)) => {
                self.piece(args[0]);
                return Piece::noted(value, &self.label(id), Binding::Call);
            }
            ExprKind::Apply(_) if ty.can_be(&Type::TRUTH) => {
                return Piece::noted(value, &self.reason(id), Binding::Call);
            }
            ExprKind::Apply(Op::Binary(operator)) => return self.arithmetic(operator, args),
            ExprKind::Apply(op) => return self.function(op, args, value),
            ExprKind::Fact(..) => return Piece::noted(value, &self.label(id), Binding::Call),
            ExprKind::Named(definition) => self.explain(definition, self.expr(id).body(), value),
            ExprKind::Call(_) => {
                for &argument in self.expr(id).arguments() {
                    self.piece(argument);
                }
            }
            _ => {}
        }
        let name = self.label(id);
        Piece { name: Some(name.clone()), ..Piece::noted(value, &name, Binding::Single) }
    }

    /// One side of a comparison: `check 4`, or a sum with its result.
    pub(super) fn quantity(&mut self, id: ExprId) -> String {
        let piece = self.piece(id);
        match (piece.name, self.peek(id)) {
            (Some(name), Some(value)) => format!("{name} {value}"),
            (_, Some(value)) if piece.binding < Binding::Call => {
                format!("{} = {value}", piece.text)
            }
            _ => piece.text,
        }
    }

    /// The dice that were rolled, such as `3d6`, with their faces if the rules ask about those.
    fn dice(&mut self, id: ExprId) -> Option<String> {
        let term = self.fold(id);
        let result = self.state[self.simplifier.program.slot_of(term)?]?;
        let program = &self.simplifier.program;
        let mut evaluator = Evaluator::new(program, self.state, &mut self.working.fuel);
        let dice = evaluator.dice(&program.nodes[term.node()?]).ok()?;
        let faces = dice.by_face && dice.count > 1;
        Some(if faces { format!("{dice}: {}", dice.written(result)) } else { dice.to_string() })
    }

    fn arithmetic(&mut self, operator: Operator, sides: &[ExprId]) -> Piece {
        let left = self.piece(sides[0]);
        let right = self.piece(sides[1]);
        // A modifier of 0 goes unsaid, unless the dice made it so. So does an empty budget.
        let reads = self.expr(sides[1]).reads;
        let is_nothing = self.peek(sides[1]) == Some(Value::whole(0))
            && (!reads.has(Reads::DICE) || reads.has(Reads::BUDGET));
        let is_fraction = self
            .peek(sides[1])
            .and_then(Value::as_number)
            .is_some_and(|it| it.as_whole().is_none());
        let negated = right.text.strip_prefix('-').filter(|_| right.binding == Binding::Single);
        let sum = |sign, right: &str| {
            Piece::new(format!("{} {sign} {right}", left.within(Binding::Sum)), Binding::Sum)
        };
        let product = |sign| {
            let left = left.within(Binding::Product);
            Piece::new(format!("{left} {sign} {}", right.within(Binding::Call)), Binding::Product)
        };
        match (operator, negated) {
            (Operator::Add | Operator::Subtract, _) if is_nothing => left,
            (Operator::Add, Some(amount)) => sum('-', amount),
            (Operator::Add, None) => sum('+', &right.within(Binding::Sum)),
            (Operator::Subtract, Some(_)) => sum('-', &format!("({})", self.quantity(sides[1]))),
            (Operator::Subtract, None) => sum('-', &right.within(Binding::Product)),
            (Operator::Multiply, _) => product('×'),
            // `6 / 1/2` would read as 3.
            _ if right.binding >= Binding::Call && is_fraction => Piece::new(
                format!("{} / ({})", left.within(Binding::Product), right.text),
                Binding::Product,
            ),
            _ => product('/'),
        }
    }

    /// `turning table: level 2, hd 2*`.
    fn lookup(&mut self, table: TableId, keys: &[ExprId]) -> String {
        let table = &self.simplifier.ruleset().tables[table];
        let mut headings = Vec::new();
        for (axis, &key) in table.axes.iter().zip(keys) {
            self.piece(key);
            let Some(found) = self.peek(key).and_then(|key| axis.find(key)) else { continue };
            let heading = axis.keys[found].span.text();
            let is_words = heading.contains(char::is_alphabetic);
            headings.push(if is_words {
                heading.to_owned()
            } else {
                format!("{} {heading}", spaced(axis.name))
            });
        }
        format!("{} table: {}", spaced(table.name), headings.join(", "))
    }

    fn function(&mut self, op: Op, args: &[ExprId], value: Value) -> Piece {
        let mut pieces: Vec<Piece> = args.iter().map(|&arg| self.piece(arg)).collect();
        match op {
            Op::OfDice(_) => return Piece::new(value.to_string(), Binding::Single),
            Op::Negate => {
                return Piece::new(
                    format!("-{}", pieces[0].within(Binding::Call)),
                    Binding::Single,
                );
            }
            _ => {}
        }
        // A rounding or a limit that changed nothing is not worth showing.
        let is_unchanged = |&arg: &ExprId| {
            !matches!(self.expr(arg).kind, ExprKind::Constant(_)) && self.peek(arg) == Some(value)
        };
        if let Some(at) = args.iter().position(is_unchanged) {
            return pieces.remove(at);
        }
        let texts: Vec<String> = pieces.into_iter().map(|piece| piece.text).collect();
        let text = match (op, &texts[..]) {
            (Op::Floor, [number]) => format!("{number}, rounded down"),
            (Op::Ceil, [number]) => format!("{number}, rounded up"),
            (Op::Round, [number]) => format!("{number}, rounded"),
            (Op::Abs, [number]) => format!("{number}, without its sign"),
            (Op::Min, _) => format!("the lowest of {}", list(&texts, "and")),
            (Op::Max, _) => format!("the highest of {}", list(&texts, "and")),
            (Op::Clamp, [number, least, most]) => format!("{number}, kept from {least} to {most}"),
            _ => format!("part of {}", list(&texts, "and")),
        };
        Piece::new(text, Binding::Phrase)
    }

    /// Adds the line that shows how a definition came to its value, unless that is plain or known.
    fn explain(&mut self, definition: DefinitionId, body: ExprId, value: Value) {
        if !self.is_news(definition, body) {
            return;
        }
        let name = spaced(self.simplifier.ruleset().definitions[definition].name);
        let expr @ Expr { kind, .. } = self.expr(body);
        let is_budget = matches!(kind, ExprKind::Budget(_));
        let line = match kind {
            ExprKind::Dice(..) => match self.dice(body) {
                Some(dice) => format!("{name}: rolled {value} on {dice}"),
                None => return,
            },
            ExprKind::Choice(_) => format!("{name}: chose {}", spaced(value)),
            _ => {
                let formula = if is_budget { expr.body() } else { body };
                let Piece { text, binding, shows_result, .. } = self.piece(formula);
                let Some(result) = self.peek(formula) else { return };
                if binding == Binding::Single && (!is_budget || result == Value::whole(0)) {
                    return;
                } else if binding == Binding::Single || shows_result {
                    format!("{name} = {text}")
                } else {
                    format!("{name} = {text} = {result}")
                }
            }
        };
        // What like creatures have in common is said for the first of them.
        let is_settled = !expr.reads.has(Reads::DICE.and(Reads::OWN).and(Reads::BUDGET));
        if !is_settled || self.working.said.insert(line.clone()) {
            self.lines.push(line);
        }
    }

    /// Whether a definition has yet to be explained: for this creature, or if shared for any.
    fn is_news(&mut self, definition: DefinitionId, body: ExprId) -> bool {
        if !self.explained.insert(definition) {
            return false;
        }
        let Expr { kind, reads, .. } = self.expr(body);
        let varies = reads.has(Reads::UNDEAD.and(Reads::BUDGET).and(Reads::EARLIER));
        if reads.has(Reads::OWN) || (varies && !matches!(kind, ExprKind::Budget(_))) {
            return true;
        }
        let term = self.fold(body);
        let slot = self.simplifier.program.slot_of(term);
        self.working.explained.insert((definition, slot))
    }
}

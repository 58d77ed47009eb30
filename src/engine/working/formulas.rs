//! Writes a formula or a condition with its values put in.

use super::Tracer;
use crate::base::dice::Dice;
use crate::base::value::Value;
use crate::compile::expr::{Expr, ExprId, ExprKind, Op};
use crate::compile::ruleset::DefinitionId;
use crate::compile::stats::Owner;
use crate::compile::types::{Reads, Type};
use crate::engine::eval::Stop;
use crate::syntax::ast::{DefinitionKind, Operator};

/// Parts of formulas that one creature's working may show.
const SHOWN: usize = 2_000;

/// Some text, and how tightly it binds.
pub(super) struct Piece(String, u8);

const SUM: u8 = 1;
const PRODUCT: u8 = 2;
/// A function or look-up, written out.
const CALL: u8 = 3;
/// A single value, which needs no line to explain it.
const SINGLE: u8 = 4;

impl Piece {
    fn within(self, binding: u8) -> String {
        if self.1 < binding { format!("({})", self.0) } else { self.0 }
    }
}

impl Tracer<'_, '_> {
    /// Looks through names and `if`s to the formula that gives the value.
    fn inner(&mut self, mut id: ExprId, through_names: bool) -> ExprId {
        loop {
            let Expr { kind, args, .. } = self.expr(id);
            id = match kind {
                ExprKind::Changed => args[0],
                ExprKind::Named(_) | ExprKind::Call(_) if through_names => args[0],
                ExprKind::Apply(Op::If) => {
                    if self.expr(args[0]).reads.has(Reads::DICE) {
                        self.reason(args[0]);
                    }
                    args[if self.peek(args[0]) == Some(Value::YES) { 1 } else { 2 }]
                }
                _ => return id,
            };
        }
    }

    /// The first part of a condition that fails.
    pub fn failing_part(&mut self, id: ExprId) -> ExprId {
        let id = self.inner(id, true);
        let Expr { kind, args, .. } = self.expr(id);
        if *kind != ExprKind::Apply(Op::Binary(Operator::And)) {
            return id;
        }
        let failing = args[usize::from(self.peek(args[0]) == Some(Value::YES))];
        self.failing_part(failing)
    }

    /// Why a condition holds, or why it does not: always a true statement.
    pub fn reason(&mut self, id: ExprId) -> String {
        self.shown += 1;
        let id = self.inner(id, false);
        let (Expr { kind, args, .. }, holds) = (self.expr(id), self.peek(id) == Some(Value::YES));
        let not = if holds { "" } else { "not " };
        match *kind {
            _ if self.shown > SHOWN => "...".to_owned(),
            ExprKind::Named(definition)
                if self.simplifier.program.ruleset.definitions[definition].kind
                    == DefinitionKind::Let =>
            {
                let body = self.inner(args[0], false);
                if matches!(self.expr(body).kind, ExprKind::Constant(_) | ExprKind::Fact(..)) {
                    format!("{not}{}", self.label(id))
                } else {
                    self.reason(body)
                }
            }
            ExprKind::Call(_) | ExprKind::Apply(Op::Not) => self.reason(args[0]),
            ExprKind::Apply(Op::Binary(operator @ (Operator::And | Operator::Or))) => {
                let first = self.reason(args[0]);
                let decisive = operator == Operator::Or;
                match (self.peek(args[0]) == Some(Value::Truth(decisive)), holds == decisive) {
                    (true, _) => first,
                    (_, true) => self.reason(args[1]),
                    _ => format!("{first} and {}", self.reason(args[1])),
                }
            }
            ExprKind::Apply(Op::Binary(operator)) => {
                self.comparison(operator, [args[0], args[1]], holds)
            }
            ExprKind::Carries { outcome, by_caster, owner } => {
                let whose = if owner == Owner::Caster { "caster is " } else { "" };
                let by = if by_caster { " by this caster" } else { "" };
                format!(
                    "{whose}{not}{}{by}",
                    self.simplifier.program.ruleset.outcomes[outcome].name
                )
            }
            ExprKind::Constant(_) => if holds { "always" } else { "never" }.to_owned(),
            _ => {
                self.piece(id);
                format!("{not}{}", self.label(id))
            }
        }
    }

    fn comparison(&mut self, operator: Operator, sides: [ExprId; 2], holds: bool) -> String {
        let [left, right] = sides.map(|side| self.operand(side).0);
        let signs = match operator {
            Operator::Less => ["<", ">="],
            Operator::AtMost => ["<=", ">"],
            Operator::More => [">", "<="],
            Operator::AtLeast => [">=", "<"],
            Operator::Is => ["is", "is not"],
            _ => ["is not", "is"],
        };
        let wordy = self.peek(sides[1]).is_some_and(|value| value.as_number().is_none());
        match self.peek(sides[0]) {
            Some(value) if wordy && matches!(self.expr(sides[1]).kind, ExprKind::Constant(_)) => {
                format!("{} is {value}", self.label(sides[0]))
            }
            _ => format!("{left} {} {right}", signs[usize::from(!holds)]),
        }
    }

    /// What to call a formula in a few words.
    pub(super) fn label(&self, id: ExprId) -> String {
        let (ruleset, Expr { kind, span, args, .. }) =
            (self.simplifier.program.ruleset, self.expr(id));
        match *kind {
            ExprKind::Named(definition) => ruleset.definitions[definition].name.to_string(),
            ExprKind::Stat(stat) => ruleset.stats[stat].name.to_string(),
            ExprKind::Call(name) if args.len() == 2 => format!("{} {name}", self.label(args[1])),
            _ => span.text().split_whitespace().take(20).collect::<Vec<_>>().join(" "),
        }
    }

    /// A formula with its values put in. Each name in it gets a line of its own first.
    pub(super) fn piece(&mut self, id: ExprId) -> Piece {
        self.shown += 1;
        let id = self.inner(id, false);
        let (Expr { kind, args, .. }, Some(value)) =
            (self.expr(id), self.peek(id).filter(|_| self.shown <= SHOWN))
        else {
            return Piece("...".to_owned(), SINGLE);
        };
        match *kind {
            ExprKind::Constant(_) => return Piece(value.to_string(), SINGLE),
            ExprKind::Named(definition) => self.explain(definition, args[0], value),
            ExprKind::Call(_) => args[1..].iter().for_each(|&arg| drop(self.piece(arg))),
            ExprKind::Dice(..) => {
                let dice = self.dice(id).map_or("no dice".to_owned(), |dice| dice.to_string());
                return Piece(format!("{value} ({dice})"), CALL);
            }
            ExprKind::Apply(op)
                if !self.expr(id).ty.can_be(&Type::TRUTH) || matches!(op, Op::Lookup(_)) =>
            {
                return self.operation(op, args, value);
            }
            ExprKind::Apply(_) => return Piece(format!("{value} ({})", self.reason(id)), CALL),
            _ => {}
        }
        let binding = if matches!(kind, ExprKind::Fact(..)) { CALL } else { SINGLE };
        Piece(format!("{value} ({})", self.label(id)), binding)
    }

    /// A piece inside a larger one, where a look-up must show its result.
    fn operand(&mut self, id: ExprId) -> Piece {
        let (piece, inner) = (self.piece(id), self.inner(id, false));
        match (self.expr(inner).kind, self.peek(inner)) {
            (ExprKind::Apply(Op::Lookup(_)), Some(value)) => {
                Piece(format!("{value} ({})", piece.0), CALL)
            }
            _ => piece,
        }
    }

    /// The dice that were rolled, such as `3d6`.
    fn dice(&mut self, id: ExprId) -> Option<Dice> {
        self.try_out(id, |evaluator, term| {
            let slot = evaluator.program.nodes[term.node()?].kind.slot()?;
            let rolled = evaluator.state[slot].take();
            let asked = evaluator.eval(term);
            evaluator.state[slot] = rolled;
            if let Err(Stop::Roll(_, dice)) = asked { Some(dice) } else { None }
        })
    }

    fn operation(&mut self, op: Op, args: &[ExprId], value: Value) -> Piece {
        let values: Vec<Option<Value>> = args.iter().map(|&arg| self.peek(arg)).collect();
        let mut pieces: Vec<Piece> = args.iter().map(|&arg| self.operand(arg)).collect();
        let name = match op {
            Op::Binary(operator) => {
                let (right, left) = (pieces.remove(1), pieces.remove(0));
                let (sign, binding) = match operator {
                    // A modifier of 0 goes unsaid, unless the dice made it so.
                    Operator::Add | Operator::Subtract
                        if values[1] == Some(Value::whole(0))
                            && !self.expr(args[1]).reads.has(Reads::DICE) =>
                    {
                        return left;
                    }
                    Operator::Add if right.0.starts_with('-') && right.1 == SINGLE => {
                        return Piece(format!("{} - {}", left.0, &right.0[1..]), SUM);
                    }
                    Operator::Add => return Piece(format!("{} + {}", left.0, right.0), SUM),
                    Operator::Subtract => ("-", SUM),
                    Operator::Multiply => ("*", PRODUCT),
                    _ => ("/", PRODUCT),
                };
                return Piece(
                    format!("{} {sign} {}", left.within(binding), right.within(binding + 1)),
                    binding,
                );
            }
            Op::OfDice(_) => return Piece(value.to_string(), SINGLE),
            Op::Negate => {
                return Piece(
                    format!("-{}", pieces.remove(0).within(CALL)),
                    if values[0].is_some() { SINGLE } else { CALL },
                );
            }
            Op::Lookup(table) => {
                let table = &self.simplifier.program.ruleset.tables[table];
                let keys = table.axes.iter().zip(values).filter_map(|(axis, key)| {
                    let heading = axis.keys[axis.find(key?)?].span.text();
                    Some(if heading.contains(char::is_alphabetic) {
                        heading.to_owned()
                    } else {
                        format!("{} {heading}", axis.name)
                    })
                });
                return Piece(
                    format!("{}[{}]", table.name, keys.collect::<Vec<_>>().join(", ")),
                    CALL,
                );
            }
            _ => format!("{op:?}").to_lowercase(),
        };
        // A rounding or a limit that changed nothing is not worth showing.
        let written = |at: usize| matches!(self.expr(args[at]).kind, ExprKind::Constant(_));
        match (0..args.len()).find(|&at| values[at] == Some(value) && !written(at)) {
            Some(at) => pieces.remove(at),
            None => Piece(
                format!(
                    "{name}({})",
                    pieces.into_iter().map(|piece| piece.0).collect::<Vec<_>>().join(", ")
                ),
                CALL,
            ),
        }
    }

    /// Adds the line that shows how a definition came to its value, unless that is plain or known.
    fn explain(&mut self, definition: DefinitionId, body: ExprId, value: Value) {
        let (name, Expr { kind, args, reads, .. }) =
            (self.simplifier.program.ruleset.definitions[definition].name, self.expr(body));
        let is_budget = matches!(kind, ExprKind::Budget(_));
        let shared = !reads.has(Reads::OWN)
            && (is_budget || !reads.has(Reads::UNDEAD.and(Reads::BUDGET).and(Reads::EARLIER)));
        let slot =
            self.try_out(body, |evaluator, term| evaluator.program.nodes[term.node()?].kind.slot());
        if !self.explained.insert(definition)
            || (shared && !self.working.explained.insert((definition, slot)))
        {
            return;
        }
        let line = match kind {
            ExprKind::Dice(..) => match self.dice(body) {
                Some(dice) => format!("{name}: rolled {value} on {dice}"),
                None => format!("{name}: no dice to roll"),
            },
            ExprKind::Choice(_) => format!("{name}: chose {value}"),
            _ => {
                let formula = if is_budget { args[0] } else { body };
                match (self.piece(formula), self.peek(formula)) {
                    (Piece(text, SINGLE), _) if is_budget => format!("{name} = {text}"),
                    (Piece(_, SINGLE), _) | (_, None) => return,
                    (Piece(text, _), Some(value))
                        if text.starts_with(&format!("{value} ("))
                            && text.matches(" (").count() == 1
                            && text.ends_with(')') =>
                    {
                        format!("{name} = {text}")
                    }
                    (Piece(text, _), Some(value)) => format!("{name} = {text} = {value}"),
                }
            }
        };
        self.lines.push(line);
    }
}

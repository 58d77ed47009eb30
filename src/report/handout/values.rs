//! Works a formula out for the player as far as it will go, and writes what is left.
//!
//! `check + level + modifier(caster.charisma)` is `d20 + 4` for one character, and
//! `d20 + level + modifier(caster.charisma)` for anyone. The result is in the rules' own notation.

use rustc_hash::FxHashSet;

use super::notation::unbracketed;
use super::player::Player;
use crate::base::{Number, Span, Value, Word, limits, spaced};
use crate::compile::{Action, ExprId, ExprKind, Op, Owner, Ruleset, Sentence, StatId, Topic};
use crate::engine::Simplifier;
use crate::syntax::ast::Operator;

/// The values of one action's formulas.
pub struct LiveValues<'a> {
    ruleset: &'a Ruleset,
    simplifier: Simplifier<'a>,
    /// The names that the reader is told the meaning of, which need not be written out.
    told: FxHashSet<Word>,
    /// The rolls whose dice have been written out.
    rolled: Vec<Word>,
    /// By formula, what it waits for.
    footing: Vec<Footing>,
    /// How many more names may be written out in this value.
    room: usize,
}

/// Whether a formula's value can be put on the sheet.
#[derive(Clone, Copy, Default)]
struct Footing {
    /// It depends on dice, on a creature, or on a stat that the player may have in any amount.
    is_open: bool,
    /// It reads an undead's stat that a step explains. The other steps speak of those without it.
    is_exception: bool,
}

/// How tightly the parts of a formula hold together. A looser one in a tighter takes brackets.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Grip {
    Choice,
    Test,
    Sum,
    Product,
    Single,
}

impl<'a> LiveValues<'a> {
    /// `steps` are those that the reader has, each with its action.
    pub fn new(
        ruleset: &'a Ruleset,
        action: &'a Action,
        player: &'a Player,
        steps: &[(&Action, &Sentence)],
    ) -> Self {
        let topics: Vec<Topic> = steps.iter().flat_map(|(_, step)| &step.topics).copied().collect();
        let explained = steps.iter().flat_map(|(action, step)| ruleset.explained(action, step));
        let explained = explained.filter_map(|part| match ruleset.exprs[part].kind {
            ExprKind::Stat(stat) => Some(stat),
            _ => None,
        });
        let explained: FxHashSet<_> = explained.collect();
        let mut footing: Vec<Footing> = Vec::new();
        for expr in &ruleset.exprs {
            let parts = || expr.args.iter().map(|&part| footing[part]);
            let mut is_exception = parts().any(|part| part.is_exception);
            let is_open = match expr.kind {
                ExprKind::Stat(stat) if ruleset.stats[stat].owner == Owner::Undead => {
                    is_exception = topics.contains(&Topic::Stat(stat));
                    true
                }
                ExprKind::Stat(stat) => {
                    let is_given = player.fight.casters[0].stats[stat].is_some();
                    !(player.has_character || is_given || explained.contains(&stat))
                }
                ExprKind::Constant(_) | ExprKind::Apply(_) => parts().any(|part| part.is_open),
                _ => !expr.stands_for_its_body() || footing[expr.body()].is_open,
            };
            footing.push(Footing { is_open, is_exception });
        }
        let named = topics.iter().filter_map(|topic| match topic {
            Topic::Definition(name) => Some(*name),
            _ => None,
        });
        let told = named.chain(ruleset.merged().cards.into_keys()).collect();
        let simplifier = Simplifier::new(ruleset, &player.fight, 0, Some(action));
        Self { ruleset, simplifier, told, rolled: Vec::new(), footing, room: 0 }
    }

    /// The value of a formula, if it is the same whatever happens.
    pub fn value(&mut self, expr: ExprId) -> Option<Value> {
        if self.footing[expr].is_open { None } else { self.simplifier.value(expr, Some(0)).ok() }
    }

    /// A formula with its own name, or its stat's default, written out.
    pub fn written(&mut self, expr: ExprId) -> String {
        self.room = limits::PARTS;
        let whole = &self.ruleset.exprs[expr];
        let is_casters = |stat: StatId| self.ruleset.stats[stat].owner == Owner::Caster;
        let is_name = match (whole.kind, &whole.args[..]) {
            (ExprKind::Stat(stat), &[default]) => {
                is_casters(stat) && !self.ruleset.exprs[default].args.is_empty()
            }
            (kind, _) => matches!(kind, ExprKind::Named(_)),
        };
        let is_opened = is_name && self.value(expr).is_none();
        self.part(if is_opened { whole.body() } else { expr }).0
    }

    /// The values in one step. A roll that an earlier step has made goes by its name, so that it is
    /// not taken for new dice.
    pub fn of_step(&mut self, values: impl Iterator<Item = ExprId>) -> Vec<String> {
        let told = self.told.clone();
        self.told.extend(&self.rolled);
        let written = values.map(|value| self.written(value)).collect();
        self.told = told;
        written
    }

    /// The text at `whole`, with those of `parts` that lie in it worked out.
    pub fn spliced(&mut self, whole: &Span, parts: impl IntoIterator<Item = ExprId>) -> String {
        self.splice(whole, parts, Self::written)
    }

    fn splice(
        &mut self,
        whole: &Span,
        parts: impl IntoIterator<Item = ExprId>,
        write: impl Fn(&mut Self, ExprId) -> String,
    ) -> String {
        let exprs = &self.ruleset.exprs;
        let is_inside =
            |&part: &ExprId| whole.contains(&exprs[part].span) && exprs[part].span != *whole;
        let mut parts: Vec<ExprId> = parts.into_iter().filter(is_inside).collect();
        parts.sort_by_key(|&part| exprs[part].span.start);
        let mut text = String::new();
        let mut done = whole.start;
        for part in parts {
            let Some(before) = whole.source.text().get(done..exprs[part].span.start) else {
                continue;
            };
            text += before;
            text += &write(self, part);
            done = exprs[part].span.end;
        }
        text + &whole.source.text()[done..whole.end]
    }

    /// What a formula comes down to, past the names and the conditions that the reader can skip.
    fn reduced(&mut self, mut id: ExprId) -> ExprId {
        while self.value(id).is_none() {
            let expr = &self.ruleset.exprs[id];
            id = match expr.kind {
                ExprKind::Named(name)
                    if self.told.contains(&self.ruleset.definitions[name].name) =>
                {
                    break;
                }
                ExprKind::Named(_) | ExprKind::Changed if self.room > 0 => {
                    self.room -= 1;
                    expr.body()
                }
                ExprKind::Budget(_) => expr.body(),
                ExprKind::Apply(Op::If) => {
                    let [test, then, otherwise] = expr.operands();
                    let is_exception = self.footing[test].is_exception;
                    let usually = is_exception.then(|| self.simplifier.value(test, Some(0)).ok());
                    let Some(holds) = usually.unwrap_or_else(|| self.value(test)) else { break };
                    if holds == Value::YES { then } else { otherwise }
                }
                _ => break,
            };
        }
        id
    }

    fn part(&mut self, id: ExprId) -> (String, Grip) {
        let id = self.reduced(id);
        if let Some(value) = self.value(id) {
            return (written_value(value), Grip::Single);
        }
        let expr = &self.ruleset.exprs[id];
        let text = expr.span.locate(unbracketed(expr.span.text()));
        let (own, of_parts) = match expr.kind {
            ExprKind::Apply(Op::Binary(Operator::Add | Operator::Subtract)) => return self.sum(id),
            ExprKind::Apply(Op::If) => {
                let [test, then, otherwise] = expr.operands().map(|it| self.within(it, Grip::Test));
                return (format!("{then} if {test}, else {otherwise}"), Grip::Choice);
            }
            ExprKind::Apply(Op::Binary(Operator::Multiply | Operator::Divide)) => {
                (Grip::Product, Grip::Single)
            }
            ExprKind::Apply(Op::Binary(_) | Op::Not) => (Grip::Test, Grip::Sum),
            ExprKind::Apply(Op::Negate) => (Grip::Single, Grip::Single),
            ExprKind::Dice(roll, _) => {
                self.rolled.push(self.ruleset.variables[roll].name);
                let part = |values: &mut Self, part| match values.value(part) {
                    Some(value) => written_value(value),
                    None => format!("({})", values.part(part).0),
                };
                return (self.splice(&text, expr.args.clone(), part), Grip::Single);
            }
            _ => (Grip::Single, Grip::Test),
        };
        let part = |values: &mut Self, part| values.within(part, of_parts);
        (self.splice(&text, expr.args.clone(), part), own)
    }

    fn within(&mut self, id: ExprId, least: Grip) -> String {
        let (text, grip) = self.part(id);
        if grip < least { format!("({text})") } else { text }
    }

    /// A sum with its numbers added up, where the first of them stood.
    fn sum(&mut self, whole: ExprId) -> (String, Grip) {
        let mut terms: Vec<(bool, String)> = Vec::new();
        let mut total = Number::ZERO;
        let mut place = None;
        let mut pending = vec![(false, whole)];
        while let Some((is_taken, id)) = pending.pop() {
            let id = self.reduced(id);
            let expr = &self.ruleset.exprs[id];
            let number = self.value(id).and_then(Value::as_number);
            if let Some(sum) =
                number.and_then(|it| if is_taken { total.minus(it) } else { total.plus(it) })
            {
                place = place.or((sum != total).then_some(terms.len()));
                total = sum;
            } else if let ExprKind::Apply(Op::Binary(sign @ (Operator::Add | Operator::Subtract))) =
                expr.kind
            {
                let [left, right] = expr.operands();
                pending
                    .extend([(is_taken != (sign == Operator::Subtract), right), (is_taken, left)]);
            } else {
                terms.push((is_taken, self.within(id, Grip::Product)));
            }
        }
        if total != Number::ZERO || terms.is_empty() {
            let size = written_value(Value::Number(total)).replace('-', "");
            terms.insert(place.unwrap_or(0), (total < Number::ZERO, size));
        }
        let grip = if matches!(terms[..], [(false, _)]) { Grip::Product } else { Grip::Sum };
        let signed = terms.iter().enumerate().map(|(at, (is_taken, term))| match (at, is_taken) {
            (0, false) => term.clone(),
            (0, true) => format!("-{term}"),
            (_, false) => format!(" + {term}"),
            (_, true) => format!(" - {term}"),
        });
        (signed.collect(), grip)
    }
}

/// A value in the rules' notation, with three halves as `1½`.
pub fn written_value(value: Value) -> String {
    match value {
        Value::Number(number) if number.parts().1 == 2 && number > Number::ZERO => {
            format!("{}½", number.floor()).trim_start_matches('0').to_owned()
        }
        Value::Word(word) => format!("\"{}\"", spaced(word)),
        _ => value.to_string(),
    }
}

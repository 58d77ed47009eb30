//! Writes out the steps behind a decision, as a game master would: `1 = 12 (check) + 3 (level) - 14 (dc)`.
//!
//! It only looks. A value that would need a roll that was not made is left out.

mod formulas;

use rustc_hash::FxHashSet;

use super::eval::Evaluator;
use super::program::{SlotId, Term};
use super::simplify::{Frame, Simplifier};
use super::step::{Account, Decision};
use crate::base::number::Number;
use crate::base::text::plural;
use crate::base::value::Value;
use crate::compile::expr::{Expr, ExprId, ExprKind};
use crate::compile::ruleset::{Action, DefinitionId, Lasting, Rule, UNAFFECTED};
use crate::compile::types::Reads;

/// Parts of formulas that all of an attempt's working may visit.
const WORK: u64 = 5_000_000;

/// What the working of one attempt remembers between creatures.
#[derive(Clone, Default)]
pub struct Working {
    /// The shared values already explained, each with the slot that tells one budget from another.
    explained: FxHashSet<(DefinitionId, Option<SlotId>)>,
    spent: u64,
}

/// Writes the working for one creature.
pub struct Tracer<'t, 'a> {
    working: &'t mut Working,
    simplifier: &'t mut Simplifier<'a>,
    state: &'t mut Vec<Option<Value>>,
    frame: Frame<'static>,
    explained: FxHashSet<DefinitionId>,
    lines: Vec<String>,
    shown: usize,
}

impl Working {
    pub fn of<'t, 'a>(
        &'t mut self,
        simplifier: &'t mut Simplifier<'a>,
        state: &'t mut Vec<Option<Value>>,
        undead: Option<usize>,
    ) -> Tracer<'t, 'a> {
        let frame = simplifier.frame(undead, &[]);
        Tracer {
            working: self,
            simplifier,
            state,
            frame,
            explained: FxHashSet::default(),
            lines: Vec::new(),
            shown: 0,
        }
    }
}

impl<'a> Tracer<'_, 'a> {
    fn expr(&self, id: ExprId) -> &'a Expr {
        &self.simplifier.program.ruleset.exprs[id]
    }

    /// Folds and evaluates on the working's own fuel.
    fn try_out<T>(&mut self, id: ExprId, run: impl FnOnce(&mut Evaluator, Term) -> T) -> T {
        let fuel = std::mem::replace(&mut self.simplifier.fuel, WORK);
        let term = self.simplifier.fold(id, self.frame);
        self.state.resize(self.simplifier.program.slots.len(), None);
        let result = run(
            &mut Evaluator {
                program: &self.simplifier.program,
                state: self.state,
                fuel: &mut self.simplifier.fuel,
            },
            term,
        );
        self.working.spent += WORK - std::mem::replace(&mut self.simplifier.fuel, fuel);
        result
    }

    /// The value of a formula, if it is known without another roll.
    pub fn peek(&mut self, id: ExprId) -> Option<Value> {
        let tallies = self.simplifier.tallies.len();
        let value = (self.working.spent < WORK)
            .then(|| self.try_out(id, |evaluator, term| evaluator.eval(term).ok()))?;
        // A fact about `earlier` that no rule reads has not been kept count of.
        value.filter(|_| self.simplifier.tallies.len() == tallies)
    }

    /// The keys that put the creature in its place.
    pub fn place(&mut self, action: &Action) -> Vec<String> {
        action
            .order
            .iter()
            .filter_map(|&(key, _)| Some(format!("{} {}", self.label(key), self.peek(key)?)))
            .collect()
    }

    pub fn decision(mut self, action: &Action, decision: &Decision) -> Vec<String> {
        for (title, card) in &action.cards {
            let before = self.lines.len();
            let value = self.peek(*card).inspect(|_| drop(self.piece(*card)));
            let name = self.label(*card);
            match (
                value,
                self.lines[before..]
                    .last_mut()
                    .filter(|line| line.starts_with(&format!("{name} = "))),
            ) {
                (Some(_), Some(line)) => {
                    line.replace_range(..name.len(), &format!("{title} ({name})"));
                }
                (Some(value), None) => self.lines.push(format!("{title} ({name}) = {value}")),
                (None, _) => {}
            }
        }
        let (rule, is_last) =
            (&action.rules[decision.rule], decision.rule + 1 == action.rules.len());
        let failed: Vec<String> = action.rules[..decision.rule]
            .iter()
            .map(|rule| format!("not {}: {}", rule.name, self.reason(rule.when)))
            .collect();
        let reason = (!is_last).then(|| format!("rule {}: {}", rule.name, self.reason(rule.when)));
        self.amounts(rule);
        self.lines.extend(reason.map_or(failed, |reason| vec![reason]));
        self.changes(decision);
        self.lasting(&action.lasting[decision.outcome]);
        self.lines
    }

    pub fn afterwards(mut self, line: &Rule, decision: &Decision) -> Vec<String> {
        if !matches!(self.expr(line.when).kind, ExprKind::Constant(_)) {
            let reason = format!("{}: {}", line.name, self.reason(line.when));
            self.lines.push(reason);
        }
        self.amounts(line);
        self.changes(decision);
        if decision.outcome != UNAFFECTED {
            let (simplifier, outcome) = (&self.simplifier, decision.outcome);
            self.lines.push(format!(
                "{} is now {}",
                simplifier.encounter.casters[simplifier.caster].label(),
                simplifier.program.ruleset.outcomes[outcome].name
            ));
        }
        self.lines
    }

    /// The duration and memories that dice decided.
    fn lasting(&mut self, lasting: &Lasting) {
        let exprs = &self.simplifier.program.ruleset.exprs;
        for formula in lasting.formulas().filter(|&formula| exprs[formula].reads.has(Reads::DICE)) {
            self.piece(formula);
            let rounds = self.peek(formula).filter(|_| lasting.rounds == Some(formula));
            self.lines.extend(rounds.map(|rounds| format!("lasts {}", plural(rounds, "round"))));
        }
    }

    fn amounts(&mut self, rule: &Rule) {
        for formula in rule.formulas().skip(1) {
            self.piece(formula);
        }
    }

    fn changes(&mut self, decision: &Decision) {
        let program = &self.simplifier.program;
        self.lines.extend(
            (decision.damage != Number::ZERO).then(|| format!("takes {} damage", decision.damage)),
        );
        for change in &decision.changes {
            let name = match change.account {
                Account::Slot(slot) if program.variable(slot).is_none() => continue,
                Account::Slot(slot) => program.slot_name(slot),
                Account::Stat(stat) => program.ruleset.stats[stat].name.to_string(),
            };
            let spent = change
                .before
                .as_number()
                .zip(change.after.as_number())
                .and_then(|(before, after)| before.minus(after));
            self.lines.push(match spent.filter(|&spent| spent > Number::ZERO) {
                Some(spent) => {
                    format!("{name}: {} - {spent} leaves {}", change.before, change.after)
                }
                None => format!("{name} is now {}", change.after),
            });
        }
    }
}

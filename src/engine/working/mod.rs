//! Writes out the steps behind a decision, as a game master would:
//! `margin = 12 (check) + 3 (level) - 14 (dc) = 1`, and `frozen because margin 1 is at least 0`.
//!
//! It only looks. A value that would need a roll that was not made is left out.

mod conditions;
mod formulas;

use conditions::Ground;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::step::Adjustment;
use super::{Account, Decision, Evaluated, Evaluator, Frame, Simplifier, SlotId, Slots, Term};
use crate::base::{Fuel, Number, Value, plural, spaced, text};
use crate::compile::{
    Action, Clock, DefinitionId, Expr, ExprId, ExprKind, Lasting, Op, Owner, Reads, Rule,
    UNAFFECTED,
};

/// Parts of formulas that all of an attempt's working may visit.
const WORK: u64 = 5_000_000;
/// Parts of formulas that one creature's working may show.
const SHOWN: u64 = 2_000;

/// What the working of one attempt remembers between creatures.
#[derive(Clone)]
pub struct Working {
    /// The shared values already explained, each with the slot that tells one budget from another.
    explained: FxHashSet<(DefinitionId, Option<SlotId>)>,
    /// The lines so far that no dice had a part in.
    said: FxHashSet<String>,
    fuel: Fuel,
}

/// Writes the working for one creature.
pub struct Tracer<'t, 'a> {
    working: &'t mut Working,
    simplifier: &'t mut Simplifier<'a>,
    state: &'t mut Slots,
    frame: Frame<'static>,
    explained: FxHashSet<DefinitionId>,
    lines: Vec<String>,
    room: Fuel,
}

impl Working {
    pub fn new() -> Self {
        Self { explained: FxHashSet::default(), said: FxHashSet::default(), fuel: Fuel::new(WORK) }
    }

    pub fn of<'t, 'a>(
        &'t mut self,
        simplifier: &'t mut Simplifier<'a>,
        state: &'t mut Slots,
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
            room: Fuel::new(SHOWN),
        }
    }
}

impl<'a> Tracer<'_, 'a> {
    fn expr(&self, id: ExprId) -> &'a Expr {
        &self.simplifier.program.ruleset.exprs[id]
    }

    fn holds(&mut self, condition: ExprId) -> bool {
        self.peek(condition) == Some(Value::YES)
    }

    /// What to call a formula in a few words.
    fn label(&self, id: ExprId) -> String {
        let ruleset = self.simplifier.ruleset();
        let expr @ Expr { kind, span, .. } = self.expr(id);
        match *kind {
            ExprKind::Named(definition) => spaced(ruleset.definitions[definition].name),
            ExprKind::Stat(stat) => spaced(ruleset.stats[stat].name),
            ExprKind::Memory(outcome, Some(memory)) => {
                spaced(ruleset.outcomes[outcome].memories[memory].name)
            }
            ExprKind::Call(name) if let [only] = *expr.arguments() => {
                format!("{} {}", self.label(only), spaced(name))
            }
            _ => {
                let is_fact = matches!(kind, ExprKind::Fact(..));
                let is_gap = |c: char| c.is_whitespace() || (is_fact && "_()".contains(c));
                let words = span.text().split(is_gap);
                words.filter(|word| !word.is_empty()).take(20).collect::<Vec<_>>().join(" ")
            }
        }
    }

    /// Looks through changes and `if`s to the formula that gives the value.
    fn source(&mut self, id: ExprId) -> ExprId {
        let expr = self.expr(id);
        match expr.kind {
            ExprKind::Changed => self.source(expr.body()),
            ExprKind::Apply(Op::If) => {
                let [condition, then, otherwise] = expr.operands();
                if self.expr(condition).reads.has(Reads::DICE) {
                    self.reason(condition);
                }
                let taken = if self.holds(condition) { then } else { otherwise };
                self.source(taken)
            }
            _ => id,
        }
    }

    /// Counts one more part as shown, and says whether there is room for it.
    fn show_one(&mut self) -> bool {
        self.room.burn(1).is_ok()
    }

    /// Folds a formula on the working's own fuel.
    fn fold(&mut self, id: ExprId) -> Term {
        let fuel = std::mem::replace(&mut self.simplifier.fuel, Fuel::new(WORK));
        let term = self.simplifier.fold(id, self.frame);
        let own = std::mem::replace(&mut self.simplifier.fuel, fuel);
        self.working.fuel.burn(own.used()).ok();
        self.state.resize(self.simplifier.program.slots.len(), None);
        term
    }

    fn eval(&mut self, term: Term) -> Evaluated<Value> {
        Evaluator::new(&self.simplifier.program, self.state, &mut self.working.fuel).eval(term)
    }

    /// The value of a formula, if it is known without another roll.
    pub fn peek(&mut self, id: ExprId) -> Option<Value> {
        if self.working.fuel.is_empty() {
            return None;
        }
        let tallies = self.simplifier.tallies.len();
        let term = self.fold(id);
        // A fact about `earlier` that no rule reads has not been kept count of.
        self.eval(term).ok().filter(|_| self.simplifier.tallies.len() == tallies)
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
        if let Some(most) = action.pick.as_ref().and_then(|pick| pick.most) {
            self.piece(most);
        }
        for (title, card) in &action.cards {
            self.card(title, *card);
        }
        let rule = &action.rules[decision.rule];
        let outcomes = &self.simplifier.ruleset().outcomes;
        let ending: Vec<String> =
            decision.ending.named().map(|id| spaced(outcomes[id].name)).collect();
        let ending = ending.join(" and ");
        // Damage that finishes a creature puts its own outcome in place of the rule's.
        let downfall = self.simplifier.ruleset().health(Owner::Undead).map(|health| health.outcome);
        let has_fallen = decision.damage > Number::ZERO && decision.ending.named().eq(downfall);
        let own = if has_fallen { self.outcomes_of(rule) } else { None };
        let reasons = self.why(action, decision, own.as_ref().unwrap_or(&ending));
        self.amounts(rule);
        self.lines.extend(reasons);
        self.changes(decision, "", spaced);
        if own.is_some_and(|own| own != ending) {
            self.lines.push(format!("so it is {ending}"));
        }
        for outcome in decision.ending.outcomes() {
            let clock = self.simplifier.ruleset().outcomes[outcome].clock;
            self.lasting(&action.lasting[outcome], clock);
        }
        self.lines
    }

    /// The outcomes that a rule names, in words, if they are known.
    fn outcomes_of(&mut self, rule: &Rule) -> Option<String> {
        let names = rule.outcomes.iter().map(|&outcome| self.peek(outcome).map(spaced));
        let names = names.collect::<Option<Vec<_>>>().filter(|names| !names.is_empty())?;
        Some(names.join(" and "))
    }

    /// What the creature got past, what it fell short of, and the rule that decided it.
    fn why(&mut self, action: &Action, decision: &Decision, outcome: &str) -> Vec<String> {
        let outcomes = &self.simplifier.ruleset().outcomes;
        let unaffected = spaced(outcomes[UNAFFECTED].name);
        let is_otherwise = decision.rule + 1 == action.rules.len();
        let mut lines = Vec::new();
        let mut missed: IndexMap<String, Vec<Ground>> = IndexMap::new();
        for rule in action.rules[..decision.rule].iter().filter(|rule| !rule.is_implied) {
            let grounds = self.grounds(rule.when);
            let other = self.outcomes_of(rule).unwrap_or_else(|| spaced(rule.name));
            if other == outcome || Ground::are_asides(&grounds) {
                continue;
            }
            // Where a rule of its own explains the outcome, only the checks are worth adding.
            let reads = self.expr(rule.when).reads;
            let is_check = reads.has(Reads::DICE) && !reads.has(Reads::BUDGET);
            if other == unaffected && (is_check || is_otherwise) {
                lines.push(Ground::joined(&grounds));
            } else if is_otherwise {
                missed.entry(other).or_default().extend(grounds);
            }
        }
        for (other, grounds) in &missed {
            lines.push(format!("not {other} because {}", Ground::joined(grounds)));
        }
        let rule = &action.rules[decision.rule];
        if !is_otherwise {
            let reason = self.reason(rule.when);
            lines.push(format!("{outcome} because {reason} (rule: {})", spaced(rule.name)));
        } else if lines.is_empty() {
            lines.push(format!("{outcome} because no other rule applies"));
        } else if outcome != unaffected {
            lines.push(format!("so it is {outcome}"));
        }
        lines
    }

    /// A card's title goes on the line that explains its value, or else on a line of its own.
    fn card(&mut self, title: &str, card: ExprId) {
        let Some(value) = self.peek(card) else { return };
        let before = self.lines.len();
        self.piece(card);
        let name = self.label(card);
        let is_named = text::words(title).any(|word| word.eq_ignore_ascii_case(&name));
        let title = if is_named { title.to_owned() } else { format!("{title} ({name})") };
        match self.lines[before..].last_mut() {
            Some(line) if line.starts_with(&format!("{name} = ")) => {
                line.replace_range(..name.len(), &title);
            }
            _ => self.lines.push(format!("{title} = {value}")),
        }
    }

    pub fn afterwards(mut self, line: &Rule, decision: &Decision) -> Vec<String> {
        if !line.is_implied && !matches!(self.expr(line.when).kind, ExprKind::Constant(_)) {
            let reason = format!("{}: {}", line.name, self.reason(line.when));
            self.lines.push(reason);
        }
        self.amounts(line);
        let caster = self.simplifier.fight.casters[self.simplifier.caster].label();
        // JSON has these lines, with each stat named as in the rules.
        self.changes(decision, &format!("{caster} "), |name| name);
        for id in decision.ending.outcomes() {
            let outcome = &self.simplifier.ruleset().outcomes[id];
            if outcome.lasts.is_none() || decision.conditions.iter().any(|it| it.outcome == id) {
                self.lines.push(format!("{caster} is now {}", outcome.name));
            }
        }
        self.lines
    }

    /// The duration and memories that dice decided.
    fn lasting(&mut self, lasting: &Lasting, clock: Clock) {
        let exprs = &self.simplifier.program.ruleset.exprs;
        for formula in lasting.formulas().filter(|&formula| exprs[formula].reads.has(Reads::DICE)) {
            self.piece(formula);
            let rounds = self.peek(formula).filter(|_| lasting.rounds == Some(formula));
            let rounds = rounds.and_then(Value::as_number).map(|it| it.ceil().max(0));
            self.lines
                .extend(rounds.map(|rounds| format!("lasts {}", plural(rounds, clock.tick()))));
        }
    }

    fn amounts(&mut self, rule: &Rule) {
        for formula in rule.formulas().skip(1) {
            self.piece(formula);
        }
    }

    fn changes(&mut self, decision: &Decision, subject: &str, written: fn(String) -> String) {
        let program = &self.simplifier.program;
        if decision.damage != Number::ZERO {
            self.lines.push(format!("{subject}takes {} damage", decision.damage));
        }
        for change in &decision.changes {
            let name = match change.account {
                Account::Slot(slot) if program.variable(slot).is_none_or(|it| it.is_implied) => {
                    continue;
                }
                Account::Slot(slot) => program.slot_name(slot).to_string(),
                Account::Stat(stat) => program.ruleset.stats[stat].name.to_string(),
            };
            let name = written(name);
            let Adjustment { before, after, .. } = *change;
            let spent = before.as_number().and_then(|before| before.minus(after.as_number()?));
            self.lines.push(match spent.filter(|&spent| spent > Number::ZERO) {
                Some(spent) => format!("{name}: {before} - {spent} leaves {after}"),
                None => format!("{name} is now {after}"),
            });
        }
    }
}

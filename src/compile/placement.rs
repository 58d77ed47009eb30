//! What a formula may depend on, by where it stands.
//!
//! These limits give the engine its guarantees: targets and order are known before any dice, and
//! a shared roll, budget or choice has the same value whichever creature first needs it.

use super::compiler::Compiler;
use super::expr::{ExprId, ExprKind};
use super::ruleset::{Scope, VariableId};
use super::stats::{Owner, StatId};
use super::types::Reads;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::syntax::ast::Members;

#[derive(Clone, Copy)]
pub enum Place {
    Requirement,
    Targets,
    Order,
    Rule,
    Afterwards,
    /// An outcome's duration, or what it remembers.
    Lasting,
    /// The condition under which an event breaks an outcome.
    Breaking,
    Card,
    Default(Owner),
    /// What goes into a roll, budget or choice, with the stat in its scope.
    Variable(VariableId, Option<StatId>),
    Group(Members),
    /// A value brought from outside into a fact about `earlier`.
    Captured,
}

/// All that can change while an attempt is under way.
const CHANGING: Reads = Reads::DICE.and(Reads::BUDGET).and(Reads::EARLIER).and(Reads::OUTCOME);

/// Each thing that can be read, and what messages call it.
const DEPENDENCIES: [(Reads, &str); 7] = [
    (Reads::OUTCOME, "`outcome`"),
    (Reads::BUDGET, "a budget"),
    (Reads::OWN, "a roll or choice that each creature has to itself"),
    (Reads::DICE, "a roll or choice"),
    (Reads::EARLIER, "`earlier` creatures"),
    (Reads::TARGETS, "`targets`"),
    (Reads::UNDEAD, "one particular undead"),
];

impl Compiler<'_> {
    /// What `place` is called, what it may not read, and advice.
    fn limits(&self, place: Place) -> (String, Reads, &'static str) {
        const IN_A_RULE: &str = "this is settled before any dice; test it in a `rule` instead";
        const OF_A_GROUP: &str =
            "use a fact about a group, such as `highest(undead.hd among targets)`";
        let (name, banned, help) = match place {
            Place::Requirement => ("a requirement", CHANGING.and(Reads::UNDEAD), IN_A_RULE),
            Place::Targets => ("who is targeted", CHANGING.and(Reads::TARGETS), IN_A_RULE),
            Place::Order => ("the order", CHANGING, IN_A_RULE),
            Place::Rule => ("a rule", Reads::OUTCOME, ""),
            Place::Afterwards => {
                ("an `afterwards` line", Reads::OUTCOME.and(Reads::UNDEAD), OF_A_GROUP)
            }
            Place::Lasting => (
                "a lasting outcome",
                Reads::OUTCOME.and(Reads::EARLIER),
                "use stats, rolls and budgets only",
            ),
            Place::Breaking => {
                ("what breaks an outcome", CHANGING.and(Reads::TARGETS), "use stats only")
            }
            Place::Card => {
                ("a card", CHANGING, "a card shows a value that is known before any dice")
            }
            Place::Default(owner) => {
                let undead = if owner == Owner::Caster { Reads::UNDEAD } else { Reads::NOTHING };
                (
                    "a stat's default",
                    CHANGING.and(Reads::TARGETS).and(undead),
                    "use other stats only",
                )
            }
            Place::Captured => (
                "a value brought into a fact about `earlier`",
                CHANGING,
                "compare it outside the brackets",
            ),
            Place::Group(members) => {
                let outcome =
                    if members == Members::Earlier { Reads::NOTHING } else { Reads::OUTCOME };
                let banned = Reads::OWN.and(Reads::BUDGET).and(Reads::EARLIER).and(outcome);
                (
                    "a fact about a group",
                    banned,
                    "use stats and shared rolls, and with `earlier` the `outcome`",
                )
            }
            Place::Variable(id, _) => {
                let variable = &self.out.variables[id];
                let name = format!(
                    "the {} `{}`, which creatures share,",
                    variable.kind.noun(),
                    variable.name
                );
                if variable.scope == Scope::EachUndead {
                    return (format!("`{}`", variable.name), Reads::OUTCOME, "");
                }
                let banned =
                    Reads::UNDEAD.and(Reads::BUDGET).and(Reads::EARLIER).and(Reads::OUTCOME);
                return (
                    name,
                    banned,
                    "move that part into a `let`, make it `for each undead` or for each value of that stat, or use a fact about a group such as `highest(undead.hd among targets)`",
                );
            }
        };
        (name.to_owned(), banned, help)
    }

    /// Reports what `expr` reads that it may not read at `place`, and says whether all is well.
    pub fn check_place(&mut self, expr: ExprId, place: Place) -> bool {
        let (subject, banned, help) = self.limits(place);
        let stat = if let Place::Variable(_, stat) = place { stat } else { None };
        let reads = |expr: ExprId| self.out.exprs[expr].reads.besides(stat);
        let Some(&(culprit, noun)) =
            DEPENDENCIES.iter().find(|(read, _)| banned.has(*read) && reads(expr).has(*read))
        else {
            return true;
        };
        // Each name on the way down to the part that reads it.
        let (mut path, mut at): (Vec<&Span>, _) = (Vec::new(), expr);
        loop {
            let here = &self.out.exprs[at];
            let inside_fact = matches!(here.kind, ExprKind::Fact(..)) && culprit == Reads::UNDEAD;
            let next = here
                .args
                .iter()
                .skip(if inside_fact { 2 } else { 0 })
                .find(|&&arg| reads(arg).has(culprit));
            let next = next.filter(|_| !matches!(here.kind, ExprKind::Stat(_)));
            if next.is_none() || matches!(here.kind, ExprKind::Named(_) | ExprKind::Call(_)) {
                path.push(&here.span);
            }
            let Some(&next) = next else { break };
            at = next;
        }
        let blamed = path.iter().rev().max_by_key(|span| self.layer_of(span)).unwrap_or(&path[0]);
        let scoped = matches!(place, Place::Variable(..) | Place::Group(_))
            && (culprit == Reads::OWN || culprit == Reads::UNDEAD);
        let code = if scoped { Code::WrongScope } else { Code::CannotDepend };
        let mut problem = Diagnostic::error(code, format!("{subject} cannot depend on {noun}"))
            .at(blamed, "used here");
        for (span, label) in
            [(path[0], "by way of this"), (path[path.len() - 1], "it comes from here")]
        {
            if problem.labels.iter().all(|label| label.span != *span) {
                problem = problem.at(span, label);
            }
        }
        let outcome = "`outcome` belongs in a fact about `earlier`, as in `count(earlier where outcome is turned)`";
        self.report(problem.help(if culprit == Reads::OUTCOME { outcome } else { help }));
        false
    }

    /// The index of the file that `span` is in. A mistake is blamed on the latest one involved.
    pub fn layer_of(&self, span: &Span) -> Option<usize> {
        self.book.files.iter().position(|file| span.is_in(&file.source))
    }
}

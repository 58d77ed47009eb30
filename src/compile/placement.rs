//! What a formula may depend on, by where it stands.
//!
//! These limits give the engine its guarantees: the order is known before any dice, and
//! a shared roll, budget or choice has the same value whichever creature first needs it.

use super::compiler::Compiler;
use super::{ExprId, ExprKind, Owner, Reads, Scope, StatId, Variable, VariableId};
use crate::base::{Code, Diagnostic, Span};
use crate::syntax::ast::Members;

/// Where a formula stands.
#[derive(Clone, Copy)]
pub enum Placement {
    Requirement,
    Targets,
    /// How many can be picked.
    Pick,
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
pub const CHANGING: Reads = Reads::DICE.and(Reads::BUDGET).and(Reads::EARLIER).and(Reads::OUTCOME);

/// All that has a value only during an attempt, and that a lasting outcome may read.
pub const IN_AN_ATTEMPT: Reads = Reads::DICE.and(Reads::BUDGET).and(Reads::TARGETS);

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

const IN_A_RULE: &str = "this is settled before any dice; test it in a `rule` instead";
const OF_TARGETS: &str = "use stats, and rolls or choices made `once`; test the rest in a `rule`";
const IF_BROKEN: &str = "use stats only; for a save, write an action that happens by itself, \
    such as `action shake_off each round { ... }`";
const OF_A_GROUP: &str = "use a fact about a group, such as `highest(undead.hd among targets)`";
const IF_SHARED: &str = "move that part into a `let`, which can pick among several rolls; or make it \
    `for each undead` or for each value of that stat; or use a fact about a group such as \
    `highest(undead.hd among targets)`";
const IN_A_FACT: &str = "use stats and shared rolls, and with `earlier` the `outcome`";
const OF_EARLIER: &str =
    "`outcome` belongs in a fact about `earlier`, as in `count(earlier where outcome is turned)`";

impl Compiler<'_> {
    /// What a formula at `place` may not read.
    fn banned(&self, place: Placement) -> Reads {
        let in_order = Reads::BUDGET.and(Reads::EARLIER);
        match place {
            Placement::Order | Placement::Card | Placement::Captured => CHANGING,
            Placement::Requirement => CHANGING.and(Reads::UNDEAD),
            Placement::Targets => in_order.and(Reads::OWN).and(Reads::OUTCOME).and(Reads::TARGETS),
            Placement::Pick => self.banned(Placement::Targets).and(Reads::UNDEAD),
            Placement::Breaking | Placement::Default(Owner::Undead) => CHANGING.and(Reads::TARGETS),
            Placement::Default(Owner::Caster) => CHANGING.and(Reads::TARGETS).and(Reads::UNDEAD),
            Placement::Rule => Reads::OUTCOME,
            Placement::Afterwards => Reads::OUTCOME.and(Reads::UNDEAD),
            Placement::Lasting => Reads::OUTCOME.and(Reads::EARLIER),
            Placement::Group(Members::Earlier) => in_order.and(Reads::OWN),
            Placement::Group(_) => in_order.and(Reads::OWN).and(Reads::OUTCOME),
            Placement::Variable(id, _) => match self.out.variables[id].scope {
                Scope::EachUndead => Reads::OUTCOME,
                _ => in_order.and(Reads::UNDEAD).and(Reads::OUTCOME),
            },
        }
    }

    /// What messages call `place`, and their advice.
    fn describe(&self, place: Placement) -> (String, &'static str) {
        let (name, help) = match place {
            Placement::Requirement => ("a requirement", IN_A_RULE),
            Placement::Targets => ("who is targeted", OF_TARGETS),
            Placement::Pick => {
                ("how many are picked", "use the caster's stats, or a roll made `once`")
            }
            Placement::Order => ("the order", IN_A_RULE),
            Placement::Rule => ("a rule", OF_EARLIER),
            Placement::Afterwards => ("an `afterwards` line", OF_A_GROUP),
            Placement::Lasting => ("a lasting outcome", "use stats, rolls and budgets only"),
            Placement::Breaking => ("what breaks an outcome", IF_BROKEN),
            Placement::Card => ("a card", "a card shows a value that is known before any dice"),
            Placement::Default(_) => ("a stat's default", "use other stats only"),
            Placement::Group(_) => ("a fact about a group", IN_A_FACT),
            Placement::Captured => {
                ("a value brought into a fact about `earlier`", "compare it outside the brackets")
            }
            Placement::Variable(id, _) => {
                let Variable { name, kind, scope, .. } = &self.out.variables[id];
                let subject = match scope {
                    Scope::EachUndead => format!("`{name}`"),
                    _ => format!("the {} `{name}`, which creatures share,", kind.noun()),
                };
                return (subject, IF_SHARED);
            }
        };
        (name.to_owned(), help)
    }

    /// Reports what `expr` reads that it may not read at `place`, and says whether all is well.
    pub fn check_place(&mut self, expr: ExprId, place: Placement) -> bool {
        let banned = self.banned(place);
        let stat = if let Placement::Variable(_, stat) = place { stat } else { None };
        let reads = self.out.exprs[expr].reads.besides(stat);
        let found = DEPENDENCIES.iter().find(|(read, _)| banned.has(*read) && reads.has(*read));
        let Some(&(culprit, noun)) = found else { return true };
        let path = self.path_to(culprit, expr, stat);
        let blamed = path.iter().rev().max_by_key(|span| self.layer_of(span)).unwrap_or(&path[0]);
        let scoped = matches!(place, Placement::Variable(..) | Placement::Group(_))
            && (culprit == Reads::OWN || culprit == Reads::UNDEAD);
        let code = if scoped { Code::WrongScope } else { Code::CannotDepend };
        let (subject, help) = self.describe(place);
        let mut problem = Diagnostic::error(code, format!("{subject} cannot depend on {noun}"))
            .at(blamed, "used here")
            .help(if culprit == Reads::OUTCOME { OF_EARLIER } else { help });
        let ends = [(path[0], "by way of this"), (path[path.len() - 1], "it comes from here")];
        for (span, label) in ends {
            if problem.labels.iter().all(|label| label.span != *span) {
                problem = problem.at(span, label);
            }
        }
        self.report(problem);
        false
    }

    /// Each name on the way from `expr` down to the part that reads `culprit`, then that part.
    fn path_to(&self, culprit: Reads, expr: ExprId, stat: Option<StatId>) -> Vec<&Span> {
        let mut path = Vec::new();
        let mut here = &self.out.exprs[expr];
        loop {
            let parts = match here.kind {
                ExprKind::Stat(_) => &[],
                // Only what a fact captures is about the creature outside it.
                ExprKind::Fact(..) if culprit == Reads::UNDEAD => here.captured(),
                _ => &here.args[..],
            };
            let mut parts = parts.iter().map(|&part| &self.out.exprs[part]);
            let next = parts.find(|part| part.reads.besides(stat).has(culprit));
            if next.is_none() || matches!(here.kind, ExprKind::Named(_) | ExprKind::Call(_)) {
                path.push(&here.span);
            }
            let Some(next) = next else { return path };
            here = next;
        }
    }

    /// The index of the file that `span` is in. A mistake is blamed on the latest one involved.
    pub fn layer_of(&self, span: &Span) -> Option<usize> {
        self.merged.files.iter().position(|file| span.is_in(&file.source))
    }
}

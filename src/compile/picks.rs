//! Compiles who is tried: an action's `targets` and `pick` lines.
//!
//! Usually that is settled before any dice. Where a line reads a roll or a choice, rules that come
//! before all others pass over those who turn out to be no targets.

use super::compiler::Compiler;
use super::placement::Placement;
use super::{Action, ActionLine, ExprId, ExprKind, Fact, Op, Pick, Reads, Rule, Type};
use crate::base::{Code, Diagnostic, Value, Word};
use crate::syntax::ast::{ItemKind, Members, Operator};

impl Compiler<'_> {
    pub fn pick(&mut self, line: &ActionLine) -> Pick {
        let item = line.last(self.merged.files);
        let mut pick = Pick { span: item.span.clone(), most: None, alike: None };
        if let ItemKind::Pick { most, alike } = &item.kind {
            let versions = line.conditions(self.merged.files);
            pick.most =
                most.as_ref().map(|_| self.placed(versions, &Type::NUMBER, Placement::Pick));
            let message = "`one` takes an undead's stat";
            let help = "for example `pick one undead.kind`";
            pick.alike = alike.as_ref().map(|field| self.undeads_stat(field, message, help));
        }
        pick
    }

    /// Puts before the rules of a finished action those that pass creatures over.
    pub fn pass_over(&mut self, action: &mut Action) {
        let is_rolled = |expr: &ExprId| self.out.exprs[*expr].reads.has(Reads::DICE);
        let most = action.pick.as_ref().and_then(|pick| pick.most);
        let condition = Some(action.targets).filter(is_rolled);
        let rolled = condition.or(most.filter(is_rolled));
        self.check_picks(action, rolled);
        if rolled.is_none() || action.rules.is_empty() {
            return;
        }
        let mut reasons = Vec::from_iter(condition.map(|it| self.derived(Op::Not, &[it])));
        if let Some(most) = most {
            let span = self.out.exprs[most].span.clone();
            let all = [Value::YES, Value::whole(1)].map(|value| self.constant(&span, value));
            let kind = ExprKind::Fact(Fact::Total, Members::Earlier);
            let so_far = self.push(&span, kind, &all, Type::NUMBER);
            let so_far = self.reading(so_far, Reads::ENCOUNTER.and(Reads::EARLIER));
            let room = self.derived(Op::Floor, &[most]);
            reasons.push(self.derived(Op::Binary(Operator::AtLeast), &[so_far, room]));
        }
        let name = Word::exact("no target");
        let rules =
            reasons.into_iter().map(|when| Rule::implied(name, &self.out.exprs[when].span, when));
        action.rules.splice(0..0, rules);
    }

    /// Refuses what would need to know the targets before they are known. `rolled` is the formula
    /// that leaves them to the dice, if one does.
    fn check_picks(&mut self, action: &Action, rolled: Option<ExprId>) {
        let exprs = &self.out.exprs;
        let of_targets = |expr: &ExprId| exprs[*expr].reads.has(Reads::TARGETS);
        let order = action.order.iter().map(|key| key.0).find(of_targets);
        let (culprit, cause, help) = match (rolled, &action.pick) {
            (_, Some(Pick { span, alike: Some(alike), .. })) if rolled == Some(action.targets) => {
                let help = "test the roll or choice in a `rule`, and not in `targets`";
                (Some(*alike), span, help)
            }
            (Some(rolled), _) => {
                let help = "ask about `undead where ...`, or about `earlier`, and not `targets`";
                (action.formulas().find(of_targets), &exprs[rolled].span, help)
            }
            (None, Some(pick)) => (order, &pick.span, "ask about `undead where ...` in the order"),
            (None, None) => return,
        };
        let Some(culprit) = culprit else { return };
        let is_fact =
            |part: &ExprId| matches!(exprs[*part].kind, ExprKind::Fact(_, Members::Targets));
        let fact = self.out.parts([culprit]).into_iter().find(is_fact).unwrap_or(culprit);
        let problem = Diagnostic::error(Code::CannotDepend, "the targets are not known in time")
            .at(cause, "this settles who they are")
            .at(&exprs[fact].span, "but this needs to know first")
            .help(help);
        self.report(problem);
    }
}

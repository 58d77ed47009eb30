//! Who is tried, and in what order.

use super::Planner;
use crate::base::{Number, Value};
use crate::compile::{ExprId, Pick};
use crate::engine::FaultKind;

impl Planner<'_> {
    /// The targets in the order that they are tried. Ties keep the encounter's order.
    pub(super) fn targets(&mut self) -> Vec<usize> {
        let mut targets = Vec::new();
        for candidate in self.simplifier.targets().iter() {
            let undead = Some(candidate.undead);
            match self.settle(candidate.included, undead) {
                None | Some(Value::Truth(_)) => {}
                Some(other) => self.fail(self.action.targets, FaultKind::NotYesOrNo(other), undead),
            }
            targets.push(candidate.undead);
        }
        for &(key, descending) in self.action.order.iter().rev() {
            targets = self.sorted(&targets, key, descending);
        }
        targets
    }

    fn sorted(&mut self, targets: &[usize], key: ExprId, descending: bool) -> Vec<usize> {
        let classes = self.classes([key], targets);
        let values: Vec<Value> = classes.firsts.iter().map(|&first| self.key(key, first)).collect();
        let mut keyed: Vec<_> =
            classes.of.iter().map(|&class| &values[class]).zip(targets).collect();
        keyed.sort_by(|(a, _), (b, _)| if descending { b.cmp(a) } else { a.cmp(b) });
        keyed.into_iter().map(|(_, &target)| target).collect()
    }

    /// One undead's value of a key to sort by.
    fn key(&mut self, key: ExprId, undead: usize) -> Value {
        let value = self.value(key, Some(undead)).unwrap_or(Value::NO);
        if !matches!(value, Value::Number(_) | Value::Truth(_)) {
            self.fail(key, FaultKind::NotANumber(value), Some(undead));
        }
        value
    }

    /// The targets that a `pick` line leaves. Those named first come first.
    pub(super) fn picked(&mut self, pick: &Pick) -> Vec<usize> {
        let mut targets = self.targets();
        if let Some(aim) = &self.simplifier.aim {
            targets.sort_by_key(|target| aim[target]);
        }
        if let Some(stat) = pick.alike {
            let classes = self.classes([stat], &targets);
            let values: Vec<_> = classes.firsts.iter().map(|&it| self.sort_of(stat, it)).collect();
            let mut classes = classes.of.into_iter();
            targets.retain(|_| classes.next().is_some_and(|class| values[class] == values[0]));
        }
        if let Some(most) = pick.most.filter(|_| !self.action.rolls_for_targets()) {
            match self.value(most, None) {
                Some(Value::Number(most)) => {
                    let most = most.clamp(Number::ZERO, Number::whole(targets.len() as i64));
                    targets.truncate(most.floor() as usize);
                }
                Some(other) => self.fail(most, FaultKind::NotANumber(other), None),
                None => {}
            }
        }
        self.simplifier.narrow(&targets);
        targets
    }

    /// An undead's value of the stat in which all the targets must be alike.
    fn sort_of(&mut self, stat: ExprId, undead: usize) -> Option<Value> {
        let value = self.value(stat, Some(undead));
        if value == Some(Value::None) {
            self.fail(stat, FaultKind::Missing(Some(undead)), Some(undead));
        }
        value
    }
}

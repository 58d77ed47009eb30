//! Folds facts about groups, such as `highest(undead.hd among targets)`.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Frame, PER_KEPT_NODE, Simplifier, Sway};
use crate::base::{Number, Value};
use crate::compile::{ExprId, Fact, Reads};
use crate::engine::alike::Classes;
use crate::engine::evaluator::{is_settled, of_nobody};
use crate::engine::program::{Member, Slot, Terms};
use crate::engine::{Node, NodeKind, SlotId, Term};
use crate::syntax::ast::Members;

/// What is already known of groups.
#[derive(Default)]
pub struct Groups {
    /// By fact and the values brought into it, its term.
    facts: FxHashMap<(ExprId, Terms), Term>,
    /// By fact, the classes of its members.
    classes: FxHashMap<ExprId, Arc<[Class]>>,
    targets: Option<Arc<[Candidate]>>,
}

/// Members that a fact cannot tell apart.
struct Class {
    first: usize,
    size: i64,
}

/// An undead that `targets` has not ruled out.
pub struct Candidate {
    pub undead: usize,
    /// `yes`, or the term that failed to say so.
    pub included: Term,
}

impl Simplifier<'_> {
    pub(super) fn fact(&mut self, id: ExprId, fact: Fact, members: Members, frame: Frame) -> Term {
        let captured = self.ruleset().exprs[id].captured();
        let captured: Terms = captured.iter().map(|&part| self.fold(part, frame)).collect();
        if members == Members::Earlier {
            return self.tally(id, fact, &captured);
        }
        let key = (id, captured);
        if let Some(&known) = self.groups.facts.get(&key) {
            return known;
        }
        let term = match self.classes(id, members) {
            Ok(classes) => self.group(id, fact, &classes, &key.1),
            Err(failed) => failed,
        };
        self.groups.facts.insert(key, term);
        term
    }

    /// A fact about `earlier`, which has a slot for each set of values brought into it.
    fn tally(&mut self, id: ExprId, fact: Fact, captured: &[Term]) -> Term {
        if let Some(&failed) = captured.iter().find(|term| term.node().is_some()) {
            return failed;
        }
        let key = captured.iter().filter_map(|term| term.value()).collect();
        let next_slot = SlotId(self.program.slots.len());
        let slot = self.program.slot(Slot { expr: Some(id), variable: None, key });
        if slot == next_slot {
            self.tallies.push(slot);
        }
        self.leaf(id, NodeKind::Tally(slot, fact))
    }

    /// What an undead brings to the fact `id`, unless its `where` condition surely fails.
    pub fn member(&mut self, id: ExprId, undead: usize, captured: &[Term]) -> Option<Member> {
        let fact = &self.ruleset().exprs[id];
        let frame = self.frame(Some(undead), captured);
        let filter = self.fold(fact.filter(), frame);
        if filter == Term::Value(Value::NO) {
            return None;
        }
        Some(Member { filter, value: self.fold(fact.gathered(), frame) })
    }

    /// The classes in a fact's group, or the term that failed to say who is a target.
    fn classes(&mut self, id: ExprId, members: Members) -> Result<Arc<[Class]>, Term> {
        if let Some(known) = self.groups.classes.get(&id) {
            return Ok(Arc::clone(known));
        }
        let ruleset = self.ruleset();
        let undead = &self.fight.undead;
        let listed: Vec<usize> = if members == Members::Targets {
            let targets = self.targets();
            if let Some(failed) = targets.iter().find(|target| target.included.node().is_some()) {
                return Err(failed.included);
            }
            targets.iter().map(|target| target.undead).collect()
        } else {
            (0..undead.len()).filter(|&index| undead[index].fate(ruleset).is_none()).collect()
        };
        self.burn(2 * listed.len() as u64);
        let formulas = [ruleset.exprs[id].filter(), ruleset.exprs[id].gathered()];
        let Classes { of, firsts } = Classes::new(ruleset, formulas, undead, listed);
        let mut classes: Vec<Class> =
            firsts.iter().map(|&first| Class { first, size: 0 }).collect();
        for class in of {
            classes[class].size += 1;
        }
        Ok(Arc::clone(self.groups.classes.entry(id).or_insert(classes.into())))
    }

    /// Gathers the members that are known, and leaves a node for any that wait on dice or fail.
    fn group(&mut self, id: ExprId, fact: Fact, classes: &[Class], captured: &[Term]) -> Term {
        let mut so_far = of_nobody(fact);
        let mut waiting: IndexMap<Member, i64, FxBuildHasher> = IndexMap::default();
        for class in classes {
            let Some(member) = self.member(id, class.first, captured) else { continue };
            self.sway =
                self.sway.max(if fact == Fact::Total { Sway::Counts } else { Sway::Presence });
            let times = Number::whole(class.size);
            if member.terms().iter().all(|term| term.value().is_some())
                && let Ok(value) = self.blind(|it| it.gather(fact, id, so_far, member, times))
            {
                so_far = value;
            } else {
                *waiting.entry(member).or_default() += class.size;
            }
            if is_settled(fact, so_far) {
                return Term::Value(so_far);
            }
            if self.fuel.is_empty() {
                return self.leaf(id, NodeKind::TooMuchWork);
            }
        }
        if waiting.is_empty() {
            return Term::Value(so_far);
        }
        self.burn(PER_KEPT_NODE * waiting.len() as u64);
        let mut args = Terms::new();
        if so_far != Value::None {
            args.extend([Value::YES, so_far, Value::whole(1)].map(Term::Value));
        }
        for (member, times) in waiting {
            args.extend([member.filter, member.value, Term::Value(Value::whole(times))]);
        }
        self.program.add(Node { expr: id, kind: NodeKind::Group(fact), args })
    }

    /// Makes those who were picked the only targets.
    pub fn narrow(&mut self, picked: &[usize]) {
        let target = |&undead| Candidate { undead, included: Term::Value(Value::YES) };
        self.groups.targets = Some(picked.iter().map(target).collect());
    }

    /// The undead that are targeted, as listed.
    pub fn targets(&mut self) -> Arc<[Candidate]> {
        let Some(action) = self.action else { return Arc::default() };
        if let Some(known) = &self.groups.targets {
            return Arc::clone(known);
        }
        let ruleset = self.ruleset();
        let undead = &self.fight.undead;
        let is_aimed_at =
            |index: &usize| self.aim.as_ref().is_none_or(|aim| aim.contains_key(index));
        let listed: Vec<usize> = (0..undead.len()).filter(is_aimed_at).collect();
        let classes = Classes::new(ruleset, [action.targets], undead, listed.iter().copied());
        let mut included = vec![Term::Value(Value::NO); classes.firsts.len()];
        for (class, &first) in classes.firsts.iter().enumerate() {
            if undead[first].fate(ruleset).is_none() {
                let frame = self.frame(Some(first), &[]);
                included[class] = match self.fold(action.targets, frame) {
                    // The action's first rules pass over those whom the dice leave out.
                    term if ruleset.exprs[action.targets].reads.has(Reads::DICE) => {
                        Term::Value(Value::Truth(self.program.foregone(term) != Some(false)))
                    }
                    term => term,
                };
            }
        }
        let candidates = (listed.into_iter().zip(&classes.of))
            .map(|(undead, &class)| Candidate { undead, included: included[class] })
            .filter(|candidate| candidate.included != Term::Value(Value::NO));
        Arc::clone(self.groups.targets.insert(candidates.collect()))
    }
}

//! What each outcome does to a creature, and for how long.

use std::collections::BTreeMap;
use std::mem::discriminant;

use indexmap::{IndexMap, IndexSet};

use super::notation::titled;
use super::steps::Instructor;
use crate::base::{Span, Value, capitalised};
use crate::compile::{EffectKind, ExprId, ExprKind, Op, OutcomeId, Owner, UNAFFECTED};
use crate::report::document::Point;
use crate::syntax::ast::Clause;

/// A point for each outcome that one of the actions can give.
pub fn points(instructors: &mut [Instructor]) -> Vec<Point> {
    let mut points = BTreeMap::new();
    for instructor in instructors {
        for id in given(instructor) {
            points.entry(id).or_insert_with(|| point(instructor, id));
        }
    }
    points.into_values().collect()
}

fn given(instructor: &mut Instructor) -> IndexSet<OutcomeId> {
    let Instructor { ruleset, action, has_character, .. } = *instructor;
    let rules = || action.rules.iter().chain(&action.afterwards);
    let mut words = Vec::new();
    for &given in rules().flat_map(|rule| &rule.outcomes) {
        if let Some(Value::Word(word)) = instructor.values.value(given).filter(|_| has_character) {
            words.push(word);
            continue;
        }
        // A changed formula's type keeps the words that it once gave, so only the ends count.
        let parts = ruleset.parts([given]).into_iter().map(|part| &ruleset.exprs[part]);
        let ends =
            parts.filter(|it| !it.stands_for_its_body() && it.kind != ExprKind::Apply(Op::If));
        words.extend(ends.flat_map(|end| end.ty.words()));
    }
    let deals = rules().flat_map(|rule| &rule.effects).any(|it| it.kind == EffectKind::Deal);
    let fallen = ruleset.health(Owner::Undead).filter(|_| deals).map(|health| health.outcome);
    let outcomes = words.into_iter().filter_map(|word| ruleset.outcome(word)).chain(fallen);
    let mut outcomes: IndexSet<_> = outcomes.filter(|&outcome| outcome != UNAFFECTED).collect();
    let mut next = 0;
    while let Some(&outcome) = outcomes.get_index(next) {
        outcomes.extend(ruleset.outcomes[outcome].then);
        next += 1;
    }
    outcomes
}

fn point(instructor: &mut Instructor, id: OutcomeId) -> Point {
    let Instructor { ruleset, action, .. } = *instructor;
    let outcome = &ruleset.outcomes[id];
    // A change replaces the lines of each sort that it has.
    let mut lines: IndexMap<_, Vec<&Span>> = IndexMap::new();
    for version in &ruleset.merged().outcomes[&outcome.name] {
        let mut own: IndexMap<_, Vec<&Span>> = IndexMap::new();
        for (clause, line) in &version.item.clauses {
            if !matches!(clause, Clause::Remembers { .. } | Clause::Success(_)) {
                own.entry(discriminant(clause)).or_default().push(line);
            }
        }
        lines.extend(own);
    }
    let tests = outcome.broken_by.iter().filter_map(|breaker| breaker.when).chain(outcome.tie);
    // A time in a unit of the game's is worked out in rounds, but the line names the unit.
    let count = |time: ExprId| match ruleset.exprs[time].args[..] {
        [count, _] if ruleset.exprs[count].span == ruleset.exprs[time].span => count,
        _ => time,
    };
    let formulas: Vec<ExprId> = action.lasting[id].formulas().map(count).chain(tests).collect();
    let terms = lines.into_values().flatten().map(|line| {
        let text = instructor.values.spliced(line, formulas.iter().copied());
        instructor.typeset(&text)
    });
    let terms = terms.collect::<Vec<_>>().join("; ");
    let sentences = [outcome.description.trim_end_matches('.'), &terms];
    let sentences = sentences.iter().filter(|text| !text.is_empty());
    let text = sentences.map(|text| capitalised(text) + ".").collect::<Vec<_>>().join(" ");
    Point { opening: titled(outcome.name) + ".", text }
}

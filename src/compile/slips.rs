//! Slips that every type allows: a pair read as a fraction, and a misspelt option.
//!
//! One that can hardly be meant is an error. The others are warnings, for the checker to report.

use rustc_hash::FxHashSet;

use super::errors::Effort;
use super::{Cell, Expr, ExprId, ExprKind, Op, Reads, Ruleset, TableId};
use crate::base::text::words;
use crate::base::{Code, Diagnostic, Severity, Span, Value, Word, as_typed, near};
use crate::syntax::ast::Operator;

pub fn errors(ruleset: &Ruleset) -> Vec<Diagnostic> {
    let mut found = SlipSearch { ruleset, effort: Effort::new() }.in_tables();
    found.retain(Diagnostic::is_error);
    found
}

/// Gives the names in a rule set's bestiaries, in comparable form.
type Monsters<'m> = &'m dyn Fn() -> &'m [Word];

/// The warnings. Of words in comparisons, only those in the main file are looked at.
pub fn warnings(ruleset: &Ruleset, monsters: Monsters) -> Vec<Diagnostic> {
    let search = SlipSearch { ruleset, effort: Effort::new() };
    let mut found = search.in_tables();
    found.retain(|slip| !slip.is_error());
    for expr in &ruleset.exprs {
        if let ExprKind::Apply(Op::Binary(Operator::Is | Operator::IsNot)) = expr.kind {
            let [left, right] = expr.operands();
            found.extend(search.compared(left, right, monsters));
            found.extend(search.compared(right, left, monsters));
        }
    }
    found
}

/// Follows values through a compiled rule set, within a limit on work.
struct SlipSearch<'a> {
    ruleset: &'a Ruleset,
    effort: Effort,
}

/// A word that matches nothing, and a warning whose message awaits what it fails to match.
struct Stray {
    word: Word,
    /// Whether it is a choice's option, and near a word that is otherwise left out.
    is_likely_option: bool,
    problem: Diagnostic,
}

impl SlipSearch<'_> {
    /// The slips in tables' cells, and among the words that they are looked up by.
    fn in_tables(&self) -> Vec<Diagnostic> {
        let Ruleset { tables, exprs, .. } = self.ruleset;
        let mut found: Vec<_> =
            TableId::below(tables.len()).filter_map(|id| self.pair(id)).collect();
        for expr in exprs {
            let ExprKind::Apply(Op::Lookup(id)) = expr.kind else { continue };
            for (axis, &key) in tables[id].axes.iter().zip(&expr.args) {
                let matches = |word| axis.find(Value::Word(word)).is_some();
                for mut slip in self.strays(key, axis.names(), &matches) {
                    slip.problem.message += &format!(" no heading of table `{}`", tables[id].name);
                    // Picking it would stop the attempt, and no rule singles it out.
                    if slip.is_likely_option && !self.is_named(slip.word) {
                        slip.problem.severity = Severity::Error;
                    }
                    found.push(slip.problem);
                }
            }
        }
        found
    }

    /// The formulas whose value `expr` can pass on unchanged.
    fn origins(&self, expr: ExprId) -> Vec<&Expr> {
        let mut seen = FxHashSet::default();
        let mut waiting = vec![expr];
        let mut found = Vec::new();
        while let Some(id) = self.effort.spare(waiting.pop()).next() {
            let expr = &self.ruleset.exprs[id];
            let sources = match (expr.kind, &expr.args[..]) {
                _ if expr.stands_for_its_body() => &[expr.body()],
                (ExprKind::Apply(Op::If), [_, branches @ ..]) => branches,
                _ => {
                    found.push(expr);
                    continue;
                }
            };
            waiting.extend(sources.iter().filter(|&&source| seen.insert(source)));
        }
        found
    }

    /// Whether a formula spells `word` out. With no effort left to find out, it may.
    fn is_named(&self, word: Word) -> bool {
        let constant = ExprKind::Constant(Value::Word(word));
        let others = self.effort.spare(&self.ruleset.exprs).filter(|expr| expr.kind != constant);
        others.count() < self.ruleset.exprs.len()
    }

    /// The words that `given` can be and that nothing `matches`. `known` are those that do match.
    fn strays(
        &self,
        given: ExprId,
        known: impl Iterator<Item = Word>,
        matches: &dyn Fn(Word) -> bool,
    ) -> Vec<Stray> {
        let ty = &self.ruleset.exprs[given].ty;
        let mut strays = Vec::new();
        if self.effort.spare(ty.words()).all(matches) {
            return strays;
        }
        let left_out: Vec<_> = self.effort.spare(known).filter(|&it| !ty.has_word(it)).collect();
        for origin in self.origins(given) {
            let (written, is_option) = match origin.kind {
                ExprKind::Choice(id) => (&self.ruleset.variables[id].span, true),
                ExprKind::Constant(_) | ExprKind::Stat(_) => (&origin.span, false),
                _ => continue,
            };
            for word in self.effort.spare(origin.ty.words()).filter(|&word| !matches(word)) {
                let meant = near(word.as_str(), self.effort.spare(&left_out));
                let Some(meant) = meant.first() else { continue };
                let spelt = words(written.text()).find(|text| Word::new(text) == word);
                let span = spelt.map_or(written.clone(), |text| written.locate(text));
                let problem = Diagnostic::warning(Code::UnknownWord, format!("`{word}` matches"))
                    .at(&span, "this matches nothing")
                    .help(format!("did you mean `{meant}`?"));
                let problem =
                    if spelt.is_some() { problem.guess(&span, meant.as_str()) } else { problem };
                strays.push(Stray { word, is_likely_option: is_option, problem });
            }
        }
        strays
    }

    /// The slips among the words of `given`, which is compared with `other`.
    fn compared(&self, given: ExprId, other: ExprId, monsters: Monsters) -> Vec<Diagnostic> {
        let has_own_words = |origin: &Expr| {
            origin.span.is_in(&self.ruleset.source) && origin.ty.words().next().is_some()
        };
        if !self.origins(given).into_iter().any(has_own_words) {
            return Vec::new();
        }
        let kind = self.ruleset.known.kind.map(ExprKind::Stat);
        let Expr { ty, span, .. } = &self.ruleset.exprs[other];
        let known: Vec<Word> = match self.origins(other)[..] {
            [only] if Some(only.kind) == kind => self.effort.spare(monsters()).copied().collect(),
            [Expr { kind: ExprKind::Stat(_), .. }] => self.effort.spare(ty.words()).collect(),
            _ => return Vec::new(),
        };
        let strays = self.strays(given, known.iter().copied(), &|word| known.contains(&word));
        let finish = |Stray { mut problem, .. }| {
            problem.message += &format!(" no known value of `{}`", span.text());
            problem
        };
        strays.into_iter().map(finish).collect()
    }

    /// The first cell of a table that reads like a pair, unless the table is plainly of fractions.
    fn pair(&self, id: TableId) -> Option<Diagnostic> {
        let table = &self.ruleset.tables[id];
        let cells = || table.cells.iter().flatten();
        let pairs = cells().filter(|cell| looks_like_pair(cell));
        let cell = pairs.min_by_key(|cell| !cell.span.is_in(&self.ruleset.source))?;
        let is_cell = |expr: ExprId| {
            self.origins(expr).iter().any(|origin| origin.kind == ExprKind::Apply(Op::Lookup(id)))
        };
        let mut is_scaled = false;
        let mut roll: Option<&Span> = None;
        for expr in self.effort.spare(&self.ruleset.exprs) {
            let ExprKind::Apply(Op::Binary(operator)) = expr.kind else { continue };
            let [left, right] = expr.operands();
            for (side, other) in [(left, right), (right, left)] {
                if matches!(operator, Operator::Multiply | Operator::Divide) {
                    is_scaled |= is_cell(side);
                } else if operator.compares() && is_cell(side) && self.is_whole_roll(other) {
                    roll = Some(&expr.span);
                }
            }
        }
        let message = format!("`{}` is read as a fraction, not as two numbers", cell.span.text());
        let help = format!(
            "for two numbers, put `of pairs` after the axes where table `{}` is declared, and read \
             them with `part`",
            table.name
        );
        let problem = Diagnostic::warning(Code::OddCell, message).at(&cell.span, "a fraction");
        let problem = problem.help(help);
        if let Some(roll) = roll {
            let problem = problem.at(roll, "a roll of whole numbers is compared with it");
            return Some(Diagnostic { severity: Severity::Error, ..problem });
        }
        let has_fractions = cells().any(|cell| is_fraction(cell.value) && !looks_like_pair(cell));
        (!is_scaled && !has_fractions).then_some(problem)
    }

    /// Whether `expr` has dice, and nothing that makes a fraction of them.
    fn is_whole_roll(&self, expr: ExprId) -> bool {
        let is_whole = |part: &ExprId| match self.ruleset.exprs[*part].kind {
            ExprKind::Constant(value) => !is_fraction(value),
            ExprKind::Apply(Op::Binary(Operator::Divide)) => {
                !self.ruleset.exprs[*part].reads.has(Reads::DICE)
            }
            _ => true,
        };
        if !self.ruleset.exprs[expr].reads.has(Reads::DICE) {
            return false;
        }
        let parts = self.ruleset.parts([expr]);
        self.effort.spare(&parts).take_while(|part| is_whole(part)).count() == parts.len()
    }
}

fn is_fraction(value: Value) -> bool {
    value.as_number().is_some_and(|number| number.as_whole().is_none())
}

/// Whether a cell is a fraction that books do not print: not `1/n`, nor halves, thirds or quarters.
fn looks_like_pair(cell: &Cell) -> bool {
    let Value::Number(number) = cell.value else { return false };
    let text = as_typed(cell.span.text());
    let Some((top, bottom)) = text.split_once('/') else { return false };
    let whole = |text: &str| text.trim().parse::<i64>();
    let (Ok(top), Ok(bottom)) = (whole(top), whole(bottom)) else { return false };
    number.parts() != (top, bottom) || bottom == 1 || (top.unsigned_abs() != 1 && bottom > 4)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::shipped::ShippedKind;
    use crate::base::source::Source;
    use crate::compile::NoFiles;

    /// The text that each warning about `rules` marks.
    fn marked(rules: &str) -> Vec<String> {
        let ruleset = Ruleset::new(&Source::new("ours", rules), &[], &NoFiles).unwrap();
        let monsters = ["wight", "ghoul"].map(Word::new);
        let found = warnings(&ruleset, &|| &monsters[..]);
        found.iter().map(|slip| slip.span().unwrap().text().to_owned()).collect()
    }

    #[test]
    fn doubtful_cells_and_words_are_warned_of() {
        let table = "table own (level down) {\n1 | 7/11\n2 | 9\n}\n";
        assert_eq!(marked(table), ["7/11"]);
        assert!(marked(&table.replace('9', "1/2")).is_empty());
        assert!(marked(&format!("{table}let share = 2 * own[1]")).is_empty());
        let pick = "choice pick = ghoul or wihgt or husk once, default ghoul\n";
        assert_eq!(marked(&format!("{pick}let hit = undead.kind is pick")), ["wihgt"]);
        assert_eq!(marked("let hit = undead.kind is \"ghouls\""), ["ghouls"]);
        for name in ShippedKind::Rulesets.names() {
            assert!(marked(&format!("extends {name}")).is_empty(), "{name}");
        }
    }
}

//! A cursor over the parts of one parsed rule, with spans in the whole file.

use pest::Parser;
use pest::iterators::{Pair, Pairs};

use super::ast::{Field, Name};
use super::tokens::code;
use super::{Grammar, Rule, expected};
use crate::base::{Code, Diagnostic, Result, Span, Word, limits};

/// One matched rule of the grammar.
#[derive(Clone)]
pub struct Part<'a> {
    pair: Pair<'a, Rule>,
    /// The statement that was parsed.
    line: &'a Span,
}

/// The parts inside a [`Part`], in order.
#[derive(Clone)]
pub struct Parts<'a> {
    pairs: Pairs<'a, Rule>,
    line: &'a Span,
}

/// Parses one statement, starting from the rule `entry`.
pub fn parse_line(entry: Rule, line: &Span) -> Result<Parts<'_>> {
    check_nesting(line)?;
    match Grammar::parse(entry, line.text()) {
        Ok(pairs) => Ok(Parts { pairs, line }),
        Err(error) => Err(expected::explain(&error, line, entry).into()),
    }
}

/// Refuses a statement that would take the parser too deep.
pub fn check_nesting(line: &Span) -> Result<()> {
    let brackets = line.text().bytes().filter(|byte| matches!(byte, b'(' | b'[')).count();
    if brackets <= limits::NESTING && line.text().len() <= limits::FORMULA_DEPTH {
        return Ok(());
    }
    let mut depth = 0_usize;
    let mut conditions = 0;
    for token in code(line.text()) {
        match token.text {
            "(" | "[" => depth += 1,
            ")" | "]" => depth = depth.saturating_sub(1),
            _ => conditions += usize::from(token.is_one_of(&["if"])),
        }
        if depth > limits::NESTING {
            return Err(too_deep(&line.locate(token.text)).into());
        }
    }
    if conditions > limits::FORMULA_DEPTH / 2 {
        return Err(too_deep(&line.slice(0..1)).into());
    }
    Ok(())
}

pub fn too_deep(span: &Span) -> Diagnostic {
    Diagnostic::error(Code::TooDeep, "this formula is too long or nested too deeply")
        .at(span, format!("the limit is {} levels of nesting", limits::NESTING))
        .help("name some of its parts with `let`, or use a table")
}

impl<'a> Part<'a> {
    pub fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    /// Its place, without the blanks and comments that pest counts in after an optional part.
    pub fn span(&self) -> Span {
        let mut last = self.pair.clone();
        while let Some(inner) = last.clone().into_inner().next_back() {
            last = inner;
        }
        self.line.slice(self.pair.as_span().start()..last.as_span().end())
    }

    pub fn parts(&self) -> Parts<'a> {
        Parts { pairs: self.pair.clone().into_inner(), line: self.line }
    }

    /// Every part that matched `rule`, however deep inside this one.
    pub fn within(&self, rule: Rule) -> impl Iterator<Item = Self> {
        let pairs = self.pair.clone().into_inner().flatten();
        pairs.filter(move |pair| pair.as_rule() == rule).map(|pair| Self { pair, line: self.line })
    }

    /// Its place, inside the quotes if it is a string.
    pub fn unquoted(&self) -> Span {
        let mut letters = self.pair.as_str().chars();
        if self.rule() == Rule::string {
            letters.next();
            letters.next_back();
        }
        self.line.locate(letters.as_str())
    }

    pub fn name(&self) -> Name {
        let span = self.unquoted();
        let word = match self.rule() {
            Rule::string => Word::new(span.text()),
            Rule::move_closer => Word::exact("move closer"),
            _ => Word::exact(&span.text().to_lowercase()),
        };
        Name { word, span }
    }

    pub fn field(&self) -> Field {
        let mut parts = self.parts();
        Field { owner: parts.need(Rule::owner).name(), member: parts.need(Rule::member).name() }
    }

    /// Strings on consecutive lines, joined into a paragraph.
    pub fn prose(&self) -> String {
        let pieces = self.parts().map(|string| string.unquoted().text().trim().to_owned());
        pieces.collect::<Vec<_>>().join(" ")
    }
}

impl<'a> Parts<'a> {
    /// Moves past the next part that matched `rule`. If there is none, stays where it is.
    pub fn seek(&mut self, rule: Rule) -> Option<Part<'a>> {
        let mut ahead = self.clone();
        let found = ahead.find(|part| part.rule() == rule)?;
        *self = ahead;
        Some(found)
    }

    /// As [`Self::seek`], for a part that the grammar demands.
    pub fn need(&mut self, rule: Rule) -> Part<'a> {
        self.seek(rule).expect("the grammar demands this part")
    }

    /// The very next part, which the grammar demands.
    pub fn first(&mut self) -> Part<'a> {
        self.next().expect("the grammar demands another part")
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.clone().seek(rule).is_some()
    }

    /// Every remaining part that matched one of `rules`.
    pub fn every(self, rules: &'static [Rule]) -> impl Iterator<Item = Part<'a>> {
        self.filter(move |part| rules.contains(&part.rule()))
    }

    pub fn names(self) -> Vec<Name> {
        self.every(&[Rule::name, Rule::string, Rule::move_closer]).map(|part| part.name()).collect()
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Part<'a>;

    fn next(&mut self) -> Option<Part<'a>> {
        Some(Part { pair: self.pairs.next()?, line: self.line })
    }
}

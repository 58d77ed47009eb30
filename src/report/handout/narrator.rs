//! Formulas and rules in a player's words:
//! `caster.level >= dc` is "your level is at least Turn DC".

use crate::base::{Word, list};
use crate::compile::Merged;
use crate::syntax::ast::{
    Body, Effect, EffectKind, Field, Formula, FormulaKind, Group, Members, Name, Operator, Verdict,
};

/// A name with spaces for its underscores.
pub fn plain(word: Word) -> String {
    if word == "hd" { "Hit Dice".to_owned() } else { word.as_str().replace('_', " ") }
}

/// Puts the parts of one rule set into words.
#[derive(Clone, Copy)]
pub struct Narrator<'a> {
    pub merged: &'a Merged<'a>,
    /// What to say for `original`.
    pub original: &'a str,
}

/// How tightly a formula's words hold together. A looser one inside a tighter takes brackets.
fn grip(formula: &Formula) -> u8 {
    match &*formula.kind {
        FormulaKind::If(..) => 0,
        FormulaKind::Binary(Operator::Or, ..) => 1,
        FormulaKind::Binary(Operator::And, ..) => 2,
        FormulaKind::Binary(Operator::Add | Operator::Subtract, ..) => 5,
        FormulaKind::Binary(Operator::Multiply | Operator::Divide, ..) => 6,
        FormulaKind::Binary(..) | FormulaKind::Carries { .. } | FormulaKind::Not(_) => 3,
        FormulaKind::Call { .. } => 4,
        _ => 7,
    }
}

fn sign(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "+",
        Operator::Subtract => "−",
        Operator::Multiply => "×",
        Operator::Divide => "÷",
        Operator::Less => "is less than",
        Operator::AtMost => "is at most",
        Operator::More => "is more than",
        Operator::AtLeast => "is at least",
        Operator::Is => "is",
        Operator::IsNot => "is not",
        Operator::And => "and",
        Operator::Or => "or",
    }
}

impl<'a> Narrator<'a> {
    fn is_defined(self, word: Word) -> bool {
        self.merged.definitions.contains_key(&word)
    }

    /// A definition by its card's label, if it has one.
    pub fn name(self, word: Word) -> String {
        match self.merged.cards.get(&word) {
            _ if word == "original" => self.original.to_owned(),
            Some((_, label)) => format!("the {label}"),
            None if self.is_defined(word) => format!("“{}”", plain(word)),
            None => plain(word),
        }
    }

    pub fn field(field: &Field) -> String {
        let member = plain(field.member.word);
        match field.owner.word.as_str() {
            "caster" => format!("your {member}"),
            "undead" => format!("the creature's {member}"),
            "this" => format!("this one's {member}"),
            _ => format!("the {member} of being {}", plain(field.owner.word)),
        }
    }

    /// The same, with what its names stand for in their place: all of it, or each factor.
    pub fn spelt_out(self, formula: &Formula) -> String {
        let formula = self.meaning(formula);
        let FormulaKind::Binary(Operator::Multiply, left, right) = &*formula.kind else {
            return self.formula(formula);
        };
        format!("{} × {}", self.term(self.meaning(left)), self.term(self.meaning(right)))
    }

    /// The formula that a name was last given. Anything else means itself.
    fn meaning<'f>(self, formula: &'f Formula) -> &'f Formula
    where
        'a: 'f,
    {
        let FormulaKind::Name(name) = &*formula.kind else { return formula };
        let versions = self.merged.definitions.get(&name.word).into_iter().flatten();
        match versions.filter_map(|version| version.item.body.as_ref()).next_back() {
            Some(Body::Formula(body)) => body,
            _ => formula,
        }
    }

    /// A formula as one term of a sum, in brackets if it needs them.
    pub fn term(self, formula: &Formula) -> String {
        self.within(formula, 6)
    }

    fn within(self, formula: &Formula, least: u8) -> String {
        let words = self.formula(formula);
        if grip(formula) < least { format!("({words})") } else { words }
    }

    pub fn formula(self, formula: &Formula) -> String {
        match &*formula.kind {
            FormulaKind::Literal(value) => value.to_string(),
            FormulaKind::Text(text) => text.text().to_owned(),
            FormulaKind::Name(name)
                if name.span.text().len() == 1 && !self.is_defined(name.word) =>
            {
                name.span.text().to_owned()
            }
            FormulaKind::Name(name) => self.name(name.word),
            FormulaKind::Field(field) => Self::field(field),
            FormulaKind::Carries { subject, outcome, by_caster } => {
                let who = if subject.word == "caster" { "you are" } else { "the creature is" };
                format!("{who} {}{}", plain(outcome.word), if *by_caster { " by you" } else { "" })
            }
            FormulaKind::Not(inner) if grip(inner) == 7 => format!("not {}", self.formula(inner)),
            FormulaKind::Not(inner) => format!("it is not so that {}", self.within(inner, 3)),
            FormulaKind::Negative(inner) => format!("−{}", self.within(inner, 7)),
            FormulaKind::Binary(operator, left, right) => {
                let own = grip(formula);
                format!(
                    "{} {} {}",
                    self.within(left, own),
                    sign(*operator),
                    self.within(right, own + 1)
                )
            }
            FormulaKind::If(test, yes, no) => {
                format!(
                    "{} if {}; otherwise {}",
                    self.within(yes, 1),
                    self.within(test, 1),
                    self.formula(no)
                )
            }
            FormulaKind::Call { name, arguments, group } => {
                self.call(name, arguments, group.as_ref())
            }
            FormulaKind::Lookup { table, keys } => {
                let keys: Vec<String> = keys.iter().map(|key| self.within(&key.1, 5)).collect();
                format!("the {} table's entry for {}", plain(table.word), keys.join(" and "))
            }
            FormulaKind::Dice { .. } => formula.span.text().to_owned(),
        }
    }

    fn call(self, name: &Name, arguments: &[Formula], group: Option<&Group>) -> String {
        let all: Vec<String> = arguments.iter().map(|argument| self.within(argument, 5)).collect();
        let among = group.map_or_else(String::new, |Group { members, filter }| {
            let who = match members {
                Members::Undead => "the undead",
                Members::Targets => "the targets",
                Members::Earlier => "those already tried",
            };
            filter
                .as_ref()
                .map_or(who.to_owned(), |test| format!("{who} where {}", self.within(test, 2)))
        });
        match (name.word.as_str(), &all[..]) {
            ("floor", [only]) => format!("{only} rounded down"),
            ("ceil", [only]) => format!("{only} rounded up"),
            ("round", [only]) => format!("{only} rounded"),
            ("abs", [only]) => format!("the size of {only}"),
            ("min", _) => format!("the lowest of {}", list(&all, "and")),
            ("max", _) => format!("the highest of {}", list(&all, "and")),
            ("clamp", [value, least, most]) => format!("{value} kept between {least} and {most}"),
            ("part", [cell, which]) => format!("part {which} of {cell}"),
            ("count", []) => format!("the number of {among}"),
            ("any", []) => format!("there are any of {among}"),
            ("all", [test]) => format!("{test} for all of {among}"),
            (fact, [value]) if group.is_some() => format!("the {fact} of {value} among {among}"),
            _ => format!("{} of {}", self.name(name.word), list(&all, "and")),
        }
    }

    /// What a rule does: `the creature is turned, and "cost" is spent from "power"`.
    pub fn verdict(self, verdict: &Verdict) -> String {
        let outcome = format!(
            "the creature is {}",
            verdict.outcome.as_ref().map_or("unaffected".into(), |it| self.formula(it))
        );
        if verdict.effects.is_empty() {
            return outcome;
        }
        format!("{outcome}, and {}", self.effects(&verdict.effects))
    }

    pub fn effects(self, effects: &[Effect]) -> String {
        let effect = |effect: &Effect| match &effect.kind {
            EffectKind::Spend { amount, up_to, from } => {
                let from: Vec<String> = from.iter().map(|account| self.formula(account)).collect();
                let most = if *up_to { "up to " } else { "" };
                format!("{most}{} is spent from {}", self.formula(amount), from.join(" and then "))
            }
            EffectKind::Set { stat, value } => {
                format!("{} becomes {}", self.formula(stat), self.formula(value))
            }
            EffectKind::Deal(amount, crate::compile::Owner::Undead) => {
                format!("it takes damage equal to {}", self.formula(amount))
            }
            EffectKind::Becomes(outcome) => format!("you become {}", plain(outcome.word)),
            _ => effect.span.text().to_owned(),
        };
        effects.iter().map(effect).collect::<Vec<_>>().join(", and ")
    }
}

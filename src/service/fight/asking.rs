//! An action that has stopped with a question, and the reading of its answer.

use std::sync::Arc;

use self_cell::self_cell;

use crate::base::dice::Hand;
use crate::base::{Number, Result, Span, Value, Word, near};
use crate::compile::{Domain, Ruleset};
use crate::engine::answers::{not_allowed, possible};
use crate::engine::attempt::{Attempting, Wanted};
use crate::engine::{OpenQuestion, Request, Stage};
use crate::input::{Encounter, reading};
use crate::play::Play;

self_cell!(
    /// An attempt, with the rules and the encounter that it borrows.
    pub struct Underway {
        owner: (Arc<Ruleset>, Encounter),
        #[not_covariant]
        dependent: Attempting,
    }
);

impl Underway {
    pub fn start(
        ruleset: &Arc<Ruleset>,
        play: &Play,
        request: &Request,
        real_dice: bool,
    ) -> Result<Self> {
        Self::try_new((Arc::clone(ruleset), play.encounter.clone()), |(ruleset, encounter)| {
            Attempting::new(ruleset, encounter, request, play.seed, real_dice)
        })
    }

    pub fn answer(&mut self, answer: Option<Value>) {
        self.with_dependent_mut(|_, attempting| attempting.answer(answer));
    }

    pub fn advance(&mut self) -> Result<Stage> {
        self.with_dependent_mut(|_, attempting| attempting.advance())
    }
}

/// The value that `typed` gives, if the question allows it.
pub fn read(question: &OpenQuestion, typed: &Span) -> Result<Value> {
    let value = value(question, typed.text());
    let refused = |allowed: &Domain| not_allowed(Word::exact(&question.name), typed, allowed);
    match &question.wanted {
        Wanted::Roll(dice) => {
            if Hand::read(typed.text()).is_some_and(|hand| hand.0.len() > 1) {
                return possible(&(Value::Word(Word::exact(typed.text())), typed.clone()), *dice);
            }
            let whole = Domain::Numbers { whole: true, least: None, most: None };
            let total = value.filter(|&total| whole.contains(total));
            possible(&(total.ok_or_else(|| refused(&whole))?, typed.clone()), *dice)
        }
        Wanted::Choice { options, .. } => {
            value.filter(|&value| options.contains(value)).ok_or_else(|| refused(options))
        }
    }
}

/// Whether `text` is meant as an answer, even a wrong or misspelt one.
pub fn is_answer(question: &OpenQuestion, text: &str) -> bool {
    let words = words(question).iter().map(Value::to_string);
    value(question, text).is_some() || Hand::read(text).is_some() || !near(text, words).is_empty()
}

/// One of the words on offer, the start of only one of them, or a number.
fn value(question: &OpenQuestion, text: &str) -> Option<Value> {
    let words = words(question);
    let start = text.to_lowercase();
    let begun: Vec<&Value> =
        words.iter().filter(|word| word.to_string().starts_with(&start)).collect();
    let only_begun = if let [only] = begun[..] { Some(*only) } else { None };
    reading::option(text, words).or(only_begun).or(Number::parse(text).map(Value::Number))
}

fn words(question: &OpenQuestion) -> &[Value] {
    match &question.wanted {
        Wanted::Choice { options: Domain::OneOf(words), .. } => words,
        _ => &[],
    }
}

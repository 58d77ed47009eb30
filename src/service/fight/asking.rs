//! An action that has stopped with a question, and the reading of its answer.

use std::sync::Arc;

use self_cell::self_cell;

use crate::base::Dice;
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
            if let Some(faces) = faces(typed.text()) {
                return possible(&(written(&faces, *dice), typed.clone()), *dice);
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
    let words = question.words.iter().map(Value::to_string);
    value(question, text).is_some() || faces(text).is_some() || !near(text, words).is_empty()
}

/// The faces in `3+4`, `3 4` or `3, 4`, if there are several.
fn faces(text: &str) -> Option<Vec<u32>> {
    let faces = text.split(['+', ',', ' ']).filter(|face| !face.is_empty());
    faces.map(|face| face.parse().ok()).collect::<Option<Vec<_>>>().filter(|all| all.len() > 1)
}

/// Some faces as a roll's value. Dice that explode show more faces than there are dice.
fn written(faces: &[u32], dice: Dice) -> Value {
    let are_added = dice.counted.is_none() && dice.kept == dice.count;
    let last_faces = faces.iter().filter(|face| (1..dice.sides).contains(face)).count();
    let top_faces = faces.iter().filter(|&&face| face == dice.sides).count();
    if dice.explodes
        && are_added
        && [last_faces, faces.len() - top_faces] == [dice.count as usize; 2]
    {
        return Value::whole(faces.iter().map(|&face| i64::from(face)).sum());
    }
    Value::Word(Word::exact(&faces.iter().map(u32::to_string).collect::<Vec<_>>().join("+")))
}

/// One of the words on offer, the start of only one of them, or a number.
fn value(question: &OpenQuestion, text: &str) -> Option<Value> {
    let words = &question.words;
    let start = text.to_lowercase();
    let begun: Vec<&Value> =
        words.iter().filter(|word| word.to_string().starts_with(&start)).collect();
    let only_begun = if let [only] = begun[..] { Some(*only) } else { None };
    reading::option(text, words).or(only_begun).or(Number::parse(text).map(Value::Number))
}

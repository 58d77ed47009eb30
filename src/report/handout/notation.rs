//! Sets the text of a formula or a line as a rulebook would print it.
//!
//! `floor(caster.level / 2) >= dc` becomes `(your level ÷ 2, rounded down) ≥ Turn DC`. It works on
//! tokens and knows no grammar, so whatever it has no better words for comes out as it was written.

use std::fmt::Display;

use crate::base::{Word, capitalised, list};
use crate::syntax::TokenKind;
use crate::syntax::tokens::{Token, code};

/// Runs of tokens, and what is printed for each. The first that fits is used.
const PHRASES: [(&[&str], &str); 28] = [
    (&["for", "each", "undead", "."], "for each "),
    (&["for", "each", "undead"], "for each creature"),
    (&["one", "undead", "."], "one "),
    (&["undead", "."], "its "),
    (&["undead", "is"], "it is"),
    (&["caster", "."], "your "),
    (&["caster", "is"], "you are"),
    (&["caster", "becomes"], "you become"),
    (&["caster"], "you"),
    (&["this", "."], "this one's "),
    (&["earlier"], "those already tried"),
    (&["original"], "the usual"),
    (&["when"], "if"),
    (&["else"], "otherwise"),
    (&["once"], "once for the whole attempt"),
    (&["default"], "usually"),
    (&["descending"], "(but highest first)"),
    (&["next", "turn"], "your next turn"),
    (&["move", "closer"], "your closing in on it"),
    (&["ends"], "replaces being"),
    (&["final"], "for good"),
    (&["."], " "),
    (&["*"], "×"),
    (&["-"], "−"),
    (&["<="], "≤"),
    (&[">="], "≥"),
    (&["=="], "="),
    (&["!="], "≠"),
];

/// The letters that say which dice count.
const KEEPING: [(&str, &str); 5] = [
    ("kh", "keep the highest"),
    ("kl", "keep the lowest"),
    ("dh", "drop the highest"),
    ("dl", "drop the lowest"),
    ("k", "keep the highest"),
];

/// A name with spaces for its underscores. A short word with no vowel is taken for initials.
pub fn plain(name: impl Display) -> String {
    let word = |word: &str| {
        let is_initials = matches!(word.len(), 2 | 3)
            && word.chars().all(|c| c.is_ascii_alphabetic() && !"aeiouy".contains(c));
        match word {
            "hd" | "HD" => "Hit Dice".to_owned(),
            _ if is_initials => word.to_uppercase(),
            _ => word.to_owned(),
        }
    };
    let words = name.to_string().split('_').map(word).collect::<Vec<_>>().join(" ");
    words.replace("hit dice", "Hit Dice")
}

/// The same, to begin a sentence or a heading.
pub fn titled(name: impl Display) -> String {
    capitalised(&plain(name))
}

/// `text` as a rulebook would print it. `named` may give something to print in a name's place.
pub fn typeset(text: &str, named: &mut dyn FnMut(Word) -> Option<String>) -> String {
    Typesetter { tokens: code(text).collect(), at: 0, named }.parts().join(", ")
}

/// A text, as far as it has been set.
struct Typesetter<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    named: &'a mut dyn FnMut(Word) -> Option<String>,
}

impl Typesetter<'_> {
    /// What stands between the commas, up to the closing bracket or the end.
    fn parts(&mut self) -> Vec<String> {
        let mut parts = Vec::new();
        let mut part = String::new();
        while let Some(&token) = self.tokens.get(self.at) {
            let is_spaced = self.tokens[..self.at].last().is_some_and(|last| {
                last.end() < token.start || last.text == "=" || token.text == "="
            });
            self.at += 1;
            match token.text {
                ")" | "]" => break,
                "," => parts.push(std::mem::take(&mut part)),
                _ => {
                    if is_spaced && !part.is_empty() {
                        part.push(' ');
                    }
                    part += &self.next(token, is_spaced);
                }
            }
        }
        parts.push(part);
        parts
    }

    /// Sets `token`, with whatever belongs to it.
    fn next(&mut self, token: Token, is_spaced: bool) -> String {
        let rest = &self.tokens[self.at - 1..];
        let fits = |run: &[&str]| {
            run.len() <= rest.len() && run.iter().zip(rest).all(|(word, it)| it.is_one_of(&[word]))
        };
        let is_stat = self.at > 1 && self.tokens[self.at - 2].text == ".";
        // An author's name can be spelt like a keyword.
        if let Some((run, words)) = PHRASES.iter().find(|(run, _)| fits(run))
            && !is_stat
            && (self.named)(Word::exact(&token.text.to_lowercase())).is_none()
        {
            self.at += run.len() - 1;
            return (*words).to_owned();
        }
        let opening = rest.get(1).filter(|next| next.start == token.end()).map(|next| next.text);
        match (token.kind, opening) {
            (TokenKind::Word, Some(":")) => {
                self.at += 1;
                String::new()
            }
            (TokenKind::Word, Some("[")) => {
                self.at += 1;
                let keys = list(self.parts(), "and");
                format!("the {} table's entry for {keys}", plain(token.text))
            }
            (TokenKind::Word, Some("(")) if token.text != "d" => self.call(token.text),
            (TokenKind::Word, _) if is_stat => plain(token.text),
            (TokenKind::Word, _) => self.name(token.text),
            (TokenKind::Dice, _) => dice(token.text),
            (TokenKind::Text, _) => token.text.trim_matches(['"', '“', '”']).to_owned(),
            _ if token.text == "(" => self.bracketed(),
            _ if token.text == "/" && is_spaced => "÷".to_owned(),
            _ => token.text.to_owned(),
        }
    }

    fn bracketed(&mut self) -> String {
        let is_first = self.at == 1;
        let inside = self.parts().join(", ");
        let bare = unbracketed(&inside);
        match self.tokens[self.at..] {
            _ if inside.chars().all(char::is_numeric) => inside,
            // A count of dice, which has brackets of its own.
            [die] if is_first && is_dice(die.text) && bare.contains('(') => {
                self.at += 1;
                format!("as many {} as {bare}", dice(die.text))
            }
            _ => format!("({bare})"),
        }
    }

    fn name(&mut self, name: &str) -> String {
        let named = (self.named)(Word::exact(&name.to_lowercase()));
        named.unwrap_or_else(|| if is_dice(name) { dice(name) } else { plain(name) })
    }

    fn call(&mut self, function: &str) -> String {
        let is_first = self.at == 1 || self.tokens[self.at - 2].text == "=";
        self.at += 1;
        let values = self.parts();
        let is_all = is_first && self.at == self.tokens.len();
        let is_number = |value: &str| value.chars().all(char::is_numeric);
        let in_all =
            |value: &str| if is_all && value.contains(['+', '−']) { " in all" } else { "" };
        let (value, aside) = match (function.to_lowercase().as_str(), &values[..]) {
            ("floor", [value]) => (value, "rounded down".to_owned()),
            ("ceil", [value]) => (value, "rounded up".to_owned()),
            ("round", [value]) => (value, "rounded".to_owned()),
            ("max", [least, value] | [value, least]) if is_number(least) => {
                (value, format!("at least {least}{}", in_all(value)))
            }
            ("min", [most, value] | [value, most]) if is_number(most) => {
                (value, format!("at most {most}{}", in_all(value)))
            }
            ("clamp", [value, least, most]) => (value, format!("kept from {least} to {most}")),
            ("max", _) => return format!("the highest of ({})", values.join(", ")),
            ("min", _) => return format!("the lowest of ({})", values.join(", ")),
            (_, [stat]) if is_one_stat(stat) => return format!("{stat} {}", self.name(function)),
            _ => return format!("{}({})", self.name(function), values.join(", ")),
        };
        if is_all { format!("{value} ({aside})") } else { format!("({value}, {aside})") }
    }
}

/// Whether it is like `your charisma`, which a function's name can follow.
fn is_one_stat(words: &str) -> bool {
    matches!(words.split(' ').collect::<Vec<_>>()[..], ["your" | "its", _])
}

/// Dice, with the letters after them spelt out.
pub fn dice(text: &str) -> String {
    let text = text.to_lowercase().replace("ro", " reroll ").replace("cs", " count ");
    let Some((sign, words)) = KEEPING.iter().find(|(sign, _)| text.contains(sign)) else {
        return text;
    };
    let (dice, kept) = text.split_once(sign).unwrap_or_default();
    let kept = if matches!(kept, "" | "1") { String::new() } else { format!(" {kept}") };
    format!("{dice} ({words}{kept})")
}

fn is_dice(word: &str) -> bool {
    word.strip_prefix(['d', 'D']).is_some_and(|sides| sides.starts_with(char::is_numeric))
}

/// A formula without any brackets that go around all of it.
pub fn unbracketed(formula: &str) -> &str {
    let mut depth = 0;
    let closing = formula.find(|sign| {
        depth += i32::from(sign == '(') - i32::from(sign == ')');
        depth == 0
    });
    match closing {
        Some(at) if at > 0 && at + 1 == formula.len() => unbracketed(formula[1..at].trim()),
        _ => formula,
    }
}

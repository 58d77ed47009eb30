//! The items in a text that lists things, such as `Con +7, Wis +8` or a paragraph of traits.
//!
//! 1. Punctuation parts items, and so does `and` between single words or beside a number.
//! 2. An item is a name and its number, either way round, or else a name alone, which holds yes.
//!    Each number ends an item, so `Fort 1 Will 9` is two.
//! 3. A remark in brackets is apart from its item, unless it is only its number.
//! 4. Numbers with no names are `1 of 3` and so on.

use crate::base::{Value, as_typed};
use crate::input::reading;
use crate::syntax::tokens::is_one_of;

/// Takes each item's name and its value.
pub type ItemSink<'a> = dyn FnMut(&str, &str) + 'a;

const PUNCTUATION: [char; 8] = [',', ';', '.', '|', '\n', '<', '>', '*'];
/// The full stop after one of these ends nothing.
const ABBREVIATIONS: [&str; 4] = ["vs", "res", "resist", "adv"];
const SIGNS: [char; 2] = ['+', '-'];
/// In a sentence, only so many words before a bonus can be its name.
const NAME_WORDS: usize = 4;
/// A longer row of bare numbers is no set of scores or saves.
const MOST_SCORES: usize = 12;

pub fn each(text: &str, give: &mut ItemSink) {
    let before_remark = as_typed(text.split('(').next().unwrap_or_default());
    let bare = before_remark.split(['/', ',', ';', ' ']).filter(|word| !word.is_empty());
    if bare.clone().all(|word| word == "-" || is_number(word)) {
        let count = bare.clone().count();
        let numbers = (1..).zip(bare).filter(|_| (2..=MOST_SCORES).contains(&count));
        numbers.for_each(|(nth, number)| give(&format!("{nth} of {count}"), number));
    }
    for piece in pieces(text).filter(|piece| piece.contains(char::is_alphabetic)) {
        let piece = as_typed(piece);
        let mut parts = piece.trim_start_matches("- ").split('(');
        let mut plain = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (remark, after) = part.split_once(')').unwrap_or((part, ""));
            match daily(remark).map_or(remark, |(_, uses)| uses) {
                value if is_number(value) || is_denial(value) => plain.extend([": ", value]),
                // A bonus in a remark may be another creature's, so it is named apart.
                _ if remark.contains('+') => conjoined(remark, &mut |name, value| {
                    give(&format!("remark: {name}"), value);
                }),
                _ => {}
            }
            plain += after;
        }
        conjoined(&plain, give);
        // A sentence may need its remark, as in `it is turned (as a ghoul)`.
        if piece.contains('(') && !piece.contains(|c: char| c.is_ascii_digit()) {
            give(&piece, "yes");
        }
    }
}

fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let is_end = |&at: &usize| {
        let word = || text[..at].rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        !(text[at..].starts_with('.') && is_one_of(word(), &ABBREVIATIONS))
    };
    let ends = text.match_indices(PUNCTUATION).map(|(at, _)| at).filter(is_end);
    ends.chain([text.len()])
        .scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]))
}

/// The name and the number in `Shriek (3/Day)`.
pub fn daily(text: &str) -> Option<(&str, &str)> {
    let (before, after) = text.split_once('/')?;
    let name = before.trim_end_matches(|c: char| c.is_ascii_digit());
    (is_daily(after) && name.len() < before.len())
        .then(|| (name.trim_end_matches([' ', '(']), &before[name.len()..]))
}

fn conjoined(piece: &str, give: &mut ItemSink) {
    let piece = piece.trim().trim_start_matches("and ");
    let parts = piece.split(" and ").flat_map(|part| part.split('&')).map(str::trim);
    let words = parts.clone().flat_map(|part| part.split('/')).map(str::trim);
    if piece.contains(|c: char| c.is_ascii_digit()) {
        parts.for_each(|part| numbered(part, give));
    } else if words.clone().all(|word| !word.contains(' ')) {
        words.for_each(|word| named(word, "yes", give));
    } else {
        numbered(piece, give);
    }
}

fn numbered(part: &str, give: &mut ItemSink) {
    let Some(first) = Figure::first(part) else { return named(part, "yes", give) };
    let is_number_first = first.before.is_empty();
    let mut next = Some(first);
    while let Some(figure) = next {
        next = Figure::first(figure.after());
        let following = next.map_or(figure.after(), |next| next.before);
        if is_number_first {
            named(following, figure.number(), give);
            continue;
        }
        // Words after a bonus may limit it, as in `+4 against level 5 clerics`, so they stay in
        // its value, which no stat can then be.
        let is_limited = next.map_or(following.contains(char::is_alphabetic), |next| {
            figure.is_bonus() && !next.is_bonus() && next.number() != "0"
        });
        let value = if is_limited {
            &figure.rest[..figure.length + following.len()]
        } else {
            figure.number()
        };
        named(figure.name(), value.trim(), give);
        if next.is_none() {
            named(following, if figure.is_bonus() { value } else { "yes" }, give);
        }
    }
}

/// What follows a colon or a dash describes what comes before, unless it denies it.
fn named(name: &str, value: &str, give: &mut ItemSink) {
    let parts = name.split(':').flat_map(|part| part.split(" - "));
    let mut parts =
        parts.map(|it| it.trim_matches([' ', '/'])).filter(|it| !it.is_empty()).peekable();
    while let Some(part) = parts.next() {
        let denial = parts.next_if(|word| is_denial(word));
        give(part, denial.unwrap_or(if parts.peek().is_some() { "yes" } else { value }));
    }
}

/// A number in a text, or the dash that stands in place of one.
#[derive(Clone, Copy)]
struct Figure<'t> {
    before: &'t str,
    /// The text from the number on.
    rest: &'t str,
    length: usize,
}

impl<'t> Figure<'t> {
    fn first(text: &'t str) -> Option<Self> {
        let is_digit = |c: char| c.is_ascii_digit();
        let after_word = text.trim_start().trim_start_matches(|c| c != ' ' && !is_digit(c));
        // In `Will - 9`, the dash only parts the name from its number.
        let stands_alone = |rest: &str| {
            rest.strip_prefix(' ')
                .map_or(rest.is_empty(), |next| next.starts_with(char::is_alphabetic))
        };
        let start = match after_word.strip_prefix(" -") {
            Some(rest) if stands_alone(rest) => text.len() - rest.len() - 1,
            _ => text[..text.find(is_digit)?].trim_end_matches(SIGNS).len(),
        };
        let (before, rest) = text.split_at(start);
        // In `+1/Ref`, the slash parts two items.
        let ends = |&(at, sign): &(usize, &str)| {
            let after = &rest[at + 1..];
            sign == " " || (after.starts_with(char::is_alphabetic) && !is_daily(after))
        };
        let length = rest.match_indices([' ', '/']).find(ends).map_or(rest.len(), |end| end.0);
        Some(Self { before, rest, length })
    }

    fn number(self) -> &'t str {
        let written = &self.rest[..self.length];
        daily(written).map_or(written, |(_, uses)| uses)
    }

    fn after(self) -> &'t str {
        &self.rest[self.length..]
    }

    fn is_bonus(self) -> bool {
        self.length > 1 && self.rest.starts_with(SIGNS)
    }

    fn name(self) -> &'t str {
        let name = self.before.trim_end();
        let start = name.rmatch_indices(' ').nth(NAME_WORDS - 1).filter(|_| self.is_bonus());
        &name[start.map_or(0, |(at, _)| at)..]
    }
}

fn is_denial(word: &str) -> bool {
    word == "-" || reading::option(word, &[Value::NO, Value::None]).is_some()
}

fn is_daily(unit: &str) -> bool {
    unit.get(..3).is_some_and(|unit| unit.eq_ignore_ascii_case("day"))
}

fn is_number(word: &str) -> bool {
    word.trim_start_matches(SIGNS).parse::<u32>().is_ok()
}

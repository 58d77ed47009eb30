//! Small helpers for reading what people type and for writing sentences back to them.

use std::borrow::Cow;
use std::fmt::Display;

/// Whether `c` is a hyphen, a minus sign or one of the dashes that books print.
pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

/// Trims `text`, and turns typeset dashes and spaces into the ones on a keyboard.
pub fn as_typed(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    if text.is_ascii() {
        return text.into();
    }
    let plain = |c: char| match c {
        c if is_dash(c) => '-',
        c if c.is_whitespace() => ' ',
        '\u{2044}' => '/',
        c => c,
    };
    text.chars().map(plain).collect()
}

/// The form in which names are compared: `Hit Dice` and `hit-dice` are both `hit_dice`.
pub fn normalise(text: &str) -> String {
    let mut name = String::with_capacity(text.len());
    let mut follows_gap = false;
    for c in text.chars() {
        let is_plain = c.is_ascii_alphanumeric();
        if !is_plain && (c.is_whitespace() || is_dash(c) || "_.,:;()'’\"“”".contains(c)) {
            follows_gap = !name.is_empty();
            continue;
        }
        if std::mem::take(&mut follows_gap) {
            name.push('_');
        }
        if is_plain { name.push(c.to_ascii_lowercase()) } else { name.extend(c.to_lowercase()) }
    }
    name
}

/// The runs of letters, digits and underscores in `text`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// `text` with each run of blanks and line ends as one space.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
    }
    line
}

/// Whether a terminal would obey `c` instead of showing it.
pub fn is_command(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A user's text on one line, with nothing in it that a terminal would obey.
pub fn harmless(text: &str) -> String {
    let shown = |c| match c {
        '\n' | '\t' => ' ',
        c if is_command(c) => '\u{fffd}',
        c => c,
    };
    text.chars().map(shown).collect()
}

/// The candidates that `word` could be a slip for, nearest first.
pub fn near<S: AsRef<str> + Clone>(word: &str, candidates: impl IntoIterator<Item = S>) -> Vec<S> {
    let candidates: Vec<S> = candidates.into_iter().collect();
    let places = places_near(word, &candidates.iter().map(S::as_ref).collect::<Vec<_>>());
    places.into_iter().map(|place| candidates[place].clone()).collect()
}

/// Apart from [`near`], so that it is compiled once and not for each of its many callers.
fn places_near(word: &str, candidates: &[&str]) -> Vec<usize> {
    let word = word.to_lowercase();
    let allowed = (word.chars().count() / 3).clamp(1, 3);
    let mut found = Vec::new();
    for (place, candidate) in candidates.iter().enumerate() {
        if word.len() < 100 && candidate.len().abs_diff(word.len()) <= 3 {
            found.push((strsim::osa_distance(&word, &candidate.to_lowercase()), candidate, place));
        }
    }
    found.retain(|&(distance, ..)| distance <= allowed);
    found.sort_unstable();
    found.dedup_by_key(|&mut (_, candidate, _)| candidate);
    found.into_iter().map(|(.., place)| place).collect()
}

/// Joins items as a sentence does: `a, b or c`. A long list is cut short.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>, last_word: &str) -> String {
    const MOST: usize = 16;
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(MOST).map(|item| item.to_string()).collect();
    let last = match items.count() {
        0 => shown.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    if shown.is_empty() { last } else { format!("{} {last_word} {last}", shown.join(", ")) }
}

/// As [`list`], with each item in backticks.
pub fn quoted<T: Display>(items: impl IntoIterator<Item = T>, last_word: &str) -> String {
    list(items.into_iter().map(|item| format!("`{item}`")), last_word)
}

/// `text` with a capital first letter.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A name in the rules as a person would write it: `hit_dice` is `hit dice`.
pub fn spaced(name: impl Display) -> String {
    name.to_string().replace('_', " ")
}

/// `1 round`, `2 rounds`.
pub fn plural(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// `10,000`.
pub fn with_commas(count: impl Display) -> String {
    let mut digits = count.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// Pads each cell to the width of its column, on the left where `right` says so.
pub fn align(rows: &[Vec<String>], right: impl Fn(usize) -> bool) -> Vec<Vec<String>> {
    use unicode_width::UnicodeWidthStr;
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        widths[column] = widths[column].max(cell.width());
    }
    let pad = |(column, cell): (usize, &String)| {
        // One very long cell would otherwise widen every row.
        let padding = " ".repeat(widths[column].min(200).saturating_sub(cell.width()));
        if right(column) { padding + cell } else { cell.clone() + &padding }
    };
    rows.iter().map(|row| row.iter().enumerate().map(pad).collect()).collect()
}

/// Rows as the lines of a table with pipes.
pub fn pipe_rows(rows: &[Vec<String>]) -> Vec<String> {
    align(rows, |_| false).iter().map(|row| format!("| {} |", row.join(" | "))).collect()
}

/// A chance as a percentage, which is 0% or 100% only if it is exactly that.
pub fn percent(chance: f64) -> String {
    match chance * 100.0 {
        small if small > 0.0 && small < 0.005 => "<0.01%".to_owned(),
        large if (99.995..100.0 - 1e-10).contains(&large) => ">99.99%".to_owned(),
        percent => format!("{}%", decimal(percent)),
    }
}

/// A number to two places, without trailing zeros.
pub fn decimal(number: f64) -> String {
    // The nudge rounds a half upward even if the float fell just short of it.
    format!("{:.2}", number + 1e-9).trim_end_matches('0').trim_end_matches('.').to_owned()
}

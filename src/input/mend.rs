//! Rewrites TOML as people type it into TOML as it is specified.
//!
//! `Hit Dice = 4+1` becomes `"Hit Dice" = "4+1"`. Whatever is valid already keeps its meaning, and
//! whatever is unclear is left for the parser to refuse.

use std::ops::Range;

use toml::de::DeValue;

use crate::base::limits;
use crate::base::text::normalise;

/// The headings that can be repeated, with one pair of brackets or with two.
pub const LISTS: [&str; 7] =
    ["caster", "casters", "undead", "monster", "monsters", "creature", "creatures"];

const DOUBLE_QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];
const SINGLE_QUOTES: [char; 3] = ['\'', '‘', '’'];

/// The new text, and the way back from it to the user's.
pub struct Mended {
    pub text: String,
    /// Each stretch of the new text that differs, and the stretch that it replaced.
    edits: Vec<(Range<usize>, Range<usize>)>,
}

impl Mended {
    pub fn new(text: &str) -> Self {
        let mended = Self { text: String::with_capacity(text.len()), edits: Vec::new() };
        let mut mender = Mender { text, at: 0, copied: 0, mended };
        while mender.at < text.len() {
            mender.line();
        }
        mender.mended.text += &text[mender.copied..];
        mender.mended
    }

    /// Where an offset in the new text lies in the user's.
    pub fn original(&self, offset: usize) -> usize {
        match self.edits[..self.edits.partition_point(|(new, _)| new.start <= offset)].last() {
            None => offset,
            Some((new, old)) if offset < new.end => old.start,
            Some((new, old)) => old.end + offset - new.end,
        }
    }
}

struct Mender<'a> {
    text: &'a str,
    at: usize,
    /// How much of `text` the new text accounts for.
    copied: usize,
    mended: Mended,
}

fn is_space(c: char) -> bool {
    (c.is_whitespace() && c != '\n') || c == '\u{200b}'
}

fn in_quotes(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl<'a> Mender<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// What comes before the first of `stops` on this line, without spaces at its end.
    fn until(&self, stops: &[char]) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| c == '\n' || stops.contains(&c)).unwrap_or(rest.len());
        rest[..length].trim_end_matches(is_space)
    }

    /// Puts `new` in place of the next `length` bytes.
    fn replace(&mut self, length: usize, new: &str) {
        let Mended { text, edits } = &mut self.mended;
        *text += &self.text[self.copied..self.at];
        edits.push((text.len()..text.len() + new.len(), self.at..self.at + length));
        *text += new;
        self.at += length;
        self.copied = self.at;
    }

    fn take(&mut self, sign: char) -> bool {
        let found = self.rest().starts_with(sign);
        self.at += if found { sign.len_utf8() } else { 0 };
        found
    }

    fn spaces(&mut self) {
        let rest = self.rest();
        let spaces = &rest[..rest.len() - rest.trim_start_matches(is_space).len()];
        if spaces.is_ascii() {
            self.at += spaces.len();
        } else {
            self.replace(spaces.len(), " ");
        }
    }

    fn rest_of_line(&mut self) {
        self.at += self.rest().find('\n').map_or(self.rest().len(), |at| at + 1);
    }

    /// Spaces, comments and line ends.
    fn gaps(&mut self) {
        self.spaces();
        while self.rest().starts_with(['#', '\n']) {
            self.rest_of_line();
            self.spaces();
        }
    }

    fn line(&mut self) {
        self.gaps();
        if self.rest().starts_with('[') {
            self.heading();
        } else {
            self.pair(0);
        }
        self.spaces();
        self.rest_of_line();
    }

    fn heading(&mut self) {
        let heading = self.until(&['#']);
        let name = normalise(heading.trim_matches(['[', ']']));
        if heading.ends_with(']') && LISTS.contains(&name.as_str()) {
            let name = heading.trim_matches(|c: char| !c.is_alphabetic());
            return self.replace(heading.len(), &format!("[[{name}]]"));
        }
        while self.take('[') {}
        self.key(&['.', ']']);
        while self.take(']') {}
    }

    fn key(&mut self, stops: &[char]) {
        loop {
            self.spaces();
            if !self.string() {
                if quotes_opening(self.rest()).is_some() {
                    return;
                }
                let mut word = self.until(stops);
                // The dot of an abbreviation, as in `Turn Res. = 2`.
                let dotted = self.rest()[word.len()..].strip_prefix('.');
                if dotted.is_some_and(|rest| rest.trim_start_matches(is_space).starts_with('=')) {
                    word = &self.rest()[..=word.len()];
                }
                if word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-') {
                    self.at += word.len();
                } else {
                    self.replace(word.len(), &in_quotes(word));
                }
            }
            self.spaces();
            if !self.take('.') {
                return;
            }
        }
    }

    /// Reads `key = value`, or `key: value`. Gives whether it was one.
    fn pair(&mut self, depth: usize) -> bool {
        let equals =
            self.rest()[self.until(&['=', '#', ',', '}']).len()..].trim_start_matches(is_space);
        let sign = if equals.starts_with('=') { '=' } else { ':' };
        self.key(&['.', '=', sign, '#', ',', '}']);
        if self.rest().starts_with(':') {
            self.replace(1, " =");
        } else if !self.take('=') {
            return false;
        }
        self.spaces();
        self.value(depth)
    }

    fn value(&mut self, depth: usize) -> bool {
        if depth > limits::NESTING {
            return false;
        }
        if self.take('[') {
            return self.items(']', |mender| mender.value(depth + 1));
        }
        if self.take('{') {
            return self.items('}', |mender| mender.pair(depth + 1));
        }
        if self.string() {
            return true;
        }
        let bare = self.until(if depth == 0 { &['#'] } else { &['#', ',', ']', '}'] });
        // An open quote, or a second key on the line, is a mistake and not a text.
        if bare.is_empty() || bare.contains('=') || quotes_opening(bare).is_some() {
            return false;
        }
        if DeValue::parse(bare).is_ok() {
            self.at += bare.len();
        } else {
            self.replace(bare.len(), &in_quotes(bare));
        }
        true
    }

    fn items(&mut self, close: char, mut item: impl FnMut(&mut Self) -> bool) -> bool {
        loop {
            self.gaps();
            if self.take(close) {
                return true;
            }
            if !item(self) {
                return false;
            }
            self.gaps();
            if !self.take(',') {
                return self.take(close);
            }
        }
    }

    /// Reads a text in any sort of quotes, if one comes next and is closed.
    fn string(&mut self) -> bool {
        let rest = self.rest();
        let Some(quotes) = quotes_opening(rest) else { return false };
        if let Some(length) = plain_string(rest) {
            self.at += length;
            return true;
        }
        let start = rest.ceil_char_boundary(1);
        // An apostrophe has a letter after it.
        let mut ends = rest[start..].char_indices().take_while(|&(_, c)| c != '\n');
        let closes = |&(at, c): &(usize, char)| {
            quotes.contains(&c)
                && !rest[start + at + c.len_utf8()..].starts_with(char::is_alphabetic)
        };
        let Some((length, quote)) = ends.find(closes) else { return false };
        self.replace(start + length + quote.len_utf8(), &in_quotes(&rest[start..start + length]));
        true
    }
}

fn quotes_opening(text: &str) -> Option<&'static [char]> {
    [&DOUBLE_QUOTES[..], &SINGLE_QUOTES].into_iter().find(|quotes| text.starts_with(*quotes))
}

/// The length of the string that begins `text`, if it is closed as TOML wants.
fn plain_string(text: &str) -> Option<usize> {
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| text.starts_with(quote))?;
    let mut bytes = text.bytes().enumerate().skip(quote.len());
    while let Some((at, byte)) = bytes.next() {
        if byte == b'\\' && quote.starts_with('"') {
            bytes.next();
        } else if byte == b'\n' && quote.len() == 1 {
            return None;
        } else if text.as_bytes()[at..].starts_with(quote.as_bytes()) {
            return Some(at + quote.len());
        }
    }
    // A long string that is never closed takes the rest of the file.
    (quote.len() > 1).then_some(text.len())
}

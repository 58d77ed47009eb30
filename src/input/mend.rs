//! Rewrites TOML as people type it into TOML as it is specified.
//!
//! `Hit Dice = 4+1` becomes `"Hit Dice" = "4+1"`. What is valid keeps its meaning, and what is
//! unclear is refused. So is a file that would take the parser too much memory.

use std::ops::Range;
use std::sync::Arc;

use toml::de::DeValue;

use super::reading::{is_quote, quotation};
use crate::base::{Code, Diagnostic, Fuel, Result, Source, Span, limits};

/// The headings that can be repeated, with one pair of brackets or with two.
pub const LISTS: [&str; 7] =
    ["caster", "casters", "undead", "monster", "monsters", "creature", "creatures"];

/// The memory that parsing one file may take, and about what each of its parts takes.
const BUDGET_BYTES: u64 = 220 << 20;
const LINE_BYTES: u64 = 150;
const KEY_BYTES: u64 = 300;
const VALUE_BYTES: u64 = 300;
const TABLE_BYTES: u64 = 1_200;

/// The new text, and the way back from it to the user's.
#[derive(Default)]
pub struct Mended {
    pub text: String,
    edits: Vec<Replacement>,
}

/// A stretch of the new text, and the stretch of the user's that it replaced.
struct Replacement {
    new: Range<usize>,
    old: Range<usize>,
}

impl Mended {
    pub fn new(source: &Arc<Source>) -> Result<Self> {
        let fuel = Fuel::new(BUDGET_BYTES);
        let mut mender = Mender { source, rest: source.text(), mended: Self::default(), fuel };
        mender.mended.text.reserve(source.text().len());
        let headings: Vec<&str> = source.text().lines().filter_map(list_heading).collect();
        let is_repeated =
            |name: &&str| headings.iter().filter(|heading| *heading == name).count() > 1;
        let repeated: Vec<&str> = LISTS.into_iter().filter(is_repeated).collect();
        while !mender.gaps()?.is_empty() {
            mender.line(&repeated)?;
        }
        Ok(mender.mended)
    }

    /// Where an offset in the new text lies in the user's.
    pub fn original(&self, offset: usize) -> usize {
        match self.edits[..self.edits.partition_point(|edit| edit.new.start <= offset)].last() {
            None => offset,
            Some(edit) if offset < edit.new.end => edit.old.start,
            Some(edit) => edit.old.end + offset - edit.new.end,
        }
    }
}

/// The problem with a line that cannot be read, in a game master's words.
pub fn unreadable(span: &Span, label: &str, help: &str) -> Diagnostic {
    Diagnostic::error(Code::BadToml, "this line cannot be read").at(span, label).help(help)
}

/// The one of [`LISTS`] that `line` is the heading of.
fn list_heading(line: &str) -> Option<&'static str> {
    let (name, _) = line.trim_start_matches(is_space).strip_prefix('[')?.split_once(']')?;
    let name = name.trim_matches(|c| c == '[' || is_space(c) || is_quote(c));
    LISTS.into_iter().find(|list| list.eq_ignore_ascii_case(name))
}

/// The first line of `text`, if it is like `hd = 2` or `name = "Ghoul"`. Most need no more thought.
fn plain_pair(text: &str) -> Option<&str> {
    let key = text.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_')?;
    let value = text[key..].strip_prefix(" = ").filter(|_| key > 0)?.split_once('\n')?.0;
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
    let is_valid = match value.as_bytes() {
        [b'0'] => true,
        [b'1'..=b'9', rest @ ..] => rest.len() < 9 && rest.iter().all(u8::is_ascii_digit),
        [b'"', inner @ .., b'"'] => inner.iter().all(is_plain),
        _ => false,
    };
    is_valid.then(|| &text[..key + " = \n".len() + value.len()])
}

fn is_space(c: char) -> bool {
    (c.is_whitespace() && c != '\n') || c == '\u{200b}'
}

/// Goes once through the user's text, copying or replacing each part.
struct Mender<'a> {
    source: &'a Arc<Source>,
    rest: &'a str,
    mended: Mended,
    fuel: Fuel,
}

impl<'a> Mender<'a> {
    fn line(&mut self, repeated: &[&str]) -> Result<()> {
        if let Some(pair) = plain_pair(self.rest) {
            self.charge(LINE_BYTES + KEY_BYTES + VALUE_BYTES)?;
            self.keep(pair);
            return Ok(());
        }
        let line = self.until(b"#");
        if line.starts_with("```") {
            return self
                .refuse("this came from a page of Markdown", "take out the lines of backticks");
        } else if line.ends_with(']')
            && list_heading(line).is_some_and(|name| repeated.contains(&name))
        {
            self.charge(KEY_BYTES + TABLE_BYTES)?;
            self.replace(line, &format!("[[{}]]", line.trim_matches(|c: char| !c.is_alphabetic())));
        } else if line.starts_with('[') {
            self.heading()?;
        } else {
            self.pair(0)?;
        }
        self.spaces();
        if self.until(b"#").is_empty() { Ok(()) } else { self.not_understood() }
    }

    fn heading(&mut self) -> Result<()> {
        self.charge(TABLE_BYTES)?;
        self.take("[");
        let close = if self.take("[") { "]]" } else { "]" };
        self.key(b".]")?;
        if self.take(close) && self.until(b"#").is_empty() {
            return Ok(());
        }
        self.refuse(
            "not a heading",
            "a heading stands alone on its line, as `[caster]` or `[[undead]]`",
        )
    }

    /// Reads `key = value`, or `key: value`.
    fn pair(&mut self, depth: usize) -> Result<()> {
        let after_key = &self.rest[self.until(b"=#,}").len()..];
        let has_equals = after_key.trim_start_matches(is_space).starts_with('=');
        self.key(if has_equals { b".=#,}" } else { b".=:#,}" })?;
        if self.rest.starts_with(':') {
            self.replace(":", " =");
        } else if !self.take("=") {
            return self.not_understood();
        }
        self.spaces();
        self.value(depth)
    }

    /// Reads names with dots between them.
    fn key(&mut self, stops: &[u8]) -> Result<()> {
        for _ in 0..limits::NESTING {
            self.charge(KEY_BYTES)?;
            self.spaces();
            let mut name = self.until(stops);
            // The dot of an abbreviation, as in `Turn Res. = 2`.
            let after_dot = self.rest[name.len()..].strip_prefix('.');
            if after_dot.is_some_and(|rest| rest.trim_start_matches(is_space).starts_with('=')) {
                name = &self.rest[..=name.len()];
            }
            if self.rest.starts_with(is_quote) {
                self.string()?;
            } else {
                self.quote_unless(
                    name,
                    name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)),
                );
            }
            self.spaces();
            if !self.take(".") {
                return Ok(());
            }
            self.charge(TABLE_BYTES)?;
        }
        self.too_deep()
    }

    fn value(&mut self, depth: usize) -> Result<()> {
        self.charge(VALUE_BYTES)?;
        if depth > limits::NESTING {
            return self.too_deep();
        } else if self.take("[") {
            return self.items("]", |mender| mender.value(depth + 1));
        } else if self.take("{") {
            return self.items("}", |mender| mender.pair(depth + 1));
        } else if self.rest.starts_with(is_quote) {
            return self.string();
        }
        let bare = self.until(if depth == 0 { b"#" } else { b"#,]}" });
        if bare.is_empty() {
            return self
                .refuse("a value is missing", "give one after the `=`, or take the line out");
        } else if bare.contains('=') {
            return self.not_understood();
        }
        let is_valid = bare.len() <= limits::NUMBER_BYTES && DeValue::parse(bare).is_ok();
        self.quote_unless(bare, is_valid);
        Ok(())
    }

    /// Reads items with commas between them, and the bracket that closes them.
    fn items(&mut self, close: &str, item: impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        self.charge(TABLE_BYTES)?;
        while !self.gaps()?.is_empty() && !self.rest.starts_with(close) {
            item(self)?;
            self.gaps()?;
            if !self.take(",") {
                break;
            }
        }
        if self.take(close) {
            return Ok(());
        }
        self.refuse("a bracket is not closed", "end a list with `]`, and a group of keys with `}`")
    }

    /// Reads a text in any sort of quotes.
    fn string(&mut self) -> Result<()> {
        let token = toml_parser::Source::new(self.rest).lex().next();
        let strict = &self.rest[..token.map_or(0, |token| token.span().end())];
        if DeValue::parse(strict).is_ok() {
            self.keep(strict);
        } else if strict.starts_with('"') && strict.ends_with('"') && strict.contains('\\') {
            let help = "write `/` in a path, or use single quotes";
            return self.refuse("`\\` is special in double quotes", help);
        } else if let Some(length) =
            quotation(self.rest).filter(|&end| !self.rest[..end].contains('\n'))
        {
            let loose = &self.rest[..length];
            let inner = &loose[loose.ceil_char_boundary(1)..loose.floor_char_boundary(length - 1)];
            self.replace(loose, &serde_json::Value::from(inner).to_string());
        } else {
            return self
                .refuse("a quote is not closed", "end the text with the quote that it began with");
        }
        Ok(())
    }

    /// Passes spaces, comments and line ends, and gives what follows.
    fn gaps(&mut self) -> Result<&'a str> {
        self.spaces();
        while self.rest.starts_with(['#', '\n']) {
            self.charge(LINE_BYTES)?;
            self.keep(self.rest.split_inclusive('\n').next().unwrap_or(""));
            self.spaces();
        }
        self.charge(0)?;
        Ok(self.rest)
    }

    fn spaces(&mut self) {
        let spaces = &self.rest[..self.rest.find(|c| !is_space(c)).unwrap_or(self.rest.len())];
        if spaces.is_ascii() { self.keep(spaces) } else { self.replace(spaces, " ") }
    }

    /// What comes before the first of `stops` on this line, without spaces at its end.
    fn until(&self, stops: &[u8]) -> &'a str {
        let is_stop =
            |byte: u8| byte == b'\n' || (byte.is_ascii_punctuation() && stops.contains(&byte));
        self.rest[..self.rest.bytes().position(is_stop).unwrap_or(self.rest.len())]
            .trim_end_matches(is_space)
    }

    /// Keeps `sign` if it comes next.
    fn take(&mut self, sign: &str) -> bool {
        let is_next = self.rest.starts_with(sign);
        if is_next {
            self.keep(sign);
        }
        is_next
    }

    fn keep(&mut self, next: &str) {
        self.mended.text += next;
        self.rest = &self.rest[next.len()..];
    }

    fn quote_unless(&mut self, next: &str, is_valid: bool) {
        if is_valid {
            self.keep(next);
        } else {
            self.replace(next, &serde_json::Value::from(next).to_string());
        }
    }

    fn replace(&mut self, next: &str, with: &str) {
        if next == with {
            return self.keep(next);
        }
        let old = self.source.text().len() - self.rest.len();
        let new = self.mended.text.len();
        let edit = Replacement { new: new..new + with.len(), old: old..old + next.len() };
        self.rest = &self.rest[next.len()..];
        // The next charge reports a file that this takes past the limit.
        if self.fuel.burn((size_of::<Replacement>() + 3 * with.len()) as u64).is_ok() {
            self.mended.edits.push(edit);
            self.mended.text += with;
        }
    }

    fn charge(&mut self, bytes: u64) -> Result<()> {
        if self.fuel.outlasts(bytes) {
            return Ok(());
        }
        let help = "give like creatures a `count`, or keep monsters in a CSV file";
        let problem =
            Diagnostic::past_limit("a TOML file", "about 300,000", "values", &self.here());
        Err(problem.help(help).into())
    }

    /// The next character, or the end of the line.
    fn here(&self) -> Span {
        let line = self.until(b"");
        Span::whole(self.source).locate(&line[..line.ceil_char_boundary(1)])
    }

    fn refuse(&self, label: &str, help: &str) -> Result<()> {
        Err(unreadable(&self.here(), label, help).into())
    }

    fn too_deep(&self) -> Result<()> {
        self.refuse("this is nested too deeply", "use fewer brackets and dots")
    }

    fn not_understood(&self) -> Result<()> {
        if self.until(b"#").contains('=') {
            return self.refuse(
                "a second `=` on this line",
                "put each `key = value` on a line of its own",
            );
        }
        self.refuse("not understood", "each line is `key = value`, and a note begins with `#`")
    }
}

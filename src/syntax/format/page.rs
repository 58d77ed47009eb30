//! Writes tokens out as lines.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

use super::tokens::{Kind, Token};
use crate::base::text::{align, pipe_rows};
use crate::syntax::Rule;

const INDENT: &str = "  ";

pub fn write(tokens: &[Token]) -> String {
    let mut page = Page::default();
    for (at, token) in tokens.iter().enumerate() {
        let (before, ahead) = tokens.split_at(at);
        match token.kind {
            Kind::Open => page.open(ahead),
            Kind::Close => page.in_block = false,
            Kind::Word(Rule::close | Rule::close_square, _) => page.brackets -= 1,
            _ => {}
        }
        match before.last() {
            Some(previous) if !page.breaks_between(previous, token) => {
                page.append(space(before, ahead));
            }
            previous => page.new_line(previous, token),
        }
        page.add(token);
    }
    page.finish()
}

#[derive(Default)]
struct Page {
    /// Each line, and the comment at its end.
    lines: Vec<(String, String)>,
    in_block: bool,
    /// Whether the latest block was written on one line.
    one_line: bool,
    /// How many brackets are open.
    brackets: usize,
    /// The rows of the latest block that are still to come, aligned.
    rows: std::vec::IntoIter<String>,
}

impl Page {
    /// Looks over the block whose `{` is the first of `ahead`.
    fn open(&mut self, ahead: &[Token]) {
        let length = ahead.iter().position(|token| token.kind == Kind::Close).unwrap_or(0);
        let block = &ahead[1..=length];
        self.one_line = block.iter().all(|token| token.breaks == 0 && token.kind != Kind::Comment);
        self.rows = table(block).into_iter();
    }

    fn breaks_between(&self, previous: &Token, token: &Token) -> bool {
        match (&previous.kind, &token.kind) {
            _ if token.breaks > 0 => true,
            (_, Kind::Comment) => false,
            (Kind::Open, _) | (_, Kind::Close) => !self.one_line,
            (Kind::Close, _) => true,
            _ => false,
        }
    }

    /// Starts a line for `token`, below a blank one if the author left any.
    fn new_line(&mut self, previous: Option<&Token>, token: &Token) {
        let inside = previous.is_some_and(|previous| previous.kind != Kind::Open);
        if token.breaks > 1 && inside && token.kind != Kind::Close {
            self.lines.push(Default::default());
        }
        let carried_on = match token.kind {
            Kind::Word(Rule::close | Rule::close_square, _) => self.brackets,
            _ if token.begins => 0,
            _ => self.brackets.max(1),
        };
        self.lines.push((INDENT.repeat(usize::from(self.in_block) + carried_on), String::new()));
    }

    fn append(&mut self, text: &str) {
        if let Some((line, _)) = self.lines.last_mut() {
            *line += text;
        }
    }

    fn add(&mut self, token: &Token) {
        let mut text = Cow::from(token.span.text());
        match (&token.kind, self.lines.last_mut()) {
            (Kind::Comment, Some((line, comment))) if !line.trim().is_empty() => {
                return *comment = text.into_owned();
            }
            (Kind::Row(_) | Kind::Ruler, _) => text = self.rows.next().map_or(text, Cow::from),
            (Kind::Open, _) => self.in_block = true,
            (Kind::Word(Rule::open | Rule::open_square, _), _) => self.brackets += 1,
            _ => {}
        }
        self.append(&text);
    }

    /// Joins the lines. Comments at the ends of neighbouring lines start in one column.
    fn finish(self) -> String {
        let mut text = String::new();
        for run in self.lines.chunk_by(|above, below| !above.1.is_empty() && !below.1.is_empty()) {
            let rows: Vec<_> = run.iter().map(|(line, _)| vec![line.clone()]).collect();
            for (line, (_, comment)) in align(&rows, |_| false).iter().zip(run) {
                text += format!("{}  {comment}", line[0]).trim_end();
                text.push('\n');
            }
        }
        text
    }
}

/// What goes between the last of `before` and the first of `ahead`, which share a line.
fn space(before: &[Token], ahead: &[Token]) -> &'static str {
    let (previous, token) = (&before[before.len() - 1], &ahead[0]);
    let (left, right, around) = match (&previous.kind, &token.kind) {
        (_, Kind::Comment) | (Kind::Open, Kind::Close) => return "",
        (Kind::Word(..), Kind::Word(..)) if token.begins => return "; ",
        (&Kind::Word(left, _), &Kind::Word(right, around)) => (left, right, around),
        _ => return " ",
    };
    // `kh` and `kl` are written against their dice, and `keep highest` is not.
    let short = |token: &Token| token.span.text().len() == 2;
    let tight = match (left, right) {
        (Rule::open | Rule::open_square | Rule::negative | Rule::positive | Rule::die, _)
        | (_, Rule::close | Rule::open_square | Rule::close_square | Rule::comma | Rule::colon)
        | (Rule::number | Rule::close | Rule::close_square, Rule::die) => true,
        (_, Rule::keep_highest | Rule::keep_lowest) => short(token),
        (Rule::keep_highest | Rule::keep_lowest, Rule::number | Rule::open) => short(previous),
        // `d (6)` calls a function, and `d(6)` is a die.
        (Rule::name, Rule::open) => {
            around != Rule::table && !previous.span.text().eq_ignore_ascii_case("d")
        }
        (Rule::number, Rule::over) => is_fraction(previous, ahead.get(1)),
        (Rule::over, Rule::number) => is_fraction(&before[before.len() - 2], Some(token)),
        _ => false,
    };
    if tight { "" } else { " " }
}

/// Whether two numbers were written as `1/2`, with only the stroke between them.
fn is_fraction(top: &Token, bottom: Option<&Token>) -> bool {
    let number = |token: &Token| matches!(token.kind, Kind::Word(Rule::number, _));
    bottom.is_some_and(|below| number(top) && number(below) && below.span.start == top.span.end + 1)
}

/// The text of each row and ruler in a block. A line of one cell is a title, and stays as it is.
fn table(block: &[Token]) -> Vec<String> {
    let cells = |token: &Token| match &token.kind {
        Kind::Row(cells) if cells.len() > 1 => Some(cells.clone()),
        _ => None,
    };
    let rows = pipe_rows(&block.iter().filter_map(cells).collect::<Vec<_>>());
    let widths: Vec<usize> = rows.first().map_or_else(Vec::new, |header| {
        header[1..].split_terminator('|').map(UnicodeWidthStr::width).collect()
    });
    let mut rows = rows.into_iter();
    let text = |token: &Token| match &token.kind {
        Kind::Row(cells) if cells.len() > 1 => rows.next(),
        Kind::Ruler => Some(ruler(token.span.text(), &widths)),
        Kind::Row(_) => Some(token.span.text().trim_end().to_owned()),
        _ => None,
    };
    block.iter().filter_map(text).collect()
}

/// Markdown's row of dashes, stretched to the columns. Its colons stay.
fn ruler(text: &str, widths: &[usize]) -> String {
    let marks: Vec<&str> = text.trim().trim_matches('|').split('|').map(str::trim).collect();
    if marks.len() != widths.len() || !(text.contains("--") || text.contains(':')) {
        return text.trim_end().to_owned();
    }
    let end = |colon: bool| if colon { ':' } else { '-' };
    let columns = marks.iter().zip(widths).map(|(mark, width)| {
        let dashes = "-".repeat(width.saturating_sub(2));
        format!("{}{dashes}{}|", end(mark.starts_with(':')), end(mark.ends_with(':')))
    });
    format!("|{}", columns.collect::<String>())
}

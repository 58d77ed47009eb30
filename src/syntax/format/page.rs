//! Writes tokens out as lines.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

use crate::base::{align, pipe_rows};
use crate::syntax::{FileToken, Rule, TokenRole};

pub const INDENT: &str = "  ";

pub fn write(tokens: &[FileToken]) -> String {
    let mut page = TidyPage::default();
    for (at, token) in tokens.iter().enumerate() {
        let (before, ahead) = tokens.split_at(at);
        match token.role {
            TokenRole::Open => page.open(ahead),
            TokenRole::Close => page.in_block = false,
            TokenRole::Parsed(Rule::close | Rule::close_square, _) => page.brackets -= 1,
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

/// A line of the output, and the comment at its end.
#[derive(Default)]
struct TidyLine {
    code: String,
    comment: String,
}

/// The output so far.
#[derive(Default)]
struct TidyPage {
    lines: Vec<TidyLine>,
    in_block: bool,
    /// Whether the latest block was written on one line.
    one_line: bool,
    /// How many brackets are open.
    brackets: usize,
    /// The rows of the latest block that are still to come, aligned.
    rows: std::vec::IntoIter<String>,
}

impl TidyPage {
    /// Looks over the block whose `{` is the first of `ahead`.
    fn open(&mut self, ahead: &[FileToken]) {
        let length = ahead.iter().position(|token| token.role == TokenRole::Close).unwrap_or(0);
        let block = &ahead[1..=length];
        self.one_line =
            block.iter().all(|token| token.breaks == 0 && token.role != TokenRole::Comment);
        self.rows = table(block).into_iter();
    }

    fn breaks_between(&self, previous: &FileToken, token: &FileToken) -> bool {
        match (&previous.role, &token.role) {
            _ if token.breaks > 0 => true,
            (_, TokenRole::Comment) => false,
            (TokenRole::Open, _) | (_, TokenRole::Close) => !self.one_line,
            (TokenRole::Close, _) => true,
            _ => false,
        }
    }

    /// Starts a line for `token`, below a blank one if the author left any.
    fn new_line(&mut self, previous: Option<&FileToken>, token: &FileToken) {
        let inside = previous.is_some_and(|previous| previous.role != TokenRole::Open);
        if token.breaks > 1 && inside && token.role != TokenRole::Close {
            self.lines.push(TidyLine::default());
        }
        let carried_on = match token.role {
            TokenRole::Parsed(Rule::close | Rule::close_square, _) => self.brackets,
            _ if token.begins => 0,
            _ => self.brackets.max(1),
        };
        let code = INDENT.repeat(usize::from(self.in_block) + carried_on);
        self.lines.push(TidyLine { code, comment: String::new() });
    }

    fn append(&mut self, text: &str) {
        if let Some(line) = self.lines.last_mut() {
            line.code += text;
        }
    }

    fn add(&mut self, token: &FileToken) {
        let mut text = Cow::from(token.span.text());
        match (&token.role, self.lines.last_mut()) {
            (TokenRole::Comment, Some(line)) if !line.code.trim().is_empty() => {
                line.comment = text.into_owned();
                return;
            }
            (TokenRole::Row(_) | TokenRole::Ruler, _) => {
                text = self.rows.next().map_or(text, Cow::from);
            }
            (TokenRole::Open, _) => self.in_block = true,
            (TokenRole::Parsed(Rule::open | Rule::open_square, _), _) => self.brackets += 1,
            _ => {}
        }
        self.append(&text);
    }

    /// Joins the lines. Comments at the ends of neighbouring lines start in one column.
    fn finish(self) -> String {
        let mut text = String::new();
        let commented = |line: &TidyLine| !line.comment.is_empty();
        for run in self.lines.chunk_by(|above, below| commented(above) && commented(below)) {
            let rows: Vec<_> = run.iter().map(|line| vec![line.code.clone()]).collect();
            for (padded, line) in align(&rows, |_| false).iter().zip(run) {
                text += format!("{}  {}", padded[0], line.comment).trim_end();
                text.push('\n');
            }
        }
        text
    }
}

/// What goes between the last of `before` and the first of `ahead`, which share a line.
fn space(before: &[FileToken], ahead: &[FileToken]) -> &'static str {
    let previous = &before[before.len() - 1];
    let token = &ahead[0];
    let (left, right, around) = match (&previous.role, &token.role) {
        (_, TokenRole::Comment) | (TokenRole::Open, TokenRole::Close) => return "",
        (TokenRole::Parsed(..), TokenRole::Parsed(..))
        | (TokenRole::Plain(_), TokenRole::Plain(_))
            if token.begins =>
        {
            return "; ";
        }
        (TokenRole::Plain(_), TokenRole::Plain(_)) => {
            let touching = previous.span.end == token.span.start && previous.span.text() != ",";
            return if touching || token.span.text() == "," { "" } else { " " };
        }
        (&TokenRole::Parsed(left, _), &TokenRole::Parsed(right, around)) => (left, right, around),
        _ => return " ",
    };
    // `kh1` and `ro<=2` are written against their dice, and `keep highest` is not.
    let is_short = |token: &FileToken| match token.role {
        TokenRole::Parsed(Rule::or_less | Rule::or_more, _) => false,
        _ => token.span.text().len() <= 2 || !token.span.text().starts_with(char::is_alphabetic),
    };
    if is_in_dice(token) || right == Rule::explodes {
        let is_named = |rule| matches!(rule, Rule::name | Rule::field);
        let after_a_sign = !previous.span.text().ends_with(char::is_alphabetic);
        let tight = match (is_named(left), is_named(right)) {
            (_, true) => after_a_sign,
            (true, _) => false,
            _ => is_short(previous) && is_short(token),
        };
        return if tight { "" } else { " " };
    }
    let tight = match (left, right) {
        (Rule::open | Rule::open_square | Rule::negative | Rule::positive | Rule::die, _)
        | (_, Rule::close | Rule::open_square | Rule::close_square | Rule::comma | Rule::colon)
        | (Rule::number | Rule::close | Rule::close_square, Rule::die) => true,
        (_, Rule::open) if is_in_dice(previous) => is_short(previous),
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

fn is_in_dice(token: &FileToken) -> bool {
    matches!(token.role, TokenRole::Parsed(_, Rule::keep | Rule::reroll | Rule::count))
}

/// Whether two numbers were written as `1/2`, with only the stroke between them.
fn is_fraction(top: &FileToken, bottom: Option<&FileToken>) -> bool {
    let number = |token: &FileToken| matches!(token.role, TokenRole::Parsed(Rule::number, _));
    bottom.is_some_and(|below| number(top) && number(below) && below.span.start == top.span.end + 1)
}

/// The text of each row and ruler in a block. A line of one cell is a title, and stays as it is.
fn table(block: &[FileToken]) -> Vec<String> {
    let cells = |token: &FileToken| match &token.role {
        TokenRole::Row(cells) if cells.len() > 1 => Some(cells.clone()),
        _ => None,
    };
    let rows = pipe_rows(&block.iter().filter_map(cells).collect::<Vec<_>>());
    let widths: Vec<usize> = rows.first().map_or_else(Vec::new, |header| {
        header[1..].split_terminator('|').map(UnicodeWidthStr::width).collect()
    });
    let mut rows = rows.into_iter();
    let text = |token: &FileToken| match &token.role {
        TokenRole::Row(cells) if cells.len() > 1 => rows.next(),
        TokenRole::Ruler => Some(ruler(token.span.text(), &widths)),
        TokenRole::Row(_) => Some(token.span.text().to_owned()),
        _ => None,
    };
    block.iter().filter_map(text).collect()
}

/// Markdown's row of dashes, stretched to the columns. Its colons stay.
fn ruler(text: &str, widths: &[usize]) -> String {
    let marks: Vec<&str> = text.trim_matches('|').split('|').map(str::trim).collect();
    if marks.len() != widths.len() || !(text.contains("--") || text.contains(':')) {
        return text.to_owned();
    }
    let end = |colon: bool| if colon { ':' } else { '-' };
    let columns = marks.iter().zip(widths).map(|(mark, width)| {
        let dashes = "-".repeat(width.saturating_sub(2));
        format!("{}{dashes}{}|", end(mark.starts_with(':')), end(mark.ends_with(':')))
    });
    format!("|{}", columns.collect::<String>())
}

//! Tidies a rule file: indentation, spacing and tables. The author's line breaks and comments stay.
//!
//! [`stream`] lists all that a file says, as the parser cut it, and [`page`] writes that out again.

mod page;

use std::sync::Arc;

use super::{FileToken, TokenKind, TokenRole, parse, stream, tokens};
use crate::base::{Code, Diagnostic, Problems, Result, Source, Span, limits};

/// The tidied text of a rule file, with `\n` at the end of each line.
///
/// # Errors
/// The file's syntax errors, or a refusal if the tidied text would not be read the same way.
pub fn format(source: &Arc<Source>) -> Result<String> {
    let before = read(source)?;
    let text = page::write(&before);
    if text == source.text() {
        return Ok(text);
    }
    let refusal = |place: &Span, why: &str, help: &str| {
        Diagnostic::error(Code::CannotFormat, format!("tidying this file would {why}"))
            .at(place, "left as it was")
            .help(help)
            .into()
    };
    let start = Span::new(source, 0..0);
    if source.with_line_ends(&text).len() > limits::RULE_FILE_BYTES {
        let help = "move a part of it to another file, and bring that in with `use`";
        return Err(refusal(&start, "take it past the size limit", help));
    }
    let after = read(&Source::new(source.name(), &text)).unwrap_or_default();
    let same = before.iter().zip(&after).take_while(|(old, new)| say_the_same(old, new)).count();
    if same < before.len().max(after.len()) {
        let place = before.get(same).filter(|_| !after.is_empty());
        let help = "write this part another way, such as with one statement on each line";
        let place = place.map_or(&start, |token| &token.span);
        return Err(refusal(place, "change its meaning", help));
    }
    Ok(text)
}

/// The tokens of a file, or its syntax errors.
fn read(source: &Arc<Source>) -> Result<Vec<FileToken>> {
    let (file, problems) = parse(source);
    Problems(problems).or(stream::of(&file))
}

fn say_the_same(old: &FileToken, new: &FileToken) -> bool {
    let redrawn = matches!(old.role, TokenRole::Row(_) | TokenRole::Ruler);
    old.role == new.role
        && old.begins == new.begins
        && (redrawn || old.span.text() == new.span.text())
}

/// Rows from a spreadsheet or a web page, with tabs or pipes, as tidy rows with no indentation.
///
/// Gives nothing for text that is not two or more such rows, or has a cell that no table can hold.
pub fn pasted_table(text: &str) -> Option<String> {
    if text.len() > limits::RULE_FILE_BYTES || text.contains(['{', '}']) {
        return None;
    }
    let pasted = Source::new("pasted", text);
    let lines: Vec<&str> = pasted.text().lines().filter(|line| !line.trim().is_empty()).collect();
    let is_row = |line: &&str| line.contains('|') || line.trim().contains('\t');
    // A title may stand above the rows.
    if lines.iter().position(is_row)? > 1 || lines.iter().filter(|line| is_row(line)).count() < 2 {
        return None;
    }
    let mut table = "table pasted {\n".to_owned();
    for line in lines {
        if line.contains('|') || !line.contains('\t') {
            table += line;
        } else {
            // Pipes keep the empty cells, which a run of tabs does not.
            let row = format!("|{}|", line.replace('\t', "|"));
            if tokens::cut(&row, true).any(|token| token.kind == TokenKind::Comment) {
                return None;
            }
            table += &row;
        }
        table.push('\n');
    }
    let tidy = format(&Source::new("pasted", &(table + "}"))).ok()?;
    let rows = tidy.lines().filter_map(|line| line.strip_prefix(page::INDENT));
    Some(rows.map(|row| format!("{row}\n")).collect())
}

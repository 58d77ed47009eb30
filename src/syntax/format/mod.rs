//! Tidies a rule file: indentation, spacing and tables. The author's line breaks and comments stay.
//!
//! [`tokens`] lists all that a file says, as the parser cut it, and [`page`] writes that out again.

mod page;
mod tokens;

use std::sync::Arc;

use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::base::source::{Source, Span};

/// The tidied text of a rule file, with `\n` at the end of each line.
///
/// # Errors
/// The file's syntax errors, or a refusal if the tidied text would not be read the same way.
pub fn format(source: &Arc<Source>) -> Result<String> {
    let before = tokens::read(source)?;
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
    let after = tokens::read(&Source::new(source.name(), &text)).unwrap_or_default();
    let same = before.iter().zip(&after).take_while(|(old, new)| old.says_the_same(new)).count();
    if same < before.len().max(after.len()) {
        let place = before.get(same).filter(|_| !after.is_empty());
        let help = "write this part another way, such as with one statement on each line";
        let place = place.map_or(&start, |token| &token.span);
        return Err(refusal(place, "change its meaning", help));
    }
    Ok(text)
}

//! The Markdown and HTML that come along with a cell from a web page.

use std::borrow::Cow;

use crate::base::one_line;

/// The named entities that are found in tables of figures, each followed by its character.
const ENTITIES: &str = "amp& lt< gt> le≤ ge≥ quot\" apos' lsquo‘ rsquo’ ldquo“ rdquo” ast* \
    ndash– mdash— minus− plus+ times× dagger† Dagger‡ frac12½ frac14¼ frac34¾ nbsp\u{a0}";
/// Tags that change only how their text looks.
const STYLES: [&str; 8] = ["a", "b", "i", "u", "em", "strong", "span", "small"];
/// Tags that part their text from what is beside it.
const BREAKS: [&str; 3] = ["br", "p", "div"];
/// No tag, entity or link's address is longer.
const LONGEST: usize = 200;

/// A cell's text as its page shows it: `**T**` is `T`, and `&ndash;` is a dash.
pub fn as_shown(cell: &str) -> Cow<'_, str> {
    if !cell.starts_with(['*', '_', '[']) && !cell.contains(['<', '&', '\\']) {
        return cell.into();
    }
    let mut shown = String::new();
    let plain = unemphasised(cell);
    let mut rest = unlinked(&plain);
    while let Some(first) = rest.chars().next() {
        let ahead = &rest[..rest.floor_char_boundary(LONGEST)];
        let (letter, length) = match first {
            '<' => tag(ahead),
            '&' => entity(ahead),
            '\\' => {
                ahead[1..].chars().next().filter(|c| "*_-+<>|".contains(*c)).map(|c| (Some(c), 2))
            }
            _ => None,
        }
        .unwrap_or((Some(first), first.len_utf8()));
        shown.extend(letter);
        rest = &rest[length..];
    }
    one_line(&shown).into()
}

/// Stars that only follow, as in `2**`, are part of the cell.
fn unemphasised(cell: &str) -> String {
    let within = |mark: &str| {
        let (inner, after) = cell.strip_prefix(mark)?.rsplit_once(mark)?;
        inner.contains(|c| c != '*' && c != '_').then(|| format!("{inner}{after}"))
    };
    ["***", "**", "__", "*", "_"].into_iter().find_map(within).unwrap_or_else(|| cell.to_owned())
}

fn unlinked(cell: &str) -> &str {
    let page = || cell.strip_prefix("[[")?.strip_suffix("]]")?.rsplit('|').next();
    let label = || Some(cell.strip_prefix('[')?.strip_suffix(')')?.split_once("](")?.0);
    page().or_else(label).unwrap_or(cell)
}

/// What the tag that begins `text` shows as, and its length.
fn tag(text: &str) -> Option<(Option<char>, usize)> {
    let (inside, _) = text[1..].split_once('>')?;
    let name = inside.trim_matches('/').split(' ').next()?.to_lowercase();
    let is_break = BREAKS.contains(&name.as_str());
    (is_break || STYLES.contains(&name.as_str()))
        .then_some((is_break.then_some(' '), inside.len() + 2))
}

/// What the entity that begins `text` shows as, and its length.
fn entity(text: &str) -> Option<(Option<char>, usize)> {
    let (name, _) = text[1..].split_once(';')?;
    let letter = match name.strip_prefix('#') {
        Some(code) => {
            let (digits, radix) = code.strip_prefix(['x', 'X']).map_or((code, 10), |hex| (hex, 16));
            char::from_u32(u32::from_str_radix(digits, radix).ok()?)
                .filter(|&c| !c.is_control() && !"|{}#".contains(c))
        }
        None => ENTITIES.split(' ').find_map(|entry| entry.strip_prefix(name)?.parse().ok()),
    };
    Some((Some(letter?), name.len() + 2))
}

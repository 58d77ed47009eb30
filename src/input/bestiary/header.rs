//! The header of a table, in a spreadsheet or in Markdown, and the monster in each row below it.

use rustc_hash::FxHashSet;

use super::fields;
use super::monster::Gatherer;
use super::tree::DataNode;
use crate::base::{Code, Diagnostic, Result, Span, limits};
use crate::input::Datum;

/// What may head the column of names, if nothing surer does. A title or a row can have them too.
const VAGUE_NAMES: [&str; 2] = ["kind", "undead"];

/// The headings of one table.
#[derive(Default)]
pub struct Header {
    pub cells: Vec<Datum>,
    /// In comparable form.
    pub keys: FxHashSet<String>,
    /// The column of names. A table without one is about something else.
    pub names: Option<usize>,
}

impl Header {
    pub fn new(mut cells: Vec<Datum>) -> Self {
        for heading in cells.iter_mut().filter(|cell| cell.text().len() > limits::NAME_BYTES) {
            *heading = heading.span.after().into();
        }
        let keys: Vec<String> = cells.iter().map(|cell| fields::comparable(cell.text())).collect();
        let vague = if has_figures(&cells) { &[][..] } else { &VAGUE_NAMES };
        let mut names = fields::names("name").iter().chain(vague);
        let names = names.find_map(|name| keys.iter().position(|key| key == name));
        Self { cells, keys: keys.into_iter().filter(|key| !key.is_empty()).collect(), names }
    }

    pub fn is_vague(&self) -> bool {
        self.names.is_none_or(|at| VAGUE_NAMES.contains(&&*self.cells[at].key()))
    }

    /// How many of its headings `other` has too.
    fn shared(&self, other: &Self) -> usize {
        self.keys.iter().filter(|key| other.keys.contains(*key)).count()
    }

    /// Whether it is the header of a table below that of `above`, and not a row of only words.
    pub fn follows(&self, above: &Self) -> bool {
        let shared = self.shared(above);
        shared > 1
            || (!self.is_vague()
                && (shared > 0 || above.names.is_none() || self.names == above.names))
    }

    /// Itself, unless it is so like the header `above` that it must have lost its column of names.
    pub fn below(self, above: &Self) -> Result<Self> {
        if self.names.is_none() && above.names.is_some() && self.shared(above) > 1 {
            let row = self.cells[0].span.to(&self.cells[self.cells.len() - 1].span);
            return Err(no_names(&row).into());
        }
        Ok(self)
    }

    /// Adds the monster in `row`. A rule, a subheading, a note or a total has none.
    pub fn monster(&self, row: Vec<Datum>, separator: u8, found: &mut Gatherer) -> Result<()> {
        let Some(name) = self.names.and_then(|at| row.get(at)).cloned() else { return Ok(()) };
        let key = name.key();
        let is_named = name.text().contains(char::is_alphanumeric)
            && self
                .names
                .is_some_and(|at| !name.text().eq_ignore_ascii_case(self.cells[at].text()))
            && !fields::names("total").contains(&&*key);
        if !is_named || (self.cells.len() > 1 && filled(&row) == 1) {
            return Ok(());
        }
        let spare = row.iter().skip(self.cells.len()).find(|cell| cell.is_filled()).map(|cell| {
            let message = format!("the row of `{}` has more cells than the header", name.text());
            let help = format!(
                "its cells may have slipped; put quotes around any that has `{}` in it",
                char::from(separator).escape_default()
            );
            Diagnostic::error(Code::BadBestiary, message)
                .at(&cell.span, "under no heading")
                .help(help)
        });
        let mut fields = Vec::with_capacity(row.len());
        for (at, (key, value)) in self.cells.iter().zip(row).enumerate() {
            if Some(at) != self.names && key.is_filled() && value.is_filled() {
                fields.push((key.clone(), DataNode::Text(value)));
            }
        }
        found.add(&name, fields)?.flaw = spare.map(Box::new);
        Ok(())
    }
}

/// Headings are words, where a monster's row has numbers.
pub fn has_figures(row: &[Datum]) -> bool {
    row.iter().any(|cell| cell.text().starts_with(char::is_numeric))
}

pub fn filled(row: &[Datum]) -> usize {
    row.iter().filter(|cell| cell.is_filled()).count()
}

pub fn no_names(row: &Span) -> Diagnostic {
    Diagnostic::error(Code::BadBestiary, "this bestiary has no column of names")
        .at(row, "no heading here is `name`")
        .help("begin with a row of headings, such as `name,hd,charisma`")
}

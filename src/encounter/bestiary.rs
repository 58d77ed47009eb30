//! Monsters by kind, read from data files.

use std::sync::Arc;

use super::roster::{Entry, Field, Token};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Source, Span};
use crate::text::normalise;

/// Every monster that an encounter can name as a `kind`.
#[derive(Default)]
pub struct Bestiary {
    monsters: indexmap::IndexMap<String, Monster>,
}

pub struct Monster {
    pub name: String,
    pub entry: Entry,
}

impl Bestiary {
    /// Reads `sources`. A monster in a later one replaces its namesake in an earlier one.
    pub fn new<'a>(sources: impl IntoIterator<Item = &'a Arc<Source>>) -> Result<Self> {
        let mut bestiary = Self::default();
        for source in sources {
            let whole = Span::whole(source);
            let mut rows = source.text().lines();
            let header: Vec<&str> = rows.next().unwrap_or("").split(',').collect();
            for row in rows {
                let mut entry = Entry::new(whole.locate(row));
                let cells =
                    header.iter().zip(row.split(',')).skip(1).filter(|(_, cell)| !cell.is_empty());
                entry.fields.extend(cells.map(|(key, cell)| Field {
                    key: whole.locate(key).into(),
                    value: whole.locate(cell).into(),
                }));
                let name = row.split(',').next().unwrap_or("").to_owned();
                bestiary.monsters.insert(normalise(&name), Monster { name, entry });
            }
        }
        Ok(bestiary)
    }

    /// The monster that `kind` names, in the singular or the plural.
    pub fn find(&self, kind: &Token) -> Result<&Monster> {
        let name = normalise(kind.text());
        let forms = [Some(name.as_str()), name.strip_suffix('s')];
        forms.into_iter().flatten().find_map(|form| self.monsters.get(form)).ok_or_else(|| {
            Diagnostic::error("unknown-kind", format!("no monster is called `{}`", kind.text()))
                .at(&kind.span, "not in the bestiary")
                .suggest(&kind.span, self.monsters.keys())
                .into()
        })
    }
}

//! Reads an encounter's TOML into a [`Roster`].

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::roster::{Entry, Field, Roster, Token};
use crate::compile::Loader;
use crate::diagnostic::{self, Diagnostic, Problems, Result};
use crate::source::{Source, Span};
use crate::text::normalise;

type Item<'a> = Spanned<DeValue<'a>>;

struct Reader<'a> {
    source: &'a Arc<Source>,
    problems: Problems,
}

impl Roster {
    pub fn of_toml(source: &Arc<Source>, loader: &dyn Loader) -> Result<Self> {
        let mut reader = Reader { source, problems: Problems::default() };
        let document = DeTable::parse(source.text()).map_err(|error| {
            Diagnostic::error("bad-toml", "this line cannot be read")
                .at(&reader.span(error.span().unwrap_or_default()), error.message())
                .help("each line is `key = value`, with anything but a plain number in quotes: `hd = \"4+1\"`")
        })?;
        let mut roster = Self { file: Some(Arc::clone(source)), ..Self::default() };
        for (key, item) in document.get_ref() {
            match normalise(key.get_ref()).as_str() {
                "caster" | "casters" => roster.casters.extend(reader.entries(item)),
                "undead" => roster.undead.extend(reader.entries(item)),
                "custom" => {
                    roster.custom.extend(reader.list(item).iter().map(|key| normalise(key.text())));
                }
                "fight" => reader.progress(item, &mut roster),
                "bestiary" => {
                    for path in reader.list(item) {
                        let loaded = loader.load(path.text(), source).map_err(|reason| {
                            let problem = Diagnostic::error(
                                "unreadable",
                                format!("cannot read `{}`", path.text()),
                            );
                            problem
                                .at(&path.span, reason)
                                .help("the path starts from the encounter's folder")
                                .into()
                        });
                        roster.bestiaries.extend(reader.problems.keep(loaded));
                    }
                }
                _ => reader.unknown(
                    key.span(),
                    "an encounter",
                    &["caster", "undead", "bestiary", "custom", "fight"],
                ),
            }
        }
        for entries in [&mut roster.casters, &mut roster.undead] {
            entries.sort_by_key(|entry| entry.span.start);
        }
        diagnostic::sort(&mut reader.problems.0);
        reader.problems.or(roster)
    }
}

impl Reader<'_> {
    fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.source, range)
    }

    fn unknown(&mut self, key: Range<usize>, place: &str, known: &[&str]) {
        let key = self.span(key);
        let problem = Diagnostic::error("unknown-key", format!("{place} has no `{}`", key.text()));
        self.problems.push(problem.at(&key, "not known here").suggest(&key, known));
    }

    fn wrong_shape(&mut self, item: &Item, wanted: &str, help: &str) {
        let problem = Diagnostic::error("bad-value", format!("this must be {wanted}"));
        self.problems.push(problem.at(&self.span(item.span()), "here").help(help));
    }

    /// The items of an array, or else the item itself.
    fn each<'i>(item: &'i Item<'i>) -> &'i [Item<'i>] {
        match item.get_ref() {
            DeValue::Array(items) => items,
            _ => std::slice::from_ref(item),
        }
    }

    fn list(&mut self, item: &Item) -> Vec<Token> {
        Self::each(item).iter().filter_map(|item| self.token(item)).collect()
    }

    /// A single value as text. A decimal keeps its digits, so that `0.2` stays exact.
    fn token(&mut self, item: &Item) -> Option<Token> {
        let span = self.span(item.span());
        match item.get_ref() {
            DeValue::String(text) => Some(Token::new(span, text)),
            DeValue::Integer(number) if number.radix() == 10 => {
                Some(Token::new(span, number.as_str()))
            }
            DeValue::Array(_) | DeValue::Table(_) => {
                self.wrong_shape(item, "a single value", "give one number, or one text in quotes");
                None
            }
            _ => Some(span.into()),
        }
    }

    fn key(&self, key: &Spanned<std::borrow::Cow<str>>) -> Token {
        Token::new(self.span(key.span()), key.get_ref())
    }

    fn table<'i>(&mut self, item: &'i Item<'i>, help: &str) -> Option<&'i DeTable<'i>> {
        if let DeValue::Table(table) = item.get_ref() {
            return Some(table);
        }
        self.wrong_shape(item, "a section with keys of its own", help);
        None
    }

    fn entries(&mut self, item: &Item) -> Vec<Entry> {
        Self::each(item).iter().filter_map(|item| self.entry(item)).collect()
    }

    fn entry(&mut self, item: &Item) -> Option<Entry> {
        let table =
            self.table(item, "put `[caster]` or `[[undead]]` on a line, with the stats below it")?;
        let mut entry = Entry::new(self.span(item.span()));
        entry.fields.reserve(table.len());
        for (key, item) in table {
            if key.get_ref().eq_ignore_ascii_case("conditions") {
                self.conditions(item, &mut entry);
            } else if matches!(item.get_ref(), DeValue::Array(_) | DeValue::Table(_)) {
                // The validator accepts it under a `custom` key, and nowhere else.
                entry
                    .fields
                    .push(Field { key: self.key(key), value: self.span(item.span()).into() });
            } else {
                entry
                    .fields
                    .extend(self.token(item).map(|value| Field { key: self.key(key), value }));
            }
        }
        entry.fields.sort_by_key(|field| field.key.span.start);
        Some(entry)
    }

    fn conditions(&mut self, item: &Item, entry: &mut Entry) {
        const HELP: &str =
            "write `conditions.turned = {}`, or `conditions.turned = { rounds_left = 7 }`";
        let DeValue::Table(conditions) = item.get_ref() else {
            return entry
                .conditions
                .extend(self.list(item).into_iter().map(|name| (name, Vec::new())));
        };
        for (name, item) in conditions {
            let details = self.table(item, HELP).into_iter().flatten();
            let fields = details
                .filter_map(|(key, item)| {
                    Some(Field { key: self.key(key), value: self.token(item)? })
                })
                .collect();
            entry.conditions.push((self.key(name), fields));
        }
    }

    fn progress(&mut self, item: &Item, roster: &mut Roster) {
        for (key, item) in
            self.table(item, "write `[fight]`, with `round = 3` below it").into_iter().flatten()
        {
            let Some(number) = self.token(item).and_then(|token| token.text().parse::<u64>().ok())
            else {
                self.wrong_shape(
                    item,
                    "a whole number",
                    "rebuke writes this section when it saves a fight",
                );
                continue;
            };
            match normalise(key.get_ref()).as_str() {
                "round" => {
                    roster.progress.rounds_past = number.saturating_sub(1).min(u32::MAX.into());
                }
                "actions" => roster.progress.actions = number.min(u32::MAX.into()),
                "seed" => roster.progress.seed = Some(number),
                _ => self.unknown(key.span(), "`[fight]`", &["round", "actions", "seed"]),
            }
        }
    }
}

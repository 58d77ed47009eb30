//! Reads an encounter's TOML into a [`Roster`].

use std::sync::Arc;

use toml::de::DeValue;

use super::document::{self, Item, Reader, each};
use super::roster::{Entry, Field, Roster, SavedRules, Token};
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::base::source::Source;
use crate::base::text::normalise;
use crate::compile::Loader;
use crate::state::Progress;

impl Roster {
    pub fn of_toml(source: &Arc<Source>, loader: &dyn Loader) -> Result<Self> {
        let mut roster = document::read_in_pieces(source, |reader, top, roster: &mut Self| {
            roster.mended = reader.mended.map(|mended| mended.text.as_str().into());
            let mut others = Vec::new();
            for (key, item) in top {
                match normalise(key.get_ref()).as_str() {
                    "caster" | "casters" => roster.casters.extend(reader.entries(item)),
                    "undead" => roster.undead.extend(reader.entries(item)),
                    "custom" => {
                        let keys = reader.list(item);
                        roster.custom.extend(keys.iter().map(|key| normalise(key.text())));
                    }
                    "fight" => (roster.progress, roster.rules) = reader.fight(item),
                    "bestiary" | "bestiaries" => {
                        roster.bestiaries.extend(reader.bestiaries(item, source, loader));
                    }
                    _ => others.push(reader.key(key)),
                }
            }
            for key in others.iter().filter(|key| !roster.custom.contains(&normalise(key.text()))) {
                let known = ["caster", "undead", "bestiary", "custom", "fight"];
                reader.unknown(
                    key,
                    "an encounter",
                    &known,
                    "stats go below `[caster]` or `[[undead]]`, and a note begins with `#`",
                );
            }
        })?;
        for entries in [&mut roster.casters, &mut roster.undead] {
            entries.sort_by_key(|entry| entry.span.start);
        }
        Ok(Self { file: Some(Arc::clone(source)), ..roster })
    }
}

impl Reader<'_> {
    fn unknown(&mut self, key: &Token, place: &str, known: &[&str], help: &str) {
        if !self.has_enough_problems() {
            let problem =
                Diagnostic::error(Code::UnknownKey, format!("{place} has no `{}`", key.text()));
            self.complain(
                problem.at(&key.span, "not known here").help(help).suggest(&key.span, known),
            );
        }
    }

    fn bestiaries(&mut self, item: &Item, from: &Source, loader: &dyn Loader) -> Vec<Arc<Source>> {
        let (paths, mut sources) = (self.list(item), Vec::new());
        if let Some(path) = paths.get(limits::BESTIARIES) {
            let problem =
                Diagnostic::error(Code::TooLarge, "an encounter can name at most 32 bestiaries");
            self.complain(
                problem.at(&path.span, "this goes past the limit").help("join some of them"),
            );
            return sources;
        }
        for path in paths {
            match loader.load(path.text(), from) {
                Ok(source) => sources.push(source),
                Err(reason) => self.complain(
                    Diagnostic::error(Code::Unreadable, format!("cannot read `{}`", path.text()))
                        .at(&path.span, reason)
                        .help("the path starts from the encounter's folder"),
                ),
            }
        }
        sources
    }

    fn entries(&mut self, item: &Item) -> Vec<Entry> {
        each(item).iter().filter_map(|item| self.entry(item)).collect()
    }

    fn entry(&mut self, item: &Item) -> Option<Entry> {
        let table =
            self.table(item, "put `[caster]` or `[[undead]]` on a line, with the stats below it")?;
        let mut entry = Entry::new(self.span(item.span()));
        entry.fields.reserve(table.len());
        for (key, item) in table {
            let is = |name| key.get_ref().eq_ignore_ascii_case(name);
            if is("conditions") {
                self.conditions(item, &mut entry);
            } else if let Some(value) =
                if is("name") { self.token(item) } else { Some(self.anything(item)) }
            {
                // The validator accepts a list under a `custom` key, and nowhere else.
                entry.fields.push(Field { key: self.key(key), value });
            }
        }
        entry.fields.sort_by_key(|field| field.key.span.start);
        Some(entry)
    }

    fn conditions(&mut self, item: &Item, entry: &mut Entry) {
        const HELP: &str =
            "write `conditions.turned = {}`, or `conditions.turned = { rounds_left = 7 }`";
        let DeValue::Table(conditions) = item.get_ref() else {
            let names = self.list(item).into_iter();
            return entry.conditions.extend(names.map(|name| (name, Vec::new())));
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

    fn fight(&mut self, item: &Item) -> (Progress, Option<SavedRules>) {
        let mut rules = None;
        let mut settings = Vec::new();
        const HELP: &str = "rebuke writes this section when it saves a fight";
        let mut progress = Progress::default();
        let table = self.table(item, "write `[fight]`, with `round = 3` below it");
        for (key, item) in table.into_iter().flatten() {
            match normalise(key.get_ref()).as_str() {
                "rules" => {
                    rules = self.token(item);
                    continue;
                }
                "set" => {
                    settings =
                        self.list(item).iter().map(|token| token.text().to_owned()).collect();
                    continue;
                }
                _ => {}
            }
            let Ok(number) = self.anything(item).text().parse::<u64>() else {
                self.wrong_shape(item, "a whole number", HELP);
                continue;
            };
            match normalise(key.get_ref()).as_str() {
                "round" => progress.rounds_past = number.saturating_sub(1).min(u32::MAX.into()),
                "actions" => progress.actions = number.min(u32::MAX.into()),
                "seed" => progress.seed = Some(number),
                _ => self.unknown(
                    &self.key(key),
                    "`[fight]`",
                    &["rules", "set", "round", "actions", "seed"],
                    HELP,
                ),
            }
        }
        (progress, rules.map(|name| SavedRules { name, settings }))
    }
}

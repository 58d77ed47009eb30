//! Reads an encounter's TOML into a [`Roster`].

use std::sync::Arc;

use super::document::{self, TomlItem, TomlReader, each};
use super::{Datum, Entry, Roster, RosterField, SavedRules, reading};
use crate::base::{Code, Diagnostic, Result, Source, limits, normalise};
use crate::compile::Loader;

impl Roster {
    pub fn of_toml(source: &Arc<Source>, loader: &dyn Loader) -> Result<Self> {
        document::read(source, |reader, top| {
            let mut roster = Self { file: Some(Arc::clone(source)), ..Self::default() };
            let mut others = Vec::new();
            for (key, item) in &top {
                match normalise(key.get_ref()).as_str() {
                    "caster" | "casters" => reader.entries(item, &mut roster.casters),
                    "undead" => reader.entries(item, &mut roster.undead),
                    "custom" => roster.custom.extend(reader.list(item).iter().map(Datum::key)),
                    "fight" => reader.fight(item, &mut roster),
                    "bestiary" | "bestiaries" => reader.bestiaries(item, loader, &mut roster),
                    _ => others.push(reader.key(key)),
                }
            }
            let known = ["caster", "undead", "bestiary", "custom", "fight"];
            let help = "stats go below `[caster]` or `[[undead]]`, and a note begins with `#`";
            for key in others.iter().filter(|key| !roster.custom.contains(&key.key())) {
                reader.complain(|| unknown("an encounter", key, &known, help));
            }
            roster
        })
    }
}

fn unknown(place: &str, key: &Datum, known: &[&str], help: &str) -> Diagnostic {
    let problem = Diagnostic::error(Code::UnknownKey, format!("{place} has no `{}`", key.text()));
    problem.at(&key.span, "not known here").help(help).suggest(&key.span, known)
}

impl TomlReader<'_> {
    fn bestiaries(&mut self, item: &TomlItem, loader: &dyn Loader, roster: &mut Roster) {
        let paths = self.list(item);
        if let Some(path) = paths.get(limits::BESTIARIES.saturating_sub(roster.links.len())) {
            return self.complain(|| {
                Diagnostic::past_limit("an encounter", limits::BESTIARIES, "bestiaries", &path.span)
                    .help("join some of them")
            });
        }
        for path in paths {
            match loader.load(path.text(), self.source) {
                Ok(source) => {
                    roster.bestiaries.push(Arc::clone(&source));
                    roster.links.push((path.span, source));
                }
                Err(reason) => self.complain(|| {
                    Diagnostic::error(Code::Unreadable, format!("cannot read `{}`", path.text()))
                        .at(&path.span, reason)
                        .help("the path starts from the encounter's folder")
                }),
            }
        }
    }

    fn entries(&mut self, item: &TomlItem, entries: &mut Vec<Entry>) {
        entries.extend(each(item).iter().filter_map(|item| self.entry(item)));
        entries.sort_by_key(|entry| entry.span.start);
    }

    fn entry(&mut self, item: &TomlItem) -> Option<Entry> {
        let help = "put `[caster]` or `[[undead]]` on a line, with the stats below it";
        let mut entry = Entry::new(self.span(item.span()));
        for (key, item) in self.table(item, help)? {
            if key.get_ref().eq_ignore_ascii_case("conditions") {
                self.conditions(item, &mut entry);
            } else if !key.get_ref().eq_ignore_ascii_case("name") || self.token(item).is_some() {
                // The validator accepts a list under a `custom` key, and nowhere else.
                entry.fields.push(RosterField { key: self.key(key), value: self.anything(item) });
            }
        }
        entry.fields.sort_by_key(|field| field.key.span.start);
        Some(entry)
    }

    fn conditions(&mut self, item: &TomlItem, entry: &mut Entry) {
        let Some(conditions) = item.get_ref().as_table() else {
            let names = self.list(item).into_iter();
            return entry.conditions.extend(names.map(|name| (name, Vec::new())));
        };
        let help = "write `conditions.turned = {}`, or `conditions.turned = { rounds_left = 7 }`";
        for (name, item) in conditions {
            let details = self.table(item, help).into_iter().flatten();
            let field =
                |(key, item)| Some(RosterField { key: self.key(key), value: self.token(item)? });
            let fields = details.filter_map(field).collect();
            entry.conditions.push((self.key(name), fields));
        }
    }

    fn fight(&mut self, item: &TomlItem, roster: &mut Roster) {
        let progress = &mut roster.progress;
        let mut rules = None;
        let mut settings = Vec::new();
        let table = self.table(item, "write `[fight]`, with `round = 3` below it");
        for (key, item) in table.into_iter().flatten() {
            let key = self.key(key);
            // No fight is this long, and the cap leaves room to count on.
            let capped = |count: u64| count.min(u32::MAX.into());
            match key.key().as_str() {
                "rules" => rules = self.token(item),
                "set" => settings = self.list(item).iter().map(|line| line.text().into()).collect(),
                "round" => progress.rounds_past = capped(self.whole(&key, item).saturating_sub(1)),
                "actions" => progress.actions = capped(self.whole(&key, item)),
                "seed" => progress.seed = Some(self.whole(&key, item)),
                _ => {
                    let known = ["rules", "set", "round", "actions", "seed"];
                    let help = "rebuke writes this section when it saves a fight";
                    self.complain(|| unknown("`[fight]`", &key, &known, help));
                }
            }
        }
        roster.rules = rules.map(|name| SavedRules { name, settings });
    }

    /// A whole number. A seed can be larger than any that rules work with.
    fn whole(&mut self, key: &Datum, item: &TomlItem) -> u64 {
        let token = self.anything(item);
        let count = || reading::count(key.text(), &token).map(i64::unsigned_abs);
        self.keep(token.text().parse().or_else(|_| count())).unwrap_or(0)
    }
}

//! The keys that any shipped rule set knows, so that one encounter can serve them all.

use std::sync::LazyLock;

use crate::base::diagnostic::Problems;
use crate::base::shipped::ShippedKind;
use crate::base::source::Source;
use crate::base::value::Word;
use crate::compile::Ruleset;
use crate::compile::merged::Version;
use crate::compile::stats::{Owner, Stat};
use crate::syntax::ast::StatementKind;
use crate::syntax::parse;

#[derive(Default)]
pub struct Vocabulary {
    stats: Vec<Stat>,
    pub outcomes: Vec<String>,
    pub memories: Vec<String>,
}

/// Gathered only when an encounter has a key that its own rule set does not know.
pub static SHIPPED: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut vocabulary = Vocabulary::default();
    // Parsing the `stat` lines alone is many times quicker than compiling every rule set.
    let mut declarations = String::new();
    for kind in [ShippedKind::Shared, ShippedKind::Rulesets] {
        for source in kind.names().into_iter().filter_map(|name| kind.get(name)) {
            let mut in_stat = false;
            for line in source.text().lines().filter(|line| !line.trim_start().starts_with('#')) {
                let line = line.strip_prefix("change ").unwrap_or(line);
                in_stat = line.starts_with("stat ") || (in_stat && line.starts_with(' '));
                if in_stat {
                    declarations.extend([line, "\n"]);
                }
                let first_word = |rest: &str| rest.split(' ').next().map(str::to_owned);
                vocabulary.outcomes.extend(line.strip_prefix("outcome ").and_then(first_word));
                vocabulary.memories.extend(line.split("remembers ").skip(1).filter_map(first_word));
            }
        }
    }
    for statement in &parse(&Source::new("vocabulary", &declarations)).0.statements {
        if let StatementKind::Stat(item) = &statement.kind {
            let version = Version { item: &**item, span: &statement.span, layer: 0 };
            vocabulary.stats.push(Stat::new(&[version], &mut Problems::default()));
        }
    }
    vocabulary
});

/// The rule set's own stats, then those of the shipped rule sets.
pub fn stats(ruleset: &Ruleset, owner: Owner) -> impl Iterator<Item = &Stat> {
    let shipped = std::iter::once(()).flat_map(|()| &SHIPPED.stats);
    ruleset.stats.iter().chain(shipped).filter(move |stat| stat.owner == owner)
}

/// The first of [`stats`] with this spelling, given in comparable form.
pub fn stat<'a>(ruleset: &'a Ruleset, owner: Owner, key: &str) -> Option<&'a Stat> {
    stats(ruleset, owner).find(|stat| stat.name == key || stat.also.iter().any(|also| *also == key))
}

/// The names of [`stats`], and their other spellings that are long enough to be misspelt.
pub fn spellings(ruleset: &Ruleset, owner: Owner) -> impl Iterator<Item = Word> {
    stats(ruleset, owner).flat_map(|stat| {
        let also = stat.also.iter().filter(|also| also.as_str().len() > 2);
        [&stat.name].into_iter().chain(also).copied()
    })
}

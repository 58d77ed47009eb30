//! Lets a shipped rule set gain a name that a user's variant already has.
//!
//! The variant keeps the name, and with it its meaning. The shipped files are read again with
//! `shipped_` in front of theirs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use super::Namespace;
use crate::base::{Source, Span};
use crate::syntax::ast::{File, Statement, StatementKind};
use crate::syntax::tokens::{Token, tokens};
use crate::syntax::{parse, sentence};

/// By shipped file, the names that it did not have at first. A stat's is like `undead.hd`.
static GAINED: LazyLock<BTreeMap<String, BTreeSet<String>>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../rulesets/shared/gained.toml")).expect("it is valid")
});

pub fn make_way(files: &mut [Arc<File>]) {
    let shipped: Vec<&str> = files.iter().filter_map(|file| file.source.shipped_name()).collect();
    let is_gained = |name: &String| {
        shipped.iter().filter_map(|&file| GAINED.get(file)).any(|all| all.contains(name))
    };
    let own = files.iter().filter(|file| file.source.shipped_name().is_none());
    let declared = own.flat_map(|file| &file.statements).flat_map(declared_names);
    let taken: Vec<String> = declared.filter(is_gained).collect();
    if taken.is_empty() {
        return;
    }
    let words: Vec<&str> = taken.iter().filter_map(|name| name.rsplit('.').next()).collect();
    for file in files.iter_mut().filter(|file| file.source.shipped_name().is_some()) {
        let text = renamed(&Span::whole(&file.source), &words);
        if text != file.source.text() {
            *file = Arc::new(parse(&Source::new(file.source.name(), &text)).0);
        }
    }
}

/// The names, and the other spellings of stats, that a statement brings in.
fn declared_names(statement: &Statement) -> Vec<String> {
    let declared = Namespace::of(statement).filter(|_| !statement.changes);
    let declared = declared.filter(|(namespace, _)| *namespace != Namespace::Card);
    let mut names = Vec::from_iter(declared.map(|(_, name)| name.word.to_string()));
    if let StatementKind::Stat(stat) = &statement.kind {
        let owner = stat.field.owner.word;
        names.extend(stat.also.iter().map(|name| format!("{owner}.{}", name.word)));
    }
    names
}

fn renamed<'t>(whole: &'t Span, words: &[&str]) -> String {
    let text = whole.text();
    let mut renamed = String::new();
    let mut done = 0;
    let in_steps = |token: Token<'t>| sentence::braced(token.text).flat_map(tokens).chain([token]);
    for token in tokens(text).flat_map(in_steps).filter(|token| token.is_one_of(words)) {
        let start = whole.locate(token.text).start;
        renamed += &text[done..start];
        renamed += "shipped_";
        done = start;
    }
    renamed + &text[done..]
}

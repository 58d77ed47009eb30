//! An action's lines after its parent's, its own and every variant's edits.

use rustc_hash::FxHashMap;

use super::merged::{Merged, Version, absent, changed_twice, duplicate};
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::value::Word;
use crate::syntax::ast::{self, Formula, Item, ItemKind, Name, Step, Verdict};

/// An action before its formulas are compiled. In each list of versions, the last one holds.
#[derive(Clone, Default)]
pub struct MergedAction<'a> {
    pub description: Option<&'a str>,
    pub targets: Vec<Version<'a, Formula>>,
    pub order: Option<Version<'a, Vec<(Formula, bool)>>>,
    pub otherwise: Option<Version<'a, Verdict>>,
    lines: Vec<Line<'a>>,
    /// The definitions that it changes for itself, oldest first.
    pub changes: Vec<Version<'a, ast::Definition>>,
    /// Whether a mistake may have left a line out.
    pub doubtful: bool,
}

/// A named line. A removed one keeps its place, because other actions' edits may name it.
#[derive(Clone)]
struct Line<'a> {
    versions: Vec<Version<'a, Step>>,
    removed_in: Option<usize>,
}

/// Every action of the book, in order.
pub fn drafts<'a>(book: &Merged<'a>, problems: &mut Problems) -> Vec<MergedAction<'a>> {
    let mut done = FxHashMap::default();
    book.actions
        .keys()
        .map(|&name| draft(book, name, &mut Vec::new(), &mut done, problems))
        .collect()
}

fn draft<'a>(
    book: &Merged<'a>,
    name: Word,
    chain: &mut Vec<&'a Name>,
    done: &mut FxHashMap<Word, MergedAction<'a>>,
    problems: &mut Problems,
) -> MergedAction<'a> {
    if let Some(draft) = done.get(&name) {
        return draft.clone();
    }
    let versions = &book.actions[&name];
    let mut result = MergedAction::default();
    if let Some(parent) = versions.iter().rev().find_map(|version| version.item.extends.as_ref()) {
        if let Some(problem) = bad_parent(book, parent, chain) {
            problems.push(problem);
            result.doubtful = true;
        } else {
            chain.push(parent);
            result = draft(book, parent.word, chain, done, problems);
            result.description = None;
            chain.pop();
        }
    }
    for version in versions {
        result.description = version.item.description.as_deref().or(result.description);
        result.doubtful |= book.files[version.layer].is_broken_in(version.span);
        for item in &version.item.items {
            problems.0.extend(result.apply(item, version));
        }
    }
    done.insert(name, result.clone());
    result
}

fn bad_parent(book: &Merged, parent: &Name, chain: &[&Name]) -> Option<Diagnostic> {
    if !book.actions.contains_key(&parent.word) {
        let problem =
            Diagnostic::error(Code::UnknownAction, format!("there is no action `{}`", parent.word));
        return Some(
            problem.at(&parent.span, "not declared").suggest(&parent.span, book.actions.keys()),
        );
    }
    if let Some(start) = chain.iter().position(|link| link.word == parent.word) {
        let circle = &chain[start..];
        let names: Vec<&str> =
            circle.iter().chain([&parent]).map(|link| link.word.as_str()).collect();
        let message = format!("these actions extend each other in a cycle: {}", names.join(" -> "));
        let problem = Diagnostic::error(Code::Cycle, message).help("one of them must stand alone");
        return Some(
            circle.iter().fold(problem, |problem, link| problem.at(&link.span, "extends this")),
        );
    }
    (chain.len() >= limits::NESTING).then(|| {
        Diagnostic::error(
            Code::TooDeep,
            format!("actions extend each other more than {} deep", limits::NESTING),
        )
        .at(&parent.span, "one too many")
        .help("merge some of them")
    })
}

impl<'a> MergedAction<'a> {
    /// The versions of each line that is still there, in order.
    pub fn steps(&self) -> impl Iterator<Item = &[Version<'a, Step>]> {
        self.lines.iter().filter(|line| line.removed_in.is_none()).map(|line| &line.versions[..])
    }

    /// Each line that was taken out, and the index of the file that took it out.
    pub fn removed(&self) -> impl Iterator<Item = (&'a Step, usize)> {
        self.lines.iter().filter_map(|line| Some((line.versions[0].item, line.removed_in?)))
    }

    fn apply(&mut self, item: &'a Item, block: &Version<'a, ast::Action>) -> Option<Diagnostic> {
        let (span, layer) = (&item.span, block.layer);
        let earlier = match &item.kind {
            ItemKind::Targets(item) => {
                self.targets.push(Version { item, span, layer });
                self.targets.iter().nth_back(1).map(|version| version.span)
            }
            ItemKind::Order(item) => {
                self.order.replace(Version { item, span, layer }).map(|v| v.span)
            }
            ItemKind::Otherwise(item) => {
                self.otherwise.replace(Version { item, span, layer }).map(|v| v.span)
            }
            ItemKind::Step(step) => {
                return self.step(Version { item: step, span, layer }, item.changes);
            }
            ItemKind::Remove(removal) => {
                return match self.find(removal.keyword.word, &removal.name, layer, "remove") {
                    Ok(index) => {
                        self.lines[index].removed_in.get_or_insert(layer);
                        None
                    }
                    Err(problem) => problem.0.into_iter().next(),
                };
            }
            ItemKind::Definition(item) => {
                let twice = |v: &&Version<ast::Definition>| {
                    v.item.name.word == item.name.word && block.span.contains(v.span)
                };
                let problem = self
                    .changes
                    .iter()
                    .find(twice)
                    .map(|first| changed_twice(&item.name, first.span));
                self.changes.push(Version { item, span, layer });
                return problem;
            }
        };
        earlier.filter(|first| block.span.contains(first)).map(|first| said_twice(span, first))
    }

    fn step(&mut self, version: Version<'a, Step>, changes: bool) -> Option<Diagnostic> {
        let Step { keyword, name, place, .. } = version.item;
        let mut line = Line { versions: Vec::new(), removed_in: None };
        let mut index = self.lines.len();
        if changes {
            match self.find(*keyword, name, version.layer, "change") {
                Ok(found) => (line, index) = (self.lines.remove(found), found),
                Err(problem) => return problem.0.into_iter().next(),
            }
        } else if let Some(first) = self.steps().find(|steps| steps[0].item.is(*keyword, name.word))
        {
            return Some(duplicate(name, version.span, first[0].span));
        }
        line.versions.push(version);
        let mut problem = None;
        if let Some(place) = place {
            match self.find(*keyword, &place.anchor, version.layer, "stand beside") {
                Ok(anchor) => index = anchor + usize::from(place.after),
                Err(problems) => problem = problems.0.into_iter().next(),
            }
        }
        self.lines.insert(index, line);
        problem
    }

    /// The line called `name`, as the file at `layer` knew it.
    fn find(
        &self,
        keyword: Word,
        name: &Name,
        layer: usize,
        verb: &str,
    ) -> Result<usize, Problems> {
        let there = |line: &Line| line.removed_in.is_none_or(|removed| removed > layer);
        let found = self
            .lines
            .iter()
            .rposition(|line| there(line) && line.versions[0].item.is(keyword, name.word));
        found.ok_or_else(|| {
            let steps = self.steps().map(|versions| versions[0].item);
            let known = steps.filter(|step| step.keyword == keyword).map(|step| &step.name.word);
            let noun =
                if keyword == "rule" { "rule".to_owned() } else { format!("`{keyword}` line") };
            Problems(
                (!self.doubtful)
                    .then(|| absent(name, &noun, verb, known.take(limits::PARTS)))
                    .into_iter()
                    .collect(),
            )
        })
    }
}

impl Step {
    fn is(&self, keyword: Word, name: Word) -> bool {
        self.keyword == keyword && self.name.word == name
    }
}

pub fn said_twice(second: &Span, first: &Span) -> Diagnostic {
    Diagnostic::error(Code::Duplicate, "this block says the same thing twice")
        .at(second, "said again here")
        .at(first, "first said here")
        .help("keep one of them")
}

//! Follows `extends` and `use`, and lists the files from the deepest parent to the last change.

use std::sync::Arc;

use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::limits;
use crate::base::shipped::{SHIPPED, ShippedKind};
use crate::base::source::{Source, Span};
use crate::base::text::{near, quoted};
use crate::syntax::ast::{File, Reference, StatementKind};
use crate::syntax::parse;

/// Finds the files that a rule file names in quotes.
pub trait Loader {
    /// The file at `path`, as written in the file `from`.
    ///
    /// # Errors
    /// The reason that it cannot be read, such as "there is no such file".
    fn load(&self, path: &str, from: &Source) -> Result<Arc<Source>, String>;
}

/// A [`Loader`] for rule files that build only on shipped ones.
pub struct NoFiles;

impl Loader for NoFiles {
    fn load(&self, _: &str, _: &Source) -> Result<Arc<Source>, String> {
        Err("only shipped files can be used here".to_owned())
    }
}

#[derive(Default)]
pub struct Layers {
    /// Each file comes after those that it builds on.
    pub files: Vec<File>,
    /// Later ones win.
    pub bestiaries: Vec<Arc<Source>>,
    /// What the main file extends.
    pub parent: Option<Arc<Source>>,
    /// Each name of another file, and the file that it led to.
    pub links: Vec<(Span, Arc<Source>)>,
    /// Whether a file is missing, so that an unknown name may be no mistake.
    pub incomplete: bool,
}

pub fn load(
    main: &Arc<Source>,
    changes: &[Arc<Source>],
    loader: &dyn Loader,
    problems: &mut Problems,
) -> Layers {
    let mut walk = Walk { loader, problems, layers: Layers::default(), chain: Vec::new() };
    if let Some(core) = ShippedKind::Shared.get("core").filter(|core| core.text() != main.text()) {
        walk.visit(&core);
    }
    walk.layers.parent = walk.visit(main);
    for change in changes {
        walk.visit(change);
    }
    walk.layers
}

struct Walk<'a> {
    loader: &'a dyn Loader,
    problems: &'a mut Problems,
    layers: Layers,
    /// The references being followed, outermost first.
    chain: Vec<Span>,
}

fn same_file(a: &Source, b: &Source) -> bool {
    a.path() == b.path() && (a.path().is_some() || a.name() == b.name())
}

impl Walk<'_> {
    /// Adds a file after all that it builds on, and gives the one that it extends.
    fn visit(&mut self, source: &Arc<Source>) -> Option<Arc<Source>> {
        if source.text().len() > limits::RULE_FILE_BYTES {
            let message =
                format!("`{}` is larger than 1 MiB, the limit for a rule file", source.name());
            self.problems
                .push(Diagnostic::error(Code::TooLarge, message).help("is it really a rule file?"));
            self.layers.incomplete = true;
            return None;
        }
        let (file, mistakes) = parse(source);
        self.problems.0.extend(mistakes);
        self.layers.incomplete |= file.broken.iter().any(|line| {
            let mut words = line.text().split_whitespace().take(2);
            words.any(|word| {
                !near(word, ["use", "extends"]).is_empty()
                    || ShippedKind::Shared.get(word).is_some()
                    || ShippedKind::Rulesets.get(word).is_some()
            })
        });
        let kinds = || file.statements.iter().map(|statement| &statement.kind);
        let names_file = |kind: &&StatementKind| {
            matches!(kind, StatementKind::Use(_) | StatementKind::Bestiary(_))
        };
        if let Some(StatementKind::Use(last) | StatementKind::Bestiary(last)) =
            kinds().filter(names_file).nth(limits::PARTS)
        {
            let problem = Diagnostic::error(
                Code::TooLarge,
                format!("a file can name at most {} others", limits::PARTS),
            );
            self.problems.push(problem.at(&last.span, "one too many").help("join some of them"));
            self.layers.incomplete = true;
            return None;
        }
        let mut parents = kinds().filter_map(|kind| match kind {
            StatementKind::Extends(reference) => Some(reference),
            _ => None,
        });
        let first = parents.next();
        let parent = first.and_then(|reference| self.follow(reference, ShippedKind::Rulesets));
        for (second, first) in parents.zip(first.into_iter().cycle()) {
            self.problems.push(
                Diagnostic::error(Code::Duplicate, "a rule set can extend only one other")
                    .at(&second.span, "a second parent")
                    .at(&first.span, "the first")
                    .help("bring in a file of shared definitions or changes with `use`"),
            );
        }
        for kind in kinds() {
            if let StatementKind::Use(reference) = kind {
                self.follow(reference, ShippedKind::Shared);
            }
        }
        for kind in kinds() {
            if let StatementKind::Bestiary(reference) = kind {
                let found = self.find(reference, ShippedKind::Bestiaries);
                self.layers.bestiaries.extend(self.problems.keep(found));
            }
        }
        self.layers.files.push(file);
        parent
    }

    fn follow(&mut self, reference: &Reference, kind: ShippedKind) -> Option<Arc<Source>> {
        self.chain.push(reference.span.clone());
        let found = self.find(reference, kind).and_then(|source| self.check_chain(source));
        let found = self.problems.keep(found);
        match &found {
            Some(source)
                if self.layers.files.iter().any(|file| same_file(&file.source, source)) => {}
            Some(source) => drop(self.visit(source)),
            None => self.layers.incomplete = true,
        }
        self.chain.pop();
        found
    }

    fn find(&mut self, reference: &Reference, kind: ShippedKind) -> Result<Arc<Source>> {
        let source = self.open(reference, kind)?;
        self.layers.links.push((reference.span.clone(), Arc::clone(&source)));
        Ok(source)
    }

    fn open(&self, reference: &Reference, kind: ShippedKind) -> Result<Arc<Source>> {
        let Reference { span, quoted } = reference;
        if !quoted {
            return shipped(kind, span);
        }
        self.loader.load(span.text(), &span.source).or_else(|reason| {
            let problem =
                Diagnostic::error(Code::Unreadable, format!("cannot read `{}`", span.text()))
                    .at(span, reason)
                    .help("the path starts from the folder of the file that names it");
            kind.get(span.text()).ok_or_else(|| problem.into())
        })
    }

    fn check_chain(&self, next: Arc<Source>) -> Result<Arc<Source>> {
        if let Some(start) = self.chain.iter().position(|link| same_file(&link.source, &next)) {
            let circle = &self.chain[start..];
            let mut names: Vec<&str> = circle.iter().map(|link| link.source.name()).collect();
            names.push(names[0]);
            let message =
                format!("these files build on each other in a cycle: {}", names.join(" -> "));
            let problem =
                Diagnostic::error(Code::Cycle, message).help("one of them must stand alone");
            let marked =
                circle.iter().fold(problem, |problem, link| problem.at(link, "builds on this"));
            return Err(marked.into());
        }
        if !next.name().starts_with(SHIPPED) && self.chain.len() > limits::NESTING {
            let message = format!("files build on each other more than {} deep", limits::NESTING);
            let problem = Diagnostic::error(Code::TooDeep, message).help("merge some of them");
            return Err(problem.at(&self.chain[0], "the chain begins here").into());
        }
        Ok(next)
    }
}

pub fn shipped(kind: ShippedKind, name: &Span) -> Result<Arc<Source>> {
    kind.get(name.text()).ok_or_else(|| {
        let noun = match kind {
            ShippedKind::Rulesets => "rule set",
            ShippedKind::Shared => "file of definitions",
            ShippedKind::Bestiaries => "bestiary",
        };
        let names = quoted(kind.names(), "and");
        Diagnostic::error(
            Code::UnknownRuleset,
            format!("no shipped {noun} is called `{}`", name.text()),
        )
        .at(name, "not shipped with rebuke")
        .help(format!(
            "rebuke ships {names}; name a file of your own by its path, as in \"ours.turn\""
        ))
        .suggest(name, kind.names())
        .into()
    })
}

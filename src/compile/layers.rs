//! Follows `extends` and `use`, and lists the files from the deepest parent to the last change.

use std::sync::{Arc, LazyLock, OnceLock};

use super::errors::circle;
use crate::base::game_names::games_called;
use crate::base::{
    Code, Diagnostic, Problems, Result, SHIPPED, ShippedKind, Source, Span, has_extension, limits,
    near, quoted,
};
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

/// A main file, and all that it builds on.
#[derive(Default)]
pub struct Layers {
    /// Each file comes after those that it builds on.
    pub files: Vec<Arc<File>>,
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
    let mut walk = FileWalk { loader, problems, layers: Layers::default(), chain: Vec::new() };
    if let Some(core) = ShippedKind::Shared.get("core").filter(|core| core.text() != main.text()) {
        walk.visit(&core);
    }
    walk.layers.parent = walk.visit(main);
    for change in changes {
        walk.visit(change);
    }
    walk.layers
}

/// Visits each file once, depth first.
struct FileWalk<'a> {
    loader: &'a dyn Loader,
    problems: &'a mut Problems,
    layers: Layers,
    /// The references being followed, outermost first.
    chain: Vec<Span>,
}

/// A shipped file, parsed only once: an editor builds on the same ones at every keystroke.
fn shipped_tree(source: &Arc<Source>) -> Option<Arc<File>> {
    type Tree = (&'static Arc<Source>, OnceLock<Arc<File>>);
    static TREES: LazyLock<Vec<Tree>> = LazyLock::new(|| {
        let files = ShippedKind::Rulesets.files().iter().chain(ShippedKind::Shared.files());
        files.map(|(_, source)| (source, OnceLock::new())).collect()
    });
    let (_, tree) = TREES.iter().find(|(shipped, _)| Arc::ptr_eq(shipped, source))?;
    let parsed = || {
        let (file, mistakes) = parse(source);
        debug_assert!(mistakes.is_empty(), "{mistakes:?}");
        Arc::new(file)
    };
    Some(Arc::clone(tree.get_or_init(parsed)))
}

fn same_file(a: &Source, b: &Source) -> bool {
    a.path() == b.path() && (a.path().is_some() || a.name() == b.name())
}

/// Whether a line that could not be read may have been meant to bring in a file.
fn may_name_file(line: &Span) -> bool {
    line.text().split_whitespace().take(2).any(|word| {
        !near(word, ["use", "extends"]).is_empty()
            || ShippedKind::Shared.get(word).is_some()
            || ShippedKind::Rulesets.get(word).is_some()
    })
}

impl FileWalk<'_> {
    /// Adds a file after all that it builds on, and gives the one that it extends.
    fn visit(&mut self, source: &Arc<Source>) -> Option<Arc<Source>> {
        if source.text().len() > limits::RULE_FILE_BYTES {
            let name = source.name();
            let most = limits::RULE_FILE_BYTES >> 20;
            let message = format!("`{name}` is larger than {most} MiB, the limit for a rule file");
            let problem = Diagnostic::error(Code::TooLarge, message);
            return self.give_up(problem.help("is it really a rule file?").into());
        }
        let file = shipped_tree(source).unwrap_or_else(|| {
            let (file, mistakes) = parse(source);
            self.problems.0.extend(mistakes);
            Arc::new(file)
        });
        self.layers.incomplete |= file.broken.iter().any(may_name_file);
        let mut parents = Vec::new();
        let mut others = Vec::new();
        for statement in &file.statements {
            match &statement.kind {
                StatementKind::Extends(name) => parents.push(name),
                StatementKind::Use(name) => others.push((ShippedKind::Shared, name)),
                StatementKind::Bestiary(name) => others.push((ShippedKind::Bestiaries, name)),
                _ => {}
            }
        }
        if let Some((_, last)) = others.get(limits::PARTS) {
            let message = format!("a file can name at most {} others", limits::PARTS);
            let problem = Diagnostic::error(Code::TooLarge, message).at(&last.span, "one too many");
            return self.give_up(problem.help("join some of them").into());
        }
        let parent = parents.first().and_then(|name| self.follow(name, ShippedKind::Rulesets));
        for second in parents.iter().skip(1) {
            self.problems.push(
                Diagnostic::error(Code::Duplicate, "a rule set can extend only one other")
                    .at(&second.span, "a second parent")
                    .at(&parents[0].span, "the first")
                    .help("bring in a file of shared definitions or changes with `use`"),
            );
        }
        // The file's own bestiaries come last, so that they win over those of the files it uses.
        others.sort_by_key(|(kind, _)| *kind == ShippedKind::Bestiaries);
        for (kind, name) in others {
            if kind == ShippedKind::Bestiaries {
                let found = self.find(name, kind);
                self.layers.bestiaries.extend(self.problems.keep(found));
            } else {
                self.follow(name, kind);
            }
        }
        self.layers.files.push(file);
        parent
    }

    fn give_up(&mut self, problems: Problems) -> Option<Arc<Source>> {
        self.layers.incomplete = true;
        self.problems.keep(Err(problems))
    }

    fn follow(&mut self, name: &Reference, kind: ShippedKind) -> Option<Arc<Source>> {
        self.chain.push(name.span.clone());
        let found = match self.find(name, kind).and_then(|source| self.check_chain(source)) {
            Ok(source) => {
                if !self.layers.files.iter().any(|file| same_file(&file.source, &source)) {
                    self.visit(&source);
                }
                Some(source)
            }
            Err(problems) => self.give_up(problems),
        };
        self.chain.pop();
        found
    }

    fn find(&mut self, name: &Reference, kind: ShippedKind) -> Result<Arc<Source>> {
        let source = match kind.get(name.span.text()) {
            Some(shipped) => shipped,
            None if !name.quoted => return Err(not_shipped(kind, &name.span).into()),
            None if kind == ShippedKind::Bestiaries => open_named(&name.span, self.loader)?,
            None => open_rule_file(&name.span, self.loader)?,
        };
        self.layers.links.push((name.span.clone(), Arc::clone(&source)));
        Ok(source)
    }

    fn check_chain(&self, next: Arc<Source>) -> Result<Arc<Source>> {
        if let Some(start) = self.chain.iter().position(|link| same_file(&link.source, &next)) {
            let links = self.chain[start..].iter().map(|link| (link.source.name(), link));
            let links: Vec<_> = links.collect();
            return Err(circle("these files build on each other", &links, "builds on this").into());
        }
        if !next.name().starts_with(SHIPPED) && self.chain.len() > limits::NESTING {
            let message = format!("files build on each other more than {} deep", limits::NESTING);
            let problem = Diagnostic::error(Code::TooDeep, message).help("merge some of them");
            return Err(problem.at(&self.chain[0], "the chain begins here").into());
        }
        Ok(next)
    }
}

/// The file that another names at `path`.
fn open_named(path: &Span, loader: &dyn Loader) -> Result<Arc<Source>> {
    let help = "the path starts from the folder of the file that names it";
    loader.load(path.text(), &path.source).map_err(|reason| unreadable(path, &reason, help))
}

/// The same for a rule file. Reports quote those, so a stranger's file must not be able to pass
/// another off as one. A path of another sort is refused before the loader sees it.
pub fn open_rule_file(path: &Span, loader: &dyn Loader) -> Result<Arc<Source>> {
    let help = "no other file is read as rules; if it is the right one, rename it";
    if !has_extension(path.text(), "turn") {
        return Err(unreadable(path, "this name does not end in `.turn`", help));
    }
    let source = open_named(path, loader)?;
    if source.path().is_some_and(|real| !has_extension(real, "turn")) {
        let reason = "this is a link to a file that does not end in `.turn`";
        return Err(unreadable(path, reason, help));
    }
    Ok(source)
}

fn unreadable(path: &Span, reason: &str, help: &str) -> Problems {
    let message = format!("cannot read `{}`", path.text());
    Diagnostic::error(Code::Unreadable, message).at(path, reason).help(help).into()
}

pub fn not_shipped(kind: ShippedKind, name: &Span) -> Diagnostic {
    let message = format!("no shipped {} is called `{}`", kind.noun(), name.text());
    let names = quoted(kind.names(), "and");
    let own = "name a file of your own by its path, as in \"ours.turn\"";
    let problem =
        Diagnostic::error(Code::UnknownRuleset, message).at(name, "not shipped with rebuke");
    match games_called(name.text())[..] {
        [game] if kind.get(game).is_some() => {
            problem.help(format!("here it is called `{game}`")).guess(name, game)
        }
        _ => problem.help(format!("rebuke ships {names}; {own}")).suggest(name, kind.names()),
    }
}

//! The open files, what checking each one found, and which must be checked again.

use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::document::{OpenFile, TextRange, position, real_path, uri_of};
use crate::disk::{self, Disk};
use rebuke::{Checked, Loader, Source, Span, check};

/// Every open file, by its URI.
#[derive(Default)]
pub struct OpenFiles {
    documents: IndexMap<String, OpenFile>,
    /// For each file that is up to date, its check and every path that the check asked for.
    checks: IndexMap<String, (Checked, Vec<PathBuf>)>,
    /// The files whose diagnostics in the editor are out of date, the latest edited first.
    unpublished: IndexSet<String>,
    /// Holds copies of shipped files, for the editor to open.
    copies: OnceCell<Option<TempDir>>,
}

/// One open file, checked.
pub struct CheckedFile<'a> {
    pub document: &'a OpenFile,
    pub checked: &'a Checked,
    workspace: &'a OpenFiles,
}

impl OpenFiles {
    pub fn open(&mut self, uri: &str, version: i32, text: &str) {
        self.documents.insert(uri.to_owned(), OpenFile::new(uri.to_owned(), version, text));
        self.outdate(uri);
    }

    pub fn is_open(&self, uri: &str) -> bool {
        self.documents.contains_key(uri)
    }

    pub fn close(&mut self, uri: &str) {
        self.outdate(uri);
        self.documents.shift_remove(uri);
    }

    /// Forgets each check that read another file.
    pub fn disk_changed(&mut self) {
        self.forget(|read| !read.is_empty());
    }

    /// Forgets the check of one file, and of those that build on it.
    fn outdate(&mut self, uri: &str) {
        let Some(document) = self.documents.get(uri) else { return };
        let path = document.source.path().map(PathBuf::from);
        self.forget(|read| path.as_ref().is_some_and(|path| read.contains(path)));
        self.checks.shift_remove(uri);
        self.unpublished.shift_insert(0, uri.to_owned());
    }

    fn forget(&mut self, stale: impl Fn(&[PathBuf]) -> bool) {
        let forgotten = self.checks.extract_if(.., |_, (_, read)| stale(read));
        self.unpublished.extend(forgotten.map(|(uri, _)| uri));
    }

    pub fn next_unpublished(&mut self) -> Option<String> {
        self.unpublished.shift_remove_index(0)
    }

    /// An open file, which is checked now unless it already has been.
    pub fn view(&mut self, uri: &str) -> Option<CheckedFile<'_>> {
        let document = self.documents.get(uri)?;
        if !self.checks.contains_key(uri) {
            let loader = Unsaved { documents: &self.documents, read: RefCell::default() };
            let checked = check(&document.source, &loader);
            self.checks.insert(uri.to_owned(), (checked, loader.read.into_inner()));
        }
        Some(CheckedFile { document, checked: &self.checks[uri].0, workspace: self })
    }

    /// A read-only copy of a shipped file, which lasts as long as the server runs.
    fn copy(&self, source: &Source) -> Option<PathBuf> {
        let name = source.shipped_name()?;
        let folder = self.copies.get_or_init(|| TempDir::with_prefix("rebuke-shipped-").ok());
        let path = folder.as_ref()?.path().join(name);
        if !path.exists() {
            disk::create(&path, source.text()).ok()?;
            let mut permissions = path.metadata().ok()?.permissions();
            permissions.set_readonly(true);
            std::fs::set_permissions(&path, permissions).ok()?;
        }
        Some(path)
    }
}

impl CheckedFile<'_> {
    fn document_of(&self, span: &Span) -> Option<&OpenFile> {
        self.workspace.documents.values().find(|document| span.is_in(&document.source))
    }

    /// Whether the open file is the copy of a shipped one.
    pub fn is_shipped(&self) -> bool {
        let folder = self.workspace.copies.get().and_then(Option::as_ref);
        let paths = folder.zip(self.document.source.path());
        paths.is_some_and(|(folder, path)| path.starts_with(real_path(folder.path())))
    }

    pub fn range(&self, span: &Span) -> TextRange {
        let marks = self.document_of(span).map_or(0, |document| document.marks);
        let [start, end] = [span.start, span.end].map(|at| position(&span.source, at, marks));
        TextRange { start, end }
    }

    /// The file that a span lies in, if it is one of the user's own.
    pub fn own_file(&self, span: &Span) -> Option<String> {
        let open = self.document_of(span).map(|document| document.uri.clone());
        open.or_else(|| span.source.path().map(uri_of))
    }

    pub fn location(&self, span: &Span) -> Option<Json> {
        let shipped = || Some(uri_of(&self.workspace.copy(&span.source)?));
        Some(json!({ "uri": self.own_file(span).or_else(shipped)?, "range": self.range(span) }))
    }

    pub fn edit(&self, span: &Span, text: &str) -> Json {
        json!({ "range": self.range(span), "newText": text.replace('\n', span.source.line_end()) })
    }
}

/// Finds a file as it stands in the editor, or else on disk.
struct Unsaved<'a> {
    documents: &'a IndexMap<String, OpenFile>,
    read: RefCell<Vec<PathBuf>>,
}

impl Loader for Unsaved<'_> {
    fn load(&self, path: &str, from: &Source) -> Result<Arc<Source>, String> {
        let wanted = real_path(&disk::beside(from, path));
        let open = self.documents.values().find(|open| open.source.path() == Some(&wanted));
        self.read.borrow_mut().push(wanted);
        open.map_or_else(|| Disk.load(path, from), |open| Ok(Arc::clone(&open.source)))
    }
}

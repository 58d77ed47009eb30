//! What [`ide`] knows, in the protocol's terms and in the forms that this editor can take.

use serde_json::{Value as Json, json};

use super::document::{Position, TextRange, units};
use super::workspace::CheckedFile;
use rebuke::Span;
use rebuke::ide::{self, Category, HighlightClass, ShownProblem, Symbol};

/// The protocol's name for each class that gets a colour.
const COLOURS: [(HighlightClass, &str); 8] = [
    (HighlightClass::Keyword, "keyword"),
    (HighlightClass::Name, "variable"),
    (HighlightClass::Number, "number"),
    (HighlightClass::Dice, "macro"),
    (HighlightClass::Text, "string"),
    (HighlightClass::Comment, "comment"),
    (HighlightClass::Operator, "operator"),
    (HighlightClass::Cell, "enumMember"),
];

/// What the editor said that it can do.
#[derive(Default)]
pub struct Abilities(pub Json);

impl Abilities {
    pub fn watches_files(&self) -> bool {
        self.0["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true
    }

    pub fn takes_fixes(&self) -> bool {
        self.0["textDocument"]["codeAction"]["codeActionLiteralSupport"].is_object()
    }

    fn prefers_markdown(&self) -> bool {
        self.0["textDocument"]["hover"]["contentFormat"][0] == "markdown"
    }

    fn nests_symbols(&self) -> bool {
        self.0["textDocument"]["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true
    }

    /// What the server offers such an editor.
    pub fn offer(&self) -> Json {
        let legend = json!({ "tokenTypes": COLOURS.map(|(_, name)| name), "tokenModifiers": [] });
        let fixes = json!({ "codeActionKinds": ["quickfix"] });
        json!({
            "positionEncoding": "utf-16",
            // 1 asks for the whole text with each change.
            "textDocumentSync": { "openClose": true, "change": 1, "save": true },
            "hoverProvider": true,
            "definitionProvider": true,
            "completionProvider": { "triggerCharacters": ["."] },
            "documentSymbolProvider": true,
            "codeActionProvider": if self.takes_fixes() { fixes } else { json!(false) },
            "documentFormattingProvider": true,
            "semanticTokensProvider": { "legend": legend, "full": true },
        })
    }
}

/// An object without its null fields, which the protocol wants left out.
fn without_nulls(mut object: Json) -> Json {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

/// The protocol's numbers for a category's icon: in a list of completions, and in an outline.
fn icons(category: Category) -> (u8, u8) {
    match category {
        Category::Formula => (21, 14),
        Category::Roll | Category::Budget | Category::Choice => (6, 13),
        Category::Stat => (5, 8),
        Category::Outcome => (20, 22),
        Category::Table => (22, 23),
        Category::Action => (2, 12),
        Category::Rule => (2, 6),
        Category::Example => (23, 24),
        Category::Function => (3, 12),
        Category::Value => (12, 15),
        Category::Keyword => (14, 20),
        Category::File => (17, 1),
    }
}

impl CheckedFile<'_> {
    pub fn diagnostics(&self) -> Json {
        ide::problems(self.checked).iter().map(|problem| self.diagnostic(problem)).collect()
    }

    fn diagnostic(&self, problem: &ShownProblem) -> Json {
        let related = problem.related.iter().filter_map(|label| {
            Some(json!({ "location": self.location(&label.span)?, "message": label.text }))
        });
        let message = match &problem.diagnostic.reproduction {
            Some(reproduction) => {
                format!("{}\n{}", problem.text, crate::shell::advice(reproduction))
            }
            None => problem.text.clone(),
        };
        json!({
            "range": self.range(&problem.span),
            "severity": if problem.diagnostic.is_error() { 1 } else { 2 },
            "code": problem.diagnostic.code.to_string(),
            "source": "rebuke",
            "message": message,
            "relatedInformation": related.collect::<Json>(),
        })
    }

    /// The fixes for the problems on the lines of `wanted`.
    pub fn fixes(&self, wanted: TextRange, editor: &Abilities) -> Json {
        let action = |problem: &ShownProblem| {
            let fix = problem.diagnostic.fix.as_ref().filter(|_| editor.takes_fixes())?;
            let TextRange { start, end } = self.range(&problem.span);
            if wanted.end.line < start.line || end.line < wanted.start.line {
                return None;
            }
            let uri = self.own_file(&fix.span)?;
            Some(json!({
                "title": problem.fix_title,
                "kind": "quickfix",
                "diagnostics": [self.diagnostic(problem)],
                "isPreferred": fix.certain,
                "edit": { "changes": { uri: [self.edit(&fix.span, &fix.replacement)] } },
            }))
        };
        ide::problems(self.checked).iter().filter_map(action).collect()
    }

    pub fn hover(&self, at: Position, editor: &Abilities) -> Option<Json> {
        let hover = ide::hover(self.checked, self.document.offset(at))?;
        let mut kind = "plaintext";
        let mut value = hover.code();
        if editor.prefers_markdown() {
            // In a fence longer than any run of backticks in it, the user's text stays text.
            let longest = value.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest.max(2) + 1);
            kind = "markdown";
            value = format!("{fence}turn\n{value}\n{fence}");
        }
        if let Some(figures) = &hover.figures {
            value += &format!("\n\n{figures}");
        }
        let contents = json!({ "kind": kind, "value": value });
        Some(json!({ "contents": contents, "range": self.range(&hover.span) }))
    }

    pub fn definition(&self, at: Position) -> Option<Json> {
        self.location(&ide::definition(self.checked, self.document.offset(at))?)
    }

    pub fn completions(&self, at: Position) -> Json {
        let found = ide::complete(self.checked, self.document.offset(at));
        let items = found.items.iter().map(|item| {
            without_nulls(json!({
                "label": item.label,
                "kind": icons(item.category).0,
                "detail": item.detail,
                "documentation": item.comment,
                "textEdit": self.edit(&found.typed, &item.label),
            }))
        });
        items.collect()
    }

    pub fn outline(&self, editor: &Abilities) -> Json {
        let symbols = ide::outline(self.checked);
        if editor.nests_symbols() {
            return self.nested(&symbols);
        }
        let all = symbols.iter().flat_map(|symbol| [symbol].into_iter().chain(&symbol.children));
        let flat = all.map(|Symbol { name, category, span, .. }| {
            json!({ "name": name, "kind": icons(*category).1, "location": self.location(span) })
        });
        flat.collect()
    }

    fn nested(&self, symbols: &[Symbol]) -> Json {
        let symbols = symbols.iter().map(|symbol| {
            json!({
                "name": symbol.name,
                "detail": symbol.keywords,
                "kind": icons(symbol.category).1,
                "range": self.range(&symbol.span),
                "selectionRange": self.range(&symbol.name_span),
                "children": self.nested(&symbol.children),
            })
        });
        symbols.collect()
    }

    /// The edits that format the file, or nothing if it has syntax errors. The editor's tab size is
    /// not read: a rule file has one style.
    pub fn formatting(&self) -> Option<Json> {
        let whole = Span::whole(&self.document.source);
        let text = ide::format(&whole.source).ok()?;
        Some(if text == whole.text() { json!([]) } else { json!([self.edit(&whole, &text)]) })
    }

    /// Five numbers a token: lines and columns from the last one, length, colour and modifiers.
    pub fn semantic_tokens(&self) -> Json {
        let text = self.document.source.text();
        let mut data = Vec::new();
        let mut last = 0;
        let mut marks = self.document.marks;
        for token in ide::highlight(&self.document.source) {
            let Some(colour) = COLOURS.iter().position(|(class, _)| *class == token.class) else {
                continue;
            };
            let passed = &text[last..token.start];
            let lines = passed.matches('\n').count() as u32;
            let columns = match passed.rsplit_once('\n') {
                Some((_, line)) => units(line),
                None => units(passed) + marks,
            };
            data.extend([lines, columns, units(&text[token.start..token.end]), colour as u32, 0]);
            last = token.start;
            marks = 0;
        }
        json!({ "data": data })
    }
}

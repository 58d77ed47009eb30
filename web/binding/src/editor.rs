//! An editor's questions.

use std::collections::BTreeMap;
use std::sync::Arc;

use rebuke::{Checked, Result, Source, Workspace, ide};
use serde_json::{Value as Json, json};

use crate::Call;
use crate::places::{Offsets, Places, text_file};

/// Remembers the last check, so that each change to the files costs only one.
#[derive(Default)]
pub struct Editor {
    last: Option<Analysis>,
}

/// A rule file that has been checked.
struct Analysis {
    name: String,
    offsets: Offsets,
    checked: Checked,
}

impl Editor {
    pub fn forget(&mut self) {
        self.last = None;
    }

    /// Gives nothing if the call is not an editor's.
    pub fn answer(&mut self, workspace: &Workspace, call: &Call) -> Result<Option<Json>> {
        let offset = || call.field("offset");
        Ok(Some(match call.name {
            "highlight" => highlight(&call.text("text")?),
            "pasted_table" => ide::pasted_table(&call.text("text")?).into(),
            "format" => workspace.format(&call.text("file")?)?.map(|tidy| tidy.edit.text).into(),
            "problems" => self.analysis(workspace, call)?.problems(),
            "hover" => self.analysis(workspace, call)?.hover(offset()?),
            "complete" => self.analysis(workspace, call)?.complete(offset()?),
            "definition" => self.analysis(workspace, call)?.definition(offset()?),
            "outline" => self.analysis(workspace, call)?.outline(),
            "inherited" => self.analysis(workspace, call)?.inherited(),
            _ => return Ok(None),
        }))
    }

    fn analysis(&mut self, workspace: &Workspace, call: &Call) -> Result<&Analysis> {
        let name = call.text("file")?;
        let analysis = match self.last.take() {
            Some(last) if last.name == name => last,
            _ => Analysis {
                offsets: Offsets::new(workspace.rule_file(&name)?.text()),
                checked: workspace.analyse(&name.as_str().into())?,
                name,
            },
        };
        Ok(self.last.insert(analysis))
    }
}

impl Analysis {
    fn problems(&self) -> Json {
        let mut places = Places::default();
        let problems = ide::problems(&self.checked).into_iter().map(|problem| {
            json!({
                "diagnostic": places.diagnostic(problem.diagnostic),
                "span": places.span(&problem.span),
                "text": problem.text,
                "related": places.labels(&problem.related),
                "fix_title": problem.fix_title,
            })
        });
        json!({"runnable": self.checked.runnable, "problems": problems.collect::<Json>()})
    }

    fn hover(&self, offset: usize) -> Json {
        let Some(hover) = ide::hover(&self.checked, self.offsets.bytes(offset)) else {
            return Json::Null;
        };
        let mut fields = json!(hover);
        fields["span"] = Places::default().span(&hover.span);
        fields
    }

    fn complete(&self, offset: usize) -> Json {
        let completions = ide::complete(&self.checked, self.offsets.bytes(offset));
        json!({"typed": Places::default().span(&completions.typed), "items": completions.items})
    }

    fn definition(&self, offset: usize) -> Json {
        let span = ide::definition(&self.checked, self.offsets.bytes(offset));
        span.map(|span| Places::default().span(&span)).into()
    }

    fn outline(&self) -> Json {
        symbols(&ide::outline(&self.checked), &mut Places::default())
    }

    fn inherited(&self) -> Json {
        let mut places = Places::default();
        let mut files = BTreeMap::new();
        let mut definitions = Vec::new();
        for definition in ide::definitions(&self.checked) {
            let source = &definition.span.source;
            files.insert(source.name().to_owned(), Arc::clone(source));
            let mut fields = json!(definition);
            fields["span"] = places.span(&definition.span);
            fields["text"] = definition.span.text().into();
            definitions.push(fields);
        }
        let files: Json = files.values().map(|source| text_file(source)).collect();
        json!({"definitions": definitions, "files": files})
    }
}

fn symbols(all: &[ide::Symbol], places: &mut Places) -> Json {
    let symbol = |symbol: &ide::Symbol| {
        json!({
            "name": symbol.name,
            "keywords": symbol.keywords,
            "category": symbol.category,
            "span": places.span(&symbol.span),
            "name_span": places.span(&symbol.name_span),
            "children": symbols(&symbol.children, places),
        })
    };
    all.iter().map(symbol).collect()
}

fn highlight(text: &str) -> Json {
    let source = Source::new("text", text);
    let offsets = Offsets::new(source.text());
    let token = |token: ide::Highlight| {
        let from = offsets.units(token.start);
        json!({"from": from, "to": offsets.units(token.end), "class": token.class})
    };
    ide::highlight(&source).into_iter().map(token).collect()
}

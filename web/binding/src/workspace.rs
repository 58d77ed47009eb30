//! The calls that are methods of [`Workspace`].

use std::path::Path;

use rebuke::{Case, Result, RunRequest, Workspace};
use serde_json::json;

use crate::needs::needs;
use crate::places::text_file;
use crate::reply::Progress;
use crate::{Call, misuse};

pub fn answer(workspace: &Workspace, call: &Call) -> Result<Progress> {
    let output = call.output.clone();
    Ok(Progress::Done(match call.name {
        "odds" => return Ok(Progress::of(workspace.odds(&call.read()?)?, output)),
        "forecast" => return Ok(Progress::of(workspace.forecast(&call.read()?)?, output)),
        "compare" => return Ok(Progress::of(workspace.compare(&call.read()?)?, output)),
        "handout" => return Ok(Progress::of(workspace.handout(&call.read()?)?, output)),
        "run" => output.give(&workspace.run(&call.read()?)?)?,
        "case_odds" => {
            let case: Case = call.field("case")?;
            return Ok(Progress::of(workspace.odds(&case.into())?, output));
        }
        "case_run" => {
            let case: Case = call.field("case")?;
            output
                .give(&workspace.run(&RunRequest { seed: call.field("seed")?, ..case.into() })?)?
        }
        "check" => {
            let result = workspace.check(&call.read()?)?;
            let mut fields = output.give(&result)?;
            fields["edits"] = json!(result.edits);
            fields
        }
        "games" => output.give(&workspace.games()?)?,
        "show" => {
            let name: Option<String> = call.field("name")?;
            output.give(&workspace.show(&call.field("rules")?, name.as_deref())?)?
        }
        "explain" => output.give(&workspace.explain(Some(&call.text("code")?))?)?,
        "licences" => output.give(&workspace.licences())?,
        "bestiary" => {
            let own: Option<Vec<String>> = call.field("bestiaries")?;
            output.give(&workspace.bestiary(&call.field("rules")?, &own.unwrap_or_default())?)?
        }
        "rule_file" => text_file(&*workspace.rule_file(&call.text("name")?)?),
        "needs" => needs(workspace, &call.read()?).into_iter().collect(),
        "size_limit" => Workspace::size_limit(Path::new(&call.text("file")?)).into(),
        "new_encounter" => workspace.new_encounter(&call.text("file")?).into(),
        "new_house_rule" => {
            workspace.new_house_rule(&call.text("file")?, &call.text("parent")?)?.into()
        }
        name => return Err(misuse(&format!("there is no call named `{name}`")).into()),
    }))
}

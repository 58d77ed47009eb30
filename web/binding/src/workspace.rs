//! The calls that are methods of [`Workspace`].

use std::path::Path;

use rebuke::{Case, Result, RunRequest, Workspace};
use serde_json::json;

use crate::needs::needs;
use crate::places::text_file;
use crate::reply::{Progress, done};
use crate::{Call, misuse};

pub fn answer(workspace: &Workspace, call: &Call) -> Result<Progress> {
    let output = call.output.clone();
    Ok(Progress::Done(match call.name {
        "odds" => return Ok(Progress::of(workspace.odds(&call.read()?)?, output)),
        "forecast" => return Ok(Progress::of(workspace.forecast(&call.read()?)?, output)),
        "compare" => return Ok(Progress::of(workspace.compare(&call.read()?)?, output)),
        "handout" => return Ok(Progress::of(workspace.handout(&call.read()?)?, output)),
        "run" => done(output.give(&workspace.run(&call.read()?)?)?),
        "case_odds" => {
            let case: Case = call.field("case")?;
            return Ok(Progress::of(workspace.odds(&case.into())?, output));
        }
        "case_run" => {
            let case: Case = call.field("case")?;
            let request = RunRequest { seed: call.field("seed")?, ..case.into() };
            done(output.give(&workspace.run(&request)?)?)
        }
        "check" => {
            let result = workspace.check(&call.read()?)?;
            let mut given = output.give(&result)?;
            given.edits = Some(json!(result.edits));
            done(given)
        }
        "games" => done(output.give(&workspace.games()?)?),
        "show" => {
            let name: Option<String> = call.field("name")?;
            done(output.give(&workspace.show(&call.field("rules")?, name.as_deref())?)?)
        }
        "explain" => done(output.give(&workspace.explain(Some(&call.text("code")?))?)?),
        "licences" => done(output.give(&workspace.licences())?),
        "bestiary" => {
            let own = call.field::<Option<Vec<String>>>("bestiaries")?.unwrap_or_default();
            done(output.give(&workspace.bestiary(&call.field("rules")?, &own)?)?)
        }
        "rule_file" => done(text_file(&*workspace.rule_file(&call.text("name")?)?)),
        "needs" => done(needs(workspace, &call.read()?)),
        "size_limit" => done(Workspace::size_limit(Path::new(&call.text("file")?))),
        "new_encounter" => done(workspace.new_encounter(&call.text("file")?)),
        "new_house_rule" => {
            done(workspace.new_house_rule(&call.text("file")?, &call.text("parent")?)?)
        }
        name => return Err(misuse(&format!("there is no call named `{name}`")).into()),
    }))
}

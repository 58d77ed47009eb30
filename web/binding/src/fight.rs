//! The calls of a fight.

use rebuke::{Fight, Report, Result, Step, Workspace};
use serde_json::{Value as Json, json};

use crate::places::Places;
use crate::{Call, misuse};

/// Gives nothing if the call is not a fight's.
pub fn answer(
    fight: &mut Option<Fight>,
    workspace: &Workspace,
    call: &Call,
) -> Result<Option<Json>> {
    Ok(Some(match call.name {
        "fight" => {
            let fight = fight.insert(workspace.fight(&call.read()?)?);
            let diagnostics = Places::default().diagnostics(fight.diagnostics());
            json!({"view": fight.view(), "diagnostics": diagnostics})
        }
        "command" => step(begun(fight)?, Fight::command, call)?,
        "answer" => step(begun(fight)?, Fight::answer, call)?,
        "call_off" => {
            let fight = begun(fight)?;
            fight.call_off();
            json!(fight.view())
        }
        "view" => json!(begun(fight)?.view()),
        "status" => call.output.give(begun(fight)?)?,
        "vocabulary" => json!(begun(fight)?.vocabulary()),
        "saved" => begun(fight)?.saved(workspace, &call.text("file")?)?.into(),
        _ => return Ok(None),
    }))
}

fn begun(fight: &mut Option<Fight>) -> Result<&mut Fight> {
    fight.as_mut().ok_or_else(|| misuse("no fight has been started").into())
}

fn step(
    fight: &mut Fight,
    take: fn(&mut Fight, &str) -> Result<Step>,
    call: &Call,
) -> Result<Json> {
    let mut fields = match take(fight, &call.text("line")?)? {
        Step::Done(reply) => json!({"kind": "done", "reply": call.output.give(&reply)?}),
        Step::Asks(question) => json!({"kind": "asks", "question": question}),
        Step::Save(file) => json!({"kind": "save", "file": file}),
        Step::Quit => json!({"kind": "quit"}),
    };
    fields["view"] = json!(fight.view());
    Ok(fields)
}

//! The calls of a fight.

use rebuke::{Fight, FightView, LogChange, Question, Reply, Report, Result, Step, Workspace};
use serde::Serialize;
use serde_json::json;

use crate::places::Places;
use crate::reply::done;
use crate::report::Given;
use crate::{Call, misuse};

/// What a line came to, and how the fight then stands.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Stepped<'a> {
    Done { reply: Given<'a, Reply>, change: Option<LogChange>, view: FightView<'a> },
    Asks { question: &'a Question, view: FightView<'a> },
    Save { file: &'a Option<String>, view: FightView<'a> },
    Quit { view: FightView<'a> },
}

/// Gives no reply if the call is not a fight's.
pub fn answer(
    fight: &mut Option<Fight>,
    workspace: &Workspace,
    call: &Call,
) -> Result<Option<String>> {
    Ok(Some(match call.name {
        "fight" => {
            let fight = fight.insert(workspace.fight(&call.read()?)?);
            let diagnostics = Places::default().diagnostics(fight.diagnostics());
            done(json!({"view": fight.view(), "diagnostics": diagnostics}))
        }
        "command" => step(begun(fight)?, Fight::command, call)?,
        "answer" => step(begun(fight)?, Fight::answer, call)?,
        "call_off" => {
            let fight = begun(fight)?;
            fight.call_off();
            done(fight.view())
        }
        "view" => done(begun(fight)?.view()),
        "status" => done(call.output.give(begun(fight)?)?),
        "vocabulary" => done(begun(fight)?.vocabulary()),
        "saved" => done(begun(fight)?.saved(workspace, &call.text("file")?)?),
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
) -> Result<String> {
    let step = take(fight, &call.text("line")?)?;
    let view = fight.view();
    Ok(done(match &step {
        Step::Done(reply) => {
            Stepped::Done { reply: call.output.give(reply)?, change: reply.change(), view }
        }
        Step::Asks(question) => Stepped::Asks { question, view },
        Step::Save(file) => Stepped::Save { file, view },
        Step::Quit => Stepped::Quit { view },
    }))
}

//! The commands of a fight that no rule has a part in.

use super::{Fight, LogChange, Reply, Step};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::input::command::control::Control;
use crate::play::Play;
use crate::report::document::Document;
use crate::report::fight::LogEntry;
use crate::report::{self, Detail, Report};
use crate::service::OddsResult;
use crate::service::encounter::Scene;

impl Fight {
    pub(super) fn control(&mut self, control: Control, line: &Span) -> Result<Step> {
        let ruleset = &self.scene.ruleset;
        let nothing =
            |message, help| Diagnostic::new(Code::BadCommand, message, help).at(line, "here");
        Ok(Step::Done(match control {
            Control::Save(file) => return Ok(Step::Save(file)),
            Control::Quit => return Ok(Step::Quit),
            Control::Add(undead) => return self.reinforce(&undead, line),
            Control::Help => report::fight::help(ruleset, &self.verbs).into(),
            Control::Status => self.document(Detail::Text).into(),
            Control::Log => report::fight::log(&self.history.log).into(),
            Control::Why => {
                let last = self.history.log.iter().rfind(|entry| !entry.working.is_empty());
                let last = last.ok_or_else(|| {
                    nothing("there is no attempt to explain", "take an action first")
                })?;
                Document::untitled(last.working.clone()).into()
            }
            Control::Odds(act) => {
                let encounter = self.play.encounter.clone();
                let odds = ruleset.odds(&encounter, &self.play.request(act))?;
                let scene = Scene { encounter, ..self.scene.clone() };
                OddsResult::new(scene, odds).document(Detail::Text).into()
            }
            Control::Dice(real_dice) => {
                self.real_dice = real_dice;
                let who = if real_dice { "You roll" } else { "Rebuke rolls" };
                Reply::of([format!("{who} the dice.")])
            }
            Control::Undo => {
                let entry = self.history.undo(&mut self.play).ok_or_else(|| {
                    nothing("there is nothing to take back", "`undo` takes back one change")
                })?;
                let reply = Reply::of([format!("Took back `{}`.", entry.command)]);
                Reply { change: Some(LogChange::Undone(self.history.log.len())), ..reply }
            }
            Control::Redo => {
                let change = Some(LogChange::Redone(self.history.log.len()));
                let entry = self.history.redo(&mut self.play).ok_or_else(|| {
                    nothing("there is nothing to do again", "`redo` only follows `undo`")
                })?;
                let LogEntry { command, news, working, .. } = entry;
                if news.is_empty() {
                    Reply { change, ..Reply::of([format!("Did `{command}` again.")]) }
                } else {
                    Reply {
                        news: news.clone(),
                        working: working.clone(),
                        change,
                        ..Reply::default()
                    }
                }
            }
        }))
    }

    fn reinforce(&mut self, undead: &Span, line: &Span) -> Result<Step> {
        let encounter = self.play.encounter.reinforced(&self.scene.ruleset, undead)?;
        let encounter = encounter.rolled(self.play.seed).into_owned();
        let news = report::fight::newcomers(&self.play.encounter.state, &encounter.state);
        let reply = Reply { warnings: encounter.warnings().to_vec(), ..Reply::of([news]) };
        Ok(self.move_on(Play { encounter, ..self.play.clone() }, line, reply))
    }
}

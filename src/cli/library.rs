//! `rebuke list` and `rebuke show`.

use std::process::ExitCode;

use clap::Args;
use serde_json::{Value as Json, json};

use super::inputs::Rules;
use super::output::Output;
use crate::base::diagnostic::Result;
use crate::base::shipped::ShippedKind;
use crate::compile::Ruleset;
use crate::report::{show, style};

pub fn list(output: &Output) -> Result<ExitCode> {
    let shipped = ShippedKind::Rulesets
        .names()
        .into_iter()
        .map(|name| Ok((name, Ruleset::shipped(name)?)))
        .collect::<Result<Vec<_>>>()?;
    let actions = |ruleset: &Ruleset| {
        ruleset.actions.iter().map(|action| action.name.as_str()).collect::<Vec<_>>()
    };
    let text = || {
        let rows = shipped.iter().map(|(name, ruleset)| {
            vec![(*name).to_owned(), ruleset.title().to_owned(), actions(ruleset).join(", ")]
        });
        let header = ["Name", "Rules", "Actions"].map(String::from).to_vec();
        style::table(&[vec![header], rows.collect()].concat(), |_| false)
    };
    let describe = |(name, ruleset): &(&str, Ruleset)| json!({"name": name, "title": ruleset.title(), "about": ruleset.about().collect::<Json>(), "credits": ruleset.credits().collect::<Json>(), "actions": actions(ruleset)});
    output.result(text, || json!({"rulesets": shipped.iter().map(describe).collect::<Json>()}), &[])
}

/// Print a rule set as it stands after `extends`, marking what each variant changed
#[derive(Args)]
#[command(after_help = "Examples:\n  rebuke show ua\n  rebuke show ours.turn")]
pub struct Show {
    #[command(flatten)]
    rules: Rules,
}

impl Show {
    pub fn execute(self, output: &Output) -> Result<ExitCode> {
        let text = show::text(&self.rules.load()?);
        output.result(
            || text.clone(),
            || json!({"text": anstream::adapter::strip_str(&text).to_string()}),
            &[],
        )
    }
}

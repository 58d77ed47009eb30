//! Commented files to start from.

use super::Workspace;
use crate::base::{Diagnostic, Result, harmless};
use crate::compile::{Action, ExprKind, Ruleset, Type};
use crate::syntax::ast::DefinitionKind;

impl Workspace<'_> {
    /// The text of a new encounter file called `name`.
    pub fn new_encounter(&self, name: &str) -> String {
        format!(include_str!("templates/encounter.toml"), file = harmless(name))
    }

    /// The text of a new house rule called `name`, with names from its `parent` in its samples.
    ///
    /// # Errors
    /// If the parent has mistakes, has no action, or is at a path that no rule file can name.
    pub fn new_house_rule(&self, name: &str, parent: &str) -> Result<String> {
        let ruleset = self.ruleset(&parent.into())?;
        let action = ruleset.action(None)?;
        let mut reference = self.reference(name, &ruleset.source);
        if reference.contains(['"', '\n']) {
            let reason = "a rule file cannot name a path with a `\"` or a line break in it";
            return Err(Diagnostic::unwritable(name, reason).help("rename its parent").into());
        }
        if ruleset.source.path().is_some() {
            reference = format!("\"{reference}\"");
        }
        let place = match &action.rules[..] {
            [first, _, ..] => format!(" before {}", first.name),
            _ => String::new(),
        };
        Ok(format!(
            include_str!("templates/rules.turn"),
            file = harmless(name),
            parent = harmless(parent),
            reference = reference,
            formula = sample(&ruleset, action, DefinitionKind::Let),
            roll = sample(&ruleset, action, DefinitionKind::Roll),
            action = action.name,
            place = place,
        ))
    }
}

/// The first definition of this kind that `action` uses and that is always a number.
fn sample(ruleset: &Ruleset, action: &Action, kind: DefinitionKind) -> &'static str {
    let cards = action.cards.iter().map(|card| card.1);
    let conditions = action.rules.iter().map(|rule| rule.when);
    for part in ruleset.parts(cards.chain(conditions)) {
        let expr = &ruleset.exprs[part];
        let is_number =
            expr.ty.can_be(&Type::NUMBER) && !expr.ty.can_be(&Type::NONE) && !expr.ty.can_be_word();
        if let ExprKind::Named(id) = expr.kind
            && ruleset.definitions[id].kind == kind
            && is_number
        {
            return ruleset.definitions[id].name.as_str();
        }
    }
    "name"
}

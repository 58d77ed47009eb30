//! Commented files to start from.

use super::Workspace;
use crate::base::{Result, harmless};
use crate::compile::{Action, ExprKind, Ruleset, Type};
use crate::syntax::ast::DefinitionKind;

impl Workspace<'_> {
    /// The text of a new encounter file called `name`.
    pub fn new_encounter(&self, name: &str) -> String {
        include_str!("templates/encounter.toml").replace("FILE", &harmless(name))
    }

    /// The text of a new house rule called `name`, with names from its `parent` in its samples.
    ///
    /// # Errors
    /// If the parent has mistakes, or no action.
    pub fn new_house_rule(&self, name: &str, parent: &str) -> Result<String> {
        let ruleset = self.ruleset(&parent.into())?;
        let action = ruleset.action(None)?;
        let mut reference = self.reference(name, &ruleset.source);
        if ruleset.source.path().is_some() {
            reference = format!("\"{reference}\"");
        }
        let place = match &action.rules[..] {
            [first, _, ..] => format!(" before {}", first.name),
            _ => String::new(),
        };
        Ok(include_str!("templates/rules.turn")
            .replace("FORMULA", sample(&ruleset, action, DefinitionKind::Let))
            .replace("ROLL", sample(&ruleset, action, DefinitionKind::Roll))
            .replace("ACTION", action.name.as_str())
            .replace(" PLACE", &place)
            .replace("REFERENCE", &reference)
            .replace("PARENT", &harmless(parent))
            .replace("FILE", &harmless(name)))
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

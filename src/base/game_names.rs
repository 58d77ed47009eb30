//! The names by which people look for a shipped game.

use super::licences::REGISTER;
use super::normalise;

/// What people may type to find the shipped rule set with this short name, in lower case.
///
/// They are for searching and never for showing, since some belong to the games' publishers.
pub fn other_names(ruleset: &str) -> Vec<String> {
    REGISTER.other_names.get(&ruleset.to_ascii_lowercase()).cloned().unwrap_or_default()
}

/// The short names of the shipped rule sets that go by this other name, in alphabetical order.
pub fn games_called(name: &str) -> Vec<&'static str> {
    let name = normalise(name);
    let is_its = |names: &[String]| names.iter().any(|other| normalise(other) == name);
    let games = REGISTER.other_names.iter().filter(|(_, names)| is_its(names));
    games.map(|(game, _)| game.as_str()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::shipped::ShippedKind;

    #[test]
    fn every_game_has_other_names() {
        assert!(REGISTER.other_names.keys().eq(ShippedKind::Rulesets.names()));
        assert!(other_names("SRD51").contains(&"5e".to_owned()));
        assert!(other_names("ours").is_empty());
    }
}

//! Commands to paste into a shell, which the library knows nothing of.

use rebuke::{Preset, Reproduction, Shows};

/// The lines that end the help of a warning, such as `to see it fail:` and a command.
pub fn advice(reproduction: &Reproduction) -> String {
    let (purpose, verb) = match reproduction.shows {
        Shows::Failure => ("to see it fail", "run"),
        Shows::Odds => ("to see the odds", "odds"),
    };
    let mut words = vec![verb, &reproduction.ruleset];
    if let Some(action) = &reproduction.action {
        words.extend(["--action", action]);
    }
    words.extend(["--caster", &reproduction.caster]);
    words.extend(reproduction.undead.iter().flat_map(|phrase| ["--vs", phrase]));
    words.extend(reproduction.presets.iter().flat_map(|preset| match preset {
        Preset::Roll(text) => ["--roll", text],
        Preset::Choice(text) => ["--choose", text],
    }));
    format!("{purpose}:\n{}", command(words))
}

/// `rebuke` and `words`, to paste into a shell.
pub fn command(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let arguments = words.into_iter().map(|word| format!(" {}", argument(word.as_ref())));
    format!("rebuke{}", arguments.collect::<String>())
}

/// `text` as one argument in a shell, which must not obey anything in it.
fn argument(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./,=:".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        text.to_owned()
    } else if text.contains(['"', '$', '`', '\\', '!']) {
        format!("'{}'", text.replace('\'', "'\\''"))
    } else {
        format!("\"{text}\"")
    }
}

//! The commands that help with a problem, which the library knows nothing of.

use rebuke::{Code, Diagnostic, Problems};

/// Adds the whole `--trials` command to a refusal of exact odds.
pub fn with_sampling_command(mut problems: Problems) -> Problems {
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let words: Vec<String> = words.filter(|word| word != "--fractions").map(quoted).collect();
    for problem in problems.0.iter_mut().filter(|problem| can_be_sampled(problem)) {
        let help = problem.help.take().unwrap_or_default();
        problem.help = Some(format!("{help}:\nrebuke {} --trials 100000", words.join(" ")));
    }
    problems
}

fn can_be_sampled(problem: &Diagnostic) -> bool {
    // SHIM: until the engine says so in data.
    problem.code == Code::TooMuchWork && problem.message.starts_with("exact odds")
}

fn quoted(word: String) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "-_./=,:".contains(c)) {
        word
    } else if word.contains(['"', '$', '`', '\\', '!']) {
        format!("'{}'", word.replace('\'', "'\\''"))
    } else {
        format!("\"{word}\"")
    }
}

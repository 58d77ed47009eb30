//! Adds to a problem the command that helps with it.

use rebuke::{Diagnostic, Problems};

use crate::shell;

pub fn add_reproduction(problem: &mut Diagnostic) {
    if let Some(reproduction) = &problem.reproduction {
        let help = problem.help.take().unwrap_or_default();
        problem.help = Some(format!("{help}\n{}", shell::advice(reproduction)));
    }
}

/// Adds the whole `--trials` command to a refusal of exact odds.
pub fn with_sampling_command(mut problems: Problems) -> Problems {
    let exact = shell::command(typed_words().iter().filter(|word| *word != "--fractions"));
    for problem in problems.0.iter_mut().filter(|problem| problem.can_be_sampled) {
        let help = problem.help.take().unwrap_or_default();
        problem.help = Some(format!("{help}:\n{exact} --trials 100000"));
    }
    problems
}

/// What was typed after `rebuke`.
pub fn typed_words() -> Vec<String> {
    std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect()
}

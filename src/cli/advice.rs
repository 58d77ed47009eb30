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
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let words: Vec<String> =
        words.filter(|word| word != "--fractions").map(|word| shell::argument(&word)).collect();
    for problem in problems.0.iter_mut().filter(|problem| problem.can_be_sampled) {
        let help = problem.help.take().unwrap_or_default();
        problem.help = Some(format!("{help}:\nrebuke {} --trials 100000", words.join(" ")));
    }
    problems
}

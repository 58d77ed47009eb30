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

/// Names the flag that gives a stat, where `--level` is all that was said of the caster.
pub fn with_caster_flag(mut problems: Problems) -> Problems {
    let has_flag = typed_words().iter().any(|word| word.starts_with("--caster"));
    for problem in &mut problems.0 {
        let is_typed = problem.span().is_some_and(|span| span.source.name() == "--caster");
        if let Some(stat) = problem.caster_lacks.filter(|_| is_typed && !has_flag) {
            let help = problem.help.take().unwrap_or_default();
            problem.help = Some(format!("{help}; put it in `--caster \"{stat} ...\"`"));
        }
    }
    problems
}

/// What was typed after `rebuke`.
pub fn typed_words() -> Vec<String> {
    std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect()
}

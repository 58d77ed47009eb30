//! How what someone typed relates to the names of monsters. All are in comparable form.

use crate::base::near;

/// The `names` that `typed` could be a misspelling of, nearest first.
pub fn slips<'a>(
    typed: &str,
    names: &(impl Iterator<Item = &'a String> + Clone),
) -> Vec<&'a String> {
    let forms = [Some(typed), typed.strip_suffix('s'), typed.strip_suffix("es")];
    let mut found = forms.into_iter().flatten().map(|form| near(form, names.clone()));
    found.find(|found| !found.is_empty()).unwrap_or_default()
}

/// The `names` that share words with `typed`, the closest first.
pub fn relatives<'a>(typed: &str, names: impl Iterator<Item = &'a String>) -> Vec<&'a String> {
    let stems = typed.split('_').map(|word| word.trim_end_matches('s'));
    let stems: Vec<&str> = stems.filter(|stem| stem.len() > 3).take(8).collect();
    let shared = |name: &str| stems.iter().filter(|stem| name.contains(**stem)).count();
    let mut found: Vec<&String> = names.filter(|name| shared(name) > 0).collect();
    found.sort_by_cached_key(|name| (std::cmp::Reverse(shared(name)), name.len(), *name));
    found
}

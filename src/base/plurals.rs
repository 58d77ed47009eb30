//! English plurals, of creatures and of units.

use super::limits;

/// The endings of plurals, each with that of its singular.
const ENDINGS: &str = "s/ es/ ies/y ves/f ves/fe men/man i/us ae/a";

/// The plural of a name, in lower case: `mummies`, `knights of doom`. A name that does
/// not end in a letter has none.
pub fn plural_of(name: &str) -> Option<String> {
    let name = name.to_lowercase();
    let head = [" of ", " (", ", "].iter().filter_map(|tail| name.find(tail)).min();
    let (head, tail) = name.split_at(head.unwrap_or(name.len()));
    let ends = |ends: &[&str]| ends.iter().any(|end| head.ends_with(end));
    let (stem, ending) = match head.strip_suffix(|c: char| c.is_ascii_alphabetic())? {
        _ if ends(&["dead", " hd"]) || (ends(&["s"]) && !ends(&["ss", "us"])) => (head, ""),
        stem if ends(&["olf"]) => (stem, "ves"),
        stem if ends(&["y"]) && !ends(&["ay", "ey", "oy"]) => (stem, "ies"),
        _ if ends(&["s", "x", "z", "ch", "sh"]) => (head, "es"),
        _ => (head, "s"),
    };
    Some(format!("{stem}{ending}{tail}"))
}

/// The singulars that `name` could have, and then its plurals. Names are in comparable form, and
/// any word can be the plural one, as in `knights_of_doom`.
pub fn other_forms(name: &str) -> Vec<String> {
    if name.len() > limits::NAME_BYTES {
        return Vec::new();
    }
    let endings = || ENDINGS.split(' ').filter_map(|pair| pair.split_once('/'));
    let swapped = |end: usize, from: &str, to: &str| {
        Some(format!("{}{to}{}", name[..end].strip_suffix(from)?, &name[end..]))
    };
    let mut forms = Vec::new();
    for end in [name.len()].into_iter().chain(name.rmatch_indices('_').map(|(at, _)| at)) {
        forms.extend(endings().filter_map(|(many, one)| swapped(end, many, one)));
    }
    forms.extend(endings().filter_map(|(many, one)| swapped(name.len(), one, many)));
    forms
}

/// `name`, and then its [other forms](other_forms).
pub fn all_forms(name: &str) -> impl Iterator<Item = String> + use<> {
    [name.to_owned()].into_iter().chain(other_forms(name))
}

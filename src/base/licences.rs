//! The notices that must travel with the shipped rules and monsters.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use indexmap::IndexSet;
use serde::Deserialize;

use super::SHIPPED;

/// A licence, with the notices that it asks for.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Licence {
    /// Such as `Open Game License 1.0a`.
    pub title: String,
    /// The shipped files that it covers, such as `ose.turn`.
    pub files: Vec<String>,
    /// Plain text.
    pub paragraphs: Vec<String>,
}

/// The licences of the code and of every shipped file.
pub fn all() -> Vec<Licence> {
    REGISTER.licence.iter().filter_map(|terms| terms.covering(|_| true)).collect()
}

/// What must go with anything made from these shipped files, named as in `shipped:ose.turn`.
///
/// Name every rule file and bestiary that went into it. Other names are passed over.
pub fn of_files(names: &[&str]) -> Vec<Licence> {
    let in_use = |file: &str| names.iter().any(|name| name.strip_prefix(SHIPPED) == Some(file));
    let carried = REGISTER.licence.iter().filter(|terms| terms.on_handouts);
    carried.filter_map(|terms| terms.covering(in_use)).collect()
}

const CODE_LICENCES: [&str; 2] =
    [include_str!("../../LICENSE-MIT"), include_str!("../../LICENSE-APACHE")];

pub(super) static REGISTER: LazyLock<LicenceRegister> = LazyLock::new(|| {
    toml::from_str(include_str!("../../licences.toml")).expect("the tests read licences.toml")
});

/// All of `licences.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LicenceRegister {
    pub other_names: BTreeMap<String, Vec<String>>,
    licence: Vec<LicenceTerms>,
}

/// A licence's own text, and the works that are under it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LicenceTerms {
    title: String,
    /// Whether the texts of the code's licences follow the opening.
    of_the_code: bool,
    /// Whether it must go with whatever is made from its files.
    on_handouts: bool,
    opening: Vec<String>,
    closing: Vec<String>,
    work: Vec<LicensedWork>,
}

/// The shipped files that come from one source, and the notices of that source.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LicensedWork {
    files: Vec<String>,
    #[serde(default)]
    notices: Vec<String>,
}

impl LicenceTerms {
    /// The licence as it reads for the files in use, if it covers any of them.
    fn covering(&self, in_use: impl Fn(&str) -> bool) -> Option<Licence> {
        let mut files = Vec::new();
        let mut notices = IndexSet::new();
        for work in &self.work {
            for file in work.files.iter().filter(|file| in_use(file)) {
                files.push(file.clone());
                notices.extend(&work.notices);
            }
        }
        if files.is_empty() {
            return None;
        }

        let listed = files.join(", ");
        let mut paragraphs: Vec<String> =
            self.opening.iter().map(|text| text.replace("{files}", &listed)).collect();
        if self.of_the_code {
            paragraphs.extend(CODE_LICENCES.into_iter().flat_map(paragraphs_of));
        }
        paragraphs.extend(notices.into_iter().chain(&self.closing).cloned());
        Some(Licence { title: self.title.clone(), files, paragraphs })
    }
}

/// The paragraphs of a text file, each on one line.
fn paragraphs_of(text: &str) -> Vec<String> {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| lines.join(" ")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text_of(names: &[&str]) -> String {
        of_files(names).iter().map(|licence| licence.paragraphs.join("\n")).collect()
    }

    #[test]
    fn the_licence_file_is_what_the_data_gives() {
        let open_game = all().into_iter().find(|licence| licence.title.starts_with("Open Game"));
        assert_eq!(open_game.unwrap().paragraphs, paragraphs_of(include_str!("../../LICENSE-OGL")));
    }

    #[test]
    fn the_code_comes_with_both_its_licences() {
        let text = all()[0].paragraphs.join("\n");
        assert!(text.contains("Permission is hereby granted, free of charge"));
        assert!(text.contains("END OF TERMS AND CONDITIONS"));
    }

    #[test]
    fn open_game_content_carries_the_whole_licence_and_only_its_own_sources() {
        let text = text_of(&["shipped:core.turn", "shipped:ose.turn", "ours.turn"]);
        assert!(text.contains("in ose.turn, and whatever"));
        assert!(text.contains("1. Definitions") && text.ends_with("END OF LICENSE"));
        assert!(text.contains("Labyrinth Lord"));
        assert!(!text.contains("Paizo") && !text.contains("Apache"));
    }

    #[test]
    fn a_notice_that_two_sources_share_is_given_once() {
        let text = text_of(&["shipped:ua.turn", "shipped:srd35.csv"]);
        assert_eq!(text.matches("System Reference Document Copyright 2000-2003").count(), 1);
    }

    #[test]
    fn a_bestiary_brings_its_licence_to_another_game() {
        let licences = of_files(&["shipped:srd51.turn", "shipped:bfrpg.csv"]);
        assert_eq!(licences.len(), 2);
        for licence in licences {
            let [notice] = &licence.paragraphs[..] else { panic!("{licence:?}") };
            assert!(notice.contains("https://creativecommons.org/") && notice.contains("adapted"));
        }
    }

    #[test]
    fn some_files_ask_for_nothing() {
        assert!(of_files(&["shipped:abilities.turn", "shipped:onn.turn", "ose.turn"]).is_empty());
    }
}

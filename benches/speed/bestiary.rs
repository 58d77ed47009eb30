//! Reading large bestiaries and encounters, without starting a process and then as one.

use std::sync::Arc;

use rebuke::{Encounter, Loader, NoFiles, Ruleset, Source};

use crate::support::{header, ms, row, time, time_process};

const MONSTERS: usize = 5_000;
const ENCOUNTER: &str =
    "caster = { level = 3, charisma = 12 }\nundead = [{ kind = \"Horror 4321\" }]";

/// Gives the one file, whatever is asked for.
struct Only(String);

impl Loader for Only {
    fn load(&self, path: &str, _: &Source) -> Result<Arc<Source>, String> {
        Ok(Source::new(path, &self.0))
    }
}

/// A monster's twelve cells, of which `ua` reads four.
fn cells(number: usize) -> [(&'static str, String); 12] {
    [
        ("name", format!("Horror {number}")),
        ("size", "Medium".to_owned()),
        ("type", "undead".to_owned()),
        ("hit_dice", format!("{}d12+3", number % 20 + 1)),
        ("armor_class", (number % 10 + 10).to_string()),
        ("strength", (number % 13 + 5).to_string()),
        ("dexterity", (number % 11 + 5).to_string()),
        ("wisdom", (number % 7 + 8).to_string()),
        ("charisma", (number % 18 + 1).to_string()),
        ("turn_resistance", (number % 3).to_string()),
        ("xp", (number * 25).to_string()),
        ("notes", "haunts crypts, barrows and old battlefields".to_owned()),
    ]
}

/// Every monster, with `cell` writing each heading and value, and the two texts between them.
fn monsters(cell: fn(&str, &str) -> String, in_row: &str, between_rows: &str) -> String {
    let monster = |number| cells(number).map(|(key, value)| cell(key, &value)).join(in_row);
    (0..MONSTERS).map(monster).collect::<Vec<_>>().join(between_rows)
}

pub fn measure() {
    let headings = cells(0).map(|(key, _)| key).join(",");
    let csv = monsters(|_, value| format!("{value:?}"), ",", "\n");
    let toml = monsters(|key, value| format!("{key} = {value:?}"), "\n", "\n[[undead]]\n");
    let json = monsters(|key, value| format!("{key:?}: {value:?}"), ", ", "},\n{");
    let yaml = monsters(|key, value| format!("{key}: {value}"), "\n  ", "\n- ");
    let (rules, folder) = (Ruleset::shipped("ua").unwrap(), tempfile::tempdir().unwrap());
    header(&["Input", "Reading it", "The whole of `run ua`"]);
    let report = |title: &str, text: &str, loader: &dyn Loader| {
        std::fs::write(folder.path().join("crypt.toml"), text).unwrap();
        let reading = time(|| Encounter::new(&rules, &Source::new("crypt", text), loader).unwrap());
        row(&[&title, &ms(reading), &ms(time_process(folder.path(), "run ua crypt.toml"))]);
    };
    for (format, text) in [
        ("csv", format!("{headings}\n{csv}")),
        ("toml", format!("[[undead]]\n{toml}")),
        ("json", format!("[{{{json}}}]")),
        ("yaml", format!("- {yaml}")),
    ] {
        std::fs::write(folder.path().join(format!("ours.{format}")), &text).unwrap();
        report(
            &format!("A bestiary of 5,000 rows and 12 columns, in {}", format.to_uppercase()),
            &format!("bestiary = \"ours.{format}\"\n{ENCOUNTER}"),
            &Only(text),
        );
    }
    let listed = (0..2_000).map(|number| {
        format!("[[undead]]\nhd = {}\ncharisma = 10\ndistance = {}\n", number % 8 + 1, number % 60)
    });
    let text = format!("[caster]\nlevel = 3\ncharisma = 12\n{}", listed.collect::<String>());
    report("An encounter of 2,000 undead, listed one by one", &text, &NoFiles);
}

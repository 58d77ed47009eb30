//! Rules with several rolls for each creature: exact odds beside icepool, and a whole `compare`.

use std::path::Path;

use rebuke::Request;
use serde_json::json;

use crate::horde::{Horde, MONSTERS, rules};
use crate::peers::{ask, assert_agree, beside, python};
use crate::support::{header, ms, row, time, time_process};

const RULES: [&str; 9] =
    ["opposed", "summed", "margin", "costs", "naturals", "best", "product", "pools", "momentum"];
const LEVEL: i64 = 12;

pub fn measure() {
    let python = python();
    let horde = Horde::new(LEVEL, 24, &MONSTERS, 30, 3);
    let hit_dice: Vec<i64> = horde.undead.iter().map(|((_, hd, ..), _)| *hd).collect();
    header(&["Rule", "rebuke", "icepool", "`compare`"]);
    for name in RULES {
        let file = format!("benches/rules/{name}.turn");
        let ruleset = rules(&std::fs::read_to_string(&file).unwrap());
        let encounter = horde.encounter(&ruleset);
        let odds = || ruleset.odds(&encounter, &Request::default()).unwrap();
        let theirs = ask(&python, "rolls", &json!({"rule": name, "level": LEVEL, "hd": hit_dice}));
        assert_agree(&odds(), &theirs, name);
        let ours = time(odds);
        row(&[
            &format!("`{name}`"),
            &ms(ours),
            &beside(theirs["ms"].as_f64().unwrap(), ours),
            &ms(time_process(Path::new("."), &format!("compare {file}"))),
        ]);
    }
}

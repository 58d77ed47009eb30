//! Comparisons, each as a whole process.

use std::path::Path;

use crate::support::{header, ms, row, time_process};

/// Six games, by 20 levels, by ten named undead and ten given by their Hit Dice.
const SIX_GAMES: &str = "compare ua srd35 srd51 pf1e ose bfrpg --levels 1-20 --hd 1-10 \
    --undead 'skeleton, zombie, ghoul, ghast, wight, wraith, mummy, spectre, ghost, shadow' \
    --with 'cr 1'";

pub fn measure() {
    header(&["Comparison", "Time"]);
    let formats = ["text", "csv", "html"].map(|format| {
        let what = format!("6 games x 20 levels x 20 undead, as {format}");
        (what, format!("{SIX_GAMES} --format {format}"))
    });
    let others = [
        ("A house rule against its parent", "compare examples/house-rules/our-table.turn"),
        ("21 values x 20 levels x 8 undead", "compare ua --vary 'dc=original + -10..10'"),
        (
            "3 games x 20 levels x a group of 40",
            "compare ua srd35 ose --vs '30 zombies, 10 wights'",
        ),
        ("A handout", "handout examples/house-rules/our-table.turn"),
    ];
    for (what, arguments) in formats.into_iter().chain(others.map(|(a, b)| (a.into(), b.into()))) {
        row(&[&what, &ms(time_process(Path::new(env!("CARGO_MANIFEST_DIR")), &arguments))]);
    }
}

//! Uses rebuke as a library: a house rule, one attempt with real dice, and the exact odds.
//!
//! Run it with `cargo run --example library`.

use rebuke::{Encounter, NoFiles, Problems, Request, Ruleset, Source};

const HOUSE_RULE: &str = "
ruleset \"An easier level check\"
extends ua
change dc = original - 2
";

fn main() -> Result<(), Problems> {
    let rules = Ruleset::new(&Source::new("easier.turn", HOUSE_RULE), &[], &NoFiles)?;
    let ghouls = Source::new("ghouls.toml", include_str!("encounters/ghouls.toml"));
    let encounter = Encounter::new(&rules, &ghouls, &NoFiles)?;

    let request = Request::default().roll("check=12,6,16").choose("press=hold");
    let attempt = rules.run(&encounter, &request, 0)?;
    for creature in attempt.in_order() {
        println!("{} is {}", creature.label, creature.outcome);
    }

    let odds = rules.fractions(&encounter, &Request::default())?;
    for (count, chance) in odds.affected.iter().enumerate() {
        println!("{count} affected: {chance}");
    }

    println!("\n{}", attempt.after.to_toml(&rules));
    Ok(())
}

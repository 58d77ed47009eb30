//! Uses rebuke as a library: checks a house rule, compares it with its parent, and plays a fight.
//!
//! Run it with `cargo run --example library`.

use rebuke::{
    CheckRequest, CompareRequest, FightRequest, Format, Opponents, Problems, Report, Sides, Step,
    Terminal, Workspace,
};

const HOUSE_RULE: &str = "
ruleset \"An easier level check\"
extends ua
change dc = original - 2
";

const TEXT: Format = Format::Terminal(Terminal::PLAIN);

fn main() -> Result<(), Problems> {
    let mut workspace = Workspace::new();
    workspace.put("easier.turn", HOUSE_RULE);
    workspace.put("ghouls.toml", include_str!("encounters/ghouls.toml"));
    let rules = vec!["easier.turn".to_owned()];

    let checked = workspace.check(&CheckRequest { rules: rules.clone(), ..Default::default() })?;
    print!("{}", Terminal::PLAIN.problems(&checked.diagnostics));
    println!("{}", checked.write(TEXT));

    // A long job can also be advanced a slice at a time, and dropped between slices.
    let opponents = Opponents { levels: Some("1-6".to_owned()), ..Default::default() };
    let job = workspace.compare(&CompareRequest { rules, opponents, ..Default::default() })?;
    println!("{}", job.finish()?.write(TEXT));

    let mut fight = workspace.fight(&FightRequest {
        rules: "easier.turn".into(),
        sides: Sides { file: Some("ghouls.toml".to_owned()), ..Default::default() },
        real_dice: true,
        ..Default::default()
    })?;
    let mut answers = ["12", "6", "16", "hold"].into_iter();
    for command in ["turn", "attack Ghoul 1", "next", "concentrate", "status"] {
        println!("> {command}");
        let mut step = fight.command(command)?;
        while let Step::Asks(question) = step {
            let answer = answers.next().unwrap_or_default();
            println!("{} {answer}", question.prompt);
            step = fight.answer(answer)?;
        }
        if let Step::Done(reply) = step {
            println!("{}", reply.write(TEXT));
        }
    }
    println!("{}", fight.saved(&workspace, "fight.toml")?);
    Ok(())
}

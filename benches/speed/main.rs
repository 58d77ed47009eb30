//! The figures in `docs/speed.md`. Run `cargo bench`, or `cargo bench -- NAME` for one section.

mod horde;
mod support;

mod bestiary;
mod check;
mod commands;
mod compare;
mod editor;
mod fights;
mod peers;
mod rolls;
mod sampling;

/// A section's name, and the function that measures it and prints its table.
type Section = (&'static str, fn());

const SECTIONS: &[Section] = &[
    ("commands", commands::measure),
    ("check", check::measure),
    ("editor", editor::measure),
    ("peers", peers::measure),
    ("rolls", rolls::measure),
    ("fights", fights::measure),
    ("sampling", sampling::measure),
    ("compare", compare::measure),
    ("bestiary", bestiary::measure),
];

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, measure) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n## {name}\n");
            measure();
        }
    }
}

//! Lists the pages under `codes/` for the `Code` enum, so that no code can lack its page.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=rulesets");
    println!("cargo::rerun-if-changed=codes");

    let mut names = Vec::new();
    for file in fs::read_dir("codes")? {
        let file_name = file?.file_name();
        names.extend(file_name.to_string_lossy().strip_suffix(".md").map(str::to_owned));
    }
    names.sort();

    let mut list = String::new();
    for name in names {
        let variant: String =
            name.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect();
        writeln!(list, "{variant} = \"{name}\",")?;
    }
    let output = Path::new(&env::var("OUT_DIR")?).join("codes.rs");
    Ok(fs::write(output, format!("codes! {{\n{list}}}\n"))?)
}

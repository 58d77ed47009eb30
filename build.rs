//! Rebuilds the binary when a rule file is added, because `rulesets/` is embedded whole.

fn main() {
    println!("cargo::rerun-if-changed=rulesets");
}

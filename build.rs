//! Rebuilds the binary when a file is added to one of the folders that are embedded whole.

fn main() {
    println!("cargo::rerun-if-changed=rulesets");
    println!("cargo::rerun-if-changed=codes");
}

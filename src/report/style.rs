//! SHIM: all of this goes once the fight's reply uses `attempt::blocks`, and `status` uses `names`.

pub use super::names::group;

pub fn assumed(assumed: &[crate::Assumption]) -> String {
    let line = super::attempt::assumed(assumed);
    let terminal = super::Terminal { colour: true, ..super::Terminal::PLAIN };
    line.map_or(String::new(), |line| terminal.line(crate::Tone::Faint, &line.text()))
}

//! Everyday commands, each as a whole process.

use std::path::Path;

use crate::support::{header, ms, row, time_process};

pub fn measure() {
    header(&["Command", "Time"]);
    for arguments in
        ["run ua examples/encounters/ghouls.toml", "run onn examples/encounters/jana.toml"]
    {
        row(&[
            &format!("`{arguments}`"),
            &ms(time_process(Path::new(env!("CARGO_MANIFEST_DIR")), arguments)),
        ]);
    }
}

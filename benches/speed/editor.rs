//! From an edit to its diagnostics, through the real server process.

#[allow(dead_code, reason = "the protocol tests use the rest")]
#[path = "../../tests/suite/lsp_client.rs"]
mod client;

use std::path::{Path, PathBuf};

use crate::support::{header, ms, row, time};
use client::{Client, uri};

pub fn measure() {
    header(&["File being edited", "Lines", "With a mistake", "With none", "Burst of 20 edits"]);
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let shipped = std::fs::read_dir(root.join("rulesets")).unwrap();
    let mut paths: Vec<PathBuf> = shipped.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.is_file());
    paths.sort();
    paths.push(root.join("examples/house-rules/our-table.turn"));
    for path in paths {
        let (text, uri) = (std::fs::read_to_string(&path).unwrap(), uri(&path));
        let mistaken = format!("{text}let slip = levle\n");
        let mut client = Client::start();
        client.open(&uri, &text);
        let with_mistake = time(|| assert_ne!(client.change(&uri, &mistaken)[0].as_object(), None));
        let with_none = time(|| client.change(&uri, &text));
        let burst = time(|| {
            for _ in 1..20 {
                client.type_in(&uri, &text);
            }
            client.change(&uri, &text)
        });
        let name = format!("`{}`", path.file_name().unwrap().display());
        row(&[&name, &text.lines().count(), &ms(with_mistake), &ms(with_none), &ms(burst)]);
    }
}

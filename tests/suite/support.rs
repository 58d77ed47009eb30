//! A folder to put files in, and the real `rebuke` binary to run there.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value as Json;

/// A path from the root of the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files under a folder of the project that have an extension, in order.
pub fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let (mut found, mut waiting) = (Vec::new(), vec![project(folder)]);
    while let Some(folder) = waiting.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                waiting.push(path);
            } else if extension == "*" || path.extension().is_some_and(|found| found == extension) {
                found.push(path);
            }
        }
    }
    found.sort();
    found
}

/// An empty temporary folder.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder with a copy of the project's `examples` and `rulesets`.
    pub fn with_examples() -> Self {
        let folder = Self::new();
        for path in [files_in("examples", "*"), files_in("rulesets", "*")].concat() {
            let name = path.strip_prefix(project("")).unwrap().to_str().unwrap();
            folder.write(name, std::fs::read(&path).unwrap());
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `rebuke` with arguments written as in a shell, ready to start in this folder.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rebuke"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").env_remove("COLUMNS");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn rebuke(&self, arguments: &str) -> Ran {
        self.piping(arguments, "")
    }

    /// Runs `rebuke` with `input` on its standard input.
    pub fn piping(&self, arguments: &str, input: &str) -> Ran {
        Ran::of(&mut self.command(arguments), input)
    }
}

/// What a run of `rebuke` printed.
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stderr, self.stdout);
        self
    }

    /// Asserts that it succeeded.
    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Asserts that it failed with a problem of this code.
    #[track_caller]
    pub fn fails_with(self, code: &str) -> Self {
        self.exits(1).complains(&format!("error: {code}"))
    }

    /// Asserts that standard output has `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert_has(&self.stdout, text);
        self
    }

    /// Asserts that standard error has `text`.
    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert_has(&self.stderr, text);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Json {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("not JSON:\n{}\n{}", self.stderr, self.stdout))
    }

    /// Each creature's outcome, from `run --json`.
    #[track_caller]
    pub fn outcomes(&self) -> Vec<String> {
        let json = self.json();
        let undead = json["undead"].as_array().unwrap_or_else(|| panic!("{}", self.stderr));
        undead.iter().map(|creature| creature["outcome"].as_str().unwrap().to_owned()).collect()
    }
}

/// Asserts that `printed` has `text`, however its lines were wrapped.
#[track_caller]
fn assert_has(printed: &str, text: &str) {
    let flat = |text: &str| {
        text.split_whitespace().filter(|word| *word != "│").collect::<Vec<_>>().join(" ")
    };
    assert!(flat(printed).contains(&flat(text)), "expected `{text}` in:\n{printed}");
}

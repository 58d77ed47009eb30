//! The attempts of a fight for `--json`. A horde's are large, so they wait in a temporary file.

use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};

use rebuke::{Code, Diagnostic, Fight, Problems, Reply, Result, json_document};
use tempfile::SpooledTempFile;

use crate::cli::output::Output;
use crate::disk;

/// So many bytes stay in memory.
const IN_MEMORY: usize = 16 << 20;

/// Each attempt as a line of JSON.
pub struct Attempts {
    file: SpooledTempFile,
    /// Where each one ends.
    ends: Vec<u64>,
    /// How many of them stand. The rest are undone, and may be done again.
    pub standing: usize,
}

impl Attempts {
    pub fn new() -> Self {
        Self { file: SpooledTempFile::new(IN_MEMORY), ends: Vec::new(), standing: 0 }
    }

    pub fn push(&mut self, attempt: &Reply) -> io::Result<()> {
        self.ends.truncate(self.standing);
        self.standing += 1;
        let end = self.ends.last().copied().unwrap_or(0);
        self.file.set_len(end)?;
        self.file.seek(SeekFrom::Start(end))?;
        let mut writer = BufWriter::new(&mut self.file);
        serde_json::to_writer(&mut writer, attempt)?;
        writeln!(writer)?;
        self.ends.push(writer.stream_position()?);
        Ok(())
    }

    /// Prints the fight's document, with those that stand as its first field.
    pub fn print(mut self, fight: &Fight, problems: &[Diagnostic], output: &Output) -> Result<()> {
        self.file.rewind().map_err(|error| no_room(&error))?;
        output.print("{\n  \"attempts\": [")?;
        for (index, attempt) in BufReader::new(self.file).lines().take(self.standing).enumerate() {
            output.print(if index == 0 { "\n    " } else { ",\n    " })?;
            output.print(&attempt.map_err(|error| no_room(&error))?)?;
        }
        output.print("\n  ],")?;
        output.print(&json_document(fight, problems)[1..])
    }
}

pub fn no_room(error: &io::Error) -> Problems {
    let message = format!("cannot keep the attempts in a temporary file: {}", disk::reason(error));
    Diagnostic::new(Code::Unwritable, message, "make room for temporary files").into()
}

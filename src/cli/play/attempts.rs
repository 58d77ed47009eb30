//! The attempts of a fight for `--json`. A horde's are large, so they wait in a temporary file.

use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};

use rebuke::Reply;
use tempfile::SpooledTempFile;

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

    pub fn read(&mut self) -> io::Result<impl Iterator<Item = io::Result<String>>> {
        self.file.rewind()?;
        Ok(BufReader::new(&mut self.file).lines().take(self.standing))
    }
}

//! The inputs that killed the program.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use tempfile::NamedTempFile;

use super::query::Settings;
use crate::oracle::error::OracleError;

/// Some programs abort on every invalid input, which would otherwise fill the folder.
const MOST_SAVED: usize = 1000;

/// An input on which the program was killed by a signal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Crash {
    /// The input, as the program got it.
    pub input: Vec<u8>,
    /// The signal's number.
    pub signal: i32,
    /// Whether a second try crashed too. If so the input counts as rejected; if not, the second
    /// try's answer counts.
    pub repeats: bool,
    /// The file that holds the input. Only the first 1,000 crashes get one.
    pub path: Option<PathBuf>,
}

#[derive(Debug, Default)]
pub(super) struct Crashes {
    pub folder: Option<PathBuf>,
    pub found: IndexMap<String, Crash>,
}

impl Crashes {
    pub(super) fn add(
        &mut self,
        text: &str,
        signal: i32,
        repeats: bool,
        settings: &Settings,
    ) -> Result<(), OracleError> {
        if self.found.contains_key(text) {
            return Ok(());
        }
        let input = settings.content(text);
        let path = self.folder.as_ref().filter(|_| self.found.len() < MOST_SAVED).map(|folder| {
            // Named by content, so that one run never overwrites another's findings.
            let mut hasher = DefaultHasher::new();
            input.hash(&mut hasher);
            folder.join(format!("signal-{signal}-{:016x}{}", hasher.finish(), settings.suffix))
        });
        if let (Some(folder), Some(path)) = (&self.folder, &path) {
            save(folder, path, &input)
                .map_err(|source| OracleError::Write { path: path.clone(), source })?;
        }
        self.found.insert(text.into(), Crash { input, signal, repeats, path });
        Ok(())
    }
}

fn save(folder: &Path, path: &Path, content: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(content)?;
    file.persist(path)?;
    Ok(())
}

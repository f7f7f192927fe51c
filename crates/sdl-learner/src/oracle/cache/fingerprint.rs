//! What tells one program from another: its command line, and the files that it names.

use std::collections::BTreeMap;
use std::env;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use cfg_core::files::is_descriptor;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

/// Scripts within scripts, as in `timeout 5 sh -c 'python3 server.py'`, are read to this depth.
const MAX_DEPTH: usize = 3;

/// What answered: a command, and a digest of each file that it names.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    command: Vec<String>,
    files: BTreeMap<String, String>,
}

impl Fingerprint {
    pub(crate) fn new(command: Vec<String>, files: impl IntoIterator<Item = PathBuf>) -> Self {
        let entry = |path: PathBuf| Some((path.to_string_lossy().into(), digest(&path).ok()?));
        Self { command, files: files.into_iter().filter_map(entry).collect() }
    }

    pub(super) fn has_command_of(&self, other: &Self) -> bool {
        self.command == other.command
    }

    /// Whether this is the program that was seen `before` and `after` some queries. A file that
    /// changed meanwhile is something that it writes, such as a log, and no part of it.
    pub(super) fn is_same_program(&self, before: &Self, after: &Self) -> bool {
        let is_kept = |name| self.files.get(name) == before.files.get(name);
        let is_output = |name| before.files.get(name) != after.files.get(name);
        let mut names = self.files.keys().chain(before.files.keys());
        self.has_command_of(before) && names.all(|name| is_output(name) || is_kept(name))
    }
}

fn digest(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut buffer) =
        (File::open(path)?, Xxh3Default::new(), vec![0; 1 << 16]);
    while let length @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..length]);
    }
    Ok(format!("{:032x}", hasher.digest128()))
}

/// The files that a command line names: its program, and each word that is the path of a file.
///
/// Words are also sought after `=`, and inside an argument that is itself a command line.
///
/// ```
/// let files = sdl_learner::oracle::files_named("sh -c 'true --manifest=Cargo.toml'");
/// assert!(files[0].ends_with("sh") && files[1].ends_with("Cargo.toml"));
/// ```
pub fn files_named(command: &str) -> Vec<PathBuf> {
    let words = shlex::split(command).unwrap_or_default();
    let mut files: IndexSet<PathBuf> =
        words.first().and_then(|name| on_path(name)).into_iter().collect();
    words.iter().for_each(|word| add_files(word, MAX_DEPTH, &mut files));
    files.into_iter().collect()
}

fn add_files(word: &str, depth: usize, files: &mut IndexSet<PathBuf>) {
    let is_file = |path: &&Path| path.is_file() && !is_descriptor(path);
    let value = word.split_once('=').map(|(_, value)| value);
    files
        .extend([word].into_iter().chain(value).map(Path::new).filter(is_file).map(Path::to_owned));
    for inner in shlex::split(word).unwrap_or_default() {
        if depth > 0 && inner != word {
            add_files(inner.trim_end_matches(';'), depth - 1, files);
        }
    }
}

/// The file that runs when a command begins with the bare `name`.
fn on_path(name: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH").filter(|_| !name.contains(std::path::is_separator))?;
    env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file())
}

//! What tells one program from another: its command line, and the files that it names.

use std::env;
use std::path::{Path, PathBuf};

use cfg_core::files::is_descriptor;
use indexmap::IndexSet;

/// Scripts within scripts, as in `timeout 5 sh -c 'python3 server.py'`, are read to this depth.
const MAX_DEPTH: usize = 3;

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

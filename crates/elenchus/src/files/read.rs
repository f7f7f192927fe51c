//! Reading files. All text is decoded here.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};

/// The bytes of a file, or of standard input if the path is `-`.
pub(crate) fn read_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    let bytes = if path == Path::new("-") {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        fs::read(path)
    };
    bytes.with_context(|| format!("cannot read {}", path.display()))
}

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark.
pub(crate) fn read_text(path: &Path) -> anyhow::Result<String> {
    let bytes = read_bytes(path)?;
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let line =
            text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or("").matches('\n').count() + 1;
        bail!("{}:{line}: not valid {}; save the file as UTF-8", path.display(), encoding.name());
    }
    Ok(text.into_owned())
}

/// The strings of a file with one JSON string per line, each with its line number.
pub(crate) fn read_json_lines(path: &Path) -> anyhow::Result<Vec<(usize, String)>> {
    let text = read_text(path)?;
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    lines
        .map(|(number, line)| match serde_json::from_str(line) {
            Ok(string) => Ok((number, string)),
            Err(error) => bail!(
                "{}:{number}:{}: expected one JSON string on each line",
                path.display(),
                error.column().max(1)
            ),
        })
        .collect()
}

/// The files in a folder, in order of name, at any depth, without hidden ones such as `.gitkeep`.
pub(crate) fn files_under(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let unreadable = |error| anyhow!("cannot read {}: {error}", folder.display());
    walk(folder).collect::<Result<_, _>>().map_err(unreadable)
}

pub(super) fn walk(folder: &Path) -> impl Iterator<Item = walkdir::Result<PathBuf>> + use<> {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    (entries.into_iter())
        .filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .filter(|entry| entry.as_ref().map_or(true, |entry| entry.file_type().is_file()))
        .map(|entry| entry.map(walkdir::DirEntry::into_path))
}

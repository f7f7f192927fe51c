//! Reading text files and writing results.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, bail, ensure};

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
                error.column()
            ),
        })
        .collect()
}

/// Refuses a path that no result can be written to, so that a long run is not wasted.
pub(crate) fn check_writable(path: &Path) -> anyhow::Result<()> {
    ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let has_folder = folder.is_none_or(Path::is_dir);
    ensure!(has_folder, "cannot write {}: its folder does not exist", path.display());
    Ok(())
}

/// Writes a result to `path`, whole or not at all, or to standard output without a path.
///
/// A closed pipe is no error, so that the exit status still gives the answer.
pub(crate) fn write_result(path: Option<&Path>, content: impl AsRef<[u8]>) -> anyhow::Result<()> {
    match path {
        Some(path) => replace(path, content.as_ref())
            .with_context(|| format!("cannot write {}", path.display())),
        None => match write_part(content) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.context("cannot write to standard output"),
        },
    }
}

/// Writes part of a stream to standard output. A closed pipe is an error, which ends the work.
pub(crate) fn write_part(content: impl AsRef<[u8]>) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(content.as_ref())?;
    out.flush()
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // Renaming over a device or a pipe, such as /dev/stdout, would destroy it.
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return fs::write(path, content);
    }
    let path = if existing.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    if let Some(metadata) = existing {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.write_all(content)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

//! Writing results, so that neither they nor earlier ones are lost.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use cfg_core::files::{AtomicFile, write_atomically};

use super::output::OutputFile;
use crate::messages::note;
use crate::signals;

/// Writes a result to `output`, whole or not at all, or to standard output without one.
///
/// If that fails, the result is saved elsewhere and the error says where. The result of a run
/// that a signal cut short goes beside an earlier file, not over it. A closed pipe is no error,
/// so that the exit status still gives the answer.
pub(crate) fn write_result(
    output: Option<&OutputFile>,
    content: impl AsRef<[u8]>,
) -> anyhow::Result<()> {
    let content = content.as_ref();
    let written = match output {
        None => write_part(content),
        Some(stream) if stream.is_stream() => {
            stream.open().and_then(|mut out| out.write_all(content).and_then(|()| out.flush()))
        }
        Some(file) if must_keep(file) => {
            save_anew(&tagged(file, "partial"), content).map(|path| note_kept(file, &path))
        }
        Some(file) => write_atomically(file, content),
    };
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let extension = output.and_then(|file| file.extension()).unwrap_or_default();
            let saved = rescue(output, &extension.to_string_lossy(), content);
            Err(anyhow!("{}: {error}; the result is {saved}", cannot_write(output)))
        }
        _ => Ok(()),
    }
}

/// Writes a result that may be too long to hold, as `produce` makes it. A file appears only if
/// `produce` succeeds. A closed pipe is an error, which ends the work.
pub(crate) fn write_stream<T>(
    output: Option<&OutputFile>,
    produce: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> anyhow::Result<T> {
    let fill = |sink: &mut dyn Write| {
        let mut out = BufWriter::new(sink);
        let value = produce(&mut out)?;
        out.flush().map(|()| value)
    };
    let written = match output {
        None => fill(&mut io::stdout().lock()),
        Some(stream) if stream.is_stream() => stream.open().and_then(|mut out| fill(&mut out)),
        Some(file) => replace(file, fill),
    };
    written.with_context(|| cannot_write(output))
}

fn replace<T>(file: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
    let mut draft = AtomicFile::new(file)?;
    let value = fill(&mut draft)?;
    if must_keep(file) {
        let path = claim(&tagged(file, "partial"))?;
        draft.commit_as(&path)?;
        note_kept(file, &path);
    } else {
        draft.commit()?;
    }
    Ok(value)
}

/// Writes part of a stream to standard output. A closed pipe is an error, which ends the work.
pub(crate) fn write_part(content: impl AsRef<[u8]>) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(content.as_ref())?;
    out.flush()
}

/// Saves a result that cannot go to `output` in a new file: beside it, in the current folder, or
/// among the temporary files. The last resort is standard error. Returns words that say where.
pub(crate) fn rescue(output: Option<&OutputFile>, extension: &str, content: &[u8]) -> String {
    let intended =
        output.filter(|file| !file.is_stream()).map_or(Path::new("elenchus"), |file| file);
    let beside = match intended.extension() {
        Some(own) if own != extension => intended.with_added_extension(extension),
        _ => tagged(&intended.with_extension(extension), "rescued"),
    };
    let name = PathBuf::from(beside.file_name().unwrap_or_default());
    let temporary = tempfile::env::temp_dir().join(&name);
    match [beside, name, temporary].iter().find_map(|path| save_anew(path, content).ok()) {
        Some(path) => format!("saved as {}", path.display()),
        None => {
            _ = io::stderr().write_all(content);
            "printed above".to_owned()
        }
    }
}

fn must_keep(file: &Path) -> bool {
    signals::have_arrived() && fs::metadata(file).is_ok_and(|earlier| earlier.len() > 0)
}

fn note_kept(earlier: &Path, partial: &Path) {
    note!("{} is left as it was; what this run had is in {}", earlier.display(), partial.display());
}

fn save_anew(path: &Path, content: &[u8]) -> io::Result<PathBuf> {
    let path = claim(path)?;
    write_atomically(&path, content).inspect_err(|_| _ = fs::remove_file(&path))?;
    Ok(path)
}

/// Creates an empty file at `path`, or if that is taken, at the first free one with a number.
fn claim(path: &Path) -> io::Result<PathBuf> {
    let (mut candidate, mut number) = (path.to_owned(), 1_u64);
    loop {
        match File::create_new(&candidate) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            created => return created.map(|_| candidate),
        }
        candidate = tagged(path, &number.to_string());
    }
}

/// `g.ebnf` as `g.TAG.ebnf`: the extension stays last, since it names the format.
fn tagged(path: &Path, tag: &str) -> PathBuf {
    path.with_extension(tag).with_added_extension(path.extension().unwrap_or_default())
}

fn cannot_write(output: Option<&OutputFile>) -> String {
    match output {
        Some(path) => format!("cannot write {}", path.display()),
        None => "cannot write to standard output".to_owned(),
    }
}

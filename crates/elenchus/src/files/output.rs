//! Paths that the command line gives for writing.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use cfg_core::files::{AtomicFile, is_descriptor, links};
use clap::builder::{MapValueParser, PathBufValueParser, TypedValueParser, ValueParserFactory};
use same_file::Handle;

/// A file to write, or a stream such as `/dev/stdout` or `-`.
#[derive(Clone, Debug)]
pub(crate) struct OutputFile(PathBuf);

/// A folder to add files to. It is made when it is first needed.
#[derive(Clone, Debug)]
pub(crate) struct OutputFolder(PathBuf);

/// Where many results go: into one file, or one by one into a new or empty folder.
#[derive(Clone, Debug)]
pub(crate) enum OutputFileOrFolder {
    File(OutputFile),
    Folder(OutputFolder),
}

impl OutputFile {
    /// Whether it is a device, a pipe or an open descriptor, which renaming would destroy or miss.
    pub(crate) fn is_stream(&self) -> bool {
        self.0 == Path::new("-")
            || fs::metadata(&self.0).is_ok_and(|found| !found.is_file() && !found.is_dir())
            || is_descriptor(&self.0)
    }

    /// Opens it for a log that is read while it grows. A stream is added to, and a file emptied.
    pub(crate) fn open(&self) -> io::Result<Box<dyn Write>> {
        if !self.is_stream() {
            return Ok(Box::new(File::create(&self.0)?));
        }
        // Opened anew, a redirected stream would have an offset of its own.
        let is_named = |name: &str, number: u8| {
            let is_stream = |link: PathBuf| link.ends_with(format!("fd/{number}"));
            self.0 == Path::new(name) || links(&self.0).any(is_stream)
        };
        if is_named("-", 1) {
            Ok(Box::new(io::stdout()))
        } else if is_named("/dev/stderr", 2) {
            Ok(Box::new(io::stderr()))
        } else {
            Ok(Box::new(File::options().append(true).open(&self.0)?))
        }
    }

    pub(super) fn check_writable(&self) -> anyhow::Result<()> {
        if self.is_stream() {
            return Ok(());
        }
        ensure!(!self.is_dir() && !ends_in_slash(self), "it is a folder");
        let folder = self.parent().filter(|folder| !folder.as_os_str().is_empty());
        ensure!(folder.is_none_or(Path::is_dir), "its folder does not exist");
        match File::options().append(true).open(&self.0) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
            _ => probe(self),
        }
    }
}

impl OutputFolder {
    /// Writes each of `contents` to a file of its own, named by its number.
    pub(crate) fn write_each(&self, contents: impl Iterator<Item = Vec<u8>>) -> anyhow::Result<()> {
        let context = || format!("cannot write into {}", self.display());
        fs::create_dir_all(&self.0).with_context(context)?;
        for (number, content) in (1_u64..).zip(contents) {
            let file = File::create_new(self.join(format!("{number:06}")));
            file.and_then(|mut file| file.write_all(&content)).with_context(context)?;
        }
        Ok(())
    }

    pub(super) fn check_writable(&self) -> anyhow::Result<()> {
        let path = std::path::absolute(&self.0)?;
        let nearest = path.ancestors().find(|folder| folder.exists()).unwrap_or(&path);
        ensure!(nearest.is_dir(), "{} is not a folder", nearest.display());
        probe(&nearest.join("result"))
    }
}

impl OutputFileOrFolder {
    /// A path that does not exist yet names a folder if it ends in a slash or has no extension.
    fn new(path: PathBuf) -> Self {
        let is_new = !path.exists() && path != Path::new("-");
        if path.is_dir() || (is_new && (ends_in_slash(&path) || path.extension().is_none())) {
            Self::Folder(OutputFolder(path))
        } else {
            Self::File(OutputFile(path))
        }
    }
}

fn ends_in_slash(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator)
}

/// Only trying tells whether a file can be made: permissions say nothing of quotas or mounts.
fn probe(path: &Path) -> anyhow::Result<()> {
    Ok(AtomicFile::new(path)?.write_all(b"\n")?)
}

/// What a path names, whichever of its names is used.
#[derive(PartialEq, Eq)]
pub(super) enum Identity {
    Existing(Handle),
    Future(PathBuf),
}

impl Identity {
    /// Devices and pipes have none: writing destroys nothing there, and opening them may block.
    pub(super) fn of(path: &Path) -> Option<Self> {
        if let Ok(found) = fs::metadata(path) {
            let is_stored = found.is_file() || found.is_dir();
            return is_stored.then(|| Handle::from_path(path).ok().map(Self::Existing))?;
        }
        let path = std::path::absolute(links(path).last()?).ok()?;
        let resolve =
            |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
        path.ancestors().find_map(resolve).map(Self::Future)
    }
}

impl Deref for OutputFile {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Deref for OutputFolder {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Deref for OutputFileOrFolder {
    type Target = Path;

    fn deref(&self) -> &Path {
        match self {
            Self::File(file) => file,
            Self::Folder(folder) => folder,
        }
    }
}

/// Lets clap, and nothing else, make an output from a path.
macro_rules! made_by_clap {
    ($output:ty, $make:expr) => {
        impl ValueParserFactory for $output {
            type Parser = MapValueParser<PathBufValueParser, fn(PathBuf) -> Self>;

            fn value_parser() -> Self::Parser {
                PathBufValueParser::new().map($make)
            }
        }
    };
}

made_by_clap!(OutputFile, OutputFile);
made_by_clap!(OutputFolder, OutputFolder);
made_by_clap!(OutputFileOrFolder, OutputFileOrFolder::new);

//! What every reader and writer of files shares.
//!
//! A file is replaced by writing its successor under another name in the same folder, and
//! renaming that. A rename is atomic, so after a crash the path holds the old content or the new.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Linux gives up on a chain of more symbolic links than this.
const MAX_LINKS: usize = 40;

/// `text` without the mark that some editors put first, and that `fs::read_to_string` leaves in.
pub fn without_byte_order_mark(text: &str) -> &str {
    text.trim_start_matches('\u{FEFF}')
}

/// Puts `content` at `path`, whole or not at all.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("list.ebnf");
/// cfg_core::files::write_atomically(&path, "list ::= 'a'+".as_bytes())?;
/// assert_eq!(std::fs::read_to_string(path)?, "list ::= 'a'+");
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
/// If reading or writing fails. What was at `path` is then still there.
pub fn write_atomically(path: &Path, mut content: impl Read) -> io::Result<()> {
    let mut file = AtomicFile::new(path)?;
    io::copy(&mut content, &mut file)?;
    file.commit()
}

/// A file that appears at its path when it is committed. If it is dropped, nothing changes.
#[derive(Debug)]
pub struct AtomicFile {
    draft: NamedTempFile,
    path: PathBuf,
}

impl AtomicFile {
    /// Begins the file. A symbolic link at `path` is followed, and permissions there are kept.
    ///
    /// # Errors
    /// If no file can be made in that folder.
    pub fn new(path: &Path) -> io::Result<Self> {
        let path = std::path::absolute(links(path).last().unwrap_or_default())?;
        let folder = path.parent().unwrap_or(&path);
        // `create_new` obeys the umask, where a plain temporary file would be private.
        let draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
        if let Ok(earlier) = fs::metadata(&path) {
            draft.as_file().set_permissions(earlier.permissions())?;
        }
        Ok(Self { draft, path })
    }

    /// Puts the file in place.
    ///
    /// # Errors
    /// If it cannot be flushed to the disk or renamed.
    pub fn commit(self) -> io::Result<()> {
        let path = self.path.clone();
        self.commit_as(&path)
    }

    /// Puts the file at another path in the same folder.
    ///
    /// # Errors
    /// As for [`commit`](Self::commit).
    pub fn commit_as(self, path: &Path) -> io::Result<()> {
        self.draft.as_file().sync_all()?;
        self.draft.persist(path)?;
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.as_file_mut().flush()
    }
}

/// `path`, and then each path that symbolic links lead on to. The last need not exist.
pub fn links(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS)
}

/// Whether `path` stands for an open descriptor, as `/dev/stdout` does, and not for a stored file.
pub fn is_descriptor(path: &Path) -> bool {
    let is_numbered = |link: &Path| link.parent().is_some_and(|folder| folder.ends_with("fd"));
    links(path)
        .any(|link| is_numbered(&link) && (link.starts_with("/dev") || link.starts_with("/proc")))
}

//! Why a model cannot be loaded.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// Why a model cannot be found, downloaded or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The name is no folder, and has not the form of a name on the hub.
    #[error("{0:?} is neither a folder nor a hub name such as owner/model")]
    Name(String),
    /// The model would have to be downloaded.
    #[error("{name} is not in the cache at {}, and HF_HUB_OFFLINE forbids downloading it", cache.display())]
    Offline {
        /// The model's name.
        name: String,
        /// The folder that was searched.
        cache: PathBuf,
    },
    /// The hub answered, without the file.
    #[error(
        "{url} answered {status}: the model does not exist, lacks that file, or is private and needs HF_TOKEN"
    )]
    NotFound {
        /// The file's address.
        url: String,
        /// The HTTP status.
        status: u16,
    },
    /// The hub could not be reached, or the transfer broke off.
    #[error("cannot download {url}: {cause}; check the network, or load the model from a folder")]
    Download {
        /// The file's address.
        url: String,
        /// What went wrong.
        cause: String,
    },
    /// A file cannot be read or written, or does not describe a model that this crate runs.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
}

impl LoadError {
    pub(super) fn file(path: &Path, cause: impl Display) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }
}

//! Downloads from the Hugging Face hub into the cache that its own clients use.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fmt, fs};

use cfg_core::files::write_atomically;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::client::{Client, Failure};
use super::config::Config;
use super::error::LoadError;

pub(super) const CONFIG: &str = "config.json";
pub(super) const TOKENIZER: &str = "tokenizer.json";
pub(super) const WEIGHTS: &str = "model.safetensors";
/// In the order of their download, so that a model that cannot run costs only its first file.
const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

/// How far the download of one file has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Download {
    /// The file's name.
    pub file: &'static str,
    /// The bytes received.
    pub received: u64,
    /// The file's size, if the hub gave it.
    pub total: Option<u64>,
}

/// Where models come from, and where they are kept.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hub {
    /// The hub's address.
    pub endpoint: String,
    /// The folder of the cache.
    pub cache: PathBuf,
    /// Whether to use the cache alone.
    pub offline: bool,
    /// The access token, for private and gated models. It is sent to the endpoint alone.
    pub token: Option<String>,
    /// The wait before a failed request is made again. It doubles with each of three retries.
    pub retry_delay: Duration,
}

impl Hub {
    /// The hub at `endpoint`, with no token.
    pub fn new(endpoint: impl Into<String>, cache: impl Into<PathBuf>) -> Self {
        let (endpoint, cache) = (endpoint.into(), cache.into());
        Self { endpoint, cache, offline: false, token: None, retry_delay: Duration::from_secs(1) }
    }

    /// The settings in `HF_ENDPOINT`, `HF_TOKEN`, `HF_HUB_OFFLINE`, and the first of
    /// `HF_HUB_CACHE`, `HF_HOME`, `XDG_CACHE_HOME` and the home folder.
    pub fn from_env() -> Self {
        let text = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let home = env::home_dir().unwrap_or_default();
        let folder = |name| {
            let path = PathBuf::from(env::var_os(name).filter(|value| !value.is_empty())?);
            Some(path.strip_prefix("~").map_or_else(|_| path.clone(), |rest| home.join(rest)))
        };
        let caches = folder("XDG_CACHE_HOME").unwrap_or_else(|| home.join(".cache"));
        let hf_home = folder("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let endpoint = text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned());
        let cache = folder("HF_HUB_CACHE").unwrap_or_else(|| hf_home.join("hub"));
        Self {
            token: text("HF_TOKEN").map(|token| token.trim().to_owned()),
            offline: text("HF_HUB_OFFLINE")
                .is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase())),
            ..Self::new(endpoint, cache)
        }
    }

    /// The folder of a model: `name` itself if it is a folder, or else its copy in the cache,
    /// which is downloaded if need be. A cached model is used without touching the network.
    ///
    /// # Errors
    /// If the model is not there and cannot be downloaded, or is of a kind that cannot be run.
    /// Only files that have been checked enter the cache, and a damaged one there is replaced.
    pub fn fetch(
        &self,
        name: &str,
        mut report: impl FnMut(Download),
    ) -> Result<PathBuf, LoadError> {
        if Path::new(name).is_dir() {
            return Ok(name.into());
        }
        if !is_hub_name(name) {
            return Err(LoadError::Name(name.to_owned()));
        }
        let repository = self.cache.join(format!("models--{}", name.replace('/', "--")));
        let reference = repository.join("refs").join("main");
        let snapshot = |commit: &str| repository.join("snapshots").join(commit);
        if let Ok(commit) = fs::read_to_string(&reference) {
            let folder = snapshot(commit.trim());
            // Offline, loading will say what is wrong with a file that cannot be replaced.
            let is_usable =
                |file| is_cached(&folder, file) || (self.offline && folder.join(file).is_file());
            if FILES.into_iter().all(is_usable) {
                return Ok(folder);
            }
        }
        if self.offline {
            return Err(LoadError::Offline { name: name.to_owned(), cache: self.cache.clone() });
        }

        let client = Client::new(&self.endpoint, self.token.as_deref(), self.retry_delay);
        let base = format!("{}/{name}/resolve", self.endpoint.trim_end_matches('/'));
        let url = format!("{base}/main/{CONFIG}");
        let commit = client.retry(&url, || client.commit(&url))?;
        let folder = snapshot(&commit);
        fs::create_dir_all(&folder).map_err(|error| LoadError::file(&folder, error))?;
        for file in FILES {
            if !is_cached(&folder, file) {
                let url = format!("{base}/{commit}/{file}");
                let mut report = |received, total| report(Download { file, received, total });
                let content = client.retry(&url, || {
                    let mut content = client.download(&url, &folder, &mut report)?;
                    check(file, &mut content).map_err(|error| {
                        Failure::passing(format!("what arrived is not a whole {file}: {error}"))
                    })?;
                    Ok(content)
                })?;
                publish(content, &folder.join(file))?;
            }
            if file == CONFIG {
                refuse_unsupported(&folder.join(CONFIG))?;
            }
        }
        publish(commit.as_bytes(), &reference)?;
        Ok(folder)
    }
}

impl fmt::Debug for Hub {
    /// Leaves out the token.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Hub").field("endpoint", &self.endpoint).field("cache", &self.cache))
            .field("offline", &self.offline)
            .finish_non_exhaustive()
    }
}

fn is_hub_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split('/').count() <= 2 && name.split('/').all(is_part)
}

fn is_cached(folder: &Path, name: &str) -> bool {
    File::open(folder.join(name)).and_then(|mut file| check(name, &mut file)).is_ok()
}

/// Whether `file` is all of what `name` says, and not its beginning or a proxy's error page.
fn check(name: &str, file: &mut File) -> io::Result<()> {
    file.rewind()?;
    if name == WEIGHTS {
        check_weights(file)?;
    } else {
        let text = io::read_to_string(&mut *file)?;
        let keys: HashMap<String, IgnoredAny> = serde_json::from_str(&text)?;
        let needed = if name == CONFIG { "model_type" } else { "model" };
        if !keys.contains_key(needed) {
            return Err(io::Error::other(format!("it has no {needed}")));
        }
    }
    file.rewind()
}

/// A `safetensors` file is the length of its header, the header in JSON, and the tensors' bytes.
fn check_weights(file: &mut File) -> io::Result<()> {
    #[derive(Deserialize)]
    struct Tensor {
        /// The entry `__metadata__` has none.
        #[serde(default)]
        data_offsets: [u64; 2],
    }

    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    let header: HashMap<String, Tensor> =
        serde_json::from_reader(BufReader::new(Read::by_ref(file).take(length)))?;
    let data = header.values().map(|tensor| tensor.data_offsets[1]).max().unwrap_or(0);
    match (file.metadata()?.len(), length.saturating_add(data).saturating_add(8)) {
        (found, promised) if found == promised => Ok(()),
        (found, promised) => Err(io::Error::other(format!("it has {found} of {promised} bytes"))),
    }
}

fn refuse_unsupported(config: &Path) -> Result<(), LoadError> {
    let text = fs::read_to_string(config).map_err(|error| LoadError::file(config, error))?;
    let outputs = Config::parse(&text).and_then(|(_, config)| config.outputs());
    outputs.map(drop).map_err(|cause| LoadError::file(config, cause))
}

fn publish(content: impl Read, path: &Path) -> Result<(), LoadError> {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| write_atomically(path, content))
        .map_err(|error| LoadError::file(path, error))
}
